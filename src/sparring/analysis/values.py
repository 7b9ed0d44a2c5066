"""What a spot is worth: the net damage that a fighter can expect from it in the next seconds.

The model is boosted trees over a profile's own features. Each level of a tree asks one question of
every row, so a game takes a few array operations.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from sparring.analysis.punishes import Punishes
from sparring.analysis.timeline import Timeline
from sparring.profiles.report_spec import ReportSpec
from sparring.support.compiled import Floats, Ints

SECONDS = 1, 2, 3
"""The model predicts the mean of the net damage within each of these."""
_SAMPLES_A_SECOND, _MOST_SAMPLES = 3, 4000
_MOST_TREES, _ROWS_A_TREE, _DEPTH, _RATE = 120, 400, 6, 0.2
_BINS, _TRIED, _CAUTION = 32, 0.4, 100
_FARTHEST = 1e9
Sides = tuple[Timeline, Timeline, Punishes, Punishes]
"""A fighter, their opponent, what they dealt and what they took."""


class Sample(NamedTuple):
    """Spots from one side of one game, and what followed them."""

    features: Ints
    damages: Floats
    lives: Floats
    """These two are net: what was dealt, less what was taken."""
    taken: float
    lost: int
    """The whole game's damage and lives."""


def _totals(own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes) -> Floats:
    """The net damage and the net lives up to each row. A round that is lost is no life."""
    changes = np.zeros((2, own.length))
    changes[0] = (foe.harm - own.harm).clip(-_FARTHEST, _FARTHEST)
    if own.lives is not None:
        changes[1, dealt.losses] += 1
        changes[1, taken.losses] -= 1
    return changes.cumsum(axis=1)


def sample_of(own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes) -> Sample:
    step = max(own.rate // _SAMPLES_A_SECOND, own.length // _MOST_SAMPLES, 1)
    rows, totals = np.flatnonzero(own.in_play)[::step], _totals(own, foe, dealt, taken)
    later = [totals[:, np.minimum(rows + own.frames(s), own.length - 1)] for s in SECONDS]
    damages, lives = np.mean(later, axis=0) - totals[:, rows]
    return Sample(
        _spots(own, rows),
        damages,
        lives,
        float(own.harm.clip(0, _FARTHEST).sum()),
        0 if own.lives is None else len(taken.losses),
    )


def _spots(own: Timeline, rows: Ints) -> Ints:
    """The inputs are the features that the profile gives a base, which never include the pad."""
    return np.asarray(own.features.T.take(rows, axis=1)[list(own.spec.detailed.base)])


def _no_trees() -> Any:
    return np.zeros(0, int)


@dataclass(frozen=True, eq=False)
class ValueModel:
    """With no trees, every spot is worth the same."""

    life: float = 0
    """In damage. A life that is lost had, on average, half of its damage still to take."""
    codes: dict[int, Ints] = field(default_factory=dict)
    """For each input that has no order, rows of the values seen and of the rank given to each."""
    inputs: Ints = field(default_factory=_no_trees)
    cuts: Ints = field(default_factory=_no_trees)
    """By level and tree, these two ask whether an input is above a cut."""
    leaves: Floats = field(default_factory=_no_trees)

    @classmethod
    def fit(cls, spec: ReportSpec, samples: Sequence[Sample]) -> Self:
        lost = sum(sample.lost for sample in samples)
        life = round(sum(sample.taken for sample in samples) / lost / 2) if lost else 0
        features = np.concatenate([sample.features for sample in samples], axis=1)
        nets = [sample.damages + life * sample.lives for sample in samples]
        # Less each game's mean, or a slip would also count as a sign of being the weaker player.
        targets = np.concatenate([net - net.sum() / max(len(net), 1) for net in nets])
        trees = min(len(targets) // _ROWS_A_TREE, _MOST_TREES)
        if not trees:
            return cls(life)
        units = [spec.detailed.features[at].unit for at in spec.detailed.base]
        codes = {at: _ranks(features[at], targets) for at, u in enumerate(units) if u == "code"}
        _rank(features, codes)
        edges = np.quantile(features, np.arange(1, _BINS + 1) / _BINS, axis=1, method="lower").T
        bins = np.array(list(map(np.searchsorted, edges, features)), np.uint8)
        inputs, cuts, leaves = _boosted(bins, targets, trees)
        return cls(life, codes, inputs, edges[inputs, cuts], leaves.round(2))

    def expected(self, features: Ints) -> Floats:
        """`features` has a row for each input and a column for each spot."""
        features = np.array(features, np.int32, order="C")
        _rank(features, self.codes)
        leaves = np.zeros((len(self.leaves), features.shape[1]), np.uint8)
        for inputs, cuts in zip(self.inputs, self.cuts.astype(np.int32), strict=True):
            leaves += leaves + (features[inputs] > cuts[:, np.newaxis])
        firsts = np.arange(0, self.leaves.size, 2**_DEPTH)[:, np.newaxis]
        return np.asarray(self.leaves.take(firsts + leaves).sum(axis=0))

    def gains(self, sides: Sides, starts: Ints, ends: Ints) -> Floats:
        """What was won between two rows, and by how much the second spot is the better."""
        own, totals = sides[0], _totals(*sides)
        rows, places = np.unique([starts, ends], return_inverse=True)
        worth = totals[0, rows] + self.life * totals[1, rows] + self.expected(_spots(own, rows))
        before, after = worth[places.reshape(2, -1)]
        return np.asarray(after - before)

    def as_plain(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name).tolist() for name in ("inputs", "cuts", "leaves")}
        codes = [[at, table.tolist()] for at, table in self.codes.items()]
        return {"life": self.life, "codes": codes} | arrays

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        codes = {at: np.array(table) for at, table in plain["codes"]}
        return cls(
            plain["life"], codes, *(np.array(plain[n]) for n in ("inputs", "cuts", "leaves"))
        )


def _ranks(values: Ints, targets: Floats) -> Ints:
    """Codes in order of how well they turn out, so that one cut can part the good from the bad."""
    seen, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    means = np.bincount(places, targets) / (counts + _CAUTION)
    return np.array([seen, means.argsort(kind="stable").argsort()])


def _rank(features: Ints, codes: dict[int, Ints]) -> None:
    for at, (seen, ranks) in codes.items():
        features[at] = ranks.take(seen.searchsorted(features[at]), mode="clip")


def _boosted(bins: Ints, targets: Floats, trees: int) -> tuple[Ints, Ints, Floats]:
    """Each tree's questions are chosen on a third of the rows, and its leaves are fitted on all."""
    random, errors = np.random.default_rng(0), targets.copy()
    questions, leaves = np.zeros((2, _DEPTH, trees), int), np.zeros((trees, 2**_DEPTH))
    for tree in range(trees):
        part, leaf = slice(tree % 3, None, 3), np.zeros(len(targets), np.intp)
        for level in range(_DEPTH):
            tried = random.permutation(len(bins))[: int(_TRIED * len(bins)) + 1]
            firsts, some = leaf[part] * _BINS, errors[part].copy()
            scores = np.array([_scores(firsts + bins[at, part], some, level) for at in tried])
            best, cut = np.unravel_index(scores.argmax(), scores.shape)
            questions[:, level, tree] = tried[best], cut
            leaf = 2 * leaf + (bins[tried[best]] > cut)
        sums, counts = (np.bincount(leaf, weights, 2**_DEPTH) for weights in (errors, None))
        leaves[tree] = _RATE * sums / (counts + _CAUTION)
        errors -= leaves[tree, leaf]
    return questions[0], questions[1], leaves


def _scores(cells: Ints, errors: Floats, level: int) -> Floats:
    """The squared error that each cut would remove."""
    sums, counts = (
        np.bincount(cells, weights, _BINS << level).reshape(-1, _BINS).cumsum(axis=1)
        for weights in (errors, None)
    )
    below = sums**2 / (counts + _CAUTION)
    above = (sums[:, -1:] - sums) ** 2 / (counts[:, -1:] - counts + _CAUTION)
    return np.asarray((below + above).sum(axis=0))
