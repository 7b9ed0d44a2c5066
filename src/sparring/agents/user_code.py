"""A user's own agent or game, named as `module:Class`."""

import importlib
import sys
from typing import Any

from sparring.support.errors import SparringError


def is_class_name(text: str) -> bool:
    module, _, name = text.partition(":")
    return name.isidentifier() and all(part.isidentifier() for part in module.split("."))


def construct(text: str, members: str) -> Any:
    """`members` lists what the result must have."""
    module, _, name = text.partition(":")
    # The `sparring` command, unlike `python -m`, does not look in the current folder.
    if "" not in sys.path:
        sys.path.append("")
    importlib.invalidate_caches()
    try:
        made = getattr(importlib.import_module(module), name)()
    except Exception as error:  # the user's own code may raise anything
        problem = f"{type(error).__name__}: {error}"
        raise SparringError(f"{text} could not be made ({problem})") from error
    if not all(name in dir(made) for name in members.split(", ")):
        raise SparringError(f"{text} needs {' and '.join(members.rsplit(', ', 1))}")
    return made
