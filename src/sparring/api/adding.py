"""Which games may be added to a ghost: its owner's, and only once."""

from collections.abc import Mapping
from contextlib import suppress

from sparring.corpus.corpus import Entry
from sparring.corpus.selection import Pick, Picks, Who, as_names, spellings
from sparring.formats.reader import Reading, read_source
from sparring.ghost.files.upgrade import may_have_grown, with_games_found
from sparring.ghost.ghost import Ghost, LearnedGame
from sparring.support.errors import FileError, SparringError
from sparring.support.text import fold, some_of


def game_of(entry: Entry, port: int) -> LearnedGame:
    """As a ghost would list it, but for its decisions."""
    return LearnedGame(
        fingerprint=entry.fingerprint,
        port=port,
        frames=entry.frames,
        decisions=0,
        opening=entry.opening,
    )


def is_learned(ghost: Ghost, entry: Entry, port: int) -> bool:
    return ghost.has_all_of(game_of(entry, port))


def up_to_date(ghost: Ghost, ports: Mapping[Entry, int]) -> Ghost:
    """An older ghost knows a game that has grown only once that file is read."""
    unknown = [entry for entry, port in ports.items() if not is_learned(ghost, entry, port)]
    for source, game in dict.fromkeys((entry.source, entry.game) for entry in unknown):
        if may_have_grown(ghost, is_log=game is None) and source.path.is_file():  # and no pipe
            with suppress(FileError):  # it is reported when it is learned
                ghost = with_games_found(ghost, read_source(source, Reading.of(ghost.profile)))
    return ghost


def check_has_owner(ghost: Ghost, player: Who) -> None:
    if ghost.decisions and not (ghost.player or as_names(player)):
        raise SparringError("this ghost does not say whose it is: name its owner with --player")


def check_is_owner(ghost: Ghost, picks: Picks, player: Who) -> None:
    """Names that are given together are one person's, so a known one vouches for the others."""
    owner, asked = ({*map(fold, names)} for names in (ghost.player, as_names(player)))
    known = owner | asked if owner & asked and len(asked) > 1 else owner
    for entry, pick in picks.items():
        if _is_someone_else(ghost, known, entry, pick):
            whose = f"{some_of(ghost.player)}'s" if ghost.player else "another fighter's"
            raise SparringError(
                f"{entry.source.name}: this ghost is {whose}, and {pick.name} seems to be someone "
                "else. `sparring merge` blends people. If they are one person, add --force, or "
                "force=True in Python"
            )


def _is_someone_else(ghost: Ghost, known: set[str], entry: Entry, pick: Pick) -> bool:
    own = pick.entrant
    others = [entrant for entrant in entry.entrants if entrant is not own]
    if ghost.copy_of(game_of(entry, own.port)):
        return False
    if any(ghost.copy_of(game_of(entry, other.port)) for other in others):
        return True
    port = {f"p{own.port}"}  # it says little of a named person, unless it is all that is known
    if known <= port or known & {fold(pick.name), *(spellings(own) - port)}:
        return False
    return bool(own.person) or any(known & spellings(other) for other in others)
