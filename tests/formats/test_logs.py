"""Tables and text logs, and the profiles that are drafted from them."""

import io
import json
import lzma
import re

import numpy as np
import polars as pl
import pytest
from benchmarks.logs.draft import score
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers import needs
from helpers.tables import workbook
from sparring.alpha.state import Action

HEADER = "frame,p1_state,p1_x,p1_hp,p1_X,p2_state,p2_x,p2_hp,p2_X,started"
ROWS = [
    f"{n},{n // 9 % 3},{n / 4 + 0.5},90,{n % 7 == 0},0,80.5,{90 - n // 10},False,{n > 4}"
    for n in range(40)
]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
TABLE = pl.read_csv(CLEAN.encode())


def as_lists(recording):
    return [
        recording.frames.tolist(),
        *(
            {n: c.tolist() for n, c in {**f.columns, **f.inputs}.items()}
            for f in recording.fighters
        ),
    ]


def parquet():
    TABLE.write_parquet(file := io.BytesIO())
    return file.getvalue()


def by_fighter(row, port):
    return {"frame": row["frame"], "player": f"P{port}", "started": row["started"]} | {
        n[3:]: v for n, v in row.items() if n.startswith(f"p{port}_")
    }


def nested(row):
    return {"frame": row["frame"], "started": row["started"]} | {
        p: {n[3:]: v for n, v in row.items() if n.startswith(p)} for p in ("p1", "p2")
    }


VARIANTS = {
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "byte-order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "utf-16": CLEAN.encode("utf-16"),
    "TRUE": CLEAN.replace("True", "TRUE").replace("False", "FALSE"),
    "1": CLEAN.replace("True", "1").replace("False", "0"),
    "spaces": CLEAN.replace(",", ", "),
    "blank rows": CLEAN.replace("\n7,", "\n\n,,,,,,,,,\n7,") + "\n\n",
    "title": "My game, day 2\n\n" + CLEAN,
    "padded title": "My game,,,,,,,,,\n" + CLEAN,
    "repeated header": CLEAN.replace("\n20,", f"\n{HEADER}\n20,"),
    "cut off": CLEAN + "40,1,10",
    "cut in a word": CLEAN + ROWS[-1][:-2],
    "other spellings": re.sub(r"p(\d)_", r"Player\1 ", CLEAN)
    .replace("hp", "Health")
    .replace("state", "ActionID"),
    "json lines": "".join(json.dumps(row) + "\n" for row in TABLE.to_dicts()),
    "nested json": "\n".join(json.dumps(nested(row)) for row in TABLE.to_dicts()),
    "a json list": json.dumps(TABLE.to_dicts()),
    "json with a head": json.dumps(
        {"game": "x", "frames": [*map(nested, TABLE.to_dicts())]}, indent=1
    ),
    "json by frame": json.dumps({row["frame"]: nested(row) for row in TABLE.to_dicts()}),
    "json by column": json.dumps(TABLE.to_dict(as_series=False)),
    "json with a list of players": json.dumps(
        [
            {**row, "players": [row.pop("p1"), row.pop("p2")], "p1": None, "p2": None}
            for row in map(nested, TABLE.to_dicts())
        ]
    ),
    "workbook": workbook([["My game"], TABLE.columns, *TABLE.rows()]),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "fighters by name": CLEAN.replace("p1_", "ryu_").replace("p2_", "ken_"),
    "fighters by side": re.sub(
        r"p2_(\w+)", r"\1_red", re.sub(r"p1_(\w+)", r"\1_blue", CLEAN)
    ).replace("X_", "A_"),
    "fighters in words": CLEAN.replace("p1_", "player_one_").replace("p2_", "player_two_"),
    "sorted by fighter": pl.DataFrame(
        [by_fighter(r, p) for p in (1, 2) for r in TABLE.to_dicts()]
    ).write_csv(),
    "rows that take turns": pl.DataFrame(
        [by_fighter(r, p) for r in TABLE.to_dicts() for p in (1, 2)]
    )
    .rename({"player": "wer"})
    .write_csv(),
    "cells padded with zeros": CLEAN.replace("True", "True\0\0"),
    "json lines with a title": "// day 2\n" + TABLE.write_ndjson(),
    "parquet": parquet(),
    "a row for each fighter": pl.DataFrame(
        [by_fighter(r, p) for r in TABLE.to_dicts() for p in (1, 2)]
    ).write_csv(),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_log_as_people_save_it_reads_like_a_clean_one(write, heard, name):
    clean = sparring.read(write("clean.csv", CLEAN))
    assert (
        clean.frames[0],
        clean.fighter(1).columns["x"][0],
        clean.fighter(1).inputs["pad"][2],
    ) == (5, 1.75, 16)
    assert as_lists(sparring.read(write("other", VARIANTS[name]), listener=heard)) == as_lists(
        clean
    )
    assert bool(heard.warnings) == name.startswith("cut")


def test_nan_in_json_lines_is_a_missing_value(write):
    rows = TABLE.to_dicts()
    rows[6]["p1_x"] = float("nan")
    recording = sparring.read(write("a.jsonl", "".join(json.dumps(row) + "\n" for row in rows)))
    assert np.isnan(recording.fighter(1).columns["x"][:3]).tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            CLEAN.replace("\n9,1,2.75", "\n9,1,oops"),
            "line 11, column p1_x: bad log .'oops' is not a number",
        ),
        (CLEAN.replace("\n9,1,", "\n9,1,1,"), "line 11: bad log .it has 11 cells"),
        (CLEAN.replace("\n9,1,", "\n9,"), "line 11: bad log .it has 9 cells"),
        (
            CLEAN.replace("\n9,1,2.75", '\n9,1,"2,750"'),
            "line 11, column p1_x.*thousands or decimals",
        ),
        (CLEAN.partition("\n")[2], "line 1: a log with no header"),
        (VARIANTS["json lines"].replace('"frame": 9,', '"frame" 9,'), "line 10: bad log"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_placed(write, content, message):
    with pytest.raises(sparring.FileError, match=message):
        sparring.read(write("a.csv", content))


def test_rounds_are_parted_and_skips_reported(write, heard):
    recording = sparring.read(
        write("a.csv", "\n".join([HEADER, *ROWS, *ROWS[:20], *ROWS[23:]])), listener=heard
    )
    assert np.flatnonzero(~recording.fighter(1).present).tolist() == [35]
    assert "skips 3 frames in 1 place, first after frame 19" in heard.warnings[0]


@pytest.mark.parametrize(
    "name",
    [
        "tabs", "decimal commas", "json lines", "json with a head", "json by column", "workbook",
        "parquet", "a row for each fighter", "sorted by fighter",
    ],
)  # fmt: skip
@given(data=st.data())
def test_any_damage_is_read_or_refused(write, heard, name, data):
    content = VARIANTS[name] if isinstance(VARIANTS[name], bytes) else VARIANTS[name].encode()
    start = data.draw(st.integers(0, len(content)))
    content = (
        content[:start]
        + data.draw(st.binary(max_size=3))
        + content[start + data.draw(st.sampled_from([0, 1, 9, 10**6])) :]
    )
    try:
        recording = sparring.read(write("a", content), listener=heard)
    except sparring.FileError:
        return
    assert all(
        len(column) == len(recording) for f in recording.fighters for column in f.columns.values()
    )


def test_raw_animation_frames_give_the_true_decisions(tmp_path):
    for first, second in zip(
        ("rushdown", "jumper", "zoner", "footsies"),
        ("masher", "grappler", "turtle", "novice"),
        strict=True,
    ):
        sparring.fight(
            f"persona:{first}", f"persona:{second}", matches=3, record=tmp_path / "played"
        )
    matches = list(sparring.recordings(tmp_path / "played"))
    assert min(score(matches, 9, tmp_path)) > 0.9


@pytest.mark.parametrize("states", ["named", "absent"])
def test_one_drafted_file_gives_a_ghost(matches, tmp_path, heard, states):
    for number, match in enumerate(matches):
        sparring.convert(match, path := tmp_path / f"{number}.csv")
        table = (
            pl.read_csv(path)
            .filter(phase=1)
            .select("frame", "port", "round", "state", "x", "y", "health", "pad")
        )
        names = pl.col("state").replace_strict(
            {int(action): action.name.title() for action in Action}
        )
        (table.with_columns(names) if states == "named" else table.drop("state")).write_csv(path)
    logs = sorted(tmp_path.glob("*.csv"))
    sparring.draft(logs, tmp_path / "mine.toml")
    ghost = sparring.learn(logs, "p1", game=tmp_path / "mine.toml", play="none", listener=heard)
    assert {"walk_forward", "high_weak" if states == "named" else "press_button_1"} <= set(
        ghost.profile.choices
    )
    result = sparring.evaluate(ghost, logs, listener=heard)
    assert result.bits < result.baselines["frequencies"].bits
    assert ghost.profile.pad.bits.keys() >= {"left", "right", "button_1"}


@pytest.mark.parametrize(
    "name",
    [
        "prefixed_columns",
        "first_player_unprefixed",
        "no_header",
        "saved_by_spreadsheet",
        "buttons_as_json",
    ],
)
def test_every_real_street_fighter_log_is_drafted_and_learned(run, name):
    folder = needs.shared("logs") / "street_fighter_2"
    log, header = (
        folder / f"{name}.csv.xz",
        lzma.decompress((folder / "first_player_unprefixed.csv.xz").read_bytes()),
    )
    columns = ["--columns", header.decode().splitlines()[0]] * (name == "no_header")
    assert "moves come from inputs and motion" in run("profile", log, "-o", "a.toml", *columns).out
    learned = run(
        "learn",
        log,
        "--game",
        "a.toml",
        "--player",
        "p1",
        "--method",
        "classic" if name[0] in "fs" else "habits",
        "-o",
        "a.ghost",
    )
    assert ("too little play" in learned.err) == (name == "buttons_as_json")
    for fighter in sparring.read(log, game="a.toml", listener=Deaf()).fighters:
        assert fighter.columns["x"].max() < 600
        assert fighter.columns["health"].max() <= 176


class Deaf(sparring.Listener):
    def warn(self, message):
        pass


def test_footsies_is_drafted_through_a_pattern(run):
    logs = sorted((needs.shared("logs") / "footsies").iterdir())
    side = (
        r"P{0}_INFO:currentInput\((?P<p{0}_input>\d+)\)position\((?P<p{0}_x>[-\d.]+).*?"
        r"guardHealth\((?P<p{0}_hp>\d+)\)currentActionID\((?P<p{0}_action>\d+)\).*?"
    )
    run(
        "profile",
        *logs[:80],
        "--pattern",
        r"^(?P<frame>\d+): " + side.format(1) + side.format(2),
        "-o",
        "a.toml",
    )
    assert {"walk_forward", "walk_back", "attack_100"} <= set(
        sparring.inspect("a.toml")["chosen_moves"]
    )
    run("learn", *logs[:80], "--game", "a.toml", "--player", "p1", "-o", "a.ghost")
    result = json.loads(run("evaluate", "a.ghost", *logs[80:], "--json").out)
    assert result["bits"] < result["baselines"]["classic"]["bits"]
