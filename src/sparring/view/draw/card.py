"""A panel of headings and paragraphs, on the right of a menu."""

from collections.abc import Sequence
from typing import NamedTuple

from sparring.view.draw.canvas import GOLD, GOOD, MIST, SHADE, Canvas
from sparring.view.draw.display import WIDTH
from sparring.view.draw.meshes import WHITE, faded

LEFT, BREADTH = 620, WIDTH - 660
_PAD, _SIZE, _CHART, _ROW = 20, 18, 56, 30


class Meter(NamedTuple):
    """A row of a table, with a bar that is full at 1."""

    label: str
    share: float | None
    words: str


class Section(NamedTuple):
    heading: str
    paragraphs: Sequence[str]
    bars: Sequence[float] = ()
    meters: Sequence[Meter] = ()


def draw_card(canvas: Canvas, sections: Sequence[Section], top: float = 30) -> None:
    width = BREADTH - 2 * _PAD
    heights = {
        text: canvas.height_of(text, _SIZE, width) + 5 for s in sections for text in s.paragraphs
    }
    whole = sum(
        42
        + sum(map(heights.__getitem__, s.paragraphs))
        + (_CHART + 8) * bool(s.bars)
        + _ROW * len(s.meters)
        for s in sections
    )
    if sections:
        canvas.box(LEFT, top, BREADTH, whole + 14, faded(SHADE, 1.12))
    y = top
    for heading, paragraphs, bars, meters in sections:
        canvas.text(heading, LEFT + _PAD, y + 33, 21, GOLD, fit=width, slant=True)
        y += 42
        for text in paragraphs:
            canvas.text(text, LEFT + _PAD, y + _SIZE, _SIZE, WHITE, wrap=width)
            y += heights[text]
        if bars:
            _draw_bars(canvas, bars, y + _CHART, width)
            y += _CHART + 8
        for meter in meters:
            _draw_meter(canvas, meter, (y := y + _ROW) - 8)


def _draw_meter(canvas: Canvas, meter: Meter, y: float) -> None:
    x, is_full = LEFT + _PAD, meter.share is None or meter.share >= 1
    canvas.text(meter.label, x, y, _SIZE, WHITE, fit=225)
    if meter.share is not None:
        canvas.box(x + 235, y - 12, 80, 12, faded(MIST, 0.25))
        canvas.box(x + 235, y - 12, round(80 * min(meter.share, 1)), 12, GOOD if is_full else GOLD)
    canvas.text(meter.words, x + 330, y, _SIZE, WHITE if is_full else MIST, fit=250)


def _draw_bars(canvas: Canvas, bars: Sequence[float], floor: float, width: float) -> None:
    step, tallest = min(width / len(bars), 30), max(bars) or 1
    for number, value in enumerate(bars):
        height = max(_CHART * value / tallest, 1)
        canvas.box(LEFT + _PAD + number * step, floor - height, step * 0.8, height, GOLD)
    canvas.box(LEFT + _PAD, floor, width, 1, faded(MIST, 0.6))
