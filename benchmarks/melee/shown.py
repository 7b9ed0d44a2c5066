"""Shown its owner's later games, does a ghost attack from as near as they do, and tech as often?

It needs no game to run: the ghost's presses are noted, and change nothing.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

import sparring
from benchmarks.data import Bench
from benchmarks.melee.conduct import MEASURES, Conduct, ports_of, total
from benchmarks.melee.hands import hands
from benchmarks.melee.side import Side
from benchmarks.melee.stale import Stale
from benchmarks.report import Report
from sparring.game.input import axes_of
from sparring.profiles.loader import load_profile

_LATER_GAMES, _FEWEST_LEARNED = 3, 3
_SHOWN = ("far_presses", "tech_presses", "follows_early", "follows_late")


def shown(agent: sparring.Agent, recording: sparring.Recording, port: int) -> sparring.Recording:
    """The same game, with the agent's pad in place of the one on `port`. It sees nobody's pad."""
    bare = replace(recording, fighters=tuple(replace(f, inputs={}) for f in recording.fighters))
    present = recording.fighter(port).present
    agent.reset(0)
    pressed = [0]
    for row in range(len(bare) - 1):
        pressed.append(agent.act(bare.frame(row).seen_by(port)) if present[row] else 0)
    inputs = {"pad": np.array(pressed, np.int32)}
    for axis in load_profile("melee").controller.axes:
        inputs[axis.name] = np.array([axes_of(each).get(axis.name, 0.0) for each in pressed])
    fighters = tuple(replace(f, inputs=inputs) if f.port == port else f for f in recording.fighters)
    return replace(recording, fighters=fighters)


def hands_in(
    recordings: Iterable[sparring.Recording],
    player: str,
    character: str | None = None,
    agent: sparring.Agent | None = None,
) -> Conduct:
    """The measures of the player's pad, or else of the agent's as it is shown their games."""
    parts = []
    for recording in recordings:
        for port in ports_of(recording, player, character):
            game = shown(agent, recording, port) if agent else recording
            parts.append(Conduct(hands(Side(game, port), Side(game, game.opponent_of(port).port))))
    return total(parts)


def run(bench: Bench, report: Report) -> None:
    seen: dict[str, list[Conduct]] = {"The owners": [], "Ghosts": [], "The stale control": []}
    for found in bench.sets:
        learned, later = found.games[:-_LATER_GAMES], found.games[-_LATER_GAMES:]
        if len(learned) < _FEWEST_LEARNED:
            continue
        base = bench.bases[found.other_fold]
        ghost = sparring.learn(learned, found.player, character=found.character, base=base)
        games, agent = list(sparring.recordings(later)), sparring.agent(ghost)
        for parts, hand in zip(seen.values(), (None, agent, Stale(agent)), strict=True):
            parts.append(hands_in(games, found.player, found.character, hand))
    totals = owners, ghosts, _ = [total(parts) for parts in seen.values()]
    rows = [[MEASURES[name][0], *(each.cell(name) for each in totals)] for name in _SHOWN]
    report.table("Shown the owners' later games", ["", *seen], rows)
    gap = abs(ghosts["far_presses"].value - owners["far_presses"].value)
    report.target("Presses from afar: the gap, in points", 100 * gap, "<=", 2.5, None, "{:.1f}")
    techs = ghosts["tech_presses"].value / owners["tech_presses"].value
    report.target("Techs, over the owners'", techs, ">=", 0.75, None, "{:.2f}")
    early = ghosts["follows_early"], owners["follows_early"]
    lead = early[0].value - early[1].value - np.hypot(early[0].margin, early[1].margin)
    report.target("Follows a roll early, less the owners and chance", lead, "<=", 0, None, "{:.2f}")
