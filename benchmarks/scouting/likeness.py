"""Whether `likeness` can be trusted: on people, and on scripted players with known faults."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

import sparring
from benchmarks.alpha.classifier import SCOUT
from benchmarks.data import Bench, on_all_cores
from benchmarks.habits.styles import HELD_OUT, STYLES, TUNED
from benchmarks.habits.trial import contender, matches
from benchmarks.melee.stale import Stale
from benchmarks.report import Report
from sparring.agents.contender import Contender, make_contender
from sparring.agents.series import new_match
from sparring.analysis.comparison import Comparison, Play, play_of
from sparring.analysis.dossier import typical_for
from sparring.analysis.likeness import STYLE, Likeness, compare
from sparring.analysis.notes import Scout
from sparring.profiles.loader import load_report_spec

Pair = tuple[Sequence[Play], Sequence[Play]]
_GAMES, _MOST_GAMES, _FEWEST_GAMES = 8, 12, 6
_AMOUNTS = 2, 4, 8, 16
_AGAIN, _ELSEWHERE = "The same player", "The same player, against others"
_LESS, _STALE = "Without one habit of three", "Shown the opponent of 20 seconds ago"


def _scale(scout: Scout, pairs: Iterable[Pair]) -> str:
    """As a profile states it. An aspect in which strangers do not differ is left out."""
    apart = [Comparison(scout, *pair).distances for pair in pairs]
    medians = {n: np.median([each[n][0] for each in apart if n in each]) for n in STYLE}
    aspects = ", ".join(f"{name} = {median:.3g}" for name, median in medians.items() if median > 0)
    return f"for {scout.spec.profile.name}'s profile: stranger = {{ {aspects} }}"


def _quartiles(report: Report, title: str, scores: Mapping[str, Sequence[float]]) -> None:
    report.table(
        title,
        ["", "Pairs", "Lowest", "Lower quartile", "Median", "Upper quartile", "Highest"],
        [
            [name, str(len(each)), *(f"{q:.0f}" for q in np.quantile(each, np.linspace(0, 1, 5)))]
            for name, each in scores.items()
        ],
    )


def _port(game: sparring.Recording, player: str) -> int:
    return next(fighter.port for fighter in game.fighters if player in (fighter.code, fighter.tag))


def people(bench: Bench, report: Report) -> None:
    scout, played = Scout(load_report_spec("melee")), {}
    for each in bench.sets:
        kept = sorted({*each.games[:_MOST_GAMES], *each.games[-_MOST_GAMES:]})
        games = sparring.recordings(kept, workers=1)
        played[each] = [play_of(scout, game, _port(game, each.player)) for game in games]
    strangers = [
        (played[a][:_GAMES], played[b][:_GAMES])
        for a, b in combinations(played, 2)
        if a.character == b.character
    ]
    selves = [
        (games[: len(games) // 2], games[len(games) // 2 :])
        for games in played.values()
        if len(games) >= _FEWEST_GAMES
    ]
    report.status(_scale(scout, strangers))
    typical = typical_for(None, scout.spec.profile)
    own, others = ([compare(scout, *p, typical).score for p in s] for s in (selves, strangers))
    scores = {"One person, earlier and later": own, "Two people, on one character": others}
    _quartiles(report, "Likeness in Melee", scores)
    report.target("A person against their own later games", min(own), ">=", 85, None, "{:.0f}")


def _play(name: str, side: Contender, count: int, seed: int) -> list[Play]:
    return [play_of(SCOUT, *match) for match in matches(side, STYLES[name].opponents, count, seed)]


def _owner(name: str, count: int = _GAMES) -> list[Play]:
    return _play(name, contender(STYLES[name]), count, 0)


def _copies(name: str) -> tuple[dict[str, list[float]], list[Likeness]]:
    """Each copy's scores, and the likeness of one that lacks a habit over each amount of play."""
    style, owner = STYLES[name], _owner(name, max(_AMOUNTS))
    own, others = contender(style), [make_contender(f"persona:{each}") for each in style.meets]
    lacking = [
        _play(name, contender(replace(style, habits=kept)), count, 300)
        for kept, count in zip(
            combinations(style.habits, 2), (max(_AMOUNTS), _GAMES, _GAMES), strict=True
        )
    ]
    elsewhere = (new_match(own, others[n % len(others)], 200 + n).play() for n in range(_GAMES))
    copies = {
        _AGAIN: [_play(name, own, _GAMES, 100)],
        _ELSEWHERE: [[play_of(SCOUT, match, 1) for match in elsewhere]],
        _LESS: lacking,
        _STALE: [_play(name, replace(own, agent=Stale(own.agent)), _GAMES, 400)],
    }
    scores = {
        kind: [compare(SCOUT, owner[:_GAMES], games[:_GAMES]).score for games in sets]
        for kind, sets in copies.items()
    }
    return scores, [compare(SCOUT, owner[:count], lacking[0][:count]) for count in _AMOUNTS]


def scale(_: Bench, report: Report) -> None:
    owners = on_all_cores(_owner, [style.name for style in TUNED])
    report.status(_scale(SCOUT, combinations(owners, 2)))


def copies(_: Bench, report: Report) -> None:
    found, scores = on_all_cores(_copies, [style.name for style in HELD_OUT]), defaultdict(list)
    for own, _amounts in found:
        for kind, each in own.items():
            scores[kind] += each
    _quartiles(report, f"Likeness to a scripted player, over {_GAMES} matches", scores)
    means = np.mean([[(r.score, r.high - r.low) for r in amounts] for _, amounts in found], axis=0)
    report.table(
        "A copy that lacks one habit, over more play",
        ["Matches a side", "Mean score", "Mean width of the interval"],
        [[str(n), *(f"{v:.0f}" for v in row)] for n, row in zip(_AMOUNTS, means, strict=True)],
    )
    report.target(_LESS, max(scores[_LESS]), "<=", 85, None, "{:.0f}")
    report.target(_STALE, max(scores[_STALE]), "<=", 30, None, "{:.0f}")
    report.target("Fall from 8 matches to 16", means[-2, 0] - means[-1, 0], "<=", 3, None, "{:.0f}")
