"""Every sound and both tunes, made from sines and noise."""

from collections.abc import Iterable

import numpy as np

from sparring.support.compiled import Floats

RATE = 22_050
_SCALE = (0, 3, 5, 7, 10)
"""A minor pentatonic, in semitones."""
_ROOT = 146.83
# A step is an eighth of a bar. A digit is a degree of the scale, and a dot is a rest.
_THEME = "5.787.5. 4.5.3... 5.787.9. 878.5... 9.989.7. 878.5.4. 3.454.3. 2.3.0..."
_ROOTS = (0, 3, 0, 2, 4, 3, 2, 0)


def _time(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def _fading(wave: Floats) -> Floats:
    """Struck, and dying away to nothing, with no click at either end."""
    along = np.linspace(0, 1, len(wave))
    rise = np.minimum(np.arange(len(wave)) / 40, 1)
    return np.asarray(wave * rise * np.exp(-4 * along) * (1 - along))


def _sweep(start: float, end: float, seconds: float) -> Floats:
    pitches = np.geomspace(start, end, len(_time(seconds)))
    return _fading(np.sin(2 * np.pi * np.cumsum(pitches) / RATE))


def _noise(seconds: float, dullness: int) -> Floats:
    hiss = np.random.default_rng(dullness).uniform(-1, 1, len(_time(seconds)))
    return _fading(np.convolve(hiss, np.ones(dullness) / dullness**0.5, "same"))


def _whoosh(seconds: float, dullness: int) -> Floats:
    return np.asarray(_noise(seconds, dullness) * np.linspace(0, 6, len(_time(seconds))))


def _ring(pitch: float, seconds: float, partials: Iterable[float] = (1, 2, 3, 4, 5)) -> Floats:
    time = _time(seconds)
    tones = (np.sin(2 * np.pi * pitch * p * time) * np.exp(-2.5 * p * time) / p for p in partials)
    return _fading(np.sum(list(tones), axis=0))


def _mix(*parts: tuple[float, float, Floats]) -> Floats:
    """Each part is its start in seconds, its loudness and its wave."""
    whole = np.zeros(max(round(start * RATE) + len(wave) for start, _, wave in parts))
    for start, loudness, wave in parts:
        whole[round(start * RATE) :][: len(wave)] += loudness * wave
    return np.tanh(whole)


def _pitch(degree: int) -> float:
    octave, step = divmod(degree, len(_SCALE))
    return float(_ROOT * 2 ** (octave + _SCALE[step] / 12))


def _notes(degrees: Iterable[int], gap: float, loudness: float) -> Floats:
    return _mix(*((n * gap, loudness, _ring(_pitch(d), 0.35)) for n, d in enumerate(degrees)))


def effects() -> dict[str, Floats]:
    metal = (1, 1.48, 2.09, 2.74, 3.6)
    return {
        "swing": _mix((0, 0.35, _whoosh(0.16, 7))),
        "dash": _mix((0, 0.3, _whoosh(0.22, 16))),
        "jump": _mix((0, 0.25, _sweep(170, 380, 0.14)), (0, 0.2, _noise(0.08, 12))),
        "land": _mix((0, 0.5, _sweep(130, 60, 0.1)), (0, 0.15, _noise(0.06, 20))),
        "hit": _mix((0, 1, _sweep(260, 80, 0.14)), (0, 0.9, _noise(0.09, 3))),
        "heavy": _mix((0, 1.8, _sweep(190, 38, 0.34)), (0, 1.3, _noise(0.22, 5))),
        "block": _mix((0, 0.45, _ring(720, 0.12, metal)), (0, 0.5, _noise(0.04, 2))),
        "grab": _mix((0, 0.6, _noise(0.07, 9)), (0.07, 0.6, _noise(0.1, 14))),
        "fall": _mix((0, 1.3, _sweep(110, 34, 0.36)), (0, 0.5, _noise(0.26, 30))),
        "shot": _mix((0, 0.5, _sweep(1100, 170, 0.45)), (0, 0.3, _whoosh(0.4, 4))),
        "rise": _mix((0, 0.45, _sweep(200, 1300, 0.36)), (0, 0.4, _whoosh(0.3, 5))),
        "dizzy": _notes((15, 13, 16, 14) * 2, 0.1, 0.14),
        "begin": _mix((0, 1.2, _sweep(120, 55, 0.4)), (0, 0.5, _ring(_pitch(5), 0.8, metal))),
        "gong": _mix((0, 1.1, _ring(98, 2.6, metal)), (0, 0.4, _noise(0.5, 8))),
        "move": _notes((10,), 0, 0.18),
        "accept": _notes((8, 10), 0.06, 0.25),
        "back": _notes((8, 5), 0.06, 0.2),
    }


def tune(fighting: bool) -> Floats:
    """One theme: slow on plucked strings for the menus, and quick over drums for the fight."""
    step = 60 / (144 if fighting else 84) / 2
    drum, rim = _sweep(125, 48, 0.3), _noise(0.05, 2)
    parts = []
    for bar, (melody, root) in enumerate(zip(_THEME.split() * 2, _ROOTS * 2, strict=True)):
        for beat, degree in enumerate(melody):
            start = (8 * bar + beat) * step
            if degree != ".":
                lift = len(_SCALE) * (bar >= 8 and not fighting)
                parts.append((start, 0.22, _ring(_pitch(int(degree) + lift), 1.1)))
            if beat in ((0, 3, 4, 6) if fighting else (0, 4)):
                parts.append((start, 0.3, _ring(_pitch(root) / 2, 4 * step)))
            if bar >= 8 and beat % 2:
                parts.append((start, 0.07, _ring(_pitch(root + 5 + beat // 2), 0.4)))
            if fighting:
                is_strong = beat in (0, 3, 6) or (bar % 4 == 3 and beat > 3)
                parts.append((start, 0.55, drum) if is_strong else (start, 0.14, rim))
    loop, tail = np.split(_mix(*parts), [round(8 * 2 * len(_ROOTS) * step * RATE)])
    loop[: len(tail)] += tail  # what still rings at the end is heard over the start
    return np.clip(loop, -1, 1)
