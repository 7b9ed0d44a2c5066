"""Where Dolphin, its settings and the disc image are: as told, or as Slippi Launcher has them."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from sparring.bridges.melee.disc import check_disc
from sparring.support.errors import FileError, SparringError
from sparring.support.files import MEGABYTE, AnyPath, read_bytes
from sparring.support.text import decode

_PROGRAMS = ("*Dolphin.exe", "*Dolphin.app", "Slippi_[ON]*.AppImage", "*dolphin-emu")
"""On Linux, Slippi_Online and Slippi_Netplay are the builds that can be played."""


@dataclass(frozen=True)
class Installation:
    program: Path
    disc: Path
    user_folder: Path | None
    """Dolphin's name for the folder of its settings."""


def find_installation(
    dolphin: AnyPath | None, iso: AnyPath | None, user_folder: AnyPath | None
) -> Installation:
    launcher = user_config_path("Slippi Launcher", appauthor=False, roaming=True)
    file = launcher / "Settings"
    lacking = [flag for flag, given in (("--dolphin", dolphin), ("--iso", iso)) if given is None]
    if lacking and not file.is_file():
        raise SparringError(
            f"Slippi Launcher's settings are not at {file}. "
            f"Set the launcher up, or give {' and '.join(lacking)}"
        )
    saved = _read_settings(file) if lacking else {"settings": {}}
    is_promoted = bool(saved.get("netplayPromotedToStable"))
    is_beta = bool(saved["settings"].get("useNetplayBeta")) and not is_promoted
    build = "netplay-beta" if is_beta else "netplay"
    disc = iso or saved["settings"].get("isoPath")
    if not disc or (iso is None and not isinstance(disc, str)):
        raise FileError(file, "names no disc image", "choose one in Slippi Launcher, or give --iso")
    check_disc(disc)
    program = _program_in(Path(dolphin or launcher / build))
    if user_folder is not None and not (Path(user_folder) / "Config").is_dir():
        raise FileError(user_folder, "not Dolphin's user folder", "it has no Config folder")
    # Of Slippi's two builds, only the newer has an underscore after its name on every system.
    is_mainline = program.name.startswith(("Slippi_Netplay", "Slippi_Dolphin"))
    if "netplay-beta" in program.parts:
        build = "netplay-beta"
    places = [Path(user_folder)] if user_folder else _user_folders(program, build, is_mainline)
    found = next((place for place in places if (place / "Config").is_dir()), None)
    return Installation(program.absolute(), Path(disc).absolute(), found)


def _read_settings(file: Path) -> dict[str, Any]:
    try:
        saved = json.loads(decode(read_bytes(file, MEGABYTE)))
    except (ValueError, RecursionError) as error:
        raise FileError(file, "not valid JSON", str(error)) from error
    if not isinstance(saved, dict) or not isinstance(saved.get("settings"), dict):
        raise FileError(file, "not Slippi Launcher's settings", "give --dolphin and --iso")
    return saved


def _program_in(path: Path) -> Path:
    if path.is_file():
        return path
    if path.suffix == ".app":
        found = sorted(path.glob("Contents/MacOS/*Dolphin"))
    else:
        found = [match for pattern in _PROGRAMS for match in sorted(path.glob(pattern))]
    if not found:
        detail = "play once from Slippi Launcher, which installs it, or give --dolphin"
        raise FileError(path, "Slippi Dolphin is not there", detail)
    return _program_in(found[0])


def _user_folders(program: Path, build: str, is_mainline: bool) -> list[Path]:
    """A portable Dolphin, as on Windows, keeps it beside the program."""
    if sys.platform == "darwin":
        usual = f"Library/Application Support/com.project-slippi.dolphin/{build}/User"
    else:
        usual = f".config/slippi-dolphin/{build}" if is_mainline else ".config/SlippiOnline"
    return [program.with_name("User"), Path.home() / usual]
