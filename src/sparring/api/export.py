"""Ghosts for games in C and other languages."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sparring.corpus.corpus import Corpus, Paths
from sparring.embedding.kit import BINDINGS, THEIRS_TO_EDIT, kit_of
from sparring.embedding.wiring import Wiring, compare, read_frames
from sparring.ghost.balance_patch import patched
from sparring.ghost.base import Base
from sparring.ghost.files.flat_file import game_id
from sparring.ghost.files.ghost_file import load_either, loss_to
from sparring.ghost.ghost import OUTDATED, Ghost
from sparring.ghost.lesson import blank_ghost
from sparring.profiles.loader import load_profile
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath, make_folder, replacing
from sparring.support.listener import Listener
from sparring.support.outputs import check_output


def export(
    model: Ghost | Base | AnyPath,
    output: AnyPath,
    *,
    game: AnyPath | None = None,
    binding: str | Sequence[str] = (),
    names: bool = False,
    force: bool = False,
    listener: Listener | None = None,
) -> None:
    """Write a ghost and the C runtime to a folder. A base gives a ghost that has learned nobody.

    `game` is the game's profile after a patch, to whose states the ghost's moves are matched.
    `binding` adds a wrapper and an example for "csharp", "lua" or "javascript", or for several.
    The folder is made to be shipped, so its owner's names and codes are in it only with `names`.
    """
    listener = listener or Listener()
    languages = {binding} if isinstance(binding, str) else set(binding)
    for language in sorted(languages - BINDINGS.keys()):
        raise SparringError(f"there is no binding {language!r}, only {', '.join(BINDINGS)}")
    found = _loaded(model)
    ghost = found if isinstance(found, Ghost) else blank_ghost(found.profile, found, None)
    if ghost.is_outdated:
        listener.note(f"this ghost {OUTDATED}")
    ghost, profile = ghost if names else replace(ghost, player=()), ghost.profile
    if game is not None:
        newer = load_profile(game)
        ghost = patched(ghost, newer, listener)
        profile = newer if game_id(newer) == game_id(ghost.profile) else ghost.profile
    if profile.motion:
        listener.warn(
            "the profile finds some states from motion, and in C the game must supply those"
        )
    # A binding from an earlier export would go on with the old ghost's constants.
    languages |= {
        name for name, b in BINDINGS.items() if os.path.lexists(Path(output, b.game_file))
    }
    kit = kit_of(ghost, profile, sorted(languages))
    make_folder(output)
    check_output(Path(output, "ghost.flat"), loss_to(ghost), force=force)  # games can save to it
    for name, content in kit.items():
        path = Path(output, name)
        if name in THEIRS_TO_EDIT and os.path.lexists(path):
            listener.note(f"{path} is there already, and is left as it is")
            continue
        with replacing(path) as file:
            file.write(content)


def check_wiring(
    model: Ghost | Base | AnyPath, log: Paths, frames: AnyPath, *, listener: Listener | None = None
) -> Wiring:
    """Which fields a game hands to its ghost otherwise than it logs them.

    `frames` is a file of every `sparring_frame` that it gave while it wrote `log`.
    """
    profile = _loaded(model).profile
    given = read_frames(frames, profile)
    with Corpus(log, 1, listener, profile) as corpus:
        wiring = compare(profile, given, (recording for _, recording in corpus.read()))
    if wiring is None:
        detail = "write both in one run of the game, with a frame for each row of the log"
        raise FileError(frames, "no match in the log is like these frames", detail)
    return wiring


def _loaded(model: Ghost | Base | AnyPath) -> Ghost | Base:
    return model if isinstance(model, Ghost | Base) else load_either(model)
