"""Who won, and how: records, the list of games, openings and kills."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from sparring.analysis.dossier import Dossier
from sparring.analysis.ledger import Totals
from sparring.analysis.notes import Scout
from sparring.analysis.phrases import SELF_DESTRUCT
from sparring.report.examples import Facts
from sparring.support.compiled import Floats, Ints

DECIDED = ("win", "loss", "draw")
_ROWS = 8


def character_name(scout: Scout, character: str | None) -> str:
    return (
        scout.spec.words.get(character or "") or scout.spec.name_of(character or "unknown").title()
    )


def results(dossier: Dossier) -> Facts:
    scout, ledger, games = dossier.scout, dossier.ledger, dossier.ledger.games
    matchups = {name: character_name(scout, name) for name in {game.matchup for game in games}}
    stages = {name: name and scout.spec.name_of(name) for name in {game.stage for game in games}}

    def records(names: list[str | None]) -> list[Facts]:
        groups = defaultdict[str, dict[str, int]](dict)
        for (name, result), count in Counter(zip(names, outcomes, strict=True)).items():
            if name and result in DECIDED:
                groups[name][result] = count
        ranked = sorted(groups.items(), key=lambda item: -sum(item[1].values()))
        return [{"name": name, **_record(played)} for name, played in ranked]

    outcomes = [game.result for game in games]
    return _record(Counter(outcomes)) | {
        "set_apart": {
            result: n for result, n in Counter(outcomes).items() if result not in DECIDED
        },
        "by_opponent": records([game.opponent for game in games]),
        "by_matchup": records([game.matchup and matchups[game.matchup] for game in games]),
        "by_stage": records([stages[game.stage] for game in games]),
        "own": _totals(ledger.own.totals, ledger.opponents.totals),
        "opponents": _totals(ledger.opponents.totals, ledger.own.totals),
        "games": [
            {
                "game": number,
                "file": game.file,
                "day": game.time and game.time[:10],
                "opponent": game.opponent,
                "matchup": matchups[game.matchup],
                "stage": stages[game.stage],
                "result": game.result,
                "quit_by": game.quit_by,
                "stocks": game.stocks,
                "seconds": game.length / scout.spec.profile.frame_rate,
            }
            for number, game in enumerate(games, 1)
        ],
    }


def _record(outcomes: Mapping[str, int]) -> Facts:
    counts = (outcomes.get(result, 0) for result in DECIDED)
    return dict(zip(("wins", "losses", "draws"), counts, strict=True))


def _totals(own: Totals, theirs: Totals) -> Facts:
    count, kills = int(own.openings.sum()), int((theirs.deaths - theirs.self_destructs).sum())
    won, lost = int(own.neutral_wins.sum()), int(theirs.neutral_wins.sum())
    return {
        "openings": count,
        "kills": kills,
        "openings_per_kill": count / kills if kills else None,
        "damage_per_opening": float(own.damage.sum() / count) if count else None,
        "neutral_wins": won,
        "neutral_share": won / (won + lost) if won + lost else None,
        "self_destructs": int(own.self_destructs.sum()),
    }


def exchanges(dossier: Dossier) -> Facts:
    scout, own, theirs = dossier.scout, dossier.ledger.own, dossier.ledger.opponents
    given, taken, kills = own.openings, theirs.openings, theirs.deaths
    is_kill = kills.causes != scout.book.word(SELF_DESTRUCT)
    return {
        "opens_with": _ranked(scout, given.moves, "damage", given.damages),
        "opened_by": _ranked(scout, taken.moves, "damage", taken.damages),
        "catches": _ranked(scout, given.caught, "damage", given.damages),
        "caught_in": _ranked(scout, taken.caught, "damage", taken.damages),
        "kills": _ranked(scout, kills.causes[is_kill], "percent", kills.percents[is_kill]),
        "deaths": _ranked(scout, own.deaths.causes, "percent", own.deaths.percents),
    }


def _ranked(scout: Scout, words: Ints, measure: str, values: Floats) -> list[Facts]:
    """With the mean damage, or the median percent."""
    found, counts = [], np.bincount(words)
    for word in np.argsort(-counts, kind="stable")[: min(_ROWS, np.count_nonzero(counts))].tolist():
        its, count = values[(words == word) & ~np.isnan(values)], int(counts[word])
        usual = float(its.mean() if measure == "damage" else np.median(its)) if len(its) else None
        name = scout.book.words[word]
        found.append({"name": name, "count": count, "share": count / len(words), measure: usual})
    return found
