"""Keeps the rival on a stage that it can fall from, and brings it back when knocked off."""

from typing import Self

from sparring.game.agent import BACK, FORWARD, LEFT, RIGHT, UP, turned
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints

_FEATURES = ("room_left", "room_right", "drift", "altitude", "climb", "sinking_for")
"""`ledges` under [standard] gives a profile these."""
_SLIDE, _FLIGHT, _TRY = 8, 20, 14
"""Sixtieths of a second: that it takes to stop, that it looks ahead in the air, and between two
tries at getting back."""


class Footing:
    def __init__(self, profile: Profile, places: list[int]) -> None:
        assert profile.play is not None
        assert profile.play.ranges is not None
        self._places, self._margin = places, profile.play.ranges[0] // 2
        self._slide, self._flight, self._try = (
            max(frames * profile.frame_rate // 60, 6) for frames in (_SLIDE, _FLIGHT, _TRY)
        )
        firsts = {move.role: move.recipe[0] for move in profile.moves if move.recipe}
        self._jump = firsts.get("jump_in", UP) & ~(BACK | FORWARD)
        self._recovery = firsts.get("recovery")

    @classmethod
    def of(cls, profile: Profile) -> Self | None:
        names = [feature.name for feature in profile.features]
        has_ledges = {*_FEATURES} <= {*names}
        return cls(profile, [names.index(name) for name in _FEATURES]) if has_ledges else None

    def steer(self, situation: Ints, bits: int) -> int:
        """The input that it means to give, unless that would take it off the stage."""
        left, right, drift, altitude, climb, sinking_for = situation[self._places].tolist()
        if min(left, right, drift, altitude, climb) < -(2**30):  # missing, on the first frame
            return bits
        room, inward = (left, 1) if left < right else (right, -1)
        home = RIGHT if inward > 0 else LEFT
        is_aloft = bool(altitude or climb)
        if room < 0 and is_aloft:
            return turned(self._way_back(altitude, climb, sinking_for), inward)
        outward = max(-drift * inward, 0)
        if room - outward * (self._flight if is_aloft else self._slide) >= self._margin:
            return bits
        return home if outward else bits & ~((LEFT | RIGHT) ^ home)

    def _way_back(self, altitude: int, climb: int, sinking_for: int) -> int:
        """As if the stage were ahead. It jumps first, and uses its recovery if it still sinks."""
        if climb > 0:
            return FORWARD | self._jump
        moment = sinking_for % self._try
        if moment in (2, 3):
            return FORWARD | self._jump
        if (
            self._recovery
            and self._try // 2 <= moment < self._try // 2 + 2
            and altitude < self._margin
        ):
            return self._recovery
        return FORWARD
