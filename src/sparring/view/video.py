"""A match as a GIF or an MP4, drawn with no screen."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from sparring.alpha.state import TICKS_A_SECOND
from sparring.game.recording import Recording
from sparring.support.errors import FileError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener
from sparring.support.outputs import check_output, unless_marked, writing
from sparring.view.cues import find_cues
from sparring.view.draw.arena import Arena
from sparring.view.draw.canvas import Canvas
from sparring.view.draw.display import HEIGHT, WIDTH, Display
from sparring.view.draw.hud import Hud
from sparring.view.footage import looks_in

_GIF_TICKS, _MP4_TICKS = 3, 2
"""To a picture."""
_SETTLING_TICKS = 120
_WIDTHS = {".gif": 480, ".mp4": 960}
_MARK = "Made by Sparring"
_OTHER_VIDEO = unless_marked("video", _MARK.encode())


def write_video(
    recording: Recording,
    path: AnyPath,
    rows: range,
    volumes: bool,
    listener: Listener,
    force: bool = False,
) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in _WIDTHS:
        raise FileError(path, "not a kind of video that can be written", "end it in .gif or .mp4")
    check_output(path, _OTHER_VIDEO, force=force)
    size = _WIDTHS[suffix], _WIDTHS[suffix] * HEIGHT // WIDTH
    ticks = _GIF_TICKS if suffix == ".gif" else _MP4_TICKS
    pictures = _pictures(recording, rows[::ticks], size, volumes, listener)
    with writing(path, _OTHER_VIDEO, force=force) as file:
        if suffix == ".gif":
            _write_gif(file, pictures)
        else:
            _write_mp4(file, pictures, size)


def _pictures(
    recording: Recording, rows: range, size: tuple[int, int], volumes: bool, listener: Listener
) -> Iterator[Image.Image]:
    looks = looks_in(recording)
    display = Display(offscreen=(2 * size[0], 2 * size[1]))  # halving it smooths the edges
    try:
        arena, canvas, hud = Arena(display), Canvas(display.flat), Hud(looks)
        arena.cast(looks)
        arena.shows_volumes = volumes
        first = max(rows.start - _SETTLING_TICKS, 0)
        before = recording.frame(first)
        for row in range(first, rows.stop):
            frame = recording.frame(row)
            arena.show(frame, list(find_cues(before, frame)))
            hud.follow(before := frame)
            if row in rows:
                hud.draw(canvas, frame)
                canvas.finish()
                display.render()
                yield display.picture().reduce(2)
                listener.progress("Drawing", rows.index(row) + 1, len(rows))
    finally:
        display.close()


def _write_gif(file: BinaryIO, pictures: Iterator[Image.Image]) -> None:
    """A picture at a time, where Pillow's own `save` would hold them all in memory."""
    duration = 1000 * _GIF_TICKS // TICKS_A_SECOND
    for number, picture in enumerate(pictures):
        indexed = picture.quantize(256, Image.Quantize.FASTOCTREE)
        if not number:
            file.writelines(
                GifImagePlugin.getheader(indexed, info={"loop": 0, "comment": _MARK})[0]
            )
        file.writelines(
            GifImagePlugin.getdata(indexed, duration=duration, include_color_table=True)
        )
    file.write(b";")


def _write_mp4(file: BinaryIO, pictures: Iterator[Image.Image], size: tuple[int, int]) -> None:
    import av  # slow to load, and only this needs it

    encoded = io.BytesIO()  # the library turns a failed write into an error of its own
    with av.open(encoded, "w", format="mp4") as video:
        rate, (width, height) = TICKS_A_SECOND // _MP4_TICKS, size
        stream = video.add_stream("h264", rate, width=width, height=height)
        for picture in pictures:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24")))
        video.mux(stream.encode())
    file.write(encoded.getbuffer())
    file.write(struct.pack(">I4s", 8 + len(_MARK), b"free") + _MARK.encode())  # players skip it
