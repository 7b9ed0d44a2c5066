"""Runs the tests on Windows' Python under Wine, with this checkout installed by pip.

    python -m scripts.wine [PYTEST'S ARGUMENTS]
    python -m scripts.wine --python -m sparring demo

All that it sets up is kept for the next run, with Numba's compiled code, in SPARRING_WINE or else
in your cache folder.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from filelock import FileLock
from platformdirs import user_cache_path

from scripts.windows_python import (
    PACKAGES,
    ROOT,
    install,
    install_libraries,
    install_python,
    run,
    write_library,
)

Program: TypeAlias = "subprocess.Popen[bytes]"
Wine: TypeAlias = Callable[..., Program]
"""Starts a Windows program, with its arguments and any more of the environment."""
_FIXED_ADDRESSES = ("setarch", "--addr-no-randomize")
"""Debian's Wine cannot start a program whose heap happens to lie on a page that Windows fixes."""
_NOT_FOR_WINDOWS = (
    "PYTHON",
    "SPARRING_HOME",
    "SPARRING_CACHE",
    "NUMBA_",
    "VIRTUAL_ENV",
    "PIP_",
    "TMP",
)
_LIBRARIES = (
    "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",  # no dialogs, and no desktop menus
    "ucrtbase=n,b",  # Wine's own lacks functions that NumPy calls
    "wbemprox=",  # Python's `platform` module crashes in Wine's WMI, and can do without
)
_AT_START = """\
import _winapi, time

del _winapi.CopyFile2  # Wine 8 lacks it, and `shutil` can do without
# Dask waits until Windows' coarse clock gives one time five times over, and Wine's never does.
_exact_time = time.time
time.time = lambda: round(_exact_time(), 4)
"""
_PYTEST = "-m pytest -o faulthandler_timeout=900 -o faulthandler_exit_on_timeout=true"
"""A test that hangs ends the run, and shows where."""
_CALL = """\
import ctypes, subprocess, sys

# Wine's desktop outlives the program that starts it, and would keep that one's pipes open.
ctypes.windll.user32.GetDesktopWindow()
# Linux keeps only the last byte of an exit code, and that of a crash can be 0.
sys.exit(subprocess.call([sys.executable, *sys.argv[1:]]) != 0)
"""


@contextmanager
def wine_in(prefix: Path) -> Iterator[Wine]:
    """A Windows 10, which is made if need be. Its programs end with the block."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_FOR_WINDOWS)} | {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
        "WINEDLLOVERRIDES": ";".join(_LIBRARIES),
        "LC_ALL": "C.UTF-8",  # for file names; Windows' programs still get code page 1252
    }
    can_fix = subprocess.call([*_FIXED_ADDRESSES, "true"]) == 0  # a container may forbid it
    wine = [*_FIXED_ADDRESSES, "wine"] if can_fix else ["wine"]
    random_numbers = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    # Under Wine, Python does not start if its output is a file, so it goes through a pipe.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as relay:

        def start(*command: str | Path, cwd: str | Path = ROOT, **more: str) -> Program:
            return subprocess.Popen(
                [*wine, *command], env=environment | more, cwd=cwd,
                stdin=subprocess.DEVNULL, stdout=relay.stdin, stderr=relay.stdin,
            )  # fmt: skip

        try:
            if not random_numbers.exists():
                start("winecfg", "-v", "win10").wait()
                # Wheels built with Rust call this, which Wine 8 has only by an older name.
                write_library(random_numbers, {"ProcessPrng": "advapi32.SystemFunction036"})
            for link in filter(Path.is_symlink, list(prefix.glob("drive_c/users/*/*"))):
                link.unlink()  # Wine leads Desktop and Documents to your own home
                link.mkdir()
            yield start
        finally:
            subprocess.run(["wineserver", "--kill"], env=environment, check=False)


def call(wine: Wine, python: Path, *arguments: str | Path, **options: str | Path) -> int:
    return wine(python, "-c", _CALL, *arguments, **options).wait()


def _install_sparring(python: Path, wine: Wine) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run("uv", "build", "--quiet", "--wheel", "--out-dir", scratch)
        (wheel,) = Path(scratch).glob("*.whl")
        installed = python.with_name(wheel.name)
        if not installed.exists() or installed.read_bytes() != wheel.read_bytes():
            options = "--quiet --no-index --no-deps --no-compile --force-reinstall"
            pip = python, "-m", "pip", "install", "--no-warn-script-location"
            if wine(*pip, *options.split(), f"Z:{wheel}").wait():
                sys.exit("pip could not install Sparring under Wine")
            shutil.copyfile(wheel, installed)


def run_python(kept: Path, arguments: list[str]) -> int:
    python = kept / "python/python.exe"
    if not python.exists():
        install_python(python.parent)
        install(python.parent, "pip")
    install_libraries(python.parent, "--all-extras")
    (python.parent / PACKAGES / "sitecustomize.py").write_text(_AT_START, "utf-8")
    with wine_in(kept / "prefix") as wine:
        _install_sparring(python, wine)
        return call(wine, python, *arguments, NUMBA_CACHE_DIR=f"Z:{kept / 'numba'}")


def main(arguments: list[str]) -> int:
    kept = Path(os.environ.get("SPARRING_WINE") or user_cache_path("sparring-wine")).absolute()
    is_python = arguments[:1] == ["--python"]
    with FileLock(kept / "lock"):  # another checkout's run would install over this one's
        return run_python(kept, arguments[1:] if is_python else [*_PYTEST.split(), *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
