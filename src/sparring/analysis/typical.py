"""What other players do in each situation, and how it goes for them, by character."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from sparring.analysis.notes import GameNotes, Notes
from sparring.analysis.situations import Situations
from sparring.analysis.tally import Blows, Punishers, Sums, Tally
from sparring.analysis.values import ValueModel

ANYONE = ""
FEWEST_PLAYERS = 4
_LEAST_SHIPPED, _FEWEST_USES, _ANSWERS = 25, 6, 6
_ONE_PLAYER = 40
"""However long someone plays, they weigh as this many choices at most, as players differ."""
_Players = dict[tuple[str, str], list[tuple[Notes, str | None]]]
"""By character and name, each side that they played and the character that it faced."""


class Record(NamedTuple):
    """How an option has gone."""

    uses: float
    gain: float
    variance: float
    """The mean of what a use gained, and the scatter of the uses about it."""
    punished: float
    answers: Sequence[Sequence[Any]] = ()
    """The `Blows` that have cost it most, or their fields."""

    @classmethod
    def of(cls, sums: Sums, answers: Sequence[Blows] = ()) -> "Record":
        gain = sums.gains / max(sums.uses, 1)
        variance = max(sums.gains_squared / max(sums.uses, 1) - gain**2, 0)
        return cls(sums.uses, gain, variance, sums.punished, answers)

    def plus(self, other: "Record") -> "Record":
        uses, both = self.uses + other.uses, (self, other)
        gain = sum(each.uses * each.gain for each in both) / uses
        variance = (
            sum(each.uses * (each.variance + (each.gain - gain) ** 2) for each in both) / uses
        )
        answers = [*self.answers, *other.answers]
        return Record(uses, gain, variance, self.punished + other.punished, answers)


class Norm(NamedTuple):
    players: int
    weight: float
    """The choices that it is worth."""
    rates: Mapping[str, float]
    records: Mapping[str, Sequence[Any]] = {}
    """Each option's `Record`, or its fields."""

    def plus(self, other: "Norm") -> "Norm":
        """With no records."""
        weight = self.weight + other.weight
        rates = {name: rate * self.weight / weight for name, rate in self.rates.items()}
        for name, rate in other.rates.items():
            rates[name] = rates.get(name, 0) + rate * other.weight / weight
        return Norm(self.players + other.players, weight, rates)


@dataclass(frozen=True)
class Typical:
    norms: Mapping[str, Mapping[str, Norm]] = field(default_factory=dict)
    """By character, or ANYONE, and then by a situation's words."""
    games: frozenset[str] = frozenset()
    """Their fingerprints."""
    values: ValueModel | None = None
    """By which their options were valued."""

    @classmethod
    def of(
        cls, known: Situations, sides: Iterable[tuple[GameNotes, Notes]], only: str | None = None
    ) -> Self:
        """With `only`, other characters count toward ANYONE alone."""
        groups, games = defaultdict[str, _Players](lambda: defaultdict(list)), set()
        for game, notes in sides:
            # One with no name is taken to keep their port for a day.
            person = notes.character or "", notes.person or f"{notes.port} {(game.date or '')[:10]}"
            faced = (game.opponent if notes is game.own else game.own).character
            if notes.character and only in (None, notes.character):
                groups[notes.character][person].append((notes, faced))
            # Or a Mario's up-B would look rare, as the others call theirs something else.
            moments = replace(notes.moments, options=known.book.in_common(notes.moments.options))
            groups[ANYONE][person].append((replace(notes, moments=moments), faced))
            games.add(game.fingerprint)
        return cls({name: _norms(known, each) for name, each in groups.items()}, frozenset(games))

    def norm(self, character: str, situation: str) -> Norm | None:
        return self.norms.get(character, {}).get(situation)

    def as_json(self) -> str:
        """Only what enough players stand behind, a situation to a line."""
        dumps = partial(json.dumps, separators=(",", ":"))
        norms = ",\n".join(
            dumps([character, situation, *_shortened(norm)])
            for character, norms in sorted(self.norms.items())
            for situation, norm in sorted(norms.items())
            if norm.players >= FEWEST_PLAYERS and norm.weight >= _LEAST_SHIPPED
        )
        games, values = dumps(sorted(self.games)), dumps(self.values and self.values.as_plain())
        return f'{{"games":{games},\n"values":{values},\n"norms":[\n{norms}\n]}}\n'


@cache
def shipped_typical(path: Path) -> Typical:
    document, norms = json.loads(path.read_bytes()), defaultdict[str, dict[str, Norm]](dict)
    for character, situation, *fields in document["norms"]:
        norms[character][situation] = Norm(*fields)
    values = document["values"] and ValueModel.from_plain(document["values"])
    return Typical(dict(norms), frozenset(document["games"]), values)


def _shortened(norm: Norm) -> Norm:
    rates = {name: round(rate, 2) for name, rate in Counter(norm.rates).most_common()}
    records = {
        name: [int(uses), round(gain, 1), round(variance), int(punished), answers]
        for name, (uses, gain, variance, punished, answers) in norm.records.items()
        if uses >= _LEAST_SHIPPED / 2
    }
    return Norm(norm.players, round(norm.weight), {n: r for n, r in rates.items() if r}, records)


class _Cells(NamedTuple):
    """One player's weight in each situation, and each option's part of that weight."""

    keys: np.ndarray
    weights: np.ndarray
    pairs: np.ndarray
    shares: np.ndarray


def _cells(played: Sequence[Notes], phrases: int) -> _Cells:
    situations = np.concatenate([np.repeat(n.choices.keys, n.choices.counts) for n in played])
    options = np.concatenate([n.moments.options[n.choices.moments] for n in played])
    keys, places, chances = np.unique(situations, return_inverse=True, return_counts=True)
    cells, uses = np.unique(places * phrases + options, return_counts=True)
    weights, (places, options) = chances / (1 + chances / _ONE_PLAYER), np.divmod(cells, phrases)
    pairs = np.column_stack([keys[places], options])
    return _Cells(keys, weights, pairs, uses * (weights / chances)[places])


def _norms(known: Situations, players: _Players) -> dict[str, Norm]:
    each = (_cells([notes for notes, _ in players[p]], known.book.size) for p in sorted(players))
    whole = _Cells(*map(np.concatenate, zip(*each, strict=True)))
    records = _records(known, Tally.of(known.book, [*chain.from_iterable(players.values())]))
    keys, places, counts = np.unique(whole.keys, return_inverse=True, return_counts=True)
    weights, phrases = np.bincount(places, whole.weights), known.book.size
    cells = np.searchsorted(keys, whole.pairs[:, 0]) * phrases + whole.pairs[:, 1]
    cells, places = np.unique(cells, return_inverse=True)
    rates: list[dict[str, float]] = [{} for _ in keys]
    shares = np.bincount(places, whole.shares) / weights[cells // phrases]
    for cell, share in zip(cells.tolist(), shares.tolist(), strict=True):
        rates[cell // phrases][known.book.text(cell % phrases)] = share
    return {
        known.words(known.unpack(key)): Norm(count, weight, its, records[key])
        for key, count, weight, its in zip(
            keys.tolist(), counts.tolist(), weights.tolist(), rates, strict=True
        )
    }


def _records(known: Situations, tally: Tally) -> defaultdict[int, dict[str, Record]]:
    """By a packed situation, for the options that are common enough to advise on."""
    found, book = defaultdict[int, dict[str, Record]](dict), known.book
    is_common, punishers = Sums(*tally.sums).uses >= _FEWEST_USES, Punishers([tally], book.words)
    cells, sums = tally.cells[is_common].tolist(), tally.sums.T[is_common].tolist()
    for cell, its in zip(cells, map(Sums._make, sums), strict=True):
        key, phrase = divmod(cell, book.size)
        if known.is_teachable(known.unpack(key)):
            blows = sorted(punishers.of(cell), key=lambda each: -each.damage)
            answers = [b._replace(damage=round(b.damage)) for b in blows[:_ANSWERS] if b.times > 1]
            found[key][book.text(phrase)] = Record.of(its, answers)
    return found
