"""The battle log, the case file and the CSV table."""

import contextlib
import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers import logs
from helpers.replays import Side, replay
from sparring import FileError
from sparring.formats.battle_log import log_lines, parse_log
from sparring.formats.case_file import case_lines, parse_cases

CLEAN = logs.log((2, {}), (2, {"ani": 16, "bullet": 200}, {"damage": 5}))
CHOICES = ("Punch-Light", "kick heavy", "Hadouken")
CASES = "SituationID: 7\nTotalRatio: 03 TotalNextAni: 02\nNextAni: Hadouken Ratio 2\nNextAni: kick heavy Ratio 1\n"  # noqa: E501


def rewritten(content):
    return "".join(log_lines(parse_log(content, "log.txt")))


def test_a_log_has_the_papers_fields():
    recording = parse_log(CLEAN.encode(), "log.txt")
    assert recording.frame(2) == sparring.Frame(
        3,
        {
            1: {"state": 16, "x": 120, "y": 40, "damage": 0, "health": 90},
            2: {"state": 2, "x": 270, "y": 40, "damage": 5, "health": 90},
        },
        projectiles=[{"x": 200, "owner": 1}],
    )
    items = {name: column.tolist() for name, column in recording.projectiles.items()}
    assert items == {"row": [2, 3], "x": [200, 200], "owner": [1, 1]}


numbers = st.integers(-9999, 9999)
sides = st.fixed_dictionaries(
    {"ani": st.integers(0, 2000), "x": numbers, "y": numbers, "bullet": numbers, "damage": numbers}
)


@given(st.lists(st.tuples(st.integers(1, 3), sides, sides), min_size=1, max_size=6))
def test_a_log_is_written_as_it_was_read(spans):
    text = logs.log(*spans)
    assert rewritten(text.encode()) == text


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace(",", " ").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace(",", " , ").replace("=", " = ").replace("\n", " \n\n").encode(),
        CLEAN.replace(",", ";").replace("Y=40", "Y=40,0").encode(),
        ("Ryu contre Ryu, été\n" + CLEAN + ":\n# the end\n").encode("cp1252"),
    ],
)
def test_a_log_as_people_save_it_reads_like_a_clean_one(content, write):
    assert "".join(log_lines(sparring.read(write("log.txt", content)))) == CLEAN


@pytest.mark.parametrize("cut", [3, 4, 12, 30, 46, 60, 95, 105])
def test_a_cut_off_log_gives_its_whole_frames(cut):
    recording = parse_log(CLEAN[:-cut].encode(), "log.txt")
    assert "".join(log_lines(recording)) == CLEAN[: CLEAN.index("Frame Data no: 00004")]
    assert "cut off" in recording.warnings[0]


def test_skipped_frames_are_reported():
    recording = parse_log(CLEAN.replace("00004", "00720").encode(), "log.txt")
    assert "from 3 to 720" in recording.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("X=270", "X=far", "line 3: .*X is not a number"),
        ("X=270", "X=1,270", "line 3: .*thousands or decimals"),
        ("X=270", "X=1e30", "line 3: .*X is out of range"),
        ("Ani=016,", "", "line 8: .*Ani is missing"),
        ("Ani=016", "Ani=1.5", "line 8: .*not a whole number"),
        ("P2", "P1", "line 3: .*twice"),
        ("Frame Data no: 00002", "Frame two", "line 4: .*expected"),
        ("Frame Data no: 00001\n", "", "line 1: .*before the first"),
    ],
)
def test_a_mistake_in_a_log_names_its_line(old, new, message):
    with pytest.raises(FileError, match=f"log.txt, {message}"):
        parse_log(CLEAN.replace(old, new, 1).encode(), "log.txt")


def edits(text):
    edit = st.tuples(
        st.integers(0, len(text)), st.integers(0, 40), st.text("P1:=,.-e9\n x", max_size=4)
    )
    return edit.map(lambda e: (text[: e[0]] + e[2] + text[e[0] + e[1] :]).encode())


@given(edits(CLEAN))
def test_an_edited_log_is_refused_or_reads_to_something_that_can_be_written(content):
    with contextlib.suppress(FileError):
        assert rewritten(content).startswith("Frame Data no:")


def test_a_replay_as_a_log_gives_the_same_decisions(games, tmp_path):
    sparring.convert(games[0], tmp_path / "log.txt")
    from_replay, from_log = (
        [
            (row.frame, row.move, row.situation["distance"])
            for row in sparring.decisions(path, "p1", game="melee")
        ]
        for path in (games[0], tmp_path / "log.txt")
    )
    assert from_replay == from_log != []


ratios = st.dictionaries(st.integers(0, 2), st.integers(1, 10**6), min_size=1)


@given(st.dictionaries(st.integers(0, 2**32 - 1), ratios, min_size=1))
def test_cases_read_back_as_they_were_written(cases):
    assert parse_cases("".join(case_lines(cases, CHOICES)).encode(), "c.txt", CHOICES) == cases


@given(edits(CASES))
def test_an_edited_case_file_is_refused_or_adds_up(content):
    with contextlib.suppress(FileError):
        assert all(ratios for ratios in parse_cases(content, "c.txt", CHOICES).values())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Hadouken", "Hadoken", "line 3: .*did you mean 'Hadouken'"),
        ("Ratio: 03", "Ratio: 04", "line 1: .*TotalRatio 3"),
        ("ID: 7", "ID: 4294967296", "line 1: .*32 bits"),
        ("kick heavy", "HADOUKEN", "line 4: .*repeated"),
    ],
)
def test_a_mistake_in_a_case_file_names_its_line(old, new, message):
    with pytest.raises(FileError, match=f"c.txt, {message}"):
        parse_cases(CASES.replace(old, new).encode(), "c.txt", CHOICES)


def read_table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_table_has_a_row_per_fighter_present(write, tmp_path):
    sides = [Side([14, 20], 1, xs=[0.1, -3]), Side([None, 44], 3)]
    game = write("game.slp", replay(sides, items=[(1, 3, 54, 7.5)]))
    sparring.convert(game, tmp_path / "out.csv")
    rows = read_table(tmp_path / "out.csv")
    assert list(rows[0])[:5] == ["frame", "port", "state", "x", "y"]
    assert [[*list(row.values())[:4], row["projectile_x"]] for row in rows] == [
        ["-123", "1", "14", "0.1", ""],
        ["-122", "1", "20", "-3", ""],
        ["-122", "3", "44", "60", "7.5"],
    ]


def test_a_table_of_several_recordings_names_each_and_leaves_what_one_lacks_empty(write, tmp_path):
    write("in/a.slp", replay([Side([14])], (0, 1, 0)))
    write("in/b.slp", replay([Side([20])]))
    sparring.convert(tmp_path / "in", tmp_path / "out.csv")
    rows = read_table(tmp_path / "out.csv")
    assert [(row["file"][-5:], row["jumps"]) for row in rows] == [("a.slp", ""), ("b.slp", "0")]


@pytest.mark.parametrize(
    "lines",
    [
        "Frame Data no: {n}\nP1:Ani=1,X=1,HP=90\nP2:Ani=2,X=5,HP={hp}\n",
        "{n},1,1,90,2,5,{hp}\n",
    ],
    ids=["battle log", "table"],
)
@pytest.mark.parametrize(
    ("last", "frames"), [("9", 9), ("8", 9), ("90", 10), ("85", 10), ("0", 10)]
)
def test_a_last_number_that_lost_a_digit_is_left_out(write, heard, lines, last, frames):
    header = "frame,p1_state,p1_x,p1_hp,p2_state,p2_x,p2_hp\n" * ("Ani" not in lines)
    text = header + "".join(lines.format(n=n, hp=90 if n < 9 else last) for n in range(10))
    recording = sparring.read(write("cut", text.rstrip()), listener=heard)
    assert (len(recording), len(heard.warnings)) == (frames, 10 - frames)


def test_a_battle_log_past_its_limit_is_refused_before_it_is_parsed(write, monkeypatch):
    monkeypatch.setattr("sparring.formats.battle_log.MAX_FRAMES", 3)
    frame = "Frame Data no: 1\nP1:Ani=nonsense\n"
    with pytest.raises(sparring.FileError, match="the limit is 3 frames"):
        sparring.read(write("long.txt", frame * 4))
    with pytest.raises(sparring.FileError, match="not a number"):
        sparring.read(write("long.txt", frame * 3))
