"""How a game went: its openings, and who won."""

from typing import Literal, NamedTuple

import numpy as np

from sparring.analysis.phrases import NO_HIT, Phrasebook
from sparring.analysis.punishes import Punishes, first_from
from sparring.analysis.timeline import Timeline
from sparring.game.recording import Recording
from sparring.support.compiled import Floats, Ints

Result = Literal[
    "win", "loss", "draw", "quit-out", "unfinished", "warm-up", "against a CPU", "no match"
]
NO_CONTEST: tuple[Result, ...] = ("warm-up", "against a CPU", "no match")
"""These games say little of how someone fights a person."""
NEUTRAL_WIN, COUNTER_HIT, TRADE, NO_OPENER = range(4)
_WARM_UP_DAMAGE = 40
"""Less than this for each life lost, and the players were not fighting."""


class Openings(NamedTuple):
    moves: Ints
    caught: Ints
    """What the victim was doing. This and `moves` are words."""
    kinds: Ints
    damages: Floats


def openings_of(book: Phrasebook, victim: Timeline, dealt: Punishes, taken: Punishes) -> Openings:
    starts, ends = dealt.starts, dealt.ends
    has_hit = first_from(dealt.hits, starts) <= ends
    moves = np.append(dealt.causes, 0)[np.searchsorted(dealt.hits, starts)]
    damages = dealt.damage(starts, ends)
    is_counter = np.append(0, taken.ends)[np.searchsorted(taken.starts, starts)] > starts
    kinds = np.select(
        [damages == 0, np.isin(starts, taken.starts), is_counter],
        [NO_OPENER, TRADE, COUNTER_HIT],
        NEUTRAL_WIN,
    )
    caught = victim.words[victim.run_at(starts - 1)]
    return Openings(np.where(has_hit, moves, book.word(NO_HIT)), caught, kinds, damages)


def lives_left(fighter: Timeline) -> int | None:
    return None if fighter.lives is None else _ends(fighter, fighter.lives)[1]


def _ends(fighter: Timeline, values: Floats) -> tuple[int, int]:
    """The first and the last."""
    known = values[fighter.fighter.present]
    return (int(known[0]), int(known[-1])) if len(known) else (0, 0)


def result_of(
    recording: Recording, own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes
) -> Result:
    ours, theirs = lives_left(own), lives_left(foe)
    if not recording.is_match:
        return "no match"
    if foe.fighter.cpu:
        return "against a CPU"
    if recording.winner is not None:
        lead = recording.winner and (1 if recording.winner == own.fighter.port else -1)
    elif ours is None or theirs is None:
        if not (lead := len(dealt.losses) - len(taken.losses)):
            return "unfinished"
    else:
        (own_first, own_last), (foe_first, foe_last) = (_ends(f, f.health) for f in (own, foe))
        # Sudden Death begins at 300%.
        damage = own.harm.sum() + foe.harm.sum() - own_first - foe_first
        is_idle = damage < _WARM_UP_DAMAGE * max(len(dealt.losses) + len(taken.losses), 1)
        if is_idle and own.vitality.rises and own.vitality.field in own.columns:
            return "warm-up"
        played = recording.frames[-1] - max(recording.frames[0], 0)
        is_time_up = recording.timer and played >= recording.timer * own.rate - 1
        if min(ours, theirs) > 0 and not is_time_up:
            return "unfinished" if recording.quit_by is None else "quit-out"
        lead = ours - theirs or ours * (own_last - foe_last)
    return "win" if lead > 0 else "loss" if lead < 0 else "draw"
