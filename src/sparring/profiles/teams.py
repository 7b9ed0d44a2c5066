"""What a fighter sees of a team match, for a profile whose [standard] has `teams`.

The opponent is the nearest enemy, and the other enemy is the opponent's teammate. The mark is
whichever of them is nearer the fighter's own teammate.
"""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from sparring.profiles.profile import Stance, Unit
from sparring.profiles.schema.game import MoveTable

_MEMORY = 20
"""Frames for which an attack or a hit still counts, to bridge the gaps in a combo."""


def team_fields(health: str | None) -> dict[str, Unit]:
    fields: dict[str, Unit] = {"teammate_x": "amount", "teammate_state": "count"}
    if health:
        fields[f"teammate_{health}"] = "amount"
    return fields


def with_teams(
    policy: Mapping[str, Any], moves: Mapping[str, MoveTable], health: str | None
) -> dict[str, Any]:
    """A [policy] table with the features of teams. Those of a missing teammate are missing."""
    features: dict[str, str] = {}
    for name, who in (("teammate", "own"), ("other", "opponent")):
        state = f"{who}.teammate_state"
        features |= {
            f"_{name}_attacks": _has_stance(moves, state, "attacking"),
            f"_{name}_hurt": _has_stance(moves, state, "damaged"),
            f"{name}_attack_age": f"when(age({state}), _{name}_attacks)",
            f"{name}_hurt_for": f"when(age(_{name}_hurt), _{name}_hurt)",
        }
    features |= {
        "other_ahead": "(opponent.teammate_x - own.x) * side",
        "_is_other": "abs(opponent.teammate_x - own.teammate_x) < abs(opponent.x - own.teammate_x)",
        "_mark_x": "either(when(opponent.teammate_x, _is_other), opponent.x + 0 * own.teammate_x)",
        "_mark_hurt": "either(when(_other_hurt, _is_other), opponent.stance == 'damaged')",
        "mark_ahead": "(_mark_x - own.x) * side",
        "teammate_range": "abs(_mark_x - own.teammate_x)",
        "_is_far_side": "sign(_mark_x - own.x) * sign(_mark_x - own.teammate_x) < 0",
        "near_side_ahead": "when(mark_ahead, 1 - _is_far_side)",
        "far_side_ahead": "when(mark_ahead, _is_far_side)",
        "_needs_help": _lately("_teammate_hurt"),
        "_combos": f"{_lately('_teammate_attacks')} * {_lately('_mark_hurt')}",
        "rescue_ahead": "when(mark_ahead, _needs_help)",
        "rescue_age": "when(age(_needs_help), _needs_help)",
        "combo_ahead": "when(mark_ahead, _combos)",
        "combo_age": "when(age(_combos), _combos)",
    }
    if health:
        gap = f"opponent.teammate_{health} - opponent.{health}"
        features["target_ahead"] = f"either(when(other_ahead, ({gap}) < 0), ahead + 0 * ({gap}))"
    raw = ["own_teammate_state", "opponent_teammate_state"]
    return {
        **policy,
        "features": features | policy.get("features", {}),
        "without": [*raw, *policy.get("without", [])],
    }


def _lately(name: str) -> str:
    return f"({name} + (age({name}) < {_MEMORY}) * either(before({name}, {name}), 0) > 0)"


def _has_stance(moves: Mapping[str, MoveTable], state: str, stance: Stance) -> str:
    """An expression, as a game's own code gives only the state. Neighbouring ranges are joined."""
    spans = sorted((*span, move.stance) for move in moves.values() for span in move.states)
    runs = [list(run) for fits, run in groupby(spans, lambda span: span[2] == stance) if fits]
    tests = [f"({state} > {run[0][0] - 1}) * ({state} < {run[-1][1] + 1})" for run in runs]
    return " + ".join(tests) or f"0 * {state}"
