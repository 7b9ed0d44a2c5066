"""Scripted players with cooperative habits. They see others late, as people do."""

import copy
import random
from collections import deque
from collections.abc import Collection, Mapping
from typing import Any

from benchmarks.teams.scrum import HURT, PUNCH, REACH
from sparring import Frame
from sparring.analysis import teamwork
from sparring.game.agent import FIRST_BUTTON, LEFT, RIGHT

Fighter = Mapping[str, Any]


class Owner:
    """Without `habits` it drifts about and fights whoever is nearest, heedless of its partner."""

    def __init__(
        self, habits: Collection[str] = (), eagerness: float = 0.4, reaction: int = 14
    ) -> None:
        self.habits, self._eagerness, self._reaction = habits, eagerness, reaction

    def reset(self, seed: int) -> None:
        self._random, self._seen = random.Random(seed), deque[Frame](maxlen=self._reaction)
        self._plan, self._way, self._until, self._combo_at, self._hurt_at = "", 0, 0, -99, -99

    def act(self, frame: Frame) -> int:
        self._seen.append(frame)
        own, late, now = frame.own, self._seen[0], frame.number
        mate, foes = late.teammate, [late.fighters[port] for port in late.enemies]
        mark = min(foes, key=lambda foe: abs(foe["x"] - mate["x"]))
        target = min(foes, key=lambda foe: abs(foe["x"] - own["x"]))
        self._hurt_at = now if mate["state"] == HURT else self._hurt_at
        self._combo_at = now if (mate["state"], mark["state"]) == (PUNCH, HURT) else self._combo_at
        is_combo, needs_help = now - self._combo_at < 30, now - self._hurt_at < 30
        if now >= self._until:
            self._until = now + self._random.randint(25, 60)
            self._way = self._random.choice((-1, 0, 0, 0, 0, 1))
            self._plan = "fight" if self._random.random() < self._eagerness else "drift"
        if needs_help and teamwork.RESCUES in self.habits:
            return self._fight(own, mark)
        if is_combo and teamwork.JOINS in self.habits:
            return self._fight(own, mark)
        if is_combo and teamwork.HANGS_BACK in self.habits:
            return _run(own["x"] - mark["x"]) if abs(own["x"] - mark["x"]) < 3 * REACH else 0
        beyond = (own["x"] - mark["x"]) * (1 if mark["x"] > mate["x"] else -1)
        if teamwork.FLANKS in self.habits and beyond < REACH / 2:
            return _run(mark["x"] - mate["x"])
        if self._plan == "drift":
            return _run(self._way)
        if teamwork.HUNTS_WEAK in self.habits:
            target = min(foes, key=lambda foe: foe["health"])
        if teamwork.FLANKS in self.habits:
            target = mark
        if teamwork.SPLITS in self.habits:
            target = foes[foes[0] is mark]
        return self._fight(own, target)

    def _fight(self, own: Fighter, foe: Fighter) -> int:
        gap = foe["x"] - own["x"]
        if abs(gap) > 0.8 * REACH or gap * own["facing"] < 0:
            return _run(gap)
        return FIRST_BUTTON * (self._random.random() < 0.35)

    def snapshot(self) -> object:
        return copy.deepcopy(vars(self))

    def restore(self, snapshot: dict[str, object]) -> None:
        vars(self).update(copy.deepcopy(snapshot))


def _run(way: float) -> int:
    return RIGHT if way > 0 else LEFT if way < 0 else 0


_R, _F, _H = teamwork.RESCUES, teamwork.FLANKS, teamwork.HANGS_BACK
_J, _S, _W = teamwork.JOINS, teamwork.SPLITS, teamwork.HUNTS_WEAK
TUNED_ON = {"guard": ((_R, _F, _H), 0.5, 14)}
UNSEEN = {
    "shadow": ((_R, _W, _J), 0.7, 16),
    "pincer": ((_R, _F, _J), 0.35, 12),
    "second": ((_R, _S, _J), 0.75, 18),
    "hunter": ((_W, _R, _H), 0.8, 15),
}
"""Each owner's habits, eagerness and reaction."""
