"""The ghost of a real person, learned through a drafted profile, against the CPU that they met."""

import sparring
from benchmarks.data import Bench
from benchmarks.footsies.figures import COMMON, Figures, figures_of_agent, figures_of_logs
from benchmarks.footsies.game import FrameData
from benchmarks.footsies.logs import fits_cpu, frames_reproduced, prepare, rounds_of, unpack
from benchmarks.footsies.missing_rounds import follow_ups
from benchmarks.report import Report

_FEW, _MANY = 80, 1000
_EARLIEST = "the hour's first 80"
"""The person improved, so these are not typical of them."""
_ROUNDS = 600


def _row(figures: Figures) -> list[str]:
    rates = (*figures.actions.values(), figures.a_minute(figures.blips))
    return [f"{figures.wins:.0%}", f"{figures.confirmed:.0%}", *(f"{rate:.1f}" for rate in rates)]


def run(bench: Bench, report: Report) -> None:
    source, folder = bench.shared / "footsies", bench.folder / "footsies"
    data, logs = FrameData(source / "frame_data.json"), unpack(source, folder / "logs")
    rounds = list(rounds_of(logs))
    for name, count in {
        "reproduced on every frame": sum(frames_reproduced(data, r) == len(r) for r in rounds),
        "whose inputs fit the CPU's plans": sum(map(fits_cpu, rounds)),
    }.items():
        title = f"Logged rounds {name}: {count:,} of {len(rounds):,}"
        report.target(title, count / len(rounds), ">=", 0.99, None, "{:.1%}")

    report.table(
        "The CPU's pokes that it had planned to follow with the special, which wins after a hit",
        ["The poke", "Pokes", "Followed, by its odds", "Followed, in the logs", "Deviations"],
        [
            [outcome, str(t.pokes), f"{t.expected:.0f}", str(t.logged), f"{t.deviations:+.1f}"]
            for outcome, t in follow_ups(rounds).items()
        ],
    )
    person = figures_of_logs(rounds)
    rows = {"The person": person}
    few_logs = sorted((bench.shared / "logs" / "footsies").iterdir())[:_FEW]
    _, profile = prepare(source, folder, _FEW)
    for name, learned in ((_FEW, few_logs), (_EARLIEST, logs[:_FEW]), (_MANY, logs[:_MANY])):
        rows[f"The person, in {name}"] = figures_of_logs(rounds_of(learned))
        agent = sparring.agent(sparring.learn(learned, "p1", game=profile))
        rows[f"Ghost, from {name}"] = figures_of_agent(agent, source, _ROUNDS)
    report.table(
        f"Footsies: {_ROUNDS:,} rounds of each ghost against the CPU, with actions a minute",
        ["Player", "Rounds won", "Hits confirmed", *COMMON, "one-frame inputs"],
        [[name, *_row(figures)] for name, figures in rows.items()],
    )
    few, many = rows[f"Ghost, from {_FEW}"], rows[f"Ghost, from {_MANY}"]
    for name, value, sense, must, aim in (
        (f"Rounds won, from {_FEW} logs", few.wins, ">=", 0.83, 0.87),
        ("Gap in hits confirmed", abs(few.confirmed - person.confirmed), "<=", 0.08, 0.04),
        (f"Rounds won, from {_MANY} logs", many.wins, ">=", 0.85, 0.9),
        ("Widest gap in a common action", many.widest_gap(person), "<=", 0.15, 0.1),
    ):
        report.target(name, value, sense, must, aim, "{:.1%}")
