"""From recordings to a draft, and to what it says it guessed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sparring.drafting.commands import mark_recovery
from sparring.drafting.evidence import gather_evidence, states_of, without_idle_pads
from sparring.drafting.geometry import World, values_of
from sparring.drafting.move_labels import judge
from sparring.drafting.state_groups import group_states
from sparring.drafting.verdict import Verdict
from sparring.game.agent import FIRST_BUTTON, STICK
from sparring.game.layout import WAYS, Layout, Motion
from sparring.game.recording import Recording
from sparring.profiles.profile import MAX_BUTTONS, MAX_MOVES, Unit, Vitality
from sparring.profiles.schema.emulator import EmulatorTable
from sparring.profiles.standard import AMOUNTS
from sparring.support.errors import SparringError
from sparring.support.text import counted, some_of

_MOST_FIELDS = 24
_AXES = ("stick_x", "stick_y", "c_stick_x", "c_stick_y", "trigger")


@dataclass(frozen=True)
class Setting:
    """What is known of a game before its moves are judged."""

    name: str
    frame_rate: int
    layout: Layout | None
    motion: Motion | None
    world: World
    vitality: Vitality
    spellings: Mapping[int, str]
    """Of the states that the log gives by name."""
    emulator: EmulatorTable | None


@dataclass(frozen=True)
class Draft:
    setting: Setting
    fields: Mapping[str, Unit]
    verdicts: Sequence[Verdict]
    buttons: Sequence[str]
    axes: Sequence[str]
    has_directions: bool
    plays: bool
    ranges: Sequence[float]
    """For the rival, or none."""
    idle_ports: Sequence[int]
    """Those whose logged pad does not cause their moves."""


def draft_profile(setting: Setting, recordings: Sequence[Recording]) -> Draft:
    fighters = [fighter for recording in recordings for fighter in recording.fighters]
    # A state that has a name or a frame count of its own is a whole move already.
    are_moves = bool(setting.spellings) or "state_frame" in fighters[0].columns
    groups = group_states(map(states_of, fighters), are_moves)
    recordings, idle_ports = without_idle_pads(recordings, groups, setting.vitality)
    runs, (due, taken) = gather_evidence(recordings, groups, setting.world, setting.vitality)
    verdicts = [
        Verdict(
            group,
            runs.where(runs.group == n),
            due[n],
            taken[n],
            setting.spellings.get(group.states[0]),
        )
        for n, group in enumerate(groups)
    ]
    used = int(
        np.bitwise_or.reduce(
            np.concatenate([[0], *(f.inputs.get("pad", []) for f in fighters)]).astype(int)
        )
    )
    axes = [axis for axis in _AXES if any(axis in f.inputs for f in fighters)]
    buttons = _buttons(setting, used)
    judge(verdicts, buttons)
    if setting.world.ledges:
        mark_recovery(verdicts)
    kept = set(sorted(verdicts, key=lambda verdict: -len(verdict.runs))[: MAX_MOVES - 1])
    verdicts = [verdict for verdict in verdicts if verdict in kept]
    if not (setting.motion or any(verdict.kind == "chosen" for verdict in verdicts)):
        raise SparringError(
            "there is too little play here to draft a profile from: nobody makes a move"
        )
    fields = _fields(recordings, setting.vitality)
    return Draft(
        setting,
        fields,
        verdicts,
        buttons,
        axes,
        bool(used & STICK),
        bool(used or axes),
        _ranges(verdicts, setting.world),
        idle_ports,
    )


def _ranges(verdicts: Sequence[Verdict], world: World) -> list[float]:
    """How far apart fighters were as their strikes landed, or else how far apart they often are."""
    usual = [world.distances[n * len(world.distances) // 7] for n in (1, 3, 5) if world.distances]
    strikes = (v.runs for v in verdicts if v.keys.get("height") in ("high", "low"))
    hits = np.concatenate([[], *(runs.distance[runs.hurts] for runs in strikes)])
    if usual and len(hits) >= 10:
        near, far = np.quantile(hits, [0.6, 0.95])
        far = max(far, 1.3 * near)
        seen = [
            round(r * world.resolution) / world.resolution
            for r in (near, far, max(2 * far, usual[2]))
        ]
        if 0 < seen[0] < seen[1]:
            return seen
    return usual if len(set(usual)) == 3 else []


def _buttons(setting: Setting, used: int) -> list[str]:
    if setting.emulator:
        return list(setting.emulator.buttons)
    inputs = setting.layout.inputs if setting.layout else ()
    count = min((used // FIRST_BUTTON).bit_length(), MAX_BUTTONS)
    named = [button for button, _ in inputs if button not in (*WAYS, "pad")]
    return named or [f"button_{number + 1}" for number in range(count)]


def _fields(recordings: Sequence[Recording], vitality: Vitality) -> dict[str, Unit]:
    names = list(recordings[0].fighters[0].columns)
    names += ["projectiles", "projectile_x"] * any(
        r.projectiles and len(r.projectiles["row"]) for r in recordings
    )
    names = [name for name in dict.fromkeys(names) if name not in ("state", "character")]
    needed = [name for name in names if name in (vitality.field, vitality.lives)]
    amounts = (*AMOUNTS, vitality.field)
    return {
        name: "amount" if name in amounts or (values_of(recordings, name) % 1).any() else "count"
        for name in (*names[:_MOST_FIELDS], *needed)
    }


def guesses(draft: Draft, recordings: Sequence[Recording], rate_from: str) -> Iterator[str]:
    """`rate_from` says how the frame rate is known."""
    setting, layout, world = draft.setting, draft.setting.layout, draft.setting.world
    frames = sum(int(r.fighters[0].present.sum()) for r in recordings)
    rounds = sum(
        int((np.diff(r.fighters[0].present.astype(int), prepend=0) > 0).sum()) for r in recordings
    )
    rate = f"{setting.frame_rate} a second"
    rate = f"at {rate}{rate_from}" if rate_from else f"taken to be {rate} (--frame-rate sets that)"
    yield f"read {counted(frames, 'frame')} in {counted(rounds, 'round')}, {rate}"
    if layout:
        columns = dict(layout.columns)
        main = ("state", "x", "y", setting.vitality.field, setting.vitality.lives, "facing")
        yield "guessed that " + ", ".join(f"{f} is {columns[f][0]!r}" for f in main if f in columns)
        if layout.faces_right is not None:
            yield f"guessed that a facing of {layout.faces_right} is to the right"
        elif "facing" not in columns and "x" in columns:
            yield "no column gives facing, so fighters are taken to face each other"
        for axis, low, high in layout.ranges:
            yield f"guessed that {axis} runs from {low:g} to {high:g}"
    if (ports := sorted({f.port for r in recordings for f in r.fighters})) != [1, 2]:
        yield "the fighters are " + ", ".join(f"p{port}" for port in ports)
    if draft.plays:
        stick = ["the directions"] * draft.has_directions
        yield "the controller has " + ", ".join((*stick, *draft.axes, *draft.buttons))
    if motion := setting.motion:
        which = (
            "no column gives a state" if motion.presses else f"state {motion.states[0]} says little"
        )
        yield f"{which}, so moves come from inputs and motion"
    kinds = Counter(verdict.kind for verdict in draft.verdicts)
    states = sum(len(verdict.group.states) for verdict in draft.verdicts)
    yield f"made {counted(states, 'state')} into moves: " + ", ".join(
        f"{count} {kind}" for kind, count in kinds.most_common()
    )
    if world.walls:
        yield "guessed walls at x = {:g} and {:g}".format(*world.walls)
    if world.ledges:
        floors = zip(world.ledges[::2], world.ledges[1::2], strict=True)
        spans = " and ".join(f"{left:g} to {right:g}" for left, right in floors)
        yield f"fighters can fall, so guessed ledges: the floor runs from x = {spans}"


def doubts(draft: Draft) -> Iterator[str]:
    unsure = sorted((v for v in draft.verdicts if not v.is_sure), key=lambda v: -len(v.runs))
    if names := [v.spelling or str(v.group.states[0]) for v in unsure]:
        yield f"could not tell what these states are, and marked them NOT SURE: {some_of(names, 8)}"
    if not any(verdict.kind == "chosen" for verdict in draft.verdicts):
        yield "nobody makes a move in these logs, so there is nothing to learn from them"
    for port in draft.idle_ports:
        yield f"p{port}'s logged pad does not cause their moves, so it was not used"
    if "x" not in draft.fields:
        yield "could not find positions, so a ghost will not know distance"
    if draft.setting.vitality.field not in draft.fields:
        yield "could not find health or damage, so nothing shows which moves are forced"
    if not draft.plays:
        yield "could not find inputs, so a ghost can be studied but cannot press buttons"
    elif not draft.buttons:
        yield "could not find any button but the directions, so a ghost can move but not attack"
