"""Do headlines hold in a player's later games, and does a player with no habit get none?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.data import Bench, PlayerSet
from benchmarks.report import Report
from benchmarks.scouting.typical import notes_on, typical_of
from sparring.analysis.habits import Habit, askable, expectation, habits_of, significant
from sparring.analysis.notes import GameNotes, Scout
from sparring.analysis.options import OptionTable
from sparring.analysis.significance import Counts
from sparring.profiles.loader import load_report_spec
from sparring.report.facts import Dossier
from sparring.report.plan import Planner

_FEWEST_GAMES, _MANY_GAMES, _DRAWS = 8, 10, 20


def effect(table: OptionTable, habit: Habit, later: OptionTable) -> tuple[float, float]:
    """By how much the habit's rate is above what is expected: when found, and later."""
    found = table.used[habit[:2]] / table.chances[habit.row] - expectation(table)[0][habit[:2]]
    row, name = later.row_of.get(table.keys[habit.row]), table.options[habit.column]
    if row is None or name not in later.options:
        return found, 0
    cell, (rates, worth) = (row, later.options.index(name)), expectation(later)
    usual = rates[cell] if worth[cell] else expectation(table)[0][habit[:2]]
    return found, later.used[cell] / later.chances[row] - usual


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
    chances = np.array([
        np.bincount(table.game_of[table.chances_in(row)[0]], minlength=len(table.games))
        for row in range(len(table.keys))
    ])  # fmt: skip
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


def _games_of(player_set: PlayerSet, notes: Sequence[GameNotes]) -> list[GameNotes]:
    games = [game for game in notes if game.file in set(map(str, player_set.games))]
    return [
        game
        if game.own.person == player_set.player
        else replace(game, own=game.opponent, opponent=game.own)
        for game in games
    ]


def run(bench: Bench, report: Report) -> None:
    sets = [s for s in bench.sets if len(s.games) >= _FEWEST_GAMES]
    scout = Scout(load_report_spec("melee"))
    measure(scout, sets, {fold: notes_on(scout, bench.folder / fold) for fold in "ab"}, report)


def measure(
    scout: Scout, sets: Sequence[PlayerSet], notes: dict[str, list[GameNotes]], report: Report
) -> None:
    """What is typical comes from the other fold, and from the player's opponents."""
    typical = {fold: typical_of(scout, games) for fold, games in notes.items()}
    random, found, given_ten, silent = np.random.default_rng(0), [], [], []
    kinds = "habits", "reads", "leaks", "habits, with the halves swapped"
    kept: dict[str, list[float]] = {kind: [] for kind in kinds}
    for player_set in sets:
        games, others = (
            _games_of(player_set, notes[player_set.fold]),
            typical[player_set.other_fold],
        )
        half = len(games) // 2
        earlier, later, ten = (
            Dossier(scout, "", player_set.character, part, others).table
            for part in (games[:half], games[half:], games[:_MANY_GAMES])
        )
        habits = habits_of(earlier)
        leaks, reads = Planner(earlier, habits).plan()
        found.append(len(habits))
        given_ten += [len(habits_of(ten))] * (len(games) >= _MANY_GAMES)
        told = habits, [item.habit for item in reads], [item.habit for item in leaks]
        trials = [(earlier, each, later) for each in told] + [(later, habits_of(later), earlier)]
        for shares, (first, headlines, second) in zip(kept.values(), trials, strict=True):
            effects = (effect(first, habit, second) for habit in headlines)
            shares += [after / before for before, after in effects if before > 0]
        silent += [not false_habits(earlier, random) for _ in range(_DRAWS)]
    shares = np.array(kept["habits"])
    for name, values, must, style in (
        (f"Habits in the earlier half, mean of {len(found)} players", found, 3, "{:.1f}"),
        (f"Habits in ten games, mean of {len(given_ten)} players", given_ten, 5, "{:.1f}"),
        (f"Of {len(shares)}, point the same way later", shares > 0, 0.95, "{:.0%}"),
        ("Keep half their effect", shares >= 0.5, 0.75, "{:.0%}"),
        (f"Of {len(silent)} reports on a player with no habit, name none", silent, 0.9, "{:.0%}"),
    ):
        report.target(name, np.mean(values), ">=", must, None, style)
    report.table(
        f"Headlines in later games. Players have from {min(found)} to {max(found)} habits",
        ["Kind", "Count", "Point the same way", "Keep half their effect"],
        [
            [kind, str(len(each)), *(f"{np.mean(np.array(each) > cut):.0%}" for cut in (0, 0.5))]
            for kind, each in kept.items()
        ],
    )
