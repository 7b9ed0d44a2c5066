"""Real replays retold as other games, and written to a folder as Slippi's Dolphin writes them."""

import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

_LENGTH, _EVENTS = 11, 15
_SEED, _NAMES, _CODES = 0x13D, (0x1A5, 0x1F), (0x221, 0x0A)


def has_names(replay: bytes) -> bool:
    """Whether it is new enough to have connect codes in its Game Start."""
    start = _game_start(replay)
    return tuple(replay[start + 1 : start + 3]) >= (3, 9)


def codes_in(replay: bytes) -> list[str]:
    """By port, from the first."""
    fields = (replay[_game_start(replay) + _CODES[0] + _CODES[1] * n :][:10] for n in range(4))
    return [field.partition(b"\0")[0].decode("cp932").replace("\uff03", "#") for field in fields]


def retold(
    replay: bytes,
    seed: int,
    began: datetime,
    people: Mapping[str, tuple[str, str]] = {},
    most_bytes: int | None = None,
) -> bytes:
    """`people` gives a new connect code and name for an old code. `most_bytes` ends it early."""
    end = _EVENTS + int.from_bytes(replay[_LENGTH:_EVENTS], "big")
    raw, start = bytearray(replay[:end]), _game_start(replay)
    struct.pack_into(">I", raw, start + _SEED, seed)
    for port, old in enumerate(codes_in(replay)):
        for (offset, size), text in zip((_CODES, _NAMES), people.get(old, ()), strict=False):
            field = text.replace("#", "\uff03").encode("cp932")
            struct.pack_into(f"{size}s", raw, start + offset + size * port, field)
    if most_bytes:
        sizes = dict(struct.iter_unpack(">BH", raw[_EVENTS + 2 : start]))
        while start < min(most_bytes, end):
            start += 1 + sizes[raw[start]]
        del raw[start:]
    struct.pack_into(">I", raw, _LENGTH, len(raw) - _EVENTS)
    stamp = f"{began.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}".encode()
    return bytes(raw) + b"U\x08metadata{U\x07startAtSU" + bytes([len(stamp)]) + stamp + b"}}"


def _game_start(replay: bytes) -> int:
    return _EVENTS + 1 + replay[_EVENTS + 1]


def place_of(folder: Path, began: datetime) -> Path:
    (month := folder / f"{began:%Y-%m}").mkdir(parents=True, exist_ok=True)
    return month / f"Game_{began:%Y%m%dT%H%M%S}.slp"


class GameInProgress:
    def __init__(self, file: BinaryIO, replay: bytes) -> None:
        self._file, self._replay = file, replay
        file.write(replay[:_LENGTH] + bytes(4))

    def go_on(self, size: int = 2000) -> None:
        self._file.write(self._replay[self._file.tell() :][:size])


@contextmanager
def playing(path: Path, replay: bytes) -> Iterator[GameInProgress]:
    """Its length is 0 until the block ends. Then come the rest, the metadata and the length."""
    with path.open("wb", buffering=0) as file:
        yield (game := GameInProgress(file, replay))
        game.go_on(len(replay))
        file.seek(_LENGTH)
        file.write(replay[_LENGTH:_EVENTS])
