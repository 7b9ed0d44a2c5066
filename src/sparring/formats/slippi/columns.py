"""Which bytes of which event make each column, and the compiled copy that makes them."""

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sparring.formats.slippi.events import ITEMS_END, ITEMS_START, EventIndex, read_word
from sparring.game.recording import PARTNER
from sparring.support.compiled import Ints, compiled, inlined, prefetch

_Event: TypeAlias = tuple[Ints, int, int, Ints, int]
"""The replay's bytes, an event's start and size, and the columns and the row that it goes into."""
_AHEAD = 16
"""Events that are on their way into the cache while one is decoded."""


class Field(NamedTuple):
    name: str
    offset: int
    size: int = 4
    is_float: bool = True
    flag: int = 0
    """The one bit of a byte that is wanted, if any."""


def _whole(name: str, offset: int, size: int = 1) -> Field:
    return Field(name, offset, size, is_float=False)


def _flag(name: str, offset: int, bit: int) -> Field:
    return Field(name, offset, 1, is_float=False, flag=bit)


POST_FRAME_FIELDS = (
    _whole("state", 0x08, 2),
    Field("x", 0x0A),
    Field("y", 0x0E),
    Field("facing", 0x12),
    Field("percent", 0x16),
    _whole("stocks", 0x21),
    Field("shield", 0x1A),
    _whole("character", 0x07),
    Field("state_frame", 0x22),
    _whole("airborne", 0x2F),
    _whole("jumps", 0x32),
    _whole("l_cancel", 0x33),
    _whole("invulnerable", 0x34),
    _flag("fast_falling", 0x27, 0x08),
    _flag("in_hitlag", 0x27, 0x20),
    _flag("in_hitstun", 0x29, 0x02),
    Field("hitstun", 0x2B),
    Field("hitlag", 0x49),
    _whole("last_attack", 0x1E),
)
PARTNER_FIELDS = tuple(
    field._replace(name=PARTNER + field.name)
    for field in POST_FRAME_FIELDS
    if field.name in ("state", "percent", "in_hitlag", "last_attack")
)
"""Of the second Ice Climber."""
PRE_FRAME_FIELDS = (
    Field("stick_x", 0x19),
    Field("stick_y", 0x1D),
    Field("c_stick_x", 0x21),
    Field("c_stick_y", 0x25),
    Field("trigger", 0x29),
    _whole("buttons", 0x31, 2),
)
ITEM_FIELDS = (
    _whole("kind", 0x05, 2),
    Field("x", 0x14),
    Field("y", 0x18),
    Field("speed_x", 0x0C),
    Field("speed_y", 0x10),
    _whole("id", 0x22, 4),
    _whole("owner", 0x2A),
)


_KINDS = POST_FRAME_FIELDS, PRE_FRAME_FIELDS, PARTNER_FIELDS, ITEM_FIELDS
POSTS, PRES, PARTNERS, ITEMS = range(len(_KINDS))


def _layout(fields: tuple[Field, ...]) -> Ints:
    """Where each field ends, and its shift and mask in the four bytes that end there."""
    places = [
        (f.offset + f.size, *((f.flag.bit_length() - 1, 1) if f.flag else (0, 256**f.size - 1)))
        for f in fields
    ]
    return np.array(places, np.uint32)


_LAYOUTS = _POST_LAYOUT, _PRE_LAYOUT, _, _ITEM_LAYOUT = tuple(map(_layout, _KINDS))


def decode_columns(
    data: Ints, offsets: Ints, event_size: int, kind: int, words: Ints | None = None
) -> dict[str, NDArray[Any]]:
    """A column, in a row of `words`, for each field that this version's event holds."""
    words = np.empty((len(_KINDS[kind]), len(offsets)), np.int32) if words is None else words
    _decode(data, offsets, event_size, kind, _LAYOUTS[kind], words)
    views = words, words.view(np.float32)
    return {name: views[is_float][row] for name, is_float, row in _held(kind, event_size)}


@lru_cache(maxsize=64)
def _held(kind: int, event_size: int) -> list[tuple[str, bool, int]]:
    fields = enumerate(_KINDS[kind])
    return [(f.name, f.is_float, row) for row, f in fields if f.offset + f.size <= event_size]


def decode_projectiles(data: Ints, index: EventIndex, event_size: int) -> dict[str, NDArray[Any]]:
    rows, offsets = np.empty((2, len(index.items)), np.int32)
    count = _keep_items(
        index.frames[ITEMS_START], index.frames[ITEMS_END], index.items, rows, offsets
    )
    rows, offsets = rows[:count].copy(), offsets[:count]
    columns = {"row": rows, **decode_columns(data, offsets, event_size, ITEMS)}
    if "owner" in columns:
        columns["owner"] = (columns["owner"] + 1) & 0xFF  # index to port, and -1 to nobody
    return columns


@compiled
def _keep_items(starts: Ints, ends: Ints, items: Ints, rows: Ints, offsets: Ints) -> int:
    """Note the row and offset of each item event in a frame's last copy, and count them."""
    count = 0
    for row in range(len(starts)):
        for item in range(starts[row], ends[row]):
            rows[count], offsets[count] = row, items[item]
            count += 1
    return count


@compiled
def _decode(data: Ints, offsets: Ints, size: int, kind: int, layout: Ints, words: Ints) -> None:
    """An offset of 0 stands for no event, and gives zeros.

    The common kinds are written out, with layouts that are known as this is compiled. That
    takes half as long as the loop. A further field may need a further `_copy_seven`.
    """
    for row in range(len(offsets)):
        start, later = offsets[row], offsets[min(row + _AHEAD, len(offsets) - 1)]
        prefetch(data, later)
        prefetch(data, later + size - 1)
        event = data, start, size, words, row
        if start and kind == POSTS:
            _copy_seven(event, _POST_LAYOUT, 0)
            _copy_seven(event, _POST_LAYOUT, 7)
            _copy_seven(event, _POST_LAYOUT, 14)
        elif start and kind == PRES:
            _copy_seven(event, _PRE_LAYOUT, 0)
        elif start and kind == ITEMS:
            _copy_seven(event, _ITEM_LAYOUT, 0)
        else:
            for field in range(len(layout)):
                words[field, row] = 0
                if start:
                    _copy(event, layout, field)


@inlined
def _copy_seven(event: _Event, layout: Ints, first: int) -> None:
    _copy(event, layout, first)
    _copy(event, layout, first + 1)
    _copy(event, layout, first + 2)
    _copy(event, layout, first + 3)
    _copy(event, layout, first + 4)
    _copy(event, layout, first + 5)
    _copy(event, layout, first + 6)


@inlined
def _copy(event: _Event, layout: Ints, field: int) -> None:
    data, start, size, words, row = event
    if field < len(layout) and layout[field, 0] <= size:
        word = read_word(data, start - 4 + layout[field, 0])
        words[field, np.uint64(row)] = word >> layout[field, 1] & layout[field, 2]
