"""Whether a ghost is worth fighting, found without starting its game."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sparring.api.evaluate import decisions, evaluate
from sparring.api.learn import learn, minutes_wanted
from sparring.app.games import Game, played_by
from sparring.app.reading import Viewpoint, character_words, scouting_of
from sparring.corpus.corpus import Corpus
from sparring.game.decisions import Decision
from sparring.ghost.files.ghost_file import load_ghost
from sparring.ghost.ghost import Ghost
from sparring.profiles.loader import built_in_names
from sparring.report.clips import clip_name
from sparring.support.errors import SparringError
from sparring.support.listener import Listener, Silence
from sparring.support.text import in_words

_TEST_GAMES, _GAMES_OF_STAND_IN = 3, 30
_MOMENTS, _GUESSES, _ROUTINE = 4, 3, 3
_ENOUGH_MINUTES = 10


class Trial(NamedTuple):
    """On games that were not learned."""

    games: int
    decisions: int
    right: float
    right_by_base: float | None
    right_by_counts: float
    is_stand_in: bool
    """The ghost had learned every game, so a twin was made without the ones that test it."""
    is_known_to_base: bool
    moments: list[dict[str, Any]]
    clips: dict[str, Any]


class Card(NamedTuple):
    names: tuple[str, ...]
    game: str
    character: str | None
    character_name: str
    learned: frozenset[str]
    minutes: float
    base_minutes: int | None
    wanted_minutes: float
    """Of this character, in the base and the ghost together, for it to fight well."""
    can_fight: bool
    trial: Trial | None

    @property
    def name(self) -> str:
        return self.names[0] if self.names else "Someone"

    @property
    def lacking_minutes(self) -> float:
        return max(self.wanted_minutes - self.minutes - (self.base_minutes or 0), 0)

    @property
    def rough_minutes(self) -> float:
        """How much more of its owner's play it needs to show their habits."""
        return max(_ENOUGH_MINUTES - self.minutes, 0)


def card_of(file: str, games: Sequence[Game], view: Viewpoint | None, listener: Listener) -> Card:
    ghost = load_ghost(file)
    game, character = ghost.profile.name, ghost.character
    if view and scouting_of(view.game).scout.spec.profile.name != game:
        view = None
    profile = view.game if view else game if game in built_in_names() else None
    trial = None
    if view and (theirs := played_by(games, ghost.player, character, view.players)):
        with suppress(SparringError):  # a replay may have gone, which is no fault of the ghost's
            trial = _trial(ghost, theirs, view.game, listener)
    minutes = ghost.base.minutes if ghost.base else {}
    return Card(
        ghost.player,
        game,
        character,
        character_words(profile, character) if profile else in_words(character or ""),
        frozenset(learned.fingerprint for learned in ghost.games),
        ghost.minutes,
        minutes.get(character, 0) if minutes and character else None,
        minutes_wanted(ghost),
        ghost.play != "none",
        trial,
    )


def _trial(ghost: Ghost, games: Sequence[Game], profile: str, listener: Listener) -> Trial | None:
    people, learned = {game.own.person for game in games}, {g.fingerprint for g in ghost.games}
    tests = [game for game in games if game.id not in learned][:_TEST_GAMES]
    if is_stand_in := not tests:
        count = min(_TEST_GAMES, (len(games) + 2) // 4)
        tests, rest = list(games[:count]), games[count:][:_GAMES_OF_STAND_IN]
        if not (tests and rest) or {g.file for g in tests} & {g.file for g in rest}:
            return None
        ghost = learn(
            [game.file for game in rest], people, character=ghost.character, base=ghost.base,
            game=None if ghost.base else profile, method=ghost.method, play="none", workers=1,
            listener=listener,
        )  # fmt: skip
    score = evaluate(ghost, [game.file for game in tests], people, workers=1, listener=listener)
    if score.seen_by_ghost:  # an archive holds learned games too
        return None
    base = score.baselines.get("base")
    return Trial(
        score.games,
        score.decisions,
        score.top1,
        base.top1 if base else None,
        score.baselines["frequencies"].top1,
        is_stand_in,
        bool(score.seen_by_base),
        *_moments(ghost, max(tests, key=lambda game: game.seconds), profile),
    )


def _moments(ghost: Ghost, game: Game, profile: str) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """They are chosen by what the ghost expects, and so not by whether it was right."""
    scouting, moments, clips = scouting_of(profile), [], dict[str, Any]()
    spec = scouting.scout.spec
    by_guess = defaultdict[str | None, list[Decision]](list)
    with Corpus(game.file, 1, Silence(), spec.profile) as corpus:
        entry = next(entry for entry in corpus.survey() if entry.fingerprint == game.id)
        for each in decisions(game.file, f"p{game.own.port}", ghost=ghost, listener=Silence()):
            if each.file == entry.source.name:
                by_guess[each.predicted].append(each)
        (frames,) = corpus.spread("Reading", {entry: None}, lambda read, _: read.frames.tolist())
        ranked = sorted(by_guess.values(), key=len, reverse=True)
        for alike in (ranked[_ROUTINE:] + ranked[:_ROUTINE])[:_MOMENTS]:
            decision = alike[len(alike) // 2]
            guesses = sorted(ghost.probabilities(decision.situation).items(), key=lambda g: -g[1])
            row = frames.index(decision.frame)
            example, clip = scouting.moment(corpus, entry, game.own.port, row)
            clips |= {clip_name(example): clip} if clip else {}
            moments.append({
                "example": example,
                "did": spec.name_of(decision.move, ghost.character),
                "guesses": [(spec.name_of(m, ghost.character), p) for m, p in guesses[:_GUESSES]],
            })  # fmt: skip
    return moments, clips
