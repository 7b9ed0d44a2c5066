"""Behaviour cloning: a base's policy from many people's frames, and a copy fine-tuned on one's.

This is the only floating point in a policy's life. On one machine, the same sample always gives
the same policy.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from sparring.game.heads import heads_of
from sparring.game.program import MISSING
from sparring.ghost.base import Base
from sparring.ghost.network.bands import Bands, fit_bands
from sparring.ghost.network.descent import Progress, Rates, paces
from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.policy.float_policy import Batch, FloatPolicy, fresh_layers, layers_of, quantise
from sparring.ghost.policy.model import TOP_UNIT, UNIT_ONE, Column, Policy, Setting, lay_out
from sparring.ghost.policy.sample import Sample
from sparring.ghost.policy.sights import history_of, sights_of
from sparring.profiles.profile import DANGER, POLICY_CONTROLS, PolicySpec, Profile
from sparring.support.compiled import Ints


class Schedule(NamedTuple):
    epochs: float
    steps: tuple[int, int]
    """The fewest and the most."""
    batch: int
    rates: Rates
    dropout: float
    hidden: tuple[float, ...]
    """A frame has one of these shares of its inputs hidden, at random."""
    forgetful: float
    """The share of frames with the fighter's history hidden. A network that always sees its own
    recent inputs learns to go on with them, and not to watch the game."""
    blind: float
    """The share of frames with every sight hidden, from which guidance's blind pass is learned."""


class Reliance(NamedTuple):
    """How far a ghost relies on its cases, and how far on its policy."""

    radius: float
    """This and the next two are shares of how far apart frames are in general."""
    margin: float
    slack: float
    guidance: float
    dead_zone: float
    """In bits."""


class Preset(NamedTuple):
    widths: tuple[int, int]
    base: Schedule
    fine_tuning: Schedule
    reliance: Reliance
    with_broad_base: Reliance
    """A policy tuned from many players' is better than a far case, or than the very nearest."""
    calibrates: bool
    """Whether guidance keeps each input as common as it was. From a few matches a policy
    underrates its owner's answers, and there guidance has to make them more common."""


_LARGE_RELIANCE = Reliance(radius=0.5, margin=0.1, slack=0.02, guidance=1.25, dead_zone=0)
PRESETS = {
    "small": Preset(
        (128, 96),
        Schedule(6, (200, 40_000), 512, Rates(8e-3, 0.2, 0.05), 0, (0.05,), 0.15, blind=0.12),
        Schedule(20, (150, 4000), 256, Rates(5e-3, 2, 0.5), 0.1, (0, 0.1, 0.45), 0, blind=0.12),
        Reliance(radius=1, margin=0.04, slack=0.02, guidance=0.875, dead_zone=0.5),
        Reliance(radius=0.33, margin=0.04, slack=0.08, guidance=0.625, dead_zone=0.5),
        calibrates=False,
    ),
    "large": Preset(
        (512, 256),
        Schedule(4, (100, 40_000), 1024, Rates(6e-3, 0.15, 0.05), 0, (0.02,), 0.2, blind=0.125),
        Schedule(4, (10, 1000), 512, Rates(2e-3, 1.5, 1), 0.1, (0.02,), 0.15, blind=0.2),
        _LARGE_RELIANCE,
        _LARGE_RELIANCE,
        calibrates=True,
    ),
}
_BROAD = 100_000
"""A base is broad from this many decisions, which is some hundreds of matches."""
_BAND_PACE = 0.3
"""How fast the step between two neighbouring bands is learned, against a code's row."""
_QUANTILES, _MOST_CLIPS, _FLOOR = 32, 512, 7 * BIT
_TAILS = 0.001, 0.004, 0.012
"""The extremes get bands of their own: the last step before a ledge is rare, and decides all."""
_MASKS, _MEASURED_FRAMES = 4096, 20_000
_LITTLE_PLAY = 20_000
_CHANGE_ODDS, _DANGER_ODDS = 3, 2


def bands_for(spec: PolicySpec, situations: Ints) -> Bands:
    """Every label has a row, as an owner may make a move or hold a pad that the base never saw."""
    inputs = range(len(POLICY_CONTROLS), len(POLICY_CONTROLS) + len(spec.inputs))
    rarest = max(3, len(situations) // 20_000)
    labels = np.arange(max(len(feature.labels) for feature in spec.features))
    every = [np.where(labels < len(f.labels), labels, MISSING) for f in spec.features]
    seen = np.concatenate([situations, *[np.column_stack(every).astype(np.int32)] * rarest])
    return fit_bands(
        seen, inputs, [f.unit == "code" for f in spec.inputs], _QUANTILES, rarest, _TAILS
    )


def train_policy(
    profile: Profile, bands: Bands, sample: Sample, positions: Ints, seed: int, progress: Progress
) -> Policy:
    assert profile.policy is not None
    assert profile.controller is not None
    preset, heads = PRESETS[profile.policy.size], heads_of(profile.controller)
    random, inputs = np.random.default_rng(seed), [f.name for f in profile.policy.inputs]
    operations = lay_out(int(bands.rows.max()) + 1, preset.widths, [head.size for head in heads])
    keys = ("move", f"pad_{heads[0].name}", f"pad_{heads[-1].name}")
    blank = Policy(
        bands,
        operations,
        *quantise(operations, fresh_layers(operations, random)),
        positions,
        np.array([inputs.index(name) for name in keys if name in inputs], np.int32),
        np.full(len(Setting), _MOST_CLIPS, np.int32),
        np.zeros(0, np.int32),
    )
    policy = _fit(profile, blank, sample, preset.base, preset.reliance, random, progress)
    # Until a ghost is fitted, guidance would pull it from its owner's cases toward other people.
    policy.settings[Setting.GUIDANCE] = 0
    return policy


def fine_tune(base: Base, sample: Sample, progress: Progress) -> Policy:
    profile, start = base.profile, base.policy
    assert profile.policy is not None
    assert start is not None
    if not len(sample.rows):
        return start
    preset = PRESETS[profile.policy.size]
    schedule = preset.fine_tuning
    if profile.policy.size == "small":  # the more play there is, the less it is held to the base
        hold, (rate, row_decay, decay) = min(1, _LITTLE_PLAY / len(sample.rows)), schedule.rates
        schedule = schedule._replace(rates=Rates(rate, hold * row_decay, hold * decay))
    reliance = preset.with_broad_base if base.decisions >= _BROAD else preset.reliance
    return _fit(profile, start, sample, schedule, reliance, np.random.default_rng(0), progress)


def targets_of(labels: Ints, sizes: Sequence[int]) -> Ints:
    """Each head's class, with "as before" as one more."""
    return np.where(labels & 1, sizes, labels >> 1).astype(np.int16)


def _fit(
    profile: Profile,
    start: Policy,
    sample: Sample,
    schedule: Schedule,
    reliance: Reliance,
    random: np.random.Generator,
    progress: Progress,
) -> Policy:
    assert profile.policy is not None
    assert profile.controller is not None
    spec, sizes = profile.policy, [head.size for head in heads_of(profile.controller)]
    measured = sample.rows[:: 1 + len(sample.rows) // _MEASURED_FRAMES]
    network = _network(spec, start, sizes, measured, schedule.rates)
    batches = _batches(spec, start, sample, sizes, schedule, random)
    steps = int(np.clip(schedule.epochs * len(sample.rows) / schedule.batch, *schedule.steps))
    with threadpool_limits(1):  # BLAS's sums would depend on its number of threads
        for step, pace in enumerate(paces(steps)):
            if step % 20 == 0:
                progress(step, steps)
            gradients = network.gradients(next(batches), reliance.guidance)
            network.descent.step(gradients, pace)
        units = np.clip(network.hidden(measured) * UNIT_ONE, 0, TOP_UNIT)
    progress(steps, steps)
    apart = float(np.abs(units - np.roll(units, len(units) // 2, axis=0)).sum(axis=1).mean())
    weights, biases, scales = quantise(start.operations, network.layers)
    settings = _settings(reliance, apart, int(start.settings[Setting.MOST_CLIPS]))
    sights = np.flatnonzero(sights_of(spec)).astype(np.int32)
    return start._replace(
        weights=weights, biases=biases, scales=scales, settings=settings, sights=sights
    )


def _batches(
    spec: PolicySpec,
    policy: Policy,
    sample: Sample,
    sizes: Sequence[int],
    schedule: Schedule,
    random: np.random.Generator,
) -> Iterator[Batch]:
    bands, targets, size = policy.bands, targets_of(sample.labels, sizes), schedule.batch
    # Most frames change nothing. They are drawn less often and weigh more, which wastes less work.
    odds = np.where((sample.labels & 1).all(axis=1), 1, _CHANGE_ODDS)
    shares = (odds.mean() / odds / size).astype(np.float32)
    for at in (at for at, feature in enumerate(spec.inputs) if feature.name == DANGER):
        odds[sample.rows[:, at] == bands.rows[bands.starts[at + 1] - 1]] *= _DANGER_ODDS
    lots = np.repeat(np.arange(len(odds), dtype=np.int32), odds)
    unknown, width = bands.unknown_rows.astype(np.int16), policy.operations[0, Column.WIDTH]
    hidden = random.random((_MASKS, len(unknown))) < random.choice(schedule.hidden, (_MASKS, 1))
    hidden |= (random.random((_MASKS, 1)) < schedule.forgetful) & history_of(spec)
    kept = (random.random((_MASKS, width)) >= schedule.dropout) / (1 - schedule.dropout)
    kept, sights, blind = kept.astype(np.float32), sights_of(spec), round(schedule.blind * size)
    calibrating = blind * PRESETS[spec.size].calibrates
    while True:
        picked = lots[random.integers(len(lots), size=size)]
        a, b = (slice(first, first + size) for first in random.integers(_MASKS - size, size=2))
        seen, hiding, keeping = sample.rows[picked], hidden[a].copy(), kept[b].copy()
        hiding[:calibrating], keeping[:calibrating] = False, 1  # as in play
        hiding[:blind] |= sights
        rows = np.where(hiding, unknown, seen)
        yield Batch(rows, targets[picked], shares[picked], keeping, seen[:calibrating])


def _network(
    spec: PolicySpec, start: Policy, sizes: Sequence[int], rows: Ints, rates: Rates
) -> FloatPolicy:
    """A number's bands are learned as steps outward from its commonest, so near ones act alike."""
    edges = [*start.bands.unknown_rows.tolist(), start.row_count]
    gains, usual = np.ones(start.row_count, np.float32), np.arange(start.row_count)
    counts, links = np.bincount(rows.ravel(), minlength=start.row_count), []
    for first, end, feature in zip(edges, edges[1:], spec.inputs, strict=False):
        usual[first:end] = first + counts[first:end].argmax()
        if feature.unit != "code" and end - first > 1:
            middle = first + 1 + int(counts[first + 1 : end].argmax())
            links += [(row, row - 1) for row in range(middle + 1, end)]
            links += [(row, row + 1) for row in range(middle - 1, first, -1)]
            gains[first + 1 : end] = _BAND_PACE
    linked = np.array(links, np.int32).reshape(-1, 2)
    return FloatPolicy(layers_of(start, sizes), linked, gains, usual, rates)


def _settings(reliance: Reliance, apart: float, most_clips: int) -> Ints:
    settings = {
        Setting.RADIUS: reliance.radius * apart,
        Setting.MARGIN: reliance.margin * apart,
        Setting.SLACK: reliance.slack * apart,
        Setting.GUIDANCE: reliance.guidance * 16,
        Setting.DEAD_ZONE: reliance.dead_zone * BIT,
        Setting.FLOOR: _FLOOR,
        Setting.MOST_CLIPS: most_clips,
    }
    return np.array([round(settings[name]) for name in Setting], np.int32)
