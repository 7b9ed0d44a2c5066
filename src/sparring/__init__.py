"""Sparring learns how a person plays a fighting game. docs/api.md describes these names.

Nothing else is public. Each is imported on first use, so that `sparring --help` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sparring.api.public import *  # noqa: F403

__version__ = "0.1.0"
__all__ = [  # noqa: F405
    "Agent",
    "AlphaFighter",
    "Base",
    "Decision",
    "Evaluation",
    "Fighter",
    "FileError",
    "Frame",
    "Ghost",
    "Likeness",
    "Listener",
    "Match",
    "Player",
    "Random",
    "Recording",
    "Score",
    "Series",
    "SparringError",
    "SparringWarning",
    "agent",
    "convert",
    "decisions",
    "demo",
    "draft",
    "emulate",
    "evaluate",
    "export",
    "fight",
    "fightingice",
    "gym_env",
    "identify",
    "inspect",
    "learn",
    "learn_everyone",
    "likeness",
    "load_base",
    "load_ghost",
    "make_rival",
    "merge",
    "parallel_env",
    "play",
    "players",
    "read",
    "recordings",
    "register_step",
    "save",
    "scout",
    "search_ram",
    "study",
    "study_table",
    "train_base",
    "watch",
]  # fmt: skip


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'sparring' has no attribute {name!r}")
        return getattr(import_module("sparring.api.public"), name)
