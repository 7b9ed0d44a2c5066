"""python -m benchmarks.ikemen.trial FOLDER

Two scripts fight through the mod, and then each one's ghost fights the other.
Set the game's frame rate very high first. docs/ikemen.md says where the characters are from.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path

import numpy as np

import sparring
from benchmarks.ikemen import owners
from benchmarks.ikemen.owners import Move, Owner, Style
from benchmarks.report import Report
from sparring.bridges.ikemen.installation import Installation
from sparring.bridges.ikemen.messages import Member
from sparring.bridges.ikemen.pipes import Game
from sparring.bridges.ikemen.session import Session
from sparring.formats.match_file import save_match
from sparring.game.agent import FIRST_BUTTON, NUMPAD, STICK, Agent, turned
from sparring.game.recording import Recording
from sparring.support.compiled import Flags, Ints

FRAMES = 24_000
"""Five minutes of fighting, in rounds of 20 seconds, and what comes between them."""
_MOTION_FRAMES = 15
_OPTIONS = "-loadmotif -nosound -nojoy -rounds 99 -time 20 -p1.ai 1 -p2.ai 1"
Rate = tuple[int, int]


class _Seats:
    def __init__(self, agents: Sequence[Agent], seed: int) -> None:
        self._agents = agents
        for number, agent in enumerate(agents):
            agent.reset(2 * seed + number)

    def names(self, character: str) -> list[str]:
        return ["1", "2"]

    def usual(self, member: Member) -> str:
        return str(member.slot)

    def start(self, name: str, character: str) -> Future[Agent]:
        future = Future[Agent]()
        future.set_result(self._agents[int(name) - 1])
        return future


def play(
    place: Installation, styles: Sequence[Style], agents: Sequence[Agent], seed: int, frames: int
) -> Recording:
    """One long match, which is broken off after so many frames."""
    options = _OPTIONS.split()
    sides = ["-p1", styles[0].character, "-p2", styles[1].character]
    game, found = Game([str(place.program()), *options, *sides], place.folder), list[Recording]()
    session = Session(
        place.folder, _Seats(agents, seed), (), lambda b, won: found.append(b.recording(won))
    )
    lines, answers = game.connect()
    with lines, answers:
        session.converse(islice(lines, frames), answers)
    game.process.kill()
    return replace(found[0], fighters=tuple(replace(f, cpu=False) for f in found[0].fighters))


def _onsets(flags: Flags) -> Ints:
    return np.flatnonzero(flags[1:] & ~flags[:-1]) + 1


def _share(rows: Ints, holds: Callable[[int], object]) -> Rate:
    return sum(bool(holds(row)) for row in rows.tolist()), len(rows)


def motions(match: Recording, port: int, moves: Sequence[Move]) -> Rate:
    """Of the motions that were made on the ground and in control, those that gave their move."""
    own = match.fighter(port)
    pads, columns, given, made = own.inputs["pad"], own.columns, 0, 0
    is_free = (columns["control"] > 0) & (columns["airborne"] == 0) & (columns["fighting"] > 0)
    for move in {move for move in moves if len(move.motion) > 1}:
        button = FIRST_BUTTON << owners.BUTTONS.index(move.button)
        for row in _onsets(pads & button > 0).tolist():
            recent = pads[max(row - _MOTION_FRAMES, 0) : row + 1] & STICK
            ways = [turned(int(way), columns["facing"][row]) for way, _ in groupby(recent)]
            # A motion that lacks one direction was meant too.
            wanted = [NUMPAD[way] for way in move.motion]
            if is_free[row - 1] and len({*wanted} & {*ways[-3:]}) >= 2 and _fits(ways, wanted):
                made += 1
                given += move.state in columns["state"][row : row + 3]
    return given, made


def _fits(ways: Sequence[int], wanted: Sequence[int]) -> bool:
    slips = (wanted, wanted[1:], wanted[::2], wanted[:2])
    is_down = NUMPAD["2"] in ways[-3:] or NUMPAD["3"] in ways[-3:]
    return is_down and any(list(ways[-len(slip) :]) == list(slip) for slip in slips)


def habits(match: Recording, port: int, style: Style) -> dict[str, Rate]:
    own, foe = (match.fighter(each).columns for each in (port, 3 - port))
    state, gap = own["state"], abs(own["x"] - foe["x"])
    is_free = (own["control"] > 0) & (own["airborne"] == 0) & (own["fighting"] > 0)
    jumps, falls = _onsets(foe["state"] == owners.JUMP_IN), _onsets(foe["state"] == owners.DOWN)
    jumps = jumps[jumps + style.reaction < len(state)]
    return {
        "waking": _share(
            _onsets(state != owners.WAKING),
            lambda row: style.on_waking.state in state[row : row + 10],
        ),
        "anti-air": _share(
            jumps[(gap[jumps] < 130) & is_free[jumps] & is_free[jumps + style.reaction - 2]],
            lambda row: style.anti_air.state in state[row : row + 35],
        ),
        "dash back": _share(
            falls[(gap[falls] < 150) & (foe["health"][falls] > 0)],
            lambda row: owners.DASH_BACK in state[row : row + 70],
        ),
    }


def rounds_won(match: Recording, port: int) -> Rate:
    own, foe = (match.fighter(each).columns for each in (port, 3 - port))
    return _share(_onsets(own["fighting"] == 0), lambda r: own["health"][r] > foe["health"][r])


def measures(match: Recording, port: int, style: Style) -> dict[str, Rate]:
    moves = [*style.specials, style.on_waking, style.anti_air]
    return {
        "motions": motions(match, port, moves),
        **habits(match, port, style),
        "rounds": rounds_won(match, port),
    }


def trial(place: Installation, styles: Sequence[Style]) -> Iterator[list[dict[str, Rate]]]:
    """For each side, its owner's rates in the lesson, and its ghost's in as much other play."""
    lesson = play(place, styles, [*map(Owner, styles)], 1, FRAMES)
    for port, style in enumerate(styles, 1):
        with tempfile.TemporaryDirectory() as folder:
            save_match(lesson, Path(folder) / "lesson.match")
            ghost = sparring.learn(folder, f"p{port}", workers=1)
        agents = [sparring.agent(ghost) if each is style else Owner(each) for each in styles]
        test = play(place, styles, agents, 2, FRAMES)
        yield [measures(match, port, style) for match in (lesson, test)]


def main() -> None:
    place, report, rows = Installation.at(sys.argv[1]), Report(), []
    place.install()
    results = (zip(pair, trial(place, [*pair.values()]), strict=True) for pair in owners.PAIRS)
    for name, (owner, ghost) in chain.from_iterable(results):
        for what in owner:
            rows.append([name, what, *("{} of {}".format(*side[what]) for side in (owner, ghost))])
            theirs, its = (uses / max(chances, 1) for uses, chances in (owner[what], ghost[what]))
            if what in ("motions", "rounds"):
                most = 0.05 if what == "motions" else 0.15
                report.target(f"{name}: {what}, gap", abs(its - theirs), "<=", most, None, "{:.0%}")
            else:
                report.target(f"{name}: {what}, kept", its / theirs, ">=", 0.7, None, "{:.0%}")
    report.table("Ikemen GO", ["Owner", "Measure", "Owner's", "Ghost's"], rows)
    report.finish()
    sys.exit(report.failed)


if __name__ == "__main__":
    main()
