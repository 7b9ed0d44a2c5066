"""The files that a game's developer needs."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from sparring.embedding.bindings import game_file
from sparring.embedding.constants import Constants
from sparring.embedding.header import game_header
from sparring.embedding.layout import layout_source
from sparring.ghost.files.ghost_file import flat_bytes
from sparring.ghost.ghost import Ghost
from sparring.profiles.profile import Profile

_RUNTIME, _BINDINGS = (Path(__file__).with_name(name) for name in ("runtime", "bindings"))
_PARTS = (
    "sections validation features move_model recipes policy cases adaptation open play writer "
    "habits sample lesson"
)
"""They are kept apart here, and shipped as one file."""


class Binding(NamedTuple):
    wrapper: str
    example: str
    game_file: str
    write_game_file: Callable[[Constants], str]


BINDINGS = {
    "csharp": Binding("Sparring.cs", "Example.cs", "SparringGame.cs", game_file.for_csharp),
    "lua": Binding("sparring.lua", "example.lua", "sparring_game.lua", game_file.for_lua),
    "javascript": Binding(
        "sparring.mjs", "example.mjs", "sparring_game.mjs", game_file.for_javascript
    ),
}
THEIRS_TO_EDIT = ("example.c", "Makefile", *(binding.example for binding in BINDINGS.values()))


def kit_of(ghost: Ghost, game: Profile, languages: Iterable[str] = ()) -> dict[str, bytes]:
    """`game` is the profile that the header is written from."""
    constants = Constants.of(game)
    kit = {
        "ghost.flat": flat_bytes(ghost),
        "sparring_game.h": game_header(constants).encode(),
        "sparring.c": _runtime_source(),
        **{n: (_RUNTIME / n).read_bytes() for n in ("sparring.h", "example.c", "Makefile")},
    }
    for language in languages:
        binding = BINDINGS[language]
        for name in (binding.wrapper, binding.example):
            kit[name] = (_BINDINGS / language / name).read_bytes()
        kit[binding.game_file] = binding.write_game_file(constants).encode()
    return kit


def _runtime_source() -> bytes:
    parts = ((_RUNTIME / f"{part}.c").read_bytes() for part in _PARTS.split())
    return b"\n".join(((_RUNTIME / "preamble.c").read_bytes(), layout_source().encode(), *parts))
