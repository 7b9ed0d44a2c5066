"""`sparring melee --check`, against a stand-in for Dolphin."""

import pytest

from helpers import needs
from helpers.slippi_launcher import has_stand_in

needs.module("melee")
pytestmark = has_stand_in


def test_the_check_passes_each_step_and_saves_no_game(install, home, game_of, run):
    install(game_of(700))
    said = run("melee", "--check")
    report = (home / "sparring-check.txt").read_text(encoding="utf-8")
    assert report.count("\nok ") == 12
    assert "Ishiiruka, version 3.5.0" in report
    assert "0 of 1,198 were wrong" in report
    assert "sparring-check.txt" in said.out
    assert not list(home.glob("data/**/*.slp"))


@pytest.mark.parametrize(
    ("plan", "failed", "advice"),
    [
        (None, "Slippi Dolphin is installed", "play once from Slippi Launcher"),
        ({"crash": True}, "Dolphin starts and answers", "Check that Slippi Launcher can run it"),
        ({"deaf": True}, "The menus take presses", "Gecko codes"),
        ({"close_at": 0}, "The game records the inputs that are sent", "Leave it alone"),
        ({"stick_gain": 0.7}, "The game records the inputs that are sent", "were wrong"),
    ],
)
def test_the_check_names_the_step_that_fails_and_no_path(
    install, home, game_of, run, plan, failed, advice
):
    if plan:
        install(game_of(700), **plan)
    assert advice in run("melee", "--check", code=1).err
    report = (home / "sparring-check.txt").read_text(encoding="utf-8")
    assert f"FAILED  {failed}" in report
    assert not any(part in report for part in ("/", "\\", "Álvaro", "スマブラ", home.name))
