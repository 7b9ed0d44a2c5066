"""Whether a fighter's logged pad is what makes their moves. A game's own AI often needs none."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sparring.game.agent import STICK
from sparring.game.recording import Fighter, Recording
from sparring.situations.observer import Observer
from sparring.support.compiled import Flags, Floats, Ints

_WINDOWS = (3, 6, 12, 24)
"""Frames from a press to its attack. Games differ in their lag and in their buffers."""
_FEWEST_ATTACKS = 20
_TILT = 0.3


class Causes(NamedTuple):
    attacks: int
    pressed: Ints
    """How many of them came within each window of a press."""
    by_chance: Floats
    """How many would have, had they come at random."""

    @classmethod
    def of(cls, recording: Recording, port: int, attacks: Ints) -> "Causes":
        """`attacks` are the rows on which they begin. A log with no buttons shows nothing.

        Nor need a replay, which has no `pad` but the buttons that the game itself read.
        """
        own = recording.fighter(port)
        if not (
            "pad" in own.inputs
            and any(_is_pressing(fighter).any() for fighter in recording.fighters)
        ):
            return cls.total([])
        now = np.arange(len(recording))
        waits = now - np.maximum.accumulate(np.where(_is_pressing(own), now, -_WINDOWS[-1]))
        is_recent = waits[:, None] < _WINDOWS
        chance = is_recent[own.present].sum(axis=0) / max(own.present.sum(), 1)
        return cls(len(attacks), is_recent[attacks].sum(axis=0), chance * len(attacks))

    @classmethod
    def total(cls, parts: Iterable["Causes"]) -> "Causes":
        nothing = cls(0, np.zeros(len(_WINDOWS), int), np.zeros(len(_WINDOWS)))
        return cls._make(map(sum, zip(nothing, *parts, strict=True)))

    @property
    def are_elsewhere(self) -> bool:
        """Only where that is beyond doubt. A masher's presses come before all that they do."""
        if self.attacks < _FEWEST_ATTACKS or self.pressed[1] >= 0.75 * self.attacks:
            return False
        excess, room = self.pressed - self.by_chance, self.attacks - self.by_chance
        luck = np.sqrt(self.by_chance * room / self.attacks)
        return bool(excess[0] + luck[0] < room[0] / 4 and (excess < room / 3 + 2 * luck).all())

    def doubt(self, player: str) -> str:
        return (
            f"{player}'s logged pad does not cause their moves, as when the game's own AI plays: "
            f"their {self.attacks:,} attacks follow a press hardly more often than by chance"
        )


def causes_in(observer: Observer, recording: Recording, port: int) -> Causes:
    moves = observer.moves(recording, port)
    is_attack = [(m.kind, m.stance) == ("chosen", "attacking") for m in observer.profile.moves]
    # One attack's parts may be moves of their own, which need no press.
    is_attacking = np.array(is_attack)[moves] & recording.fighter(port).present
    return Causes.of(recording, port, np.flatnonzero(is_attacking[1:] & ~is_attacking[:-1]) + 1)


def _is_pressing(fighter: Fighter) -> Flags:
    """A button or a second stick is held. Some attacks repeat then, and some come on letting go."""
    inputs = fighter.inputs
    tracks = [np.abs(inputs[name]) > _TILT for name in inputs if name.startswith("c_stick")]
    tracks += [inputs["pad"] & ~STICK != 0] if "pad" in inputs else []
    return np.asarray(np.any([np.zeros(len(fighter.present), bool), *tracks], axis=0))
