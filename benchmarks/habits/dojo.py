"""Does a ghost keep more habits from two dojo matches and one other than from three others?"""

from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

import sparring
from benchmarks.data import Bench, on_all_cores
from benchmarks.habits.player import Style
from benchmarks.habits.styles import HELD_OUT, TUNED
from benchmarks.habits.tally import Tally
from benchmarks.habits.trial import TEST_SEED, HabitResult, contender, matches, reference
from benchmarks.report import Report
from sparring.agents.contender import make_contender
from sparring.agents.series import play_series
from sparring.alpha.game import NAME
from sparring.analysis.comparison import play_of
from sparring.analysis.likeness import compare
from sparring.analysis.notes import Scout
from sparring.formats.match_file import save_match
from sparring.profiles.loader import load_report_spec

_TEST_MATCHES, _SEED = 12, 100
DOJO, ORDINARY = "Two dojo matches and one other", "Three others"


class Outcome(NamedTuple):
    habits: list[HabitResult]
    likeness: float


def outcomes(style: Style, folder: Path) -> dict[str, Outcome]:
    known, scout = reference(style, folder), Scout(load_report_spec(NAME))
    in_dojo = [known.learned[0].with_name(f"dojo-{number}.match") for number in (1, 2)]
    played = play_series(contender(style), make_contender("dojo"), len(in_dojo), _SEED)
    for recording, path in zip(played, in_dojo, strict=True):
        save_match(recording, path, force=True)
    owners = [
        play_of(scout, *each)
        for each in matches(contender(style), style.opponents, _TEST_MATCHES, TEST_SEED + 500)
    ]

    def judged(paths: list[Path]) -> Outcome:
        ghost, shown, tally = sparring.learn(paths, "p1", workers=1), Tally(), Tally()
        for path in paths:
            shown.add(sparring.read(path), 1, style.habits)
        tests = list(matches(make_contender(ghost), style.opponents, _TEST_MATCHES, TEST_SEED))
        for recording, port in tests:
            tally.add(recording, port, style.habits)
        habits = [
            HabitResult(
                habit,
                shown.answered[habit.name],
                *(each.rate(habit) for each in (known.owner, known.base, tally)),
            )
            for habit in style.habits
        ]
        return Outcome(habits, compare(scout, owners, [play_of(scout, *t) for t in tests]).score)

    return {DOJO: judged([*in_dojo, known.learned[0]]), ORDINARY: judged(known.learned[:3])}


def _run(bench: Bench, report: Report, styles: tuple[Style, ...]) -> None:
    found = on_all_cores(outcomes, styles, repeat(bench.folder / "habits"))
    habits = {way: [h for each in found for h in each[way].habits] for way in (DOJO, ORDINARY)}
    report.table(
        "Each habit: the times that it was shown, and the ghost's rate",
        ["Habit", "Owner", *habits],
        [
            [both[0].habit.name, f"{both[0].owner:.0%}"]
            + [f"{h.shown}, {h.ghost:.0%}{', lost' * (not h.is_kept)}" for h in both]
            for both in zip(*habits.values(), strict=True)
        ],
    )
    kept, share, likeness = {}, {}, {}
    for way, results in habits.items():
        kept[way] = sum(h.is_kept for h in results)
        share[way] = np.mean([min(h.ghost / h.owner, 1) for h in results])
        likeness[way] = [each[way].likeness for each in found]
    report.table(
        f"Ghosts of {len(styles)} scripted players",
        ["Learned from", "Habits kept", "Share of their rates", "Likeness", "At worst"],
        [
            [
                way,
                str(kept[way]),
                f"{share[way]:.0%}",
                f"{np.mean(scores):.0f}",
                f"{min(scores):.0f}",
            ]
            for way, scores in likeness.items()
        ],
    )
    report.target("Habits kept", kept[DOJO], ">=", 17, None, "{:.0f}")
    report.target("Share of their rates", share[DOJO], ">=", 0.85, None, "{:.0%}")
    report.target(
        "Likeness", np.mean(likeness[DOJO]), ">=", np.mean(likeness[ORDINARY]), None, "{:.0f}"
    )


def tuned(bench: Bench, report: Report) -> None:
    _run(bench, report, TUNED)


def run(bench: Bench, report: Report) -> None:
    _run(bench, report, HELD_OUT)
