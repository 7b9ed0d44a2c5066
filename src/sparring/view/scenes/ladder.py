"""The ladder: the personas' ghosts, then the player's own, and last the rival."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sparring.agents.contender import RIVAL, ghost_contender, make_contender
from sparring.agents.series import play_series
from sparring.alpha.personas import styles
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.ghost.network.descent import Progress
from sparring.support.files import make_folder
from sparring.support.text import fold
from sparring.view.app import App
from sparring.view.scenes.menu import Item, Menu
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.sides import Card, Human, OwnGhost, OwnRival, Side
from sparring.view.upkeep import ghost_from

PERSONAS = "novice", "grappler", "rushdown", "jumper", "turtle", "zoner"
"""Roughly from the easiest to beat."""
OWN = "your ghost"
RUNGS = (*PERSONAS, OWN, RIVAL)
_TEACHERS = "persona:footsies", "persona:rushdown", "persona:zoner"
"""Whom a persona fights while its ghost learns it."""


def make_ghost(persona: str, path: Path, progress: Progress) -> None:
    """The ghosts are learned on the player's machine, as theirs is, and then kept."""
    if os.path.exists(path):  # noqa: PTH110
        return
    owner = make_contender(f"persona:{persona}")
    matches = [
        next(play_series(owner, make_contender(other), 1, seed))
        for seed, other in enumerate(_TEACHERS)
    ]
    make_folder(path.parent)
    save(ghost_from(matches, 1, persona.title(), progress), path)


class Ladder(Menu):
    title = "Ladder"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._reached = -1

    def items(self) -> Sequence[Item]:
        app, you = self.app, self.app.settings.people[0]
        beaten = app.progress().beaten.get(fold(you.name), [])
        reached = next((n for n, rung in enumerate(RUNGS) if rung not in beaten), len(RUNGS))
        if reached != self._reached:
            self._reached = self.cursor = reached
        names = {name: f"{name.title()}'s ghost" for name in PERSONAS}
        names |= {OWN: "Your ghost", RIVAL: "The rival"}
        hints = {
            OWN: "It has watched every match of your climb.",
            RIVAL: "It learns your tricks as you fight, so keep changing them.",
        }
        rungs = [
            Item(
                f"{number + 1}  {names[rung]}",
                partial(self._climb, rung) if number <= reached else None,
                hints.get(rung) or f"{styles()[rung].about}.",
                "beaten" if number < reached else "next" if number == reached else "",
            )
            for number, rung in enumerate(RUNGS)
        ]
        top = "You have beaten them all. The rival goes on learning, so try it again."
        return [*rungs, Item("Back", app.back, top * (reached == len(RUNGS)))]

    def _file(self, persona: str) -> Path:
        return self.app.home.folder / "ladder" / f"{persona}.ghost"

    def _climb(self, rung: str) -> None:
        app, you = self.app, self.app.settings.people[0]
        side: Side = (
            OwnGhost(you.name, you.character) if rung == OWN else OwnRival(you.name, "kite")
        )
        if rung in PERSONAS:
            path = self._file(rung)
            app.finish_jobs()
            if not os.path.exists(path):  # noqa: PTH110
                waiting = "Your opponent is being trained. This happens only once."
                app.wait_for(
                    partial(make_ghost, rung, path, app.upkeep.check_open), (rung.upper(), waiting)
                )
            side = ghost_contender(load_ghost(path), str(path))
            for following in PERSONAS[PERSONAS.index(rung) + 1 :][:1]:
                learn = partial(make_ghost, following, self._file(following), app.upkeep.check_open)
                app.slow_jobs.start(learn)
        start_bout(app, Card((Human(0, you.character), side), rung=rung))
