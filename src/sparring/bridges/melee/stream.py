"""The messages that Dolphin sends to a spectator.

A thread takes them, as Dolphin drops a spectator who does not answer for some seconds. libmelee's
own client uses a process, which on Windows and macOS would run the caller's script a second time.
"""

import json
import socket
from contextlib import suppress
from queue import Empty, SimpleQueue
from select import select
from threading import Event, Thread
from typing import Any, TypeAlias

import enet

Message: TypeAlias = dict[str, Any]
_LOOPBACK = "127.0.0.1"
_GREETING = json.dumps({"type": "connect_request", "cursor": 0}).encode()
_CLOSED: Message = {"type": "end_game", "dolphin_closed": True}
_SERVICE_SECONDS = 0.05


def free_port() -> int:
    """The usual one may belong to another Dolphin, in the middle of an online game."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind((_LOOPBACK, 0))
        return int(probe.getsockname()[1])


class Stream:
    def __init__(self, port: int) -> None:
        self.is_connected = False
        self._address = enet.Address(_LOOPBACK.encode(), port)
        self._batches, self._closing = SimpleQueue[list[Message]](), Event()
        self._thread = Thread(target=self._listen, daemon=True)
        self._thread.start()

    def receive(self, seconds: float) -> list[Message]:
        """All that has come, after waiting so long for the first."""
        try:
            messages = self._batches.get(timeout=seconds)
        except Empty:
            return []
        while not self._batches.empty():
            messages += self._batches.get()
        return messages

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _listen(self) -> None:
        try:
            host = enet.Host(enet.Address(_LOOPBACK.encode(), 0), 1, 0, 0)
            host.connect(self._address, 1)
            while not self._closing.is_set():
                if batch := self._take(host):
                    self._batches.put(batch)
                # Not in `service`, which keeps the interpreter's lock while it waits.
                select([host.socket.fileno()], [], [], _SERVICE_SECONDS)
        finally:
            self._batches.put([_CLOSED])

    def _take(self, host: enet.Host) -> list[Message]:
        batch = []
        with suppress(OSError):  # Windows reports each packet that nobody was there to take
            while (event := host.service(0)).type != enet.EVENT_TYPE_NONE:
                if event.type == enet.EVENT_TYPE_CONNECT:
                    event.peer.send(0, enet.Packet(_GREETING, enet.PACKET_FLAG_RELIABLE))
                    self.is_connected = True
                elif event.type == enet.EVENT_TYPE_RECEIVE:
                    batch += [json.loads(event.packet.data)] if event.packet.data else []
                elif self.is_connected:
                    batch.append(_CLOSED)
                else:  # Dolphin is slow to start
                    host.connect(self._address, 1)
        return batch
