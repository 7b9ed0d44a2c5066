"""The window's loop: a stack of scenes, ticked 60 times a second whatever the frame rate."""

import gc
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Self

from sparring.agents.contender import AgentOptions
from sparring.alpha.roster import CHARACTERS
from sparring.alpha.state import TICKS_A_SECOND
from sparring.game.frame import Frame
from sparring.ghost.ghost import Ghost
from sparring.support.errors import SparringError
from sparring.support.files import make_folder
from sparring.support.listener import Listener
from sparring.support.stored import save_json
from sparring.view.controls import WAYS, Controls, is_reserved
from sparring.view.cues import find_cues
from sparring.view.devices import TYPED, Keyboard, Pads, Switch
from sparring.view.draw.arena import Arena
from sparring.view.draw.canvas import GOLD, MIST, SHADE, Canvas
from sparring.view.draw.display import HEIGHT, WIDTH, Display
from sparring.view.draw.meshes import INK, WHITE, faded
from sparring.view.home import Home
from sparring.view.jobs import Jobs, Result
from sparring.view.progress import Progress
from sparring.view.settings import Settings
from sparring.view.sound import Sound
from sparring.view.upkeep import AbandonedError, Upkeep

WriteReport = Callable[[Ghost, Sequence[Path], Path], object]
"""From a ghost's saved matches if there are any, to a page."""
_LONGEST_CATCH_UP = 20
"""Ticks. After a longer stall the game goes on from where it was, or a player could not react."""
_NOTICE_SECONDS, _CLOSING_SECONDS = 7, 2
_HUSH = 50
"""Ticks without a button after which a screen that interrupts a fight begins to take them."""
_GETTING_READY = "ALPHA FIGHTER", "Getting ready. Only the first start takes this long."
_SWITCH_SECONDS = 0.0003
"""How long a job may keep the interpreter from the window. The usual 5 ms would drop frames."""


class Scene:
    """One screen. Only the top one of the stack is ticked and drawn."""

    def __init__(self, app: "App") -> None:
        self.app = app

    def press(self, switch: Switch, command: str) -> None:
        pass

    def tick(self) -> None:
        pass

    def draw(self, canvas: Canvas) -> None:
        pass

    def refresh(self) -> None:
        """A scene above it has closed, and may have changed what it shows."""

    def leave(self) -> None:
        """It is off the stack for good."""


class App:
    write_report: WriteReport
    """Whoever opens the title screen sets it, as the window's package is not above the report's."""

    def __init__(self, listener: Listener) -> None:
        self.jobs, self.slow_jobs = Jobs(), Jobs()
        """The first are finished before the game closes, and the second are abandoned."""
        self.display = Display()
        self.arena, self.canvas = Arena(self.display), Canvas(self.display.flat)
        self.keyboard, self.pads, self.sound = Keyboard(self.display.output), Pads(), Sound()
        self.home, self.settings, self.scenes = Home(), Settings(), list[Scene]()
        self.upkeep = Upkeep(self.home)
        self._listener, self._notice, self._notice_until = listener, "", 0.0
        self.is_frozen = self._keeps_settings = False
        self.counter = 0.0
        self._hushed_for = 0
        self.rules_job, self.models_job = Jobs(), Jobs()
        """They compile the game, and then all that a bout needs, behind the title screen."""
        with self.reporting():  # settings that cannot be read are not written over
            self.settings = self.home.settings()
            self._keeps_settings = True
        self.controls = Controls(self.settings)
        self.sound.set_volumes(self.settings.sound, self.settings.music)

    def __enter__(self) -> Self:
        self._switch_interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        return self

    def __exit__(self, kind: object, *_: object) -> bool:
        self.upkeep.is_closing.set()
        self.go()
        while not self.jobs.are_done:
            with self.reporting():
                self.jobs.deliver(wait=1)
        with suppress(AbandonedError, SparringError):
            self.slow_jobs.deliver(wait=_CLOSING_SECONDS)
        sys.setswitchinterval(self._switch_interval)
        gc.unfreeze()
        self.sound.close()
        self.display.close()
        return kind is AbandonedError

    def open(self, scene: Scene) -> None:
        self.scenes.append(scene)

    def back(self) -> None:
        with self.reporting():
            self.scenes.pop().leave()
        self.refresh()

    def refresh(self) -> None:
        for scene in self.scenes:
            scene.refresh()

    def go(self, *scenes: Callable[["App"], Scene]) -> None:
        """Leave every scene, and then open these."""
        while self.scenes:
            self.back()
        for scene in scenes:
            self.open(scene(self))

    def notify(self, message: str) -> None:
        self._notice, self._notice_until = message, time.monotonic() + _NOTICE_SECONDS

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A bad file or a full disk is told on screen, and the game goes on."""
        try:
            yield
        except SparringError as error:
            self.notify(str(error))
            self._listener.warn(str(error))

    @property
    def setup(self) -> AgentOptions:
        return AgentOptions(self.counter, self.settings.difficulty)

    def progress(self) -> Progress:
        with self.reporting():
            return self.home.progress()
        return Progress()

    def is_players(self, ghost_file: Path) -> bool:
        """Whether that is one of the first player's own ghosts."""
        name = self.settings.people[0].name
        return ghost_file in (self.home.ghost_file(name, character) for character in CHARACTERS)

    def settings_changed(self) -> None:
        self.sound.set_volumes(self.settings.sound, self.settings.music)
        if self._keeps_settings:
            make_folder(self.home.folder)
            save_json(self.settings, self.home.settings_file)

    def present(self, before: Frame, now: Frame, silent: bool = False) -> None:
        cues = list(find_cues(before, now))
        self.arena.show(now, cues)
        for cue in () if silent else cues:
            self.sound.play(cue.name)

    def fit_later(self, ghost_file: Path) -> None:
        self.slow_jobs.start(
            partial(self.upkeep.bring_up_to_date, ghost_file),
            lambda news: self.notify(news) if news else None,
        )

    def wait_for(
        self,
        work: Callable[[], Result],
        lines: Sequence[str],
        then: Callable[[Result], object] = lambda _: None,
    ) -> None:
        """Keep the window alive meanwhile. Closing it ends the game."""
        (job := Jobs()).start(work, then)
        self._show_waiting(job, lines)

    def wait_for_rules(self) -> None:
        self._show_waiting(self.rules_job, _GETTING_READY)

    def finish_jobs(self) -> None:
        """So that all is compiled, and the ghosts on disk have learned the last match."""
        self._show_waiting(self.models_job, _GETTING_READY)
        while not self.jobs.are_done:
            with self.reporting():
                self._show_waiting(self.jobs, ("ONE MOMENT", "The ghosts are catching up."))

    def _show_waiting(self, job: Jobs, lines: Sequence[str]) -> None:
        while self.display.is_open:
            job.deliver(wait=0.15)
            if job.are_done:
                return
            self.canvas.box(0, 0, WIDTH, HEIGHT, INK)
            self.canvas.text(lines[0], WIDTH / 2, 330, 64, GOLD, "centre", slant=True)
            self.canvas.text(lines[1], WIDTH / 2, 450, 20, MIST, "centre")
            for dot in range(3):
                is_lit = int(time.monotonic() * 3) % 3 == dot
                self.canvas.dot(
                    WIDTH / 2 + 30 * (dot - 1), 385, 7, faded(WHITE, 0.3 + 0.7 * is_lit)
                )
            self.canvas.finish()
            self.display.render()
        raise AbandonedError

    def run(self) -> None:
        ticked = time.monotonic()
        while self.scenes and self.display.is_open:
            due = int((time.monotonic() - ticked) * TICKS_A_SECOND)
            if due:
                ticked += due / TICKS_A_SECOND
                self.advance(min(due, _LONGEST_CATCH_UP))
            else:
                time.sleep(0.001)

    def advance(self, ticks: int) -> None:
        """Some ticks, and then one picture."""
        was_busy = not self.jobs.are_done
        for jobs in (self.jobs, self.slow_jobs, self.rules_job, self.models_job):
            with self.reporting():
                jobs.deliver()
        if was_busy and self.jobs.are_done:
            self.refresh()
        self.controls.add([*self.keyboard.changes(), *self.pads.changes()])
        for ticks_left in range(ticks, 0, -1):
            for switch in self.controls.tick(ticks_left):
                self._press(switch)
            self._hushed_for = max(self._hushed_for - 1, 0)
            if self.scenes:
                (scene := self.scenes[-1]).tick()
                if self.scenes[-1:] != [scene]:
                    self._hushed_for = _HUSH
        if self.scenes:
            self.scenes[-1].draw(self.canvas)
        if time.monotonic() < self._notice_until:
            self.canvas.box(0, HEIGHT - 92, WIDTH, 92, faded(SHADE, 1.15))
            self.canvas.text(self._notice, WIDTH / 2, HEIGHT - 60, 19, GOLD, "centre", wrap=1200)
        self.canvas.finish()
        self.display.render()

    def _press(self, switch: Switch) -> None:
        command = self.controls.command(switch)
        if command == "full_screen":
            self.display.set_full_screen(not self.display.output.is_fullscreen())
        elif self._hushed_for and command not in WAYS and not is_reserved(switch):
            # Someone who is still mashing has not seen this screen yet.
            self._hushed_for = self._hushed_for if switch.device == TYPED else _HUSH
        elif self.scenes:
            self._hushed_for *= not is_reserved(switch)
            if command:
                self._notice_until = min(self._notice_until, time.monotonic() + 0.7)
            with self.reporting():
                self.scenes[-1].press(switch, command)
