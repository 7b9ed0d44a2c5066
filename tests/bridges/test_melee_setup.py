"""Finding Dolphin and the disc, and saying what is wrong with them before a session."""

import json
import os
import re
import struct
import zlib

import pytest

import sparring
from helpers import dolphin, needs
from helpers.melee_agents import Counting, Echo
from helpers.slippi_launcher import (
    BETA_USER,
    ISHIIRUKA,
    LAUNCHER,
    MAINLINE,
    USER,
    has_stand_in,
    on_windows,
)
from sparring.bridges.melee.disc import check_disc

needs.module("melee")
pytestmark = has_stand_in


def choose_beta(home, is_promoted=False):
    file = home / LAUNCHER / "Settings"
    saved = json.loads(file.read_bytes()) | {"netplayPromotedToStable": is_promoted}
    saved["settings"]["useNetplayBeta"] = True
    file.write_text(json.dumps(saved))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (f"{LAUNCHER}/Settings", None, "set Slippi Launcher up"),
        (f"{LAUNCHER}/Settings", "{", "not valid JSON"),
        (f"{LAUNCHER}/Settings", "[]", "not Slippi Launcher's settings"),
        (f"{LAUNCHER}/Settings", '{"settings": {"isoPath": null}}', "names no disc image"),
        ("スマブラ.iso", None, "iso: no such file"),
        (f"{LAUNCHER}/{ISHIIRUKA}", None, "Dolphin is not there"),
        (f"{LAUNCHER}/{ISHIIRUKA}", "text", "cannot be run"),
        (f"{USER}/Config/Dolphin.ini", "stray", "settings cannot be read"),
    ],
)
def test_a_broken_installation_is_named(install, home, file, content, message):
    install()
    (home / file).unlink() if content is None else (home / file).write_text(content)
    with pytest.raises(sparring.SparringError, match=message):
        sparring.melee(Echo(None), character="fox")


def test_another_program_is_not_taken_for_dolphin(home):
    dolphin.write_program(home / "other.exe", "raise SystemExit(7)")
    with pytest.raises(sparring.FileError, match="not Slippi Dolphin"):
        sparring.melee(Echo(None), character="fox", dolphin=home / "other.exe")


@pytest.mark.parametrize("is_promoted", [False, True])
def test_the_launchers_build_is_used_unless_it_may_not_work(install, home, heard, is_promoted):
    from sparring.bridges.melee.installation import find_installation

    install()
    install(program=MAINLINE, mainline=True)
    choose_beta(home, is_promoted)
    program, user = (ISHIIRUKA, USER) if dolphin.IS_WINDOWS else (MAINLINE, BETA_USER)
    paths = [f"{LAUNCHER}/{program}", user]
    if is_promoted:
        for old, new in (("netplay", "netplay-legacy"), ("netplay-beta", "netplay")):
            for folder in home.glob(f".config/*/{old}"):
                folder.rename(folder.with_name(new))
            paths = [re.sub(f"/{old}(?=/|$)", f"/{new}", path) for path in paths]
    found = find_installation(None, None, heard)
    assert [found.program, found.user_folder] == [home / path for path in paths]
    assert (found.is_mainline, len(heard.notes)) == (not dolphin.IS_WINDOWS, dolphin.IS_WINDOWS)


@on_windows
def test_mainline_alone_is_answered_with_what_to_select(install, home, monkeypatch):
    monkeypatch.setattr("sparring.bridges.melee.dolphin._PIPE_SECONDS", 0.1)
    install(program=MAINLINE, mainline=True)
    choose_beta(home)
    with pytest.raises(sparring.SparringError, match=r"has no pipe.*Stable \(Ishiiruka\)"):
        sparring.melee(Counting(), character="fox")


@on_windows
def test_another_open_dolphin_is_named_before_starting(install):
    import _winapi

    install(crash=True)
    theirs = dolphin.named_pipe(1)
    try:
        with pytest.raises(sparring.SparringError, match="another Slippi Dolphin is open"):
            sparring.melee(Counting(), character="fox")
    finally:
        _winapi.CloseHandle(theirs)


def _gcz(disc):
    block = zlib.compress(disc + os.urandom(100))
    return struct.pack("<IIQQIIQI", 0xB10BC001, 0, len(block), 132, 132, 1, 0, 0) + block


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        _gcz,
        lambda disc: b"CISO".ljust(0x8000, b"\0") + disc,
        lambda disc: b"RVZ\1".ljust(0x58, b"\0") + disc,
    ],
)
def test_only_the_right_disc_passes(write, pack):
    check_disc(write("disc", pack(dolphin.DISC)))
    for start, message in (
        (b"GALE01\0\0", "it is NTSC 1.00; use NTSC 1.02"),
        (b"GALP01\0\0", "it is PAL 1.00"),
        (b"GMSE01\0\2", "not Melee"),
    ):
        with pytest.raises(sparring.FileError, match=message):
            check_disc(write("disc", pack(start + dolphin.DISC[8:])))
    with pytest.raises(sparring.FileError, match=r"not a GameCube disc|damaged"):
        check_disc(write("disc", pack(dolphin.DISC)[:30]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give --character"),
        ({"character": "fox", "delay": 16}, "0 to 15 frames"),
        ({"character": "foxx"}, "did you mean 'fox'"),
        ({"character": "fox", "stage": "corneria"}, "choose from battlefield"),
    ],
)
def test_a_wrong_choice_is_refused_before_dolphin_starts(options, message):
    with pytest.raises(sparring.SparringError, match=message):
        sparring.melee(Echo(None), **options)
