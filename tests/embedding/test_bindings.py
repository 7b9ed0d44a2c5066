"""The kit names everything, and C#, Lua and WebAssembly press what Python does."""

import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sparring
from helpers import brawl, needs
from sparring.agents.shared_library import c_frames
from sparring.embedding.constants import Constants
from sparring.embedding.kit import BINDINGS
from sparring.game.layout import number_of
from sparring.ghost.files.ghost_file import flat_bytes
from sparring.ghost.lesson import blank_ghost, make_lesson, teach
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer

SUPPORT = Path(__file__).parents[1] / "helpers"
NAMES = ("Standing", "Run Fast", "PUNCH", "hurt")
PROGRAMS = {"csharp": ("mcs", "mono"), "lua": ("luajit",), "javascript": ("clang", "node")}
DRIVERS = {
    "csharp": [
        "mcs -out:Drive.exe drive_binding.cs Sparring.cs SparringGame.cs",
        "mono Drive.exe",
    ],
    "lua": ["luajit drive_binding.lua"],
    "javascript": ["node drive_binding.mjs"],
}
HOSTILE = ('*/ "??/ é\\', "]] --", "__proto__", "words", "too small", "1st", "波動拳", "昇龍拳")


def output(command, folder):
    done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture(scope="module")
def kit(tmp_path_factory, brawler):
    """The brawler, in a version of its game that has names for states."""
    folder, text = tmp_path_factory.mktemp("bindings"), brawl.PROFILE.read_text()
    for number, name in enumerate(NAMES):
        text = text.replace(f'states = "{number}"', f"named = {json.dumps([name])}")
    text = text.replace('["hurt"]', json.dumps(["hurt"]) + ', states = "7-8"')
    extra = f'taunt = {{ named = {json.dumps(HOSTILE)}, kind = "passive" }}\n'
    (folder / "named.toml").write_text(text.replace("[stages]", extra + "[stages]"))
    with pytest.warns(sparring.SparringWarning, match="taunt"):
        sparring.export(brawler, folder, game=folder / "named.toml", binding=list(BINDINGS))
    (folder / "other.flat").write_bytes(flat_bytes(brawler))
    for driver in SUPPORT.glob("drive_binding.*"):
        shutil.copy(driver, folder)
    needs.program("make")
    subprocess.run(["make", "-s", "CFLAGS=-std=c99 -Wall -Werror"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def played(kit):
    """The ghost's match in Python, whose frames are left in the kit for each language."""

    class Named(brawl.Brawl):
        def observe(self):
            shown = super().observe().fighters
            named = {p: f | {"state": number_of(NAMES[f["state"]])} for p, f in shown.items()}
            return sparring.Frame(self.number, named, stage="pier")

    class Seeded:
        def __init__(self):
            ghost = sparring.load_ghost(kit / "ghost.flat")
            self.agent = sparring.agent(ghost, counter=0.6, reaction=2, slips=0.1, even=True)

        def reset(self, seed):
            self.agent.reset(5)

        def act(self, frame):
            return self.agent.act(frame)

    match = sparring.Match(Named(), (Seeded(), brawl.Pacer()), 3).play()
    names, keys = {number_of(n): n for n in NAMES}, ("state", "x", "facing", "pain", "lives")
    frames = []
    for row in range(len(match)):
        sides = ({key: f[key] for key in keys} for f in match.frame(row).fighters.values())
        own, opponent = (side | {"state": names[side["state"]]} for side in sides)
        # The opponent's are spelled otherwise than in the profile, as a log may have them.
        opponent["state"] = opponent["state"].lower()
        frames.append({"stage": "pier", "own": own, "opponent": opponent})
    (kit / "match.json").write_text(text := json.dumps(frames))
    (kit / "match.lua").write_text("return {" + re.sub(r'"(\w+)":', r"\1 =", text[1:-1]) + "}")
    lines = ("\t".join(map(str, f[who].values())) for f in frames for who in ("own", "opponent"))
    (kit / "match.txt").write_text("\n".join(lines))
    return match


@pytest.mark.parametrize("language", BINDINGS)
def test_a_binding_plays_and_learns_as_python_does(kit, played, language):
    for program in PROGRAMS[language]:
        needs.program(program)
    in_c = output("./example", kit).split(".")[0]
    assert output(f"make -s run-{language}", kit).split(".")[0] == in_c
    printed = [output(command, kit) for command in DRIVERS[language]][-1]
    bits, stick = np.array([line.split() for line in printed.splitlines()], float)[:-1].T
    inputs = played.fighter(1).inputs
    assert len(set(bits)) > 1
    assert np.array_equal(bits, inputs["pad"][1:])
    assert np.allclose(stick, inputs["stick_x"][1:])

    ghost = sparring.load_ghost(kit / "ghost.flat")
    count = len(ghost.profile.fields)
    used = np.r_[: 1 + count, 65 : 65 + count]
    given = np.fromfile(kit / "given.frames", np.int32).reshape(-1, 129)
    assert np.array_equal(given[:, used], c_frames(ghost.profile, played, 1)[:, used])
    match = replace(played, fingerprint=f"{77:016x}")
    expected = teach(ghost, [make_lesson(ghost, Observer(ghost.profile), match, 1)], ["Zoë"])
    learned = sparring.load_ghost(kit / "learned.flat")
    assert set(learned.player) <= set(expected.player)
    assert "Zoë" in learned.player
    assert all(map(np.array_equal, learned.sample, expected.sample))


def test_the_header_names_each_state_button_and_axis(kit):
    checks = [
        f"SPARRING_STATE_RUN_FAST == {number_of('Run Fast')}",
        "SPARRING_STATE_RUN_FAST == sparring_number_of(table[1].name)",
        "SPARRING_STATE_HURT_8 == 8",
        f"SPARRING_STATE_U6CE2_U52D5_U62F3 == {number_of('波動拳')}",
        f"SPARRING_STATE_COUNT == {len(NAMES) + 2 + len(HOSTILE)}",
        "SPARRING_BUTTON_HIT == 16 && SPARRING_AXIS_STICK_X == 0 && SPARRING_AXIS_COUNT == 1",
    ]
    (kit / "names.c").write_text(
        '#include <stdio.h>\n#include "sparring.h"\n#include "sparring_game.h"\n'
        "static const struct { const char *name; int state; } table[] = SPARRING_STATE_TABLE;\n"
        "int main(void) { for (int n = 0; n < SPARRING_STATE_COUNT; n++) puts(table[n].name);\n"
        f"return !({' && '.join(checks)}); }}\n"
    )
    output("cc -std=c99 -Wall -Wconversion -Werror names.c -o names", kit)
    assert set(output("./names", kit).splitlines()) >= {*NAMES, *HOSTILE}


def test_melee_has_its_buttons_and_sticks_though_it_has_no_play_table():
    game = Constants.of(load_profile("melee"))
    assert {"a", "z"} <= game.buttons.keys()
    assert {"stick_x", "c_stick_y"} <= game.axes.keys()
    assert any(name.startswith("fox_") for name in game.states)


def test_a_later_export_renews_a_binding_and_keeps_its_example(tmp_path, brawler, heard):
    sparring.export(brawler, tmp_path, binding="lua")
    (tmp_path / "example.lua").write_text("mine")
    other = blank_ghost(load_profile("alpha_fighter"), None, None)
    sparring.export(other, tmp_path, force=True, listener=heard)
    assert "alpha_fighter" in (tmp_path / "sparring_game.lua").read_text()
    assert (tmp_path / "example.lua").read_text() == "mine"
    with pytest.raises(sparring.SparringError, match="only csharp, lua"):
        sparring.export(brawler, tmp_path / "new", binding="cobol")
    assert not (tmp_path / "new").exists()
