"""Where lines come from: a pair of streams, or one connection after another on loopback."""

import socket
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from sparring.bridges.serve.protocol import MAX_LINE
from sparring.bridges.serve.session import Session
from sparring.support.errors import SparringError
from sparring.support.listener import Listener

LOOPBACK = "127.0.0.1"
_WAKE_SECONDS = 0.5
"""Windows delivers Ctrl-C only between calls."""


def converse(session: Session, lines: BinaryIO, replies: BinaryIO) -> None:
    """Until either side is closed. The match that is under way then ends."""
    try:
        with suppress(ConnectionError):
            for line in _read_lines(lines):
                if reply := session.answer(line):
                    replies.write(reply)
                    replies.flush()
    finally:
        session.hang_up()


def listen_on(port: int, session: Session, once: bool, listener: Listener) -> None:
    try:
        server = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise SparringError(f"cannot listen on port {port}: {cause}") from error
    with server:
        server.settimeout(_WAKE_SECONDS)
        listener.note(f"Listening on {LOOPBACK}:{server.getsockname()[1]}")
        while True:
            try:
                connection, _ = server.accept()
            except (TimeoutError, ConnectionError):
                continue
            # Closing the stream flushes it, which fails too if the game has gone.
            with suppress(ConnectionError), connection, connection.makefile("rwb") as stream:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                converse(session, stream, stream)  # type: ignore[arg-type]
            if once:
                return


def _read_lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept to show that it is."""
    most = MAX_LINE + len(b"\r\n")
    while line := stream.readline(most):
        rest = line
        while len(rest) == most and not rest.endswith(b"\n"):
            rest = stream.readline(most)
        yield line
