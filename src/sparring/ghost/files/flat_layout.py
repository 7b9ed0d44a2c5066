"""A flat ghost's sections and its directory. The C runtime's tables are generated from these."""

import struct
import zlib
from collections.abc import Mapping
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from sparring.game.container import MAGIC, damaged
from sparring.support.compiled import Ints
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath

KIND, VERSION = "flat", 3
_PROGRAM = {"steps": 4, "entries": 4, "table_starts": 4, "slots": 4}
_BANDS = {"bands.features": 4, "bands.starts": 4, "bands.lowest": 4, "bands.rows": 4}
_OF_BASE = {
    **_BANDS, "widths": 4, "weights": 1, "biases": 4, "scales": 4, "habit_features": 4,
    "strides": 8, "priors": 4,
}  # fmt: skip
_OF_HABITS = {
    "observed.keys": 8, "observed.counts": 4, "expected.keys": 8, "expected.counts": 8,
    "factors.starts": 4, "factors.keys": 8, "factors.scores": 4,
}  # fmt: skip
TUNED = {"operations": 4, "weights": 1, "biases": 4, "scales": 4, "settings": 4, "sights": 4}
"""The parts of a policy that fine-tuning changes. A flat ghost has its base's too, for Python."""
_OF_POLICY = {
    **_PROGRAM, **_BANDS, **TUNED, "positions": 4, "case_keys": 4, "facts": 4,
    "cues": 4, "kinds": 4,
}  # fmt: skip


def _under(prefixes: list[str], parts: Mapping[str, int]) -> dict[str, int]:
    return {prefix + name: size for prefix in prefixes for name, size in parts.items()}


_IN_VERSION_1 = {
    "header": 1, "settings": 4, "powers": 4, "logarithms": 4, "states": 4, "moves": 4, "becomes": 1,
    "recipes": 4, **_PROGRAM, "classic": 4, "take_features": 4, "base_takes": 4,
    **_under(["", "when.", "what."], _OF_BASE),
    "names": 1, "games": 8, "cases.keys": 8, "cases.counts": 4, "takes": 4,
    **_under(["", "when.", "what."], _OF_HABITS),
}  # fmt: skip
"""In the order in which version 1 stores them. Those of takes, `when.` and `what.` are retired."""
VERSION_1_SECTIONS = len(_IN_VERSION_1)
SECTIONS = {
    **_IN_VERSION_1,
    **_under(["policy."], _OF_POLICY),
    **_under(["base_policy."], TUNED),
    "heads.table": 4, "heads.mirrored": 4, "heads.bits": 4, "heads.cuts": 4,
    "heads.masks": 4, "heads.allowed": 1,
    "pad_style.keys": 8, "pad_style.counts": 8,
    "game_moves": 4,
    "sample.clips": 8, "sample.rows": 2, "sample.labels": 2,
    "index.units": 1, "index.entries": 8, "index.upcoming": 1,
}  # fmt: skip
"""Each one's bytes per element. Learning in C rewrites those from `sample.clips` on."""


NAME_SIZE, MAX_ENTRIES = 28, 1024
_START = struct.Struct("<8s8sIII4x")  # magic, kind, version, size, and the number of entries
_ENTRY = struct.Struct(f"<{NAME_SIZE}sIII")  # name, offset, count, and bytes per element
DIRECTORY_AT, ENTRY_SIZE = _START.size, _ENTRY.size
_VERSION_1_TABLE_AT = 24


def pack_sections(arrays: Mapping[str, ArrayLike]) -> bytes:
    parts = {}
    for name, size in SECTIONS.items():
        values = np.ravel(arrays.get(name, ()))
        values = values.view(np.int8) if values.dtype == np.uint8 else values
        parts[name] = values.astype(f"<i{size}")
        if (parts[name] != values).any():
            raise SparringError(f"this ghost's {name} are too large for the C runtime")
    bodies = [part.tobytes() + bytes(-part.nbytes % 8) for part in parts.values()]
    *offsets, end = accumulate(map(len, bodies), initial=DIRECTORY_AT + ENTRY_SIZE * len(parts))
    directory = (
        _ENTRY.pack(name.encode(), offset, len(part), part.itemsize)
        for (name, part), offset in zip(parts.items(), offsets, strict=True)
    )
    start = _START.pack(MAGIC, KIND.encode(), VERSION, end + 8, len(parts))
    data = b"".join((start, *directory, *bodies, bytes(4)))
    return data + zlib.crc32(data).to_bytes(4, "little")


def unpack_sections(data: bytes, path: AnyPath) -> dict[str, Ints]:
    """A section that the file lacks is empty, and one that is not known here is passed over."""
    if len(data) < _START.size + 8:
        raise FileError(path, "damaged", "it is cut off", f"byte {len(data)}")
    _, _, version, _, entries = _START.unpack_from(data)
    if version > VERSION:
        detail = f"flat format {version}; this Sparring reads up to {VERSION}: upgrade it"
        raise FileError(path, "made by a newer Sparring", detail)
    if zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]:
        raise FileError(path, "damaged", "its checksum is wrong: it was cut off or changed")
    try:
        places = dict.fromkeys(SECTIONS, (0, 0)) | _directory(data, version, entries)
        if sum(places[name][1] * size for name, size in SECTIONS.items()) > len(data):
            raise ValueError("its sections overlap")
        return {
            name: np.frombuffer(data, f"<i{size}", places[name][1], places[name][0]).copy()
            for name, size in SECTIONS.items()
        }
    except (ValueError, struct.error) as error:
        raise damaged(path, error) from error


def _directory(data: bytes, version: int, entries: int) -> dict[str, tuple[int, int]]:
    if version < 2:
        table = struct.unpack_from(f"<{2 * VERSION_1_SECTIONS}I", data, _VERSION_1_TABLE_AT)
        return dict(zip(_IN_VERSION_1, zip(table[::2], table[1::2], strict=True), strict=True))
    if entries > MAX_ENTRIES:
        raise ValueError("its directory is too long")
    places = {}
    for at in range(entries):
        spelled, offset, count, size = _ENTRY.unpack_from(data, DIRECTORY_AT + at * ENTRY_SIZE)
        name = spelled.rstrip(b"\0").decode("ascii", "replace")
        if SECTIONS.get(name, size) != size:
            raise ValueError(f"its section {name} has elements of the wrong size")
        places[name] = offset, count
    return places
