"""How a ghost adapts to its opponent: countering, and a handicap of late reactions and slips.

All of it is one array of integers. embedding/runtime/adaptation.c gives the same bits.
"""

from enum import IntEnum

import numpy as np

from sparring.game.program import MISSING
from sparring.ghost.policy.model import Policy
from sparring.profiles.profile import Profile, vitality_among
from sparring.support.compiled import Ints, compiled, inlined

OPTIONS = 128
"""An option is a move, by its row in the policy's input `move`. Option 0 has the totals."""
RANGES, STANCES = 5, 8
CONTEXTS = 1 + RANGES + STANCES
HORIZON = 50
"""A move is judged by the damage in this many frames after it begins."""
BLOW = 256
"""The gain of one typical hit."""
PRIOR_USES = 8
"""A record begins as this many uses that came to nothing."""
LONGEST_RECORD = 200
SLOWEST = 20
"""The most frames that a handicap adds to a ghost's reaction."""
MOST_SLIPS = 60
LEAN_DIVISOR = 28
"""A case counts as nearer by at most the margin, times the percentage of countering, over this.
A stronger lean wins little more, and takes a ghost much further from its owner."""
FULL_LEVEL = 8 * BLOW
"""The lead at which `even` gives its whole handicap, and the deficit at which it counters fully."""


class Knob(IntEnum):
    """The first words of the array. The caller sets the first five."""

    COUNTER = 0  # in percent
    REACTION = 1  # frames
    SLIPS = 2  # the percentage of frames on which the hands are late
    EVEN = 3
    FROZEN = 4
    LEVEL = 5
    HARM = 6
    BLOWS = 7
    OWN_VITALITY = 8
    OPPONENT_VITALITY = 9
    TICK = 10
    OPTION = 11
    OPTION_AGE = 12


PENDING = len(Knob)
"""For each of the last HORIZON frames: the option begun, its two contexts, and its gain so far."""
USES = PENDING + 4 * HORIZON
GAINS = USES + CONTEXTS * OPTIONS
WORDS = GAINS + CONTEXTS * OPTIONS


class Cue(IntEnum):
    """Where adaptation finds what it watches: three inputs of the policy, and a field."""

    MOVE = 0
    RANGE = 1
    STANCE = 2
    VITALITY = 3
    VITALITY_SIGN = 4


def cues_of(profile: Profile) -> Ints:
    assert profile.policy is not None
    inputs = [feature.name for feature in profile.policy.inputs]
    fields = [name for name, _ in profile.fields]
    vitality = vitality_among(fields, profile.vitality)
    found = [inputs.index(n) if n in inputs else 0 for n in ("move", "ahead", "opponent_stance")]
    sign = 0 if vitality.field not in fields else -1 if vitality.rises else 1
    return np.array([*found, fields.index(vitality.field) if sign else 0, sign], np.int32)


class Kind(IntEnum):
    """Of an option."""

    OTHER = 0
    DECISIVE = 1  # chosen, and not passed through on the way to another


def kinds_of(profile: Profile) -> Ints:
    kinds = np.zeros(OPTIONS, np.int32)
    for option, move in enumerate(profile.moves[: OPTIONS - 1], 1):
        if move.kind == "chosen" and not move.short:
            kinds[option] = Kind.DECISIVE
    return kinds


def begin_match(adaptation: Ints) -> None:
    """The record and the level last for a series."""
    adaptation[Knob.OWN_VITALITY : USES] = 0
    adaptation[[Knob.OWN_VITALITY, Knob.OPPONENT_VITALITY]] = MISSING


@inlined
def band_of_input(policy: Policy, rows: Ints, index: int) -> int:
    """Counted from the input's own row for what is missing."""
    return max(0, int(rows[index] - policy.bands.rows[policy.bands.starts[index]]))


@inlined
def _contexts(policy: Policy, cues: Ints, rows: Ints) -> tuple[int, int]:
    index = cues[Cue.RANGE.value]
    bands = policy.bands.starts[index + 1] - policy.bands.starts[index]
    distance = min(band_of_input(policy, rows, index) * RANGES // bands, RANGES - 1)
    return 1 + distance, 1 + RANGES + band_of_input(policy, rows, cues[Cue.STANCE.value]) % STANCES


@inlined
def _toward_zero(above: int, below: int) -> int:
    return above // below if above >= 0 else -(-above // below)


@inlined
def _harm(before: int, now: int, sign: int) -> int:
    return 0 if before == MISSING or now == MISSING else max(0, min((before - now) * sign, 2**16))


@compiled
def keep_record(
    adaptation: Ints, policy: Policy, cues: Ints, rows: Ints, own: int, opponent: int
) -> None:
    """Take a frame, on which the fighters' vitality fields are `own` and `opponent`."""
    sign = cues[Cue.VITALITY_SIGN.value]
    taken = _harm(adaptation[Knob.OWN_VITALITY.value], own, sign)
    dealt = _harm(adaptation[Knob.OPPONENT_VITALITY.value], opponent, sign)
    adaptation[Knob.OWN_VITALITY.value], adaptation[Knob.OPPONENT_VITALITY.value] = own, opponent
    if taken or dealt:
        harm = adaptation[Knob.HARM.value] + taken + dealt
        blows = adaptation[Knob.BLOWS.value] + int(taken > 0) + int(dealt > 0)
        halved = int(blows > LONGEST_RECORD)
        adaptation[Knob.HARM.value], adaptation[Knob.BLOWS.value] = harm >> halved, blows >> halved
        gain = max(-4 * BLOW, min(_toward_zero((dealt - taken) * BLOW * blows, harm), 4 * BLOW))
        level = adaptation[Knob.LEVEL.value] + gain
        adaptation[Knob.LEVEL.value] = max(-FULL_LEVEL, min(level, FULL_LEVEL))
        for frame in range(HORIZON):
            adaptation[PENDING + 4 * frame + 3] += gain

    at = PENDING + 4 * adaptation[Knob.TICK.value]
    adaptation[Knob.TICK.value] = (adaptation[Knob.TICK.value] + 1) % HORIZON
    if adaptation[at]:
        for context in (0, np.int64(adaptation[at + 1]), np.int64(adaptation[at + 2])):
            for cell in (context * OPTIONS, context * OPTIONS + adaptation[at]):
                halved = int(adaptation[USES + cell] >= LONGEST_RECORD)  # the opponent may change
                gains = adaptation[GAINS + cell] + adaptation[at + 3]
                adaptation[USES + cell] = adaptation[USES + cell] + 1 >> halved
                adaptation[GAINS + cell] = gains >> halved
    option = band_of_input(policy, rows, cues[Cue.MOVE.value]) % OPTIONS
    # A move that is held counts as chosen again once it has been judged.
    age = (
        (adaptation[Knob.OPTION_AGE.value] + 1) % HORIZON
        if option == adaptation[Knob.OPTION.value]
        else 0
    )
    adaptation[Knob.OPTION.value], adaptation[Knob.OPTION_AGE.value] = option, age
    adaptation[at], adaptation[at + 3] = 0 if age else option, 0
    adaptation[at + 1], adaptation[at + 2] = _contexts(policy, cues, rows)


@inlined
def handicap(adaptation: Ints) -> tuple[int, int, int]:
    """The counter, reaction and slips now in force."""
    level = adaptation[Knob.LEVEL.value] if adaptation[Knob.EVEN.value] else 0
    ahead, behind = max(level, 0), max(-level, 0)
    return (
        min(adaptation[Knob.COUNTER.value] + 100 * behind // FULL_LEVEL, 100),
        min(adaptation[Knob.REACTION.value] + SLOWEST * ahead // FULL_LEVEL, SLOWEST),
        min(adaptation[Knob.SLIPS.value] + MOST_SLIPS * ahead // FULL_LEVEL, 100),
    )


@compiled
def lean(adaptation: Ints, policy: Policy, cues: Ints, rows: Ints, most: int, bonus: Ints) -> None:
    """For each option, how much nearer its cases count for having done better than the rest."""
    by_range, by_stance = _contexts(policy, cues, rows)
    bonus[:] = 0
    if not most:
        return
    for context in (0, np.int64(by_range), np.int64(by_stance)):
        uses, gains = (
            adaptation[USES + context * OPTIONS :],
            adaptation[GAINS + context * OPTIONS :],
        )
        usual = _toward_zero(gains[0], max(uses[0], 1))
        for option in range(1, OPTIONS):
            if uses[option]:
                edge = gains[option] - usual * uses[option]
                bonus[option] += _toward_zero(edge, uses[option] + PRIOR_USES)
    for option in range(OPTIONS):
        bonus[option] = _toward_zero(max(-BLOW, min(bonus[option], BLOW)) * most, BLOW)
