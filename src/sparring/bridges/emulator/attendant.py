"""What keeps a console going with nobody there: it sets RAM, presses through menus and restarts."""

from typing import Literal

import numpy as np
from pydantic import Field

from sparring.bridges.emulator.console import Console
from sparring.bridges.emulator.ram_map import Conditions, cells_of
from sparring.game.program import Frozen
from sparring.profiles.schema.emulator import EmulatorTable, SetTable
from sparring.support.errors import SparringError


class Setup(Frozen):
    """What a run does beyond its profile and its keys. A movie keeps it, to play back the same."""

    format: Literal[1] = 1
    played: tuple[Literal[1, 2], ...] = ()
    """The ports that an agent or a person holds."""
    ram: tuple[tuple[int, int], ...] = Field(default=(), max_length=64)
    """Bytes to set, by address."""


class Attendant:
    def __init__(
        self, console: Console, table: EmulatorTable | None, setup: Setup, presses: bool = True
    ) -> None:
        """Without `presses`, the menus are left to a person or a movie."""
        self._console, self.played = console, setup.played
        self._start, self._restart = console.core.get_state(), table and table.restart
        writes = [w for w in (table.set if table else ()) if w.if_played in (None, *setup.played)]
        for address, value in setup.ram:
            if not (0 <= address < 2**32 and 0 <= value <= 255):
                raise SparringError(f"{address:#x}={value} is not an address and a byte")
            writes.append(SetTable(address=[address], value=value))
        self._writes = [
            (Conditions(console, "a `when`", write.when), cell, write.value)
            for write in writes
            for cell in cells_of(console, "a value to set", write)
        ]
        for _, cell, value in self._writes:
            if not np.iinfo(cell.kind).min <= value <= np.iinfo(cell.kind).max:
                raise SparringError(f"{value} does not fit at {cell.address:#x}; give a `width`")
        self._menus = [
            (Conditions(console, "a `when`", menu.when), console.script(menu.press), menu.pads)
            for menu in (table.menus if table and presses else ())
        ]
        self._menu: object = None
        self._frames = self._frames_in_menu = 0
        self._has_fought = False
        self.idle = 0
        """Frames since a fight was last on."""

    def attend(self, is_fighting: bool) -> list[int]:
        """Call it before each frame. It gives the keys that it holds on each pad."""
        self._frames += 1
        self.idle = 0 if is_fighting else self.idle + 1
        self._has_fought |= is_fighting
        if self._has_fought and self.idle == self._restart:
            self._console.restore(self._start)
            self._has_fought = False
        for conditions, cell, value in self._writes:
            if conditions.hold():
                self._console.memory.assign(*cell, value)
        pads = range(1, self._console.pads + 1)
        menu = None if is_fighting else next((m for m in self._menus if m[0].hold()), None)
        self._frames_in_menu = self._frames_in_menu + 1 if menu is self._menu else 0
        self._menu = menu
        # A movie's first frame can hold no keys.
        if menu is None or self._frames == 1:
            return [0 for _ in pads]
        _, script, pressed = menu
        return [script[self._frames_in_menu % len(script)] * (pad in pressed) for pad in pads]
