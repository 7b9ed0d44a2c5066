"""Reading within a size limit, and writing all or nothing."""

import hashlib
import mmap
import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from sparring.support.errors import FileError

AnyPath: TypeAlias = str | os.PathLike[str]
Content: TypeAlias = bytes | mmap.mmap
MEGABYTE = 2**20
_MADV_POPULATE_READ = 22
_PAUSES = [0.01 * 2**tries for tries in range(9)]
"""Five seconds in all."""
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
            mapped = mmap.mmap(file.fileno(), size, mmap.MAP_PRIVATE, mmap.PROT_READ)
            mapped.madvise(_MADV_POPULATE_READ)
            return mapped
    return None


def check_writable(path: AnyPath) -> None:
    """Fail before long work, not after it, when its result could not be saved."""
    target = Path(path)
    if os.path.isdir(target):
        raise FileError(path, "cannot be written", "it is a folder")
    if not os.path.isdir(target.parent):
        raise FileError(path, "cannot be written", f"there is no folder {target.parent}")
    # A rename would replace it all the same, and the superuser has access to every file.
    if os.path.isfile(target) and not (
        os.access(target, os.W_OK) and target.stat().st_mode & 0o222
    ):
        raise FileError(path, "not replaced", "it is read-only")


@contextmanager
def locked(path: AnyPath, on_wait: Callable[[str], None] | None = None) -> Iterator[None]:
    """Hold this from reading a file until its new content is written, so that no update is lost.

    It waits for any other holder, after telling `on_wait`. The system frees a dead holder's lock.
    It is not reentrant.
    """
    from filelock import FileLock, Timeout

    check_writable(path)
    target = Path(os.path.realpath(path))
    digest = hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:12]
    marker = target.with_name(f".sparring-{digest}.lock")
    lock = FileLock(marker)
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if on_wait is not None:
                on_wait(f"waiting for another run to finish with {path}")
            lock.acquire()
    except OSError as error:
        raise FileError(path, "cannot be written", error.strerror or str(error)) from error
    try:
        yield
    finally:
        with suppress(OSError):  # a waiter that locks the deleted file notices, and starts again
            marker.unlink()
        lock.release()


def make_folder(path: AnyPath) -> None:
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(path, "cannot be made a folder", error.strerror or str(error)) from error


@contextmanager
def replacing(path: AnyPath, check: Callable[[Path], None] | None = None) -> Iterator[BinaryIO]:
    """Write a new file beside `path`, and move it into place once it is whole and passes `check`.

    It keeps nothing of what was there. A file of the user's is written by `outputs.writing`.
    """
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
        if check is not None:
            check(draft)
        with suppress(OSError):
            shutil.copymode(target, draft)
        _move(draft, target)
    except OSError as error:
        raise FileError(path, "cannot be written", error.strerror or str(error)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _move(draft: Path, target: Path) -> None:
    """Windows refuses while either file is open, as it often is in a virus scanner or OneDrive."""
    for pause in _PAUSES:
        try:
            draft.replace(target)
        except PermissionError:
            if sys.platform != "win32":
                raise
            time.sleep(pause)
        else:
            return
    raise PermissionError("another program has it open; close it there, and try again")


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
