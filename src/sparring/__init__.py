"""Sparring learns how a person plays a fighting game. docs/api.md describes these names.

Nothing else is public. Each is imported on first use, so that `sparring --help` is quick.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sparring.api.public import *  # noqa: F403

__version__ = "0.1.0"
_NAMES = {
    "alpha.game": "AlphaFighter",
    "api.bases": "train_base",
    "api.convert": "convert",
    "api.demo": "demo",
    "api.draft": "draft",
    "api.emulator": "emulate search_ram",
    "api.environments": "gym_env parallel_env",
    "api.evaluate": "Evaluation decisions evaluate",
    "api.everyone": "learn_everyone",
    "api.export": "check_wiring export",
    "api.fight": "Series agent fight make_rival",
    "api.fightingice": "fightingice",
    "api.identify": "identify",
    "api.inspect": "inspect",
    "api.learn": "learn merge",
    "api.likeness": "likeness",
    "api.melee": "melee",
    "api.play": "play watch",
    "api.recordings": "Player players read recordings",
    "api.scout": "scout",
    "api.serve": "serve",
    "api.study": "study study_table",
    "bridges.environment_ids": "register_envs",
    "game.agent": "Agent Game",
    "game.decisions": "Decision",
    "support.errors": "FileError SparringError SparringWarning",
    "game.frame": "Frame",
    "game.input": "Input",
    "support.listener": "Listener",
    "support.random": "Random",
    "game.recording": "Fighter Recording",
    "ghost.base": "Base",
    "ghost.files.ghost_file": "load_base load_ghost save",
    "ghost.ghost": "Ghost",
    "game.match": "Match",
    "analysis.likeness": "Likeness",
    "analysis.prediction": "Score",
    "rival.steps": "register_step",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:  # a type checker takes the names from api/public.py
    __all__ = sorted(_MODULES)

# Gymnasium has no way for a package to announce itself, and importing it here would be slow.
for _library in sys.modules.keys() & {"gymnasium", "pettingzoo"}:
    getattr(import_module("sparring.bridges.environment_ids"), f"register_with_{_library}")()


def __dir__() -> list[str]:
    return [*_MODULES, "__version__"]


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'sparring' has no attribute {name!r}")
        return getattr(import_module(f"sparring.{_MODULES[name]}"), name)
