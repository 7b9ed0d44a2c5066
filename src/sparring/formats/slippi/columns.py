"""Which bytes of which event make each column, and the compiled copy that makes them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.compiled import Ints, compiled
from sparring.formats.slippi.events import ITEMS_END, ITEMS_START, EventIndex, read_word

_BLOCK = 256
"""Events decoded together: few enough that their bytes stay cached from field to field."""


class Field(NamedTuple):
    name: str
    offset: int
    size: int = 4
    is_float: bool = True
    mask: int = 0xFFFFFFFF


def _whole(name: str, offset: int, size: int = 1) -> Field:
    return Field(name, offset, size, is_float=False, mask=256**size - 1)


def _flag(name: str, offset: int, bit: int) -> Field:
    return Field(name, offset, 1, is_float=False, mask=bit)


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
)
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
    data: Ints, offsets: Ints, event_size: int, fields: tuple[Field, ...]
) -> dict[str, NDArray[Any]]:
    """A column for each field that this version's event is long enough to hold."""
    known = [field for field in fields if field.offset + field.size <= event_size]
    # Reading the word that ends with the field never runs past the event.
    layout = [
        (field.offset + field.size - 4, field.mask, (field.mask & -field.mask).bit_length() - 1)
        for field in known
    ]
    words = np.empty((len(known), len(offsets)), np.uint32)
    _decode(data, np.ascontiguousarray(offsets), np.array(layout, np.int64).reshape(-1, 3), words)
    return {
        field.name: column.view(np.float32 if field.is_float else np.int32)
        for field, column in zip(known, words, strict=True)
    }


def decode_projectiles(data: Ints, index: EventIndex, event_size: int) -> dict[str, NDArray[Any]]:
    starts = index.frames[:, ITEMS_START]
    counts = index.frames[:, ITEMS_END] - starts
    rows = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    nth_in_frame = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    offsets = index.items[starts[rows] + nth_in_frame]
    columns = {"row": rows, **decode_columns(data, offsets, event_size, ITEM_FIELDS)}
    if "owner" in columns:
        columns["owner"] = (columns["owner"] + 1) & 0xFF  # index to port, and -1 to nobody
    return columns


@compiled
def _decode(data: Ints, offsets: Ints, layout: Ints, words: Ints) -> None:
    for first in range(0, len(offsets), _BLOCK):
        block = offsets[first : first + _BLOCK]
        for field in range(len(layout)):
            start, mask, shift = layout[field, 0], layout[field, 1], layout[field, 2]
            column = words[field, first : first + _BLOCK]
            for row in range(len(block)):
                offset = block[row]
                column[row] = (read_word(data, offset + start) & mask) >> shift if offset else 0
