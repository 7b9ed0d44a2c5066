"""What would be lost if one ghost or base took another's place."""

from sparring.ghost.base import Base
from sparring.ghost.ghost import Ghost
from sparring.support.text import counted


def lost_from(old: Ghost | Base, new: Ghost | Base) -> str | None:
    if isinstance(old, Ghost) and isinstance(new, Ghost):
        lost = lost_play(old, new)
    elif isinstance(old, Base) and isinstance(new, Base):
        games = len(set(old.games) - set(new.games))
        lost = f"it has {counted(games, 'game')} that the new base lacks" if games else None
    else:
        return f"it is a {type(old).__name__.lower()}"
    if (old.policy or old.retired) and not (new.policy or new.retired):
        return lost or "it has learned to hold the pad, and the new one has not"
    return lost


def lost_play(old: Ghost, new: Ghost) -> str | None:
    if games := sum(not (new.has_all_of(game) or game in new.relisted) for game in old.games):
        return f"it has {counted(games, 'game')} that the new ghost lacks, and --into adds to it"
    cases = old.cases.tally
    is_from_case_file = old.decisions > sum(game.decisions for game in old.games)
    if is_from_case_file and (new.cases.tally.look_up(cases.keys) < cases.counts).any():
        return "it has cases that the new ghost lacks"
    return None
