"""From one format to another."""

import csv
import os
from dataclasses import replace
from pathlib import Path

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
    check_output,
    read_bytes,
    read_head,
    replacing_text,
)
from sparring.support.listener import Listener
from sparring.support.text import csv_text

_TEXT = (".txt", ".log", ".cases")


def convert(
    path: AnyPath,
    output: AnyPath,
    *,
    anonymous: bool = False,
    game: AnyPath | None = None,
    workers: int | None = None,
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

    A table or a log that is there already is never changed, as it may be the only copy.
    """
    suffix = Path(output).suffix.lower()
    # Tables and logs are recordings. Whether one would be changed is known only once it is written.
    check_output(output, inputs=(path, game), replaces=(suffix,))
    if anonymous and suffix != ".ghost":
        raise SparringError("--anonymous is for a ghost that is written as a ghost")
    if suffix == ".csv":
        _write_table(path, output, game, workers, listener)
    elif suffix == ".ghost":
        ghost = load_ghost(path) if is_saved_model(path) else _read_cases(path, game)
        if game is not None and is_saved_model(path):
            ghost = patched(ghost, load_profile(game), listener or Listener())
        save(ghost, output, anonymous=anonymous)
    elif suffix not in _TEXT:
        raise SparringError(f"{output}: the name must end in .csv, .ghost, {', '.join(_TEXT)}")
    elif suffix == ".cases" or is_saved_model(path):
        ghost = load_ghost(path)
        with replacing_text(output, keep=not looks_like_cases(read_head(output))) as file:
            file.writelines(case_lines(ghost.cases.table(), ghost.profile.choices))
    else:
        recording = _without_held_items(read(path, game=game, listener=listener), game)
        with replacing_text(output, keep=True) as file:
            file.writelines(log_lines(recording))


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
    output: AnyPath,
    game: AnyPath | None,
    workers: int | None,
    listener: Listener | None,
) -> None:
    with (
        Corpus(path, workers, listener, load_reading(game)) as corpus,
        replacing_text(output, keep=True) as file,
    ):
        jobs = dict.fromkeys(corpus.survey(), game and os.fspath(game))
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
