"""Ctrl-C at any moment ends a command quietly, and no worker outlives its parent."""

import os
import signal
import subprocess
import sys
import tarfile
from contextlib import contextmanager, suppress

import pytest

IS_WINDOWS = sys.platform == "win32"
not_on_windows = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no such signal")
SECONDS = 300
"""Far more than it takes to stop, and far less than any of these jobs would run for."""
# A background job inherits an ignored SIGINT, so each script first puts back the usual handler.
COMMAND = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
{}
from sparring.__main__ import main
main()
"""


@contextmanager
def running(script, *arguments):
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as job:
        try:
            yield job
        finally:
            with suppress(ProcessLookupError, PermissionError):
                job.kill() if IS_WINDOWS else os.killpg(job.pid, signal.SIGKILL)


@pytest.mark.skipif(IS_WINDOWS, reason="Ctrl-C would reach all that share the console, pytest too")
def test_ctrl_c_stops_every_worker():
    at_the_first_result = """
import os
from sparring.cli.progress import Console
Console.progress = lambda self, task, done, total: done == 1 and os.killpg(0, signal.SIGINT)
"""
    fight = "fight persona:zoner persona:turtle --matches 900000 --workers 2"
    with running(COMMAND.format(at_the_first_result), *fight.split()) as job:
        _, errors = job.communicate(timeout=SECONDS)  # it ends once no worker holds the pipe
    assert job.returncode == 130
    assert [line for line in errors.splitlines() if not line.startswith("Compiling")] == []


@pytest.mark.parametrize("module", ["typer", "numpy._core.multiarray", "llvmlite.binding"])
def test_ctrl_c_during_an_import_prints_nothing(module):
    at_an_import = f"""
class Interrupter:
    def find_spec(self, name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Interrupter())
"""
    fight = "fight persona:zoner persona:turtle --matches 900000 --workers 1"
    with running(COMMAND.format(at_an_import), *fight.split()) as job:
        output, errors = job.communicate(timeout=SECONDS)
    assert (job.returncode, output, "Traceback" in errors) == (130, "", False)


def test_ctrl_c_in_a_finalizer_is_not_lost():
    in_a_finalizer = """
import time, sparring.cli
class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
def work():
    Doomed()
    time.sleep(1000)
sparring.cli.main = work
"""
    with running(COMMAND.format(in_a_finalizer)) as job:
        assert job.communicate(timeout=SECONDS) == ("", "")
    assert job.returncode == 130


def test_workers_end_when_their_parent_is_killed():
    script = """
import os, time
from sparring.support.workers import Workers
workers = Workers(3)
workers.use_processes()
for _ in workers.map(time.sleep, [0, 1000, 1000]):  # too few for the parent to take one
    os.kill(os.getpid(), 9)
"""
    with running(script) as job:
        job.communicate(timeout=SECONDS)
    assert abs(job.returncode) == 9


@pytest.mark.parametrize(
    "stop", ["SIGINT", "SIGTERM", pytest.param("SIGHUP", marks=not_on_windows)]
)
def test_a_stopped_command_leaves_no_unpacked_archive(stop, games, tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(games[0], "a.slp")
    (scratch := tmp_path / "scratch").mkdir()
    once_unpacked = f"""
import tempfile
import sparring.formats.solid_archives as archives
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
tempfile.tempdir = {str(scratch)!r}
archives.Scratch.new_file = lambda _: signal.raise_signal(signal.{stop})
"""
    with running(COMMAND.format(once_unpacked), "players", tmp_path / "a.tar") as job:
        job.communicate(timeout=SECONDS)
    assert (job.returncode, list(scratch.iterdir())) == (130, [])
