"""What other players do in each situation, by character."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from sparring.analysis.notes import GameNotes, Notes
from sparring.analysis.situations import Situations

ANYONE = ""
FEWEST_PLAYERS = 4
_LEAST_SHIPPED = 25
_ONE_PLAYER = 40
"""However long someone plays, they weigh as this many choices at most, as players differ."""


class Norm(NamedTuple):
    players: int
    weight: float
    """The choices that it is worth."""
    rates: Mapping[str, float]

    def plus(self, other: "Norm") -> "Norm":
        weight = self.weight + other.weight
        rates = {
            name: sum(norm.rates.get(name, 0) * norm.weight for norm in (self, other)) / weight
            for name in sorted({*self.rates, *other.rates})
        }
        return Norm(self.players + other.players, weight, rates)


@dataclass(frozen=True)
class Typical:
    norms: Mapping[str, Mapping[str, Norm]] = field(default_factory=dict)
    """By character, or ANYONE, and then by a situation's words."""
    games: frozenset[str] = frozenset()
    """Their fingerprints."""

    @classmethod
    def of(cls, known: Situations, sides: Iterable[tuple[GameNotes, Notes]]) -> Self:
        players, games = defaultdict(list), set()
        for game, notes in sides:
            # One with no name is taken to keep their port for a day.
            person = notes.person or f"{notes.port} {(game.date or '')[:10]}"
            players[notes.character or ANYONE, person].append(notes)
            games.add(game.fingerprint)
        groups = defaultdict(list)
        for (character, _), played in sorted(players.items()):
            cells = _cells(played, known.book.size)
            if character != ANYONE:
                groups[character].append(cells)
            # Or a Mario's up-B would look rare, as the others call theirs something else.
            pairs = np.column_stack([cells.pairs[:, 0], known.book.in_common(cells.pairs[:, 1])])
            groups[ANYONE].append(cells._replace(pairs=pairs))
        return cls({name: _norms(known, cells) for name, cells in groups.items()}, frozenset(games))

    def norm(self, character: str, situation: str) -> Norm | None:
        return self.norms.get(character, {}).get(situation)

    def as_json(self) -> str:
        """Only what enough players stand behind, a situation to a line."""
        lines = [
            json.dumps(
                [character, situation, norm.players, round(norm.weight), _rounded(norm.rates)],
                separators=(",", ":"),
            )
            for character, norms in sorted(self.norms.items())
            for situation, norm in sorted(norms.items())
            if norm.players >= FEWEST_PLAYERS and norm.weight >= _LEAST_SHIPPED
        ]
        norms = ",\n".join(lines)
        return f'{{"games":{json.dumps(sorted(self.games))},\n"norms":[\n{norms}\n]}}\n'


@cache
def shipped_typical(path: Path) -> Typical:
    document, norms = json.loads(path.read_bytes()), defaultdict[str, dict[str, Norm]](dict)
    for character, situation, players, weight, percents in document["norms"]:
        rates = {name: percent / 100 for name, percent in percents.items()}
        norms[character][situation] = Norm(players, weight, rates)
    return Typical(dict(norms), frozenset(document["games"]))


def _rounded(rates: Mapping[str, float]) -> dict[str, int]:
    return {name: round(100 * rate) for name, rate in Counter(rates).most_common() if rate >= 0.005}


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


def _norms(known: Situations, players: Sequence[_Cells]) -> dict[str, Norm]:
    whole = _Cells(*map(np.concatenate, zip(*players, strict=True)))
    keys, places, counts = np.unique(whole.keys, return_inverse=True, return_counts=True)
    weights, phrases = np.bincount(places, whole.weights), known.book.size
    cells = np.searchsorted(keys, whole.pairs[:, 0]) * phrases + whole.pairs[:, 1]
    cells, places = np.unique(cells, return_inverse=True)
    rates: list[dict[str, float]] = [{} for _ in keys]
    shares = np.bincount(places, whole.shares) / weights[cells // phrases]
    for cell, share in zip(cells.tolist(), shares.tolist(), strict=True):
        rates[cell // phrases][known.book.text(cell % phrases)] = share
    return {
        known.words(known.unpack(key)): Norm(count, weight, its)
        for key, count, weight, its in zip(
            keys.tolist(), counts.tolist(), weights.tolist(), rates, strict=True
        )
    }
