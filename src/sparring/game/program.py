"""Features as data: a straight-line program over integer registers.

The registers are, in order: the stage, the player's fields, the opponent's fields, what the
scanner knows of the player and of the opponent, and then one for the result of each step.
"""

from collections.abc import Container, Iterable
from enum import IntEnum
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MISSING = -(2**31)
"""The value of whatever a source lacks, and of anything computed from it."""
LARGEST = 2**31 - 1
OLDEST = 255
"""Ages stop counting here."""
SCANNED = ("move", "decision", "decisions")
MAX_STEPS = 2048

Int32 = Annotated[int, Field(ge=MISSING, le=LARGEST)]


class Frozen(BaseModel):
    """Data that is checked once, when it is made or loaded, and never changes."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)


class Op(IntEnum):
    """What a step does with its operands `a` and `b`. The numbers are stored in files."""

    CONSTANT = 0  # the number a itself
    ADD = 1
    SUBTRACT = 2
    MULTIPLY = 3
    MIN = 4
    MAX = 5
    LESS = 6
    ABSOLUTE = 7
    SIGN = 8
    LOOK_UP = 9  # entry a of table b
    BAND = 10  # how many of table b's edges a has reached
    CHANGE = 11  # a, less its value a frame ago
    AGE = 12  # frames since a changed
    BEFORE = 13  # what a was just before b last changed
    LATEST = 14  # what a was when b was last above 0; this and those below came with version 2
    TOTAL = 15  # the sum of a over all frames so far
    WHEN = 16  # a if b is above 0, and otherwise missing
    EITHER = 17  # a, or b where a is missing


REMEMBERING = frozenset({Op.CHANGE, Op.AGE, Op.BEFORE, Op.LATEST, Op.TOTAL})
TABLED = frozenset({Op.LOOK_UP, Op.BAND})


def operand_registers(op: int, a: int, b: int) -> tuple[int, ...]:
    """The registers that a step reads. A step with one operand names it twice."""
    return () if op == Op.CONSTANT else (a,) if op in TABLED else (a, b)


def first_step_register(field_count: int) -> int:
    return 1 + 2 * (field_count + len(SCANNED))


class Program(Frozen):
    first_register: int = Field(ge=0)
    """The register that the first step writes."""
    steps: tuple[tuple[Op, Int32, Int32], ...] = Field(max_length=MAX_STEPS)
    tables: tuple[Annotated[tuple[Int32, ...], Field(max_length=4096)], ...] = Field(
        max_length=MAX_STEPS
    )

    @property
    def register_count(self) -> int:
        return self.first_register + len(self.steps)

    def fed_by(self, registers: Iterable[int], but: Container[int] = ()) -> set[int]:
        """These registers and all that are worked out from them, unless by way of `but`."""
        found = set(registers)
        for register, step in enumerate(self.steps, self.first_register):
            if register not in but and found.intersection(operand_registers(*step)):
                found.add(register)
        return found

    @model_validator(mode="after")
    def _stays_in_bounds(self) -> Self:
        for register, (op, a, b) in enumerate(self.steps, self.first_register):
            if not all(0 <= operand < register for operand in operand_registers(op, a, b)):
                raise ValueError("a step reads a register that is not written yet")
            if op in TABLED and not 0 <= b < len(self.tables):
                raise ValueError("a step reads a table that does not exist")
        return self
