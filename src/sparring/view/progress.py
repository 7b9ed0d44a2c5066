"""What the game remembers of its players beside their ghosts, kept as JSON in the data folder."""

from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import Field

from sparring.support.files import MEGABYTE
from sparring.support.stored import Stored, Strict, load_json

_Count = Annotated[int, Field(ge=0, le=10**9)]


class Milestone(Strict):
    """A ghost, just after it learned from a match."""

    minutes: float = Field(ge=0, le=10**9)
    habits: _Count


class GhostHistory(Strict):
    wins: _Count = 0
    losses: _Count = 0
    milestones: list[Milestone] = Field(default_factory=list)
    told: list[str] = Field(default_factory=list)
    """The habits that its owner has been told of."""
    fitted_minutes: float = Field(default=0, ge=0)
    """How much play it had when its policy was last fitted."""
    is_known_to_be_old: bool = False
    """Whether its owner has been told that it cannot be relearned."""
    pauses: dict[str, list[_Count]] = Field(default_factory=dict)
    """By a match's fingerprint, the rows on which learning was paused and resumed, in turn."""
    best_drills: dict[str, _Count] = Field(default_factory=dict)


class Progress(Stored):
    limit: ClassVar[int] = 16 * MEGABYTE
    knows_controls: bool = False
    beaten: dict[str, list[str]] = Field(default_factory=dict)
    """The rungs of the ladder that each player has beaten, by their folded name."""
    ghosts: dict[str, GhostHistory] = Field(default_factory=dict)
    """By the name of the ghost's file."""

    def of(self, ghost_file: Path) -> GhostHistory:
        return self.ghosts.setdefault(ghost_file.name, GhostHistory())


def load_progress(path: Path) -> Progress:
    return load_json(Progress, path, "not a valid record of progress")
