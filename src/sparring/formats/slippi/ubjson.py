"""As much UBJSON (draft 12) as a replay's metadata uses, with bounds on depth and length."""

import struct
from typing import Any

MAX_DEPTH = 16
_NUMBERS = {
    ord(marker): struct.Struct(">" + code)
    for marker, code in zip("iUIlLdD", "bBhiqfd", strict=True)
}
_LITERALS = {ord("Z"): None, ord("T"): True, ord("F"): False}
_BYTE, _STRING, _LIST, _LIST_END, _OBJECT, _OBJECT_END = b"US[]{}"


def parse(data: bytes) -> Any:
    """The value at the start of `data`. Raises ValueError if there is none."""
    try:
        return _value(data, 0, 0)[0]
    except (IndexError, struct.error):
        raise ValueError("it is cut off") from None


# Each of these takes a position, and returns what is there and the position after it.


def _value(data: bytes, at: int, depth: int) -> tuple[Any, int]:
    if depth > MAX_DEPTH:
        raise ValueError("it is nested too deeply")
    marker = data[at]
    if marker == _STRING:
        return _string(data, at + 1)
    if marker == _OBJECT:
        at, entries = at + 1, {}
        while data[at] != _OBJECT_END:
            key, at = _string(data, at)
            entries[key], at = _value(data, at, depth + 1)
        return entries, at + 1
    if marker == _LIST:
        at, items = at + 1, []
        while data[at] != _LIST_END:
            item, at = _value(data, at, depth + 1)
            items.append(item)
        return items, at + 1
    return (_LITERALS[marker], at + 1) if marker in _LITERALS else _number(data, at)


def _number(data: bytes, at: int) -> tuple[Any, int]:
    if data[at] not in _NUMBERS:
        raise ValueError(f"unknown type {data[at : at + 1]!r}")
    kind = _NUMBERS[data[at]]
    return kind.unpack_from(data, at + 1)[0], at + 1 + kind.size


def _string(data: bytes, at: int) -> tuple[str, int]:
    length, at = (data[at + 1], at + 2) if data[at] == _BYTE else _number(data, at)
    if not isinstance(length, int):
        raise ValueError("a length is not a whole number")
    if not 0 <= length <= len(data) - at:
        raise ValueError("it is cut off")
    text = data[at : at + length]
    try:
        return text.decode(), at + length
    except UnicodeDecodeError:
        return text.decode("cp932", "replace"), at + length
