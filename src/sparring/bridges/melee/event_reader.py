"""A live game's events to frames, with the very values that its replay will give."""

from struct import Struct
from typing import Any

import numpy as np

from sparring.bridges.melee.errors import DolphinError
from sparring.formats.slippi import events
from sparring.formats.slippi.columns import (
    ITEM_FIELDS,
    POST_FRAME_FIELDS,
    PRE_FRAME_FIELDS,
    Field,
)
from sparring.formats.slippi.game_start import GameStart
from sparring.formats.slippi.platforms import first_heights, platform_changes
from sparring.game.frame import Frame

_FIELDS = {
    events.PRE_FRAME: PRE_FRAME_FIELDS,
    events.POST_FRAME: POST_FRAME_FIELDS,
    events.ITEM: ITEM_FIELDS,
}
_WHOLE_NUMBERS = {1: "B", 2: "H", 4: "i"}
_FRAME_NUMBER = Struct(">xi")
_MENU = 0x3E
_SCENE, _SUDDEN_DEATH = slice(0x1A3, 0x1A5), b"\3\2"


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

    def values(self, data: bytes) -> dict[str, Any]:
        raw = self._unpack(data)
        return {
            name: int(raw[index] & flag != 0) if flag else raw[index]
            for name, index, flag in self._fields
        }


class EventReader:
    """libmelee adjusts some values, so its fields are not those that a ghost learned from."""

    def __init__(self) -> None:
        self.games_begun = self.games_ended = 0
        self.is_in_game = self.is_sudden_death = False
        self.of_game = bytearray()
        """The latest game's events, as its replay holds them."""
        self.version = "unknown"
        self._sizes: dict[int, int] = {}
        self._menu_size = 0
        self._platforms: list[float] = []
        self._layouts: dict[int, _Layout] = {}
        self._stage: str | None = None
        self._teams: dict[int, int] = {}
        self._whole: Frame | None = None
        self._clear()

    def take_frame(self) -> Frame | None:
        """The newest whole frame, once."""
        frame, self._whole = self._whole, None
        return frame

    def read_menu(self, data: bytes) -> bool:
        """Take a message from outside a game, and say whether it is a menu's event."""
        if data[0] == _MENU:
            self._menu_size = len(data)
        return data[0] == _MENU

    def read(self, data: bytes) -> bool:
        """Take one message of a game, and say whether the game may now be waiting for input.

        Dolphin never splits an event. In Sudden Death a menu's comes before each frame, and the
        game's table of sizes does not list it.
        """
        at, wants_input = 0, False
        while at < len(data):
            event = data[at]
            if event == events.EVENT_SIZES:
                self._read_sizes(data[at : at + 1 + data[at + 1]])
            size = self._menu_size if event == _MENU else self._sizes.get(event, 0)
            if not 0 < size <= len(data) - at:
                self._clear()
                return True
            if event != _MENU:
                self._read_event(data[at : at + size])
            wants_input |= event in (events.EVENT_SIZES, events.BOOKEND, _MENU)
            at += size
        return wants_input

    def _read_event(self, data: bytes) -> None:
        event = data[0]
        self.of_game += data
        if event in self._layouts:
            self._read_values(data)
        elif event == events.BOOKEND:
            self._end_frame(*_FRAME_NUMBER.unpack_from(data))
        elif event in events.PLATFORM_EVENTS and self._platforms:
            changes = platform_changes(np.frombuffer(data, np.uint8), np.zeros(1, np.intp))
            for side, (_, heights) in enumerate(changes):
                self._platforms[side] = heights.item() if len(heights) else self._platforms[side]
        elif event == events.GAME_START:
            self._begin_game(GameStart(data, None))
        elif event == events.GAME_END and self.is_in_game:
            self.games_ended += 1
            self.is_in_game = self.is_sudden_death = False

    def _read_sizes(self, table: bytes) -> None:
        self.of_game = bytearray()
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
        if events.BOOKEND not in self._sizes:
            raise DolphinError(f"this Slippi is too old ({start.version}): update it")
        self.games_begun += 1
        self.is_in_game, self.is_sudden_death = True, start.game_start[_SCENE] == _SUDDEN_DEATH
        self._stage, self.version = start.stage, start.version
        self._platforms = first_heights(start.stage, lambda event: self._sizes.get(event, 0))
        teams = {slot + 1: start.entrant(slot)["team"] for slot in range(events.PORTS)}
        self._teams = {port: team for port, team in teams.items() if team is not None}
        self._clear()

    def _read_values(self, data: bytes) -> None:
        event = data[0]
        values = self._layouts[event].values(data)
        if event == events.ITEM:
            if "owner" in values:
                values["owner"] = (values["owner"] + 1) & 0xFF  # index to port, -1 to nobody
            self._items.append(values)
            return
        port, is_follower = data[5] + 1, data[6]
        if is_follower:
            return
        if event == events.PRE_FRAME:
            self._inputs[port] = values
            return
        if "hitstun" in values and not values["in_hitstun"]:
            values["hitstun"] = 0.0  # in other states, the game keeps other things there
        self._fighters[port] = values | self._inputs.get(port, {})

    def _end_frame(self, number: int) -> None:
        for values in self._fighters.values() if self._platforms else ():
            values["platform_y"] = self._platforms[values["x"] < 0]
        teams = {port: team for port, team in self._teams.items() if port in self._fighters}
        self._whole = Frame(number, self._fighters, 1, self._stage, teams, self._items)
        self._clear()

    def _clear(self) -> None:
        self._fighters: dict[int, dict[str, Any]] = {}
        self._inputs: dict[int, dict[str, Any]] = {}
        self._items: list[dict[str, Any]] = []
