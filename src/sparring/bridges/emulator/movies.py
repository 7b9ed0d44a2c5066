"""Movies in the .bk2 format: a save state, and then each frame's buttons."""

import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import stable_retro as retro

from sparring.bridges.emulator.attendant import Setup
from sparring.bridges.emulator.console import MAX_STATE, Console
from sparring.support.errors import FileError
from sparring.support.files import AnyPath, too_large, unreadable
from sparring.support.outputs import writing

_SETUP = "Sparring.json"
"""A member that other players of movies ignore."""


def write_movie(
    console: Console,
    state: bytes,
    frames: Sequence[Sequence[int]],
    setup: Setup,
    path: AnyPath,
    force: bool,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "movie.bk2")
        movie = retro.Movie(str(draft), True, console.pads)
        movie.configure(console.name, console.core)
        movie.set_state(state)
        for keys in frames:
            for pad, held in enumerate(keys[: console.pads]):
                for button in range(len(console.buttons)):
                    movie.set_key(button, bool(held >> button & 1), pad)
            movie.step()
        movie.close()
        if not zipfile.is_zipfile(draft):  # the library does not say when a write fails
            raise FileError(path, "cannot be written", "the folder for temporary files is full")
        with zipfile.ZipFile(draft) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
    with writing(path, force=force) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in {**members, _SETUP: setup.model_dump_json().encode()}.items():
            # With no date, the same play gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def play_movie(console: Console, path: AnyPath) -> tuple[list[list[int]], Setup | None]:
    """Put the console where the movie begins. Give each frame's keys, and any setup of ours."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > 4 * MAX_STATE:
                raise too_large(path, 4 * MAX_STATE)
            if "Input Log.txt" not in archive.namelist() or archive.testzip():
                raise FileError(path, "not a movie", "it has no input log, or is damaged")
            has_setup = _SETUP in archive.namelist()
            setup = Setup.model_validate_json(archive.read(_SETUP)) if has_setup else None
        movie = retro.Movie(str(path))
    except OSError as error:
        raise unreadable(path, error) from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError) as error:
        raise FileError(path, "not a movie", str(error).split("\n")[0]) from error
    if state := movie.get_state():
        console.restore(state, path)
    frames, pads = [], range(min(movie.players, console.pads))
    while movie.step():
        buttons = range(len(console.buttons))
        frames.append([sum(movie.get_key(key, pad) << key for key in buttons) for pad in pads])
    if not frames:  # the library stops at the first line that it cannot read
        raise FileError(path, "not a movie", "no frame of its input log can be read")
    return frames, setup
