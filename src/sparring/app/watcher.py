"""Which files are in the folders, and which of them Slippi is still writing."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import watchfiles

from sparring.app.signals import Changes, Gate
from sparring.corpus.own_games import Stamp, files_in
from sparring.formats.slippi.beginning import Beginning, beginning_of, is_unfinished
from sparring.support.files import HEAD

_TICK = 0.4
_PLAYING, _WRITING, _FOLLOWED = 5, 20, 3600
"""Seconds since an unfinished replay last grew. Within the first, heavy work waits. Within the
second it is the game in progress, and is not read. Within the third, it may be only paused."""
_SECONDS_BETWEEN_LISTINGS = 60
"""Some drives never say that a file has changed."""


@dataclass
class _Unfinished:
    size: int
    grew: float
    has_grown: bool
    """Since the app began. A file that was only found half-written holds nothing up."""
    beginning: Beginning | None = None


class Watcher:
    """Tells `on_listing` of the files that are at rest, at first and after any change."""

    def __init__(
        self,
        folders: Callable[[], Sequence[Path]],
        on_listing: Callable[[dict[str, Stamp]], None],
        gate: Gate,
        changes: Changes,
    ) -> None:
        self._folders, self._on_listing = folders, on_listing
        self._gate, self._changes = gate, changes
        self._files: dict[str, Stamp] | None = None
        self._unfinished: dict[str, _Unfinished] = {}
        self.writing: dict[str, Beginning | None] = {}
        """The games in progress, the newest last."""
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        self._gate.set_playing(self, False)

    def _run(self) -> None:
        while not self._stop.is_set():
            present = self._present()
            self._list()
            due = 0.0  # a file may arrive before the watch is set up
            for touched in self._ticks(present):
                is_due = time.monotonic() > due
                if self._follow() or touched - {Path(p).name for p in self._unfinished} or is_due:
                    self._list()
                    due = time.monotonic() + _SECONDS_BETWEEN_LISTINGS
                if self._present() != present:
                    break

    def _present(self) -> list[Path]:
        return [folder for folder in self._folders() if os.path.isdir(folder)]  # noqa: PTH112

    def _ticks(self, folders: Sequence[Path]) -> Iterator[set[str]]:
        """The names of the files that were touched, a few times a second."""
        if folders:
            milliseconds = round(1000 * _TICK)
            batches = watchfiles.watch(
                *folders, watch_filter=None, debounce=milliseconds, step=100,
                rust_timeout=milliseconds, yield_on_timeout=True, stop_event=self._stop,
                ignore_permission_denied=True,
            )  # fmt: skip
            with suppress(OSError, RuntimeError):  # with no watch, the slow listings are left
                yield from ({Path(path).name for _, path in events} for events in batches)
        while not self._stop.wait(_TICK):
            yield set()

    def _list(self) -> None:
        files = {path: stamp for root in self._folders() for path, stamp in files_in(root)}
        for path, stamp in sorted(files.items() - (self._files or {}).items(), key=_time):
            is_recent = stamp.changed > time.time() - _FOLLOWED
            if is_recent and path.lower().endswith(".slp") and path not in self._unfinished:
                is_new = self._files is not None
                grew = min(stamp.changed, time.time())
                self._unfinished[path] = _Unfinished(stamp.size, grew, is_new)
        self._files = files
        self._follow()
        self._on_listing({path: s for path, s in files.items() if path not in self.writing})

    def _follow(self) -> bool:
        """Whether a game has begun or ended. Windows tells nobody that an open file has grown."""
        now, followed = time.time(), len(self._unfinished)
        for path, file in list(self._unfinished.items()):
            try:
                with Path(path).open("rb") as stream:
                    head, size = stream.read(HEAD), stream.seek(0, os.SEEK_END)
            except OSError:
                head = None
            if head is None or not is_unfinished(head) or file.grew < now - _FOLLOWED:
                del self._unfinished[path]
                continue
            if size != file.size:
                file.size, file.grew, file.has_grown = size, now, True
            file.beginning = file.beginning or beginning_of(head)
        files = self._unfinished.items()
        was_open = self._gate.is_open
        self._gate.set_playing(self, any(f.has_grown and f.grew > now - _PLAYING for _, f in files))
        earlier = self.writing
        self.writing = {path: f.beginning for path, f in files if f.grew > now - _WRITING}
        if self.writing != earlier or self._gate.is_open != was_open:
            self._changes.announce()
        return self.writing.keys() != earlier.keys() or len(self._unfinished) != followed


def _time(file: tuple[str, Stamp]) -> float:
    return file[1].changed
