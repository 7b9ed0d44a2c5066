"""Does a ghost answer its opponent's move sooner than its owner does?"""

from itertools import repeat
from pathlib import Path

import numpy as np

import sparring
from benchmarks.data import Bench, on_all_cores
from benchmarks.habits.habit import CONDITIONS, Habit
from benchmarks.habits.player import Style
from benchmarks.habits.styles import STYLES
from benchmarks.habits.trial import TEST_SEED, contender, matches, reference
from benchmarks.report import Report
from sparring.agents.contender import make_contender
from sparring.alpha.state import Action

_SIGHTS = "jumped at", "shot at"
_MATCHES, _LONGEST = 18, 45


def delays(habit: Habit, recording: sparring.Recording, port: int) -> list[int]:
    """The frames from each cue that found the fighter free to the start of their answer."""
    own, other = recording.fighter(port).columns, recording.opponent_of(port).columns
    holds, state = CONDITIONS[habit.cue](own, other), own["state"]
    cues = np.flatnonzero(holds[1:] & ~holds[:-1] & (state[1:] <= Action.GUARD_LOW)) + 1
    answers = (np.flatnonzero(state[cue : cue + _LONGEST] == habit.response[0]) for cue in cues)
    return [found[0] for found in answers if len(found)]


def _trial(style: Style, folder: Path) -> list[tuple[str, list[int], list[int]]]:
    if not (habits := [habit for habit in style.habits if habit.cue in _SIGHTS]):
        return []
    ghost = sparring.learn(reference(style, folder).learned[:3], "p1", workers=1)
    sides = [
        list(matches(side, style.opponents, _MATCHES, TEST_SEED))
        for side in (contender(style), make_contender(ghost))
    ]
    return [
        (habit.name, *([d for each in side for d in delays(habit, *each)] for side in sides))
        for habit in habits
    ]


def run(bench: Bench, report: Report) -> None:
    trials = on_all_cores(_trial, list(STYLES.values()), repeat(bench.folder / "habits"))
    rows = [row for trial in trials for row in trial]
    report.table(
        "Frames from a cue to its answer: the quickest quarter, and the median",
        ["Habit", "The owner", "Their ghost"],
        [
            [name, *("{:.0f}, {:.0f}".format(*np.quantile(s, (0.25, 0.5))) for s in sides)]
            for name, *sides in rows
        ],
    )
    sooner = [np.median(owner) - np.median(ghost) for _, owner, ghost in rows]
    report.target("Frames sooner than its owner, at most", max(sooner), "<=", 0, None, "{:.1f}")
