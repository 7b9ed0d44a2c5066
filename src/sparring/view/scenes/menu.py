"""A list of choices down the left of the picture."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from sparring.view.app import App, Scene
from sparring.view.devices import Switch
from sparring.view.draw.canvas import GOLD, MIST, SHADE, Canvas
from sparring.view.draw.display import HEIGHT
from sparring.view.draw.meshes import INK, WHITE, faded

Option = TypeVar("Option")
LEFT, MENU_WIDTH = 50, 430
ASIDE = 0.42


class Item(NamedTuple):
    label: str
    act: Callable[[], object] | None = None
    hint: str = ""
    value: str = ""
    change: Callable[[int], object] | None = None
    """Takes -1 for left, and 1 for right."""


def turn(options: Sequence[Option], current: Option, step: int) -> Option:
    return (
        options[(options.index(current) + step) % len(options)]
        if current in options
        else options[0]
    )


class Menu(Scene):
    title = footer = ""
    top, row_height, rows = 190, 42, 10

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.cursor = 0
        self._items: Sequence[Item] | None = None
        self._scenery = app.scenes[-1] if app.scenes else None

    def items(self) -> Sequence[Item]:
        """Asked again after every press."""
        raise NotImplementedError

    @property
    def shown(self) -> Sequence[Item]:
        if self._items is None:
            self._items = self.items()
            self.cursor = min(self.cursor, len(self._items) - 1)
        return self._items

    def refresh(self) -> None:
        self._items = None

    def escape(self) -> None:
        self.app.back()

    def tick(self) -> None:
        """What moves behind a menu goes on behind the menus that it opens."""
        if isinstance(self._scenery, Menu):
            self._scenery.tick()

    def press(self, switch: Switch, command: str) -> None:
        items, sound = self.shown, self.app.sound
        item = items[self.cursor]
        if command in ("up", "down"):
            sound.play("move")
            self.cursor = (self.cursor + (1 if command == "down" else -1)) % len(items)
            return
        if command in ("left", "right", "accept", "back", "pause"):
            self._items = None
        if command == "accept" and item.act:
            sound.play("accept")
            item.act()
        elif command in ("left", "right", "accept") and item.change:
            sound.play("move")
            item.change(-1 if command == "left" else 1)
        elif command in ("back", "pause"):
            sound.play("back")
            self.escape()

    def draw(self, canvas: Canvas) -> None:
        items = self.shown
        canvas.box(-80, 0, MENU_WIDTH + LEFT + 100, HEIGHT, SHADE, lean=70)
        canvas.box(MENU_WIDTH + LEFT + 20, 0, 4, HEIGHT, GOLD, lean=70)
        canvas.text(self.title, LEFT, 120, 52, GOLD, fit=MENU_WIDTH + 40, slant=True)
        first = max(0, min(self.cursor - self.rows // 2, len(items) - self.rows))
        for row, item in enumerate(items[first : first + self.rows]):
            self._draw_item(
                canvas, item, self.top + row * self.row_height, first + row == self.cursor
            )
        if first:
            canvas.arrow(LEFT - 28, self.top - 8, 16, "8", MIST)
        if first + self.rows < len(items):
            canvas.arrow(LEFT - 28, self.top + (self.rows - 1) * self.row_height - 8, 16, "2", MIST)
        canvas.text(items[self.cursor].hint, LEFT, 618, 17, WHITE, wrap=MENU_WIDTH)
        keys = "A: choose    B: back" if self.app.pads.count else "Enter: choose    Esc: back"
        canvas.text(self.footer or f"Arrows: move    {keys}", LEFT, 700, 15, MIST)

    def _draw_item(self, canvas: Canvas, item: Item, y: int, is_chosen: bool) -> None:
        shade = WHITE if item.act or item.change else faded(MIST, 0.6)
        if is_chosen:
            canvas.box(
                LEFT - 16,
                y - 7 - self.row_height / 2,
                MENU_WIDTH + 26,
                self.row_height - 3,
                GOLD,
                lean=4,
            )
            shade = INK
        room = 245 if item.change else min(15 * len(item.value), 245)
        canvas.text(item.label, LEFT, y, 24, shade, fit=MENU_WIDTH - room)
        if item.value:
            value = f"‹  {item.value}  ›" if item.change else item.value
            canvas.text(value, LEFT + MENU_WIDTH, y, 22, shade, "right", fit=235)


class Choice(Menu):
    """A menu whose items never change."""

    def __init__(self, app: App, title: str, items: Sequence[Item]) -> None:
        super().__init__(app)
        self.title, self._fixed = title, items

    def items(self) -> Sequence[Item]:
        return self._fixed
