"""Scouting reports."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Literal

import numpy as np

from sparring.analysis.comparison import PLAY_TYPES, play_of
from sparring.analysis.likeness import compare
from sparring.api.models import as_base, as_ghost
from sparring.api.scouting import Scouted, Scouting
from sparring.api.team_scouting import team_facts
from sparring.corpus.corpus import Corpus, Entry, Paths, as_list
from sparring.corpus.game_filter import GameFilter, day_of, is_day
from sparring.corpus.own_games import own_games
from sparring.corpus.selection import (
    Picks,
    Who,
    as_names,
    of_one_game,
    pick_character,
    pick_player,
    player_of,
)
from sparring.formats.slippi.playback import Clip, playback_queue
from sparring.game.container import is_of_kind
from sparring.game.recording import Recording
from sparring.ghost.base import Base
from sparring.ghost.ghost import Ghost
from sparring.ghost.network.fixed_point import weights_of
from sparring.profiles.loader import load_profile, load_report_spec
from sparring.profiles.profile import Profile
from sparring.report.clips import clip_name
from sparring.report.examples import Facts
from sparring.report.facts import changes_since, facts_of_games, facts_of_ghost
from sparring.report.page import report_page
from sparring.situations.observer import Observer
from sparring.support.compiled import Floats
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener
from sparring.support.outputs import check_output, unless_marked, writing_text
from sparring.support.text import counted

_OTHER_PAGE = unless_marked("page", b": scouting report</title>")
_OTHER_QUEUE = unless_marked("playback queue", b'{\n  "mode": "queue",\n  "queue": [')


def scout(
    paths: Paths | Ghost | None = None,
    player: Who = None,
    *,
    output: AnyPath | None = None,
    character: str | None = None,
    game: AnyPath | None = None,
    base: Base | AnyPath | Literal["none"] | None = None,
    since: str | None = None,
    until: str | None = None,
    matchup: str | Iterable[str] | None = None,
    stage: str | Iterable[str] | None = None,
    opponent: Who = None,
    last: int | None = None,
    session: bool = False,
    against: AnyPath | None = None,
    anonymous: bool = False,
    clips: AnyPath | None = None,
    workers: int | None = None,
    force: bool = False,
    listener: Listener | None = None,
) -> Facts:
    """A player's game plan, habits and results, as facts fit for JSON.

    `output` names a page to write, and `clips` a playback queue for Slippi's Dolphin. `paths` may
    be just a ghost. `against` is another player in these recordings, a path to more of this
    player's, or a date before which their games are set against those since.
    With no `paths`, the folder and the player are those that the app has, or Slippi's.
    """
    if paths is None:
        paths, player, game = own_games(player, game, listener)
    sources = [] if isinstance(paths, Ghost) else as_list(paths)
    _check_outputs(sources, output, clips, anonymous, force)
    matchups, stages, opponents = (as_names(each or None) for each in (matchup, stage, opponent))
    since, until = (day_of(text) if text else None for text in (since, until))
    wanted = GameFilter(since, until, matchups, stages, opponents, last, session)
    drawn: Facts = {}
    if isinstance(paths, Ghost) or (len(sources) == 1 and is_of_kind(sources[0], "ghost")):
        if any((against, base, clips, *asdict(wanted).values())):
            raise SparringError("a ghost holds no games to filter or compare: give the recordings")
        ghost = paths if isinstance(paths, Ghost) else as_ghost(sources[0])
        facts = facts_of_ghost(load_report_spec(game, ghost.profile), ghost, anonymous)
    else:
        profile = None if game is None else load_profile(game)
        with Corpus(sources, workers, listener, profile) as corpus:
            profile, entries = of_one_game(corpus, corpus.distinct(corpus.survey()), profile)
            given_base = None if base is None or base == "none" else _checked(base, profile)
            scouting = Scouting(profile, game, use_shipped=base != "none")
            picks = pick_player(corpus, entries, player, profile=profile, character=character)
            teams = {entry: pick for entry, pick in picks.items() if len(entry.entrants) > 2}
            of_teams = partial(team_facts, corpus, teams, wanted, scouting.scout.spec)
            if teams == picks and not (against or clips):
                return _written(of_teams(character, anonymous), drawn, output, force)
            rival = None if against is None else os.fspath(against)
            turning = day_of(rival) if rival and is_day(rival) and not _is_path(rival) else None
            later = replace(wanted, since=turning or wanted.since)
            duels = {entry: pick for entry, pick in picks.items() if entry not in teams}
            own = _dossier(scouting, corpus, duels or picks, later, character)
            other = None
            if rival is not None:
                aside = Corpus(rival, 1, listener, profile)  # what it skips is not worth telling
                same, label = own.character, f"play before {turning}"
                whole = replace(wanted, before=turning, last=None, session=False)
                if turning:
                    theirs = picks
                elif _is_path(rival):
                    _, more = of_one_game(aside, aside.distinct(aside.survey()), profile)
                    who = player or {pick.name for pick in picks.values()}
                    theirs, label = pick_player(aside, more, who), "the other games"
                else:
                    theirs, same = pick_player(aside, entries, rival), None
                    label = "another player" if anonymous else player_of(theirs)
                whole = whole if turning else replace(whole, opponents=())
                other = _dossier(scouting, aside, theirs, whole, same)
            shown = own.anonymous() if anonymous else own
            facts = facts_of_games(shown, other)
            facts["filters"] = wanted.words(anonymous)
            with suppress(SparringError):  # they may have no team match on this character
                facts["teamwork"] = of_teams(own.character, anonymous)["teamwork"] if teams else []
            if other:
                facts["against"] = {"player": label, **_comparison(corpus, own, other, turning)}
            if given_base:
                _add_expected_uses(facts, corpus, own, given_base)
            for warning in facts["warnings"]:
                corpus.listener.warn(warning)
            drawn = {} if output is None else scouting.clips(corpus, shown, facts)
            if clips is not None:
                _write_queue(clips, facts, corpus, own, force)
    return _written(facts, drawn, output, force)


def _written(facts: Facts, drawn: Facts, output: AnyPath | None, force: bool) -> Facts:
    if output is not None:
        with writing_text(output, _OTHER_PAGE, force=force) as file:
            file.write(report_page(facts, drawn))
    return facts


def _dossier(
    scouting: Scouting, corpus: Corpus, picks: Picks, wanted: GameFilter, character: str | None
) -> Scouted:
    spec = scouting.scout.spec
    character, picks = pick_character(
        corpus, wanted.apply(corpus, picks, spec), spec.profile, character
    )
    ports = {entry: picks[entry].entrant.port for entry in wanted.latest(corpus, picks)}
    return scouting.dossier(corpus, ports, player_of(picks), character)


def _is_path(text: str) -> bool:
    return os.path.exists(text)  # noqa: PTH110 - Path.exists raises on an overlong name


def _check_outputs(
    sources: Sequence[AnyPath],
    page: AnyPath | None,
    queue: AnyPath | None,
    anonymous: bool,
    force: bool,
) -> None:
    if page is not None:
        check_output(page, _OTHER_PAGE, force=force, inputs=sources)
    if queue is not None:
        if anonymous:
            raise SparringError("a playback queue holds paths, so it cannot be anonymous")
        if page is not None and os.path.realpath(page) == os.path.realpath(queue):
            raise SparringError("the page and the playback queue need a file each")
        check_output(queue, _OTHER_QUEUE, force=force, inputs=sources)


def _checked(given: Base | AnyPath, profile: Profile) -> Base:
    base = as_base(given)
    theirs = base.profile
    if (theirs.moves, theirs.states) != (profile.moves, profile.states):
        raise SparringError(f"the base does not have the moves of the profile {profile.name}")
    return base


def _add_expected_uses(facts: Facts, corpus: Corpus, subject: Scouted, base: Base) -> None:
    """How often the base would use each attack in the very same spots."""
    scout, profile = subject.scout, base.profile
    job = partial(_expected_uses, Observer(profile), base)
    expected = np.sum(list(corpus.spread("Predicting", subject.ports, job)), axis=0)
    ids = (each.id for each in profile.characters if each.name == subject.character)
    words = scout.spec.character_words.get(next(ids, -1), {})
    by_word = {
        words.get(move, scout.spec.name_of(move)): float(uses)
        for move, uses in zip(profile.choices, expected, strict=True)
    }
    for move in facts["moves"]:
        if move["name"] in by_word and move["name"] in scout.situations.attacks:
            move["expected"] = by_word[move["name"]]


def _expected_uses(observer: Observer, base: Base, recording: Recording, port: int) -> Floats:
    weights = weights_of(base.scores(observer.decisions(recording, port).situations))
    return np.asarray((weights / weights.sum(axis=1, keepdims=True)).sum(axis=0))


def _comparison(corpus: Corpus, own: Scouted, other: Scouted, turning: str | None) -> Facts:
    """The differences are the second's from the first, so over time the earlier play is first."""
    first, second = (
        list(corpus.spread("Comparing", _latest(subject), partial(play_of, own.scout), PLAY_TYPES))
        for subject in ((other, own) if turning else (own, other))
    )
    try:
        likeness = asdict(compare(own.scout, first, second, own.shipped))
    except SparringError as error:
        corpus.listener.warn(f"the report has no likeness: {error}")
        likeness = None
    facts = {"games": len(other.ports), "since": turning, "likeness": likeness}
    return facts | (changes_since(other, own) if turning else {})


def _latest(subject: Scouted) -> dict[Entry, int]:
    """The games whose single moments the dossier holds."""
    return {subject.entries[number]: game.own.port for number, game in subject.notes.items()}


def _write_queue(
    path: AnyPath, facts: Facts, corpus: Corpus, subject: Scouted, force: bool
) -> None:
    """The plan, the other habits, and then every death."""
    entries, clips = subject.entries, dict[str, Clip]()
    headlines = (*facts["plan"]["leaks"], *facts["plan"]["reads"], *facts["habits"])
    shown = [(each, habit["sentence"]) for habit in headlines for each in habit["examples"]]
    shown += [(death, f"Death: {death['cause']}") for death in facts["deaths"]]
    packed = set()
    for example, caption in shown:
        source, (first, last) = entries[example["game"] - 1].source, example["frames"]
        if source.member is None and source.path.suffix.lower() == ".slp":
            clips.setdefault(clip_name(example), Clip(source.path, first, last, caption))
        else:
            packed.add(source.name)
    if packed or facts["game"] != "melee":
        problem = "Dolphin plays only .slp files that are not packed"
        if not clips:
            raise SparringError(f"{problem}, and none of these games is one")
        corpus.listener.warn(f"{problem}, so the queue lacks {counted(len(packed), 'game')}")
    with writing_text(path, _OTHER_QUEUE, force=force) as file:
        file.write(playback_queue(clips.values()))
