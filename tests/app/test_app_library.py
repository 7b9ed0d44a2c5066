"""Finding the folder and the player, and keeping up with the files."""

import json
import re
import shutil
import threading
import time
import zipfile
from contextlib import closing

import pytest
from benchmarks.app.slippi import playing

from helpers import logs, replays
from helpers.running_app import eventually, running
from sparring.api.scouting import Scouting
from sparring.app import library, watcher
from sparring.app.reading import Viewpoint, read_files
from sparring.app.reports import Reports, Wish
from sparring.app.signals import Changes, Gate
from sparring.formats.slippi.beginning import beginning_of
from sparring.support.listener import Silence


def games_on(page):
    return re.findall(r'class="line match".*?<bdi>(.*?)</bdi>', page, re.S)


def fill(write, count, folder="Slippi", **names):
    return [
        write(f"{folder}/2024-01/Game_202401{n + 1:02d}T200000.slp", replays.match(n, **names))
        for n in range(count)
    ]


def test_the_folder_is_the_launchers_and_the_player_is_in_most_games(home, write):
    fill(write, 3, "D/My replays")
    write("D/My replays/theirs.slp", replays.match(9, code="X#1"))
    settings = {"settings": {"rootSlpPath": str(home / "D/My replays")}}
    write("launcher/Settings", json.dumps(settings))
    with running() as app:
        page = app.page("games", "3 games")
        assert games_on(page) == ["FOE#2", "FOE#1", "FOE#0"]
        assert "You are not named in it" in app.page("games", "theirs.slp")
    saved = json.loads((home / "data/app.json").read_text())
    assert saved["folder"] is None
    assert saved["folders"][str(home / "D/My replays")]["players"] == ["AB#1"]


def test_with_two_people_in_every_game_it_asks_once_and_the_commands_remember(home, write, run):
    fill(write, 2, foe="CD#2")
    with running() as app:
        assert "CD#2" in app.page("", "Which one is you?")
        app.press("choose", player="CD#2")
        app.page("games", "2 games")
    with running() as app:
        assert games_on(app.page("games", "2 games")) == ["AB#1", "AB#1"]
    assert json.loads(run("scout", "--json").out)["player"] == "CD#2"
    run("learn", "-o", "me.ghost", "--play", "none")
    assert json.loads(run("inspect", "me.ghost", "--json").out)["player"] == ["CD#2"]


def test_with_no_path_a_command_finds_slippis_folder_or_says_where_it_looked(home, write, run):
    assert f"no replays in {home / 'Slippi'}" in run("scout", code=2).err
    fill(write, 2)
    assert json.loads(run("scout", "--json").out)["player"] == "AB#1"


def test_the_settings_of_this_release_open(home, write):
    fill(write, 1, "Old")
    choices = {"players": ["FOE#0"], "game": "melee", "orders": []}
    folder = str(home / "Old")
    write(
        "data/app.json", json.dumps({"format": 1, "folder": folder, "folders": {folder: choices}})
    )
    with running() as app:
        assert games_on(app.page("games", "1 game")) == ["AB#1"]


def test_damaged_settings_are_put_aside_and_not_lost(home, write):
    write("data/app.json", "{oops")
    write("launcher/Settings", "{oops")
    with running() as app:
        assert "app.json.1.bak" in app.page()
    assert (home / "data/app.json.1.bak").read_text() == "{oops"


def test_bad_files_are_listed_with_their_causes_and_stop_nothing(home, write, monkeypatch):
    monkeypatch.setattr(watcher, "_WRITING", 0)
    good, whole = fill(write, 2), replays.match(5)
    write("Slippi/cut.slp", whole[:11] + bytes(4) + whole[15 : len(whole) // 2])
    write("Slippi/noise.slp", bytes(range(256)))
    write("Slippi/empty.slp", b"")
    shutil.copy(good[0], home / "Slippi/copy.slp")
    with zipfile.ZipFile(home / "Slippi/set.zip", "w") as archive:
        archive.writestr("in.slp", replays.match(6))
        archive.writestr("broken.slp", whole[:20])
    before = {path: path.read_bytes() for path in (home / "Slippi").rglob("*.*")}
    with running() as app:
        eventually(lambda: "Reading replays" not in app.page("games", "4 games"))
        page = app.page("games")
        causes = dict(re.findall(r'">(\w+\.slp)</b> <span class="soft">([\w ]+)', page))
        assert causes.pop("cut.slp").startswith("Cut off at byte")
        assert causes.pop("broken.slp").startswith("Byte 15")
        assert causes == {"noise.slp": "Not a recording ", "empty.slp": "Empty"}
        for game in re.findall(r'href="(game\?id=\w+)"', page):
            assert app.request("whole-" + game).status == 200
        (home / "Slippi/set.zip").rename(home / "set.zip")
        app.page("games", "3 games")
        (home / "set.zip").rename(home / "Slippi/set.zip")
    assert before == {path: path.read_bytes() for path in (home / "Slippi").rglob("*.*")}


def test_the_newest_are_read_first_and_none_is_read_twice(home, write, monkeypatch):
    files, read = fill(write, 8), []

    def noting(names, *rest):
        read.extend(names)
        return real(names, *rest)

    real = library.read_files
    monkeypatch.setattr(library, "read_files", noting)
    for _ in range(2):
        with running() as app:
            app.page("games", "8 games")
    assert read == [str(file) for file in reversed(files)]


def test_workers_share_a_backlog(home, write, monkeypatch):
    monkeypatch.setattr(library, "worker_count", lambda _: 2)
    for name in ("_FILES_A_WORKER", "_WORKERS_BATCH", "_BATCH"):
        monkeypatch.setattr(library, name, 2)
    here, real = [], library.Library._read_batch
    monkeypatch.setattr(
        library.Library,
        "_read_batch",
        lambda s, *rest: (here.append(rest[1].__name__), real(s, *rest)),
    )
    fill(write, 8)
    with running() as app:
        assert len(games_on(app.page("games", "8 games"))) == 8
    assert "read" in here


def test_a_backlog_waits_for_the_game_to_end(home, write, monkeypatch):
    monkeypatch.setattr(watcher, "_PLAYING", 600)
    monkeypatch.setattr(watcher, "_WRITING", 600)
    fill(write, 2)
    fill(write, 8, "Old", name="Abe")
    with running() as app:
        app.page("games", "2 games")
        with playing(home / "Slippi/now.slp", replays.match(20)) as game:
            game.go_on(100_000)
            app.page("games", "It is still being written")
            (home / "Old").rename(home / "Slippi/Old")
            app.page("games", "paused while you play")
            time.sleep(1)
            assert games_on(app.page("games")) == ["FOE#1", "FOE#0"]
        app.page("games", "9 games")


def test_a_folder_that_slippi_makes_later_is_noticed(home, write):
    with running() as app:
        app.page("", "No replays yet")
        fill(write, 2)
        app.page("games", "2 games")


def test_a_ghosts_games_are_listed_as_its_own_and_count_for_no_person(home, write):
    fill(write, 2)
    sides = [
        replays.Side(replays.play(1)[:900]),
        replays.Side(replays.play(2)[:900], 2, name="FOE#0's ghost", cpu=True),
    ]
    write("data/games/melee/matches/Game_20240301T200000.slp", replays.replay(sides))
    with running() as app:
        assert games_on(app.page("games", "3 games"))[0] == "FOE#0&#39;s ghost"
        assert games_on(app.page("games?against=ghosts")) == ["FOE#0&#39;s ghost"]
        assert games_on(app.page("opponent?person=FOE%230")) == ["FOE#0"]
        assert "from your last 2 games" in app.page("", "Leaks to fix")
        assert "Make their ghost" not in app.page("opponent?person=FOE%230%27s+ghost")


@pytest.mark.parametrize("has_profile", [True, False])
def test_any_game_works_by_its_folder(home, log_games, has_profile):
    shutil.copytree(log_games[0].parent, home / "logs")
    if has_profile:
        shutil.copy(logs.PROFILE, home / "logs/game.toml")
    with running(home / "logs") as app:
        if not has_profile:
            app.page("", "Which game is this?")
            app.press("choose", game=f'"{logs.PROFILE}"')
        app.page("", "Which one is you?")
        app.press("choose", player="p1")
        game = re.findall(r'href="(game\?id=\w+)"', app.page("games", "4 games"))[0]
        for screen in ("", "progress", "opponents", "opponent?person=p2", "now", "ghosts", game):
            eventually(lambda screen=screen: "aria-busy" not in app.page(screen))
            assert app.request(screen).status == 200


def test_a_game_is_known_from_its_first_event_alone():
    whole = replays.match(0, name="Abe")
    ends = next(size for size in range(1000) if beginning_of(whole[:size]))
    assert ends == 15 + 23 + 0x249
    own, foe = beginning_of(whole[:ends]).starters[:2]
    assert (own.code, own.name, foe.code, foe.port) == ("AB#1", "Abe", "FOE#0", 2)


def test_a_plan_under_way_pauses_for_a_game_but_reads_do_not(home, write, monkeypatch):
    files = list(map(str, fill(write, 2)))
    found = read_files(files, Viewpoint("melee", ("AB#1",)), Silence()).values()
    games, gate = [game for contents in found for game in contents.games], Gate()
    has_paused, reports = threading.Event(), Reports("melee", gate, Changes())
    dossier, wait = Scouting.dossier, reports._is_closed.wait

    def begin_a_game(*arguments):
        gate.set_playing("game", True)
        return dossier(*arguments)

    monkeypatch.setattr(Scouting, "dossier", begin_a_game)
    monkeypatch.setattr(reports._is_closed, "wait", lambda time: has_paused.set() or wait(time))
    with closing(reports):
        reports.plan("today", games, Wish("session"), False)
        eventually(has_paused.is_set)
        eventually(lambda: reports.plan("reads", games, Wish(), False).facts)
        assert not reports.plan("today", games, Wish("session"), True).facts
        gate.set_playing("game", False)
        eventually(lambda: reports.plan("today", games, Wish("session"), False).facts)
