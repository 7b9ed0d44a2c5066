"""The two promises: released programs keep working, and released files keep opening.

Files in `fixtures` are never rewritten. A new call, option or format version adds to them.
"""

import inspect
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

import sparring
from helpers import interface, needs
from sparring.profiles.loader import load_profile

FIXTURES = Path(__file__).with_name("fixtures")


def expected(file):
    return json.loads((FIXTURES / file).read_text(encoding="utf-8"))


def test_only_public_names_are_exported():
    assert not hasattr(sparring, "teach")


def test_no_package_hides_a_public_name():
    packages = {module.name for module in pkgutil.iter_modules(sparring.__path__)}
    assert not packages & set(sparring.__all__)
    assert not any(inspect.ismodule(getattr(sparring, name)) for name in sparring.__all__)


def test_the_calls_and_commands_are_those_that_are_pinned():
    files = FIXTURES / "interface.txt", *FIXTURES.glob("interface/*.txt")
    pinned = {line for file in files for line in file.read_text(encoding="utf-8").splitlines()}
    assert not pinned - set(interface.lines()), "these are released, and must keep working"
    assert not set(interface.lines()) - pinned, "add these to a file in fixtures/interface"


@pytest.mark.parametrize("name", expected("predictions.json"))
def test_a_stored_model_predicts_the_same(name):
    path, game = FIXTURES / name, FIXTURES / "game.txt"
    if path.suffix == ".base":
        path = sparring.learn(game, "p1", base=path)
    elif path.suffix == ".toml":
        path = sparring.learn(game, "p1", game=path, method="classic")
    found = [[row.predicted, row.probability] for row in sparring.decisions(game, ghost=path)]
    assert found == expected("predictions.json")[name]


def test_a_stored_match_opens_whole():
    match = sparring.read(FIXTURES / "v1.match")
    found = {
        "facts": [match.game, match.seed, match.winner, len(match), match.fingerprint],
        "names": [[fighter.name, fighter.character] for fighter in match.fighters],
        "sums": [
            {name: int(column.sum()) for name, column in {**f.columns, **f.inputs}.items()}
            for f in match.fighters
        ],
    }
    assert found == expected("match.json")


def test_stored_study_rows_add_up_the_same():
    (table,) = sparring.study_table(FIXTURES / "study_v1.csv")
    assert table == expected("study.json")


def test_stored_settings_are_kept():
    needs.module("panda3d")
    from sparring.view.settings import load_settings

    kept = load_settings(FIXTURES / "settings_v1.json")
    assert (kept.difficulty, kept.learning, kept.sound, kept.music) == ("even", False, 3, 0)
    assert (kept.people[0].name, kept.people[0].keys["weak"]) == ("Zoë", "u")


def test_a_stored_match_of_version_2_opens_whole():
    match = sparring.read(FIXTURES / "v2.match")
    sides = [(fighter.port, fighter.name, fighter.team) for fighter in match.fighters]
    assert sides == [(1, "A", 0), (2, "B", 1), (3, "C", 0), (4, "D", 1)]
    assert [f.columns["x"].sum() for f in match.fighters] == pytest.approx(expected("v2.json")["x"])
    assert (match.stage, match.fighter(4).inputs["stick_x"].max()) == ("pier", 0.9)


def test_a_stored_profile_of_version_2_keeps_its_controller_and_masks():
    stored, profile = (
        sparring.load_base(FIXTURES / "v2.base").profile,
        load_profile(FIXTURES / "v2.toml"),
    )
    assert (profile.controller, profile.vitality) == (stored.controller, stored.vitality)
    assert [mask.allowed for mask in profile.policy.masks] == [(True, False), (False, True, False)]


def test_a_frame_is_imported_without_the_rest():
    code = "import sys, sparring; sparring.Frame; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" not in loaded
    assert sum(name.startswith("sparring") for name in loaded) <= 3
