"""What an agent is thinking, in a few words below the fight or as tables around it."""

from collections.abc import Sequence

from sparring.game.agent import Panel
from sparring.rival.overlay import SUMMARY
from sparring.view.draw.canvas import GOLD, MIST, SHADE, Canvas
from sparring.view.draw.display import HEIGHT, WIDTH
from sparring.view.draw.meshes import WHITE, faded
from sparring.view.footage import Look
from sparring.view.titles import title_of, with_titles

_LINE, _SIZE, _PAD = 18, 14, 8
_TOP, _EDGE, _COLUMN = 150, 14, 290
_BACKING = faded(SHADE, 0.88)
_ABOUT_THE_PLAYER = "Rival", "Threat", "Player"
"""How the titles begin of the rival's tables whose attacks are its opponent's."""
_SOURCES: dict[tuple[str, ...], str] = {
    ("plays from", "a recorded moment"): "It is doing what its owner did at a moment like this.",
    (
        "plays from",
        "its policy",
    ): "It has seen no moment like this, so it goes by its owner's style.",
}
"""A row of a ghost's tables, in words."""


def in_short(panels: Sequence[Panel], own: str, other: str) -> list[str]:
    """An agent's own summary, or else the top of its last table. The strings are characters."""
    for panel in panels:
        if panel.title == SUMMARY:  # it speaks of the other's attacks
            return [with_titles(row[0], other) for row in panel.rows]
    sources = [
        _SOURCES[key] for panel in panels for key in map(tuple, panel.rows) if key in _SOURCES
    ]
    top = ", ".join(" ".join(row) for row in titled(panels[-1], own, other).rows[:3])
    return [*sources, f"{panels[-1].title}: {top}."]


def draw_summary(canvas: Canvas, looks: Sequence[Look], sides: Sequence[Sequence[Panel]]) -> None:
    """On the floor, below the fighters' feet."""
    speakers = [(side, panels) for side, panels in enumerate(sides) if panels]
    width = min((WIDTH - _EDGE) / max(len(speakers), 1) - _EDGE, 780)
    for number, (side, panels) in enumerate(speakers):
        x = (WIDTH - len(speakers) * (width + _EDGE) + _EDGE) / 2 + number * (width + _EDGE)
        lines = in_short(panels, looks[side].character, looks[1 - side].character)
        canvas.box(x, HEIGHT - 88, width, 56, _BACKING)
        canvas.text(looks[side].name, x + _PAD, HEIGHT - 65, 18, GOLD, fit=128, slant=True)
        for y, words in ((65, " ".join(lines[:-1])), (41, lines[-1])):
            canvas.text(words, x + 150, HEIGHT - y, 17, WHITE, fit=width - 150 - _PAD)


def titled(panel: Panel, own: str, other: str) -> Panel:
    """With each attack under the title that its maker's move list gives it."""
    is_about_other = panel.title.startswith(_ABOUT_THE_PLAYER)

    def in_titles(row: Sequence[str]) -> list[str]:
        character = other if is_about_other or row[0].startswith("opponent") else own
        return [with_titles(title_of(cell, character), character) for cell in row]

    return panel._replace(rows=[in_titles(row) for row in panel.rows])


def draw_overlay(canvas: Canvas, looks: Sequence[Look], sides: Sequence[Sequence[Panel]]) -> None:
    """Each side's tables go down its edge, then down the other. Logs run along the bottom."""
    panels = [
        (side, titled(panel, looks[side].character, looks[1 - side].character))
        for side, own in enumerate(sides)
        for panel in own
        if panel.title != SUMMARY
    ]
    logs = [panel for _, panel in panels if panel.is_log][:4]
    bottom = HEIGHT - 34 - len(logs) * _LINE - _PAD
    if logs:
        canvas.box(_EDGE, bottom, WIDTH - 2 * _EDGE, len(logs) * _LINE + _PAD, _BACKING)
    for number, log in enumerate(logs, 1):
        y, entries = bottom + number * _LINE - 1, "  ‹  ".join(row[0] for row in log.rows)
        canvas.text(log.title, _EDGE + _PAD, y, _SIZE, GOLD)
        canvas.text(entries, 150, y, _SIZE, WHITE, fit=WIDTH - 180)
    tops = [_TOP, _TOP]
    for side, panel in panels:
        height = (len(panel.rows) + 1) * _LINE + _PAD
        column = side if tops[side] + height <= bottom else 1 - side
        if not panel.is_log and tops[column] + height <= bottom:
            x = WIDTH - _EDGE - _COLUMN if column else _EDGE
            canvas.box(x, tops[column], _COLUMN, height, _BACKING)
            _draw_table(canvas, panel, x + _PAD, tops[column] + _LINE - 1)
            tops[column] += height + 5


def _draw_table(canvas: Canvas, panel: Panel, x: float, y: float) -> None:
    width = _COLUMN - 2 * _PAD
    canvas.text(panel.title, x, y, _SIZE, GOLD, fit=width)
    for number, (label, *cells) in enumerate(panel.rows, 1):
        step = 165 if len(cells) == 1 else 56
        baseline = y + number * _LINE
        canvas.text(label, x, baseline, _SIZE, MIST, fit=width - min(step, 110) * len(cells))
        for place, cell in enumerate(reversed(cells)):
            canvas.text(
                cell, x + width - place * step, baseline, _SIZE, WHITE, "right", fit=step - 4
            )
