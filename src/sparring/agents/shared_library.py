"""A shared library as an agent. It has sparring.h's calls: open, state_size, reset and act."""

import ctypes
import os
from math import isfinite
from pathlib import Path

import numpy as np

from sparring.game.frame import Frame
from sparring.game.program import LARGEST, MISSING
from sparring.game.recording import Recording
from sparring.profiles.profile import Profile
from sparring.situations.registers import fighter_view
from sparring.support.compiled import Ints
from sparring.support.errors import FileError
from sparring.support.files import AnyPath, read_bytes, read_head

SUFFIXES = (".so", ".dylib", ".dll")
GHOST_BESIDE = "ghost.flat"
_MAX_FIELDS, _GHOST_WORDS, _MAX_BYTES = 64, 1024, 2**28


def aligned(content: bytes) -> ctypes.Array[ctypes.c_uint64]:
    words = -(-len(content) // 8)
    return (ctypes.c_uint64 * words).from_buffer_copy(content.ljust(8 * words, b"\0"))


def c_frames(profile: Profile, recording: Recording, port: int) -> Ints:
    """A recording as an array of `sparring_frame`."""
    view, count = fighter_view(profile, recording, port), len(profile.fields)
    frames = np.full((len(recording), 1 + 2 * _MAX_FIELDS), MISSING, np.int32)
    frames[:, : 1 + count], frames[:, 1 + _MAX_FIELDS :][:, :count] = (
        view[: 1 + count].T,
        view[1 + count :].T,
    )
    return frames


class LibraryAgent:
    """Loading a library runs its code, so name only one that you trust."""

    def __init__(self, library: AnyPath, ghost: AnyPath | None, profile: Profile) -> None:
        self.name = Path(library).stem
        self._fields = [
            (n, profile.resolution if unit == "amount" else 1) for n, unit in profile.fields
        ]
        if not read_head(library):
            read_bytes(library, 0)
        try:
            self.calls = calls = ctypes.CDLL(os.fspath(Path(library).resolve()))
            calls.sparring_state_size.restype, calls.sparring_act.restype = (
                ctypes.c_size_t,
                ctypes.c_uint32,
            )
            open_ghost, self._reset = calls.sparring_open, calls.sparring_reset
        except (OSError, AttributeError) as error:
            raise FileError(library, "not a library with sparring.h's calls", str(error)) from error
        content = b"" if ghost is None else read_bytes(ghost, _MAX_BYTES)
        self._bytes, self.ghost = aligned(content), (ctypes.c_uint64 * _GHOST_WORDS)()
        if result := open_ghost(self.ghost, self._bytes, ctypes.c_size_t(len(content))):
            raise FileError(
                ghost or library,
                "refused by the library",
                f"result {result}" + f"; is {GHOST_BESIDE} beside it?" * (ghost is None),
            )
        self.state = aligned(bytes(calls.sparring_state_size()))
        self._frame = (ctypes.c_int32 * (1 + 2 * _MAX_FIELDS))(MISSING)
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._reset(self.ghost, self.state, ctypes.c_uint64(seed))

    def act(self, frame: Frame) -> int:
        for start, fighter in ((1, frame.own), (1 + _MAX_FIELDS, frame.opponent)):
            values = (fighter.get(name, float("nan")) * factor for name, factor in self._fields)
            self._frame[start : start + len(self._fields)] = [
                round(v) if isfinite(v) and abs(v) <= LARGEST else MISSING for v in values
            ]
        return int(self.calls.sparring_act(self.ghost, self.state, self._frame))

    def snapshot(self) -> bytes:
        return bytes(self.state)

    def restore(self, snapshot: bytes) -> None:
        ctypes.memmove(self.state, snapshot, len(snapshot))
