"""Facts as one HTML file with no script, and as charts. Every value is escaped."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import ceil, floor, log10
from pathlib import PurePosixPath
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from sparring.core.text import counted, in_words, printable
from sparring.report.habits import Facts
from sparring.report.notes import OUTCOME_SECONDS
from sparring.report.pictures import GRID


class Point(NamedTuple):
    x: float
    y: float
    margin: float = 0


def report_page(facts: Facts) -> str:
    return (
        _templates().get_template("report.html").render(facts, grid=GRID, seconds=OUTCOME_SECONDS)
    )


def line_chart(title: str, across: str, up: str, lines: Mapping[str, Sequence[Point]]) -> str:
    """An SVG file."""
    points = [point for line in lines.values() for point in line]
    xs = _ticks(min(p.x for p in points), max(p.x for p in points))
    ys = _ticks(min(p.y - p.margin for p in points), max(p.y + p.margin for p in points))
    return (
        _templates()
        .get_template("chart.svg")
        .render(title=title, across=across, up=up, lines=lines, xs=xs, ys=ys)
    )


def _ticks(low: float, high: float) -> list[float]:
    span = high - low or 1
    step = next(s for m in (1, 2, 5, 10) if span / (s := m * 10 ** floor(log10(span / 8))) <= 8)
    first = floor(low / step)
    return [round(n * step, 9) for n in range(first, max(ceil(high / step), first + 1) + 1)]


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.02 else f"{share:.0%}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("sparring.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        percent=_percent,
        counted=counted,
        words=in_words,
        printable=printable,
        width=lambda share: f"{100 * share:.1f}%",
        sentence=lambda text: text[:1].upper() + text[1:],
        file_name=lambda path: PurePosixPath(path.replace("\\", "/")).name,
    )
    return templates
