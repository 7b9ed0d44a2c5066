"""Finding the files behind paths: in folders, behind patterns and inside archives."""

import glob
import io
import os
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from sparring.formats import solid_archives
from sparring.support.errors import FileError
from sparring.support.files import AnyPath, unreadable


@dataclass(frozen=True, eq=False)
class Source:
    """Bytes that may be a recording. It may be opened on any thread, or in another process."""

    name: str
    path: Path
    member: zipfile.ZipInfo | None = None
    content: bytes | None = None
    """For a machine that may not have the file."""
    scratch: solid_archives.Scratch | None = field(default=None, repr=False)
    """The temporary folder that `path` is in. It lasts for as long as any source refers to it."""

    def open(self) -> IO[bytes]:
        if self.content is not None:
            return io.BufferedReader(io.BytesIO(self.content))
        return (
            self.path.open("rb") if self.member is None else _archive(self.path).open(self.member)
        )


def _archive(path: Path) -> zipfile.ZipFile:
    facts = path.stat()
    return _open_archive(path.resolve(), facts.st_mtime_ns, facts.st_size)


@lru_cache(maxsize=8)
def _open_archive(path: Path, *_: int) -> zipfile.ZipFile:
    """Listing a large archive again for each member would take quadratic time, and keeping every
    archive open would run out of file handles. One that leaves the cache closes itself."""
    return zipfile.ZipFile(path)


def close_archives() -> None:
    _open_archive.cache_clear()


def find_sources(paths: Iterable[AnyPath]) -> Iterator[Source | FileError]:
    """Each file once, in a fixed order. A path that does not exist is raised, as a likely typo."""
    seen: set[str] = set()
    for path in (match for pattern in paths for match in matching_paths(pattern)):
        try:
            path.stat()
        except OSError as error:
            raise unreadable(path, error) from error
        for file in _files(path, seen):
            if isinstance(file, FileError):
                yield file
            elif file.suffix.lower() == ".zip":
                yield from _members(file)
            elif file.name.lower().endswith(solid_archives.SUFFIXES):
                yield from _unpacked_members(file)
            else:
                yield Source(str(file), file)


def matching_paths(pattern: AnyPath) -> list[Path]:
    """Windows' shells leave `*.slp` to the program. A file of that very name comes first."""
    text = os.fspath(pattern)
    if os.path.lexists(text) or not {"*", "?"} & set(text):
        return [Path(text)]
    # Brackets are common in folders' names, and mean nothing to those shells.
    found = glob.glob(text.replace("[", "[[]"), recursive=True)  # noqa: PTH207
    if not found:
        raise FileError(text, "no such file or folder", "nothing fits this pattern")
    return [Path(name) for name in sorted(found)]


def _files(path: Path, seen: set[str]) -> Iterator[Path | FileError]:
    real = os.path.realpath(path)
    if real in seen:
        return
    seen.add(real)
    try:
        children = _children(path) if path.is_dir() else None
    except OSError as error:
        yield unreadable(path, error)
        return
    if children is None:
        yield path
    for name, is_plain_file in children or ():
        child = path / name
        if is_plain_file:  # known from the listing, so it costs no call to the system
            if (real_child := os.path.join(real, name)) not in seen:  # noqa: PTH118
                seen.add(real_child)
                yield child
        elif _would_block(child):
            yield FileError(child, "not an ordinary file")
        else:
            yield from _files(child, seen)


def _children(folder: Path) -> list[tuple[str, bool]]:
    """Each name, and whether it is an ordinary file and no link."""
    with os.scandir(folder) as listing:
        found = [(entry.name, entry.is_file(follow_symlinks=False)) for entry in listing]
    wanted = (child for child in found if not _is_clutter(child[0]))
    return sorted(wanted, key=lambda child: os.path.normcase(child[0]))


def _would_block(path: Path) -> bool:
    """Whether it is a pipe or a device. os.path, unlike Path, never raises."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH110, PTH112, PTH113


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in {"__macosx", "thumbs.db", "desktop.ini"}


def _is_wanted(member: str) -> bool:
    return not any(_is_clutter(part) for part in PurePosixPath(member).parts if part != "..")


def _unpacked_members(path: Path) -> Iterator[Source | FileError]:
    scratch, problem = solid_archives.unpack(path)
    for member, file in sorted(scratch.members):
        if _is_wanted(member):
            yield Source(f"{path}/{PurePosixPath(member)}", file, scratch=scratch)
    if problem:
        yield problem


def _members(path: Path) -> Iterator[Source | FileError]:
    try:
        members = sorted(_archive(path).infolist(), key=lambda member: member.filename)
    except OSError as error:
        yield unreadable(path, error)
        return
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        yield FileError(path, "damaged archive", str(error))
        return
    members = [
        member
        for member in members
        if not member.filename.endswith("/") and _is_wanted(member.filename)
    ]
    for member in members:
        name = f"{path}/{member.filename}"
        if member.flag_bits & 1:
            yield FileError(name, "locked with a password")
        else:
            yield Source(name, path, member)
