"""Series that keep only their results, as recording a match costs more than playing it."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sparring.agents.contender import Contender
from sparring.agents.series import seeds_of
from sparring.alpha.game import AlphaFighter
from sparring.alpha.roster import load_character
from sparring.alpha.state import Phase
from sparring.support.random import Random

SEEDS = int(os.environ.get("RIVAL_SEEDS", "2"))
FIRST_SEED = 1000
"""The rival was tuned on lower ones."""


class Outcome(NamedTuple):
    """For the first side."""

    has_won: bool
    margin: float
    """The share of its health that it kept less the share that the other kept, in a mean round."""


def outcomes(first: Contender, second: Contender, seed: int) -> Iterator[Outcome]:
    """The same matches as `play_series` gives, without end."""
    game = AlphaFighter(first.character, second.character)
    full = [load_character(side.character).health for side in (first, second)]
    for own_seed in seeds_of(10**6, seed):
        game.start()
        random, margins = Random(own_seed), []
        first.agent.reset(random.next())
        second.agent.reset(random.next())
        while game.winner is None:
            frame = game.observe()
            own, other = frame.fighters.values()
            if own["phase"] == Phase.ROUND_OVER and not own["phase_frame"]:
                margins.append(own["health"] / full[0] - other["health"] / full[1])
            game.step(first.agent.act(frame), second.agent.act(frame.seen_by(2)))
        yield Outcome(game.winner == 1, sum(margins) / len(margins))


def wins(first: Contender, second: Contender, count: int, seed: int) -> list[bool]:
    return [outcome.has_won for outcome in islice(outcomes(first, second, seed), count)]
