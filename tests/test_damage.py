"""A damaged file is read, or refused in words. The other readers are tested beside their kind."""

import contextlib
import json
import struct
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers import needs
from sparring.game.container import read_container, write_container
from sparring.profiles.loader import load_report_spec

FIXTURES = Path(__file__).with_name("fixtures")
CARTRIDGE = Path(__file__).parents[1] / "cartridge" / "pocket_spar"
EXTREMES = st.sampled_from([-(2**63), -(2**31), -1, 0, 1, 127, 2**20, 2**31 - 1, 2**63 - 1])
SPLICES = st.binary(max_size=3) | st.sampled_from(
    [b"-1", b"1e999", b"nan", b"9" * 30, b'"', b"\n", b"[" * 3000, b"0"]
)


def damaged(data, content):
    place = data.draw(st.integers(0, len(content) - 1))
    end = data.draw(st.sampled_from([place, place + 1, place + 8, len(content)]))
    return content[:place] + data.draw(SPLICES) + content[end:]


def forged(data, path, kind):
    """With a good checksum, as a stranger could make it."""
    container = read_container(path, {kind: 1})
    if container.arrays and data.draw(st.booleans()):
        name = data.draw(st.sampled_from(sorted(container.arrays)))
        array = container.arrays[name].astype(np.int64)
        array[data.draw(st.integers(0, len(array) - 1)), 300:400] = data.draw(EXTREMES)
        array = data.draw(st.sampled_from([array, array, array[1:], array[:, :5], array.ravel()]))
        return replace(container, arrays={**container.arrays, name: array})
    header = value = json.loads(container.header)
    while isinstance(value, dict | list) and value:
        parent = value
        keys = value if isinstance(value, dict) else range(len(value))
        value = parent[key := data.draw(st.sampled_from(list(keys)))]
    parent[key] = data.draw(EXTREMES | st.sampled_from([None, "x", "", []]))
    return replace(container, header=json.dumps(header).encode())


@contextlib.contextmanager
def read_or_refused():
    try:
        yield
    except sparring.SparringError as error:
        assert 0 < len(str(error)) < 2000, "a refusal can be read"  # noqa: PT017


@given(st.data())
def test_a_forged_match(tmp_path, heard, data):
    write_container(path := tmp_path / "a.match", forged(data, FIXTURES / "v1.match", "match"))
    with read_or_refused():
        assert json.dumps(sparring.inspect(path, listener=heard), allow_nan=False)
        assert sparring.learn(path, "p1", listener=heard).decisions
        assert json.dumps(sparring.scout(path, "p1", listener=heard), allow_nan=False)


@given(st.data())
def test_a_forged_rival(tmp_path, data):
    write_container(path := tmp_path / "a.rival", forged(data, FIXTURES / "v1.rival", "rival"))
    with read_or_refused():
        rival = sparring.agent(path, difficulty="even")
        match = sparring.Match(
            sparring.AlphaFighter(), [rival, sparring.agent("persona:masher")], 0
        )
        for _ in range(500):
            match.tick()
        assert rival.explain()


@given(st.data())
def test_a_forged_flat_ghost(write, data):
    content = bytearray((FIXTURES / "v1.flat").read_bytes())
    place = data.draw(st.integers(6, 160) | st.integers(6, len(content) // 4 - 1))
    struct.pack_into("<i", content, 4 * place, data.draw(EXTREMES) % 2**32 - 2**31)
    struct.pack_into("<I", content, len(content) - 4, zlib.crc32(content[:-4]))
    with read_or_refused():
        ghost = sparring.load_ghost(write("a.flat", content))
        rows = sparring.decisions(FIXTURES / "game.txt", "p1", ghost=ghost)
        assert all(0 < row.probability <= 1 for row in rows)


@given(st.data())
def test_a_damaged_profile(write, data):
    content = damaged(data, CARTRIDGE.with_suffix(".toml").read_bytes())
    path = write(f"{zlib.crc32(content)}.toml", content)
    with read_or_refused():
        assert load_report_spec(path).profile.name
        assert isinstance(sparring.agent("rival", game=path), sparring.Agent)


@given(st.data())
def test_damaged_study_rows(write, tmp_path, data):
    path = write("a.csv", damaged(data, (FIXTURES / "study_v1.csv").read_bytes()))
    with read_or_refused():
        assert json.dumps(sparring.study_table(path, plot=tmp_path / "a.svg"), allow_nan=False)


@given(st.data())
def test_damaged_settings(write, data):
    needs.module("panda3d")
    from sparring.view.settings import load_settings

    path = write("a.json", damaged(data, (FIXTURES / "settings_v1.json").read_bytes()))
    with read_or_refused():
        assert len(load_settings(path).people) == 2


def test_a_huge_key_is_cut_short_in_the_message(write):
    text = (FIXTURES / "v1.toml").read_text(encoding="utf-8")
    with pytest.raises(sparring.SparringError, match="unknown key") as refusal:
        sparring.learn(
            FIXTURES / "game.txt", "p1", game=write("a.toml", f"{'k' * 3000} = 1\n{text}")
        )
    assert len(str(refusal.value)) < 500


@pytest.fixture(scope="module")
def emulate():
    needs.module("stable_retro")

    def run_cartridge(**options):
        rom, game = CARTRIDGE.with_suffix(".gba"), CARTRIDGE.with_suffix(".toml")
        return sparring.emulate(rom, game, **{"frames": 5} | options)

    return run_cartridge


@pytest.fixture(scope="module")
def console_files(emulate, tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    emulate(movie=folder / "a.bk2", save_state=folder / "a.state")
    return {"replay": (folder / "a.bk2").read_bytes(), "state": (folder / "a.state").read_bytes()}


@given(st.sampled_from(["replay", "state"]), st.data())
def test_a_damaged_movie_or_state(emulate, console_files, write, heard, kind, data):
    path = write("a.bk2", damaged(data, console_files[kind]))
    with read_or_refused():
        assert emulate(**{kind: path}, listener=heard).frames <= 5
