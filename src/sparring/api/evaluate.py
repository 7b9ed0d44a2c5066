"""A player's decisions, and how well a ghost foresees them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sparring.analysis.prediction import Score, opinions, pad_totals, totals_by_model
from sparring.api.models import as_ghost
from sparring.corpus.corpus import Corpus, Paths
from sparring.corpus.selection import (
    Picks,
    Who,
    of_one_game,
    pick_character,
    pick_player,
    player_of,
    ports_of,
)
from sparring.game.decisions import Decision
from sparring.game.program import MISSING
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost
from sparring.profiles.loader import load_profile
from sparring.profiles.profile import Profile
from sparring.situations.observer import Observer
from sparring.support.compiled import Floats
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener
from sparring.support.text import counted


@dataclass(frozen=True)
class Evaluation:
    player: str
    character: str | None
    games: int
    decisions: int
    top1: float
    bits: float
    baselines: dict[str, Score]
    """`frequencies`, and for a default ghost `base` and `classic`, learned from the same games."""
    seen_by_ghost: int
    """How many of the games the ghost learned from. Any at all flatter the figures."""
    seen_by_base: int
    pad_bits: float | None = None
    """What the ghost's policy needs to code the whole controller, in bits a frame."""
    base_pad_bits: float | None = None


def decisions(
    paths: Paths,
    player: Who = None,
    *,
    character: str | None = None,
    game: AnyPath | None = None,
    ghost: Ghost | AnyPath | None = None,
    workers: int | None = None,
    listener: Listener | None = None,
) -> Iterator[Decision]:
    """A player's decisions, file by file, on any character unless one is given."""
    model = None if ghost is None else as_ghost(ghost)
    profile = _profile(game, model)
    with Corpus(paths, workers, listener, profile) as corpus:
        profile, entries = of_one_game(corpus, corpus.survey(), profile)
        owner = model.player if model else ()
        picks = pick_player(corpus, entries, player, owner, profile=profile, character=character)
        if character is not None:
            _, picks = pick_character(corpus, picks, profile, character)
        for rows in corpus.spread(
            "Scanning", ports_of(picks), partial(_rows, Observer(profile), model)
        ):
            yield from rows


def evaluate(
    ghost: Ghost | AnyPath,
    paths: Paths,
    player: Who = None,
    *,
    character: str | None = None,
    game: AnyPath | None = None,
    workers: int | None = None,
    listener: Listener | None = None,
) -> Evaluation:
    """Score a ghost on a player's games: by default its owner's, on its own character."""
    model = as_ghost(ghost)
    profile = _profile(game, model)
    with Corpus(paths, workers, listener, profile) as corpus:
        profile, entries = of_one_game(corpus, corpus.distinct(corpus.survey()), profile)
        picks = pick_player(corpus, entries, player, model.player)
        character, picks = pick_character(corpus, picks, profile, character, model.character)
        games = list(
            corpus.spread("Scoring", ports_of(picks), partial(_score, Observer(profile), model))
        )
        count = sum(found for found, _, _ in games)
        if not count:
            raise corpus.nothing_left(f"{player_of(picks)} makes no decision to predict")
        if character and model.character and character != model.character:
            corpus.listener.warn(f"the ghost plays {model.character}, but these games {character}")
        learned = [game.fingerprint for game in model.games]
        seen_by_ghost = _count_seen(corpus, picks, learned, "the ghost")
        trained = model.base.games if model.base else ()
        seen_by_base = _count_seen(corpus, picks, trained, "the ghost's base")
    scores = {
        name: Score.of(np.sum([sums[name] for _, sums, _ in games], axis=0), count)
        for name in games[0][1]
    }
    own = scores.pop("ghost")
    frames, *bits = np.sum([pads for _, _, pads in games], axis=0).tolist()
    return Evaluation(
        player_of(picks), character, len(games), count, own.top1, own.bits, scores,
        seen_by_ghost, seen_by_base, *(total / frames for total in bits if frames),
    )  # fmt: skip


def _profile(game: AnyPath | None, ghost: Ghost | None) -> Profile | None:
    """A ghost brings its own, which may be an older version of the game's."""
    profile = None if game is None else load_profile(game)
    if ghost and profile and profile.name != ghost.profile.name:
        raise SparringError(f"the ghost is of the game {ghost.profile.name}, not {profile.name}")
    return ghost.profile if ghost else profile


def _count_seen(corpus: Corpus, picks: Picks, fingerprints: Iterable[str], who: str) -> int:
    known = set(fingerprints)
    seen = [entry.source.name for entry in picks if entry.fingerprint in known]
    if seen:
        corpus.listener.warn(
            f"{who} has seen {len(seen):,} of {counted(len(picks), 'test game')}, "
            f"such as {seen[0]}, so the figures flatter it"
        )
    return len(seen)


def _score(
    observer: Observer, ghost: Ghost, recording: Recording, port: int
) -> tuple[int, dict[str, Floats], tuple[float, float, float]]:
    found = observer.decisions(recording, port)
    return len(found), totals_by_model(ghost, found), pad_totals(ghost, observer, recording, port)


def _rows(
    observer: Observer, ghost: Ghost | None, recording: Recording, port: int
) -> list[Decision]:
    found = observer.decisions(recording, port)
    choices = observer.profile.choices
    names = [feature.name for feature in observer.profile.features]
    situations = np.ma.masked_equal(found.situations, MISSING).tolist()
    rows = [
        Decision(recording.file, frame, choices[move], dict(zip(names, values, strict=True)))
        for frame, move, values in zip(
            found.frames.tolist(), found.moves.tolist(), situations, strict=True
        )
    ]
    if ghost is None:
        return rows
    likeliest, probabilities = opinions(ghost.weights(found.situations), found.moves)
    return [
        replace(row, predicted=choices[move], probability=probability)
        for row, move, probability in zip(rows, likeliest, probabilities.tolist(), strict=True)
    ]
