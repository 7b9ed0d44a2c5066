"""The scouting report, and the measures of likeness."""

import csv
import io
import json
import os
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

import jinja2
import numpy as np
import pytest
from benchmarks.habits.styles import STYLES
from benchmarks.habits.trial import contender

import sparring
from helpers import logs
from sparring.agents.contender import make_contender
from sparring.agents.series import new_match
from sparring.alpha.state import Action
from sparring.analysis import signals
from sparring.analysis.dossier import Dossier
from sparring.analysis.habits import habits_in
from sparring.analysis.notes import Scout
from sparring.analysis.significance import Counts, find_habits
from sparring.analysis.situations import Situations
from sparring.analysis.typical import shipped_typical
from sparring.profiles.loader import BUILT_IN, load_report_spec
from sparring.report.clips import clip_name, examples_in
from sparring.report.facts import facts_of_games
from sparring.report.template_cache import TemplateCache


def real_games(melee, real_fighters, player):
    return [melee / row["file"] for row in real_fighters if row["player"] == player]


def test_the_papers_worked_example():
    ghost = [16, 16, 16, 32, 32, 32, 64, 64, 64, 64, 128, 128, 256, 256, 256]
    player = [16, 16, 16, 16, 16, 16, 32, 32, 32, 32, 32, 64, 64, 128, 128, 128]
    assert signals.matches(ghost, player) == 3
    assert signals.normalised(ghost) == [16, 32, 64, 128, 256]
    assert signals.similarity_by_time(ghost, player) == 4 / 5
    assert signals.similarity_by_change([2, 2, 2, 16], [10, 10, 0, 16]) == 0.75


def counts_of(used, typical):
    """`used` is by game, situation and option."""
    chances = used.sum(axis=2, keepdims=True)
    squares = (used**2 / np.maximum(chances, 1)).sum(axis=0)
    return Counts(used.sum(0), chances.sum(0) * typical, squares, np.sign(chances).sum(0))


def test_a_planted_habit_is_found_and_chance_is_not():
    random, typical = np.random.default_rng(0), np.full((30, 20), 1 / 20)

    def habits(planted):
        rates = typical.copy()
        rates[7] = (1 - planted) * rates[7] + planted * (np.arange(20) == 3)
        counts = counts_of(random.multinomial(np.full((6, 30), 30), rates), typical)
        return [(found.situation, found.option) for found in find_habits(counts)]

    assert habits(0.3)[0] == (7, 3)
    assert sum(bool(habits(0)) for _ in range(60)) <= 6


def test_a_habit_of_one_game_in_ten_is_not_named():
    used = np.full((10, 1, 10), 4)
    used[9, 0] = 40 * (np.arange(10) == 0)
    assert not find_habits(counts_of(used, np.full(10, 0.1)))


def rates_in(facts):
    """Every rate that a report gives, with the situation and the option that it is of."""
    for habit in (*facts["plan"]["leaks"], *facts["plan"]["reads"], *facts["habits"]):
        yield (habit["situation"], habit["move"]), habit["rate"]
    for panel in facts["techniques"]:
        for option in panel["options"]:
            yield (panel["situation"], option["name"]), option["rate"]
    for row in facts["distances"]["moves"]:
        for band, share in zip(facts["distances"]["bands"], row["shares"], strict=True):
            yield (f"in neutral at {band} range", row["move"]), share


def test_no_shared_player_is_given_two_rates_for_one_thing(melee, real_fighters):
    """From a game each. With SPARRING_EXAMPLES set, it takes all the games."""
    scout, played = Scout(load_report_spec("melee")), defaultdict(list)
    for row in real_fighters:
        if row["player"]:
            played[row["player"], row["character"]].append((row["file"], int(row["port"])))
    most = 1000 if "SPARRING_EXAMPLES" in os.environ else 1
    shipped, headlines = shipped_typical(BUILT_IN / "melee.json"), 0

    @cache
    def notes_on(file):
        recording = sparring.read(melee / file)
        return scout.study(recording, recording.fighters[0].port)

    for (player, _), games in played.items():
        notes = [
            game if game.own.port == port else replace(game, own=game.opponent, opponent=game.own)
            for game, port in ((notes_on(file), port) for file, port in games[:most])
        ]
        facts, seen = facts_of_games(Dossier(scout, player, None, notes, shipped)), {}
        assert all(seen.setdefault(what, rate) == rate for what, rate in rates_in(facts)), player
        for habit in (*facts["plan"]["leaks"], *facts["habits"]):
            # A technique's options and what follows it are told only by its panel.
            assert not re.match("ledge |tech |get-up|pummel", habit["move"]) or any(
                habit["situation"].startswith(panel["situation"])
                for panel in facts["techniques"][:3]
            )
            assert not re.match("after (shield|grab|up-throw)(,|$)", habit["situation"])
            headlines += 1
    assert headlines > 20


def test_the_shipped_table_of_typical_play_fits_the_profile():
    known = Situations(load_report_spec("melee"))
    falco = shipped_typical(BUILT_IN / "melee.json").norms["falco"]
    for technique in load_report_spec("melee").techniques[:9]:
        templates = [name.replace("{move}", ".+") for name, _ in technique.options]
        assert all(re.fullmatch("|".join(templates), name) for name in falco[technique.words].rates)
    assert {each.words for each in known.all if each.kind == "event"} <= falco.keys()


def test_a_real_players_report(melee, real_fighters, tmp_path, heard):
    games = real_games(melee, real_fighters, "PL#004")[:12]
    facts = sparring.scout(games, "PL#004", output=tmp_path / "a.html", listener=heard)
    assert "knows this player" in heard.warnings[0]
    assert "same character" in facts["typical"]
    for items in (facts["plan"]["leaks"], facts["plan"]["reads"]):
        stakes = [item["stake"] for item in items]
        assert 2 <= len(stakes) <= 3
        assert stakes == sorted(stakes, reverse=True)
    for leak in facts["plan"]["leaks"]:
        assert leak["advice"]
        assert leak["instead"] or leak["typical"] is not None
    assert 3 <= len({h["sentence"] for h in facts["habits"]}) == len(facts["habits"]) <= 10
    for habit in facts["habits"]:
        assert habit["typical"] < habit["low"] < habit["rate"]
        example = habit["examples"][0]
        assert example["clock"] == "{}:{:02d}".format(
            *divmod((8 * 3600 - example["frame"]) // 60, 60)
        )
    techniques = {t["title"]: {o["name"]: o for o in t["options"]} for t in facts["techniques"]}
    assert 0.5 < techniques["Leaving the ledge"]["drop"]["rate"] < 0.9
    assert techniques["Jumps"].keys() == {"short hop", "full hop", "wavedash"}
    missed = techniques["Teching"]["missed tech"]["examples"][0]
    replay = sparring.read(missed["file"])
    [player] = [fighter for fighter in replay.fighters if fighter.code == "PL#004"]
    assert player.columns["state"][missed["frame"] + 123] in (183, 191)
    assert json.loads(json.dumps(facts, allow_nan=False))["stages"]
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    clips = json.loads(re.search('id="replays">(.*?)</script>', page)[1])["clips"]
    assert {clip_name(example) for example in examples_in(facts)} == clips.keys()


def test_planted_habits_are_named_with_their_cues():
    player, opponent = contender(STYLES["boxer"]), make_contender("persona:jumper")
    games = [(new_match(player, opponent, seed).play(), 1) for seed in range(5)]
    found = habits_in(Scout(load_report_spec("alpha_fighter")), games)
    habits = {(habit["situation"], habit["move"]): habit for habit in found}
    assert habits["at the start", "dash forward"]["then"][:1] == ["medium strong"]
    anti_air = habits["when jumped at", "anti-air"]
    assert sum(took for *_, took in anti_air["cues"]) == anti_air["count"]
    for game, cue, answer, took in anti_air["cues"]:
        own, other = (fighter.columns["state"] for fighter in games[game][0].fighters)
        assert other[cue] == Action.JUMP_FORWARD
        assert not took or own[answer] == Action.ANTI_AIR
    assert ("when jumped at", "crouch") not in habits


def test_filters_comparisons_and_anonymity(run, melee, real_fighters, tmp_path):
    games = real_games(melee, real_fighters, "PL#004")[::4]

    def facts(*options):
        return json.loads(run("scout", *games, "--player", "PL#004", "--json", *options).out)

    whole, stage = facts("--base", "none"), facts("--stage", "Dream Land")
    assert "in these recordings" in whole["typical"]
    assert [each["stage"] for each in stage["stages"]] == ["Dream Land"]
    assert 0 < facts("--matchup", "falco")["games"] < whole["games"]
    split = facts("--against", "2020-08-12", "--anonymous", "-o", "a.html")
    assert "What has changed since 2020-08-12" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert split["games"] + split["against"]["games"] == whole["games"]
    assert not re.search(
        r"PL#|Player 0|\.slp", json.dumps(split) + (tmp_path / "a.html").read_text(encoding="utf-8")
    )
    assert "no game of PL#004 is left" in run("scout", *games, "--since", "2030-01-01", code=2).err


def test_any_game_and_a_ghost_alone_get_a_report(matches, rushdown, log_games, heard, tmp_path):
    titles = [
        t["title"]
        for t in sparring.scout(matches, "p1", listener=heard)["techniques"]
        if t["count"]
    ]
    assert {"Waking up", "After a block"} <= set(titles)
    logged = sparring.scout(log_games, "p1", game=logs.PROFILE, output=tmp_path / "a.html")
    assert logged["moves"]
    assert logged["typical"] == "the other players in these recordings"
    assert sparring.scout(rushdown, output=tmp_path / "a.html")["decisions"] == rushdown.decisions


def test_likeness_tells_a_player_from_a_stranger(run, matches):
    for name in ("rushdown", "zoner"):
        run("fight", f"persona:{name}", "persona:footsies", "--matches", 4, "--record", name)
    own, other = (sparring.likeness(matches, name, "p1") for name in ("rushdown", "zoner"))
    assert own.low <= own.score <= own.high
    assert own.score > 80 > 20 > other.score
    assert "higher mean distance" in run("likeness", "rushdown", "zoner", "--player", "p1").out


def test_identify_names_the_owner_or_nobody(run, rushdown):
    for name in ("rushdown", "zoner", "jumper"):
        run("fight", "persona:novice", f"persona:{name}", "--matches", 2, "--record", name)
    sparring.save(rushdown, "r.ghost")
    run("learn", "zoner", "--player", "p2", "--anonymous", "-o", "z.ghost")
    done = run(
        "identify",
        "rushdown",
        "jumper",
        "--player",
        "p2",
        "--among",
        "z.ghost",
        "--among",
        "r.ghost",
    )
    rows = list(csv.reader(io.StringIO(done.out)))
    assert rows[0] == ["file", "ghost", "bits"]
    assert [row[1] for row in rows[1:5]] == ["r.ghost", "z.ghost"] * 2
    assert [line.split(": ")[-1] for line in done.err.splitlines()[-4:]] == ["r.ghost"] * 2 + [
        "none of these"
    ] * 2


def test_a_scripted_study_adds_up_and_says_that_it_is_scripted(run, tmp_path):
    assert "From 2 scripted players" in run("study", "--scripted", 2, "-o", "a.csv").out
    (tmp_path / "b.csv").write_text(
        (tmp_path / "a.csv").read_text().replace(",", ";").replace(".", ",") * 2, "utf-16"
    )
    table = json.loads(run("study", "a.csv", "b.csv", "--plot", "a.svg", "--json").out)[0]
    assert (table["ghost"], table["players"]) == ("default", 6)
    assert table["closeness_a"] == pytest.approx(
        100 * table["average"]["ghost_player_a"] / table["average"]["player_player_a"]
    )
    assert (tmp_path / "a.svg").read_text(encoding="utf-8").count("<circle") == 12


def test_a_compiled_template_is_dropped_if_it_is_damaged_or_its_settings_change(tmp_path):
    (tmp_path / "__pycache__").mkdir()
    settings = tmp_path / "settings.py"

    def rendered(escapes):
        settings.write_text(f"autoescape = {escapes}")
        loader, cache = jinja2.DictLoader({"page": "{{ text }}"}), TemplateCache(settings)
        templates = jinja2.Environment(loader=loader, autoescape=escapes, bytecode_cache=cache)
        return templates.get_template("page").render(text="<")

    assert [rendered(False), rendered(True)] == ["<", "&lt;"]
    (stored,) = (tmp_path / "__pycache__").iterdir()
    stored.write_bytes(stored.read_bytes()[:20])
    assert rendered(True) == "&lt;"
