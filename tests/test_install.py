"""One use of each dependency. CI also runs these on the newest Python, and on the oldest version
of each dependency that pyproject.toml allows."""

import importlib
import pkgutil

import py7zr
import pytest
import typer.main

import sparring
from helpers import needs, tables
from sparring.cli import app

EXTRAS = {
    "sparring.view": "panda3d",
    "sparring.bridges.emulator": "stable_retro",
    "sparring.bridges.environments": "pettingzoo",
    "sparring.bridges.fightingice": "google.protobuf",
    "sparring.bridges.melee": "melee",
}


def test_every_command_has_help(run):
    for command in typer.main.get_command(app).commands:
        assert "Usage" in run(command, "--help").out


@pytest.mark.parametrize("part", ["the core", *EXTRAS])
def test_every_module_imports(part):
    if part in EXTRAS:
        needs.module(EXTRAS[part].partition(".")[0])
    names = [found.name for found in pkgutil.walk_packages(sparring.__path__, "sparring.")]
    extra_of = {name: next(filter(name.startswith, EXTRAS), "the core") for name in names}
    assert [importlib.import_module(name) for name in names if extra_of[name] == part]


def test_a_ghost_is_learned_saved_and_fought(run, rushdown, tmp_path):
    sparring.save(rushdown, tmp_path / "a.ghost")
    run("fight", "a.ghost", "rival", "--record", "played")
    (match,) = sparring.recordings(tmp_path / "played")
    assert match.fighter(2).columns["health"].min() < match.fighter(2).columns["health"][0]


def test_replays_in_an_archive_become_a_report(run, games, tmp_path):
    with py7zr.SevenZipFile(tmp_path / "a.7z", "w") as archive:
        archive.write(games[0], "a.slp")
    run("scout", "a.7z", "--player", "AB#1", "-o", "a.html")
    assert "AB#1" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_workbook_reads_as_its_table_does(write):
    rows = [("frame", "port", "state", "x", "name")]
    rows += [(n // 2, 1 + n % 2, n // 20, n, ("José", "Ann")[n % 2]) for n in range(200)]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    files = write("a.xlsx", tables.workbook(rows)), write("a.csv", text.encode("cp1252"))
    book, table = (sparring.read(file).fighter(1) for file in files)
    assert (book.name, table.name) == ("José", "José")
    assert book.columns["x"].tolist() == table.columns["x"].tolist() == list(range(0, 200, 2))


def test_our_fightingice_messages_have_the_fields_of_the_games_own():
    needs.module("pyftg")
    from pyftg.protoc import enum_pb2, message_pb2, service_pb2

    from sparring.bridges import fightingice_messages as ours

    def compare(mine, theirs):
        for field in mine.fields:
            other = theirs.fields_by_name[field.name]
            kind = other.TYPE_INT32 if other.type == other.TYPE_ENUM else other.type
            assert (field.number, field.type) == (other.number, kind), field.full_name
            if field.message_type:
                compare(field.message_type, other.message_type)

    for mine, theirs in (
        (ours.Join, service_pb2.InitializeRequest),
        (ours.RunGame, service_pb2.RunGameRequest),
        (ours.RunGameAnswer, service_pb2.RunGameResponse),
        (ours.GameState, service_pb2.PlayerGameState),
        (ours.Keys, message_pb2.GrpcKey),
    ):
        compare(mine.DESCRIPTOR, theirs.DESCRIPTOR)
    for name in ("SUCCESS", "PROCESSING", "ROUND_END", "GAME_END"):
        assert getattr(ours, name) == getattr(enum_pb2, name)
