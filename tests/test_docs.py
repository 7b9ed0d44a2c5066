"""The docs' examples run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def test_the_python_examples_run(games, write, tmp_path, monkeypatch, capsys):
    for game, folder in zip(games, ("old", "old", "old", "new"), strict=True):
        write(f"replays/{folder}/{game.name}", game.read_bytes())
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", text_of(ROOT / "docs" / "api.md"), re.S):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "% right, against" in printed
    assert "Learning: 4 of 4" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\(([^)#:]+)#?([^):]*)\)", text_of(page)):
        headings = re.findall(r"^#+ (.*)", text_of(page.parent / path), re.M)
        assert not anchor or anchor in [title.lower().replace(" ", "-") for title in headings]
