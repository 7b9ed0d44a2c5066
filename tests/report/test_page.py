"""The report's page, in a real browser."""

import pytest
from playwright.sync_api import expect

import sparring
from helpers.browser import DESKTOP, NARROW, PHONE, SIDEWAYS
from helpers.replays import STAND
from helpers.scenes import Actor, foe, scene

DEAD, JUMP, RISE, JAB, LAUNCHED, SHIELD, ROLL = 0, 24, 25, 44, 88, 179, 234
NAME = "<script>a</b>"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    for day in range(1, 13):
        ann, bob = Actor(name=NAME, code=""), foe(code="")
        for stocks in (3, 2, 1, 0):
            ann.do(JUMP, 3, buttons=0x800, percent=0).do(RISE, 9).do(SHIELD, 9).do(ROLL, 20)
            ann.do(LAUNCHED, 20, percent=90, buttons=0x100, stick_x=1).do(DEAD, 19, stocks=stocks)
            bob.do(STAND, 35).do(JAB, 15).do(STAND, 30)
        game = scene(ann, bob, seed=day, date=f"2024-03-{day:02d}T12:00:00")
        (folder / f"{day}<i>.slp").write_bytes(game)
    page = tmp_path_factory.mktemp("report") / "a.html"
    sparring.scout(folder, NAME, output=page, against="2024-03-06", listener=sparring.Listener())
    return page.as_uri()


def test_a_clip_shows_who_fought_the_inputs_and_the_moment(visit, address):
    page = visit(address)
    assert (page.inner_text("h1"), page.locator("script").count()) == (f"{NAME} on Fox", 2)
    assert "Opened by jab. Just before, out of shield: roll away." in page.inner_text("#games")
    page.click("#games button.watch")
    expect(page.locator("dialog .names")).to_contain_text("Bob (Marth)")
    page.click("dialog .marks button")
    expect(page.locator("dialog .now")).to_be_visible()
    assert page.inner_text("dialog .count") == "frame 0"
    assert page.locator("dialog .key.down").all_text_contents() == ["a"]
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("dialog .count") == "frame -1"
    assert not page.locator("dialog .key.down, dialog .now:visible").count()


def test_a_double_click_space_and_back_do_what_they_do_elsewhere(visit, address):
    page = visit(address)
    dialog, toggle = page.locator("dialog"), page.locator("dialog .toggle")
    page.locator("#games button.watch").first.dblclick(position={"x": 3, "y": 3})
    expect(toggle).to_have_text("Pause")
    expect(dialog).to_be_visible()
    page.keyboard.press("Space")
    expect(toggle).to_have_text("Play")
    page.locator("dialog .speed").press("Space")
    assert (page.inner_text("dialog .speed"), toggle.inner_text()) == ("Full speed", "Play")
    page.go_back()
    expect(dialog).to_be_hidden()
    assert page.url == address
    # A clip that was closed leaves no step behind for Back to waste.
    page.click(".sketch")
    page.keyboard.press("Escape")
    page.wait_for_function("() => history.state === null")


@pytest.mark.parametrize("size", [DESKTOP, PHONE, SIDEWAYS, NARROW])
def test_the_page_and_a_clip_fit_the_screen(visit, address, size):
    page = visit(address, size, has_touch=size != DESKTOP)
    assert size == DESKTOP or page.evaluate("document.documentElement.scrollHeight") < 6000
    page.click("nav a[href='#games']")
    expect(page.locator("nav")).to_be_in_viewport()
    button = page.locator("#games button.watch").first
    expect(button).to_be_in_viewport()
    button.click()
    expect(page.locator("dialog .toggle")).to_have_text("Pause")
    for part in page.locator("dialog :is(button, input, canvas):visible").all():
        box = part.bounding_box()
        assert min(box["x"], box["y"]) >= 0
        assert box["x"] + box["width"] <= size[0]
        assert box["y"] + box["height"] <= size[1]
    assert page.locator("dialog canvas").bounding_box()["height"] > 150
    page.click("dialog [aria-label=Close]")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    widths = page.locator("button.watch:visible").evaluate_all(
        "(all) => all.map((b) => b.offsetWidth)"
    )
    assert min(widths) >= (28 if size == DESKTOP else 44)
