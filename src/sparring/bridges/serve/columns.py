"""What a line may say of a fighter or a projectile, and how it becomes a frame's values."""

import json
import re
from collections.abc import Collection, Mapping
from math import isnan
from typing import Any

from sparring.alpha.game import NAME as ALPHA_FIGHTER
from sparring.alpha.state import MATCH_SEEN, SEEN
from sparring.formats.slippi.columns import ITEM_FIELDS, POST_FRAME_FIELDS
from sparring.game.controller import Controller
from sparring.game.input import Input
from sparring.game.layout import number_of
from sparring.game.program import LARGEST
from sparring.profiles.profile import ANY_CHARACTER, Profile
from sparring.support.errors import SparringError
from sparring.support.text import fold_words

_BUILT_IN_COLUMNS = {
    ALPHA_FIGHTER: (*SEEN, *MATCH_SEEN),
    "melee": tuple(field.name for field in POST_FRAME_FIELDS),
}
_PROJECTILE_COLUMNS = {"z", *(field.name for field in ITEM_FIELDS)}


class BadLineError(SparringError):
    """The line is answered with this message, and is otherwise as if it had not been sent."""


def shown(value: Any) -> str:
    """Enough of a value to recognise it in a message."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:37] + "..."


def expect(value: Any, kind: type, place: str, words: str) -> Any:
    if type(value) is not kind:
        raise BadLineError(f"{place} must be {words}, not {shown(value)}")
    return value


def whole_number(value: Any, place: str, low: int = -LARGEST, high: int = LARGEST) -> int:
    """Some programs write every number with a point, or in quotes."""
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,20}", value):
        value = int(value)
    if type(value) not in (int, float) or not low <= value <= high or value % 1:
        raise BadLineError(
            f"{place} must be a whole number from {low} to {high}, not {shown(value)}"
        )
    return int(value)


class Columns:
    """One game's. An unknown key is dropped, and so is a missing value: null, NaN or ""."""

    def __init__(self, profile: Profile, pad: Controller) -> None:
        self._profile, self._pad = profile, pad
        self._known = {name for name, _ in profile.fields}
        self._known.update(_BUILT_IN_COLUMNS.get(profile.name, ()), ["fighting"])
        if profile.log:
            self._known.update(name for name, _ in profile.log.columns)
        if profile.motion:
            self._known.update(("x", "y", "crouching", "health", "percent"))
        if profile.vitality:
            self._known.update(filter(None, (profile.vitality.field, profile.vitality.lives)))
        self._characters = {
            fold_words(name): character.id
            for character in profile.characters
            for name in (character.name, *character.aliases)
        }
        self._states: dict[tuple[int, str], int] = {}
        for character, first, _, move in profile.states:
            self._states.setdefault((character, fold_words(profile.moves[move].name)), first)

    def fighter(self, given: Any, place: str) -> dict[str, Any]:
        values = _numbers(given, self._known, ("state", "character"), place)
        if isinstance(name := values.get("character"), str):
            values["character"] = self._characters.get(fold_words(name), number_of(name))
        if isinstance(name := values.get("state"), str):
            values["state"] = self._state(name, values.get("character", ANY_CHARACTER))
        return values

    def projectile(self, given: Any, place: str) -> dict[str, Any]:
        values = _numbers(given, _PROJECTILE_COLUMNS, ("kind",), place)
        if "x" not in values:
            raise BadLineError(f"{place} has no x")
        if isinstance(name := values.get("kind"), str):
            values["kind"] = number_of(name)
        values["owner"] = whole_number(values.get("owner", 0), f"{place}.owner")
        return values

    def input(self, given: Mapping[str, Any], place: str) -> Input | None:
        """What a fighter's controller says, if the line has its buttons."""
        pad, held = self._pad, given.get("buttons")
        if isinstance(held, list):
            if unknown := [name for name in held if name not in list(pad.bits)]:
                raise BadLineError(
                    f"{place}.buttons has {shown(unknown[0])}; the buttons are {' '.join(pad.bits)}"
                )
            down = held
        elif given.get("pad") not in (None, ""):
            down = pad.down(whole_number(_number(given["pad"], place), f"{place}.pad", 0))
        elif held not in (None, "") and pad.masks:
            bits = whole_number(_number(held, f"{place}.buttons"), f"{place}.buttons", 0)
            down = [name for name, mask in zip(pad.buttons, pad.masks, strict=True) if bits & mask]
        else:
            return None
        rest = {axis.name: 0.0 for axis in pad.axes}
        return pad.input(down, rest | _numbers(given, rest, (), place))

    def _state(self, name: str, character: int) -> int:
        """A name from the game's logs, or else that of a move, which gives its first state."""
        logged, move = number_of(name), fold_words(name)
        if any(first == logged for _, first, _, _ in self._profile.states):
            return logged
        return self._states.get((character, move), self._states.get((ANY_CHARACTER, move), logged))


def _numbers(
    given: Any, known: Collection[str], codes: Collection[str], place: str
) -> dict[str, Any]:
    """`codes` are whole numbers, or names."""
    values = {}
    for key, value in expect(given, dict, place, "an object").items():
        if key not in known:
            continue
        if type(value) not in (float, int) or not -LARGEST <= value <= LARGEST:
            value = _number(value, f"{place}.{key}", may_be_name=key in codes)
            if value is None:
                continue
        if key in codes and type(value) is float:
            value = whole_number(value, f"{place}.{key}")
        values[key] = value
    return values


def _number(value: Any, place: str, may_be_name: bool = False) -> Any:
    """A cell of a CSV file may be passed on as the text that it is."""
    if value is None or value == "":
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        if may_be_name and isinstance(value, str):
            return value
        number = float("inf")
    if abs(number) > LARGEST:
        words = "a name, or a number" if may_be_name else "a number"
        raise BadLineError(f"{place} is not {words} that fits in 32 bits: {shown(value)}")
    return None if isnan(number) else int(number) if number.is_integer() else number
