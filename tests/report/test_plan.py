"""What the game plan says of scripted Melee players, each with one thing to fix or none."""

import numpy as np
import pytest
from benchmarks.scouting.habits import r_squared

import sparring
from helpers.replays import FOX, STAND
from helpers.scenes import Actor, foe, scene
from sparring.analysis.dossier import Dossier, typical_for
from sparring.analysis.notes import Scout
from sparring.analysis.typical import Norm, Typical
from sparring.analysis.values import Sample, ValueModel
from sparring.profiles.loader import load_report_spec
from sparring.report.facts import facts_of_games
from sparring.report.page import report_page

DEAD, JUMP, RISE, FALL, JAB, NAIR, NAIR_LANDING = 0, 24, 25, 29, 44, 65, 70
FLINCH, LAUNCHED, SHIELD, MISSED_TECH, TECH, HELD = 78, 88, 179, 183, 199, 227
GRAB, HOLD, PUMMEL, UP_THROW, ROLL, SPOT_DODGE = 212, 216, 217, 221, 234, 235
THROWN, DROP, FIRE_FOX, SHINE, SHEIK = 241, 244, 354, 360, 7
SPEC = load_report_spec("melee")
OUT_OF_SHIELD = {"out of shield": Norm(9, 200, {"roll away": 0.1, "spot dodge": 0.9})}


@pytest.fixture
def coached(write):
    def facts(actors, norms, values=None):
        scout = Scout(SPEC, values)
        game = scout.study(sparring.read(write("a.slp", scene(*actors))), 1)
        return facts_of_games(Dossier(scout, "Ann", "fox", [game], Typical({"fox": norms})))

    return facts


def out_of_shield(*turns):
    """Each turn is an option, where Ann stands, and whether Bob's jab then hits her."""
    ann, bob, percent = Actor(), foe(), 0
    for state, x, is_hit in turns:
        percent += 15 * is_hit
        ann.do(STAND, 5, x=x).do(SHIELD, 20).do(state, 20)
        ann.do(FLINCH if is_hit else STAND, 9, percent=percent, x=-40).do(STAND, 60)
        bob.do(STAND, 40).do(JAB if is_hit else STAND, 14).do(STAND, 60)
    return ann, bob


def test_a_leak_costs_more_than_an_alternative_which_its_card_names(coached):
    facts = coached(out_of_shield(*[(ROLL, 0, True), (SPOT_DODGE, 0, False)] * 14), OUT_OF_SHIELD)
    [leak] = facts["plan"]["leaks"]
    assert (leak["move"], leak["instead"]["name"]) == ("roll away", "spot dodge")
    assert leak["instead"]["gain"] == pytest.approx(15)
    assert leak["cost"] == pytest.approx(15 * (14 - 0.1 * 28), rel=0.02)
    assert leak["advice"].startswith("Instead: spot dodge")
    # The same rolls are a habit and could be a read, but they are told once.
    assert not facts["plan"]["reads"]
    assert all(habit["planned"] for habit in facts["habits"] if habit["move"] == "roll away")


def test_an_option_that_goes_no_worse_than_the_others_is_a_read_and_no_leak(coached):
    turns = [(state, 0, is_hit) for state in (ROLL, SPOT_DODGE) for is_hit in (True, False)]
    plan = coached(out_of_shield(*turns * 8), OUT_OF_SHIELD)["plan"]
    [read] = plan["reads"]
    assert (plan["leaks"], read["move"]) == ([], "roll away")
    assert read["answers"] == [{"name": "jab", "by": ["Marth"], "count": 8}]


def test_a_habit_that_nobody_has_punished_is_no_read(coached):
    facts = coached(out_of_shield(*[(ROLL, 0, False), (SPOT_DODGE, 0, False)] * 16), OUT_OF_SHIELD)
    assert "roll away" in [habit["move"] for habit in facts["habits"]]
    assert facts["plan"]["reads"] == facts["plan"]["leaks"] == []


def test_too_few_uses_for_a_read_are_an_early_sign(coached):
    turns = [(state, 0, is_hit) for state in (ROLL, SPOT_DODGE) for is_hit in (True, False)]
    facts = coached(out_of_shield(*turns * 4), OUT_OF_SHIELD)
    assert facts["plan"]["reads"] == []
    assert [read["move"] for read in facts["plan"]["early_reads"]] == ["roll away"]
    assert "Early sign" in report_page(facts | {"filters": []}, {})


def test_options_are_compared_in_like_spots(coached):
    """Close to Bob, anything gets hit. Ann only happens to roll when she is there."""
    close, afar = [(ROLL, 35, True)] * 6, [(SPOT_DODGE, -40, False)] * 6
    actors = out_of_shield(*[*close, (SPOT_DODGE, 35, True), *afar, (ROLL, -40, False)] * 3)
    distance = [SPEC.detailed.features[at].name for at in SPEC.detailed.base].index("distance")
    leaves = np.where(np.arange(64) == 0, -15.0, 0)[np.newaxis]
    values = ValueModel(0, {}, np.full((6, 1), distance), np.full((6, 1), 2000), leaves)
    assert coached(actors, OUT_OF_SHIELD)["plan"]["leaks"]
    assert not coached(actors, OUT_OF_SHIELD, values)["plan"]["leaks"]


def test_values_are_learned_from_what_followed_and_survive_being_stored():
    random, names = (
        np.random.default_rng(0),
        [SPEC.detailed.features[at].name for at in SPEC.detailed.base],
    )

    def sample():
        spots = random.integers(0, 40, (len(names), 2000), np.int32)
        truth = (
            10.0 * (spots[names.index("move")] % 2) * (spots[names.index("distance")] < 20) - 2.5
        )
        return Sample(spots, truth + random.normal(0, 5, 2000), 0 * truth, 480, 4), truth

    model = ValueModel.fit(SPEC, [sample()[0] for _ in range(6)])
    unseen, truth = sample()
    expected = ValueModel.from_plain(model.as_plain()).expected(unseen.features)
    assert (model.life, expected.tolist()) == (60, model.expected(unseen.features).tolist())
    assert ((expected - truth) ** 2).mean() < 0.2 * truth.var()


@pytest.mark.parametrize(("typical", "leaks"), [(0.1, ["missed tech"]), (0.5, [])])
def test_a_mistake_is_a_leak_only_if_it_is_made_more_than_is_typical(coached, typical, leaks):
    ann = Actor()
    for state in (MISSED_TECH, TECH) * 20:
        ann.do(FALL, 9).do(state, 26).do(STAND, 30)
    norm = Norm(9, 200, {"missed tech": typical, "tech in place": 1 - typical})
    found = coached([ann], {"when knocked down": norm})["plan"]["leaks"]
    assert [leak["move"] for leak in found] == leaks
    for leak in found:
        assert (leak["instead"]["name"], leak["cost"]) == ("tech in place", None)
        assert "before landing" in leak["advice"]


@pytest.fixture
def report(write, heard):
    def scout(*games):
        files = [write(f"{n}.slp", scene(*actors, seed=n)) for n, actors in enumerate(games)]
        return sparring.scout(files, "Ann", listener=heard)

    return scout


def test_what_a_player_always_does_leads(report):
    ann = Actor()
    for buttons in [0x800] * 172 + [0]:
        ann.do(JUMP, 3, buttons=buttons).do(RISE, 9).do(STAND, 3)
    leak = report([ann])["plan"]["leaks"][0]
    assert (leak["move"], leak["count"], leak["chances"]) == ("full hop", 172, 173)
    assert leak["instead"]["name"] == "short hop"
    assert leak["instead"]["typical"] > 0.2


def test_a_shield_drop_is_counted_only_where_it_was_possible(report):
    def platform_panel(drops):
        ann = Actor()
        for y, state in [(0, ROLL)] * 9 + [(27, DROP)] * drops + [(27, SPOT_DODGE)] * (20 - drops):
            ann.do(STAND, 9, y=y).do(SHIELD, 9).do(state, 9)
        facts = report([ann])
        [panel] = [each for each in facts["techniques"] if each["title"].endswith("a platform")]
        return panel["options"][0], [leak["headline"] for leak in facts["plan"]["leaks"]]

    option, _ = platform_panel(15)
    assert (option["name"], option["rate"]) == ("shield drop", 0.75)
    assert platform_panel(0)[1][0].startswith("Out of shield on a platform")


def edge_guarded():
    """Ann's nair is jabbed, and she is shined long after, as she recovers. Then she dies late."""
    ann, bob = Actor(), Actor(FOX, "BB#2", "Bob", 40)
    for stocks, percent in zip((3, 2, 1, 0), (38, 38, 38, 150), strict=True):
        ann.do(STAND, 60, percent=0, x=0, y=0).do(NAIR, 20).do(LAUNCHED, 40, percent=30, x=130)
        ann.do(FALL, 200).do(FIRE_FOX, 40).do(LAUNCHED, 30, percent=percent, y=-90)
        ann.do(DEAD, 30, stocks=stocks)
        bob.do(STAND, 75).do(JAB, 15).do(STAND, 265).do(SHINE, 15).do(STAND, 50)
    return ann, bob


def test_early_deaths_to_one_move_lead_and_each_says_what_led_there(report):
    facts = report(*(edge_guarded() for _ in range(3)))
    leak = facts["plan"]["leaks"][0]
    assert leak["headline"] == "9 deaths to shine at about 38%"
    assert "9 followed Fire Fox when recovering" in leak["advice"]
    death = facts["deaths"][0]
    assert (death["opened_by"], death["choice"]["move"]) == ("jab", "nair")
    assert death["last_choice"] == {"situation": "when recovering", "move": "Fire Fox"}
    assert death["frames"][0] < death["opening_frame"] == 87 < death["frame"] < death["frames"][1]


def test_di_on_a_throw_is_judged_by_the_throw_whose_damage_is_no_punish(report):
    ann, bob = Actor(x=30), foe()
    for turn in range(8):
        ann.do(STAND, 7, percent=0).do(HELD, 9).do(HELD, 19, percent=3).do(THROWN, 9)
        ann.do(LAUNCHED, 1, hitstun=30).do(LAUNCHED, 30, since=1, percent=7, hitstun=29)
        bob.do(GRAB, 7).do(HOLD, 5).do(PUMMEL, 20).do(UP_THROW, 30).do(STAND, 113)
        ann.do(STAND, 100)
        assert len(ann.rows) == len(bob.rows), turn
    scout = Scout(SPEC)
    facts = report([ann, bob])
    [panel] = [each for each in facts["techniques"] if each["title"].startswith("DI")]
    assert [(o["count"], o["punished"]["count"]) for o in panel["options"]] == [(8, 0)]
    game = scout.study(sparring.read(facts["results"]["games"][0]["file"]), 1)
    table = Dossier(scout, "", "fox", [game]).table
    taught = [table.known.words(key) for key in table.keys if table.known.is_teachable(key)]
    assert [words for words in taught if words.startswith("DI")] == ["DI when hit by up-throw"]


def test_it_says_when_a_character_has_too_little_typical_play(report):
    warnings = (" ".join(report([Actor(who).do(JAB, 9)])["warnings"]) for who in (SHEIK, FOX))
    assert ["too little typical play of Sheik" in each for each in warnings] == [True, False]


def test_always_taking_the_best_option_is_no_leak(report):
    ann = Actor()
    for _ in range(30):
        ann.do(STAND, 9, y=27).do(SHIELD, 9).do(DROP, 9)
    assert "shield drop" not in [leak["move"] for leak in report([ann])["plan"]["leaks"]]


def test_the_shipped_values_fit_the_profiles_features(melee):
    scout = Scout(SPEC, typical_for(None, SPEC.profile).values)
    games = map(sparring.read, sorted(melee.glob("games/b/*"))[::40])
    samples = [sample for game in games for sample in scout.samples(game, game.fighters[0].port)]
    assert r_squared(scout.values, samples) > 0.25
