"""Words as cmd and PowerShell pass them on."""

import json
import sys
from pathlib import Path

import pytest

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="sh sees to these itself")


@pytest.fixture
def players_in(run, write, games):
    write("Set [2]/a.slp", games[0].read_bytes())
    write("Set 2/b.slp", games[1].read_bytes())

    def players(path):
        return {row["player"] for row in json.loads(run("players", path, "--json").out)}

    return players


@pytest.mark.parametrize("path", ["Set [2]", "Set [2]/*.slp", "'Set [2]'"])
def test_brackets_in_a_folders_name_are_no_pattern(players_in, path):
    assert players_in(path) == {"AB#1", "FOE#0"}


@on_windows
@pytest.mark.parametrize("path", ["~/Set [2]", "~\\Set [2]", '.\\Set [2]"'])
def test_a_path_from_home_or_from_the_tab_key_is_understood(
    players_in, monkeypatch, tmp_path, path
):
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert players_in(path) == {"AB#1", "FOE#0"}


def test_a_name_may_keep_its_single_quotes(run, games):
    said = run("learn", games[0], "--player", "'NOBODY#1'", "-o", "a.ghost", code=2)
    assert "no game of NOBODY#1" in said.err


def test_a_list_of_files_takes_a_pattern(run, write):
    write("rows [1].csv", (Path(__file__).parents[1] / "fixtures/study_v1.csv").read_bytes())
    assert run("study", "rows [1]*.csv").out == run("study", "rows [1].csv").out
