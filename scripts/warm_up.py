"""What the download's own Python runs as it is built, so that no player waits for compiling.

It does what players do, on the Melee replays in the folders `replays` and `later`. Numba keeps the
code of each loop that this reaches, and Python that of each module.
"""

import importlib.util
import pkgutil
import py_compile
import sys
from pathlib import Path

import sparring
from sparring.__main__ import main

_COMMANDS = (
    "demo -o kept",
    "fight rival kept/rushdown.ghost --counter 0.5 --record played",
    "scout played --player p1 -o alpha.html",
    "watch kept/rushdown.match --video a.gif --seconds 0.1",
    "scout replays --player AB#1 -o melee.html",
    "learn replays --player AB#1 -o melee.ghost",
    "inspect melee.ghost",
    "evaluate melee.ghost later",
)
_PACKAGES = ("sparring.api", "sparring.app", "sparring.view", "sparring.bridges.melee")
_MODULES = ("anyio._backends._asyncio", "chardet", "uvicorn.protocols.http.h11_impl")


def _play() -> None:
    for command in _COMMANDS:
        sys.argv[1:] = command.split()
        try:
            main()
        except SystemExit as ending:
            if ending.code:
                raise
    game, ghost = sparring.read(next(Path("replays").iterdir())), sparring.agent("melee.ghost")
    ghost.reset(0)
    for row in range(len(game)):
        ghost.act(game.frame(row).seen_by(1))
    for package in map(importlib.import_module, _PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    for name in _MODULES:
        importlib.import_module(name)


def _check_by_content() -> None:
    """Python checks its bytecode by the time of the source, which unzipping does not keep."""
    root, mode = Path(sys.prefix), py_compile.PycInvalidationMode.CHECKED_HASH
    for bytecode in list(root.rglob("__pycache__/*.pyc")):
        source = Path(importlib.util.source_from_cache(bytecode))
        py_compile.compile(source, dfile=source.relative_to(root), invalidation_mode=mode)


if __name__ == "__main__":
    _play()
    _check_by_content()
