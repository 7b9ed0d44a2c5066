"""Do headlines hold in a player's later games, and does a player with no habit get none?

The values and what is typical come from the other fold. The plan's rules were tuned on fold `a`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from benchmarks.data import Bench
from benchmarks.report import Report
from benchmarks.scouting.typical import notes_on, samples_of, typical_of
from sparring.analysis.dossier import Dossier
from sparring.analysis.habits import Habit, askable, expectation, significant
from sparring.analysis.notes import GameNotes, Scout
from sparring.analysis.options import OptionTable
from sparring.analysis.significance import Counts
from sparring.analysis.typical import Typical
from sparring.analysis.values import Sample, ValueModel
from sparring.profiles.loader import load_report_spec
from sparring.report.alternatives import alternative
from sparring.report.headlines import Headlines
from sparring.report.option_facts import OptionFacts
from sparring.report.plan import Item

_FEWEST_GAMES, _USUAL_GAMES, _DRAWS = 8, 20, 20
_OTHER = {"a": "b", "b": "a"}


def kept(table: OptionTable, row: int, option: str, later: OptionTable) -> float:
    """The share that is left, in later games, of an option's distance from what is expected."""

    def distance(table: OptionTable, row: int | None, usual: float | None) -> tuple[float, float]:
        if row is None:
            return 0, 0
        column, (rates, worth) = table.columns.get(option), expectation(table)
        if column is None:
            usual = table.norms[row][0].rates[option] if usual is None else usual
            return -usual, usual
        usual = rates[row, column] if usual is None or worth[row, column] else usual
        return table.used[row, column] / table.chances[row] - usual, usual

    found, usual = distance(table, row, None)
    return distance(later, later.row_of.get(table.keys[row]), usual)[0] / found


def _kept_by(table: OptionTable, told: Item | Habit, later: OptionTable) -> float:
    item = told if isinstance(told, Item) else Item(told, "read", 0)
    option = item.instead.name if item.kind == "never" else table.options[item.habit.column]
    return kept(table, item.habit.row, option, later)


def _costs(table: OptionTable, leaks: Sequence[Item], later: OptionTable) -> Iterator[float]:
    """The share of each stated cost that the later games alone show, if they have both options."""
    for leak in (leak for leak in leaks if leak.instead and leak.cost):
        row = later.row_of.get(table.keys[leak.habit.row])
        column = later.columns.get(table.options[leak.habit.column])
        if row is not None and column is not None:
            gap = alternative(later, row, column, leak.instead.name).own
            yield from [gap.size / leak.instead.gap.size] * bool(np.isfinite(gap.error))


def false_habits(table: OptionTable, random: np.random.Generator) -> int:
    """How many are found in the same chances with every option drawn afresh: at the typical rates
    where there are any, and else at the player's own rates without the cue."""
    rates = table.used / np.maximum(table.chances, 1)[:, np.newaxis]
    for baseline in (table.otherwise, table.typical):
        is_known = (baseline.worth > 0) & (baseline.rates.sum(axis=1) > 0)
        rates = np.where(is_known[:, np.newaxis], baseline.rates, rates)
    # One more column stands for the options that this player never took.
    rates = rates / np.maximum(rates.sum(axis=1, keepdims=True), 1)
    rates = np.column_stack([rates, np.maximum(1 - rates.sum(axis=1), 0)])
    chances = np.array([table.by_game(row).sum(axis=1) for row in range(len(table.keys))], int)
    by_game = random.multinomial(chances.T, rates / rates.sum(axis=1, keepdims=True))

    def counts(used: np.ndarray) -> Counts:
        totals = used.sum(axis=2, keepdims=True)
        expected = np.pad(expectation(table)[0], ((0, 0), (0, 1))) * totals.sum(axis=0)
        squares = (used**2 / np.maximum(totals, 1)).sum(axis=0)
        return Counts(used.sum(axis=0), expected, squares, np.sign(totals).sum(axis=0))

    worth, asked = (
        np.pad(each, ((0, 0), (0, 1))) for each in (expectation(table)[1], askable(table))
    )
    recent = counts(by_game[len(by_game) // 2 :])
    return len(significant(table, counts(by_game), recent, worth, asked))


def _players(notes: Sequence[GameNotes]) -> list[list[GameNotes]]:
    """Each named player's games on one character."""
    found = defaultdict(list)
    for game in notes:
        for side in (game, replace(game, own=game.opponent, opponent=game.own)):
            found[side.own.person, side.own.character].append(side)
    return [games for (name, _), games in found.items() if name and len(games) >= _FEWEST_GAMES]


def r_squared(model: ValueModel, samples: Sequence[Sample]) -> float:
    nets = np.concatenate([sample.damages + model.life * sample.lives for sample in samples])
    expected = np.concatenate([model.expected(sample.features) for sample in samples])
    return float(1 - ((nets - expected) ** 2).mean() / nets.var())


def run(bench: Bench, report: Report) -> None:
    spec = load_report_spec("melee")
    files = {fold: [path for path in bench.replays if path.parent.name == fold] for fold in "ab"}
    samples = {fold: samples_of(Scout(spec), paths) for fold, paths in files.items()}
    scouts = {fold: Scout(spec, ValueModel.fit(spec, samples[_OTHER[fold]])) for fold in "ab"}
    notes = {fold: notes_on(scouts[fold], files[fold]) for fold in "ab"}
    players = []
    for fold, other in _OTHER.items():
        fit = r_squared(scouts[fold].values, samples[fold])
        report.target(f"Fold {fold}: R² of the values", fit, ">=", 0.32, None, "{:.2f}")
        others = typical_of(scouts[other], notes[other])
        measure(scouts[fold], notes[fold], others, fold, report)
        players += [(scouts[fold], games, others) for games in _players(notes[fold])]
    by_length(players, report)


def by_length(players: Sequence[tuple[Scout, list[GameNotes], Typical]], report: Report) -> None:
    """Every run of so many games is checked on the run before it and on the one after."""
    rows = []
    for length in (4, 8, _USUAL_GAMES):
        plans, shares = [], {kind: [] for kind in ("leaks", "reads", "early_leaks", "early_reads")}
        for scout, games, others in players:
            starts = range(0, len(games) - length + 1, length)
            runs = [
                Dossier(scout, "", games[0].own.character, games[at : at + length], others)
                for at in starts
            ]
            found = [Headlines(OptionFacts(run)).plan for run in runs]
            plans += found
            for own, beside in permutations(range(len(runs)), 2):
                for kind in shares if abs(own - beside) == 1 else ():
                    tables = runs[own].table, runs[beside].table
                    items = getattr(found[own], kind)
                    shares[kind] += [_kept_by(tables[0], item, tables[1]) for item in items]
        filled = sum(any(getattr(plan, kind) for kind in shares) for plan in plans)
        held = (
            f"{sum(s > 0 for s in each)}, {sum(s >= 0.5 for s in each)} of {len(each)}"
            for each in shares.values()
        )
        rows.append([str(length), f"{filled} of {len(plans)}", *held])
    report.table(
        "Items that point the same way, and that keep half their effect, in the games beside",
        ["Games", "Plans with an item", "Leaks", "Reads", "Early leaks", "Early reads"],
        rows,
    )


def measure(
    scout: Scout, notes: Sequence[GameNotes], others: Typical, fold: str, report: Report
) -> None:
    """Someone with many games is tried on each 40 of them: the first half, and then the second."""

    def headlines(games: Sequence[GameNotes]) -> tuple[OptionTable, Headlines]:
        dossier = Dossier(scout, "", games[0].own.character, games, others)
        return dossier.table, Headlines(OptionFacts(dossier))

    random, shares, silent, plans = np.random.default_rng(0), defaultdict(list), [], []
    for games in _players(notes):
        for first in range(0, len(games) - _USUAL_GAMES * 3 // 4, _USUAL_GAMES):
            plans.append(headlines(games[first : first + _USUAL_GAMES])[1].plan)
        for first in range(0, len(games) - _FEWEST_GAMES + 1, 2 * _USUAL_GAMES):
            part = games[first : first + 2 * _USUAL_GAMES]
            earlier, later = headlines(part[: len(part) // 2]), headlines(part[len(part) // 2 :])
            (table, found), then = earlier, later[0]
            told = {"leaks": found.plan.leaks, "reads": found.plan.reads, "habits": found.habits}
            for kind, items in told.items():
                shares[kind] += [_kept_by(table, item, then) for item in items]
            shares["leaks' costs"] += _costs(table, found.plan.leaks, then)
            swapped = [_kept_by(then, leak, table) for leak in later[1].plan.leaks]
            shares["leaks, with the halves swapped"] += swapped
            silent += [not false_habits(table, random) for _ in range(_DRAWS)]
    leaks, reads = np.median([(len(plan.leaks), len(plan.reads)) for plan in plans], axis=0)
    for name, value, must, style in (
        ("leaks that keep half their effect", np.array(shares["leaks"]) >= 0.5, 0.85, "{:.0%}"),
        ("habits that keep half their effect", np.array(shares["habits"]) >= 0.5, 0.75, "{:.0%}"),
        (f"leaks in 20 games, median of {len(plans)}", leaks, 2, "{:.1f}"),
        (f"reads in 20 games, median of {len(plans)}", reads, 2, "{:.1f}"),
        (f"of {len(silent)} players with no habit, are told none", silent, 0.9, "{:.0%}"),
    ):
        report.target(f"Fold {fold}: {name}", np.mean(value), ">=", must, None, style)
    report.table(
        f"Fold {fold}: headlines in later games",
        ["Kind", "Count", "Point the same way", "Keep half their effect"],
        [
            [kind, str(len(each)), *(f"{np.mean(np.array(each) > cut):.0%}" for cut in (0, 0.5))]
            for kind, each in shares.items()
        ],
    )
