"""What a fighter chose, when, and what they could see as they chose it."""

from dataclasses import dataclass

from sparring.support.compiled import Ints


@dataclass(frozen=True)
class Decision:
    """One choice. The last two fields are a ghost's opinion of it, if one was asked."""

    file: str
    frame: int
    move: str
    situation: dict[str, int | None]
    """The profile's features on the frame before. None is missing; amounts are scaled."""
    predicted: str | None = None
    probability: float | None = None
    """That of the move really made."""


@dataclass(frozen=True, eq=False)
class Decisions:
    """One fighter's decisions in one match, as the flat integer columns that learners take."""

    frames: Ints
    situations: Ints
    """A row per decision and a column per feature."""
    moves: Ints
    """Indexes into the profile's `choices`."""

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, rows: slice | Ints) -> "Decisions":
        return Decisions(self.frames[rows], self.situations[rows], self.moves[rows])
