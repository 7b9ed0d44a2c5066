"""Other people's ghosts, in the data folder."""

from hashlib import sha256
from pathlib import Path

from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.support.data_folder import game_folder
from sparring.support.files import make_folder
from sparring.support.text import file_stem


def keep_friend(given: Path) -> Path:
    """Copy a ghost's file there. The same one is kept once, even if it has been renamed."""
    ghost = load_ghost(given)
    stem = f"{file_stem(' '.join(ghost.player))}-{sha256(given.read_bytes()).hexdigest()[:6]}"
    file = game_folder(ghost.profile.name) / "friends" / f"{stem}.ghost"
    make_folder(file.parent)
    if not file.exists():
        save(ghost, file)
    return file
