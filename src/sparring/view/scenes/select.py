"""Choosing names, fighters and an opponent."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from sparring.agents.contender import Contender, ghost_contender, make_contender
from sparring.agents.series import prime
from sparring.alpha.game import AlphaFighter
from sparring.alpha.personas import styles
from sparring.alpha.roster import CHARACTERS, load_character
from sparring.alpha.state import Action
from sparring.game.agent import NUMPAD
from sparring.game.frame import Frame
from sparring.rival.difficulty import DIFFICULTIES
from sparring.support.errors import SparringError
from sparring.support.files import make_folder
from sparring.support.listener import Listener
from sparring.support.outputs import put_aside
from sparring.support.text import fold
from sparring.view.app import App
from sparring.view.footage import Look
from sparring.view.scenes.ghosts import about_ghost
from sparring.view.scenes.menu import ASIDE, Item, Menu, turn
from sparring.view.scenes.naming import Naming
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.sides import Card, Dummy, Human, OwnRival, Side, contender_of, kept_ghosts

Mode = Literal["Fight", "Two players", "Training"]
_DUMMIES = {
    "Standing": "5",
    "Crouching": "2",
    "Guarding high": "4",
    "Guarding low": "1",
    "Jumping": "8",
}


class Opponent(NamedTuple):
    label: str
    about: str
    side: Contender | OwnRival
    ghost_file: Path | None = None


def _opponents(app: App, mode: Mode) -> list[Opponent]:
    found = [
        Opponent(
            name, "A dummy that never hits back.", Contender(Dummy(NUMPAD[way]), "Dummy", "anvil")
        )
        for name, way in _DUMMIES.items()
        if mode == "Training"
    ]
    for name in sorted(styles(), key=lambda name: name != "novice"):
        found.append(
            Opponent(name.title(), f"{styles()[name].about}.", make_contender(f"persona:{name}"))
        )
    about = "It learns your tricks, and remembers them. Tab shows what it is thinking."
    found.insert(
        1 if mode == "Fight" else len(found), Opponent("Rival", about, OwnRival("", "kite"))
    )
    ghosts = [
        Opponent(kept.name, about_ghost(kept.ghost), kept.contender(app), kept.path)
        for kept in kept_ghosts(app)
    ]
    place = len(_DUMMIES) if mode == "Training" else len(found)
    return [*found[:place], *ghosts, *found[place:]]


class Select(Menu):
    def __init__(self, app: App, mode: Mode) -> None:
        super().__init__(app)
        app.wait_for_rules()
        self.title = self._mode = mode
        self._opponents = _opponents(app, mode)
        self._opponent = self._opponents[0]
        self._character = self._opponent.side.character
        self._ticks = 0

    def items(self) -> Sequence[Item]:
        items = [Item("Start", self._start, self._opponent.about * (self._mode != "Two players"))]
        for seat in range(1 + (self._mode == "Two players")):
            person = self.app.settings.people[seat]
            fighter = load_character(person.character)
            whose = f"Player {seat + 1}" if self._mode == "Two players" else "Your name"
            items += [
                Item(
                    whose,
                    partial(self._ask_name, seat),
                    "Each name has its own ghosts. Enter to type one.",
                    person.name,
                ),
                Item(
                    "Fighter", None, fighter.about, fighter.title, partial(self._own_fighter, seat)
                ),
            ]
        if self._mode != "Two players":
            theirs = load_character(self._character)
            side = self._opponent.side
            change = None if isinstance(side, Contender) and side.is_ghost else self._their_fighter
            items += [
                Item(
                    "Opponent",
                    None,
                    self._opponent.about,
                    self._opponent.label,
                    self._next_opponent,
                ),
                Item("Their fighter", None, theirs.about, theirs.title, change),
            ]
            if isinstance(side, OwnRival):
                items += self._rival_items()
        return items

    def _rival_items(self) -> list[Item]:
        app, you = self.app, self.app.settings.people[0]
        memory = app.home.rival_file(you.name)
        has_ghost = app.home.ghost_file(you.name, you.character).exists()

        def next_level(step: int) -> None:
            app.settings.difficulty = turn(DIFFICULTIES, app.settings.difficulty, step)
            app.settings_changed()

        def forget() -> None:
            app.notify(f"It has forgotten you. What it knew is kept as {put_aside(memory)}")

        def study() -> None:
            rival = contender_of(app, Card(self._sides()), self._sides()[1])
            ghost = ghost_contender(app.home.ghost(you.name, you.character))
            app.wait_for(
                partial(prime, rival, ghost, 0, Listener()),
                ("THE RIVAL", "is fighting your ghost."),
            )
            make_folder(memory.parent)
            rival.remember()

        levels = "Even keeps matches close. The others set how quick and how careful the rival is."
        return [
            Item("Difficulty", None, levels, app.settings.difficulty.title(), next_level),
            Item(
                "Let it study your ghost",
                study if has_ghost else None,
                "It arrives knowing your habits.",
            ),
            Item("Make it forget you", forget if memory.exists() else None),
        ]

    def _own_fighter(self, seat: int, step: int) -> None:
        person = self.app.settings.people[seat]
        person.character = "anvil" if person.character == "kite" else "kite"
        self.app.settings_changed()

    def _next_opponent(self, step: int) -> None:
        self._opponent = turn(self._opponents, self._opponent, step)
        self._character = self._opponent.side.character

    def _their_fighter(self, step: int) -> None:
        self._character = turn(CHARACTERS, self._character, step)

    def _ask_name(self, seat: int) -> None:
        app = self.app

        def keep(name: str) -> None:
            if fold(name) == fold(app.settings.people[1 - seat].name):
                raise SparringError("The other player has that name.")
            app.settings.people[seat].name = name
            app.settings_changed()

        app.open(Naming(app, "Who is playing?", "Each name has its own ghosts.", keep))

    def _sides(self) -> tuple[Human, Side]:
        first, second = (
            Human(seat, p.character) for seat, p in enumerate(self.app.settings.people)
        )
        if self._mode == "Two players":
            return first, second
        if isinstance(self._opponent.side, OwnRival):
            return first, OwnRival(self.app.settings.people[0].name, self._character)
        return first, replace(self._opponent.side, character=self._character)

    def _start(self) -> None:
        card = Card(self._sides(), self._mode == "Training", ghost_file=self._opponent.ghost_file)
        start_bout(self.app, card)

    def tick(self) -> None:
        self._ticks += 1
        sides, arena = self._sides(), self.app.arena
        self.app.sound.play_tune("calm")
        arena.aside = ASIDE
        arena.cast([Look("", s.character, isinstance(s, Contender) and s.is_ghost) for s in sides])
        start = AlphaFighter(sides[0].character, sides[1].character).observe().fighters
        idle = {"state": Action.STAND, "state_frame": self._ticks}
        arena.show(
            Frame(0, {port: {**f, **idle, "x": f["x"] * 2 // 3} for port, f in start.items()})
        )
