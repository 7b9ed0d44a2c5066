"""What a worker does with one file of a corpus."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import numpy as np

from sparring.corpus.entry import Identity, Refusal
from sparring.formats.reader import Reading, read_source
from sparring.formats.sources import Source
from sparring.game.entrant import Entrant
from sparring.game.program import MISSING
from sparring.game.recording import Fighter, Recording
from sparring.support.errors import FileError
from sparring.support.memo import Outcome

Job = TypeVar("Job")


def look_at(
    reading: Reading | None, keep: bool, split: bool, source: Source | FileError
) -> Outcome:
    """For each match, the fields of an `Entry` that follow its subject. Or else a refusal."""
    if isinstance(source, FileError):
        return Outcome(Refusal(*source.args), is_lasting=False)
    try:
        recording = read_source(source, reading or Reading())
    except FileError as error:
        # The system's own errors, such as a bad disk's, may not happen next time.
        return Outcome(Refusal(*error.args), not isinstance(error.__cause__, OSError))
    log = recording.fingerprint if split and recording.matches else None
    matches = recording.matches if log else (recording,)
    summaries = [
        (
            match.fingerprint,
            len(match),
            match.game,
            match.date,
            match.stage,
            tuple(map(_entrant, match.fighters)),
            frozenset(() if match.game else (n for f in match.fighters for n in f.columns)),
            match.warnings,
            match.opening,
            log,
        )
        for match in matches
    ]
    # A replay or a saved match names its game, and no profile changes how it is read.
    return Outcome(summaries, True, matches if keep else None, recording.game is None)


def matches_by_fingerprint(reading: Reading | None, source: Source) -> dict[str, Recording]:
    """Those of a log of several, or none if it can no longer be read."""
    with suppress(FileError):
        return {
            each.fingerprint: each for each in read_source(source, reading or Reading()).matches
        }
    return {}


def work_on(
    reading: Reading | None,
    function: Callable[[Recording, Job], object],
    item: tuple[Recording | Source | FileError, Identity, Job],
) -> Outcome:
    source, identity, job = item
    try:
        recording = (
            read_source(source, reading or Reading()) if isinstance(source, Source) else source
        )
    except FileError as error:
        recording = FileError(*error.args)  # the first one's traceback holds the file's bytes
    if isinstance(recording, FileError):
        return Outcome(recording, is_lasting=False)
    if (recording.fingerprint, [fighter.port for fighter in recording.fighters]) != identity:
        return Outcome(FileError(recording.file, "changed while being read"), is_lasting=False)
    return Outcome(function(recording, job))


def _entrant(fighter: Fighter) -> Entrant:
    number = MISSING
    if fighter.character is None and "character" in fighter.columns:
        column = fighter.columns["character"]
        known = column[fighter.present & np.isfinite(column)]
        numbers, frames = np.unique(known, return_counts=True)
        number = int(numbers[frames.argmax()]) if len(known) else MISSING
    names = fighter.code, fighter.name, fighter.tag
    return Entrant(fighter.port, fighter.character, *names, fighter.cpu, number)
