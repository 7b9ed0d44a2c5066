"""The slow part of a ghost's learning, which goes on behind the play."""

from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np

from sparring.agents.contender import new_ghost
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.ghost.ghost import Ghost
from sparring.ghost.lesson import fitted, make_lesson, teach
from sparring.situations.observer import Observer
from sparring.support.files import read_bytes, replacing
from sparring.support.text import some_of
from sparring.view.habits import saved_matches
from sparring.view.home import Home


class AbandonedError(Exception):
    """The game is closing. The work is taken up again at its next start."""


class Upkeep:
    def __init__(self, home: Home) -> None:
        self._home, self.is_closing = home, Event()

    def bring_up_to_date(self, path: Path) -> str:
        """Fit a kept ghost to all that it has seen. Returns what to tell its owner, if anything."""
        if not path.exists():
            return ""
        ghost = load_ghost(path)
        if ghost.is_outdated:
            return self._relearn(ghost, path)
        if ghost.policy and self._home.progress().of(path).fitted_minutes != ghost.minutes:
            self._fit(ghost, path)
        return ""

    def check_open(self, *_: object) -> None:
        if self.is_closing.is_set():
            raise AbandonedError

    def _fit(self, ghost: Ghost, path: Path) -> None:
        policy = fitted(ghost, self.check_open).policy
        with self._home.locked(path):
            # Meanwhile it may have learned another match, or have been reset.
            newest = load_ghost(path) if path.exists() else None
            if not (newest and newest.base and ghost.base and newest.base.same_as(ghost.base)):
                return
            if not all(newest.game(game.fingerprint, game.port) for game in ghost.games):
                return
            save(replace(newest, policy=policy), path)
        self._note_fit(path, ghost)

    def _relearn(self, old: Ghost, path: Path) -> str:
        """A ghost of a retired play model is learned anew, if most of its matches are kept."""
        name, home = f"{some_of(old.player, 2)}'s ghost", self._home
        new = self._taught(new_ghost(old.character or ""), old)
        if 2 * new.minutes < old.minutes or not new.games:
            with home.changing_progress() as progress:
                history = progress.of(path)
                is_news, history.is_known_to_be_old = not history.is_known_to_be_old, True
            return f"{name} stays on the old model, as most of its matches are gone." * is_news
        new = fitted(new, self.check_open)
        with home.locked(path):
            if not path.exists() or not (old := load_ghost(path)).is_outdated:
                return ""
            with replacing(backup := home.backup_name(path)) as file:
                file.write(read_bytes(path, path.stat().st_size))
            save(self._taught(new, old), path, force=True)
        self._note_fit(path, new)
        return f"{name} has relearned its matches with the new model. The old one is {backup}"

    def _taught(self, new: Ghost, old: Ghost) -> Ghost:
        """With as much of each saved match as the old ghost learned."""
        observer = Observer(new.profile)
        lessons = (
            make_lesson(new, observer, match, port, np.arange(len(match)) < learned.frames)
            for match, port in saved_matches(self._home, old, unless_in=new)
            if (learned := old.game(match.fingerprint, port))
        )
        return teach(new, lessons, old.player)

    def _note_fit(self, path: Path, ghost: Ghost) -> None:
        with self._home.changing_progress() as progress:
            progress.of(path).fitted_minutes = ghost.minutes
