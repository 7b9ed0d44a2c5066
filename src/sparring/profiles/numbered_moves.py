"""Moves that are known only by their states' numbers, as where anyone can make a character."""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict, Field, ValidationError

from sparring.profiles.errors import ProfileError
from sparring.profiles.profile import MAX_MOVES
from sparring.profiles.schema.common import Ranges, Table
from sparring.support.errors import first_problem


class _Series(Table):
    model_config = ConfigDict(extra="ignore")
    states: Ranges = Field(min_length=1)
    every: int = Field(ge=1)


def with_numbered_moves(document: Mapping[str, Any]) -> Mapping[str, Any]:
    """A move with `every = 10` becomes one for every ten of its states, such as `attack_210`."""
    if not isinstance(listed := document.get("moves"), dict):
        return document
    moves = {}
    for name, table in listed.items():
        if not (isinstance(table, dict) and "every" in table):
            moves[name] = table
            continue
        try:
            series = _Series.model_validate(table)
        except ValidationError as error:
            key, problem = first_problem(error)
            raise ProfileError(f"moves.{name}.{key}", problem) from error
        rest = {key: value for key, value in table.items() if key != "every"}
        for low, high in series.states:
            for first in range(low, high + 1, series.every):
                if len(moves) >= MAX_MOVES or f"{name}_{first}" in listed:
                    problem = f"it gives too many moves, or {name}_{first} a second time"
                    raise ProfileError(f"moves.{name}.every", problem)
                last = min(first + series.every - 1, high)
                moves[f"{name}_{first}"] = rest | {"states": f"{first}-{last}"}
    return {**document, "moves": moves}
