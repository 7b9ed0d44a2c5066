"""Top-1 and bits of a ghost's move predictions, and of the baselines that it holds."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from sparring.game.decisions import Decisions
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost
from sparring.ghost.network.fixed_point import weights_of
from sparring.ghost.policy.frames import sample_of
from sparring.ghost.policy.inference import pad_bits
from sparring.situations.observer import Observer
from sparring.support.compiled import Floats, Ints


@dataclass(frozen=True)
class Score:
    top1: float
    """The share of decisions whose move the model thought likeliest."""
    bits: float
    """The mean of -log2 of the probability that it gave to the real move."""

    @classmethod
    def of(cls, totals: Floats, decisions: int) -> Self:
        return cls(float(totals[0] / decisions), float(totals[1] / decisions))


def opinions(weights: Ints | Floats, moves: Ints) -> tuple[Ints, Floats]:
    """The likeliest move of each decision, and the probability of the real one."""
    return weights.argmax(axis=1), weights[np.arange(len(moves)), moves] / weights.sum(axis=1)


def totals(weights: Ints | Floats, moves: Ints) -> Floats:
    """Hits and bits, as sums that add up across games."""
    predicted, probabilities = opinions(weights, moves)
    return np.array([np.sum(predicted == moves), -np.log2(probabilities).sum()])


def totals_by_model(ghost: Ghost, decisions: Decisions) -> dict[str, Floats]:
    situations = decisions.situations
    models = {"ghost": ghost.weights(situations)}
    if ghost.base:
        models["base"] = weights_of(ghost.base.scores(situations))
        models["classic"] = ghost.cases.weights(situations)
    models["frequencies"] = np.tile(ghost.cases.frequencies(), (len(decisions), 1))
    return {name: totals(weights, decisions.moves) for name, weights in models.items()}


class Evidence(NamedTuple):
    bits: float
    gain: float
    """The bits that the ghost saves on each decision, beside what it knows of anyone."""

    @property
    def is_owner(self) -> bool:
        return self.gain > 0


def evidence(ghost: Ghost, decisions: Decisions) -> Evidence:
    situations, moves = decisions.situations, decisions.moves
    bits = totals(ghost.weights(situations), moves)[1] / len(moves)
    if ghost.base:
        general = weights_of(ghost.base.scores(situations))
    else:  # it knows nobody else, so the best frequencies for this very game stand in
        general = np.tile(np.bincount(moves, minlength=len(ghost.profile.choices)), (len(moves), 1))
    return Evidence(float(bits), float(totals(general, moves)[1] / len(moves) - bits))


def pad_totals(
    ghost: Ghost, observer: Observer, recording: Recording, port: int
) -> tuple[float, float, float]:
    """The frames on which the pad counts, and the ghost's and its base's bits for them."""
    if not (ghost.policy and ghost.base and ghost.base.policy):
        return 0, 0, 0
    if (sample := sample_of(observer, ghost.policy.bands, recording, port)) is None:
        return 0, 0, 0
    own, base = (pad_bits(p, sample.rows, sample.labels) for p in (ghost.policy, ghost.base.policy))
    return len(sample.rows), own, base
