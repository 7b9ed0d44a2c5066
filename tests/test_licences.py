"""The Windows download is not built with a binary whose licence is unknown."""

import pytest
from scripts import licences
from scripts.windows_python import PACKAGES


def test_a_binary_with_no_known_licence_stops_the_build(write, tmp_path):
    wheels = {
        "pygame": ["pygame/LGPL.txt", "pygame/base.pyd", "pygame/SDL2.dll", "pygame/fmod.dll"],
        "bare": ["bare/fast.pyd"],
    }
    for name, files in wheels.items():
        write(PACKAGES / f"{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
        write(PACKAGES / f"{name}-1.dist-info/RECORD", "".join(f"{file},,\n" for file in files))
        for file in files:
            write(PACKAGES / file, "")
    write("Stray.EXE", "")
    libraries = licences.installed_in(tmp_path)
    unknown = {path.name for path in licences.unlicensed(tmp_path, libraries)}
    assert unknown == {"fmod.dll", "fast.pyd", "Stray.EXE"}
    with pytest.raises(SystemExit, match=r"fmod\.dll"):
        licences.write(tmp_path, libraries, tmp_path / "licences")
