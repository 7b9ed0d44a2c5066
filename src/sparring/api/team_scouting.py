"""Team matches in a scouting report. They show teamwork, and stay out of the figures for duels."""

from functools import partial

from sparring.analysis.dossier import NOBODY
from sparring.analysis.teamwork import Count, teamwork_in
from sparring.corpus.corpus import Corpus
from sparring.corpus.game_filter import GameFilter
from sparring.corpus.selection import Picks, pick_character, player_of
from sparring.profiles.report_spec import ReportSpec
from sparring.report.examples import Facts
from sparring.report.facts import facts_of_teams
from sparring.situations.observer import Observer


def team_facts(
    corpus: Corpus,
    picks: Picks,
    wanted: GameFilter,
    spec: ReportSpec,
    character: str | None,
    anonymous: bool,
) -> Facts:
    """A whole report, with nothing in it but teamwork."""
    kept = wanted.apply(corpus, picks, spec, teams=True)
    character, kept = pick_character(corpus, kept, spec.profile, character)
    ports = {entry: kept[entry].entrant.port for entry in wanted.latest(corpus, kept)}
    study = partial(teamwork_in, Observer(spec.profile))
    counted = {
        entry: counts
        for entry, counts in corpus.spread_by_entry("Scouting", ports, study, (Count,))
        if counts
    }
    if not counted:
        raise corpus.nothing_left(f"no game of {player_of(picks)} is a duel or has a teammate")
    player, frames = NOBODY if anonymous else player_of(kept), sum(e.frames for e in counted)
    facts = facts_of_teams(spec, player, character, frames, [*counted.values()])
    return facts | {"filters": wanted.words(anonymous)}
