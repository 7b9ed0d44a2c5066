"""Plays the sounds, or nothing if there is no device."""

import numpy as np

from sparring.support.compiled import Floats
from sparring.view import synth
from sparring.view.sdl import pygame, quietly

LOUDEST = 10


class Sound:
    def __init__(self) -> None:
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        self._tune = ""
        try:
            with quietly():
                pygame.mixer.init(synth.RATE, -16, 1, 256, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            return
        pygame.mixer.set_num_channels(16)
        pygame.mixer.set_reserved(1)
        waves = synth.effects() | {"calm": synth.tune(False), "fight": synth.tune(True)}
        self._sounds = {name: _loaded(wave) for name, wave in waves.items()}

    def set_volumes(self, effects: int, music: int) -> None:
        for name, sound in self._sounds.items():
            sound.set_volume((0.7 * music if name in ("calm", "fight") else effects) / LOUDEST)

    def play(self, name: str) -> None:
        if self._sounds:
            self._sounds[name].play()

    def play_tune(self, name: str) -> None:
        if self._sounds and name != self._tune:
            pygame.mixer.Channel(0).play(self._sounds[name], loops=-1, fade_ms=400)
        self._tune = name

    def close(self) -> None:
        if self._sounds:
            pygame.mixer.quit()


def _loaded(wave: Floats) -> pygame.mixer.Sound:
    return pygame.mixer.Sound(buffer=(wave * 24_000).astype(np.int16).tobytes())
