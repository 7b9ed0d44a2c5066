"""A folder with Python for 64-bit Windows and the locked libraries. It is laid out without Wine."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.resources import files
from pathlib import Path

ROOT = Path(__file__).parents[1]
VERSION = "3.12"
PACKAGES = Path("Lib/site-packages")


def run(*command: str | Path, **environment: str) -> None:
    if shutil.which(command[0]) is None:
        sys.exit(f"this needs the program {command[0]}; docs/architecture.md lists what to install")
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | environment)


def install_python(folder: Path) -> None:
    run(
        "micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--platform", "win-64",
        "--channel", "conda-forge", f"python={VERSION}", CONDA_OVERRIDE_WIN="10",
    )  # fmt: skip
    # Where Linux would keep pip. Windows cannot tell this folder from Lib.
    shutil.rmtree(folder / "lib", ignore_errors=True)


def install_libraries(folder: Path, *selection: str) -> None:
    """`selection` has uv's options for extras and groups."""
    locked = folder / "requirements.txt"
    run("uv", "export", "--quiet", "--frozen", "--no-emit-project", "-o", locked, *selection)
    # py-ubjson has no wheel, and would be compiled for Linux.
    install(folder, "--requirements", locked, PYUBJSON_NO_EXTENSION="1")
    locked.unlink()


def install(folder: Path, *what: str | Path, **environment: str) -> None:
    run(
        "uv", "pip", "install", "--quiet", "--no-config", "--no-deps", "--target",
        folder / PACKAGES, "--python", sys.executable, "--python-version", VERSION,
        "--python-platform", "x86_64-pc-windows-msvc", *what, **environment,
    )  # fmt: skip


def write_library(file: Path, exports: dict[str, str]) -> None:
    """A DLL. Each export is another DLL's function, or `zero`, which returns that."""
    with tempfile.TemporaryDirectory() as scratch:
        source, code = Path(scratch, "zero.c"), Path(scratch, "zero.obj")
        source.write_text("long long zero(void) { return 0; }", "utf-8")
        run("clang", "--target=x86_64-pc-windows-msvc", "-c", source, "-o", code)
        run(
            "lld-link", "-dll", "-noentry", f"-implib:{scratch}/unused.lib", f"-out:{file}", code,
            *(f"-export:{name}={function}" for name, function in exports.items()),
        )  # fmt: skip


def launcher(has_console: bool) -> bytes:
    """The start of each .exe that pip makes for a command."""
    return (files("distlib") / ("t64.exe" if has_console else "w64.exe")).read_bytes()


def program(launcher: bytes, python: str, code: str) -> bytes:
    """An .exe that has `python` run `code`."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr(zipfile.ZipInfo("__main__.py"), code)
    return launcher + f"#!{python}\n".encode() + script.getvalue()
