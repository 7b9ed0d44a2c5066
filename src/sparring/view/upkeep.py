"""The slow part of a ghost's learning, which goes on behind the play."""

from dataclasses import replace
from pathlib import Path
from threading import Event

from sparring.agents.contender import new_ghost
from sparring.agents.live_learner import unpaused
from sparring.game.recording import Recording
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.ghost.ghost import Ghost
from sparring.ghost.lesson import fitted, make_lesson, teach
from sparring.ghost.network.descent import Progress
from sparring.situations.observer import Observer
from sparring.support.files import read_bytes, replacing
from sparring.support.outputs import backup_name, put_aside
from sparring.support.text import some_of
from sparring.view.habits import with_findings
from sparring.view.home import Home


class AbandonedError(Exception):
    """The game is closing. The work is taken up again at its next start."""


def ghost_from(recordings: list[Recording], port: int, name: str, progress: Progress) -> Ghost:
    """A new ghost of whoever is on that port of each."""
    ghost = new_ghost(recordings[0].fighter(port).character or "")
    lessons = [make_lesson(ghost, Observer(ghost.profile), each, port) for each in recordings]
    return fitted(teach(ghost, lessons, [name]), progress)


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
            save(with_findings(self._home, replace(newest, policy=policy)), path)
        self._note_fit(path, ghost)

    def _relearn(self, old: Ghost, path: Path) -> str:
        """A ghost of a retired play model is learned anew, if most of its matches are kept."""
        name, home = f"{some_of(old.player, 2)}'s ghost", self._home
        new = self._taught(new_ghost(old.character or ""), old, path)
        if 2 * new.minutes < old.minutes or not new.games:
            with home.changing_progress() as progress:
                history = progress.of(path)
                is_news, history.is_known_to_be_old = not history.is_known_to_be_old, True
            return f"{name} stays on the old model, as most of its matches are gone." * is_news
        new = fitted(new, self.check_open)
        with home.locked(path):
            if not path.exists() or not (old := load_ghost(path)).is_outdated:
                return ""
            backup = self._replace(path, self._taught(new, old, path))
        self._note_fit(path, new)
        return f"{name} has relearned its matches with the new model. The old one is {backup}"

    def take_out(self, path: Path, match: Recording) -> Path:
        """Learn a kept ghost anew without that match. Returns where the old one is kept."""
        home = self._home
        with home.locked(path):
            old = load_ghost(path)
            rest = replace(
                old, games=tuple(g for g in old.games if g.fingerprint != match.fingerprint)
            )
            new = self._taught(new_ghost(old.character or ""), rest, path)
            if new.games:
                backup = self._replace(path, fitted(new, self.check_open))
        if not new.games:
            return put_aside(path)
        self._note_fit(path, new)
        return backup

    def _replace(self, path: Path, new: Ghost) -> Path:
        with replacing(backup := backup_name(path)) as file:
            file.write(read_bytes(path, path.stat().st_size))
        save(with_findings(self._home, new), path, force=True)
        return backup

    def _taught(self, new: Ghost, old: Ghost, path: Path) -> Ghost:
        """With as much of each saved match as the old ghost learned."""
        observer, pauses = Observer(new.profile), self._home.progress().of(path).pauses
        lessons = (
            make_lesson(new, observer, match, port, unpaused(switched, len(match)))
            for match, port in self._home.saved_matches(old)
            if (learned := old.game(match.fingerprint, port))
            and not new.game(match.fingerprint, port)
            for switched in [pauses.get(match.fingerprint, [learned.frames])]
        )
        return teach(new, lessons, old.player)

    def _note_fit(self, path: Path, ghost: Ghost) -> None:
        with self._home.changing_progress() as progress:
            progress.of(path).fitted_minutes = ghost.minutes
