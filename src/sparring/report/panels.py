"""The report's tables of options: a panel for each situation, and moves by distance."""

from collections.abc import Iterable, Mapping

import numpy as np

from sparring.analysis.dossier import Dossier
from sparring.analysis.options import OptionTable
from sparring.analysis.situations import Key, at_range
from sparring.analysis.tally import Tallied
from sparring.profiles.report_spec import ReportSpec
from sparring.report.examples import Facts, examples
from sparring.report.option_facts import ENOUGH, OptionFacts
from sparring.support.compiled import Flags

_OPTIONS, _SPLIT_OPTIONS, _SPLITS, _ROWS = 8, 4, 6, 8
_FEWEST_IN_SPLIT = 8


def panels(spec: ReportSpec, facts: OptionFacts, matchups: Mapping[str, Flags]) -> list[Facts]:
    """`matchups` has the games against each character."""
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
                "splits": _splits(spec, table, row, columns[:_SPLIT_OPTIONS], matchups),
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
    matchups: Mapping[str, Flags],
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
        by_game = table.by_game(row)
        faced = [(f"against {name}", games @ by_game) for name, games in matchups.items()]
        ranked = sorted(faced, key=lambda item: -item[1].sum())[:_SPLIT_OPTIONS]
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


def _commonest(parts: Iterable[Tallied], most: int) -> list[tuple[int, int]]:
    codes, counts = (
        np.concatenate(each, dtype=np.int64, casting="unsafe") for each in zip(*parts, strict=True)
    )
    codes, places = np.unique(codes, return_inverse=True)
    counts = np.bincount(places, counts).astype(int)
    best = np.argsort(-counts, kind="stable")[:most]
    return list(zip(codes[best].tolist(), counts[best].tolist(), strict=True))


def most_used(dossier: Dossier) -> list[Facts]:
    its, words = dossier.table.moments, dossier.scout.book.words
    actions = np.where(its.settings >= 0, its.options, -1)
    return [
        {
            "name": words[word],
            "count": count,
            "examples": examples(dossier, np.flatnonzero(actions == word), 1),
        }
        for word, count in _commonest((part.actions for part in dossier.ledger.parts), 24)
    ]


def strings(dossier: Dossier) -> list[Facts]:
    """Runs of three actions with no pause or hit between them, that end in an attack."""
    words, attacks = dossier.scout.book.words, dossier.scout.situations.attacks
    ranked = [
        ([words[code // len(words) ** place % len(words)] for place in (2, 1, 0)], count)
        for code, count in _commonest((part.strings for part in dossier.ledger.parts), 200)
        if count > 1
    ]
    attacking = [(moves, count) for moves, count in ranked if moves[-1] in attacks]
    return [{"moves": moves, "count": count} for moves, count in (attacking or ranked)[:_ROWS]]
