"""A whole report, as the facts that both the page and the JSON give."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sparring.analysis.dossier import NOBODY, Dossier
from sparring.analysis.ghost_habits import habits_carried
from sparring.analysis.teamwork import Count, team_habits
from sparring.analysis.typical import Typical
from sparring.ghost.ghost import Ghost
from sparring.profiles.report_spec import ReportSpec
from sparring.report import panels
from sparring.report.examples import Facts
from sparring.report.headlines import Headlines
from sparring.report.option_facts import OptionFacts
from sparring.report.progress import changes, progress
from sparring.report.results import character_name, exchanges, results
from sparring.report.stage_maps import stage_maps
from sparring.support.text import counted, some_of

_FEW_GAMES, _FEW_PLAYERS = 4, 20


def plan_facts(dossier: Dossier) -> Facts:
    return Headlines(OptionFacts(dossier)).facts()


def facts_of_games(dossier: Dossier, other: Dossier | None = None) -> Facts:
    scout, table, ledger = dossier.scout, dossier.table, dossier.ledger
    spec, games, options = (
        scout.spec,
        ledger.games,
        OptionFacts(dossier, other.table if other else None),
    )
    headlines = Headlines(options)
    plan, days = headlines.facts(), sorted(game.time[:10] for game in games if game.time)
    faced = np.array([games[number].matchup or "" for number in ledger.numbers.tolist()])
    matchups = {character_name(scout, name): faced == name for name in np.unique(faced).tolist()}
    return {
        "player": dossier.player,
        "character": dossier.character,
        "game": spec.profile.name,
        "games": len(games),
        "minutes": sum(game.length for game in games) / spec.profile.frame_rate / 60,
        "decisions": sum(game.decisions for game in games),
        "dates": days[:1] + days[-1:],
        "typical": _typical_words(dossier),
        "warnings": list(_warnings(dossier)),
        "plan": plan,
        "habits": [
            options.habit(habit) | {"planned": habit not in headlines.plan.others}
            for habit in headlines.habits
        ],
        "teamwork": [],
        "against": None,
        "progress": progress(dossier, plan),
        "results": results(dossier),
        "techniques": panels.panels(spec, options, matchups),
        "moves": panels.most_used(dossier),
        "distances": panels.moves_by_distance(table),
        "strings": panels.strings(dossier),
        "exchanges": exchanges(dossier),
        "deaths": headlines.deaths,
        "stages": stage_maps(spec, table.games),
    }


def changes_since(before: Dossier, after: Dossier) -> Facts:
    """What got better, what got worse, and what is too close to call."""
    blocks = [*before.ledger.blocks, *after.ledger.blocks]
    whole = replace(after, games=[*before.games, *after.games], blocks=blocks)
    return changes(whole, plan_facts(whole), len(before.ledger.games))


def _peers(dossier: Dossier) -> int:
    """How many other players of this character say what is typical."""
    shipped = (dossier.shipped or Typical()).norms.get(dossier.table.character, {})
    met = (norm for norm, peers in filter(None, dossier.table.norms) if peers == "character")
    return max((norm.players for norm in (*shipped.values(), *met)), default=0)


def _typical_words(dossier: Dossier) -> str:
    character = character_name(dossier.scout, dossier.character)
    place = "" if dossier.shipped else " in these recordings"
    if dossier.character is None:
        return f"the other players{place}"
    if not _peers(dossier):
        return f"the other players{place}, of any character, as too few of them play {character}"
    return f"other players of the same character{place}, {_peers(dossier)} in all"


def _warnings(dossier: Dossier) -> Iterator[str]:
    games, shipped = dossier.ledger.games, dossier.shipped or Typical()
    if known := sum(game.fingerprint in shipped.games for game in games):
        yield (
            f"the table of typical play holds {known:,} of these {counted(len(games), 'game')}, "
            "so it knows this player, and their habits look a little fainter than they are"
        )
    if len(games) < _FEW_GAMES:
        few = counted(len(games), "game")
        yield f"{few} is too little data for any but the strongest habits to show"
    if shipped.norms and dossier.character and (peers := _peers(dossier)) < _FEW_PLAYERS:
        name = character_name(dossier.scout, dossier.character)
        yield (
            f"there is too little typical play of {name} to compare with"
            f"{f' (only {peers} players)' * bool(peers)}, so other characters "
            "stand in where it is thinnest, and the plan is less sure"
        )


def facts_of_ghost(spec: ReportSpec, ghost: Ghost, anonymous: bool) -> Facts:
    habits, remark = habits_carried(ghost)
    warnings = ["this is what a ghost holds; a report on the recordings shows much more"]
    uses = Counter(dict(zip(ghost.profile.choices, ghost.cases.move_counts.tolist(), strict=True)))
    return _bare() | {
        "player": NOBODY if anonymous or not ghost.player else some_of(ghost.player),
        "character": ghost.character,
        "game": ghost.profile.name,
        "games": len(ghost.games),
        "minutes": ghost.minutes,
        "decisions": ghost.decisions,
        "warnings": [*warnings, remark] if remark else warnings,
        "habits": habits,
        "moves": [
            {"name": spec.name_of(m, ghost.character), "count": n}
            for m, n in uses.most_common(16)
            if n
        ],
    }


def facts_of_teams(
    spec: ReportSpec,
    player: str,
    character: str | None,
    frames: int,
    matches: Sequence[dict[str, Count]],
) -> Facts:
    return _bare() | {
        "player": player,
        "character": character,
        "game": spec.profile.name,
        "games": len(matches),
        "minutes": frames / spec.profile.frame_rate / 60,
        "warnings": ["these are team matches, so the report has only teamwork"],
        "teamwork": [
            {
                "habit": habit.words,
                "uses": habit.uses,
                "chances": habit.chances,
                "otherwise": habit.otherwise,
                "against": habit.otherwise_words,
            }
            for habit in team_habits(matches)
            if habit.is_shown
        ],
    }


def _bare() -> Facts:
    lists = "dates filters techniques strings stages deaths habits moves teamwork"
    return {
        "typical": "other players",
        "decisions": 0,
        **{name: [] for name in lists.split()},
        **dict.fromkeys(("against", "distances", "exchanges", "plan", "progress", "results")),
    }
