"""The recordings behind a call's paths: surveyed once, then worked through on every core."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias, TypeVar

import numpy as np

from sparring.core.errors import FileError, SparringError
from sparring.core.files import AnyPath
from sparring.core.listener import Listener
from sparring.core.parallel import ordered_map, worker_count
from sparring.core.program import MISSING
from sparring.core.recording import Fighter, Recording
from sparring.core.text import counted
from sparring.formats.reading import Reading, read_source
from sparring.core.profile import Profile
from sparring.formats.sources import Source, find_sources

Paths: TypeAlias = AnyPath | Iterable[AnyPath]
Result = TypeVar("Result")
_KEPT_ROWS = 2_000_000
"""Fighters' frames held from the survey, about 200 MB, so that a small job unpacks only once."""
_NAMED_FILES = 20
"""After this many warnings about single files, the rest are only counted."""


@dataclass(frozen=True)
class Entrant:
    """A fighter without their columns."""

    port: int
    character: str | None
    code: str | None
    name: str | None
    tag: str | None
    cpu: bool
    character_id: int = MISSING
    """Where a source numbers its characters but has no names for them, which a profile has."""

    @classmethod
    def of(cls, fighter: Fighter) -> Self:
        number = MISSING
        if fighter.character is None and "character" in fighter.columns:
            numbers, frames = np.unique(
                fighter.columns["character"][fighter.present], return_counts=True
            )
            number = int(numbers[frames.argmax()])
        names = fighter.code, fighter.name, fighter.tag
        return cls(fighter.port, fighter.character, *names, fighter.cpu, number)

    @property
    def person(self) -> str | None:
        """The surest name that they have."""
        return self.code or self.name or self.tag


@dataclass(frozen=True, eq=False)
class Entry:
    """What the survey keeps of every recording."""

    source: Source
    fingerprint: str
    frames: int
    game: str | None
    date: str | None
    stage: str | None
    entrants: tuple[Entrant, ...]
    columns: frozenset[str]


def as_list(paths: Paths) -> list[AnyPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


class Library:
    """Use it in a `with` block, at whose end it reports what was skipped."""

    def __init__(self, paths: Paths, workers: int | None, listener: Listener | None, game: Profile | Reading | None = None) -> None:
        self._reading = game if isinstance(game, Reading) else Reading.of(game)
        self.listener = listener or Listener()
        self.workers = worker_count(workers)
        self._paths = as_list(paths)
        self._kept: dict[Entry, Recording] = {}
        self._skipped: Counter[str] = Counter()
        self._failures = 0
        self._warnings = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if self._skipped and error_type is None:
            report = self.listener.warn if self._failures else self.listener.note
            report(f"skipped {self.skipped()}")

    def skip(self, cause: str) -> None:
        self._skipped[cause] += 1

    def skipped(self) -> str:
        causes = "; ".join(f"{count:,} {cause}" for cause, count in self._skipped.most_common())
        return f"{counted(self._skipped.total(), 'file')}: {causes}"

    def nothing_left(self, problem: str, advice: str = "") -> SparringError:
        causes = f" (skipped {self.skipped()})" if self._skipped else ""
        return SparringError(problem + causes + advice)

    def read(self) -> Iterator[tuple[Source, Recording]]:
        """Each recording that can be read. If none can, that is an error."""
        sources = list(find_sources(self._paths))
        results = self._with_progress("Reading", ordered_map(self._read, sources, self.workers), sources)
        for source, result in zip(sources, results, strict=True):
            if isinstance(result, FileError):
                if len(sources) == 1:
                    raise result
                self._fail(result)
            elif isinstance(source, Source):
                for warning in result.warnings:
                    self._warn(f"{result.file}: {warning}")
                yield source, result
        if self._failures == len(sources):
            names = ", ".join(map(str, self._paths[:3])) + (" and so on" * (len(self._paths) > 3))
            raise self.nothing_left(f"no recordings in {names}" if names else "no paths were given")

    def survey(self, keep: bool = True) -> list[Entry]:
        entries = []
        room = _KEPT_ROWS if keep else 0
        for source, recording in self.read():
            entrants = tuple(map(Entrant.of, recording.fighters))
            entry = Entry(
                source,
                recording.fingerprint,
                len(recording),
                recording.game,
                recording.date,
                recording.stage,
                entrants,
                frozenset(name for fighter in recording.fighters for name in fighter.columns),
            )
            entries.append(entry)
            room -= len(recording) * len(entrants)
            if room >= 0 or len(entries) == 1:  # the only one may be a pipe, which reads once
                self._kept[entry] = recording
        return entries

    def distinct(self, entries: Iterable[Entry]) -> list[Entry]:
        """The longest copy of each game."""
        longest: dict[str, Entry] = {}
        for entry in entries:
            rival = longest.setdefault(entry.fingerprint, entry)
            if rival is not entry:
                longest[entry.fingerprint] = max(rival, entry, key=lambda copy: copy.frames)
                self.skip("with the same game as another file")
        return list(longest.values())

    def work(
        self, task: str, entries: Sequence[Entry], function: Callable[[Entry, Recording], Result]
    ) -> Iterator[Result]:
        """Call `function` on other threads, and give its results in order."""

        def run(entry: Entry) -> Result | FileError:
            recording = self._kept[entry] if entry in self._kept else self._read(entry.source)
            if isinstance(recording, FileError):
                return recording
            ports = [fighter.port for fighter in recording.fighters]
            if recording.fingerprint != entry.fingerprint or ports != [
                e.port for e in entry.entrants
            ]:
                return FileError(recording.file, "changed while being read")
            return function(entry, recording)

        for result in self._with_progress(task, ordered_map(run, entries, self.workers), entries):
            if isinstance(result, FileError):
                self._fail(result)
            else:
                yield result

    def _with_progress(
        self, task: str, results: Iterator[Result], items: Sequence[object]
    ) -> Iterator[Result]:
        self.listener.progress(task, 0, len(items))
        for done, result in enumerate(results, 1):
            self.listener.progress(task, done, len(items))
            yield result

    def _fail(self, error: FileError) -> None:
        self._failures += 1
        self.skip(error.cause)
        self._warn(f"skipping {error}")

    def _warn(self, message: str) -> None:
        self._warnings += 1
        if self._warnings <= _NAMED_FILES:
            self.listener.warn(message)
        elif self._warnings == _NAMED_FILES + 1:
            self.listener.warn("more files have problems; they are not listed one by one")

    def _read(self, source: Source | FileError) -> Recording | FileError:
        try:
            return source if isinstance(source, FileError) else read_source(source, self._reading)
        except FileError as error:
            # A fresh one, as the traceback would keep the file's bytes alive.
            return FileError(*error.args)
