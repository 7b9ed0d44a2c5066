"""Making ghosts."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Literal, get_args

from sparring.analysis.habits import findings_of
from sparring.api.adding import check_has_owner, check_is_owner, is_learned, up_to_date
from sparring.api.bases import check_offered, check_play, fit_base
from sparring.api.models import as_base, as_ghost
from sparring.api.scouting import Scouting
from sparring.corpus.corpus import Corpus, Paths
from sparring.corpus.game_filter import GameFilter
from sparring.corpus.own_games import own_games
from sparring.corpus.selection import (
    Picks,
    Who,
    character_key,
    of_one_game,
    pick_character,
    pick_player,
    player_of,
    ports_of,
)
from sparring.ghost.base import Base, PlayModel
from sparring.ghost.files.ghost_file import load_base
from sparring.ghost.findings import Findings
from sparring.ghost.ghost import OUTDATED, Ghost, Method
from sparring.ghost.lesson import blank_ghost, fitted, make_lesson, merge_ghosts, teach
from sparring.profiles.loader import built_in_base, built_in_names, load_profile
from sparring.profiles.profile import Profile
from sparring.situations.causes import Causes, causes_in
from sparring.situations.observer import Observer
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener

_FEW_DECISIONS = 100
_FRAMES_TO_CHECK = 30_000
_FEWEST_MINUTES = 45
"""Of one character, in a game that needs a large policy."""
OWN_BASE_DECISIONS = 20_000
"""A base that `learn` fits for itself sees this many at most, which keeps `learn` short."""


def learn(
    paths: Paths | None = None,
    player: Who = None,
    *,
    character: str | None = None,
    game: AnyPath | None = None,
    base: Base | AnyPath | Literal["none"] | None = None,
    method: Method | None = None,
    into: Ghost | AnyPath | None = None,
    play: PlayModel | None = None,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener | None = None,
) -> Ghost:
    """Learn a player's ghost. Nothing is written: pass the result to `save`.

    With no `paths`, it learns from the folder and the player that the app has, or Slippi's.
    `player` is a connect code, name, tag or port, or several that are one person's. By default it
    is whoever is in nearly every game, and `character` is the one that they played most.
    `base` is by default the one that ships for the game; "none" fits one to these games.
    With `into`, the result is that ghost with these games added, on the base that it has. A fighter
    who seems not to be its owner is refused, unless with `force`.
    `play` is how it learns to hold the pad: by default with a "policy", if the games have inputs.
    "none" skips that, for a ghost that is only to be studied.
    """
    check_play(play)
    if method not in (None, *get_args(Method)):
        raise SparringError(f"the method is {' or '.join(get_args(Method))}, not {method!r}")
    if method == "classic" and base not in (None, "none"):
        raise SparringError("a classic ghost has no base: leave out --base or --method")
    ghost = None if into is None else as_ghost(into)
    if ghost:
        check_has_owner(ghost, player)
    if paths is None:
        paths, player, usual = own_games(
            player or (ghost.player if ghost else None), game, listener
        )
        game = game if ghost else usual  # a ghost keeps its own profile
    profile = None if game is None else load_profile(game)
    given_base = None if base is None or base == "none" else as_base(base)
    if ghost:
        _check_continues(ghost, profile, given_base, method, character, play)
        profile, character = ghost.profile, ghost.character or character
    elif given_base:
        if profile and not profile.same_as(given_base.profile):
            raise SparringError(f"the base was not trained with the profile {game}")
        profile = given_base.profile

    with Corpus(paths, workers, listener, profile, scheduler) as corpus:
        profile, entries = of_one_game(corpus, corpus.distinct(corpus.survey()), profile)
        owner = ghost.player if ghost else ()
        picks = pick_player(corpus, entries, player, owner, profile=profile, character=character)
        character, picks = pick_character(corpus, picks, profile, character)
        ghost = ghost and up_to_date(ghost, ports_of(picks))
        if ghost and not force:
            check_is_owner(ghost, picks, player)
        if (ghost.play if ghost else play) != "none" and method != "classic":
            _check_pad(corpus, _unlearned(picks, ghost), profile)
        if ghost is None:
            if method != "classic" and given_base is None:
                given_base = _default_base(corpus, picks, profile, base == "none", play)
            check_offered(given_base, play)
            ghost = blank_ghost(profile, given_base, character, play)
        elif base == "none" and ghost.base:
            corpus.listener.note("--into keeps the ghost's base, so none is fitted")
        is_alone = ghost.base and {e.fingerprint for e in picks} == set(ghost.base.games)
        learned = _learn_games(corpus, picks, replace(ghost, character=character))
        if not learned.decisions:
            raise corpus.nothing_left(f"{player_of(picks)} makes no decision to learn from")
        if is_alone and learned.decisions < _FEW_DECISIONS:
            corpus.listener.warn(
                f"{learned.decisions} decisions is too little play to learn from with no base, "
                f"so this ghost will be poor; record {_FEW_DECISIONS} or more"
            )
        if learned.games != ghost.games:
            learned = fitted(learned, partial(corpus.listener.progress, "Fitting the policy"))
        is_found = learned.findings and learned.findings.games == len(learned.games)
        has_all_games = len(picks) >= len(learned.games)
        if has_all_games and (learned.games != ghost.games or not is_found):
            findings = findings_in(corpus, picks, scouting_for(profile, game))
            learned = replace(learned, findings=findings or learned.findings)
        _advise(learned, corpus.listener, play)
    return learned


def scouting_for(profile: Profile, game: AnyPath | None) -> Scouting | None:
    """A report's words are in the profile's file, which a ghost does not hold."""
    has_words = game or profile.name in built_in_names()
    return Scouting(profile, game, fit_values=False) if has_words else None


def findings_in(corpus: Corpus, picks: Picks, scouting: Scouting | None) -> Findings | None:
    """The habits that `scout` names in these games."""
    by_date = GameFilter().latest(corpus, picks)
    duels = {entry: picks[entry].entrant.port for entry in by_date if len(entry.entrants) == 2}
    if not (scouting and duels):
        return None
    return findings_of(scouting.dossier(corpus, duels, player_of(picks), None), len(picks))


def _advise(ghost: Ghost, listener: Listener, play: PlayModel | None) -> None:
    if ghost.is_outdated and play is None:
        listener.note(f"this ghost {OUTDATED}")
    known = ghost.base.minutes.get(ghost.character or "", 0) if ghost.base else 0
    if known + ghost.minutes < (wanted := minutes_wanted(ghost)):
        listener.note(
            "this ghost will fight poorly, and fall off the stage: there is too little play of "
            f"{ghost.character}, with {known} minutes in the base and {ghost.minutes:.0f} in "
            f"these games. It needs about {wanted} in all"
        )


def minutes_wanted(ghost: Ghost) -> int:
    """Of its character, in its base and its own games together, for it to fight well."""
    policy = ghost.profile.policy
    return _FEWEST_MINUTES if ghost.sample and policy and policy.size == "large" else 0


def merge(ghosts: Iterable[Ghost | AnyPath]) -> Ghost:
    """One ghost that has learned all their games. They need one base, and no game in common."""
    given = [ghosts] if isinstance(ghosts, str) else list(ghosts)
    if len(given) < 2:
        raise SparringError("merging takes two ghosts or more")
    labels = [f"ghost {n}" if isinstance(g, Ghost) else str(g) for n, g in enumerate(given, 1)]
    models = [as_ghost(ghost) for ghost in given]
    merged = merge_ghosts(models, labels)
    for label in (label for label, g in zip(labels, models, strict=True) if g.play != merged.play):
        Listener().warn(
            f"{label} has no policy, so it adds to the moves that are predicted, but "
            "not to how the ghost plays; learn its games with --into to add those too"
        )
    return fitted(replace(merged, findings=None))


def _check_continues(
    ghost: Ghost,
    profile: Profile | None,
    base: Base | None,
    method: Method | None,
    character: str | None,
    play: PlayModel | None,
) -> None:
    spellings = {character_key(ghost.profile, n) for n in (character, ghost.character) if n}
    conflicts = {
        "profile": profile is not None and not profile.same_as(ghost.profile),
        "base": base is not None and not (ghost.base and base.same_as(ghost.base)),
        f"method, {ghost.method}": method not in (None, ghost.method),
        f"play model, {ghost.play}": play not in (None, ghost.play),
        f"character, {ghost.character}": len(spellings) > 1,
    }
    for what in filter(conflicts.get, conflicts):
        raise SparringError(f"--into keeps the ghost's own {what}; learn a new ghost to change it")


def _unlearned(picks: Picks, ghost: Ghost | None) -> Picks:
    return {e: p for e, p in picks.items() if not (ghost and is_learned(ghost, e, p.entrant.port))}


def _check_pad(corpus: Corpus, picks: Picks, profile: Profile) -> None:
    """A policy would copy presses that do nothing, and so would hardly attack."""
    if profile.policy is None or not picks:
        return
    count = 1 + _FRAMES_TO_CHECK * len(picks) // sum(entry.frames for entry in picks)
    ports = dict(islice(ports_of(picks).items(), count))
    causes = Causes.total(corpus.spread("Checking", ports, partial(causes_in, Observer(profile))))
    if causes.are_elsewhere:
        raise SparringError(
            f"{causes.doubt(player_of(picks))}. To learn the moves alone, and play them by the "
            "profile's recipes, learn a new ghost with --play none"
        )


def shipped_base(profile: Profile) -> Base | None:
    path = built_in_base(profile)
    return shipped if path and (shipped := load_base(path)).profile.same_as(profile) else None


def _default_base(
    corpus: Corpus, picks: Picks, profile: Profile, fit: bool, play: PlayModel | None
) -> Base:
    if not fit:
        if shipped := shipped_base(profile):
            return shipped
        corpus.listener.note("no base ships for this profile, so one is fitted to these games")
    fighters = {
        entry: [e for e in entry.entrants if e is pick.entrant or not e.cpu]
        for entry, pick in picks.items()
    }
    owners = {entry: pick.entrant for entry, pick in picks.items()}
    return fit_base(corpus, fighters, profile, OWN_BASE_DECISIONS, owners=owners, play=play)


def _learn_games(corpus: Corpus, picks: Picks, ghost: Ghost) -> Ghost:
    fresh = _unlearned(picks, ghost)
    for _ in range(len(picks) - len(fresh)):
        corpus.skip("already learned")
    if not fresh:
        return ghost
    observer = Observer(ghost.profile)
    ports = {entry: picks[entry].entrant.port for entry in fresh}
    lessons = corpus.spread("Learning", ports, partial(make_lesson, ghost, observer))
    is_anonymous = ghost.games and not ghost.player
    return teach(ghost, lessons, () if is_anonymous else (picks[entry].name for entry in fresh))
