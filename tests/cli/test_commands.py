import csv
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import sparring
from helpers import logs, replays

COMMAND = [sys.executable, "-m", "sparring"]


def test_the_main_job(run, games):
    assert run("players", games[0].parent).out.split("\n")[1].split()[:3] == ["AB#1", "fox", "4"]
    learned = run("learn", *games[:3], "-o", "fox.ghost")
    assert learned.out == "Wrote fox.ghost: ghost of AB#1 on fox, from 3 games and 300 decisions\n"
    assert "player: AB#1" in learned.err
    assert "Its base alone" in run("evaluate", "fox.ghost", games[3]).out
    result = json.loads(run("evaluate", "fox.ghost", games[3], "--json").out)
    assert result["bits"] == sparring.evaluate("fox.ghost", games[3]).bits
    assert list(result["baselines"]) == ["base", "classic", "frequencies"]
    assert "3 games and 300 decisions" in run("inspect", "fox.ghost").out
    assert "\\n" not in run("inspect", "fox.ghost").out + run("evaluate", "fox.ghost", games[3]).out


def test_into_and_merge_write_the_same_ghost(run, games, tmp_path, saved):
    for name, game in zip("ab", games, strict=False):
        run("learn", game, "--player", "AB#1", "-o", f"{name}.ghost")
    assert (
        json.loads(run("merge", "a.ghost", "b.ghost", "-o", "m.ghost", "--json").out)["games"] == 2
    )
    before = (tmp_path / "a.ghost").read_bytes()
    run("learn", games[1], "--into", "a.ghost", "-o", "c.ghost")
    assert (tmp_path / "a.ghost").read_bytes() == before
    run("learn", games[1], "--into", "a.ghost")
    assert (tmp_path / "a.ghost").read_bytes() == (tmp_path / "c.ghost").read_bytes()
    # `merge` has no recordings in which to find habits, and in all else its ghost is the same.
    assert saved(sparring.load_ghost("m.ghost")) == saved(sparring.load_ghost("a.ghost"))


def test_a_base_is_trained_inspected_and_used(run, log_games):
    assert "120 decisions" in run("base", log_games[0], "--game", logs.PROFILE, "-o", "a.base").out
    assert "1 game and 120 decisions" in run("inspect", "a.base").out
    run("learn", log_games[1], "--player", "p1", "--base", "a.base", "-o", "a.ghost")
    run("learn", log_games[2], "--player", "p1", "--base", "a.ghost", "-o", "b.ghost")
    assert "2 games" in run("merge", "a.ghost", "b.ghost", "-o", "c.ghost").out


def test_decisions_are_csv(run, games, ghost):
    sparring.save(ghost, "a.ghost")
    plain = list(csv.reader(io.StringIO(run("decisions", games[3], "--player", "p1").out)))
    judged = list(csv.reader(io.StringIO(run("decisions", games[3], "--ghost", "a.ghost").out)))
    assert judged[0] == ["file", "frame", "move", "predicted", "probability"]
    assert [row[:3] for row in judged] == plain
    assert plain[1][:2] == [str(games[3]), "7"]
    assert len(plain) == 101


def test_inspect_describes_recordings_and_profiles(run, games):
    assert "fox, AB#1, Abe" in run("inspect", games[0]).out
    assert "Hadouken" in run("inspect", logs.PROFILE).out
    assert len(json.loads(run("inspect", "melee", "--json").out)["chosen_moves"]) == 48


def test_users_text_stays_text(run, write):
    write("=sum(1).slp", replays.match(1, "", name="[red]\x1b[2J\nx"))
    assert "[red]\\x1b[2J\\nx" in run("players", ".").out
    assert "\x1b" not in run("learn", ".", "-o", "a.ghost", code=2).err
    assert "\n'=sum(1).slp," in run("decisions", "=sum(1).slp", "--player", "p1").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("players nowhere", "nowhere: no such file"),
        ("inspect notes.txt", "notes.txt: not a recording"),
        ("evaluate notes.txt a.slp", "notes.txt: not a Sparring ghost"),
        ("decisions a.slp --player nobody", "found no game of nobody"),
        ("learn a.slp --player p1 -o no/a.ghost", "there is no folder no"),
        ("learn a.slp --player p1 -o a.slp", "a.slp: not replaced"),
        ("learn a.slp --into a.ghost", "a.ghost: no such file"),
        ("learn a.slp --player p1 --game tekken -o a.ghost", "no game is called"),
        ("learn a.slp --method classic --base a.base -o a.ghost", "has no base"),
        ("merge a.ghost -o b.ghost", "two ghosts or more"),
        ("convert a.slp -o a.xlsx", "must end in"),
        ("convert a.slp -o a.ghost", "not a case file"),
        ("convert notes.txt -o notes.txt", "both what is read"),
        ("convert a.slp -o notes.txt", "may be the only copy"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(run, write, tmp_path, arguments, message):
    files = {write("a.slp", replays.match(1)), write("notes.txt", "hello")}
    result = run(*arguments.split(), code=2)
    assert (result.out, result.err.count("error: ")) == ("", 1)
    assert message in result.err
    assert set(tmp_path.iterdir()) == files


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_the_results_is_one_message():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [*COMMAND, "--version"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, "PYTHONUNBUFFERED": ""},
        )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "sparring", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "learn" in result.stdout
    assert not any(name in result.stderr for name in ("numba", "numpy", "pydantic"))


def test_another_process_learns_the_same_bytes(games, saved, tmp_path):
    command = [*COMMAND, "learn", *games[:3], "-o", tmp_path / "a.ghost"]
    subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": "7"})
    assert saved(sparring.load_ghost(tmp_path / "a.ghost")) == saved(sparring.learn(games[:3]))


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_an_interrupted_learn_leaves_the_old_ghost_whole(games, write):
    path = write("a.ghost", b"the old ghost")
    command = [*COMMAND, "learn", *games, "--base", "none", "-o", path, "--force"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stderr if line.startswith("character:"))
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert path.read_bytes() == b"the old ghost"


def test_a_run_compiles_at_first_and_after_an_upgrade_and_says_so(games, tmp_path):
    package = tmp_path / "sparring"
    shutil.copytree(
        Path(sparring.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    surroundings = os.environ | {"PYTHONPATH": str(tmp_path), "SPARRING_CACHE": "off"}

    def compiles_after_editing(file):
        with (package / file).open("a") as source:
            source.write("# edited\n")
        command = [*COMMAND, "players", games[0]]
        done = subprocess.run(command, env=surroundings, capture_output=True, text=True, check=True)
        return done.stderr.count("Compiling")

    # The last has no kernel of its own, but the reader's kernels import it.
    files = "cli/files.py", "cli/files.py", "support/compiled.py"
    assert list(map(compiles_after_editing, files)) == [1, 0, 1]


def test_compiled_code_loads_without_numbas_array_library(games, tmp_path):
    command = [sys.executable, "-v", "-m", "sparring", "learn", *games[:3], "-o"]
    for name in ("cold.ghost", "warm.ghost"):
        done = subprocess.run(
            [*command, tmp_path / name], capture_output=True, text=True, check=True
        )
    assert "import 'numba'" in done.stderr
    assert "import 'numba.np.arraymath'" not in done.stderr


def test_a_run_with_nothing_new_loads_no_compiled_code(games, tmp_path):
    sparring.save(sparring.learn(games[:3], play="none"), ghost := tmp_path / "a.ghost")
    command = [sys.executable, "-v", "-m", "sparring", "learn", *games[:3], "--into", ghost]
    for _ in range(2):
        done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.endswith("ghost of AB#1 on fox, from 3 games and 300 decisions\n")
    assert "import 'numpy'" in done.stderr
    assert "import 'numba'" not in done.stderr


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("panda3d", "play", "game"),
        ("stable_retro", "ram a.gba", "emulator"),
        ("google.protobuf", "fightingice rival", "fightingice"),
        ("distributed", "players . --scheduler tcp://127.0.0.1:1", "cluster"),
    ],
)
def test_a_missing_extra_names_the_command_that_installs_it(tmp_path, module, arguments, extra):
    script = f"import sys; sys.modules['{module}'] = None; from sparring.cli import main; main()"
    command = [sys.executable, "-c", script, *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f'pip install "sparring[{extra}]"' in done.stderr


def test_help_has_groups_and_no_python_types(run):
    first = run("--help").out
    assert re.findall(r"^(\w[\w ]*):$", first, re.M)[1:] == [
        "Play", "Learn", "Scout", "Your game", "Research",
    ]  # fmt: skip
    for command in re.findall(r"^  (\w+)  ", first, re.M):
        assert not re.search(r"<(bool|str|int|float|list)|[{}]", run(command, "--help").out)
