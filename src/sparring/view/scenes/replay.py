"""A saved match, with pause, step and hit volumes."""

from collections.abc import Callable, Sequence
from functools import partial

from sparring.alpha.state import TICKS_A_SECOND, Action, Phase
from sparring.game.recording import Recording
from sparring.view.app import App, Scene
from sparring.view.devices import Switch
from sparring.view.draw.canvas import GOLD, SHADE, Canvas
from sparring.view.draw.display import HEIGHT, WIDTH
from sparring.view.draw.hud import Hud
from sparring.view.draw.meshes import WHITE
from sparring.view.footage import Look
from sparring.view.scenes.menu import Choice, Item
from sparring.view.titles import title_of

_JUMP = 5 * TICKS_A_SECOND
_STEPS = {"left": -1, "right": 1, "down": -_JUMP, "up": _JUMP}
_KEYS = (
    "Space: pause   •   Left, Right: one frame   •   Down, Up: five seconds   •   "
    "Tab: hit volumes   •   Esc: take over, or leave"
)


class Replay(Scene):
    """`take_over` is given a row, and the port that the player wants."""

    def __init__(
        self,
        app: App,
        recording: Recording,
        looks: Sequence[Look],
        row: int,
        take_over: Callable[[int, int], None],
    ) -> None:
        super().__init__(app)
        self._recording, self._hud = recording, Hud(looks)
        self._looks, self._take_over = looks, take_over
        self.row, self.is_paused, self._frame = row, False, recording.frame(row)
        app.wait_for_rules()
        self._set_stage()

    def _set_stage(self) -> None:
        self.app.arena.cast(self._looks)
        self.app.arena.aside = 0
        self.app.arena.cut_to(self._frame)
        self.app.sound.play_tune("fight")

    def refresh(self) -> None:
        if self.app.scenes[-1] is self:
            self._set_stage()

    def _offer(self) -> None:
        app, is_on = self.app, self._frame.own["phase"] <= Phase.FIGHT

        def take(port: int) -> None:
            app.back()
            self.is_paused = True
            self._take_over(self.row, port)

        def leave() -> None:
            app.back()
            app.back()

        hint = "You fight the other side's ghost from here, and nothing is learned or kept."
        sides = (
            Item(
                f"Take over {look.name}",
                partial(take, port) if is_on else None,
                hint if is_on else "This round is over. Go back a little first.",
            )
            for port, look in enumerate(self._looks, 1)
        )
        items = [Item("Go on watching", app.back), *sides, Item("Leave", leave)]
        app.open(Choice(app, "Replay", items))

    def press(self, switch: Switch, command: str) -> None:
        if command == "pause":
            self._offer()
        elif command == "back":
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
            doing = title_of(Action(fighter["state"]).name.lower(), self._looks[side].character)
            words = f"{doing.capitalize()}, frame {fighter['state_frame'] + 1}"
            x = WIDTH - 302 if side else 62
            canvas.box(x, 106, 240, 26, SHADE)
            canvas.text(words, x + 10, 124, 16, WHITE)

    def leave(self) -> None:
        self.app.arena.shows_volumes = False
