"""One match, as columns."""

import hashlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sparring.game.frame import PLACE, Frame

Columns: TypeAlias = Mapping[str, NDArray[Any]]
_TELLING = ("state", "x", "y")
"""The columns by which one match is told from another."""
PARTNER = "partner_"
"""A column with this before its name is of a second body that the same player controls."""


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
    timer: int | None = None
    """The seconds that the game's clock counts down from, or 0 if it does not count down."""
    quit_by: int | None = None
    """If the match was given up: the port that quit, or 0 if that is not known."""
    is_match: bool = True
    """False for a mode with no real opponent, such as Melee's Home-Run Contest."""
    matches: tuple["Recording", ...] = field(default=(), repr=False)
    """Each match by itself, if this is a log of several."""
    setup: bytes = field(default=b"", repr=False)
    """What else tells it from a match that begins alike, such as a replay's random seed."""

    def __len__(self) -> int:
        return len(self.frames)

    @cached_property
    def opening(self) -> str:
        """A log that grows gets another fingerprint, but this only gets longer.

        It is a byte of a running checksum, in hexadecimal, for each time that the rows have grown
        by a quarter. Two games whose fighters stand idle at first differ only in their seeds.
        """
        tracks = [f.columns[name] for f in self.fighters for name in _TELLING if name in f.columns]
        with np.errstate(all="ignore"):  # a damaged file can hold any float
            table = np.stack([self.frames, *tracks], axis=1, dtype="<f4", casting="unsafe")
        seed = self.setup if self.seed is None else str(self.seed).encode()
        marks, start, stop, checksum = bytearray(), 0, 16, zlib.crc32(seed)
        while stop <= len(table):
            checksum = zlib.crc32(table[start:stop].data, checksum)
            marks.append(checksum & 0xFF)
            start, stop = stop, stop + stop // 4
        return marks.hex()

    def fighter(self, port: int) -> Fighter:
        for fighter in self.fighters:
            if fighter.port == port:
                return fighter
        raise KeyError(f"nobody is on port {port}")

    def enemies_of(self, port: int) -> list[Fighter]:
        own = self.fighter(port)
        others = [fighter for fighter in self.fighters if fighter is not own]
        return [fighter for fighter in others if own.team is None or fighter.team != own.team]

    def teammates_of(self, port: int) -> list[Fighter]:
        """In the order of their ports."""
        others = {*self.fighters} - {self.fighter(port), *self.enemies_of(port)}
        return sorted(others, key=lambda fighter: fighter.port)

    def nearest_enemy(self, port: int) -> NDArray[np.intp]:
        """On each row, an index into `enemies_of`: the one whom `Frame.opponent` gives."""
        own, enemies = self.fighter(port), self.enemies_of(port)
        if len(enemies) < 2:
            return np.zeros(len(self), np.intp)
        distances = np.zeros((len(enemies), len(self)))
        with np.errstate(all="ignore"):  # a damaged file can hold any float
            for distance, enemy in zip(distances, enemies, strict=True):
                for axis in PLACE:
                    if axis in own.columns and axis in enemy.columns:
                        gaps = enemy.columns[axis] - own.columns[axis].astype(float)
                        distance += np.where(own.present, gaps * gaps, 0)
                distance[:] = np.where(enemy.present, np.fmin(distance, 1e300), np.inf)
        return np.asarray(distances.argmin(axis=0))

    def opponent_of(self, port: int) -> Fighter:
        """The enemy who is nearest on the most frames."""
        enemies = self.enemies_of(port) or [f for f in self.fighters if f.port != port]
        return enemies[np.bincount(self.nearest_enemy(port), minlength=1).argmax()]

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
        return replace(
            self, frames=self.frames[rows], fighters=fighters, projectiles=items, matches=()
        )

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
            stage=self.stage,
            teams={f.port: f.team for f in self.fighters if f.team is not None},
            projectiles=self._projectiles_at(row % len(self)),
        )

    def _projectiles_at(self, row: int) -> list[dict[str, Any]] | None:
        if (items := self.projectiles) is None or "owner" not in items:
            return None
        return [
            {name: column[at].item() for name, column in items.items() if name != "row"}
            for at in range(*np.searchsorted(items["row"], (row, row + 1)))
        ]


def _cut(columns: Columns, rows: slice) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def fingerprint(fighters: Sequence[Fighter], rows: int, setup: bytes = b"") -> str:
    """Name a match by how it was set up and what the fighters did in its first `rows` rows."""
    digest = hashlib.sha256(setup)
    for fighter in fighters:
        for name in _TELLING:
            if name in fighter.columns:
                digest.update(fighter.columns[name][:rows].astype("<f4", "C", copy=False).data)
    return digest.hexdigest()[:16]
