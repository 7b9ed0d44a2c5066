"""Turns a profile as its author wrote it into the indexes and steps that the scanner runs."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from pydantic import ValidationError

from sparring.game.controller import Controller
from sparring.game.layout import number_of
from sparring.game.program import SCANNED, first_step_register
from sparring.profiles.errors import ProfileError
from sparring.profiles.expressions import Compiler, LookUp, Value
from sparring.profiles.log_layout import layout_of, motion_of
from sparring.profiles.policy_features import build_policy_spec, policy_fields
from sparring.profiles.profile import (
    ANY_CHARACTER,
    OTHER_MOVE,
    PROJECTILE_FIELDS,
    STANCES,
    Attack,
    Character,
    Feature,
    Move,
    Play,
    PolicySpec,
    Profile,
    Unit,
    Vitality,
    vitality_among,
)
from sparring.profiles.recipes import parse_recipe
from sparring.profiles.schema.common import FeatureTable
from sparring.profiles.schema.game import MoveTable, PlayTable, ProfileFile
from sparring.support.errors import first_problem
from sparring.support.text import fold_words, suggestion


def build_profile(source: ProfileFile) -> Profile:
    learning = source.learning
    if not source.moves and (source.log or source.emulator):
        advice = "`sparring profile LOGS --game THIS_FILE -o NEW.toml` drafts them"
        raise ProfileError("moves", f"it has none yet; {advice}")
    if not source.moves or learning is None:
        raise ProfileError("learning" if source.moves else "moves", "field required")
    if source.emulator and source.play and list(source.emulator.buttons) != source.play.buttons:
        raise ProfileError("emulator.buttons", "they must be those of [play], in their order")
    for name in source.fields.keys() & {*SCANNED, "stance", "move_id", "state", "character"}:
        raise ProfileError(f"fields.{name}", "this name is built in")
    fields: dict[str, Unit] = {"state": "code", "character": "code", **source.fields}
    for name, unit in PROJECTILE_FIELDS.items():
        if fields.get(name, unit) != unit:
            raise ProfileError(f"fields.{name}", f"its unit is {unit!r}")
    moves = _with_other(source.moves)
    move_index = {name: index for index, name in enumerate(moves)}
    compiler = Compiler(
        dict(_built_in_names(source, fields, moves)),
        first_step_register(len(fields)),
        source.resolution,
    )
    features = tuple(_features(source, compiler))
    feature_index = {feature.name: index for index, feature in enumerate(features)}
    classic = indexes("learning.classic", learning.classic, feature_index)
    compiled_moves = tuple(_move(name, table, source, move_index) for name, table in moves.items())
    play = _play(source.play, feature_index, source.resolution) if source.play else None
    controller, vitality = _controller(source), _vitality(source)
    policy = _policy(source, fields, compiled_moves, controller) if controller else None
    return Profile(
        name=source.name,
        frame_rate=source.frame_rate,
        first_frame=source.first_frame,
        resolution=source.resolution,
        fields=tuple(fields.items()),
        moves=compiled_moves,
        states=_state_database(source, move_index),
        characters=tuple(
            Character(name=name, id=table.id, aliases=tuple(table.aliases))
            for name, table in source.characters.items()
        ),
        stages=tuple(source.stages),
        held_items=tuple(source.held_items),
        program=compiler.program(),
        features=features,
        base=indexes("learning.base", learning.base, feature_index),
        habits=tuple(_context(names, features, feature_index) for names in learning.habits),
        habit_prior=learning.habit_prior,
        overall_prior=round(100 * learning.overall_prior) if learning.overall_prior else None,
        size=learning.size,
        play=play,
        log=layout_of(source.log, source.play.buttons if source.play else ())
        if source.log
        else None,
        motion=motion_of(source),
        controller=controller,
        vitality=vitality,
        policy=policy,
        state_names=tuple(name for table in moves.values() for name in table.named) or None,
        classic=tuple(zip(classic, learning.classic.values(), strict=True)),
    )


def _context(
    names: Sequence[str], features: Sequence[Feature], index: Mapping[str, int]
) -> tuple[int, ...]:
    context = indexes("learning.habits", names, index)
    for feature in (features[number] for number in context):
        if not feature.labels:
            problem = f"{feature.name!r} can take any value; use band(), a comparison or labels"
            raise ProfileError("learning.habits", problem)
    return context


def _play(table: PlayTable, index: Mapping[str, int], resolution: int) -> Play:
    if not table.active:
        raise ProfileError("play", "it needs active, or else [standard]")
    ranges = None
    if table.ranges:
        punching, kicking, jumping = (round(length * resolution) for length in table.ranges)
        ranges = punching, kicking, jumping
        if not 0 < punching < kicking < jumping:
            raise ProfileError("play.ranges", "punching, kicking and jumping range must rise")
    return Play(
        ranges=ranges,
        ground=round(table.ground * resolution),
        buttons=tuple(table.buttons),
        active=indexes("play.active", [table.active], index)[0],
    )


def _policy(
    source: ProfileFile,
    game_fields: Mapping[str, Unit],
    moves: Sequence[Move],
    controller: Controller,
) -> PolicySpec:
    fields = policy_fields(game_fields, controller)
    names = dict(_built_in_names(source, fields, _with_other(source.moves)))
    compiler = Compiler(names, first_step_register(len(fields)), source.resolution)
    active = "own.fighting" if "fighting" in fields else "1"
    if source.play and source.play.active:
        active = _written_out(source.play.active, source.features)
    vitality = vitality_among(fields, _vitality(source))
    return build_policy_spec(source, compiler, fields, moves, controller, vitality, active)


def _written_out(name: str, features: Mapping[str, FeatureTable]) -> str:
    """A feature's expression with those that it names put in, or 1 if that cannot be done."""
    text = features[name].value
    for earlier in reversed(list(features)[: list(features).index(name)]):
        inner = f"({features[earlier].value})"
        text = inner.join(re.split(rf"(?<![\w.'\"]){earlier}(?![\w.('\"])", text))
        if len(text) > 10_000:
            return "1"
    return text


def _controller(source: ProfileFile) -> Controller | None:
    table, buttons = source.controller, source.play.buttons if source.play else []
    if table is None:
        return Controller(buttons=tuple(buttons)) if buttons else None
    if buttons and table.buttons not in ([], buttons):
        raise ProfileError("controller.buttons", "they must be those of [play], in their order")
    facts = {
        "buttons": table.buttons or buttons,
        "axes": [{"name": name, **axis.model_dump()} for name, axis in table.axes.items()],
        "digital_stick": not table.axes if table.digital_stick is None else table.digital_stick,
        "masks": table.masks,
    }
    try:
        return Controller.model_validate_json(json.dumps(facts))
    except ValidationError as error:
        key, problem = first_problem(error)
        raise ProfileError(f"controller.{key}".rstrip("."), problem) from error


def _vitality(source: ProfileFile) -> Vitality | None:
    if source.health and source.damage:
        raise ProfileError("damage", "a game counts either health or damage, not both")
    for key in ("health", "damage", "lives"):
        if name := getattr(source, key):
            indexes(key, [name], dict.fromkeys(source.fields, 0))
    if not (source.health or source.damage or source.lives):
        return None
    usual = vitality_among(source.fields)
    field = source.health or source.damage
    return Vitality(
        field=field or usual.field,
        rises=bool(source.damage) if field else usual.rises,
        lives=source.lives or usual.lives,
    )


def _with_other(moves: Mapping[str, MoveTable]) -> dict[str, MoveTable]:
    spellings = {OTHER_MOVE}
    for name in moves:
        if fold_words(name) in spellings:
            raise ProfileError(f"moves.{name}", "this name is taken, or too like another move's")
        spellings.add(fold_words(name))
    return {**moves, OTHER_MOVE: MoveTable(kind="passive")}


def _move(name: str, table: MoveTable, source: ProfileFile, move_index: Mapping[str, int]) -> Move:
    if (table.kind == "shared") != bool(table.becomes):
        raise ProfileError(f"moves.{name}", 'kind = "shared" and `becomes` go together')
    if table.recipe and table.kind != "chosen":
        raise ProfileError(f"moves.{name}.recipe", "only a chosen move has one")
    try:
        recipe = parse_recipe(table.recipe, source.play.buttons if source.play else ())
    except ValueError as error:
        raise ProfileError(f"moves.{name}.recipe", str(error)) from error
    attack = Attack(
        height=table.height,
        special=table.special,
        guard=table.guard
        or ("low" if table.height == "low" else "high" if table.height else "either"),
        reach=None if table.reach is None else round(table.reach * source.resolution),
    )
    return Move(
        stance=table.stance,
        attack=None if attack == Attack() else attack,
        role=table.role,
        recipe=recipe,
        name=name,
        kind=table.kind,
        short=source.short if table.short is None else table.short,
        becomes=indexes(f"moves.{name}.becomes", table.becomes, move_index),
    )


def indexes(key: str, names: Iterable[str], index: Mapping[str, int]) -> tuple[int, ...]:
    for name in names:
        if name not in index:
            raise ProfileError(key, f"{name!r} is not defined{suggestion(name, index)}")
    return tuple(index[name] for name in names)


def _state_database(
    source: ProfileFile, move_index: Mapping[str, int]
) -> tuple[tuple[int, int, int, int], ...]:
    rows = [
        (ANY_CHARACTER, first, last, move_index[name], f"moves.{name}")
        for name, table in source.moves.items()
        for first, last in (*table.states, *((number_of(n),) * 2 for n in table.named))
    ]
    for character, entry in source.characters.items():
        key = f"characters.{character}.moves"
        moves = indexes(key, entry.moves, move_index)
        for move, (name, ranges) in zip(moves, entry.moves.items(), strict=True):
            rows += [(entry.id, first, last, move, f"{key}.{name}") for first, last in ranges]
    rows.sort()
    for earlier, later in pairwise(rows):
        if earlier[0] == later[0] and later[1] <= earlier[2]:
            raise ProfileError(later[4], f"state {later[1]} is also in {earlier[4]}")
    return tuple(row[:4] for row in rows)


def _built_in_names(
    source: ProfileFile, fields: Mapping[str, Unit], moves: Mapping[str, MoveTable]
) -> Iterator[tuple[str, Value | LookUp]]:
    """What expressions can name, in the order of the program's registers."""
    stage = Value(0, "code", tuple(source.stages))
    yield "stage", stage
    for name in {name for table in source.stages.values() for name in table}:
        figures = [table.get(name) for table in source.stages.values()]
        yield f"stage.{name}", LookUp(stage, figures, "amount")
    stances = [STANCES.index(table.stance) for table in moves.values()]
    ids = [index if table.id is None else table.id for index, table in enumerate(moves.values())]
    for side, who in enumerate(("own", "opponent")):
        for slot, (name, unit) in enumerate(fields.items(), 1 + side * len(fields)):
            if not name.startswith("pad."):
                yield f"{who}.{name}", Value(slot, unit)
            elif who == "own":
                yield name, Value(slot, unit)
        move = Value(1 + 2 * len(fields) + side * len(SCANNED), "code", tuple(moves))
        yield f"{who}.move", move
        yield f"{who}.decision", Value(move.slot + 1, "code", move.labels)
        yield f"{who}.decisions", Value(move.slot + 2, "count")
        yield f"{who}.stance", LookUp(move, stances, "code", STANCES)
        yield f"{who}.move_id", LookUp(move, ids, "code")


def _features(source: ProfileFile, compiler: Compiler) -> Iterator[Feature]:
    for name, table in source.features.items():
        try:
            value = compiler.names[name] = compiler.compile(table.value, table.labels)
        except ValueError as error:
            raise ProfileError(f"features.{name}", str(error)) from error
        yield Feature(name=name, slot=value.slot, unit=value.unit, labels=value.labels)
