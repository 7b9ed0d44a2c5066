"""The report's tables of options: a panel for each situation, and moves by distance."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from sparring.analysis.options import OptionTable
from sparring.analysis.situations import Key, at_range
from sparring.profiles.report_spec import ReportSpec
from sparring.report.option_facts import ENOUGH, Facts, OptionFacts

_OPTIONS, _SPLIT_OPTIONS, _SPLITS, _ROWS = 8, 4, 6, 8
_FEWEST_IN_SPLIT = 8


def panels(spec: ReportSpec, facts: OptionFacts, matchup_of: Callable[[int], str]) -> list[Facts]:
    """`matchup_of` names the opponent's character in a game."""
    table, found = facts.table, []
    for number, situation in enumerate(table.known.all):
        row = table.row_of.get(Key(number))
        if situation.kind != "technique" and not (situation.is_key and row is not None):
            continue
        panel: Facts = {"count": 0, "enough": False, "options": [], "splits": [], "typical": None}
        if row is not None:
            ranked = np.argsort(-table.used[row], kind="stable")[:_OPTIONS].tolist()
            columns, norm = (
                [column for column in ranked if table.used[row, column]],
                table.norms[row],
            )
            panel = {
                "count": int(table.chances[row]),
                "enough": bool(table.chances[row] >= ENOUGH),
                "options": [facts.option(row, column) for column in columns],
                "splits": _splits(spec, table, row, columns[:_SPLIT_OPTIONS], matchup_of),
                "typical": norm and norm[1],
            }
        names = {"title": situation.title, "situation": situation.words, "key": situation.is_key}
        found.append(names | {"success": situation.success} | panel)
    return found


def _splits(
    spec: ReportSpec,
    table: OptionTable,
    row: int,
    columns: list[int],
    matchup_of: Callable[[int], str],
) -> list[Facts]:
    """By the profile's bands and by cause; or, where it names neither, by matchup and damage."""
    number, book = table.keys[row].situation, table.known.book
    technique = spec.techniques[number] if number < len(spec.techniques) else None
    children = {
        book.text(key.condition): table.used[at]
        for at, key in enumerate(table.keys)
        if key.situation == number and key.condition >= 0
    }
    # An attacker's own damage has no bearing on their choice.
    usual = [spec.damage] * table.situation(row).is_defence
    features = technique.splits if technique and technique.splits else usual
    groups = [
        [
            (label, children[label])
            for label in spec.detailed.features[at].labels
            if label in children
        ]
        for at in features
        if at is not None
    ]
    if technique and technique.by_cause:
        causes = [item for item in children.items() if item[0].startswith("by ")]
        groups.insert(0, sorted(causes, key=lambda item: -item[1].sum())[:_SPLITS])
    elif not (technique and technique.splits):
        moments = table.chances_in(row)[0]
        by_game = np.zeros((len(table.games), len(table.options)))
        np.add.at(by_game, (table.game_of[moments], table.column_of[moments]), 1)
        matchups = defaultdict[str, np.ndarray](lambda: np.zeros(len(table.options)))
        for game, used in enumerate(by_game):
            matchups[f"against {matchup_of(game)}"] += used
        ranked = sorted(matchups.items(), key=lambda item: -item[1].sum())[:_SPLIT_OPTIONS]
        groups.insert(0, [item for item in ranked if item[1].sum() >= ENOUGH])
    found: list[Facts] = []
    for group in groups:
        rows = [
            {"name": name, "count": int(used.sum()), "rates": (used[columns] / used.sum()).tolist()}
            for name, used in group
            if used.sum() >= _FEWEST_IN_SPLIT
        ]
        found += rows if len(rows) > 1 else []
    return found


def moves_by_distance(table: OptionTable) -> Facts | None:
    known = table.known
    if not known.bands:
        return None
    used = np.zeros((len(known.bands), len(table.options)))
    for band, name in enumerate(known.bands):
        if (row := table.row_of.get(Key(known.numbers.get(at_range(name), -1)))) is not None:
            used[band] = table.used[row]
    shares = used / np.maximum(used.sum(axis=1, keepdims=True), 1)
    shown = np.argsort(-shares.max(axis=0), kind="stable")[:14].tolist()
    return {
        "bands": list(known.bands),
        "decisions": used.sum(axis=1).astype(int).tolist(),
        "moves": [
            {"move": table.options[column], "shares": shares[:, column].tolist()}
            for column in shown
            if used[:, column].any()
        ],
    }


def most_used(facts: OptionFacts) -> list[Facts]:
    table = facts.table
    is_action = table.moments.settings >= 0
    uses = np.bincount(table.column_of[is_action], minlength=len(table.options))
    return [
        {
            "name": table.options[column],
            "count": int(uses[column]),
            "examples": facts.examples(np.flatnonzero(is_action & (table.column_of == column)), 1),
        }
        for column in np.argsort(-uses, kind="stable")[:24].tolist()
        if uses[column]
    ]


def strings(table: OptionTable) -> list[Facts]:
    """Runs of three actions with no pause or hit between them, that end in an attack."""
    leads_on, columns, width = table.moments.leads_on, table.column_of, len(table.options)
    firsts = np.flatnonzero(leads_on[:-1] & leads_on[1:])
    codes = (columns[firsts] * width + columns[firsts + 1]) * width + columns[firsts + 2]
    codes, counts = np.unique(codes, return_counts=True)
    ranked = [
        ([table.options[code // width**place % width] for place in (2, 1, 0)], count)
        for code, count in Counter(
            dict(zip(codes.tolist(), counts.tolist(), strict=True))
        ).most_common(200)
        if count > 1
    ]
    attacking = [(moves, count) for moves, count in ranked if moves[-1] in table.known.attacks]
    return [{"moves": moves, "count": count} for moves, count in (attacking or ranked)[:_ROWS]]
