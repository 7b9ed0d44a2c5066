"""The index: results of earlier runs, in an SQLite file in the user's cache folder.

A key covers everything that its result depends on, so a row is never wrong, only unused. Any
trouble with the file counts as a miss, and the work is done again.
"""

import hashlib
import os
import sqlite3
import stat
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from sparring.support.change_time import change_time
from sparring.support.files import MEGABYTE

MAX_INDEX = 512 * MEGABYTE
"""Past this, the rows that have gone unused for longest are dropped."""
_MAX_ROW = 16 * MEGABYTE
_FILE = "index-1.sqlite"
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB);
CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, hour INTEGER, size INTEGER);
"""
_ROW_OVERHEAD = 150
_BUSY_SECONDS = 2
_BUSY_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_WRITE_BYTES = 4 * MEGABYTE
_QUICK_TO_CHECK = 2 * MEGABYTE
_KEYS_A_QUERY, _ROWS_A_QUERY = 500, 32
_SECOND = 10**9
_TICK, _FAT_TICK = _SECOND // 50, 2 * _SECOND
_LIBRARIES = ("chardet", "fastexcel", "numba", "numpy", "polars", "py7zr", "pydantic")


def index_path() -> Path | None:
    """`SPARRING_CACHE` names another folder for it, or is `off`."""
    chosen = os.environ.get("SPARRING_CACHE")
    if chosen and chosen.lower() in ("off", "0", "no", "false", "none"):
        return None
    return Path(chosen or platformdirs.user_cache_dir("sparring", False), _FILE)


def file_stamp(path: Path) -> str | None:
    """Differs after any change to the file. None for a pipe, or where that cannot be promised."""
    try:
        facts = path.stat()
    except OSError:
        return None
    times = facts.st_mtime_ns, change_time(path, facts)
    # A second write within one tick of the file system's clock would leave the same times.
    is_fresh = any(abs(time.time_ns() - t) <= (_TICK if t % _SECOND else _FAT_TICK) for t in times)
    if is_fresh or not stat.S_ISREG(facts.st_mode):
        return None
    return f"{facts.st_dev} {facts.st_ino} {facts.st_size} {times}"


@cache
def _code_digest() -> bytes:
    """Of Sparring's own code and data, and the versions of Python and of the libraries."""
    from importlib import metadata

    found, package = hashlib.sha256(sys.version.encode()), Path(__file__).parents[1]
    for folder, children, names in os.walk(package):
        children[:] = sorted(set(children) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith((".py", ".toml")):
                found.update(name.encode() + Path(folder, name).read_bytes())
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found.update(metadata.version(library).encode())
    return found.digest()


class Index:
    """The file is opened on first use, and again on any use after `close`."""

    def __init__(self) -> None:
        self._path = index_path()
        self._connection: sqlite3.Connection | None = None
        self._unwritten: dict[bytes, bytes] = {}
        self._unwritten_bytes = 0
        self._used: list[bytes] = []
        self._was_rebuilt = self._is_suspect = False

    @property
    def is_on(self) -> bool:
        return self._path is not None

    def keys(self, purpose: bytes, subjects: Sequence[str | None]) -> list[bytes | None]:
        """The key of one piece of work on each subject, for this Sparring in this time zone."""
        zone = os.environ.get("TZ"), time.tzname, time.timezone, time.altzone
        prefix = _code_digest() + repr(zone).encode() + purpose
        return [
            None if subject is None else hashlib.sha256(prefix + ascii(subject).encode()).digest()
            for subject in subjects
        ]

    def holding(self, keys: Sequence[bytes | None]) -> set[bytes]:
        """Those of `keys` that have a row now."""
        wanted, found = [key for key in keys if key], set[bytes]()
        for start in range(0, len(wanted), _KEYS_A_QUERY):
            some = wanted[start : start + _KEYS_A_QUERY]
            query = f"SELECT key, hour FROM uses WHERE key IN ({','.join('?' * len(some))})"
            with self._guarded():
                for key, hour in self._execute(query, some):
                    found.add(key)
                    if hour != _hour():
                        self._used.append(key)
        return found

    def values(self, keys: Sequence[bytes]) -> Iterator[bytes | None]:
        """Each key's, or None. A query locks the file, which takes longer than reading a row."""
        for start in range(0, len(keys), _ROWS_A_QUERY):
            some, rows = keys[start : start + _ROWS_A_QUERY], {}
            query = f"SELECT key, value FROM results WHERE key IN ({','.join('?' * len(some))})"
            with self._guarded():
                rows = dict(self._execute(query, some))
            for key in some:
                value = _unpacked(key, rows.get(key, b""))
                self._is_suspect |= value is None
                yield value

    def put(self, key: bytes, row: bytes) -> None:
        """`row` is from `packed`, which a worker may have called."""
        self._unwritten[key] = row
        self._unwritten_bytes += len(row)
        if self._unwritten_bytes >= _WRITE_BYTES:
            self.flush()

    def flush(self) -> None:
        """One short transaction, so that another run never waits for long."""
        rows, used, hour = self._unwritten, self._used, _hour()
        self._unwritten, self._used, self._unwritten_bytes = {}, [], 0
        if not (rows or used):
            return
        with self._guarded():
            if connection := self._connect():
                if self._is_suspect or _size(connection) <= _QUICK_TO_CHECK:
                    self._is_suspect = False
                    _check(connection)
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    connection.executemany("REPLACE INTO results VALUES (?, ?)", rows.items())
                    connection.executemany(
                        "REPLACE INTO uses VALUES (?, ?, ?)",
                        ((key, hour, len(row) + _ROW_OVERHEAD) for key, row in rows.items()),
                    )
                    connection.executemany(
                        "UPDATE uses SET hour = ? WHERE key = ?", ((hour, key) for key in used)
                    )
                    _evict(connection)

    def close(self) -> None:
        self.flush()
        self._disconnect()

    def _execute(self, query: str, values: Sequence[bytes]) -> list[Any]:
        connection = self._connect()
        return connection.execute(query, values).fetchall() if connection else []

    def _connect(self) -> sqlite3.Connection | None:
        if self._connection is None and self._path is not None:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)  # it holds people's names
            self._connection = sqlite3.connect(
                self._path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            # Waiting for the disk would take longer than a game's work, and damage is only a miss.
            self._connection.execute("PRAGMA synchronous = OFF")
            if not self._connection.execute("PRAGMA table_info(uses)").fetchall():
                self._connection.executescript(_SCHEMA)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """A damaged file is started afresh, once. After any other trouble, the run does without."""
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError, MemoryError) as error:
            self._disconnect()
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            is_damage = not isinstance(error, OSError) and code not in _BUSY_CODES
            if is_damage and self._path and not self._was_rebuilt:
                self._was_rebuilt = True
                with suppress(OSError):
                    self._path.unlink()
            else:
                self._path = None


def packed(key: bytes, content: bytes, compress: bool = True) -> bytes | None:
    """A row for `Index.put`, unless it is too large to keep. It has a checksum either way."""
    return zlib.compress(key + content, int(compress)) if len(content) < _MAX_ROW else None


def _unpacked(key: bytes, row: bytes) -> bytes | None:
    """SQLite does not notice a changed byte. The key is there so as to be checksummed."""
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(row, _MAX_ROW + len(key))
    except (zlib.error, TypeError):
        return None
    return content[len(key) :] if unpacker.eof and content.startswith(key) else None


def _hour() -> int:
    return int(time.time() // 3600)


def _size(connection: sqlite3.Connection) -> int:
    (pages,), (page_size,) = (
        connection.execute(f"PRAGMA {name}").fetchone() for name in ("page_count", "page_size")
    )
    return int(pages * page_size)


def _check(connection: sqlite3.Connection) -> None:
    """A tree with a key out of order raises no error, and each new row in it can hide others."""
    if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise sqlite3.DatabaseError


def _evict(connection: sqlite3.Connection) -> None:
    """Down to four fifths of the limit, so that it is not needed again at the next write."""
    if (size := _size(connection)) <= MAX_INDEX:
        return
    (total,) = connection.execute("SELECT total(size) FROM uses").fetchone()
    share = 0.8 * MAX_INDEX / size
    connection.execute(
        "DELETE FROM uses WHERE key IN (SELECT key FROM "
        "(SELECT key, sum(size) OVER (ORDER BY hour DESC, key) AS kept FROM uses) WHERE kept > ?)",
        (share * total,),
    )
    connection.execute("DELETE FROM results WHERE key NOT IN (SELECT key FROM uses)")
