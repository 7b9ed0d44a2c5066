"""The C runtime gives Python's bits, and takes no harm from a stranger's file."""

import ctypes
import lzma
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import sparring
from helpers import logs, needs
from helpers.agents import check_conformance
from helpers.brawl import Brawl, Pacer
from sparring.agents.contender import make_contender, new_ghost
from sparring.agents.series import play_series
from sparring.agents.shared_library import LibraryAgent, aligned, c_frames
from sparring.ghost.files.flat_layout import unpack_sections
from sparring.ghost.files.ghost_file import flat_bytes
from sparring.ghost.lesson import blank_ghost, make_lesson, teach
from sparring.ghost.policy.model import Setting
from sparring.profiles.loader import BUILT_IN
from sparring.situations.observer import Observer
from sparring.support.random import Random

SUPPORT = Path(__file__).parents[1] / "helpers"
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Wconversion", "-Wshadow", "-Werror"]


class CMatch(ctypes.Structure):
    _fields_ = (
        ("frames", ctypes.c_void_p),
        ("pads", ctypes.c_void_p),
        ("length", ctypes.c_int32),
        ("port", ctypes.c_int32),
        ("id", ctypes.c_uint64),
    )


class Opened:
    def __init__(self, library, content):
        self.bytes, self.ghost = aligned(content), aligned(bytes(4096))
        self.result = library.sparring_open(self.ghost, self.bytes, ctypes.c_size_t(len(content)))


@pytest.fixture(scope="module")
def kit(tmp_path_factory, rushdown):
    sparring.export(rushdown, folder := tmp_path_factory.mktemp("kit"), names=True)
    subprocess.run([needs.program("make"), "-s", "-j2"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def builds(kit):
    found = []
    for number, flags in enumerate(
        (["-O1", "-DSPARRING_PORTABLE"], ["-O2"], ["-O2", "-march=native"])
    ):
        command = [
            needs.program("cc"),
            "-std=c99",
            *STRICT,
            *flags,
            "-shared",
            "-fPIC",
            "-I",
            kit,
            SUPPORT / "replay.c",
            "-o",
            kit / f"{number}.so",
        ]
        subprocess.run(command, check=True)
        found.append(ctypes.CDLL(str(kit / f"{number}.so")))
    return found


def c_axes(profile, recording, port):
    inputs = recording.fighter(port).inputs
    columns = [np.rint(inputs[axis.name] * 10_000) for axis in profile.controller.axes]
    return np.array(columns, np.int32).reshape(-1, len(recording)).T.copy()


def learned_in_c(library, ghost, recordings, port=1, room=None):
    content, library.sparring_learn_size.restype = flat_bytes(ghost), ctypes.c_size_t
    for recording in recordings:
        frames, opened = c_frames(ghost.profile, recording, port), Opened(library, content)
        pads = ghost.profile.controller.pads_of(recording.fighter(port))
        game = int(recording.fingerprint, 16)
        match = CMatch(frames.ctypes.data, pads.ctypes.data, len(frames), port, game)
        needed = room or library.sparring_learn_size(opened.ghost, len(frames))
        buffer, size = np.zeros(needed // 8 + 1, np.uint64), ctypes.c_size_t()
        if result := library.sparring_learn_axes(
            opened.ghost, ctypes.byref(match), c_axes(ghost.profile, recording, port).ctypes,
            "Zoë".encode(), buffer.ctypes, ctypes.c_size_t(needed), ctypes.byref(size),
        ):  # fmt: skip
            return result
        content = buffer.view(np.uint8)[: size.value].tobytes()
    return content


def differs_in_c(library, ghost, content, recording, port, knobs=None):
    """Whether C, with rollbacks, gives other inputs than the ghost did in this match."""
    seeds = Random(recording.seed)
    seed = {fighter.port: seeds.next() for fighter in recording.fighters}[port]
    frames, opened = c_frames(ghost.profile, recording, port), Opened(library, content)
    pads, axes = np.zeros(len(recording), np.uint32), np.zeros((len(recording), 8), np.int32)
    library.replay(
        opened.ghost, ctypes.c_uint64(seed), knobs, frames.ctypes, len(frames) - 1, pads[1:].ctypes,
        axes[1:].ctypes,
    )  # fmt: skip
    expected = c_axes(ghost.profile, recording, port)
    return not (
        np.array_equal(pads, recording.fighter(port).inputs["pad"])
        and np.array_equal(axes[:, : expected.shape[1]], expected)
    )


def test_the_example_learns_a_ghost_that_python_opens(kit, rushdown):
    assert (
        "input changed"
        in subprocess.run(["./example"], cwd=kit, check=True, capture_output=True, text=True).stdout
    )
    assert len(sparring.load_ghost(kit / "learned.flat").games) == len(rushdown.games) + 1


def test_it_is_clean_as_cpp_and_has_no_globals_floats_or_allocation(kit):
    subprocess.run(
        [needs.program("c++"), "-x", "c++", *STRICT, "-fsyntax-only", kit / "sparring.c"],
        check=True,
    )
    subprocess.run(
        [
            "cc",
            "-c",
            "-fno-stack-protector",
            "-mgeneral-regs-only",
            "-DSPARRING_PORTABLE",
            "sparring.c",
        ],
        cwd=kit,
        check=True,
    )
    symbols = [
        line.split()[-2:]
        for line in subprocess.check_output(["nm", kit / "sparring.o"], text=True).splitlines()
    ]
    assert {name for kind, name in symbols if kind == "U"} <= {
        "memcmp",
        "memcpy",
        "memset",
        "strlen",
    }
    assert {kind for kind, _ in symbols} <= set("UTtr")


def test_many_frames_with_rollbacks_give_pythons_inputs(builds, rushdown, recipe_rushdown, matches):
    classic, blank = sparring.learn(matches, "p1", method="classic"), new_ghost("kite")
    lesson = make_lesson(blank, Observer(blank.profile), sparring.read(matches[0]), 1)
    without_pads = teach(blank, [replace(lesson, sample=None)], ())
    pairs = (
        (classic, without_pads),
        (recipe_rushdown, new_ghost("anvil")),
        (rushdown, recipe_rushdown),
    )
    for sides, count in zip(pairs, (3, 3, 10), strict=True):
        contents = [flat_bytes(ghost) for ghost in sides]
        for recording in play_series(*map(make_contender, sides), count, 0):
            for library, port in product(builds, (1, 2)):
                assert not differs_in_c(
                    library, sides[port - 1], contents[port - 1], recording, port
                )
    assert differs_in_c(builds[0], rushdown, contents[1], recording, 1), "the check can fail"


@pytest.mark.parametrize("knobs", [(100, 0, 0, 0), (30, 7, 20, 0), (0, 0, 0, 1)])
def test_countering_and_handicaps_give_pythons_inputs_over_a_series(builds, rushdown, knobs):
    counter, reaction, slips, even = knobs
    ghost = sparring.agent(
        rushdown, counter=counter / 100, reaction=reaction, slips=slips / 100, even=even
    )
    series = list(play_series(make_contender(ghost), make_contender("persona:novice"), 3, 0))
    content = flat_bytes(rushdown)
    for library in builds:
        adaptation = aligned(bytes(library.sparring_adaptation_size()))
        library.sparring_adapt(adaptation, *knobs)
        assert not any(differs_in_c(library, rushdown, content, m, 1, adaptation) for m in series)
    assert differs_in_c(library, rushdown, content, series[-1], 1), "the knobs change its play"


def test_c_holds_an_analog_stick_as_python_does(builds, brawler):
    recording = sparring.Match(Brawl(), (Pacer(), sparring.agent(brawler)), 3).play()
    assert not any(differs_in_c(c, brawler, flat_bytes(brawler), recording, 3) for c in builds)


@pytest.mark.parametrize("model", ["policy", "recipes", "classic", "analog", "full"])
def test_c_learns_the_ghost_that_python_does(builds, matches, brawls, brawler, write, model):
    base = sparring.load_base(BUILT_IN / "alpha_fighter.base")
    if model == "full":
        settings = base.policy.settings.copy()
        settings[Setting.MOST_CLIPS] = 20
        base = replace(base, policy=base.policy._replace(settings=settings))
    base = {"classic": None, "analog": brawler.base}.get(model, base)
    profile = base.profile if base else new_ghost("kite").profile
    blank = blank_ghost(profile, base, "kite", "none" if model == "recipes" else None)
    recordings = list(sparring.recordings(brawls if model == "analog" else matches))
    lessons = (make_lesson(blank, Observer(profile), recording, 1) for recording in recordings)
    # Only `identify` reads the pad's style, and C does not count it.
    expected = replace(teach(blank, lessons, ["Zoë"]), pad_style=blank.pad_style)
    theirs = unpack_sections(flat_bytes(expected), "")
    for library in builds:
        content = learned_in_c(library, blank, recordings)
        assert flat_bytes(sparring.load_ghost(write("a.flat", content))) == flat_bytes(expected)
        ours = unpack_sections(content, "")
        assert all(
            np.array_equal(ours[n], theirs[n]) for n in ours if "factors" in n or "index" in n
        )
    assert learned_in_c(library, expected, recordings[:1]) == 7, "already learned"
    assert learned_in_c(library, blank, recordings[:1], room=50_000) == 6, "no room"


def test_c_predicts_real_melee_as_python_does(builds, melee, real_fighters):
    games = [melee / row["file"] for row in real_fighters if row["player"] == "PL#004"]
    ghost, recording = sparring.learn(games[:2], "PL#004", play="none"), sparring.read(games[2])
    port = next(fighter.port for fighter in recording.fighters if fighter.code == "PL#004")
    decisions, frames = (
        Observer(ghost.profile).decisions(recording, port),
        c_frames(ghost.profile, recording, port),
    )
    asked = set((decisions.frames - recording.frames[0] - 1).tolist())
    for library in builds:
        opened, state, found = (
            Opened(library, flat_bytes(ghost)),
            aligned(bytes(library.sparring_state_size())),
            [],
        )
        library.sparring_reset(opened.ghost, state, ctypes.c_uint64(0))
        for row, frame in enumerate(frames):
            library.sparring_watch(opened.ghost, state, frame.ctypes)
            if row in asked:
                weights = np.zeros(512, np.int64)
                found.append(
                    weights[: library.sparring_weights(opened.ghost, state, weights.ctypes)]
                )
        assert np.array_equal(found, ghost.weights(decisions.situations))


def test_a_shared_library_is_an_agent(kit, rushdown, run, write):
    check_conformance(
        lambda: LibraryAgent(kit / "libghost.so", kit / "ghost.flat", rushdown.profile)
    )
    assert sparring.fight(kit / "libghost.so", "persona:zoner") == sparring.fight(
        rushdown, "persona:zoner"
    )
    assert "not a library" in run("fight", write("a.so", "text"), "rival", code=2).err


def test_damaged_files_do_no_harm_under_the_sanitizers(kit, brawler):
    flags = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run(["cc", *flags, "-I", kit, SUPPORT / "fuzz.c", "-o", kit / "fuzz"], check=True)
    rounds = 5 * settings().max_examples
    older = lzma.decompress((SUPPORT.with_name("fixtures") / "intents_v2.flat.xz").read_bytes())
    for content in (older, flat_bytes(brawler)):
        (kit / "target.flat").write_bytes(content)
        command = [kit / "fuzz", kit / "target.flat", str(rounds), "1"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert 0.03 < int(done.stdout) / rounds < 0.97, "some open, and some are refused"


def test_after_a_patch_moves_are_matched_by_name(recipe_rushdown, write, tmp_path, heard):
    text = (BUILT_IN / "alpha_fighter.toml").read_text().replace("dash_forward", "roll")
    text = text.replace('high_weak = { states = "15"', 'high_weak = { states = "99"')
    sparring.export(recipe_rushdown, tmp_path, game=write("new.toml", text), listener=heard)
    assert [warning.split(": ")[1] for warning in heard.warnings] == ["dash_forward", "roll"]
    patched = sparring.load_ghost(tmp_path / "ghost.flat")
    assert Observer(patched.profile).moves_of(*np.array([[99], [0]], np.int32)) == [
        m.name for m in patched.profile.moves
    ].index("high_weak")
    assert "dash_forward" not in patched.profile.available


def test_names_stay_text_in_c(log_games, write, tmp_path):
    text = (
        Path(logs.PROFILE)
        .read_text()
        .replace("Hadouken =", r'"*/ \"??/ é\\" =')
        .replace("Guard =", "count =")
    )
    sparring.export(
        sparring.learn(log_games, "p1", game=write("a.toml", text), method="classic"), tmp_path
    )
    done = subprocess.run(
        [needs.program("make"), "-s", "run", "CFLAGS=-std=c99 -Wall -Werror"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
