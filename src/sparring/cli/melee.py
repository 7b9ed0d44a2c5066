"""The command that puts a ghost in Slippi Dolphin."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

import sparring
from sparring.cli.options import Counter, Frozen, Json, Seed
from sparring.cli.output import say, show, show_json
from sparring.cli.progress import Console
from sparring.support.outputs import check_output, unless_marked, writing_text
from sparring.support.text import counted

_LAUNCHERS = "Slippi Launcher's"
_REPORT, _EARLIER_REPORT = "sparring-check.txt", unless_marked("report", b"The disc image is Melee")


def melee(
    agent: Annotated[
        str | None, Argument(metavar="GHOST", help="A .ghost file, or module:Class.")
    ] = None,
    opponent: Annotated[
        str | None, Argument(metavar="[GHOST]", help="A second one, to fight in your place.")
    ] = None,
    check: Annotated[
        bool, Option("--check", help=f"Try each step on this computer, and write {_REPORT}.")
    ] = False,
    dolphin: Annotated[
        str | None,
        Option(metavar="PATH", help="Slippi Dolphin, or its folder.", show_default=_LAUNCHERS),
    ] = None,
    iso: Annotated[
        str | None,
        Option(metavar="FILE", help="Your disc image, NTSC 1.02.", show_default=_LAUNCHERS),
    ] = None,
    user_folder: Annotated[
        str | None,
        Option(metavar="DIR", help="Dolphin's, to copy settings from.", show_default=_LAUNCHERS),
    ] = None,
    port: Annotated[int, Option(metavar="1..4", min=1, max=4, help="The ghost's.")] = 2,
    character: Annotated[
        str | None, Option(metavar="NAME", help="For an agent that has none of its own.")
    ] = None,
    stage: Annotated[
        str | None, Option(metavar="NAME", help="Have the ghost pick this legal stage.")
    ] = None,
    games: Annotated[int | None, Option(metavar="N", min=1, help="Stop after so many.")] = None,
    replays: Annotated[
        str | None,
        Option(metavar="DIR", help="Where to save the games.", show_default="Sparring's folder"),
    ] = None,
    delay: Annotated[
        int,
        Option(metavar="0..15", help="Slippi's input delay in frames, which the ghost gets too."),
    ] = 0,
    seed: Seed = 0,
    frozen: Frozen = False,
    counter: Counter = 0,
    as_json: Json = False,
) -> None:
    """Fight a Melee ghost in Slippi Dolphin, offline."""
    if check:
        check_output(_REPORT, _EARLIER_REPORT)
        with Console() as console:
            result = sparring.check_melee(
                agent, dolphin=dolphin, iso=iso, user_folder=user_folder, character=character,
                replays=replays, listener=console,
            )  # fmt: skip
        with writing_text(_REPORT, _EARLIER_REPORT) as file:
            file.write(result.report)
        if result.failed:
            say(f"FAILED  {result.failed}: {result.problem}")
        if as_json:
            show_json(asdict(result))
        else:
            verdict = "A step failed" if result.failed else "Every step works"
            show(f"{verdict}. {_REPORT} has no names or paths in it, so you can send it to us.")
        raise Exit(1 if result.failed else 0)
    if agent is None:
        raise BadParameter("give a ghost, or --check")
    with Console() as console:
        fought = sparring.melee(
            agent, opponent, dolphin=dolphin, iso=iso, user_folder=user_folder, port=port,
            character=character, stage=stage, games=games, replays=replays, delay=delay,
            seed=seed, frozen=frozen, counter=counter, listener=console,
        )  # fmt: skip
    if as_json:
        show_json(asdict(fought))
    else:
        show(f"{counted(fought.frames, 'frame')} of fighting, in {counted(fought.games, 'game')}")
        if fought.late or fought.wrong:
            show(f"Inputs that came late: {fought.late:,}. Not recorded as sent: {fought.wrong:,}")
