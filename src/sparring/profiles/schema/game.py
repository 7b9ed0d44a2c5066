"""A whole profile, with the tables that describe the game and how it is learned."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from sparring.game.controller import MAX_AXES, Identifier
from sparring.game.program import Int32
from sparring.profiles.profile import (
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
from sparring.profiles.schema.common import (
    Features,
    FeatureTable,
    Frames,
    Length,
    Ranges,
    Table,
    as_feature,
)
from sparring.profiles.schema.emulator import EmulatorTable
from sparring.profiles.schema.log import LogTable, MotionTable, StandardTable
from sparring.profiles.schema.report import ReportTable

FORMAT = 2


class MoveTable(Table):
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


class CharacterTable(Table):
    id: Int32
    aliases: list[Name] = []
    moves: dict[Name, Ranges] = {}


class LearningTable(Table):
    base: list[Identifier] = Field(min_length=1)
    habits: list[list[Identifier]] = Field(min_length=1, max_length=16)
    habit_prior: int = Field(6, ge=1, le=1000)
    overall_prior: float | None = Field(None, ge=0.01, le=1000)
    size: Size = "large"
    classic: dict[Identifier, Annotated[int, Field(ge=1, le=32)]] = Field(min_length=1)


class PlayTable(Table):
    buttons: list[Identifier] = Field(min_length=1, max_length=MAX_BUTTONS)
    delay: int = Field(10, ge=0, le=60)
    active: Identifier | None = None
    ranges: list[Length] | None = Field(None, min_length=3, max_length=3)
    ground: Length = 0


class AxisTable(Table):
    cuts: list[float] = [-0.75, -0.3, 0.3, 0.75]
    steps: int = 100


class ControllerTable(Table):
    buttons: list[Identifier] = []
    axes: dict[Identifier, AxisTable] = Field({}, max_length=MAX_AXES)
    digital_stick: bool | None = None
    masks: list[int] = []


_Helper = Annotated[str, Field(pattern=r"^_?[a-z][a-z0-9_]{0,39}$")]
"""A name that begins with `_` serves other expressions, and is no input."""


class MaskTable(Table):
    when: str = Field(max_length=1000)
    pressing: list[Identifier] = []
    never: list[Identifier] = []
    axes: dict[Identifier, Annotated[list[float], Field(min_length=2, max_length=2)]] = {}


class PolicyTable(Table):
    delay: int | None = Field(default=None, ge=0, le=60)
    input_lag: int = Field(default=0, ge=0, le=30)
    size: Literal["small", "large"] = "small"
    features: dict[_Helper, Annotated[FeatureTable, BeforeValidator(as_feature)]] = {}
    without: list[Identifier] = []
    in_danger: list[Identifier] = []
    masks: dict[Name, MaskTable] = Field(default={}, max_length=20)


class ProfileFile(Table):
    format: int = Field(1, ge=1)
    name: Name
    frame_rate: int = Field(60, ge=1, le=1000)
    first_frame: Int32 = 0
    resolution: int = Field(100, ge=1, le=100_000)
    short: Frames = 0
    health: Identifier | None = None
    damage: Identifier | None = None
    lives: Identifier | None = None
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
    controller: ControllerTable | None = None
    policy: PolicyTable = Field(default_factory=PolicyTable)
    log: LogTable | None = None
    motion: MotionTable | None = None
    report: ReportTable = Field(default_factory=ReportTable)
