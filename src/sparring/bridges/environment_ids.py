"""The environments' ids, for `gymnasium.make` and `pettingzoo.make`."""

from sparring.support.extras import needing

ID = "sparring/AlphaFighter-v1"


def register_envs() -> None:
    """Register "sparring/AlphaFighter-v1" with Gymnasium and PettingZoo.

    Importing `sparring` after either of them does this for that one.
    """
    with needing("rl"):
        register_with_gymnasium()
        register_with_pettingzoo()


def register_with_gymnasium() -> None:
    import gymnasium

    if ID not in gymnasium.registry:
        gymnasium.register(ID, "sparring:gym_env")


def register_with_pettingzoo() -> None:
    import pettingzoo

    if ID not in pettingzoo.parallel_registry:
        pettingzoo.register("parallel", ID, "sparring:parallel_env")
