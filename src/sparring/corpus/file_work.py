"""What a worker does with one file of a corpus."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from sparring.corpus.entry import Entrant, Identity, Refusal
from sparring.formats.reader import Reading, read_source
from sparring.formats.sources import Source
from sparring.game.program import MISSING
from sparring.game.recording import Fighter, Recording
from sparring.support.errors import FileError
from sparring.support.memo import Outcome

Job = TypeVar("Job")


def look_at(reading: Reading | None, keep: bool, source: Source | FileError) -> Outcome:
    """The fields of an `Entry` that follow its subject, or a refusal."""
    if isinstance(source, FileError):
        return Outcome(Refusal(*source.args), is_lasting=False)
    try:
        recording = read_source(source, reading or Reading())
    except FileError as error:
        # The system's own errors, such as a bad disk's, may not happen next time.
        return Outcome(Refusal(*error.args), not isinstance(error.__cause__, OSError))
    summary = (
        recording.fingerprint,
        len(recording),
        recording.game,
        recording.date,
        recording.stage,
        tuple(map(_entrant, recording.fighters)),
        frozenset(name for fighter in recording.fighters for name in fighter.columns),
        recording.warnings,
        recording.opening,
        None,
    )
    # A replay or a saved match names its game, and no profile changes how it is read.
    return Outcome(summary, True, recording if keep else None, recording.game is None)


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
