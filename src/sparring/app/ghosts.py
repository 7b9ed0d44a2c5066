"""The ghosts in the data folder, and what can be done with them."""

import hashlib
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sparring.app import errands
from sparring.app.cache import Cache
from sparring.app.card import Card, Trial, card_of
from sparring.app.games import Game, played_by
from sparring.app.jobs import Job, Jobs
from sparring.app.library import Library
from sparring.corpus.own_games import Order, changing_choices, load_choices
from sparring.ghost.files.friends import keep_friend
from sparring.ghost.files.ghost_file import load_ghost, save
from sparring.support.data_folder import data_folder, game_folder, ghost_file
from sparring.support.errors import FileError, SparringError
from sparring.support.files import locked
from sparring.support.outputs import put_aside
from sparring.support.text import fold
from sparring.view.settings import checked_name

_MOST_GAMES = 150
"""A ghost is made from so many of the latest."""
_PLACES = ("ghosts", "friends", "games/*/ghosts", "games/*/friends")


class Listed(NamedTuple):
    id: str
    file: Path
    card: Card | None
    unlearned: Sequence[Game]
    jobs: Sequence[Job]


class Ghosts:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs, self._cache = jobs, Cache("cards", (Card, Trial))
        self._cards: dict[Path, tuple[str, Card, int]] = {}
        """Each file's stamp when its card was made, the card, and its owner's games by then."""

    def files(self) -> dict[str, Path]:
        """By an id, as no page may name a path."""
        found = (file for place in _PLACES for file in data_folder().glob(f"{place}/*.ghost"))
        return {id_of(file): file for file in sorted(found)}

    def file(self, wanted: str) -> Path:
        if file := self.files().get(wanted):
            return file
        raise SparringError("that ghost is no longer there")

    def listed(self, library: Library) -> list[Listed]:
        """A card that is missing or out of date is asked for."""
        return [self.entry(file, library) for file in self.files().values()]

    def entry(self, file: Path, library: Library) -> Listed:
        stamp = _stamp(file)
        if file not in self._cards and (held := self._cache.recall([stamp]).get(stamp)):
            self._cards[file] = held
        made_for, card, games_then = self._cards.get(file, ("", None, 0))
        theirs = _games_of(card, library) if card else []
        could_be_tried = card and not card.trial and len(theirs) != games_then
        is_due = made_for != stamp or (could_be_tried and not library.is_reading)
        if is_due and not any(j.error is None or not j.is_asked_for for j in self._about(file)):
            self._ask_for_card(file, library)
        latest = theirs[:_MOST_GAMES] if made_for == stamp else []
        unlearned = [game for game in latest if card and game.id not in card.learned]
        return Listed(id_of(file), file, card, unlearned, self._about(file))

    def _about(self, file: Path) -> list[Job]:
        return self._jobs.about(str(file))

    def _ask_for_card(self, file: Path, library: Library) -> None:
        stamp = _stamp(file)

        def keep(card: Card | None) -> None:
            if card:
                self._cards[file] = held = stamp, card, len(_games_of(card, library))
                self._cache.keep({stamp: held})

        arguments = str(file), library.shelf.games, library.view
        self._jobs.start(
            Job("Testing a ghost", str(file), card_of, arguments, keep, is_asked_for=False)
        )

    def file_for(self, library: Library, person: str, character: str | None) -> Path:
        """Where their ghost is, or would be. Only this computer's people are in `ghosts`."""
        file = ghost_file(library.game_name or "", person, character)
        is_own = fold(person) in map(fold, library.players)
        return file if is_own or file.exists() else file.parents[1] / "friends" / file.name

    def make(self, library: Library, person: str, character: str | None) -> None:
        file = self.file_for(library, person, character)
        self._learn(library, Order(file=str(file), person=person, character=character))

    def update(self, library: Library, file: Path) -> None:
        found = self.entry(file, library)
        if found.card and found.unlearned:
            own, is_own = found.unlearned[0].own, found.unlearned[0] in library.shelf.games
            person = library.players[0] if is_own else own.person
            self._learn(library, Order(file=str(file), person=person, character=own.character))

    def resume(self, library: Library) -> None:
        """What was being learned when the app was closed."""
        with suppress(SparringError):
            for order in load_choices().of(library.folder).orders:
                self._learn(library, order)

    def _learn(self, library: Library, order: Order) -> None:
        file, view = Path(order.file), library.view
        games = played_by(library.shelf.games, [order.person], order.character, library.players)
        _note_order(library.folder, order, is_open=bool(games))
        if not (games and view):
            raise SparringError(f"there are no games of {order.person} to learn from")

        def finish(_: None) -> None:
            _note_order(library.folder, order, is_open=False)
            if file.exists():
                self._ask_for_card(file, library)

        own = games[0].own
        title = f"Learning {own.name}" + (f" on {own.character_name}" if own.character else "")
        arguments = file, games[:_MOST_GAMES], view.game
        self._jobs.start(Job(title, str(file), errands.learn_ghost, arguments, finish))

    def fight(self, file: Path) -> None:
        ghost = load_ghost(file)
        if any(job.is_game and job.error is None for job in self._jobs.all):
            raise SparringError("a fight is on already; close its window first")
        title = f"Fighting {ghost.player[0]}'s ghost" if ghost.player else "Fighting a ghost"
        arguments = file, ghost.profile.name
        self._jobs.start(Job(title, str(file), errands.fight, arguments, is_game=True))

    def rename(self, library: Library, file: Path, name: str) -> Path:
        """The name comes first among its owner's, and those that find their games are kept."""
        name = checked_name(name)
        self._check_idle(file)
        held = self._cards.get(file) if self._cards.get(file, [""])[0] == _stamp(file) else None
        if file.parent == game_folder("alpha_fighter") / "ghosts":
            from sparring.view.home import Home

            old, file = load_ghost(file).player, Home().rename(file, name)
            with changing_choices() as choices:  # their matches have the new name too
                players = choices.of(file.parents[1] / "matches").players
                if set(old) & set(players):
                    players[:] = dict.fromkeys((name, *players))
        else:
            people = {*library.shelf.opponents, *library.players}
            with locked(file):
                ghost = load_ghost(file)
                kept = (
                    n for place, n in enumerate(ghost.player) if place or n in people or "#" in n
                )
                save(replace(ghost, player=tuple(dict.fromkeys((name, *kept)))), file)
        if held:
            card = held[1]._replace(names=load_ghost(file).player)
            self._cards[file] = held = _stamp(file), card, held[2]
            self._cache.keep({held[0]: held})
        return file

    def put_aside(self, file: Path) -> Path:
        """Nothing is deleted: it stays in its folder, under a name that is not listed."""
        self._check_idle(file)
        self._cards.pop(file, None)
        return put_aside(file)

    def _check_idle(self, file: Path) -> None:
        for job in self._about(file):
            if job.error is None and job.is_asked_for:
                raise SparringError("this ghost is in use; wait until that is done")
            self._jobs.cancel(job.number)

    def adopt(self, name: str, content: bytes) -> Path:
        """Keep a friend's ghost, whose file had that name."""
        with tempfile.TemporaryDirectory() as scratch:
            (given := Path(scratch, "given.ghost")).write_bytes(content)
            try:
                return keep_friend(given)
            except FileError as error:
                raise FileError(name, error.cause, error.detail, error.place) from error


def _games_of(card: Card, library: Library) -> list[Game]:
    if card.game != library.game_name:
        return []
    return played_by(library.shelf.games, card.names, card.character, library.players)


def id_of(file: Path) -> str:
    return hashlib.sha256(bytes(file)).hexdigest()[:12]


def _stamp(file: Path) -> str:
    with suppress(OSError):
        facts = file.stat()
        return f"{facts.st_size} {facts.st_mtime_ns} {file}"
    return str(file)


def _note_order(folder: Path, order: Order, is_open: bool) -> None:
    with changing_choices() as choices:
        saved = choices.of(folder)
        saved.orders = [*(other for other in saved.orders if other != order), *[order] * is_open]
