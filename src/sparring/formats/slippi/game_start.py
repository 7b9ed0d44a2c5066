"""Who played, where and when: a replay's Game Start event and its metadata."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypedDict

from sparring.formats.slippi import ubjson
from sparring.formats.slippi.names import stage_name
from sparring.support.text import STRAIGHT_QUOTES

SMALLEST_GAME_START = 0x141
PLAYED_BY = "playedBy"
"""In a player's metadata, the program that held the controller. Sparring marks its ghosts so."""
_METADATA_KEY = b"U\x08metadata"
_MAX_METADATA = 2**16
_HUMAN, _COUNTS_DOWN = 0, 2
_SOLO_STAGES = range(33, 286)
"""Those of Target Test, Adventure, the Home-Run Contest and the like. Mods add theirs above."""


class Entrant(TypedDict):
    code: str | None
    name: str | None
    tag: str | None
    team: int | None
    cpu: bool


def parse_metadata(tail: bytes) -> Any:
    """The metadata that follows the events. Raises ValueError if it is there but unreadable."""
    if not tail.startswith(_METADATA_KEY):
        return None
    return ubjson.parse(tail[len(_METADATA_KEY) : _MAX_METADATA])


@dataclass(frozen=True)
class GameStart:
    game_start: bytes
    metadata: Any

    @property
    def version(self) -> str:
        return ".".join(map(str, self.game_start[1:4]))

    @property
    def stage(self) -> str:
        return stage_name(self._stage_id)

    @property
    def is_match(self) -> bool:
        return self._stage_id not in _SOLO_STAGES

    @property
    def _stage_id(self) -> int:
        return int.from_bytes(self.game_start[0x13:0x15], "big")

    @property
    def seed(self) -> bytes:
        """The random seed, on which both machines of an online match agree."""
        return self.game_start[0x13D:0x141]

    @property
    def timer(self) -> int:
        counts_down = self.game_start[0x05] & 3 == _COUNTS_DOWN
        return int.from_bytes(self.game_start[0x15:0x19], "big") if counts_down else 0

    @property
    def date(self) -> str | None:
        return self._metadata_text("startAt")

    def entrant(self, index: int) -> Entrant:
        block = 0x65 + 0x24 * index
        names = "players", str(index), "names"
        is_ghost = self._metadata_text("players", str(index), PLAYED_BY) is not None
        is_teams = self.game_start[0x0D]
        return {
            "code": self._text(0x221, 0x0A, index) or self._metadata_text(*names, "code"),
            "name": self._text(0x1A5, 0x1F, index) or self._metadata_text(*names, "netplay"),
            "tag": self._text(0x161, 0x10, index),
            "team": self.game_start[block + 9] if is_teams else None,
            "cpu": is_ghost or self.game_start[block + 1] != _HUMAN,
        }

    def _text(self, offset: int, size: int, index: int) -> str | None:
        start = offset + size * index
        text = self.game_start[start : start + size].partition(b"\0")[0]
        return _tidy(text.decode("cp932", "replace")) if text else None

    def _metadata_text(self, *keys: str) -> str | None:
        value = self.metadata
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return _tidy(value[:100]) if isinstance(value, str) else None


@lru_cache(maxsize=256)
def _tidy(text: str) -> str | None:
    """Melee writes Latin letters and # at full width, and curls its quotes. Nobody types those."""
    text = unicodedata.normalize("NFKC", text).translate(STRAIGHT_QUOTES)
    return text.strip("\0").strip() or None
