"""Agents on a console's pads."""

from collections.abc import Sequence

import numpy as np

from sparring.bridges.emulator.attendant import Attendant
from sparring.bridges.emulator.console import Console
from sparring.bridges.emulator.ram_map import Wiring
from sparring.bridges.tape import Tape
from sparring.formats.logs.knockouts import unwrapped
from sparring.formats.motion import Tracker
from sparring.game.agent import Agent
from sparring.game.frame import Frame
from sparring.game.layout import Motion
from sparring.game.recording import Fighter
from sparring.profiles.profile import Vitality, vitality_among
from sparring.support.random import Random

_PRESENT = np.ones(1, bool)
SHORTEST_FIGHT = 15
"""Frames. RAM that has not been set up yet may look like a fight for a moment."""


class Session:
    def __init__(
        self,
        console: Console,
        wiring: Wiring,
        attendant: Attendant,
        agents: Sequence[Agent | None],
        motion: Motion | None,
        vitality: Vitality | None,
        seed: int,
    ) -> None:
        self.console, self.wiring, self.tape = console, wiring, Tape(SHORTEST_FIGHT)
        self.attendant, self._vitality = attendant, vitality
        self.start, self.keys = console.core.get_state(), list[Sequence[int]]()
        self._agents, self._motion, self._random = agents, motion, Random(seed)
        self._seen: list[dict[str, float]] | None = None
        self._trackers: list[Tracker] = []
        self._at_start: list[dict[str, float]] = []

    def step(self, keys: Sequence[int] = ()) -> None:
        """One frame. A pad with no agent has `keys`, and what is recorded is what they led to."""
        was_on = bool(self._seen and self._seen[0]["fighting"])
        chores = self.attendant.attend(was_on)
        held = [own | chore for own, chore in zip((*keys, 0, 0), chores, strict=False)]
        for pad, agent in enumerate(self._agents):
            if agent and self._seen:
                frame = Frame(len(self.keys), dict(enumerate(self._seen, 1)), pad + 1)
                held[pad] = self.wiring.keys([agent.act(frame)])[0]
        self.console.step(held)
        self.keys.append(held)
        fighters, pads = self.wiring.fighters(), self.wiring.pads(held, self.attendant.played)
        last_blow = self._last_blow(fighters) if was_on and not fighters[0]["fighting"] else None
        self.tape.add(len(self.keys), last_blow or fighters, pads)
        if fighters[0]["fighting"] and not was_on:
            self._at_start = fighters
            self._trackers = [Tracker(self._motion, self._vitality) for _ in fighters]
            for agent in filter(None, self._agents):
                agent.reset(self._random.next())
        # An agent sees one frame past the end of a round, so that it knows the round is over.
        self._seen = self._completed(fighters, pads) if fighters[0]["fighting"] or was_on else None

    def _last_blow(self, fighters: list[dict[str, float]]) -> list[dict[str, float]] | None:
        """A knock-out is part of its round, though the game says at once that the fight is over."""
        field = (vitality := vitality_among(fighters[0], self._vitality)).field
        if vitality.rises or field not in fighters[0]:
            return None
        full = max(fighter[field] for fighter in self._at_start)
        both = [[fighter[field] for fighter in sides] for sides in (self._seen or (), fighters)]
        before, after = unwrapped(np.array(both, float).T, full).T
        if ((after < before) & (after <= 0)).sum() != 1:
            return None
        return [f | {field: left, "fighting": 1} for f, left in zip(fighters, after, strict=True)]

    def _completed(
        self, fighters: list[dict[str, float]], pads: Sequence[int]
    ) -> list[dict[str, float]]:
        """As reading the log would complete them."""
        if not any(self._agents) or (self._motion is None and "facing" in fighters[0]):
            return fighters
        rows = [
            Fighter(
                0,
                _PRESENT,
                {name: np.array([value]) for name, value in fighter.items()},
                {"pad": np.array([pad])},
            )
            for fighter, pad in zip(fighters, pads, strict=True)
        ]
        whole = (
            tracker.complete(rows[side], rows[1 - side])
            for side, tracker in enumerate(self._trackers)
        )
        return [{name: column.item() for name, column in row.columns.items()} for row in whole]
