"""Which of a policy's inputs are what a player sees, and which are the memory of their hands."""

import numpy as np

from sparring.game.program import SCANNED, Op
from sparring.profiles.profile import PolicySpec
from sparring.situations.registers import TEAMMATE
from sparring.support.compiled import Flags

_STEERING = 2
"""The first features, `active` and `side`, feed most others and say next to nothing."""


def sights_of(spec: PolicySpec) -> Flags:
    """Inputs that read the stage, another fighter, or an amount such as a place or health."""
    count = len(spec.fields)
    own = [
        register
        for register, (name, unit) in enumerate(spec.fields, 1)
        if unit == "amount" or name.startswith(TEAMMATE)
    ]
    scanned = spec.program.first_register - len(SCANNED)
    opponents = [*range(1 + count, 1 + 2 * count), *range(scanned, scanned + len(SCANNED))]
    return _reading(spec, [0, *own, *opponents])


def history_of(spec: PolicySpec) -> Flags:
    """Inputs that recall the fighter's earlier moves and the pad's earlier runs."""
    steps = enumerate(spec.program.steps, spec.program.first_register)
    recalling = [register for register, (op, _, _) in steps if op in (Op.BEFORE, Op.LATEST)]
    return np.asarray(_reading(spec, recalling) & ~sights_of(spec))


def _reading(spec: PolicySpec, registers: list[int]) -> Flags:
    fed = spec.program.fed_by(registers, but={each.slot for each in spec.features[:_STEERING]})
    return np.array([feature.slot in fed for feature in spec.inputs])
