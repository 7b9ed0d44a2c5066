"""A copy of Ikemen GO: finding its program, and putting the mod in or taking it out."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from sparring.support.errors import FileError
from sparring.support.files import AnyPath, make_folder
from sparring.support.outputs import unless_marked, writing

_MOD = Path(__file__).with_name("mod")
_NOT_OURS = unless_marked("mod", b"Part of Sparring's mod for Ikemen GO")
_PROGRAMS = {
    "win32": ("Ikemen_GO.exe", "Ikemen*.exe", "*.exe"),
    "darwin": ("Ikemen_GO_MacOS*", "*.app/Contents/MacOS/Ikemen*"),
    "linux": ("Ikemen_GO_Linux", "Ikemen_GO_Linux*", "Ikemen_GO"),
}


class Installation(NamedTuple):
    folder: Path
    named: Path | None
    """The program, if the user named it."""

    @classmethod
    def at(cls, place: AnyPath) -> "Installation":
        """`place` is the game's folder, or its program."""
        path = Path(place).absolute()
        folder, named = (path.parent, path) if path.is_file() else (path, None)
        if not (folder / "external" / "script" / "main.lua").is_file():
            raise FileError(place, "not Ikemen GO's folder", "it has no external/script/main.lua")
        return cls(folder, named)

    def program(self) -> Path:
        patterns = _PROGRAMS.get(sys.platform, _PROGRAMS["linux"])
        found = ([self.named] if self.named else sorted(self.folder.glob(p)) for p in patterns)
        program = next((each[0] for each in found if len(each) == 1), None)
        if program is None:
            raise FileError(self.folder, "has no one program to start", "name the program itself")
        if not os.access(program, os.X_OK):
            raise FileError(program, "cannot be run", "allow that with `chmod +x`")
        return program

    def install(self) -> None:
        make_folder(self.folder / "external" / "mods")
        for ours, theirs in self._files():
            if theirs.exists() and _NOT_OURS(theirs):
                raise FileError(theirs, "not replaced", "it is not Sparring's, so rename it")
            if not theirs.exists() or theirs.read_bytes() != ours.read_bytes():
                with writing(theirs, _NOT_OURS) as file:
                    file.write(ours.read_bytes())

    def remove(self) -> list[Path]:
        found = [theirs for _, theirs in self._files() if not _NOT_OURS(theirs)]
        for path in found:
            try:
                path.unlink()
            except OSError as error:
                raise FileError(path, "cannot be removed", error.strerror or "") from error
        return found

    def _files(self) -> list[tuple[Path, Path]]:
        """The common state comes first, as the script needs it."""
        names = ("sparring.zss", "sparring.lua")
        return [(_MOD / name, self.folder / "external" / "mods" / name) for name in names]
