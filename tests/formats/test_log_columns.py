"""What a log's columns are taken to mean, where a wrong guess would go unseen."""

import json

import numpy as np
import polars as pl
import pytest

import sparring
from helpers.brawl import PROFILE, Brawl, Pacer
from helpers.tables import fight, workbook
from sparring.formats.match_file import save_match
from sparring.support.text import decode

FIGHT = fight()


@pytest.fixture
def read(write, heard):
    def read_table(table, **options):
        content = table.write_csv() if isinstance(table, pl.DataFrame) else table
        return sparring.read(write("log", content), listener=heard, **options)

    return read_table


def both(name, first, second):
    return FIGHT.with_columns(**{f"p1_{name}": first, f"p2_{name}": second})


def long(table, ports=(1, 2)):
    return pl.concat(
        table.select(
            "frame", pl.lit(port).alias("port"), pl.col(f"^p{n}_.*$").name.map(lambda s: s[3:])
        )
        for n, port in enumerate(ports, 1)
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["José", "Zoë Müller", "Åsa", "“Ann” €"])
def test_text_is_decoded_even_if_its_first_accent_comes_late(encoding, name):
    for text in (f'name = "{name}"\n', "1,2,3\n" * 50_000 + f"{name}\n"):
        assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


def test_a_file_that_is_cut_within_a_character_keeps_its_names(read):
    content = both("name", pl.lit("José"), pl.lit("Bob")).write_csv().encode()
    assert read(content[: content.rindex("é".encode()) + 1]).fighter(1).name == "José"


@pytest.mark.parametrize(
    ("table", "ports"),
    [
        (FIGHT.rename(lambda name: name.replace("p1", "p3").replace("p2", "p4")), [3, 4]),
        (FIGHT.rename(lambda name: name.replace("p1", "p0").replace("p2", "p1")), [1, 2]),
        (long(FIGHT, (2, 3)).sort("frame", "port"), [2, 3]),
        (long(FIGHT, ("P2", "P4")), [2, 4]),
    ],
)
def test_a_log_keeps_its_own_ports(read, table, ports):
    fighters = read(table).fighters
    assert [fighter.port for fighter in fighters] == ports
    assert fighters[1].columns["health"].tolist() == FIGHT["p2_hp"].to_list()
    assert all(fighter.present.all() for fighter in fighters)


def test_rows_sorted_by_port_are_joined_round_by_round(read):
    table = long(pl.concat([FIGHT[:50], FIGHT[:80]]))
    for fighter in read(table).fighters:
        assert np.flatnonzero(~fighter.present).tolist() == [50]


def test_rows_out_of_order_are_refused(read):
    with pytest.raises(sparring.FileError, match="frames are not in order"):
        read(FIGHT.reverse())


@pytest.mark.parametrize(
    ("name", "right", "left"),
    [
        ("facing", "R", "L"), ("facing", "Right", "LEFT"), ("dir", "E", "W"), ("facing", 0, 180),
        ("facing", 90, 270), ("facing", 0.0, 3.1416), ("facing", 1, 0), ("facing", 0, 1),
        ("direction", 2, 1), ("flip_h", False, True), ("is_facing_left", False, True),
        ("facing", "rechts", "links"), ("facing", 0, 64),
    ],
)  # fmt: skip
def test_facing_in_any_usual_spelling(read, name, right, left):
    turns = pl.col("frame") % 20 == 0
    table = both(name, pl.when(turns).then(pl.lit(left)).otherwise(pl.lit(right)), pl.lit(left))
    first, second = (fighter.columns["facing"] for fighter in read(table).fighters)
    assert first.tolist() == [1 if frame % 20 else -1 for frame in range(len(FIGHT))]
    assert (second == -1).all()


def test_facing_that_nothing_explains_is_refused(read):
    ways = pl.col("frame") % 2 + 1
    with pytest.raises(sparring.FileError, match='\n    faces_right = "1"'):
        read(both("facing", ways, ways))


def test_a_posture_gives_way_to_an_action(read):
    table = FIGHT.rename(lambda name: name.replace("state", "action"))
    table = table.with_columns(p1_state=pl.col("p1_y") > 0, p2_state=False)
    assert len(set(read(table).fighter(1).columns["state"])) == 5


def test_a_row_for_every_15th_frame_lasts_15_frames(read, heard):
    recording = read(FIGHT[:900].gather_every(15))
    assert recording.frames.tolist() == list(range(900))
    assert "shorter moves are lost" in heard.warnings[0]


def test_health_may_start_at_zero(read):
    table = FIGHT.with_columns(pl.col("^p._hp$") - 100)
    twice = pl.concat([table, table]).drop("frame")
    assert np.flatnonzero(~read(twice).fighter(1).present).tolist() == [len(FIGHT)]


@pytest.mark.parametrize("name", ["stock", "lives", "life", "StocksRemaining"])
def test_lives_by_any_usual_name(read, name):
    table = both(name, 3, 3 - pl.col("frame") // 400)
    assert set(read(table).fighter(2).columns["stocks"]) == {1, 2, 3}


def test_damage_is_told_from_health_and_from_one_blow(read):
    table = both("damage", 0, 100 - pl.col("p2_hp")).drop("^p._hp$")
    assert read(table).fighter(2).columns["percent"][-1] == 12
    blows = both("damage", 0, -pl.col("p2_hp").diff().fill_null(0)).drop("^p._hp$")
    assert "percent" not in read(blows).fighter(2).columns


def test_rounding_is_neither_a_jump_nor_a_walk(read):
    noise = pl.col("frame") // 10 % 2 * 2.4e-7
    table = FIGHT.drop("^p._state$").with_columns(p1_y=noise, p1_x=noise - 3)
    assert len(set(read(table).fighter(1).columns["state"])) == 1


def test_points_beside_semicolons_are_never_guessed_at(read):
    text = "frame;p1_state;p1_x;p2_state;p2_x\n0;1;1.520;1;2.125\n1;1;{};1;2.125\n"
    assert read(text.format("970")).fighter(1).columns["x"].tolist() == [1520, 970]
    assert read(text.format("1.521,5")).fighter(1).columns["x"].tolist() == [1520, 1521.5]
    assert read(text.format("1.521,5").replace(";", "\t")).fighter(2).columns["x"][0] == 2125
    assert read(text.format("0.970")).fighter(1).columns["x"].tolist() == [1.52, 0.97]
    with pytest.raises(sparring.FileError, match=r'(?s)line 2, column p1_x.*decimal = ","'):
        read(text.format("1.521"))


def test_timestamps_are_not_needed(read):
    stamps = pl.col("frame") * 16 + 1_700_000_000_000
    assert read(both("timestamp", stamps, stamps)).fighter(1).columns.keys() == {
        "state", "x", "y", "health", "facing",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("x", "y", "rest", "reach", "up"),
    [
        ("stick_x", "stick_y", 0, 1, 1),
        ("lx", "ly", 128, 127, 1),
        ("Horizontal", "Vertical", 0, 1, -1),
        ("left_stick.x", "left_stick.y", 0, 32767, -1),
    ],
)
def test_an_analog_stick_runs_from_minus_one_to_one(read, x, y, rest, reach, up):
    across, jumps = pl.col("p1_x").diff().fill_null(0) * 0.5, pl.col("p1_state") == "JUMP"
    table = both(x, rest + reach * across, rest).with_columns(
        (rest + up * reach * jumps * (0.9 + pl.col("frame") % 2 / 10)).alias(f"p1_{y}"),
        pl.lit(rest).alias(f"p2_{y}"),
        p1_btn_hit=pl.col("p1_state") == "PUNCH",
        p2_btn_hit=False,
    )
    inputs = read(table).fighter(1).inputs
    assert inputs["stick_x"] == pytest.approx(FIGHT.select(across).to_series(), abs=0.01)
    assert inputs["stick_y"] == pytest.approx(FIGHT.select(jumps * 1).to_series(), abs=0.11)
    assert set(inputs["pad"]) == {0, 16}


def test_buttons_as_words_and_for_one_player_alone(read):
    rows = [
        row | {"keys": ["Left", "Punch"] if row["p1_state"] == "PUNCH" else []}
        for row in FIGHT.to_dicts()
    ]
    first, second = read(json.dumps(rows)).fighters
    assert first.inputs["pad"].tolist() == [17 * (s == "PUNCH") for s in FIGHT["p1_state"]]
    assert not second.inputs


def test_a_button_is_told_from_a_place_and_from_a_fact_of_the_same_name(read):
    table = both("X", False, False).rename({"p1_x": "p1_x_coord", "p2_x": "p2_x_coord"})
    punches = pl.col("p1_state") == "PUNCH"
    table = table.with_columns(p1_X=0, p2_X=0, p1_in_attack=punches, p2_in_attack=False)
    first = read(table).fighter(1)
    assert first.columns["x"].tolist() == FIGHT["p1_x"].to_list()
    assert ("in_attack" in first.columns, first.inputs) == (True, {})


def test_a_long_list_of_numbers_is_not_a_row_of_fighters(read):
    with pytest.raises(sparring.FileError, match="no columns were recognised"):
        read(json.dumps([{"action": [n % 2, 0, 1, 0, 0, n % 3]} for n in range(30)]))


def test_json_rounds_and_the_facts_around_them(read):
    rows = FIGHT.drop("frame").to_dicts()
    recording = read(json.dumps({"name": {"P1": "Ann", "P2": "Bo"}, "rounds": [rows[:30], rows]}))
    assert np.flatnonzero(~recording.fighter(1).present).tolist() == [30]
    assert recording.fighter(2).name == "Bo"


def test_json_with_a_list_of_frames_for_each_player(read):
    parts = long(FIGHT).partition_by("port", include_key=False)
    players = [{"name": n, "frames": p.to_dicts()} for n, p in zip("AB", parts, strict=True)]
    second = read(json.dumps({"players": players})).fighter(2)
    assert (second.name, second.columns["health"].tolist()) == ("B", FIGHT["p2_hp"].to_list())


def test_json_lines_leave_text_as_it_is(read):
    rows = both("name", pl.lit("a, NaN"), pl.lit("[Infinity")).to_dicts()
    recording = read("".join(json.dumps(row) + "\n" for row in rows))
    assert [fighter.name for fighter in recording.fighters] == ["a, NaN", "[Infinity"]


@pytest.mark.parametrize(
    "content",
    [
        "".join(
            json.dumps({"p1_x": 1, "p2_x": 2, "hits": {f"id{n}": 1}}) + "\n" for n in range(1100)
        ),
        "[" * 100_000 + "{}" + "]" * 100_000,
        workbook([FIGHT.columns], '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    ],
    ids=["keys", "depth", "far cell"],
)
def test_a_small_file_cannot_take_much_memory(read, content):
    with pytest.raises(sparring.FileError, match="too large"):
        read(content)


def test_a_table_of_other_things_is_not_taken_for_a_fight(read):
    with pytest.raises(sparring.FileError, match=r"\n    \[log.columns\]\n    state = "):
        read("start_x,start_y,end_x,end_y\n1,2,3,4\n2,3,4,5\n")


def test_an_input_may_be_some_values_of_one_players_column(read, write):
    table = FIGHT.with_columns(choice=(pl.col("frame") % 4).cast(pl.Float64))
    lines = 'name = "a"\n[log.inputs]\nleft = ["choice=1|3", ""]\nhit = ["choice=3", ""]\n'
    first, second = read(table, game=write("a.toml", lines)).fighters
    assert (first.inputs["pad"][:5].tolist(), second.inputs) == ([0, 1, 0, 17, 0], {})
    lines = 'name = "a"\n[log.columns]\nstate = ["choice", ""]\n'
    with pytest.raises(sparring.SparringError, match="needs a column for every fighter"):
        read(table, game=write("b.toml", lines))


def test_a_converted_match_keeps_the_profiles_own_fields_and_its_stage(tmp_path):
    played = sparring.Match(Brawl(), (Pacer(), Pacer()), 1).play()
    save_match(played, tmp_path / "a.match")
    sparring.convert(tmp_path / "a.match", tmp_path / "a.csv")
    again = sparring.read(tmp_path / "a.csv", game=PROFILE)
    assert again.stage == "pier"
    for name in ("lives", "pain", "x", "facing"):
        assert again.fighter(3).columns[name].tolist() == played.fighter(3).columns[name].tolist()


@pytest.mark.parametrize(
    ("name", "usual", "odd"), [("stick_x", "0.5", "(0.75)"), ("punch", "1", "#DIV/0!")]
)
def test_one_bad_cell_of_the_pad_is_refused_and_the_control_is_not_dropped(read, name, usual, odd):
    cells = pl.when(pl.col("frame") == 7).then(pl.lit(odd)).otherwise(pl.lit(usual))
    with pytest.raises(sparring.SparringError, match=f"line 9, column p1_{name}"):
        read(both(name, cells, pl.lit("0")))


def test_typeset_minus_signs_and_wide_letters_mean_the_same(read):
    table = both("stick_x", pl.lit("\u22120.75"), pl.lit("0"))
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "right")
    own = read(table.with_columns(p1_facing=pl.lit(wide), p2_facing=pl.lit("left"))).fighter(1)
    assert (set(own.inputs["stick_x"]), set(own.columns["facing"])) == ({-0.75}, {1})
