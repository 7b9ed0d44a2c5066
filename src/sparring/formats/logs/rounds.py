"""From a sheet to a recording of its rounds. One empty row stands between two rounds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.formats.logs.facing import facings
from sparring.formats.logs.grid import Grid
from sparring.formats.logs.knockouts import last_blows, unwrapped
from sparring.formats.logs.matches import match_columns, matches_in, named, stage_in
from sparring.formats.logs.sheet import Sheet, check_size
from sparring.formats.motion import Tracker
from sparring.game.layout import MAX_STEP, WAYS, Layout, Motion, scaled_axis
from sparring.game.recording import Fighter, Recording, fingerprint
from sparring.profiles.profile import Vitality, vitality_among
from sparring.support.compiled import Flags, Floats, Ints
from sparring.support.errors import FileError
from sparring.support.text import counted

_CODES = ("state", "character")
_Side = Mapping[str, Floats]


def assemble(
    sheet: Sheet, layout: Layout, motion: Motion | None, stated: Vitality | None = None
) -> Recording:
    counts = {len(names) for _, names in (*layout.columns, *layout.inputs, *layout.axes)}
    grid = Grid(sheet, layout, counts.pop() if len(counts) == 1 else 0)
    sides = _sides(grid, layout)
    frames = _frames(grid, layout)
    vitality = vitality_among(sides[0], stated)
    for field, _, full in layout.limits:
        for side in sides if field == vitality.field and field in sides[0] else ():
            side[field] = unwrapped(side[field], full)
    is_on, is_new = _rounds(grid, layout, sides, frames, vitality)
    kept = np.flatnonzero(is_on)
    if not len(kept):
        raise FileError(sheet.file, "a log with no frame in a round")
    breaks = np.flatnonzero(is_new[kept])[1:]
    rows = np.insert(kept, breaks, kept[breaks])
    is_real = np.insert(np.ones(len(kept), bool), breaks, False)
    usual, warnings = _usual_step(frames[kept], is_new[kept])
    step = layout.step or (usual if usual <= MAX_STEP else 1)
    inputs = _inputs(grid, layout)
    raw = [
        _fighter(grid, layout, side, sides[side], inputs[side], rows, is_real)
        for side in range(len(sides))
    ]
    recording = Recording(sheet.file, frames[rows].astype(np.int32), tuple(raw), "")
    fighters = tuple(
        Tracker(motion, stated, step).complete(own, recording.opponent_of(own.port))
        for own in raw
        if own.present.any() or len(raw) == 2
    )
    recording = replace(recording, fighters=fighters)
    if step > 1:
        check_size(sheet.file, len(rows) * step, len(raw) * (len(sides[0]) + 2))
        lengths = np.where(is_real, step, 1)
        recording, rows = _held(recording, lengths), np.repeat(rows, lengths)
        warnings += [
            f"it has a row only every {step} frames, so each is held for that long, and shorter "
            "moves are lost. If a row is one frame, write `step = 1` under [log]"
        ] * (layout.step is None)
    recording = replace(
        recording,
        fingerprint=fingerprint(fighters, len(is_real)),
        stage=stage_in(grid, rows),
        warnings=(*sheet.warnings, *warnings),
    )
    return replace(recording, matches=matches_in(recording, grid, layout, rows, vitality))


def _sides(grid: Grid, layout: Layout) -> list[dict[str, Floats]]:
    sheet, fields = grid.sheet, {}
    for field, names in layout.columns:
        if field == "facing":
            fields[field] = facings(grid, names, layout.faces_right)
            continue
        fields[field] = grid.tracks(names, sheet.codes if field in _CODES else sheet.numbers)
        for side, values in enumerate(fields[field] if field in _CODES else ()):
            if len(odd := np.flatnonzero(values > np.floor(values))):
                problem = f"a {field} must be a whole number or a name"
                name = names[min(side, len(names) - 1)]
                raise sheet.error(int(grid.rows[side][odd[0]]), name, problem)
    return [{f: tracks[side] for f, tracks in fields.items()} for side in range(len(grid.rows))]


def _frames(grid: Grid, layout: Layout) -> Floats:
    if not layout.frame:
        return np.arange(grid.rows.shape[1], dtype=float)
    return np.nan_to_num(grid.shared(layout.frame))


def _rounds(
    grid: Grid, layout: Layout, sides: Sequence[_Side], frames: Floats, vitality: Vitality
) -> tuple[Flags, Flags]:
    """Which frames are in a round, and which would begin one."""
    is_on = _within_limits(layout, sides, vitality)
    for name in (*layout.only_if, *layout.unless):
        is_on &= (grid.shared(name) > 0) == (name in layout.only_if)
    is_new = np.diff(frames) < 0
    if layout.frame and 4 * is_new.sum() > len(frames) > 20:
        problem = "the frames are not in order; sort the rows, or name another column as `frame`"
        row = int(grid.rows[:, is_new.argmax() + 1].max())
        raise grid.sheet.error(row, layout.frame, problem)
    if layout.round:
        is_new |= grid.changes(layout.round)
    for column in match_columns(grid):
        is_new |= grid.changes(column)
    if layout.countdown:
        is_new |= np.diff(grid.shared(layout.countdown)) > 0
    healths = [side[vitality.field] for side in sides if vitality.field in side]
    if vitality.lives and vitality.lives in sides[0]:
        is_new |= np.any([np.diff(side[vitality.lives]) > 0 for side in sides], axis=0)
    elif healths and not vitality.rises:
        if np.any(np.array(healths) > 0):
            is_on &= ~np.all(np.array(healths) <= 0, axis=0)
            least = next((low for name, low, _ in layout.limits if name == vitality.field), 1e-9)
            # The blow that ends a round is part of it, though the log may say that it is over.
            is_on[1:] |= last_blows(np.array(healths), least)[1:] & is_on[:-1] & ~is_new
            comes_back = [(health[:-1] < least) & (health[1:] >= least) for health in healths]
        else:  # it starts at 0 and falls without end, as in FightingICE
            comes_back = [(health[:-1] < 0) & (health[1:] == 0) for health in healths]
        is_new |= np.any(comes_back, axis=0)
    return is_on, np.append(True, is_new | ~is_on[:-1])


def _within_limits(layout: Layout, sides: Sequence[_Side], vitality: Vitality) -> Flags:
    is_on = np.ones(len(next(iter(sides[0].values()))), bool)
    for field, low, high in layout.limits:
        for values in (side[field] for side in sides if field in side):
            is_under = values < low
            if field == vitality.field:  # the blow that ends a round is part of it
                is_under &= np.append(True, is_under[:-1])
            is_on &= ~(is_under | (values > high))
    return is_on


def _inputs(grid: Grid, layout: Layout) -> list[dict[str, NDArray[Any]]]:
    """Each fighter's pad and axes, if they were logged."""
    found: list[dict[str, NDArray[Any]]] = [{} for _ in grid.rows]
    order = [*WAYS, *(name for name, _ in layout.inputs if name not in WAYS)]
    ranges = {name: ends for name, *ends in layout.ranges}
    for name, names in (*layout.inputs, *layout.axes):
        for side, (inputs, track) in enumerate(zip(found, grid.tracks(names), strict=True)):
            if not names[min(side, len(names) - 1)]:
                continue
            pad = inputs.setdefault("pad", np.zeros(len(track), np.int32))
            if name == "pad":
                pad |= np.nan_to_num(track).astype(np.int32)
            elif name in order:
                pad |= (track > 0) * np.int32(1 << order.index(name))
            else:
                least = -1 if name.endswith(("_x", "_y")) else 0
                scaled = scaled_axis(name, track, *ranges[name]) if name in ranges else track
                inputs[name] = np.nan_to_num(scaled).clip(least, 1)
    return found


def _fighter(
    grid: Grid,
    layout: Layout,
    side: int,
    fields: _Side,
    inputs: Mapping[str, NDArray[Any]],
    rows: Ints,
    is_real: Flags,
) -> Fighter:
    columns = {field: values[rows] for field, values in fields.items()}
    present = is_real & np.isfinite(columns["state" if "state" in columns else "x"])
    fighter = Fighter(
        grid.ports[side],
        present,
        _tidied(columns, present),
        {name: values[rows] * present for name, values in inputs.items()},
    )
    return named(fighter, grid, layout, rows)


def _tidied(columns: dict[str, Floats], present: Flags) -> dict[str, NDArray[Any]]:
    tidy: dict[str, NDArray[Any]] = {}
    if "facing" in columns:
        columns["facing"] = np.nan_to_num(columns["facing"], nan=-1)
    if "projectile_x" in columns and "projectiles" not in columns:
        columns["projectiles"] = (np.nan_to_num(columns["projectile_x"]) != 0).astype(float)
    for field, values in columns.items():
        values = values if present.all() else np.where(present, values, 0)
        with np.errstate(invalid="ignore"):
            whole = values.astype(np.int32)
        tidy[field] = whole if (whole == values).all() else values
    return tidy


def _usual_step(frames: Floats, is_new: Flags) -> tuple[int, list[str]]:
    """How far the frame number goes from row to row, and a warning if it ever goes further."""
    steps = np.diff(frames)
    within = steps[~is_new[1:]]
    usual = max(int(np.median(within)), 1) if len(within) > 2 else 1
    gaps = np.flatnonzero((steps > usual) & ~is_new[1:])
    warnings = []
    if len(gaps):
        warnings.append(
            f"it skips {counted(int((steps[gaps] - usual).sum()), 'frame')} in "
            f"{counted(len(gaps), 'place')}, first after frame {frames[gaps[0]]:.0f}"
        )
    if 10 * (repeats := int((within == 0).sum())) > len(frames):
        warnings.append(f"{counted(repeats, 'row')} repeat a frame's number, and count as frames")
    return usual, warnings


def _held(recording: Recording, counts: Ints) -> Recording:
    """With each row shown for so many frames."""
    rows = np.repeat(np.arange(len(counts)), counts)
    ages = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    fighters = tuple(
        replace(
            fighter,
            present=fighter.present[rows],
            columns={name: values[rows] for name, values in fighter.columns.items()},
            inputs={name: values[rows] for name, values in fighter.inputs.items()},
        )
        for fighter in recording.fighters
    )
    frames = (recording.frames[rows] + ages).astype(np.int32)
    return replace(recording, frames=frames, fighters=fighters)
