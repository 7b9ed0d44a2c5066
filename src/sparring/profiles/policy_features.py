"""What a policy sees, made from any profile's fields, moves and controller.

Every length is measured along `side`, and the pad is mirrored by `side` too, so a situation and
the input that answers it share one frame of reference.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from sparring.game.controller import Controller
from sparring.game.heads import Head, heads_of
from sparring.profiles.errors import ProfileError
from sparring.profiles.expressions import Compiler, LookUp, Value
from sparring.profiles.policy_masks import masks_of
from sparring.profiles.profile import (
    DANGER,
    POLICY_CONTROLS,
    Feature,
    Mask,
    Move,
    PolicySpec,
    Unit,
    Vitality,
)
from sparring.profiles.schema.game import ProfileFile

_REACTION = 1 / 6
"""In seconds."""
_PATIENCE = 120
_TAP, _MOTION_TRUST = 4, 10
_CALM = ("stand", "idle", "walk", "crouch")
_PLACED = ("state", "character", "x", "y", "facing", "projectile_x", "projectile_y", "fighting")
_Named = Iterator[tuple[str, str]]
"""Names and expressions. A name that begins with `_` serves later ones, and is no input."""


def policy_fields(fields: Mapping[str, Unit], controller: Controller) -> dict[str, Unit]:
    return {**fields, **{f"pad.head{at}": "code" for at in range(len(heads_of(controller)))}}


def build_policy_spec(
    source: ProfileFile,
    compiler: Compiler,
    fields: Mapping[str, Unit],
    moves: Sequence[Move],
    controller: Controller,
    vitality: Vitality,
    active: str,
) -> PolicySpec:
    """`compiler` knows the built-in names, and `active` is an expression."""
    table, heads = source.policy, heads_of(controller)
    for who in ("own", "opponent"):
        for name, values in _move_facts(moves).items():
            compiler.names[f"{who}.{name}"] = LookUp(
                compiler.compile(f"{who}.move"), values, "count"
            )
    delay = max(_delay(source) - table.input_lag, 0)  # the lag is a part of its reaction
    written = {name: feature.value for name, feature in table.features.items()}
    standard = {
        "_active": f"(({active}) > 0) * (own.state == own.state)",  # missing while they are absent
        "active": "_active * either(1 + 0 * change(own.state), 2)",
        "side": _side(fields),
        **dict(_of_place(fields)),
        **dict(_of_fields(fields, vitality)),
        **dict(_of_events(fields)),
        **dict(_of_threats(fields, delay)),
    }
    # Standing still is a fixed point: nobody was recorded doing it for long, so nothing ends it.
    still = ["move_age", "age(own.x)" if "x" in fields else "move_age"]
    still += [f"age(pad.head{at})" for at in range(len(heads))]
    idle = reduce("min({}, {})".format, still)
    last = {
        # Leaving a recording in the middle of a motion would give neither case's move.
        "trust_cases": f"1 + {_MOTION_TRUST - 1} * (age(pad.head{len(heads) - 1}) < {_TAP})",
        "sharpness": "0",
        "impatience": f"max({idle} - {_PATIENCE}, 0) * (1 - own.is_forced)",
    }
    features = {}
    for name, text in (
        standard | written | {n: v for n, v in last.items() if n not in written}
    ).items():
        features[name] = compiler.names[name] = _compiled(compiler, f"policy.features.{name}", text)
    for at, head in enumerate(heads):
        for name, text, is_class in _of_head(at, head, at in (0, len(heads) - 1)):
            if is_class:
                turned = compiler.compile(f"{text} + {head.size} * (side < 0)")
                classes = [*range(head.size), *head.mirrored.tolist()]
                labels = tuple(map(str, range(head.size)))
                compiler.names["_mirrored"] = LookUp(turned, classes, "code", labels)
            features[name] = compiler.names[name] = compiler.compile(
                "_mirrored" if is_class else text
            )
    for key, names in (("without", table.without), ("in_danger", table.in_danger)):
        for name in sorted(set(names) - features.keys()):
            raise ProfileError(f"policy.{key}", f"the policy has no feature {name!r}")
    inputs = [n for n in features if n not in (*POLICY_CONTROLS, *table.without) and n[0] != "_"]
    if table.in_danger and DANGER not in inputs:
        raise ProfileError("policy.in_danger", f"it needs a feature named {DANGER!r}")
    for name in (n for n in inputs if table.in_danger and n not in (DANGER, *table.in_danger)):
        features[name] = compiler.compile(f"when({name}, either(1 - {DANGER}, 1))")
    names, masks = [*POLICY_CONTROLS, *inputs], list[Mask]()
    for name, mask in table.masks.items():
        key = f"policy.masks.{name}"
        if found := list(masks_of(key, mask, len(names), controller)):
            features[name := f"mask {len(masks)}"] = _compiled(compiler, f"{key}.when", mask.when)
            names.append(name)
            masks += found
    return PolicySpec(
        fields=tuple(fields.items()),
        program=compiler.program(),
        features=tuple(
            Feature(name=name, slot=value.slot, unit=value.unit, labels=value.labels)
            for name, value in ((n, features[n]) for n in names)
        ),
        delay=delay,
        size=table.size,
        masks=tuple(masks),
        input_lag=table.input_lag,
    )


def _delay(source: ProfileFile) -> int:
    if source.policy.delay is not None:
        return source.policy.delay
    if source.play and "delay" in source.play.model_fields_set:
        return source.play.delay
    return min(round(_REACTION * source.frame_rate), 60)


def _compiled(compiler: Compiler, key: str, text: str) -> Value:
    try:
        return compiler.compile(text)
    except ValueError as error:
        raise ProfileError(key, str(error)) from error


def _move_facts(moves: Sequence[Move]) -> dict[str, list[int]]:
    """An event is any move but those that a fighter idles in."""
    is_calm = [
        move.name.lower().startswith(_CALM)
        or (move.kind == "chosen" and not move.is_commanded and move.stance == "blocking")
        or (move.stance == "normal" and move.short > 0 and not move.is_commanded)
        for move in moves
    ]
    return {
        "in_event": [int(not calm) for calm in is_calm],
        "hits_low": [int(bool(move.attack and move.attack.height == "low")) for move in moves],
        "is_forced": [int(move.kind == "forced") for move in moves],
    }


def _side(fields: Mapping[str, Unit]) -> str:
    if "facing" in fields:
        return "1 - 2 * (own.facing < 0)"
    return "1 - 2 * (opponent.x < own.x)" if "x" in fields else "1"


def _of_place(fields: Mapping[str, Unit]) -> _Named:
    if "x" in fields:
        yield "place", "own.x * side"
        yield "ahead", "(opponent.x - own.x) * side"
        yield "speed", "change(own.x) * side"
        yield "opponent_speed", "change(opponent.x) * side"
    if "y" in fields:
        yield "height", "own.y"
        yield "rise", "change(own.y)"
        yield "above", "opponent.y - own.y"
        yield "opponent_rise", "change(opponent.y)"
    if "facing" in fields:
        yield "opponent_facing", "opponent.facing * side"
    if fields.keys() >= {"x", "projectile_x", "projectiles"}:
        yield "shot_ahead", "when((opponent.projectile_x - own.x) * side, opponent.projectiles)"
        yield "shot_age", "when(age(opponent.projectiles), opponent.projectiles)"
    if fields.keys() >= {"y", "projectile_y", "projectiles"}:
        yield "shot_above", "when(opponent.projectile_y - own.y, opponent.projectiles)"


def _of_fields(fields: Mapping[str, Unit], vitality: Vitality) -> _Named:
    yield "character", "own.character"
    yield "opponent_character", "opponent.character"
    yield "round_time", "age(_active)"
    for name in fields:
        if name == "teammate_x" and "x" in fields:
            yield "teammate_ahead", "(own.teammate_x - own.x) * side"
        elif name not in _PLACED and not name.startswith("pad."):
            yield f"own_{name}", f"own.{name}"
            yield f"opponent_{name}", f"opponent.{name}"
    if vitality.field in fields:
        sign = -1 if vitality.rises else 1
        yield "lead", f"(own.{vitality.field} - opponent.{vitality.field}) * {sign}"
    if vitality.lives in fields:
        yield "lead_in_lives", f"own.{vitality.lives} - opponent.{vitality.lives}"


def _of_events(fields: Mapping[str, Unit]) -> _Named:
    for who, prefix in (("own", ""), ("opponent", "opponent_")):
        event = f"{prefix}event"
        yield f"{prefix}move", f"{who}.move"
        yield f"{prefix}stance", f"{who}.stance"
        yield f"{prefix}move_age", f"age({who}.move)"
        yield f"_{prefix}events", f"total({who}.in_event * (age({who}.move) == 0))"
        yield event, f"latest({who}.move, {who}.in_event)"
        yield f"{event}_age", f"age(_{prefix}events)"
        yield f"{event}_before", f"before({event}, _{prefix}events)"
        yield f"{prefix}calm_for", f"when(age({who}.in_event), 1 - {who}.in_event)"
    yield "state", "own.state"
    yield "state_age", "age(own.state)"
    yield "last_move", "before(move, move)"
    # How the last event went: what it did to the opponent, and what the game said of it.
    yield "outcome", "latest(opponent.stance, opponent.is_forced + (event_age == 0))"
    for name, unit in fields.items():
        if unit == "code" and name not in _PLACED and not name.startswith("pad."):
            yield f"event_{name}", f"latest(own.{name}, own.in_event)"
    # A memory of the match: which choices were punished, and how often.
    yield (
        "_punished",
        "(stance == 'damaged') * (move_age == 0) * (before(stance, move) == 'attacking')",
    )
    yield "_reversal", "latest(before(own.is_forced, _events), stance == 'attacking')"
    yield "punished_move", "latest(last_move, _punished)"
    yield "reversals_punished", "min(total(_punished * _reversal), 3)"


def _of_threats(fields: Mapping[str, Unit], delay: int) -> _Named:
    """What is common to all attacks, so that an answer to one carries over to a rarer one."""
    is_attacking = "opponent_stance == 'attacking'"
    yield "threat_age", f"when(age(opponent.move), {is_attacking})"
    yield "low_threat_age", "when(age(opponent.move), opponent.hits_low)"
    yield "opponent_hurt_for", "when(age(opponent.stance), opponent_stance == 'damaged')"
    if "x" in fields:
        yield "threat_ahead", f"when(ahead, {is_attacking})"
        yield "expected_ahead", f"ahead + {delay} * opponent_speed"


def _of_head(at: int, head: Head, is_main: bool) -> Iterator[tuple[str, str, bool]]:
    """Its latest runs and their lengths. The flag marks a class, which is to be mirrored."""
    now, name = f"pad.head{at}", f"pad_{head.name}"
    earlier = f"before({now}, {now})"
    yield name, now, True
    yield f"{name}_age", f"age({now})", False
    if is_main:
        yield f"{name}_1", earlier, True
        yield f"{name}_1_length", f"before(age({now}), {now})", False
        yield f"{name}_2", f"before({earlier}, {now})", True
    if is_main and at:
        yield f"{name}_at_press", f"latest({now}, (pad.head0 > 0) * (age(pad.head0) == 0))", True
