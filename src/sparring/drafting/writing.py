"""A draft as TOML, with a comment for each guess."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sparring.core.layout import Layout, Motion
from sparring.core.profile import Unit
from sparring.core.text import counted
from sparring.drafting.judging import Verdict
from sparring.drafting.measuring import World


@dataclass(frozen=True)
class Draft:
    name: str
    layout: Layout | None
    motion: Motion | None
    world: World
    fields: Mapping[str, Unit]
    verdicts: Sequence[Verdict]
    spellings: Mapping[int, str]
    """Of the states that the log gives by name."""
    buttons: Sequence[str]
    plays: bool


def profile_text(draft: Draft, notes: Iterable[str]) -> str:
    lines = [
        "# Drafted by `sparring profile`. It works as it is; docs/profiles.md explains each key.",
        *(f"# - {note}" for note in notes),
        *_pairs({"format": 1, "name": draft.name, "frame_rate": 60, "resolution": draft.world.resolution}),
        *_log(draft),
        "", "[fields]", *_pairs(draft.fields),
        "", "[moves]", *_moves(draft),
        *_learning(draft),
    ]  # fmt: skip
    return "\n".join(lines) + "\n"


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, str):
        is_plain = "\\" in value and value.isprintable() and "'" not in value
        return f"'{value}'" if is_plain else json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return _number(value) if isinstance(value, float) else json.dumps(value)


def _number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").removesuffix(".")


def _pairs(table: Mapping[str, object]) -> Iterator[str]:
    return (f"{key} = {_value(value)}" for key, value in table.items())


def _log(draft: Draft) -> Iterator[str]:
    if layout := draft.layout:
        tables = {"columns": dict(layout.columns), "inputs": dict(layout.inputs), "limits": {n: pair for n, *pair in layout.limits}}
        yield from ("", "[log]", *_pairs({key: value for key, value in layout if value and key not in tables}))
        for name, table in tables.items():
            yield from ("", f"[log.{name}]", *_pairs(table)) if table else ()  # type: ignore[arg-type]
    if draft.motion:
        yield from ("", "# These states say too little, so inputs and motion stand in for them.", "[motion]")
        yield from _pairs(dict(draft.motion))


def _ranges(states: Iterable[int]) -> object:
    ranges: list[list[int]] = []
    for state in sorted(states):
        if ranges and state == ranges[-1][1] + 1 > 0:
            ranges[-1][1] = state
        else:
            ranges.append([state, state])
    return " ".join(str(low) if low == high else f"{low}-{high}" for low, high in ranges)


def _moves(draft: Draft) -> Iterator[str]:
    names, taken = {}, Counter[str]({"other": 1})
    counts = Counter(verdict.name for verdict in draft.verdicts)
    for verdict in draft.verdicts:
        first = verdict.group.states[0]
        name = verdict.name if counts[verdict.name] == 1 else f"{verdict.name}_{first}"
        name = re.sub("[^a-z0-9]+", "_", draft.spellings.get(first, name).lower()).strip("_")[:60] or verdict.name
        taken[name.replace("_", "")] += 1
        names[verdict.group] = name + f"_no_{len(names)}" * (taken[name.replace("_", "")] > 1)
    for verdict in draft.verdicts:
        states = verdict.group.states
        table: dict[str, object] = {"states": _ranges(states)}
        if all(state in draft.spellings for state in states):
            table = {"named": [draft.spellings[state] for state in states]}
        usual = {"kind": "chosen", "stance": "normal", "short": 0}
        table |= {key: getattr(verdict, key) for key, value in usual.items() if getattr(verdict, key) != value}
        if verdict.kind == "shared":
            table["becomes"] = [names[group] for group in verdict.group.branches if group in names]
        table |= {key: value for key, value in verdict.keys.items() if draft.plays or key not in ("recipe", "role")}
        yield f"{names[verdict.group]} = {_value(table)} # {counted(len(verdict.runs), 'time')}; {verdict.why}"


def _features(draft: Draft) -> tuple[dict[str, object], dict[str, object], dict[str, int]]:
    """Those for the base; the bands for habits; and the classic situation's widths."""
    world, fields = draft.world, draft.fields
    base: dict[str, object] = {
        "character": "own.character",
        "move": "own.move",
        "move_age": "age(move)",
        "last_move": "before(move, move)",
        "last_move_length": "before(move_age, move)",
        "last_decision": "own.decision",
        "earlier_decision": "before(last_decision, own.decisions)",
        "enemy_move": "opponent.move",
        "enemy_move_age": "age(enemy_move)",
        "enemy_last_move": "before(enemy_move, enemy_move)",
    }
    bands: dict[str, object] = {"move_id": "own.move_id", "enemy_stance": "opponent.stance", "move_time": "band(move_age, 2, 5, 10, 18, 30)"}
    classic = {"move_id": 9, "enemy_stance": 3}

    def edges(values: Iterable[float]) -> str:
        return ", ".join(map(_number, values))

    if world.walls and world.distances:
        middle, half = sum(world.walls) / 2, (world.walls[1] - world.walls[0]) / 2
        centred = f"{{}}.x - {_number(middle)}".replace("- -", "+ ")
        base |= {
            "distance": "abs(opponent.x - own.x)",
            "room_behind": f"({centred.format('own')}) * sign(opponent.x - own.x)",
            "speed": "change(own.x) * sign(opponent.x - own.x)",
            "enemy_speed": "change(opponent.x) * sign(own.x - opponent.x)",
        }
        bands |= {
            "range": f"band(distance, {edges(world.distances[1::3] or world.distances)})",
            "distance_band": f"band(distance, {edges(world.distances)})",
            "on_right": "own.x > opponent.x",
            "cornered": f"abs({centred.format('own')}) > {_number(0.8 * half)}",
            "enemy_cornered": f"abs({centred.format('opponent')}) > {_number(0.8 * half)}",
        }
        classic |= {"distance_band": 4, "on_right": 1, "cornered": 1, "enemy_cornered": 1}
    if world.heights:
        base |= {"height": "own.y", "rise": "change(own.y)", "enemy_height": "opponent.y"}
        bands["height_band"], classic["height_band"] = f"band(abs(opponent.y - own.y), {edges(world.heights)})", 2
    if "projectile_x" in fields and world.distances:
        base["shot_distance"] = "abs(opponent.projectile_x - own.x) * opponent.projectiles"
        bands["has_shot"], classic["has_shot"] = "own.projectiles > 0", 1
    for name in fields.keys() - {"x", "y", "facing", "projectile_x"}:
        base |= {f"own_{name}"[:40]: f"own.{name}", f"their_{name}"[:40]: f"opponent.{name}"}
    return dict(sorted(base.items(), key=lambda item: item[0] if item[0].startswith(("own_", "their_")) else "")), bands, classic


def _learning(draft: Draft) -> Iterator[str]:
    base, bands, classic = _features(draft)
    hands = {
        "playing": "1",
        "stick": "pad.stick",
        "stick_age": "age(stick)",
        "last_stick": "before(stick, stick)",
        "last_press": "max(pad.press, before(pad.press, pad.press))",
        "press_age": "age(pad.press)",
        "stick_time": "band(stick_age, 5, 8, 12, 17, 23, 30, 42)",
    }
    ranged = [["range"]] * ("range" in bands)
    habits = [[], ["move"], *ranged, ["enemy_stance"], ["move", "move_time"], ["last_decision"]]
    yield from ("", "[features]", *_pairs(base | bands | (hands if draft.plays else {})))
    yield from ("", "[learning]", *_pairs({"size": "small", "base": list(base), "habits": habits, "classic": classic}))
    if draft.plays:
        table: dict[str, object] = {"buttons": draft.buttons or ["unused"], "active": "playing", "takes": ["stick", "move"], "ground": draft.world.ground}
        if len(draft.world.distances) == 7:
            table["ranges"] = draft.world.distances[1::2]
        yield from ("", "[play]", *_pairs(table))
        seen = [*base, "stick", "stick_age", "last_stick", "last_press", "press_age"]
        yield from ("", "[play.when]", *_pairs({"size": "small", "base": seen, "habits": [[], ["move"], ["stick", "stick_time"]]}))
        what = {"size": "small", "base": seen, "habits": [[], ["move"], *ranged, ["stick"], []], "habit_prior": 2, "overall_prior": 0.25}
        yield from ("", "[play.what]", *_pairs(what))
    if "distance_band" in bands:
        yield from ("", "[report]", 'distance = "distance_band"')
