"""What a draft says of a game, and what settles it where a guess is wrong."""

import re
import tomllib
from pathlib import Path

import polars as pl
import pytest
from benchmarks.logs.labels import melee_labels
from hypothesis import given, settings
from hypothesis import strategies as st

import sparring
from helpers.tables import fight
from sparring.profiles.loader import load_profile

FIGHT = fight()
NUMBERS = {"STAND": 14, "WALK": 15, "JUMP": 25, "FALL": 29, "PUNCH": 44, "HURT": 75}
NUMBERED = FIGHT.with_columns(pl.col("^p._state$").replace_strict(NUMBERS))
TRUTH = {
    14: ("passive", "normal"), 15: ("chosen", "normal"), 25: ("chosen", "normal"),
    29: ("passive", "normal"), 44: ("chosen", "attacking"), 75: ("forced", "damaged"),
}  # fmt: skip


@pytest.fixture
def draft(write, tmp_path, heard):
    def drafted(table, **options):
        path = tmp_path / "drafted.toml"
        sparring.draft(write("log.csv", table.write_csv()), path, listener=heard, **options)
        return tomllib.loads(text := path.read_text(encoding="utf-8")) | {"text": text}

    return drafted


def verdicts(profile):
    return {
        move.get("named", [None])[0] or int(move["states"]): (
            move.get("kind", "chosen"),
            move.get("stance", "normal"),
        )
        for move in profile["moves"].values()
    }


@pytest.mark.parametrize(
    "table",
    [
        NUMBERED,
        NUMBERED.with_columns(-pl.col("^p._y$") + 200),
        NUMBERED.with_columns(pl.col("^p._hp$") - 100),
        NUMBERED.with_columns(pl.col("^p._[xy]$") * 1000),
        NUMBERED.with_columns(p1_y=pl.col("p1_y") + (pl.col("p1_x") - 100).abs() / 50),
    ],
    ids=["plain", "y down", "health from 0", "a wide world", "a slope"],
)
def test_moves_are_judged_by_what_they_do(draft, table):
    profile = draft(table)
    assert verdicts(profile) == TRUTH
    assert {"fall", "jump_up", "attack", "hurt", "stand", "move_15"} == set(profile["moves"])
    assert re.findall(r"(\w+) = .*NOT SURE:", profile["text"]) == ["move_15"]


def test_columns_are_found_by_their_shape_whatever_they_are_called(draft):
    names = {"state": "zustand", "x": "ort", "y": "höhe", "hp": "leben"}
    table = FIGHT.with_columns(p2_x=260 + (pl.col("frame") % 40 - 20).abs()).rename(
        lambda n: {"1": "rot ", "2": "blau "}[n[1]] + names[n[3:]] if n[0] == "p" else "bild"
    )
    profile = draft(table)
    assert profile["log"]["frame"] == "bild"
    assert profile["log"]["columns"] == {
        field.replace("hp", "health"): [f"rot {name}", f"blau {name}"]
        for field, name in names.items()
    }
    assert "check `x = " in profile["text"]


def test_the_lines_that_a_refusal_shows_settle_it(draft, write):
    table = FIGHT.select(a="p1_state", b="p2_state", c="p1_x", d="p2_x", e="p1_hp", f="p2_hp")
    with pytest.raises(sparring.FileError) as refusal:
        draft(table)
    lines = "\n".join(re.findall(r"\n    (.*)", str(refusal.value)))
    for name in table.columns:
        lines = re.sub(r"P.'S COLUMN", name, lines, count=1)
    assert verdicts(draft(table, game=write("mine.toml", lines)))["PUNCH"][1] == "attacking"


def test_one_stated_column_stands_and_the_rest_are_guessed(draft, write):
    table = FIGHT.with_columns(p1_vigour=pl.col("p1_hp") * 2, p2_vigour=pl.col("p2_hp") * 2)
    stated = 'name = "mine"\nframe_rate = 50\nlog.columns.health = ["p1_vigour", "p2_vigour"]'
    profile = draft(table, game=write("mine.toml", stated))
    columns = profile["log"]["columns"]
    assert (columns["health"][0], columns["x"][0]) == ("p1_vigour", "p1_x")
    assert (profile["name"], profile["frame_rate"]) == ("mine", 50)


@pytest.mark.parametrize(
    ("column", "options", "rate"),
    [
        ({"time": pl.col("frame") / 50}, {}, 50),
        ({"timestamp_ms": pl.col("frame") * 1000 // 30 + 1_700_000_000_000}, {}, 30),
        ({"fps": pl.lit(59.94)}, {}, 60),
        ({"time": pl.col("frame")}, {}, 60),
        ({"time": pl.col("frame") / 60}, {"frame_rate": 50}, 50),
    ],
)
def test_the_frame_rate_is_the_logs_own(draft, column, options, rate):
    assert draft(FIGHT.with_columns(**column), **options)["frame_rate"] == rate


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("Block", ("chosen", "blocking")), ("crouch_guard", ("chosen", "blocking")),
        ("BlockStun", ("forced", "blocking")), ("Fall", ("passive", "normal")),
        ("JumpKick", ("chosen", "attacking")), ("Respawn", ("forced", "invulnerable")),
    ],
)  # fmt: skip
def test_a_states_name_is_trusted(draft, name, verdict):
    assert (
        verdicts(draft(FIGHT.with_columns(pl.col("p1_state").replace("WALK", name))))[name]
        == verdict
    )


def test_a_name_that_the_log_contradicts_is_doubted(draft):
    profile = draft(FIGHT.with_columns(pl.col("p1_state").replace("PUNCH", "Dash")))
    assert "NOT SURE: by its name, though the opponent is hurt" in profile["text"]
    assert verdicts(draft(FIGHT.with_columns(pl.col("p1_state").replace("PUNCH", "STAND_A"))))[
        "STAND_A"
    ] == ("chosen", "attacking")


def test_ledges_and_pits_are_drafted_where_fighters_fall(draft, tmp_path):
    rows = []
    for lives, (start, end) in enumerate([(20, 100), (60, 0), (160, 240), (200, 140)] * 2):
        way = 1 if end > start else -1
        rows += [("Respawn", start, 0, 9 - lives)] * 9
        rows += [("Run", x, 0, 9 - lives) for x in (*range(start, end, way), end, end, end)]
        rows += [("Fall", end + 9 * way, 0, 9 - lives)] * 6  # a hang in the air is no floor
        rows += [("Fall", end + way * (2 + n // 4), -3 * n, 9 - lives) for n in range(1, 20)]
    falls = pl.DataFrame(rows, ["p1_state", "p1_x", "p1_y", "p1_lives"], orient="row")
    falls = falls.with_columns(p2_state=pl.lit("Idle"), p2_x=50, p2_y=0, p2_lives=9)
    table = pl.concat(
        [falls, fight(24).select("p1_state", "p1_y").with_columns(p1_x=50, p1_lives=1)],
        how="diagonal_relaxed",
    ).fill_null(strategy="forward")
    profile = draft(table.with_columns(p1_jump=pl.col("p1_state") == "JUMP", p2_jump=False))
    assert profile["standard"]["ledges"] == pytest.approx([0, 100, 140, 240], abs=3)
    seen = {feature.name for feature in load_profile(tmp_path / "drafted.toml").policy.features}
    assert {"room_ahead", "room_behind", "off_stage"} <= seen
    assert "ledges" not in draft(FIGHT)["standard"]


def test_a_ghost_of_an_analog_stick_moves_its_stick(draft, tmp_path, heard):
    table = FIGHT.with_columns(
        p1_stick_x=pl.col("p1_x").diff().fill_null(0) * 0.9, p2_stick_x=0, p1_stick_y=0.0,
        p2_stick_y=0, p1_btn_hit=pl.col("p1_state") == "PUNCH", p2_btn_hit=False,
    )  # fmt: skip
    assert set(draft(table)["controller"]["axes"]) == {"stick_x", "stick_y"}
    game, log = tmp_path / "drafted.toml", tmp_path / "log.csv"
    agent = sparring.agent(sparring.learn(log, "p1", game=game, listener=heard), game=game)
    recording = sparring.read(log, game=game)
    agent.reset(0)
    sticks = [agent.act(recording.frame(row)).axes["stick_x"] for row in range(len(recording))]
    assert min(sticks) < -0.7 < 0.7 < max(sticks)


NAMES = [
    "state", "x", "y", "hp", "damage", "lives", "facing", "stick_x", "stick_y", "left", "a",
    "input", "speed", "zzz", "name",
]  # fmt: skip
CELLS = [
    [0],
    [0, 1],
    [None, 1, 2],
    [-3.5, 0, 1e-7, 9e8],
    ["Idle", "Jump", "R", ""],
    list(range(-9, 99)),
]


@settings(max_examples=settings().max_examples // 3)
@given(
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from(CELLS), min_size=2),
    st.randoms(use_true_random=True),
)
def test_any_table_is_drafted_or_refused_in_words(draft, columns, chance):
    count, hold = chance.choice([1, 2, 5, 150]), chance.choice([1, 7])
    table = {
        f"p{port}_{name}": [cell for cell in chance.choices(cells, k=count) for _ in range(hold)]
        for port in (1, 2)
        for name, cells in columns.items()
    }
    try:
        moves = draft(pl.DataFrame(table, strict=False))["moves"]
    except sparring.SparringError as error:
        assert "the draft of" not in str(error), "its own profile must load"  # noqa: PT017
    else:
        assert moves


def test_melee_is_drafted_from_a_table_with_no_labels(melee, tmp_path):
    found = melee_labels(sorted(Path(melee, "games", "b").iterdir())[2:40:19], tmp_path)
    sure = [label.is_right for label in found if not label.is_marked]
    assert len(sure) > 25
    assert sum(sure) >= 0.9 * len(sure)


def test_one_column_of_choices_is_the_pad_and_a_guard_is_no_attack(draft, tmp_path):
    state, way = pl.col("p1_state"), pl.col("p1_x").diff().fill_null(0)
    choice = (
        pl.when(way > 0).then(pl.lit("move_right")).when(way < 0).then(pl.lit("move_left"))
        .when(state.is_in(["JUMP", "PUNCH"])).then(state.str.to_lowercase())
        .when(pl.col("frame") % 200 < 30).then(pl.lit("block")).otherwise(pl.lit("idle"))
    )  # fmt: skip
    table = FIGHT.with_columns(action=choice, mood=pl.col("frame") % 3).drop("^p._state$")
    profile = draft(table)
    assert profile["log"]["inputs"]["right"] == ["action=move_right", ""]
    assert profile["play"]["buttons"] == ["block", "jump", "punch"]
    moves = profile["moves"]
    stances = [moves[f"press_{name}"].get("stance") for name in ("block", "jump", "punch")]
    assert stances == ["blocking", None, "attacking"]
    assert moves["jump_up"]["recipe"] == "5+jump*5 5"
    assert "made no use of these columns: mood\n" in profile["text"]


def test_an_enums_names_are_trusted_and_spelt_as_words(draft):
    names = {"WALK": "Action.WalkSlow", "HURT": "HitStun"}
    profile = draft(FIGHT.with_columns(pl.col("^p._state$").replace(names)))
    assert profile["moves"]["hit_stun"]["stance"] == "damaged"
    assert re.search(r"^action_walk_slow = .*by its name$", profile["text"], re.MULTILINE)
