"""No command destroys what cannot be made again, or loses an update."""

import threading
import tracemalloc
from dataclasses import replace

import pytest
import typer.main
from test_saving import SAVES, arguments, contents  # noqa: F401 - a fixture

import sparring
from helpers import logs, replays
from sparring.cli import app
from sparring.formats.study_rows import StudyRow, add_rows, read_rows
from sparring.support.files import locked

TABLE = "frame,port,state,x,y\n" + "".join(
    f"{n},{port},{n // 9},0,0\n" for n in range(90) for port in (1, 2)
)


@pytest.mark.parametrize("name", SAVES)
def test_a_file_of_the_users_is_replaced_only_by_force(run, write, tmp_path, name, arguments):  # noqa: F811
    for content in (replays.match(0), TABLE, b'{"frames": []}'):
        write(name, content)
        before = contents(tmp_path)
        assert "--force" in run(*arguments, code=2).err
        assert contents(tmp_path) == before
    run(*arguments, "--force")
    assert contents(tmp_path)[name] != before[name]
    run(*arguments)  # the same command again


def test_every_command_that_writes_can_be_forced():
    only_add = {"serve", "melee"}
    outputs = {"--output", "--log", "--record", "--video", "--plot", "--clips", "--replays"}
    for name, command in typer.main.get_command(app).commands.items():
        options = {spelling for option in command.params for spelling in option.opts}
        assert "--force" in options or name in only_add or not options & outputs, name


@pytest.mark.parametrize(
    "command", ["learn {0} --player AB#1 --play none", "merge 0.ghost 3.ghost", "convert 0.ghost"]
)
def test_a_ghost_with_other_games_is_replaced_only_by_force(run, ghost, games, tmp_path, command):
    for number in (0, 3):
        sparring.save(sparring.learn(games[number], "AB#1", play="none"), f"{number}.ghost")
    sparring.save(ghost, "a.ghost")
    words, before = (*command.format(*games).split(), "-o", "a.ghost"), contents(tmp_path)
    assert "has 2 games that the new ghost lacks" in run(*words, code=2).err
    assert contents(tmp_path) == before
    run(*words, "--force")
    run(*words)
    run("learn", *games, "--player", "AB#1", "--play", "none", "-o", "a.ghost")


def test_save_keeps_a_policy_a_bases_games_and_a_case_files_cases(
    run, rushdown, matches, log_base, log_games, write
):
    classic = [
        sparring.learn(log, "p1", game=logs.PROFILE, method="classic") for log in log_games[:2]
    ]
    for number, each in enumerate(classic):
        sparring.save(each, f"{number}.ghost")
        sparring.convert(f"{number}.ghost", f"{number}.cases")
    sparring.convert("0.cases", "cases.ghost", game=logs.PROFILE)
    for old, new, loss in (
        (rushdown, sparring.learn(matches, "p1", play="none"), "learned to hold the pad"),
        (log_base, replace(log_base, games=log_base.games[1:]), "1 game that the new base lacks"),
        (sparring.load_ghost("cases.ghost"), classic[1], "cases that the new ghost lacks"),
        (log_base, rushdown, "it is a base"),
    ):
        sparring.save(old, "kept", force=True)
        with pytest.raises(sparring.FileError, match=f"{loss}.*force=True"):
            sparring.save(new, "kept")
    assert "that the ghost lacks" in run("convert", "1.ghost", "-o", "0.cases", code=2).err
    run("learn", log_games[1], "--player", "p1", "--into", "0.ghost")
    run("convert", "0.ghost", "-o", "0.cases")


def test_a_trained_rival_is_reset_only_by_force(run):
    run("rival", "-o", "a.rival")
    run("fight", "a.rival", "persona:zoner")
    assert "it has learned from" in run("rival", "-o", "a.rival", code=2).err
    assert sparring.inspect("a.rival")["rounds"]


def test_a_recorded_match_replaces_only_itself(run, matches, tmp_path):
    fight = "fight", "persona:zoner", "persona:novice", "--record", "played"
    run(*fight)
    run(*fight)
    (file,) = (tmp_path / "played").iterdir()
    file.write_bytes(matches[0].read_bytes())
    assert "--force" in run(*fight, code=2).err
    assert file.read_bytes() == matches[0].read_bytes()
    run(*fight, "--force")
    assert sparring.read(file).fighter(2).name == "novice"


def test_a_playback_queue_replaces_only_its_like(run, games, write):
    scout = "scout", games[0], "--player", "AB#1", "--clips"
    log = write("log.json", '[{"frame": 1}]')
    assert "--force" in run(*scout, log, code=2).err
    assert log.read_text() == '[{"frame": 1}]'
    run(*scout, "queue.json", "-o", "a.html")
    run("scout", games[1], *scout[2:], "queue.json", "-o", "a.html")


def test_demo_keeps_a_match_that_is_there(run, write, matches, tmp_path, monkeypatch):
    monkeypatch.setattr("sparring.api.demo.fitted", lambda ghost, _: ghost)
    write("rushdown.match", matches[0].read_bytes())
    before = contents(tmp_path)
    assert "another match" in run("demo", "-o", ".", code=2).err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("delimiter", ",;")
def test_a_study_keeps_its_title_and_the_users_columns(write, delimiter):
    text = (
        "Study of 3 March (salle é)\nage,player,ghost,scripted,player_player_a,ghost_player_a,"
        "player_player_b,ghost_player_b,score,format,notes\n31,P01,default.,no,61,55,70,64,80,1,ok"
    ).replace(",", delimiter)
    path = write("study.csv", text.encode("cp1252"))
    add_rows([row := StudyRow("P02", "default", False, 1.5, 2, 3, 4, None)], path)
    assert path.read_text("utf-8-sig").startswith(f"{text}\n{delimiter}P02")
    assert read_rows(path)[1] == row
    assert [table["players"] for table in sparring.study_table(path)] == [2]
    with pytest.raises(sparring.FileError, match=r"line 3.*ghost is 'defualt.'"):
        read_rows(write("slip.csv", text.replace("default", "defualt")))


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
            is_awaited.wait(600)
            sparring.save(grown, path)

    monkeypatch.setattr("sparring.cli.progress.Console.note", lambda *_: is_awaited.set())
    (other := threading.Thread(target=other_run)).start()
    assert holds.wait(600)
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
