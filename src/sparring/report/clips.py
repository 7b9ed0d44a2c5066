"""Small replays for the page, drawn from positions. templates/player.js plays them."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from sparring.analysis.notes import Scout
from sparring.analysis.timeline import Timeline
from sparring.game.recording import Recording
from sparring.profiles.profile import STANCES
from sparring.report.option_facts import Facts
from sparring.report.stage_maps import surfaces
from sparring.support.compiled import Ints

Rows = tuple[int, int, int]
"""A clip's first row, the row that it is about, and its last."""
BODY = 20
"""A fighter's height, in the whole units that a clip counts in."""
_FURTHEST = 10_000


def examples_in(facts: Any) -> Iterator[Facts]:
    """Every example anywhere in these facts."""
    if isinstance(facts, dict) and "rows" in facts and "frames" in facts:
        yield facts
    elif isinstance(facts, dict | list):
        for part in facts.values() if isinstance(facts, dict) else facts:
            yield from examples_in(part)


def clip_name(example: Facts) -> str:
    return "-".join(map(str, (example["game"], *example["rows"])))


def draw_clips(scout: Scout, recording: Recording, job: tuple[int, Mapping[str, Rows]]) -> Facts:
    """`job` is the player's port, and the clips by name. A game with no positions gives none."""
    sides = scout.timelines(recording, job[0])
    if not all("x" in side.columns for side in sides):
        return {}
    ground = surfaces(scout.spec.stages.get(recording.stage or "", {}))
    xs, ys = (np.concatenate([side.column(axis) for side in sides]) for axis in "xy")
    # With no figures for the stage, the floor is the usual height, and jumps say which way is up.
    floor = 0.0 if ground else float(np.median(ys))
    up = -1 if not ground and ys.mean() < floor else 1
    gap = float(np.quantile(np.abs(sides[0].column("x") - sides[1].column("x")), 0.1))
    body = 14 if recording.stage in scout.spec.stages else max(1.8 * gap, np.ptp(xs) / 12, 1e-6)
    ground = ground or [[xs.min() - 20 * body, xs.max() + 20 * body, floor]]

    def scaled(values: Any, axis: str) -> Ints:
        lengths = up * (np.asarray(values, float) - floor) if axis == "y" else np.asarray(values)
        return np.asarray(np.rint(np.clip(lengths * BODY / body, -_FURTHEST, _FURTHEST)), int)

    tracks = []
    for side in sides:
        has_shot, shot_x, shot_y = _projectile(recording, side, floor + up * body / 2)
        runs = side.run_at(np.arange(side.length))
        stances = np.array([STANCES.index(move.stance) for move in side.spec.detailed.moves])
        # In the order that the page's player reads them.
        tracks.append([
            scaled(side.column("x"), "x"),
            scaled(side.column("y") if "y" in side.columns else 0 * shot_x + floor, "y"),
            scaled(shot_x, "x") * has_shot,
            scaled(shot_y, "y") * has_shot,
            side.words[runs],
            np.where(side.fighter.present, stances[side.row_moves], -1),
            np.sign(side.column("facing")).astype(int),
            np.abs(side.health).clip(0, 10**9).astype(int),
        ])  # fmt: skip
    stage = [[*scaled(line[:2], "x").tolist(), int(scaled(line[2], "y"))] for line in ground]
    return {
        name: {
            "stage": stage,
            "unit": "%" if sides[0].vitality.rises else "",
            "mark": row - first,
            "sides": [[_coded(track[first : last + 1]) for track in side] for side in tracks],
        }
        for name, (first, row, last) in job[1].items()
    }


def _projectile(recording: Recording, side: Timeline, height: float) -> tuple[Any, Any, Any]:
    """Whether the fighter has one in flight on each row, and where the latest is."""
    items = recording.projectiles
    has_shot = side.column("projectiles") > 0
    x, y = side.column("projectile_x").copy(), np.full(side.length, height)
    if "projectile_y" in side.columns:
        y = side.column("projectile_y").copy()
    if items is not None and "owner" in items:
        is_theirs = items["owner"] == side.fighter.port
        is_theirs &= ~np.isin(items.get("kind", -1), side.spec.profile.held_items)
        rows = items["row"][is_theirs]
        has_shot[rows] = True
        for place, axis in ((x, "x"), (y, "y")):
            if axis in items:
                place[rows] = np.nan_to_num(items[axis][is_theirs])
    return has_shot, x, y


def _coded(values: Ints) -> str:
    """The change from each value to the next. `3*9` is a change of 3, nine times over."""
    changes = values - np.concatenate([[0], values[:-1]])
    edges = [0, *((changes[1:] != changes[:-1]).nonzero()[0] + 1).tolist(), len(changes)]
    runs = ((changes.item(first), end - first) for first, end in pairwise(edges))
    return " ".join(f"{change}*{count}" if count > 1 else str(change) for change, count in runs)


def _decoded(code: str) -> Ints:
    changes, counts = np.array([(*map(int, run.split("*")), 1)[:2] for run in code.split()]).T
    return np.cumsum(np.repeat(changes, counts))


def sketch(clip: Facts) -> Facts:
    """A clip as one picture, for print: each fighter's path, and where they are at its moment."""
    paths = [np.column_stack([_decoded(side[0]), -_decoded(side[1])]) for side in clip["sides"]]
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
