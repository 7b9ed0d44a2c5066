"""A whole report, as the facts that both the page and the JSON give."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sparring.analysis.habits import habits_of
from sparring.analysis.notes import GameNotes, Scout
from sparring.analysis.options import OptionTable
from sparring.analysis.outcomes import NO_CONTEST
from sparring.analysis.typical import Typical
from sparring.ghost.ghost import Ghost
from sparring.profiles.report_spec import ReportSpec
from sparring.report import panels, results
from sparring.report.ghost_habits import ghost_habits
from sparring.report.option_facts import Facts, OptionFacts
from sparring.report.plan import Planner, life_value
from sparring.report.stage_maps import stage_maps
from sparring.support.dates import local_day
from sparring.support.text import counted, some_of

NOBODY = "A player"
_FEW_GAMES, _GAMES_OF_OPPONENTS = 4, 100
_BY_BASE = "what a model of many players would choose in the very same spots"


@dataclass(frozen=True, eq=False)
class Dossier:
    """One player's games, the oldest first."""

    scout: Scout
    player: str
    character: str | None
    games: Sequence[GameNotes]
    shipped: Typical | None = None

    @cached_property
    def numbers(self) -> list[int]:
        """Of the games that were real contests; or of all, if that leaves none."""
        fought = [number for number, game in enumerate(self.games) if game.result not in NO_CONTEST]
        return fought or list(range(len(self.games)))

    @cached_property
    def table(self) -> OptionTable:
        games, known = [self.games[number] for number in self.numbers], self.scout.situations
        shipped = self.shipped or Typical()
        new = [g for g in games if g.fingerprint not in shipped.games and not g.opponent.is_cpu]
        met = Typical.of(known, ((game, game.opponent) for game in new[-_GAMES_OF_OPPONENTS:]))
        return OptionTable(known, games, [shipped, met])

    def option_facts(self, other: "Dossier | None" = None) -> OptionFacts:
        rate = self.scout.spec.profile.frame_rate
        return OptionFacts(self.table, self.numbers, rate, other.table if other else None)

    def anonymous(self) -> "Dossier":
        people = dict.fromkeys(game.opponent.person for game in self.games)
        names = {person: person and f"opponent {n}" for n, person in enumerate(people, 1)}
        games = [
            replace(
                game,
                file=f"game {number}",
                date=None,
                opponent=replace(game.opponent, person=names[game.opponent.person]),
            )
            for number, game in enumerate(self.games, 1)
        ]
        return replace(self, player=NOBODY, games=games)


def facts_of_games(dossier: Dossier, other: Dossier | None = None) -> Facts:
    scout, table, options = dossier.scout, dossier.table, dossier.option_facts(other)
    spec, games = scout.spec, dossier.games
    habits = habits_of(table)
    leaks, reads = Planner(table, habits).plan()
    days = sorted(filter(None, (local_day(game.date) for game in games)))
    matchups = [results.character_name(scout, game.opponent.character) for game in table.games]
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
        "plan": {
            "leaks": [options.habit(item.habit, True) | {"stake": item.stake} for item in leaks],
            "reads": [options.habit(item.habit) | {"stake": item.stake} for item in reads],
            "stock_value": life_value(table),
        },
        "habits": [options.habit(habit) for habit in habits],
        "against": None,
        "results": results.results(scout, games, table.games),
        "techniques": panels.panels(spec, options, matchups.__getitem__),
        "moves": panels.most_used(options),
        "distances": panels.moves_by_distance(table),
        "strings": panels.strings(table),
        "exchanges": results.exchanges(scout, table.games),
        "deaths": results.deaths(scout, games),
        "stages": stage_maps(spec, table.games),
    }


def _typical_words(dossier: Dossier) -> str:
    character = results.character_name(dossier.scout, dossier.character)
    found = [norm[0].players for norm in dossier.table.norms if norm and norm[1] == "character"]
    place = "" if dossier.shipped else " in these recordings"
    if dossier.character is None:
        return f"the other players{place}"
    if not found:
        return f"the other players{place}, of any character, as too few of them play {character}"
    return f"other players of the same character{place}, {max(found)} in all"


def _warnings(dossier: Dossier) -> Iterator[str]:
    games, shipped = dossier.games, dossier.shipped or Typical()
    if known := sum(game.fingerprint in shipped.games for game in games):
        yield (
            f"the table of typical play holds {known:,} of these {counted(len(games), 'game')}, "
            "so it knows this player, and their habits look a little fainter than they are"
        )
    if len(games) < _FEW_GAMES:
        few = counted(len(games), "game")
        yield f"{few} is too little data for any but the strongest habits to show"


def facts_of_ghost(spec: ReportSpec, ghost: Ghost, anonymous: bool) -> Facts:
    warnings = ["this is what a ghost holds; a report on the recordings shows much more"]
    if not ghost.base:
        warnings.append("a classic ghost has no base, so nothing says what is typical")
    elif {game.fingerprint for game in ghost.games} & set(ghost.base.games):
        warnings.append(
            "its base was trained on some of its games, so its habits look fainter than they are"
        )
    uses = Counter(dict(zip(ghost.profile.choices, ghost.cases.move_counts.tolist(), strict=True)))
    return {
        "player": NOBODY if anonymous or not ghost.player else some_of(ghost.player),
        "character": ghost.character,
        "game": ghost.profile.name,
        "games": len(ghost.games),
        "minutes": ghost.minutes,
        "decisions": ghost.decisions,
        "typical": _BY_BASE,
        "warnings": warnings,
        "habits": ghost_habits(spec, ghost),
        "moves": [{"name": spec.name_of(m), "count": n} for m, n in uses.most_common(16) if n],
        **{name: [] for name in ("dates", "filters", "techniques", "strings", "stages", "deaths")},
        **dict.fromkeys(("against", "distances", "exchanges", "plan", "results")),
    }
