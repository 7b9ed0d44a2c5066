"""After a match."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sparring.alpha.game import NAME
from sparring.analysis.likeness import compare, parts_of
from sparring.profiles.loader import load_report_spec
from sparring.rival.agent import Rival
from sparring.situations.observer import Observer
from sparring.support.errors import SparringError
from sparring.view.app import App
from sparring.view.draw.canvas import MIST, Canvas
from sparring.view.draw.card import Section, draw_card
from sparring.view.habits import NO_HABITS, favourite_attack, owners_habits
from sparring.view.progress import Milestone
from sparring.view.scenes.bout import Bout
from sparring.view.scenes.menu import ASIDE, LEFT, Item, Menu
from sparring.view.scenes.replay import Replay
from sparring.view.scenes.sides import Card, Human, OwnGhost
from sparring.view.titles import with_titles


def start_bout(app: App, card: Card) -> None:
    app.open(Bout(app, card, lambda bout: Result(app, bout)))


class Result(Menu):
    top = 250

    def __init__(self, app: App, bout: Bout) -> None:
        super().__init__(app)
        self._bout, winner = bout, bout.match.game.winner
        self.title = f"{bout.looks[winner - 1].name} wins" if winner else "A draw"
        self._likeness, self.notes = "", list(_rivals_notes(bout))
        for index in bout.learners:
            app.jobs.start(partial(_ghosts_note, app, bout, index), self._add_note)
        if bout.card.humans and any(isinstance(side, OwnGhost) for side in bout.card.sides):
            app.jobs.start(self._measure_likeness)

    def _measure_likeness(self) -> None:
        spec, recording = load_report_spec(NAME), self._bout.recording()
        both = (parts_of(Observer(spec.profile), recording, port, 1) for port in (1, 2))
        with suppress(SparringError):  # one of them hardly moved
            alike = compare(spec, next(both), next(both))
            self._likeness = f"Likeness to you: {alike.low:.0f} to {alike.high:.0f} out of 100"

    def _add_note(self, note: list[Section]) -> None:
        self.notes[:0] = note
        self.refresh()

    def items(self) -> Sequence[Item]:
        app, bout = self.app, self._bout
        items = []

        def watch() -> None:
            app.open(Replay(app, bout.recording(), bout.looks))

        for human in bout.card.humans:
            name = app.settings.people[human.seat].name
            is_learning = bool(bout.learners) and app.settings.learning  # its file is on its way
            if is_learning or app.home.ghost_file(name, human.character).exists():
                card = Card((human, OwnGhost(name, human.character)))
                label = (
                    "Fight your ghost"
                    if len(bout.card.humans) == 1
                    else f"{name} against their ghost"
                )
                items.append(Item(label, partial(self._fight, card), self._about(human)))
        if bout.card.rung:  # the ladder is the scene below
            has_won = bout.match.game.winner == 1
            climb = Item("Climb on", app.back) if has_won else Item("Back to the ladder", app.back)
            again = Item("Rematch", partial(self._fight, bout.card))
            items = [climb, again] if has_won else [again, climb]
            return [*items, Item("Watch it again", watch)]
        is_offered = bool(items) and isinstance(bout.card.sides[1], OwnGhost)
        return [
            *items,
            *[Item("Rematch", partial(self._fight, replace(bout.card, seed=None)))]
            * (not is_offered),
            Item("Watch it again", watch),
            Item("Done", app.back),
        ]

    def _about(self, human: Human) -> str:
        learner = self._bout.learners.get(self._bout.card.sides.index(human))
        minutes = f"{learner.ghost.minutes:.1f} minutes of " if learner else ""
        return f"It has learned from {minutes}your play, and grows more like you with every match."

    def _fight(self, card: Card) -> None:
        start_bout(self.app, card)
        self.app.scenes.remove(self)

    def tick(self) -> None:
        arena = self.app.arena
        self.app.sound.play_tune("calm")
        arena.aside = ASIDE
        arena.cast(self._bout.looks)
        arena.show(self._bout.match.frame)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        wins = sorted(
            (fighter["wins"] for fighter in self._bout.match.frame.fighters.values()), reverse=True
        )
        canvas.text(f"Rounds: {wins[0]} to {wins[1]}", LEFT, 162, 22, MIST)
        canvas.text(self._likeness, LEFT, 192, 22, MIST)
        draw_card(canvas, self.notes)


def _rivals_notes(bout: Bout) -> Iterator[Section]:
    for contender, player in zip(bout.contenders, bout.contenders[::-1], strict=True):
        if bout.card.humans and isinstance(contender.agent, Rival):
            found = [
                f"{with_titles(habit, player.character)} {answer}".strip()
                for habit, answer in contender.agent.findings()[:1]
            ]
            yield Section("The rival has noticed", found or ["No pattern in your attacks yet."])


def _ghosts_note(app: App, bout: Bout, index: int) -> list[Section]:
    """A habit that its owner has not been told of, or else the plainest thing that it knows."""
    if not bout.learners[index].has_learned:
        return []
    person = bout.contenders[index]
    ghost = app.home.ghost(person.name, person.character)
    habits = owners_habits(app.scouting, app.home, ghost)
    with app.home.changing_progress() as progress:
        history = progress.of(app.home.ghost_file(person.name, person.character))
        history.milestones.append(Milestone(minutes=ghost.minutes, habits=len(habits)))
        news = [habit for habit in habits if habit.key not in history.told][:1]
        history.told += [habit.key for habit in news]
    name = f"{person.name}'s ghost"
    if habits:
        heading = f"{name} has picked up" if news else f"{name} still sees"
        return [Section(heading, [f"{(news or habits)[0].sentence}."])]
    return [Section(f"{name} is learning", [f"{favourite_attack(ghost)} {NO_HABITS}".strip()])]
