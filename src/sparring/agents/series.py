"""Matches of Alpha Fighter between two contenders, with no window."""

from collections.abc import Iterator, Sequence

from sparring.agents.contender import Contender
from sparring.alpha.game import AlphaFighter
from sparring.game.match import Learner, Match
from sparring.game.recording import Recording
from sparring.support.listener import Listener
from sparring.support.random import Random

_PRIMING_MATCHES = 15
_SEED_BITS = 53
"""As many as every reader of JSON keeps."""


def new_match(
    first: Contender,
    second: Contender,
    seed: int,
    learners: Sequence[Learner] = (),
    training: bool = False,
) -> Match:
    game = AlphaFighter(first.character, second.character, training)
    return Match(game, (first.agent, second.agent), seed, (first.name, second.name), learners)


def play_series(first: Contender, second: Contender, count: int, seed: int) -> Iterator[Recording]:
    """In order, as an agent may learn from one match for the next."""
    return (new_match(first, second, own_seed).play() for own_seed in seeds_of(count, seed))


def seeds_of(count: int, seed: int) -> Iterator[int]:
    random = Random(seed)
    return (random.next() >> 64 - _SEED_BITS for _ in range(count))


def prime(rival: Contender, ghost: Contender, seed: int, listener: Listener) -> None:
    """The rival learns a ghost as it would its owner: by fighting it."""
    for number, _ in enumerate(play_series(rival, ghost, _PRIMING_MATCHES, seed), 1):
        listener.progress("Studying the ghost", number, _PRIMING_MATCHES)
