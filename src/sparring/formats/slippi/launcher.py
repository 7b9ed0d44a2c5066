"""What Slippi Launcher has been told. Its file holds only the settings that the user changed."""

import json
import sys
from pathlib import Path
from typing import Any

import platformdirs

from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE, read_bytes
from sparring.support.text import decode


def launcher_folder() -> Path:
    return platformdirs.user_config_path("Slippi Launcher", appauthor=False, roaming=True)


def launcher_settings() -> dict[str, Any]:
    """The whole file, which always has `settings` here. With no file, those are empty."""
    file = launcher_folder() / "Settings"
    try:
        saved = json.loads(decode(read_bytes(file, MEGABYTE))) if file.is_file() else {}
    except (ValueError, RecursionError) as error:
        raise FileError(file, "not valid JSON", str(error)) from error
    if not isinstance(saved, dict) or not isinstance(saved.setdefault("settings", {}), dict):
        raise FileError(file, "not Slippi Launcher's settings")
    return saved


def replay_folder() -> Path:
    """Where Slippi saves the games that are played on this computer. It may not exist yet."""
    chosen = launcher_settings()["settings"].get("rootSlpPath")
    if chosen and isinstance(chosen, str):
        return Path(chosen)
    parent = platformdirs.user_documents_path() if sys.platform == "win32" else Path.home()
    return parent / "Slippi"
