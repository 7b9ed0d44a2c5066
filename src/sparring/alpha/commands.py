"""From a pad to what its holder asks for: motions, and the input buffer."""

from sparring.alpha.state import BUTTONS, GRAB, STRONG, Action, Record
from sparring.game.agent import BACK, DOWN, FORWARD, LEFT, RIGHT, STICK, UP, turned
from sparring.support.compiled import compiled, inlined

BUFFER = 6
"""A command waits this many ticks, hit-stop aside, for the fighter to be able to do it."""
_REMEMBERED = 15
_TAP_GAP = 9
_turned = inlined(turned)


@inlined
def stick_of(fighter: Record, ago: int) -> int:
    """The stick some frames ago, relative to how the fighter faces now."""
    return _turned(fighter.sticks >> 4 * ago & STICK, fighter.facing)


@compiled
def read_pad(fighter: Record, pad: int) -> None:
    for opposites in (LEFT | RIGHT, UP | DOWN):  # a keyboard can hold both
        if pad & opposites == opposites:
            pad &= ~opposites
    pressed = pad & ~fighter.pad & BUTTONS
    fighter.pad = pad
    fighter.sticks = (fighter.sticks & (1 << 4 * _REMEMBERED - 4) - 1) << 4 | pad & STICK
    if fighter.queued_for and not fighter.hitstop:
        fighter.queued_for -= 1
    if pressed:
        fighter.queued, fighter.queued_for = _attack_for(fighter, pressed), BUFFER
    elif not fighter.queued_for and _is_double_tap(fighter):
        forward = stick_of(fighter, 0) == FORWARD
        fighter.queued = Action.DASH_FORWARD.value if forward else Action.DASH_BACK.value
        fighter.queued_for = BUFFER


@compiled
def _attack_for(fighter: Record, pressed: int) -> int:
    stick = stick_of(fighter, 0)
    strength = 1 if pressed & STRONG else 0
    if pressed & GRAB:
        return Action.THROW.value
    down = _last(fighter, DOWN, 1)
    if stick == DOWN | FORWARD and _last(fighter, FORWARD, down) < _REMEMBERED:
        return Action.ANTI_AIR.value
    if stick == FORWARD and down < _REMEMBERED and not fighter.projectiles:
        return Action.PROJECTILE.value
    if stick & DOWN:
        return Action.LOW_WEAK.value + strength
    if stick & FORWARD:
        return Action.MEDIUM_WEAK.value + strength
    return Action.HIGH_WEAK.value + strength


@compiled
def _last(fighter: Record, stick: int, since: int) -> int:
    """How long ago the stick was last there, from `since` back; or all that is remembered."""
    for ago in range(since, _REMEMBERED):
        if stick_of(fighter, ago) == stick:
            return ago
    return _REMEMBERED


@compiled
def _is_double_tap(fighter: Record) -> bool:
    stick = stick_of(fighter, 0)
    if stick not in (FORWARD, BACK) or stick_of(fighter, 1):
        return False
    release = _last(fighter, stick, 2)
    if release > _TAP_GAP or _last(fighter, DOWN, 2) < release:
        return False
    return _last(fighter, 0, release) < _REMEMBERED  # the first was a tap, not a walk
