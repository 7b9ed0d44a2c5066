"""What the players have chosen, kept as JSON in the data folder."""

from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from sparring.support.errors import FileError, first_problem
from sparring.support.files import read_bytes, replacing
from sparring.support.text import decode

Control = Literal["up", "down", "left", "right", "weak", "strong", "throw"]
CONTROLS: tuple[Control, ...] = get_args(Control)
LONGEST_NAME = 20
_MAX_FILE = 2**24
_Bindings = Annotated[
    dict[Control, Annotated[str, Field(max_length=40)]], Field(min_length=len(CONTROLS))
]
_Volume = Annotated[int, Field(ge=0, le=10)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Stored(Strict):
    """A whole JSON file."""

    format: int = Field(default=1, ge=1, le=1)

    @model_validator(mode="before")
    @classmethod
    def _is_not_newer(cls, data: object) -> object:
        version = data.get("format") if isinstance(data, dict) else None
        if isinstance(version, int) and version > 1:
            raise ValueError("it was made by a newer Sparring")
        return data


Content = TypeVar("Content", bound=Stored)


class Seat(Strict):
    name: str = Field(min_length=1, max_length=LONGEST_NAME)
    character: Literal["kite", "anvil"]
    keys: _Bindings
    pad: _Bindings

    @classmethod
    def default(cls, seat: int) -> Self:
        keys = ("w s a d j k l", "arrow_up arrow_down arrow_left arrow_right , . /")[seat]
        return cls(
            name=f"Player {seat + 1}",
            character="anvil" if seat else "kite",
            keys=dict(zip(CONTROLS, keys.split(), strict=True)),
            pad=dict(zip(CONTROLS, (*CONTROLS[:4], "x", "y", "a"), strict=True)),
        )


class Settings(Stored):
    people: tuple[Seat, Seat] = Field(default_factory=lambda: (Seat.default(0), Seat.default(1)))
    learning: bool = True
    difficulty: Literal["easy", "normal", "hard", "even"] = "normal"
    sound: _Volume = 8
    music: _Volume = 6


def load_settings(path: Path) -> Settings:
    return load_json(Settings, path, "not valid settings")


def load_json(kind: type[Content], path: Path, fault: str) -> Content:
    try:
        return kind.model_validate_json(decode(read_bytes(path, _MAX_FILE)))
    except ValidationError as error:
        place, problem = first_problem(error)
        raise FileError(path, fault, problem, place) from error


def save_json(content: Stored, path: Path) -> None:
    with replacing(path) as file:
        file.write(content.model_dump_json(indent=2).encode() + b"\n")
