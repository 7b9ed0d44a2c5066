"""A save that fails or is killed leaves the earlier file, and two games can share a ghost."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import sparring
from helpers import logs, needs

resource = pytest.importorskip("resource", reason="needs a limit on the size of files")
CARTRIDGE = Path(__file__).parents[2] / "cartridge" / "pocket_spar"
EMULATE = "emulate {rom}.gba --game {rom}.toml --p1 rival --frames 300"
SAVES = {
    "a.ghost": "learn {match} --player p1 -o a.ghost",
    "a.base": "base {log} --game {game} -o a.base",
    "a.rival": "rival -o a.rival",
    "a.html": "scout {match} --player p1 -o a.html",
    "a.csv": "convert {match} -o a.csv",
    "a.toml": "profile {log} -o a.toml",
    "ghost.flat": "export {ghost} -o .",
    "a.cases": "convert {ghost} -o a.cases",
    "b.ghost": "convert {ghost} -o b.ghost",
    "a.svg": "study {rows} --plot a.svg",
    "a.gif": "watch {match} --video a.gif --seconds 0.1",
    "a.mp4": "watch {match} --video a.mp4 --seconds 0.1",
    "a.bk2": EMULATE + " --movie a.bk2",
    "a.state": EMULATE + " --save-state a.state",
    "a.txt": EMULATE + " --log a.txt",
}
ROOM = 100


@pytest.fixture
def arguments(name, log_games):
    for word, module in (("watch", "panda3d"), ("emulate", "stable_retro")):
        if SAVES[name].startswith(word):
            needs.module(module)
    fixtures = Path(__file__).parents[1] / "fixtures"
    files = {
        "match": fixtures / "v1.match",
        "ghost": fixtures / "habits_v1.ghost",
        "rows": fixtures / "study_v1.csv",
        "log": log_games[0],
        "game": logs.PROFILE,
        "rom": CARTRIDGE,
    }
    return [word.format(**files) for word in SAVES[name].split()]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", SAVES)
def test_a_full_disk_leaves_the_earlier_file_and_no_litter(run, tmp_path, name, arguments):
    run(*arguments)
    before, limits = contents(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, limits[1]))
    try:
        result = run(*arguments, code=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert f"{name}: cannot be written" in result.err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["a.ghost", "a.rival", "a.html", "a.csv"])
def test_a_process_killed_in_mid_write_leaves_the_earlier_file(
    run, tmp_path, monkeypatch, name, arguments
):
    # The index and the compiled code are written too, and must not be what passes the limit.
    monkeypatch.setenv("SPARRING_CACHE", "off")
    subprocess.run([sys.executable, "-m", "sparring", *arguments], capture_output=True, check=True)
    before = contents(tmp_path)
    script = (  # the system kills it at the first byte past the limit
        "import resource, signal; from sparring.cli import main; "
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); "
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({ROOM}, {ROOM})); main()"
    )
    done = subprocess.run([sys.executable, "-B", "-c", script, *arguments], capture_output=True)
    after = contents(tmp_path)
    assert done.returncode < 0
    assert after.pop(name) == before[name]
    drafts = [content for file, content in after.items() if not file.endswith(".lock")]
    assert [len(draft) for draft in drafts] == [ROOM]


def test_ctrl_c_in_a_save_leaves_the_earlier_file(ghost, write, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    path = write("a.ghost", b"the old ghost")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sparring.save(ghost, path, force=True)
    assert contents(tmp_path) == {"a.ghost": b"the old ghost"}


def test_two_games_at_once_both_teach_the_ghost(matches, tmp_path):
    needs.module("filelock")
    script = """
import sys, time, sparring
from sparring.view.home import Home

def slowly(ghost):
    time.sleep(0.3)
    return sparring.learn(sys.argv[1], "p1", into=ghost)

print(flush=True)
input()
Home().teach_ghost("Ann", "kite", slowly)
"""
    games = [
        subprocess.Popen(
            [sys.executable, "-c", script, match],
            env=os.environ | {"SPARRING_HOME": str(tmp_path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for match in matches[:2]
    ]
    for game in games:
        game.stdout.readline()
    for game in games:
        os.write(game.stdin.fileno(), b"\n")
    for game in games:
        game.communicate()
    (ghost,) = (tmp_path / "ghosts").glob("*.ghost")
    assert len(sparring.load_ghost(ghost).games) == 2
