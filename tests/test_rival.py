"""The rival, against the slides' own figures and against players who repeat themselves."""

import json
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparring
from sparring.core.random import Random
from sparring.rival.knowledge import load_knowledge
from sparring.rival.matrix import MatrixOfSets, discounted
from sparring.rival.ngrams import CERTAIN, NgramTree
from sparring.rival.tactics import REPERTOIRE, parse_tactics
from support import needs
from support.agents import Loop, pads_of, run_for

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
    assert round(tree.threat("ab", "high_weak") / CERTAIN, 6) == 0.340179
    assert tree.threat("ab", "medium_strong") / CERTAIN == 0.0625


def test_the_discount_reaches_zero_from_either_side():
    assert list(discounted(-8, 50)) == [-8, -4, -2, -1]
    assert list(discounted(8, 50)) == [8, 4, 2, 1]


def test_choice_is_exactly_in_proportion_and_points_stay_positive():
    class Counting(Random):
        def next(self):
            self.state += 1
            return self.state

    initial, place, random = {"a": 1, "b": 2, "c": 9}, ("near", "any"), Counting(0)
    matrix = (
        MatrixOfSets().adjusted(place, initial, "c", -50, 100).adjusted(place, initial, "b", 500, 4)
    )
    assert Counter(matrix.produce(place, initial, random) for _ in range(60)) == {
        "a": 10,
        "b": 40,
        "c": 10,
    }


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


def guarded_share(rival, trick, seeds):
    impacts = Counter()
    for seed in seeds:
        match = sparring.Match(
            sparring.AlphaFighter("kite", "anvil"), (rival, Loop(trick, 1500)), seed
        )
        impacts.update(match.play().fighter(1).columns["impact"].tolist())
    return impacts[2] / (impacts[1] + impacts[2])


def test_a_trick_stops_working_and_so_does_the_next():
    rival, frozen = sparring.agent("rival"), sparring.agent("rival")
    frozen.frozen = True
    assert guarded_share(frozen, SWEEPS, range(2)) == 0
    assert frozen.knowledge == sparring.agent("rival").knowledge
    assert guarded_share(rival, SWEEPS, range(3)) > 0.3
    assert rival.expected_attack == "low_strong"
    guarded_share(rival, OVERHEADS, range(1))
    assert rival.expected_attack == "medium_strong"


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


def test_it_remembers_between_runs_unless_frozen_or_reset(run, rushdown):
    def rounds():
        return json.loads(run("inspect", "a.rival", "--json").out)["rounds"]

    run("rival", "-o", "a.rival")
    run("fight", "a.rival", "persona:zoner", "--frozen")
    assert rounds() == 0
    run("fight", "a.rival", "persona:zoner")
    assert rounds() in (2, 3)
    sparring.save(rushdown, "a.ghost")
    run("rival", "-o", "a.rival", "--ghost", "a.ghost")
    known = load_knowledge("a.rival").player_attacks.children[()]
    assert known["high_weak"] > known.get("low_strong", 0)
    run("rival", "-o", "a.rival")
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
