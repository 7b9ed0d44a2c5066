"""Every time that a fighter had options: the situation, the option taken, and how it ended."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from sparring.analysis import cues
from sparring.analysis import situations as words
from sparring.analysis.phrases import SELF_DESTRUCT
from sparring.analysis.punishes import NEVER, first_from
from sparring.analysis.situations import Key, Situations
from sparring.analysis.timeline import is_attack
from sparring.analysis.values import Sides, ValueModel
from sparring.profiles.profile import Move
from sparring.profiles.report_spec import Technique
from sparring.support.compiled import Flags, Floats, Ints

OUTCOME_SECONDS = 3
_LAG_SECONDS, _PUNISH_SECONDS, _FOLLOW_SECONDS = 0.75, 0.25, 0.5
_RECORDING_LAG = 2


@dataclass(frozen=True, eq=False)
class Moments:
    """Options as they were taken. A game's actions come first, in order."""

    rows: Ints
    ends: Ints
    """The row by which it has succeeded or failed."""
    options: Ints
    """Phrases."""
    settings: Ints
    """An action's band of distance, doubled, and 1 more in the air. For all else, -1."""
    leads_on: Flags
    """The next action comes straight after this one."""
    punishers: Ints
    """The word for the move that punished it, or -1."""
    lands: Flags
    damages: Floats
    """Dealt and taken: in the punish that followed, and then within `OUTCOME_SECONDS`."""
    lives: Flags
    """Whether it led to a kill, and whether to a death."""
    endings: Ints
    """The row on which each of those two punishes ended, as several moments may share one."""
    gains: Floats
    """The net damage until its fate was settled, and by how much it bettered the spot."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))


@dataclass(frozen=True, eq=False)
class Choices:
    """A moment may be a choice in several situations, but in each only once."""

    keys: Ints
    """Each situation that came up, packed."""
    counts: Ints
    """How many of the choices below are in each."""
    moments: Ints
    delays: Ints
    """The frames from the cue to the moment."""


class _Taken(NamedTuple):
    """Moments that are yet to be judged."""

    rows: Ints
    ends: Ints
    options: Ints
    decided: Ints
    """The last row before the choice, whose spot the option is measured from."""
    is_for_kills: Flags


def _is_break(move: Move) -> bool:
    return move.kind == "forced" or (
        move.kind == "passive" and move.stance not in ("normal", "attacking")
    )


def _is_busy(move: Move) -> bool:
    return move.kind == "forced" and move.stance != "blocking"


class ChoiceFinder:
    """For one side of one game."""

    def __init__(self, known: Situations, sides: Sides, values: ValueModel) -> None:
        own, foe, dealt, taken = self._sides = sides
        self._known, self._own, self._foe, self._values = known, own, foe, values
        self._dealt, self._taken = dealt, taken
        self._states = cues.states(own, foe)
        self._actions = np.flatnonzero(own.is_action)
        self._moments: list[_Taken] = []
        self._keyed: list[tuple[int, Ints, Ints, Ints]] = []
        """Each key situation, with its moments, their cues and the rows on which they began."""
        self._choices: list[tuple[Ints, Ints, Ints]] = []
        self._breaks = np.sort(np.append(own.starts[own.runs_of(_is_break)], taken.hits))
        self._losses = np.sort(np.append(dealt.losses, taken.losses))
        idle = next((at for at, m in enumerate(own.spec.detailed.moves) if m.kind == "passive"), -1)
        self._is_idle = own.is_hold | (own.moves == idle)
        self._control = np.append(taken.control, NEVER)
        self._action_rows = np.append(own.starts[self._actions], NEVER)
        survivals = [t.during for t in own.spec.techniques if t.success == "survival"]
        holds = own.features[:, [at for at in survivals if at is not None]] > 0
        self._recovers: Flags = np.asarray(holds.any(axis=1))
        """A fighter who must get back has no free choice, and a technique has their options."""

    def find(self) -> tuple[Moments, Choices]:
        own = self._own
        runs = self._actions
        self._add_moments(own.starts[runs], own.ends[runs], own.words[runs])
        for number, technique in enumerate(own.spec.techniques):
            self._add_technique(number, technique)
        self._add_deaths()
        for event in cues.events(own, self._foe, self._dealt, self._taken):
            if event.name in self._known.numbers:
                self._add_event(event)
        self._add_states()
        whole = self._judged()
        self._add_moods(whole.punishers >= 0)
        keys, moments, rows = map(np.concatenate, zip(*self._choices, strict=True))
        # Of several cues that one moment answers, such as the hits of a drill, the last counts.
        order = np.lexsort((rows, keys * len(whole.rows) + moments))
        keys, moments, rows = keys[order], moments[order], rows[order]
        is_last = (np.diff(keys, append=-1) != 0) | (np.diff(moments, append=-1) != 0)
        moments = moments[is_last]
        delays = np.clip(whole.rows[moments] - rows[is_last], 0, 2**15 - 1).astype(np.int16)
        distinct, counts = np.unique(keys[is_last], return_counts=True)
        return whole, Choices(distinct, counts.astype(np.int32), moments.astype(np.int32), delays)

    def _bands(self, feature: int | None, rows: Ints) -> Ints:
        return 0 * rows if feature is None else np.maximum(self._own.label_at(feature, rows), 0)

    def _add_technique(self, number: int, technique: Technique) -> None:
        own, book, spec, hits = self._own, self._known.book, self._own.spec, self._taken.hits
        found = own.runs.find(technique)
        kept = own.in_play[found.rows]
        if technique.is_judged_by_cause:
            # Each hit is answered once, and a throw's may be recorded just after it lets go.
            latest = hits.searchsorted(found.rows + _RECORDING_LAG, "right")
            kept[1:] &= latest[1:] != latest[:-1]
            found = found._replace(rows=np.maximum(found.rows, np.append(0, hits)[latest]))
        if not kept.any():
            return
        cue_rows, which, firsts, runs = (each[kept] for each in found)
        rows = np.maximum(own.starts[runs], cue_rows)
        named = zip(which.tolist(), own.words[runs].tolist(), strict=True)
        options = np.array([book.phrase(technique.options[at][0], word) for at, word in named])
        # In a sequence of several moves, the first is where they were, and the rest is the choice.
        decided = np.minimum(rows, own.ends[firsts]) if technique.when is None else cue_rows
        moments = self._add_moments(
            rows, own.ends[runs], options, decided, technique.success == "kills"
        )
        conditions = {}
        for feature in technique.splits or ([] if spec.damage is None else [spec.damage]):
            labels = own.label_at(feature, rows)
            for index, label in enumerate(spec.detailed.features[feature].labels):
                conditions[book.phrase(label)] = labels == index
        if technique.by_cause:
            causes = np.append(-1, self._taken.causes)[hits.searchsorted(rows, "right")]
            for cause in set(causes.tolist()) - {-1}:
                conditions[book.phrase(words.FROM_MOVE, cause)] = causes == cause
        self._add(Key(number), moments, cue_rows, conditions)
        if technique.is_key:
            self._keyed.append((number, moments, cue_rows, rows))

    def _add_deaths(self) -> None:
        own, deaths, book = self._own, self._taken.deaths, self._known.book
        number = self._known.numbers.get(words.LOSING_A_LIFE)
        if number is not None and own.spec.in_control is not None and own.lives is not None:
            early = book.phrase(words.KILLED_EARLY) + deaths.causes
            kills = np.where(deaths.percents < words.EARLY, early, book.phrase(words.KILLED))
            options = np.where(deaths.hits >= 0, kills, book.phrase(SELF_DESTRUCT))
            moments = self._add_moments(deaths.rows, deaths.rows, options)
            self._add(Key(number), moments, np.maximum(deaths.rows - 2 * own.rate, 0), {})

    def _add_event(self, event: cues.Event) -> None:
        own, book, number = self._own, self._known.book, self._known.numbers[event.name]
        kept = own.in_play[event.rows] & (event.rows + event.delay < own.length)
        kept &= ~self._recovers[event.rows]
        cue_rows = event.rows[kept]
        earliest = cue_rows + event.delay
        deadlines = self._free_at(earliest) + own.frames(event.patience)
        moments = self._action_rows.searchsorted(earliest)
        rows = self._action_rows[moments]
        breaks = first_from(self._breaks, cue_rows + 1)
        over = first_from(self._losses, cue_rows)
        acts = (rows <= deadlines) & (rows < breaks)
        is_live = (over > np.minimum(rows, deadlines)) | (own.lives is not None)
        if event.subjects is not None:
            subjects, is_counted = event.subjects[kept], acts & is_live
            contacts = self._contacts(cue_rows, rows) if event.name == words.AFTER_MOVE else {}
            keys = self._known.pack(Key(number)) + subjects * self._known.pack(Key(0, 1))
            self._choices.append((keys[is_counted], moments[is_counted], cue_rows[is_counted]))
            for condition, holds in contacts.items():
                at = holds & is_counted
                self._choices.append((keys[at] + condition + 1, moments[at], cue_rows[at]))
            return
        is_broken = ~acts & (breaks <= deadlines)
        is_hit, is_block = (
            each.searchsorted(breaks, "right") > each.searchsorted(breaks)
            for each in (self._taken.hits, self._taken.blocks)
        )
        is_counted = is_live & (acts | (is_hit | is_block | ~is_broken) & (deadlines < own.length))
        others = is_counted & ~acts
        names = [book.phrase(name) for name in (words.WAITS, words.IS_HIT, words.BLOCKS)]
        options = np.where(is_broken, np.where(is_hit, *names[1:]), names[0])[others]
        rows = np.where(acts, rows, np.where(is_broken, breaks - 1, earliest))
        starts, firsts, inverse = np.unique(rows[others], return_index=True, return_inverse=True)
        moments[others] = self._add_moments(starts, starts + 1, options[firsts])[inverse]
        moments, rows = moments[is_counted], rows[is_counted]
        self._add(Key(number), moments, cue_rows[is_counted], {})
        self._keyed.append((number, moments, cue_rows[is_counted], rows))

    def _free_at(self, rows: Ints) -> Ints:
        """The first row from each on which nothing is under way."""
        own = self._own
        runs = own.run_at(rows)
        return np.where(self._is_idle[runs], rows, np.minimum(own.ends[runs], rows + 2 * own.rate))

    def _contacts(self, starts: Ints, nexts: Ints) -> dict[int, Flags]:
        """What each attack did before the next action."""
        own, book = self._own, self._known.book
        runs = own.run_at(starts)
        attacks = own.runs_of(is_attack)[runs]
        ends = np.minimum(own.ends[runs], nexts)
        hits = attacks & (first_from(self._dealt.hits, starts) < ends)
        is_blocked = attacks & ~hits & (first_from(self._dealt.blocks, starts) < ends)
        return {
            book.phrase(words.HIT): hits,
            book.phrase(words.BLOCKED): is_blocked,
            book.phrase(words.WHIFFED): attacks & ~hits & ~is_blocked,
        }

    def _add_states(self) -> None:
        own, numbers = self._own, self._known.numbers
        rows = own.starts[self._actions] - 1
        is_busy = self._foe.rows_of(_is_busy)
        in_neutral = ~(own.airborne | own.stunned | self._foe.stunned | is_busy)[rows]
        states = {name: own.features[rows, at] > 0 for name, at in own.spec.situations.items()}
        states |= {name: holds[rows] & in_neutral for name, holds in self._states.items()}
        bands = self._bands(own.spec.distance, rows)
        for band, name in enumerate([*map(words.at_range, self._known.bands)] or ["in neutral"]):
            states[name] = in_neutral & (bands == band)
        for name, holds in states.items():
            if name in numbers:
                self._add(Key(numbers[name]), np.flatnonzero(holds), rows[holds] + 1, {})

    def _add_moods(self, is_punished: Flags) -> None:
        """Splits key situations by the score, and by how each has gone earlier in the game."""
        if not self._keyed:
            return
        numbers, *columns = zip(*self._keyed, strict=True)
        moments, cue_rows, rows = map(np.concatenate, columns)
        keys = np.repeat([self._known.pack(Key(n)) for n in numbers], list(map(len, columns[0])))
        opens = np.diff(keys, prepend=-1) != 0
        is_new = opens | (np.diff(moments, prepend=-1) != 0)
        punished, opens, own = is_punished[moments[is_new]], opens[is_new], is_new.cumsum() - 1
        so_far = punished.cumsum() - punished
        moods = {name: holds[rows] for name, holds in self._states.items()} | {
            words.JUST_PUNISHED: (np.roll(punished, 1) & ~opens)[own],
            words.ONCE_PUNISHED: (so_far > np.maximum.accumulate(so_far * opens))[own],
        }
        for name, holds in moods.items():
            condition = 1 + self._known.book.phrase(name)
            self._choices.append((keys[holds] + condition, moments[holds], cue_rows[holds]))

    def _add(self, key: Key, moments: Ints, cue_rows: Ints, conditions: dict[int, Flags]) -> None:
        packed = self._known.pack(key)
        self._choices.append((np.full(len(moments), packed), moments, cue_rows))
        if conditions:
            which, at = np.array(list(conditions.values())).nonzero()
            keys = packed + 1 + np.array(list(conditions))
            self._choices.append((keys[which], moments[at], cue_rows[at]))

    def _add_moments(
        self,
        rows: Ints,
        ends: Ints,
        options: Ints,
        decided: Ints | None = None,
        is_for_kills: bool = False,
    ) -> Ints:
        """An option's fate is settled a moment after the fighter is safe again."""
        own, first = self._own, sum(len(part.rows) for part in self._moments)
        control = self._control[self._control.searchsorted(ends)]
        limits = np.minimum(control, ends + own.frames(_LAG_SECONDS)) + own.frames(_PUNISH_SECONDS)
        before = np.maximum((rows if decided is None else decided) - 1, 0)
        self._moments.append(
            _Taken(rows, limits, options, before, np.full(len(rows), is_for_kills))
        )
        return np.arange(first, first + len(rows))

    def _judged(self) -> Moments:
        own, runs, taken = self._own, self._actions, self._taken
        rows, limits, options, decided, is_for_kills = map(
            np.concatenate, zip(*self._moments, strict=True)
        )
        starts, ends = own.starts[runs], own.ends[runs]
        settings, leads_on = np.full(len(rows), -1, np.int16), np.zeros(len(rows), bool)
        bands = self._bands(own.spec.distance, starts - 1)
        settings[: len(runs)] = 2 * bands + own.airborne[starts - 1]
        nexts = np.append(starts[1:], NEVER)[: len(runs)]
        is_soon = nexts - ends <= own.frames(_FOLLOW_SECONDS)
        leads_on[: len(runs)] = is_soon & (first_from(self._breaks, starts + 1) > nexts)
        given, got = first_from(self._dealt.hits, rows), first_from(taken.hits, rows + 1)
        lands, is_punished = (given <= limits) & (given <= got), (got <= limits) & (got <= given)
        damages, lives, endings = zip(
            self._dealt.what_follows(rows, given, lands),
            taken.what_follows(rows, got, is_punished),
            strict=True,
        )
        # An opponent's fall is won only by what hit them, or by what was meant to keep them off.
        lives = lives[0] & (lands | is_for_kills), lives[1]
        limits = np.minimum(limits, own.length - 1)
        soon = np.minimum(rows + OUTCOME_SECONDS * own.rate, own.length)
        totals = [np.append(0, np.cumsum(fighter.harm)) for fighter in (self._foe, own)]
        damages += tuple(total[soon] - total[rows] for total in totals)
        causes = np.append(taken.causes, -1)[np.searchsorted(taken.hits, rows + 1)]
        return Moments(
            rows.astype(np.int32),
            limits.astype(np.int32),
            options.astype(np.int32),
            settings,
            leads_on,
            np.where(is_punished, causes, -1).astype(np.int16),
            lands,
            np.column_stack(damages).clip(0, 1e9).astype(np.float32),
            np.column_stack(lives) & (own.lives is not None),
            np.column_stack(endings).astype(np.int32),
            self._values.gains(self._sides, decided, limits).astype(np.float32),
        )
