"""The recordings behind a call's paths: surveyed once, then worked through on every core.

The readers are imported only for a file that has to be read.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Sized
from functools import lru_cache, partial
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar

from sparring.corpus.entry import Entry, Identity, Refusal
from sparring.formats.sources import Source, close_archives, find_sources
from sparring.game.copies import is_start_of
from sparring.game.entrant import Entrant
from sparring.support.codec import digest
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath
from sparring.support.index import file_stamp
from sparring.support.listener import Listener
from sparring.support.memo import Memo, Outcome
from sparring.support.text import counted
from sparring.support.workers import Workers

if TYPE_CHECKING:
    from sparring.formats.reader import Reading
    from sparring.game.recording import Recording
    from sparring.profiles.profile import Profile

__all__ = ["Corpus", "Entrant", "Entry", "Paths", "as_list"]

Paths: TypeAlias = AnyPath | Iterable[AnyPath]
Result = TypeVar("Result")
Job = TypeVar("Job")
Sum = TypeVar("Sum")
_MANY_FILES = 500
"""From here on, processes are worth their start: threads wait for each other's Python."""
_KEPT_ROWS = 2_000_000
"""Fighters' frames held from the survey, about 200 MB, so that a small job unpacks only once."""
_OPEN_LOGS = 8
_NAMED_FILES = 20
"""After this many warnings about single files, the rest are only counted."""


def as_list(paths: Paths) -> list[AnyPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


class Corpus:
    """Use it in a `with` block, at whose end it reports what was skipped."""

    def __init__(
        self,
        paths: Paths,
        workers: int | None,
        listener: Listener | None,
        game: Profile | Reading | None = None,
        scheduler: str | None = None,
    ) -> None:
        self._reading = None if game is None else _reading_of(game)
        self.listener = listener or Listener()
        self._workers = Workers(workers, scheduler)
        self.workers = self._workers.count
        self._paths = as_list(paths)
        self._kept: dict[Entry, Recording] = {}
        self._skipped: Counter[str] = Counter()
        self.failures: list[FileError] = []
        self._warnings = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self._workers.close()
        close_archives()
        if self._skipped and error_type is None:
            report = self.listener.warn if self.failures else self.listener.note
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
        found = self._workers.map(
            partial(_look_at, self._reading, True, False), map(self._sendable, sources)
        )
        for entry, recording in self._entries(sources, [None] * len(sources), found):
            yield entry.source, recording

    def survey(self, keep: bool = True, split: bool = True) -> list[Entry]:
        """An entry for each match, or with no `split` each file. Only new files are read."""
        entries, room = [], _KEPT_ROWS if keep else 0
        sources = list(find_sources(self._paths))
        subjects = list(map(_subject, sources))
        memo = self._memo(("survey", split), subjects, (Entrant, Refusal))
        found = memo.map(
            self._workers,
            partial(_look_at, self._reading, self._workers.share_memory, split),
            lambda number: self._sendable(sources[number]),
        )
        for entry, recording in self._entries(sources, subjects, found):
            entries.append(entry)
            if recording is not None:
                room -= entry.frames * len(entry.entrants)
                if room >= 0 or len(sources) == 1:  # the only one may be a pipe
                    self._kept[entry] = recording
        return entries

    def _entries(
        self,
        sources: Sequence[Source | FileError],
        subjects: Sequence[str | None],
        found: Iterator[Outcome],
    ) -> Iterator[tuple[Entry, Any]]:
        for source, subject, (summary, _, matches, _) in zip(
            sources, subjects, self._with_progress("Reading", found, sources), strict=True
        ):
            if isinstance(summary, Refusal):
                if len(sources) == 1:
                    raise FileError(*summary)
                self._fail(FileError(*summary))
            elif isinstance(source, Source):
                for number, facts in enumerate(summary):
                    own = subject and f"{subject} {number}/{len(summary)}"
                    entry = Entry(source, own, *facts)
                    for warning in entry.warnings:
                        self._warn(f"{source.name}: {warning}")
                    yield entry, matches and matches[number]
        if len(self.failures) == len(sources):
            names = ", ".join(map(str, self._paths[:3])) + (" and so on" * (len(self._paths) > 3))
            raise self.nothing_left(f"no recordings in {names}" if names else "no paths were given")

    def distinct(self, entries: Iterable[Entry]) -> list[Entry]:
        """The longest copy of each game."""
        longest: dict[str, Entry] = {}
        for entry in entries:
            rival = longest.setdefault(entry.fingerprint, entry)
            if rival is not entry:
                longest[entry.fingerprint] = max(rival, entry, key=lambda copy: copy.frames)
                self.skip("with the same game as another file")
        # In this order, whatever another begins with comes just before it.
        ordered = sorted(longest.values(), key=lambda entry: (entry.opening, entry.frames))
        for start in (short for short, long in pairwise(ordered) if is_start_of(short, long)):
            del longest[start.fingerprint]
            self.skip("with the same game as another file")
        return list(longest.values())

    def spread(
        self,
        task: str,
        jobs: Mapping[Entry, Job],
        function: Callable[[Recording, Job], Result],
        remember: Iterable[type] | None = None,
    ) -> Iterator[Result]:
        """Call `function` with each entry's recording and job, and give its results in order.

        It may run in another process, so it must be a module's own function, or a `partial` of one.

        To keep the results in the index, give as `remember` the dataclasses and named tuples that
        they hold. They are reused only for the same file, job and function, which includes every
        value that the function is bound to. So it must depend on nothing else.
        """
        return (result for _, result in self.spread_by_entry(task, jobs, function, remember))

    def spread_by_entry(
        self,
        task: str,
        jobs: Mapping[Entry, Job],
        function: Callable[[Recording, Job], Result],
        remember: Iterable[type] | None = None,
    ) -> Iterator[tuple[Entry, Result]]:
        """Like `spread`, with each result's entry."""
        outcomes = zip(self._outcomes(task, jobs, function, remember), jobs, strict=True)
        return ((entry, value) for value, entry in outcomes if not isinstance(value, FileError))

    def add_up(
        self,
        task: str,
        blocks: Sequence[Mapping[Entry, Job]],
        function: Callable[[Recording, Job], Result],
        fold: Callable[[list[Result]], Sum],
        remember: Collection[type],
        known: Mapping[Entry, Result] = {},
    ) -> list[Sum]:
        """`fold` of each block's results, which are as for `spread`. Some may be `known` already.

        The index keeps each block's sum too, so an unchanged block costs little, however large.
        """

        def results(jobs: Mapping[Entry, Job]) -> Iterator[Any]:
            unknown = {entry: job for entry, job in jobs.items() if entry not in known}
            fresh = self._outcomes(task, unknown, function, remember)
            return (known[entry] if entry in known else next(fresh) for entry in jobs)

        def summed(found: list[Any]) -> Outcome:
            read = [result for result in found if not isinstance(result, FileError)]
            return Outcome(fold(read) if read else None, len(read) == len(found))

        def item(number: int) -> list[Any]:
            source = stream if number in memo.missing else results(blocks[number])
            return list(islice(source, len(blocks[number])))

        subjects = [
            digest([(entry.subject, job) for entry, job in block.items()]).hex()
            if all(entry.subject for entry in block)
            else None
            for block in blocks
        ]
        memo = Memo((function, fold), self._reading, subjects, remember)
        stream = results({e: job for n in memo.missing for e, job in blocks[n].items()})
        sums = [outcome.value for outcome in memo.map(Workers(1), summed, item)]
        return [each for each in sums if each is not None]

    def _outcomes(
        self,
        task: str,
        jobs: Mapping[Entry, Job],
        function: Callable[[Recording, Job], Result],
        remember: Iterable[type] | None,
    ) -> Iterator[Any]:
        """Each job's result, or the error that it is skipped for."""
        from sparring.corpus.file_work import matches_by_fingerprint, work_on

        work, entries = partial(work_on, self._reading, function), list(jobs)
        subjects = [
            None if remember is None or e.subject is None else e.subject + digest(job).hex()
            for e, job in jobs.items()
        ]

        matches_of = lru_cache(_OPEN_LOGS)(partial(matches_by_fingerprint, self._reading))

        def item(number: int) -> tuple[Recording | Source | FileError, Identity, Job]:
            recording = self._kept.get(entry := entries[number])
            if recording is None and entry.log:  # read here, and not again for each of its matches
                recording = matches_of(entry.source).get(entry.fingerprint)
            return recording or self._sendable(entry.source), entry.identity, jobs[entry]

        memo = self._memo(work, subjects, remember or (), compress=True)
        for outcome in self._with_progress(task, memo.map(self._workers, work, item), jobs):
            if isinstance(outcome.value, FileError):
                self._fail(outcome.value)
            yield outcome.value

    def _memo(
        self,
        purpose: object,
        subjects: Sequence[str | None],
        classes: Iterable[type],
        compress: bool = False,
    ) -> Memo:
        memo = Memo(purpose, self._reading, subjects, classes, compress)
        if len(memo.missing) >= _MANY_FILES:
            self._workers.use_processes()
        return memo

    def _sendable(self, source: Source | FileError) -> Source | FileError:
        from sparring.formats.reader import carried

        return (
            carried(source) if self._workers.is_cluster and isinstance(source, Source) else source
        )

    def _with_progress(
        self, task: str, results: Iterator[Result], items: Sized
    ) -> Iterator[Result]:
        self.listener.progress(task, 0, len(items))
        for done, result in enumerate(results, 1):
            self.listener.progress(task, done, len(items))
            yield result

    def _fail(self, error: FileError) -> None:
        self.failures.append(error)
        self.skip(error.cause)
        self._warn(f"skipping {error}")

    def _warn(self, message: str) -> None:
        self._warnings += 1
        if self._warnings <= _NAMED_FILES:
            self.listener.warn(message)
        elif self._warnings == _NAMED_FILES + 1:
            self.listener.warn("more files have problems; they are not listed one by one")


def _subject(source: Source | FileError) -> str | None:
    """The name is part of it, as it is in messages and results, and can give a replay's date."""
    if isinstance(source, FileError) or source.scratch:  # it is unpacked anew for each run
        return None
    stamp = file_stamp(source.path)
    return stamp and f"{stamp} {getattr(source.member, 'header_offset', '')} {source.name}"


def _reading_of(game: Profile | Reading) -> Reading:
    from sparring.formats.reader import Reading

    return game if isinstance(game, Reading) else Reading.of(game)


def _look_at(
    reading: Reading | None, keep: bool, split: bool, source: Source | FileError
) -> Outcome:
    from sparring.corpus.file_work import look_at

    return look_at(reading, keep, split, source)
