"""Finding the files behind paths: in folders, and inside .zip archives."""

import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from sparring.core.errors import FileError
from sparring.core.files import AnyPath, unreadable


@dataclass(frozen=True, eq=False)
class Source:
    """Bytes that may be a recording. `open` may be called from any thread."""

    name: str
    open: Callable[[], IO[bytes]]


def find_sources(paths: Iterable[AnyPath]) -> Iterator[Source | FileError]:
    """Each file once, in a fixed order. A path that does not exist is raised, as a likely typo."""
    # Listing a large archive again for each member would take quadratic time, and keeping every
    # archive open would run out of file handles. One that leaves the cache closes itself.
    open_archive = lru_cache(maxsize=8)(zipfile.ZipFile)
    seen: set[str] = set()
    for path in map(Path, paths):
        try:
            path.stat()
        except OSError as error:
            raise unreadable(path, error) from error
        for file in _files(path, seen):
            if isinstance(file, FileError):
                yield file
            elif file.suffix.lower() == ".zip":
                yield from _members(file, open_archive)
            else:
                yield Source(str(file), partial(_open_file, file))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _files(path: Path, seen: set[str]) -> Iterator[Path | FileError]:
    real = os.path.realpath(path)
    if real in seen:
        return
    seen.add(real)
    try:
        children = sorted(path.iterdir()) if path.is_dir() else None
    except OSError as error:
        yield unreadable(path, error)
        return
    if children is None:
        yield path
    for child in children or ():
        if _is_clutter(child.name):
            continue
        if _would_block(child):
            yield FileError(child, "not an ordinary file")
        else:
            yield from _files(child, seen)


def _would_block(path: Path) -> bool:
    """Whether it is a pipe or a device. os.path, unlike Path, never raises."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH110, PTH112, PTH113


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in {"__macosx", "thumbs.db", "desktop.ini"}


def _members(
    path: Path, open_archive: Callable[[Path], zipfile.ZipFile]
) -> Iterator[Source | FileError]:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        return open_archive(path).open(member)

    try:
        members = sorted(open_archive(path).infolist(), key=lambda member: member.filename)
    except OSError as error:
        yield unreadable(path, error)
        return
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        yield FileError(path, "damaged archive", str(error))
        return
    members = [
        member
        for member in members
        if not member.filename.endswith("/")
        and not any(map(_is_clutter, PurePosixPath(member.filename).parts))
    ]
    for member in members:
        name = f"{path}/{member.filename}"
        if member.flag_bits & 1:
            yield FileError(name, "locked with a password")
        else:
            yield Source(name, partial(open_member, member))
