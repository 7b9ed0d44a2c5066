"""A console with a cartridge in it. A process can have only one at a time."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import stable_retro as retro
from numpy.typing import NDArray

from sparring.profiles.schema.emulator import parse_presses
from sparring.support.errors import FileError, SparringError
from sparring.support.files import MEGABYTE, AnyPath, read_bytes, read_head, too_large

MAX_STATE = 64 * MEGABYTE
_ONE_PAD = ("GbAdvance", "GameBoy", "GbColor", "GameGear")


class Console:
    def __init__(self, rom: AnyPath) -> None:
        if not read_head(rom):
            read_bytes(rom, 0)
            raise FileError(rom, "empty")
        try:
            self.system: str = retro.get_romfile_system(str(rom))
        except Exception:  # it raises nothing narrower
            raise FileError(
                rom, "not a ROM", "its name must end as its system's do: .gba, .sfc, .md and so on"
            ) from None
        try:
            self.core = retro.RetroEmulator(str(rom))
        except RuntimeError as error:
            raise FileError(rom, "cannot be run", str(error)) from None
        self.name = Path(rom).stem
        self.buttons: list[str | None] = retro.get_system_info(self.system)["buttons"]
        self.pads = 1 if self.system in _ONE_PAD else 2
        self._data = retro.data.GameData()
        self.core.configure_data(self._data)
        self.core.step()  # some cores have no memory until they have run
        self.core.configure_data(self._data)
        self.memory = self._data.memory
        self._held = [0] * self.pads
        self.frame_rate = round(self.core.get_screen_rate())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        del self.memory, self._data, self.core

    def key(self, name: str) -> int:
        """A button's bit."""
        if name.upper() not in self.buttons:
            raise SparringError(
                f"{self.system} has no button {name!r}, only "
                f"{', '.join(filter(None, self.buttons))}"
            )
        return 1 << self.buttons.index(name.upper())

    def script(self, text: str) -> list[int]:
        """The keys on each frame of some presses, such as "START wait*60 DOWN+A"."""
        try:
            steps = parse_presses(text)
        except ValueError as error:
            raise SparringError(str(error)) from None
        return [sum({*map(self.key, names)}) for names, frames in steps for _ in range(frames)]

    def step(self, keys: Sequence[int] = ()) -> None:
        for pad in range(self.pads):
            held = keys[pad] if pad < len(keys) else 0
            if held != self._held[pad]:
                self._held[pad] = held
                self.core.set_button_mask(
                    np.array([held >> n & 1 for n in range(len(self.buttons))], np.uint8), pad
                )
        self.core.step()

    def restore(self, state: bytes, file: AnyPath = "the state") -> None:
        if not self.core.set_state(state):
            raise FileError(file, "not a save state of this game")

    def ram(self) -> dict[int, NDArray[Any]]:
        """A copy of each block, by its address."""
        return {
            start: np.frombuffer(block, np.uint8) for start, block in self.memory.blocks.items()
        }


def read_state(path: AnyPath) -> bytes:
    """Plain, or packed with gzip as stable-retro's own are."""
    content = read_bytes(path, MAX_STATE)
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        state = zlib.decompressobj(wbits=31).decompress(content, MAX_STATE + 1)
    except zlib.error as error:
        raise FileError(path, "damaged archive", str(error)) from error
    if len(state) > MAX_STATE:
        raise too_large(path, MAX_STATE)
    return state
