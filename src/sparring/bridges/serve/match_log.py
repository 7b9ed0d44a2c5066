"""Saves each match that is served as a file of its own."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from sparring.formats.match_file import save_match
from sparring.game.frame import Frame
from sparring.game.recorder import Recorder
from sparring.profiles.profile import Profile
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath, check_output, make_folder, read_head
from sparring.support.listener import Listener
from sparring.support.text import counted

FRAMES_A_FILE = 108_000
"""Half an hour at 60 frames a second. A match is held in memory until it is saved."""


class MatchLog:
    """`path` gets the first match, and later ones are numbered beside it. Or it is a folder."""

    def __init__(self, path: AnyPath, profile: Profile, name: str, listener: Listener) -> None:
        self.files: list[str] = []
        self._profile, self._name, self._listener = profile, name, listener
        self._first = Path(path)
        if os.fspath(path).endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112
            make_folder(path)
            self._first /= "served.match"
            path = self._free_path()
        check_output(path)
        self._clear()

    @property
    def is_full(self) -> bool:
        return len(self._recorder) >= FRAMES_A_FILE

    def add(self, frame: Frame, inputs: Mapping[int, int]) -> None:
        # Some games count each round's frames from the start, and a recording's must rise.
        if len(self._recorder) and frame.number <= self._last_number:
            frame = replace(frame, number=self._last_number + 1)
        self._last_number: int = frame.number
        self._recorder.add(frame, inputs)
        for port, values in frame.fighters.items():
            self._characters[port][values.get("character")] += 1

    def save(self, seed: int, port: int, names: Mapping[int, str], winner: int | None) -> None:
        """A match that cannot be saved is a warning, since play must go on."""
        if not len(self._recorder):
            return
        known = {character.id: character.name for character in self._profile.characters}
        path = self._free_path()
        recording = self._recorder.recording(
            str(path),
            {at: known.get(ids.most_common(1)[0][0]) for at, ids in self._characters.items()},
            {port: self._name, **names},
            game=self._profile.name,
            date=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            seed=seed,
            winner=winner,
        )
        try:
            if "state" not in recording.fighters[0].columns:
                raise FileError(path, "not written", "no fighter had a state")
            save_match(recording, path)
        except SparringError as error:
            self._listener.warn(str(error))
        else:
            self.files.append(str(path))
            self._listener.note(f"Saved {counted(len(recording), 'frame')} in {path}")
        self._clear()

    def _clear(self) -> None:
        self._recorder = Recorder()
        self._characters: defaultdict[int, Counter[Any]] = defaultdict(Counter)

    def _free_path(self) -> Path:
        first = self._first
        paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
        return next(path for path in paths if not read_head(path) and not path.is_dir())
