"""A real browser, for tests of pages. conftest.py shares its fixtures."""

import pytest

from helpers import needs

DESKTOP, PHONE, SIDEWAYS, NARROW = (1280, 800), (390, 844), (844, 390), (320, 568)
_QUIET = "--disable-gpu", "--disable-quic"
_PATIENCE = 240_000
"""Milliseconds. It only ends a test that would hang."""


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, as Playwright's event loop would stop other tests' own."""
    needs.module("playwright")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=_PATIENCE)
    program = needs.program("chromium")
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=_QUIET, timeout=_PATIENCE)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens an address in a new profile. An error in the page's script fails the test."""
    contexts, errors = [], []

    def open_page(address, size=DESKTOP, **options):
        viewport = dict(zip(("width", "height"), size, strict=True))
        contexts.append(browser.new_context(viewport=viewport, **options))
        contexts[-1].set_default_timeout(_PATIENCE)
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
