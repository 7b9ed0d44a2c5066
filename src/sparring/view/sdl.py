"""pygame, for pads and sound alone. The window is Panda3D's."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# SDL has no window of its own, so it would think that the game is never in front.
os.environ.setdefault("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame as pygame
from pygame._sdl2 import controller as controller


@contextmanager
def quietly() -> Iterator[None]:
    """With no sound card, ALSA writes a page of its own to standard error."""
    if sys.platform != "linux":
        yield
        return
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
