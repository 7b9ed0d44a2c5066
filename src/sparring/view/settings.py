"""What the players have chosen, kept as JSON in the data folder."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import Field

from sparring.support.errors import SparringError
from sparring.support.stored import Stored, Strict, load_json
from sparring.support.text import printable

Control = Literal["up", "down", "left", "right", "weak", "strong", "throw"]
CONTROLS: tuple[Control, ...] = get_args(Control)
LONGEST_NAME = 20
DEFAULT_NAMES = "Player 1", "Player 2"
_Bindings = Annotated[
    dict[Control, Annotated[str, Field(max_length=40)]], Field(min_length=len(CONTROLS))
]
_Volume = Annotated[int, Field(ge=0, le=10)]


class Seat(Strict):
    name: str = Field(min_length=1, max_length=LONGEST_NAME)
    character: Literal["kite", "anvil"]
    keys: _Bindings
    pad: _Bindings

    @classmethod
    def default(cls, seat: int) -> Self:
        keys = ("w s a d j k l", "arrow_up arrow_down arrow_left arrow_right , . /")[seat]
        return cls(
            name=DEFAULT_NAMES[seat],
            character="anvil" if seat else "kite",
            keys=dict(zip(CONTROLS, keys.split(), strict=True)),
            pad=dict(zip(CONTROLS, (*CONTROLS[:4], "x", "y", "a"), strict=True)),
        )


class Settings(Stored):
    people: tuple[Seat, Seat] = Field(default_factory=lambda: (Seat.default(0), Seat.default(1)))
    learning: bool = True
    difficulty: Literal["easy", "normal", "hard", "even"] = "even"
    sound: _Volume = 8
    music: _Volume = 6


def checked_name(text: str) -> str:
    if not 0 < len(name := text.strip()) <= LONGEST_NAME or printable(name) != name:
        raise SparringError(f"a name has 1 to {LONGEST_NAME} letters")
    return name


def load_settings(path: Path) -> Settings:
    return load_json(Settings, path, "not valid settings")
