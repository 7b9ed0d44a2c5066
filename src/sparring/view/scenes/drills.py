"""Drills: choosing a habit, and meeting its situation ten times."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

from sparring.agents.contender import ghost_contender
from sparring.ghost.ghost import Ghost
from sparring.view.app import App, Scene
from sparring.view.devices import Switch
from sparring.view.draw.arena import Look
from sparring.view.draw.canvas import BAD, GOLD, GOOD, MIST, SHADE, Canvas
from sparring.view.draw.display import WIDTH
from sparring.view.draw.meshes import WHITE, faded
from sparring.view.drill import Attempt, Drill
from sparring.view.habits import NO_HABITS, Habit, ghosts_habits
from sparring.view.scenes.menu import Choice, Item, Menu
from sparring.view.scenes.move_list import draw_controls
from sparring.view.scenes.sides import kept_ghosts

ATTEMPTS = 10
_VERDICT_TICKS = 70


class Drills(Menu):
    title = "Drills"

    def items(self) -> Sequence[Item]:
        app = self.app
        ghosts = [
            Item(
                ghost_contender(ghost).name,
                partial(self._open, path, ghost),
                "Break your own habits." if app.is_players(path) else "Learn to punish its habits.",
                (ghost.character or "").title(),
            )
            for path, ghost in kept_ghosts(app)
        ]
        hint = "A drill needs a ghost. Fight a few matches, or open a friend's under Ghosts."
        return [*ghosts, Item("Back", app.back, "" if ghosts else hint)]

    def _open(self, path: Path, ghost: Ghost) -> None:
        self.app.open(HabitList(self.app, path, ghost))


class HabitList(Menu):
    def __init__(
        self, app: App, path: Path, ghost: Ghost, habits: Sequence[Habit] | None = None
    ) -> None:
        super().__init__(app)
        self._path, self._ghost, self._habits = path, ghost, habits
        self._is_own = app.is_players(path)
        self.title = "Break a habit" if self._is_own else "Punish a habit"
        if habits is None:
            app.jobs.start(partial(ghosts_habits, app.scouting, app.home, ghost), self._found)

    def _found(self, habits: Sequence[Habit]) -> None:
        self._habits, self.cursor = habits, 0
        self.refresh()

    def items(self) -> Sequence[Item]:
        if self._habits is None:
            return [Item("Looking for habits…"), Item("Back", self.app.back)]
        best = self.app.progress().of(self._path).best_drills
        drills = [
            Item(
                habit.key[0].upper() + habit.key[1:],
                partial(self._start, habit),
                f"{habit.sentence}."
                + (f" Your best is {best[habit.key]} of {ATTEMPTS}." if habit.key in best else ""),
            )
            for habit in self._habits
            if habit.occasions
        ]
        return [
            *(drills or [Item("Nothing to drill yet", hint=NO_HABITS)]),
            Item("Back", self.app.back),
        ]

    def _start(self, habit: Habit) -> None:
        contender = ghost_contender(self._ghost)
        drill = Drill(habit, None if self._is_own else contender.agent)
        self.app.open(DrillRun(self.app, drill, partial(self._finish, habit)))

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
    def __init__(self, app: App, drill: Drill, then: Callable[[int], None]) -> None:
        super().__init__(app)
        self._drill, self._then = drill, then
        occasions = drill.habit.occasions
        self._occasions = Random().sample(occasions, len(occasions))
        self.results: list[bool] = []
        app.arena.aside = 0
        app.sound.play_tune("fight")
        self._next()

    def _next(self) -> None:
        occasion = self._occasions[len(self.results) % len(self._occasions)]
        self.attempt = attempt = Attempt(self._drill, occasion, secrets.randbits(53))
        self._shown_for = 0
        self.app.arena.cast([
            Look("", character, bool(self._drill.ghost) and port != attempt.port)
            for port, character in enumerate(attempt.characters, 1)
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
        attempt, is_punish = self.attempt, self._drill.ghost is not None
        task = (
            "Hit it, and do not be hit." if is_punish else "Do something else, and do not be hit."
        )
        canvas.box(190, 20, WIDTH - 380, 164, SHADE)
        canvas.text(self._drill.habit.sentence, WIDTH / 2, 54, 24, GOLD, "centre", fit=860)
        canvas.text(task, WIDTH / 2, 84, 19, WHITE, "centre")
        for number in range(ATTEMPTS):
            shades = [GOOD if won else BAD for won in self.results] + [faded(MIST, 0.4)] * ATTEMPTS
            canvas.dot(WIDTH / 2 + 26 * (number - (ATTEMPTS - 1) / 2), 106, 8, shades[number])
        own, other = attempt.frame.fighters[attempt.port], attempt.frame.fighters[3 - attempt.port]
        if verdict := attempt.verdict:
            shade = GOOD if verdict.is_success else BAD
            canvas.text(verdict.words, WIDTH / 2, 166, 44, shade, "centre", slant=True)
        elif waiting := attempt.frames_to_wait:
            side = "left" if own["x"] < other["x"] else "right"
            canvas.text(f"Get ready. You are on the {side}", WIDTH / 2, 154, 28, WHITE, "centre")
            canvas.box(WIDTH / 2 - 3 * waiting, 166, 6 * waiting, 8, GOLD)
        else:
            canvas.text("Go!", WIDTH / 2, 166, 44, GOLD, "centre", slant=True)
        draw_controls(self.app, canvas, 1, "Esc  leave")
