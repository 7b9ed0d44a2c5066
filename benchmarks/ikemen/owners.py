"""Scripted players of any character, with three habits, and motions that sometimes slip."""

import copy
import random
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sparring import Frame
from sparring.game.agent import FIRST_BUTTON, NUMPAD, turned

BUTTONS = "abcxyz"
BLOCKING, DOWN, WAKING, JUMP_IN, DASH_BACK = range(150, 160), 5110, 5120, 54, 105
_SLIPS = 0.04
_GETTING_UP = 14


class Move(NamedTuple):
    """Directions as on a number pad, the button that ends them, and the state that they give."""

    motion: str
    button: str
    state: int


class Style(NamedTuple):
    character: str
    """As the engine's `-p1` takes it."""
    pokes: Sequence[Move]
    specials: Sequence[Move]
    on_waking: Move
    anti_air: Move
    reaction: int
    boldness: float
    jumps: float


class Owner:
    """It wakes up with one move, meets jumps with another, and dashes back from a fallen foe."""

    def __init__(self, style: Style) -> None:
        self._style = style

    def reset(self, seed: int) -> None:
        self._random, self._plan = random.Random(seed), deque[int]()
        self._seen = deque[Mapping[str, Any]](maxlen=self._style.reaction)

    def act(self, frame: Frame) -> int:
        own, style, chance = frame.own, self._style, self._random.random
        self._seen.append(foe if (foe := frame.opponent) else own)
        late = self._seen[0]
        gap, is_new = abs(late["x"] - own["x"]), late["state_frame"] == 0
        is_free = own["control"] and not own["airborne"]
        if own["state"] == WAKING:
            if own["state_frame"] == _GETTING_UP + 1 - 2 * len(style.on_waking.motion):
                self._plan = self._steps(style.on_waking) if chance() < 0.8 else deque([1] * 20)
        elif own["state"] >= 5000:
            self._plan.clear()
        elif is_new and late["state"] == JUMP_IN and is_free and gap < 130 and chance() < 0.8:
            self._plan = self._steps(style.anti_air)
        elif late["state"] == DOWN and is_free and gap < 150 and not self._plan:
            self._plan = self._held("5454") + deque([0] * 40)
        elif not self._plan and own["control"]:
            self._plan = self._neutral(own, late, gap)
        return turned(self._plan.popleft(), own["facing"]) if self._plan else 0

    def _neutral(self, own: Mapping[str, Any], foe: Mapping[str, Any], gap: float) -> deque[int]:
        style, draw, pick = self._style, self._random, self._random.choice
        if own["airborne"]:
            return self._steps(Move("5", "b", 0)) if gap < 70 else deque([0] * 3)
        if 200 <= foe["state"] < 5000 and gap < 110 and draw.random() < 0.6:
            return deque([NUMPAD[pick("14")]] * draw.randint(10, 22))
        if gap < 130 and draw.random() < style.jumps:
            return deque([NUMPAD["9"]] * 5 + [0] * 14)
        if gap < 65 and draw.random() < style.boldness:
            return self._steps(pick([*style.pokes, *style.pokes, *style.specials]))
        if gap < 140 and draw.random() < style.boldness / 4:
            return self._steps(pick(style.specials))
        return deque([NUMPAD[pick("66654" if gap > 60 else "6544")]] * draw.randint(6, 18))

    def _held(self, motion: str) -> deque[int]:
        return deque(NUMPAD[way] for way in motion for _ in range(self._random.randint(2, 3)))

    def _steps(self, move: Move) -> deque[int]:
        motion, button = move.motion, FIRST_BUTTON << BUTTONS.index(move.button)
        if len(motion) > 1 and self._random.random() < _SLIPS:
            motion = motion[1:]
        press = [NUMPAD[motion[-1]] | button] * self._random.randint(3, 5)
        return self._held(motion[:-1] or motion.strip("5")) + deque(
            press + [0] * self._random.randint(3, 8)
        )

    def snapshot(self) -> object:
        return copy.deepcopy(vars(self))

    def restore(self, snapshot: dict[str, object]) -> None:
        vars(self).update(copy.deepcopy(snapshot))


_JAB, _KICK, _SWEEP = Move("5", "x", 200), Move("5", "b", 240), Move("2", "b", 440)
_PALM, _UPPER, _BLOW = Move("236", "x", 1000), Move("623", "y", 1110), Move("214", "x", 1200)
_SHOT, _LUNGE, _LAUNCH = Move("236", "x", 900), Move("2", "x", 700), Move("2", "y", 410)
PAIRS = (
    {
        "kicker": Style(
            "kfm", (_KICK, _SWEEP, _SWEEP), (_BLOW, _PALM), _UPPER, _UPPER, 14, 0.55, 0.15
        ),
        "zoner": Style("Guymba", (_KICK, _LAUNCH), (_SHOT,), _SHOT, _LAUNCH, 15, 0.7, 0.15),
    },
    {
        "boxer": Style("kfm", (_JAB, _SWEEP), (_PALM,), _PALM, _BLOW, 12, 0.5, 0.2),
        "lunger": Style(
            "Guymba", (_LUNGE, _LAUNCH, _LAUNCH), (_SHOT,), _LAUNCH, _LAUNCH, 13, 0.6, 0.15
        ),
    },
)
