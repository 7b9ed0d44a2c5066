"""The one rule for writing: nothing is destroyed that cannot be made again, unless by force.

A writer says only what would be lost if a file were replaced. Whether it is, is decided here.
"""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, TextIO, TypeAlias

from sparring.support.errors import FileError
from sparring.support.files import (
    HEAD,
    MEGABYTE,
    AnyPath,
    check_writable,
    locked,
    replacing,
    same_file,
)

Loss: TypeAlias = Callable[[AnyPath], str | None]
"""Given the file that is there, what would be lost with it, as "it has 3 games that...", or None.

It may raise the `FileError` of a file that it cannot read, which then counts as lost whole.
"""


def everything(_: AnyPath) -> str:
    """The loss where the output is itself a record, as a log is."""
    return "it may be the only copy of what it holds"


def nothing(_: AnyPath) -> None:
    """The loss where the new content was made from the old, under `locked`."""


def unless_marked(kind: str, mark: bytes) -> Loss:
    """For what can be made again, as a page can. Ours have `mark` near one end."""

    def loss(path: AnyPath) -> str | None:
        with suppress(OSError), Path(path).open("rb") as file:
            head = file.read(HEAD)
            file.seek(-len(head), os.SEEK_END)
            if mark in head or mark in file.read(HEAD):
                return None
        return f"it is not a {kind} of Sparring's"

    return loss


def check_output(
    path: AnyPath, loss: Loss = everything, *, force: bool = False, inputs: Iterable[object] = ()
) -> None:
    """Refuse before the work begins. Whatever in `inputs` is not a path is ignored."""
    check_writable(path)
    if any(isinstance(source, str | os.PathLike) and same_file(path, source) for source in inputs):
        raise FileError(path, "not replaced", "it is both what is read and what is written")
    if force or not _has_content(path):
        return
    try:
        lost = loss(path)
    except FileError as error:
        lost = f"it {'' if error.cause.startswith('cannot') else 'is '}{error.cause}"
    if lost:
        advice = "choose another name, or replace it with --force, or force=True in Python"
        raise FileError(path, "not replaced", f"{lost}; {advice}")


@contextmanager
def writing(path: AnyPath, loss: Loss = everything, *, force: bool = False) -> Iterator[BinaryIO]:
    """Write all or nothing, by the rule. New content that begins with the old loses nothing."""

    def check(draft: Path) -> None:
        if _has_content(path) and not _begins_with(draft, Path(path)):
            check_output(path, loss, force=force)

    with replacing(path, check) as file:
        yield file


@contextmanager
def writing_text(
    path: AnyPath, loss: Loss = everything, *, force: bool = False
) -> Iterator[TextIO]:
    with writing(path, loss, force=force) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", errors="backslashreplace", newline="")
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def unused_name(path: AnyPath) -> Iterator[Path]:
    """`path`, or the first of x-2, x-3... that is free. No other run takes it within the block."""
    first = Path(path)
    with locked(first):
        names = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
        yield next(name for name in names if not (_has_content(name) or name.is_dir()))


def backup_name(path: Path) -> Path:
    backups = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return next(backup for backup in backups if not backup.exists())


def put_aside(path: Path) -> Path:
    """In place of deleting a file. Returns its new name."""
    with locked(path):
        try:
            return path.rename(backup_name(path))
        except OSError as error:
            raise FileError(path, "cannot be put aside", error.strerror or "") from error


def _has_content(path: AnyPath) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def _begins_with(new: Path, old: Path) -> bool:
    with new.open("rb") as whole, old.open("rb") as start:
        parts = iter(lambda: start.read(MEGABYTE), b"")
        return all(whole.read(len(part)) == part for part in parts)
