from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sparring
from helpers import logs, replays
from sparring import SparringError
from sparring.corpus import corpus
from sparring.situations.observer import Observer


@settings(max_examples=8)
@given(st.permutations(range(4)), st.integers(1, 3), st.sampled_from(["habits", "classic"]))
def test_together_one_by_one_and_merged_are_the_same_ghost(games, saved, order, split, method):
    shuffled = [games[index] for index in order]
    together = saved(sparring.learn(games, "AB#1", method=method, workers=1))
    assert saved(sparring.learn(shuffled, "ab#1", method=method, workers=3)) == together

    ghost = sparring.learn(shuffled[0], "AB#1", method=method)
    for game in shuffled[1:]:
        ghost = sparring.learn(game, into=ghost)
    assert saved(ghost) == together

    parts = [sparring.learn(p, "AB#1", method=method) for p in (shuffled[:split], shuffled[split:])]
    assert saved(sparring.merge(parts)) == together != saved(parts[0])


def test_a_job_too_large_to_keep_in_memory_gives_the_same_ghost(games, ghost, saved, monkeypatch):
    monkeypatch.setattr(corpus, "_KEPT_ROWS", 0)
    assert saved(sparring.learn(games[:3], "AB#1", play="none")) == saved(ghost)


def test_learning_a_game_twice_changes_nothing(games, ghost, write, saved, heard):
    copy = write("copy.slp", games[0].read_bytes())
    assert saved(sparring.learn([*games[:3], copy], "AB#1", play="none")) == saved(ghost)
    assert saved(sparring.learn(copy, into=ghost, listener=heard)) == saved(ghost)
    assert heard.notes[-1] == "skipped 1 file: 1 already learned"


def test_a_game_learned_while_being_written_is_finished_later(games, write, saved, heard):
    content = games[0].read_bytes()
    early = sparring.learn(
        write("a.slp", content[: len(content) * 9 // 10]), "AB#1", listener=heard
    )
    whole = sparring.learn(games[0], "AB#1")
    assert early.decisions < whole.decisions
    assert saved(sparring.learn(games[0], into=early)) == saved(whole)


def test_a_ghost_prefers_its_owner_to_a_stranger(ghost, games, write):
    stranger = write("a.slp", replays.match(9, favourites=(replays.GRAB, replays.JUMP)))
    owner, other = sparring.evaluate(ghost, games[3]), sparring.evaluate(ghost, stranger)
    assert owner.bits < owner.baselines["base"].bits
    assert owner.bits < 2.3 < other.bits  # four moves at random are 2 bits


def test_a_character_that_the_base_never_saw_is_learned(write):
    games = [write(f"{n}.slp", replays.match(n, character=replays.SANDBAG)) for n in range(2)]
    result = sparring.evaluate(sparring.learn(games[0], "AB#1"), games[1])
    assert result.character == "sandbag"
    assert result.bits < 2.5 < result.baselines["base"].bits


def test_a_move_that_the_base_never_saw_is_learned(log_base, write):
    games = [write(f"{n}.txt", logs.spaced_play(n, near=logs.KICK)) for n in range(2)]
    result = sparring.evaluate(sparring.learn(games[0], "p1", base=log_base), games[1])
    assert result.baselines["base"].top1 < 0.7
    assert result.top1 > 0.95


def test_a_game_with_no_base_gets_one_from_both_fighters(log_games, heard):
    ghost = sparring.learn(log_games[0], "p1", game=logs.PROFILE, listener=heard)
    assert "no base ships" in heard.notes[0]
    assert (ghost.decisions, ghost.base.decisions) == (60, 120)
    assert sparring.evaluate(ghost, log_games[1]).top1 > 0.95


def test_base_none_leaves_out_the_shipped_base(games):
    ghost = sparring.learn(games[0], "AB#1", base="none")
    assert ghost.base.games == (sparring.read(games[0]).fingerprint,)
    assert sparring.learn(games[1], into=ghost, base="none").base is ghost.base


def test_a_base_depends_on_its_seed_but_not_on_workers_or_order(log_games, log_base, saved):
    again = sparring.train_base(log_games[1::-1], game=logs.PROFILE, workers=1)
    other = sparring.train_base(log_games[:2], game=logs.PROFILE, seed=1, workers=3)
    assert saved(again) == saved(log_base) != saved(other)


def test_evaluate_warns_of_games_that_the_ghost_or_its_base_has_seen(log_games, log_base, heard):
    ghost = sparring.learn(log_games[2], "p1", base=log_base)
    assert sparring.evaluate(ghost, log_games[3], listener=heard).games == 1
    assert not heard.warnings
    result = sparring.evaluate(ghost, log_games, listener=heard)
    assert (result.seen_by_ghost, result.seen_by_base) == (1, 2)
    assert "the ghost has seen 1 of 4" in heard.warnings[0]
    assert "base has seen 2 of 4" in heard.warnings[1]


def test_evaluate_agrees_with_the_decisions_one_by_one(ghost, games):
    result = sparring.evaluate(ghost, games[3])
    rows = list(sparring.decisions(games[3], ghost=ghost))
    assert result.top1 == np.mean([row.predicted == row.move for row in rows])
    assert result.bits == pytest.approx(-np.log2([row.probability for row in rows]).mean())
    for row in rows[:5]:
        assert ghost.probabilities(row.situation)[row.move] == row.probability


def test_choices_follow_the_probabilities_and_the_seed(ghost, games):
    situation = next(sparring.decisions(games[3], "AB#1")).situation

    def draws(seed, count):
        random = sparring.Random(seed)
        return [ghost.choose(situation, random) for _ in range(count)]

    assert draws(1, 30) == draws(1, 30) != draws(2, 30)
    shares = Counter(draws(3, 2000))
    for move, probability in ghost.probabilities(situation).items():
        assert shares[move] / 2000 == pytest.approx(probability, abs=0.04)


def test_with_a_fitted_base_a_ghost_does_not_turn_into_its_opponent(log_games):
    ghost = sparring.learn(log_games[:3], "p1", game=logs.PROFILE)
    theirs = Observer(ghost.profile).decisions(sparring.read(log_games[3], game=logs.PROFILE), 2)
    weights = ghost.weights(theirs.situations)
    never_made = weights[:, ghost.cases.move_counts == 0].sum(axis=1) / weights.sum(axis=1)
    assert never_made.mean() < 0.2


def test_ghosts_that_cannot_be_merged_say_why(games, ghost, log_games, log_base):
    other_base = sparring.learn(log_games[1:3], "p1", game=logs.PROFILE)
    for pair, reason in [
        ((ghost, sparring.learn(games[2:], "AB#1")), "share a game"),
        ((ghost, sparring.learn(games[3], "p2")), "different characters"),
        ((ghost, sparring.learn(games[3], "p1", method="classic")), "classic"),
        ((ghost, other_base), "different games"),
        ((sparring.learn(log_games[3], "p1", base=log_base), other_base), "different bases"),
    ]:
        with pytest.raises(SparringError, match=f"ghost 1 and ghost 2 .*{reason}"):
            sparring.merge(pair)


@pytest.mark.parametrize(
    "change",
    [{"method": "classic"}, {"play": "policy"}, {"character": "marth"}, {"game": logs.PROFILE}],
)
def test_into_keeps_what_the_ghost_is(games, ghost, change):
    with pytest.raises(SparringError, match="keeps the ghost's own"):
        sparring.learn(games[3], into=ghost, **change)


def test_a_ghost_of_another_game_is_refused(games, log_games):
    ghost = sparring.learn(log_games[0], "p1", game=logs.PROFILE, method="classic")
    with pytest.raises(SparringError, match="no recording is of the game battle_log"):
        sparring.evaluate(ghost, games)


def test_a_ghost_from_a_case_file_is_not_merged_with_itself(ghost, tmp_path):
    sparring.save(ghost, tmp_path / "a.ghost")
    sparring.convert(tmp_path / "a.ghost", tmp_path / "a.cases")
    sparring.convert(tmp_path / "a.cases", tmp_path / "b.ghost", game="melee")
    with pytest.raises(SparringError, match="the same cases"):
        sparring.merge([tmp_path / "b.ghost"] * 2)
