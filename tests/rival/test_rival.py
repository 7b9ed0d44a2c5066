"""The rival, against the slides' own figures and against players who repeat themselves."""

import json
import shutil
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from benchmarks.rival.cheese import Cheese
from benchmarks.rival.cheeses import FOUND, KNOCKDOWNS
from benchmarks.rival.series import wins
from hypothesis import given
from hypothesis import strategies as st

import sparring
from helpers import needs
from helpers.agents import Loop, inputs, pads_of, run_for
from sparring.agents.contender import AgentOptions, make_contender
from sparring.game.agent import BACK, DOWN, FORWARD, turned
from sparring.game.container import read_container
from sparring.rival.agent import Rival
from sparring.rival.knowledge import Knowledge, load_knowledge, save_knowledge
from sparring.rival.matrix import MatrixOfSets, discounted
from sparring.rival.ngrams import CERTAIN, NgramTree
from sparring.rival.rewards import HURTS, IS_HURT, cautious
from sparring.rival.senses import Senses
from sparring.rival.tactics import REPERTOIRE, parse_tactics
from sparring.rival.wording import what_it_does
from sparring.support.text import in_words
from sparring.view.settings import Settings

FIXTURES = Path(__file__).parents[1] / "fixtures"
SWEEPS, OVERHEADS = "2s 5*52", "6s 5*52"
SLIDES = (
    "- BEGIN_TACTIC A 0(regular) 1(init points)\n - MoveWithinRange "
    "1(kicking)\n - Attack\n - END_TACTIC\n"
)


def test_the_overlay_slides_predictions():
    tree = NgramTree({
        (): {"high_weak": 7, "medium_strong": 10, "others": 15},
        ("b",): {"high_weak": 4, "others": 3},
        ("a", "b"): {"high_weak": 1, "others": 3},
    })  # fmt: skip
    assert round(tree.threats("ab")["high_weak"] / CERTAIN, 6) == 0.340179
    assert tree.threats("ab")["medium_strong"] / CERTAIN == 0.0625


def test_the_discount_reaches_zero_from_either_side():
    assert list(discounted(-8, 50)) == [-8, -4, -2, -1]
    assert list(discounted(8, 50)) == [8, 4, 2, 1]


SET = (("near", "any"),)


def after_tries(matrix, name, payoff, count):
    for _ in range(count):
        matrix = matrix.tried(SET, name).adjusted(SET, name, payoff)
    return matrix


def test_points_begin_as_written_and_then_follow_the_mean_payoff():
    initial = {"a": 1, "b": 20, "c": 90}
    assert MatrixOfSets().points(SET, initial) == initial
    matrix = after_tries(after_tries(MatrixOfSets(), "c", 10, 200), "a", 80, 6)
    points = matrix.points(SET, initial)
    assert points["a"] > 10 * points["c"] > 0, "however much more c has earned in all"


def test_a_tactic_that_failed_is_tried_again_when_the_favourite_only_loses_slowly():
    initial = {"guard": 20, "jump": 20}
    matrix = after_tries(after_tries(MatrixOfSets(), "jump", -125, 2), "guard", -20, 10)
    assert matrix.points(SET, initial)["jump"] < 100
    assert after_tries(matrix, "guard", -20, 600).points(SET, initial)["jump"] > 500


def test_a_lead_stops_the_exploring_and_makes_a_trade_of_blows_a_loss():
    initial = {"guard": 20, "jump": 20}
    matrix = after_tries(MatrixOfSets(), "guard", 10, 10)
    assert matrix.points(SET, initial, explores=False)["guard"] == 1000
    assert matrix.points(SET, initial)["guard"] < 100
    own = Senses(sparring.agent("rival").profile).body(sparring.AlphaFighter().observe().own)
    heavy, light = 2 * HURTS, IS_HURT // 2
    assert heavy + light > 0 > cautious(heavy, own, False) + cautious(light, own, False)


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("MoveWithinRange 2\nBlock 1\nDo throw", "walks into jumping range, guards and throws"),
        ("AwaitRise", "tries “my trick”"),
    ],
)
def test_a_tactic_is_told_by_its_steps(steps, words):
    (tactic,) = parse_tactics(f"BEGIN_TACTIC My_Trick 0 1\n{steps}\nEND_TACTIC", "a", ("throw",))
    assert what_it_does(tactic) == words


def test_both_examples_load_as_the_slides_print_them():
    slides = next(needs.shared("papers").glob("001_*")).read_text(encoding="utf-8")
    printed = slides[slides.index("- **Ex 1") : slides.rindex("END_TACTIC")] + "END_TACTIC"
    first, second = parse_tactics(printed, "slides", ())
    assert (first.kind, first.points, *map(str, first.steps)) == (
        "regular",
        1,
        "MoveWithinRange 1",
        "Attack",
    )
    assert (second.kind, second.points, *map(str, second.steps)) == (
        "counter",
        1,
        "Block 2",
        "Attack",
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Attack", "Atack", "line 3: bad tactics .*did you mean 'Attack'"),
        ("1(kicking)", "", "line 2: .*MoveWithinRange takes band"),
        ("1(kicking)", "7", "line 2: .*the range is"),
        ("1(init", "0(init", "line 1: .*points are"),
        ("- END_TACTIC", "", "line 1: .*no END_TACTIC"),
        ("Attack", "When jump", "line 3: .*regular tactic's cues"),
        ("Attack", "Do uppercut", "line 3: .*no move"),
    ],
)
def test_a_mistake_is_reported_with_its_line(write, tmp_path, old, new, message):
    with pytest.raises(sparring.FileError, match=message):
        sparring.make_rival(tmp_path / "a.rival", tactics=write("a.txt", SLIDES.replace(old, new)))


@given(st.integers(0, 1500), st.integers(0, 30), st.text(max_size=5))
def test_any_change_to_the_repertoire_loads_or_is_refused(start, length, inserted):
    text = REPERTOIRE.read_text(encoding="utf-8")
    try:
        tactics = parse_tactics(text[:start] + inserted + text[start + length :], "a", ("throw",))
    except sparring.FileError as error:
        refusal = error
    else:
        assert all(tactic.steps and tactic.points > 0 for tactic in tactics)
        return
    assert refusal.place.startswith("line")


def test_a_users_step_and_tactics_are_played_and_kept(write, tmp_path):
    sparring.register_step("Duck", lambda now, seconds: 8 if now.seconds < seconds else None)
    sparring.make_rival(
        tmp_path / "a.rival", tactics=write("a.txt", "BEGIN_TACTIC A 0 1\nDuck 9\nEND_TACTIC")
    )
    match = sparring.Match(
        sparring.AlphaFighter(), (sparring.agent(tmp_path / "a.rival"), Loop()), 0
    )
    assert set(pads_of(run_for(match, 400))[0][100:]) == {8}


def damage_for_each_attack(rival, trick, seeds):
    damage = attacks = 0
    for seed in seeds:
        match = sparring.Match(
            sparring.AlphaFighter("kite", "anvil"), (rival, Loop(trick, 1500)), seed
        )
        own, other = (fighter.columns for fighter in match.play().fighters)
        damage += own["damage"].sum()
        attacks += np.count_nonzero(np.diff(np.isin(other["state"], (18, 20)).astype(int)) > 0)
    return damage / attacks


def test_a_trick_stops_working_and_so_does_the_next():
    rival, frozen = sparring.agent("rival"), sparring.agent("rival")
    frozen.frozen = True
    for trick, attack in ((SWEEPS, "low_strong"), (OVERHEADS, "medium_strong")):
        damage_for_each_attack(rival, trick, [0])
        learned = damage_for_each_attack(rival, trick, [1, 2])
        assert learned < damage_for_each_attack(frozen, trick, [1, 2]) / 2
        assert any(in_words(attack) in found.habit for found in rival.findings())
    assert frozen.knowledge == sparring.agent("rival").knowledge


class FireAndRam(Loop):
    """Throws projectiles from afar and anti-airs up close, by what it saw 12 frames ago."""

    def reset(self, seed):
        self._gaps, self._todo = [9000] * 12, []

    def act(self, frame):
        own = frame.own
        self._gaps = [*self._gaps[1:], abs(own["x"] - frame.opponent["x"])]
        if not self._todo and own["busy_for"] < 6:
            self._todo = inputs("6*2 2*2 3s*2 5*4" if self._gaps[0] < 1400 else "2*2 3*2 6w*2 5*4")
        return turned(self._todo.pop(0), own["facing"]) if self._todo else 0


def test_it_finds_its_way_past_projectiles_and_anti_airs_and_says_what_it_noticed():
    rival = sparring.agent("rival")
    assert rival.findings() == []
    games = (sparring.AlphaFighter("kite", "kite") for _ in range(5))
    winners = [
        sparring.Match(game, (rival, FireAndRam()), seed).play().winner
        for seed, game in enumerate(games)
    ]
    assert winners[2:] == [1, 1, 1]
    assert 60 <= rival.knowledge.durations["anti_air"] <= 68, "a leap of 40 frames, and a landing"
    assert any("with your projectile" in found.habit for found in rival.findings())
    assert any("with your anti air" in found.habit and found.answer for found in rival.findings())


def test_as_anvil_it_soon_beats_a_zoner_who_jumps_back():
    zoner = make_contender(Cheese(FOUND[6]))
    won = [wins(make_contender("rival@anvil"), zoner, 2, seed) for seed in range(5)]
    assert np.sum(won) >= 8


def test_it_soon_beats_a_player_who_shoots_and_knocks_down_at_random():
    player = make_contender(Cheese(KNOCKDOWNS[2]))
    won = np.array([wins(make_contender("rival"), player, 3, seed) for seed in range(3)])
    assert won.any(axis=1).all()
    assert won.sum() >= 6


@pytest.mark.parametrize("persona", ["novice", "masher"])
def test_the_windows_rival_gives_a_new_player_close_matches(persona):
    rival = make_contender("rival", AgentOptions(difficulty=Settings().difficulty))
    assert 4 <= sum(wins(rival, make_contender(f"persona:{persona}"), 10, 0)) <= 6


def test_it_guards_low_until_a_sweep_is_overdue_and_then_high():
    profile = sparring.agent("rival").profile
    known = Knowledge(
        profile.name,
        "".join(f"BEGIN_TACTIC T{n} {n} 1\nBlock 9\nEND_TACTIC\n" for n in (0, 1)),
        NgramTree({(): {"low_strong": 2, "medium_strong": 8}}),
        durations={"low_strong, start-up": 18, "medium_strong, start-up": 24},
    )
    rival, start = Rival(profile, known), sparring.AlphaFighter().observe().own
    own = {**start, "phase": 1, "state": 0, "x": 0}
    foes = ({**own, "x": 1400, "state": 18 * (number >= 30)} for number in range(60))
    pads = [rival.act(sparring.Frame(n, {1: own, 2: foe})) for n, foe in enumerate(foes)]
    assert (pads[30 + 17], pads[30 + 23]) == (BACK | DOWN, BACK)


def walker():
    """It walks in whatever happens, so it guards only what its steps stop for."""
    tactics = "".join(f"BEGIN_TACTIC T{n} {n} 1\nMoveWithinRange 0\nEND_TACTIC\n" for n in (0, 1))
    profile = sparring.agent("rival").profile
    return Rival(profile, Knowledge(profile.name, tactics), "hard")


def test_it_walks_on_through_a_wind_up_and_guards_a_projectile_too_near_to_be_seen():
    rival, start = walker(), sparring.AlphaFighter().observe().own
    own, pads = {**start, "phase": 1, "state": 0, "x": 0}, []
    for age in (number % 100 - 40 for number in range(300)):
        foe = {**own, "x": 2000, "state": 24 if 0 <= age < 46 else 0}
        if 18 <= age <= 28:  # it lands before its speed can be seen
            foe |= {"projectiles": 1, "projectile_x": 1400 - 90 * (age - 18)}
        pads.append(rival.act(sparring.Frame(len(pads), {1: own, 2: foe})))
    first, _, third = np.reshape(pads, (3, 100))[:, 40:]
    assert first[26] == FORWARD, "it has timed none yet"
    assert (third[22], third[26]) == (FORWARD, BACK | DOWN)


def test_a_miss_does_not_hide_the_attack_that_follows_it():
    rival, start = walker(), sparring.AlphaFighter().observe().own
    own = {**start, "phase": 1, "state": 0, "x": 0}
    for number, state in enumerate([0] * 20 + [17] * 30 + [0] * 3 + [19] * 14):
        rival.act(sparring.Frame(number, {1: own, 2: {**own, "x": 1900, "state": state}}))
    assert [choice.cue for choice in rival.snapshot()[1].logs.tactics].count("attack") == 2


@pytest.mark.parametrize("change", [{"state": 12, "y": 900}, {"x": 900}])
def test_it_sees_the_player_13_frames_late(change):
    def pads(change):
        rival, start = sparring.agent(FIXTURES / "v2.rival"), sparring.AlphaFighter().observe()
        own = {**start.own, "phase": 1, "state": 0, "x": 0}
        foes = ({**own, "x": 2600, **(change if n >= 30 else {})} for n in range(120))
        return [rival.act(sparring.Frame(n, {1: own, 2: foe})) for n, foe in enumerate(foes)]

    assert pads(change) != pads({})
    assert pads(change)[:43] == pads({})[:43]


def test_it_turns_round_in_a_game_that_does_not_turn_it():
    rival, start = sparring.agent("rival"), sparring.AlphaFighter().observe().fighters[1]
    own = {**start, "phase": 1, "state": 0, "x": 0, "facing": 1}
    frames = (sparring.Frame(n, {1: own, 2: {**own, "x": -3000}}) for n in range(60))
    assert set(list(map(rival.act, frames))[20:]) == {1}


def test_a_released_rival_keeps_all_that_it_learned(tmp_path):
    path = Path(shutil.copy(FIXTURES / "v1.rival", tmp_path))
    stored = json.loads(read_container(path, {"rival": 1}).header)
    sparring.agent(path).remember(path)
    kept = json.loads(read_container(path, {"rival": 2}).header)
    assert {key: kept[key] for key in stored} == stored
    rival = sparring.agent(path)
    for model, sets in stored["matrices"].items():
        for index, points in sets:
            matrix = rival.knowledge.matrices[model]
            assert matrix.points([tuple(index)], dict.fromkeys(points, 20)) == points
    sparring.fight(path, "persona:novice")
    assert load_knowledge(path).rounds > stored["rounds"]
    assert load_knowledge(path).matrices["regular"].sets == rival.knowledge.matrices["regular"].sets


def test_a_stored_rival_of_version_2_opens_whole(tmp_path):
    save_knowledge(load_knowledge(FIXTURES / "v2.rival"), tmp_path / "a.rival")
    before, after = (
        json.loads(read_container(path, {"rival": 2}).header)
        for path in (FIXTURES / "v2.rival", tmp_path / "a.rival")
    )
    assert {key: after[key] for key in before} == before
    assert all(before[key] for key in ("tallies", "durations", "attacks_by_occasion"))


def test_two_that_share_a_file_both_teach_it(tmp_path):
    sparring.make_rival(path := tmp_path / "a.rival")
    rivals = sparring.agent(path), sparring.agent(path)
    for rival, trick in zip(rivals, (SWEEPS, OVERHEADS), strict=True):
        sparring.Match(sparring.AlphaFighter(), (rival, Loop(trick, 1500)), 0).play()
    first, second = (rival.knowledge for rival in rivals)
    for rival in (*rivals, *rivals):
        rival.remember(path)
    both = load_knowledge(path)
    assert both.rounds == first.rounds + second.rounds
    assert both.form in (first.form, second.form)
    assert both.form > 0
    for one in (first, second):
        assert one.player_attacks.children[()].items() <= both.player_attacks.children[()].items()
        assert set(one.durations) <= set(both.durations)
    index = "near", "any"
    weights = [k.matrices["regular"].tallies[index][""].weight for k in (first, second, both)]
    assert weights[0] + weights[1] == weights[2]


def test_it_sees_that_an_attack_has_begun_but_not_which():
    def answers(state):
        rival, game = sparring.agent("rival"), sparring.AlphaFighter()
        start = game.observe().fighters
        for number in range(80):
            own = {**start[1], "phase": 1, "state": 0, "x": 0}
            foe = {**own, "x": 1400, "state": state if number >= 30 else 0}
            yield rival.act(sparring.Frame(number, {1: own, 2: foe}))

    assert list(answers(18)) == list(answers(20)) != list(answers(0))
    assert list(islice(answers(18), 40)) == list(islice(answers(0), 40))


@pytest.mark.parametrize(("struck_at", "known_at"), [(40, 53), (None, 83)])
def test_it_knows_an_attack_a_reaction_time_after_that_strikes_or_ends(struck_at, known_at):
    rival, start = sparring.agent("rival"), sparring.AlphaFighter().observe().fighters
    expectations = []
    for number in range(100):
        own = {**start[1], "phase": 1, "state": 6 if number == struck_at else 0, "x": 0}
        foe = {**own, "x": 1400, "state": 18 if 30 <= number < 70 else 0}
        rival.act(sparring.Frame(number, {1: own, 2: foe}))
        expectations.append(rival.expected_attack)
    assert expectations.index("medium_strong") == known_at
    assert rival.knowledge.player_attacks.children[()] == {"medium_strong": 1}


def test_it_remembers_between_runs_unless_frozen_or_reset(run, rushdown, monkeypatch):
    monkeypatch.setattr("sparring.agents.series._PRIMING_MATCHES", 2)

    def rounds():
        return json.loads(run("inspect", "a.rival", "--json").out)["rounds"]

    run("rival", "-o", "a.rival")
    run("fight", "a.rival", "persona:zoner", "--frozen")
    assert rounds() == 0
    run("fight", "a.rival", "persona:zoner")
    assert rounds() in (2, 3)
    sparring.save(rushdown, "a.ghost")
    run("rival", "-o", "a.rival", "--ghost", "a.ghost", "--force")
    known = load_knowledge("a.rival").player_attacks.children[()]
    assert known["high_weak"] > known.get("low_strong", 0)
    run("rival", "-o", "a.rival", "--force")
    assert rounds() == 0


def test_the_overlay_has_all_that_the_slide_has():
    rival = sparring.agent("rival")
    run_for(sparring.Match(sparring.AlphaFighter(), (rival, Loop(SWEEPS, 1500)), 0), 900)
    panels = {panel.title.partition(":")[0]: panel.rows for panel in rival.explain()}
    assert all(panels.values())
    assert len(panels["NPC attack model"]) == 8
    assert not any("jump" in name for name, _ in panels["Threat predictions"])
    assert {"Rival", "Player attack model", "Player actions", "NPC actions", "Tactics log"} < set(
        panels
    )
