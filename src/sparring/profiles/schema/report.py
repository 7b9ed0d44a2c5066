"""The [report] table."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from sparring.game.controller import Identifier
from sparring.profiles.profile import Name, Stance, Unit
from sparring.profiles.report_spec import DRIFT, CueName, Success
from sparring.profiles.schema.common import Features, Ranges, Table, listed

Words = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^[^\x00-\x1f\x7f]+$")]
Advice = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]+$")]
Line = Annotated[str, Field(max_length=1000)]
Lines = Annotated[list[Line], BeforeValidator(listed), Field(max_length=32)]
Aspect = Literal["moves", "strings", "choices", "pace", "spacing", "guarding", "combos"]


class ReportMoveTable(Table):
    """A new move, or changes to one of the game's."""

    states: Ranges = []
    kind: Literal["chosen", "passive", "forced"] | None = None
    stance: Stance | None = None
    sequence: Lines = []
    attacks: Ranges = []
    repeats: bool = False


class ReportCharacterTable(Table):
    words: dict[Name, Words] = {}
    moves: dict[Name, Ranges] = {}
    ranged: list[Name] = []


class TechniqueTable(Table):
    key: bool = False
    words: Words | None = None
    when: Identifier | None = None
    where: Identifier | None = None
    during: Identifier | None = None
    options: dict[Words, Line | list[Line]] = Field(min_length=1, max_length=32)
    mistakes: list[Words] = []
    advice: dict[Words, Advice] = {}
    forced: list[Words] = []
    by: list[Identifier] = Field(default=[], max_length=4)
    success: Success = "safety"
    covers: list[Name] = []
    judged_by_cause: bool = False


class ReportTable(Table):
    fields: dict[Identifier, Unit] = {}
    features: Features = {}
    moves: dict[Name, ReportMoveTable] = Field(default={}, max_length=64)
    characters: dict[Name, ReportCharacterTable] = {}
    stages: dict[Name, dict[Identifier, float]] = {}
    words: dict[Name, Words] = {}
    aliases: dict[Words, Name] = {}
    cues: dict[CueName, Words | Literal[False]] = {}
    situations: dict[Words, Line] = {}
    techniques: dict[Words, TechniqueTable] = Field(default={}, max_length=64)
    distance: Identifier | None = None
    damage: Identifier | None = None
    in_control: Identifier | None = None
    safe: Identifier | None = None
    clock: Annotated[int, Field(ge=1, le=100_000)] | None = None
    drift: Annotated[float, Field(ge=0, le=0.9)] = DRIFT
    stranger: dict[Aspect, Annotated[float, Field(gt=0)]] = {}
