"""Results as Markdown, and whether each target is met."""

import operator
import sys
from collections.abc import Iterable, Sequence

_COMPARISONS = {">=": operator.ge, "<=": operator.le}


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

    def finish(self) -> None:
        self.table("Targets", ["Measure", "Result", "Must", "Aim", "Verdict"], self._targets)
