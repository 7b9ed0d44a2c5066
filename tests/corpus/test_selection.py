"""Who is learned, on what, from which games."""

import pytest

import sparring
from helpers import logs
from helpers.replays import MARTH, STAND, Side, match, play, replay
from sparring import SparringError
from sparring.profiles.loader import load_profile
from sparring.profiles.profile import PROJECTILE_FIELDS


def learn(*arguments, **options):
    return sparring.learn(*arguments, method="classic", **options)


def test_with_no_player_the_one_in_nearly_every_game_is_taken_and_named(games, write, heard):
    ghost = learn([*games, write("other.slp", match(9, "CD#2"))], listener=heard)
    assert (ghost.player, len(ghost.games)) == (("AB#1",), 4)
    assert "AB#1, who is in 4 of 5 games" in heard.notes[0]
    assert heard.notes[-1] == "skipped 1 file: 1 without the player"


@pytest.mark.parametrize(("code", "foe"), [("AB#1", "FOE#0"), ("CD#2", "EF#3")])
def test_otherwise_the_choices_are_listed(games, write, code, foe):
    with pytest.raises(SparringError, match=rf"(?s)nearly every game.*--player.*{code}.*p2"):
        learn([games[0], write("other.slp", match(9, code, foe))])


def test_a_misspelt_player_gets_a_suggestion(games):
    with pytest.raises(SparringError, match="did you mean 'AB#1'"):
        learn(games, "AB#11")


@pytest.mark.parametrize("who", ["AB#1", " ab#1", "\uff21\uff22\uff031", "abe", "P1"])
def test_a_player_is_found_by_code_name_or_port_however_typed(games, ghost, who):
    assert learn(games[:3], who).games == ghost.games


def test_several_names_are_one_persons_aliases(games, write):
    offline = write("offline.slp", match(9, "", tag="ABE!"))
    ghost = learn([games[0], offline], ["AB#1", "abe!"])
    assert (ghost.player, len(ghost.games)) == (("AB#1", "ABE!"), 2)


def test_a_ghost_learned_by_port_finds_its_owner_on_another_port(games, write):
    moved = write("a.slp", replay([Side(play(1), 3, "AB#1"), Side(play(1), 1, "CD#2")]))
    assert sparring.evaluate(learn(games[0], "p1"), moved).player == "AB#1"


def test_the_most_played_character_is_taken_unless_told(games, write, heard):
    files = [*games[:2], write("marth.slp", match(9, character=MARTH))]
    assert learn(files, "AB#1", listener=heard).character == "fox"
    assert "fox, the most played of 2" in heard.notes[0]
    assert len(learn(files, "AB#1", character="MARTH").games) == 1
    with pytest.raises(SparringError, match="never plays puff here, only fox, marth"):
        learn(files, "AB#1", character="puff")


def test_a_character_has_aliases(write):
    game = write("a.slp", match(1, character=2))
    assert learn(game, "p1", character="Captain Falcon").character == "falcon"


@pytest.mark.parametrize(
    ("sides", "reason"),
    [
        ([Side(play(1), 1, "AB#1")], "only one fighter"),
        ([Side(play(1), 1, "AB#1", cpu=True), Side(play(1), 2)], "CPU runs the fighter"),
        ([Side(play(1), 1, "AB#1"), Side(play(1), 2, "AB#1")], "more than one fighter fits"),
    ],
)
def test_some_fighters_are_skipped_with_the_reason_unless_asked_for_by_port(
    games, write, heard, sides, reason
):
    odd = write("odd.slp", replay(sides))
    assert len(learn([games[0], odd], "AB#1", listener=heard).games) == 1
    assert reason in heard.notes[-1]
    with pytest.raises(SparringError, match=reason):
        learn(odd, "AB#1")
    ghost = learn(odd, "p1")
    assert (ghost.player, ghost.decisions) == (("p1",), 60)


def test_a_base_leaves_out_the_cpu_and_lone_fighters(write, tmp_path):
    write("alone.slp", replay([Side(play(1))]))
    write("bots.slp", replay([Side(play(2), port, cpu=True) for port in (1, 2)]))
    with pytest.raises(SparringError, match=r"no decision.*only one fighter.*CPU"):
        sparring.train_base(tmp_path)


def test_a_log_needs_its_game_named(log_games, games, heard):
    with pytest.raises(SparringError, match="--game"):
        learn(log_games, "p1")
    assert len(learn([log_games[0], games[0]], "p1", listener=heard).games) == 1
    assert "1 of an unknown game" in heard.notes[-1]


def test_a_player_who_never_moves_makes_no_ghost(write):
    with pytest.raises(SparringError, match="p1 makes no decision"):
        learn(write("idle.txt", logs.log((50, {}))), "p1", game=logs.PROFILE)


def test_players_counts_each_game_once(games, write):
    first, *others = sparring.players([*games, write("copy.slp", games[0].read_bytes())])
    assert (first.player, first.character, first.games, first.aliases) == (
        "AB#1",
        "fox",
        4,
        ("Abe",),
    )
    assert first.minutes == sum(len(game) for game in sparring.recordings(games)) / 3600
    assert [(other.character, other.games) for other in others] == [("marth", 1)] * 4


def test_a_ghost_known_only_by_port_takes_no_named_stranger_on_that_port(games, write):
    nameless = [write(f"{seed}.slp", match(seed, "", "")) for seed in (8, 9)]
    ghost = learn(nameless[0], "p1")
    assert len(learn([nameless[1], games[0]], into=ghost).games) == 2
    assert len(learn(games[0], "p1", into=ghost).games) == 2
    with pytest.raises(SparringError, match="with no names in it"):
        learn(write("a.slp", replay([Side(play(1), 1), Side(play(1), 2)])), "AB#1")


def test_an_alias_that_finds_nothing_is_pointed_out(games, heard):
    learn(games, ["AB#1", "Abe", "AB#2"], listener=heard)
    assert [note for note in heard.notes if "under the name" in note] == [
        "no game was found under the name AB#2"
    ]


def test_a_log_of_a_replay_names_its_character_and_one_of_another_game_is_pointed_out(
    games, log_games, tmp_path, heard
):
    sparring.convert(games[0], tmp_path / "a.txt")
    assert learn(tmp_path / "a.txt", "p1", game="melee", listener=heard).character == "fox"
    assert not heard.warnings
    list(sparring.decisions(log_games[0], "p1", game="melee", listener=heard))
    assert "lacks fields of the game melee: airborne" in heard.warnings[0]


def test_an_idle_quit_out_is_not_a_copy_of_another_games_start(write):
    def idle(frames, seed):
        sides = Side([STAND] * frames, code="AB#1"), Side([STAND] * frames, port=2)
        return replay(sides, seed=seed)

    whole = write("whole.slp", idle(900, seed=1))
    for seed, games in ((1, 1), (2, 2)):
        assert sparring.players([whole, write(f"{seed}.slp", idle(300, seed))])[0].games == games


def test_a_field_with_a_stand_in_may_be_missing():
    assert load_profile("melee").optional_fields - PROJECTILE_FIELDS.keys() == {"platform_y"}
