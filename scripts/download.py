"""Builds the Windows download in `dist`: a .zip that needs no Python and no terminal.

    python -m scripts.download

`python -m scripts.try_download` then runs it under Wine.
"""

import json
import shutil
import struct
import tempfile
import tomllib
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path
from typing import NamedTuple

import lief

from scripts import windows_python
from scripts.windows_python import PACKAGES, ROOT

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
    "bin", "conda-meta", "etc", "include", "libs", "Scripts", "Tools", "**/*.pdb",
    "Library/include", "Library/lib", "Library/bin/*.exe", "Library/bin/*.pl",
    "Library/bin/t[ck]*",
    "DLLs/_tkinter.pyd", "Lib/idlelib", "Lib/ensurepip",
    "Lib/test", "Lib/tkinter", "Lib/turtledemo",
    *(f"{PACKAGES}/{name}" for name in (
        "bin", "deploy_libs", "panda3d_tools", "pandac", "numba/**/tests", "numpy/**/tests",
        "pygame/docs", "pygame/examples", "pygame/tests",
        # Panda3D's plug-ins for sound and video, each under terms of its own.
        "panda3d/*fmod*", "panda3d/*ffmpeg*", "panda3d/*openal*", "panda3d/av*.dll",
        "panda3d/sw*.dll",
    )),
)  # fmt: skip
_LICENCE_NAMES = ("licen", "copying", "notice", "lgpl")
_WITHOUT_TEXT = {"libsqlite", "vc"}
"""The one is in the public domain, and the other has no files."""
_READ_ME = """\
Unzip the whole folder first: right-click the download, and choose Extract All. Then double-click:

Sparring.exe        The app, for your replays and ghosts. It opens in your browser.
Alpha Fighter.exe   The game.

The first start can take a minute or two. If Windows says that it protected your PC, choose
More info and then Run anyway: these programs are not signed.

Your ghosts and settings are kept in AppData\\Local\\sparring, so you can move, replace or delete
this folder. In a terminal, python\\python -m sparring runs Sparring's commands.

The folder named licences has the terms of Sparring and of each library in it.
"""


class _Library(NamedTuple):
    name: str
    version: str
    terms: str
    source: str
    texts: dict[str, Path]


def lay_out(folder: Path) -> None:
    python = folder / "python"
    windows_python.install_python(python)
    windows_python.install_libraries(python, *_LIBRARIES)
    windows_python.install(python, "--reinstall-package=sparring", ROOT)
    wheels = [*distributions(path=[str(python / PACKAGES)]), distribution("distlib")]
    _copy_licences([*_conda_packages(python), *map(_wheel, wheels)], folder / "licences")
    for path in [path for pattern in _UNUSED for path in python.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    (next(python.glob(f"{PACKAGES}/sparring-*")) / "direct_url.json").unlink()  # this folder's path
    # With this file, Python ignores any other Python's variables and packages.
    paths = python / f"python{windows_python.VERSION.replace('.', '')}._pth"
    paths.write_text(f".\nDLLs\nLib\n{PACKAGES}\nimport site\n", "utf-8")
    script = (ROOT / "scripts/double_click.py").read_text("utf-8")
    launcher = _with_icon(windows_python.launcher(has_console=False), _ICON.read_bytes())
    for title, command in _PROGRAMS.items():
        code = f"{script}\n\nlaunch({title!r}, {command!r})\n"
        program = windows_python.program(launcher, r"<launcher_dir>\python\pythonw.exe", code)
        (folder / f"{title}.exe").write_bytes(program)
    (folder / "Read me.txt").write_text(_READ_ME, "utf-8", newline="\r\n")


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


def _conda_packages(python: Path) -> Iterator[_Library]:
    for record in sorted(python.glob("conda-meta/*.json")):
        facts = json.loads(record.read_bytes())
        if not any(
            "site-packages/" + facts["name"] in file for file in facts["files"]
        ):  # as pip is
            folder = Path(facts["extracted_package_dir"], "info/licenses")
            texts = {str(f.relative_to(folder)): f for f in folder.rglob("*") if f.is_file()}
            yield _Library(facts["name"], facts["version"], facts["license"], "conda-forge", texts)


def _wheel(wheel: Distribution) -> _Library:
    facts = wheel.metadata
    kinds = [c.rpartition(":: ")[2] for c in facts.get_all("Classifier", []) if "License ::" in c]
    terms = facts.get("License-Expression") or ", ".join(kinds) or facts.get("License", "")[:40]
    texts = {
        "-".join(file.parts[1:]): Path(file.locate())
        for file in wheel.files or ()
        if any(word in str(file).lower() for word in _LICENCE_NAMES)
        and not file.suffix.startswith(".py")
    }
    return _Library(wheel.name, wheel.version, terms.partition("\n")[0], "PyPI", texts)


def _copy_licences(libraries: list[_Library], folder: Path) -> None:
    lines = ["Unused parts of each are left out. Its source is published where it came from.\n"]
    for library in sorted(libraries, key=lambda library: library.name.lower()):
        if not library.texts and library.name not in _WITHOUT_TEXT:
            raise SystemExit(f"{library.name} has no licence file, so it cannot be shipped")
        for name, text in library.texts.items():
            (folder / library.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, folder / library.name / name)
        lines.append(f"{library.name} {library.version}, from {library.source}: {library.terms}")
    (folder / "Libraries.txt").write_text("\n".join(lines) + "\n", "utf-8", newline="\r\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(Path(scratch, "Sparring"))
        shutil.make_archive(str(ARCHIVE.with_suffix("")), "zip", scratch, "Sparring")
    print(f"{ARCHIVE.relative_to(ROOT)}: {ARCHIVE.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
