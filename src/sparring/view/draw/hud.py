"""Health, the clock, combos and the referee's calls."""

from collections.abc import Mapping, Sequence

from sparring.alpha.actions import DIZZY_AT
from sparring.alpha.roster import load_character
from sparring.alpha.state import ROUNDS_TO_WIN, TICKS_A_SECOND, Phase
from sparring.game.frame import Frame
from sparring.view.draw.canvas import GOLD, MIST, SHADE, Align, Canvas
from sparring.view.draw.display import WIDTH
from sparring.view.draw.meshes import WHITE, colour, faded
from sparring.view.footage import Look

_MIDDLE, _GAP, _BAR = WIDTH / 2, 62, 520
_LOST, _LOW = colour("e8384f"), colour("ff8a3c")
_COMBO_TICKS = 70
_CALL_TICKS = 40


class Hud:
    def __init__(self, looks: Sequence[Look], has_clock: bool = True) -> None:
        self._looks, self._has_clock = looks, has_clock
        self._full = [load_character(look.character).health for look in looks]
        self._draining = [1.0, 1.0]
        self._combos = [(0, 0, 0), (0, 0, 0)]
        """By the side that dealt it: hits, damage, and the ticks for which it is still shown."""

    def follow(self, frame: Frame) -> None:
        for side, fighter in enumerate(frame.fighters.values()):
            drained = self._draining[side] - 0.006 * (not fighter["combo"])
            self._draining[side] = max(drained, fighter["health"] / self._full[side])
            hits, damage, ticks = self._combos[1 - side]
            if fighter["damage"] and fighter["combo"]:
                damage = fighter["damage"] + damage * (fighter["combo"] > 1)
                hits, ticks = fighter["combo"], _COMBO_TICKS
            self._combos[1 - side] = hits, damage, max(ticks - 1, 0)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        for side, fighter in enumerate(frame.fighters.values()):
            self._draw_side(canvas, side, fighter)
        seconds = -(-frame.own["clock"] // TICKS_A_SECOND)
        canvas.dot(_MIDDLE, 50, 42, GOLD)
        canvas.dot(_MIDDLE, 50, 39, faded(SHADE, 1.2))
        shade = _LOST if seconds <= 10 else WHITE
        canvas.text(str(seconds) if self._has_clock else "–", _MIDDLE, 65, 42, shade, "centre")
        call, age = self._call(frame)
        if call:
            size = 92 + 12 * max(6 - age, 0)
            canvas.text(call, _MIDDLE, 250 + size / 3, size, GOLD, "centre", fit=1150, slant=True)

    def _draw_side(self, canvas: Canvas, side: int, fighter: Mapping[str, int]) -> None:
        way, look = 2 * side - 1, self._looks[side]
        align: Align = "right" if side else "left"
        inner, outer = _MIDDLE + way * _GAP, _MIDDLE + way * (_GAP + _BAR)
        share, lean = fighter["health"] / self._full[side], 10 * way
        canvas.box(inner - 5 * way, 28, way * (_BAR + 10), 38, SHADE, lean * 38 / 30)
        canvas.box(inner, 32, round(way * _BAR * self._draining[side]), 30, _LOST, lean)
        canvas.box(inner, 32, round(way * _BAR * share), 30, GOLD if share > 0.25 else _LOW, lean)
        canvas.box(
            inner + lean * 0.7, 32, round(way * _BAR * share), 9, faded(WHITE, 0.35), lean * 0.3
        )
        canvas.box(inner + way * 62, 72, way * 130, 7, SHADE)
        canvas.box(
            inner + way * 62,
            72,
            way * 130 * min(fighter["dizziness"], DIZZY_AT) // DIZZY_AT,
            7,
            MIST,
        )
        canvas.box(outer + way * 3, 70, -way * 300, 32, faded(SHADE, 0.75), lean)
        canvas.text(look.name, outer - way * 4, 94, 22, WHITE, align, fit=275, slant=True)
        for win in range(ROUNDS_TO_WIN):
            canvas.dot(inner + way * (12 + 25 * win), 82, 10, SHADE)
            if win < fighter["wins"]:
                canvas.dot(inner + way * (12 + 25 * win), 82, 7, GOLD)
        hits, damage, ticks = self._combos[side]
        if ticks and (hits > 1 or not self._has_clock):
            fade, size = min(ticks / 15, 1), 52 + 3 * max(ticks - _COMBO_TICKS + 6, 0)
            words = f"{hits} HIT" + "S" * (hits > 1)
            canvas.text(words, outer, 215, size, faded(GOLD, fade), align, slant=True)
            canvas.text(f"{damage} damage", outer, 243, 20, faded(WHITE, fade), align)

    def _call(self, frame: Frame) -> tuple[str, int]:
        """The words, and for how many ticks they have been up."""
        first, second = frame.fighters.values()
        phase, age = first["phase"], first["phase_frame"]
        if phase == Phase.READY and self._has_clock:
            is_final = first["wins"] == second["wins"] == ROUNDS_TO_WIN - 1
            return "FINAL ROUND" if is_final else f"ROUND {first['round']}", age
        if phase == Phase.FIGHT and age < _CALL_TICKS:
            return "FIGHT!", age
        if phase != Phase.ROUND_OVER:
            return "", 0
        if age < 2 * _CALL_TICKS:
            return "TIME" if first["health"] and second["health"] else "K.O.", age
        lead = first["health"] * self._full[1] - second["health"] * self._full[0]
        return f"{self._looks[lead < 0].name} wins" if lead else "DRAW", age - 2 * _CALL_TICKS
