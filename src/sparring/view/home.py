"""The user's data folder: their ghosts, their friends', their matches and their settings."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

import platformdirs

from sparring.agents.contender import new_ghost
from sparring.formats.match_file import save_match
from sparring.game.recording import Recording
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.ghost.ghost import Ghost
from sparring.support.errors import FileError
from sparring.support.files import locked, make_folder
from sparring.support.stored import save_json
from sparring.support.text import file_stem
from sparring.view.progress import Progress, load_progress


class Home:
    def __init__(self) -> None:
        self.folder = Path(
            os.environ.get("SPARRING_HOME") or platformdirs.user_data_dir("sparring", False)
        )
        self.settings_file = self.folder / "settings.json"
        self._progress_file = self.folder / "progress.json"

    def files(self, kind: str, suffix: str) -> list[Path]:
        with suppress(OSError):
            return sorted((self.folder / kind).glob(f"*{suffix}"))
        return []

    def ghost_file(self, name: str, character: str) -> Path:
        return self.folder / "ghosts" / f"{file_stem(name)}-{character}.ghost"

    def ghost(self, name: str, character: str) -> Ghost:
        """Theirs, or one that is ready to learn them."""
        path = self.ghost_file(name, character)
        return load_ghost(path) if os.path.exists(path) else new_ghost(character)  # noqa: PTH110

    def rival_file(self, name: str) -> Path:
        return self.folder / "rivals" / f"{file_stem(name)}.rival"

    def teach_ghost(self, name: str, character: str, teach: Callable[[Ghost], Ghost]) -> None:
        """Another game may be running, so the lesson goes to the ghost as it is on disk now."""
        path = self.ghost_file(name, character)
        with self.locked(path):
            save(teach(self.ghost(name, character)), path)

    def reset(self, path: Path) -> Path:
        """Put a file aside under a name that is not in use, and return that."""
        with self.locked(path):
            try:
                return path.rename(self.backup_name(path))
            except OSError as error:
                raise FileError(path, "cannot be put aside", error.strerror or "") from error

    def backup_name(self, path: Path) -> Path:
        backups = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
        return next(backup for backup in backups if not backup.exists())

    def keep_friend(self, ghost: Ghost) -> Path:
        stem = file_stem(" ".join(ghost.player))
        played = hashlib.sha256(ghost.cases.tally.keys.tobytes()).hexdigest()[:6]
        path = self.folder / "friends" / f"{stem}-{played}.ghost"
        make_folder(path.parent)
        save(ghost, path)
        return path

    def keep_match(self, recording: Recording) -> Path:
        now = datetime.now().astimezone()
        path = self.folder / "matches" / f"{now:%Y-%m-%d-%H%M%S}-{recording.fingerprint[:6]}.match"
        make_folder(path.parent)
        save_match(replace(recording, date=now.isoformat(timespec="seconds")), path)
        return path

    def matches_of(self, ghost: Ghost) -> list[Path]:
        """The saved matches whose names say that the ghost learned them, the oldest first."""
        endings = {game.fingerprint[:6] for game in ghost.games}
        return [path for path in self.files("matches", ".match") if path.stem[-6:] in endings]

    def progress(self) -> Progress:
        is_kept = os.path.exists(self._progress_file)  # noqa: PTH110
        return load_progress(self._progress_file) if is_kept else Progress()

    @contextmanager
    def changing_progress(self) -> Iterator[Progress]:
        """A file that cannot be read raises, and so is not written over."""
        with self.locked(self._progress_file):
            yield (progress := self.progress())
            save_json(progress, self._progress_file)

    @contextmanager
    def locked(self, path: Path) -> Iterator[None]:
        make_folder(path.parent)
        with locked(path):
            yield
