"""Each screen's main job, in a real browser, on one real player's games under other names."""

import lzma
import re
import shutil
from datetime import datetime, timedelta

import pytest
from benchmarks.app.slippi import place_of, playing, retold
from playwright.sync_api import expect

import sparring
from helpers.browser import NARROW
from helpers.running_app import own_computer, running
from sparring.app import watcher

HOSTILE = "<img src=x onerror=no()>"
PEOPLE = {
    "PL#002": ("ME#1", "Myself"),
    "PL#019": ("CAP#9", "Cap"),
    "PL#020": ("EVE#6", HOSTILE),
    "PL#011": ("NEW#3", "Newcomer"),
}
EVENING = datetime(2024, 3, 25, 20)


@pytest.fixture(scope="module")
def app(tmp_path_factory, melee):
    """Seven games against Cap over three weeks, and then two against Eve."""

    def game(number, began, most_bytes=None):
        replay = lzma.decompress((melee / f"games/a/{number}.slp.xz").read_bytes())
        return place_of(home / "Slippi", began), retold(replay, number, began, PEOPLE, most_bytes)

    with own_computer(tmp_path_factory.mktemp("computer")) as home:
        for n, number in enumerate((*range(115, 122), 146, 147)):
            weeks = 0 if number > 121 else 3 - n // 3
            path, replay = game(number, EVENING - timedelta(weeks=weeks, minutes=50 - 5 * n))
            path.write_bytes(replay)
        with running() as client:
            client.home, client.game = home, game
            client.page("games", "9 games")
            yield client


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """On a slow machine, a game in progress must not be taken for an abandoned one."""
    monkeypatch.setattr(watcher, "_WRITING", 600)


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def test_today_has_the_session_and_the_plan_and_a_new_game_appears_by_itself(app, visit):
    facts = sparring.scout(app.home / "Slippi", "ME#1")
    results = [game["result"] for game in facts["results"]["games"][-2:]]
    page = visit(app.address)
    expect(page.locator("h1")).to_have_text(f"{results.count('win')}–{results.count('loss')}")
    planned = facts["plan"]["leaks"] + facts["plan"]["reads"]
    assert planned
    expect(page.locator(".item .advice")).to_have_text([f"{item['advice']}." for item in planned])
    expect(page.locator(".outlook .verdict")).to_have_count(len(planned))
    page.locator(".sketch").first.click()
    expect(page.locator("dialog .name0")).to_contain_text("ME#1")
    page.keyboard.press("Escape")
    path, replay = app.game(148, EVENING)
    with playing(path, replay) as game:
        game.go_on()
        expect(page.locator(".onair")).to_contain_text(HOSTILE)
        expect(page.locator(".hero .outcome")).to_have_count(2)
    expect(page.locator(".hero .outcome")).to_have_count(3)
    path.unlink()
    expect(page.locator(".hero .outcome")).to_have_count(2)


def test_progress_follows_rates_over_weeks_and_by_matchup(app, visit):
    page = visit(app.address + "progress")
    won = page.locator(".trend", has_text="Neutral wins").locator(".chart b")
    expect(won).to_have_count(4)
    page.get_by_label("Matchup").select_option(label="Falcon")
    expect(page.locator("#found")).to_contain_text("7 games")
    expect(won).to_have_count(3)


def test_opponents_are_searched_and_each_has_a_record_reads_and_a_report(app, visit):
    page = visit(app.address + "opponents")
    expect(page.locator(".foe bdi")).to_have_text([HOSTILE, "Cap"])
    page.keyboard.type("cap#")
    expect(page.locator(".foe")).to_have_count(1)
    page.locator(".foe").click()
    facts = sparring.scout(app.home / "Slippi", "CAP#9")
    theirs = facts["results"]
    expect(page.locator(".tallied .big")).to_have_text(f"{theirs['losses']}–{theirs['wins']}")
    expect(page.locator(".card", has_text="By stage").locator(".tally")).to_have_count(
        len(theirs["by_stage"])
    )
    assert facts["plan"]["reads"]
    reads = [f"{read['advice']}." for read in facts["plan"]["reads"][:3]]
    expect(page.locator(".reads .advice")).to_have_text(reads)
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save report").click()
    saving.value.save_as(saved := app.home / saving.value.suggested_filename)
    assert saved.name == "Cap-Falcon.html"
    expect(visit(saved.as_uri()).locator("h1")).to_contain_text("CAP#9")


def test_games_are_filtered_and_watched_with_inputs_and_a_timeline(app, visit):
    page = visit(app.address + "games")
    page.get_by_label("Opponent").fill("eve")
    expect(page.locator(".match")).to_have_count(2)
    page.get_by_label("Opponent").fill("")
    page.get_by_label("to", exact=True).fill("2024-03-05")
    expect(page.locator(".match")).to_have_count(3)
    page.locator(".match").first.click()
    player, stocks = page.locator("main clip-player"), page.locator(".tallied").inner_text()
    lost = 8 - sum(map(int, re.findall(r"\d", stocks)))
    expect(player.locator(".marks .death")).to_have_count(lost)
    expect(page.locator(".events .fatal")).to_have_count(lost)
    expect(player.locator(".stick")).to_have_count(2)
    page.locator(".events .fatal").first.click()
    expect(player.locator(".toggle")).to_have_text("Pause")
    assert int(player.locator(".scrub").input_value()) >= int(
        page.locator(".events .fatal").first.get_attribute("data-seek")
    )


def test_now_playing_knows_the_opponent_from_the_first_bytes(app, visit):
    page = visit(app.address + "now")
    expect(page.locator("h1")).to_have_text("Waiting for a game")
    record = re.search(r'class="big">(\d+–\d+)', app.page("opponent?person=CAP%239"))[1]
    path, replay = app.game(122, EVENING)
    with playing(path, replay) as game:
        game.go_on(1000)
        expect(page.locator("h1")).to_have_text("Cap")
        expect(page.locator(".hero")).to_contain_text("Falcon, against your Falco")
        expect(page.locator(".reads .advice").first).to_be_visible()
        before = page.locator("main").inner_text()
        game.go_on(len(replay) * 3 // 4)
        page.reload()
        assert page.locator("main").inner_text() == before
        assert "7 earlier games" in before
        assert record in before
    expect(page.locator("main h2")).to_contain_text("For a rematch with Cap from 8 earlier games")
    second, replay = app.game(167, EVENING + timedelta(minutes=5))
    with playing(second, replay) as game:
        game.go_on(1000)
        expect(page.locator("main h2")).to_have_text("A first meeting")
    for file in (path, second):
        file.unlink()
    app.page("games", "9 games")


def test_names_stay_text_and_no_screen_scrolls_sideways(app, visit):
    page = visit(app.address + "games", size=NARROW, color_scheme="dark")
    game = page.locator(".match").first.get_attribute("href")
    for screen in ("", "progress", "opponents", "opponent?person=EVE%236", "games", game, "now"):
        page.goto(app.address + screen)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert not page.locator("main img").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= NARROW[0], screen


def test_a_ghost_is_learned_tested_updated_renamed_shared_and_sent_to_fight(app, visit):
    games = dict(app.game(167 + n, EVENING + timedelta(minutes=n), 500_000) for n in range(3))
    *first, last = games
    for path in first:
        path.write_bytes(games[path])
    app.page("games", "11 games")
    page = visit(app.address + "opponent?person=NEW%233")
    page.get_by_role("button", name="Make their ghost").click()
    go(page, "Ghosts")
    expect(page.locator(".ghost", has_text="It calls")).to_contain_text("Newcomer")
    page.get_by_role("link", name="Its card").click()
    expect(page.locator(".facts")).to_contain_text("From 2 games")
    expect(page.locator(".facts")).to_contain_text("minutes of Falco")
    expect(page.locator(".facts")).to_contain_text("a twin that had not seen these")
    expect(page.locator(".hero .verdict")).to_have_text("A rough likeness")
    expect(page.locator(".guess")).to_have_count(4)
    page.locator(".guess button.watch").first.click()
    expect(page.locator("dialog .name0")).to_contain_text("NEW#3")
    page.keyboard.press("Escape")

    page.get_by_label("Name").fill("<i>Newt")
    page.get_by_role("button", name="Rename").click()
    expect(page.locator("h1")).to_have_text("<i>Newt's ghost")
    last.write_bytes(games[last])
    page.get_by_role("button", name="Update with 1 game").click()
    expect(page.locator(".facts")).to_contain_text("From 3 games")
    for path in games:
        path.unlink()

    with page.expect_download() as saving:
        page.get_by_role("link", name="Save for a friend").click()
    saving.value.save_as(saved := app.home / saving.value.suggested_filename)
    ghost = sparring.load_ghost(saved)
    assert saved.name == "i-Newt-falco.ghost"
    assert (ghost.player, len(ghost.games)) == (("<i>Newt", "NEW#3"), 3)

    page.get_by_role("button", name="Fight").click()
    expect(page.locator(".trouble")).to_contain_text("Slippi Launcher")
    page.get_by_role("button", name="Dismiss").click()
    page.get_by_role("button", name="Put it aside").click()
    expect(page.locator("#notice")).to_contain_text(".bak")
    page.locator("#adopt").set_input_files(next(app.home.rglob("*.slp")))
    expect(page.locator("#notice.problem")).to_contain_text(".slp: not a")
    page.locator("#adopt").set_input_files(saved)
    expect(page.locator("h1")).to_have_text("<i>Newt's ghost")
    assert len(list((app.home / "data/games/melee/friends").glob("*.ghost"))) == 1


def test_a_first_run_with_no_replays_offers_a_folder_a_shortcut_and_quitting(
    visit, tmp_path, games
):
    with own_computer(tmp_path), running() as app:
        shutil.copytree(games[0].parent, tmp_path / "Sets" / "Weekly")
        page = visit(app.address)
        expect(page.get_by_role("button", name="Try the demo")).to_be_visible()
        page.get_by_role("button", name="Add to desktop").click()
        expect(page.locator("#notice")).to_have_text("Sparring is on your desktop.")
        assert len(list((tmp_path / "Desktop").iterdir())) == 1
        for link in ("Choose a folder", "Sets", "Weekly"):
            page.get_by_role("link", name=link).click()
        expect(page.get_by_label("Folder")).to_have_value(re.compile("Weekly$"))
        page.get_by_role("button", name="Use this folder").click()
        expect(page.locator(".rail")).to_contain_text("Weekly · AB#1")
        page.get_by_role("button", name="Quit").click()
        expect(page.locator("#closed")).to_be_visible()
