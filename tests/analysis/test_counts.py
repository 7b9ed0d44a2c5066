"""Hits, kills and results in small Melee scenes that are easy to get wrong."""

import pytest

import sparring
from helpers.scenes import Actor, foe, scene
from sparring.analysis.notes import Scout
from sparring.profiles.loader import load_report_spec

DEAD, STAR_KO, STAND, WALK, JUMP, DOUBLE_JUMP, FALL, TUMBLE = 0, 4, 14, 15, 24, 27, 29, 38
LANDING, SPECIAL_LANDING, JAB, F_SMASH, UP_SMASH, BAIR = 42, 43, 44, 60, 63, 67
FLINCH, LAUNCHED, GRAB, HOLD, BACK_THROW, UP_THROW = 78, 88, 212, 216, 220, 221
HELD, AIR_DODGE, THROWN, LEDGE, PHANTASM, FIRE_FOX = 227, 236, 241, 253, 347, 354
POPO, NANA, SAMUS, PUFF, FALCO = 10, 11, 13, 15, 22


@pytest.fixture
def report(write, heard):
    def scout(*actors, player="Ann", **options):
        return sparring.scout(write("a.slp", scene(*actors, **options)), player, listener=heard)

    return scout


def counts(rows):
    return {row["name"]: row["count"] for row in rows}


def panel(facts, title):
    return next(each for each in facts["techniques"] if each["title"] == title)["options"]


def killed(frames, percent=120):
    return foe().do(STAND, frames).do(LAUNCHED, 40, percent=percent).do(DEAD, 30, stocks=3)


def test_a_throws_own_shots_are_no_phantasm(report):
    ann = Actor(FALCO).do(PHANTASM, 30).do(STAND, 30).do(GRAB, 6).do(HOLD, 10)
    ann.do(BACK_THROW, 14).do(BACK_THROW, 20, 14, last_attack=54)
    bob = foe().do(STAND, 66).do(HELD, 10).do(THROWN, 14).do(LAUNCHED, 4, percent=52)
    bob.do(FLINCH, 3, percent=54, hitlag=1).do(FLINCH, 40, 3).do(DEAD, 30, stocks=3)
    assert counts(report(ann, bob)["exchanges"]["kills"]) == {"back throw": 1}


def test_a_missile_is_not_the_bomb_that_was_laid_after_it(report):
    ann = Actor(SAMUS).do(350, 40).do(355, 8).do(355, 40, 8, last_attack=19)
    assert counts(report(ann, killed(48))["exchanges"]["kills"]) == {"missile": 1}


def test_the_damage_of_being_off_screen_is_no_hit_even_as_stun_ends(write):
    bob = foe().do(STAND, 5).do(LAUNCHED, 70, percent=60).do(TUMBLE, 30, percent=61)
    game = sparring.read(write("a.slp", scene(Actor().do(BAIR, 30), bob.do(DEAD, 30, stocks=3))))
    scout = Scout(load_report_spec("melee"))
    dealt = scout.sides(game, 1)[2]
    assert [scout.book.words[word] for word in dealt.causes] == ["bair"]
    assert dealt.deaths.hits.tolist() == dealt.hits.tolist()


def test_the_second_ice_climber_hits_and_is_hit(report):
    ann = Actor(POPO)
    ann.partner = Actor(NANA).do(F_SMASH, 12).do(F_SMASH, 30, 12, last_attack=10)
    assert counts(report(ann, killed(12))["exchanges"]["kills"]) == {"f-smash": 1}

    climbers = Actor(POPO, "BB#2", "Bob")
    climbers.partner = Actor(NANA).do(STAND, 6).do(LAUNCHED, 40, percent=18)
    [opening] = report(Actor().do(UP_SMASH, 40), climbers)["exchanges"]["opens_with"]
    assert (opening["name"], opening["damage"]) == ("up-smash", 18)


@pytest.mark.parametrize(("state", "cause"), [(LEDGE, "self-destruct"), (FALL, "bair")])
def test_a_fall_after_reaching_the_ledge_is_a_self_destruct(report, state, cause):
    bob = foe().do(STAND, 5).do(LAUNCHED, 40, percent=60).do(state, 180).do(AIR_DODGE, 49)
    facts = report(Actor().do(BAIR, 30), bob.do(DEAD, 30, stocks=3), player="Bob")
    assert [death["cause"] for death in facts["deaths"]] == [cause]


def test_a_death_has_its_opener_and_the_percent_that_the_game_showed(report):
    ann = Actor().do(JAB, 20).do(UP_SMASH, 40)
    bob = foe().do(STAND, 2).do(FLINCH, 25, percent=70).do(LAUNCHED, 40, percent=88.7)
    [death] = report(ann, bob.do(DEAD, 30, stocks=3), player="Bob")["deaths"]
    assert (death["opened_by"], death["cause"], death["percent"]) == ("jab", "up-smash", 88)


def knocked_out(seen=100, percent=0, **options):
    """Bob has one stock, and the game counts it as lost 90 frames after he leaves the screen."""
    bob = foe(stocks=1, percent=percent, **options).do(STAND, 7)
    bob.do(LAUNCHED, 40, percent=max(percent + 18, 130)).do(STAR_KO, min(seen, 90))
    ann = Actor(percent=percent).do(UP_SMASH, 40)
    return ann, bob.do(STAR_KO, max(seen - 90, 0), 90, stocks=0)


@pytest.mark.parametrize(
    ("actors", "options", "result"),
    [
        (knocked_out(seen=60), {"quit_by": 2, "rest": 0}, "win"),
        (knocked_out(percent=300), {"timer": 0}, "win"),
        (knocked_out(), {"first_frame": 40_000}, "win"),
        (knocked_out(cpu=True), {}, "against a CPU"),
        (knocked_out(), {"stage": 84}, "no match"),
    ],
    ids=["quit in the last KO", "Sudden Death", "Slo-Mo", "CPU", "Home-Run Contest"],
)
def test_results(report, actors, options, result):
    facts = report(*actors, **options)
    assert facts["results"]["games"][0]["result"] == result
    assert facts["results"]["wins"] == (result == "win")
    assert counts(facts["exchanges"]["kills"]) == {"up-smash": 1}


@pytest.mark.parametrize("cpu", [False, True])
def test_no_cpu_counts_as_a_typical_player(write, heard, cpu):
    ann, bob = (Actor(code=code, name="", cpu=cpu and code == "BB#2") for code in ("AA#1", "BB#2"))
    for _ in range(30):
        ann.do(JUMP, 3).do(FALL, 20).do(STAND, 9)
        bob.do(JUMP, 3).do(FALL, 20).do(STAND, 9)
    facts = sparring.scout(write("a.slp", scene(ann, bob)), "AA#1", base="none", listener=heard)
    assert [option["others"] for option in panel(facts, "Jumps")] == [None if cpu else 1]


def test_whoever_holds_the_buttons_is_the_one_who_quit(report):
    bob = foe().do(STAND, 7).do(LAUNCHED, 40, percent=60).do(STAND, 3, buttons=0x1160)
    facts = report(Actor().do(UP_SMASH, 40), bob, quit_by=1, rest=0)
    assert facts["results"]["games"][0]["quit_by"] == "opponent"


def test_each_air_jump_counts(report):
    ann = Actor(PUFF)
    for state in range(341, 345):
        ann.do(state, 28)
    assert counts(report(ann)["moves"]) == {"double jump": 4}


@pytest.mark.parametrize("typed", ["Ann's Fox", "ann\u2019s fox"])
def test_a_name_is_found_with_either_apostrophe(report, typed):
    assert report(Actor(name="Ann\u2019s\u3000Fox").do(JAB, 9), player=typed)["games"] == 1


@pytest.mark.parametrize("regrabs", [False, True])
def test_a_throw_has_one_di_which_only_a_later_hit_punishes(report, regrabs):
    ann = Actor().do(GRAB, 6).do(HOLD, 10).do(UP_THROW, 8).do(UP_THROW, 30, 8, last_attack=55)
    bob = foe().do(STAND, 6).do(HELD, 10).do(THROWN, 8).do(LAUNCHED, 8, percent=2, hitstun=40)
    for percent in (4, 6):
        bob.do(LAUNCHED, 3, percent=percent, hitlag=1, hitstun=40).do(LAUNCHED, 8, 1, hitstun=39)
    if regrabs:
        ann.do(GRAB, 6).do(HOLD, 20)
        bob.do(LAUNCHED, 6, 9, hitstun=9).do(HELD, 20)
    [di] = panel(report(ann, bob, player="Bob"), "DI on hard hits")
    assert (di["count"], counts(di["punished"]["by"])) == (1, {"grab": 1} if regrabs else {})


def test_a_wavedash_wins_no_stock_that_was_already_falling(report):
    ann = Actor().do(BAIR, 30).do(JUMP, 3).do(AIR_DODGE, 2).do(SPECIAL_LANDING, 10)
    [wavedash] = panel(report(ann, killed(5)), "Jumps")
    assert (wavedash["name"], wavedash["won"]["stocks"]) == ("wavedash", 0)


def test_a_stage_that_the_profile_lacks_has_recoveries(report):
    def recoveries(launched_to):
        ann = Actor().do(WALK, 20, x=110).do(LAUNCHED, 30, percent=60, x=launched_to)
        ann.do(DOUBLE_JUMP, 20).do(FIRE_FOX, 60).do(LANDING, 9, x=60)
        titles = {t["title"]: t for t in report(ann, stage=7)["techniques"]}
        return counts(titles.get("Recovery", {}).get("options", []))

    assert (recoveries(160), recoveries(105)) == ({"Fire Fox": 1}, {})


def test_every_opponent_and_matchup_is_in_the_record(write, heard):
    games = []
    for number in range(14):
        ann, bob = knocked_out(code=f"BB#{number}")
        bob.side.character = number + 12
        games.append(write(f"{number}.slp", scene(ann, bob, seed=number)))
    results = sparring.scout(games, "Ann", listener=heard)["results"]
    assert [len(results[name]) for name in ("by_opponent", "by_matchup")] == [14, 14]
