"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import needs
from sparring.cli import app
from sparring.rival.steps import STEPS

ROOT = Path(__file__).parents[1]
PAGES = {"README.md": ROOT / "README.md"} | {
    page.relative_to(ROOT / "docs").as_posix(): page for page in sorted(ROOT.glob("docs/**/*.md"))
}
EXTRAS = {"sparring emulate": "stable_retro", "sparring watch": "panda3d", "gym": "gymnasium"}
PROGRAMS = ("sparring", "python", "pip", "uv", "uvx", "git", "cd", "make", "dask")
OF_SH_ALONE = ("python3", "rm", "cp", "cat", "source", r"[A-Z_]+=\S+", "export(?= [A-Z_]+=)")
COMMAND = re.compile(rf"({'|'.join(PROGRAMS + OF_SH_ALONE)}) |--\w")
SHELLS_OWN = r"""[&|;<>'"^(){},\\]|^[#@]|^-\w+[.:]"""
"""Outside double quotes, one of the three shells gives each of these a meaning of its own."""


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(name):
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text_of(PAGES[name]), re.S)
    # Embedding goes on from the log that the page before it makes.
    return examples("add-your-game.md")[:1] + blocks if name == "embedding.md" else blocks


@pytest.mark.parametrize("name", [name for name in PAGES if examples(name)])
def test_the_examples_run(name, run, games, write, tmp_path, monkeypatch, capsys):
    for game, folder in zip(games, ("old", "old", "old", "new"), strict=True):
        write(f"replays/{folder}/{game.name}", game.read_bytes())
    shutil.copytree(ROOT / "cartridge", tmp_path / "cartridge")
    monkeypatch.setattr("sparring.rival.steps.STEPS", steps := dict(STEPS))
    monkeypatch.setattr("sparring.rival.tactics.STEPS", steps)
    printed = ""
    for language, code in examples(name):
        for module in (module for word, module in EXTRAS.items() if word in code):
            needs.module(module)
        if language == "python":
            exec(code, {})
            printed += capsys.readouterr().out
        for program, *arguments in (
            shlex.split(line) for line in code.splitlines() if language == "sh" and line
        ):
            if program == "sparring" and arguments[0] != "play":  # that one waits for a person
                printed += run(*arguments).out
            elif program == "make":
                subprocess.run([needs.program("make"), *arguments], check=True)
    assert printed


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_a_file_and_a_heading(name):
    page = PAGES[name]
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def commands(name):
    """Each line of an `sh` block, and each indented line or code span that begins as a command."""
    text = text_of(PAGES[name])
    lines = "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).splitlines()
    prose = re.sub(r"```.*?```", "", text, flags=re.S)
    shown = re.findall(r"^    (\S.*)", prose, re.M) + re.findall(r"`([^`]+)`", prose)
    return [*filter(None, lines), *filter(COMMAND.match, shown)]


def unlike_in_windows(command):
    """What cmd or PowerShell 5.1 would take otherwise than sh does, or None."""
    program, *_ = words = re.findall(r'(?:"[^"]*"|\S)+', command)
    if not program.startswith("-") and program not in PROGRAMS:
        return program
    for word in words:
        bare = re.sub(r'"[^"]*"', "", word)
        # Even in double quotes: variables, escapes, and an empty word, which PowerShell drops.
        if re.search(r'[$`%]|\\["\\]|^""$', word) or re.search(SHELLS_OWN, bare):
            return word
        # Sparring expands these itself. No shell does it for another program.
        if re.search(r"^~|[*?]", bare) and program != "sparring" and program[0] != "-":
            return word
    return None


@pytest.mark.parametrize("name", PAGES)
def test_commands_work_as_typed_in_cmd_and_powershell(name):
    assert {
        command: word for command in commands(name) if (word := unlike_in_windows(command))
    } == {}


@pytest.mark.parametrize(
    "command",
    [
        "pip install . && sparring demo",
        "sparring scout a --player 'AB#1'",
        "sparring play  # the title screen",
        "SEEDS=4 python -m benchmarks",
        "sparring serve a.ghost < frames",
        "sparring profile a --columns a,b",
        'sparring scout "$HOME/Slippi"',
        "sparring scout Documents\\Slippi",
        "python -m benchmarks --data ~/data",
        "rm -r kit",
    ],
)
def test_a_command_for_sh_alone_is_caught(command):
    assert COMMAND.match(command)
    assert unlike_in_windows(command)


def test_every_command_is_listed():
    listed = set(re.findall(r"`(\w+)", text_of(PAGES["commands.md"]).split("## ")[0]))
    assert {command.callback.__name__ for command in app.registered_commands} <= listed
