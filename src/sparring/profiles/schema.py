"""The shape of a profile's TOML file. docs/profiles.md describes each key."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sparring.core.layout import Text
from sparring.core.profile import (
    MAX_BUTTONS,
    MAX_FEATURES,
    MAX_MOVES,
    Guard,
    Height,
    Kind,
    Name,
    Role,
    Size,
    Stance,
    Unit,
)
from sparring.core.program import LARGEST, Int32

FORMAT = 1
_RANGE = re.compile(r"(-?[0-9]{1,10})(?:-([0-9]{1,10}))?")


def _ranges(value: Any) -> list[tuple[int, int]]:
    """Read 14, "14 29-34" or [14, "29-34"]."""
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    ranges = []
    for word in re.sub(r" ?- ", "-", " ".join(text.replace(",", " ").split())).split():
        match = _RANGE.fullmatch(word)
        if not match or not -LARGEST <= int(match[1]) <= int(match[2] or match[1]) <= LARGEST:
            raise ValueError(f"{word[:40]!r} is not a number or a range such as 29-34")
        ranges.append((int(match[1]), int(match[2] or match[1])))
    return ranges


Ranges = Annotated[list[tuple[int, int]], BeforeValidator(_ranges)]
Identifier = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Length = Annotated[float, Field(ge=-20_000, le=20_000)]
Frames = Annotated[int, Field(ge=0, le=10_000)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class MoveTable(_Table):
    states: Ranges = []
    named: list[Name] = []
    kind: Kind = "chosen"
    stance: Stance = "normal"
    short: Frames | None = None
    id: Int32 | None = None
    becomes: list[Name] = []
    recipe: str = Field(default="", max_length=400)
    height: Height | None = None
    special: bool = False
    guard: Guard | None = None
    reach: Length | None = None
    role: Role | None = None


class CharacterTable(_Table):
    id: Int32
    aliases: list[Name] = []
    moves: dict[Name, Ranges] = {}


class FeatureTable(_Table):
    value: str = Field(max_length=1000)
    labels: list[Name] = []


def _feature(value: Any) -> Any:
    return {"value": value} if isinstance(value, str) else value


class PlanTable(_Table):
    base: list[Identifier] = Field(min_length=1)
    habits: list[list[Identifier]] = Field(min_length=1, max_length=16)
    habit_prior: int = Field(6, ge=1, le=1000)
    overall_prior: float | None = Field(None, ge=0.01, le=1000)
    size: Size = "large"


class LearningTable(PlanTable):
    classic: dict[Identifier, Annotated[int, Field(ge=1, le=32)]] = Field(min_length=1)


class PlayTable(_Table):
    buttons: list[Identifier] = Field(min_length=1, max_length=MAX_BUTTONS)
    delay: int = Field(10, ge=0, le=60)
    short: int = Field(5, ge=0, le=12)
    active: Identifier | None = None
    takes: list[Identifier] = Field([], max_length=8)
    ranges: list[Length] | None = Field(None, min_length=3, max_length=3)
    ground: Length = 0
    when: PlanTable | None = None
    what: PlanTable | None = None


Features = dict[Identifier, Annotated[FeatureTable, BeforeValidator(_feature)]]
Words = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^[^\x00-\x1f\x7f]+$")]
Line = Annotated[str, Field(max_length=1000)]
Aspect = Literal["moves", "strings", "pace", "spacing", "guarding", "combos"]


class TechniqueTable(_Table):
    key: bool = False
    when: Identifier | None = None
    options: dict[Words, Line | list[Line]] = Field(min_length=1, max_length=32)


class ReportTable(_Table):
    fields: dict[Identifier, Unit] = {}
    features: Features = {}
    words: dict[Name, Words] = {}
    situations: dict[Words, Line] = {}
    techniques: dict[Words, TechniqueTable] = Field(default={}, max_length=64)
    distance: Identifier | None = None
    damage: Identifier | None = None
    clock: Annotated[int, Field(ge=1, le=100_000)] | None = None
    stranger: dict[Aspect, Annotated[float, Field(gt=0)]] = {}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Columns = Annotated[list[Text], BeforeValidator(_listed), Field(min_length=1, max_length=8)]


class LogTable(_Table):
    columns: dict[Identifier, Columns] = Field(default={}, max_length=64)
    inputs: dict[Identifier, Columns] = Field(default={}, max_length=4 + MAX_BUTTONS)
    limits: dict[Identifier, Annotated[list[float], Field(min_length=2, max_length=2)]] = {}
    frame: Text | None = None
    port: Text | None = None
    name: Columns | None = None
    round: Text | None = None
    countdown: Text | None = None
    only_if: Columns | None = None
    unless: Columns | None = None
    header: list[Text] = []
    pattern: str | None = None
    decimal: Literal[".", ","] | None = None


class MotionTable(_Table):
    states: list[Int32] = [0]
    ground: float = 0
    presses: bool = False


class StandardTable(_Table):
    walls: Annotated[list[float], Field(min_length=2, max_length=2)] | None = None
    distances: list[float] = Field(default=[], max_length=15)
    heights: list[float] = Field(default=[], max_length=3)


class RamTable(_Table):
    address: Annotated[
        list[Annotated[int, Field(ge=0, lt=2**32)]],
        BeforeValidator(_listed),
        Field(min_length=1, max_length=2),
    ]
    width: Literal[1, 2, 4] = 1
    signed: bool = False
    order: Literal["little", "big"] = "little"
    scale: float = 1
    offset: float = 0


class ConditionTable(RamTable):
    between: list[float] = Field(min_length=2, max_length=2)


class EmulatorTable(_Table):
    buttons: dict[Identifier, Name] = Field(min_length=1, max_length=MAX_BUTTONS)
    fighting: list[ConditionTable] = Field(default=[], max_length=8)
    ram: dict[Identifier, RamTable] = Field(min_length=1, max_length=32)


class ProfileFile(_Table):
    format: int = Field(FORMAT, ge=1)
    name: Name
    frame_rate: int = Field(60, ge=1, le=1000)
    first_frame: Int32 = 0
    resolution: int = Field(100, ge=1, le=100_000)
    short: Frames = 0
    held_items: list[Int32] = []
    fields: dict[Identifier, Unit] = Field({}, max_length=60)
    moves: dict[Name, MoveTable] = Field({}, max_length=MAX_MOVES - 1)
    characters: dict[Name, CharacterTable] = {}
    stages: dict[Name, dict[Identifier, float]] = {}
    features: Features = Field({}, max_length=MAX_FEATURES)
    learning: LearningTable | None = None
    standard: StandardTable | None = None
    emulator: EmulatorTable | None = None
    play: PlayTable | None = None
    log: LogTable | None = None
    motion: MotionTable | None = None
    report: ReportTable = Field(default_factory=ReportTable)
