"""One tick of Alpha Fighter, as a list of phases. All integers, and no random number."""

from sparring.alpha import actions, hits
from sparring.alpha.actions import begin
from sparring.alpha.body import STRIKING_SPHERES
from sparring.alpha.commands import read_pad
from sparring.alpha.state import ROUNDS_TO_WIN, TICKS_A_SECOND, WALL, Action, Phase, Record
from sparring.alpha.tables import is_active, pose_of
from sparring.support.compiled import Ints, compiled

VERSION = 1
"""Raise it when the same inputs and characters would give another match."""
READY_FRAMES = 90
ROUND_OVER_FRAMES = 170
ROUND_SECONDS = 60
_VICTORY_FRAME = 70
_START = 1300


@compiled
def start_round(match: Record, fighters: Record, traits: Record) -> None:
    now = match[0]
    now.round_number += 1
    now.clock, now.phase, now.phase_frame = ROUND_SECONDS * TICKS_A_SECOND, Phase.READY.value, 0
    for side in range(2):
        fighter = fighters[side]
        begin(fighter, Action.READY.value)
        fighter.facing = 1 - 2 * side
        fighter.x, fighter.health = -_START * fighter.facing, traits[fighter.character].health
        fighter.y = fighter.speed_x = fighter.speed_y = fighter.slide = fighter.hitstop = 0
        fighter.dizziness = fighter.combo = fighter.throw_proof = 0
        _remove_projectile(fighter)


@compiled
def tick(
    match: Record,
    fighters: Record,
    traits: Record,
    moves: Record,
    poses: Ints,
    capsules: Ints,
    first_pad: int,
    second_pad: int,
) -> None:
    now = match[0]
    is_fighting = now.phase == Phase.FIGHT
    read_pad(fighters[0], first_pad if is_fighting else 0)
    read_pad(fighters[1], second_pad if is_fighting else 0)
    _act(fighters, traits, moves)
    _make_room(fighters, traits)
    _fly_projectiles(fighters, traits, moves)
    _continue_throws(fighters, moves)
    if is_fighting:
        _resolve_attacks(fighters, moves, poses, capsules)
        _resolve_projectiles(fighters, moves, poses, capsules)
    _referee(match, fighters, traits)
    for side in range(2):
        fighter = fighters[side]
        fighter.busy_for = actions.busy_for(fighter, moves[fighter.character, fighter.state])


@compiled
def _act(fighters: Record, traits: Record, moves: Record) -> None:
    # Both choose by what they saw before either moved, so that neither port has the edge.
    first, second = fighters[0], fighters[1]
    threats = (
        actions.is_threatened(first, second, moves[second.character, second.state]),
        actions.is_threatened(second, first, moves[first.character, first.state]),
    )
    places = second.x, first.x
    for side in range(2):
        fighter = fighters[side]
        fighter.damage = fighter.impact = fighter.impact_by = 0
        fighter.impact_x = fighter.impact_y = 0
        if fighter.hitstop:
            fighter.hitstop -= 1
            if fighter.hitstop:
                continue
        move, own_traits = moves[fighter.character, fighter.state], traits[fighter.character]
        actions.choose_action(fighter, move, own_traits, places[side], threats[side])
        move = moves[fighter.character, fighter.state]
        actions.travel(fighter, move)
        if fighter.state < Action.HIT_HEAD:
            fighter.dizziness = max(fighter.dizziness - 1, 0)
        if fighter.state == Action.PROJECTILE and fighter.state_frame == move.startup:
            fighter.projectiles, fighter.projectile_facing = 1, fighter.facing
            fighter.projectile_x = fighter.x + 600 * fighter.facing
            fighter.projectile_y = own_traits.projectile_height


@compiled
def _make_room(fighters: Record, traits: Record) -> None:
    first, second = fighters[0], fighters[1]
    first_width, second_width = traits[first.character].width, traits[second.character].width
    onto_second = actions.slide(first, second, WALL - first_width)
    onto_first = actions.slide(second, first, WALL - second_width)
    first.x += onto_first
    second.x += onto_second
    actions.keep_apart(first, second, first_width, second_width)


@compiled
def _remove_projectile(owner: Record) -> None:
    owner.projectiles = owner.projectile_x = owner.projectile_y = owner.projectile_facing = 0


@compiled
def _fly_projectiles(fighters: Record, traits: Record, moves: Record) -> None:
    reach = 0
    for side in range(2):
        owner = fighters[side]
        owner.projectile_x += owner.projectile_facing * traits[owner.character].projectile_speed
        reach += moves[owner.character, Action.PROJECTILE.value].radius
        if abs(owner.projectile_x) > WALL + 600:
            _remove_projectile(owner)
    first, second = fighters[0], fighters[1]
    gap = abs(first.projectile_x - second.projectile_x)
    if first.projectiles and second.projectiles and gap < reach:
        _remove_projectile(first)
        _remove_projectile(second)


@compiled
def _continue_throws(fighters: Record, moves: Record) -> None:
    for side in range(2):
        thrower, victim = fighters[side], fighters[1 - side]
        if victim.state == Action.THROWN:
            hits.hold(thrower, victim, moves[thrower.character, Action.THROW.value])


@compiled
def _reach(
    attacker: Record, victim: Record, moves: Record, poses: Ints, capsules: Ints
) -> tuple[int, int, int]:
    """The part that the attacker's limb strikes, and where."""
    move = moves[attacker.character, attacker.state]
    if (
        not is_active(move, attacker.state_frame)
        or attacker.contact
        or abs(attacker.x - victim.x) > move.furthest
        or (attacker.state == Action.THROW and not hits.can_be_thrown(victim))
    ):
        return hits.MISS, 0, 0
    pose = pose_of(move, attacker.state_frame)
    doing, body = moves[victim.character, victim.state], capsules[victim.character]
    for sphere in range(STRIKING_SPHERES):
        x, y, z = hits.sphere_centre(poses, pose, move.joint, sphere)
        x, y = attacker.x + attacker.facing * x, attacker.y + y
        part = hits.struck_part(victim, doing, body, poses, x, y, z, move.radius)
        if part != hits.MISS:
            return part, x, y
    return hits.MISS, 0, 0


@compiled
def _resolve_attacks(fighters: Record, moves: Record, poses: Ints, capsules: Ints) -> None:
    """Both are tested before either lands, so blows can trade. A blow beats a throw."""
    first, second = fighters[0], fighters[1]
    found = (
        _reach(first, second, moves, poses, capsules),
        _reach(second, first, moves, poses, capsules),
    )
    attacks, ways = (first.state, second.state), (first.facing, second.facing)
    is_trade = found[0][0] != hits.MISS and found[1][0] != hits.MISS
    if is_trade and attacks[0] == attacks[1] == Action.THROW:
        hits.break_throw(first, second)
        return
    for side in range(2):
        attacker, victim = fighters[side], fighters[1 - side]
        part, x, y = found[side]
        if part != hits.MISS and attacks[side] != Action.THROW:
            move = moves[attacker.character, attacks[side]]
            contact = hits.strike(victim, move, attacks[side], part, ways[side])
            victim.impact_x, victim.impact_y = x, y
            if not is_trade or attacks[1 - side] == Action.THROW:
                attacker.contact, attacker.hitstop = contact, move.hitstop
        elif part != hits.MISS and not is_trade:
            hits.grab(attacker, victim)


@compiled
def _projectile_reach(
    owner: Record, victim: Record, moves: Record, poses: Ints, capsules: Ints
) -> int:
    if not owner.projectiles or victim.state == Action.THROWING:
        return hits.MISS
    radius = moves[owner.character, Action.PROJECTILE.value].radius
    doing, body = moves[victim.character, victim.state], capsules[victim.character]
    x, y = owner.projectile_x, owner.projectile_y
    return hits.struck_part(victim, doing, body, poses, x, y, 0, radius)


@compiled
def _resolve_projectiles(fighters: Record, moves: Record, poses: Ints, capsules: Ints) -> None:
    for side in range(2):
        owner, victim = fighters[side], fighters[1 - side]
        part = _projectile_reach(owner, victim, moves, poses, capsules)
        if part != hits.MISS:
            action = Action.PROJECTILE.value
            hits.strike(
                victim, moves[owner.character, action], action, part, owner.projectile_facing
            )
            victim.impact_x, victim.impact_y = owner.projectile_x, owner.projectile_y
            _remove_projectile(owner)


@compiled
def _referee(match: Record, fighters: Record, traits: Record) -> None:
    now, first, second = match[0], fighters[0], fighters[1]
    now.tick += 1
    now.phase_frame += 1
    # Health is compared as a share of each fighter's own.
    lead = (
        first.health * traits[second.character].health
        - second.health * traits[first.character].health
    )
    if now.phase == Phase.READY and now.phase_frame >= READY_FRAMES:
        now.phase, now.phase_frame = Phase.FIGHT.value, 0
        begin(first, Action.STAND.value)
        begin(second, Action.STAND.value)
    elif now.phase == Phase.FIGHT and now.training:
        for fighter in (first, second):
            fighter.health = max(fighter.health, 1)
            if fighter.state <= Action.GUARD_LOW:
                fighter.health = min(fighter.health + 6, traits[fighter.character].health)
    elif now.phase == Phase.FIGHT:
        now.clock -= 1
        is_throwing = Action.THROWN.value in (first.state, second.state)
        now.clock = max(now.clock, int(is_throwing))  # a throw that has caught is let finish
        if not (now.clock and first.health and second.health):
            now.phase, now.phase_frame = Phase.ROUND_OVER.value, 0
            first.wins += lead >= 0  # a drawn round counts for both
            second.wins += lead <= 0
    elif now.phase == Phase.ROUND_OVER and now.phase_frame < ROUND_OVER_FRAMES:
        victor = first if lead > 0 else second
        if lead and now.phase_frame >= _VICTORY_FRAME and victor.state <= Action.GUARD_LOW:
            begin(victor, Action.VICTORY.value)
    elif now.phase == Phase.ROUND_OVER and max(first.wins, second.wins) >= ROUNDS_TO_WIN:
        now.phase, now.phase_frame = Phase.MATCH_OVER.value, 0
    elif now.phase == Phase.ROUND_OVER:
        start_round(match, fighters, traits)
