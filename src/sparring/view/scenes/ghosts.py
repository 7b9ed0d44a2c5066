"""Ghosts: what each has learned, and passing them between friends."""

import webbrowser
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from sparring.agents.contender import ghost_contender
from sparring.analysis.ghost_habits import habits_carried
from sparring.ghost.files.friends import keep_friend
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.ghost.ghost import Ghost
from sparring.support.files import make_folder
from sparring.support.outputs import put_aside, unused_name
from sparring.support.text import counted, file_stem
from sparring.view.app import App
from sparring.view.coverage import Coverage, coverage_of
from sparring.view.draw.canvas import Canvas
from sparring.view.draw.card import Meter, Section, draw_card
from sparring.view.habits import NO_HABITS, Habit, habits_of, play_of
from sparring.view.progress import GhostHistory
from sparring.view.scenes.browser import Browser
from sparring.view.scenes.drills import HabitList
from sparring.view.scenes.menu import Choice, Item, Menu, turn
from sparring.view.scenes.naming import Naming
from sparring.view.scenes.options import learning_item
from sparring.view.scenes.result import start_bout
from sparring.view.scenes.sides import Card, Human, Kept, kept_ghost, kept_ghosts
from sparring.view.settings import DEFAULT_NAMES
from sparring.view.titles import with_titles

_MILESTONES_SHOWN = 60
_VIEWS = "Situations", "Habits", "Record"


def is_named(ghost: Ghost) -> bool:
    """Whether its name would tell it from anyone else's."""
    return any(name not in DEFAULT_NAMES for name in ghost.player)


def about_ghost(ghost: Ghost) -> str:
    return (
        f"It has learned {ghost.minutes:.1f} minutes of play, from "
        f"{counted(len(ghost.games), 'bout')}."
    )


def _record(history: GhostHistory) -> str:
    if not history.wins + history.losses:
        return "It has not finished a match here yet."
    return f"It has won {history.wins:,} and lost {history.losses:,} against people here."


def _fight(app: App, kept: Kept) -> None:
    you = Human(0, app.settings.people[0].character)
    start_bout(app, Card((you, kept.contender(app)), ghost_file=kept.path))


def _situation(seen: Coverage, is_owners: bool) -> Meter:
    """A friend's ghost shows what it does, but not how much of its owner it has seen."""
    usual = f"{seen.answer}, {seen.answers} of {seen.times}"
    if not is_owners:
        return Meter(seen.title, None, usual if seen.times else "did not come up")
    so_far = f"seen {counted(seen.times, 'time')}" if seen.times else "not seen yet"
    return Meter(seen.title, seen.times / seen.enough, usual if seen.is_learned else so_far)


class Ghosts(Menu):
    title = "Ghosts"

    def items(self) -> Sequence[Item]:
        app, progress = self.app, self.app.progress()
        ghosts = (
            Item(
                kept.name,
                partial(self._open, kept),
                f"{about_ghost(kept.ghost)} {_record(progress.of(kept.path))}",
                (kept.ghost.character or "").title(),
            )
            for kept in kept_ghosts(app)
        )
        find = lambda: app.open(Browser(app, "Open a ghost", self._adopt, for_folder=False))  # noqa: E731
        return [
            *ghosts,
            Item("Open a friend's ghost", find, "Fight a .ghost file that a friend has sent."),
            learning_item(app),
            Item("Back", app.back, f"Ghosts and matches are kept in {app.home.folder}"),
        ]

    def _open(self, kept: Kept) -> None:
        self.app.open(GhostPage(self.app, kept))

    def _adopt(self, path: Path) -> None:
        app, ghost = self.app, load_ghost(path)
        ghost_contender(ghost, path.name)
        app.open(page := GhostPage(app, kept_ghost(app, keep_friend(path))))
        if not is_named(ghost):
            page.ask_name()


class GhostPage(Menu):
    def __init__(self, app: App, kept: Kept) -> None:
        super().__init__(app)
        self._path, self._ghost, self.title = self._kept = kept
        self._view, self._is_owners = _VIEWS[0], bool(app.home.matches_of(kept.ghost))
        self._habits: Sequence[Habit] = ()
        self._coverage: Sequence[Coverage] = ()
        self.sections: list[Section] = []
        app.jobs.start(self._study, lambda _: self.refresh())

    def _study(self) -> None:
        played = play_of(self.app.home, self._ghost)
        self._habits, self._coverage = habits_of(played), coverage_of(played)

    def items(self) -> Sequence[Item]:
        app = self.app
        self.sections = list(self._describe(app.progress().of(self._path)))

        def next_view(step: int) -> None:
            self._view = turn(_VIEWS, self._view, step)

        def share(anonymous: bool) -> None:
            app.open(Browser(app, "Save where?", partial(self._share, anonymous), True))

        def share_named() -> None:
            share(False)
            if not is_named(self._ghost):
                self.ask_name()

        sure = [Item("No, keep it", app.back), Item("Yes, start again", self._reset)]
        return [
            Item("Fight it", partial(_fight, app, self._kept)),
            Item("Show", None, "", self._view, next_view),
            Item("Drill a habit", lambda: app.open(HabitList(app, self._kept))),
            Item("Open the full report", self._report, "It opens in your browser."),
            Item("Rename it", self.ask_name),
            Item("Save it for a friend", share_named, "The file holds its owner's name."),
            Item(
                "Save it with no name",
                partial(share, True),
                "Its play may still give its owner away.",
            ),
            Item("Reset it", lambda: app.open(Choice(app, "Forget it all?", sure))),
            Item("Back", app.back),
        ]

    def ask_name(self) -> None:
        app = self.app

        def adopt(path: Path) -> None:
            self._path, self._ghost, self.title = self._kept = kept_ghost(app, path)
            for seat, saved in zip(app.settings.people, app.home.settings().people, strict=True):
                seat.name = saved.name
            if not app.home.is_friend(path):
                app.fit_later(path)  # a fit that was under way is for the old file

        def rename(name: str) -> None:
            app.finish_jobs()
            app.wait_for(partial(app.home.rename, self._path, name), ("ONE MOMENT", ""), adopt)

        hint = "" if app.home.is_friend(self._path) else "Its owner plays under that name too."
        app.open(Naming(app, "Whose ghost is it?", hint, rename))

    def _describe(self, history: GhostHistory) -> Iterator[Section]:
        source = "" if self._is_owners else ", from a few test matches"
        if self._view == "Record":
            counts = [milestone.habits for milestone in history.milestones[-_MILESTONES_SHOWN:]]
            counts *= any(counts[1:])
            chart = ["Habits found after each bout:"] * bool(counts)
            yield Section("Growth", [about_ghost(self._ghost), *chart], counts)
            yield Section("Record", [_record(history)])
        elif self._view == "Habits" and not self._is_owners and self._ghost.findings:
            character = self._kept.contender(self.app).character
            told = (habit["sentence"] for habit in habits_carried(self._ghost)[0])
            lines = [f"{with_titles(habit, character)}." for habit in told]
            yield Section("Its owner's habits", lines or [NO_HABITS])
        elif not self._coverage:
            yield Section(self._view, ["Looking…"])
        elif self._view == "Habits":
            lines = [f"{habit.sentence}." for habit in self._habits]
            yield Section(f"Habits{source}", lines or [NO_HABITS])
        else:
            known, count = sum(seen.is_learned for seen in self._coverage), len(self._coverage)
            meters = [_situation(seen, self._is_owners) for seen in self._coverage]
            heading = f"It knows {known} of {count} situations"
            if self._is_owners:
                yield Section(
                    heading, ["The dojo draws out the rest."] * (known < count), (), meters
                )
            else:
                yield Section(f"What it does{source}", [], (), meters)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        draw_card(canvas, self.sections)

    def _report(self) -> None:
        app, page = self.app, self.app.home.folder / "reports" / f"{self._path.stem}.html"

        def write_and_open() -> bool:
            make_folder(page.parent)
            app.write_report(self._ghost, app.home.matches_of(self._ghost), page)
            return webbrowser.open(page.absolute().as_uri())

        def tell(has_opened: bool) -> None:
            app.notify(f"The report is {page}" + ". No browser was found" * (not has_opened))

        app.notify("Writing the report…")
        app.jobs.start(write_and_open, tell)

    def _share(self, anonymous: bool, folder: Path) -> None:
        ghost = load_ghost(self._path)  # it may have been fitted since the page opened
        owner = "" if anonymous else file_stem(" ".join(ghost.player)).rpartition("-")[0]
        stem = "-".join(filter(None, (owner, ghost.character)))
        with unused_name(folder / f"{stem}.ghost") as path:
            save(ghost, path, anonymous=anonymous)
        self.app.notify(f"Saved as {path}")

    def _reset(self) -> None:
        app = self.app
        backup = put_aside(self._path)
        app.back()
        app.back()
        app.notify(f"It is reset. The old one is kept as {backup}")
        with app.home.changing_progress() as progress:
            progress.ghosts[backup.name] = progress.ghosts.pop(self._path.name, GhostHistory())
