"""What a game's characters call their own moves, where its bridge finds that out as it runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from sparring.game.layout import number_of
from sparring.profiles.profile import Name
from sparring.profiles.schema.report import Words
from sparring.support.data_folder import game_folder
from sparring.support.files import MEGABYTE, locked, make_folder
from sparring.support.stored import Stored, load_json, save_json


class _Book(Stored):
    limit: ClassVar[int] = 16 * MEGABYTE
    characters: dict[str, dict[Name, Words]] = Field(default={})


def _file(game: str) -> Path:
    return game_folder(game) / "words.json"


def _read(game: str) -> _Book:
    file = _file(game)
    return load_json(_Book, file, "not a list of moves' names")


def learned_words(game: str) -> dict[int, dict[str, str]]:
    """By each character's id, which is the number of its name."""
    return {number_of(name): words for name, words in _read(game).characters.items()}


def learn_words(game: str, characters: Mapping[str, Mapping[str, str]]) -> None:
    """A word that is already there stays, as the user may have written it."""
    make_folder(game_folder(game))
    with locked(_file(game)):
        book = _read(game)
        for name, words in characters.items():
            book.characters[name] = {**words, **book.characters.get(name, {})}
        save_json(book, _file(game))
