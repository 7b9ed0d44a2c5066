"""Who won, and how: records, the list of games, openings, kills and deaths."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from sparring.analysis.notes import GameNotes, Notes, Scout
from sparring.analysis.outcomes import NEUTRAL_WIN, Openings
from sparring.analysis.phrases import SELF_DESTRUCT
from sparring.analysis.punishes import Deaths
from sparring.report.option_facts import Facts, example
from sparring.support.compiled import Floats, Ints
from sparring.support.dates import local_day

DECIDED = ("win", "loss", "draw")
_ROWS = 8
_GAMES_WITH_CLIPS = 100


def character_name(scout: Scout, character: str | None) -> str:
    return (
        scout.spec.words.get(character or "") or scout.spec.name_of(character or "unknown").title()
    )


def results(scout: Scout, games: Sequence[GameNotes], fought: Sequence[GameNotes]) -> Facts:
    """`fought` are the games that were real contests."""

    def records(name_of: Callable[[GameNotes], str | None]) -> list[Facts]:
        groups = defaultdict[str, list[GameNotes]](list)
        for game in games:
            if game.result in DECIDED and (name := name_of(game)):
                groups[name].append(game)
        ranked = sorted(groups.items(), key=lambda item: -len(item[1]))
        return [{"name": name, **_record(played)} for name, played in ranked]

    outcomes = Counter(game.result for game in games)
    own, theirs = [game.own for game in fought], [game.opponent for game in fought]
    return _record(games) | {
        "set_apart": {result: n for result, n in outcomes.items() if result not in DECIDED},
        "by_opponent": records(lambda game: game.opponent.person),
        "by_matchup": records(
            lambda game: game.opponent.character and character_name(scout, game.opponent.character)
        ),
        "by_stage": records(lambda game: game.stage and scout.spec.name_of(game.stage)),
        "own": _totals(scout, own, theirs),
        "opponents": _totals(scout, theirs, own),
        "games": [_game(scout, number, game) for number, game in enumerate(games)],
    }


def _record(games: Sequence[GameNotes]) -> dict[str, int]:
    outcomes = Counter(game.result for game in games)
    return {"wins": outcomes["win"], "losses": outcomes["loss"], "draws": outcomes["draw"]}


def _openings(sides: Sequence[Notes]) -> Openings:
    return Openings(*map(np.concatenate, zip(*(side.openings for side in sides), strict=True)))


def _deaths(sides: Sequence[Notes]) -> Deaths:
    return Deaths(*map(np.concatenate, zip(*(side.deaths for side in sides), strict=True)))


def _totals(scout: Scout, own: Sequence[Notes], theirs: Sequence[Notes]) -> Facts:
    openings, suicide = _openings(own), scout.book.word(SELF_DESTRUCT)
    count, kills = len(openings.kinds), int((_deaths(theirs).causes != suicide).sum())
    won, lost = (int((_openings(side).kinds == NEUTRAL_WIN).sum()) for side in (own, theirs))
    return {
        "openings": count,
        "kills": kills,
        "openings_per_kill": count / kills if kills else None,
        "damage_per_opening": float(openings.damages.sum() / count) if count else None,
        "neutral_wins": won,
        "neutral_share": won / (won + lost) if won + lost else None,
        "self_destructs": int((_deaths(own).causes == suicide).sum()),
    }


def _game(scout: Scout, number: int, game: GameNotes) -> Facts:
    lives = [game.own.lives_left, game.opponent.lives_left]
    quitters = {game.own.port: "player", game.opponent.port: "opponent"}
    return {
        "game": number + 1,
        "file": game.file,
        "day": local_day(game.date),
        "opponent": game.opponent.person,
        "matchup": character_name(scout, game.opponent.character),
        "stage": game.stage and scout.spec.name_of(game.stage),
        "result": game.result,
        "quit_by": quitters.get(game.quit_by or 0) if game.result == "quit-out" else None,
        "stocks": None if None in lives else lives,
        "seconds": game.length / scout.spec.profile.frame_rate,
    }


def deaths(scout: Scout, games: Sequence[GameNotes]) -> list[Facts]:
    """Each of the player's, in the latest games, with a clip from just before the last hit."""
    found, rate = [], scout.spec.profile.frame_rate
    for number, game in list(enumerate(games))[-_GAMES_WITH_CLIPS:]:
        columns = (column.tolist() for column in game.own.deaths)
        for row, _, hit, cause, percent in zip(*columns, strict=True):
            start = max(min(hit, row) if hit >= 0 else 0, row - 3 * rate) - rate // 2
            facts = {
                "cause": scout.book.words[cause],
                "percent": None if np.isnan(percent) else percent,
            }
            found.append(facts | example(game, number, rate, row, (start, row)))
    return found


def exchanges(scout: Scout, games: Sequence[GameNotes]) -> Facts:
    own, theirs = [game.own for game in games], [game.opponent for game in games]
    given, taken, kills = _openings(own), _openings(theirs), _deaths(theirs)
    is_kill = kills.causes != scout.book.word(SELF_DESTRUCT)
    return {
        "opens_with": _ranked(scout, given.moves, "damage", given.damages),
        "opened_by": _ranked(scout, taken.moves, "damage", taken.damages),
        "catches": _ranked(scout, given.caught, "damage", given.damages),
        "caught_in": _ranked(scout, taken.caught, "damage", taken.damages),
        "kills": _ranked(scout, kills.causes[is_kill], "percent", kills.percents[is_kill]),
        "deaths": _ranked(scout, _deaths(own).causes, "percent", _deaths(own).percents),
    }


def _ranked(scout: Scout, words: Ints, measure: str, values: Floats) -> list[Facts]:
    """With the mean damage, or the median percent."""
    found = []
    for word, count in Counter(words.tolist()).most_common(_ROWS):
        its = values[(words == word) & ~np.isnan(values)]
        usual = float(its.mean() if measure == "damage" else np.median(its)) if len(its) else None
        name = scout.book.words[word]
        found.append({"name": name, "count": count, "share": count / len(words), measure: usual})
    return found
