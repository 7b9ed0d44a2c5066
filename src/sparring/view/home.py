"""The user's data folder: their ghosts, their friends', their matches and their settings."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from sparring.agents.contender import new_ghost
from sparring.alpha.game import NAME
from sparring.alpha.roster import CHARACTERS
from sparring.formats.match_file import parse_match, save_match
from sparring.game.recording import Recording
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.ghost.ghost import Ghost
from sparring.support.data_folder import data_folder, ghost_file
from sparring.support.errors import FileError, SparringError
from sparring.support.files import MEGABYTE, locked, make_folder, read_bytes
from sparring.support.stored import save_json
from sparring.support.text import file_stem, fold
from sparring.view.progress import Progress, load_progress
from sparring.view.settings import Settings, checked_name, load_settings

Played = tuple[Recording, int]
"""A match, and the port of the player in question."""
_LARGEST_MATCH = 64 * MEGABYTE


def load_match(path: Path) -> Recording:
    try:
        return _parsed_match(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise FileError(path, "cannot be read", error.strerror or "") from error


@lru_cache(maxsize=48)
def _parsed_match(path: Path, _changed_at: int) -> Recording:
    return parse_match(read_bytes(path, _LARGEST_MATCH), str(path))


class Home:
    def __init__(self) -> None:
        self.folder = data_folder()
        self.settings_file = self.folder / "settings.json"
        self._progress_file = self.folder / "progress.json"

    def files(self, kind: str, suffix: str) -> list[Path]:
        with suppress(OSError):
            return sorted((self.folder / kind).glob(f"*{suffix}"))
        return []

    def ghost_file(self, name: str, character: str) -> Path:
        return ghost_file(NAME, name, character)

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

    def is_friend(self, path: Path) -> bool:
        return path.parent == self.folder / "friends"

    def rename(self, path: Path, name: str) -> Path:
        """Give a ghost's owner a new name, and return where the ghost is now.

        Someone who plays here keeps all that is theirs: ghosts, matches, rival, ladder and seat.
        """
        name, ghost = checked_name(name), load_ghost(path)
        if self.is_friend(path) or not ghost.player:
            with self.locked(path):
                save(replace(load_ghost(path), player=(name,)), path)
            return path
        old = ghost.player[0]
        moves = {self.ghost_file(old, each): self.ghost_file(name, each) for each in CHARACTERS}
        moves[self.rival_file(old)] = self.rival_file(name)
        settings = self.settings()
        is_seated = any(fold(seat.name) == fold(name) for seat in settings.people)
        if fold(old) != fold(name) and (is_seated or any(map(Path.exists, moves.values()))):
            raise SparringError(f"someone here is already called {name}")
        with self.changing_progress() as progress:
            for source, target in moves.items():
                if source.exists():
                    self._move(source, target, name)
                if source.name in progress.ghosts:
                    progress.ghosts[target.name] = progress.ghosts.pop(source.name)
            progress.beaten[fold(name)] = progress.beaten.pop(fold(old), [])
        for seat in settings.people:
            seat.name = name if fold(seat.name) == fold(old) else seat.name
        save_json(settings, self.settings_file)
        return moves.get(path, path)

    def _move(self, source: Path, target: Path, name: str) -> None:
        with self.locked(source):
            if source.suffix == ".ghost":
                ghost = load_ghost(source)
                for match, port in self.saved_matches(ghost):
                    sides = (replace(f, name=name) if f.port == port else f for f in match.fighters)
                    save_match(replace(match, fighters=tuple(sides)), match.file)
                save(replace(ghost, player=(name,)), source)
            try:
                source.rename(target)
            except OSError as error:
                raise FileError(source, "cannot be renamed", error.strerror or "") from error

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

    def saved_matches(self, ghost: Ghost, latest: int | None = None) -> Iterator[Played]:
        """Those that the ghost learned from, the oldest first. A damaged file is passed over."""
        for path in self.matches_of(ghost)[-(latest or 0) :]:
            with suppress(SparringError):
                match = load_match(path)
                yield from ((match, port) for port in (1, 2) if ghost.game(match.fingerprint, port))

    def settings(self) -> Settings:
        return load_settings(self.settings_file)

    def progress(self) -> Progress:
        return load_progress(self._progress_file)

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
