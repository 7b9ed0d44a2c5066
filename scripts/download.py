"""Builds the Windows download in `dist`: a .zip that needs no Python and no terminal.

    python -m scripts.download

`python -m scripts.try_download` then runs it under Wine.
"""

import shutil
import struct
import tempfile
import tomllib
from collections.abc import Iterable
from pathlib import Path

import lief
from tests.helpers import replays

from scripts import licences, windows_python
from scripts.windows_python import PACKAGES, ROOT
from scripts.wine import call, wine_in

_RELEASE = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
ARCHIVE = ROOT / f"dist/Sparring-{_RELEASE}-windows.zip"
_ICON = ROOT / "src/sparring/app/static/icon.ico"
_ICONS, _ICON_GROUPS = 3, 14
_PROGRAMS = {"Sparring": "app", "Alpha Fighter": "play"}
_LIBRARIES = (
    "--no-dev", "--extra=game", "--extra=melee",
    "--no-emit-package=av",  # it is only for videos, and its FFmpeg has encoders under the GPL
    "--no-emit-package=pywin32",  # for the parts of libmelee that the bridge does not use
)  # fmt: skip
_UNUSED = (
    "bin", "conda-meta", "etc", "include", "libs", "Scripts", "share", "Tools", "**/*.pdb",
    "**/__pycache__", "**/api-ms-*.dll", "concrt*", "vcamp*", "vccorlib*", "vcomp*",
    "DLLs/*_test*", "DLLs/_tkinter.pyd", "DLLs/xx*", "Lib/ensurepip", "Lib/idlelib", "Lib/lib2to3",
    "Lib/pydoc_data", "Lib/test", "Lib/tkinter", "Lib/turtledemo", "Lib/venv",
    *(f"Library/{name}" for name in (
        "include", "lib", "share", "bin/*.exe", "bin/*.pl", "bin/t[ck]*", "bin/*140*", "bin/ucrt*",
        "bin/zlib1.dll",
    )),
    *(f"{PACKAGES}/{name}" for name in (
        "bin", "deploy_libs", "direct", "include", "pandac", "panda3d_tools", "panda3d/models",
        "llvmlite/tests", "numba/**/tests", "numba/np/ufunc/[ot][mb][pb]pool*", "numpy/**/tests",
        "numpy/**/include", "numpy/**/*.lib", "Cryptodome/SelfTest",
        "PIL/_avif*", "PIL/_webp*", "PIL/_imagingcms*", "PIL/_imagingft*", "PIL/_imagingtk*",
        "pygame/docs", "pygame/examples", "pygame/tests", "pygame/lib*.dll", "pygame/*freetype*",
        "pygame/font.*", "pygame/SDL2_ttf.dll", "pygame/imageext*", "pygame/SDL2_image.dll",
        "pygame/pypm*", "pygame/portmidi.dll",
    )),
)  # fmt: skip
_OF_PANDA3D = (
    "core", "libpanda", "libpandaexpress", "libpandagl", "libp3dtool", "libp3dtoolconfig",
    "libp3interrogatedb", "libp3tinydisplay", "libp3windisplay",
)  # fmt: skip
"""The only binaries that are kept. FMOD, D3DX and Cg are among the rest, and are not free."""
_CG = ("cg.dll", "cgGL.dll")
_AT_START = """\
import ctypes, os

# The loops come compiled for any processor with AVX2. On an older one, Numba compiles its own.
if ctypes.windll.kernel32.IsProcessorFeaturePresent(40):
    os.environ.setdefault("NUMBA_CPU_NAME", "x86-64-v3")
    os.environ.setdefault("NUMBA_CPU_FEATURES", "")
"""
_READ_ME = """\
Unzip the whole folder first: right-click the download, and choose Extract All. Then double-click:

Sparring.exe        The app, for your replays and ghosts. It opens in your browser.
Alpha Fighter.exe   The game.

If Windows says that it protected your PC, choose More info and then Run anyway: these programs
are not signed.

Your ghosts and settings are kept in AppData\\Local\\sparring, so you can move, replace or delete
this folder. In a terminal, python\\python -m sparring runs Sparring's commands.

The folder named licences has the terms of Sparring and of each library in it.
"""


def lay_out(folder: Path) -> None:
    python = folder / "python"
    windows_python.install_python(python)
    windows_python.install_libraries(python, *_LIBRARIES)
    windows_python.install(python, "--reinstall-package=sparring", ROOT)
    libraries = licences.installed_in(python)
    for path in [path for pattern in _UNUSED for path in python.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    _trim_panda3d(python / PACKAGES / "panda3d")
    licences.write(python, libraries, folder / "licences")
    (next(python.glob(f"{PACKAGES}/sparring-*")) / "direct_url.json").unlink()  # this folder's path
    # With this file, Python ignores any other Python's variables and packages.
    paths = python / f"python{windows_python.VERSION.replace('.', '')}._pth"
    paths.write_text(f".\nDLLs\nLib\n{PACKAGES}\nimport site\n", "utf-8")
    (python / PACKAGES / "sitecustomize.py").write_text(_AT_START, "utf-8")
    script = (ROOT / "scripts/double_click.py").read_text("utf-8")
    launcher = _with_icon(windows_python.launcher(has_console=False), _ICON.read_bytes())
    for title, command in _PROGRAMS.items():
        code = f"{script}\n\nlaunch({title!r}, {command!r})\n"
        program = windows_python.program(launcher, r"<launcher_dir>\python\pythonw.exe", code)
        (folder / f"{title}.exe").write_bytes(program)
    (folder / "Read me.txt").write_text(_READ_ME, "utf-8", newline="\r\n")


def _trim_panda3d(folder: Path) -> None:
    """It does not load without Cg, but needs it only for shaders, and the game has none."""
    for binary in [*folder.glob("*.dll"), *folder.glob("*.pyd")]:
        if binary.name.partition(".")[0] not in _OF_PANDA3D:
            binary.unlink()
    users = [lief.PE.parse(path) for path in folder.glob("*.dll")]
    for name in _CG:
        imports = (library for user in users for library in user.imports if library.name == name)
        functions = {entry.name: "zero" for library in imports for entry in library.entries}
        windows_python.write_library(folder / name, functions)


def warm_up(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name, wine_in(Path(name, "prefix")) as wine:
        write_replays(Path(name, "replays"), range(3))
        write_replays(Path(name, "later"), [3])
        if call(wine, folder / "python/python.exe", ROOT / "scripts/warm_up.py", cwd=name):
            raise SystemExit("the download does not work under Wine")
    for template in list(folder.rglob("__jinja2_*")):  # each is kept for one path only
        template.unlink()


def write_replays(folder: Path, seeds: Iterable[int]) -> None:
    """Of a scripted player, AB#1."""
    folder.mkdir(parents=True)
    for seed in seeds:
        (folder / f"{seed}.slp").write_bytes(replays.match(seed))


def _with_icon(program: bytes, icon: bytes) -> bytes:
    """A program keeps each picture of an .ico apart, and a list of them by number."""
    binary = lief.PE.parse(program)
    kinds = {kind.id: kind for kind in binary.resources.childs}
    (count,), listing = struct.unpack_from("<H", icon, 4), icon[:6]
    entries = struct.iter_unpack("<8sII", icon[6 : 6 + 16 * count])
    for (shape, size, at), picture in zip(entries, kinds[_ICONS].childs, strict=False):
        picture.childs[0].content = icon[at : at + size]
        listing += struct.pack("<8sIH", shape, size, picture.id)
    kinds[_ICON_GROUPS].childs[0].childs[0].content = listing
    return binary.write_to_bytes()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(folder := Path(scratch, "Sparring"))
        warm_up(folder)
        shutil.make_archive(str(ARCHIVE.with_suffix("")), "zip", scratch, "Sparring")
    print(f"{ARCHIVE.relative_to(ROOT)}: {ARCHIVE.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
