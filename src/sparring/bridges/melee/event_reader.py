"""A live game's events to frames, with the very values that its replay will give."""

from struct import Struct
from typing import Any

from sparring.formats.slippi import events
from sparring.formats.slippi.columns import (
    ITEM_FIELDS,
    POST_FRAME_FIELDS,
    PRE_FRAME_FIELDS,
    Field,
)
from sparring.formats.slippi.game_start import GameStart
from sparring.game.frame import Frame

_FIELDS = {
    events.PRE_FRAME: PRE_FRAME_FIELDS,
    events.POST_FRAME: POST_FRAME_FIELDS,
    events.ITEM: ITEM_FIELDS,
}
_WHOLE_NUMBERS = {1: "B", 2: "H", 4: "i"}
_FRAME_NUMBER = Struct(">xi")


class _Layout:
    """Unpacks the fields that an event of one size holds."""

    def __init__(self, fields: tuple[Field, ...], size: int) -> None:
        known = [field for field in fields if field.offset + field.size <= size]
        places = {field.offset: field for field in sorted(known, key=lambda field: field.offset)}
        codes, end = ">", 0
        for offset, field in places.items():
            codes += f"{offset - end}x{'f' if field.is_float else _WHOLE_NUMBERS[field.size]}"
            end = offset + field.size
        self._unpack = Struct(codes).unpack_from
        self._fields = [(f.name, list(places).index(f.offset), f.flag) for f in known]

    def values(self, data: bytes, at: int) -> dict[str, Any]:
        raw = self._unpack(data, at)
        return {
            name: int(raw[index] & flag != 0) if flag else raw[index]
            for name, index, flag in self._fields
        }


class EventReader:
    """libmelee adjusts some values, so its fields are not those that a ghost learned from."""

    def __init__(self) -> None:
        self.games_begun = self.games_ended = 0
        self.is_in_game = False
        self._sizes: dict[int, int] = {}
        self._layouts: dict[int, _Layout] = {}
        self._stage: str | None = None
        self._teams: dict[int, int] = {}
        self._whole: Frame | None = None
        self._clear()

    def take_frame(self) -> Frame | None:
        """The newest whole frame, once."""
        frame, self._whole = self._whole, None
        return frame

    def read(self, data: bytes) -> bool:
        """Take one message, and say whether the game may now be waiting for input.

        Dolphin never splits an event. It can slip in a menu's, whose size is unknown, and the
        rest of that frame is then lost.
        """
        at = event = 0
        while at < len(data):
            event = data[at]
            if event == events.EVENT_SIZES:
                self._read_sizes(data[at : at + 1 + data[at + 1]])
            size = self._sizes.get(event, 0)
            if not 0 < size <= len(data) - at:
                self._clear()
                return True
            if event in self._layouts:
                self._read_values(event, data, at)
            elif event == events.BOOKEND:
                self._end_frame(*_FRAME_NUMBER.unpack_from(data, at))
            elif event == events.GAME_START:
                self._begin_game(GameStart(data[at : at + size], None))
            elif event == events.GAME_END and self.is_in_game:
                self.games_ended += 1
                self.is_in_game = False
            at += size
        return event == events.BOOKEND

    def _read_sizes(self, table: bytes) -> None:
        self._sizes = {events.EVENT_SIZES: len(table)} | {
            table[at]: 1 + int.from_bytes(table[at + 1 : at + 3], "big")
            for at in range(2, len(table) - 2, 3)
        }
        self._layouts = {
            event: _Layout(fields, self._sizes[event])
            for event, fields in _FIELDS.items()
            if event in self._sizes
        }

    def _begin_game(self, start: GameStart) -> None:
        self.games_begun += 1
        self.is_in_game = True
        self._stage = start.stage
        teams = {slot + 1: start.entrant(slot)["team"] for slot in range(events.PORTS)}
        self._teams = {port: team for port, team in teams.items() if team is not None}
        self._clear()

    def _read_values(self, event: int, data: bytes, at: int) -> None:
        values = self._layouts[event].values(data, at)
        if event == events.ITEM:
            if "owner" in values:
                values["owner"] = (values["owner"] + 1) & 0xFF  # index to port, -1 to nobody
            self._items.append(values)
            return
        port, is_follower = data[at + 5] + 1, data[at + 6]
        if is_follower:
            return
        if event == events.PRE_FRAME:
            self._inputs[port] = values
            return
        if "hitstun" in values and not values["in_hitstun"]:
            values["hitstun"] = 0.0  # in other states, the game keeps other things there
        self._fighters[port] = values | self._inputs.get(port, {})

    def _end_frame(self, number: int) -> None:
        teams = {port: team for port, team in self._teams.items() if port in self._fighters}
        self._whole = Frame(number, self._fighters, 1, self._stage, teams, self._items)
        self._clear()

    def _clear(self) -> None:
        self._fighters: dict[int, dict[str, Any]] = {}
        self._inputs: dict[int, dict[str, Any]] = {}
        self._items: list[dict[str, Any]] = []
