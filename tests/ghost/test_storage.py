"""Ghost and base files: round trips, and strangers' files."""

import struct
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays, integer_dtypes

import sparring
from helpers import logs
from sparring import FileError
from sparring.game.container import MAX_FILE, Container, read_container, write_container
from sparring.ghost.files.ghost_file import VERSIONS
from sparring.profiles.loader import built_in_base, load_profile

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A stored ghost's path, its parts, and a game for it."""
    game = tmp_path_factory.mktemp("small") / "game.txt"
    game.write_text(logs.spaced_play(7, decisions=4))
    path = FIXTURES / "habits_v1.ghost"
    return path, read_container(path, {"ghost": 1}), game


@given(arrays(integer_dtypes(endianness="="), array_shapes(max_dims=2, min_side=0)), st.binary())
def test_the_container_gives_back_what_it_was_given(tmp_path, array, header):
    write_container(tmp_path / "a", Container("ghost", 1, header, {"it": array}))
    found = read_container(tmp_path / "a", {"ghost": 1})
    assert (found.header, found.arrays["it"].shape) == (header, array.shape)
    assert found.arrays["it"].tolist() == array.tolist()


def test_a_loaded_ghost_predicts_and_saves_as_the_one_that_was_saved(ghost, games, saved, write):
    loaded = sparring.load_ghost(write("a.ghost", saved(ghost)))
    assert saved(loaded) == saved(ghost)
    assert sparring.evaluate(loaded, games[3]) == sparring.evaluate(ghost, games[3])


def test_the_shipped_base_fits_its_profile_and_its_budget():
    profile = load_profile("melee")
    assert sparring.load_base(built_in_base(profile)).profile.same_as(profile)
    # A ghost may take 8 MB. It holds this, a policy of its own as large, and its sample.
    assert built_in_base(profile).stat().st_size <= 2_000_000


@given(st.data())
def test_any_cut_or_changed_byte_is_refused(small, write, data):
    content = bytearray(small[0].read_bytes())
    place = data.draw(st.integers(0, 40) | st.integers(0, len(content) - 1))
    if data.draw(st.booleans()):
        del content[place:]
    else:
        content[place] ^= data.draw(st.integers(1, 255))
    with pytest.raises(FileError, match=r"bad\.ghost"):
        sparring.load_ghost(write("bad.ghost", content))


def test_a_newer_ghost_asks_for_an_upgrade(small, tmp_path):
    write_container(tmp_path / "a.ghost", replace(small[1], version=VERSIONS["ghost"] + 1))
    with pytest.raises(FileError, match=r"newer Sparring.*upgrade"):
        sparring.load_ghost(tmp_path / "a.ghost")


def test_an_oversized_ghost_is_refused_unread(tmp_path):
    with (tmp_path / "a.ghost").open("wb") as file:
        file.truncate(MAX_FILE + 1)
    with pytest.raises(FileError, match=r"too large.*64 MB"):
        sparring.load_ghost(tmp_path / "a.ghost")


@pytest.mark.parametrize(("stated", "cause"), [(2**31, "too large"), (10, "does not unpack")])
def test_a_ghost_that_unpacks_to_too_much_is_refused(write, stated, cause):
    content = b"SPARRINGghost\0\0\0" + struct.pack("<4I", 1, 0, 0, stated)
    content += zlib.compress(bytes(10**6))
    with pytest.raises(FileError, match=cause):
        sparring.load_ghost(write("a.ghost", content + struct.pack("<I", zlib.crc32(content))))


def test_a_base_is_not_a_ghost():
    with pytest.raises(FileError, match="it is a base file"):
        sparring.load_ghost(FIXTURES / "v1.base")
