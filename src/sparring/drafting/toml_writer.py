"""A draft as TOML, with a comment for each guess."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import tomlkit
from tomlkit.items import Item, Table

from sparring.drafting.draft import Draft
from sparring.drafting.state_groups import Group
from sparring.drafting.verdict import UNNAMED, Verdict
from sparring.drafting.vitality import vitality_keys
from sparring.game.layout import Layout
from sparring.profiles.schema.game import FORMAT
from sparring.support.text import counted, fold_words

_LOG_TABLES = ("columns", "inputs", "axes", "ranges", "limits")


def profile_document(draft: Draft, own_moves: Mapping[int, str]) -> tomlkit.TOMLDocument:
    """`own_moves` names the move of each state that the user has settled. Those are left out."""
    setting, document = draft.setting, tomlkit.document()
    facts = {"format": FORMAT, "name": setting.name, "frame_rate": setting.frame_rate}
    facts |= {"resolution": setting.world.resolution}
    document.update(facts | vitality_keys(setting.vitality, list(draft.fields)))
    if setting.layout:
        document["log"] = _log(setting.layout)
    if setting.motion:
        about = "These states say too little, so inputs and motion stand in for them."
        document["motion"] = _table(setting.motion.model_dump(exclude_defaults=True), about)
    document["fields"] = _table(draft.fields)
    document["moves"] = _moves(draft, own_moves)
    document.update(_learning(draft))
    return document


def toml_line(key: str, value: object) -> str:
    return tomlkit.dumps({key: _value(value)}).strip()


def _value(value: Any) -> Item:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _value(inner) for key, inner in value.items()})
        return table
    if isinstance(value, list | tuple):
        return tomlkit.item([_value(inner) for inner in value])
    if isinstance(value, float):
        value = int(value) if value.is_integer() else round(value, 6)
    if isinstance(value, str) and "\\" in value and value.isprintable() and "'" not in value:
        return tomlkit.string(value, literal=True)
    item: Item = tomlkit.item(value)
    return item


def _table(pairs: Mapping[str, object], about: str = "") -> Table:
    table = tomlkit.table()
    if about:
        table.comment(about)
    for key, value in pairs.items():
        table[key] = _value(value)
    return table


def _log(layout: Layout) -> Table:
    log = _table({key: value for key, value in layout if value and key not in _LOG_TABLES})
    for name in _LOG_TABLES:
        if rows := getattr(layout, name):
            log[name] = _table({key: rest if rest[1:] else rest[0] for key, *rest in rows})
    return log


def _ranges(states: Iterable[int]) -> str:
    ranges: list[list[int]] = []
    for state in sorted(states):
        if ranges and state == ranges[-1][1] + 1 > 0:
            ranges[-1][1] = state
        else:
            ranges.append([state, state])
    return " ".join(str(low) if low == high else f"{low}-{high}" for low, high in ranges)


def _names(verdicts: Iterable[Verdict], own_moves: Mapping[int, str]) -> dict[Group, str]:
    verdicts, names = list(verdicts), dict[Group, str]()
    taken = Counter({"other", *map(fold_words, own_moves.values())})
    counts = Counter(verdict.name for verdict in verdicts)
    for verdict in verdicts:
        first = verdict.group.states[0]
        is_clear = counts[verdict.name] == 1 and verdict.name != UNNAMED
        name = _spelt(verdict.spelling or "") or verdict.name + f"_{first}" * (not is_clear)
        if all(state in own_moves for state in verdict.group.states):
            names[verdict.group] = own_moves[first]
        else:
            taken[fold_words(name)] += 1
            names[verdict.group] = name + f"_no_{len(names)}" * (taken[fold_words(name)] > 1)
    return names


def _spelt(spelling: str) -> str:
    """`WalkSlow` is walk_slow. A name in another script keeps its letters as they are."""
    if spelling.isascii():
        spelling = re.sub("(?<=[a-z])(?=[A-Z])", "_", spelling).lower()
    return re.sub(r"[^A-Za-z0-9\x80-\U0010ffff]+", "_", spelling).strip("_")[:60]


def _moves(draft: Draft, own_moves: Mapping[int, str]) -> Table:
    names, moves = _names(draft.verdicts, own_moves), tomlkit.table()
    for verdict in draft.verdicts:
        if not (states := set(verdict.group.states) - own_moves.keys()):
            continue
        keys: dict[str, object] = (
            {"named": [verdict.spelling]} if verdict.spelling else {"states": _ranges(states)}
        )
        usual = {"kind": "chosen", "stance": "normal", "short": 0}
        keys |= {key: getattr(verdict, key) for key in usual if getattr(verdict, key) != usual[key]}
        if verdict.kind == "shared":
            keys["becomes"] = [names[group] for group in verdict.group.branches if group in names]
        keys |= {
            k: v for k, v in verdict.keys.items() if draft.plays or k not in ("recipe", "role")
        }
        doubt = "" if verdict.is_sure else "NOT SURE: "
        why = f"{counted(len(verdict.runs), 'time')}; {doubt}{verdict.why}"
        moves[names[verdict.group]] = _value(keys).comment(why)
    return moves


def _learning(draft: Draft) -> dict[str, Table]:
    world = draft.setting.world
    sizes = {key: getattr(world, key) for key in ("walls", "ledges", "distances", "heights")}
    sizes["y_is_down"] = bool(world.ledges) and world.up < 0
    about = "The usual features and learners, sized for this game."
    tables = {"standard": _table({key: value for key, value in sizes.items() if value}, about)}
    if draft.plays:
        play = {"buttons": draft.buttons or ["unused"], "ground": world.ground}
        tables["play"] = _table(play | ({"ranges": draft.ranges} if draft.ranges else {}))
    if draft.axes:
        cuts = {"trigger": {"cuts": [0.3, 0.9]}}
        tables["controller"] = _table({"digital_stick": True} if draft.has_directions else {})
        tables["controller"]["axes"] = _table({axis: cuts.get(axis, {}) for axis in draft.axes})
    return tables
