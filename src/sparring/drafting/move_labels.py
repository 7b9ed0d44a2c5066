"""From the evidence to each move's kind, stance and name. Each rule also says if it is sure."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from sparring.drafting.commands import describe_inputs
from sparring.drafting.state_names import stance_of_button, trust_name, way_of
from sparring.drafting.verdict import FEW, UNNAMED, Verdict
from sparring.game.agent import BACK, DOWN, FIRST_BUTTON, FORWARD
from sparring.game.layout import FIRST_MOTION, MOTIONS
from sparring.profiles.profile import MAX_BUTTONS, Kind, Stance
from sparring.support.compiled import Ints

PAPERS_SHORT = 6
_LONGEST_SQUAT = 8
_TAPS_FRAMES = 16
_LONGEST_AFTERMATH = 8


def judge(verdicts: Sequence[Verdict], buttons: Sequence[str]) -> None:
    """Each rule leaves alone what an earlier one has settled."""
    _name_motions(verdicts, buttons)
    speeds = np.abs(np.concatenate([v.runs.speed for v in verdicts]))
    pace = float(np.quantile(speeds, 0.75) or speeds.max())
    for v in verdicts:
        trust_name(v)
        _judge_forced(v)
    _find_rest(verdicts, pace)
    _judge_aftermath(verdicts)
    forced = _numbers(verdicts, lambda v: v.kind == "forced")
    for v in verdicts:
        _judge_effects(v, forced)
    attacks = _numbers(
        verdicts,
        lambda v: "attacking" in (v.stance, *(b.stance for b in _branches(v, verdicts))),
    )
    strikes = _striking_buttons(verdicts, attacks)
    for v in verdicts:
        _judge_presses(v, strikes)
    _judge_jumps(verdicts, pace)
    _find_fall(verdicts)
    rests = _numbers(verdicts, lambda v: v.name == "stand")
    for v in verdicts:
        _judge_in_the_air(v)
        _judge_defence(v, attacks, pace)
        _judge_on_the_ground(v, rests, pace)
    crouches = _numbers(verdicts, lambda v: v.name == "crouch")
    for v in verdicts:
        if v.is_common and v.follows(crouches) >= 0.85 and np.median(v.runs.length) < PAPERS_SHORT:
            v.settle("rise", "passive", "normal", "it is brief, and ends a crouch")
        if len(v.steered) >= 2 * FEW and v.share(v.steered.pressed) < 0.25:
            v.settle(UNNAMED, "passive", "normal", "it seldom follows an input", False)
        v.settle(UNNAMED, "chosen", "normal", "nothing shows what it is", False)
    for v in verdicts:
        is_idle = v.name.startswith(("stand", "walk", "crouch"))
        if v.kind != "forced" and (
            is_idle or (v.name == UNNAMED and v.is_held and v.stance == "normal")
        ):
            v.short = _short_limit(v.runs.length)
        if v.kind == "chosen":
            describe_inputs(v, buttons)


def _judge_forced(v: Verdict) -> None:
    runs = v.runs
    if v.share(runs.is_outside) >= 0.9:
        v.settle("pose", "forced", "invulnerable", "it comes only outside the fight", len(runs) > 1)
    elif v.share(runs.loses_life) >= 0.8:
        v.settle("knocked_out", "forced", "invulnerable", "a life is lost as it begins")
    elif v.share(runs.appears) >= 0.8:
        v.settle("respawn", "forced", "invulnerable", "the fighter appears elsewhere", v.is_common)
    elif v.share(runs.begins_hurt) >= 0.6:
        if len(v.steered) >= FEW and v.share(v.steered.inputs[:, -2:].max(axis=1) & BACK) >= 0.9:
            v.settle("blocking", "forced", "blocking", "it begins with a blow, while holding back")
        is_sure = v.is_common and v.share(runs.begins_hurt) >= 0.8
        v.settle("hurt", "forced", "damaged", "it begins with a blow", is_sure)
    elif v.is_common and v.share(runs.is_hurt) >= 0.8:
        v.settle("hurt", "forced", "damaged", "it ends with a blow", len(runs) >= 3 * FEW)
    elif len(runs) >= 2 and v.share(runs.is_mutual) >= 0.9:
        v.settle("clash", "forced", "normal", "both fighters begin it at once", False)


def _find_rest(verdicts: Sequence[Verdict], pace: float) -> None:
    def restfulness(v: Verdict) -> float:
        is_still = np.median(np.abs(v.runs.speed)) <= pace / 3 and v.share(v.runs.is_grounded) > 0.5
        is_restful = is_still and v.share(v.runs.hurts) < 0.25
        # A jump's squat is as still, but lasts for a set time.
        weight = (1 if is_restful else 0.01) * (1 if v.is_held else 0.1)
        return len(set(v.runs.before.tolist())) * len(v.runs) * weight

    for family in _families(verdicts):
        if all(v.name != "stand" for v in family) and (rest := [v for v in family if not v.why]):
            idle = max(rest, key=restfulness)
            why = "fighters keep coming back to it"
            idle.settle("stand", "passive", "normal", why, idle.is_common)


def _judge_aftermath(verdicts: Sequence[Verdict]) -> None:
    """A blow is followed by reeling, lying down and rising, and the last may be a choice."""
    ends = [-1, *_numbers(verdicts, lambda v: v.name == "pose")]
    for v in verdicts:
        if v.is_common and v.share(np.isin(v.runs.after, ends)) >= 0.95:
            v.settle("pose", "forced", "invulnerable", "it comes only at the end of a round")
    for _ in range(_LONGEST_AFTERMATH):
        gone = _numbers(verdicts, lambda v: v.name in ("knocked_out", "respawn"))
        down = _numbers(
            verdicts, lambda v: v.stance in ("damaged", "invulnerable") and v.name != "pose"
        )
        for v in verdicts:
            if v.follows(gone) >= 0.95:
                why = "it comes only after a life is lost"
                v.settle("respawn", "forced", "invulnerable", why, v.is_common)
            elif v.follows(down) >= 0.85 and not v.why:
                _judge_after_a_blow(v, verdicts)


def _judge_after_a_blow(v: Verdict, verdicts: Sequence[Verdict]) -> None:
    runs, reeling = v.runs, _numbers(verdicts, lambda other: other.stance == "damaged")
    is_pressed = v.share(v.steered.pressed >= FIRST_BUTTON) > 0.5
    is_carried = v.share(~runs.is_grounded | (runs.speed < 0) & ~runs.lands) >= 0.7
    if is_pressed or v.share(runs.hurts) > 0.2:
        return
    if v.follows(reeling) >= 0.85 and is_carried and v.share(runs.lands) < 0.5:
        is_sure = len(runs) >= 4 * FEW and v.share(runs.leaps & runs.is_aloft) < 0.8
        v.settle("hurt", "forced", "damaged", "a blow carries the fighter through it", is_sure)
    else:
        is_timed = v.share(v.steered.inputs[:, -_TAPS_FRAMES:].max(axis=1) >= FIRST_BUTTON) > 0.3
        is_sure = len(runs) >= 4 * FEW and v.share(runs.is_hurt) < 0.03 and not is_timed
        v.settle("down", "forced", "invulnerable", "it comes only after being hurt", is_sure)


def _judge_effects(v: Verdict, forced: Collection[int]) -> None:
    runs, hits = v.runs, int(v.runs.hurts.sum())
    is_idle = v.is_held and v.share(v.steered.pressed >= FIRST_BUTTON) < 0.8
    if v.share(runs.lands) >= 0.8 and v.share(runs.hurts) < 0.25:
        is_sure = v.is_common and v.follows(forced) < 0.5
        v.settle("landing", "passive", "normal", "it begins on landing", is_sure)
    elif v.share(runs.shoots) >= 0.5:
        v.settle("projectile", "chosen", "attacking", "a projectile appears", v.is_common)
    elif v.group.branches:
        v.settle("start", "shared", "normal", "several moves come only out of it")
    elif hits >= min(max(2, len(runs) * (0.3 if is_idle else 0.08)), len(runs) / 2):
        is_whole = hits > 1 or runs.length.max() > 2 * _LONGEST_SQUAT  # and not one frame of a move
        is_sure = hits >= FEW or (v.share(runs.hurts) >= 0.5 and is_whole)
        v.settle("attack", "chosen", "attacking", "the opponent is hurt during it", is_sure)


def _judge_jumps(verdicts: Sequence[Verdict], pace: float) -> None:
    """Where a brief squat leads to the jumps, the decision was made as that began."""
    jumps = _numbers(
        verdicts,
        lambda v: (
            (not v.why or v.name.startswith("jump"))
            and v.share(v.runs.takes_off | v.runs.is_aloft & v.runs.leaps) >= 0.8
            and v.share(v.runs.takes_off) >= 0.4
        ),
    )
    highest = max((np.median(verdicts[number].runs.peak) for number in jumps), default=0)
    for number in sorted(jumps):
        v, way = verdicts[number], way_of(verdicts[number])
        if way and not v.why and (_is_tapped_twice(v) or np.median(v.runs.peak) < highest / 3):
            v.settle(f"dash_{way}", "chosen", "normal", "it is a low, quick hop", v.is_common)
            jumps.remove(number)
    for number, v in enumerate(verdicts):
        heirs = [verdicts[n] for n in sorted(jumps) if verdicts[n].follows([number]) >= 0.85]
        is_brief = v.is_common and np.median(v.runs.length) <= _LONGEST_SQUAT
        if heirs and is_brief and not v.why and v.share(np.isin(v.runs.after, list(jumps))) >= 0.6:
            # Where a jump can be steered in the air, its direction is no decision of its own.
            if len(heirs) > 1 and all(_keeps_its_course(heir, pace) for heir in heirs):
                v.settle("jump_start", "shared", "normal", "several jumps come only out of it")
                v.group.branches = [heir.group for heir in heirs]
            else:
                v.settle(
                    "jump",
                    "chosen",
                    "normal",
                    "it is brief, and a jump follows",
                    heirs[0].is_common,
                )
                for heir in heirs:
                    heir.settle(
                        "airborne", "passive", "normal", "it follows a jump's squat", heir.is_common
                    )
    for v in (verdicts[number] for number in jumps):
        way = way_of(v) * (abs(v.speed) > pace / 3) or "up"
        v.settle(f"jump_{way}", "chosen", "normal", "it leaves the ground", v.is_common)


def _is_tapped_twice(v: Verdict) -> bool:
    ways = v.steered.inputs[:, -_TAPS_FRAMES:]
    taps = [np.diff(ways & way != 0, axis=1) & (ways[:, 1:] & way != 0) for way in (BACK, FORWARD)]
    is_double = np.max([each.sum(axis=1) for each in taps], axis=0) >= 2
    return len(ways) >= FEW and v.share(is_double & (ways[:, -1] & ~(BACK | FORWARD) == 0)) >= 0.7


def _keeps_its_course(v: Verdict, pace: float) -> bool:
    low, high = np.quantile(np.abs(v.runs.speed), [0.5, 0.9])
    return bool(high - low < pace / 4)


def _striking_buttons(verdicts: Sequence[Verdict], attacks: Collection[int]) -> int:
    """The bits of those that begin an attack on at least a third of their presses."""
    pressed = [v.steered.pressed for v in verdicts]
    strikes = [verdicts[number].steered.pressed for number in attacks]
    bits = (FIRST_BUTTON << at for at in range(MAX_BUTTONS + 2))
    return sum(
        bit
        for bit in bits
        if 3 * sum(np.count_nonzero(p & bit) for p in strikes)
        > sum(np.count_nonzero(p & bit) for p in pressed)
    )


def _judge_presses(v: Verdict, strikes: int) -> None:
    if len(v.runs) >= 2 and v.share(v.steered.pressed & strikes) >= 0.7:
        v.settle("attack", "chosen", "attacking", "it follows an attack's button", v.is_common)


def _find_fall(verdicts: Sequence[Verdict]) -> None:
    """Many moves sink through the air. The plain fall is the one that most others end in."""
    sinking = [
        v
        for v in verdicts
        if (not v.why or v.name == "fall")
        and v.share((v.runs.climb < 0) & ~v.runs.is_grounded) >= 0.5
        and v.share(v.steered.pressed >= FIRST_BUTTON) < 0.3
    ]
    if sinking:
        fall = max(sinking, key=lambda v: (len(set(v.runs.before.tolist())), len(v.runs)))
        fall.settle("fall", "passive", "normal", "it sinks through the air", fall.is_common)


def _judge_in_the_air(v: Verdict) -> None:
    runs = v.runs
    if v.share(runs.is_grounded) <= 0.2 and v.share(runs.leaps & runs.is_aloft) >= 0.8:
        is_sure = len(runs) >= 3 * FEW and v.share(v.steered.pressed) >= 0.8 and not v.is_safe
        v.settle("double_jump", "chosen", "normal", "it sets off upward in mid-air", is_sure)


def _judge_defence(v: Verdict, attacks: Collection[int], pace: float) -> None:
    runs, is_still = v.runs, abs(v.speed) <= pace / 3
    is_grounded = v.share(runs.is_grounded) >= 0.8
    is_reaction = v.share(np.isin(runs.foes, list(attacks)) | runs.is_shot_at) >= 0.85
    if v.is_common and is_reaction and is_grounded and v.speed < -pace / 6:
        why = "it comes only under attack, and is pushed back"
        v.settle("blocking", "forced", "blocking", why, len(runs) >= 2 * FEW and not v.is_open)
    elif v.is_common and is_reaction and is_grounded and is_still:
        why = "it comes only under attack"
        v.settle(
            "guard", "chosen", "blocking", why, v.is_safe or v.share(v.steered.held & BACK) >= 0.7
        )
    elif v.is_safe and is_grounded and is_still and v.share(v.steered.held) >= 0.7 and v.is_held:
        v.settle("guard", "chosen", "blocking", "it is held, and blows do no harm in it")
    elif v.is_safe and not (v.is_held or v.blows_taken) and v.share(v.steered.pressed) >= 0.7:
        is_long = np.median(runs.length) > 2 * _LONGEST_SQUAT
        v.settle(
            "dodge", "chosen", "invulnerable", "it follows an input, and nothing hits it", is_long
        )


def _judge_on_the_ground(v: Verdict, rests: Collection[int], pace: float) -> None:
    runs, way, has_inputs = v.runs, way_of(v), len(v.steered) > 0
    if v.share(runs.is_grounded & ~runs.lands) < 0.7:
        return
    # A run that only ever follows a dash was not chosen by itself, and a roll needs a button.
    is_own = v.follows(rests) >= 0.05 and v.share(v.steered.inputs[:, -1] >= FIRST_BUTTON) < 0.8
    is_steered = is_own and (not has_inputs or v.share(v.steered.held & (BACK | FORWARD)) >= 0.5)
    is_still = np.median(np.abs(runs.speed)) <= pace / 3
    held = v.steered.held
    goes_as_held = (held & FORWARD != 0) & (v.steered.speed > 0)
    goes_as_held |= (held & BACK != 0) & (v.steered.speed < 0)
    is_two_way = min(v.share(runs.speed > 0), v.share(runs.speed < 0)) >= 0.05
    if _is_tapped_twice(v) and way:
        v.settle(f"dash_{way}", "chosen", "normal", "it follows two taps of the stick")
    elif is_own and is_two_way and len(held) >= 2 * FEW and v.share(goes_as_held) >= 0.7:
        v.settle("walk", "chosen", "normal", "it moves whichever way is held")
    elif v.is_held and way and abs(v.speed) > pace / 3:
        gait = "dash" if abs(v.speed) > 3 * pace else "walk"
        v.settle(f"{gait}_{way}", "chosen", "normal", "it moves for any length of time", is_steered)
    elif (v.is_held or (is_still and is_own)) and v.share(held & DOWN) >= 0.7:
        is_sure = v.is_open or (len(held) >= 4 * FEW and not v.is_safe)
        v.settle("crouch", "chosen", "normal", "it lasts while down is held", is_sure)
    elif way and len(runs) >= 2 * FEW and abs(v.speed) > pace:
        is_sure = not v.is_safe and (
            not has_inputs or v.share(v.steered.pressed & (BACK | FORWARD)) > 0.6
        )
        v.settle(
            f"dash_{way}", "chosen", "normal", "it moves quickly for a set time", is_own and is_sure
        )


def _numbers(verdicts: Sequence[Verdict], test: Callable[[Verdict], bool]) -> set[int]:
    return {number for number, verdict in enumerate(verdicts) if test(verdict)}


def _families(verdicts: Sequence[Verdict]) -> list[list[Verdict]]:
    """The moves that lead to one another: each character's, where they have states of their own."""
    families = [{number} for number in range(len(verdicts))]
    for number, verdict in enumerate(verdicts):
        for other in set(verdict.runs.before.tolist()) - {-1}:
            if families[other] is not families[number]:
                joined = families[number] | families[other]
                for member in joined:
                    families[member] = joined
    return [
        [verdicts[n] for n in sorted(family)]
        for number, family in enumerate(families)
        if number == min(family)
    ]


def _branches(verdict: Verdict, verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [other for other in verdicts if other.group in verdict.group.branches]


def _name_motions(verdicts: Sequence[Verdict], buttons: Sequence[str]) -> None:
    names = (*MOTIONS, *(f"press_{button}" for button in buttons))
    for v in verdicts:
        if 0 <= v.group.states[0] - FIRST_MOTION < len(names):
            name = names[v.group.states[0] - FIRST_MOTION]
            kind: Kind = "passive" if name == "stand" else "forced" if name == "hurt" else "chosen"
            stance: Stance = "damaged" if name == "hurt" else "normal"
            if name.startswith("press_"):
                stance = stance_of_button(name.removeprefix("press_"))
            v.settle(name, kind, stance, "from inputs and motion")


def _short_limit(lengths: Ints) -> int:
    """Where the runs that are only passed through give way to those that are meant."""
    counts = np.convolve(np.bincount(lengths, minlength=16)[:16], [1, 2, 1], "same")
    if counts[1:PAPERS_SHORT].sum() < 4 * 10:
        return PAPERS_SHORT
    return min(
        range(4, 9),
        key=lambda limit: (counts[limit] + counts[limit + 1]) * (1 + abs(limit - PAPERS_SHORT) / 2),
    )
