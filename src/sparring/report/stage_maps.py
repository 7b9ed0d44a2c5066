"""Where on each stage a player stands, hits, is hit and dies."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from sparring.analysis.notes import GameNotes
from sparring.profiles.report_spec import ReportSpec
from sparring.report.examples import Facts
from sparring.support.compiled import Floats

GRID = 30, 16
_STAGES = 6


def surfaces(figures: Mapping[str, float]) -> list[list[float]]:
    """The left end, right end and height of the ground, and then of each platform."""
    if "edge" not in figures:
        return []
    found = [[-figures["edge"], figures["edge"], 0]]
    if {"platform_y", "platform_inner", "platform_outer"} <= figures.keys():
        inner, outer, height = (figures[f"platform_{name}"] for name in ("inner", "outer", "y"))
        found += [[-outer, -inner, height], [inner, outer, height]]
    if {"top_y", "top_outer"} <= figures.keys():
        found.append([-figures["top_outer"], figures["top_outer"], figures["top_y"]])
    return found


def stage_maps(spec: ReportSpec, games: Sequence[GameNotes]) -> list[Facts]:
    found = []
    for stage, count in Counter(game.stage for game in games if game.places).most_common(_STAGES):
        played = [game.places for game in games if game.stage == stage and game.places]
        points = {kind: np.concatenate([places[kind] for places in played]) for kind in played[0]}
        if len(points["stands"]):
            figures = spec.stages.get(stage or "", {})
            bounds = _bounds(figures, points["stands"].astype(float))
            found.append({
                "stage": spec.name_of(stage or "the stage"),
                "games": count,
                "bounds": bounds,
                "figures": dict(figures),
                "surfaces": surfaces(figures),
                "maps": {kind: _cells(places, bounds) for kind, places in points.items()},
            })  # fmt: skip
    return found


def _bounds(figures: Mapping[str, float], places: Floats) -> list[float]:
    """Left, right, bottom and top."""
    if figures.get("edge", 0) > 0:
        return [share * figures["edge"] for share in (-2, 2, -0.7, 1.43)]
    (left, bottom), (right, top) = np.quantile(places, [0.005, 0.995], axis=0).tolist()
    width, height = max(right - left, 1), max(top - bottom, 1)
    return [left - width / 20, right + width / 20, bottom - height / 4, top + height]


def _cells(places: Floats, bounds: Sequence[float]) -> list[list[int]]:
    """Column, row and count. What is out of the picture is drawn on its border."""
    left, right, bottom, top = bounds
    size = np.maximum((right - left, top - bottom), 1e-9)
    cells = ((places.astype(float) - (left, bottom)) / size * GRID).clip(0, np.subtract(GRID, 1))
    counts = np.bincount(cells.astype(int) @ (GRID[1], 1))
    return [[*divmod(cell, GRID[1]), int(counts[cell])] for cell in np.flatnonzero(counts).tolist()]
