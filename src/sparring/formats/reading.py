"""A source to a recording. Its bytes say how it is packed and what it is; its name does not."""

import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeAlias

from sparring.core import container
from sparring.core.errors import FileError
from sparring.core.files import (
    HEAD,
    MEGABYTE,
    AnyPath,
    Content,
    map_file,
    read_head,
    too_large,
    unreadable,
)
from sparring.core.recording import Recording
from sparring.formats import battle_log, match_file
from sparring.formats.slippi import reader as slippi
from sparring.formats.sources import Source

MAX_RECORDING = 256 * MEGABYTE
"""Unpacked. Eight minutes of Melee doubles take about 20 MB."""
_PACKINGS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\0": lzma.open}
_UNPACKING_ERRORS = (
    gzip.BadGzipFile, lzma.LZMAError, zlib.error, zipfile.BadZipFile, NotImplementedError,
    EOFError, UnicodeDecodeError,
)  # fmt: skip

Parser: TypeAlias = Callable[[Any, str], Recording]


def read_source(source: Source) -> Recording:
    try:
        with ExitStack() as streams:
            stream: Any = streams.enter_context(source.open())
            magic = stream.peek(8)
            for mark, unpack in _PACKINGS.items():
                if magic.startswith(mark):
                    stream = streams.enter_context(unpack(stream))
            parse, content = _read_stream(stream, source.name)
    except _UNPACKING_ERRORS as error:
        raise FileError(source.name, "damaged archive", str(error)) from error
    except OSError as error:
        raise unreadable(source.name, error) from error
    return parse(content, source.name)


def is_recording(path: AnyPath) -> bool:
    """Whether an unpacked recording is there already."""
    try:
        _parser_for(read_head(path), "")
    except FileError:
        return False
    return True


def _read_stream(stream: Any, file: str) -> tuple[Parser, Content]:
    """Look at the head first, so that a video in a replay folder costs nothing."""
    head = stream.read(HEAD)
    parse = _parser_for(head, file)
    if isinstance(stream, io.BufferedReader) and stream.seekable():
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


def _parser_for(head: bytes, file: str) -> Parser:
    if head.startswith(slippi.MAGIC):
        return slippi.parse_replay
    if head.startswith(container.MAGIC + match_file.KIND.encode()):
        return match_file.parse_match
    if battle_log.looks_like_log(head):
        return battle_log.parse_log
    if not head:
        raise FileError(file, "empty")
    if head.startswith(container.MAGIC):
        detail = "it is a ghost or a base"
    elif head.startswith(b"PK\3\4"):
        detail = "a zip archive is read if it is named .zip and is not inside another"
    else:
        detail = "not a Slippi replay, a saved match or a battle log"
    raise FileError(file, "not a recording", detail)
