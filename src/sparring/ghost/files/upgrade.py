"""Brings older ghosts and bases up to date as they load, so that other code knows only the present.

Each step goes by what a file holds, and not by its version: the C runtime gives a flat ghost the
newest version when it learns, but leaves its header as it was.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic_core import from_json, to_json

from sparring.game.container import Container
from sparring.game.program import (
    MISSING,
    TABLED,
    Op,
    Program,
    first_step_register,
    operand_registers,
)
from sparring.game.recording import Recording, fingerprint
from sparring.ghost.ghost import Ghost, LearnedGame
from sparring.ghost.moves.tally import Tally
from sparring.situations.observer import Observer
from sparring.support.compiled import Ints

PAD_FIELDS = (("pad.stick", "code"), ("pad.press", "code"))
"""Up to version 2, these were the last fields of every profile with [play]."""
_NAMING_ROWS = 1200
"""A replay that has this many keeps its fingerprint as it grows."""
_INTENTS = re.compile(r"(when|what|takes|base_takes)\b")
_OWNERS_INTENTS = re.compile(r"(when|what)\.(observed|expected|factors)|takes")


def upgraded(container: Container) -> Container:
    """Raises ValueError if the header is of no version's shape."""
    header = from_json(container.header)
    empty_style = {f"pad_style.{name}": part for name, part in Tally.empty()._asdict().items()}
    unguided = dict.fromkeys(("policy.sights", "base_policy.sights"), np.zeros(0, np.int32))
    arrays = {**empty_style, **unguided, **container.arrays}
    if container.kind == "flat":  # which has every section, if only an empty one
        arrays = {name: a for name, a in arrays.items() if a.size or not _INTENTS.match(name)}
    try:
        (header["base"] or {}).pop("plays", None)
        if "takes" in (header["profile"].get("play") or ()):
            places = _retire_intents(header["profile"])
            if header["base"]:
                features = [places[old] for old in arrays["bands.features"].tolist()]
                arrays["bands.features"] = np.array(features, np.int32)
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError("its header is not that of a ghost or a base") from error
    return replace(container, header=to_json(header), arrays=arrays)


def retired_arrays(arrays: Mapping[str, Ints], *, of_owner: bool) -> dict[str, Ints]:
    """Those of intents, a play model of versions 1 and 2: the owner's own, or else the base's."""
    return {
        name: array
        for name, array in arrays.items()
        if _INTENTS.match(name) and bool(_OWNERS_INTENTS.match(name)) == of_owner
    }


def may_have_grown(ghost: Ghost, is_log: bool) -> list[LearnedGame]:
    """Its games that a longer copy would not be known by: up to version 2, none had an opening."""
    return [g for g in ghost.games if not g.opening and (is_log or g.frames < _NAMING_ROWS)]


def with_games_found(ghost: Ghost, recording: Recording) -> Ghost:
    """Any such game that a whole file begins with is listed as it would be if learned today."""
    found = {
        game: list(_matches_in(ghost, game, recording))
        for game in may_have_grown(ghost, recording.game is None)
        if game.frames <= len(recording)
        and game.fingerprint == fingerprint(recording.fighters, game.frames, recording.setup)
    }
    games = (new for game in ghost.games for new in found.get(game, [game]))
    ordered = tuple(sorted(games, key=lambda game: (game.fingerprint, game.port)))
    return replace(ghost, games=ordered, relisted=(*ghost.relisted, *found))


def _matches_in(ghost: Ghost, game: LearnedGame, log: Recording) -> Iterator[LearnedGame]:
    """A log of several matches was one game. The decisions of its parts add up to that game's."""
    if not log.matches:
        yield game.model_copy(update={"opening": log.part(slice(game.frames)).opening})
        return
    rows = np.flatnonzero(np.any([f.present[: game.frames] for f in log.fighters], axis=0))
    observer, left = Observer(ghost.profile), game.decisions
    for match in log.matches:
        if not len(rows):
            return
        part, rows = match.part(slice(game.frames - rows[0])), rows[rows >= rows[0] + len(match)]
        if any(fighter.port == game.port for fighter in part.fighters):
            decisions = min(len(observer.decisions(part, game.port)), left) if len(rows) else left
            left -= decisions
            yield LearnedGame(
                fingerprint=fingerprint(part.fighters, len(part)),
                port=game.port,
                frames=len(part),
                decisions=decisions,
                opening=part.opening,
            )


def _retire_intents(profile: dict[str, Any]) -> dict[int, int]:
    """Leave a profile as its TOML compiles today. Gives the new place of each feature that stays.

    Only intents saw the pad's fields. To the learner of moves, they were always missing.
    """
    play, features, count = profile["play"], profile["features"], len(profile["fields"])
    program = Program.model_validate_json(to_json(profile["program"]))
    if program.first_register != first_step_register(count):
        raise ValueError("the program does not fit the fields")
    pads = [count - 1, count, 2 * count - 1, 2 * count]  # the player's registers, and the foe's
    read = {play["active"], *profile["base"], *(feature for feature, _ in profile["classic"])}
    read.update(*profile["habits"])
    of_pad = program.fed_by(pads)
    kept = [at for at, each in enumerate(features) if at in read or each["slot"] not in of_pad]
    unused = _feeding(program, (each["slot"] for each in features)) | of_pad
    unused -= _feeding(program, (features[at]["slot"] for at in kept))
    profile["program"], slots = _rewritten(program, pads, unused)
    places = {old: new for new, old in enumerate(kept)}
    profile["fields"] = profile["fields"][: -len(PAD_FIELDS)]
    profile["features"] = [features[at] | {"slot": slots[features[at]["slot"]]} for at in kept]
    profile["base"] = [places[at] for at in profile["base"]]
    profile["habits"] = [[places[at] for at in context] for context in profile["habits"]]
    profile["classic"] = [(places[at], bits) for at, bits in profile["classic"]]
    play["active"] = places[play["active"]]
    for key in ("delay", "short", "takes", "when", "what"):
        del play[key]
    return places


def _feeding(program: Program, registers: Iterable[int]) -> set[int]:
    found = set(registers)
    for register, step in reversed(list(enumerate(program.steps, program.first_register))):
        if register in found:
            found.update(operand_registers(*step))
    return found


def _rewritten(
    program: Program, gone: list[int], unused: set[int]
) -> tuple[dict[str, Any], dict[int, int]]:
    """With missing values for the `gone` inputs, and no `unused` step. And each new register."""
    inputs = [register for register in range(program.first_register) if register not in gone]
    old_steps = dict.fromkeys(gone, (Op.CONSTANT, MISSING, 0))
    old_steps |= dict(enumerate(program.steps, program.first_register))
    kept = [register for register in old_steps if register not in unused]
    slots = {old: new for new, old in enumerate([*inputs, *kept])}
    steps = []
    tables: dict[int, int] = {}
    for op, a, b in (old_steps[register] for register in kept):
        if op in TABLED:
            steps.append((op, slots[a], tables.setdefault(b, len(tables))))
        else:
            steps.append((op, a, b) if op == Op.CONSTANT else (op, slots[a], slots[b]))
    kept_tables = [program.tables[old] for old in tables]
    return {"first_register": len(inputs), "steps": steps, "tables": kept_tables}, slots
