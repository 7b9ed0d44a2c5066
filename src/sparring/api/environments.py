"""Alpha Fighter as standard environments. They need the `rl` extra."""

from typing import TYPE_CHECKING

from sparring.agents.contender import AgentLike, make_contender
from sparring.support.extras import needing

if TYPE_CHECKING:
    from sparring.bridges.environments import AlphaEnv, AlphaParallelEnv


def parallel_env(
    first: str = "kite", second: str = "anvil", *, render_mode: str | None = None
) -> "AlphaParallelEnv":
    """A PettingZoo parallel environment, between these two characters."""
    with needing("rl"):
        from sparring.bridges.environments import AlphaParallelEnv
    return AlphaParallelEnv(first, second, render_mode)


def gym_env(
    opponent: AgentLike = "persona:rushdown",
    character: str = "kite",
    *,
    frozen: bool = True,
    render_mode: str | None = None,
) -> "AlphaEnv":
    """A Gymnasium environment against any agent. One that is not frozen makes episodes differ."""
    with needing("rl"):
        from sparring.bridges.environments import AlphaEnv
    contender = make_contender(opponent)
    if frozen:
        contender.freeze()
    return AlphaEnv(contender, character, render_mode)
