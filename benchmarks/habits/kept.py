"""How many of their owners' habits do ghosts keep, and do they win as often?"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path

import numpy as np

import sparring
from benchmarks.data import Bench, on_all_cores
from benchmarks.habits.player import Style
from benchmarks.habits.styles import HELD_OUT, TUNED
from benchmarks.habits.tally import Tally
from benchmarks.habits.trial import Result, trial
from benchmarks.report import Report
from sparring.alpha.state import Action

_KEPT = {1: (0.55, 0.7), 3: (0.78, 0.9), 9: (0.88, 0.95)}
"""By matches learned: the share that must be kept, and the aim."""
_USUAL = 3
_FOR_WINS, _FOR_HABITS = 48, 18
"""Test matches. Wins are judged only for the ghost of `_USUAL` matches, as they need many."""
_MOVES = [
    action.name.lower()
    for action in Action
    if Action.DASH_FORWARD <= action <= Action.ANTI_AIR
    and action not in (Action.JUMP_START, Action.LANDING)
]
_EXCESSES: dict[str, Callable[[Tally], float]] = {
    "Inputs that last one frame": lambda tally: tally.a_minute(tally.blips),
    "Attacks on a downed opponent": lambda tally: tally.a_minute(tally.attacks_on_downed),
}


def share_kept(results: Sequence[Result]) -> float:
    return sum(r.kept for r in results) / sum(len(r.habits) for r in results)


def share_of_rates(results: Sequence[Result]) -> float:
    """A ghost that overdoes a habit gains nothing by it."""
    return np.mean([min(h.ghost / h.owner, 1) for r in results for h in r.habits])


def pace(results: Sequence[Result]) -> float:
    """Dashes, jumps and attacks a minute, over the owners'."""
    return excess(results, lambda t: t.a_minute(sum(t.begun.get(name, 0) for name in _MOVES)))


def gap_in_wins(results: Sequence[Result]) -> float:
    """The mean of each ghost's distance from its owner, so that errors do not cancel."""
    return np.mean([abs(r.ghost.wins - r.owner.wins) for r in results])


def excess(results: Sequence[Result], rate: Callable[[Tally], float]) -> float:
    """The ghosts' rate as a multiple of their owners'."""
    return sum(rate(r.ghost) for r in results) / sum(rate(r.owner) for r in results)


def summary(results: Sequence[Result]) -> dict[str, str]:
    fewest = min(results, key=lambda r: r.kept)
    furthest = max(results, key=lambda r: gap_in_wins([r]))
    wins = [np.mean([getattr(r, side).wins for r in results]) for side in ("ghost", "owner")]
    return {
        "Habits kept": f"{share_kept(results):.0%}",
        "Mean share of each habit's rate": f"{share_of_rates(results):.0%}",
        "Moves a minute": f"{pace(results):.2f}x",
        "Fewest kept": f"{fewest.kept} of {len(fewest.habits)} ({fewest.player})",
        "Wins; the owners'": "{:.0%}; {:.0%}".format(*wins),
        "Gap in wins": f"{gap_in_wins(results):.0%}",
        "Widest gap": f"{gap_in_wins([furthest]):.0%} ({furthest.player})",
        **{name: f"{excess(results, rate):.1f}x" for name, rate in _EXCESSES.items()},
    }


def _trials(player: str, folder: Path) -> dict[int, Result]:
    learn = partial(sparring.learn, player="p1", workers=1)
    return {
        count: trial(
            player, learn, count, _FOR_WINS if count == _USUAL else _FOR_HABITS, folder=folder
        )
        for count in _KEPT
    }


def _compare(
    bench: Bench, report: Report, half: str, styles: Sequence[Style]
) -> dict[int, list[Result]]:
    trials = on_all_cores(
        _trials, [style.name for style in styles], repeat(bench.folder / "habits")
    )
    results = {count: [each[count] for each in trials] for count in _KEPT}
    columns = {f"From {count}": summary(results[count]) for count in _KEPT}
    report.table(
        f"Habits of {len(styles)} scripted players ({half}), by matches learned",
        ["Measure", *columns],
        [[row, *(c[row] for c in columns.values())] for row in next(iter(columns.values()))],
    )
    return results


def tuned(bench: Bench, report: Report) -> None:
    _compare(bench, report, "tuned on", TUNED)


def run(bench: Bench, report: Report) -> None:
    ours = _compare(bench, report, "held out", HELD_OUT)
    report.table(
        f"Each held-out habit, from {_USUAL} matches",
        ["Player", "Habit", "Times shown", "Owner", "Base", "Ghost", "Kept"],
        [
            [r.player, h.habit.name, str(h.shown)]
            + [f"{rate:.0%}" for rate in (h.owner, h.base, h.ghost)]
            + ["yes" if h.is_kept else "no"]
            for r in ours[_USUAL]
            for h in r.habits
        ],
    )
    for count, (must, aim) in _KEPT.items():
        name = f"Held-out habits kept, from {count}"
        report.target(name, share_kept(ours[count]), ">=", must, aim, "{:.0%}")
    report.target("Share of the rates", share_of_rates(ours[_USUAL]), ">=", 0.8, 0.9, "{:.0%}")
    report.target("Gap in moves a minute", abs(pace(ours[_USUAL]) - 1), "<=", 0.05, None, "{:.0%}")
    report.target("Gap in wins", gap_in_wins(ours[_USUAL]), "<=", 0.08, 0.05, "{:.0%}")
    for name, rate in _EXCESSES.items():
        report.target(name, excess(ours[_USUAL], rate), "<=", 1.5, None, "{:.1f}x")
