"""Work in other processes, and the shortcut. Nothing here is compiled, so Wine runs it too."""

import os
import shlex
import sys
import threading
import time
from pathlib import Path

import pytest

from helpers import errands
from helpers.running_app import eventually
from sparring.app.jobs import Job, Jobs
from sparring.app.shortcut import make_shortcut
from sparring.app.signals import Changes, Gate
from sparring.app.worker import Worker


@pytest.fixture(autouse=True)
def _helpers_on_the_path(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)


@pytest.fixture
def jobs():
    jobs = Jobs(gate := Gate(), Changes())
    yield jobs, gate
    jobs.close()


def test_work_that_never_looks_at_the_gate_is_held_by_it_and_unwinds_on_closing(
    jobs, tmp_path, monkeypatch
):
    monkeypatch.setattr("sparring.app.worker._SECONDS_TO_END", 600)
    (jobs, gate), file, ended = jobs, tmp_path / "ticks", []
    jobs.start(Job("Ticking", "a", errands.tick_for_ever, (file,), ended.append))
    eventually(file.exists)
    gate.set_playing("game", True)
    eventually((tmp_path / "held").exists)
    held = file.stat().st_size
    time.sleep(0.5)
    assert file.stat().st_size == held
    gate.set_playing("game", False)
    eventually(lambda: file.stat().st_size > held)
    gate.set_playing("game", True)
    jobs.close()
    assert not file.exists()
    assert not ended


def test_a_failure_is_kept_until_it_is_dismissed_and_stops_no_other_job(jobs):
    jobs, results = jobs[0], []
    jobs.start(failing := Job("Failing", "a", errands.fail, ()))
    jobs.start(Job("Dying", "b", errands.die, ()))
    for _ in range(2):
        jobs.start(doubling := Job("Doubling", "c", errands.double, (21,), results.append))
    eventually(lambda: results and len(jobs.all) == 2)
    assert results == [42]
    assert doubling not in jobs.all
    assert [job.error for job in jobs.all] == ["no disc", "the work stopped before it was done"]
    assert failing.notes == ["looking"]
    jobs.cancel(failing.number)
    assert [job.title for job in jobs.all] == ["Dying"]


def test_a_cancelled_job_ends_and_the_next_runs(jobs, tmp_path):
    jobs, results = jobs[0], []
    jobs.start(job := Job("Ticking", "a", errands.tick_for_ever, (tmp_path / "t",), results.append))
    jobs.start(Job("Doubling", "c", errands.double, (1,), results.append))
    eventually((tmp_path / "t").exists)
    jobs.cancel(job.number)
    eventually(lambda: len(results) == 2 and not jobs.all)
    assert set(results) == {None, 2}


def test_a_game_shuts_the_gate_for_as_long_as_it_runs(jobs, tmp_path):
    jobs, gate = jobs
    jobs.start(Job("Fighting", "a", errands.wait_for, (tmp_path / "over",), is_game=True))
    eventually(lambda: not gate.is_open)
    (tmp_path / "over").touch()
    eventually(lambda: gate.is_open and not jobs.all)


def test_a_worker_that_starts_during_a_game_does_nothing_yet(heard):
    (gate := Gate()).set_playing("game", True)
    worker, results = Worker(gate), []
    call = threading.Thread(
        target=lambda: results.append(worker.call(errands.double, 2, listener=heard))
    )
    call.start()
    call.join(1.5)
    assert not results
    gate.set_playing("game", False)
    call.join()
    worker.close()
    assert results == [4]


@pytest.mark.skipif(sys.platform != "linux", reason="a desktop entry is Linux's")
def test_the_desktop_entry_quotes_its_program(home, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/my $pace/100%/python")
    entry = dict(line.partition("=")[::2] for line in make_shortcut().read_text().splitlines())
    assert entry["Exec"] == '"/opt/my \\\\$pace/100%%/python" -P -m sparring app'
    assert entry["Terminal"] == "false"
    assert Path(entry["Icon"]).is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="a bundle has a shell script")
def test_the_bundle_for_macos_starts_the_app(home, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    script = (make_shortcut() / "Contents/MacOS/Sparring").read_text()
    assert shlex.split(script, comments=True)[:5] == [sys.executable, "-P", "-m", "sparring", "app"]


@pytest.mark.skipif(sys.platform != "win32", reason="a link is Windows'")
def test_the_windows_link_starts_python_with_no_console(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_desktop_path", lambda: tmp_path / "Bureau à ソ")
    link = make_shortcut().read_bytes()
    assert link.startswith(b"L\0\0\0\x01\x14\x02\0")
    assert b"pythonw.exe" in link
    assert "-m sparring app".encode("utf-16-le") in link
