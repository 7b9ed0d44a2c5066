"""What a replay says as its game begins, before any frame is written."""

from contextlib import suppress
from typing import NamedTuple

from sparring.formats.slippi import events
from sparring.formats.slippi.game_start import GameStart
from sparring.formats.slippi.reader import MAGIC, event_sizes
from sparring.game.entrant import Entrant
from sparring.support.errors import FileError

_UNFINISHED = MAGIC + bytes(4)
_PLAYERS, _PLAYER_SIZE, _EMPTY = 0x65, 0x24, 3
_SELECTABLE = (
    "falcon", "donkey_kong", "fox", "game_and_watch", "kirby", "bowser", "link", "luigi", "mario",
    "marth", "mewtwo", "ness", "peach", "pikachu", "ice_climbers", "jigglypuff", "samus", "yoshi",
    "zelda", "sheik", "falco", "young_link", "dr_mario", "roy", "pichu", "ganondorf",
)  # fmt: skip
"""As the character select screen numbers them."""


class Beginning(NamedTuple):
    stage: str
    starters: tuple[Entrant, ...]


def is_unfinished(head: bytes) -> bool:
    """Slippi fills in the length only when the game ends."""
    return _UNFINISHED.startswith(head[: len(_UNFINISHED)])


def beginning_of(head: bytes) -> Beginning | None:
    """None until the whole Game Start event is there."""
    with suppress(FileError):
        sizes, start = event_sizes(head, "")
        event = head[start : start + sizes[events.GAME_START]]
        if len(event) == sizes[events.GAME_START] and event[0] == events.GAME_START:
            setup = GameStart(event, None)
            starters = (_starter(setup, slot) for slot in range(events.PORTS))
            return Beginning(setup.stage, tuple(filter(None, starters)))
    return None


def _starter(setup: GameStart, slot: int) -> Entrant | None:
    number, kind = setup.game_start[_PLAYERS + _PLAYER_SIZE * slot :][:2]
    if kind == _EMPTY:
        return None
    who, character = setup.entrant(slot), dict(enumerate(_SELECTABLE)).get(number)
    return Entrant(slot + 1, character, who["code"], who["name"], who["tag"], who["cpu"])
