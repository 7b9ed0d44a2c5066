"""Which columns are the controller: buttons as flags, bits or words, and analog axes."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from sparring.formats.logs.grid import Grid
from sparring.formats.logs.pairings import Group
from sparring.formats.logs.shapes import commonest, values_in
from sparring.formats.logs.spellings import field_of, identifier, words_of
from sparring.game.layout import WAYS
from sparring.support.compiled import Floats

Columns = dict[str, tuple[str, ...]]
PAD_WORDS = {
    "button", "buttons", "btn", "key", "keys", "input", "inputs", "pad", "dpad", "pressed",
    "press", "held", "controller",
}  # fmt: skip
_BUTTON = re.compile(
    r"[abcdxyzlr]|[lmh][pk]|[lr][12]|(light|medium|heavy|weak|strong)?(punch|kick|attack)?"
    r"|throw|special|block|guard|jump|grab|shield"
)
_MENU_BUTTONS = ("start", "select", "none", "neutral")
_NO_BUTTONS = {*_MENU_BUTTONS, "move", "walk", "go", "and", "idle", "noop", "nothing", "stand"}
_AXIS = re.compile(
    r"(?P<stick>(main|left|right|[clr])?(thumb|joy|analog|control)?(stick|axis|joy|analog)(axis)?"
    r"|[lr]s?|input|main|move)?(?P<way>[xy12]|h|v|horizontal|vertical)(?P<after>axis|stick|input)?"
)
_MOST_CHOICES = 32
_REACHES = (1, 80, 100, 128, 32768)
_RESTS = (0, 0.5, 128, 32768)


def take_buttons(grid: Grid, groups: list[Group]) -> Columns:
    """Remove the groups that are one button each, and give those that are ever pressed."""
    buttons = {}
    for group in list(groups):
        # `in_left` is an input, but `in_air` is not, so "in" is dropped and counts for nothing.
        label = "".join(word for word in group.words if word not in (*PAD_WORDS, "in"))
        if not label or not (
            label in (*WAYS, *_MENU_BUTTONS)
            or (_BUTTON.fullmatch(label) and "in" not in group.words)
            or PAD_WORDS & {*group.words}
        ):
            continue
        if label in WAYS or _BUTTON.fullmatch(label):
            _check_cells(grid, group)
        values = values_in(grid.sheet, group.names)
        has_twin = any(field_of(g.about) == group.about and g is not group for g in groups)
        is_place = group.about in ("x", "y") and not has_twin and not _are_truths(grid, group)
        if len(values) and set(values) <= {0, 1} and not (is_place and len(values) < 2):
            groups.remove(group)
            if label not in _MENU_BUTTONS and (label in WAYS or values.any()):
                buttons[identifier(label)] = group.names
    return buttons


def _check_cells(grid: Grid, group: Group) -> None:
    """One bad cell is refused, or else a control would be left out in silence."""
    for name in group.names:
        if name and not grid.sheet.is_text(name):
            grid.sheet.numbers(name)


def _are_truths(grid: Grid, group: Group) -> bool:
    return grid.sheet.cells[max(group.names)].dtype == pl.Boolean


def take_axes(grid: Grid, groups: list[Group]) -> tuple[Columns, dict[str, tuple[float, float]]]:
    """Remove the groups that are axes. Give them, and the range of each that is not the usual."""
    axes, ranges = {}, {}
    for group in list(groups):
        name = _axis_name(group)
        if not name or name in axes:
            continue
        _check_cells(grid, group)
        if not len(values := values_in(grid.sheet, group.names)):
            continue
        is_stick = name != "trigger"
        usual = commonest(np.concatenate(grid.tracks(group.names)))
        rest = min(_RESTS, key=lambda r: abs(r - usual)) if is_stick and values.min() >= 0 else 0
        furthest = np.abs(values - rest).max()
        reaches = (r for r in (_REACHES if is_stick else (1, 255)) if r >= furthest - 0.01 * r)
        reach = rest or next(reaches, None)
        is_vague = not re.search("stick|axis|joy|analog|trigger", group.about)
        is_flag = set(values) <= {0, 1} and is_vague and is_stick
        if (
            reach is None
            or furthest > 1.01 * reach
            or is_flag
            or (is_vague and reach > 1 and "move" in group.words)
        ):
            continue
        groups.remove(group)
        axes[name] = group.names
        if (rest, reach) != (0, 1):
            ranges[name] = (float(rest - reach * is_stick), float(rest + reach))
    return axes, ranges


def _axis_name(group: Group) -> str | None:
    if group.about in ("trigger", "triggers", "analogtrigger", "shoulder"):
        return "trigger"
    words = [word for word in group.words if word not in PAD_WORDS]
    spelt = _AXIS.fullmatch("".join(words)) or _AXIS.fullmatch(group.about)
    if not spelt:
        return None
    stick, way = spelt["stick"] or "", spelt["way"]
    is_named = stick or spelt["after"] or len(way) > 1 or len(words) < len(group.words)
    if not is_named or (way.isdigit() and len(stick) < 4) or (way.isdigit() and stick == "input"):
        return None
    second = "c_" if re.match("r|c(?!ontrol)", stick) else ""
    return f"{second}stick_{'x' if way[0] in 'xh1' else 'y'}"


def points_down(grid: Grid, stick_y: Sequence[str], y: Sequence[str], rest: float) -> bool:
    """Whether the stick reads low as fighters leave the ground, as in Godot and SDL."""
    heights, sticks = np.array(grid.tracks(y)), np.array(grid.tracks(stick_y)) - rest
    is_down = heights == commonest(heights.ravel())
    held = np.nan_to_num(sticks[:, :-1][is_down[:, :-1] & ~is_down[:, 1:]])
    held += np.nan_to_num(sticks[:, 1:][is_down[:, :-1] & ~is_down[:, 1:]])
    return len(held) >= 3 and (held < 0).mean() > 0.7


def shows_flight(grid: Grid, flag: Sequence[str] | None, y: Sequence[str] | None) -> bool:
    """Whether it goes off just as fighters land, which no thumb does."""
    if not (flag and y):
        return False
    heights, is_on = np.array(grid.tracks(y)), np.array(grid.tracks(flag)) > 0
    is_down = heights == commonest(heights.ravel())
    lands, ends = ~is_down[:, :-1] & is_down[:, 1:], is_on[:, :-1] & ~is_on[:, 1:]
    is_near = lands | np.roll(lands, 1, axis=1) | np.roll(lands, -1, axis=1)
    return bool(ends.sum() >= 2 and is_near[ends].mean() >= 0.8)


def take_pad(grid: Grid, groups: list[Group], fields: Mapping[str, tuple[str, ...]]) -> Columns:
    """Remove a group that holds all the buttons in one cell, and give each as a part of it.

    With `fields`, the directions among its bits are found by how the fighters move.
    """
    for group in [group for group in groups if group.words and {*group.words} <= PAD_WORDS]:
        groups.remove(group)
        logged = [name for name in group.names if name]
        if group.names == ("pad",):  # as `convert` writes it
            return {"pad": group.names}
        if all(grid.sheet.holds_numbers(name) for name in logged):
            return _bits(grid, group.names, fields)
        texts = pl.concat(grid.sheet.texts(name).unique() for name in logged).drop_nulls()
        words = texts.str.to_lowercase().str.extract_all(r"\b[a-z]\w{0,30}\b").explode()
        found = sorted({*words.drop_nulls()} - {*_MENU_BUTTONS})
        if 0 < len(found) <= 20:
            return {identifier(word): _parts(group.names, word) for word in found}
    return {}


def take_choices(grid: Grid, groups: list[Group]) -> Columns:
    """Remove a group that names one choice on each frame, such as `move_left_block`.

    Each of its words is an input. It is told from a state by having both `left` and `right`.
    """
    for group in groups:
        name = max(group.names)
        if not grid.sheet.is_text(name):
            continue
        choices = grid.sheet.texts(name).drop_nulls().unique().sort().head(_MOST_CHOICES + 1)
        holders = defaultdict[str, list[str]](list)
        for choice in choices:
            for word in dict.fromkeys(words_of(choice)):
                holders[identifier(word)] += [choice] * (word not in _NO_BUTTONS)
        found = {word: f"{name}={'|'.join(its)}" for word, its in holders.items() if its}
        is_plain = not choices.str.contains("[|=]").any() and "=" not in name
        fits = len(choices) <= _MOST_CHOICES and all(len(text) <= 200 for text in found.values())
        if is_plain and fits and {"left", "right"} <= found.keys():
            groups.remove(group)
            return {w: tuple(n and text for n in group.names) for w, text in found.items()}
    return {}


def _parts(names: Sequence[str], part: object) -> tuple[str, ...]:
    return tuple(name and f"{name}&{part}" for name in names)


def _bits(grid: Grid, pads: Sequence[str], fields: Mapping[str, tuple[str, ...]]) -> Columns:
    """Left and right are the bits that go with moving so, and up is the one that begins a jump."""
    used = int(np.bitwise_or.reduce(values_in(grid.sheet, pads).astype(np.int64), initial=0))
    bits = {f"button_{1 << n}": _parts(pads, 1 << n) for n in range(31) if used >> n & 1}
    for way, field, sign in (("right", "x", 1), ("left", "x", -1), ("up", "y", 0)):
        if field in fields and bits:
            places = np.array(grid.tracks(fields[field]))
            pulls = {
                name: pull(places, np.array(grid.tracks(bit)), sign) for name, bit in bits.items()
            }
            best = max(pulls, key=pulls.__getitem__)
            if pulls[best] > 0.15:
                bits[way] = bits.pop(best)
    return bits


def pull(places: Floats, held: Floats, sign: int) -> float:
    """How surely holding an input goes with moving one way. A sign of 0 is for a jump."""
    reach = 1 if sign else 8
    moved = np.nan_to_num(np.sign(places[:, reach:] - places[:, :-reach]))
    held = np.nan_to_num(held[:, 1 : moved.shape[1] + 1])
    share = float((moved * held).sum() / max(held.sum(), 20))
    return sign * share if sign else abs(share)
