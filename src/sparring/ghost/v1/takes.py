"""Takes: a player's own inputs for each intent, with the situations that they were made in."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from sparring.game.agent import FIRST_BUTTON, STICK
from sparring.profiles.profile import Profile
from sparring.situations.intents import (
    BUTTONS,
    FROM_STICK,
    HOLD,
    LABEL,
    LENGTH,
    LONGEST_HOLD,
    LONGEST_TAKE,
    TAKE_WIDTH,
    Intents,
)
from sparring.support.compiled import Ints

KEPT = 48
"""Takes for each intent."""


class Takes(NamedTuple):
    """Each take draws a lot from its game and frame, and the lowest lots are kept.

    That is a fair sample, and the same one in whatever order the games are learned.
    """

    lots: Ints
    rows: Ints
    """A row of `situations.intents`, and after it the features in `play.takes`."""

    @classmethod
    def empty(cls, profile: Profile) -> Self:
        assert profile.play is not None
        width = TAKE_WIDTH + len(profile.play.takes)
        return cls(np.zeros(0, np.int64), np.zeros((0, width), np.int64))

    @classmethod
    def of(cls, profile: Profile, intents: Intents, fingerprint: str, port: int) -> Self:
        assert profile.play is not None
        what = intents.what
        bits = (what.frames.astype(np.uint64) << np.uint64(8)) + np.uint64(port)
        bits ^= np.uint64(int(fingerprint, 16))
        for odd in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            bits = (bits ^ bits >> np.uint64(29)) * np.uint64(odd)
        rows = np.hstack([intents.takes, what.situations[:, profile.play.takes]])
        return cls.total([cls((bits >> np.uint64(33)).astype(np.int64), rows.astype(np.int64))])

    @classmethod
    def total(cls, parts: Sequence["Takes"]) -> Self:
        lots, rows = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = np.lexsort((*rows.T, lots, rows[:, LABEL]))
        labels = rows[order, LABEL]
        kept = order[np.arange(len(order)) - np.searchsorted(labels, labels) < KEPT]
        return cls(lots[kept], rows[kept])

    def check(self, profile: Profile) -> None:
        assert profile.play is not None
        width = Takes.empty(profile).rows.shape[1]
        if self.lots.ndim != 1 or self.rows.shape != (len(self.lots), width):
            raise ValueError("its takes have the wrong shape")
        highest = np.full(TAKE_WIDTH, STICK)
        highest[[LABEL, LENGTH, BUTTONS, HOLD, FROM_STICK]] = (
            len(profile.intents) - 1,
            LONGEST_TAKE,
            (FIRST_BUTTON << len(profile.play.buttons)) - 1,
            LONGEST_HOLD,
            STICK,
        )
        inputs = self.rows[:, :TAKE_WIDTH]
        if (
            len(self.lots) > KEPT * len(profile.intents)
            or ((inputs < 0) | (inputs > highest)).any()
            or (inputs[:, LENGTH] == 0).any()
        ):
            raise ValueError("a take is out of range")
