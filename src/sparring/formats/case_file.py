"""The text case file of Thunputtarakul and Kotrajaras (section 2.4), read and written.

SituationID: 2684356352
TotalRatio: 01 TotalNextAni: 01
NextAni: Hadouken Ratio 1
"""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE
from sparring.support.text import decode, excerpt, fold_words, is_filler, suggestion

MAX_CASE_FILE = 64 * MEGABYTE
_SITUATION = re.compile(r"situation ?id ?: ?([0-9]{1,12})", re.IGNORECASE)
_TOTALS = re.compile(r"totalratio ?: ?([0-9]{1,12}) ?totalnextani ?: ?([0-9]{1,9})", re.IGNORECASE)
_RESPONSE = re.compile(r"nextani ?: ?(.{1,200}) ratio ?:? ?([0-9]{1,9})", re.IGNORECASE)

CaseTable: TypeAlias = Mapping[int, Mapping[int, int]]
"""For each situation, the ratio of each move, by its index in the profile's choices."""


@dataclass
class _Case:
    line: int
    totals: tuple[int, int] | None = None
    ratios: dict[int, int] = field(default_factory=dict)


def looks_like_cases(head: bytes) -> bool:
    return any(_SITUATION.fullmatch(" ".join(line.split())) for line in decode(head).split("\n"))


def parse_cases(content: bytes, file: str, choices: Sequence[str]) -> CaseTable:
    moves = {fold_words(name): index for index, name in enumerate(choices)}
    cases: dict[int, _Case] = {}
    case = None
    for number, raw_line in enumerate(io.StringIO(decode(content)), 1):
        line = " ".join(raw_line.split())
        try:
            if heading := _SITUATION.fullmatch(line):
                situation = int(heading[1])
                if situation in cases or situation >= 2**32:
                    raise ValueError(f"situation {situation} is repeated or is over 32 bits")
                case = cases[situation] = _Case(number)
            elif case and not is_filler(line):
                _add_line(case, line, moves, choices)
            elif _TOTALS.fullmatch(line) or _RESPONSE.fullmatch(line):
                raise ValueError("a case does not start with 'SituationID:'")
        except ValueError as error:
            raise FileError(file, "bad case file", str(error), f"line {number}") from error
    for case in cases.values():
        found = sum(case.ratios.values()), len(case.ratios)
        if case.totals != found or not case.ratios:
            detail = "this case's NextAni lines come to TotalRatio {}, TotalNextAni {}".format(
                *found
            )
            stated = (
                ", not {} and {}".format(*case.totals) if case.totals else ", and it has no totals"
            )
            raise FileError(file, "bad case file", detail + stated, f"line {case.line}")
    return {situation: case.ratios for situation, case in cases.items()}


def _add_line(case: _Case, line: str, moves: Mapping[str, int], choices: Sequence[str]) -> None:
    if (totals := _TOTALS.fullmatch(line)) and case.totals is None:
        case.totals = int(totals[1]), int(totals[2])
    elif response := _RESPONSE.fullmatch(line):
        name, ratio = response[1], int(response[2])
        move = moves.get(fold_words(name))
        if move is None:
            raise ValueError(f"{name!r} is no chosen move of this game{suggestion(name, choices)}")
        if move in case.ratios or not ratio:
            raise ValueError(f"{name!r} is repeated or has a ratio of 0")
        case.ratios[move] = ratio
    else:
        raise ValueError(f"expected 'NextAni: MOVE Ratio N', not {excerpt(line)}")


def case_lines(cases: CaseTable, choices: Sequence[str]) -> Iterator[str]:
    for situation, ratios in sorted(cases.items()):
        yield f"SituationID: {situation:09d}\n"
        yield f"TotalRatio: {sum(ratios.values()):02d} TotalNextAni: {len(ratios):02d}\n"
        for move, ratio in sorted(ratios.items(), key=lambda item: (-item[1], item[0])):
            yield f"NextAni: {choices[move]} Ratio {ratio}\n"
