"""The first screen, with two personas fighting behind it."""

from collections.abc import Sequence
from functools import partial
from random import Random

from sparring.agents.contender import make_contender
from sparring.agents.series import new_match
from sparring.alpha.personas import styles
from sparring.game.match import Match
from sparring.view.app import App
from sparring.view.draw.canvas import GOLD, MIST, Canvas
from sparring.view.draw.meshes import WHITE
from sparring.view.scenes.drills import Drills
from sparring.view.scenes.ghosts import Ghosts
from sparring.view.scenes.ladder import Ladder
from sparring.view.scenes.matches import Matches
from sparring.view.scenes.menu import ASIDE, LEFT, Item, Menu
from sparring.view.scenes.options import Options
from sparring.view.scenes.result import ABOUT_DOJO, start_bout, start_dojo
from sparring.view.scenes.select import Mode, Select
from sparring.view.scenes.sides import Card, Human, OwnGhost, look_of
from sparring.view.scenes.tutorial import Tutorial


class Title(Menu):
    top, row_height, rows = 296, 29, 11

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._random = Random()
        self._match: Match | None = None

    def _next_match(self) -> Match:
        names = (self._random.choice(list(styles())) for _ in range(2))
        sides = [
            make_contender(f"persona:{n}@{c}")
            for n, c in zip(names, ("kite", "anvil"), strict=True)
        ]
        self._looks = [look_of(side) for side in sides]
        return new_match(sides[0], sides[1], self._random.getrandbits(32))

    def items(self) -> Sequence[Item]:
        app, you = self.app, self.app.settings.people[0]
        card = Card((Human(0, you.character), OwnGhost(you.name, you.character)))
        has_ghost = app.home.ghost_file(you.name, you.character).exists()
        is_new = not (app.progress().knows_controls or app.home.files("ghosts", ".ghost"))
        lesson = Item(
            "Learn the controls", lambda: app.open(Tutorial(app)), "It takes about a minute."
        )
        mirror = Item(
            "Fight your ghost",
            partial(start_bout, app, card) if has_ghost else None,
            "It plays as you do."
            if has_ghost
            else f"First fight a match as {you.character.title()}, for it to learn from.",
        )
        return [
            *[lesson] * is_new,
            Item("Dojo", partial(start_dojo, app), ABOUT_DOJO),
            Item(
                "Ladder", lambda: app.open(Ladder(app)), "Beat the ghosts, yourself and the rival."
            ),
            Item("Fight", partial(self._select, "Fight"), "Your ghost learns you as you play."),
            *[mirror] * (not is_new),
            Item(
                "Drills", lambda: app.open(Drills(app)), "Break your habits, or punish a friend's."
            ),
            Item(
                "Training",
                partial(self._select, "Training"),
                "Inputs, frame advantage and hit volumes. Any ghost can be the dummy.",
            ),
            Item(
                "Two players",
                partial(self._select, "Two players"),
                "On one keyboard, or with pads.",
            ),
            Item(
                "Ghosts",
                lambda: app.open(Ghosts(app)),
                "See what each has learned. Send yours to a friend, or open theirs.",
            ),
            Item(
                "Matches",
                lambda: app.open(Matches(app)),
                "Watch one, take it over, or take it out of your ghost.",
            ),
            Item("Options", lambda: app.open(Options(app)), "Keys, pads, sound, and the tutorial."),
            Item("Quit", app.go),
        ]

    def _select(self, mode: Mode) -> None:
        self.app.open(Select(self.app, mode))

    def escape(self) -> None:
        self.cursor = len(self.shown) - 1

    def tick(self) -> None:
        app = self.app
        app.sound.play_tune("calm")
        if not app.rules_job.are_done:
            app.arena.show_stage()
            return
        if not self._match or self._match.game.winner is not None:
            self._match = self._next_match()
        before = self._match.frame
        self._match.tick()
        app.arena.aside = ASIDE
        app.arena.cast(self._looks)
        app.present(before, self._match.frame, silent=True)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        canvas.text("ALPHA", LEFT - 6, 130, 104, GOLD, slant=True)
        canvas.text("FIGHTER", LEFT - 6, 218, 92, WHITE, slant=True)
        canvas.text("The game that learns to fight like you", LEFT, 256, 20, MIST)
