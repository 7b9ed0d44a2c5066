"""How one stranger works the pad."""

import random

from sparring.alpha.state import GRAB, STRONG, WEAK
from sparring.game.agent import DOWN, NUMPAD

_HOLDS = {
    "wait": "5", "walk_forward": "6", "walk_back": "4", "crouch": "2", "guard_high": "4",
    "guard_low": "1",
}  # fmt: skip
_JUMPS = {"jump_up": "8", "jump_forward": "9", "jump_back": "7"}
COMMANDS = {
    "dash_forward": ("5656", 0), "dash_back": ("5454", 0),
    "high_weak": ("5", WEAK), "high_strong": ("5", STRONG),
    "medium_weak": ("6", WEAK), "medium_strong": ("6", STRONG),
    "low_weak": ("2", WEAK), "low_strong": ("2", STRONG),
    "throw": ("5", GRAB), "projectile": ("236", WEAK), "anti_air": ("623", STRONG),
}  # fmt: skip
MOVES = *_HOLDS, *_JUMPS, *COMMANDS
_QUICK = "high_weak", "high_strong", "medium_weak", "low_weak"
_Runs = list[tuple[int, float]]
"""Pads, and about how many frames each lasts."""


class Hands:
    def __init__(self, lot: random.Random) -> None:
        self._tap, self._slop = lot.uniform(2.2, 4.8), lot.uniform(0.1, 0.35)
        self._press = self._tap * lot.uniform(1, 1.5)
        self._hold, self._hop = lot.uniform(9, 30), lot.uniform(4, 9)
        self._pause, self._slips = lot.randint(2, 13), lot.choice((0, 0, lot.uniform(0, 0.08)))
        self.haste = lot.uniform(0, lot.choice((0, 5, 5, 12)))
        """How many frames before they are free they go on to the next move."""
        self._leans, self._stays_down, self._buffers = (lot.random() < p for p in (0.4, 0.5, 0.6))
        self._air = lot.choice((0, WEAK, STRONG, STRONG)), lot.choice((0.5, 1)), lot.uniform(20, 30)
        self._cancels = {
            move: (lot.choice(("high_strong", "low_strong", "projectile")), lot.uniform(0.2, 0.9))
            for move in _QUICK
            if lot.random() < 0.25
        }

    def pads(self, move: str, hesitates: bool, lot: random.Random) -> list[int]:
        """One for each frame, relative to facing."""
        runs = self._runs(move, lot)
        if (cancel := self._cancels.get(move)) and lot.random() < cancel[1]:
            runs += [(0, 5), *self._runs(cancel[0], lot)]
        if hesitates and (frames := lot.randint(0, self._pause)):
            pause = runs[0][0] if self._leans and move in _HOLDS else 0, frames
            runs = [pause, *runs] if self._buffers else [*runs, pause]
        return [
            pad
            for pad, frames in runs
            for _ in range(max(round(lot.gauss(frames, 0.3 + frames * self._slop)), 1))
        ]

    def head_start(self, move: str, lot: random.Random) -> float:
        """How many frames before they are free they begin a move's pads."""
        motion = len(COMMANDS[move][0]) - 1 if self._buffers and move in COMMANDS else 0
        return max(lot.gauss(self.haste, 1.5) + motion * self._tap, 0)

    def _runs(self, move: str, lot: random.Random) -> _Runs:
        if move in _HOLDS:
            frames = self._hold * lot.uniform(0.6, 1.3) / (2 if move in ("wait", "crouch") else 1)
            return [(NUMPAD[_HOLDS[move]], frames), *[(0, self._tap)] * (move == "crouch")]
        if move in _JUMPS:
            button, share, when = self._air
            attack = button * (lot.random() < share * (1 if move == "jump_forward" else 0.5))
            jump = NUMPAD[_JUMPS[move]], self._hop
            return [jump, (0, when - self._hop), (attack, self._press), (0, 8)]
        directions, button = COMMANDS[move]
        runs = [(NUMPAD[d], self._tap) for d in directions[:-1] if lot.random() >= self._slips]
        last = NUMPAD[directions[-1]]
        if button and not self._buffers:
            runs.append((last, self._tap - 1))
        runs.append((last | button, self._press if button else self._tap))
        return [*runs, (DOWN if self._stays_down and last == DOWN else 0, self._tap)]
