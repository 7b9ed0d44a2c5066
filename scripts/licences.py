"""The licences of all that is in the Windows download. Each text comes from a package."""

import json
import re
import tempfile
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path
from typing import NamedTuple

from scripts.windows_python import PACKAGES, run

_OPENSSL_1 = "openssl=1.1.1"
_INSIDE = {
    "*.libs/msvcp140-*.dll": (),  # vc14_runtime's, which comes with Python
    "numpy.libs/libscipy_openblas*.dll": (),
    "llvmlite/binding/llvmlite.dll": (),
    "enet.*.pyd": ("libenet7",),
    "panda3d/cg*.dll": (),  # Sparring's own, which do nothing
    "panda3d/libp3*display.dll": (),
    "panda3d/libp3dtool*.dll": ("eigen", _OPENSSL_1),
    "panda3d/libp3interrogatedb.dll": (),
    "panda3d/libpanda.dll": (
        "eigen", "freetype", "harfbuzz", "imath", "libjpeg-turbo", "libogg", "libopus", "libpng",
        "libsquish0", "libtiff", "libvorbis", "openexr", _OPENSSL_1, "opusfile", "zlib",
    ),
    "panda3d/libpandaexpress.dll": (_OPENSSL_1, "zlib"),
    "panda3d/libpandagl.dll": (),
    "pygame/freesansbold.ttf": ("fonts-freefont-ttf",),
    "pygame/SDL2.dll": ("libsdl2-2.0-0",),
    "pygame/SDL2_mixer.dll": ("libsdl2-mixer-2.0-0",),
}  # fmt: skip
"""Each binary or font of a wheel, and the packages that have the terms which the wheel lacks.
A wheel's extension modules need no row. `strings` shows what is built into a DLL."""
_DEBIAN = {"fonts-freefont-ttf", "libenet7", "libsdl2-2.0-0", "libsdl2-mixer-2.0-0", "libsquish0"}
"""conda-forge lacks these, or the terms of their parts."""
_BINARIES = (".dll", ".exe", ".pyd", ".ttf", ".otf")
_TEXT_NAMES = ("licen", "copying", "notice", "lgpl", "sboms")
_PUBLIC_DOMAIN = {"libsqlite"}
_HEADING = """\
Unused parts of each library are left out. Its source is published where it came from.

Panda3D's software renderer is based on TinyGL, by Fabrice Bellard. Panda3D also uses the work of
the FreeType Project, the Independent JPEG Group, the OpenSSL Project and Eric Young. NVIDIA's Cg is
not here: cg.dll and cgGL.dll are Sparring's own, and do nothing.
"""


class Library(NamedTuple):
    name: str
    summary: str
    texts: dict[str, bytes]
    files: frozenset[Path] = frozenset()


def installed_in(python: Path) -> list[Library]:
    """Ask before anything is removed, as a licence may lie among what is not used."""
    wheels = distributions(path=[str(python / PACKAGES)])
    return [*_conda_packages(python), *map(_wheel, wheels)]


def unlicensed(python: Path, libraries: list[Library]) -> list[Path]:
    known = {path for pattern in _INSIDE for path in (python / PACKAGES).glob(pattern)}
    for library in libraries:
        if library.texts or library.name in _PUBLIC_DOMAIN:
            in_wheel = {path for path in library.files if path.is_relative_to(python / PACKAGES)}
            known |= library.files - {path for path in in_wheel if path.suffix != ".pyd"}
    return sorted(
        path for path in python.rglob("*") if path.suffix.lower() in _BINARIES and path not in known
    )


def write(python: Path, libraries: list[Library], folder: Path) -> None:
    if unknown := unlicensed(python, libraries):
        names = "".join(f"\n  {path.relative_to(python)}" for path in unknown)
        raise SystemExit(f"no licence is known for these. Leave each out, or add its row:{names}")
    shipped = [library for library in libraries if any(map(Path.exists, library.files))]
    launchers, lines = _wheel(distribution("distlib")), [_HEADING]
    for library in sorted([*shipped, launchers], key=lambda library: library.name.lower()):
        _write_texts(library, folder / library.name)
        lines.append(f"{library.name} {library.summary}")
    lines.append('\nThese are built into others. The folder "inside" has their terms.\n')
    for library in _inside_others():
        _write_texts(library, folder / "inside" / library.name)
    lines += [
        f"{file}: {', '.join(package.partition('=')[0] for package in packages)}"
        for file, packages in _INSIDE.items()
        if packages
    ]
    (folder / "Libraries.txt").write_text("\n".join(lines) + "\n", "utf-8", newline="\r\n")


def _write_texts(library: Library, folder: Path) -> None:
    if not library.texts and library.name not in _PUBLIC_DOMAIN:
        raise SystemExit(f"{library.name} has no licence file, so it cannot be shipped")
    for name, text in library.texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)


def _inside_others() -> Iterator[Library]:
    wanted = {package for packages in _INSIDE.values() for package in packages}
    yield from map(_debian_package, wanted & _DEBIAN)
    with tempfile.TemporaryDirectory() as scratch:
        for package in wanted - _DEBIAN:  # one by one, as they need not suit each other
            run(
                "micromamba", "create", "--yes", "--quiet", "--no-deps", "--channel", "conda-forge",
                "--prefix", prefix := Path(scratch, package.partition("=")[0]), package,
            )  # fmt: skip
            yield from _conda_packages(prefix)


def _conda_packages(prefix: Path) -> Iterator[Library]:
    for record in prefix.glob("conda-meta/*.json"):
        facts = json.loads(record.read_bytes())
        folder = Path(facts["extracted_package_dir"], "info/licenses")
        found = filter(Path.is_file, folder.rglob("*"))
        yield Library(
            facts["name"],
            f"{facts['version']}, from conda-forge: {facts['license']}",
            {str(file.relative_to(folder)): file.read_bytes() for file in found},
            frozenset(prefix / file for file in facts["files"]),
        )


def _wheel(wheel: Distribution) -> Library:
    facts, files = wheel.metadata, wheel.files or ()
    kinds = [c.rpartition(":: ")[2] for c in facts.get_all("Classifier", []) if "License ::" in c]
    terms = facts.get("License-Expression") or ", ".join(kinds) or facts.get("License", "")[:40]
    texts = {
        "-".join(file.parts[1:]): file.read_binary()
        for file in files
        if any(word in str(file).lower() for word in _TEXT_NAMES)
        and not file.suffix.startswith(".py")
    }
    summary = f"{wheel.version}, from PyPI: {terms}".partition("\n")[0]
    return Library(wheel.name, summary, texts, frozenset(Path(file.locate()) for file in files))


def _debian_package(name: str) -> Library:
    """Its copyright file leaves the common licences to a folder that every Debian has."""
    with tempfile.TemporaryDirectory() as scratch:
        run("env", "--chdir", scratch, "apt-get", "download", "-qq", name)
        run("dpkg-deb", "--extract", *Path(scratch).glob("*.deb"), scratch)
        text = Path(scratch, "usr/share/doc", name, "copyright").read_bytes()
    common = map(Path, re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text.decode()))
    return Library(
        name, "", {"copyright": text} | {path.name: path.read_bytes() for path in common}
    )
