"""Facts as one HTML file, and as charts. Every value is escaped, and only our script may run."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from math import ceil, floor, log10
from pathlib import Path
from typing import NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from sparring.analysis.situations import capitalised
from sparring.report.clips import BODY, clip_name, sketch
from sparring.report.examples import Facts
from sparring.report.stage_maps import GRID
from sparring.report.template_cache import TemplateCache
from sparring.support.text import counted, in_words, printable

ASSETS = Path(__file__).with_name("templates")


class Point(NamedTuple):
    x: float
    y: float
    margin: float = 0


def report_page(facts: Facts, clips: Facts) -> str:
    """`clips` has the drawn examples, by name."""
    script = "".join((ASSETS / name).read_text("utf-8") for name in ("player.js", "sections.js"))
    digest = b64encode(sha256(script.encode()).digest()).decode()
    page = templates().get_template("report.html")
    return page.render(facts, clips=clips, script=script, script_hash=digest)


def line_chart(title: str, across: str, up: str, lines: Mapping[str, Sequence[Point]]) -> str:
    """An SVG file."""
    points = [point for line in lines.values() for point in line]
    xs = _ticks(min(p.x for p in points), max(p.x for p in points))
    ys = _ticks(min(p.y - p.margin for p in points), max(p.y + p.margin for p in points))
    return (
        templates()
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
def templates(*packages: str) -> Environment:
    """The templates of these packages, and then the report's."""
    found = Environment(
        loader=ChoiceLoader([PackageLoader(name) for name in (*packages, "sparring.report")]),
        bytecode_cache=TemplateCache(Path(__file__)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.globals.update(grid=GRID, body=BODY)
    found.filters.update(
        percent=_percent,
        number="{:,.0f}".format,
        counted=counted,
        clip_name=clip_name,
        sketch=sketch,
        words=in_words,
        printable=printable,
        width=lambda share: f"{100 * share:.1f}%",
        sentence=capitalised,
        file_name=lambda path: path.replace("\\", "/").rpartition("/")[2],
    )
    found.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return found
