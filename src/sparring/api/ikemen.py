"""Ghosts in Ikemen GO."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from pydantic import Field

from sparring.api.learn import learn
from sparring.bridges.ikemen.bout import GAME, Bout
from sparring.bridges.ikemen.installation import Installation
from sparring.bridges.ikemen.keeping import keep_match, keep_words, matches_folder
from sparring.bridges.ikemen.pipes import Game
from sparring.bridges.ikemen.roster import Ghosts, ready_agent
from sparring.bridges.ikemen.session import Session
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.support.data_folder import game_folder, ghost_file
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath, locked, make_folder
from sparring.support.listener import Listener, Silence
from sparring.support.stored import Stored, load_json, save_json
from sparring.support.text import printable
from sparring.support.workers import processes

_FEWEST_FRAMES = 120
"""Of fighting. Less is a false start."""
_REFIT_GROWTH, _LONGEST_NAME = 1.25, 40


class _Settings(Stored):
    place: str | None = None
    players: list[str] = Field(default=[], max_length=8)


@dataclass(frozen=True)
class Evening:
    """The files that one run of the game made or grew."""

    matches: list[Path] = field(default_factory=list)
    ghosts: list[Path] = field(default_factory=list)


def ikemen(
    *ghosts: AnyPath,
    folder: AnyPath | None = None,
    players: Sequence[str] = (),
    options: Sequence[str] = (),
    listener: Listener | None = None,
) -> Evening:
    """Put Sparring's mod in Ikemen GO and run the game, recording and learning, until it closes.

    `folder` is the game's, or its program. `players` has a name for each pad. Both are remembered.
    Each of `ghosts` plays the CPU slots of its character, until the user chooses otherwise.
    `options` go to the game.
    """
    hear, settings = listener or Listener(), _settings(folder, players)
    installation = Installation.at(settings.place or "")
    events: SimpleQueue[Callable[[], object]] = SimpleQueue()
    command = [str(installation.program()), *options]
    if "-p1" in options and "-loadmotif" not in options:
        command.insert(1, "-loadmotif")  # or quick versus would load no mods
    with ExitStack() as stack:
        given = [Path(ghost).resolve() for ghost in ghosts]
        roster = Ghosts(given, lambda text: events.put(partial(hear.warn, text)))
        stack.enter_context(closing(roster))
        installation.install()
        make_folder(_settings_file().parent)
        save_json(settings, _settings_file())
        roster.warm_up()
        keeper = _Keeper(roster, stack.enter_context(processes(1, yielding=True)), hear)
        session = Session(
            installation.folder,
            roster,
            settings.players,
            lambda bout, winner: events.put(partial(keeper.keep, bout, winner)),
        )
        game = Game(command, installation.folder)
        hear.note("Ikemen GO is starting. In a match, F6 gives a CPU slot to a ghost")
        try:
            _attend(game, session, events, keeper)
        finally:
            session.stop()
            while not events.empty():
                events.get()()
        keeper.learn()
    if not session.has_heard:
        raise SparringError(
            f"Ikemen GO closed (status {game.process.wait()}) before it loaded Sparring's mod. "
            "See that it runs by itself, and that it is release 0.99 or later"
        )
    return keeper.evening


def remove_ikemen_mod(folder: AnyPath | None = None) -> list[Path]:
    """Take Sparring's files out of the game. Matches and ghosts stay in the data folder."""
    return Installation.at(_settings(folder, ()).place or "").remove()


def _settings_file() -> Path:
    return game_folder(GAME) / "settings.json"


def _settings(folder: AnyPath | None, players: Sequence[str]) -> _Settings:
    file, names = _settings_file(), [printable(name.strip()) for name in players]
    known = load_json(_Settings, file, "not Sparring's settings")
    if folder is None and known.place is None:
        raise SparringError("name Ikemen GO's folder the first time: sparring ikemen FOLDER")
    if len(names) > 8 or not all(0 < len(name) <= _LONGEST_NAME for name in names):
        raise SparringError(
            f"there are up to 8 players, with names of 1 to {_LONGEST_NAME} letters"
        )
    place = known.place if folder is None else str(Path(folder).absolute())
    return _Settings(place=place, players=names or known.players)


def _attend(
    game: Game, session: Session, events: SimpleQueue[Callable[[], object]], keeper: "_Keeper"
) -> None:
    """The game waits for each answer, so a thread that does nothing else gives them."""
    failures: list[Exception] = []

    def converse() -> None:
        lines, answers = game.connect()
        try:
            with lines, answers:
                session.converse(lines, answers)
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=converse, daemon=True)
    thread.start()
    while thread.is_alive():
        try:
            events.get(timeout=0.2)()
        except Empty:
            keeper.learn(wait=False)
            if game.process.poll() is not None:
                game.stop_waiting()
    if failures:
        raise failures[0]


class _Keeper:
    """Saves each match at once, and has its people's ghosts grown one at a time."""

    def __init__(self, roster: Ghosts, learner: Executor, listener: Listener) -> None:
        self._roster, self._learner, self._hear = roster, learner, listener
        self._learning: list[tuple[str, Future[tuple[Path, float]]]] = []
        self.evening = Evening()

    def keep(self, bout: Bout, winner: int) -> None:
        if bout.frames_fought < _FEWEST_FRAMES:
            return
        try:
            self.evening.matches.append(file := keep_match(bout, winner))
            self._hear.note(f"recorded {file}")
            keep_words(bout)
            people = (member for member in bout.begin.cast if member.pad)
            for person, character in dict.fromkeys(
                (bout.people[m.slot], m.character) for m in people
            ):
                job = self._learner.submit(grow_ghost, person, character)
                self._learning.append((f"{person}'s ghost of {character}", job))
        except (SparringError, BrokenExecutor) as error:
            self._hear.warn(str(error))

    def learn(self, wait: bool = True) -> None:
        """Tell of the ghosts that have grown."""
        while self._learning and (wait or self._learning[0][1].done()):
            name, job = self._learning.pop(0)
            if not job.done():
                self._hear.note(f"finishing {name}")
            try:
                file, minutes = job.result()
            except (SparringError, BrokenExecutor) as error:
                self._hear.warn(f"{name} has not grown: {error}")
                continue
            self._roster.refresh()
            self._hear.note(f"{name} has now seen {minutes:.1f} minutes of play")
            if file not in self.evening.ghosts:
                self.evening.ghosts.append(file)


def grow_ghost(person: str, character: str) -> tuple[Path, float]:
    """Add every recorded match that it lacks. The result is its file and its minutes.

    No base ships for this game, so a ghost's own is fitted again as its matches outgrow it.
    """
    file = ghost_file(GAME, person, character)
    make_folder(file.parent)
    learned = partial(
        learn, matches_folder(), person, character=character, workers=1, listener=Silence()
    )
    with locked(file):
        old = load_ghost(file) if file.exists() else None
        ghost = None
        if not (old and old.base and len(old.games) + 1 < _REFIT_GROWTH * len(old.base.games)):
            ghost = learned(game=GAME)
        # Matches that the user has deleted live on only in the old ghost.
        if ghost is None or (old and not all(map(ghost.has_all_of, old.games))):
            ghost = learned(into=old, force=True)
        save(ghost, file)
    ready_agent(ghost)  # so that its code is compiled here, and not while the game runs
    return file, ghost.minutes
