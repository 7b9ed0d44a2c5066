"""Between a console and an agent: RAM to fields, and inputs to buttons."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sparring.bridges.emulator.console import Console
from sparring.game.agent import FIRST_BUTTON
from sparring.game.layout import WAYS
from sparring.profiles.schema.emulator import ConditionTable, EmulatorTable, PlaceTable
from sparring.support.errors import SparringError
from sparring.support.text import suggestion


class Cell(NamedTuple):
    """A number in RAM."""

    address: int
    kind: str
    """Its type, as NumPy and the emulator spell it."""


def cells_of(console: Console, name: str, place: PlaceTable) -> list[Cell]:
    """One for each address, checked to lie in this console's RAM."""
    blocks = {start: len(block) for start, block in console.ram().items()}
    for address in place.address:
        if not any(
            start <= address <= start + size - place.width for start, size in blocks.items()
        ):
            known = ", ".join(f"{at:#x} to {at + size - 1:#x}" for at, size in blocks.items())
            raise SparringError(f"{name} is at {address:#x}, but this console's RAM is at {known}")
    order = "|" if place.width == 1 else "<" if place.order == "little" else ">"
    kind = f"{order}{'i' if place.signed else 'u'}{place.width}"
    return [Cell(address, kind) for address in place.address]


class Conditions:
    def __init__(self, console: Console, name: str, tables: Sequence[ConditionTable]) -> None:
        self._console = console
        self._tests = [
            (cell, table.scale, table.offset, min(table.between), max(table.between))
            for table in tables
            for cell in cells_of(console, name, table)
        ]

    def hold(self) -> bool:
        read = self._console.memory.extract
        return all(
            low <= read(*cell) * scale + offset <= high
            for cell, scale, offset, low, high in self._tests
        )


class Wiring:
    def __init__(self, console: Console, table: EmulatorTable) -> None:
        self._console = console
        bits = {way: 1 << at for at, way in enumerate(WAYS)}
        bits |= {name: FIRST_BUTTON << at for at, name in enumerate(table.buttons)}
        self._keys = [
            (bit, console.key(table.buttons.get(name, name))) for name, bit in bits.items()
        ]
        cells = {n: cells_of(console, f"the profile's {n}", ram) for n, ram in table.ram.items()}
        self._reads = [
            [(name, *cells[name][side], ram.scale, ram.offset) for name, ram in table.ram.items()]
            for side in (0, -1)
        ]
        self.fighting = Conditions(console, "the profile's fighting", table.fighting)
        self._pad_cells: dict[int, Cell] = {}
        if pad := table.pad:
            for name in sorted(pad.bits.keys() - bits.keys()):
                problem = f"{name!r} is neither a direction nor one of its buttons"
                raise SparringError(f"in the profile's pad, {problem}{suggestion(name, bits)}")
            # A lone address is the second fighter's, whom the game plays.
            found = cells_of(console, "the profile's pad", pad)
            self._pad_cells = dict(zip((2, 1), reversed(found), strict=False))
            self._masks = [(bits[name], mask) for name, mask in pad.bits.items()]
            self._flip = -1 if pad.inverted else 0

    def fighters(self) -> list[dict[str, float]]:
        read, is_on = self._console.memory.extract, self.fighting.hold()
        sides = [
            {name: read(at, kind) * scale + offset for name, at, kind, scale, offset in reads}
            for reads in self._reads
        ]
        for fighter in sides:
            fighter["fighting"], fighter["state"] = int(is_on), int(fighter.get("state", 0))
            if "facing" in fighter:
                fighter["facing"] = 1 if fighter["facing"] > 0 else -1
            if "projectile_x" in fighter:
                fighter.setdefault("projectiles", int(fighter["projectile_x"] != 0))
        return sides

    def keys(self, pads: Sequence[int]) -> list[int]:
        return [sum(key for bit, key in self._keys if pad & bit) for pad in pads]

    def pads(self, keys: Sequence[int], played: Collection[int]) -> list[int]:
        """What each fighter's pad holds. For a port that nobody plays, RAM may say."""
        pads = [sum(bit for bit, key in self._keys if held & key) for held in (*keys, 0)[:2]]
        for port, cell in self._pad_cells.items():
            if port not in played:
                held = self._console.memory.extract(*cell) ^ self._flip
                pads[port - 1] = sum(bit for bit, mask in self._masks if held & mask)
        return pads
