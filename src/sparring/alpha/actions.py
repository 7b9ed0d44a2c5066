"""What a fighter does next, and where it takes them."""

from sparring.alpha.commands import stick_of
from sparring.alpha.state import WALL, Action, Contact, Record
from sparring.game.agent import BACK, DOWN, FORWARD, UP
from sparring.support.compiled import compiled, inlined

DIZZY_AT = 300
_DIZZY_FRAMES = 130
_GRAVITY = 6
_JUMP_SPEED = 120
_CANCEL_WINDOW = 7
_THREAT_RANGE = 1900
_THROW_PROOF = 7
_UNTIL_LANDING = 99
_CLEARANCE = 850
"""A fighter this far above the other passes over them."""


@inlined
def begin(fighter: Record, action: int) -> None:
    fighter.state, fighter.state_frame, fighter.contact = action, 0, Contact.NONE.value


@inlined
def is_airborne(fighter: Record) -> bool:
    return bool(fighter.y > 0 or fighter.speed_y > 0)


@inlined
def is_reeling(fighter: Record) -> bool:
    return bool(Action.HIT_HEAD <= fighter.state <= Action.HIT_LEGS)


@inlined
def is_blocking(fighter: Record) -> bool:
    return bool(Action.BLOCK_HIGH <= fighter.state <= Action.BLOCK_LOW)


@compiled
def is_threatened(fighter: Record, rival: Record, rivals_move: Record) -> bool:
    """Whether holding back raises the guard, where it would otherwise walk."""
    is_coming = rival.state_frame < rivals_move.startup + rivals_move.active
    if is_coming and abs(rival.x - fighter.x) < _THREAT_RANGE:
        return True
    return bool(rival.projectiles and abs(rival.projectile_x - fighter.x) < _THREAT_RANGE // 2)


@inlined
def busy_for(fighter: Record, move: Record) -> int:
    if fighter.state <= Action.GUARD_LOW:
        return 0
    if is_airborne(fighter):
        return _UNTIL_LANDING
    is_stunned = is_blocking(fighter) or is_reeling(fighter) or fighter.state == Action.DIZZY
    return int(max(fighter.stun if is_stunned else move.frames - fighter.state_frame, 1))


@compiled
def choose_action(
    fighter: Record, move: Record, traits: Record, rival_x: int, threatened: bool
) -> None:
    fighter.state_frame += 1
    fighter.throw_proof = max(fighter.throw_proof - 1, 0)
    state = fighter.state
    if state <= Action.GUARD_LOW:
        _act_freely(fighter, rival_x, threatened)
    elif is_blocking(fighter) or is_reeling(fighter) or state == Action.DIZZY:
        fighter.stun -= 1
        if fighter.stun <= 0:
            fighter.throw_proof = _THROW_PROOF
            _recover(fighter, rival_x, threatened)
    elif Action.JUMP_UP <= state <= Action.JUMP_BACK:
        if fighter.queued_for and Action.HIGH_WEAK <= fighter.queued <= Action.LOW_STRONG:
            fighter.queued = Action.JUMP_WEAK.value + (fighter.queued - Action.HIGH_WEAK.value) % 2
            _obey(fighter)
    elif _may_cancel(fighter, move):
        _obey(fighter)
    elif fighter.state_frame >= move.frames and not is_airborne(fighter):
        _finish(fighter, traits, rival_x, threatened)


@compiled
def _act_freely(fighter: Record, rival_x: int, threatened: bool) -> None:
    if fighter.queued_for:
        _obey(fighter)
    elif stick_of(fighter, 0) & UP:
        begin(fighter, Action.JUMP_START.value)
    else:
        stance = _stance(fighter, rival_x, threatened)
        if stance != fighter.state:
            begin(fighter, stance)


@compiled
def _stance(fighter: Record, rival_x: int, threatened: bool) -> int:
    """Turn to the rival, and find the stance that the stick asks for."""
    if rival_x != fighter.x:
        fighter.facing = 1 if rival_x > fighter.x else -1
    stick = stick_of(fighter, 0)
    if stick & BACK and threatened:
        return Action.GUARD_LOW.value if stick & DOWN else Action.GUARD_HIGH.value
    if stick & DOWN:
        return Action.CROUCH.value
    if stick & BACK:
        return Action.WALK_BACK.value
    return Action.WALK_FORWARD.value if stick & FORWARD else Action.STAND.value


@compiled
def _recover(fighter: Record, rival_x: int, threatened: bool) -> None:
    """One free frame always comes between two actions, so a recording shows them apart."""
    fighter.combo = 0
    begin(fighter, _stance(fighter, rival_x, threatened))


@inlined
def _obey(fighter: Record) -> None:
    begin(fighter, fighter.queued)
    fighter.queued_for = 0


@inlined
def _may_cancel(fighter: Record, move: Record) -> bool:
    in_time = fighter.state_frame <= move.startup + move.active + _CANCEL_WINDOW
    is_allowed = move.cancels >> fighter.queued & 1
    return bool(fighter.queued_for and fighter.contact and in_time and is_allowed)


@compiled
def _finish(fighter: Record, traits: Record, rival_x: int, threatened: bool) -> None:
    state = fighter.state
    if state == Action.JUMP_START:
        stick = stick_of(fighter, 0) or stick_of(fighter, fighter.state_frame)
        way = 1 if stick & FORWARD else -1 if stick & BACK else 0
        begin(fighter, Action.JUMP_UP.value + way % 3)
        fighter.speed_x, fighter.speed_y = way * fighter.facing * traits.jump_drift, _JUMP_SPEED
    elif state == Action.DOWN:
        if fighter.health > 0:
            begin(fighter, Action.WAKE_UP.value)
    elif state == Action.WAKE_UP and fighter.dizziness >= DIZZY_AT:
        begin(fighter, Action.DIZZY.value)
        fighter.stun, fighter.dizziness, fighter.combo = _DIZZY_FRAMES, 0, 0
    elif state not in (Action.THROWN.value, Action.READY.value, Action.VICTORY.value):
        if state == Action.WAKE_UP:
            fighter.throw_proof = _THROW_PROOF
        _recover(fighter, rival_x, threatened)


@compiled
def travel(fighter: Record, move: Record) -> None:
    if move.leap and fighter.state_frame == move.startup:
        fighter.speed_x, fighter.speed_y = move.speed * fighter.facing, move.leap
    if is_airborne(fighter):
        fighter.x += fighter.speed_x
        fighter.y += fighter.speed_y
        fighter.speed_y -= _GRAVITY
        if fighter.y <= 0:
            _land(fighter)
    elif not move.active or fighter.state_frame < move.startup + move.active:
        fighter.x += move.speed * fighter.facing


@inlined
def _land(fighter: Record) -> None:
    fighter.y = fighter.speed_x = fighter.speed_y = 0
    if fighter.state == Action.LAUNCHED:
        begin(fighter, Action.DOWN.value)
    elif fighter.state == Action.ANTI_AIR:
        begin(fighter, Action.HARD_LANDING.value)
    else:
        begin(fighter, Action.LANDING.value)


@compiled
def slide(fighter: Record, rival: Record, limit: int) -> int:
    """Travel some of the pushback. Returns what the wall turns back on a rival who is near."""
    if fighter.hitstop or not fighter.slide:
        return 0
    way = 1 if fighter.slide > 0 else -1
    step = way * ((abs(fighter.slide) + 4) // 5)
    fighter.slide -= step
    fighter.x += step
    is_stopped = way * fighter.x > limit and abs(rival.x - fighter.x) < _THREAT_RANGE
    return int(-step) if is_stopped else 0


@compiled
def keep_apart(first: Record, second: Record, first_width: int, second_width: int) -> None:
    """Fighters stay within the walls and out of each other. Neither port is favoured."""
    first_limit, second_limit = WALL - first_width, WALL - second_width
    first.x = max(-first_limit, min(first.x, first_limit))
    second.x = max(-second_limit, min(second.x, second_limit))
    overlap = first_width + second_width - abs(second.x - first.x)
    if overlap <= 0 or abs(first.y - second.y) > _CLEARANCE:
        return
    lower_facing = first.facing if first.y <= second.y else -second.facing
    way = lower_facing if first.x == second.x else 1 if second.x > first.x else -1
    first_room, second_room = first_limit + way * first.x, second_limit - way * second.x
    half = (overlap + 1) // 2
    first.x -= way * min(max(half, overlap - second_room), first_room)
    second.x += way * min(max(half, overlap - first_room), second_room)
