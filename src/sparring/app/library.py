"""The games in one folder: known ones at once, new ones as they end, and the rest newest first."""

import threading
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from sparring.app.cache import Cache
from sparring.app.games import Contents, Game, Opponent, Remark, Side, opponents_in
from sparring.app.reading import Viewpoint, read_files, scouting_of
from sparring.app.signals import Changes, Gate
from sparring.app.watcher import Watcher
from sparring.app.worker import Worker, explained
from sparring.corpus.corpus import Entry
from sparring.corpus.own_games import (
    FolderChoices,
    Stamp,
    changing_choices,
    likely_player,
    newest_first,
    sample_of,
)
from sparring.profiles.loader import built_in_names
from sparring.support.data_folder import game_folder
from sparring.support.errors import SparringError
from sparring.support.files import read_head
from sparring.support.listener import Silence
from sparring.support.parallel import worker_count

_FEW = 3
"""So few new files are read even during a game, as they take a moment."""
_BATCH, _WORKERS_BATCH = 6, 24
_FILES_A_WORKER, _MOST_WORKERS = 150, 3


class Question(NamedTuple):
    about: Literal["player", "game"]
    people: list[tuple[str, str, int]]
    """Whom the games name: what finds them, what they go by, and in how many games."""
    problem: str = ""


class Shelf:
    """All that has been read, at one moment. It never changes, so any thread may use it."""

    def __init__(self, contents: list[Contents]) -> None:
        self._contents = contents

    @cached_property
    def by_id(self) -> dict[str, Game]:
        """Both machines of an online match save it. The longer copy is kept."""
        games = (game for contents in self._contents for game in contents.games)
        return {game.id: game for game in sorted(games, key=lambda game: game.seconds)}

    @cached_property
    def games(self) -> list[Game]:
        return sorted(self.by_id.values(), key=lambda game: (game.time, game.file), reverse=True)

    @cached_property
    def opponents(self) -> dict[str, Opponent]:
        return opponents_in(self.games)

    @cached_property
    def remarks(self) -> list[Remark]:
        return sorted((r for contents in self._contents for r in contents.remarks), reverse=True)


class _Closed(BaseException):
    """It unwinds the reading thread, past whatever catches a file's errors."""


class Library(Silence):
    def __init__(
        self,
        folder: Path,
        choices: FolderChoices,
        gate: Gate,
        changes: Changes,
        on_rest: Callable[["Library"], None],
    ) -> None:
        """`on_rest` is called whenever every file has been read."""
        self.folder, self.game, self.players = folder, choices.game, choices.players
        self.game_name: str | None = None
        self.shelf = Shelf([])
        self.question: Question | None = None
        self.has_started = threading.Event()
        """Set once the known games are on the shelf, or there is a question to ask."""
        self._gate, self._changes, self._on_rest = gate, changes, on_rest
        self._listing: dict[str, Stamp] = {}
        self._is_listing_new = self._is_closed = self._is_in_backlog = False
        self._read: dict[str, tuple[Stamp, Contents]] = {}
        self._unread: list[str] = []
        self._workers: list[Worker] = []
        self._turn = threading.Condition()
        self.watcher = Watcher(self._folders, self._hear, gate, changes)
        self._thread = threading.Thread(target=self._run, daemon=True)
        gate.follow(self._wake)
        self.watcher.start()
        self._thread.start()

    @property
    def view(self) -> Viewpoint | None:
        return self._view if self.game and self.players else None

    @property
    def counts(self) -> tuple[int, int]:
        """Files read, and files in all."""
        return min(len(self._read), len(self._listing)), len(self._listing)

    @property
    def is_reading(self) -> bool:
        return self.question is None and len(self._read) < len(self._listing)

    def close(self) -> None:
        with self._turn:
            self._is_closed = True
            self._turn.notify_all()
        self.watcher.close()
        self._gate.unfollow(self._wake)
        self._thread.join()
        for worker in list(self._workers):
            worker.close()

    def people(self) -> list[tuple[str, str, int]]:
        return _people_in(sample_of(newest_first(self._listing.items()), self.game))

    def progress(self, task: str, done: int, total: int) -> None:
        """Between any two files, a backlog waits for the gate."""
        with self._turn:
            self._turn.wait_for(
                lambda: self._is_closed or self._gate.is_open or not self._is_in_backlog
            )
        if self._is_closed:
            raise _Closed

    def _folders(self) -> list[Path]:
        """Games against a ghost are kept apart from Slippi's."""
        ghosts = game_folder("melee") / "matches"
        is_apart = self.game_name == "melee" and not ghosts.is_relative_to(self.folder)
        return [self.folder, *[ghosts] * is_apart]

    def _hear(self, listing: dict[str, Stamp]) -> None:
        with self._turn:
            if listing != self._listing or not self.has_started.is_set():
                self._listing, self._is_listing_new = listing, True
                self._turn.notify_all()

    def _wake(self, _: bool) -> None:
        with self._turn:
            self._turn.notify_all()

    def _has_work(self) -> bool:
        may_read = self._gate.is_open or len(self._unread) <= _FEW
        return self._is_closed or self._is_listing_new or (bool(self._unread) and may_read)

    def _run(self) -> None:
        with suppress(_Closed):
            while True:
                with self._turn:
                    self._turn.wait_for(self._has_work)
                    is_new, self._is_listing_new = self._is_listing_new, False
                if self._is_closed:
                    return
                try:
                    self._take_stock() if is_new else self._read_some()
                    if self.game_name and self.players and not (self._unread or self.is_reading):
                        self._on_rest(self)
                except Exception as error:
                    self._unread = []
                    self.question = Question("game", [], explained(error))
                self.has_started.set()
                self._changes.announce()

    def _take_stock(self) -> None:
        listing, self.question = self._listing, None
        if listing and not (self.game and self.players):
            self._find_out(newest_first(listing.items()))
        if self.game:
            self.game_name = scouting_of(self.game).scout.spec.profile.name
        if not (self.game and self.players):
            return
        earlier = dict(self._read)
        new = {f: stamp for f, stamp in listing.items() if earlier.get(f, [None])[0] != stamp}
        subjects = {_subject(file, stamp): file for file, stamp in new.items()}
        known = {subjects[s]: value for s, value in self._cache.recall(list(subjects)).items()}
        with self._turn:
            self._read = {f: held for f, held in self._read.items() if listing.get(f) == held[0]}
            self._shelve(known, listing)
            self._unread = newest_first((f, s) for f, s in new.items() if f not in self._read)

    def _find_out(self, files: list[str]) -> None:
        """Which game the files are of, and who the user is. What is found is remembered."""
        profiles = [str(path) for path in self.folder.glob("*.toml")]
        game = self.game or (profiles[0] if len(profiles) == 1 else None)
        entries = sample_of(files, game)
        named = Counter(entry.game for entry in entries if entry.game in built_in_names())
        self.game = game or next((name for name, _ in named.most_common(1)), None)
        self.players = self.players or [*filter(None, [likely_player(entries)])]
        if entries and not (self.game and self.players):
            self.question = Question("player" if self.game else "game", _people_in(entries))
        elif not entries:  # so that each file is listed with its cause
            is_slippi = any(file.lower().endswith(".slp") for file in files)
            view = Viewpoint(self.game or ("melee" if is_slippi else "alpha_fighter"), ("p1",))
            found = read_files(files[:_WORKERS_BATCH], view, self).values()
            self.shelf = Shelf([Contents([], contents.remarks) for contents in found])
            self._listing = {}
        with suppress(SparringError), changing_choices() as choices:
            saved = choices.of(self.folder)
            saved.game, saved.players = saved.game or self.game, saved.players or self.players

    @cached_property
    def _view(self) -> Viewpoint:
        assert self.game is not None
        return Viewpoint(self.game, tuple(self.players))

    @cached_property
    def _cache(self) -> Cache:
        spec = scouting_of(self._view.game).scout.spec
        return Cache(("games", self._view, spec), (Contents, Game, Side, Remark))

    def _read_some(self) -> None:
        self._is_in_backlog = len(self._unread) > _FEW
        self._read_batch(_BATCH, lambda files: read_files(files, self._view, self))
        # Only now is the code compiled, which each worker would otherwise do for itself.
        wanted = min(len(self._unread) // _FILES_A_WORKER, worker_count(None) // 2, _MOST_WORKERS)
        while len(self._workers) < wanted:
            self._workers.append(worker := Worker(self._gate))
            threading.Thread(target=self._help, args=(worker,), daemon=True).start()

    def _help(self, worker: Worker) -> None:
        def read(files: list[str]) -> dict[str, Contents]:
            return worker.call(read_files, files, self._view, listener=Silence())

        with closing(worker), suppress(SparringError):
            while len(self._unread) > _WORKERS_BATCH:
                self._read_batch(_WORKERS_BATCH, read)
                self._changes.announce()
            self._workers.remove(worker)  # one that failed keeps its place, so none replaces it
        with self._turn:
            self._is_listing_new = True  # whatever it dropped is found again
            self._turn.notify_all()

    def _read_batch(self, size: int, read: Callable[[list[str]], dict[str, Contents]]) -> None:
        with self._turn:
            listing = self._listing
            files, self._unread = (
                [f for f in self._unread[:size] if f in listing],
                self._unread[size:],
            )
        found = read(files) if files else {}
        # A file that could not be opened may only have been busy.
        lasting = (file for file, contents in found.items() if contents.games or read_head(file))
        self._cache.keep({_subject(file, listing[file]): found[file] for file in lasting})
        with self._turn:
            self._shelve(found, listing)

    def _shelve(self, found: dict[str, Contents], listing: dict[str, Stamp]) -> None:
        current = (file for file in found if self._listing.get(file) == listing[file])
        self._read |= {file: (listing[file], found[file]) for file in current}
        self.shelf = Shelf([contents for _, contents in self._read.values()])


def _subject(file: str, stamp: Stamp) -> str:
    return f"{stamp.size} {stamp.changed} {file}"


def _people_in(entries: list[Entry]) -> list[tuple[str, str, int]]:
    people = [entrant for entry in entries for entrant in entry.entrants if not entrant.cpu]
    games = Counter(each.person or f"p{each.port}" for each in people)
    names = {
        each.person or f"p{each.port}": each.name or each.person or f"Port {each.port}"
        for each in people
    }
    return [(person, names[person], count) for person, count in games.most_common()]
