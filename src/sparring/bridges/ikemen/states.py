"""Any character's states, as the ones that the built-in profile lists."""

from collections.abc import Collection
from math import nan

from sparring.bridges.ikemen.messages import Reading

_AIR = 2
_IDLE, _ATTACKING, _HIT = range(3)
_STAND, _CROUCH, _WALK, _JUMP, _FALL, _POSE = 0, 11, 20, 50, 51, 190
_OWN, _GET_HIT, _ENGINES = range(200, 5000), range(5000, 6000), range(6_565_000, 6_566_000)
_GUARDS, _DIZZY, _FOLDED = range(120, 160), range(6_565_300, 6_565_400), range(2000, 5000, 50)
KNOCKED_OUT = 5150
# The engine has no state for these.
_WALK_BACK, _JUMP_UP, _JUMP_FORWARD, _JUMP_BACK, _HELD, _DAZED = 21, 53, 54, 55, 5300, 5310
_HARMLESS = 10_000
"""Added to a move of the character's own that is no attack."""


def code_of(number: int, is_attack: bool) -> int:
    """The profile's state for a move that begins in one of the character's own."""
    code = number if number in _OWN else _FOLDED[number // 10 % len(_FOLDED)]
    return code if is_attack else _HARMLESS + code


class Follower:
    """Follows one character. A move keeps the state that it began in, through all that it passes.

    `commands` are the states that the character's commands lead to, if those are known.
    """

    def __init__(self, character: int, commands: Collection[int]) -> None:
        self._character, self._commanded = character, {number // 10 for number in commands}
        self._last: Reading | None = None
        self._state, self._age = _STAND, 0
        self._opening: int | None = None
        """The state that began the move under way."""
        self.met: dict[int, int] = {}
        """The character's own state for each move that it has made."""

    def fields(self, now: Reading) -> dict[str, float]:
        state = self._common(now)
        if state is None:
            if begins := self._begins(now):
                self._opening = int(now.number)
                state = code_of(self._opening, now.action == _ATTACKING)
                self.met.setdefault(state, self._opening)
        else:
            begins, self._opening = state != self._state, None
        self._age = 0 if begins else self._age + (now.hitstop == 0)
        self._state, self._last = self._state if state is None else state, now
        return {
            "state": self._state, "character": self._character, "state_frame": self._age,
            "number": int(now.number), "posture": int(now.posture), "control": int(now.control),
            "airborne": int(now.posture == _AIR), "x": now.x, "y": now.y, "room": now.room,
            "facing": int(now.facing), "health": now.health, "power": int(now.power),
            "contact": int(now.contact), "hitstop": int(now.hitstop),
            "threatened": int(now.threatened), "projectiles": int(now.projectiles + now.shots),
            "projectile_x": now.shot_x if now.shots else nan,
        }  # fmt: skip

    def _common(self, now: Reading) -> int | None:
        """None in a move of the character's own."""
        number = int(now.number)
        if now.is_held:
            return _HELD
        if number in _DIZZY:
            return _DAZED
        if now.action == _ATTACKING:
            return None
        if number in _GET_HIT or number in _GUARDS:
            return number
        if now.action == _HIT:
            return _GET_HIT.start
        if number in _ENGINES:
            return _POSE
        if number == _JUMP:
            if self._state in (_JUMP_UP, _JUMP_FORWARD, _JUMP_BACK):
                return self._state
            return _JUMP_FORWARD if now.speed > 0 else _JUMP_BACK if now.speed < 0 else _JUMP_UP
        if number != _WALK and 0 <= number < _OWN.start:
            return number
        if number != _WALK and not now.control:
            return None
        if now.posture:
            return _FALL if now.posture == _AIR else _CROUCH
        return _WALK if now.speed > 0 else _WALK_BACK if now.speed < 0 else _STAND

    def _begins(self, now: Reading) -> bool:
        """Authors number a move's later parts just after its first, as 1050, 1051 and 1055."""
        last, number = self._last, int(now.number)
        if last is None or self._opening is None:
            return True
        if now.action == _ATTACKING and self._state >= _HARMLESS:
            return True
        if number == last.number:
            return number == self._opening and now.time < last.time
        if now.action != _ATTACKING or number // 10 == last.number // 10:
            return False
        is_far = number // 100 != last.number // 100
        return is_far or not self._commanded or number // 10 in self._commanded
