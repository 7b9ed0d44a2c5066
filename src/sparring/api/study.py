"""The ghost paper's experiment, and its table 2."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, get_args

from sparring.agents.study import scripted_rows
from sparring.corpus.corpus import Paths, as_list
from sparring.formats.study_rows import StudyRow, add_rows, read_rows
from sparring.ghost.ghost import Method
from sparring.report.page import Point, line_chart
from sparring.support.errors import FileError, SparringError
from sparring.support.extras import needing
from sparring.support.files import AnyPath, check_writable, read_head
from sparring.support.listener import Listener
from sparring.support.outputs import check_output, nothing, unless_marked, writing_text

_PLOT = "Playing along with a replay and with a ghost"
_SUMMARIES: dict[str, Callable[[Sequence[float]], float]] = {
    "min": min,
    "max": max,
    "average": fmean,
}


def study(
    output: AnyPath,
    *,
    name: str = "",
    scripted: int = 0,
    seed: int | None = None,
    method: Method = "habits",
    listener: Listener | None = None,
) -> None:
    """Add a row to the CSV file `output`: a person's, from the window, or `scripted` players'.

    With `method="classic"` the person meets the paper's own ghost. Scripted players meet both.
    """
    if method not in get_args(Method):
        raise SparringError(f"the method is {' or '.join(get_args(Method))}, not {method!r}")
    listener = listener or Listener()
    check_writable(output)
    count = (
        len(read_rows(output)) if read_head(output) else 0
    )  # a bad file is better found before the work
    rows = []
    for number in range(scripted):
        rows += scripted_rows(number, seed or 0)
        listener.progress("Studying", number + 1, scripted)
    if scripted < 1:
        with needing("game"):
            from sparring.view import launch
        row = launch.study(name or f"person {count + 1}", seed, method, listener)
        if row is None:
            raise SparringError("the study was left before its end, so no row is added")
        rows.append(row)
    add_rows(rows, output)


def study_table(
    paths: Paths, *, plot: AnyPath | None = None, force: bool = False
) -> list[dict[str, Any]]:
    """Table 2 for each kind of ghost, people apart from scripts. `plot` is an .svg file."""
    groups = defaultdict(list)
    for row in (row for path in as_list(paths) for row in read_rows(path)):
        groups[row.scripted, row.ghost].append(row)
    if not groups:
        raise SparringError("these files have no rows")
    tables = [
        _table(rows)
        for _, rows in sorted(groups.items(), key=lambda g: (g[0][0], g[0][1] != "default"))
    ]
    if plot is not None:
        if not os.fspath(plot).lower().endswith(".svg"):
            raise FileError(plot, "not written", "a plot's name ends in .svg")
        check_output(plot, nothing, inputs=as_list(paths))
        rows = groups[tables[0]["scripted"], tables[0]["ghost"]]
        lines = {
            "With their own replay": [
                Point(n, row.player_player_a) for n, row in enumerate(rows, 1)
            ],
            "With their ghost": [Point(n, row.ghost_player_a) for n, row in enumerate(rows, 1)],
        }
        who = "Scripted player" if rows[0].scripted else "Player"
        with writing_text(plot, unless_marked("plot", _PLOT.encode()), force=force) as file:
            file.write(
                line_chart(
                    _PLOT,
                    who,
                    "Signals alike (%), method A",
                    lines,
                )
            )
    return tables


def _table(rows: Sequence[StudyRow]) -> dict[str, Any]:
    columns: dict[str, list[float]] = {}
    closeness = {}
    for method in "ab":
        own, ghostly = (
            [getattr(row, f"{who}_player_{method}") for row in rows] for who in ("player", "ghost")
        )
        deltas = [a - b for a, b in zip(own, ghostly, strict=True)]
        columns |= {
            f"player_player_{method}": own,
            f"ghost_player_{method}": ghostly,
            f"delta_{method}": deltas,
        }
        closeness[f"closeness_{method}"] = 100 * fmean(ghostly) / fmean(own) if any(own) else None
    columns["score"] = [row.score for row in rows if row.score is not None]
    summary = {
        name: {column: summarise(values) if values else None for column, values in columns.items()}
        for name, summarise in _SUMMARIES.items()
    }
    return {
        "ghost": rows[0].ghost,
        "scripted": rows[0].scripted,
        "players": len(rows),
        **summary,
        **closeness,
    }
