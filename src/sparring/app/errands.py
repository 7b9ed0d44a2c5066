"""What the app's workers do with ghosts and the demo."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path

import sparring
from sparring.app.games import Game
from sparring.support.errors import SparringError
from sparring.support.files import locked, make_folder
from sparring.support.listener import Listener

DEMO_PLAYER = "zoner"
FIGHTS = {"melee": "melee", "alpha_fighter": "play", "ikemen": "ikemen"}
"""The public call that starts each game with a ghost."""
_DEMO_OPPONENTS = ("grappler", "footsies", "jumper", "turtle", "rushdown")
_DEMO_SESSIONS, _DEMO_GAMES = 5, 6


def learn_ghost(file: Path, games: Sequence[Game], profile: str, listener: Listener) -> None:
    """Make it, or add these games to it."""
    make_folder(file.parent)
    while True:
        before = _content(file)
        earlier = sparring.load_ghost(file) if before else None
        ghost = sparring.learn(
            list(dict.fromkeys(game.file for game in games)),
            list(dict.fromkeys(game.own.person for game in games)),
            character=games[0].own.character,
            game=None if earlier else profile,
            into=earlier,
            force=True,  # the games are its owner's, perhaps under a name that it has not met
            workers=1,
            listener=listener,
        )
        names = earlier.player if earlier else (games[0].own.name, *ghost.player)
        ghost = replace(ghost, player=tuple(dict.fromkeys((*names, *ghost.player))))
        # The lock is not held while learning, which may be held up for a whole evening's play.
        with locked(file):
            if _content(file) == before:
                return sparring.save(ghost, file)


def _content(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""


def fight(file: Path, game: str, listener: Listener) -> None:
    if game not in FIGHTS:
        raise SparringError("Sparring cannot start this ghost's game")
    getattr(sparring, FIGHTS[game])(str(file), listener=listener)


def play(listener: Listener) -> None:
    sparring.play(listener=listener)


def check_melee(listener: Listener) -> None:
    raise SparringError(sparring.check_melee(listener=listener).report)


def play_demo(folder: Path, listener: Listener) -> None:
    """Scripted players' matches, dated as if over some weeks, the newest first."""
    from sparring.agents.contender import make_contender
    from sparring.agents.series import new_match
    from sparring.formats.match_file import save_match

    count, now = _DEMO_SESSIONS * _DEMO_GAMES, datetime.now().astimezone()
    opponents = cycle(name for name in _DEMO_OPPONENTS for _ in range(2))
    for number, opponent in zip(range(count), opponents, strict=False):
        listener.progress("Playing", number, count)
        if not (file := folder / f"{number + 1:02d}.match").exists():
            session, place = divmod(number, _DEMO_GAMES)
            date = now - timedelta(days=6 * session, minutes=4 * place + 4)
            sides = (make_contender(f"persona:{name}") for name in (DEMO_PLAYER, opponent))
            match = new_match(next(sides), next(sides), number).play()
            save_match(replace(match, date=date.isoformat(timespec="seconds")), file)
