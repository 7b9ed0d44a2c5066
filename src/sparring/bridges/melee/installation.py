"""Where Dolphin, its settings and the disc image are: as told, or as Slippi Launcher has them."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from melee.console import get_dolphin_version

from sparring.bridges.melee.disc import check_disc
from sparring.formats.slippi.launcher import launcher_folder, launcher_settings
from sparring.support.errors import FileError
from sparring.support.files import AnyPath
from sparring.support.listener import Listener

CHOOSE_ISHIIRUKA = (
    'In Slippi Launcher\'s settings, set "Netplay Dolphin Release Channel" to '
    '"Stable (Ishiiruka)". If it has no such choice, download Ishiiruka and give --dolphin'
)
_PROGRAMS = ("*Dolphin.exe", "*Dolphin.app", "Slippi_[ON]*.AppImage", "*dolphin-emu")
"""On Linux, Slippi_Online and Slippi_Netplay are the builds that can be played."""
_STABLE, _BETA, _LEGACY = "netplay", "netplay-beta", "netplay-legacy"
"""The Launcher's folders. It moves Ishiiruka to the last when mainline becomes the stable build."""


@dataclass(frozen=True)
class Installation:
    program: Path
    is_mainline: bool
    """Which of Slippi's two builds it is. The other is Ishiiruka."""
    version: str
    user_folder: Path | None
    """Dolphin's name for the folder of its settings."""

    @property
    def is_doubtful(self) -> bool:
        """Mainline has no pipes on Windows, and libmelee says that it crashes on macOS."""
        return self.is_mainline and sys.platform != "linux"


def find_disc(iso: AnyPath | None) -> Path:
    disc = iso or launcher_settings()["settings"].get("isoPath")
    if not disc or (iso is None and not isinstance(disc, str)):
        advice = "set Slippi Launcher up and choose one there, or give --iso"
        raise FileError(launcher_folder() / "Settings", "names no disc image", advice)
    check_disc(disc)
    return Path(disc).absolute()


def find_installation(
    dolphin: AnyPath | None, user_folder: AnyPath | None, listener: Listener
) -> Installation:
    place = Path(dolphin or _launchers_build(listener))
    program = _program_in(place)
    if program is None:
        advice = "play once from Slippi Launcher, which installs it, or give --dolphin"
        raise FileError(place, "Slippi Dolphin is not there", advice)
    if user_folder is not None and not (Path(user_folder) / "Config").is_dir():
        raise FileError(user_folder, "not Dolphin's user folder", "it has no Config folder")
    is_mainline, version = _ask_version(program)
    places = [Path(user_folder)] if user_folder else _user_folders(program, is_mainline)
    found = next((place for place in places if (place / "Config").is_dir()), None)
    return Installation(program.absolute(), is_mainline, version, found)


def _launchers_build(listener: Listener) -> Path:
    saved, folder = launcher_settings(), launcher_folder()
    if saved.get("netplayPromotedToStable"):
        mainline, ishiiruka = folder / _STABLE, folder / _LEGACY
    elif saved["settings"].get("useNetplayBeta"):
        mainline, ishiiruka = folder / _BETA, folder / _STABLE
    else:
        return folder / _STABLE
    if sys.platform == "linux" or not _program_in(ishiiruka):
        return mainline
    listener.note(
        "Slippi Launcher is set to mainline Dolphin, which a ghost cannot play in on this system. "
        "Ishiiruka is used, with its own controller and graphics settings."
    )
    return ishiiruka


def _program_in(path: Path) -> Path | None:
    if path.is_file():
        return path
    patterns = ["Contents/MacOS/*Dolphin"] if path.suffix == ".app" else _PROGRAMS
    found = [match for pattern in patterns for match in sorted(path.glob(pattern))]
    return _program_in(found[0]) if found else None


def _ask_version(program: Path) -> tuple[bool, str]:
    try:
        answer = get_dolphin_version(str(program.absolute()))
    except OSError as error:
        raise FileError(program, "cannot be run", error.strerror or "") from error
    except (AssertionError, LookupError, RuntimeError, ValueError) as error:
        detail = "it does not answer --version as Slippi's builds do"
        raise FileError(program, "not Slippi Dolphin", detail) from error
    number = re.search(r"\d+\.\d+\.\d+", answer.version)
    return answer.mainline, number[0] if number else "unknown"


def _user_folders(program: Path, is_mainline: bool) -> list[Path]:
    """A portable Dolphin, as on Windows, keeps it beside the program."""
    build = _BETA if _BETA in program.parts else _STABLE
    if sys.platform == "darwin":
        user = "User-legacy" if _LEGACY in program.parts else "User"
        usual = f"Library/Application Support/com.project-slippi.dolphin/{build}/{user}"
    else:
        usual = f".config/slippi-dolphin/{build}" if is_mainline else ".config/SlippiOnline"
    return [program.with_name("User"), Path.home() / usual]
