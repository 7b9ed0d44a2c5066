"""Where the user's ghosts, matches and settings are kept."""

import os
from pathlib import Path

import platformdirs

from sparring.support.text import file_stem


def data_folder() -> Path:
    return Path(os.environ.get("SPARRING_HOME") or platformdirs.user_data_dir("sparring", False))


def game_folder(game: str) -> Path:
    """It holds `ghosts`, `friends` and `matches`. Alpha Fighter's is the data folder itself."""
    if game == "alpha_fighter":
        return data_folder()
    # A friend's ghost names its own game, so the name may be anything.
    is_plain = game.isascii() and game.isidentifier() and game.islower()
    return data_folder() / "games" / (game if is_plain else file_stem(game))


def ghost_file(game: str, person: str, character: str | None) -> Path:
    played = character if character and character.isidentifier() else file_stem(character or "")
    return game_folder(game) / "ghosts" / f"{file_stem(person)}-{played}.ghost"
