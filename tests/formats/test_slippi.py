import contextlib
import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.replays import DASH, JAB, SIZES, STAND, Side, replay, runs
from sparring import FileError, convert
from sparring.formats.slippi.reader import parse_replay
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer

STATES = runs((STAND, 125), (DASH, 3), (JAB, 2))
PAIR = [Side(STATES, 2, "AB#1"), Side(STATES[::-1], 4, tag="ゆうき")]


def parse(content):
    return parse_replay(content, "game.slp")


def states(recording, port):
    fighter = recording.fighter(port)
    pairs = zip(fighter.columns["state"].tolist(), fighter.present, strict=True)
    return [state if present else None for state, present in pairs]


@given(
    st.lists(st.none() | st.integers(0, 0xFFFF), min_size=1, max_size=30).filter(any),
    st.sampled_from(list(SIZES)),
)
def test_states_are_placed_by_frame_number_in_any_version(played, version):
    recording = parse(replay([Side([STAND] * len(played), 1), Side(played, 3)], version))
    assert states(recording, 3) == played
    assert recording.frames.tolist() == list(range(-123, len(played) - 123))
    assert not recording.warnings


def test_names_are_read_as_people_type_them():
    first, second = parse(replay(PAIR)).fighters
    assert (first.port, first.code, first.character) == (2, "AB#1", "fox")
    assert (second.port, second.code, second.tag) == (4, None, "ゆうき")


def test_an_old_version_has_names_in_metadata_and_lacks_later_fields():
    metadata = b"{U\x07players{U\x011{U\x05names{U\x04codeSU\x04CD#2}}}}"
    recording = parse(replay(PAIR, (0, 1, 0), metadata=metadata))
    assert recording.fighter(2).code == "CD#2"
    assert "airborne" not in recording.fighter(2).columns
    assert recording.projectiles is None


def test_rollback_keeps_only_the_last_copy_of_a_frame():
    guessed = replay([Side([1, 2, 3])], items=[(1, 1, 54, 5.0)], finished=False)
    corrected = replay([Side([1, 7, 8])], order=[1, 2], finished=False)
    header = len(replay([Side([])], finished=False))
    recording = parse(guessed + corrected[header:] + b"\x39\0\0")
    assert states(recording, 1) == [1, 7, 8]
    assert len(recording.projectiles["row"]) == 0


def test_projectiles_have_their_frame_owner_and_place():
    items = parse(replay(PAIR, items=[(3, 2, 54, 1.5), (3, 0, 9, -2), (7, 4, 55, 8)])).projectiles
    found = [items[name].tolist() for name in ("row", "owner", "kind", "x")]
    assert found == [[3, 3, 7], [2, 0, 4], [54, 9, 55], [1.5, -2, 8]]


@given(st.sampled_from(list(SIZES)), st.booleans(), st.data())
def test_a_cut_off_replay_gives_exactly_its_whole_frames(version, finished, data):
    content = replay(PAIR, version, finished=finished)
    one, two = (len(replay(PAIR, version, order=range(n), finished=False)) for n in (1, 2))
    frames = data.draw(st.integers(1, len(STATES) - 1))
    recording = parse(
        content[: one + (frames - 1) * (two - one) + data.draw(st.integers(0, two - one - 1))]
    )
    assert states(recording, 2) == STATES[:frames]
    assert states(recording, 4) == STATES[::-1][:frames]
    assert "cut off" in recording.warnings[0]


def test_two_machines_copies_of_a_game_share_a_fingerprint():
    plain = parse(replay(PAIR, seed=5))
    rolled_back = parse(replay(PAIR, seed=5, order=[*range(50), *range(45, 130)]))
    assert plain.fingerprint == rolled_back.fingerprint != parse(replay(PAIR, seed=6)).fingerprint


@pytest.mark.parametrize(
    ("length", "cause"), [(15, "no table"), (200, "no Game Start"), (650, "no frames")]
)
def test_a_replay_with_nothing_in_it_names_the_file_and_byte(length, cause):
    with pytest.raises(FileError, match=rf"game\.slp, byte \d+: .*{cause}"):
        parse(replay(PAIR)[:length])


SMALL = replay([*PAIR, Side(STATES, 1)], items=[(1, 2, 54, 1.0), (126, 4, 54, 2.0)])


@given(st.dictionaries(st.integers(11, 1500) | st.integers(-2500, -1), st.integers(0, 255)))
def test_a_damaged_replay_is_read_or_refused_but_never_crashes(damage):
    content = bytearray(SMALL)
    for offset, value in damage.items():
        content[offset] = value
    with contextlib.suppress(FileError):
        recording = parse(bytes(content))
        found = Observer(load_profile("melee")).decisions(recording, recording.fighters[0].port)
        assert np.isin(found.frames, recording.frames).all()


def test_a_converted_table_counts_no_held_item_as_a_projectile(write, tmp_path):
    blaster, laser = 74, 54
    items = [(3, 2, blaster, 1.5), (3, 2, laser, 9), (4, 2, blaster, 1.5)]
    convert(write("a.slp", replay(PAIR, items=items)), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8") as table:
        shots = [row for row in csv.DictReader(table) if row["projectiles"] != "0"]
    assert [(row["projectiles"], row["projectile_x"]) for row in shots] == [("1", "9")]
