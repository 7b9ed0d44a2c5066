"""Who is on each side of a bout, and making them ready to fight."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from sparring.agents.contender import RIVAL, Contender, ghost_contender, make_contender
from sparring.game.agent import turned
from sparring.game.frame import Frame
from sparring.ghost.files.ghost_file import load_ghost
from sparring.ghost.ghost import Ghost
from sparring.view.app import App
from sparring.view.controls import Person
from sparring.view.draw.arena import Look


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


Side: TypeAlias = Human | OwnGhost | OwnRival | Contender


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

    @property
    def humans(self) -> list[Human]:
        return [side for side in self.sides if isinstance(side, Human)]


def contender_of(app: App, card: Card, side: Side) -> Contender:
    if isinstance(side, Human):
        person = Person(app.controls, side.seat if len(card.humans) > 1 else None)
        return Contender(person, app.settings.people[side.seat].name, side.character)
    if isinstance(side, OwnGhost):
        ghost = make_contender(app.home.ghost(side.name, side.character), app.setup)
        return replace(ghost, name=f"{side.name}'s ghost")
    if isinstance(side, OwnRival):
        path = app.home.rival_file(side.name)
        rival = make_contender(path if path.exists() else RIVAL, app.setup)
        return replace(rival, character=side.character, file=path)
    return side


def kept_ghosts(app: App) -> Iterator[tuple[Path, Ghost]]:
    for path in (*app.home.files("ghosts", ".ghost"), *app.home.files("friends", ".ghost")):
        with app.reporting(), suppress(FileNotFoundError):  # another game may just have reset it
            yield path, _playable_ghost(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=32)
def _playable_ghost(path: Path, _changed_at: int) -> Ghost:
    """Menus ask again after every press, and a ghost is slow to load."""
    ghost = load_ghost(path)
    ghost_contender(ghost, str(path))
    return ghost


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
