"""From one format to another."""

import csv
import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TextIO

import numpy as np

from sparring.api.recordings import read
from sparring.corpus.corpus import Corpus
from sparring.corpus.reading import is_unfinished, load_reading
from sparring.formats.battle_log import log_lines
from sparring.formats.case_file import MAX_CASE_FILE, case_lines, looks_like_cases, parse_cases
from sparring.formats.table import column_names, table_rows
from sparring.game.recording import Recording
from sparring.ghost.balance_patch import patched
from sparring.ghost.files.ghost_file import is_saved_model, load_ghost, save
from sparring.ghost.ghost import Ghost
from sparring.ghost.moves.classic import Cases
from sparring.ghost.moves.habits import MAX_DECISIONS
from sparring.profiles.loader import built_in_names, load_profile
from sparring.support.errors import FileError, SparringError
from sparring.support.files import (
    HEAD,
    AnyPath,
    read_bytes,
    read_head,
)
from sparring.support.listener import Listener
from sparring.support.outputs import check_output, everything, nothing, writing_text
from sparring.support.text import counted, csv_text

_TEXT = (".txt", ".log", ".cases")


def convert(
    path: AnyPath,
    output: AnyPath,
    *,
    anonymous: bool = False,
    game: AnyPath | None = None,
    workers: int | None = None,
    force: bool = False,
    listener: Listener | None = None,
) -> None:
    """Write `path` in the format that the name of `output` asks for.

    | From | To | Gives |
    |---|---|---|
    | Recordings | `.csv` | A row per fighter and frame |
    | One recording | `.txt`, `.log` | The paper's battle log |
    | A ghost | `.txt`, `.cases` | The paper's case file |
    | A case file, and `game` | `.ghost` | A classic ghost |
    | A ghost | `.ghost` | A copy, without its owner's names if `anonymous`, and matched to `game` |

    A file that holds anything which the new one lacks is replaced only with `force`.
    """
    suffix = Path(output).suffix.lower()
    check_output(output, nothing, inputs=(path, game))  # a loss shows only once it is written
    if anonymous and suffix != ".ghost":
        raise SparringError("--anonymous is for a ghost that is written as a ghost")
    if suffix == ".csv":
        with writing_text(output, force=force) as file:
            _write_table(path, file, game, workers, listener)
    elif suffix == ".ghost":
        ghost = load_ghost(path) if is_saved_model(path) else _read_cases(path, game)
        if game is not None and is_saved_model(path):
            ghost = patched(ghost, load_profile(game), listener or Listener())
        save(ghost, output, anonymous=anonymous, force=force)
    elif suffix not in _TEXT:
        raise SparringError(f"{output}: the name must end in .csv, .ghost, {', '.join(_TEXT)}")
    elif suffix == ".cases" or is_saved_model(path):
        ghost = load_ghost(path)
        with writing_text(output, partial(_lost_cases, ghost), force=force) as file:
            file.writelines(case_lines(ghost.cases.table(), ghost.profile.choices))
    else:
        recording = _without_held_items(read(path, game=game, listener=listener), game)
        with writing_text(output, force=force) as file:
            file.writelines(log_lines(recording))


def _lost_cases(ghost: Ghost, path: AnyPath) -> str | None:
    if not looks_like_cases(read_head(path)):
        return everything(path)
    old = parse_cases(read_bytes(path, MAX_CASE_FILE), str(path), ghost.profile.choices)
    new = ghost.cases.table()
    lost = sum(
        any(new.get(situation, {}).get(move, 0) < ratio for move, ratio in ratios.items())
        for situation, ratios in old.items()
    )
    return f"it has {counted(lost, 'case')} that the ghost lacks" if lost else None


def _read_cases(path: AnyPath, game: AnyPath | None) -> Ghost:
    content = read_bytes(path, MAX_CASE_FILE)
    if not looks_like_cases(content[:HEAD]):
        detail = "it has no 'SituationID:' line; `sparring learn` makes a ghost from recordings"
        raise FileError(path, "not a case file", detail)
    if game is None:
        raise SparringError(
            f"{path} does not say which game it is of: give its profile with --game"
        )
    profile = load_profile(game)
    table = parse_cases(content, str(path), profile.choices)
    if sum(sum(ratios.values()) for ratios in table.values()) > MAX_DECISIONS:
        raise FileError(path, "too large", f"its ratios come to over {MAX_DECISIONS:,}")
    cases = Cases.from_table(profile, table)
    return Ghost(player=(), character=None, games=(), cases=cases)


def _write_table(
    path: AnyPath,
    file: TextIO,
    game: AnyPath | None,
    workers: int | None,
    listener: Listener | None,
) -> None:
    with Corpus(path, workers, listener, load_reading(game)) as corpus:
        jobs = dict.fromkeys(corpus.survey(split=False), game and os.fspath(game))
        # Versions of one format differ in their columns, and the header must have them all.
        columns = corpus.spread("Finding columns", jobs, _column_names)
        names = list(dict.fromkeys(name for found in columns for name in found))
        several = len(jobs) > 1
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*names, "file"] if several else names)
        for recording in corpus.spread("Writing", jobs, _without_held_items):
            last_cells = (csv_text(recording.file),) if several else ()
            writer.writerows(row + last_cells for row in table_rows(recording, names))


def _column_names(recording: Recording, _: AnyPath | None) -> list[str]:
    return column_names(recording)


def _without_held_items(recording: Recording, game: AnyPath | None) -> Recording:
    """A blaster in the hand is no projectile, though a replay lists it among them."""
    items = recording.projectiles
    game = game or (recording.game if recording.game in built_in_names() else None)
    if game is None or items is None or "kind" not in items or is_unfinished(game):
        return recording
    flies = ~np.isin(items["kind"], load_profile(game).held_items)
    return replace(recording, projectiles={name: column[flies] for name, column in items.items()})
