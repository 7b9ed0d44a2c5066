"""The file container of ghosts, bases and matches: a JSON header and integer arrays, and no code.

docs/formats.md has the layout.
"""

import math
import struct
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, ValidationError

from sparring.game.program import Frozen
from sparring.support.compiled import Ints
from sparring.support.errors import FileError, first_problem
from sparring.support.files import (
    MEGABYTE,
    AnyPath,
    read_bytes,
    read_head,
    too_large,
)
from sparring.support.outputs import Loss, nothing, unless_marked, writing

MAGIC = b"SPARRING"
MAX_FILE = 64 * MEGABYTE
MAX_HEADER = 4 * MEGABYTE
MAX_UNPACKED = 256 * MEGABYTE
_PREFIX = struct.Struct("<8s8sIIII")  # magic, kind, version, and the three parts' sizes
_CHECKSUM = struct.Struct("<I")
_Size = Annotated[int, Field(ge=0, le=MAX_UNPACKED)]


class _Index(Frozen):
    arrays: dict[
        str,
        tuple[Literal[1, 2, 4, 8], Annotated[tuple[_Size, ...], Field(min_length=1, max_length=2)]],
    ] = Field(max_length=256)
    """Bytes per element and shape, by name."""


@dataclass(frozen=True, eq=False)
class Container:
    kind: str
    version: int
    header: bytes
    arrays: Mapping[str, Ints]


def write_container(
    path: AnyPath, container: Container, loss: Loss = nothing, force: bool = False
) -> None:
    arrays = {name: _narrowed(array) for name, array in container.arrays.items()}
    index = _Index.model_validate({"arrays": {n: (a.itemsize, a.shape) for n, a in arrays.items()}})
    # Grouping the bytes by significance puts the many zeros together.
    planes = (a.reshape(-1, 1).view(np.uint8).T.tobytes() for a in arrays.values())
    parts = container.header, index.model_dump_json().encode(), b"".join(planes)
    data = _PREFIX.pack(MAGIC, container.kind.encode(), container.version, *map(len, parts))
    _check_sizes(path, *map(len, parts))
    data += zlib.compress(b"".join(parts), 6)
    if len(data) + _CHECKSUM.size > MAX_FILE:
        raise too_large(path, MAX_FILE)
    with writing(path, loss, force=force) as file:
        file.write(data + _CHECKSUM.pack(zlib.crc32(data)))


def other_than(kind: str) -> Loss:
    """What can be told before the work, such as that `-o *.slp` would destroy a replay."""
    return unless_marked(f"{kind} file", MAGIC + kind.encode())


def is_of_kind(path: AnyPath, kind: str) -> bool:
    """By its name, or else by how it begins."""
    is_named_so = Path(path).suffix.lower() == f".{kind}"
    return is_named_so or read_head(path).startswith(MAGIC + kind.encode())


def read_container(path: AnyPath, newest: Mapping[str, int]) -> Container:
    """Open a file of one of the kinds in `newest`, which gives the last version known of each."""
    return parse_container(read_bytes(path, MAX_FILE), path, newest)


def parse_container(data: bytes, path: AnyPath, newest: Mapping[str, int]) -> Container:
    wanted = " or ".join(newest)
    if not data.startswith(MAGIC):
        raise FileError(path, f"not a Sparring {wanted} file", "" if data else "it is empty")
    if len(data) < _PREFIX.size + _CHECKSUM.size:
        raise FileError(path, "damaged", "it is cut off", f"byte {len(data)}")
    _, kind_bytes, version, *sizes = _PREFIX.unpack_from(data)
    kind = kind_bytes.rstrip(b"\0").decode("ascii", "replace")
    if kind in newest and version > newest[kind]:
        detail = f"{kind} format {version}; this Sparring reads up to {newest[kind]}: upgrade it"
        raise FileError(path, "made by a newer Sparring", detail)
    content = memoryview(data)[: -_CHECKSUM.size]
    if _CHECKSUM.pack(zlib.crc32(content)) != data[-_CHECKSUM.size :] or version < 1:
        raise FileError(path, "damaged", "its checksum is wrong: it was cut off or changed")
    if kind not in newest:
        raise FileError(path, f"not a {wanted} file", f"it is a {kind} file")
    _check_sizes(path, *sizes)
    try:
        unpacked = zlib.decompressobj().decompress(content[_PREFIX.size :], sum(sizes) + 1)
        if len(unpacked) != sum(sizes):
            raise ValueError("it does not unpack to the size that it states")
        header_end, index_end = sizes[0], sizes[0] + sizes[1]
        index = _Index.model_validate_json(unpacked[header_end:index_end])
        arrays = _split(index, np.frombuffer(unpacked, np.uint8)[index_end:])
    except (zlib.error, ValueError) as error:
        raise damaged(path, error) from error
    return Container(kind, version, unpacked[:header_end], arrays)


def damaged(path: AnyPath, error: Exception) -> FileError:
    """The error for a file whose checksum is right but whose content is not."""
    if isinstance(error, ValidationError):
        place, problem = first_problem(error)
        return FileError(path, "damaged", problem, place)
    return FileError(path, "damaged", str(error))


def _check_sizes(path: AnyPath, header: int, index: int, arrays: int) -> None:
    if header + index > MAX_HEADER:
        raise FileError(path, "too large", f"its header is over {MAX_HEADER // MEGABYTE} MB")
    if arrays > MAX_UNPACKED:
        raise FileError(path, "too large", f"it unpacks to over {MAX_UNPACKED // MEGABYTE} MB")


def _narrowed(array: Ints) -> Ints:
    low, high = int(array.min(initial=0)), int(array.max(initial=0))
    width = next(n for n in (1, 2, 4, 8) if max(high, -low - 1) < 2 ** (8 * n - 1))
    return np.ascontiguousarray(array, f"<i{width}")


def _split(index: _Index, body: Ints) -> dict[str, Ints]:
    if sum(width * math.prod(shape) for width, shape in index.arrays.values()) != len(body):
        raise ValueError("its arrays do not fill it")
    arrays = {}
    for name, (width, shape) in index.arrays.items():
        planes, body = np.split(body, [width * math.prod(shape)])
        whole = np.stack(np.split(planes, width), axis=1)  # many times faster than a transpose
        arrays[name] = whole.view(f"<i{width}").reshape(shape)
    return arrays
