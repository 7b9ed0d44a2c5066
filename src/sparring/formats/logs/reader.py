"""A log's bytes to a recording."""

from sparring.formats.logs.layout_guess import guess_layout
from sparring.formats.logs.parsers import open_sheet
from sparring.formats.logs.rounds import assemble
from sparring.game.layout import Layout, Motion
from sparring.game.recording import Recording
from sparring.profiles.profile import Vitality


def parse_table(
    content: bytes,
    file: str,
    layout: Layout | None,
    motion: Motion | None,
    vitality: Vitality | None,
    is_partial: bool,
    fields: tuple[str, ...],
) -> Recording:
    """A layout with no columns leaves them to be guessed."""
    layout = layout or Layout(columns=())
    sheet = open_sheet(content, file, layout)
    if is_partial or not layout.columns:
        layout = guess_layout(sheet, layout, fields).layout
    if motion is None and "state" not in dict(layout.columns):
        motion = Motion(states=(0,), ground=0, presses=True)
    return assemble(sheet, layout, motion, vitality)
