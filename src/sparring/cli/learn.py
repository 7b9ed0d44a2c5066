"""Commands that make ghosts and bases."""

from enum import StrEnum
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

import sparring
from sparring.cli.arguments import with_patterns
from sparring.cli.facts import summary
from sparring.cli.options import (
    Anonymous,
    Character,
    Force,
    Game,
    Json,
    Output,
    OwnPaths,
    Paths,
    Player,
    Scheduler,
    Workers,
)
from sparring.cli.output import show, show_json
from sparring.cli.progress import Console
from sparring.support.files import locked, same_file
from sparring.support.outputs import check_output
from sparring.support.text import counted


class Method(StrEnum):
    habits = "habits"
    classic = "classic"


Play = Annotated[
    Literal["policy", "none"] | None,
    Option(
        help="How it learns to hold the pad. With none, it plays by the profile's recipes, if any.",
        show_default="policy",
    ),
]


def learn(
    paths: OwnPaths = None,
    player: Player = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="The ghost to write.")
    ] = None,
    into: Annotated[
        str | None,
        Option(metavar="FILE", help="A ghost to add these games to. With -o, it stays as it is."),
    ] = None,
    everyone: Annotated[
        bool, Option("--everyone", help="Make every named player's ghosts, in the folder -o.")
    ] = False,
    character: Character = None,
    base: Annotated[
        str | None,
        Option(
            metavar="FILE|none",
            help="A base, a ghost whose base to use, or none to fit one to these games.",
            show_default="the game's own",
        ),
    ] = None,
    method: Annotated[
        Method | None,
        Option(help="classic is the case-based ghost, as published.", show_default="habits"),
    ] = None,
    anonymous: Anonymous = False,
    game: Game = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    play: Play = None,
    force: Force = False,
) -> None:
    """Learn a player's ghost.

    Unless told, it takes the person in nearly every game, on their most played character.
    """
    target = output or into
    if target is None:
        raise BadParameter("name the ghost with -o FILE, or add to one with --into FILE")
    if everyone:
        if player or into or character or anonymous:
            raise BadParameter("--everyone takes no --player, --into, --character or --anonymous")
        if not paths:
            raise BadParameter("--everyone needs the recordings' PATH")
        with Console() as console:
            files = sparring.learn_everyone(
                paths, target, game=game, base=base, method=method.value if method else None,
                play=play, workers=workers, scheduler=scheduler, listener=console,
            )  # fmt: skip
        show_json({"files": files}) if as_json else show(
            f"Wrote {counted(len(files), 'ghost')} in {target}"
        )
        return
    _check_target(target, "ghost", paths or [], force)
    with Console() as console, locked(target, console.note):
        earlier = None if into is None else sparring.load_ghost(into)
        ghost = sparring.learn(
            paths or None,
            player,
            character=character,
            game=game,
            base=base,
            method=method.value if method else None,
            into=earlier,
            force=force,
            play=play,
            workers=workers,
            scheduler=scheduler,
            listener=console,
        )
        is_in_place = into is not None and same_file(into, target)
        if is_in_place and earlier and not anonymous and _identity(ghost) == _identity(earlier):
            if as_json:
                _describe(ghost, target, as_json)
            else:
                show(f"Nothing new for {target}: {summary(sparring.inspect(ghost))}")
            return
        _save(ghost, target, as_json, force, anonymous)


def merge(
    ghosts: Annotated[
        list[str], Argument(metavar="GHOST...", help="Two ghosts or more.", callback=with_patterns)
    ],
    output: Output,
    anonymous: Anonymous = False,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Blend ghosts that have one base and no game in common."""
    _check_target(output, "ghost", [], force)
    with Console() as console, locked(output, console.note):  # it may be one of the ghosts
        _save(sparring.merge(ghosts), output, as_json, force, anonymous)


def base(
    paths: Paths,
    output: Output,
    game: Game = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="The seed of the training.")] = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    play: Play = None,
    force: Force = False,
) -> None:
    """Train a base, which says what players in general do, on everyone in these recordings."""
    _check_target(output, "base", paths, force)
    with Console() as console:
        trained = sparring.train_base(
            paths,
            game=game,
            seed=seed,
            play=play,
            workers=workers,
            scheduler=scheduler,
            listener=console,
        )
    _save(trained, output, as_json, force)


def _check_target(path: str, kind: str, inputs: list[str], force: bool) -> None:
    from sparring.game.container import other_than

    check_output(path, other_than(kind), force=force, inputs=inputs)


def _identity(ghost: "sparring.Ghost") -> tuple[object, ...]:
    return ghost.games, ghost.player, ghost.character, ghost.play, ghost.findings


def _save(
    model: "sparring.Ghost | sparring.Base",
    path: str,
    as_json: bool,
    force: bool,
    anonymous: bool = False,
) -> None:
    sparring.save(model, path, anonymous=anonymous, force=force)
    _describe(path if anonymous else model, path, as_json)


def _describe(model: "sparring.Ghost | sparring.Base | str", path: str, as_json: bool) -> None:
    facts = sparring.inspect(model)
    if as_json:
        show_json({"file": path, **facts})
    else:
        show(f"Wrote {path}: {summary(facts)}")
