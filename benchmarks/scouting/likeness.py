"""The scale of `likeness`: how far apart strangers are, and how near one player is."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, repeat
from pathlib import Path

import numpy as np

import sparring
from benchmarks.alpha.pool import PERSONAS, record_pool
from benchmarks.data import Bench, on_all_cores
from benchmarks.habits.styles import HELD_OUT, STYLES
from benchmarks.habits.tally import Tally
from benchmarks.habits.trial import HabitResult, contender, matches, record
from benchmarks.report import Report
from sparring.agents.contender import make_contender
from sparring.analysis.likeness import WEIGHTS, Comparison, compare
from sparring.analysis.play_stats import PlayStats, stats_of
from sparring.profiles.loader import load_report_spec
from sparring.situations.observer import Observer

Players = Mapping[tuple[str, str], Sequence[PlayStats]]
"""By name and character."""
_COMPARED = 12
_OWNER, _HABITLESS = "The owner", "A copy without the habits"


def _people(bench: Bench) -> Players:
    observer = Observer(load_report_spec("melee").profile)
    return {
        (s.player, s.character): [
            stats_of(observer, r, next(f.port for f in r.fighters if s.player in (f.code, f.tag)))
            for r in sparring.recordings(s.games[:16])
        ]
        for s in bench.sets
    }


def _personas(bench: Bench) -> Players:
    record_pool(pool := bench.folder / "alpha" / "pool")
    observer = Observer(load_report_spec("alpha_fighter").profile)
    played = {
        name: list(sparring.recordings(sorted(pool.glob(f"{name}-*-0.match")))) for name in PERSONAS
    }
    return {
        (name, ""): [stats_of(observer, match, 1) for match in own] for name, own in played.items()
    }


def run(bench: Bench, report: Report) -> None:
    for game, players in (("melee", _people(bench)), ("alpha_fighter", _personas(bench))):
        spec = load_report_spec(game)
        pairs = [(players[a], players[b]) for a, b in combinations(players, 2) if a[1] == b[1]]
        apart = [Comparison(a, b).distances() for a, b in pairs]
        scale = ", ".join(
            f"{name} = {np.mean([each[name] for each in apart]):.3g}" for name in WEIGHTS
        )
        report.status(f"for {game}'s profile: stranger = {{ {scale} }}")
        if not spec.stranger:
            continue
        halves = [
            (own[: len(own) // 2], own[len(own) // 2 :])
            for own in players.values()
            if len(own) >= 8
        ]
        scores = {"One player, earlier and later": halves, "Two players": pairs}
        report.table(
            f"Likeness in {game}",
            ["Sets", "Pairs", "Lowest", "Lower quartile", "Median", "Upper quartile", "Highest"],
            [
                [
                    name,
                    str(len(sets)),
                    *(
                        f"{q:.0f}"
                        for q in np.quantile(
                            [compare(spec, *s).score for s in sets], np.linspace(0, 1, 5)
                        )
                    ),
                ]
                for name, sets in scores.items()
            ],
        )


def _copies(name: str, folder: Path) -> dict[str, tuple[float, int]]:
    """Each one's likeness to the owner against the same opponents, and the habits that it keeps."""
    style, spec = STYLES[name], load_report_spec("alpha_fighter")
    observer, learned = Observer(spec.profile), [folder / f"{name}-{n}.match" for n in range(3)]
    record(style, learned)
    sides = {
        "The owner again": contender(style),
        _HABITLESS: contender(style.without_habits()),
        "Ghost": make_contender(sparring.learn(learned, "p1", workers=1)),
    }
    stats, tallies = defaultdict(list), defaultdict(Tally)
    for number, (row, side) in enumerate({_OWNER: contender(style), **sides}.items()):
        for match, port in matches(side, style.opponents, _COMPARED, 100 * number):
            stats[row].append(stats_of(observer, match, port))
            tallies[row].add(match, port, style.habits)

    def kept(row: str) -> int:
        """The copy without habits stands in for the unlearned base."""
        return sum(
            HabitResult(h, 0, *(tallies[r].rate(h) for r in (_OWNER, _HABITLESS, row))).is_kept
            for h in style.habits
        )

    return {row: (compare(spec, stats[_OWNER], stats[row]).score, kept(row)) for row in sides}


def copies(bench: Bench, report: Report) -> None:
    names = [style.name for style in HELD_OUT]
    found = on_all_cores(_copies, names, repeat(bench.folder))
    scores = {row: [each[row] for each in found] for row in found[0]}
    report.table(
        f"Likeness to a scripted player over {_COMPARED} matches (and habits kept, of 3)",
        ["", *names],
        [[row, *(f"{score:.0f} ({kept})" for score, kept in each)] for row, each in scores.items()],
    )
    highest = max(score for each in scores.values() for score, kept in each if not kept)
    report.target("Highest likeness with none of the habits", highest, "<=", 60, None, "{:.0f}")
