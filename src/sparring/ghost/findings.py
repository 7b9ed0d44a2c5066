"""The habits that a scouting report named in a ghost's games. The ghost only carries them."""

from typing import Annotated, Literal

from pydantic import Field

from sparring.game.program import LARGEST, Frozen

_Words = Annotated[str, Field(max_length=1000)]
_Share = Annotated[float, Field(ge=0, le=1.001)]  # a mean may be rounded up
_Count = Annotated[int, Field(ge=1, le=LARGEST)]


class FoundHabit(Frozen):
    situation: _Words
    move: _Words
    then: tuple[_Words, ...] = Field(max_length=8)
    sentence: _Words
    count: _Count
    chances: _Count
    rate: _Share
    low: _Share
    high: _Share
    typical: _Share | None
    compared_with: Literal["character", "anyone", "opponents", "otherwise"] | None
    otherwise: _Share | None


class Findings(Frozen):
    games: _Count
    """How many they were found in. The ghost may have learned more since."""
    habits: tuple[FoundHabit, ...] = Field(max_length=100)
