"""The operational layer: how each step of a tactic is carried out, a frame at a time."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from sparring.game.agent import BACK, DOWN, FORWARD, UP
from sparring.support.errors import SparringError
from sparring.support.text import fold_words

_LONGEST_WALK = 1.5
"""Seconds, after which the tactic goes on from where it has got to."""
_SHOT_MARGIN = 0.1
"""Seconds before a projectile arrives at which a step stops to guard it."""
_WALKING_MARGIN = 0.06
"""The same, for a walk. With more, it would gain less ground than each guard loses."""
_TIME_NEEDED = {"jump_in": 0.2, "projectile": 0.42}
"""The same, for moves that take longer to get out of a projectile's way or to stop it."""
_HOP_SECONDS = 0.1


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

    @property
    def opening_seconds(self) -> float:
        """Until the player recovers from their attack, or 0 if it knows of no opening."""

    @property
    def shot_seconds(self) -> float | None:
        """Until a projectile arrives, if one is coming or it suspects a wind-up."""

    def is_too_early(self, move: str = "") -> bool:
        """Whether that move, or with none an attack, would come before the player can be hit."""

    def hold_ground(self) -> int:
        """The low guard, which does not walk backward."""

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


def _attack(now: Moment) -> Order:
    if not now.is_ready or _must_guard_shot(now):
        return now.guard()
    if now.is_too_early():
        return now.hold_ground()
    return now.attack() if now.could_touch() else None


def _do(now: Moment, move: str) -> Order:
    if not now.is_ready:
        return now.guard()
    if _must_guard_shot(now, _TIME_NEEDED.get(move, _SHOT_MARGIN)):
        return now.guard()
    if now.is_too_early(move):
        return now.hold_ground()
    return move if now.could_touch(move) else None


def _cancel(now: Moment, move: str) -> Order:
    return None if not now.is_attacking else move if now.has_touched else now.guard()


def _block(now: Moment, seconds: float) -> Order:
    return None if now.was_attacked or now.seconds >= seconds else now.guard()


def _must_guard_shot(now: Moment, margin: float = _SHOT_MARGIN) -> bool:
    return now.shot_seconds is not None and now.shot_seconds < margin


def _advance(now: Moment) -> Order:
    return FORWARD if now.is_ready and not _must_guard_shot(now, _WALKING_MARGIN) else now.guard()


def _move_within_range(now: Moment, band: int) -> Order:
    is_over = now.band <= band or now.seconds >= _LONGEST_WALK
    return None if is_over else _advance(now)


def _close_in(now: Moment, seconds: float) -> Order:
    is_over = now.band == 0 or (now.band == 1 and now.opening_seconds <= seconds)
    return None if is_over or not now.opening_seconds else _advance(now)


def _move_out_of_range(now: Moment, band: int) -> Order:
    return BACK if now.band <= band and now.seconds < _LONGEST_WALK / 2 else None


def _wait(now: Moment, seconds: float) -> Order:
    return None if now.was_attacked or now.seconds >= seconds else 0


def _crouch(now: Moment, seconds: float) -> Order:
    return None if now.was_attacked or now.seconds >= seconds else DOWN


def _hop(now: Moment) -> Order:
    if now.is_ready and _must_guard_shot(now):
        return now.guard()
    return UP if now.seconds < _HOP_SECONDS else None


def _await_jump(now: Moment, seconds: float) -> Order:
    return None if now.is_jumped_at or now.seconds >= seconds else 0


def _await_shot(now: Moment, seconds: float) -> Order:
    return None if now.shot_seconds is None or now.shot_seconds <= seconds else 0


def _await_rise(now: Moment) -> Order:
    return now.hold_ground() if now.is_too_early() else None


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
    "AwaitShot": _await_shot,
    "AwaitRise": _await_rise,
    "CloseIn": _close_in,
    "Hop": _hop,
}
for _name, _function in BUILT_IN.items():
    register_step(_name, _function)
