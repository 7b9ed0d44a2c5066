"""One match, as columns."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Columns: TypeAlias = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Fighter:
    """One side of a match. Every column has a row for each frame of the recording.

    A field that the source lacks has no column. Rows where `present` is false mean nothing.
    """

    port: int
    present: NDArray[np.bool_] = field(repr=False)
    columns: Columns = field(repr=False)
    """What the game showed: `state`, `x`, `y` and whatever else the source has."""
    inputs: Columns = field(default_factory=dict, repr=False)
    """What the controller said. Kept apart, so that no feature can read it by accident."""
    character: str | None = None
    """The one played for the most frames, if the fighter changed character."""
    code: str | None = None
    name: str | None = None
    tag: str | None = None
    team: int | None = None
    cpu: bool = False


@dataclass(frozen=True)
class Frame:
    """One row of a recording: the columns and inputs of each fighter present, by port."""

    number: int
    fighters: Mapping[int, Mapping[str, Any]]
    port: int = 1
    """Whose view it is, when an agent is given it."""

    @property
    def own(self) -> Mapping[str, Any]:
        return self.fighters[self.port]

    @property
    def opponent(self) -> Mapping[str, Any]:
        """The other fighter of a one-on-one match between ports 1 and 2."""
        return self.fighters[3 - self.port]


@dataclass(frozen=True, eq=False)
class Recording:
    """One match between any number of fighters."""

    file: str
    frames: NDArray[np.int32] = field(repr=False)
    """The game's own number for each row."""
    fighters: tuple[Fighter, ...]
    fingerprint: str
    """Equal for two copies of one match, even if their bytes differ."""
    projectiles: Columns | None = field(default=None, repr=False)
    """A row per projectile and frame, in order: `row`, `x` and, if known, `owner` (a port, or 0
    for nobody), `kind`, `y` and more. None where the source does not record them."""
    game: str | None = None
    """The name of the game's profile, where the source says."""
    version: str | None = None
    stage: str | None = None
    date: str | None = None
    warnings: tuple[str, ...] = ()
    seed: int | None = None
    """This and the winner (a port, or 0 for a draw) are known of matches that Sparring ran."""
    winner: int | None = None

    def __len__(self) -> int:
        return len(self.frames)

    def fighter(self, port: int) -> Fighter:
        for fighter in self.fighters:
            if fighter.port == port:
                return fighter
        raise KeyError(f"nobody is on port {port}")

    def opponent_of(self, port: int) -> Fighter:
        """The first fighter who is not on their side."""
        own = self.fighter(port)
        others = [fighter for fighter in self.fighters if fighter is not own]
        return next((f for f in others if own.team is None or f.team != own.team), others[0])

    def part(self, rows: slice) -> "Recording":
        """Some consecutive rows, as a match of their own."""
        start, stop, _ = rows.indices(len(self))
        fighters = tuple(
            replace(
                f,
                present=f.present[rows],
                columns=_cut(f.columns, rows),
                inputs=_cut(f.inputs, rows),
            )
            for f in self.fighters
        )
        items = self.projectiles
        if items is not None:
            items = _cut(items, slice(*np.searchsorted(items["row"], (start, stop))))
            items = {**items, "row": items["row"] - start}
        return replace(self, frames=self.frames[rows], fighters=fighters, projectiles=items)

    def frame(self, row: int) -> Frame:
        return Frame(
            int(self.frames[row]),
            {
                fighter.port: {
                    name: column[row].item()
                    for name, column in {**fighter.columns, **fighter.inputs}.items()
                }
                for fighter in self.fighters
                if fighter.present[row]
            },
        )


def _cut(columns: Columns, rows: slice) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def vitality(fighter: Mapping[str, Any]) -> int:
    """Of one frame's fighter. It falls when they are hurt, even where the game counts upward."""
    return round(float(fighter["health"] if "health" in fighter else -fighter.get("percent", 0)))


def fingerprint(fighters: Sequence[Fighter], rows: int, setup: bytes = b"") -> str:
    """Name a match by how it was set up and what the fighters did in its first `rows` rows."""
    digest = hashlib.sha256(setup)
    for fighter in fighters:
        for name in ("state", "x", "y"):
            if name in fighter.columns:
                digest.update(fighter.columns[name][:rows].astype("<f4").tobytes())
    return digest.hexdigest()[:16]
