"""How many frames a log has to a second, where it says so or has a clock."""

import numpy as np
import polars as pl

from sparring.formats.logs.sheet import FAILURES, Sheet
from sparring.formats.logs.spellings import words_of
from sparring.game.layout import MAX_STEP, Layout
from sparring.support.compiled import Floats

_RATE_WORDS = ("fps", "framerate", "tickrate", "framespersecond", "tickspersecond", "hz")
_CLOCK_WORDS = {"time", "timestamp", "t", "ts", "elapsed", "seconds", "sec", "ms", "millis", "date"}
_USUAL_RATES = np.array([24, 25, 30, 50, 60, 120])


def frame_rate_of(sheet: Sheet, layout: Layout) -> tuple[int, str] | None:
    """The rate, and the column that shows it."""
    for name in (n for n in sheet.names if "".join(words_of(n)).endswith(_RATE_WORDS)):
        stated = float(np.nanmedian(sheet.numbers(name))) if sheet.holds_numbers(name) else 0
        if 1 <= stated <= 1000:
            return _rounded(stated), name
    for name in (name for name in sheet.names if _CLOCK_WORDS & {*words_of(name)}):
        if name != layout.frame and (rate := _by_clock(sheet, layout, name)):
            return _rounded(rate), name
    return None


def _rounded(rate: float) -> int:
    """A clock in whole milliseconds makes 60 look like 62.5."""
    nearest = _USUAL_RATES[np.abs(_USUAL_RATES - rate).argmin()]
    return int(nearest) if abs(rate / nearest - 1) < 0.05 else round(rate)


def _by_clock(sheet: Sheet, layout: Layout, name: str) -> float | None:
    times = _times(sheet, name)
    frames = sheet.numbers(layout.frame) if layout.frame else np.arange(len(times), dtype=float)
    if layout.port:
        is_first = (sheet.texts(layout.port) == sheet.texts(layout.port)[0]).to_numpy()
        times, frames = times[is_first], frames[is_first if layout.frame else slice(is_first.sum())]
    spans, steps = np.diff(times), np.diff(frames)
    is_sound = (spans >= 0) & (steps > 0) & (steps <= MAX_STEP)
    if is_sound.sum() < 20 or (spans < 0).mean() > 0.01 or (spans[is_sound] > 0).sum() < 5:
        return None
    # Leave out the pauses between rounds.
    is_sound &= spans <= 3 * np.median(spans[is_sound & (spans > 0)])
    rate = steps[is_sound].sum() / spans[is_sound].sum()
    # The clock may count seconds, or any thousandth of the unit before.
    return next((rate * 1000**n for n in range(4) if 4 <= rate * 1000**n <= 250), None)


def _times(sheet: Sheet, name: str) -> Floats:
    texts = sheet.texts(name)
    numbers = texts.str.replace(",", ".").cast(pl.Float64, strict=False)
    if numbers.null_count() == len(numbers):
        try:
            numbers = texts.str.to_datetime(strict=False).dt.epoch("ms").cast(pl.Float64)
        except FAILURES:
            return np.full(len(texts), np.nan)
    return numbers.to_numpy()
