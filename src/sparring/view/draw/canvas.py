"""The flat layer. Each picture is drawn afresh in order, and what has not changed is reused."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from importlib.util import find_spec
from math import cos, pi, sin
from pathlib import Path
from typing import Literal

from panda3d import core as p3d

from sparring.support.text import printable
from sparring.view.draw.meshes import INK, WHITE, Colour, Mesh, colour, faded

GOLD, MIST, SHADE = colour("ffc94d"), colour("c9bfe0"), faded(INK, 0.84)
GOOD, BAD = colour("6ee7a0"), colour("ff6b7a")
Align = Literal["left", "centre", "right"]
_ALIGNS = {"left": 0, "right": 1, "centre": 2}
_ARROW = ((0.5, 0), (0, 0.45), (0, 0.16), (-0.45, 0.16), (-0.45, -0.16), (0, -0.16), (0, -0.45))
_EIGHTHS = "69874123"
_LINE_HEIGHT, _LONGEST_TEXT = 1.3, 400


class Canvas:
    """x runs right and y down, over the display's WIDTH and HEIGHT."""

    def __init__(self, root: p3d.NodePath) -> None:
        self._root = root
        self._spare: dict[Hashable, list[p3d.NodePath]] = {}
        self._drawn: dict[Hashable, list[p3d.NodePath]] = {}
        self._order = 0

    def finish(self) -> None:
        """Remove what the last picture had and this one has not."""
        for nodes in self._spare.values():
            for node in nodes:
                node.remove_node()
        self._spare, self._drawn, self._order = self._drawn, {}, 0

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float = 22,
        shade: Colour = WHITE,
        align: Align = "left",
        *,
        fit: float = 0,
        wrap: float = 0,
        slant: bool = False,
    ) -> None:
        """On the baseline `y`. It is squeezed or cut to `fit`, or broken into lines at `wrap`."""
        shadowed = shade != INK
        node = self._place(
            (words, size, align, fit, wrap, slant, shadowed),
            lambda: self._letter(printable(words), size, align, fit, wrap, slant, shadowed),
            x, y, shade,
        )  # fmt: skip
        node.set_scale(size)

    def height_of(self, words: str, size: float, wrap: float) -> float:
        """What `text` takes up when it breaks these words into lines."""
        return _line_count(printable(words), size, wrap) * size * _LINE_HEIGHT

    def box(
        self, x: float, y: float, width: float, height: float, shade: Colour, lean: float = 0
    ) -> None:
        """Its top is `lean` further right than its bottom."""
        if width:
            corners = [(lean, 0, 0), (0, 0, -height), (width, 0, -height), (width + lean, 0, 0)]
            key = "box", width, height, lean
            self._place(key, lambda: Mesh().fan(corners, WHITE).attach(self._root), x, y, shade)

    def dot(self, x: float, y: float, radius: float, shade: Colour) -> None:
        make = lambda: Mesh().disc((0, 0, 0), 1, WHITE).attach(self._root)  # noqa: E731
        self._place("dot", make, x, y, shade).set_scale(radius)

    def arrow(self, x: float, y: float, size: float, direction: str, shade: Colour = WHITE) -> None:
        """`direction` is a digit of the number pad."""
        if direction not in _EIGHTHS:
            self.dot(x, y, size / 7, shade)
            return
        turn = _EIGHTHS.index(direction) * pi / 4
        corners = [
            (a * cos(turn) - b * sin(turn), 0, a * sin(turn) + b * cos(turn)) for a, b in _ARROW
        ]
        make = lambda: Mesh().fan(corners, WHITE).attach(self._root)  # noqa: E731
        self._place(("arrow", direction), make, x, y, shade).set_scale(size)

    def _place(
        self, key: Hashable, make: Callable[[], p3d.NodePath], x: float, y: float, shade: Colour
    ) -> p3d.NodePath:
        spare = self._spare.get(key)
        node = spare.pop() if spare else make()
        self._drawn.setdefault(key, []).append(node)
        self._order += 1
        node.set_bin("fixed", self._order)
        node.set_pos(x, 0, -y)
        node.set_color_scale(shade)
        return node

    def _letter(
        self,
        words: str,
        size: float,
        align: Align,
        fit: float,
        wrap: float,
        slant: bool,
        shadowed: bool,
    ) -> p3d.NodePath:
        text = p3d.TextNode("")
        text.font = _font_for(size)
        text.align, text.slant = _ALIGNS[align], 0.18 * slant
        if shadowed:
            text.shadow, text.shadow_color = (0.045, 0.055), faded(INK, 0.8)
        if wrap:
            text.wordwrap = wrap / size
        words = words[:_LONGEST_TEXT]
        text.set_wtext(words)
        while fit and text.get_width() * size > 1.25 * fit and len(words) > 1:
            words = words[:-1]
            text.set_wtext(words + "…")
        if fit and text.get_width() * size > fit:
            text.transform = p3d.Mat4.scale_mat(fit / size / text.get_width(), 1, 1)
        return self._root.attach_new_node(text.generate())


@lru_cache(maxsize=256)
def _line_count(words: str, size: float, wrap: float) -> int:
    text = p3d.TextNode("")
    text.font, text.wordwrap = _font_for(size), wrap / size
    text.set_wtext(words[:_LONGEST_TEXT])
    return int(text.get_num_rows())


def _font_for(size: float) -> p3d.DynamicTextFont:
    return _font(96 if size > 40 else 40 if size > 19 else 24)


@cache
def _font(pixels: int) -> p3d.DynamicTextFont:
    """FreeSans Bold, which comes with pygame."""
    spec = find_spec("pygame")
    assert spec is not None
    path = Path(str(spec.origin)).with_name("freesansbold.ttf")
    font = p3d.DynamicTextFont(p3d.Filename.from_os_specific(str(path)))
    font.pixels_per_unit, font.page_size, font.line_height = pixels, (512, 512), _LINE_HEIGHT
    font.minfilter = font.magfilter = p3d.SamplerState.FT_linear
    return font
