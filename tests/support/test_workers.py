"""Many processes, a real cluster, and everyone's ghosts at once. No result depends on which."""

import filecmp
import os
import re
import socket
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import pytest

import sparring
from helpers import needs, replays
from sparring.corpus import file_work
from sparring.ghost.policy.training import PRESETS
from sparring.support.workers import Workers


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a library, déjà vu")
    for seed in range(60):
        (folder / f"{seed}.slp").write_bytes(replays.match(seed, name="Abe"))
    (folder / "broken.slp").write_bytes(replays.match(0)[:40])
    return folder


@pytest.fixture(autouse=True)
def _no_index(monkeypatch):
    """Or a second run would leave the workers nothing to read."""
    monkeypatch.setenv("SPARRING_CACHE", "off")


@pytest.fixture(autouse=True)
def _brief_fitting(monkeypatch):
    """A few steps are enough to show any difference in what the workers gathered."""
    brief = PRESETS["large"].fine_tuning._replace(steps=(20, 20))
    monkeypatch.setitem(PRESETS, "large", PRESETS["large"]._replace(fine_tuning=brief))


def test_processes_give_what_one_thread_does(library, saved, heard, monkeypatch):
    alone = saved(sparring.learn(library, "AB#1", workers=1, listener=heard))
    monkeypatch.setattr("sparring.corpus.corpus._MANY_FILES", 2)
    assert saved(sparring.learn(library, "AB#1", workers=2, listener=heard)) == alone
    assert heard.warnings[:2] == heard.warnings[2:]


def _tagged(tag, item):
    return tag, item, os.getpid()


def test_two_jobs_share_the_processes_and_lose_no_item():
    with closing(Workers(2)) as workers:
        workers.use_processes()
        first, second = (workers.map(partial(_tagged, tag), range(1000)) for tag in "ab")
        found = [*islice(first, 500), *second, *first]
    for tag in "ab":
        assert [item for its, item, _ in found if its == tag] == list(range(1000))
    assert os.getpid() not in {process for _, _, process in found}


def test_a_series_is_the_same_in_processes(rushdown, monkeypatch):
    monkeypatch.setattr("sparring.api.fight._MANY_MATCHES", 2)
    alone, spread = (
        sparring.fight(rushdown, "rival", matches=10, frozen=True, workers=n) for n in (1, 2)
    )
    assert alone == spread


def test_everyone_gets_the_ghost_that_learn_would_give(
    library, tmp_path, saved, heard, monkeypatch
):
    monkeypatch.setattr("sparring.api.everyone._HELD_LESSONS", 20)
    files = sparring.learn_everyone(library, tmp_path / "all", listener=heard)
    assert len(files) == len(sparring.players(library, listener=heard))
    (own,) = (path for path in files if sparring.load_ghost(path).player == ("AB#1",))
    alone = sparring.learn(library, "AB#1", play="none", listener=heard)
    assert saved(sparring.load_ghost(own)) == saved(alone)


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """As the manual starts it, but on a free port. It gives the address and the processes."""
    needs.module("distributed")
    import psutil

    monkeypatch.setattr("sparring.support.workers._CONNECT_SECONDS", 300)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    scheduler, worker = re.findall(r"(?m)^ +(dask .*)", manual.replace("8786", port))
    started = [
        psutil.Popen([sys.executable, "-m", *line.split()], cwd=tmp_path, stderr=subprocess.DEVNULL)
        for line in (f"{scheduler} --port {port}", worker)
    ]

    def processes():
        return [each for first in started for each in (first, *first.children(recursive=True))]

    yield f"tcp://127.0.0.1:{port}", processes
    for process in processes():
        with suppress(psutil.NoSuchProcess):
            process.kill()
    for process in started:
        process.wait()


@pytest.mark.filterwarnings("ignore")
def test_a_cluster_keeps_to_loopback_and_survives_a_worker(cluster, library, heard, tmp_path):
    import distributed
    import psutil

    address, processes = cluster
    with distributed.Client(address, timeout=300, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=300)
        victims = list(client.run(os.getpid).values())[:1]
    if not needs.IS_WINE:  # it does not say which process a socket belongs to
        sockets = [each for process in processes() for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}

    class Killer(type(heard)):
        def progress(self, task, done, total):
            if task == "Learning" and done == 9:
                psutil.Process(victims.pop()).kill()

    there = sparring.learn_everyone(
        library, tmp_path / "there", scheduler=address, listener=Killer()
    )
    series = sparring.fight("persona:zoner", "persona:turtle", matches=3, scheduler=address)
    assert not victims
    here = sparring.learn_everyone(library, tmp_path / "here", workers=1, listener=heard)
    assert len(there) == len(here) > 1
    assert all(map(partial(filecmp.cmp, shallow=False), there, here))
    assert series == sparring.fight("persona:zoner", "persona:turtle", matches=3)


def test_everyone_adds_to_a_ghost_that_has_other_games(games, tmp_path, saved, heard):
    sparring.learn_everyone(games[:3], tmp_path / "all")
    files = sparring.learn_everyone(games[2:], tmp_path / "all", listener=heard)
    (own,) = (path for path in files if sparring.load_ghost(path).player == ("AB#1",))
    assert saved(sparring.load_ghost(own)) == saved(sparring.learn(games, "AB#1", play="none"))
    assert "adding to 1 ghost with games that are not among these" in heard.notes


def test_everyone_replaces_a_ghost_only_if_no_game_is_lost(games, tmp_path, heard):
    def abe(paths, **options):
        sparring.learn_everyone(paths, tmp_path, listener=heard, **options)
        return sparring.load_ghost(next(tmp_path.glob("ab-1-*")))

    abe(games[:2], method="classic")
    kept = abe(games[1:3])
    assert (kept.method, len(kept.games)) == ("classic", 2)
    assert ["left as it is" in warning for warning in heard.warnings] == [True]
    replaced = abe(games[:3])
    assert (replaced.method, len(replaced.games)) == ("habits", 3)


@pytest.mark.parametrize("characters", [("リュウ", "ケン"), ("Ryu", "Ryu+"), ("Ryu", "RYU")])
def test_each_character_of_a_person_gets_a_file(games, tmp_path, monkeypatch, characters):
    read = file_work.read_source

    def renamed(source, reading):
        recording, character = read(source, reading), characters[games.index(source.path)]
        fighters = tuple(replace(f, character=character) for f in recording.fighters)
        return replace(recording, fighters=fighters)

    monkeypatch.setattr(file_work, "read_source", renamed)
    files = sparring.learn_everyone(games[:2], tmp_path, method="classic")
    ghosts = [sparring.load_ghost(path) for path in tmp_path.iterdir()]
    assert len(files) == len(ghosts)
    assert {ghost.character for ghost in ghosts if ghost.player == ("AB#1",)} == set(characters)
