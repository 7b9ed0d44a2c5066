"""A copy of the player's Dolphin settings, changed so that agents can play."""

import configparser
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from sparring.bridges.melee.installation import Installation
from sparring.bridges.melee.pipes import DOLPHIN_WAITS, pipe_name
from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE, read_bytes
from sparring.support.text import decode

_COPIED = ("Config", "GameSettings")
"""The controller, the graphics and the Gecko codes, but not the player's Slippi account."""
_STANDARD_CONTROLLER = "6"
_USUAL_DELAY = "2"
_FROZEN_STADIUM = """
[Gecko]
$Sparring: Frozen Stadium
041D45FC 480009DC
[Gecko_Enabled]
$Sparring: Frozen Stadium
"""
"""A jump past the choice of a transformation, which is how Slippi freezes it on a console."""
_BUTTONS = ("A", "B", "X", "Y", "Z", "Start")
_DIRECTIONS = {"Up": "Y +", "Down": "Y -", "Left": "X -", "Right": "X +"}


def copy_settings(
    installation: Installation, home: Path, ports: Sequence[int], stream_port: int, delay: int
) -> str:
    """Fill `home`, and return the frames of delay that the player usually has."""
    source = installation.user_folder or home
    for name in _COPIED:
        try:
            if (source / name).is_dir():
                shutil.copytree(source / name, home / name, copy_function=shutil.copyfile)
        except OSError as error:
            raise FileError(source / name, "cannot be copied", str(error)) from error
        (home / name).mkdir(exist_ok=True)
    with _editing(source, home, "GCPadNew.ini") as pads:
        for port in ports:  # whole, as the player's calibration would bend the sticks
            pads[f"GCPad{port}"] = _pipe_controller(port)
    with _editing(source, home, "Dolphin.ini") as main:
        section, prefix = ("Slippi", "") if installation.is_mainline else ("Core", "Slippi")
        usual_delay = main.get(section, f"{prefix}OnlineDelay", fallback=_USUAL_DELAY)
        slippi = {
            f"{prefix}EnableSpectator": True,
            f"{prefix}SpectatorLocalPort": stream_port,
            f"{prefix}OnlineDelay": delay,  # it applies to offline games too, and to every port
            f"{prefix}SaveReplays": False,  # Dolphin's would not say who is a ghost
            "BlockingPipes": DOLPHIN_WAITS,
        }
        core = {f"SIDevice{port - 1}": _STANDARD_CONTROLLER for port in ports}
        # Mainline would start its default disc in place of the one that it is given.
        core |= {"DefaultISO": "", "EnableCheats": "True"}
        main.read_dict({"Core": core, "Input": {"BackgroundInput": True}})
        main.read_dict({section: slippi})
    # Dolphin joins sections of one name, so these add to the player's own codes.
    menu_code = (files("melee") / "GALE01r2.ini").read_text("utf-8").format(extra_codes="")
    with (home / "GameSettings/GALE01r2.ini").open("a", encoding="utf-8") as codes:
        codes.write(f"\n{menu_code}{_FROZEN_STADIUM}")
    return usual_delay


@contextmanager
def _editing(source: Path, home: Path, name: str) -> Iterator[configparser.ConfigParser]:
    """To Dolphin, a file is UTF-8, % is a letter like any other, and a key may come twice."""
    original = source / "Config" / name
    settings = configparser.ConfigParser(delimiters="=", strict=False, interpolation=None)
    if original.is_file():
        try:
            settings.read_string(decode(read_bytes(original, MEGABYTE)))
        except configparser.Error as error:
            problem = error.message.splitlines()[0]
            raise FileError(original, "Dolphin's settings cannot be read", problem) from error
    yield settings
    with (home / "Config" / name).open("w", encoding="utf-8") as file:
        settings.write(file)


def _pipe_controller(port: int) -> dict[str, str]:
    wiring = {"Device": f"Pipe/0/{pipe_name(port)}", "Buttons/Threshold": "50"}
    wiring |= {f"Buttons/{name}": f"Button {name.upper()}" for name in _BUTTONS}
    for stick, axis in (("Main Stick", "MAIN"), ("C-Stick", "C")):
        wiring |= {f"{stick}/{way}": f"Axis {axis} {half}" for way, half in _DIRECTIONS.items()}
        wiring[f"{stick}/Radius"] = "100"
    for side in "LR":
        wiring[f"Triggers/{side}"] = f"Button {side}"
        wiring[f"Triggers/{side}-Analog"] = f"Axis {side} +"
    return wiring | {"Triggers/Threshold": "90"}
