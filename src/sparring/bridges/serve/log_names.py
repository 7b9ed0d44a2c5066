"""A line that uses the names of the game's own log, put into the profile's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from sparring.game.layout import Layout, scaled_axis

_DEEPEST = 12
_PART = re.compile(r"([^&=]*)(?:([&=])(.*))?", re.DOTALL)
_UNPRESSED = ("", "0", "0.0", "false", "no", "none", "nan")


class LogNames:
    """`p1_pos_x` is known by that name, and as `pos_x` within a fighter's own object."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._fields = {field: _spellings(sides) for field, sides in layout.columns}
        self._inputs = {button: _spellings(sides) for button, sides in layout.inputs}
        self._axes = {axis: _spellings(sides) for axis, sides in layout.axes}
        count = max((len(sides) for _, sides in layout.columns), default=0)
        self._ports = layout.ports or tuple(range(1, count + 1))

    def translated(self, message: Mapping[str, Any]) -> dict[str, Any]:
        """It may be a whole row of a log that has one for each frame."""
        row = {} if "fighters" in message or self._layout.port else dict(_flat(message))
        fighters = message.get("fighters")
        if any(sides[0][0] in row for sides in self._fields.values()):
            fighters = {str(port): self._fighter(row, port) for port in self._ports}
        elif isinstance(fighters, dict):
            fighters = {
                port: {**own, **self._fighter(dict(_flat(own)), int(port))}
                if isinstance(own, dict) and port in map(str, range(1, 9))
                else own
                for port, own in fighters.items()
            }
        else:
            return dict(message)
        number = {"frame": row[self._layout.frame]} if self._layout.frame in row else {}
        return {**number, **message, "fighters": fighters}

    def _fighter(self, given: Mapping[str, Any], port: int) -> dict[str, Any]:
        side = self._ports.index(port) if port in self._ports else 0

        def cells(table: Mapping[str, Sequence[Sequence[str]]]) -> dict[str, Any]:
            found = ((key, _cell(given, sides[side % len(sides)])) for key, sides in table.items())
            return {key: cell for key, cell in found if cell is not None}

        values, pressed = cells(self._fields), cells(self._inputs)
        if values.get("facing") not in (None, ""):
            from sparring.formats.logs.facing import facing_of  # Polars is slow to import

            values["facing"] = facing_of(values["facing"], self._layout.faces_right)
        if "pad" in pressed:
            values["pad"] = pressed["pad"]
        elif pressed:
            values["buttons"] = [b for b, c in pressed.items() if str(c).lower() not in _UNPRESSED]
        ranges = {axis: ends for axis, *ends in self._layout.ranges}
        for axis, cell in cells(self._axes).items():
            is_scaled = axis in ranges and isinstance(cell, int | float)
            values[axis] = scaled_axis(axis, cell, *ranges[axis]) if is_scaled else cell
        return values


def _spellings(sides: Sequence[str]) -> list[list[str]]:
    """For each fighter: its column, and what is left of that without the fighter's mark."""
    logged = [name for name in sides if name]
    ending = _shared_start([name[::-1] for name in logged])[::-1].lstrip("_. ")
    start = re.sub(r"([_. ]p?)?$", "", _shared_start(logged), count=1, flags=re.IGNORECASE)
    return [[name, max(ending, start, key=len)] if name else [] for name in sides]


def _shared_start(names: Sequence[str]) -> str:
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in columns)


def _cell(given: Mapping[str, Any], spellings: Sequence[str]) -> Any:
    """A spelling may name a part of a cell, as `keys&4`, `keys&jump` and `action=1|7` do."""
    for spelling in spellings:
        if spelling in given:
            return given[spelling]
        name, sign, part = _PART.findall(spelling)[0]
        if sign and name in given:
            text = str(given[name]).lower().removesuffix(".0")
            if sign == "=":
                return text in part.lower().split("|")
            if part.isdecimal():
                return text.isdecimal() and len(text) < 20 and int(text) & int(part) != 0
            return part.lower() in re.findall(r"\w+", text)
    return None


def _flat(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """With the names that a JSON log's columns get, such as `players.2.hp`."""
    if isinstance(value, dict | list) and depth < _DEEPEST:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flat(inner, f"{name}.{key}" if depth else str(key), depth + 1)
    else:
        yield name, value
