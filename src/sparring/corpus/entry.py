"""What a survey keeps of each file. It needs no NumPy, so that the index answers quickly."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from sparring.formats.sources import Source
from sparring.game.entrant import Entrant

Identity: TypeAlias = tuple[str, list[int]]
"""A game's fingerprint, and the ports of its fighters."""


@dataclass(eq=False, slots=True)
class Entry:
    """What the survey keeps of every recording."""

    source: Source
    subject: str | None
    """What the index knows this very content by, if it can be sure."""
    fingerprint: str
    frames: int
    game: str | None
    date: str | None
    stage: str | None
    entrants: tuple[Entrant, ...]
    columns: frozenset[str]
    """Of a log that does not name its game."""
    warnings: tuple[str, ...]
    opening: str
    """See `Recording.opening`."""
    log: str | None
    """The fingerprint of the whole log, if this is one of several matches in it."""

    @property
    def identity(self) -> Identity:
        return self.fingerprint, [entrant.port for entrant in self.entrants]


class Refusal(NamedTuple):
    """A FileError's arguments, in a form that the index can hold."""

    file: str
    cause: str
    detail: str
    place: str
