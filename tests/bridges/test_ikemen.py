"""Our mod runs in a real Lua, inside a stand-in for each version of the engine."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers import needs
from sparring.api.ikemen import grow_ghost
from sparring.bridges.ikemen.characters import commands_of
from sparring.bridges.ikemen.hands import Hands
from sparring.bridges.ikemen.installation import Installation
from sparring.bridges.ikemen.keeping import keep_match, matches_folder
from sparring.bridges.ikemen.messages import Reading, parse
from sparring.bridges.ikemen.pipes import Game
from sparring.bridges.ikemen.session import Session
from sparring.bridges.ikemen.states import Follower
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer

STAND_IN = Path(__file__).parents[1] / "helpers" / "ikemen.lua"
COMMANDS = """[Command]\r\nname = "x"\r\n[Statedef -1]\r\n
[State -1, Great Palm (EX)] ; comment\r\ntype = ChangeState\r\nvalue = 1000 ; 1500\r\n
[State -1, Reset]\r\ntype = VarSet\r\nvalue = 300\r\n
[State -1]\r\nvalue = ifelse(var(100), 210, 220)\r\ntype = changestate\r\n
[State -1, 突き]\r\ntype = ChangeState\r\nvalue = 200\r\n[Statedef 1000]\r\n
[State 1000, End]\r\ntype = ChangeState\r\nvalue = 1001"""
VERSIONS = pytest.mark.parametrize("version", ["", "-new 1"], ids=["release", "source"])
X, MONK = 128, "Monk by Us"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARRING_HOME", str(tmp_path / "home"))
    game = tmp_path / "Ikemen GO é"
    for name, content in {
        "external/script/main.lua": "",
        "external/mods/theirs.lua": "",
        "chars/Monk/char.def": "[Files]\ncmd = Data\\MONK.cmd ;commands\nst = missing.cns",
        "chars/Monk/data/monk.cmd": COMMANDS,
    }.items():
        (game / name).parent.mkdir(parents=True, exist_ok=True)
        (game / name).write_bytes(content.encode())
    return game


@pytest.fixture
def engine(folder):
    program = folder / "Ikemen_GO_Linux"
    program.write_text(f'#!/bin/sh\nexec "{needs.program("luajit")}" "{STAND_IN}" "$@"\n')
    program.chmod(0o755)
    return folder


class Drummer:
    """Changes its input on every frame."""

    def act(self, frame):
        return (1, 2 | X, 8, 1024 | 16)[frame.number % 4]


class Drummers:
    def __init__(self, usual=()):
        self.usual = lambda member: "Ann's ghost" if member.slot in usual else None

    def names(self, character):
        return ["Ann's ghost", "Bo's ghost"] * (character == MONK)

    def start(self, name, character):
        future = Future()
        future.set_result(Drummer())
        return future


def play(engine, options, usual=()):
    """What was recorded, each slot's level, pad and state by frame, and what was on screen."""
    (installation := Installation.at(engine)).install()
    game, bouts = Game([str(installation.program()), *options.split()], engine), []
    lines, answers = game.connect()
    with lines, answers:
        Session(engine, Drummers(usual), ["Ann"], lambda *ended: bouts.append(ended)).converse(
            lines, answers
        )
    assert game.process.wait() == 0
    return SimpleNamespace(bouts=bouts, matches=[b.recording(w) for b, w in bouts], **shown(engine))


def shown(engine):
    *rows, left = (line.split("\t") for line in (engine / "shown.txt").read_text().splitlines())
    table = np.array([[cell.split() for cell in row[1:-1]] for row in rows], int)
    levels, pads, states = table.T
    return {
        "levels": levels, "pads": pads, "states": states, "left": left[1:],
        "text": [row[-1] for row in rows],
    }  # fmt: skip


UNTOUCHED = ["0", "0 1 false", "4 2 false", "4 1 false", "4 2 false"]


@VERSIONS
def test_a_match_is_recorded_as_it_was_played(engine, version):
    seen = play(engine, f"{version} -matches 2")
    assert len(seen.matches) == 2
    match = seen.matches[0]
    person, cpu = match.fighters
    assert (person.name, person.character, person.cpu) == ("Ann", MONK, False)
    assert (cpu.name, cpu.cpu, cpu.inputs, match.stage) == (None, True, {}, "A stage")
    assert person.inputs["pad"].tolist() == seen.pads[0, : len(match)].tolist()
    assert (person.columns["x"][0], cpu.columns["x"][0]) == (-33, 72)
    assert {200, 1000} < set(person.columns["state"])
    assert match.winner == 1 + (cpu.columns["health"][-1] >= person.columns["health"][-1])
    assert (seen.levels[1] == 4).all()
    assert seen.left == UNTOUCHED


@VERSIONS
def test_a_ghost_s_input_is_held_two_rows_later_and_nothing_else_is(engine, version):
    seen = play(engine, version, usual=[2])
    ghost = seen.matches[0].fighter(2)
    assert (ghost.name, ghost.cpu) == ("Ann's ghost", True)
    assert ghost.inputs["pad"][2:].tolist() == seen.pads[1, 2 : len(ghost.present)].tolist()
    assert seen.pads[1, 6:10].tolist() == [1, 2 | X, 8, 1024 | 16]
    assert seen.left == UNTOUCHED


@VERSIONS
def test_the_user_chooses_in_the_game_and_other_slots_keep_their_ai(engine, version):
    keys = "-F7 100 -F6 110,120 -slots 4 -p4 Stranger -matches 2 -frames 500"
    seen = play(engine, f"{version} {keys}")
    assert seen.text[0] == "> P2: the game's AI|  P3: the game's AI|F6: who plays   F7: next slot"
    assert "> P3: Bo's ghost" in seen.text[125]
    assert seen.text[450] == ""
    assert seen.levels[1:, 105].tolist() == [4, 4, 4]
    assert seen.levels[1:, 200].tolist() == seen.levels[1:, 510].tolist() == [4, 0, 4]
    assert [(f.name, f.team) for f in seen.matches[1].fighters] == [
        ("Ann", 1), (None, 2), ("Bo's ghost", 1), (None, 2),
    ]  # fmt: skip
    assert seen.left == UNTOUCHED


def test_a_fallen_ghost_goes_back_to_the_ai_and_is_nobody_s_target(engine):
    seen = play(engine, "-slots 4 -fall 50 -frames 99", usual=[3])
    assert seen.levels[2, 48:50].tolist() == [0, 4], "or its whole team would lose"
    assert seen.matches[0].frame(60).seen_by(2).enemies == [1]


@VERSIONS
@pytest.mark.parametrize("options", ["-ip 127.0.0.1", "-mode training", "-mode demo"])
def test_it_does_nothing_online_or_outside_a_match(engine, version, options):
    seen = play(engine, f"{version} {options} -F6 5 -frames 50", usual=[2])
    assert (seen.matches, set(seen.text), set(seen.levels[1])) == ([], {""}, {4})


def test_with_no_spare_pad_an_old_engine_says_so(engine):
    seen = play(engine, "-pads 1 -frames 50", usual=[2])
    assert "add a player" in seen.text[0]
    assert set(seen.levels[1]) == {4}


def test_the_mod_is_idle_when_sparring_did_not_start_the_game(engine):
    Installation.at(engine).install()
    subprocess.run([engine / "Ikemen_GO_Linux", "-frames", "20"], cwd=engine, check=True)
    assert set(shown(engine)["text"]) == {""}


@VERSIONS
def test_the_game_goes_on_and_says_so_when_sparring_is_killed(engine, version):
    script = (
        "import os, sys; from test_ikemen import *\n"
        "Drummer.act = lambda _, frame: os._exit(9) if frame.number == 30 else 1\n"
        # Go ignores this signal, so the stand-in must too.
        "Installation.program = lambda _: Path('/bin/sh')\n"
        "Path(sys.argv[1], 'go').write_text('trap \"\" PIPE; . ./Ikemen_GO_Linux')\n"
        "play(Path(sys.argv[1]), 'go ' + sys.argv[2], usual=[2])"
    )
    places = os.pathsep.join(map(str, [Path(__file__).parent, *sys.path]))
    command = [sys.executable, "-c", script, engine, f"{version} -matches 2"]
    assert subprocess.run(command, env=os.environ | {"PYTHONPATH": places}).returncode == 9
    wait_until(lambda: "left" in (engine / "shown.txt").read_text())
    seen = shown(engine)
    assert (seen["levels"][1, 29], set(seen["levels"][1, 30:])) == (0, {4})
    assert "Sparring has stopped" in seen["text"][30]
    assert (len(seen["text"]), seen["left"]) == (1200, UNTOUCHED)


def wait_until(holds):
    deadline = time.monotonic() + 300
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_ctrl_c_keeps_the_match_under_way_and_leaves_the_game_running(engine):
    program = engine / "Ikemen_GO_Linux"
    program.write_text(program.read_text().replace("exec", 'trap "" PIPE; exec'))
    command = [sys.executable, "-m", "sparring", "ikemen", engine, "--options", "-frames 60000"]
    with subprocess.Popen(
        command,
        start_new_session=True,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        log = engine / "shown.txt"
        wait_until(lambda: log.exists() and log.stat().st_size > 20_000)
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    wait_until(lambda: "left" in log.read_text())
    [match] = sparring.recordings(matches_folder())
    assert 200 < len(match) < 59_000
    assert match.winner is None


def test_a_fault_in_the_mod_is_reported_and_the_game_goes_on(engine, run):
    error = run("ikemen", engine, "--options", "-broken 1 -frames 20", code=2).err
    assert "the mod failed" in error
    wait_until(lambda: "left" in (engine / "shown.txt").read_text())
    assert "Sparring has stopped" in shown(engine)["text"][0]


@pytest.mark.filterwarnings("ignore::sparring.SparringWarning")
def test_an_evening_grows_a_ghost_which_then_plays_with_its_owner_s_motions(engine, run):
    said = run("ikemen", engine, "--player", "Ann", "--options", "-p1 Monk -frames 5000").err
    assert f"Ann's ghost of {MONK} has now seen 1.4 minutes" in said
    [file] = (matches_folder().parent / "ghosts").glob("*.ghost")
    for facts in (sparring.scout(matches_folder(), "Ann"), sparring.scout(file)):
        assert {"Great Palm", "突き"} <= {move["name"] for move in facts["moves"]}

    evening = sparring.ikemen(file, options=["-new", "1", "-frames", "4000", "-seed", "2"])
    assert evening.ghosts == [file]
    assert len(sparring.load_ghost(file).games) == 2
    owner, ghost = sparring.read(evening.matches[0]).fighters
    assert (owner.name, ghost.name) == ("Ann", "Ann's ghost")
    palms, jabs = (count(ghost, state) for state in (1000, 200))
    assert palms > max(20, count(owner, 1000) / 2)
    assert palms / (palms + jabs) > 0.4

    evening.matches[0].unlink()
    keep_match(*play(engine, "-seed 3").bouts[0])
    grow_ghost("Ann", MONK)
    assert len(sparring.load_ghost(file).games) == 3, "it keeps what was deleted"


def count(fighter, state):
    return np.count_nonzero(np.diff(fighter.columns["state"] == state, prepend=False)) // 2


def test_removal_leaves_the_folder_as_it_was(engine, run):
    def files():
        return {p: p.read_bytes() for p in engine.rglob("*.*") if p.name != "shown.txt"}

    before = files()
    run("ikemen", engine, "--options", "-frames 9")
    assert {p.name for p in files().keys() - before.keys()} == {"sparring.lua", "sparring.zss"}
    assert "removed" in run("ikemen", "--remove").err
    assert files() == before
    (engine / "external/mods/sparring.lua").write_text("-- mine")
    assert "not Sparring's" in run("ikemen", engine, code=2).err
    run("ikemen", engine, "--remove")
    assert (engine / "external/mods/sparring.lua").read_text() == "-- mine"


def test_mistakes_get_a_clear_error(folder, run):
    assert "the first time" in run("ikemen", code=2).err
    assert "not Ikemen GO's folder" in run("ikemen", folder / "chars", code=2).err
    assert "name the program itself" in run("ikemen", folder, code=2).err
    needs.program("sh")
    (program := folder / "My Game").write_text("#!/bin/sh\nexit 3")
    assert "chmod" in run("ikemen", program, code=2).err
    program.chmod(0o755)
    assert "(status 3) before it loaded" in run("ikemen", program, code=2).err
    other = STAND_IN.parents[1] / "fixtures" / "classic_v1.ghost"
    assert "not a ghost of Ikemen GO" in run("ikemen", "--ghost", other, code=2).err


def test_the_pipes_open_by_name_in_another_process(tmp_path):
    """On Windows too, where they are named pipes."""
    echo = (
        "import os; a, b = os.environ['SPARRING_FRAMES'], os.environ['SPARRING_ANSWERS']\n"
        "to, back = open(a, 'wb' if a[0] == '/' else 'r+b', 0), open(b, 'rb')\n"
        "to.write(b'one\\n'); to.write(back.readline().upper()); exit(len(back.readline()))"
    )
    game = Game([sys.executable, "-c", echo], tmp_path)
    lines, answers = game.connect()
    with lines, answers:
        assert lines.readline() == b"one\n"
        answers.write(b"two\n")
        assert lines.readline() == b"TWO\n"
    assert game.process.wait() == 0

    silent = Game([sys.executable, "-c", ""], tmp_path)
    silent.process.wait()
    silent.stop_waiting()
    lines, answers = silent.connect()
    with lines, answers:
        assert lines.readline() == b""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "shift_jis"])
def test_moves_take_the_names_in_the_character_s_files(folder, encoding):
    (folder / "chars/Monk/data/monk.cmd").write_bytes(COMMANDS.encode(encoding))
    found = commands_of(folder / "chars/Monk/char.def")
    assert found.pop(200) == "突き" or encoding == "shift_jis"
    assert found == {1000: "Great Palm", 210: "", 220: ""}
    assert commands_of(folder / "chars/nobody.def") == {}


def test_names_come_from_zss_comments_too(tmp_path):
    (tmp_path / "a.def").write_text("st2 = a.zss")
    (tmp_path / "a.zss").write_text(
        '[StateDef -1]\n#-----\n# Big Kick (one bar)\nif command = "a" {\n'
        "\tchangeState{value: 3000}\n}\n# It only\n# tells.\nif x {\nchangeState{value: 700}\n}"
    )
    assert commands_of(tmp_path / "a.def") == {3000: "Big Kick", 700: ""}


def test_any_character_s_states_become_the_profile_s_moves():
    blank, profile = Reading._make([0] * len(Reading._fields)), load_profile("ikemen")
    story = [
        ("walk_back", {"number": 20, "speed": -2, "control": 1}),
        ("attack_200", {"number": 200, "action": 1}),
        ("attack_210", {"number": 210, "action": 1}),
        ("special_1050", {"number": 1050, "action": 1}),
        ("special_1050", {"number": 1061, "action": 1}),
        ("special_1050", {"number": 1056}),
        ("stand", {"number": 7777, "control": 1}),
        ("move_10700", {"number": 700}),
        ("super_2500", {"number": 12100, "action": 1}),
        ("jump_forward", {"number": 50, "speed": 2, "posture": 2}),
        ("jump_forward", {"number": 50, "speed": -2, "posture": 2}),
        ("held", {"number": 820, "is_held": 1, "action": 2}),
        ("reeling", {"number": 31000, "action": 2}),
        ("dizzy", {"number": 6565300, "action": 2}),
        ("blocking", {"number": 150, "action": 2}),
    ]
    follower = Follower(0, [200, 210, 1050])
    states = np.array([follower.fields(blank._replace(**now))["state"] for _, now in story], "i4")
    moves = Observer(profile).moves_of(states, 0 * states)
    assert [profile.moves[move].name for move in moves] == [name for name, _ in story]


def test_a_motion_made_in_a_freeze_comes_out_whole_after_it():
    hands, given = Hands(), []
    for wanted, is_stuck in [
        (8, 1),
        (10, 1),
        (2, 1),
        (2, 1),
        (2 | X, 1),
        (2 | X, 0),
        (0, 0),
        (0, 0),
    ]:
        hands.give(wanted, is_stuck)
        given.append(hands.given)
    assert given == [8, 10, 10, 10, 10, 2, 2 | X, 0]


_CELLS = st.sampled_from([b"1", b"", b"nan", b"\xff", b"1 " * len(Reading._fields)])


@given(st.sampled_from([b"frame", b"begin", b"end", b"error", b"x"]), st.lists(_CELLS, max_size=9))
def test_any_line_is_read_or_refused(kind, cells):
    try:
        message = parse(b"\t".join([kind, *cells]) + b"\n")
    except ValueError:
        return
    assert kind != b"x"
    assert message is not None
