"""A ghost or a base that a call was given, whether as itself or as a path."""

from sparring.ghost.base import Base
from sparring.ghost.files.ghost_file import load_either, load_ghost
from sparring.ghost.ghost import Ghost
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath


def as_ghost(ghost: Ghost | AnyPath) -> Ghost:
    return ghost if isinstance(ghost, Ghost) else load_ghost(ghost)


def as_base(base: Base | AnyPath) -> Base:
    """A ghost's file lends the base that it embeds."""
    model = base if isinstance(base, Base) else load_either(base)
    found = model.base if isinstance(model, Ghost) else model
    if found is None:
        raise SparringError(f"{base} is a classic ghost, which has no base")
    return found
