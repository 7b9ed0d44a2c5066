"""Small replays for the page, drawn from positions. templates/player.js plays them."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from sparring.analysis.notes import Scout, Shown
from sparring.game.recording import Fighter, Recording
from sparring.profiles.profile import Profile, vitality_among
from sparring.report.examples import Facts
from sparring.report.stage_maps import surfaces
from sparring.support.compiled import Floats, Ints

Rows = tuple[int, int, int]
"""A clip's first row, the row that it is about, and its last."""
BODY = 20
"""A fighter's height, in the whole units that a clip counts in."""
_FURTHEST, _TRACKS, _STICK_STEPS = 10_000, 8, 8


class Order(NamedTuple):
    """The clips that are wanted of one game, by name. The player's side comes first."""

    ports: tuple[int, int]
    shown: tuple[Shown, Shown]
    clips: Mapping[str, Rows]


def examples_in(facts: Any) -> Iterator[Facts]:
    """Every example anywhere in these facts."""
    if isinstance(facts, dict) and "rows" in facts and "frames" in facts:
        yield facts
    else:
        for part in facts.values() if isinstance(facts, dict) else facts:
            if isinstance(part, dict | list):
                yield from examples_in(part)


def clip_name(example: Facts) -> str:
    return "{}-{}-{}-{}".format(example["game"], *example["rows"])


class _Scale:
    """With no figures for the stage, the floor is the usual height, and jumps show which is up."""

    def __init__(self, figures: Mapping[str, float] | None, fighters: list[Fighter]) -> None:
        self.ground, self.floor, self.up, self.body = surfaces(figures or {}), 0.0, 1, 14.0
        if not self.ground:
            xs, ys = (np.array([_column(f, axis, slice(None)) for f in fighters]) for axis in "xy")
            self.floor = float(np.median(ys))
            self.up = -1 if ys.mean() < self.floor else 1
            if figures is None:
                gap = np.quantile(np.abs(xs[0] - xs[1]), 0.1)
                self.body = float(max(1.8 * gap, np.ptp(xs) / 12, 1e-6))
            self.ground = [[xs.min() - 20 * self.body, xs.max() + 20 * self.body, self.floor]]

    def x(self, values: Any) -> Floats:
        return np.asarray(
            np.rint(np.multiply(values, BODY / self.body)).clip(-_FURTHEST, _FURTHEST)
        )

    def y(self, values: Any) -> Floats:
        return self.x(self.up * np.subtract(values, self.floor))


def draw_clips(scout: Scout, recording: Recording, order: Order) -> Facts:
    """A game with no positions gives none."""
    fighters, profile = list(map(recording.fighter, order.ports)), scout.spec.profile
    if not all("x" in fighter.columns for fighter in fighters):
        return {}
    scale = _Scale(scout.spec.stages.get(recording.stage or ""), fighters)
    spans = [np.arange(first, last + 1) for first, _, last in order.clips.values()]
    rows, vitality = np.concatenate(spans), vitality_among(fighters[0].columns, profile.vitality)
    tracks: list[Any] = []
    for fighter, shown in zip(fighters, order.shown, strict=True):
        has_shot, shot_x, shot_y = _projectile(recording, profile, fighter, scale, rows)
        runs = np.maximum(shown.starts.searchsorted(rows, "right") - 1, 0)
        # In the order that the page's player reads them.
        tracks += [
            scale.x(_column(fighter, "x", rows)),
            scale.y(_column(fighter, "y", rows, scale.floor)),
            scale.x(shot_x) * has_shot,
            scale.y(shot_y) * has_shot,
            shown.words[runs],
            np.where(fighter.present[rows], shown.stances[runs], -1),
            np.sign(_column(fighter, "facing", rows)),
            np.abs(_column(fighter, vitality.field, rows)).clip(0, 10**9),
        ]
    pad, held = _inputs(profile, fighters[0], rows)
    table = np.array([*tracks, *held], "<i4")
    shared = {
        "stage": [[*map(int, scale.x(line[:2])), int(scale.y(line[2]))] for line in scale.ground],
        "unit": "%" if vitality.rises else "",
        "rate": profile.frame_rate,
        "pad": pad,
    }
    parts = np.split(table, np.cumsum(list(map(len, spans)))[:-1], axis=1)
    return {
        name: shared | {"mark": row - first} | _coded(part, scout.book.words)
        for (name, (first, row, _)), part in zip(order.clips.items(), parts, strict=True)
    }


def _column(fighter: Fighter, name: str | None, rows: Ints | slice, missing: float = 0) -> Floats:
    if name is None or name not in fighter.columns:
        return np.full(len(fighter.present[rows]), missing, float)
    values = fighter.columns[name][rows].astype(float)
    return np.where(np.isfinite(values), values, missing)


def _projectile(
    recording: Recording, profile: Profile, fighter: Fighter, scale: _Scale, rows: Ints
) -> tuple[Any, Floats, Floats]:
    """Whether the fighter has one in flight on each row, and where the latest is."""
    items, has_shot = recording.projectiles, _column(fighter, "projectiles", rows) > 0
    x = _column(fighter, "projectile_x", rows)
    y = _column(fighter, "projectile_y", rows, scale.floor + scale.up * scale.body / 2)
    if items is not None and "owner" in items:
        is_theirs = items["owner"] == fighter.port
        is_theirs &= ~np.isin(items.get("kind", -1), profile.held_items)
        latest = np.full(len(recording), -1)
        latest[items["row"][is_theirs]] = np.flatnonzero(is_theirs)
        flies = latest[rows] >= 0
        has_shot |= flies
        for place, axis in ((x, "x"), (y, "y")):
            if axis in items:
                place[flies] = np.nan_to_num(items[axis][latest[rows][flies]])
    return has_shot, x, y


def _inputs(profile: Profile, fighter: Fighter, rows: Ints) -> tuple[Facts | None, list[Any]]:
    """The controller's parts; and a track of its bits, and one for each axis."""
    controller = profile.pad
    pads = controller.pads_of(fighter) if controller else None
    if controller is None or pads is None:
        return None, []
    names = [axis.name for axis in controller.axes]
    axes = (np.nan_to_num(fighter.inputs[name][rows]).clip(-1, 1) for name in names)
    parts = {"buttons": list(controller.buttons), "axes": names, "steps": _STICK_STEPS}
    return parts, [pads[rows], *(np.rint(values * _STICK_STEPS) for values in axes)]


def _coded(table: Ints, words: list[str]) -> Facts:
    """Each track as the changes from frame to frame, which are mostly 0 and so pack well."""
    said = table[4 : 2 * _TRACKS : _TRACKS]
    used = np.flatnonzero(np.bincount(said.ravel()))
    said[:] = used.searchsorted(said)
    changes = table.copy()
    changes[:, 1:] -= table[:, :-1]
    return {
        "words": [words[word] for word in used.tolist()],
        "length": table.shape[1],
        "tracks": b64encode(zlib.compress(changes.tobytes(), 3)).decode(),
    }


def tracks_of(clip: Facts) -> Ints:
    changes = np.frombuffer(zlib.decompress(b64decode(clip["tracks"])), "<i4")
    return changes.reshape(-1, clip["length"]).cumsum(axis=1)


def sketch(clip: Facts) -> Facts:
    """A clip as one picture, for print: each fighter's path, and where they are at its moment."""
    tracks = tracks_of(clip)
    paths = [np.column_stack([tracks[at], -tracks[at + 1]]) for at in (0, _TRACKS)]
    places = np.array([path[clip["mark"]] for path in paths])
    width = max(
        1.3 * np.ptp(places[:, 0]) + 3 * BODY, 2 * np.ptp(places[:, 1]) + 5 * BODY, 7 * BODY
    )
    left, top = places.mean(axis=0) - (width / 2, 0.375 * width + BODY / 2)
    return {
        "box": [round(left), round(top), round(width), round(0.75 * width)],
        "places": places.tolist(),
        "paths": [
            " ".join(f"{x},{y - BODY // 2}" for x, y in path[::3].tolist()) for path in paths
        ],
    }
