"""What `inspect` finds, in words."""

import textwrap
from collections.abc import Iterator
from typing import Any

from sparring.cli.output import show, show_table
from sparring.support.text import counted, some_of

_MOVES_SHOWN = 6


def show_facts(facts: dict[str, Any]) -> None:
    rows = {
        "ghost": _ghost_rows,
        "base": _base_rows,
        "rival": _rival_rows,
        "profile": _profile_rows,
        "recording": _recording_rows,
    }[facts["kind"]](facts)
    show_table(
        (
            (label if number == 0 else "", line)
            for label, text in (("Kind", facts["kind"]), ("Game", facts["game"]), *rows)
            for number, line in enumerate(textwrap.wrap(text or "", 80))
        ),
        "<<",
    )
    if facts.get("habits"):
        show("", "Habits:", *(f"  {habit['sentence']}" for habit in facts["habits"]))
    if note := facts.get("habits_note"):
        show("", *textwrap.wrap(f"{note.capitalize()}.", 100))


def summary(facts: dict[str, Any]) -> str:
    """A ghost or a base in one line."""
    if facts["kind"] == "base":
        return f"{facts['game']} base, from {_amount(facts)}"
    who = some_of(facts["player"]) or "nobody named"
    on = f" on {facts['character']}" if facts["character"] else ""
    return f"{'classic ' * (facts['method'] == 'classic')}ghost of {who}{on}, from {_amount(facts)}"


def _amount(facts: dict[str, Any]) -> str:
    games = f"{counted(facts['games'], 'game')} and " if facts["games"] else ""
    return games + counted(facts["decisions"], "decision")


def _ghost_rows(facts: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    yield "Player", ", ".join(facts["player"])
    yield "Character", facts["character"]
    yield "Method", facts["method"]
    yield (
        "Learned from",
        _amount(facts) + f" ({facts['minutes']:.1f} minutes)" * bool(facts["games"]),
    )
    yield "Classic cases", f"{facts['cases']:,}"
    if facts["play"] == "policy":
        yield "Plays by", f"a policy, with {facts['frames_kept']:,} recorded frames as cases"
    elif facts["outdated"]:
        yield "Plays by", "its moves alone, as its play model is retired; learn its games anew"
    yield "Base", facts["base"] and f"trained on {_amount(facts['base'])}"
    moves = list(facts["moves"].items())[:_MOVES_SHOWN]
    yield "Most used", ", ".join(f"{move} {uses / facts['decisions']:.0%}" for move, uses in moves)


def _base_rows(facts: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    yield "Trained on", _amount(facts)
    yield "Features", str(facts["features"])
    yield "Layers", f"{', '.join(map(str, facts['layers']))} ({facts['weights']:,} weights)"


def _rival_rows(facts: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    yield "Learned from", counted(facts["rounds"], "round")
    yield "Tactics", "its own" if facts["own_tactics"] else "those that ship"
    yield "Expects", ", ".join(facts["expects"])


def _profile_rows(facts: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    yield "Note", facts.get("note")
    for key in (
        "chosen_moves",
        "other_moves",
        "characters",
        "stages",
        "features",
        "policy_features",
    ):
        if facts.get(key):
            yield f"{key.replace('_', ' ').capitalize()} ({len(facts[key])})", ", ".join(facts[key])


def _recording_rows(facts: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    for key in ("version", "date", "stage", "fingerprint"):
        yield key.capitalize(), facts[key]
    if facts["winner"] is not None:
        yield "Result", f"p{facts['winner']} won" if facts["winner"] else "a draw"
    yield "Frames", f"{facts['frames']:,}, from {facts['first_frame']} to {facts['last_frame']}"
    for fighter in facts["fighters"]:
        parts = [fighter[key] for key in ("character", "code", "name", "tag")]
        parts += ["CPU" * fighter["cpu"], f"team {fighter['team']}" * (fighter["team"] is not None)]
        parts += [counted(fighter["frames"], "frame")]
        yield f"p{fighter['port']}", ", ".join(filter(None, parts))
