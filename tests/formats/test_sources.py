"""Files, folders and archives, and what happens to the bad ones."""

import bz2
import gc
import gzip
import io
import lzma
import os
import tarfile
import tempfile
import zipfile

import py7zr
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers import replays
from sparring import FileError, SparringError, SparringWarning
from sparring.formats import reader, solid_archives

GAME = replays.match(1)


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(mode="w:gz", **members):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode=mode) as archive:
        for name, member in members.items():
            facts = tarfile.TarInfo(name)
            facts.size = len(member)
            archive.addfile(facts, io.BytesIO(member))
    return content.getvalue()


def seven_zipped(password=None, **members):
    quick = None if password else [{"id": py7zr.FILTER_LZMA2, "preset": 0}]
    with py7zr.SevenZipFile(
        content := io.BytesIO(), "w", filters=quick, password=password
    ) as archive:
        for name, member in members.items():
            archive.writestr(member, name)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.slp.gz", gzip.compress(GAME)),
        ("a.slp.xz", lzma.compress(GAME)),
        ("packed but misnamed.slp", gzip.compress(GAME)),
        ("A.ZIP", zipped(**{"día/a.slp": GAME, "__MACOSX/día/._a.slp": b"junk"})),
        ("a.slp.bz2", bz2.compress(GAME)),
        ("a.tar.gz", tarred(**{"../día/a.slp": GAME, "./._a.slp": b"junk"})),
        ("a.tar", tarred("w", a=gzip.compress(GAME))),
        ("A.7Z", seven_zipped(**{"día/a.slp": GAME, "Thumbs.db": b"junk"})),
        ("a.zip", zipped(**{"a.slp.xz": lzma.compress(GAME)})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_packed_replay_reads_like_a_plain_one(write, name, content):
    plain, packed = sparring.read(write("plain.slp", GAME)), sparring.read(write(name, content))
    assert (packed.fingerprint, len(packed)) == (plain.fingerprint, len(plain))


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_cut_off_download_gives_its_whole_frames(write, pack):
    packed = pack(GAME)
    with pytest.warns(SparringWarning, match="cut off"):
        recording = sparring.read(write("a.slp.z", packed[: len(packed) // 2]))
    assert 100 < len(recording) < len(sparring.read(write("plain.slp", GAME)))


@pytest.mark.parametrize("workers", [1, 3])
def test_bad_files_never_stop_a_folder_and_are_counted_by_cause(write, tmp_path, heard, workers):
    write("deep/er/good.slp", GAME)
    write("empty.slp", b"")
    write("notes.txt", "hello")
    write("photo.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(range(99)))
    write("bad.zip", b"PK\3\4 no")
    write("bad.slp.gz", gzip.compress(GAME)[:10] + b"\xff" * 99)
    write("bad.slp", GAME[:100])
    write(".DS_Store", b"hidden")
    assert len(list(sparring.recordings(tmp_path, workers=workers, listener=heard))) == 1
    assert len(heard.warnings) == 7
    assert heard.warnings[-1] == (
        "skipped 6 files: 2 damaged archive; 2 not a recording; 1 damaged replay; 1 empty"
    )
    assert heard.steps[-1] == ("Reading", 7, 7)


@pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")
def test_a_folder_with_a_pipe_a_dead_link_and_a_loop_is_read_once(write, tmp_path, heard):
    write("a.slp", GAME)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "dead").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(list(sparring.recordings([tmp_path, tmp_path / "a.slp"], listener=heard))) == 1
    assert "1 no such file or folder; 1 not an ordinary file" in heard.warnings[-1]


def test_a_path_that_does_not_exist_is_an_error(write, tmp_path):
    with pytest.raises(FileError, match=r"typo\.slp: no such file"):
        sparring.players([write("a.slp", GAME), tmp_path / "typo.slp"])


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(SparringError, match="no recordings in"):
        sparring.players(tmp_path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_the_size_limit_holds_after_unpacking(write, monkeypatch, pack):
    monkeypatch.setattr(reader, "MAX_RECORDING", len(GAME) - 1)
    with pytest.raises(FileError, match="too large"):
        sparring.read(write("a.slp", pack(GAME)))


def test_more_archives_than_stay_open_are_all_read(write, tmp_path):
    for number in range(20):
        write(f"{number}.zip", zipped(a=GAME, b=GAME))
    assert len(list(sparring.recordings(tmp_path, workers=3))) == 40


def test_a_solid_archive_is_named_in_full_and_leaves_nothing_behind(write, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for name, pack in (("a.7z", seven_zipped), ("a.tgz", tarred)):
        path = write(name, pack(**{"day/2.slp": GAME, "day/1.slp": GAME}))
        files = [recording.file for recording in sparring.recordings(path)]
        assert files == [f"{path}/day/1.slp", f"{path}/day/2.slp"]
    gc.collect()
    assert not list(scratch.iterdir())


def test_a_cut_off_tar_gives_its_whole_members(write, heard):
    packed = tarred(a=GAME, b=os.urandom(100_000))
    assert len(list(sparring.recordings(write("a.tgz", packed[:-50_000]), listener=heard))) == 1
    assert "damaged archive" in heard.warnings[0]


@pytest.mark.parametrize(("name", "pack"), [("a.7z", seven_zipped), ("a.tgz", tarred)])
def test_an_archive_that_would_fill_the_disk_is_refused(write, monkeypatch, name, pack):
    monkeypatch.setattr(solid_archives, "MAX_UNPACKED", len(GAME))
    with pytest.raises(FileError, match="unpack it, and give the folder"):
        sparring.read(write(name, pack(a=GAME, b=GAME)))


LOG = b"p1_x,p2_x,p1_state,p2_state\n" + b"1,2,3,4\n" * 9
SMALL = {"a.7z": seven_zipped(a=LOG), "a.tar.gz": tarred(a=LOG)}


@pytest.mark.parametrize("name", SMALL)
@given(data=st.data())
def test_a_damaged_archive_is_refused_or_read_exactly(write, heard, name, data):
    content = bytearray(SMALL[name])
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        recording = sparring.read(write(name, bytes(content)), listener=heard)
    except SparringError:
        return
    assert recording.fighter(2).columns["state"].tolist() == [4] * 9


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.slpp", tarred("w", **{"peppi.json": b"{}"}), "slp -f slippi"),
        ("a.slpz", bytes(24) + GAME[:99], "slpz -d"),
        ("a.rar", b"Rar!\x1a\7\1\0", "unrar x"),
        ("a.slp.zst", b"\x28\xb5\x2f\xfd\0\0", "zstd -d"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"),
        ("a.gz", tarred(a=GAME), "named .tar or .tar.gz"),
        ("a.7z", seven_zipped("secret", a=LOG), "locked with a password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_says_what_to_do(write, name, content, advice):
    with pytest.raises(FileError, match=advice):
        sparring.read(write(name, content))


def test_a_pattern_is_expanded_as_windows_does_not(write, tmp_path):
    for name in ("[old]/a.slp", "[old]/b.slp", "[old]/notes.txt"):
        write(name, GAME)
    assert len(list(sparring.recordings(tmp_path / "[old]" / "*.slp"))) == 2
    with pytest.raises(FileError, match="nothing fits this pattern"):
        sparring.read(tmp_path / "*.csv")
