"""Everything that Sparring knows about one game, in the form that ghosts store."""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from sparring.core.program import MISSING, Frozen, Int32, Program, first_step_register

MAX_MOVES = 512
MAX_FEATURES = 256
ANY_CHARACTER = MISSING
OTHER_MOVE = "other"
"""The move of every state that a profile does not list."""

Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f\x7f]+$")]
Kind = Literal["chosen", "passive", "forced", "shared"]
Stance = Literal["normal", "attacking", "blocking", "dizzy", "damaged", "invulnerable"]
Unit = Literal["amount", "count", "code"]
"""An amount has fractions, a count is a whole number, and a code has no order."""
STANCES: tuple[Stance, ...] = get_args(Stance)
PROJECTILE_FIELDS: dict[str, Unit] = {
    "projectiles": "count",
    "projectile_x": "amount",
    "projectile_y": "amount",
}
"""Fields made from a recording's projectiles: a fighter's count, and the one nearest the foe."""


class Move(Frozen):
    """An animation set, in the ghost paper's words. Forced moves are its exception sets."""

    name: Name
    kind: Kind
    short: int = Field(ge=0, le=10_000)
    """A run of this many frames or fewer is passed over."""
    becomes: tuple[int, ...] = Field(default=(), max_length=MAX_MOVES)
    """For shared frames, the moves that they may turn out to have begun."""


class Character(Frozen):
    name: Name
    id: Int32
    aliases: tuple[Name, ...] = ()


class Feature(Frozen):
    """One fact of a situation."""

    name: Name
    slot: int = Field(ge=0)
    """The program's register that holds it."""
    unit: Unit
    labels: tuple[Name, ...] = Field(default=(), max_length=4096)
    """Words for the values 0, 1, 2 and so on, if it can take no others."""


class Profile(Frozen):
    """A checked and compiled game profile. It is written as TOML: see docs/profiles.md."""

    name: Name
    frame_rate: int = Field(ge=1, le=1000)
    first_frame: Int32
    """Decisions before this frame number are not learned."""
    resolution: int = Field(ge=1, le=100_000)
    """Amounts are multiplied by this to make them integers."""
    fields: tuple[tuple[Name, Unit], ...] = Field(max_length=64)
    moves: tuple[Move, ...] = Field(min_length=2, max_length=MAX_MOVES)
    """The last is `other`."""
    states: tuple[tuple[Int32, Int32, Int32, int], ...] = Field(max_length=100_000)
    """The animation set database: character, first state, last state and move, in order."""
    characters: tuple[Character, ...] = Field(max_length=1024)
    stages: tuple[Name, ...] = Field(max_length=1024)
    held_items: tuple[Int32, ...] = Field(max_length=4096)
    """Kinds of item that a source lists among the projectiles, though they are none."""
    program: Program
    features: tuple[Feature, ...] = Field(max_length=MAX_FEATURES)
    base: tuple[int, ...] = Field(min_length=1, max_length=MAX_FEATURES)
    """What a base reads. This, `habits` and `classic` hold indexes into `features`."""
    habits: tuple[tuple[int, ...], ...] = Field(min_length=1, max_length=16)
    habit_prior: int = Field(ge=1, le=1000)
    """How many uses of a move it takes for a habit to weigh as much as the base."""
    classic: tuple[tuple[int, Annotated[int, Field(ge=1, le=32)]], ...] = Field(min_length=1)
    """Feature and width in bits, from the lowest bit of the classic situation up."""

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The names of the chosen moves. Labels and probabilities are in this order."""
        return tuple(move.name for move in self.moves if move.kind == "chosen")

    @cached_property
    def habit_features(self) -> tuple[int, ...]:
        """Each feature that any habit's context uses, once."""
        return tuple(dict.fromkeys(feature for context in self.habits for feature in context))

    @property
    def cell_count(self) -> int:
        """In how many ways the habits' features can combine. Each may also be missing."""
        return math.prod(len(self.features[f].labels) + 1 for f in self.habit_features)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if [name for name, _ in self.fields[:2]] != ["state", "character"]:
            raise ValueError("the first fields must be state and character")
        if self.program.first_register != first_step_register(len(self.fields)):
            raise ValueError("the program does not fit the fields")
        if not self.choices:
            raise ValueError("no move is chosen, so there is nothing to learn")
        if len({move.name for move in self.moves}) < len(self.moves):
            raise ValueError("two moves have one name")
        _check_indexes("move", (row[3] for row in self.states), len(self.moves))
        _check_indexes("move", (m for move in self.moves for m in move.becomes), len(self.moves))
        _check_indexes("register", (f.slot for f in self.features), self.program.register_count)
        used = (*self.base, *self.habit_features, *(feature for feature, _ in self.classic))
        _check_indexes("feature", used, len(self.features))
        if any((a[0], a[2]) >= (b[0], b[1]) for a, b in pairwise(self.states)):
            raise ValueError("states overlap or are out of order")
        if sum(bits for _, bits in self.classic) > 32:
            raise ValueError("the classic situation takes more than 32 bits")
        if self.cell_count * MAX_MOVES >= 2**63:
            raise ValueError("the habits' features have too many combinations")
        return self


def _check_indexes(what: str, indexes: Iterable[int], count: int) -> None:
    if not all(0 <= index < count for index in indexes):
        raise ValueError(f"it refers to a {what} that does not exist")
