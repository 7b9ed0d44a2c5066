"""Following the player's attacks and knockdowns, to learn how long each keeps them busy.

This is the rival's frame data. It is timed from what the rival sees, and never read from the game.
"""

from collections.abc import Iterator
from dataclasses import replace

from sparring.rival.rewards import IS_MISSED, Event
from sparring.rival.senses import BANDS, Body, Senses
from sparring.rival.state import Commitment, State, logged

WAKING, OVER_IT = "waking", "over it"
"""Occasions beside the ranges: the player is getting up, or has knocked the rival down."""
_COMES_OUT = 15
"""Sixtieths of a second for which it must see an attack that touches nothing, to tell which."""
_WAKE_UP_WINDOW = 15
_LONGEST = 120


def follow(state: State, senses: Senses, before: Body, learns: bool) -> Iterator[Event]:
    """`before` is the player as they were last seen."""
    view, contacts = state.perception, state.contacts
    seen, now = view.seen, view.seen_frame
    if seen.move is not before.move:
        state.logs.player_actions = logged(state.logs.player_actions, seen)
        if before.is_attacking and state.commitment.is_attack:
            yield _attack_ended(state, before)
        _change(state, senses, before, learns)
    held = state.commitment
    if not held.is_attack:
        return
    has_struck = held.since < contacts.struck_at <= now
    if has_struck and seen.is_attacking and not held.is_counted:
        # Were it to wait for the end, the next of a quick string would land first.
        held.is_counted = True
        if learns and held.is_grounded:
            _time(state, startup_key(held.move), contacts.struck_at - held.since)
        yield Event(0, state.frame, held.move, held.occasion)
    # A projectile's wind-up is no opening, however long it has lasted.
    is_winding_up = seen.move.role == "projectile" and seen.shot is None
    held.is_recognised = (
        held.is_recognised
        or has_struck
        or (held.is_grounded and seen.y > 0)
        or (now - held.since >= senses.frames(_COMES_OUT) and not is_winding_up)
    )
    if held.is_recognised:
        length = state.knowledge.durations.get(_key(state))
        held.ends_at = None if length is None else held.since + length


def _attack_ended(state: State, before: Body) -> Event:
    held, view, contacts = state.commitment, state.perception, state.contacts
    has_landed = (
        max(contacts.hurt_at, contacts.struck_at) >= held.since
        or state.posture.body.move.stance == "damaged"
    )
    is_miss = not (has_landed or view.seen.move.kind == "forced" or view.seen.shot is not None)
    if is_miss:
        contacts.attacked_at = state.frame
    news, held.is_counted = "" if held.is_counted else before.move.name, True
    return Event(IS_MISSED * is_miss, state.frame, news, held.occasion)


def _change(state: State, senses: Senses, before: Body, learns: bool) -> None:
    """The player has been seen to begin another move."""
    held, view = state.commitment, state.perception
    seen, now = view.seen, view.seen_frame
    is_down = seen.move.stance == "invulnerable"
    has_risen = before.move.stance == "invulnerable" and not is_down
    if held.is_attack and seen.move.kind == "passive":
        return  # a landing, or standing idle, is part of the opening
    if is_down and held.move and not held.is_attack:
        return  # lying and getting up are timed as one, or it would see the end too late
    is_whole = has_risen or (held.is_attack and seen.move.kind != "forced")
    if learns and held.move and is_whole:
        _time(state, _key(state), min(now - held.since, senses.frames(_LONGEST)))
    state.commitment = new = Commitment(since=now, rose_at=now if has_risen else held.rose_at)
    if seen.is_attacking:
        new.move, new.is_attack, new.is_grounded = seen.move.name, True, not seen.y
        is_wake_up = now - new.rose_at < senses.frames(_WAKE_UP_WINDOW)
        new.occasion = WAKING if is_wake_up else occasion_of(state)
    elif is_down:
        new.move = seen.move.name
        length = state.knowledge.durations.get(new.move)
        new.ends_at = None if length is None else now + length


def occasion_of(state: State) -> str:
    """Which of the attack trees speaks of an attack that a standing player begins now."""
    own = state.posture.body
    is_floored = own.move.stance == "invulnerable" or (own.move.stance == "damaged" and own.y > 0)
    return OVER_IT if is_floored else BANDS[state.perception.band]


def startup_key(move: str) -> str:
    """Under this it keeps how long an attack takes to strike."""
    return f"{move[:90]}, start-up"


def _key(state: State) -> str:
    """Hit-stop makes an attack that touches last longer, so that is timed apart."""
    held = state.commitment
    has_touched = held.is_attack and state.contacts.struck_at > held.since
    return f"{held.move[:90]}, touching" if has_touched else held.move


def _time(state: State, key: str, length: int) -> None:
    """A player may dawdle but cannot hurry, so the estimate falls at once and rises slowly."""
    known = state.knowledge.durations
    estimate = min(length, known.get(key, length) + 1)
    if estimate != known.get(key):
        state.knowledge = replace(state.knowledge, durations={**known, key: estimate})
