"""Files that another program has open or locked, and names that Windows keeps for itself."""

import subprocess
import sys

import pytest

from sparring.support.data_folder import game_folder, ghost_file
from sparring.support.errors import FileError
from sparring.support.files import locked, make_folder, replacing

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses these")


def test_a_file_is_replaced_once_its_reader_lets_go(write, monkeypatch):
    path = write("a", "old")
    with path.open("rb") as reader:
        monkeypatch.setattr("time.sleep", lambda _: reader.close())
        with replacing(path) as file:
            file.write(b"new")
    assert path.read_bytes() == b"new"


@on_windows
def test_a_file_that_stays_open_is_kept_and_the_cause_is_named(write, tmp_path, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    path = write("a.csv", "old")
    refusal = pytest.raises(FileError, match=r"a\.csv: cannot be written.*has it open")
    with path.open("rb"), refusal, replacing(path) as file:
        file.write(b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.csv": b"old"}


@on_windows
@pytest.mark.parametrize("name", ["NUL", "a?.html", "a|b.html"])
def test_a_name_that_windows_refuses_is_an_error(tmp_path, name):
    with pytest.raises(FileError, match="cannot be written"), replacing(tmp_path / name) as file:
        file.write(b"new")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["con", "nul", "com1", "a:b?", "dots...", "x" * 300])
def test_any_games_and_persons_name_makes_a_file_on_windows(name, monkeypatch, tmp_path):
    monkeypatch.setenv("SPARRING_HOME", str(tmp_path))
    path = ghost_file(name, name, name)
    assert game_folder(name).name not in ("con", "nul", "com1")
    assert len(str(path.relative_to(tmp_path))) < 160
    make_folder(path.parent)
    with replacing(path) as file:
        file.write(b"new")
    assert [found.name for found in path.parent.iterdir()] == [path.name]


def test_a_lock_waits_for_another_process_and_is_freed_by_its_death(tmp_path):
    script = "import sys\nfrom sparring.support.files import locked\n"
    script += "with locked(sys.argv[1]): input('held\\n')"
    command, waits = [sys.executable, "-c", script, tmp_path / "a"], []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with locked(tmp_path / "a", lambda note: (waits.append(note), holder.kill())):
            assert len(waits) == 1
    assert not list(tmp_path.iterdir())
