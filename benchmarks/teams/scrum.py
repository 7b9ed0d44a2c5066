"""Two against two on a line. Fighters pass through each other, and face the way that they ran."""

import copy
from pathlib import Path

from sparring import Frame
from sparring.game.agent import FIRST_BUTTON, LEFT, RIGHT

PROFILE = Path(__file__).with_name("scrum.toml")
STAND, RUN, PUNCH, HURT = range(4)
TEAMS = {1: 1, 2: 2, 3: 1, 4: 2}
WALL, REACH, SPEED, FRAMES = 12, 2, 0.12, 3600
_WIND_UP, _PUNCH_FRAMES, _STUN, _COMBO, _ESCAPE = 5, 18, 30, 3, 90


class Scrum:
    """A punch stuns for long enough to land another. After three, the victim is thrown clear."""

    name, profile = "scrum", PROFILE

    def start(self) -> None:
        self._number = 0
        self._fighters = {
            port: dict.fromkeys(("state", "wait", "combo", "safe"), 0.0)
            | {"x": x, "facing": 1 if x < 0 else -1, "health": 1000}
            for port, x in zip(TEAMS, (-3.0, 3.0, -7.0, 7.0), strict=True)
        }

    @property
    def winner(self) -> int | None:
        if self._number < FRAMES:
            return None
        return max((1, 2), key=lambda p: sum(self._fighters[n]["health"] for n in (p, p + 2)))

    def step(self, *inputs: int) -> None:
        self._number += 1
        for (port, own), pressed in zip(self._fighters.items(), inputs, strict=True):
            own["safe"] = max(own["safe"] - 1, 0)
            way = bool(pressed & RIGHT) - bool(pressed & LEFT)
            if own["wait"]:
                own["wait"] -= 1
                if own["state"] == PUNCH and own["wait"] == _PUNCH_FRAMES - _WIND_UP:
                    self._strike(port, own)
                continue
            own.update(combo=0, facing=way or own["facing"])
            if pressed & FIRST_BUTTON:
                own.update(state=PUNCH, wait=_PUNCH_FRAMES)
            else:
                own.update(state=RUN if way else STAND, x=_within(own["x"] + SPEED * way))

    def _strike(self, port: int, own: dict[str, float]) -> None:
        for foe in (each for n, each in self._fighters.items() if TEAMS[n] != TEAMS[port]):
            if 0 <= (foe["x"] - own["x"]) * own["facing"] < REACH and not foe["safe"]:
                foe.update(
                    state=HURT, wait=_STUN, health=foe["health"] - 10, combo=foe["combo"] + 1
                )
                if foe["combo"] == _COMBO:
                    foe.update(safe=_ESCAPE, x=_within(foe["x"] + REACH * own["facing"]))

    def observe(self) -> Frame:
        shown = {
            port: {name: own[name] for name in ("state", "x", "facing", "health")}
            for port, own in self._fighters.items()
        }
        return Frame(self._number, shown, teams=TEAMS)

    def save(self) -> object:
        return copy.deepcopy(vars(self))

    def restore(self, saved: dict[str, object]) -> None:
        vars(self).update(copy.deepcopy(saved))


def _within(x: float) -> float:
    return max(-WALL, min(x, WALL))
