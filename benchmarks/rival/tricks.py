"""Players who walk up and repeat a trick, or attack at random."""

from collections.abc import Sequence

from sparring.alpha.hands import perform, span
from sparring.alpha.shapes import reaches
from sparring.alpha.state import Action, Phase
from sparring.game.agent import FORWARD, turned
from sparring.game.frame import Frame
from sparring.support.random import Random

GROUND_ATTACKS = (
    "high_weak",
    "high_strong",
    "medium_weak",
    "medium_strong",
    "low_weak",
    "low_strong",
)
TRICKS = (
    *((attack,) for attack in GROUND_ATTACKS),
    ("throw",),
    ("projectile",),
    ("jump_strong",),
    ("low_weak", "medium_weak"),
    ("low_strong", "medium_strong"),
    ("high_weak", "low_weak", "medium_strong"),
    ("medium_weak", "low_weak", "high_strong", "low_strong"),
)
_JUMP_RANGE, _SHOT_RANGE = 2400, 4000


class Trickster:
    """It goes round its loop, or with `at_random` draws from it. It never guards."""

    def __init__(self, loop: Sequence[str], at_random: bool = False) -> None:
        self.loop, self._at_random = loop, at_random
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._random, self._plan, self._turn, self._state = Random(seed), (), 0, Action.READY

    def snapshot(self) -> tuple:
        return self._random.state, self._plan, self._turn, self._state

    def restore(self, snapshot: tuple) -> None:
        self._random.state, self._plan, self._turn, self._state = snapshot

    def act(self, frame: Frame) -> int:
        own, random = frame.own, self._random
        if own["state"] != self._state and Action.HIGH_WEAK <= own["state"] <= Action.ANTI_AIR:
            self._turn = random.next() if self._at_random else self._turn + 1
        self._state = own["state"]
        if own["phase"] != Phase.FIGHT or own["state"] >= Action.HIT_HEAD:
            self._plan = ()
        elif not self._plan and own["state"] <= Action.GUARD_LOW:
            self._plan = self._next(frame)
        bits, self._plan = (*self._plan, 0)[0], self._plan[1:]
        return turned(bits, own["facing"])

    def _next(self, frame: Frame) -> tuple[int, ...]:
        attack, random = self.loop[self._turn % len(self.loop)], self._random
        reach = reaches(frame.own["character"]) | {
            "projectile": _SHOT_RANGE,
            "jump_strong": _JUMP_RANGE,
            "anti_air": 1100,
        }
        # Were it to stop at each attack's own range, where it stood would give the next one away.
        if abs(frame.own["x"] - frame.opponent["x"]) > min(reach[name] for name in self.loop):
            return (FORWARD,)
        if attack == "projectile" and frame.own["projectiles"]:
            return (0,)
        lead_in = (0,) * span(random, 0, 8)
        if attack == "jump_strong":
            lead_in += perform("jump_forward", random, 0, 1)[0] + (0,) * span(random, 19, 23)
        return lead_in + perform(attack, random, 0, 6)[0]
