"""Archives that can be read only from the start, .7z and .tar.gz. Each is unpacked once, to disk.

A member is written under a number, so no name or link in an archive can reach outside the folder.
"""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE, unreadable
from sparring.support.process import clean_up_after

SUFFIXES = (".7z", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar.bz2", ".tbz2")
MAX_UNPACKED = 16 * 1024 * MEGABYTE
MAX_MEMBERS = 100_000


class Scratch:
    """An archive's members in a temporary folder, which is deleted with this object."""

    def __init__(self, archive: Path) -> None:
        self._archive, self._folder = archive, Path(tempfile.mkdtemp(prefix="sparring-"))
        clean_up_after(self, partial(shutil.rmtree, self._folder, ignore_errors=True))
        self._room = min(MAX_UNPACKED, shutil.disk_usage(self._folder).free // 2)
        self._size = self._count = 0
        self.members: list[tuple[str, Path]] = []
        """The name in the archive, and the file, of each that is whole."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker reads the files, but their lifetime stays with this process."""
        return type(None), ()

    def reserve(self, size: int) -> None:
        self._size += size
        if self._size > self._room or self._count >= MAX_MEMBERS:
            limits = f"{self._room // MEGABYTE:,} MB or {MAX_MEMBERS:,} files"
            raise FileError(
                self._archive,
                "too large",
                f"it holds over {limits}; unpack it, and give the folder",
            )

    def new_file(self) -> Path:
        self.reserve(0)
        self._count += 1
        return self._folder / str(self._count)


def unpack(archive: Path) -> tuple[Scratch, FileError | None]:
    """Of a download that was cut off, the whole members are kept. Other damage may be anywhere."""
    scratch = Scratch(archive)
    try:
        with archive.open("rb") as stream:
            (_unpack_7z if archive.suffix.lower() == ".7z" else _unpack_tar)(stream, scratch)
    except Exception as error:  # py7zr lets almost any type out of a damaged header
        if not isinstance(error, EOFError) and str(error) != "unexpected end of data":
            scratch.members.clear()
        if isinstance(error, FileError):
            return scratch, FileError(*error.args)
        if isinstance(error, OSError) and error.errno:
            return scratch, unreadable(archive, error)
        if type(error).__name__ == "PasswordRequired":
            return scratch, FileError(archive, "locked with a password")
        return scratch, FileError(archive, "damaged archive", str(error).split("\n")[0][:200])
    return scratch, None


def _unpack_tar(stream: Any, scratch: Scratch) -> None:
    import tarfile

    with tarfile.open(fileobj=stream) as archive:
        for member in archive:
            scratch.reserve(member.size)
            file = scratch.new_file()
            if member.isfile() and (content := archive.extractfile(member)):
                with file.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
                scratch.members.append((member.name, file))
        while rest := archive.fileobj.read(MEGABYTE):  # the checksum comes last
            scratch.reserve(len(rest))


def _unpack_7z(stream: Any, scratch: Scratch) -> None:
    import py7zr

    class Member(py7zr.io.NullIO):
        def __init__(self, name: str) -> None:
            self._name, self._file = name, scratch.new_file()
            self._file.touch()

        def write(self, data: bytes | bytearray) -> int:
            with self._file.open("ab") as copy:
                return copy.write(data)

        def close(self) -> None:
            scratch.members.append((self._name, self._file))

    class Members(py7zr.io.WriterFactory):
        def create(self, filename: str) -> Member:
            return Member(filename)

    with py7zr.SevenZipFile(stream) as archive:
        scratch.reserve(sum(member.uncompressed for member in archive.list()))
        archive.extractall(factory=Members())
