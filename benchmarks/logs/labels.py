"""Is a draft right about the moves that it does not mark as NOT SURE?"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer


class Label(NamedTuple):
    name: str
    truth: str
    times: int
    is_marked: bool
    is_right: bool
    """In both kind and stance."""


def labels(
    drafted: Path, game: str | Path, recordings: list[sparring.Recording]
) -> Iterator[Label]:
    """Each drafted move, beside the move that `game` has for most of its frames."""
    text, true, draft = (
        drafted.read_text(encoding="utf-8"),
        load_profile(game),
        load_profile(drafted),
    )
    pairs: Counter[tuple[int, int]] = Counter()
    observers = Observer(draft), Observer(true)
    for fighter in (fighter for recording in recordings for fighter in recording.fighters):
        states = fighter.columns["state"][fighter.present].astype(np.int32)
        characters = fighter.columns.get("character", 0 * fighter.present)[fighter.present]
        moves = (o.moves_of(states, characters.astype(np.int32)).tolist() for o in observers)
        pairs.update(zip(*moves, strict=True))
    truths = {ours: theirs for (ours, theirs), _ in reversed(pairs.most_common())}
    for number, name in enumerate(tomllib.loads(text)["moves"]):
        ours, theirs = draft.moves[number], true.moves[truths[number]]
        times, comment = re.findall(rf"(?m)^{name} = .*# ([\d,]+) times?; (.*)", text)[0]
        is_right = (ours.kind, ours.stance) == (theirs.kind, theirs.stance)
        yield Label(name, theirs.name, int(times.replace(",", "")), "NOT SURE" in comment, is_right)


def melee_labels(replays: list[Path], folder: Path) -> list[Label]:
    """From one table of these replays, as `convert` writes it."""
    (folder / "replays").mkdir(parents=True)
    for replay in replays:
        (folder / "replays" / replay.name).write_bytes(replay.read_bytes())
    sparring.convert(folder / "replays", folder / "table.csv")
    sparring.draft(folder / "table.csv", folder / "draft.toml")
    return list(labels(folder / "draft.toml", "melee", list(sparring.recordings(replays))))


def run(bench: Bench, report: Report) -> None:
    """The rules were written with fold a and the second and third of these tables in view."""
    replays, rows, worst = sorted((bench.shared / "melee" / "games" / "b").iterdir()), [], 0.0
    for first, count in ((0, 12), (5, 3), (8, 3), (10, 2), (7, 1), (9, 1)):
        found = melee_labels(replays[first::12][:count], bench.folder / "labels" / str(first))
        sure = [label for label in found if not label.is_marked]
        wrong = sum(not label.is_right for label in sure)
        shown = sum(label.times for label in sure) / sum(label.times for label in found)
        rows.append([str(count), str(len(found)), str(len(sure)), str(wrong), f"{shown:.0%}"])
        worst = max(worst, wrong / len(sure))
    header = ["Games", "Moves", "Not marked", "Of those, wrong", "Their share of all uses"]
    report.table("Melee, drafted from a table with no labels", header, rows)
    report.target("Unmarked moves that are wrong, at worst", worst, "<=", 0.1, None, "{:.1%}")
