"""Drills: choosing a habit, and meeting its situation ten times."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from sparring.analysis.situations import capitalised
from sparring.view.app import App, Scene
from sparring.view.devices import Switch
from sparring.view.draw.canvas import BAD, GOLD, GOOD, MIST, SHADE, Canvas
from sparring.view.draw.display import WIDTH
from sparring.view.draw.meshes import WHITE, faded
from sparring.view.drill import ATTEMPTS, Attempt, Setup, fair_setups
from sparring.view.footage import Look
from sparring.view.habits import NO_HABITS, Habit, habits_of, play_of
from sparring.view.scenes.menu import Choice, Item, Menu
from sparring.view.scenes.move_list import draw_controls, draw_countdown
from sparring.view.scenes.sides import Kept, kept_ghosts

_VERDICT_TICKS = 70


class Drills(Menu):
    title = "Drills"

    def items(self) -> Sequence[Item]:
        app = self.app
        ghosts = [
            Item(
                kept.name,
                partial(self._open, kept),
                "Break your own habits." if app.is_players(kept.path) else "Punish its habits.",
                (kept.ghost.character or "").title(),
            )
            for kept in kept_ghosts(app)
        ]
        hint = "A drill needs a ghost. Fight a few matches, or open a friend's under Ghosts."
        return [*ghosts, Item("Back", app.back, "" if ghosts else hint)]

    def _open(self, kept: Kept) -> None:
        self.app.open(HabitList(self.app, kept))


class HabitList(Menu):
    def __init__(self, app: App, kept: Kept) -> None:
        super().__init__(app)
        self._path, self._is_own = kept.path, app.is_players(kept.path)
        self.title = "Break a habit" if self._is_own else "Punish a habit"
        self._habits: Sequence[Habit] | None = None

        def drillable() -> list[Habit]:
            habits = habits_of(play_of(app.home, kept.ghost))
            return [habit for habit in habits if any(fair_setups(habit, not self._is_own))]

        app.jobs.start(drillable, self._found)

    def _found(self, habits: Sequence[Habit]) -> None:
        self._habits, self.cursor = habits, 0
        self.refresh()

    def items(self) -> Sequence[Item]:
        if self._habits is None:
            return [Item("Looking for habits…"), Item("Back", self.app.back)]
        best = self.app.progress().of(self._path).best_drills
        drills = [
            Item(
                capitalised(habit.key),
                partial(self._start, habit),
                f"{habit.sentence}."
                + (f" Your best is {best[habit.key]} of {ATTEMPTS}." if habit.key in best else ""),
            )
            for habit in self._habits
        ]
        return [
            *(drills or [Item("Nothing to drill yet", hint=NO_HABITS)]),
            Item("Back", self.app.back),
        ]

    def _start(self, habit: Habit) -> None:
        app, finish = self.app, partial(self._finish, habit)
        app.wait_for(
            lambda: list(fair_setups(habit, not self._is_own)),
            ("DRILL", "Finding the moments at which it came up."),
            lambda setups: app.open(DrillRun(app, habit, setups, finish)),
        )

    def _finish(self, habit: Habit, score: int) -> None:
        app = self.app
        with app.reporting(), app.home.changing_progress() as progress:
            best = progress.of(self._path).best_drills
            best[habit.key] = max(score, best.get(habit.key, 0))

        def again() -> None:
            app.back()
            self._start(habit)

        did = "broke the habit" if self._is_own else "punished it"
        hint = f"You {did} {score} times in {ATTEMPTS}. {habit.sentence}."
        items = [Item("Again", again, hint), Item("Done", app.back, hint)]
        app.open(Choice(app, f"{score} of {ATTEMPTS}", items))


class DrillRun(Scene):
    def __init__(
        self, app: App, habit: Habit, setups: Sequence[Setup], then: Callable[[int], None]
    ) -> None:
        super().__init__(app)
        self._habit, self._setups, self._then = habit, Random().sample(setups, len(setups)), then
        self.results: list[bool] = []
        app.arena.aside = 0
        app.sound.play_tune("fight")
        self._next()

    def _next(self) -> None:
        setup = self._setups[len(self.results) % len(self._setups)]
        self.attempt = attempt = Attempt(setup)
        self._shown_for = 0
        self.app.arena.cast([
            Look("", character, setup.is_punish and port == setup.owner)
            for port, character in enumerate(setup.characters, 1)
        ])  # fmt: skip
        self.app.arena.cut_to(attempt.frame)

    def press(self, switch: Switch, command: str) -> None:
        if command == "pause":
            self.app.back()

    def tick(self) -> None:
        attempt, before = self.attempt, self.attempt.frame
        attempt.tick(self.app.controls.bits(None))
        self.app.present(before, attempt.frame)
        if attempt.verdict is None:
            return
        if not self._shown_for:
            self.results.append(attempt.verdict.is_success)
        self._shown_for += 1
        if self._shown_for > _VERDICT_TICKS and len(self.results) < ATTEMPTS:
            self._next()
        elif self._shown_for > _VERDICT_TICKS:
            self.app.back()
            self._then(sum(self.results))

    def draw(self, canvas: Canvas) -> None:
        attempt, is_punish = self.attempt, self.attempt.setup.is_punish
        task = (
            "Hit it, and do not be hit." if is_punish else "Do something else, and do not be hit."
        )
        canvas.box(190, 20, WIDTH - 380, 164, SHADE)
        canvas.text(self._habit.sentence, WIDTH / 2, 54, 24, GOLD, "centre", fit=860)
        canvas.text(task, WIDTH / 2, 84, 19, WHITE, "centre")
        for number in range(ATTEMPTS):
            shades = [GOOD if won else BAD for won in self.results] + [faded(MIST, 0.4)] * ATTEMPTS
            canvas.dot(WIDTH / 2 + 26 * (number - (ATTEMPTS - 1) / 2), 106, 8, shades[number])
        if verdict := attempt.verdict:
            shade = GOOD if verdict.is_success else BAD
            canvas.text(verdict.words, WIDTH / 2, 166, 44, shade, "centre", slant=True)
        elif waiting := attempt.frames_to_wait:
            draw_countdown(canvas, attempt.frame, attempt.setup.port, waiting)
        else:
            canvas.text("Go!", WIDTH / 2, 166, 44, GOLD, "centre", slant=True)
        draw_controls(self.app, canvas, 1, "Esc: leave")
