"""After a match."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from sparring.agents.contender import ghost_contender
from sparring.alpha.roster import CHARACTERS
from sparring.game.recording import Recording
from sparring.ghost.ghost import Ghost
from sparring.rival.agent import Rival
from sparring.view.app import App
from sparring.view.coverage import Coverage, coverage_of
from sparring.view.draw.canvas import MIST, Canvas
from sparring.view.draw.card import Section, draw_card
from sparring.view.footage import Look
from sparring.view.habits import MOST_MATCHES, habits_of
from sparring.view.progress import Milestone
from sparring.view.scenes.bout import Bout
from sparring.view.scenes.menu import ASIDE, LEFT, Item, Menu
from sparring.view.scenes.replay import Replay
from sparring.view.scenes.sides import Card, Human, OwnDojo, OwnGhost, kept_ghosts
from sparring.view.takeover import Takeover
from sparring.view.titles import with_titles
from sparring.view.upkeep import ghost_from

ABOUT_DOJO = (
    "A fight that draws out what your ghost has not seen of you yet. Play as you always do."
)
_MOST_NAMED = 3


def start_bout(app: App, card: Card) -> None:
    app.open(Bout(app, card, lambda bout: Result(app, bout)))


def start_dojo(app: App) -> None:
    start_bout(app, _dojo_card(app))


def _dojo_card(app: App) -> Card:
    """The dojo takes each character in turn."""
    app.finish_jobs()
    you = app.settings.people[0]
    turn = len(app.home.ghost(you.name, you.character).games) % len(CHARACTERS)
    return Card((Human(0, you.character), OwnDojo(you.name, CHARACTERS[turn])))


def watch(app: App, recording: Recording, looks: Sequence[Look], row: int = 0) -> None:
    ghosts: dict[int, Ghost] = {}

    def take_over(row: int, port: int) -> None:
        app.finish_jobs()
        (takeover := Takeover(recording, row)).check()
        other, look = 3 - port, looks[2 - port]
        if kept := _ghost_of(app, recording, other, look):
            ghosts[other] = kept
        elif other not in ghosts:
            app.wait_for(
                partial(ghost_from, [recording], other, look.name, app.upkeep.check_open),
                ("ONE MOMENT", f"A ghost of {look.name} is being learned from this match."),
                partial(ghosts.__setitem__, other),
            )
        name = look.name if look.is_ghost else f"{look.name}'s ghost"
        theirs = replace(ghost_contender(ghosts[other], options=app.setup), name=name)
        you = Human(0, looks[port - 1].character)
        sides = (you, theirs) if port == 1 else (theirs, you)
        start_bout(app, Card(sides, is_private=True, takeover=takeover))

    app.open(Replay(app, recording, looks, row, take_over))


def _ghost_of(app: App, recording: Recording, port: int, look: Look) -> Ghost | None:
    """The kept ghost that learned that side, or that played it."""
    for kept in kept_ghosts(app):
        is_named = kept.name.casefold() == look.name.casefold()
        has_played = is_named and kept.ghost.character == look.character
        if has_played or kept.ghost.game(recording.fingerprint, port):
            return kept.ghost
    return None


class Result(Menu):
    top = 230

    def __init__(self, app: App, bout: Bout) -> None:
        super().__init__(app)
        self._bout, winner = bout, bout.match.game.winner
        self.title = f"{bout.looks[winner - 1].name} wins" if winner else "A draw"
        self.notes = list(_rivals_notes(bout))
        for index in bout.learners:
            app.jobs.start(partial(_ghosts_notes, app, bout, index), self._add_note)

    def _add_note(self, note: list[Section]) -> None:
        self.notes[:0] = note
        self.refresh()

    def items(self) -> Sequence[Item]:
        app, bout = self.app, self._bout
        items, again = [], partial(self._fight, replace(bout.card, seed=None))
        replay = Item("Watch it again", lambda: watch(app, bout.recording(), bout.looks))
        if bout.card.takeover:
            return [Item("Try it again", again), Item("Back to the replay", app.back)]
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
            rematch = Item("Rematch", again)
            return [climb, rematch, replay] if has_won else [rematch, climb, replay]
        if bout.card.humans and isinstance(bout.card.sides[1], OwnDojo):
            more = Item("Go on in the dojo", lambda: self._fight(_dojo_card(app)), ABOUT_DOJO)
            return [more, *items, replay, Item("Done", app.back)]
        is_offered = bool(items) and isinstance(bout.card.sides[1], OwnGhost)
        return [
            *items,
            *[Item("Rematch", again)] * (not is_offered),
            replay,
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
        draw_card(canvas, self.notes)


def _rivals_notes(bout: Bout) -> Iterator[Section]:
    for contender, player in zip(bout.contenders, bout.contenders[::-1], strict=True):
        if bout.card.humans and isinstance(contender.agent, Rival):
            found = [
                f"{with_titles(habit, player.character)} {answer}".strip()
                for habit, answer in contender.agent.findings()[:1]
            ]
            yield Section("The rival has noticed", found or ["No pattern in your attacks yet."])


def _ghosts_notes(app: App, bout: Bout, index: int) -> list[Section]:
    """What the match has added to a ghost, and a habit that its owner has not been told of."""
    if not bout.learners[index].has_learned:
        return []
    person = bout.contenders[index]
    ghost = app.home.ghost(person.name, person.character)
    played = list(app.home.saved_matches(ghost, MOST_MATCHES))
    habits = habits_of(played)
    with app.home.changing_progress() as progress:
        history = progress.of(app.home.ghost_file(person.name, person.character))
        history.milestones.append(Milestone(minutes=ghost.minutes, habits=len(habits)))
        news = [habit for habit in habits if habit.key not in history.told][:1]
        history.told += [habit.key for habit in news]
    learned = _learned(f"{person.name}'s ghost", coverage_of(played[:-1]), coverage_of(played))
    return [learned, *(Section("It has picked up a habit", [f"{h.sentence}."]) for h in news)]


def _learned(name: str, before: Sequence[Coverage], now: Sequence[Coverage]) -> Section:
    def listed(some: Sequence[Coverage]) -> str:
        more = f"; and {len(some) - _MOST_NAMED} more" * (len(some) > _MOST_NAMED)
        return "; ".join(each.title.lower() for each in some[:_MOST_NAMED]) + more

    gained = [new for old, new in zip(before, now, strict=True) if new.is_learned > old.is_learned]
    lacking = sorted((c for c in now if not c.is_learned), key=lambda c: c.times / c.enough)
    lines = [f"Learned in this match: {listed(gained)}."] * bool(gained)
    lines += [f"Not seen enough yet: {listed(lacking)}. The dojo draws these out."] * bool(lacking)
    heading = f"{name} knows {len(now) - len(lacking)} of {len(now)} situations"
    return Section(heading, lines or ["Each match still makes it more like you."])
