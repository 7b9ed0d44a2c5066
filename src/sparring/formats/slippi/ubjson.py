"""As much UBJSON (draft 12) as a replay's metadata uses, with bounds on depth and length."""

import struct
from typing import Any

MAX_DEPTH = 16
_NUMBERS = {
    marker.encode(): struct.Struct(">" + code)
    for marker, code in zip("iUIlLdD", "bBhiqfd", strict=True)
}
_LITERALS = {b"Z": None, b"T": True, b"F": False}


def parse(data: bytes) -> Any:
    """The value at the start of `data`. Raises ValueError if there is none."""
    parser = _Parser(data)
    return parser.value(parser.take(1), 0)


class _Parser:
    def __init__(self, data: bytes) -> None:
        self.data, self.position = data, 0

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self.data) - self.position:
            raise ValueError("it is cut off")
        self.position += count
        return self.data[self.position - count : self.position]

    def number(self, marker: bytes) -> Any:
        if marker not in _NUMBERS:
            raise ValueError(f"unknown type {marker!r}")
        return _NUMBERS[marker].unpack(self.take(_NUMBERS[marker].size))[0]

    def string(self, length_marker: bytes) -> str:
        length = self.number(length_marker)
        if not isinstance(length, int):
            raise ValueError("a length is not a whole number")
        text = self.take(length)
        try:
            return text.decode()
        except UnicodeDecodeError:
            return text.decode("cp932", "replace")

    def value(self, marker: bytes, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise ValueError("it is nested too deeply")
        if marker in _LITERALS:
            return _LITERALS[marker]
        if marker == b"S":
            return self.string(self.take(1))
        if marker == b"[":
            return [self.value(item, depth + 1) for item in iter(lambda: self.take(1), b"]")]
        if marker == b"{":
            return {
                self.string(key): self.value(self.take(1), depth + 1)
                for key in iter(lambda: self.take(1), b"}")
            }
        return self.number(marker)
