"""Telling that one recording is the start of another, as when a log has grown."""

from typing import Protocol

SHORTEST_OPENING = 8
"""One with fewer digits, of about half a second, says too little."""


class Copy(Protocol):
    @property
    def frames(self) -> int: ...

    @property
    def opening(self) -> str:
        """See `Recording.opening`."""


def is_start_of(short: Copy, long: Copy) -> bool:
    return (
        short.frames < long.frames
        and len(short.opening) >= SHORTEST_OPENING
        and long.opening.startswith(short.opening)
    )
