"""Facts as one HTML file, and as charts. Every value is escaped, and only our script may run."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from math import ceil, floor, log10
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from sparring.report.clips import BODY, clip_name, sketch
from sparring.report.option_facts import Facts
from sparring.report.stage_maps import GRID
from sparring.report.template_cache import TemplateCache
from sparring.support.text import counted, in_words, printable


class Point(NamedTuple):
    x: float
    y: float
    margin: float = 0


def report_page(facts: Facts, replays: Facts) -> str:
    """`replays` has the `clips` by name, the `words` that they count in, and the frame `rate`."""
    script = (Path(__file__).with_name("templates") / "player.js").read_text(encoding="utf-8")
    return (
        _templates()
        .get_template("report.html")
        .render(
            facts,
            grid=GRID,
            body=BODY,
            replays=replays,
            clips=replays.get("clips", {}),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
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
        bytecode_cache=TemplateCache(Path(__file__)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        percent=_percent,
        number="{:,.0f}".format,
        counted=counted,
        clip_name=clip_name,
        sketch=sketch,
        words=in_words,
        printable=printable,
        width=lambda share: f"{100 * share:.1f}%",
        sentence=lambda text: text[:1].upper() + text[1:],
        file_name=lambda path: PurePosixPath(path.replace("\\", "/")).name,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates
