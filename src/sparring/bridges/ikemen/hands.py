"""A ghost's inputs, on their way through the engine."""

from collections import deque

_LONGEST_BACKLOG = 8


class Hands:
    """In a freeze the engine lets nothing go, which would smear a motion into one chord.

    So changes that release something wait for its end, and then follow a frame apart.
    """

    def __init__(self) -> None:
        self._waiting: deque[int] = deque(maxlen=_LONGEST_BACKLOG)
        self.given = self.shown = 0
        """`shown` is what the game will show held on its next frame."""

    def give(self, wanted: int, is_stuck: bool) -> None:
        if wanted != (self._waiting[-1] if self._waiting else self.given):
            self._waiting.append(wanted)
        self.shown = self.given
        if self._waiting and not (is_stuck and self.given & ~self._waiting[0]):
            self.given = self._waiting.popleft()
