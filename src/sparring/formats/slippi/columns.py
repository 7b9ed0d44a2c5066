"""Which bytes of which event make each column, and the compiled copy that makes them."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.formats.slippi.events import ITEMS_END, ITEMS_START, EventIndex, read_word
from sparring.game.recording import PARTNER
from sparring.support.compiled import Ints, compiled, prefetch

_BLOCK = 128
"""Events decoded together: few enough that their bytes stay cached from field to field."""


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


def decode_columns(
    data: Ints, offsets: Ints, event_size: int, fields: tuple[Field, ...], words: Ints
) -> dict[str, NDArray[Any]]:
    """A column, in a row of `words`, for each field that this version's event holds."""
    places, layout = _layout(fields, int(event_size))
    _decode(data, offsets, layout, words)
    views = words, words.view(np.float32)
    return {name: views[is_float][row] for name, is_float, row in places}


@lru_cache(maxsize=64)
def _layout(fields: tuple[Field, ...], event_size: int) -> tuple[list[tuple[str, bool, int]], Ints]:
    """Where each field that fits comes out, and its place in the four bytes that end with it."""
    known = [field for field in fields if field.offset + field.size <= event_size]
    places = [(field.name, field.is_float, row) for row, field in enumerate(known)]
    layout = [
        (f.offset + f.size - 4, *((f.flag.bit_length() - 1, 1) if f.flag else (0, 256**f.size - 1)))
        for f in known
    ]
    return places, np.array(layout, np.uint32).reshape(-1, 3)


def decode_projectiles(data: Ints, index: EventIndex, event_size: int) -> dict[str, NDArray[Any]]:
    rows, offsets = np.empty((2, len(index.items)), np.int32)
    count = _keep_items(
        index.frames[ITEMS_START], index.frames[ITEMS_END], index.items, rows, offsets
    )
    rows, offsets = rows[:count].copy(), offsets[:count]
    words = np.empty((len(ITEM_FIELDS), len(rows)), np.int32)
    columns = {"row": rows, **decode_columns(data, offsets, event_size, ITEM_FIELDS, words)}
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
def _decode(data: Ints, offsets: Ints, layout: Ints, words: Ints) -> None:
    """An offset of 0 stands for no event, and gives zeros."""
    count, share = np.uint64(len(offsets)), np.uint64(_BLOCK // len(layout) + 1)
    for block in range(0, len(offsets), _BLOCK):
        first, end = np.uint64(block), min(np.uint64(block + _BLOCK), count)
        for field in range(len(layout)):
            at, shift, mask = layout[field, 0], layout[field, 1], layout[field, 2]
            # While this block is decoded, the next is fetched, a few events with each field.
            ahead = end + np.uint64(field) * share
            for row in range(ahead, min(ahead + share, count)):
                prefetch(data, offsets[row] + 8)
                prefetch(data, offsets[row] + layout[-1, 0])
            for row in range(first, end):
                offset = np.uint32(offsets[row])
                words[field, row] = read_word(data, offset + at) >> shift & mask if offset else 0
