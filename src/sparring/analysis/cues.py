"""Where the standard cues come up. They need only moves and fields, so any game has them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sparring.analysis import situations as words
from sparring.analysis.punishes import Punishes, first_from, rises
from sparring.analysis.timeline import (
    Timeline,
    is_attack,
    is_chosen_attack,
    is_unforced,
)
from sparring.profiles.profile import Move
from sparring.support.compiled import Flags, Ints

_REACTION_SECONDS = 0.2
_LOW_HEALTH, _CLEAR_LEAD, _HIGH_DAMAGE = 0.37, 0.17, 100


class Event(NamedTuple):
    name: str
    rows: Ints
    delay: int = 0
    """An action that begins sooner than this was not a reaction."""
    subjects: Ints | None = None
    """For each row, the word for the move that the cue names."""
    patience: float = 0.6
    """The seconds that they may take once they are free."""


def _is_free(move: Move) -> bool:
    return move.kind != "forced" and move.stance != "damaged"


def _is_jump_in(move: Move) -> bool:
    return move.role == "jump_in" or move.name == "jump_forward"


def _is_dazed(move: Move) -> bool:
    return move.stance in ("damaged", "dizzy")


def _is_helpless(move: Move) -> bool:
    return _is_dazed(move) or (move.kind == "forced" and move.stance != "blocking")


def _is_getting_up(move: Move) -> bool:
    """As the last move of a stretch of helplessness."""
    return move.stance != "normal" and not _is_dazed(move)


def events(own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes) -> Iterator[Event]:
    reaction = own.frames(_REACTION_SECONDS)
    yield Event("opener", _round_starts(own, foe), patience=1.5)
    yield from _recoveries(own, taken)
    yield Event("block", taken.blocks)
    is_attacking = own.rows_of(is_chosen_attack)
    for name, rows in (("landed", dealt.hits), ("blocked", dealt.blocks)):
        yield Event(name, rows[is_attacking[rows] & ~own.airborne[rows]], 1)
    _, last_stuns, _, is_down, is_fatal = _stuns(foe, dealt)
    yield Event("knockdown", foe.starts[last_stuns[is_down & ~is_fatal]], reaction)

    is_free = own.rows_of(_is_free)
    is_seen = foe.is_action & ~foe.is_hold & is_free[foe.starts]
    attacks, is_shot = foe.runs_of(is_attack), taken.ranged
    is_jump = foe.runs_of(_is_jump_in)
    is_near = _is_near(own, foe.starts)
    for name, runs in (
        ("attacked", attacks & ~is_shot & is_near),
        ("jumped_at", is_jump),
        ("shot_at", is_shot & ~is_near),
    ):
        yield Event(name, foe.starts[is_seen & runs], reaction)
    rest = is_seen & ~is_jump & ~is_shot
    yield Event(words.AGAINST_MOVE, foe.starts[rest], reaction, foe.words[rest])

    covered = [move for technique in own.spec.techniques for move in technique.covers]
    mine = own.is_action & ~own.is_hold & ~np.isin(own.moves, covered)
    yield Event(words.AFTER_MOVE, own.starts[mine], 1, own.words[mine], patience=0.5)


def states(own: Timeline, foe: Timeline) -> dict[str, Flags]:
    """The score, on each row."""
    found = {}
    if own.vitality.field in own.columns:
        full = max(own.health.max(), foe.health.max())
        if own.vitality.rises:
            found[words.HIGH_DAMAGE] = (-own.health >= _HIGH_DAMAGE) & (own.lives is not None)
        else:
            found[words.LOW_HEALTH] = own.health < _LOW_HEALTH * full
            lead = (own.health - foe.health) / max(_CLEAR_LEAD * full, 1e-9)
            found |= {words.AHEAD: lead > 1, words.BEHIND: lead < -1}
    if own.lives is not None and foe.lives is not None:
        found |= {words.AHEAD: own.lives > foe.lives, words.BEHIND: own.lives < foe.lives}
    return found


def _round_starts(own: Timeline, foe: Timeline) -> Ints:
    begins = own.in_play & ~np.append(False, own.in_play[:-1])
    if "round" in own.columns:
        begins |= own.change(own.column("round")) != 0
    elif own.lives is None and not own.vitality.rises:
        are_full = (own.health == own.health.max()) & (foe.health == foe.health.max())
        begins[rises(are_full)] = True
    can_act = np.flatnonzero(own.rows_of(is_unforced) & own.in_play)
    rows = first_from(can_act, np.flatnonzero(begins))
    return np.unique(rows[rows < own.length])


def _stuns(fighter: Timeline, taken: Punishes) -> tuple[Ints, Ints, Ints, Flags, Flags]:
    """For each stretch of forced runs with a hit or a death in it: its first run, its last in
    stun and its last of all; whether it ends in getting up; and whether it costs a life."""
    edges = np.flatnonzero(np.diff(fighter.runs_of(_is_helpless), prepend=False, append=False))
    firsts, lasts = edges[::2], edges[1::2] - 1
    is_hit = fighter.stunned[fighter.starts]
    last_hits = np.maximum.accumulate(np.where(is_hit, np.arange(len(is_hit)), -1))[lasts]
    is_fatal = first_from(taken.losses, fighter.starts[firsts]) < fighter.ends[lasts]
    kept = (last_hits >= firsts) | is_fatal
    is_down = fighter.runs_of(_is_getting_up)[lasts]
    return firsts[kept], last_hits[kept], lasts[kept], is_down[kept], is_fatal[kept]


def _recoveries(own: Timeline, taken: Punishes) -> Iterator[Event]:
    _, _, lasts, is_down, is_fatal = _stuns(own, taken)
    frees = own.ends[lasts]
    is_back = frees < own.length
    yield Event("hit", frees[is_back & ~is_down & ~is_fatal])
    yield Event("waking", frees[is_back & is_down & ~is_fatal])
    if own.lives is not None:
        yield Event("respawn", frees[is_back & is_fatal], patience=1.5)


def _is_near(own: Timeline, rows: Ints) -> Flags:
    """In the nearer half of the profile's bands of distance."""
    if (distance := own.spec.distance) is None:
        return np.zeros(len(rows), bool)
    return own.label_at(distance, rows) < len(own.spec.detailed.features[distance].labels) // 2
