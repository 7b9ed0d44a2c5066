"""Earlier releases' flat ghosts, example and header all go on working with today's C."""

import ctypes
import json
import lzma
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import sparring
from helpers import needs
from helpers.agents import Loop, pads_of
from sparring.agents.shared_library import LibraryAgent, c_frames
from sparring.situations.observer import Observer

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = FIXTURES / "c_v1"
OF_INTENTS = {
    "v1.flat": RELEASED / "playing_v1.flat.xz",
    "v2.flat": FIXTURES / "intents_v2.flat.xz",
}


@pytest.fixture(scope="module")
def kit(tmp_path_factory, rushdown):
    """Today's runtime and ghost, with the release's example, game header and flat ghost."""
    sparring.export(rushdown, folder := tmp_path_factory.mktemp("released"))
    for name in ("example.c", "sparring_game.h"):
        shutil.copy(RELEASED / name, folder)
    for name, packed in OF_INTENTS.items():
        (folder / name).write_bytes(lzma.decompress(packed.read_bytes()))
    subprocess.run([needs.program("make"), "-s", "-j2"], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("ghost", [*OF_INTENTS, "ghost.flat"])
def test_the_released_example_runs_an_old_ghost_and_a_new_one(kit, ghost):
    subprocess.run(["./example", ghost], cwd=kit, check=True, capture_output=True)
    before, after = (sparring.load_ghost(kit / name) for name in (ghost, "learned.flat"))
    assert len(after.games) == len(before.games) + 1
    for old, new in ((before, after), (before.base, after.base)):
        assert bool(old.retired) == (ghost in OF_INTENTS)
        np.testing.assert_equal(new.retired, old.retired)


@pytest.mark.parametrize("name", OF_INTENTS)
def test_a_flat_ghost_of_intents_plays_by_recipes_as_in_python(kit, name):
    ghost = sparring.load_ghost(kit / name)
    with pytest.warns(sparring.SparringWarning, match="learn it anew"):
        in_python = sparring.agent(ghost)
    in_c, in_python = (
        pads_of(sparring.Match(sparring.AlphaFighter(), (agent, Loop("6*30 5w")), 1).play())
        for agent in (LibraryAgent(kit / "libghost.so", kit / name, ghost.profile), in_python)
    )
    assert in_c == in_python
    assert len(set(in_c[0])) > 5, "it moves and presses"


def test_a_released_flat_ghost_predicts_the_same_in_c(kit):
    profile = sparring.load_ghost(FIXTURES / "v1.flat").profile
    agent = LibraryAgent(kit / "libghost.so", FIXTURES / "v1.flat", profile)
    game = sparring.read(FIXTURES / "game.txt")
    rows, moves = Observer(profile).decision_rows(game, 1)
    asked, found = dict(zip((rows - 1).tolist(), moves, strict=True)), []
    for row, frame in enumerate(c_frames(profile, game, 1)):
        agent.calls.sparring_watch(agent.ghost, agent.state, frame.ctypes)
        if row in asked:
            weights = (ctypes.c_int64 * 512)()
            agent.calls.sparring_weights(agent.ghost, agent.state, weights)
            found.append([profile.choices[np.argmax(weights)], weights[asked[row]] / sum(weights)])
    assert found == json.loads((FIXTURES / "predictions.json").read_text())["v1.flat"]


def test_the_released_header_keeps_its_calls_constants_and_layouts(kit):
    """Each released declaration is repeated after today's header, where a change is an error."""
    header = re.sub(r"/\*.*?\*/", "", (RELEASED / "sparring.h").read_text(), flags=re.S)
    calls = re.findall(r"^\w[^;{#]*\);", header, re.M)
    enums = re.findall(r"enum \{.*?\};", header, re.S)
    structs = re.findall(r"typedef struct sparring_(?:frame|match) .*?\} \w+;", header, re.S)
    defines = re.findall(r"#define SPARRING_(?:MAX_\w+|MISSING) .*", header)
    assert (len(calls), len(enums), len(structs), len(defines)) == (9, 2, 2, 3)
    old = "\n".join([*defines, *enums, *structs])
    same = [f"(int){name} == (int)OLD_{name}" for name in set(re.findall(r"SPARRING_\w+", old))]
    same += [
        f"sizeof({name}) == sizeof(old_{name})" for name in ("sparring_frame", "sparring_match")
    ]
    members = {"frame": "stage own opponent", "match": "frames pads length port id"}
    same += [
        f"offsetof(sparring_{name}, {member}) == offsetof(old_sparring_{name}, {member})"
        for name, listed in members.items()
        for member in listed.split()
    ]
    same += ["offsetof(sparring_ghost, game) == 0", "sizeof(sparring_ghost) <= 4096"]
    source = [
        '#include "sparring.h"',
        *(
            f"enum {{ has_{name} = sizeof &{name} }};"
            for name in re.findall(r"(\w+)\(", "".join(calls))
        ),
        *calls,
        old.replace("SPARRING_", "OLD_SPARRING_").replace("sparring_", "old_sparring_"),
        *(f'_Static_assert({check}, "{check}");' for check in same),
    ]
    (kit / "pins.c").write_text("\n".join(source) + "\n")
    done = subprocess.run(
        ["cc", "-fsyntax-only", "pins.c"], cwd=kit, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
