"""A draft as TOML, with a comment for each guess."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sparring.drafting.draft import Draft
from sparring.drafting.state_groups import Group
from sparring.drafting.verdict import UNNAMED
from sparring.drafting.vitality import vitality_keys
from sparring.profiles.schema.emulator import EmulatorTable
from sparring.profiles.schema.game import FORMAT
from sparring.support.text import counted


def profile_text(draft: Draft, notes: Iterable[str]) -> str:
    setting = draft.setting
    lines = [
        "# Drafted by `sparring profile`. It works as it is; docs/profiles.md explains each key.",
        *(f"# - {note}" for note in notes),
        *_pairs({"format": FORMAT, "name": setting.name, "frame_rate": setting.frame_rate}),
        *_pairs({"resolution": setting.world.resolution}),
        *_pairs(vitality_keys(setting.vitality, list(draft.fields))),
        *_log(draft),
        "", "[fields]", *_pairs(draft.fields),
        "", "[moves]", *_moves(draft),
        *_learning(draft),
        *(_emulator(setting.emulator) if setting.emulator else ()),
    ]  # fmt: skip
    return "\n".join(lines) + "\n"


class _Address(int):
    """It is written in hexadecimal."""


def _value(value: object) -> str:
    if isinstance(value, _Address):
        return hex(value)
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }" if value else "{}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, str):
        is_plain = "\\" in value and value.isprintable() and "'" not in value
        return (
            f"'{value}'"
            if is_plain
            else json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        )
    return _number(value) if isinstance(value, float) else json.dumps(value)


def _number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").removesuffix(".")


def _pairs(table: Mapping[str, object]) -> Iterator[str]:
    return (toml_line(key, value) for key, value in table.items())


def toml_line(key: str, value: object) -> str:
    return f"{key} = {_value(value)}"


def _log(draft: Draft) -> Iterator[str]:
    if layout := draft.setting.layout:
        tables = {
            "columns": dict(layout.columns),
            "inputs": dict(layout.inputs),
            "axes": dict(layout.axes),
            "ranges": {n: pair for n, *pair in layout.ranges},
            "limits": {n: pair for n, *pair in layout.limits},
        }
        yield from (
            "",
            "[log]",
            *_pairs({key: value for key, value in layout if value and key not in tables}),
        )
        for name, table in tables.items():
            yield from ("", f"[log.{name}]", *_pairs(table)) if table else ()  # type: ignore[arg-type]
    if motion := draft.setting.motion:
        yield from (
            "",
            "# These states say too little, so inputs and motion stand in for them.",
            "[motion]",
        )
        yield from _pairs(motion.model_dump(exclude_defaults=True))


def _ranges(states: Iterable[int]) -> object:
    ranges: list[list[int]] = []
    for state in sorted(states):
        if ranges and state == ranges[-1][1] + 1 > 0:
            ranges[-1][1] = state
        else:
            ranges.append([state, state])
    return " ".join(str(low) if low == high else f"{low}-{high}" for low, high in ranges)


def _moves(draft: Draft) -> Iterator[str]:
    names, taken = dict[Group, str](), Counter[str]({"other": 1})
    counts = Counter(verdict.name for verdict in draft.verdicts)
    for verdict in draft.verdicts:
        first = verdict.group.states[0]
        name = verdict.name if counts[verdict.name] == 1 else f"{verdict.name}_{first}"
        name = f"{name}_{first}" if name == UNNAMED else name
        spelt = re.sub("(?<=[a-z])(?=[A-Z])", "_", verdict.spelling or "").lower()
        name = re.sub("[^a-z0-9]+", "_", spelt).strip("_")[:60] or name
        taken[name.replace("_", "")] += 1
        names[verdict.group] = name + f"_no_{len(names)}" * (taken[name.replace("_", "")] > 1)
    for verdict in draft.verdicts:
        states = verdict.group.states
        table: dict[str, object] = {"states": _ranges(states)}
        if verdict.spelling:
            table = {"named": [verdict.spelling]}
        usual = {"kind": "chosen", "stance": "normal", "short": 0}
        table |= {
            key: getattr(verdict, key)
            for key, value in usual.items()
            if getattr(verdict, key) != value
        }
        if verdict.kind == "shared":
            table["becomes"] = [names[group] for group in verdict.group.branches if group in names]
        table |= {
            key: value
            for key, value in verdict.keys.items()
            if draft.plays or key not in ("recipe", "role")
        }
        doubt = "" if verdict.is_sure else "NOT SURE: "
        yield (
            f"{names[verdict.group]} = {_value(table)} # "
            f"{counted(len(verdict.runs), 'time')}; {doubt}{verdict.why}"
        )


def _learning(draft: Draft) -> Iterator[str]:
    world = draft.setting.world
    sizes = {key: getattr(world, key) for key in ("walls", "ledges", "distances", "heights")}
    sizes["y_is_down"] = bool(world.ledges) and world.up < 0
    yield from (
        "",
        "# The usual features and learners, sized for this game. [features] "
        "and [learning] can add to them.",
    )
    yield from ("[standard]", *_pairs({key: value for key, value in sizes.items() if value}))
    if draft.plays:
        table: dict[str, object] = {"buttons": draft.buttons or ["unused"], "ground": world.ground}
        table |= {"ranges": draft.ranges} if draft.ranges else {}
        yield from ("", "[play]", *_pairs(table))
    if draft.axes:
        axes: dict[str, object] = {f"axes.{axis}": {} for axis in draft.axes}
        axes |= {"axes.trigger": {"cuts": [0.3, 0.9]}} if "trigger" in draft.axes else {}
        axes |= {"digital_stick": True} if draft.has_directions else {}
        yield from ("", "[controller]", *_pairs(axes))


def _emulator(table: EmulatorTable) -> Iterator[str]:
    keys = _with_addresses(table.model_dump(exclude_defaults=True))
    ram = keys.pop("ram", {})
    yield from ("", "[emulator]", *_pairs(keys), "", "[emulator.ram]", *_pairs(ram))


def _with_addresses(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _with_addresses(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_addresses(inner, key) for inner in value]
    return _Address(value) if key == "address" else value
