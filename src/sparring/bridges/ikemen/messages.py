"""What the mod says. Each message is a line of cells between tabs, and the first is its kind.

Only a frame is answered: with `SLOT=BITS` for each slot that a ghost plays, then lines to show.
"""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import NamedTuple

from sparring.support.text import decode, printable

_LONGEST_NAME = 60


class Member(NamedTuple):
    """A character in a match."""

    slot: int
    side: int
    pad: int
    """The number of the pad that a person holds, or 0 for the game's AI."""
    character: str
    """With its author, as many different characters share a name."""
    file: str


class Begin(NamedTuple):
    stage: str
    has_spare_pad: bool
    cast: Sequence[Member]


class Reading(NamedTuple):
    """One character on one frame. Lengths are as on a screen 320 wide."""

    number: float
    time: float
    posture: float
    """The engine's state type: standing, crouching, in the air or lying."""
    action: float
    """Its move type: idle, attacking or being hit."""
    control: float
    is_held: float
    """Whether it is in a state of another character's, as in a throw."""
    is_benched: float
    x: float
    y: float
    speed: float
    facing: float
    room: float
    health: float
    power: float
    contact: float
    hitstop: float
    is_stuck: float
    """Whether the engine will keep what is pressed now, as it does in a freeze."""
    threatened: float
    projectiles: float
    shots: float
    shot_x: float
    pad: float


class Tick(NamedTuple):
    frames: int
    """Since the last: 0 in a pause, and more than 1 in a game that is sped up."""
    round: int
    is_fighting: bool
    keys: str
    readings: Sequence[Reading]


class End(NamedTuple):
    winner: int
    """A side, 0 for a draw, or -1 if it was broken off."""


class Failure(NamedTuple):
    problem: str


def parse(line: bytes) -> Begin | Tick | End | Failure | None:
    """None for a greeting. It raises ValueError for what our mod never says."""
    match line.rstrip(b"\r\n").split(b"\t"):
        case [b"frame", frames, number, fighting, keys, *cells]:
            readings = [_reading(cell) for cell in cells]
            return Tick(int(frames), int(number), fighting == b"1", keys.decode(), readings)
        case [b"begin", stage, spare, *cells]:
            cast = [_member(*each) for each in zip(*[iter(cells)] * 6, strict=True)]
            return Begin(_name(stage), spare == b"1", cast)
        case [b"end", winner]:
            return End(int(winner))
        case [b"error", problem]:
            return Failure(printable(decode(problem)))
        case [b"hello"]:
            return None
    raise ValueError("it is no message of Sparring's mod")


def answer(pads: Mapping[int, int], lines: Sequence[str]) -> bytes:
    pressed = " ".join(f"{slot}={bits}" for slot, bits in pads.items())
    return "\t".join([pressed, *map(printable, lines)]).encode(errors="replace") + b"\n"


def _reading(cell: bytes) -> Reading:
    values = [value if isfinite(value) else 0 for value in map(float, cell.split())]
    if len(values) != len(Reading._fields):
        raise ValueError(f"a fighter has {len(values)} values")
    return Reading._make(values)


def _member(
    slot: bytes, side: bytes, pad: bytes, name: bytes, author: bytes, file: bytes
) -> Member:
    character = " by ".join(filter(None, (_name(name) or "Nameless", _name(author))))
    return Member(int(slot), int(side), int(pad), character, file.decode(errors="replace"))


def _name(cell: bytes) -> str:
    return printable((cell.decode() if cell.isascii() else decode(cell)).strip())[:_LONGEST_NAME]
