"""The kinds of value that several tables take."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sparring.game.controller import Identifier
from sparring.game.program import LARGEST
from sparring.profiles.profile import (
    Name,
)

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
Length = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Frames = Annotated[int, Field(ge=0, le=10_000)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


class FeatureTable(Table):
    value: str = Field(max_length=1000)
    labels: list[Name] = []


def as_feature(value: Any) -> Any:
    return {"value": value} if isinstance(value, str) else value


Features = dict[Identifier, Annotated[FeatureTable, BeforeValidator(as_feature)]]


def listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]
