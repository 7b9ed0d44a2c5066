import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import logs
from sparring import FileError, SparringError
from sparring.formats.slippi.names import CHARACTERS, STAGES
from sparring.profiles.loader import load_profile, parse_profile

TEXT = logs.PROFILE.read_text()


def edited(old, new):
    assert old in TEXT
    return parse_profile(TEXT.replace(old, new, 1).encode(), "game.toml")


def test_melee_has_48_chosen_moves_and_four_specials_for_each_of_26_characters():
    profile = load_profile("Melee")
    assert (len(profile.choices), len(profile.characters)) == (48, 26)
    assert set(profile.stages) <= set(STAGES.values())
    specials = {f"{way}_special" for way in ("neutral", "side", "up", "down")}
    for character in profile.characters:
        assert CHARACTERS[character.id] == character.name
        own = {profile.moves[row[3]].name for row in profile.states if row[0] == character.id}
        assert specials <= own, character.name


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("short = 14", "shrot = 14", r"moves\.Crouch\.shrot: .*unknown key"),
        ('"10-19"', '"19-10"', r"moves\.Walk-Forward\.states: .*not a number or a range"),
        ('"10-19"', '"6-19"', r"moves\.Walk-Forward: .*state 6 is also in moves\.Stand"),
        ('["Jump-Up"', '["Jump-up"', r"becomes: .*did you mean 'Jump-Up'"),
        ('kind = "shared", ', "", r"Jump-Start: .*go together"),
        ("Guard =", "walk_back =", "too like another"),
        ('"own.move"', '"own.mvoe"', r"features\.move: .*did you mean 'own\.move'"),
        ('"own.move"', '"own.buttons"', "not defined"),
        ('"own.move"', '"own.x +"', "not an expression"),
        ('"own.move"', "\"__import__('os').getcwd()\"", "not allowed"),
        ('"own.move"', '"own.x * own.y"', "two amounts"),
        ('"own.move"', '"own.x + own.projectiles"', "only another amount"),
        ('"own.move"', '"band(own.x, 5, 1)"', "rise"),
        ('"own.move"', '"own.x + 1e99"', "too large"),
        ('"own.move"', "\"own.move == 'Stnad'\"", "did you mean 'Stand'"),
        ('["enemy_state"]', '["distance"]', r"learning\.habits: .*use band"),
        ("animation_set = 8", "animation_set = 9", "more than 32 bits"),
        ("format = 1", "format = 3", "newer Sparring"),
        ("[moves]", "[moves", "not valid TOML.*line 19"),
    ],
)
def test_a_mistake_names_its_file_and_key(old, new, message):
    with pytest.raises(FileError, match=rf"game\.toml.*{message}"):
        edited(old, new)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_on_windows_is_the_same_profile(encoding):
    content = TEXT.replace("\n", "\r\n").encode(encoding)
    assert parse_profile(content, "game.toml") == load_profile(logs.PROFILE)


def test_ranges_may_be_spelt_in_several_ways():
    assert edited('"0-6"', '[0, "1 - 6"]').states[:2] == edited('"0-6"', '"0, 1-6"').states[:2]


def test_an_unknown_game_lists_the_known_ones():
    with pytest.raises(SparringError, match=r"no game is called 'meele'.*melee"):
        load_profile("meele")


words = [
    "own.x",
    "own.move",
    "stage",
    "1",
    "0.5",
    "'Stand'",
    "age(",
    "band(",
    "min(",
    *"(),+-*<",
    "==",
]


@given(st.lists(st.sampled_from(words), max_size=8).map(" ".join))
def test_any_expression_compiles_or_is_refused(expression):
    with contextlib.suppress(FileError):
        assert edited("[features]", f'[features]\nnew = "{expression}"').features[0].name == "new"
