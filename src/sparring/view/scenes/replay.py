"""A saved match, with pause, step and hit volumes."""

from collections.abc import Sequence

from sparring.alpha.state import TICKS_A_SECOND, Action
from sparring.game.recording import Recording
from sparring.view.app import App, Scene
from sparring.view.devices import Switch
from sparring.view.draw.arena import Look
from sparring.view.draw.canvas import GOLD, SHADE, Canvas
from sparring.view.draw.display import HEIGHT, WIDTH
from sparring.view.draw.hud import Hud
from sparring.view.draw.meshes import WHITE

_JUMP = 5 * TICKS_A_SECOND
_STEPS = {"left": -1, "right": 1, "down": -_JUMP, "up": _JUMP}
_KEYS = (
    "Space  pause   •   Left, Right  one frame   •   Down, Up  five seconds   •   "
    "Tab  hit volumes   •   Esc  leave"
)


class Replay(Scene):
    def __init__(self, app: App, recording: Recording, looks: Sequence[Look], row: int = 0) -> None:
        super().__init__(app)
        self._recording, self._hud = recording, Hud(looks)
        self.row, self.is_paused, self._frame = row, False, recording.frame(row)
        app.arena.cast(looks)
        app.arena.aside = 0
        app.sound.play_tune("fight")

    def press(self, switch: Switch, command: str) -> None:
        if command in ("pause", "back"):
            self.app.back()
        elif command == "accept":
            self.row *= self.row < len(self._recording) - 1
            self.is_paused ^= True
        elif command == "overlay":
            self.app.arena.shows_volumes ^= True
            self.app.arena.show(self._frame)
        elif command in _STEPS:
            self.is_paused |= abs(_STEPS[command]) == 1
            self._move(_STEPS[command])

    def tick(self) -> None:
        if not self.is_paused:
            self._move(1)

    def _move(self, rows: int) -> None:
        last, before = len(self._recording) - 1, self._frame
        self.row = max(0, min(self.row + rows, last))
        self.is_paused |= self.row == last
        self._frame = self._recording.frame(self.row)
        if rows == 1:
            self.app.present(before, self._frame)
        else:
            self.app.arena.cut_to(self._frame)
        self._hud.follow(self._frame)

    def draw(self, canvas: Canvas) -> None:
        self._hud.draw(canvas, self._frame)
        canvas.box(0, HEIGHT - 34, WIDTH, 34, SHADE)
        canvas.box(0, HEIGHT - 34, WIDTH * (self.row + 1) // len(self._recording), 4, GOLD)
        canvas.text(_KEYS, 20, HEIGHT - 10, 15)
        canvas.text(f"Frame {self.row:,}", WIDTH - 130, HEIGHT - 10, 15, GOLD)
        for side, fighter in enumerate(self._frame.fighters.values() if self.is_paused else ()):
            doing = Action(fighter["state"]).name.lower().replace("_", " ")
            words = f"{doing}, frame {fighter['state_frame'] + 1}"
            x = WIDTH - 302 if side else 62
            canvas.box(x, 106, 240, 26, SHADE)
            canvas.text(words, x + 10, 124, 16, WHITE)

    def leave(self) -> None:
        self.app.arena.shows_volumes = False
