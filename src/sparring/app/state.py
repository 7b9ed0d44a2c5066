"""All that a running app holds."""

import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sparring.app import errands
from sparring.app.ghosts import Ghosts
from sparring.app.jobs import Job, Jobs
from sparring.app.library import Library
from sparring.app.reports import Reports
from sparring.app.signals import Changes, Gate
from sparring.corpus.own_games import changing_choices, choices_file, files_in, load_choices
from sparring.formats.slippi.launcher import replay_folder
from sparring.support.data_folder import data_folder, game_folder
from sparring.support.errors import FileError, SparringError
from sparring.support.files import make_folder
from sparring.support.outputs import put_aside
from sparring.support.text import in_words


class Place(NamedTuple):
    """A folder that the user can switch to."""

    title: str
    folder: Path


class Notice(NamedTuple):
    text: str
    is_problem: bool = False


def demo_folder() -> Path:
    return data_folder() / "demo"


class App:
    library: Library

    def __init__(self) -> None:
        self.changes, self.gate = Changes(), Gate()
        self.jobs = Jobs(self.gate, self.changes)
        self.ghosts = Ghosts(self.jobs)
        self.notice: Notice | None = None
        """For the next page."""
        self._reports: dict[str, Reports] = {}
        self._resumed: Library | None = None
        self._lock = threading.RLock()

    @property
    def reports(self) -> Reports:
        game = self.library.game or ""
        with self._lock:
            if game not in self._reports:
                self._reports[game] = Reports(game, self.gate, self.changes)
            return self._reports[game]

    @property
    def is_idle(self) -> bool:
        """Whether a folder has been read, no plan is being worked out, and no game is on."""
        is_working = any(reports.is_working for reports in list(self._reports.values()))
        return self._resumed is not None and self.gate.is_open and not is_working

    def close(self) -> None:
        self.jobs.close()
        for reports in self._reports.values():
            reports.close()
        if hasattr(self, "library"):
            self.library.close()

    def choose(self, wishes: Mapping[str, Sequence[str]]) -> None:
        """Remember any `folder`, `player` and `game`, and show that folder."""
        with self._lock:
            self._mend_choices()
            with changing_choices() as choices:
                for named in wishes.get("folder", ()):
                    if not os.path.isdir(named):  # noqa: PTH112
                        raise FileError(named, "no such folder")
                    folder = Path(os.path.abspath(named))  # noqa: PTH100
                    choices.folder = None if folder == _slippi_folder() else str(folder)
                folder = Path(choices.folder) if choices.folder else _slippi_folder()
                known = choices.of(folder)
                known.players = list(wishes.get("player", ())) or known.players
                known.game = next(iter(wishes.get("game", ())), known.game)
            earlier = getattr(self, "library", None)
            if earlier and (earlier.folder, earlier.players, earlier.game) == (
                folder, known.players, known.game,
            ):  # fmt: skip
                return
            self.library = Library(folder, known, self.gate, self.changes, self._on_rest)
            if earlier:
                threading.Thread(target=earlier.close).start()

    def _mend_choices(self) -> None:
        """With no terminal, the user could not mend the file, so it is put aside."""
        try:
            load_choices()
        except FileError as error:
            kept = put_aside(choices_file())
            self.notice = Notice(f"{error}. It is kept as {kept.name}.", is_problem=True)

    def _on_rest(self, library: Library) -> None:
        if self._resumed is not library:
            self._resumed = library
            self.ghosts.resume(library)

    def places(self) -> list[Place]:
        """Those that have games."""
        matches = [game_folder("alpha_fighter") / "matches"]
        matches += sorted(data_folder().glob("games/*/matches"))
        folders = [_slippi_folder(), *(m for m in matches if m.parent.name != "melee")]
        with suppress(SparringError):
            folders += [demo_folder(), *map(Path, load_choices().folders)]
        return [place_of(f) for f in dict.fromkeys(folders) if next(files_in(f), None)]

    def start_demo(self) -> None:
        make_folder(folder := demo_folder())
        player, game = errands.DEMO_PLAYER, "alpha_fighter"
        self.choose({"folder": [str(folder)], "player": [player], "game": [game]})
        self.jobs.start(Job("Playing the demo", str(folder), errands.play_demo, (folder,)))


def place_of(folder: Path) -> Place:
    titles = {
        game_folder("alpha_fighter") / "matches": "Alpha Fighter",
        demo_folder(): "Demo",
        _slippi_folder(): "Slippi",
    }
    is_games = folder.parent.parent == data_folder() / "games"
    title = in_words(folder.parent.name).title() if is_games else folder.name or str(folder)
    return Place(titles.get(folder, title), folder)


def _slippi_folder() -> Path:
    """If the Launcher's settings are damaged, the user is asked, as when there are no replays."""
    try:
        return replay_folder()
    except FileError:
        return Path.home() / "Slippi"
