"""The features, learners and moves that suit most games, for a profile that has [standard].

Whatever the profile says for itself comes first.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from sparring.game.layout import FIRST_MOTION, MOTIONS
from sparring.profiles.profile import Unit
from sparring.profiles.schema.game import ProfileFile
from sparring.profiles.schema.log import StandardTable
from sparring.profiles.teams import team_fields, with_teams

AMOUNTS = ("x", "y", "health", "percent", "damage", "projectile_x", "projectile_y")
RECIPES = {
    "walk_forward": "6", "walk_back": "4", "crouch": "2", "guard": "4",
    "dash_forward": "5 6 5 6 5", "dash_back": "5 4 5 4 5",
    "jump": "8*5 5", "jump_up": "8*5 5", "jump_forward": "9*5 5", "jump_back": "7*5 5",
}  # fmt: skip
_OF_MOVES = {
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
_CORNER = 0.8


def completed(source: ProfileFile, document: Mapping[str, Any]) -> dict[str, Any]:
    """`source` is `document`, checked."""
    assert source.standard is not None
    fields: dict[str, Unit] = {}
    for name in source.emulator.ram.keys() - {"state", "character"} if source.emulator else ():
        fields[name] = "amount" if name in AMOUNTS else "count"
    if source.emulator:
        fields |= dict.fromkeys(
            ["fighting", "facing", *["projectiles"] * ("projectile_x" in fields)], "count"
        )
    fields = dict(sorted(fields.items())) | source.fields
    base, bands, classic = _features(source.standard, fields)
    footing = _footing(source.standard.ledges) if "x" in fields else {}
    base |= footing
    if footing and "y" in fields and source.play:
        bands |= _of_falling(source.play.ground, source.standard.y_is_down)
    ranged = [["range"]] * ("range" in bands)
    learning = {
        "size": "tiny",
        "base": list(base),
        "habits": [
            [],
            ["move"],
            *ranged,
            ["enemy_stance"],
            ["move", "move_time"],
            ["last_decision"],
        ],
        "classic": classic,
    }
    whole: dict[str, dict[str, Any]] = {
        "fields": fields,
        "features": base | bands,
        "learning": learning,
        "moves": _motions(source),
    }
    if footing:
        document = {**document, "policy": _with_footing(footing, document.get("policy", {}))}
    if source.standard.teams and "x" in fields:
        health = source.health or ("health" if "health" in fields else None)
        whole["fields"] = fields | team_fields(health)
        policy = with_teams(document.get("policy", {}), source.moves, health)
        document = {**document, "policy": policy}
    if "distance_band" in bands:
        whole["report"] = {"distance": "distance_band"}
    if source.play:
        whole["features"]["playing"] = "own.fighting" if "fighting" in fields else "1"
        whole["play"] = {"active": "playing"}
    return {
        **document,
        **{key: _laid_over(table, document.get(key, {})) for key, table in whole.items()},
    }


def _laid_over(standard: Mapping[str, Any], own: object) -> object:
    return {**standard, **own} if isinstance(own, dict) else own


def _footing(ledges: Sequence[float]) -> dict[str, str]:
    """How far the nearest floor goes on to each side. Beyond a ledge, that is below 0."""
    if not ledges:
        return {}
    ends = []
    middles = [(a + b) / 2 for a, b in zip(ledges[1::2], ledges[2::2], strict=False)]
    for side in (ledges[::2], ledges[1::2]):
        # `own.x * 0` makes the number an amount.
        steps = (
            f" + (own.x * 0 + {after - before}) * (own.x > {middle})"
            for middle, (before, after) in zip(middles, pairwise(side), strict=True)
        )
        ends.append(f"({side[0]}{''.join(steps)})")
    return {"room_left": f"own.x - {ends[0]}", "room_right": f"{ends[1]} - own.x"}


def _of_falling(ground: float, y_is_down: bool) -> dict[str, str]:
    """What the rival needs besides, to get back to the stage."""
    return {
        "drift": "change(own.x)",
        "altitude": f"{ground} - own.y" if y_is_down else f"own.y - {ground}",
        "climb": "change(altitude)",
        "sinking_for": "age(climb > 0)",
    }


def _with_footing(footing: Mapping[str, str], policy: Mapping[str, Any]) -> dict[str, Any]:
    """A policy sees each length as ahead or behind."""
    left, right = f"({footing['room_left']})", f"({footing['room_right']})"
    features = {
        "room_ahead": f"{right} * (side > 0) + {left} * (side < 0)",
        "room_behind": f"{left} * (side > 0) + {right} * (side < 0)",
        "off_stage": "min(room_ahead, room_behind) < 0",
    }
    return {**policy, "features": features | policy.get("features", {})}


def _motions(source: ProfileFile) -> dict[str, Any]:
    if source.motion is None:
        return {}
    buttons = source.play.buttons if source.play and source.motion.presses else []
    moves: dict[str, Any] = {
        name: {"short": 6 * name.startswith(("stand", "walk", "crouch"))} for name in MOTIONS
    }
    moves |= {
        f"press_{button}": {"stance": "attacking", "height": "high", "recipe": f"5+{button} 5"}
        for button in buttons
    }
    moves["stand"]["kind"], moves["hurt"] = "passive", {"kind": "forced", "stance": "damaged"}
    listed = {state for table in source.moves.values() for state, _ in table.states}
    return {
        name: table | {"states": state} | ({"recipe": RECIPES[name]} if name in RECIPES else {})
        for state, (name, table) in enumerate(moves.items(), FIRST_MOTION)
        if state not in listed
    }


def _features(
    sizes: StandardTable, fields: Mapping[str, Unit]
) -> tuple[dict[str, str], dict[str, str], dict[str, int]]:
    """Those for the base; the bands for habits; and the classic situation's widths."""
    base, classic = dict(_OF_MOVES), {"move_id": 9, "enemy_stance": 3}
    bands = {
        "move_id": "own.move_id",
        "enemy_stance": "opponent.stance",
        "move_time": "band(move_age, 2, 5, 10, 18, 30)",
    }
    if "x" in fields:
        base |= {
            "distance": "abs(opponent.x - own.x)",
            "speed": "change(own.x) * sign(opponent.x - own.x)",
            "enemy_speed": "change(opponent.x) * sign(own.x - opponent.x)",
            "on_right": "own.x > opponent.x",
        }
        classic["on_right"] = 1
    if "x" in fields and sizes.distances:
        bands["range"] = f"band(distance, {_listed(sizes.distances[1::3] or sizes.distances)})"
        bands["distance_band"], classic["distance_band"] = (
            f"band(distance, {_listed(sizes.distances)})",
            4,
        )
    if "x" in fields and sizes.walls:
        middle, reach = sum(sizes.walls) / 2, _CORNER * abs(sizes.walls[1] - sizes.walls[0]) / 2
        base["room_behind"] = f"(own.x - {middle}) * sign(opponent.x - own.x)"
        bands |= {
            "cornered": f"abs(own.x - {middle}) > {reach}",
            "enemy_cornered": f"abs(opponent.x - {middle}) > {reach}",
        }
        classic |= {"cornered": 1, "enemy_cornered": 1}
    if "y" in fields:
        base |= {"height": "own.y", "rise": "change(own.y)", "enemy_height": "opponent.y"}
    if "y" in fields and sizes.heights:
        bands["height_band"], classic["height_band"] = (
            f"band(abs(opponent.y - own.y), {_listed(sizes.heights)})",
            2,
        )
    if fields.keys() >= {"x", "projectile_x", "projectiles"}:
        base["shot_distance"] = "abs(opponent.projectile_x - own.x) * opponent.projectiles"
        bands["has_shot"], classic["has_shot"] = "own.projectiles > 0", 1
    for name in (
        name
        for name in fields
        if name not in ("x", "y", "facing", "projectile_x", "fighting", "control")
    ):
        base |= {f"own_{name}"[:40]: f"own.{name}", f"their_{name}"[:40]: f"opponent.{name}"}
    return base, bands, classic


def _listed(edges: Iterable[float]) -> str:
    return ", ".join(map(str, edges))
