"""What a fighter did in any Melee recording: a replay, or a log of `sparring serve`.

python -m benchmarks.melee.conduct PLAYER PATH... prints it.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

import sparring
from benchmarks.melee.attacks import aim, damage_an_opening, shields
from benchmarks.melee.hands import hands, reaction_frames
from benchmarks.melee.rate import Rate
from benchmarks.melee.side import (
    AERIAL_LANDINGS,
    DAMAGED,
    DASH,
    DEAD,
    HANGING,
    JUMP_SQUAT,
    ON_THE_LEDGE,
    SPECIAL_LANDING,
    TECHS,
    Rows,
    Side,
    count_within,
    entries,
    first_from,
)
from benchmarks.report import Report
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer

_MINUTE = 3600
_GRAZE, _BLAME_FRAMES = 1.5, 240
"""A death is unforced if no hit of more than so many percent came in so many frames before it."""
_WAVEDASH_FRAMES = 6
"""The most that a wavedash spends in the air."""
_RECOVERY_FRAMES, _RESPAWN_PLATFORM = 20, 13
MEASURES = {
    "in_range": ("Attacks in range and facing", ".0%"),
    "from_afar": ("Attacks from afar", ".1%"),
    "connects": ("Attacks that connect", ".0%"),
    "grabs": ("Grabs that land", ".0%"),
    "damage": ("Damage an opening", ".1f"),
    "techs": ("Techs", ".0%"),
    "l_cancels": ("L-cancels", ".0%"),
    "shields": ("Shields", ".0%"),
    "ledge": ("Takes the ledge in an edge-guard", ".0%"),
    "dashes": ("Dashes a minute", ".1f"),
    "wavedashes": ("Wavedashes a minute", ".1f"),
    "unforced_deaths": ("Unforced deaths a minute", ".2f"),
    "kos": ("Share of the KOs", ".0%"),
    "far_presses": ("Grounded attack presses from over 50 units", ".1%"),
    "tech_presses": ("Landings with a press that techs", ".0%"),
    "follows_early": ("Stick follows a roll, in its frames 1 to 12", ".2f"),
    "follows_late": ("And in its frames 22 to 33", ".2f"),
}


@dataclass(frozen=True)
class Conduct:
    """It adds up over games. `conduct["techs"]` is one of `MEASURES`."""

    rates: Mapping[str, Rate] = field(default_factory=dict)
    moves: Counter[str] = field(default_factory=Counter)
    longest_stall: int = 0
    """In frames."""

    def __getitem__(self, name: str) -> Rate:
        if f"{name}/away" in self.rates:
            return self[f"{name}/away"].evenly_with(self[f"{name}/toward"])
        return self.rates.get(name, Rate())

    def __add__(self, other: "Conduct") -> "Conduct":
        names = {**self.rates, **other.rates}
        return Conduct(
            {name: self[name] + other[name] for name in names},
            self.moves + other.moves,
            max(self.longest_stall, other.longest_stall),
        )

    @property
    def minutes(self) -> float:
        return self["dashes"].chances

    @property
    def reaction(self) -> float:
        """In frames."""
        return reaction_frames(self.__getitem__)

    def distance(self, other: "Conduct") -> float:
        """The Hellinger distance between the two mixes of chosen moves, from 0 to 1."""
        overlap = sum((count * other.moves[move]) ** 0.5 for move, count in self.moves.items())
        scale = (self.moves.total() * other.moves.total()) ** 0.5
        return max(1 - overlap / scale, 0) ** 0.5 if scale else 1

    def cell(self, name: str) -> str:
        rate, style = self[name], MEASURES[name][1]
        figures = (format(each, style) for each in (rate.value, rate.margin) if np.isfinite(each))
        return " ± ".join(figures)


def total(parts: Iterable[Conduct]) -> Conduct:
    return sum(parts, Conduct())


def conduct_of(recording: sparring.Recording, port: int) -> Conduct:
    own, other = Side(recording, port), Side(recording, recording.opponent_of(port).port)
    profile = load_profile("melee")
    played = np.flatnonzero(recording.frames >= profile.first_frame)
    events = {
        "dashes": own.begins(DASH),
        "wavedashes": _wavedashes(own),
        "unforced_deaths": _unforced_deaths(own),
    }
    kos, deaths = other.begins(DEAD), own.begins(DEAD)
    rates = {
        **aim(own, other),
        **hands(own, other),
        **{key: Rate.of(played, np.isin(played, at), 1 / _MINUTE) for key, at in events.items()},
        "damage": damage_an_opening(other),
        "shields": shields(own, other),
        "techs": Rate.of(own.tumble_landings, own.doing(TECHS)[own.tumble_landings]),
        "l_cancels": _l_cancels(own),
        "ledge": _takes_the_ledge(own, other),
        "kos": Rate.of(np.r_[kos, deaths], np.arange(len(kos) + len(deaths)) < len(kos)),
    }
    observer = Observer(profile)
    rows, choices = observer.decision_rows(recording, port)
    is_forced = np.array([move.kind == "forced" for move in profile.moves])
    is_free = ~is_forced[observer.moves(recording, port)] | own.doing(_RESPAWN_PLATFORM)
    is_free &= own.fighter.present & (recording.frames >= profile.first_frame)
    # A hit does not end a stall, so an opponent cannot hide one. Nor does a missed tech.
    bounds = np.r_[0, rows[choices != profile.choices.index("missed_tech")], own.length]
    stalls = count_within(is_free, bounds[:-1], bounds[1:])
    return Conduct(rates, Counter(profile.choices[choice] for choice in choices), stalls.max())


def ports_of(recording: sparring.Recording, player: str, character: str | None) -> list[int]:
    return [
        fighter.port
        for fighter in recording.fighters
        if player in (fighter.code, fighter.name, fighter.tag, f"p{fighter.port}")
        and character in (None, fighter.character)
    ]


def conduct_in(
    recordings: Iterable[sparring.Recording], player: str, character: str | None = None
) -> Conduct:
    return total(
        conduct_of(recording, port)
        for recording in recordings
        for port in ports_of(recording, player, character)
    )


def print_table(title: str, columns: Mapping[str, Conduct]) -> None:
    """Distances are from the first column."""
    seen = list(columns.values())
    rows = [
        ["Minutes", *(f"{each.minutes:.0f}" for each in seen)],
        *([words, *(each.cell(name) for each in seen)] for name, (words, _) in MEASURES.items()),
        ["Reaction, in frames", *(f"{each.reaction:.0f}".replace("nan", "") for each in seen)],
        ["Longest stall, in seconds", *(f"{each.longest_stall / 60:.1f}" for each in seen)],
        ["Distance in moves", "", *(f"{each.distance(seen[0]):.3f}" for each in seen[1:])],
    ]
    Report().table(title, ["", *columns], rows)


def _wavedashes(own: Side) -> Rows:
    rows = own.begins(SPECIAL_LANDING)
    return rows[count_within(own.doing(JUMP_SQUAT), rows - _WAVEDASH_FRAMES - 1, rows) > 0]


def _unforced_deaths(own: Side) -> Rows:
    rows = own.begins(DEAD)
    return rows[count_within(own.harm > _GRAZE, rows - _BLAME_FRAMES, rows + 1) == 0]


def _l_cancels(own: Side) -> Rate:
    results = own.fighter.columns.get("l_cancel", np.zeros(own.length))
    landings = own.begins(AERIAL_LANDINGS)
    return Rate.of(landings, results[landings] == 1, results[landings] > 0)


def _takes_the_ledge(own: Side, other: Side) -> Rate:
    """A recovery is a time off the stage that began with a hit, or had one."""
    is_out = other.off_stage & other.in_play & ~other.doing(ON_THE_LEDGE)
    starts = entries(is_out)
    ends = first_from(entries(~is_out), starts, other.length)
    is_hurt = other.doing(DAMAGED)
    is_recovery = count_within(is_hurt, starts, ends) > 0
    is_recovery &= count_within(~is_hurt, starts, ends) >= _RECOVERY_FRAMES
    hangs = count_within(own.doing(HANGING), starts, ends) > 0
    return Rate.of(starts[is_recovery], hangs[is_recovery])


def main(player: str, *paths: str) -> None:
    seen = conduct_in(sparring.recordings(paths), player)
    if not seen.minutes:
        raise SystemExit(f"{player} is in none of these")
    print_table("In play", {player: seen})


if __name__ == "__main__":
    main(*sys.argv[1:])
