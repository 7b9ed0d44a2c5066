"""A tiny platform fighter, as a user would write one: any ports, an analog stick, and two pits."""

import copy
import random
from pathlib import Path

import sparring

PROFILE = Path(__file__).with_name("brawl.toml")
STAND, RUN, PUNCH, HURT = range(4)
EDGE, HIT, FRAMES = 10, 16, 1500


class Brawl:
    """A fighter faces the way that they last ran, so they can turn their back on the other."""

    name, profile = "brawl", PROFILE

    def __init__(self, ports=(1, 3), teams=None):
        self._ports, self._teams = ports, teams or {}
        self.start()

    def start(self):
        self.number = 0
        self.fighters = {
            port: dict(state=STAND, x=3.3 * at - 4.1, facing=1, lives=9, pain=0.0, wait=0)  # noqa: C408
            for at, port in enumerate(self._ports)
        }  # fmt: skip

    @property
    def winner(self):
        if self.number >= FRAMES:
            return min(self.fighters, key=lambda port: self.fighters[port]["pain"])
        return None

    def step(self, *inputs):
        self.number += 1
        for own, pressed in zip(self.fighters.values(), inputs, strict=True):
            push = getattr(pressed, "axes", {}).get("stick_x", 0)
            if own["wait"]:
                own["wait"] -= 1
            elif pressed & HIT:
                own.update(state=PUNCH, wait=12)
                for other in self.fighters.values():
                    if 0 < (other["x"] - own["x"]) * own["facing"] < 2:
                        other.update(state=HURT, wait=8, pain=other["pain"] + 2.5)
            else:
                own.update(state=RUN if push else STAND, x=own["x"] + 0.2 * push)
                own["facing"] = -1 if push < 0 else 1 if push else own["facing"]
            if abs(own["x"]) > EDGE:
                own.update(x=0.5, lives=own["lives"] - 1)

    def observe(self):
        """The fighters' keys come in different orders."""
        shown = {
            port: dict(sorted(own.items(), reverse=port > 1)) for port, own in self.fighters.items()
        }
        return sparring.Frame(self.number, shown, stage="pier", teams=self._teams)

    def save(self):
        return copy.deepcopy((self.number, self.fighters))

    def restore(self, saved):
        self.number, self.fighters = copy.deepcopy(saved)


class Pacer:
    """Runs from edge to edge, wherever the other is, and punches whoever is just ahead."""

    def reset(self, seed):
        self.random, self.way, self.turn_at = random.Random(seed), 1, 8

    def act(self, frame):
        own = frame.own
        if own["x"] * self.way > self.turn_at:
            self.way, self.turn_at = -self.way, self.random.uniform(6, 8.5)
        is_near = 0 < (frame.opponent["x"] - own["x"]) * own["facing"] < 2
        return sparring.Input(
            HIT * (is_near and self.random.random() < 0.05), {"stick_x": 0.9 * self.way}
        )

    def snapshot(self):
        return copy.deepcopy(vars(self))

    def restore(self, snapshot):
        vars(self).update(copy.deepcopy(snapshot))
