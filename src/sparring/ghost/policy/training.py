"""Behaviour cloning: a base's policy from many people's frames, and a copy fine-tuned on one's.

This is the only floating point in a policy's life. On one machine, the same sample always gives
the same policy.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from threadpoolctl import threadpool_limits

from sparring.game.heads import heads_of
from sparring.game.program import MISSING
from sparring.ghost.network.bands import Bands, fit_bands
from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.policy.float_policy import FloatPolicy, fresh_layers, layers_of, quantise
from sparring.ghost.policy.habit_cues import find_cues, with_cues
from sparring.ghost.policy.model import TOP_UNIT, UNIT_ONE, Column, Policy, Setting, lay_out
from sparring.ghost.policy.sample import Sample
from sparring.profiles.profile import DANGER, POLICY_CONTROLS, PolicySpec, Profile
from sparring.support.compiled import Floats, Ints

Progress: TypeAlias = Callable[[int, int], None]
"""Hears how many steps are done, and of how many."""


class Schedule(NamedTuple):
    epochs: float
    steps: tuple[int, int]
    """The fewest and the most."""
    rate: float
    row_decay: float
    decay: float
    hidden: tuple[float, ...]
    """A frame has one of these shares of its inputs hidden. A network that always sees its own
    recent inputs learns to go on with them, and not to watch the game."""
    dropout: float
    band_pace: float
    """How fast the step between two neighbouring bands is learned, against a code's row."""


class Preset(NamedTuple):
    """Distances between cases are shares of how far apart two frames are in general."""

    widths: tuple[int, int]
    base: Schedule
    fine_tuning: Schedule
    radius: float
    margin: float
    slack: float
    caution: float
    cue: float


PRESETS = {
    "small": Preset(
        (128, 96),
        Schedule(6, (300, 8000), 2e-3, 0.3, 0.05, (0.05,), dropout=0.05, band_pace=0.3),
        Schedule(30, (150, 6000), 5e-3, 2, 0.5, (0, 0.1, 0.45), dropout=0.1, band_pace=0.3),
        radius=1,
        margin=0.04,
        slack=0.02,
        caution=0.05,
        cue=0.33,
    ),
    "large": Preset(
        (256, 128),
        Schedule(6, (300, 40_000), 2e-3, 0.2, 0.05, (0.02,), dropout=0, band_pace=0.3),
        Schedule(6, (20, 3000), 1.5e-3, 1.5, 1, (0.03,), dropout=0.1, band_pace=0.3),
        radius=0.5,
        margin=0.04,
        slack=0.02,
        caution=0,
        cue=0,
    ),
}
_QUANTILES, _MOST_CLIPS, _FLOOR = 32, 512, 7 * BIT
_TAILS = 0.001, 0.004, 0.012
"""The extremes get bands of their own: the last step before a ledge is rare, and decides all."""
_BATCH, _MASKS, _MEASURED_FRAMES = 256, 4096, 20_000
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
    )
    return _fit(profile, blank, sample, preset.base, random, progress, cue=0)


def fine_tune(profile: Profile, base: Policy, sample: Sample, progress: Progress) -> Policy:
    assert profile.policy is not None
    if not len(sample.rows):
        return base
    preset = PRESETS[profile.policy.size]
    schedule = preset.fine_tuning
    if profile.policy.size == "small":  # the more play there is, the less it is held to the base
        hold = min(1, _LITTLE_PLAY / len(sample.rows))
        schedule = schedule._replace(
            row_decay=hold * schedule.row_decay, decay=hold * schedule.decay
        )
    return _fit(profile, base, sample, schedule, np.random.default_rng(0), progress, preset.cue)


def targets_of(labels: Ints, sizes: Sequence[int]) -> Ints:
    """Each head's class, with "as before" as one more."""
    return np.where(labels & 1, sizes, labels >> 1).astype(np.int16)


def _fit(
    profile: Profile,
    start: Policy,
    sample: Sample,
    schedule: Schedule,
    random: np.random.Generator,
    progress: Progress,
    cue: float,
) -> Policy:
    assert profile.policy is not None
    assert profile.controller is not None
    spec, sizes = profile.policy, [head.size for head in heads_of(profile.controller)]
    measured = sample.rows[:: 1 + len(sample.rows) // _MEASURED_FRAMES]
    network = _network(spec, start, sizes, measured, schedule.band_pace)
    batches = _batches(spec, start, sample, sizes, schedule, random)
    steps = int(np.clip(schedule.epochs * len(sample.rows) / _BATCH, *schedule.steps))
    with threadpool_limits(1):  # BLAS's sums would depend on its number of threads
        for step in range(steps):
            if step % 50 == 0:
                progress(step, steps)
            pace = min(20 * (step + 1), steps - step) / steps
            gradients = network.gradients(*next(batches))
            network.update(gradients, schedule.rate * pace, schedule.row_decay, schedule.decay)
        units = np.clip(network.hidden(measured) * UNIT_ONE, 0, TOP_UNIT)
        cues = find_cues(profile, start, sample.rows) if cue else []
    progress(steps, steps)
    apart = float(np.abs(units - np.roll(units, len(units) // 2, axis=0)).sum(axis=1).mean())
    layers = with_cues(network.layers, cues, cue * apart) if cues else network.layers
    operations = lay_out(start.row_count, (len(layers[0].bias), len(layers[1].bias)), sizes)
    weights, biases, scales = quantise(operations, layers)
    settings = _settings(PRESETS[spec.size], apart, int(start.settings[Setting.MOST_CLIPS]))
    return start._replace(
        operations=operations, weights=weights, biases=biases, scales=scales, settings=settings
    )


def _batches(
    spec: PolicySpec,
    policy: Policy,
    sample: Sample,
    sizes: Sequence[int],
    schedule: Schedule,
    random: np.random.Generator,
) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """Rows, targets, each frame's share of the loss, and a dropout mask."""
    bands, targets = policy.bands, targets_of(sample.labels, sizes)
    # Most frames change nothing. They are drawn less often and weigh more, which wastes less work.
    odds = np.where((sample.labels & 1).all(axis=1), 1, _CHANGE_ODDS)
    shares = (odds.mean() / odds / _BATCH).astype(np.float32)
    for at in (at for at, feature in enumerate(spec.inputs) if feature.name == DANGER):
        odds[sample.rows[:, at] == bands.rows[bands.starts[at + 1] - 1]] *= _DANGER_ODDS
    lots = np.repeat(np.arange(len(odds), dtype=np.int32), odds)
    unknown, width = bands.unknown_rows.astype(np.int16), policy.operations[0, Column.WIDTH]
    hidden = random.random((_MASKS, len(unknown))) < random.choice(schedule.hidden, (_MASKS, 1))
    kept = (random.random((_MASKS, width)) >= schedule.dropout) / (1 - schedule.dropout)
    kept = kept.astype(np.float32)
    while True:
        picked = lots[random.integers(len(lots), size=_BATCH)]
        a, b = (slice(first, first + _BATCH) for first in random.integers(_MASKS - _BATCH, size=2))
        rows = np.where(hidden[a], unknown, sample.rows[picked])
        yield rows, targets[picked], shares[picked], kept[b]


def _network(
    spec: PolicySpec, start: Policy, sizes: Sequence[int], rows: Ints, band_pace: float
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
            gains[first + 1 : end] = band_pace
    linked = np.array(links, np.int32).reshape(-1, 2)
    return FloatPolicy(layers_of(start, sizes), linked, gains, usual)


def _settings(preset: Preset, apart: float, most_clips: int) -> Ints:
    settings = {
        Setting.RADIUS: preset.radius * apart,
        Setting.MARGIN: preset.margin * apart,
        Setting.SLACK: preset.slack * apart,
        Setting.CAUTION: preset.caution * apart,
        Setting.SHARPNESS: 0,
        Setting.FLOOR: _FLOOR,
        Setting.MOST_CLIPS: most_clips,
    }
    return np.array([round(settings[name]) for name in Setting], np.int32)
