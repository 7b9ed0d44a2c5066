"""What a report makes of small Melee scenes, each with one right answer."""

import json
import time
from datetime import date

import pytest

import sparring
from helpers.scenes import Actor, foe, scene
from sparring.analysis.notes import Scout
from sparring.analysis.typical import ANYONE, Typical
from sparring.formats.slippi.names import CHARACTERS
from sparring.profiles.loader import load_report_spec

DEAD, STAR_KO, STAND, TURN, DASH, RUN, JUMP, RISE = 0, 4, 14, 18, 20, 21, 24, 25
DOUBLE_JUMP, FALL, TUMBLE, CROUCH, LANDING, SPECIAL_LANDING = 27, 29, 38, 40, 42, 43
JAB, UP_TILT, UP_SMASH, NAIR, BAIR, NAIR_LANDING = 44, 56, 63, 65, 67, 70
FLINCH, LAUNCHED, ITEM_THROW, SHIELD, MISSED_TECH, TECH = 78, 88, 94, 179, 183, 199
GRAB, HOLD, PUMMEL, UP_THROW, HELD = 212, 216, 217, 221, 227
ROLL, SPOT_DODGE, AIR_DODGE, THROWN = 234, 235, 236, 241
DROP, LEDGE, LEDGE_ROLL, LASER, FIRE_FOX, SHINE = 244, 253, 259, 341, 354, 360
PEACH, SAMUS = 9, 13


@pytest.fixture
def report(write, heard):
    def scout(*actors, player="Ann", **options):
        return sparring.scout(write("a.slp", scene(*actors, **options)), player, listener=heard)

    return scout


def options(facts, title):
    panel = next(each for each in facts["techniques"] if each["title"] == title)
    return {option["name"]: option["count"] for option in panel["options"]}


def counts(rows):
    return {row["name"]: row["count"] for row in rows}


def test_running_off_long_after_a_hit_is_a_self_destruct(report):
    def victim(stands):
        hit = foe().do(STAND, 2).do(FLINCH, 12, percent=4).do(STAND, stands).do(RUN, 10, x=80)
        return hit.do(FALL, 50, x=110, y=-60).do(DEAD, 30, stocks=3)

    facts = report(Actor().do(JAB, 15), victim(180))
    assert (facts["exchanges"]["kills"], facts["results"]["opponents"]["self_destructs"]) == ([], 1)
    assert (
        report(Actor().do(JAB, 15), victim(180), player="Bob")["deaths"][0]["cause"]
        == "self-destruct"
    )


def test_damage_off_screen_is_no_hit_and_an_upward_kill_is_drawn_where_it_left(report):
    def actors():
        victim = foe().do(STAND, 5).do(LAUNCHED, 50, percent=15, y=100).do(TUMBLE, 30, y=190)
        victim.do(TUMBLE, 30, percent=16).do(STAR_KO, 99, y=0).do(STAR_KO, 9, 99, stocks=3)
        return Actor().do(BAIR, 30).do(STAND, 50).do(UP_TILT, 23), victim

    assert counts(report(*actors())["exchanges"]["kills"]) == {"bair": 1}
    [[_, height, _]] = report(*actors(), player="Bob")["stages"][0]["maps"]["dies"]
    assert height == 15


def test_a_laser_gets_the_credit_and_not_what_was_whiffed_as_it_landed(report):
    victim = foe().do(STAND, 33).do(FLINCH, 3, percent=3, hitlag=1).do(FLINCH, 9, since=3)
    facts = report(Actor().do(LASER, 20).do(STAND, 10).do(UP_TILT, 23), victim)
    assert counts(facts["exchanges"]["opens_with"]) == {"laser": 1}


def test_a_grab_opens_and_pummels_are_no_rivals_to_throws(report):
    thrower = Actor().do(GRAB, 7).do(HOLD, 5).do(PUMMEL, 20).do(HOLD, 3).do(PUMMEL, 20)
    victim = foe().do(SHIELD, 7).do(HELD, 9).do(HELD, 39, percent=3).do(THROWN, 9)
    facts = report(
        thrower.do(UP_THROW, 30).do(STAND, 4).do(UP_SMASH, 30), victim.do(LAUNCHED, 30, percent=9)
    )
    assert counts(facts["exchanges"]["opens_with"]) == {"grab": 1}
    assert counts(facts["exchanges"]["catches"]) == {"shield": 1}
    assert options(facts, "After a grab") == {"up-throw": 1}
    assert options(facts, "After an up-throw") == {"up-smash": 1}


def test_late_wavedashes_wavelands_and_the_stick_still_down(report):
    ann = Actor()
    for _ in range(3):
        ann.do(JUMP, 3, buttons=0x800).do(RISE, 2).do(AIR_DODGE, 5).do(SPECIAL_LANDING, 10)
        ann.do(CROUCH, 20).do(STAND, 20)
    ann.do(FALL, 30, y=30).do(AIR_DODGE, 3).do(SPECIAL_LANDING, 10).do(FALL, 30).do(AIR_DODGE, 49)
    facts = report(ann)
    assert options(facts, "Jumps") == {"wavedash": 3}
    assert counts(facts["moves"]) == {"wavedash": 3, "waveland": 1, "air dodge": 1}


def test_an_edge_cancel_is_no_missed_l_cancel(report):
    ann = Actor().do(NAIR, 15).do(NAIR_LANDING, 2, l_cancel=2).do(FALL, 15).do(LANDING, 4)
    ann.do(NAIR, 15).do(NAIR_LANDING, 15, l_cancel=2)
    assert options(report(ann), "L-cancels") == {"missed": 1}


def test_a_repeat_is_another_use_but_a_loop_is_not(report):
    ann = Actor().do(SPOT_DODGE, 22).do(SPOT_DODGE, 22).do(SPOT_DODGE, 22)
    ann.do(SHINE, 4).do(SHINE + 1, 28).do(SHINE + 1, 28)
    assert counts(report(ann)["moves"]) == {"spot dodge": 3, "shine": 1}


@pytest.mark.parametrize(("timer", "clock"), [(180, "2:58"), (480, "7:58"), (0, "0:01")])
def test_the_clock_is_the_games_own(report, timer, clock):
    [example] = report(Actor().do(STAND, 60).do(JAB, 15), timer=timer)["moves"][0]["examples"]
    assert (example["frame"], example["clock"]) == (67, clock)


def test_a_drop_is_one_of_the_ledges_options_and_a_tumble_is_no_knockdown(report):
    ann = Actor().do(LEDGE, 20).do(LEDGE_ROLL, 40).do(STAND, 9).do(TUMBLE, 30).do(NAIR, 30)
    for _ in range(3):
        ann.do(LEDGE, 20).do(FALL, 9).do(FIRE_FOX, 60)
    facts = report(ann.do(TUMBLE, 9).do(TECH, 26))
    assert options(facts, "Leaving the ledge") == {"drop": 3, "ledge roll": 1}
    assert options(facts, "Teching") == {"tech in place": 1}


def test_di_is_read_on_the_last_frame_of_hitlag_and_as_a_throw_lets_go(report):
    ann = Actor(x=30).do(LAUNCHED, 5, percent=9, hitlag=1, hitstun=40, stick_x=-1)
    ann.do(LAUNCHED, 40, since=1, hitstun=39, stick_x=1).do(STAND, 60).do(HELD, 20).do(THROWN, 9)
    ann.do(LAUNCHED, 1, percent=15, hitstun=30, stick_y=1).do(LAUNCHED, 30, since=1, hitstun=29)
    assert options(report(ann), "DI on hard hits") == {"in": 1, "up": 1}


def test_a_string_does_not_span_a_hit(report):
    def strings(between):
        ann = Actor()
        for _ in range(3):
            ann.do(JAB, 9).do(UP_TILT, 9).do(between, 9).do(UP_SMASH, 9).do(STAND, 90)
        return [each["moves"] for each in report(ann)["strings"]]

    assert (strings(STAND), strings(FLINCH)) == ([["jab", "up-tilt", "up-smash"]], [])


def test_an_edge_guard_is_judged_by_the_kill(report):
    ann = Actor(x=70).do(BAIR, 20).do(STAND, 40).do(FALL, 9, x=100).do(SHINE + 5, 12, hitlag=1)
    victim = foe().do(STAND, 5).do(LAUNCHED, 40, percent=60, x=130).do(FALL, 26, x=105)
    victim.do(LAUNCHED, 40, percent=65, y=-90).do(DEAD, 30, stocks=3)
    [panel] = [t for t in report(ann, victim)["techniques"] if t["title"] == "Edge-guarding"]
    assert [(o["name"], o["won"]["stocks"]) for o in panel["options"]] == [
        ("goes out with shine", 1)
    ]


def test_players_words(report):
    ann = Actor().do(DASH, 6).do(TURN, 1).do(DASH, 6).do(TURN, 1).do(DASH, 6).do(SHIELD, 9)
    assert counts(report(ann.do(DROP, 9))["moves"]) == {
        "dash dance": 1,
        "shield": 1,
        "shield drop": 1,
    }
    peach = Actor(PEACH).do(341, 30).do(ITEM_THROW, 20)
    assert counts(report(peach)["moves"]) == {"float": 1, "turnip throw": 1}
    assert counts(report(Actor(SAMUS).do(357, 30))["moves"]) == {"grapple": 1}
    named = {CHARACTERS[number] for number in load_report_spec("melee").character_words}
    assert named == set(CHARACTERS[:27])


def fought(seed, loser, **options):
    """A whole game, in which `loser` is jabbed to death four times."""
    actors = [Actor(x=seed), foe(options.pop("code", "BB#2"))]
    for stocks in (3, 2, 1, 0)[: 2 if "quit_by" in options else 4]:
        actors[2 - loser].do(JAB, 20).do(STAND, 20)
        actors[loser - 1].do(STAND, 2, percent=0).do(LAUNCHED, 20, percent=90).do(
            DEAD, 18, stocks=stocks
        )
    return scene(*actors, seed=seed, **options)


@pytest.fixture
def season(write, tmp_path, monkeypatch):
    warm_up = Actor().do(JAB, 9)
    for stocks in (3, 2, 1, 0):
        warm_up.do(FALL, 20).do(DEAD, 20, stocks=stocks)
    (tmp_path / "season").mkdir()
    games = {
        "a": fought(1, 2, date="2024-03-02T04:00:00Z"),
        "b": fought(2, 1, date="2024-03-05T18:00:00Z", stage=8, code="CC#3"),
        "c": fought(3, 2, date="2024-03-05T23:00:00Z", quit_by=2),
        "d": scene(warm_up, date="2024-03-05T23:10:00Z", stage=31),
        f"Game_{date.today():%Y%m%d}T000100": fought(5, 2, stage=3),
    }
    for name, content in games.items():
        write(f"season/{name}.slp", content)
    return tmp_path / "season"


def test_results_set_quit_outs_and_warm_ups_apart(season, heard):
    results = sparring.scout(season, "Ann", listener=heard)["results"]
    assert [game["result"] for game in results["games"]] == [
        "win",
        "loss",
        "quit-out",
        "warm-up",
        "win",
    ]
    assert results["games"][2]["quit_by"] == "opponent"
    assert [(r["name"], r["wins"], r["losses"]) for r in results["by_opponent"]] == [
        ("BB#2", 2, 0),
        ("CC#3", 0, 1),
    ]
    own = results["own"]
    assert (own["kills"], own["openings_per_kill"], own["damage_per_opening"]) == (10, 1, 90)
    assert (own["neutral_wins"], own["self_destructs"]) == (10, 0)


@pytest.mark.parametrize(
    ("words", "files"),
    [
        ("--stage FD", "ac"),
        ("--stage yoshis --stage Pokémon", "bG"),
        ("--opponent cc#3", "b"),
        ("--matchup marth --matchup puff", "abcdG"),
        ("--last 2", "dG"),
        ("--session --until 2024-12-31", "cd"),
        ("--since today", "G"),
    ],
)
def test_filters(run, season, words, files):
    games = json.loads(run("scout", "season", "--player", "Ann", "--json", *words.split()).out)
    assert "".join(game["file"][len("season/")] for game in games["results"]["games"]) == files


def test_an_unknown_stage_or_character_lists_the_choices(run, season):
    assert (
        "final_destination"
        in run("scout", season, "--player", "Ann", "--stage", "moon", code=2).err
    )
    assert "jigglypuff" in run("scout", season, "--player", "Ann", "--matchup", "sonic", code=2).err


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
def test_days_are_the_users_own(season, heard, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        try:
            facts = sparring.scout(season, "Ann", until="2024-03-01", listener=heard)
        finally:
            patch.undo()
            time.tzset()
    assert facts["dates"] == ["2024-03-01"] * 2


def test_the_playback_queue_shows_each_death(run, season, tmp_path):
    run("scout", "season", "--player", "Ann", "--opponent", "CC#3", "--clips", "q.json")
    queue = json.loads((tmp_path / "q.json").read_text())
    assert queue["mode"] == "queue"
    assert {clip["path"] for clip in queue["queue"]} == {str((season / "b.slp").resolve())}
    assert len(queue["queue"]) == 4
    for clip, death in zip(queue["queue"], (29, 69, 109, 149), strict=True):
        assert -123 <= clip["startFrame"] < death - 20 < death < clip["endFrame"]
    assert "anonymous" in run("scout", "season", "--anonymous", "--clips", "r.json", code=2).err


def test_two_codes_with_one_name_are_two_people(write, heard):
    games = [
        write(f"{n}.slp", scene(Actor(code=code).do(JAB, 9), seed=n))
        for n, code in enumerate(("AA#1", "ZZ#9", "AA#1"))
    ]
    assert sparring.scout(games, "Ann", listener=heard)["games"] == 2
    assert "2 connect codes share the name Ann: using AA#1" in heard.warnings[0]
    assert sparring.scout(games, ["AA#1", "ZZ#9"], listener=heard)["games"] == 3


def test_with_no_names_the_character_finds_the_player(write, heard):
    def actors():
        return Actor(code="", name="").do(JAB, 9), foe("", "")

    games = [write("0.slp", scene(*actors())), write("1.slp", scene(*actors()[::-1], seed=1))]
    facts = sparring.scout(games, character="fox", listener=heard)
    assert (facts["games"], counts(facts["moves"])) == (2, {"jab": 2})


def test_a_jump_by_the_stick_is_full_unless_the_stick_is_let_go(report):
    ann = Actor()
    for stick_y in (0.5, 0.5, 0.1):
        ann.do(JUMP, 1, stick_y=0.9).do(JUMP, 2, since=1, stick_y=stick_y).do(RISE, 30).do(STAND, 9)
    ann.do(JUMP, 1, buttons=0x800).do(JUMP, 2, since=1, stick_y=0.9).do(RISE, 30)
    assert options(report(ann), "Jumps") == {"full hop": 2, "short hop": 2}
    ann = Actor().do(JUMP, 1, stick_y=0.9).do(JUMP, 2, since=1, stick_y=0.5).do(RISE, 30)
    assert options(report(ann), "Jumps") == {"full hop": 1}


def test_the_way_back_to_the_stage_is_a_recovery_and_no_choice_out_of_hitstun(report):
    ann = Actor().do(LAUNCHED, 30, percent=60, x=130).do(DOUBLE_JUMP, 20).do(FIRE_FOX, 60)
    ann.do(LANDING, 9, x=60).do(STAND, 60).do(FLINCH, 9, percent=64).do(SHIELD, 30)
    facts = report(ann)
    assert options(facts, "Recovery") == {"Fire Fox": 1}
    assert options(facts, "Out of hitstun") == {"shield": 1}


def test_all_characters_up_specials_are_one_option(write):
    scout = Scout(load_report_spec("melee"))
    ann = Actor().do(LAUNCHED, 30, percent=60, x=130).do(FALL, 9).do(FIRE_FOX, 60)
    game = scout.study(sparring.read(write("a.slp", scene(ann))), 1)
    typical = Typical.of(scout.situations, [(game, game.own)])
    assert typical.norm("fox", "when recovering").rates == {"Fire Fox": 1}
    assert typical.norm(ANYONE, "when recovering").rates == {"up-B": 1}
