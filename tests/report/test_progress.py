"""Rates over time, and games that are added up block by block."""

import json
from datetime import date, timedelta

import numpy as np
import pytest

import sparring
from helpers import replays
from helpers.replays import STAND
from helpers.scenes import Actor, scene
from sparring.analysis.notes import Scout
from sparring.api import scouting
from sparring.corpus import game_filter
from sparring.report.clips import examples_in
from sparring.report.progress import Rate

NAIR, NAIR_LANDING, MISSED_TECH, TECH = 65, 70, 183, 199


def practice(days_ago, missed_cancels, missed_techs):
    """Twenty aerials and twenty knockdowns."""
    ann = Actor()
    for turn in range(20):
        ann.do(NAIR, 5).do(NAIR_LANDING, 5, l_cancel=1 + (turn < missed_cancels)).do(STAND, 3)
        ann.do(MISSED_TECH if turn < missed_techs else TECH, 5).do(STAND, 3)
    played = date.today() - timedelta(days_ago)
    return scene(ann, seed=days_ago, date=f"{played}T12:00:00")


@pytest.fixture
def weeks(write):
    """A game a week. Three weeks ago, Ann learned to L-cancel and forgot how to tech."""
    games = {7 * week: (14, 2) if week >= 3 else (2, 12) for week in range(6)}
    return [write(f"weeks/{ago}.slp", practice(ago, *slips)) for ago, slips in games.items()]


def test_against_a_date_says_what_got_better_and_what_got_worse(run, weeks):
    words = "scout", "weeks", "--player", "Ann", "--against", "2 weeks ago"
    against = json.loads(run(*words, "--json").out)["against"]
    assert against["since"] == str(date.today() - timedelta(14))
    [better], [worse] = against["better"], against["worse"]
    assert (better["name"], worse["name"]) == (
        "L-cancels: missed",
        "When knocked down: missed tech",
    )
    assert (better["before"]["value"], better["after"]["value"]) == (0.7, 0.1)
    assert "Better since" in run(*words).out


def test_a_small_change_is_too_close_to_call(write, heard):
    games = [write(f"{ago}.slp", practice(ago, 8 + (ago > 1), 5)) for ago in range(4)]
    against = sparring.scout(games, "Ann", against="yesterday", listener=heard)["against"]
    assert against["better"] == against["worse"] == []
    assert "L-cancels: missed" in [change["name"] for change in against["unclear"]]


def test_progress_goes_by_week_with_intervals_and_an_anonymous_one_has_no_dates(weeks, heard):
    progress = sparring.scout(weeks, "Ann", listener=heard)["progress"]
    [cancels] = [rate for rate in progress["rates"] if rate["name"] == "L-cancels: missed"]
    assert (progress["by"], cancels["trend"]) == ("week", "better")
    assert [point["value"] for point in cancels["points"]] == [0.7] * 3 + [0.1] * 3
    assert all(point["low"] < point["value"] < point["high"] for point in cancels["points"])
    assert sparring.scout(weeks[:2], "Ann", listener=heard)["progress"]["by"] == "session"
    hidden = sparring.scout(weeks, "Ann", anonymous=True, listener=heard)["progress"]
    assert [period["label"] for period in hidden["periods"]] == ["1–3", "4–6"]


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("last month", "2024-02-29"),
        ("Last  Week", "2024-03-24"),
        ("2 weeks ago", "2024-03-17"),
        ("a year ago", "2023-03-31"),
        ("4 months ago", "2023-11-30"),
        ("yesterday", "2024-03-30"),
        ("99999999999 days ago", None),
        ("two fortnights ago", None),
    ],
)
def test_dates_in_words(monkeypatch, words, day):
    today = classmethod(lambda _: date(2024, 3, 31))
    monkeypatch.setattr(game_filter, "date", type("Day", (date,), {"today": today}))
    assert game_filter.is_day(words)
    if day:
        assert game_filter.day_of(words) == day
    else:
        with pytest.raises(sparring.SparringError, match="is not a date"):
            game_filter.day_of(words)


def test_old_games_count_through_their_blocks_and_a_new_one_is_all_that_is_studied(
    weeks, heard, monkeypatch, tmp_path
):
    def counts(files):
        facts = sparring.scout(files, "Ann", workers=1, listener=heard)
        for example in list(examples_in(facts)):
            example.clear()
        for option in (option for panel in facts["techniques"] for option in panel["options"]):
            del option["examples"], option["others"]
            option |= {name: round(option[name], 4) for name in ("low", "high", "gain")}
        for panel in facts["techniques"]:
            del panel["typical"]
        return [facts[part] for part in ("techniques", "results", "moves", "strings", "exchanges")]

    monkeypatch.setenv("SPARRING_CACHE", "off")
    whole = counts(weeks)
    monkeypatch.setenv("SPARRING_CACHE", str(tmp_path / "index"))
    for name in ("_LATEST", "_FEWEST_LATEST", "_GAMES_A_BLOCK"):
        monkeypatch.setattr(scouting, name, 1)
    counts(weeks[1:])
    studied, sides = [], Scout.sides
    monkeypatch.setattr(
        Scout,
        "sides",
        lambda self, game, *ports: studied.append(game) or sides(self, game, *ports),
    )
    assert counts(weeks) == whole
    assert [game.file for game in studied] == [str(weeks[0])]


def test_against_a_moment_of_play_gives_the_rest_of_the_report(games, write, heard, tmp_path):
    content = replays.match(7, name="Abe")
    cut = write("cut.slp", content[: len(content) // 12])
    facts = sparring.scout(games, "AB#1", against=cut, output=tmp_path / "a.html", listener=heard)
    assert (facts["games"], facts["against"]["likeness"]) == (4, None)
    assert "too little play for a likeness" in (tmp_path / "a.html").read_text("utf-8")


def test_a_date_with_no_games_since_says_when_they_were(run, weeks):
    error = run("scout", "weeks", "--player", "Ann", "--against", "2999-01-01", code=2).err
    assert "Their games run from" in error


def test_none_in_a_few_chances_is_too_close_to_call():
    rate = Rate("Drill", "read", False, np.array([0.0, 37]), np.array([9.0, 105]))
    assert rate.change(np.array([0]), np.array([1]))["trend"] == "unclear"
