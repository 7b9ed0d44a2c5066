"""The public calls, types and commands, a line for each thing that a program can rely on."""

import inspect

import typer.main

import sparring
from sparring.cli import app

MEMBERS = {
    "Agent": "act reset restore snapshot",
    "AlphaFighter": "observe restore save start step winner checksum",
    "Base": "decisions games",
    "Fighter": "character code columns cpu inputs name port present tag team",
    "Random": "state next choose",
    "Frame": "fighters number opponent own port stage teams projectiles teammate enemies",
    "Game": "name observe restore save start step winner",
    "Input": "axes",
    "Ghost": "base character choose decisions games method player probabilities",
    "Listener": "note progress warn",
    "Match": "play recording restore snapshot tick",
    "Recording": "date file fighter fighters fingerprint frame frames game projectiles seed stage "
    "version warnings winner matches",
}
"""Of types that have more inside. The others' fields are all public."""
CONSTRUCTED = ("AlphaFighter", "Frame", "Match", "Random")


def _arguments(owner, function):
    yield owner
    arguments = [p for name, p in inspect.signature(function).parameters.items() if name != "self"]
    for place, argument in enumerate(arguments):
        how = "keyword" if argument.kind == argument.KEYWORD_ONLY else f"place {place}"
        default = "" if argument.default is argument.empty else f"={argument.default!r}"
        yield f"{owner}({argument.name}{default}) {how}"


def lines():
    for name in sparring.__all__:
        thing = getattr(sparring, name)
        is_called = inspect.isfunction(thing) or name in CONSTRUCTED
        yield from _arguments(name, thing) if is_called else [name]
        fields = getattr(thing, "__annotations__", {}) if inspect.isclass(thing) else {}
        for member in MEMBERS.get(name, "").split() or fields:
            if inspect.isfunction(found := getattr(thing, member, None)):
                yield from _arguments(f"{name}.{member}", found)
            elif found is not None or member in fields:
                yield f"{name}.{member}"
    for name, command in typer.main.get_command(app).commands.items():
        for place, option in enumerate(command.params):
            spellings = option.opts if option.opts[0].startswith("-") else [f"argument {place}"]
            for spelling in spellings:
                yield f"sparring {name} {spelling}" + " (required)" * option.required
