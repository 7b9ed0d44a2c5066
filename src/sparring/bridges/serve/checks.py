"""What is amiss with frames that can still be answered. Each thing is said once to a game."""

from collections.abc import Iterator, Mapping
from typing import Any

from sparring.game.frame import Frame
from sparring.profiles.profile import Profile
from sparring.support.text import excerpt, some_of


class Checks:
    def __init__(self, profile: Profile) -> None:
        self._unmissed = {name for name, _ in profile.fields} - profile.optional_fields
        if not profile.characters:
            self._unmissed.discard("character")
        self._fields = frozenset(self._unmissed)
        self._has_repeated = self._has_skipped = False

    def __call__(self, frame: Frame, given: Mapping[str, Any], before: int | None) -> Iterator[str]:
        """`given` has the fighters as they were sent, and `before` is the last frame's number."""
        for port, values in frame.fighters.items():
            if missing := sorted(self._unmissed - values.keys()):
                self._unmissed.difference_update(missing)
                others = [excerpt(key) for key in given[str(port)] if key not in self._fields]
                instead = f", though it has {some_of(others, 8)}" * bool(others)
                yield f"fighter {port} lacks {', '.join(missing)}{instead}"
        if frame.number == before and not self._has_repeated:
            self._has_repeated = True
            yield "this frame was sent twice, and counts as two; send each frame once"
        # A number that falls begins a round.
        elif before is not None and frame.number > before + 1 and not self._has_skipped:
            self._has_skipped = True
            yield f"the frame before was {before}; send every frame, or the agent's timing is off"
