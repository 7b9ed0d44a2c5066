"""Reading within a size limit, and writing all or nothing."""

import io
import mmap
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, TypeAlias

from sparring.core.errors import FileError

AnyPath: TypeAlias = str | os.PathLike[str]
Content: TypeAlias = bytes | mmap.mmap
MEGABYTE = 2**20
_MADV_POPULATE_READ = 22
HEAD = 8192
"""A file shows its format within this many bytes."""


def unreadable(file: AnyPath, error: OSError) -> FileError:
    if isinstance(error, FileNotFoundError):
        return FileError(file, "no such file or folder")
    return FileError(file, "cannot be read", error.strerror or str(error))


def too_large(file: AnyPath, limit: int) -> FileError:
    return FileError(file, "too large", f"the limit is {limit // MEGABYTE} MB")


def read_bytes(path: AnyPath, limit: int) -> bytes:
    """A whole file, unless it is longer than `limit`."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe has no size, and a replay may be growing.
            data = file.read(size or limit + 1) if size <= limit else None
    except OSError as error:
        raise unreadable(path, error) from error
    if data is None or len(data) > limit:
        raise too_large(path, limit)
    return data


def map_file(file: BinaryIO, size: int) -> mmap.mmap | None:
    """The file without a copy, where the system can load it first and say if that failed.

    Elsewhere a bad disk would kill the process at the first touch, so the caller must read.
    """
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            flags = mmap.MAP_PRIVATE | mmap.MAP_POPULATE
            mapped = mmap.mmap(file.fileno(), size, flags, mmap.PROT_READ)
            mapped.madvise(_MADV_POPULATE_READ)
            return mapped
    return None


def check_writable(path: AnyPath) -> None:
    """Fail before long work, not after it, when its result could not be saved."""
    target = Path(path)
    if os.path.isdir(target):  # noqa: PTH112 - Path.is_dir raises on an overlong name
        raise FileError(path, "cannot be written", "it is a folder")
    if not os.path.isdir(target.parent):  # noqa: PTH112
        raise FileError(path, "cannot be written", f"there is no folder {target.parent}")


def make_folder(path: AnyPath) -> None:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(path, "cannot be made a folder", error.strerror or str(error)) from error


@contextmanager
def replacing(path: AnyPath) -> Iterator[BinaryIO]:
    """Write a new file beside `path`, and move it into place only once it is whole."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".sparring-{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise FileError(path, "cannot be written", "it is not an ordinary file")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise FileError(path, "cannot be written", error.strerror or str(error)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing_text(path: AnyPath) -> Iterator[TextIO]:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", errors="backslashreplace", newline="")
        try:
            yield text
        finally:
            text.detach()


def same_file(a: AnyPath, b: AnyPath) -> bool:
    try:
        return Path(a).samefile(b)
    except OSError:
        return False


def read_head(path: AnyPath) -> bytes:
    """Enough of an ordinary file to tell its format, or nothing."""
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(HEAD)
    return b""
