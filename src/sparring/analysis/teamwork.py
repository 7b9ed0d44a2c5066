"""Cooperative habits: what a fighter does about their teammate, against what they do otherwise.

The mark is the enemy who is nearest the teammate.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sparring.analysis.intervals import clustering_of, wilson
from sparring.analysis.punishes import rises
from sparring.game.recording import Fighter, Recording
from sparring.profiles.profile import vitality_among
from sparring.situations.observer import Observer
from sparring.support.compiled import Flags, Floats, Ints

# In seconds: the gaps that a combo may have, the time to react, to answer, and to get round.
_GAP, _REACTION, _ANSWER, _JOURNEY = 1 / 3, 1 / 3, 2 / 3, 2
_FEWEST_CHANCES, _LEAST_GAIN = 8, 0.2
RESCUES = "goes for whoever is hitting their partner"
JOINS, HANGS_BACK = "joins in their partner's combos", "hangs back while their partner combos"
FLANKS = "takes the far side of their partner's foe"
HUNTS_WEAK, HUNTS_STRONG = "goes for the weaker foe", "goes for the stronger foe"
HELPS, SPLITS = "goes for their partner's foe", "takes on the foe that their partner is not"
_OTHERWISE = {
    RESCUES: "at other times",
    JOINS: "at other times",
    HANGS_BACK: "at other times",
    FLANKS: "for each other place",
    HUNTS_WEAK: "for the stronger",
    HUNTS_STRONG: "for the weaker",
    HELPS: "for the other",
    SPLITS: "for the same",
}


class Count(NamedTuple):
    """Of one habit in one match."""

    uses: int
    chances: int
    other_uses: int
    other_chances: int


class TeamHabit(NamedTuple):
    words: str
    uses: int
    chances: int
    otherwise: float
    """The rate that it is measured against."""
    otherwise_words: str
    is_shown: bool


class _Track(NamedTuple):
    x: Floats
    """NaN where the fighter is absent."""
    health: Floats
    attacks: Flags
    is_hurt: Flags
    is_free: Flags


def teamwork_in(observer: Observer, recording: Recording, port: int) -> dict[str, Count]:
    """Empty unless the fighter has a teammate, and the game has places."""
    own, allies = recording.fighter(port), recording.teammates_of(port)
    enemies = recording.enemies_of(port)
    if not (allies and enemies and all("x" in each.columns for each in recording.fighters)):
        return {}
    tracks = [_track(observer, recording, each) for each in (own, allies[0], *enemies)]
    play = _Play(observer.profile.frame_rate, tracks[0], tracks[1], tracks[2:])
    return {
        words: Count(int(cued.sum()), len(cued), int(other.sum()), len(other))
        for words, cued, other in play.answers()
    }


def team_habits(matches: Sequence[dict[str, Count]]) -> list[TeamHabit]:
    """Each that had a chance to show, with the clearest first."""
    found = []
    for words, otherwise in _OTHERWISE.items():
        counts = [match[words] for match in matches if words in match]
        cued, other = ([c[at : at + 2] for c in counts if c[at + 1]] for at in (0, 2))
        if cued and other:
            (uses, chances, low, _), (*rest, _, high) = _summed(cued), _summed(other)
            usual = rest[0] / rest[1]
            is_clear = low > high and uses / chances - usual >= _LEAST_GAIN
            is_shown = is_clear and chances >= _FEWEST_CHANCES
            found.append(TeamHabit(words, uses, chances, usual, otherwise, is_shown))
    return sorted(found, key=lambda habit: habit.otherwise - habit.uses / habit.chances)


def _summed(counts: Sequence[tuple[int, ...]]) -> tuple[int, int, float, float]:
    pairs = [(uses, chances) for uses, chances in counts]
    uses, chances = map(sum, zip(*pairs, strict=True))
    return uses, chances, *wilson(uses, chances, clustering_of(pairs))


def _track(observer: Observer, recording: Recording, fighter: Fighter) -> _Track:
    profile, columns = observer.profile, fighter.columns
    kinds = [
        (m.stance == "attacking", m.stance == "damaged", m.kind != "forced") for m in profile.moves
    ]
    present = fighter.present & (columns.get("fighting", 1) > 0)
    flags = np.array(kinds)[observer.moves(recording, fighter.port)].T & present
    vitality = vitality_among(columns, profile.vitality)
    health = columns.get(vitality.field, np.nan) * np.where(present, 1 - 2 * vitality.rises, np.nan)
    return _Track(
        np.where(present & np.isfinite(columns["x"]), columns["x"], np.nan), health, *flags
    )


class _Play:
    def __init__(self, rate: int, own: _Track, mate: _Track, foes: Sequence[_Track]) -> None:
        self._rate, self._own, self._mate = rate, own, mate
        self._foes = _Track._make(map(np.array, zip(*foes, strict=True)))
        self._rows = np.arange(len(own.x))
        gaps = (np.nan_to_num(abs(self._foes.x - each.x), nan=np.inf) for each in (own, mate))
        nearest, self._mark = (gap.argmin(axis=0) for gap in gaps)
        self._ways = np.sign(self._foes.x - own.x)
        is_closing = np.diff(own.x, prepend=np.nan) * self._ways > 0
        is_nearest = np.arange(len(foes))[:, None] == nearest
        pursues = own.is_free & np.where(own.attacks, is_nearest, is_closing)
        self._pursued = np.cumsum(pursues, axis=1)
        self._was_free = np.cumsum(own.is_free)
        self._is_on = np.isfinite(own.x + mate.x + self._of_mark(self._foes.x))

    def answers(self) -> Iterator[tuple[str, Flags, Flags]]:
        """For each habit, whether they did it at each chance, and at each moment to compare."""
        needs_help = self._lately(self._mate.is_hurt)
        combos = self._lately(self._mate.attacks) & self._lately(self._of_mark(self._foes.is_hurt))
        calm = self._pursuit(self._sampled(~needs_help & ~combos), self._mark)
        yield RESCUES, self._pursuit(rises(needs_help), self._mark), calm
        joins = self._pursuit(rises(combos & ~needs_help), self._mark)
        yield JOINS, joins, calm
        yield HANGS_BACK, ~joins, ~calm

        to_mark = self._of_mark(self._ways)
        is_far = to_mark * np.sign(self._of_mark(self._foes.x) - self._mate.x) < 0
        is_amid = to_mark * np.sign(self._mate.x - self._own.x) < 0
        # One of three is in the middle: the mark, the fighter or the teammate.
        is_chosen = self._is_own_doing(is_far + 2 * is_amid)
        rows = self._sampled(self._is_on & self._own.is_free & is_chosen, _JOURNEY)
        yield FLANKS, is_far[rows], np.append(is_amid[rows], ~(is_far | is_amid)[rows])

        # Whom they go for shows only while they stand between their foes.
        between = self._sampled(np.fmin.reduce(self._ways) * np.fmax.reduce(self._ways) < 0)
        health = self._foes.health
        weakest = np.nan_to_num(health, nan=np.inf).argmin(axis=0)
        differ = between[np.fmax.reduce(health)[between] > np.fmin.reduce(health)[between]]
        for first, second, target, rows in (
            (HUNTS_WEAK, HUNTS_STRONG, weakest, differ),
            (HELPS, SPLITS, self._mark, between),
        ):
            other = (self._ways * self._ways[target, self._rows] < 0).argmax(axis=0)
            one, two = self._pursuit(rows, target), self._pursuit(rows, other)
            yield first, one, two
            yield second, two, one

    def _is_own_doing(self, order: Ints) -> Flags:
        """Whether they moved more than the mark and the teammate as the order last changed."""
        places = np.array([self._own.x, self._mate.x, *self._foes.x])
        earlier = np.maximum(self._rows - self._frames(_GAP), 0)
        own, mate, *foes = np.nan_to_num(abs(places - places[:, earlier]))
        changed = np.maximum.accumulate(self._rows * (np.diff(order, prepend=0) != 0))
        return np.asarray(own >= np.maximum(mate, self._of_mark(np.array(foes))))[changed]

    def _of_mark(self, table: Floats | Flags) -> Floats:
        return np.asarray(table[self._mark, self._rows])

    def _frames(self, seconds: float) -> int:
        return max(round(seconds * self._rate), 1)

    def _lately(self, flags: Floats | Flags) -> Flags:
        latest = np.maximum.accumulate(np.where(flags, self._rows, -len(flags) - self._rate))
        return np.asarray(self._rows - latest <= self._frames(_GAP))

    def _sampled(self, flags: Flags, seconds: float = 1) -> Ints:
        rows = self._rows[:: self._frames(seconds)]
        return rows[flags[rows]]

    def _pursuit(self, rows: Ints, targets: Ints) -> Flags:
        """Whether they mostly closed in on it or attacked it next, where they were free to."""
        rows = rows[self._is_on[rows]]
        first, last = (
            np.minimum(rows + self._frames(seconds), self._rows[-1])
            for seconds in (_REACTION, _REACTION + _ANSWER)
        )
        free = self._was_free[last] - self._was_free[first]
        pursued = self._pursued[targets[rows], last] - self._pursued[targets[rows], first]
        return np.asarray((2 * pursued > free)[2 * free > self._frames(_ANSWER)])
