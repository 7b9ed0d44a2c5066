"""Where the user's ghosts, matches and settings are kept."""

import os
import re
from pathlib import Path

import platformdirs

from sparring.support.text import file_stem

_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z_][a-z0-9_]{0,39}")
"""Short, and not the name of one of Windows' devices."""


def data_folder() -> Path:
    return Path(os.environ.get("SPARRING_HOME") or platformdirs.user_data_dir("sparring", False))


def game_folder(game: str) -> Path:
    """It holds `ghosts`, `friends` and `matches`. Alpha Fighter's is the data folder itself."""
    if game == "alpha_fighter":
        return data_folder()
    # A friend's ghost names its own game, so the name may be anything.
    return data_folder() / "games" / _as_name(game)


def ghost_file(game: str, person: str, character: str | None) -> Path:
    return game_folder(game) / "ghosts" / f"{file_stem(person)}-{_as_name(character or '')}.ghost"


def _as_name(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else file_stem(name)
