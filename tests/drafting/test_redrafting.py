"""Drafting again keeps what was edited by hand, and renews the rest."""

import re
import tomllib

import polars as pl
import pytest

import sparring
from helpers.tables import fight

NUMBERS = {"STAND": 14, "WALK": 15, "JUMP": 25, "FALL": 29, "PUNCH": 44, "HURT": 75}


def numbered(turns):
    return fight(turns).with_columns(pl.col("^p._state$").replace_strict(NUMBERS))


@pytest.fixture
def drafted(write, tmp_path):
    sparring.draft(write("log.csv", numbered(12).write_csv()), path := tmp_path / "a.toml")
    return path


@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_edits_are_kept_and_the_rest_is_renewed(drafted, write, is_named, encoding):
    text = drafted.read_text().replace("frame_rate = 60", "# Ask Zoë\nframe_rate = 50")
    text = re.sub(r"(?m)^move_15 = .*", 'attack_44 = { states = "15" } # it is a poke', text)
    text = re.sub(r"(?m)^(fall|heights) = .*\n", "", text)
    text = re.sub(r"(?m)^(hurt = .*#).*", r"\1 checked", text)
    drafted.write_text(text + '[features]\nlead = "own.x"\n', encoding, newline="\r\n")
    more = numbered(20).with_columns(
        pl.when(pl.col("frame") > 900)
        .then(pl.col("p1_state").replace(44, 45))
        .otherwise("p1_state")
    )
    for _ in range(2):
        sparring.draft(
            write("log.csv", more.write_csv()), drafted, game=drafted if is_named else None
        )
        profile = tomllib.loads(text := drafted.read_text("utf-8"))
        states = sorted(int(move["states"]) for move in profile["moves"].values())
        assert states == [14, 15, 25, 44, 45, 75]
        assert (profile["frame_rate"], profile["features"]) == (50, {"lead": "own.x"})
        assert profile["moves"]["attack_44"] == {"states": "15"}
        assert "heights" not in profile["standard"]
        assert [text.count(x) for x in ("# Ask Zoë", "a poke", "# checked", "# - read")] == [1] * 4
        assert re.search(r"(?m)^jump_up = .*# 20 times", text)
    sparring.draft(drafted.with_name("log.csv"), drafted, force=True)
    assert "Zoë" not in drafted.read_text("utf-8")


def test_a_draft_with_no_edits_is_drafted_afresh(drafted, write, tmp_path):
    log = write("other.csv", fight(9).rename(lambda n: n.replace("hp", "life")).write_csv())
    sparring.draft(log, drafted)
    sparring.draft(log, fresh := write("new/a.toml", ""))
    assert drafted.read_text() == fresh.read_text()


def test_an_edited_column_is_read_anew(write, tmp_path):
    table = fight().with_columns(p1_vigour=pl.col("p1_hp") * 2, p2_vigour=pl.col("p2_hp") * 2)
    sparring.draft(log := write("log.csv", table.write_csv()), path := tmp_path / "a.toml")
    path.write_text(path.read_text().replace('["p1_hp", "p2_hp"]', '["p1_vigour", "p2_vigour"]'))
    sparring.draft(log, path)
    assert sparring.read(log, game=path).fighter(1).columns["health"][0] == 200


def test_a_draft_with_no_checksums_loses_nothing(drafted):
    text = re.sub(r"(?m)^#= .*\n", "", drafted.read_text()).replace("move_15", "step")
    drafted.write_text(text)
    sparring.draft(drafted.with_name("log.csv"), drafted)
    assert tomllib.loads(drafted.read_text()) == tomllib.loads(text)


def test_a_broken_draft_is_left_as_it_is(drafted):
    drafted.write_text(text := drafted.read_text().replace("[moves]", "[moves"))
    with pytest.raises(sparring.FileError, match="not valid TOML"):
        sparring.draft(drafted.with_name("log.csv"), drafted)
    assert drafted.read_text() == text


def test_a_hand_written_start_is_filled_in_and_keeps_its_emulator(drafted, write):
    own = (
        'name = "mine"\nframe_rate = 50\nlog.columns.health = ["p1_hp", "p2_hp"]\n\n'
        '[emulator]\nbuttons = { hit = "A" } # not B\n\n[emulator.ram]\n'
        "state = { address = [0x10, 0x20] }\n"
    )
    log, path = drafted.with_name("log.csv"), write("mine.toml", own)
    with pytest.raises(sparring.FileError, match="not a draft"):
        sparring.draft(log, path)
    for options in ({"game": path}, {"frame_rate": 30}, {"game": path, "force": True}, {}):
        sparring.draft(log, path, **options)
        profile = tomllib.loads(text := path.read_text())
        assert (profile["name"], len(profile["moves"])) == ("mine", 6)
        assert ("0x10" in text, "# not B" in text) == (True, True)
    assert profile["frame_rate"] == 30
