"""No command writes over a recording, its own input or a read-only file, or loses an update."""

import gzip
import threading
import tracemalloc

import pytest
from test_saving import SAVES, arguments, contents  # noqa: F401 - a fixture

import sparring
from helpers import logs, replays
from sparring.support.files import locked

TABLE = "frame,port,state,x,y\n" + "".join(
    f"{n},{port},{n // 9},0,0\n" for n in range(90) for port in (1, 2)
)
ONE_FILE = [name for name in SAVES if name != "ghost.flat"]


@pytest.mark.parametrize("name", ONE_FILE)
def test_no_command_writes_over_a_recording(run, write, tmp_path, name, arguments):  # noqa: F811
    recordings = {
        "r.slp": replays.match(0),
        "r.csv": TABLE,
        "r.txt": logs.spaced_play(9),
        "r.log": gzip.compress(TABLE.encode()),
        name: replays.match(1),
    }
    for file, content in recordings.items():
        write(file, content)
    before = contents(tmp_path)
    for file in recordings:
        run(*(file if word == name else word for word in arguments), code=2)
    assert contents(tmp_path) == before


def test_convert_keeps_an_input_that_it_found_in_a_folder(run, write, tmp_path):
    day = write("logs/day1.csv", TABLE)
    write("logs/day2.csv", TABLE.replace(",0,0", ",5,0"))
    assert "not replaced" in run("convert", "logs", "-o", day, code=2).err
    assert day.read_text() == TABLE


def test_the_same_conversion_can_be_run_again(run, games, tmp_path):
    run("convert", games[0], "-o", "a.csv")
    before = contents(tmp_path)
    run("convert", games[0], "-o", "a.csv")
    run("convert", games[1], "-o", "a.csv", code=2)
    assert contents(tmp_path) == before


def test_a_read_only_ghost_is_kept(run, ghost, games, tmp_path):
    sparring.save(ghost, tmp_path / "a.ghost")
    (tmp_path / "a.ghost").chmod(0o444)
    before = contents(tmp_path)
    assert "read-only" in run("learn", games[3], "--into", "a.ghost", code=2).err
    assert contents(tmp_path) == before


def test_replacing_a_ghost_of_other_games_is_said(run, ghost, games, tmp_path):
    sparring.save(ghost, tmp_path / "a.ghost")
    learn = "learn", games[0], "--player", "AB#1", "--method", "classic", "-o", "a.ghost"
    assert "had 2 games that the new ghost lacks" in run(*learn).err
    assert "replacing" not in run(*learn).err


def test_learning_nothing_new_leaves_the_file_alone(run, ghost, games, tmp_path):
    sparring.save(ghost, path := tmp_path / "a.ghost")
    before = path.stat()
    assert run("learn", games[0], "--into", path).out.startswith("Nothing new for")
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_learn_into_waits_for_another_and_keeps_its_games(run, games, tmp_path, monkeypatch):
    path = tmp_path / "a.ghost"
    sparring.save(sparring.learn(games[0], "AB#1", method="classic"), path)
    holds, is_awaited = threading.Event(), threading.Event()

    def other_run():
        with locked(path):
            grown = sparring.learn(games[1], into=path)
            holds.set()
            is_awaited.wait(60)
            sparring.save(grown, path)

    monkeypatch.setattr("sparring.cli.progress.Console.note", lambda *_: is_awaited.set())
    (other := threading.Thread(target=other_run)).start()
    holds.wait(60)
    run("learn", games[2], "--into", path)
    other.join()
    assert len(sparring.load_ghost(path).games) == 3
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "line",
    [
        "a." * 20_000 + "a = 1",
        "[" + '"a" . ' * 20_000 + "a]",
        "b = {" + "'a'." * 20_000 + "a = 1}",
        'b = {c = """\n#""", ' + "a." * 20_000 + "a = 1}",
        "".join(f"k{n}.a.a.a.a.a.a = 1\n" for n in range(9000)),
    ],
    ids=["key", "header", "inline", "after a string", "many"],
)
def test_a_profile_with_endless_keys_is_refused_in_little_memory(write, line):
    path = write("deep.toml", f'name = "x"\n{line}\n')
    inspect = sparring.inspect
    tracemalloc.start()
    try:
        with pytest.raises(sparring.FileError, match=r"deep.toml, line \d+: nested too deeply"):
            inspect(path)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_dots_in_a_profiles_comments_are_not_keys(write):
    path = write("dots.toml", "# a.b.c.d.e.f.g.h.i.j\n" + logs.PROFILE.read_text())
    assert sparring.inspect(path)["kind"] == "profile"
