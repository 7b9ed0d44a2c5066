"""Seeing the player a reaction time late, and reckoning where they are by now."""

from bisect import bisect_left

from sparring.rival.difficulty import SLOWEST
from sparring.rival.senses import Body, Senses
from sparring.rival.state import Perception, State


def look(state: State, senses: Senses, player: Body, reaction: int) -> None:
    """The reaction time may change during a round, but it never sees an earlier frame again."""
    view, own = state.perception, state.posture.body
    line = view.delay_line = (*view.delay_line[-senses.frames(SLOWEST) - 3 :], player)
    view.seen_frame = max(view.seen_frame, state.frame - reaction)
    lag = state.frame - view.seen_frame
    at = max(len(line) - 1 - lag, 0)
    seen, before = line[at], line[at and at - 1]
    view.seen = seen
    if seen.y:
        moves_for = _follow_jump(view, before, line[max(at - 2, 0)], lag)
    else:
        view.is_airborne = view.is_falling = False
        moves_for = lag // 2  # someone on foot may have stopped
    speed = seen.x - before.x
    view.distance = abs(seen.x + speed * moves_for - own.x)
    view.band = bisect_left(senses.edges, view.distance)
    view.is_approaching = speed * (own.x - seen.x) > 0
    view.shot_arrives_in = None if seen.shot is None else _shot_arrival(state, senses, before, lag)


def anticipate_shot(state: State, senses: Senses) -> None:
    """Take an attack that it cannot yet tell for a projectile, timed like the last one.

    From nearby a projectile lands before it can be seen, so a person too goes by the wind-up.
    """
    view, held = state.perception, state.commitment
    is_unknown = view.seen.is_attacking and held.is_winding_up
    is_to_come = view.seen.shot is None and state.contacts.felt_at < held.since
    if view.shot_speed and is_unknown and is_to_come:
        flight = (view.distance - senses.ranges[0] // 2) // view.shot_speed
        view.shot_arrives_in = max(held.since + view.shot_delay + flight - state.frame, 0)


def _follow_jump(view: Perception, before: Body, earlier: Body, lag: int) -> int:
    """Carry the arc on through the frames not yet seen. Returns how many were in the air."""
    height, climb = view.seen.y, view.seen.y - before.y
    if climb and earlier.y and before.y != earlier.y:  # hit-stop would look like a change of speed
        view.gravity = max(before.y - earlier.y - climb, 0)
    flown = 0
    while flown < lag and height > 0:
        climb -= view.gravity
        height, flown = height + climb, flown + 1
    view.is_airborne, view.is_falling = height > 0, climb <= 0
    return flown


def _shot_arrival(state: State, senses: Senses, before: Body, lag: int) -> int | None:
    view, own, held = state.perception, state.posture.body, state.commitment
    seen = view.seen
    assert seen.shot is not None
    if state.contacts.felt_at > view.seen_frame:
        return None  # it has felt the projectile land, though it still sees it
    if before.shot is None or before.shot == seen.shot:
        reckoned = view.shot_arrives_in  # this frame does not show its speed
        return reckoned and reckoned - (before.shot is None)
    way, width = 1 if seen.shot > before.shot else -1, senses.ranges[0] // 2
    speed = abs(seen.shot - before.shot)
    if seen.move.role == "projectile" and held.move == seen.move.name:
        view.shot_speed = speed
        view.shot_delay = view.seen_frame - held.since - abs(seen.shot - seen.x) // speed
    gap = (own.x - seen.shot) * way - speed * lag
    return max(gap - width, 0) // speed if gap > -width else None
