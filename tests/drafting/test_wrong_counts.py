"""Logs whose knock-outs, matches, pads and moves are easily misread."""

import tomllib

import numpy as np
import polars as pl
import pytest

import sparring
from helpers import needs
from helpers.tables import fight
from sparring.game.layout import WAYS


def rounds(count=3, last=0, own=60):
    """Player 1 is punched down to `own`, and then kicks player 2 down to `last`."""
    rows = []
    for number in range(count):
        health = [60, 55]
        for victim, left in [(0, 40), (1, 35), (0, own), (1, 15), (1, 5), (1, last)]:
            states = ["IDLE", "IDLE"]
            rows += [(number + 1, *states, *health)] * (30 + 3 * number)
            states[1 - victim] = "KICK" if victim else "PUNCH"
            rows += [(number + 1, *states, *health)] * 5
            states[victim], health[victim] = (
                "HURT",
                min(left, health[victim]) if left < 99 else left,
            )
            rows += [(number + 1, *states, *health)] * 9
    names = ["round", "p1_action", "p2_action", "p1_hp", "p2_hp"]
    table = pl.DataFrame(rows, names, orient="row").with_row_index("frame")
    return table.with_columns(p1_x=100, p2_x=170)


@pytest.fixture
def draft(write, tmp_path, heard):
    def drafted(table):
        sparring.draft(write("log.csv", table.write_csv()), tmp_path / "a.toml", listener=heard)
        return tomllib.loads((tmp_path / "a.toml").read_text("utf-8"))

    return drafted


def scouted(log, game, player, heard):
    facts = sparring.scout(log, player, game=game, listener=heard)
    lost = (facts["exchanges"][name] for name in ("kills", "deaths"))
    return facts["games"], facts["results"] | {"lost": [sum(r["count"] for r in x) for x in lost]}


def knock_outs(results):
    return tuple(results["lost"])


@pytest.mark.parametrize(
    ("last", "own"), [(0, 20), (255, 20), (251, 20), (65535, 20), (-1, 0), (255, 0), (-7, 20)]
)
@pytest.mark.parametrize("says_over", [False, True])
def test_knock_outs_count_however_health_shows_them(draft, tmp_path, heard, last, own, says_over):
    table = rounds(3, last, own).drop("round")
    draft(table.with_columns(round_over=pl.col("p2_hp") == last) if says_over else table)
    games, results = scouted(tmp_path / "log.csv", tmp_path / "a.toml", "p1", heard)
    assert (games, results["wins"], knock_outs(results)) == (1, 1, (3, 0))
    read = sparring.read(tmp_path / "log.csv", game=tmp_path / "a.toml", listener=heard)
    assert read.fighter(1).present.sum() == len(table) - 3 * 8


def test_full_health_of_255_is_no_wrap(draft):
    table = rounds().with_columns(pl.col("^p._hp$").replace({60: 255, 55: 255}))
    assert draft(table)["log"]["limits"]["health"][1] > 255


@pytest.mark.parametrize(
    ("name", "expected"), [("saved_by_spreadsheet", (1, 4)), ("first_player_unprefixed", (5, 5))]
)
def test_real_knock_outs(name, expected, tmp_path, heard):
    log = needs.shared("logs") / "street_fighter_2" / f"{name}.csv.xz"
    sparring.draft(log, game := tmp_path / "a.toml", listener=heard)
    assert knock_outs(scouted(log, game, "p1", heard)[1]) == expected
    limits = tomllib.loads(game.read_text())["log"]["limits"]
    assert limits["health"] == [int(name != "first_player_unprefixed"), 176]


@pytest.mark.parametrize("marked_by", ["match", "round"])
def test_a_log_of_several_matches_is_several_games(draft, tmp_path, heard, marked_by):
    swapped = rounds(2, own=20).rename(lambda n: n.translate({49: 50, 50: 49}))
    parts = [rounds(3), swapped, rounds(2)[5:]]
    table = pl.concat(
        [part.with_columns(match=n, p2_name=pl.lit("ABB"[n])) for n, part in enumerate(parts)],
        how="diagonal",
    ).with_columns(p1_name=pl.lit("Ann"), frame=pl.int_range(pl.len()))
    draft(table.drop({"match": "round", "round": "match"}[marked_by]))
    log, game = tmp_path / "log.csv", tmp_path / "a.toml"
    for _ in range(2):  # the second time from the index
        games, results = scouted(log, game, "Ann", heard)
        assert (games, results["wins"], results["losses"]) == (3, 2, 1)
    found = {row.player: row.games for row in sparring.players(log, game=game)}
    assert found == {"Ann": 3, "A": 1, "B": 2}
    assert len(sparring.learn(log, "B", game=game, method="classic").games) == 2
    assert len(sparring.read(log, game=game).matches) == 3


def test_a_flag_for_being_in_the_air_is_no_button(draft):
    table = fight().with_columns(
        p1_up=pl.col("p1_state") == "JUMP", p1_a=pl.col("p1_state") == "PUNCH",
        p1_jump=pl.col("p1_y") > 0, p2_up=False, p2_a=False, p2_jump=False,
    )  # fmt: skip
    profile = draft(table)
    assert (profile["play"]["buttons"], profile["moves"]["jump"]["recipe"]) == (["a"], "8*5 5")
    assert draft(table.with_columns(p1_jump="p1_up"))["play"]["buttons"] == ["a", "jump"]


def test_moves_keep_their_names_in_any_script(draft):
    names = {"WALK": "Ходьба", "PUNCH": "波動拳", "FALL": "गिरना"}
    moves = draft(fight().with_columns(pl.col("p1_state").replace(names)))["moves"]
    assert set(names.values()) <= moves.keys()


def scripted_fight():
    """Player 1 walks both ways, hops back, and does two motions. Player 2 is an AI with a noisy
    pad, who falls below the floor. A step is a state, a direction, a button, frames and a speed."""
    circle = [(0, 2, 0, 2, 0), (0, 3, 0, 2, 0), (0, 6, 0, 2, 0)]
    rows, x, health, chance = [], 0, 9000, np.random.default_rng(0)
    for turn in range(24):
        rest, steps = (0, 5, 0, 12 + turn % 7, 0), 3 + turn * 7 % 23
        for state, way, button, frames, speed in [
            rest, (20, 6, 0, steps, 2), rest, (20, 4, 0, steps, -2), rest,
            (0, 4, 0, 2, 0), (0, 5, 0, 2, 0), (105, 4, 0, 10, -4), rest, (20, 6, 0, 20, 2), rest,
            *circle, (1000, 6, 1, 30, 0), rest, *circle, *circle, (3000, 6, 1, 30, 0), rest,
            (50, 8, 0, 30, 0), rest, (0, 5, 0, 40, 0),
        ]:  # fmt: skip
            for age in range(frames):
                x += speed
                is_hit, is_jab = state >= 1000 and age >= 5, frames == 40 and age < 20
                health -= 10 * (is_hit and age == 5)
                rows.append({
                    "p1_state": 5000 if is_jab and age >= 5 else state, "p1_x": x,
                    "p1_y": {105: 1, 50: 1}.get(state, 0) * (age + 1) * (frames - age) // 3,
                    "p1_hp": 9000 - 10 * (turn + (frames == 40 and age >= 5)),
                    "p1_left": way == 4, "p1_right": way in (3, 6), "p1_up": way == 8 and age < 4,
                    "p1_down": way in (2, 3), "p1_a": bool(button) and age < 3,
                    "p2_state": 5000 if is_hit else 200 if is_jab else 0, "p2_x": 99,
                    "p2_y": -4 * (age - 25) * (is_hit and age > 25), "p2_hp": health,
                    **{f"p2_{name}": chance.random() < 0.02 for name in (*WAYS, "a")},
                })  # fmt: skip
    return pl.DataFrame(rows)


def test_a_fight_against_the_games_own_ai(draft, tmp_path):
    profile = draft(scripted_fight())
    moves = {int(move["states"]): (name, move) for name, move in profile["moves"].items()}
    assert "walls" in profile["standard"]
    assert [moves[state][0] for state in (0, 20, 105)] == ["stand", "walk", "dash_back"]
    assert moves[200][1]["stance"] == "attacking"
    assert moves[1000][1]["recipe"] == "2*2 3*2 6+a 5"
    assert moves[3000][1]["recipe"] == "2*2 3*2 6*2 2*2 3*2 6+a 5"
    text = (game := tmp_path / "a.toml").read_text()
    assert ("NOT SURE" in text, "p2's logged pad does not cause" in text) == (False, True)
    with pytest.raises(sparring.SparringError, match="does not cause their moves"):
        sparring.learn(tmp_path / "log.csv", "p2", game=game)


def test_the_built_in_street_fighter_unwraps_health_too(write, heard):
    table = rounds(last=255, own=0).rename({"p1_action": "p1_state", "p2_action": "p2_state"})
    codes = {"IDLE": 0, "KICK": 10, "PUNCH": 10, "HURT": 14}
    table = table.with_columns(pl.col("p1_state", "p2_state").replace_strict(codes))
    _, results = scouted(write("log.csv", table.write_csv()), "sf2_turbo_snes", "p1", heard)
    assert results["lost"] == [3, 0]
    assert not any("fighting" in warning for warning in heard.warnings)
