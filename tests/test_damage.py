"""A damaged file is read, or refused in words. The other readers are tested beside their kind.

Each check is also made on the sound file, which must not be refused.
"""

import contextlib
import json
import lzma
import struct
import tomllib
import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparring
from helpers import needs
from sparring.formats import match_file
from sparring.game.container import read_container, write_container
from sparring.ghost.files import flat_layout, ghost_file
from sparring.ghost.lesson import blank_ghost, make_lesson, teach
from sparring.profiles.loader import load_report_spec
from sparring.profiles.schema.game import FORMAT
from sparring.rival import knowledge
from sparring.situations.observer import Observer

FIXTURES = Path(__file__).with_name("fixtures")
CARTRIDGE = Path(__file__).parents[1] / "cartridge" / "pocket_spar"
EXTREMES = st.sampled_from([-(2**63), -(2**31), -1, 0, 1, 127, 2**20, 2**31 - 1, 2**63 - 1])
SPLICES = st.binary(max_size=3) | st.sampled_from(
    [b"-1", b"1e999", b"nan", b"9" * 30, b'"', b"\n", b"[" * 3000, b"0"]
)
NEWEST = ghost_file.VERSIONS | {m.KIND: m.VERSION for m in (match_file, knowledge, flat_layout)}
STORED = sorted(
    path.relative_to(FIXTURES).as_posix()
    for path in FIXTURES.rglob("*")
    if NEWEST.keys() & path.name.split(".")[1:]
)
PROFILES = [CARTRIDGE.with_suffix(".toml"), *sorted(FIXTURES.glob("*.toml"))]
PLAY_OF = {"alpha_fighter": "v1.match", "brawl": "v2.match"}
"""A recording of each game that the fixtures are of. Any other's is `game.txt`."""
a_share = settings(max_examples=settings().max_examples // 3)


def damaged(data, content):
    place = data.draw(st.integers(0, len(content) - 1))
    end = data.draw(st.sampled_from([place, place + 1, place + 8, len(content)]))
    return content[:place] + data.draw(SPLICES) + content[end:]


@cache
def content_of(name):
    content = (FIXTURES / name).read_bytes()
    return lzma.decompress(content) if name.endswith(".xz") else content


def kind_and_version(content):
    kind, version = struct.unpack_from("<8x8sI", content)
    return kind.rstrip(b"\0").decode(), version


def forged_container(data, container):
    names = sorted(name for name, array in container.arrays.items() if array.size)
    if names and data.draw(st.booleans()):
        name = data.draw(st.sampled_from(names))
        array = container.arrays[name].astype(np.int64)
        first = data.draw(st.integers(0, array.size - 1))
        array.ravel()[first : first + data.draw(st.sampled_from([1, 100]))] = data.draw(EXTREMES)
        shapes = [array, array, array[1:], array[:0], array[..., :5], array.ravel(), array.T]
        array = data.draw(st.sampled_from(shapes))
        return replace(container, arrays={**container.arrays, name: array})
    header = value = json.loads(container.header)
    while isinstance(value, dict | list) and value:
        parent = value
        keys = value if isinstance(value, dict) else range(len(value))
        # Nearly all of a ghost's header is its profile.
        keys = [*keys, *["profile"] * 9 * (value is header and "profile" in value)]
        value = parent[key := data.draw(st.sampled_from(keys))]
    parent[key] = data.draw(EXTREMES | st.sampled_from([None, "x", "", []]))
    return replace(container, header=json.dumps(header).encode())


def forge(data, path):
    """Change the file, and give it a good checksum, as a stranger could."""
    content = bytearray(path.read_bytes())
    if kind_and_version(content)[0] != flat_layout.KIND:
        write_container(path, forged_container(data, read_container(path, NEWEST)))
        return
    directory = (flat_layout.DIRECTORY_AT + flat_layout.ENTRY_SIZE * len(flat_layout.SECTIONS)) // 4
    place = data.draw(st.integers(6, directory) | st.integers(6, len(content) // 4 - 1))
    struct.pack_into("<i", content, 4 * place, data.draw(EXTREMES) % 2**32 - 2**31)
    struct.pack_into("<I", content, len(content) - 4, zlib.crc32(content[:-4]))
    path.write_bytes(content)


@contextlib.contextmanager
def read_or_refused():
    try:
        yield
    except sparring.SparringError as error:
        assert 0 < len(str(error)) < 2000, "a refusal can be read"  # noqa: PT017


def use_match(path, heard):
    match = sparring.read(path)
    game = FIXTURES / "v2.toml" if match.game == "brawl" else None
    assert json.dumps(sparring.inspect(path, game=game, listener=heard), allow_nan=False)
    assert sparring.learn(path, "p1", game=game, method="classic", listener=heard).decisions
    if len(match.fighters) == 2:
        assert json.dumps(sparring.scout(path, "p1", game=game, listener=heard), allow_nan=False)


def use_rival(path, _):
    rival = sparring.agent(path, difficulty="even")
    match = sparring.Match(sparring.AlphaFighter(), [rival, sparring.agent("persona:masher")], 0)
    for _ in range(500):
        match.tick()
    assert rival.explain()


def use_ghost_or_base(path, heard):
    ghost = ghost_file.load_either(path)
    assert json.dumps(sparring.inspect(ghost), allow_nan=False)
    if isinstance(ghost, sparring.Base):
        ghost = blank_ghost(ghost.profile, ghost, None)
    game = FIXTURES / PLAY_OF.get(ghost.profile.name, "game.txt")
    rows = sparring.decisions(game, "p1", ghost=ghost, listener=heard)
    assert all(0 < row.probability <= 1 for row in rows)
    recording = sparring.read(game).part(slice(300))
    lesson = make_lesson(ghost, Observer(ghost.profile), recording, 1)
    assert teach(ghost, [lesson], ()).decisions >= ghost.decisions
    if ghost.policy or ghost.profile.play:
        agent = sparring.agent(ghost, counter=1)
        assert all(agent.act(recording.frame(row)) >= 0 for row in range(len(recording)))


def use(name, path, heard):
    kind, _ = kind_and_version(content_of(name))
    {"match": use_match, "rival": use_rival}.get(kind, use_ghost_or_base)(path, heard)


def use_profile(path):
    profile = load_report_spec(path).profile
    assert profile.name
    if profile.play:
        assert isinstance(sparring.agent("rival", game=path), sparring.Agent)


def use_study_rows(path):
    assert json.dumps(sparring.study_table(path, plot=path.with_suffix(".svg")), allow_nan=False)


def use_settings(path):
    needs.module("panda3d")
    from sparring.view.settings import load_settings

    assert len(load_settings(path).people) == 2


TEXTS = {
    **dict.fromkeys(PROFILES, use_profile),
    FIXTURES / "study_v1.csv": use_study_rows,
    FIXTURES / "settings_v1.json": use_settings,
}
each_text = pytest.mark.parametrize("source", TEXTS, ids=lambda path: path.name)
pytestmark = pytest.mark.filterwarnings("ignore:.*learn it anew")


def test_every_version_of_every_kind_has_a_fixture():
    assert {kind_and_version(content_of(name)) for name in STORED} == {
        (kind, version) for kind, newest in NEWEST.items() for version in range(1, newest + 1)
    }
    formats = {
        tomllib.loads(path.read_text(encoding="utf-8")).get("format", 1) for path in PROFILES
    }
    assert formats == set(range(1, FORMAT + 1))


@pytest.mark.parametrize("name", STORED)
def test_a_sound_file_is_not_refused(write, heard, name):
    path = write(Path(name).name.removesuffix(".xz"), content_of(name))
    if path.suffix != ".flat":
        write_container(path, read_container(path, NEWEST))  # as `forge` writes it
    use(name, path, heard)


@pytest.mark.parametrize("name", STORED)
@a_share
@given(data=st.data())
def test_a_forged_file(write, heard, name, data):
    forge(data, path := write(Path(name).name.removesuffix(".xz"), content_of(name)))
    with read_or_refused():
        use(name, path, heard)


@each_text
def test_a_sound_text_is_not_refused(write, source):
    TEXTS[source](write(source.name, source.read_bytes()))


@each_text
@given(data=st.data())
def test_a_damaged_text(write, source, data):
    content = damaged(data, source.read_bytes())
    with read_or_refused():
        TEXTS[source](write(f"{zlib.crc32(content)}{source.suffix}", content))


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


@pytest.mark.parametrize("kind", ["replay", "state"])
def test_a_sound_movie_or_state_is_not_refused(emulate, console_files, write, heard, kind):
    assert emulate(**{kind: write("a.bk2", console_files[kind])}, listener=heard).frames > 0
