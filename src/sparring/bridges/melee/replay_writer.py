"""A game against a ghost, saved as a replay that says which fighter was the ghost."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sparring.formats.slippi.game_start import PLAYED_BY
from sparring.formats.slippi.reader import MAGIC
from sparring.game.frame import Frame
from sparring.support.outputs import unused_name, writing

_LONGEST_TEXT = 63
"""Letters, of up to four bytes each."""


class ReplayWriter:
    """Of one game, with the metadata that Dolphin writes. Other Slippi tools need it."""

    def __init__(self, ghosts: Mapping[int, str]) -> None:
        self._ghosts, self._began, self._last_frame = ghosts, datetime.now(UTC), 0
        self._characters = defaultdict[int, Counter[str]](Counter)

    def see(self, frame: Frame) -> None:
        self._last_frame = frame.number
        for port, fighter in frame.fighters.items():
            self._characters[port][str(fighter["character"])] += 1

    def save(self, folder: Path, events: bytes | bytearray) -> None:
        metadata = {
            "startAt": f"{self._began:%Y-%m-%dT%H:%M:%SZ}",
            "lastFrame": self._last_frame,
            "players": {str(port - 1): self._player(port) for port in self._characters},
            "playedOn": "dolphin",
        }
        name = f"Game_{self._began.astimezone():%Y%m%dT%H%M%S}.slp"
        with unused_name(folder / name) as path, writing(path) as file:
            file.write(MAGIC + len(events).to_bytes(4, "big") + events)
            file.write(b"U\x08metadata" + _ubjson(metadata) + b"}")

    def _player(self, port: int) -> dict[str, Any]:
        player: dict[str, Any] = {"names": {}, "characters": dict(self._characters[port])}
        if port in self._ghosts:
            player |= {"names": {"netplay": self._ghosts[port]}, PLAYED_BY: "sparring"}
        return player


def _ubjson(value: dict[str, Any] | str | int) -> bytes:
    """In the only three forms that Dolphin writes. peppi refuses the others that libraries use."""
    if isinstance(value, int):
        return b"l" + value.to_bytes(4, "big", signed=True)
    if isinstance(value, str):
        text = value[:_LONGEST_TEXT].encode(errors="replace")
        return b"SU" + bytes([len(text)]) + text
    return b"{" + b"".join(_ubjson(key)[1:] + _ubjson(item) for key, item in value.items()) + b"}"
