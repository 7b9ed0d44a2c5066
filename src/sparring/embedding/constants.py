"""The numbers by which a game and its ghosts name things, for the header and every binding."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, Self

from sparring.game.agent import FIRST_BUTTON
from sparring.game.layout import number_of
from sparring.game.program import MISSING
from sparring.ghost.files.flat_file import game_id
from sparring.profiles.profile import ANY_CHARACTER, Profile

_EXAMPLE_STATES = 6
_LONGEST_RANGE = 32
"""Of a longer range of states, only the two ends get a name."""


class Constants(NamedTuple):
    name: str
    game: int
    resolution: int
    amounts: tuple[str, ...]
    """The fields that are multiplied by the resolution."""
    fields: dict[str, int]
    buttons: dict[str, int]
    axes: dict[str, int]
    characters: dict[str, int]
    stages: dict[str, int]
    moves: dict[str, int]
    states: dict[str, int]
    example_states: list[int]
    example_fighters: list[list[int]]

    @classmethod
    def of(cls, profile: Profile) -> Self:
        pad, fields = profile.pad, [name for name, _ in profile.fields]
        buttons = _numbered(pad.buttons if pad else ())
        common = [first for owner, first, _, _ in profile.states if owner == ANY_CHARACTER]
        return cls(
            name=profile.name,
            game=game_id(profile),
            resolution=profile.resolution,
            amounts=tuple(name for name, unit in profile.fields if unit == "amount"),
            fields=_numbered(fields),
            buttons={name: FIRST_BUTTON << number for name, number in buttons.items()},
            axes=_numbered(axis.name for axis in (pad.axes if pad else ())),
            characters={each.name: max(each.id, MISSING + 1) for each in profile.characters},
            stages=_numbered(profile.stages),
            moves=_numbered((profile.numbering or profile).choices),
            states=_states(profile),
            example_states=common[:_EXAMPLE_STATES] or [0],
            example_fighters=[_fighter(fields, side, profile.resolution) for side in (-1, 1)],
        )


def identifiers(names: Iterable[str], reserved: Collection[str]) -> Iterator[str]:
    """Each name in capitals and underscores, made unlike the others."""
    taken = set(reserved)
    for name in names:
        identifier = re.sub("[^A-Z0-9]+", "_", name.upper()).strip("_")
        while identifier in taken:
            identifier += "X"
        taken.add(identifier)
        yield identifier


def spelled_out(name: str) -> str:
    """With code points for the letters that an identifier would lose."""
    return re.sub(r"[^\x00-\x7f]", lambda letter: f"_U{ord(letter[0]):04X}_", name)


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _states(profile: Profile) -> dict[str, int]:
    """A state has the name that logs give it, or else its move's, with its number if need be."""
    found = {name: number_of(name) for name in profile.state_names or ()}
    named, owners = set(found.values()), {each.id: f"{each.name}_" for each in profile.characters}
    groups: dict[str, list[int]] = {}
    for owner, first, last, move in profile.states:
        states = range(first, last + 1) if last - first < _LONGEST_RANGE else (first, last)
        group = groups.setdefault(owners.get(owner, "") + profile.moves[move].name, [])
        group += (state for state in states if state not in named and state != MISSING)
    for name, group in groups.items():
        for state in group:
            is_alone = len(group) == 1 and name not in found
            found.setdefault(name if is_alone else f"{name}_{state}", state)
    return found


def _fighter(fields: Iterable[str], side: int, resolution: int) -> list[int]:
    usual = {"x": 60 * side * resolution, "facing": -side, "character": 0, "y": 0, "projectiles": 0}
    return [usual.get(name, 1) for name in fields]
