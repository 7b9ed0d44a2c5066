"""The index saves reading, and never changes a result."""

import os
import random
import sqlite3
import subprocess
import sys
import time
import zipfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as st_numpy

import sparring
from helpers import logs, replays
from sparring.corpus import corpus, file_work
from sparring.support import index
from sparring.support.codec import Codec, digest


@pytest.fixture(autouse=True)
def index_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARRING_CACHE", str(tmp_path / "cache"))
    return index.index_path()


@pytest.fixture
def reads(monkeypatch):
    """The names of the files that have been read."""
    names, read = [], file_work.read_source

    def counted(source, reading):
        names.append(source.path.name)
        return read(source, reading)

    monkeypatch.setattr(file_work, "read_source", counted)
    return names


@pytest.fixture
def folder(games, write):
    for game in games:
        write(f"night/{game.name}", game.read_bytes())
    write("night/cut.slp", replays.match(7)[:-5000])
    made = write("night/picture.png", b"\x89PNG\0\0\0\0\1\0\0\0").parent
    settle()
    return made


def settle():
    """A file that was written this very moment is not indexed."""
    time.sleep(0.03)


def told(heard, call, *arguments, **options):
    listener = type(heard)()
    return call(*arguments, **options, workers=1, listener=listener), vars(listener)


def test_a_second_run_reads_nothing_and_says_the_same(folder, reads, heard):
    first = told(heard, sparring.players, folder)
    assert (len(reads), len(first[1]["warnings"])) == (6, 3)
    assert told(heard, sparring.players, folder) == first
    assert len(reads) == 6


def test_learning_with_nothing_new_reads_nothing(games, ghost, reads, saved):
    sparring.players(games)
    reads.clear()
    assert saved(sparring.learn(games[:3], into=ghost)) == saved(ghost)
    assert reads == []
    # The habits are found in all the games, from the notes that an earlier run left in the index.
    sparring.learn(games[:3], into=replace(ghost, findings=None))
    reads.clear()
    sparring.learn(games, into=ghost)
    assert set(reads) == {games[3].name}


def test_a_likeness_is_measured_once(games, reads):
    first = sparring.likeness(games[:2], games[2:], "AB#1")
    reads.clear()
    assert (sparring.likeness(games[:2], games[2:], "AB#1"), reads) == (first, [])


@pytest.mark.parametrize("zipped", [False, True])
def test_it_notices_a_change_that_keeps_the_size_and_the_time(tmp_path, zipped):
    path = tmp_path / ("a.zip" if zipped else "a.slp")
    for name in ("Abe", "Bob"):
        if zipped:
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr("a.slp", replays.match(0, name=name))
        else:
            path.write_bytes(replays.match(0, name=name))
        os.utime(path, (1e9, 1e9))
        settle()
        assert name in sparring.players(path)[0].aliases + sparring.players(path)[1].aliases


def test_a_file_written_within_a_tick_of_the_clock_has_no_stamp(write, monkeypatch):
    path = write("a.slp", "a")
    monkeypatch.setattr(time, "time_ns", lambda: path.stat().st_ctime_ns + 10**6)
    assert index.file_stamp(path) is None
    monkeypatch.setattr(time, "time_ns", lambda: path.stat().st_ctime_ns + 3 * 10**9)
    assert index.file_stamp(path)


@pytest.mark.parametrize("change", ["code", "zone", "off"])
def test_it_is_not_used_where_the_result_could_differ(games, reads, monkeypatch, change):
    sparring.players(games[0])
    if change == "code":
        monkeypatch.setattr(index, "_code_digest", lambda: b"another Sparring")
    elif change == "zone":
        monkeypatch.setenv("TZ", "Pacific/Chatham")
    else:
        monkeypatch.setenv("SPARRING_CACHE", "off")
    sparring.players(games[0])
    assert len(reads) == 2


def test_a_log_is_read_again_for_another_profile_and_a_replay_is_not(games, log_games, reads):
    paths = games[0], log_games[0]
    settle()
    for game in (None, logs.PROFILE, None, logs.PROFILE):
        sparring.players(paths, game=game, workers=1)
    assert reads == ["0.slp", "0.txt", "0.txt"]


def test_a_known_folder_is_listed_without_numpy(games):
    sparring.players(games)
    script = "import sys, sparring; sparring.players(sys.argv[1:]); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, *games], text=True) == "False\n"


def test_an_error_of_the_system_is_not_remembered(games, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(corpus.Source, "open", lambda _: os.read(-1, 1))
        with pytest.raises(sparring.FileError, match="cannot be read"):
            sparring.players(games[0])
    assert sparring.players(games[0])


def test_it_survives_any_damage_and_heals(folder, index_file, reads, heard, monkeypatch):
    monkeypatch.setattr(index, "_hour", lambda: 0)  # a new hour is a write, which may find damage
    right = told(heard, sparring.players, folder)
    whole, draw = index_file.read_bytes(), random.Random(0)
    used = [at for at, byte in enumerate(whole) if byte]
    damaged = [b"", b"not a database" * 99, whole[:100], whole[: len(whole) // 2]]
    for _ in range(40):
        content = bytearray(whole)
        for at in draw.sample(used, draw.choice((1, 20))):
            content[at] ^= 1 << draw.randrange(8)
        damaged.append(content)
    for content in damaged:
        index_file.write_bytes(content)
        assert told(heard, sparring.players, folder) == right
        told(heard, sparring.players, folder)
        reads.clear()
        assert (told(heard, sparring.players, folder), reads) == (right, [])


def test_damage_that_raises_no_error_is_not_built_on(index_file):
    def put(*keys):
        with closing(index.Index()) as store:
            for key in keys:
                store.put(key, index.packed(key, b""))

    put(b"key 1", b"key 2", b"key 3")
    content = bytearray(index_file.read_bytes())
    content[content.rindex(b"key 2") + 4] = ord("9")
    index_file.write_bytes(content)
    put(b"key 4")
    assert not index_file.exists()


def test_it_does_without_a_file_that_is_locked_or_cannot_be_made(games, index_file, monkeypatch):
    right = sparring.players(games)
    monkeypatch.setattr(index, "_BUSY_SECONDS", 0.01)
    with closing(sqlite3.connect(index_file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert sparring.players(games) == right
    assert index_file.exists()
    monkeypatch.setenv("SPARRING_CACHE", str(games[0] / "below a file"))
    assert sparring.players(games) == right


def test_runs_at_once_all_keep_their_rows():
    script = """
import sys
from sparring.support import index
index._BUSY_SECONDS, store = 60, index.Index()
for number in range(20):
    key = f"{sys.argv[1]} {number}".encode()
    store.put(key, index.packed(key, key))
    store.close()
"""
    runs = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [run.wait(120) for run in runs] == [0] * 3
    keys = [f"{name} {number}".encode() for name in "abc" for number in range(20)]
    with closing(index.Index()) as store:
        assert list(store.values(keys)) == keys


def test_it_is_bounded_and_keeps_what_is_used(index_file, monkeypatch):
    monkeypatch.setattr(index, "MAX_INDEX", 200_000)
    draw = random.Random(0)
    for hour in range(60):
        monkeypatch.setattr(index, "_hour", lambda hour=hour: hour)
        with closing(index.Index()) as store:
            store.holding([b"0"])
            store.put(b"%d" % hour, index.packed(b"%d" % hour, draw.randbytes(10_000)))
        assert index_file.stat().st_size <= 200_000
    with closing(index.Index()) as store:
        assert store.holding([b"0", b"1", b"59"]) == {b"0", b"59"}


class Use(NamedTuple):
    move: str
    count: int


@dataclass(frozen=True)
class Notes:
    uses: object
    places: object


def _notes(scale, recording, port):
    return Notes(Use(recording.file, port), scale * recording.fighter(port).columns["x"])


def test_a_result_is_reused_only_for_the_same_function_and_job(games, reads):
    def places(scale, port):
        with corpus.Corpus(games[0], 1, None) as found:
            jobs = dict.fromkeys(found.survey(), port)
            (notes,) = found.spread("", jobs, partial(_notes, scale), remember=(Notes, Use))
        return notes.places.tolist()

    asked = [(1, 1), (3, 1), (1, 2)]
    first = [places(*question) for question in asked]
    assert first[0] != first[1] != first[2] != first[0]
    assert len(reads) == 3
    assert [places(*question) for question in asked] == first
    assert len(reads) == 3


_KEYS = st.none() | st.booleans() | st.integers() | st.text("a\n\ud800é") | st.just(Use("", 1))
_VALUES = st.recursive(
    _KEYS
    | st.floats()
    | st.floats(width=32).map(np.float32)
    | st_numpy.arrays(
        st.sampled_from(["?", ">i2", "u8", "f4"]), st_numpy.array_shapes(min_dims=0, min_side=0)
    ),
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(_KEYS, inner)
        | st.lists(_KEYS).map(Counter)
        | st.builds(Notes, inner, inner)
    ),
    max_leaves=8,
)


@given(_VALUES)
def test_a_stored_value_comes_back_with_its_types(value):
    codec = Codec([Use, Notes])
    assert repr(codec.decode(codec.encode(value))) == repr(value)


def test_only_listed_classes_are_stored():
    for value in (Use("jab", 1), np.array([None]), print):
        with pytest.raises(TypeError):
            Codec([Notes]).encode(value)


def test_a_digest_ignores_the_order_of_a_set():
    assert list({0, 8}) != list({8, 0})
    assert digest([{0, 8}]) == digest([{8, 0}]) != digest([{8, 1}])
