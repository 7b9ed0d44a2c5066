"""An emulated console in the game's window."""

from collections.abc import Callable

from panda3d import core as p3d

from sparring.game.agent import FIRST_BUTTON
from sparring.support.compiled import Ints
from sparring.support.listener import Listener
from sparring.view.app import App, Scene
from sparring.view.devices import KEYBOARD, Switch
from sparring.view.draw.canvas import MIST, Canvas
from sparring.view.draw.display import HEIGHT, WIDTH

_MORE_KEYS = (("u", "b"), ("i", "left_bumper"), ("o", "right_bumper"))
"""A key and a pad's button for the fourth button on."""
_HINT = "Your usual controls, then U I O   •   Enter  Start   •   Esc  stop"
Step = Callable[[int, bool], bool]
"""Takes a person's input and whether they hold Start, and says whether to go on."""


class ConsoleScene(Scene):
    def __init__(self, app: App, step: Step, picture: Callable[[], Ints]) -> None:
        super().__init__(app)
        self._step, self._picture, self._texture = step, picture, p3d.Texture()
        self._texture.magfilter = self._texture.minfilter = p3d.SamplerState.FT_nearest
        self._texture.auto_texture_scale = p3d.ATS_none
        card = p3d.CardMaker("screen")
        card.set_frame(-0.5, 0.5, -1, 0)
        self._card = app.display.flat.attach_new_node(card.generate())
        self._card.set_texture(self._texture)
        self._card.set_x(WIDTH / 2)
        self._card.set_bin("fixed", 0)
        app.display.world.hide()

    def press(self, switch: Switch, command: str) -> None:
        if switch == Switch(KEYBOARD, "escape"):
            self.app.back()

    def tick(self) -> None:
        controls = self.app.controls
        more = sum(
            FIRST_BUTTON << place
            for place, names in enumerate(_MORE_KEYS, 3)
            if controls.holds(*names)
        )
        if not self._step(controls.bits(None) | more, controls.holds("enter", "start")):
            self.app.back()

    def draw(self, canvas: Canvas) -> None:
        pixels = self._picture()
        height, width, _ = pixels.shape
        self._texture.setup_2d_texture(
            width, height, p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgb
        )
        self._texture.set_ram_image_as(pixels[::-1].tobytes(), "RGB")
        self._card.set_scale(min((HEIGHT - 30) * width / height, WIDTH), 1, HEIGHT - 30)
        canvas.text(_HINT, WIDTH / 2, HEIGHT - 10, 15, MIST, "centre")


def show_console(step: Step, picture: Callable[[], Ints], listener: Listener) -> None:
    with App(listener) as app:
        app.open(ConsoleScene(app, step, picture))
        app.run()
