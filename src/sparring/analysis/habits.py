"""Finds habits: options that a player takes far more often than anything but habit explains."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sparring.analysis import situations as words
from sparring.analysis.dossier import Dossier
from sparring.analysis.intervals import wilson
from sparring.analysis.notes import Scout
from sparring.analysis.options import RARE, OptionTable
from sparring.analysis.significance import Counts, Finding, find_habits, still_held
from sparring.analysis.situations import Key
from sparring.game.recording import Recording
from sparring.ghost.findings import Findings
from sparring.support.compiled import Flags, Floats, Ints

MOST_HABITS = 10
LEAST_RATE, LEAST_ODDS_RATIO = 0.15, 1.5
_MOST_SHARED, _MOST_OF = 0.4, 0.75
_ROUTINE, _LONGEST_ROUTINE = 0.6, 2
_KEY_WEIGHT = 2
_FEWEST_USES, _NEARLY_ALWAYS = 10, 0.75
"""A habit needs so many uses, unless it is taken at this rate, as an opener may be."""
_SURE_PART = 0.45
"""Of a habit's effect, this much must be left at the low end of its interval."""


class Habit(NamedTuple):
    row: int
    column: int
    then: tuple[int, ...] = ()
    """The columns of the actions that usually follow."""


def expectation(table: OptionTable) -> tuple[Floats, Floats]:
    """The rate that a habit must beat, and the choices behind that rate.

    A cue must change what the player does, and by more than it does for other players. Then it is
    neither a taste that shows everywhere, nor how the character works.
    """
    own, others = table.otherwise, table.typical
    own_worth, worth = own.worth[:, np.newaxis], others.worth[:, np.newaxis]
    smoothed = (others.rates * worth + 0.5) / (worth + 1) * (worth > 0)
    is_own = own.rates * (own_worth > 0) > smoothed
    return np.where(is_own, own.rates, smoothed), np.where(is_own, own_worth, worth)


def habits_of(table: OptionTable) -> list[Habit]:
    """The strongest first."""
    if not table.keys:
        return []
    rates, worth = expectation(table)
    counts, recent = table.counts(rates), table.recent_counts(rates)
    return _distinct(table, significant(table, counts, recent, worth, askable(table)))


def described(table: OptionTable, habit: Habit) -> dict[str, Any]:
    """What is said of a habit, wherever it is shown."""
    cell = row, column = habit.row, habit.column
    count, chances = int(table.used[cell]), int(table.chances[row])
    situation, move = table.words(row), table.options[column]
    then = [table.options[each] for each in habit.then]
    routine = f", usually followed by {' and '.join(then)}" if then else ""
    low, high = wilson(count, chances, table.clustering[cell])
    typical = table.typical_rate(row, column)
    norm = None if typical is None else table.norms[row]
    otherwise = float(table.otherwise.rates[cell]) if table.otherwise.worth[row] else None
    return {
        "situation": situation,
        "move": move,
        "then": then,
        "sentence": sentence(situation, move, count, chances) + routine,
        "count": count,
        "chances": chances,
        "rate": count / chances,
        "low": low,
        "high": high,
        "typical": typical if norm else otherwise,
        "compared_with": norm[1] if norm else None if otherwise is None else "otherwise",
        "otherwise": otherwise,
    }


def sentence(situation: str, move: str, count: int, chances: int) -> str:
    return f"{words.capitalised(situation)}: {move}, {count} of {chances} times"


def findings_of(dossier: Dossier, games: int) -> Findings:
    """For a ghost to carry, that has learned so many games."""
    habits = [described(dossier.table, habit) for habit in habits_of(dossier.table)]
    return Findings.model_validate({"games": games, "habits": habits}, strict=False)


def habits_in(scout: Scout, games: Sequence[tuple[Recording, int]]) -> list[dict[str, Any]]:
    """Of the fighter on each port, in recordings that are in memory, the oldest first.

    Each has `cues` too: for every time that its situation came up, the index of the game, the rows
    of the cue and of the answer, and whether the answer was the habit.
    """
    if not games:
        return []
    dossier = Dossier(scout, "", None, [scout.study(*game) for game in games])
    table, found = dossier.table, []
    for habit in habits_of(table):
        moments, delays = table.chances_in(habit.row)
        numbers = np.take(dossier.numbers, table.game_of[moments])
        rows = table.moments.rows[moments]
        columns = numbers, rows - delays, rows, table.column_of[moments] == habit.column
        cues = list(zip(*(column.tolist() for column in columns), strict=True))
        found.append(described(table, habit) | {"cues": cues})
    return found


def rate_in(table: OptionTable, key: Key, option: str) -> float:
    """Of another player's habit, in this table. It is 0 where the situation hardly came up."""
    if key not in table.row_of or option not in table.options:
        return 0
    row = table.row_of[key]
    return float(table.used[row, table.options.index(option)] / table.chances[row])


def significant(
    table: OptionTable, counts: Counts, recent: Counts, worth: Floats, asked: Flags
) -> list[Finding]:
    families = np.array([_family(table, row) for row in range(len(table.keys))])[:, np.newaxis]
    findings = [
        finding
        for family in range(3)
        for finding in find_habits(
            counts,
            worth,
            asked & (families == family),
            least_rate=LEAST_RATE,
            least_odds_ratio=LEAST_ODDS_RATIO,
        )
    ]
    return [finding for finding in still_held(findings, recent) if _is_precise(finding)]


def _is_precise(finding: Finding) -> bool:
    """What only just passes a test has mostly been lucky, and fades in later games."""
    rate = finding.uses / finding.chances
    is_seen = finding.uses >= _FEWEST_USES or rate >= _NEARLY_ALWAYS
    return is_seen and finding.low - finding.typical >= _SURE_PART * (rate - finding.typical)


def askable(table: OptionTable) -> Flags:
    """The options that it would mean something to call a habit."""
    asked = np.ones(table.used.shape, bool)
    names, known = np.array(table.options), table.known
    guards = known.guards
    threats = {known.numbers.get(name) for name in ("attacked", "shot_at", words.AGAINST_MOVE)}
    for number, situation in enumerate(known.all):
        rows = [row for row, key in enumerate(table.keys) if key.situation == number]
        is_choice = ~np.isin(names, [*situation.forced, *guards * (number in threats)])
        if situation.mistakes and not situation.is_key:
            is_choice = np.isin(names, list(situation.mistakes))
        asked[rows] &= is_choice
        if situation.kind == "technique" and not situation.is_key:
            asked[[row for row in rows if table.keys[row].condition >= 0]] = False
        if situation.is_judged_by_cause:
            asked[[row for row in rows if not known.is_teachable(table.keys[row])]] = False
    for row, found in enumerate(table.norms):
        # Other characters are a guide only to defence, and only to options that they have too.
        if found and found[1] != "character" and not table.otherwise.worth[row]:
            situation = table.situation(row)
            is_defence = (situation.is_key and situation.is_defence) or bool(situation.mistakes)
            is_guide = is_defence or found[1] == "opponents"
            asked[row] &= is_guide & (table.typical.rates[row] >= RARE)
    return asked


def _family(table: OptionTable, row: int) -> int:
    """The main situations, what follows a move, and the rest. Each is tested apart, so that the
    many long shots do not drown the few likely places."""
    situation = table.situation(row)
    if table.keys[row].condition >= 0 or situation.words == words.AGAINST_MOVE:
        return 2
    return int(situation.kind == "move")


def _distinct(table: OptionTable, findings: list[Finding]) -> list[Habit]:
    """Of findings that are mostly the same moments, the one that explains them best."""
    by_cell = {(finding.situation, finding.option): finding for finding in findings}
    # A key cue is the likelier cause, but a string is told better by its first move than its hit.
    contacts, ranked = {table.known.numbers.get(name) for name in ("landed", "blocked")}, []
    for finding in findings:
        parent = by_cell.get((table.parent(finding.situation), finding.option), finding)
        bonus = _KEY_WEIGHT if table.situation(finding.situation).is_key else 1
        # A condition that holds nearly all of a habit's uses is the truer way to tell it.
        if parent is finding or finding.uses >= _MOST_OF * parent.uses:
            evidence = max(finding.evidence, parent.evidence)
            if table.keys[finding.situation].situation not in contacts:
                evidence *= bonus
            ranked.append((evidence, parent is not finding, bonus * finding.weight, finding))
    told, habits = np.zeros(len(table.game_of), bool), list[tuple[float, Habit]]()
    for *_, weight, finding in sorted(ranked, reverse=True):
        row, column = finding.situation, finding.option
        moments = table.uses(row, column)[0]
        namesakes = sum(habit.column == column for _, habit in habits)
        if told[moments].mean() <= _MOST_SHARED and namesakes < 2:
            then, routine = _routine(table, moments)
            told[routine] = True
            habits.append((weight, Habit(row, column, then)))
    return [habit for _, habit in sorted(habits, reverse=True)[:MOST_HABITS]]


def _routine(table: OptionTable, moments: Ints) -> tuple[tuple[int, ...], Ints]:
    """What most of these moments go on to, and all the moments of that routine."""
    then, seen, needed = list[int](), [moments], _ROUTINE * len(moments)
    while len(then) < _LONGEST_ROUTINE:
        moments = moments[table.moments.leads_on[moments]] + 1
        commonest = Counter(table.column_of[moments].tolist()).most_common(1)
        if not commonest or commonest[0][1] < needed:
            break
        then.append(commonest[0][0])
        seen.append(moments := moments[table.column_of[moments] == then[-1]])
    return tuple(then), np.concatenate(seen)
