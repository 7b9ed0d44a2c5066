"""From fighters' decisions to a base's network of moves.

Several teachers learn from the decisions, side by side. One student then learns their mean
opinion, of real situations and of blends of them, and is rounded to whole numbers. The result
depends on the seed, but not on the number of workers.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from threadpoolctl import threadpool_limits

from sparring.game.decisions import Decisions
from sparring.ghost.base import Predictor
from sparring.ghost.moves.float_network import FloatNetwork, Schedule
from sparring.ghost.network.bands import find_rows, fit_bands
from sparring.ghost.network.descent import Progress, Rates, paces
from sparring.ghost.network.embedding import Inputs
from sparring.ghost.network.layers import quantise
from sparring.profiles.profile import Profile, Size
from sparring.support.compiled import Flags, Floats, Ints
from sparring.support.parallel import ordered_map


class _Hyperparameters(NamedTuple):
    teachers: int
    teacher: Schedule
    student: Schedule
    hidden: float
    """How often an input is hidden, which teaches its row for missing and unknown."""
    most_steps: int


_HYPERPARAMETERS: dict[Size, _Hyperparameters] = {
    "large": _Hyperparameters(
        4,
        Schedule((256, 128), (0.45, 0.1), Rates(3.5e-3, row_decay=0.7, decay=0.14), epochs=24),
        Schedule((256, 128), (0.0, 0.0), Rates(3.5e-3, row_decay=0.1, decay=0.02), epochs=24),
        hidden=0.15,
        most_steps=25_000,
    ),
    "small": _Hyperparameters(
        2,
        Schedule((96, 48), (0.1, 0.0), Rates(6e-3, row_decay=0.3, decay=0.05), epochs=20),
        Schedule((96, 48), (0.0, 0.0), Rates(6e-3, row_decay=0.05, decay=0.02), epochs=20),
        hidden=0.04,
        most_steps=4000,
    ),
    "tiny": _Hyperparameters(
        4,
        Schedule((96, 48), (0.45, 0.1), Rates(6e-3, row_decay=0.7, decay=0.14), epochs=24),
        Schedule((96, 48), (0.0, 0.0), Rates(6e-3, row_decay=0.1, decay=0.02), epochs=24),
        hidden=0.15,
        most_steps=4000,
    ),
}
_QUANTILES = 24
_GAMES_A_PLAYER = 12
"""A player with more games weighs as much as this many, or their habits would become the norm."""
_BLENDED = 0.1
_FEWEST_STEPS = 200
_STEPS_A_ROUND = 50


@dataclass(frozen=True, eq=False)
class Sample:
    """One fighter's decisions in one game."""

    player: str
    decisions: Decisions
    is_owner: bool = False
    """Whether the base is being fitted for this fighter's ghost."""

    def thinned(self, most: int) -> Self:
        count = len(self.decisions)
        if count <= most:
            return self
        return replace(self, decisions=self.decisions[np.arange(most) * count // most])


class _Batch(NamedTuple):
    rows: Ints
    targets: Floats
    shares: Floats
    are_owners: Flags


class _Dataset:
    """The decisions as a network takes them."""

    def __init__(self, profile: Profile, samples: Sequence[Sample]) -> None:
        situations = np.concatenate([sample.decisions.situations for sample in samples])
        is_code = [profile.features[feature].unit == "code" for feature in profile.base]
        rarest = max(3, len(situations) // 10_000)
        self.settings, self.choices = _HYPERPARAMETERS[profile.size], len(profile.choices)
        self.bands = fit_bands(situations, profile.base, is_code, _QUANTILES, rarest)
        self.rows = find_rows(self.bands, situations)
        self.moves = np.concatenate([sample.decisions.moves for sample in samples])
        self.inputs = Inputs.of(self.bands, is_code, self.rows, self.moves)
        lengths = [len(sample.decisions) for sample in samples]
        self.are_owners = np.repeat([sample.is_owner for sample in samples], lengths)
        self.has_sides = 0 < self.are_owners.sum() < len(self.moves)
        self.batch_size = min(max(len(self.moves) // 200, 128), 512)
        games = Counter(sample.player for sample in samples)
        weights = np.repeat([min(1, _GAMES_A_PLAYER / games[s.player]) for s in samples], lengths)
        self.shares = (weights / weights.mean() / self.batch_size).astype(np.float32)

    def paces(self, schedule: Schedule) -> list[float]:
        steps = max(schedule.epochs * len(self.moves) // self.batch_size, _FEWEST_STEPS)
        return paces(min(steps, self.settings.most_steps))

    def batches(self, random: np.random.Generator, blended: float = 0) -> Iterator[_Batch]:
        hidden = self.settings.hidden * (1 - self.inputs.worth)
        certainties = np.eye(self.choices, dtype=np.float32)
        queue = np.zeros(0, np.int64)
        while True:
            while len(queue) < self.batch_size:
                queue = np.concatenate([queue, random.permutation(len(self.moves))])
            picked, queue = queue[: self.batch_size], queue[self.batch_size :]
            rows = self.rows[picked]
            draws = random.random(rows.shape, np.float32)
            if blended:
                others = self.rows[random.integers(len(self.moves), size=len(rows))]
                rows = np.where(draws > 1 - blended, others, rows)
            rows = np.where(draws < hidden, self.inputs.unknown_rows, rows)
            targets = certainties[self.moves[picked]]
            yield _Batch(rows, targets, self.shares[picked], self.are_owners[picked])

    @property
    def teachers_inputs(self) -> Inputs:
        return self.inputs.with_flag() if self.has_sides else self.inputs

    def teachers_rows(self, rows: Ints, are_owners: Flags | bool) -> Ints:
        """Teachers are told whose decision it is, or they would guess it from the situation."""
        if not self.has_sides:
            return rows
        flags = np.broadcast_to(are_owners, len(rows)) + len(self.inputs.input_of_row)
        return np.column_stack([rows, flags.astype(rows.dtype)])


def train(
    profile: Profile, samples: Sequence[Sample], seed: int, workers: int, progress: Progress
) -> Predictor:
    dataset = _Dataset(profile, samples)
    *teacher_randoms, student_random = np.random.default_rng(seed).spawn(
        dataset.settings.teachers + 1
    )
    with threadpool_limits(1):  # the cores are shared out here, and BLAS would fight for them
        teachers = _train_teachers(dataset, teacher_randoms, workers, progress)
        student = _train_student(dataset, teachers, student_random, workers, progress)
    return Predictor(profile, dataset.bands, quantise(student.layers))


def _train_teachers(
    dataset: _Dataset, randoms: Sequence[np.random.Generator], workers: int, progress: Progress
) -> list[FloatNetwork]:
    schedule = dataset.settings.teacher
    inputs = dataset.teachers_inputs
    teachers = [FloatNetwork(inputs, dataset.choices, schedule, random) for random in randoms]
    batches = [dataset.batches(random) for random in randoms]
    paces = dataset.paces(schedule)

    def take_steps(job: tuple[int, int]) -> None:
        teacher, first = job
        for pace in paces[first : first + _STEPS_A_ROUND]:
            rows, targets, shares, are_owners = next(batches[teacher])
            teachers[teacher].step(dataset.teachers_rows(rows, are_owners), targets, shares, pace)

    # Short rounds let the caller's thread show progress, and stop at once if interrupted.
    for first in range(0, len(paces), _STEPS_A_ROUND):
        progress(first, 2 * len(paces))
        list(ordered_map(take_steps, [(index, first) for index in range(len(teachers))], workers))
    return teachers


def _train_student(
    dataset: _Dataset,
    teachers: Sequence[FloatNetwork],
    random: np.random.Generator,
    workers: int,
    progress: Progress,
) -> FloatNetwork:
    sides = (True, False) if dataset.has_sides else (True,)

    def label(batch: _Batch) -> _Batch:
        soft_labels = [
            teacher.predict(dataset.teachers_rows(batch.rows, is_owner))
            for is_owner in sides
            for teacher in teachers
        ]
        return batch._replace(targets=np.mean(soft_labels, axis=0))

    own_random, batch_random = random.spawn(2)
    student = FloatNetwork(dataset.inputs, dataset.choices, dataset.settings.student, own_random)
    paces = dataset.paces(dataset.settings.student)
    batches = islice(dataset.batches(batch_random, _BLENDED), len(paces))
    for step, batch in enumerate(ordered_map(label, batches, workers)):
        student.step(batch.rows, batch.targets, batch.shares, paces[step])
        progress(len(paces) + step + 1, 2 * len(paces))
    return student
