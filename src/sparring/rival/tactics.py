"""Tactics files, in the slides' format."""

import inspect
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from sparring.profiles.profile import RANGES, ROLES
from sparring.rival.steps import STEPS, StepKind
from sparring.support.errors import FileError
from sparring.support.files import AnyPath, read_bytes
from sparring.support.text import decode, excerpt, fold, fold_words, is_filler, suggestion

Kind = Literal["regular", "counter"]
Cue = Literal[
    "attack", "shot", "jump",
    "opening", "foreseen", "down", "stunned", "guarded", "hurt", "guard", "approach", "neutral",
]  # fmt: skip
CUES: dict[Cue, str] = {
    "attack": "you start an attack",
    "shot": "your projectile is coming",
    "jump": "you jump",
    "opening": "you are recovering from an attack",
    "foreseen": "it is in reach of an attack that it expects",
    "down": "you are down",
    "stunned": "you are reeling",
    "guarded": "it has just guarded",
    "hurt": "it has just been hit",
    "guard": "you are guarding",
    "approach": "you come forward",
    "neutral": "you hang back",
}
"""What the strategic layer can notice, in words for the player."""
THREATS: tuple[Cue, ...] = "attack", "shot", "jump"
"""The cues that call for a counter tactic."""
MAX_FILE = 2**20
MAX_POINTS = 10_000
REPERTOIRE = Path(__file__).with_name("repertoire.tactics")
_KINDS: dict[str, Kind] = {
    "0": "regular",
    "1": "counter",
    "regular": "regular",
    "counter": "counter",
}
_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(#|//).*")
_BULLET = re.compile(r"^[\s\-\u2013•■]+")
_HEADING = re.compile(r"\*\*.*\*\*|Ex \d+:.*")
_NUMBER = re.compile(r"[0-9]{0,6}([.,][0-9]{1,6})?")


@dataclass(frozen=True)
class Step:
    kind: StepKind
    arguments: tuple[float | str, ...]

    def __str__(self) -> str:
        return " ".join(map(str, (self.kind.name, *self.arguments)))


@dataclass(frozen=True)
class Tactic:
    name: str
    kind: Kind
    points: int
    steps: tuple[Step, ...] = ()
    cues: tuple[Cue, ...] = ()
    """Those on which it may be drawn. With none, it may be drawn on any of its kind."""


def read_tactics(path: AnyPath) -> str:
    return decode(read_bytes(path, MAX_FILE))


def parse_tactics(text: str, file: AnyPath, moves: Collection[str]) -> list[Tactic]:
    """A tactic that needs a role which none of this game's `moves` has is left out."""
    tactics: dict[str, Tactic] = {}
    tactic, begun_at = None, 0
    for number, written in enumerate(text.split("\n"), 1):
        line = _NOTE.sub(" ", _BULLET.sub("", written)).strip()
        if is_filler(line) or _HEADING.fullmatch(line):
            continue
        word, *rest = line.split()
        try:
            if fold_words(word) == "begintactic":
                if tactic:
                    raise ValueError(f"{tactic.name}, from line {begun_at}, has no END_TACTIC")
                tactic, begun_at = _heading(rest, tactics), number
            elif tactic is None:
                raise ValueError(f"expected BEGIN_TACTIC, not {excerpt(line)}")
            elif fold_words(word) == "when" and "when" not in STEPS:
                tactic = replace(tactic, cues=tactic.cues + _cues(rest, tactic.kind))
            elif fold_words(word) != "endtactic":
                tactic = replace(tactic, steps=(*tactic.steps, _step(word, rest, moves)))
                if len(tactic.steps) > 64:
                    raise ValueError("a tactic has at most 64 steps")
            elif not tactic.steps or rest:
                raise ValueError("END_TACTIC stands alone, after at least one step")
            else:
                tactics[tactic.name], tactic = tactic, None
        except ValueError as error:
            raise FileError(file, "bad tactics", str(error), f"line {number}") from error
    if tactic:
        raise FileError(file, "bad tactics", f"{tactic.name} has no END_TACTIC", f"line {begun_at}")
    lacking = set(ROLES) - set(moves)
    usable = [t for t in tactics.values() if not any(lacking & {*s.arguments} for s in t.steps)]
    if not usable:
        raise FileError(file, "bad tactics", "it has none that this game can use")
    return usable


def _heading(words: Sequence[str], taken: Collection[str]) -> Tactic:
    if len(words) != 3:
        raise ValueError("BEGIN_TACTIC takes a name, a kind and points")
    name, kind, points = words
    if name in taken or len(name) > 60 or len(taken) >= 500:
        raise ValueError(f"{excerpt(name)} is taken, is over 60 letters, or is past 500 tactics")
    if fold(kind) not in _KINDS:
        raise ValueError(f"the kind is 0 for regular or 1 for counter, not {excerpt(kind)}")
    if not re.fullmatch("[0-9]{1,9}", points) or not 1 <= int(points) <= MAX_POINTS:
        raise ValueError(
            f"points are a whole number from 1 to {MAX_POINTS:,}, not {excerpt(points)}"
        )
    return Tactic(name, _KINDS[fold(kind)], int(points))


def _cues(words: Sequence[str], kind: Kind) -> tuple[Cue, ...]:
    allowed: dict[str, Cue] = {cue: cue for cue in CUES if (cue in THREATS) == (kind == "counter")}
    names = [fold(name) for word in words for name in word.split(",") if name]
    if not names or not set(names) <= set(allowed):
        raise ValueError(f"When takes one or more of a {kind} tactic's cues: {', '.join(allowed)}")
    return tuple(allowed[name] for name in names)


def _step(name: str, words: Sequence[str], moves: Collection[str]) -> Step:
    kind = STEPS.get(fold_words(name))
    if kind is None:
        hint = suggestion(name, (known.name for known in STEPS.values()))
        raise ValueError(f"there is no step {excerpt(name)}{hint}")
    try:
        names = list(kind.signature.bind(None, *words).arguments)[1:]
    except TypeError:
        wanted = " and ".join(list(kind.signature.parameters)[1:]) or "nothing"
        raise ValueError(f"{kind.name} takes {wanted}") from None
    parameters = [kind.signature.parameters[name] for name in names]
    parameters += parameters[-1:] * (len(words) - len(parameters))
    return Step(
        kind, tuple(_argument(p, word, moves) for p, word in zip(parameters, words, strict=True))
    )


def _argument(parameter: inspect.Parameter, word: str, moves: Collection[str]) -> float | str:
    """A parameter's name says what it takes."""
    if parameter.name == "move":
        known = {fold_words(name): name for name in (*ROLES, *moves)}
        if fold_words(word) not in known:
            raise ValueError(f"there is no move {excerpt(word)}{suggestion(word, known.values())}")
        return known[fold_words(word)]
    if parameter.name == "band":
        bands = {spelling: n for n, name in enumerate(RANGES) for spelling in (name, str(n))}
        if fold(word) not in bands:
            raise ValueError(
                f"the range is 0 (punching), 1 (kicking) or 2 (jumping), not {excerpt(word)}"
            )
        return bands[fold(word)]
    if _NUMBER.fullmatch(word):
        return int(word) if word.isdigit() else float(word.replace(",", "."))
    if parameter.name == "seconds":
        raise ValueError(f"{excerpt(word)} is not a number of seconds")
    return word
