"""The conditions on which an owner's choice of move turns, and the units that mark them.

From a few matches, a network hardly notices a condition such as "in the corner", though counting
shows it plainly. So each one that counting finds is written into the layer that compares cases.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from sparring.ghost.policy.adaptation import OPTIONS, Cue, Kind, cues_of, kinds_of
from sparring.ghost.policy.float_policy import Layer
from sparring.ghost.policy.model import LANES, TOP_UNIT, UNIT_ONE, Policy
from sparring.profiles.profile import Profile
from sparring.support.compiled import Flags, Floats, Ints

_UNITS_A_CUE = 2
"""One unit cannot hold the distance that a cue is worth."""
_MOST_CUES = LANES // _UNITS_A_CUE
_LEAST_EVIDENCE = 8
"""A log-likelihood ratio. Chance passes it about once for a ghost, and a false cue costs little."""
_FEWEST_DECISIONS, _MOST_DECISIONS = 3, 4000
_LEAD = 5
"""A decision is placed this many frames before its move, when a motion or a jump is beginning."""
_EFFECTS = (
    "move", "move_age", "last_move", "state", "state_age", "own_state_frame", "stance", "speed",
    "height", "rise",
)  # fmt: skip
"""These inputs, like the pad's, show a decision that is already being carried out."""
_HISTORY = ("event", "calm_for", "outcome", "own_projectiles")
"""Inputs whose names begin so show what the fighter did last."""


class HabitCue(NamedTuple):
    input: int
    rows: range
    """The input's embedding rows in which the cue holds."""
    option: int
    """The move that it calls for."""
    strength: float
    """How far that move's rate on the cue goes from what was expected toward always."""


def find_cues(profile: Profile, policy: Policy, rows: Ints) -> list[HabitCue]:
    """Those of two searches, the best supported first.

    What is done all through a lead is best predicted by having just done it, which would never
    make a ghost begin. So one search leaves out the fighter's own history.
    """
    assert profile.policy is not None
    seen, options = _decisions(profile, policy, rows)
    candidates, inputs = list(_candidates(profile, policy, seen)), profile.policy.inputs
    outward = [(at, band) for at, band in candidates if not inputs[at].name.startswith(_HISTORY)]
    searches = (_search(among, seen, options) for among in (outward, candidates))
    cues: dict[tuple[int, int], HabitCue] = {}
    for cue in filter(None, chain.from_iterable(zip_longest(*searches))):
        cues.setdefault((cue.input, cue.option), cue)
    return list(cues.values())[:_MOST_CUES]


def _search(candidates: Sequence[tuple[int, range]], seen: Ints, options: Ints) -> list[HabitCue]:
    """Each cue is judged by what the earlier ones leave unexplained."""
    if not candidates:
        return []
    holds = np.array([_holds(seen[:, at], band) for at, band in candidates], np.float32)
    known, made = np.unique(options, return_inverse=True)
    chosen = np.eye(len(known), dtype=np.float32)[made]
    shares = np.tile(chosen.mean(axis=0), (len(chosen), 1))
    observed, trials = holds @ chosen, holds.sum(axis=1, keepdims=True)
    cues: list[HabitCue] = []
    while len(cues) < _MOST_CUES:
        expected = np.clip(holds @ shares, 1e-2, trials - 1e-2)
        evidence = _evidence(observed, expected, trials)
        best, move = divmod(int(evidence.argmax()), len(known))
        if evidence[best, move] < _LEAST_EVIDENCE:
            break
        strength = ((observed - expected) / (trials - expected))[best, move]
        cues.append(HabitCue(*candidates[best], int(known[move]), float(strength)))
        _explain(shares, move, chosen[:, move], holds[best] > 0)
    return cues


def with_cues(layers: Sequence[Layer], cues: Sequence[HabitCue], distance: float) -> list[Layer]:
    """Both hidden layers gain units that no head reads, so the policy's own choices are the same.

    Two frames that differ in a cue of full strength are `distance` further apart.
    """
    more, same = (0, LANES), (0, 0)
    shapes = [(same, more), (more, more), *[(more, same), (same, more)] * len(layers)]
    wider = [
        Layer(np.pad(weights, shape), np.pad(bias, shape[1]))
        for (weights, bias), shape in zip(layers, shapes, strict=False)
    ]
    first, second = layers[1].weights.shape
    for at, cue in enumerate(cues):
        units = second + at * _UNITS_A_CUE + np.arange(_UNITS_A_CUE)
        wider[0].weights[cue.rows, first + at] = 1
        height = min(distance * cue.strength**0.5 / _UNITS_A_CUE, TOP_UNIT)
        wider[1].weights[first + at, units] = height / UNIT_ONE
    return wider


def _decisions(profile: Profile, policy: Policy, rows: Ints) -> tuple[Ints, Ints]:
    """What the owner saw before each decisive move, and the move's option."""
    move = cues_of(profile)[Cue.MOVE]
    options = (rows[:, move] - policy.bands.unknown_rows[move]) % OPTIONS
    is_decisive = kinds_of(profile)[options[1:]] == Kind.DECISIVE
    before = np.flatnonzero(is_decisive & (np.diff(options) != 0))
    before = before[:: 1 + len(before) // _MOST_DECISIONS]
    return rows[np.maximum(before - _LEAD, 0)], options[before + 1]


def _candidates(profile: Profile, policy: Policy, seen: Ints) -> Iterator[tuple[int, range]]:
    """Each value of a code and each tail of a number, if at most half of the decisions have it."""
    assert profile.policy is not None
    edges = [*policy.bands.unknown_rows.tolist(), policy.row_count]
    for at, feature in enumerate(profile.policy.inputs):
        if feature.name in _EFFECTS or feature.name.startswith("pad_"):
            continue
        for row in np.unique(seen[:, at]).tolist():
            tails = range(edges[at] + 1, row + 1), range(row, edges[at + 1])
            for band in (range(row, row + 1),) if feature.unit == "code" else tails:
                if _FEWEST_DECISIONS <= _holds(seen[:, at], band).sum() <= len(seen) / 2:
                    yield at, band


def _holds(rows: Ints, band: range) -> Flags:
    return np.asarray((rows >= band.start) & (rows < band.stop))


def _evidence(observed: Floats, expected: Floats, trials: Floats) -> Floats:
    """The binomial log-likelihood ratio, where a move was made more often than expected."""
    made, missed = (
        count * np.log(np.maximum(count, 1e-9) / usual)
        for count, usual in ((observed, expected), (trials - observed, trials - expected))
    )
    return np.where(observed > expected, made + missed, 0)


def _explain(shares: Floats, move: int, is_made: Floats, holds: Flags) -> None:
    """Scale a move's odds, on the cue and off it, until it is expected as often as it was made."""
    for _ in range(8):
        for part in (holds, ~holds):
            trials, made, expected = part.sum(), is_made[part].sum(), shares[part, move].sum()
            odds = (made + 0.5) / (trials - made + 0.5)
            shares[part, move] *= odds * max(trials - expected, 1e-3) / max(expected, 1e-3)
        shares /= shares.sum(axis=1, keepdims=True)
