"""A match in the window, and its pause menu."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from math import sin
from pathlib import Path

from sparring.agents.contender import Contender
from sparring.agents.ghost_agent import GhostAgent
from sparring.agents.live_learner import LiveLearner
from sparring.agents.series import new_match
from sparring.alpha.state import Phase
from sparring.game.agent import Explains, Panel
from sparring.ghost.ghost import Ghost
from sparring.support.files import make_folder
from sparring.support.text import fold
from sparring.view.app import App, Scene
from sparring.view.devices import Switch
from sparring.view.draw.canvas import MIST, SHADE, Canvas
from sparring.view.draw.display import WIDTH
from sparring.view.draw.hud import Hud
from sparring.view.draw.meshes import colour, faded
from sparring.view.draw.overlay import draw_overlay, draw_summary
from sparring.view.draw.training import TrainingHud
from sparring.view.scenes.menu import Item, Menu
from sparring.view.scenes.move_list import draw_controls, draw_countdown, draw_move_list
from sparring.view.scenes.options import Options, learning_item
from sparring.view.scenes.sides import Card, Human, OwnGhost, contender_of, look_of
from sparring.view.takeover import RUN_UP

_GHOSTLY = colour("a5f3ff")
_THINKING_TICKS = 12
_NEXT_OVERLAY = "its thoughts", "in full", "hide"
"""What Tab does when the overlay is off, in words, and in full."""
_IN_WORDS, _IN_FULL = 1, 2
_SLOW_TICKS = 24
"""A knock-out is shown at a third of the speed for this long."""


class Bout(Scene):
    def __init__(self, app: App, card: Card, then: Callable[["Bout"], Scene]) -> None:
        super().__init__(app)
        app.finish_jobs()
        self.card, self.then = card, then
        self.contenders = first, second = [contender_of(app, card, side) for side in card.sides]
        self.looks = [look_of(contender) for contender in self.contenders]
        for contender in self.contenders if card.training or app.is_frozen else ():
            contender.freeze()
        self.learners: dict[int, LiveLearner] = {}
        for index, side in enumerate(card.sides):
            if isinstance(side, Human) and not (card.training or card.is_private or app.is_frozen):
                with app.reporting():
                    self.learners[index] = self._learner(index)
        seed = secrets.randbits(53) if card.seed is None else card.seed
        if card.takeover:
            agents = card.takeover.agents(first.agent, second.agent)
            first, second = replace(first, agent=agents[0]), replace(second, agent=agents[1])
        self.match = new_match(first, second, seed, training=card.training)
        for _ in range(card.takeover.row - RUN_UP if card.takeover else 0):
            self.match.tick()
        self.recording = cache(self.match.deferred_recording())
        """Builds the rounds that are over, once. That is too slow for the window's thread."""
        self._hud = Hud(self.looks, has_clock=not card.training)
        self.training_hud = TrainingHud(1) if card.training else None
        self._overlay, self._ticks = 0, 0
        self._thinkers = [
            c.agent if isinstance(c.agent, Explains) else None for c in self.contenders
        ]
        self._thoughts: list[Sequence[Panel]] = []
        app.arena.cast(self.looks)
        app.arena.shows_volumes = card.training
        if card.takeover:
            app.arena.cut_to(self.match.frame)
        app.sound.play_tune("fight")

    def _learner(self, index: int) -> LiveLearner:
        person = self.contenders[index]
        ghost = self.app.home.ghost(person.name, person.character)
        return LiveLearner(ghost, person.name, index + 1)

    def _learn_behind_the_play(self) -> None:
        """A person's own ghost, if they are fighting it, takes up the round once it is learned."""
        so_far = self.recording = cache(self.match.deferred_recording())

        def study(index: int, is_fighting: bool) -> Ghost:
            (learner := self.learners[index]).study(so_far())
            if is_fighting and learner.ghost.policy:
                _ = learner.ghost.case_index  # it is slow to build, so build it here
            return learner.ghost

        for index in self.learners:
            person, other = self.contenders[index], self.contenders[1 - index].agent
            is_theirs = self.card.sides[1 - index] == OwnGhost(person.name, person.character)
            if is_theirs and isinstance(other, GhostAgent):
                self.app.jobs.start(partial(study, index, True), other.become)
            else:
                self.app.jobs.start(partial(study, index, False))

    def press(self, switch: Switch, command: str) -> None:
        if command == "pause":
            self.app.open(Pause(self.app, self))
        elif command == "overlay":
            self._overlay = (self._overlay + 1) % len(_NEXT_OVERLAY)

    def tick(self) -> None:
        app, match, before = self.app, self.match, self.match.frame
        app.arena.aside = 0
        self._ticks += 1
        is_knock_out = before.own["phase"] == Phase.ROUND_OVER and before.own["clock"]
        if is_knock_out and before.own["phase_frame"] < _SLOW_TICKS and self._ticks % 3:
            return
        for learner in self.learners.values():
            learner.set_paused(not app.settings.learning, before.number)
        rounds = match.rounds_played
        match.tick()
        if match.rounds_played > rounds:
            self._learn_behind_the_play()
        app.present(before, match.frame)
        self._hud.follow(match.frame)
        if self.training_hud:
            self.training_hud.follow(match.frame, app.controls.bits(None))
        if self._overlay and self._ticks % _THINKING_TICKS == 0:
            self._thoughts = [agent.explain() if agent else () for agent in self._thinkers]
        if match.game.winner is not None:
            app.back()
            app.open(self.then(self))

    def draw(self, canvas: Canvas) -> None:
        self._hud.draw(canvas, self.match.frame)
        for index in self.learners:
            is_on = self.app.settings.learning
            x, shade = WIDTH - 274 if index else 62, _GHOSTLY if is_on else MIST
            canvas.box(x, 106, 212, 24, faded(SHADE, 0.75))
            canvas.dot(x + 13, 118, 5, faded(shade, 0.65 + 0.35 * is_on * sin(self._ticks / 9)))
            words = "Your ghost is learning" if is_on else "Learning is paused"
            canvas.text(words, x + 26, 123, 16, shade)
        if self._overlay == _IN_FULL:
            draw_overlay(canvas, self.looks, self._thoughts)
        elif self.training_hud:
            self.training_hud.draw(canvas, self.match.frame)
        if self._overlay == _IN_WORDS:
            draw_summary(canvas, self.looks, self._thoughts)
        if (takeover := self.card.takeover) and self.match.frame.number < takeover.row:
            port = self.card.sides.index(self.card.humans[0]) + 1
            draw_countdown(canvas, self.match.frame, port, takeover.row - self.match.frame.number)
        tab = f"     •     Tab: {_NEXT_OVERLAY[self._overlay]}"
        extra = "Esc: moves and pause" + tab * any(self._thinkers)
        draw_controls(self.app, canvas, len(self.card.humans), extra)

    def leave(self) -> None:
        """Whole rounds are learned, even of a match that is given up."""
        app = self.app
        app.arena.shows_volumes = False
        if self.match.game.winner and len(self.card.humans) == 1 and not self.card.is_private:
            app.jobs.start(self._record_result, lambda _: app.refresh())
        if self.match.rounds_played and not self.card.is_private:
            so_far = self.recording if self.match.game.winner else self.match.deferred_recording()
            app.jobs.start(lambda: app.home.keep_match(so_far()))
        for index in self.learners:
            app.jobs.start(partial(self._keep_ghost, index), app.fit_later)
        for contender in self.contenders:
            app.jobs.start(partial(_keep_memory, contender))

    def _keep_ghost(self, index: int) -> Path:
        person, learner, home = self.contenders[index], self.learners[index], self.app.home
        if learner.has_learned:
            home.teach_ghost(person.name, person.character, learner.taught)
        path = home.ghost_file(person.name, person.character)
        if learner.has_learned and learner.switched:
            with home.changing_progress() as progress:
                progress.of(path).pauses[self.recording().fingerprint] = learner.switched
        return path

    def _record_result(self) -> None:
        home, card = self.app.home, self.card
        seat = card.sides.index(card.humans[0])
        has_won, other = self.match.game.winner == seat + 1, card.sides[1 - seat]
        path = card.ghost_file
        if isinstance(other, OwnGhost):
            path = home.ghost_file(other.name, other.character)
        with home.changing_progress() as progress:
            progress.knows_controls = True
            if path:
                progress.of(path).wins += not has_won
                progress.of(path).losses += has_won
            beaten = progress.beaten.setdefault(fold(self.contenders[seat].name), [])
            beaten += [card.rung] * (has_won and card.rung not in ("", *beaten))


def _keep_memory(contender: Contender) -> None:
    if contender.file is not None:
        make_folder(Path(contender.file).parent)
        contender.remember()


class Pause(Menu):
    title = "Paused"

    def __init__(self, app: App, bout: Bout) -> None:
        super().__init__(app)
        self._bout, self._side = bout, int(not isinstance(bout.card.sides[0], Human))

    def items(self) -> Sequence[Item]:
        app, bout = self.app, self._bout
        volumes = "shown" if app.arena.shows_volumes else "hidden"
        return [
            Item("Go on", app.back),
            *[Item("Try it again", self._again)] * bool(bout.card.takeover),
            Item("Moves of", value=bout.looks[self._side].name, change=self._other_side),
            *[learning_item(app)] * bool(bout.learners),
            *[Item("Hit volumes", value=volumes, change=self._volumes)] * bout.card.training,
            Item("Options", lambda: app.open(Options(app, is_in_match=True))),
            Item("Leave the match", self._give_up),
        ]

    def _other_side(self, _: int) -> None:
        self._side ^= 1

    def _volumes(self, _: int) -> None:
        self.app.arena.shows_volumes ^= True

    def _again(self) -> None:
        self._give_up()
        self.app.open(Bout(self.app, self._bout.card, self._bout.then))

    def _give_up(self) -> None:
        self.app.back()
        self.app.back()

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        side = self._bout.card.sides[self._side]
        seat = side.seat if isinstance(side, Human) else 0
        draw_move_list(self.app, canvas, self._bout.looks[self._side].character, seat)
