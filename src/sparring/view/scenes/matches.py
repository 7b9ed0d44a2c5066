"""Past matches: watching one, and taking it out of a ghost or teaching it to one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from sparring.game.recording import Fighter, Recording
from sparring.ghost.ghost import Ghost
from sparring.ghost.lesson import make_lesson, teach
from sparring.situations.observer import Observer
from sparring.support.errors import SparringError
from sparring.support.text import counted
from sparring.view.app import App
from sparring.view.footage import looks_in
from sparring.view.home import load_match
from sparring.view.scenes.menu import Choice, Item, Menu
from sparring.view.scenes.result import watch
from sparring.view.scenes.sides import Kept, kept_ghosts

_PAGE = 8


def _between(match: Recording) -> str:
    return " v ".join(look.name for look in looks_in(match))


def _score(match: Recording) -> str:
    return "–".join(str(fighter.columns["wins"][-1]) for fighter in match.fighters)


def _learners(app: App, match: Recording) -> list[Kept]:
    return [
        kept
        for kept in kept_ghosts(app)
        if not app.home.is_friend(kept.path)
        and any(kept.ghost.game(match.fingerprint, port) for port in (1, 2))
    ]


def _about(app: App, match: Recording) -> str:
    when = ""
    with suppress(ValueError):
        when = f"{datetime.fromisoformat(match.date or ''):%d %B %Y, %H:%M}. "
    names = " and ".join(kept.name for kept in _learners(app, match)) or "No ghost"
    return f"{when}{'Not finished. ' * (match.winner is None)}{names} learned from it."


class Matches(Menu):
    title = "Matches"

    def __init__(self, app: App, skipped: int = 0) -> None:
        super().__init__(app)
        self._skipped = skipped

    def items(self) -> Sequence[Item]:
        app, end = self.app, self._skipped + _PAGE
        paths = app.home.files("matches", ".match")[::-1]
        older = Item("Older matches", lambda: app.open(Matches(app, end)))
        back = Item("Back", app.back, "" if paths else "Each match that you play is kept here.")
        return [*map(self._item, paths[self._skipped : end]), *[older] * (end < len(paths)), back]

    def _item(self, path: Path) -> Item:
        app = self.app
        try:
            match = load_match(path)
            label = _between(match)
        except SparringError as error:
            return Item(path.name, None, str(error))
        return Item(
            label, lambda: app.open(MatchPage(app, match)), _about(app, match), _score(match)
        )


class MatchPage(Menu):
    def __init__(self, app: App, match: Recording) -> None:
        super().__init__(app)
        self.title, self._match = _between(match), match

    def items(self) -> Sequence[Item]:
        app, match = self.app, self._match
        hint = "You can take over either side at any moment."
        return [
            Item("Watch it", partial(watch, app, match, looks_in(match)), hint),
            *self._changes(),
            Item("Back", app.back, _about(app, match)),
        ]

    def _changes(self) -> Iterator[Item]:
        app, match = self.app, self._match
        learners = _learners(app, match)
        for kept in learners:
            hint = "For when someone else had the controls. The match itself is kept."
            yield Item(f"Take it out of {kept.name}", partial(self._ask, kept), hint)
        people = {person.name for person in app.settings.people}
        for fighter in match.fighters:
            is_learned = any(kept.ghost.game(match.fingerprint, fighter.port) for kept in learners)
            if fighter.name in people and not is_learned:
                yield Item(f"Teach it to {fighter.name}'s ghost", partial(self._teach, fighter))

    def _ask(self, kept: Kept) -> None:
        app = self.app
        lost = len(kept.ghost.games) - len(app.home.matches_of(kept.ghost))
        hint = "The ghost is learned anew from its other matches."
        if lost > 0:
            hint += f" It would also forget {counted(lost, 'bout')} whose files are gone."
        yes = Item("Yes, take it out", partial(self._take_out, kept), hint)
        app.open(Choice(app, "Take it out?", [Item("No, leave it in", app.back, hint), yes]))

    def _take_out(self, kept: Kept) -> None:
        app = self.app
        app.finish_jobs()
        app.wait_for(
            partial(app.upkeep.take_out, kept.path, self._match),
            ("ONE MOMENT", f"{kept.name} is learning its other matches again."),
            lambda backup: app.notify(f"It is taken out. The ghost as it was is kept as {backup}"),
        )
        app.back()

    def _teach(self, fighter: Fighter) -> None:
        app, name, character = self.app, fighter.name or "", fighter.character or ""

        def taught(ghost: Ghost) -> Ghost:
            lesson = make_lesson(ghost, Observer(ghost.profile), self._match, fighter.port)
            return teach(ghost, [lesson], [name])

        app.jobs.start(partial(app.home.teach_ghost, name, character, taught))
        app.finish_jobs()
        app.fit_later(app.home.ghost_file(name, character))
        app.notify(f"{name}'s ghost has learned it.")
