"""An icon on the desktop that opens the app, with no terminal."""

import plistlib
import shlex
import sys
from pathlib import Path

import platformdirs

from sparring.support.errors import FileError
from sparring.support.files import make_folder
from sparring.support.outputs import unless_marked, writing_text

_ARGUMENTS = ("-P", "-m", "sparring", "app")
_STATIC = Path(__file__).with_name("static")
_OURS = unless_marked("shortcut", b"parring")
_PURPOSE = "Your games, opponents and ghosts"


def shortcut_file() -> Path:
    suffix = {"win32": ".lnk", "darwin": ".app"}.get(sys.platform, ".desktop")
    return platformdirs.user_desktop_path() / f"Sparring{suffix}"


def make_shortcut() -> Path:
    """One that is there already is made again, as Sparring may have moved."""
    file = shortcut_file()
    make_folder(file.parent)
    try:
        if sys.platform == "win32":
            _make_link(file)
        elif sys.platform == "darwin":
            _make_bundle(file)
        else:
            _make_entry(file)
    except OSError as error:
        raise FileError(file, "cannot be written", error.strerror or str(error)) from error
    return file


def _write_program(file: Path, text: str) -> None:
    with writing_text(file, _OURS) as stream:
        stream.write(text)
    file.chmod(0o755)


def _make_entry(file: Path) -> None:
    """The format unescapes a value once as text, and again as a command."""
    quoted = "".join("\\" + char if char in '"`$\\' else char for char in sys.executable)
    program = quoted.replace("\\", "\\\\").replace("%", "%%")
    _write_program(
        file,
        f"[Desktop Entry]\nType=Application\nName=Sparring\nComment={_PURPOSE}\n"
        f'Exec="{program}" {" ".join(_ARGUMENTS)}\nIcon={_STATIC / "icon.svg"}\nTerminal=false\n',
    )


def _make_bundle(bundle: Path) -> None:
    make_folder(programs := bundle / "Contents" / "MacOS")
    command = shlex.join((sys.executable, *_ARGUMENTS))
    # macOS would not start the bundle again while it ran, and so could not open the page again.
    _write_program(programs / "Sparring", f"#!/bin/sh\n{command} >/dev/null 2>&1 &\n")
    facts = {"CFBundleExecutable": "Sparring", "CFBundlePackageType": "APPL", "LSUIElement": True}
    with writing_text(bundle / "Contents" / "Info.plist", _OURS) as stream:
        stream.write(plistlib.dumps(facts).decode())


if sys.platform == "win32":
    import ctypes
    from uuid import UUID

    _SHELL_LINK, _LINK_INTERFACE, _FILE_INTERFACE = (
        UUID(f"{number:08x}-0000-0000-c000-000000000046").bytes_le
        for number in (0x21401, 0x214F9, 0x10B)
    )
    # Each method's place in IUnknown, IShellLinkW or IPersistFile.
    _QUERY, _RELEASE, _SAVE = 0, 2, 6
    _SET_DESCRIPTION, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 7, 11, 17, 20
    _IN_PROCESS = 1

    def _call(thing: ctypes.c_void_p, place: int, *arguments: object) -> None:
        methods = ctypes.cast(thing, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p))).contents
        kinds = [ctypes.c_void_p] * (1 + len(arguments))
        ctypes.WINFUNCTYPE(ctypes.HRESULT, *kinds)(methods[place])(thing, *arguments)

    def _make_link(file: Path) -> None:
        """Through the shell's own interface, which alone takes any letters in a path."""
        windowless = Path(sys.executable).with_name("pythonw.exe")
        com, link, saver = ctypes.OleDLL("ole32"), ctypes.c_void_p(), ctypes.c_void_p()
        com.CoInitialize(None)
        try:
            com.CoCreateInstance(
                _SHELL_LINK, None, _IN_PROCESS, _LINK_INTERFACE, ctypes.byref(link)
            )
            _call(link, _SET_PATH, str(windowless) if windowless.exists() else sys.executable)
            _call(link, _SET_ARGUMENTS, " ".join(_ARGUMENTS))
            _call(link, _SET_DESCRIPTION, _PURPOSE)
            _call(link, _SET_ICON, str(_STATIC / "icon.ico"), 0)
            _call(link, _QUERY, _FILE_INTERFACE, ctypes.byref(saver))
            _call(saver, _SAVE, str(file), 1)
        finally:
            for thing in filter(None, (saver, link)):
                _call(thing, _RELEASE)
            ctypes.WinDLL("ole32").CoUninitialize()
