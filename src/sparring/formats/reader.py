"""A source to a recording. Its bytes say how it is packed and what it is; its name does not."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, NamedTuple, Self, TypeAlias

from sparring.formats import battle_log, match_file
from sparring.formats.logs.workbook import is_workbook
from sparring.formats.motion import Tracker
from sparring.formats.slippi import reader as slippi
from sparring.formats.sources import Source
from sparring.game import container
from sparring.game.layout import Layout, Motion
from sparring.game.recording import Recording
from sparring.profiles.profile import Profile, Vitality
from sparring.support.errors import FileError
from sparring.support.files import (
    HEAD,
    MEGABYTE,
    Content,
    map_file,
    too_large,
    unreadable,
)
from sparring.support.text import decode

MAX_RECORDING = 256 * MEGABYTE
"""Unpacked. Eight minutes of Melee doubles take about 20 MB."""
_PACKINGS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    b"BZh9": bz2.open,
}
_CONTROLS = re.compile(r"[\x01-\x07\x0e-\x19]")
_NESTED = "it is read if it is named {} and is not inside another archive"
_UNREAD = {
    b"peppi.json\0": "it is a .slpp; peppi's `slp -f slippi -o X.slp X.slpp` gives the replay back",
    b"PK\3\4": "it is a zip archive; " + _NESTED.format(".zip"),
    b"7z\xbc\xaf": "it is a 7-Zip archive; " + _NESTED.format(".7z"),
    b"Rar!": "it is a RAR archive; unpack it first, as with `unrar x`",
    b"\x28\xb5\x2f\xfd": "it is packed with Zstandard; unpack it first, with `zstd -d`",
    b"\x04\x22\x4d\x18": "it is packed with LZ4; unpack it first, with `lz4 -d`",
    b"\xd0\xcf\x11\xe0": "it is an old or a locked Excel file; save it as .xlsx or .csv",
    container.MAGIC: "it is a ghost or a base",
}
"""What to do about each kind of file that is known, but is not read."""
_UNPACKING_ERRORS = (
    gzip.BadGzipFile, lzma.LZMAError, zlib.error, zipfile.BadZipFile, NotImplementedError,
    EOFError, UnicodeDecodeError,
)  # fmt: skip

Parser: TypeAlias = Callable[[Any, str], Recording]


class Reading(NamedTuple):
    """What a profile says of how its game's logs are read."""

    layout: Layout | None = None
    motion: Motion | None = None
    vitality: Vitality | None = None
    is_partial: bool = False
    """Whether what the layout leaves unsaid is to be guessed."""
    fields: tuple[str, ...] = ()
    """The profile's, for a log that it has no layout for."""

    @classmethod
    def of(cls, profile: Profile | None) -> Self:
        if profile is None:
            return cls()
        fields = tuple(name for name, _ in profile.fields)
        return cls(profile.log, profile.motion, profile.vitality, fields=fields)


def read_source(source: Source, reading: Reading) -> Recording:
    parse, content = _unpack(source)
    if parse is None:
        from sparring.formats.logs.reader import parse_table  # Polars is slow to import

        return parse_table(bytes(content), source.name, *reading)
    recording = parse(content, source.name)
    if (
        recording.game is None
        and len(recording.fighters) > 1
        and (reading.motion or "pad" in recording.fighters[0].inputs)
    ):
        fighters = (
            Tracker(reading.motion, reading.vitality).complete(f, recording.opponent_of(f.port))
            for f in recording.fighters
        )
        recording = replace(recording, fighters=tuple(fighters))
    return recording


def carried(source: Source) -> Source | FileError:
    """With its bytes, as they are packed."""
    try:
        with source.open() as stream:
            content = stream.read(MAX_RECORDING + 1)
    except _UNPACKING_ERRORS as error:
        return FileError(source.name, "damaged archive", str(error))
    except OSError as error:
        return unreadable(source.name, error)
    return (
        too_large(source.name, MAX_RECORDING)
        if len(content) > MAX_RECORDING
        else replace(source, content=content, scratch=None)
    )


def table_content(source: Source) -> bytes | None:
    """Unpacked, unless it is of a format that needs no layout."""
    parse, content = _unpack(source)
    return None if parse else bytes(content)


def _unpack(source: Source) -> tuple[Parser | None, Content]:
    try:
        with ExitStack() as streams:
            stream: Any = streams.enter_context(source.open())
            magic = stream.peek(8)
            for mark, unpack in _PACKINGS.items():
                if magic.startswith(mark):
                    stream = streams.enter_context(unpack(stream))
            return _read_stream(stream, source.name)
    except _UNPACKING_ERRORS as error:
        raise FileError(source.name, "damaged archive", str(error)) from error
    except OSError as error:
        raise unreadable(source.name, error) from error


def _read_stream(stream: Any, file: str) -> tuple[Parser | None, Content]:
    """Look at the head first, so that a video in a replay folder costs nothing."""
    head = stream.read(HEAD)
    parse = _parser_for(head, file)
    if (
        isinstance(stream, io.BufferedReader)
        and isinstance(stream.raw, io.FileIO)
        and stream.seekable()
    ):
        size = os.fstat(stream.fileno()).st_size
        if size > MAX_RECORDING:
            raise too_large(file, MAX_RECORDING)
        if parse is slippi.parse_replay and (mapped := map_file(stream, size)):
            return parse, mapped
        stream.seek(0)
        return parse, stream.read(size)
    content = io.BytesIO()
    content.write(head)
    try:
        while chunk := stream.read1(MEGABYTE):
            if content.tell() + len(chunk) > MAX_RECORDING:
                raise too_large(file, MAX_RECORDING)
            content.write(chunk)
    except EOFError:
        # A replay knows when it is cut off, and its whole frames are still good.
        if parse is not slippi.parse_replay:
            raise
    return parse, content.getvalue()


def _parser_for(head: bytes, file: str) -> Parser | None:
    """None for what may be a table."""
    if head.startswith(slippi.MAGIC):
        return slippi.parse_replay
    if head.startswith(container.MAGIC + match_file.KIND.encode()):
        return match_file.parse_match
    if battle_log.looks_like_log(head):
        return battle_log.parse_log
    if not head:
        raise FileError(file, "empty")
    if head.startswith(b"PAR1") or is_workbook(head):
        return None
    if advice := _advice_on(head, file):
        raise FileError(file, "not a recording", advice)
    if b"\0" in head and (not (text := decode(head)) or _CONTROLS.search(text)):
        raise FileError(file, "not a recording", "not a Slippi replay, a saved match or a log")
    return None


def _advice_on(head: bytes, file: str) -> str | None:
    if file.lower().endswith(".slpz"):  # its header has no mark of its own
        return "it is a compressed replay; `slpz -d FILE`, or `slpz -r -d FOLDER`, gives it back"
    if head.startswith(b"PK") and b"opendocument.spreadsheet" in head:
        return "it is an OpenDocument spreadsheet; save it as .xlsx or .csv"
    is_tar = head[257:262] == b"ustar"
    tar = "it is a tar archive; " + _NESTED.format(".tar or .tar.gz") if is_tar else None
    return next((advice for mark, advice in _UNREAD.items() if head.startswith(mark)), tar)
