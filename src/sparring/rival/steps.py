"""The operational layer: how each step of a tactic is carried out, a frame at a time."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from sparring.core.agent import BACK, DOWN, FORWARD
from sparring.core.errors import SparringError
from sparring.core.text import fold_words

_LONGEST_WALK = 1.5
"""Seconds, after which the tactic goes on from where it has got to."""
_LONGEST_CAUTION = 0.6
"""Seconds for which a step waits for a foreseen attack."""


class Moment(Protocol):
    """What a step may know."""

    @property
    def seconds(self) -> float:
        """Since the step began."""

    @property
    def band(self) -> int:
        """0 punching, 1 kicking, 2 jumping, 3 further."""

    @property
    def was_attacked(self) -> bool:
        """Since the step began: it has guarded a blow, or seen one miss."""

    @property
    def is_ready(self) -> bool:
        """Whether it can act; in a jump, whether it is coming down on the player."""

    @property
    def has_touched(self) -> bool:
        """Whether its attack has been felt."""

    @property
    def is_attacking(self) -> bool: ...

    @property
    def is_jumped_at(self) -> bool:
        """Whether a player who jumped is within reach, or has landed."""

    @property
    def has_opening(self) -> bool:
        """Whether it has only just guarded a blow, or seen one miss."""

    @property
    def is_exposed(self) -> bool:
        """Whether it is within reach of an attack that it foresees."""

    def guard(self) -> int:
        """The input that guards the attack which the player attack model expects."""

    def could_touch(self, move: str = "") -> bool:
        """False if that attack, or with none every attack, would fall far short."""

    def attack(self) -> str:
        """An attack, drawn from the NPC attack model."""


Order: TypeAlias = int | str | None
"""An input to hold for a frame, as if facing right; a move, which ends the step; or None: done."""
StepFunction: TypeAlias = Callable[..., Order]


@dataclass(frozen=True)
class StepKind:
    name: str
    function: StepFunction
    signature: inspect.Signature


STEPS: dict[str, StepKind] = {}


def register_step(name: str, function: StepFunction) -> None:
    """Let tactics use a new step. It is called each frame with a moment and the line's arguments.

    It must keep no state of its own, or rollback breaks.
    """
    if not name.isidentifier() or fold_words(name) in STEPS:
        raise SparringError(f"{name!r} cannot name a step: it is taken, or is not one word")
    STEPS[fold_words(name)] = StepKind(name, function, inspect.signature(function))


def _waits_it_out(now: Moment) -> bool:
    return now.seconds < _LONGEST_CAUTION and now.is_exposed and not now.has_opening


def _attack(now: Moment) -> Order:
    if not now.is_ready or _waits_it_out(now):
        return now.guard()
    return now.attack() if now.could_touch() else None


def _block(now: Moment, seconds: float) -> Order:
    return None if now.was_attacked or now.seconds >= seconds else now.guard()


def _move_within_range(now: Moment, band: int) -> Order:
    if now.band <= band or now.seconds >= _LONGEST_WALK:
        return None
    return now.guard() if _waits_it_out(now) else FORWARD


def _move_out_of_range(now: Moment, band: int) -> Order:
    return BACK if now.band <= band and now.seconds < _LONGEST_WALK / 2 else None


def _wait(now: Moment, seconds: float) -> Order:
    return None if now.was_attacked or now.seconds >= seconds else 0


def _crouch(now: Moment, seconds: float) -> Order:
    return None if now.was_attacked or now.seconds >= seconds else DOWN


def _do(now: Moment, move: str) -> Order:
    if not now.is_ready:
        return now.guard()
    if now.is_exposed:
        if now.was_attacked:
            return None  # the gap before the next one has room only for a plain attack
        if now.seconds < _LONGEST_CAUTION:
            return now.guard()
    return move if now.could_touch(move) else None


def _cancel(now: Moment, move: str) -> Order:
    return None if not now.is_attacking else move if now.has_touched else 0


def _await_jump(now: Moment, seconds: float) -> Order:
    return None if now.is_jumped_at or now.seconds >= seconds else 0


BUILT_IN: dict[str, StepFunction] = {
    "Attack": _attack,
    "Block": _block,
    "MoveWithinRange": _move_within_range,
    "MoveOutOfRange": _move_out_of_range,
    "Wait": _wait,
    "Crouch": _crouch,
    "Do": _do,
    "Cancel": _cancel,
    "AwaitJump": _await_jump,
}
for _name, _function in BUILT_IN.items():
    register_step(_name, _function)
