"""Ghosts: what each has learned, and passing them between friends."""

import webbrowser
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from sparring.agents.contender import ghost_contender
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.ghost.ghost import Ghost
from sparring.support.files import make_folder
from sparring.support.text import counted, file_stem
from sparring.view.app import App
from sparring.view.draw.canvas import Canvas
from sparring.view.draw.card import Section, draw_card
from sparring.view.habits import NO_HABITS, Habit, favourite_attack, ghosts_habits
from sparring.view.progress import GhostHistory
from sparring.view.scenes.browser import Browser
from sparring.view.scenes.drills import HabitList
from sparring.view.scenes.menu import Choice, Item, Menu
from sparring.view.scenes.options import learning_item
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.sides import Card, Human, kept_ghosts

_HABITS_SHOWN, _MILESTONES_SHOWN = 6, 60


def about_ghost(ghost: Ghost) -> str:
    return (
        f"It has learned {ghost.minutes:.1f} minutes of play, from "
        f"{counted(len(ghost.games), 'bout')}."
    )


def _record(history: GhostHistory) -> str:
    if not history.wins + history.losses:
        return "It has not finished a match here yet."
    return f"It has won {history.wins:,} and lost {history.losses:,} against people here."


def _fight(app: App, path: Path | None, ghost: Ghost) -> None:
    you = Human(0, app.settings.people[0].character)
    start_bout(app, Card((you, ghost_contender(ghost, options=app.setup)), ghost_file=path))


class Ghosts(Menu):
    title = "Ghosts"

    def items(self) -> Sequence[Item]:
        app, progress = self.app, self.app.progress()
        ghosts = (
            Item(
                ghost_contender(ghost).name,
                partial(self._open, path, ghost),
                f"{about_ghost(ghost)} {_record(progress.of(path))}",
                (ghost.character or "").title(),
            )
            for path, ghost in kept_ghosts(app)
        )
        find = lambda: app.open(Browser(app, "Open a ghost", self._adopt, for_folder=False))  # noqa: E731
        return [
            *ghosts,
            Item("Open a friend's ghost", find, "Fight a .ghost file that a friend has sent."),
            learning_item(app),
            Item("Back", app.back, f"Ghosts and matches are kept in {app.home.folder}"),
        ]

    def _open(self, path: Path, ghost: Ghost) -> None:
        self.app.open(GhostPage(self.app, path, ghost))

    def _adopt(self, path: Path) -> None:
        ghost, kept = load_ghost(path), None
        ghost_contender(ghost, path.name)
        with self.app.reporting():
            kept = self.app.home.keep_friend(ghost)
        _fight(self.app, kept, ghost)


class GhostPage(Menu):
    def __init__(self, app: App, path: Path, ghost: Ghost) -> None:
        super().__init__(app)
        self.title, self._path, self._ghost = ghost_contender(ghost).name, path, ghost
        self._habits: Sequence[Habit] | None = None
        self.sections: list[Section] = []
        app.jobs.start(partial(ghosts_habits, app.scouting, app.home, ghost), self._found)

    def _found(self, habits: Sequence[Habit]) -> None:
        self._habits = habits
        self.refresh()

    def items(self) -> Sequence[Item]:
        app, path, ghost = self.app, self._path, self._ghost
        self.sections = list(self._describe(app.progress().of(path)))

        def share(anonymous: bool) -> None:
            app.open(Browser(app, "Save where?", partial(self._share, anonymous), True))

        sure = [Item("No, keep it", app.back), Item("Yes, start again", self._reset)]
        return [
            Item("Fight it", partial(_fight, app, path, ghost)),
            Item("Drill a habit", lambda: app.open(HabitList(app, path, ghost, self._habits))),
            Item("Open the full report", self._report, "It opens in your browser."),
            Item("Save it for a friend", partial(share, False), "The file holds its owner's name."),
            Item(
                "Save it with no name",
                partial(share, True),
                "Its play may still give its owner away.",
            ),
            Item("Reset it", lambda: app.open(Choice(app, "Forget it all?", sure))),
            Item("Back", app.back),
        ]

    def _describe(self, history: GhostHistory) -> Iterator[Section]:
        ghost = self._ghost
        lines = [f"{habit.sentence}." for habit in (self._habits or ())[:_HABITS_SHOWN]]
        otherwise = "Looking…" if self._habits is None else NO_HABITS
        is_owners = bool(self.app.home.matches_of(ghost))
        yield Section(
            "Habits" if is_owners else "Habits, from its sparring with the personas",
            lines or [f"{otherwise} {favourite_attack(ghost)}"],
        )
        counts = [milestone.habits for milestone in history.milestones[-_MILESTONES_SHOWN:]]
        chart = (
            [f"Habits found after each bout, from {counts[0]} to {counts[-1]}:"]
            if any(counts[1:])
            else []
        )
        yield Section("Growth", [about_ghost(ghost), *chart], counts * bool(chart))
        yield Section("Record", [_record(history)])

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        draw_card(canvas, self.sections)

    def _report(self) -> None:
        app, page = self.app, self.app.home.folder / "reports" / f"{self._path.stem}.html"

        def write_and_open() -> bool:
            make_folder(page.parent)
            app.scouting.write_report(self._ghost, app.home.matches_of(self._ghost), page)
            return webbrowser.open(page.absolute().as_uri())

        def tell(has_opened: bool) -> None:
            app.notify(f"The report is {page}" + ". No browser was found" * (not has_opened))

        app.notify("Writing the report…")
        app.jobs.start(write_and_open, tell)

    def _share(self, anonymous: bool, folder: Path) -> None:
        ghost = self._ghost
        owner = "" if anonymous else file_stem(" ".join(ghost.player)).rpartition("-")[0]
        stem = "-".join(filter(None, (owner, ghost.character)))
        paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.ghost" for n in count(1))
        path = next(path for path in paths if not path.exists())
        save(ghost, path, anonymous=anonymous)
        self.app.notify(f"Saved as {path}")

    def _reset(self) -> None:
        app = self.app
        backup = app.home.reset(self._path)
        app.back()
        app.back()
        app.notify(f"It is reset. The old one is kept as {backup}")
        with app.home.changing_progress() as progress:
            progress.ghosts[backup.name] = progress.ghosts.pop(self._path.name, GhostHistory())
