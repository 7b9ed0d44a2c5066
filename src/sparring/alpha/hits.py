"""Whether an attack touches, and what it does when it has."""

from sparring.alpha.actions import DIZZY_AT, begin, is_airborne, is_blocking, is_reeling
from sparring.alpha.body import Part
from sparring.alpha.commands import stick_of
from sparring.alpha.state import Action, Contact, Guard, Record
from sparring.alpha.tables import pose_of
from sparring.game.agent import BACK, DOWN
from sparring.support.compiled import Ints, compiled, inlined

MISS = -1
LONGEST_COMBO = 6
"""The hit that makes a combo this long knocks down, and a fallen fighter cannot be hit."""
_BREAK_WINDOW = 12
_RELEASE_FRAME = 26
_HEAD_STUN = 2


@compiled
def struck_part(
    victim: Record, move: Record, capsules: Ints, poses: Ints, x: int, y: int, z: int, radius: int
) -> int:
    """The `Part` that a sphere sinks deepest into, or MISS."""
    if victim.state >= Action.THROWN or victim.state_frame < move.invulnerable:
        return MISS
    pose = pose_of(move, victim.state_frame)
    x, y = (x - victim.x) * victim.facing, y - victim.y
    part, deepest = MISS, 0
    for capsule in range(len(capsules)):
        if capsules[capsule, 3] == Part.ARM and not move.active:
            continue  # an arm is a target only while it is stuck out
        a, b = capsules[capsule, 0], capsules[capsule, 1]
        ax, ay, az = poses[pose, a, 0], poses[pose, a, 1], poses[pose, a, 2]
        bx, by, bz = poses[pose, b, 0] - ax, poses[pose, b, 1] - ay, poses[pose, b, 2] - az
        gap = squared_gap(x - ax, y - ay, z - az, bx, by, bz)
        reach = radius + capsules[capsule, 2]
        depth = reach * reach - gap
        if depth > deepest:
            part, deepest = capsules[capsule, 3], depth
    return part


@inlined
def sphere_centre(poses: Ints, pose: int, joint: int, sphere: int) -> tuple[int, int, int]:
    a, b = joint - sphere // 2, joint - (sphere + 1) // 2
    return (
        (poses[pose, a, 0] + poses[pose, b, 0]) // 2,
        (poses[pose, a, 1] + poses[pose, b, 1]) // 2,
        (poses[pose, a, 2] + poses[pose, b, 2]) // 2,
    )


@inlined
def squared_gap(x: int, y: int, z: int, end_x: int, end_y: int, end_z: int) -> int:
    """From a point to the segment that runs from the origin to `end`."""
    length = end_x * end_x + end_y * end_y + end_z * end_z
    along = max(0, min(x * end_x + y * end_y + z * end_z, length))
    square = x * x + y * y + z * z
    if along == 0:
        return square
    return square - (2 * (x * end_x + y * end_y + z * end_z) - along) * along // length


@compiled
def guards(victim: Record, attack: Record) -> bool:
    stick = stick_of(victim, 0)
    if victim.state > Action.BLOCK_LOW or not stick & BACK:
        return False
    held = Guard.LOW.value if stick & DOWN else Guard.HIGH.value
    return attack.guard in (Guard.EITHER.value, held)


@compiled
def strike(victim: Record, attack: Record, action: int, part: int, way: int) -> int:
    """Land an attack that travels in direction `way`, and return its `Contact`."""
    victim.hitstop, victim.slide, victim.impact_by = attack.hitstop, way * attack.push, action
    if guards(victim, attack):
        crouching = stick_of(victim, 0) & DOWN
        begin(victim, Action.BLOCK_LOW.value if crouching else Action.BLOCK_HIGH.value)
        victim.stun, victim.impact = attack.block_stun, Contact.BLOCKED.value
        _hurt(victim, min(attack.chip, victim.health - 1))  # a guarded hit never wins
        return Contact.BLOCKED.value

    earlier_hits = victim.combo
    damage = attack.damage * (10 - earlier_hits) // 10
    _hurt(victim, damage)
    victim.combo, victim.impact, victim.facing = earlier_hits + 1, Contact.HIT.value, -way
    victim.dizziness += damage * 3 // 2 if part == Part.HEAD else damage
    is_finished = victim.health <= 0 or victim.dizziness >= DIZZY_AT
    if attack.knocks_down or is_airborne(victim) or is_finished or victim.combo >= LONGEST_COMBO:
        _launch(victim, way, 45 if part == Part.LEG and not is_airborne(victim) else 80)
    else:
        victim.stun = attack.hit_stun - earlier_hits + (_HEAD_STUN if part == Part.HEAD else 0)
        if part == Part.HEAD:
            begin(victim, Action.HIT_HEAD.value)
        else:
            begin(victim, Action.HIT_LEGS.value if part == Part.LEG else Action.HIT_BODY.value)
    return Contact.HIT.value


@inlined
def _hurt(victim: Record, damage: int) -> None:
    damage = min(damage, victim.health)
    victim.health -= damage
    victim.damage += damage


@inlined
def _launch(victim: Record, way: int, lift: int) -> None:
    begin(victim, Action.LAUNCHED.value)
    victim.speed_x, victim.speed_y, victim.slide = 34 * way, lift, 0


@compiled
def can_be_thrown(victim: Record) -> bool:
    return not (
        is_airborne(victim) or is_blocking(victim) or is_reeling(victim) or victim.throw_proof
    )


@compiled
def grab(thrower: Record, victim: Record) -> None:
    begin(thrower, Action.THROWING.value)
    begin(victim, Action.THROWN.value)
    victim.facing = -thrower.facing
    victim.slide = thrower.slide = victim.hitstop = thrower.hitstop = 0


@compiled
def break_throw(first: Record, second: Record) -> None:
    for fighter in (first, second):
        begin(fighter, Action.THROW_BREAK.value)
        fighter.slide, fighter.queued_for = -600 * fighter.facing, 0


@compiled
def hold(thrower: Record, victim: Record, throw: Record) -> None:
    """A tick of a throw under way: the victim may break it early, or else is slammed."""
    struggles = victim.queued_for and victim.queued == Action.THROW
    if struggles and victim.state_frame <= _BREAK_WINDOW:
        break_throw(thrower, victim)
    elif victim.state_frame >= _RELEASE_FRAME:
        _hurt(victim, throw.damage)
        victim.combo, victim.impact, victim.impact_by = 1, Contact.HIT.value, Action.THROW.value
        victim.impact_x, victim.impact_y = victim.x, 1100
        thrower.contact = Contact.HIT.value
        _launch(victim, -victim.facing, 75)
