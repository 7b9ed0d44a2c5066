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
        """`attacks` are the rows on which they begin. A log with no buttons shows nothing."""
        own = recording.fighter(port)
        if not (own.inputs and any(_changes(fighter).any() for fighter in recording.fighters)):
            return cls.total([])
        now = np.arange(len(recording))
        waits = now - np.maximum.accumulate(np.where(_changes(own), now, -_WINDOWS[-1]))
        is_recent = waits[:, None] < _WINDOWS
        chance = is_recent[own.present].sum(axis=0) / max(own.present.sum(), 1)
        return cls(len(attacks), is_recent[attacks].sum(axis=0), chance * len(attacks))

    @classmethod
    def total(cls, parts: Iterable["Causes"]) -> "Causes":
        nothing = cls(0, np.zeros(len(_WINDOWS), int), np.zeros(len(_WINDOWS)))
        return cls._make(map(sum, zip(nothing, *parts, strict=True)))

    @property
    def are_elsewhere(self) -> bool:
        """A masher's presses say little of when an attack comes, but one comes before each."""
        excess, room = self.pressed - self.by_chance, self.attacks - self.by_chance
        is_shown = (excess > room / 3).any() or self.pressed[1] >= 0.9 * self.attacks
        return self.attacks >= _FEWEST_ATTACKS and not is_shown


def causes_in(observer: Observer, recording: Recording, port: int) -> Causes:
    rows, moves = observer.decision_rows(recording, port)
    is_attack = np.array([move.stance == "attacking" for move in observer.profile.moves])
    return Causes.of(recording, port, rows[is_attack[moves]])


def _changes(fighter: Fighter) -> Flags:
    """A button goes down or up, as some attacks come on letting go, or a second stick moves."""
    inputs = fighter.inputs
    tracks = [np.abs(inputs[name]) > _TILT for name in inputs if name.startswith("c_stick")]
    tracks += [inputs["pad"] & ~STICK] if "pad" in inputs else []
    tracks += [inputs["buttons"]] if "buttons" in inputs else []
    changes = (np.diff(track, prepend=track[0]) != 0 for track in tracks)
    return np.asarray(np.any([np.zeros(len(fighter.present), bool), *changes], axis=0))
