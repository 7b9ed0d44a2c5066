"""Where in a game to see something."""

from typing import Any, TypeAlias

import numpy as np

from sparring.analysis.dossier import Dossier
from sparring.analysis.notes import GameNotes
from sparring.support.compiled import Ints

Facts: TypeAlias = dict[str, Any]
_RECENT_GAMES = 10
_LEAD_IN, _LEAD_OUT, _LONGEST_CUE = 0.6, 0.6, 2
"""In seconds."""


def example(game: GameNotes, number: int, rate: int, row: int, span: tuple[int, int]) -> Facts:
    """A moment, and the frames of a clip that holds `span`. `number` counts games from 0."""
    first = max(span[0] - round(_LEAD_IN * rate), 0)
    last = min(span[1] + round(_LEAD_OUT * rate), game.length - 1)
    return {
        "file": game.file,
        "frame": game.frame(row),
        "clock": game.clock(row),
        "game": number + 1,
        "frames": [game.frame(first), game.frame(last)],
        "rows": [first, row, last],
    }


def examples(
    dossier: Dossier, moments: Ints, count: int, row: int | None = None, costly: bool = False
) -> list[Facts]:
    """Spread over the latest games. Of several, the first is punished if any ever was."""
    table, rate = dossier.table, dossier.scout.spec.profile.frame_rate
    its, first = table.moments, len(table.games) - _RECENT_GAMES
    chances, delays = (moments, 0 * moments) if row is None else table.chances_in(row)

    def spread(among: Ints, wanted: int) -> list[int]:
        recent = among[table.game_of[among] >= first]
        among = recent if len(recent) >= wanted else among[-wanted:]
        places = {(2 * n + 1) * len(among) // (2 * wanted) for n in range(wanted)}
        return [int(among[place]) for place in sorted(places)] if len(among) else []

    is_punished = (its.punishers[moments] >= 0) | its.lives[moments, 1]
    chosen = spread(moments[is_punished], count if costly else int(count > 1))
    chosen += spread(moments[~np.isin(moments, chosen)], count - len(chosen))
    found = []
    for moment in chosen:
        at, game = int(its.rows[moment]), table.game_of[moment]
        cue = at - min(int(delays[chances.searchsorted(moment)]), _LONGEST_CUE * rate)
        span = cue, min(int(its.ends[moment]), at + _LONGEST_CUE * rate)
        shown = example(table.games[game], dossier.numbers[game], rate, at, span)
        found.append(shown | {"punished": bool(its.punishers[moment] >= 0)})
    return found
