"""What a test may lack. Then it is skipped, but in CI it fails."""

import ctypes
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def _lacking(what):
    if os.environ.get("CI"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}", allow_module_level=True)


def shared(name):
    """A folder of real data, which is not part of the project."""
    folder = Path(__file__).parents[3] / "shared" / name
    return folder if folder.is_dir() else _lacking(f"the data in ../shared/{name}")


def program(name):
    return shutil.which(name) or _lacking(f"the program {name}")


def module(name):
    return find_spec(name) or _lacking(f"an extra, for {name}")
