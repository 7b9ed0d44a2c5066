"""Saves each match that is served as a file of its own."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sparring.formats.match_file import save_match
from sparring.game.frame import Frame
from sparring.game.recorder import Recorder
from sparring.profiles.profile import Profile
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath, check_writable, make_folder
from sparring.support.listener import Listener
from sparring.support.outputs import unused_name
from sparring.support.text import counted

FRAMES_A_FILE = 108_000
"""Half an hour at 60 frames a second. A match is held in memory until it is saved."""


class MatchLog:
    """A match goes to `path` if that is free, or is numbered beside it. Or it is a folder."""

    def __init__(self, path: AnyPath, profile: Profile, name: str, listener: Listener) -> None:
        self.files: list[str] = []
        self.unsaved = 0
        self._profile, self._name, self._listener = profile, name, listener
        self._first = Path(path)
        if os.fspath(path).endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112
            make_folder(path)
            self._first /= "served.match"
        check_writable(self._first)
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
        recording = self._recorder.recording(
            str(self._first),
            {at: known.get(ids.most_common(1)[0][0]) for at, ids in self._characters.items()},
            {port: self._name, **names},
            game=self._profile.name,
            date=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            seed=seed,
            winner=winner,
        )
        try:
            if "state" not in recording.fighters[0].columns:
                raise FileError(self._first, "not written", "no fighter had a state")
            with unused_name(self._first) as path:
                save_match(recording, path)
        except SparringError as error:
            self.unsaved += 1
            self._listener.warn(str(error))
        else:
            self.files.append(str(path))
            self._listener.note(f"Saved {counted(len(recording), 'frame')} in {path}")
        self._clear()

    def _clear(self) -> None:
        self._recorder = Recorder()
        self._characters: defaultdict[int, Counter[Any]] = defaultdict(Counter)
