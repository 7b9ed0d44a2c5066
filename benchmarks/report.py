"""Results as Markdown, and whether each target is met."""

import operator
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from sparring.analysis.intervals import Z95
from sparring.report.page import Point, line_chart

_PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
_COMPARISONS = {">=": operator.ge, "<=": operator.le}


def mean_of(samples: ArrayLike) -> tuple[float, float]:
    """And the margin of its 95% interval."""
    values = np.ravel(samples)
    return values.mean(), Z95 * values.std(ddof=1) / np.sqrt(len(values))


def in_percent(samples: ArrayLike) -> str:
    return "{:.0f} ± {:.0f}".format(*mean_of(100 * np.array(samples)))


class Report:
    def __init__(self) -> None:
        self.failed = False
        self._targets: list[list[str]] = []

    def status(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
        print(f"\n{title}\n", *lines, sep="\n", flush=True)

    def target(
        self, name: str, value: float, sense: str, must: float, aim: float | None, style: str
    ) -> None:
        reaches = _COMPARISONS[sense]
        verdict = "met" if aim is None or reaches(value, aim) else "met, short of the aim"
        if not reaches(value, must):
            verdict, self.failed = "MISSED", True
        cells = ("" if number is None else style.format(number) for number in (value, must, aim))
        self._targets.append([name, *cells, verdict])

    def chart(
        self, name: str, title: str, across: str, up: str, lines: Mapping[str, Sequence[Point]]
    ) -> None:
        (_PICTURES / name).write_text(line_chart(title, across, up, lines), encoding="utf-8")

    def finish(self) -> None:
        self.table("Targets", ["Measure", "Result", "Must", "Aim", "Verdict"], self._targets)
