"""Countering, in play by recipes: leaning toward the owner's moves that work on this opponent."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from sparring.game.frame import Frame
from sparring.ghost.network.fixed_point import BIT, weights_of
from sparring.profiles.profile import Profile
from sparring.support.compiled import Flags, Ints

_HORIZON = 50
"""A choice is judged by the damage in this many frames after it."""
_CAUTION = 12
"""A move's record begins as this many uses that came to nothing."""
_LONGEST_RECORD = 300
_GAIN = 16 * BIT
"""At `counter` 1, the score that a move gains if it nets one typical blow more than the rest."""
_MOST = 7 * BIT
"""And the most that it can gain or lose."""
_UNIT = 256


class _Pending(NamedTuple):
    keys: tuple[tuple[int, ...], ...]
    label: int
    labels: int
    frame: int
    lead: int


@dataclass(frozen=True)
class Ledger:
    """Never changed, only replaced, so it is its own snapshot."""

    records: Mapping[tuple[int, ...], Ints] = field(default_factory=dict)
    """By context and its values: a row of uses and a row of gains, with a column per label."""
    pending: tuple[_Pending, ...] = ()
    vitalities: tuple[int, int] | None = None
    lead: int = 0
    harm: int = 0
    blows: int = 0


class Counterplay:
    def __init__(self, counter: float, profile: Profile) -> None:
        self._vitality = profile.vitality_of
        self.ledger, self.percent = Ledger(), round(100 * counter)
        self._contexts = profile.habits
        self.is_on = counter > 0

    def reset(self) -> None:
        self.ledger = replace(self.ledger, pending=(), vitalities=None)

    def tilt(self, weights: Ints, situation: Ints, is_owners: Ints | Flags) -> list[int]:
        if not self.is_on:
            return list(weights.tolist())
        allowed = weights * is_owners
        records = [
            self.ledger.records[k] for k in self._keys(situation) if k in self.ledger.records
        ]
        edge = np.zeros(len(weights), np.int64)
        for uses, gains in records:
            usual = gains.sum() // max(uses.sum(), 1)
            edge += (gains - usual * uses) // (uses + _CAUTION)
        scores = (
            np.clip(edge * _GAIN // (_UNIT * len(self._contexts)), -_MOST, _MOST)
            * self.percent
            // 100
        )
        factors = weights_of(scores[np.newaxis].astype(np.int32))[0]
        return [a * b for a, b in zip(allowed.tolist(), factors.tolist(), strict=True)]

    def chose(self, label: int, labels: int, situation: Ints, frame: Frame) -> None:
        ledger = self.ledger
        choice = _Pending(self._keys(situation), label, labels, frame.number, ledger.lead)
        self.ledger = replace(ledger, pending=(*ledger.pending, choice))

    def watch(self, frame: Frame) -> None:
        ledger, now = self.ledger, (self._vitality(frame.own), self._vitality(frame.opponent))
        if now != ledger.vitalities:
            taken, dealt = (
                max(a - b, 0) for a, b in zip(ledger.vitalities or now, now, strict=True)
            )
            harm, blows = ledger.harm + taken + dealt, ledger.blows + bool(taken) + bool(dealt)
            ledger = replace(
                ledger, vitalities=now, lead=ledger.lead + dealt - taken, harm=harm, blows=blows
            )
        if ledger.pending and frame.number - ledger.pending[0].frame >= _HORIZON:
            choice, records = ledger.pending[0], dict(ledger.records)
            gain = (ledger.lead - choice.lead) * _UNIT * ledger.blows // max(ledger.harm, 1)
            for key in choice.keys:
                record = records[key] = records.get(
                    key, np.zeros((2, choice.labels), np.int64)
                ).copy()
                record[:, choice.label] += (1, gain)
                if record[0, choice.label] > _LONGEST_RECORD:  # the opponent may change
                    record[:, choice.label] //= 2
            ledger = replace(ledger, records=records, pending=ledger.pending[1:])
        self.ledger = ledger

    def _keys(self, situation: Ints) -> tuple[tuple[int, ...], ...]:
        return tuple(
            (number, *(situation.item(feature) for feature in context))
            for number, context in enumerate(self._contexts)
        )
