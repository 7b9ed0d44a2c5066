"""Carrying a ghost over a balance patch. Moves are matched by name."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from pydantic import ValidationError

from sparring.ghost.files.flat_file import game_id
from sparring.ghost.ghost import Ghost
from sparring.ghost.lesson import fitted
from sparring.ghost.moves.classic import Cases
from sparring.ghost.network.bands import find_rows
from sparring.ghost.old_states import old_numbers, seeing_old_states
from sparring.ghost.policy.cases import SOON
from sparring.ghost.policy.sample import LENGTH, Sample
from sparring.profiles.profile import POLICY_CONTROLS, Move, Numbering, Profile
from sparring.support.errors import SparringError, first_problem
from sparring.support.listener import Listener
from sparring.support.text import fold_words, some_of


def patched(ghost: Ghost, newer: Profile, listener: Listener) -> Ghost:
    """It keeps its own features, and takes each move's states and recipe from the newer profile."""
    older = ghost.profile
    if newer.name != older.name:
        raise SparringError(f"the ghost is of the game {older.name}, not {newer.name}")
    if older.pad and (was := _controls(older)) != (now := _controls(newer)):
        raise SparringError(
            "the game's buttons or axes have changed, so the ghost would press the wrong ones: "
            f"it knows {', '.join(was)}, and the game has {', '.join(now) or 'none'}"
        )
    successors = _successors(older, newer)
    try:
        profile = _patched_profile(older, newer, successors, listener)
    except ValidationError as error:
        problem = ": ".join(first_problem(error))
        raise SparringError(f"the patch changes too much for this ghost ({problem})") from error
    gone = sorted(older.available - profile.available)
    new = [move.name for move in newer.moves if move not in successors.values()]
    changed = [
        move.name
        for move in older.moves
        if move.recipe and successors.get(move.name, move).recipe not in ((), move.recipe)
    ]
    for names, problem in (
        (gone, "these moves are no longer in the game, and are dropped"),
        (new, "the ghost does not know these moves, and will not use them"),
        (changed, "these moves have new recipes, so its owner's inputs for them are dropped"),
    ):
        if names:
            listener.warn(f"{problem}: {some_of(names, 20)}")
    return _without(ghost, profile, {*gone, *changed})


def _controls(profile: Profile) -> list[str]:
    """In the order of their bits and indexes."""
    return [*profile.pad.bits, *(axis.name for axis in profile.pad.axes)] if profile.pad else []


def _successors(older: Profile, newer: Profile) -> dict[str, Move]:
    """Each old move's newer self. One that can no longer be chosen has none."""
    named = {fold_words(move.name): move for move in newer.moves}
    return {
        move.name: found
        for move in older.moves
        if (found := named.get(fold_words(move.name)))
        and (move.kind != "chosen" or found.kind == "chosen")
    }


def _patched_profile(
    older: Profile, newer: Profile, successors: Mapping[str, Move], listener: Listener
) -> Profile:
    places = {
        successors[m.name].name: at for at, m in enumerate(older.moves) if m.name in successors
    }
    states = tuple(
        (*row[:3], places[name])
        for row in newer.states
        if (name := newer.moves[row[3]].name) in places
    )
    old = old_numbers(older, states)
    facts = {name: getattr(older, name) for name in Profile.model_fields}
    facts |= {name: getattr(newer, name) for name in ("log", "motion", "state_names")}
    facts |= seeing_old_states(older, old) | {"states": states, "numbering": None}
    facts["moves"] = tuple(_with_recipe(older, m, successors.get(m.name, m)) for m in older.moves)
    if older.policy:
        facts["policy"] = older.policy.model_copy(update=seeing_old_states(older.policy, old))
    profile = Profile.model_validate(facts)
    if obstacle := _obstacle(older, newer):
        listener.warn(
            f"{obstacle}, so this ghost needs its own sparring_game.h; "
            "to use the game's, learn it again"
        )
    elif game_id(profile) != game_id(newer):
        choices = (older.moves[places[n]].name if n in places else n for n in newer.choices)
        numbering = Numbering(game=game_id(newer), choices=tuple(choices))
        return Profile.model_validate(facts | {"numbering": numbering})
    return profile


def _with_recipe(older: Profile, move: Move, successor: Move) -> Move:
    if not (older.play and successor.recipe and move.kind == "chosen"):
        return move
    return Move.model_validate(dict(move) | {"recipe": successor.recipe})


def _obstacle(older: Profile, newer: Profile) -> str | None:
    """Why the ghost cannot read the patched game's frames. It passes over what is added last."""
    if newer.resolution != older.resolution:
        return "the resolution has changed"
    if newer.fields[: len(older.fields)] != older.fields:
        return "the fields have changed"
    if newer.stages[: len(older.stages)] != older.stages:
        return "the stages have changed"
    ids = {character.name: character.id for character in newer.characters}
    if any(ids.get(each.name, each.id) != each.id for each in older.characters):
        return "the characters' numbers have changed"
    return None


def _without(ghost: Ghost, profile: Profile, lost: Collection[str]) -> Ghost:
    """The ghost on the new profile, with none of the inputs that made the lost moves."""
    base = ghost.base and replace(ghost.base, profile=profile)
    ghost = replace(ghost, cases=Cases(profile, ghost.cases.tally), base=base)
    sample = _sample_without(ghost, lost)
    # Its policy was fine-tuned on those frames too, and would go on pressing the same.
    return ghost if sample is None else fitted(replace(ghost, sample=sample))


def _sample_without(ghost: Ghost, lost: Collection[str]) -> Sample | None:
    """Without the frames of these moves and those that lead to them, or None if it has none."""
    spec, sample, moves = ghost.profile.policy, ghost.sample, ghost.profile.moves
    if not (lost and spec and sample and ghost.policy):
        return None
    inputs = [feature.name for feature in spec.features[len(POLICY_CONTROLS) :]]
    if "move" not in inputs:
        return None
    column = inputs.index("move")
    each = np.repeat(np.arange(len(moves), dtype=np.int32)[:, None], len(spec.features), axis=1)
    rows, showing = find_rows(ghost.policy.bands, each)[:, column], sample.rows[:, column]
    is_lost = np.isin(showing, rows[[move.name in lost for move in moves]])
    if not is_lost.any():
        return None
    # A frame leads to the next move that begins, unless that is only passed through.
    is_decisive = np.isin(showing, rows[[m.kind == "chosen" and not m.short for m in moves]])
    begins = np.flatnonzero((is_lost | is_decisive) & (np.diff(showing, prepend=-1) != 0))
    is_dropped = is_lost.copy()
    for earlier, start in zip([0, *begins], begins, strict=False):
        is_dropped[max(earlier, start - SOON) : start] |= is_lost[start]
    clips = sample.clips.copy()
    owners = np.repeat(np.arange(len(clips)), clips[:, LENGTH])
    clips[:, LENGTH] = np.bincount(owners[~is_dropped], minlength=len(clips))
    return Sample(clips[clips[:, LENGTH] > 0], sample.rows[~is_dropped], sample.labels[~is_dropped])
