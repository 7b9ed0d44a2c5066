"""The ghosts that can play a CPU slot. They are read on a thread, so the game never waits."""

import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from sparring.agents.ghost_agent import ghost_agent
from sparring.bridges.ikemen.bout import GAME
from sparring.bridges.ikemen.messages import Member
from sparring.game.agent import Agent
from sparring.game.frame import Frame
from sparring.ghost.files.ghost_file import load_ghost
from sparring.ghost.ghost import Ghost
from sparring.support.data_folder import game_folder
from sparring.support.errors import FileError, SparringError


class _Entry(NamedTuple):
    changed: float
    name: str
    character: str | None


def ready_agent(ghost: Ghost) -> Agent:
    """Its first act loads or compiles its code, so that is done here."""
    agent = ghost_agent(ghost)
    agent.act(Frame(0, {1: {}, 2: {}}))
    agent.reset(secrets.randbits(63))
    return agent


class Ghosts:
    """Those in the data folder, and `given`, which play unless the user chooses otherwise."""

    def __init__(self, given: Sequence[Path], warn: Callable[[str], object]) -> None:
        self._given, self._warn, self._loader = given, warn, ThreadPoolExecutor(1)
        self._entries = {file: _entry(file) for file in given}
        self._files: dict[tuple[str | None, str], Path] = {}
        self.refresh()

    def refresh(self) -> None:
        """Take in the files that are new or have changed."""
        stored = (sorted(game_folder(GAME).glob(f"{f}/*.ghost")) for f in ("ghosts", "friends"))
        files: dict[tuple[str | None, str], Path] = {}
        for file in dict.fromkeys([*self._given, *(f.resolve() for each in stored for f in each)]):
            try:
                if file not in self._entries or self._entries[file].changed != _changed(file):
                    self._entries[file] = _Entry(_changed(file), "", None)  # warn only once
                    self._entries[file] = _entry(file)
            except SparringError as error:
                self._warn(str(error))
            _, name, character = self._entries[file]
            while (character, name) in files:
                name += "+"
            files[character, name] = file
        self._files = files

    def names(self, character: str) -> list[str]:
        return [name for its, name in self._files if its == character]

    def usual(self, member: Member) -> str | None:
        """Two for one character take its slots in turn."""
        given = [
            name
            for (character, name), file in self._files.items()
            if character == member.character and file in self._given
        ]
        return given[(member.slot - 1) // 2 % len(given)] if given else None

    def start(self, name: str, character: str) -> Future[Agent]:
        return self._loader.submit(self._agent, name, character)

    def warm_up(self) -> None:
        """Load a ghost's code before the game starts, as that would make it stutter."""
        for character, name in list(self._files)[:1]:
            self.start(name, character or "").exception()

    def close(self) -> None:
        self._loader.shutdown(wait=False, cancel_futures=True)

    def _agent(self, name: str, character: str) -> Agent:
        try:
            return ready_agent(load_ghost(self._files[character, name]))
        except SparringError as error:
            self._warn(str(error))
            raise


def _changed(file: Path) -> float:
    return file.stat().st_mtime if file.exists() else 0


def _entry(file: Path) -> _Entry:
    changed, ghost = _changed(file), load_ghost(file)
    if ghost.profile.name != GAME:
        raise FileError(file, "not a ghost of Ikemen GO", f"its game is {ghost.profile.name}")
    return _Entry(changed, f"{next(iter(ghost.player), file.stem)}'s ghost", ghost.character)
