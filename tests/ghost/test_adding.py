"""A ghost learns only its owner's games, and each of them once."""

from dataclasses import replace

import numpy as np
import pytest

import sparring
from helpers import logs, replays
from sparring.formats.match_file import save_match
from sparring.ghost.files.ghost_file import flat_bytes
from sparring.profiles.loader import load_profile
from sparring.situations.causes import causes_in
from sparring.situations.observer import Observer
from sparring.support.listener import Silence

CLASSIC = {"game": logs.PROFILE, "method": "classic"}


def start_of(text, frames):
    return "".join(text.splitlines(keepends=True)[: 3 * frames])


def same_learning(a, b):
    return a.games == b.games and all(map(np.array_equal, a.cases.tally, b.cases.tally))


@pytest.mark.parametrize("frames", [70, 500])
def test_a_log_that_has_grown_replaces_its_start(write, log_games, heard, frames):
    short, long = write("short.txt", start_of(log_games[0].read_text(), frames)), log_games[0]
    start, whole = (sparring.learn(log, "p1", **CLASSIC) for log in (short, long))
    assert 0 < start.decisions < whole.decisions
    assert same_learning(sparring.learn(long, into=start), whole)
    assert same_learning(sparring.learn(short, into=whole, listener=heard), whole)
    assert same_learning(sparring.learn([short, long], "p1", listener=heard, **CLASSIC), whole)
    sparring.save(start, path := write("a.ghost", ""))
    sparring.save(whole, path)
    with pytest.raises(sparring.FileError, match="1 game that the new ghost lacks"):
        sparring.save(start, path)
    with pytest.raises(sparring.SparringError, match="share a game"):
        sparring.merge([start, whole])


def test_logs_that_only_begin_alike_both_count(write, log_games):
    texts = [log.read_text() for log in log_games[:2]]
    other = start_of(texts[0], 200) + start_of(texts[1], 400)[len(start_of(texts[1], 200)) :]
    ghost = sparring.learn(log_games[0], "p1", **CLASSIC)
    assert len(sparring.learn(write("other.txt", other), into=ghost).games) == 2


def test_a_replay_first_learned_in_its_opening_seconds_counts_once(write, games, heard, tmp_path):
    content = games[0].read_bytes()
    cut = write("cut.slp", content[: len(content) // 3])
    assert len(sparring.read(cut, listener=heard)) < 1200
    start = sparring.learn(cut, "AB#1", method="classic", listener=heard)
    assert same_learning(
        sparring.learn(games[0], into=start), sparring.learn(games[0], "AB#1", method="classic")
    )
    for paths in ([cut, games[1]], games[0]):
        sparring.learn_everyone(paths, tmp_path / "all", method="classic", listener=heard)
    grown = sparring.load_ghost(next(tmp_path.glob("all/ab-1-*")))
    assert same_learning(grown, sparring.learn(games[:2], "AB#1", method="classic"))


def test_another_person_is_not_blended_in(ghost, games, log_games, write):
    logged = sparring.learn(log_games[0], "p1", **CLASSIC)
    stranger = write("stranger.slp", replays.match(9).replace(b"AB", b"ZZ"))
    for into, path, who in ((logged, log_games[1], "p2"), (ghost, stranger, "p1")):
        with pytest.raises(sparring.SparringError, match=r"someone else.*merge.*--force"):
            sparring.learn(path, who, into=into)
        assert len(sparring.learn(path, who, into=into, force=True).games) == len(into.games) + 1
    assert sparring.learn(games[3], "p1", into=ghost).player == ("AB#1",)
    assert sparring.learn(stranger, ["AB#1", "ZZ#1"], into=ghost).player == ("AB#1", "ZZ#1")


def test_an_anonymous_ghost_needs_a_player_and_stays_anonymous(ghost, games):
    anonymous = replace(ghost, player=())
    with pytest.raises(sparring.SparringError, match="name its owner with --player"):
        sparring.learn(games, into=anonymous)
    grown = sparring.learn(games[3], "AB#1", into=anonymous)
    assert (grown.player, len(grown.games)) == ((), 4)


def test_a_kit_names_nobody_unless_asked(ghost, tmp_path):
    assert b"AB#1" in flat_bytes(ghost)
    sparring.export(ghost, tmp_path, binding="lua")
    assert not any(b"AB#1" in file.read_bytes() for file in tmp_path.iterdir())
    sparring.export(ghost, tmp_path, names=True)
    assert sparring.load_ghost(tmp_path / "ghost.flat").player == ("AB#1",)


def test_everyone_keeps_a_policy_that_was_fitted(matches, tmp_path, monkeypatch):
    fitted = []
    monkeypatch.setattr("sparring.api.everyone.fitted", lambda ghost: fitted.append(1) or ghost)
    for play in ("policy", None):
        files = sparring.learn_everyone(matches[0], tmp_path, play=play)
    assert len(fitted) == 2 * len(files) > 0


@pytest.mark.parametrize("shift", [400, None], ids=["at other times", "never"])
def test_a_pad_that_does_not_cause_the_moves_is_refused(matches, tmp_path, shift, heard):
    for match in map(sparring.read, matches):
        own, foe = match.fighters
        pad = np.roll(own.inputs["pad"], shift) if shift else 0 * own.inputs["pad"]
        fighters = replace(own, inputs={"pad": pad}), foe
        save_match(replace(match, fighters=fighters), tmp_path / f"{match.fingerprint}.match")
    with pytest.raises(sparring.SparringError, match=r"does not cause their moves.*--play none"):
        sparring.learn(tmp_path, "p1")
    assert sparring.agent(sparring.learn(tmp_path, "p1", play="none"))
    files = sparring.learn_everyone(tmp_path, tmp_path / ".all", listener=heard)
    plays = {ghost.player[0]: ghost.play for ghost in map(sparring.load_ghost, files)}
    assert (plays["rushdown"], plays["zoner"]) == ("none", "policy")
    assert "rushdown's logged pad does not cause their moves" in heard.warnings[0]


def test_no_personas_pad_is_doubted():
    observer = Observer(load_profile("alpha_fighter"))
    for name in ("zoner", "grappler", "masher"):
        agents = sparring.agent(f"persona:{name}"), sparring.agent("persona:turtle")
        causes = causes_in(observer, sparring.Match(sparring.AlphaFighter(), agents, 1).play(), 1)
        assert causes.pressed[-1] == causes.attacks > 20
        assert not causes.are_elsewhere


def as_released(ghost):
    """Its games as version 2 lists them."""
    return replace(ghost, games=tuple(g.model_copy(update={"opening": ""}) for g in ghost.games))


def test_an_older_ghost_counts_a_grown_log_or_replay_once(write, log_games, games, heard):
    content = games[0].read_bytes()
    for short, long, options in (
        (write("short.txt", start_of(log_games[0].read_text(), 500)), log_games[0], CLASSIC),
        (write("cut.slp", content[: len(content) // 3]), games[0], {"method": "classic"}),
    ):
        start, whole = (sparring.learn(f, "p1", listener=heard, **options) for f in (short, long))
        sparring.save(as_released(start), file := write("old.ghost", ""))
        sparring.save(sparring.learn(long, into=file), file)
        assert same_learning(sparring.load_ghost(file), whole)


def test_everyone_adds_only_the_rest_of_a_replay_to_an_older_ghost(write, games, heard, tmp_path):
    content, folder = games[0].read_bytes(), tmp_path / "all"
    cut = write("cut.slp", content[: len(content) // 3])
    sparring.learn_everyone([cut, games[1]], folder, method="classic", listener=heard)
    file = next(folder.glob("ab-1-*"))
    sparring.save(as_released(sparring.load_ghost(file)), file)
    sparring.learn_everyone(games[0], folder, method="classic", listener=heard)
    grown, whole = sparring.load_ghost(file), sparring.learn(games[:2], "AB#1", method="classic")
    assert same_learning(as_released(grown), as_released(whole))


@pytest.mark.parametrize("frames", [450, 900])
def test_an_older_ghost_knows_each_match_of_a_log_that_it_took_for_one(write, frames):
    rows = [
        f"{n // 300},{n % 300},{port},{10 * ((n * n // 9973 + port) % 2)},{port * 50 + n % 7},0\n"
        for n in range(900)
        for port in (1, 2)
    ]
    short, long = (
        write(f"{name}.csv", "match,frame,port,state,x,y\n" + "".join(rows[: 2 * count]))
        for name, count in (("short", frames), ("long", 900))
    )
    options = {"game": "sf2_turbo_snes", "method": "classic", "listener": Silence()}
    start, whole = (sparring.learn(log, "p1", **options) for log in (short, long))
    log = sparring.read(short, game="sf2_turbo_snes")
    facts = {"fingerprint": log.fingerprint, "frames": len(log), "decisions": start.decisions}
    older = as_released(replace(start, games=(start.games[0].model_copy(update=facts),)))
    assert len(whole.games) == 3
    assert same_learning(sparring.learn(long, into=older, listener=Silence()), whole)
