"""Who is on each side of a bout, and making them ready to fight."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from sparring.agents.contender import RIVAL, Contender, ghost_contender, make_contender
from sparring.alpha.dojo import Dojo
from sparring.game.agent import turned
from sparring.game.frame import Frame
from sparring.ghost.files.ghost_file import load_ghost
from sparring.ghost.ghost import Ghost
from sparring.view.app import App
from sparring.view.controls import Person
from sparring.view.coverage import coverage_of
from sparring.view.footage import Look
from sparring.view.habits import MOST_MATCHES
from sparring.view.takeover import Takeover


@dataclass(frozen=True)
class Human:
    seat: int
    character: str


@dataclass(frozen=True)
class OwnGhost:
    """The ghost in the data folder, as it is when the bout begins."""

    name: str
    character: str


@dataclass(frozen=True)
class OwnRival:
    """The rival in the data folder, which remembers this player."""

    name: str
    character: str


@dataclass(frozen=True)
class OwnDojo:
    """The dojo, told what this player's ghost has seen."""

    name: str
    character: str


Side: TypeAlias = Human | OwnGhost | OwnRival | OwnDojo | Contender


@dataclass(frozen=True)
class Card:
    sides: tuple[Side, Side]
    training: bool = False
    seed: int | None = None
    is_private: bool = False
    """Nothing of it is learned or kept in the data folder."""
    ghost_file: Path | None = None
    """Whose record the result goes to, if the second side is a kept ghost that is no `OwnGhost`."""
    rung: str = ""
    """The rung of the ladder that a win clears."""
    takeover: Takeover | None = None
    """The moment of a saved match from which it goes on."""

    @property
    def humans(self) -> list[Human]:
        return [side for side in self.sides if isinstance(side, Human)]


def contender_of(app: App, card: Card, side: Side) -> Contender:
    if isinstance(side, Human):
        person = Person(app.controls, side.seat if len(card.humans) > 1 else None)
        return Contender(person, app.settings.people[side.seat].name, side.character)
    if isinstance(side, OwnGhost):
        own = make_contender(app.home.ghost(side.name, side.character), app.setup)
        return replace(own, name=f"{side.name}'s ghost")
    if isinstance(side, OwnRival):
        path = app.home.rival_file(side.name)
        rival = make_contender(path if path.exists() else RIVAL, app.setup)
        return replace(rival, character=side.character, file=path)
    if isinstance(side, OwnDojo):
        ghost = app.home.ghost(side.name, card.sides[card.sides[0] == side].character)
        seen = coverage_of(list(app.home.saved_matches(ghost, MOST_MATCHES)))
        return Contender(Dojo({each.name: each.times for each in seen}), Dojo.name, side.character)
    return side


class Kept(NamedTuple):
    """A ghost in the data folder."""

    path: Path
    ghost: Ghost
    name: str

    def contender(self, app: App) -> Contender:
        return replace(ghost_contender(self.ghost, options=app.setup), name=self.name)


def kept_ghost(app: App, path: Path) -> Kept:
    ghost, name = _playable_ghost(path, path.stat().st_mtime_ns)
    return Kept(path, ghost, "Friend: " * app.home.is_friend(path) + name)


def kept_ghosts(app: App) -> Iterator[Kept]:
    for path in (*app.home.files("ghosts", ".ghost"), *app.home.files("friends", ".ghost")):
        with app.reporting(), suppress(FileNotFoundError):  # another game may just have reset it
            yield kept_ghost(app, path)


@lru_cache(maxsize=32)
def _playable_ghost(path: Path, _changed_at: int) -> tuple[Ghost, str]:
    """Menus ask again after every press, and a ghost is slow to load."""
    ghost = load_ghost(path)
    return ghost, ghost_contender(ghost, str(path)).name


def look_of(contender: Contender) -> Look:
    name = contender.name
    return Look(
        name.title() if contender.is_script else name, contender.character, contender.is_ghost
    )


class Dummy:
    """A training partner who holds the stick one way."""

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def reset(self, seed: int) -> None:
        pass

    def act(self, frame: Frame) -> int:
        return turned(self._bits, frame.own["facing"])

    def snapshot(self) -> None:
        pass

    def restore(self, snapshot: None) -> None:
        pass
