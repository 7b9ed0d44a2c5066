"""The agent that plays a ghost, by whichever model the ghost has."""

from typing import TypeAlias

from sparring.ghost.ghost import Ghost
from sparring.ghost.policy.agent import NO_HANDICAP, Handicap, PolicyAgent
from sparring.ghost.recipe_agent import RecipeAgent
from sparring.support.errors import SparringError

GhostAgent: TypeAlias = PolicyAgent | RecipeAgent


def ghost_agent(ghost: Ghost, counter: float = 0, handicap: Handicap = NO_HANDICAP) -> GhostAgent:
    """A ghost of a player whose inputs were never recorded has only its moves to play from."""
    if ghost.sample and (len(ghost.sample.clips) or not (ghost.decisions and ghost.profile.play)):
        if counter and ghost.profile.policy and not ghost.profile.policy.counters:
            raise SparringError(
                f"a ghost cannot counter in {ghost.profile.name}, where that does not help it "
                "win: leave out --counter"
            )
        return PolicyAgent(ghost, counter, handicap)
    if handicap != NO_HANDICAP:
        raise SparringError("only a ghost with a policy takes reaction, slips or even")
    return RecipeAgent(ghost, counter)
