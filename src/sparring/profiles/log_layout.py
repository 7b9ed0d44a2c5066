"""Builds a log's `Layout` from a profile's [log] and [motion] tables."""

from collections.abc import Sequence
from typing import Any

from sparring.game.layout import WAYS, Layout, Motion
from sparring.profiles.errors import ProfileError
from sparring.profiles.schema.game import ProfileFile
from sparring.profiles.schema.log import LogTable


def motion_of(source: ProfileFile) -> Motion | None:
    return Motion.model_validate_json(source.motion.model_dump_json()) if source.motion else None


def layout_of(table: LogTable, buttons: Sequence[str]) -> Layout:
    logged = [name for name in table.inputs if name not in (*WAYS, "pad")]
    if buttons and logged != list(buttons[: len(logged)]):
        raise ProfileError("log.inputs", "its buttons must be those of [play], in their order")
    return Layout.model_validate(_as_tuples(table))


def partial_layout(table: LogTable | None) -> Layout:
    """What an unfinished profile says. It may name any columns, as the rest are to be guessed."""
    facts = _as_tuples(table or LogTable())
    columns = facts.pop("columns")
    return Layout.model_validate(facts | {"columns": ()}).model_copy(update={"columns": columns})


def _as_tuples(table: LogTable) -> dict[str, Any]:
    facts: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in table
        if value is not None
    }
    for key in ("columns", "inputs", "axes"):
        facts[key] = tuple((name, tuple(sides)) for name, sides in facts[key].items())
    for key in ("limits", "ranges"):
        facts[key] = tuple((name, *pair) for name, pair in facts[key].items())
    return facts
