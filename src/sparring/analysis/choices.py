"""Every time that a fighter had options: the situation, the option taken, and how it ended."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from sparring.analysis import cues
from sparring.analysis import situations as words
from sparring.analysis.phrases import SELF_DESTRUCT
from sparring.analysis.punishes import NEVER, Punishes, first_from
from sparring.analysis.situations import Key, Situations
from sparring.analysis.timeline import Timeline
from sparring.support.compiled import Flags, Floats, Ints

OUTCOME_SECONDS = 3
_LAG_SECONDS, _PUNISH_SECONDS, _FOLLOW_SECONDS = 0.75, 0.25, 0.5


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
    spots: Ints
    """The band of damage, doubled, and 1 more in the air. Outcomes are compared only within one."""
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


class ChoiceFinder:
    """For one side of one game."""

    def __init__(
        self, known: Situations, own: Timeline, foe: Timeline, dealt: Punishes, taken: Punishes
    ) -> None:
        self._known, self._own, self._foe = known, own, foe
        self._dealt, self._taken = dealt, taken
        self._states = cues.states(own, foe)
        self._actions = np.flatnonzero(own.is_action)
        self._moments: list[tuple[Ints, Ints, Ints]] = []
        self._choices: list[tuple[Ints, Ints, Ints]] = []
        is_break = own.runs_of(
            lambda move: (
                move.kind == "forced"
                or (move.kind == "passive" and move.stance not in ("normal", "attacking"))
            )
        )
        self._breaks = np.union1d(own.starts[is_break], taken.hits)
        survivals = [t.during for t in own.spec.techniques if t.success == "survival"]
        holds = own.features[:, [at for at in survivals if at is not None]] > 0
        self._recovers: Flags = np.asarray(holds.any(axis=1))
        """A fighter who must get back has no free choice, and a technique has their options."""

    def find(self) -> tuple[Moments, Choices]:
        own = self._own
        self._add_moments(*(each[self._actions] for each in (own.starts, own.ends, own.words)))
        self._add_techniques()
        self._add_deaths()
        for event in cues.events(own, self._foe, self._dealt, self._taken):
            if event.name in self._known.numbers:
                self._add_event(event)
        self._add_states()
        keys, moments, rows = map(np.concatenate, zip(*self._choices, strict=True))
        # Of several cues that one moment answers, such as the hits of a drill, the last counts.
        order = np.lexsort((rows, moments, keys))
        keys, moments, rows = keys[order], moments[order], rows[order]
        is_last = (np.diff(keys, append=-1) != 0) | (np.diff(moments, append=-1) != 0)
        whole, moments = self._judged(), moments[is_last]
        delays = np.clip(whole.rows[moments] - rows[is_last], 0, 2**15 - 1).astype(np.int16)
        distinct, counts = np.unique(keys[is_last], return_counts=True)
        return whole, Choices(distinct, counts.astype(np.int32), moments.astype(np.int32), delays)

    def _bands(self, feature: int | None, rows: Ints) -> Ints:
        return 0 * rows if feature is None else np.maximum(self._own.label_at(feature, rows), 0)

    def _add_techniques(self) -> None:
        own, book, spec = self._own, self._known.book, self._own.spec
        for number, technique in enumerate(spec.techniques):
            found = [each for each in own.runs.find(technique) if own.in_play[each.row]]
            if not found:
                continue
            cue_rows = np.array([each.row for each in found], int)
            runs = np.array([each.run for each in found], int)
            rows = np.maximum(own.starts[runs], cue_rows)
            options = [book.phrase(each.option, own.words[each.run]) for each in found]
            moments = self._add_moments(rows, own.ends[runs], np.array(options, int))
            conditions = {}
            for feature in technique.splits or ([] if spec.damage is None else [spec.damage]):
                labels = own.label_at(feature, rows)
                for index, label in enumerate(spec.detailed.features[feature].labels):
                    conditions[book.phrase(label)] = labels == index
            if technique.by_cause:
                latest = np.searchsorted(self._taken.hits, rows, "right")
                causes = np.append(-1, self._taken.causes)[latest]
                for cause in np.unique(causes[causes >= 0]).tolist():
                    conditions[book.phrase(words.FROM_MOVE, cause)] = causes == cause
            if technique.is_key:
                conditions |= self._conditions(moments, rows)
            self._add(Key(number), moments, cue_rows, conditions)

    def _add_deaths(self) -> None:
        own, deaths, book = self._own, self._taken.deaths, self._known.book
        number = self._known.numbers.get(words.LOSING_A_LIFE)
        if number is not None and own.spec.in_control is not None and own.lives is not None:
            rows = deaths.rows
            names = [words.KILLED if hit >= 0 else SELF_DESTRUCT for hit in deaths.hits.tolist()]
            options = np.array([book.phrase(name) for name in names], int)
            moments = self._add_moments(rows, rows, options)
            self._add(Key(number), moments, np.maximum(rows - 2 * own.rate, 0), {})

    def _add_event(self, event: cues.Event) -> None:
        own, book, number = self._own, self._known.book, self._known.numbers[event.name]
        kept = own.in_play[event.rows] & (event.rows + event.delay < own.length)
        kept &= ~self._recovers[event.rows]
        cue_rows = event.rows[kept]
        earliest = cue_rows + event.delay
        deadlines = self._free_at(earliest) + own.frames(event.patience)
        moments = np.searchsorted(own.starts[self._actions], earliest)
        rows = np.append(own.starts[self._actions], NEVER)[moments]
        breaks = first_from(self._breaks, cue_rows + 1)
        over = first_from(np.union1d(self._dealt.losses, self._taken.losses), cue_rows)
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
        is_hit, is_block = np.isin(breaks, self._taken.hits), np.isin(breaks, self._taken.blocks())
        is_counted = is_live & (acts | (is_hit | is_block | ~is_broken) & (deadlines < own.length))
        others = is_counted & ~acts
        names = [book.phrase(name) for name in (words.WAITS, words.IS_HIT, words.BLOCKS)]
        options = np.select([~is_broken, is_hit], names[:2], names[2])[others]
        rows = np.where(acts, rows, np.where(is_broken, breaks - 1, earliest))
        starts, firsts, inverse = np.unique(rows[others], return_index=True, return_inverse=True)
        moments[others] = self._add_moments(starts, starts + 1, options[firsts])[inverse]
        moments, rows = moments[is_counted], rows[is_counted]
        self._add(Key(number), moments, cue_rows[is_counted], self._conditions(moments, rows))

    def _free_at(self, rows: Ints) -> Ints:
        """The first row from each on which nothing is under way."""
        own = self._own
        idle = next((m for m in own.spec.detailed.moves if m.kind == "passive"), None)
        is_idle = own.is_hold | own.runs_of(lambda move: move is idle)
        runs = own.run_at(rows)
        return np.where(is_idle[runs], rows, np.minimum(own.ends[runs], rows + 2 * own.rate))

    def _contacts(self, starts: Ints, nexts: Ints) -> dict[int, Flags]:
        """What each attack did before the next action."""
        own, book = self._own, self._known.book
        runs = own.run_at(starts)
        is_attack = own.runs_of(lambda move: move.stance == "attacking")[runs]
        ends = np.minimum(own.ends[runs], nexts)
        hits = is_attack & (first_from(self._dealt.hits, starts) < ends)
        is_blocked = is_attack & ~hits & (first_from(self._dealt.blocks(), starts) < ends)
        return {
            book.phrase(words.HIT): hits,
            book.phrase(words.BLOCKED): is_blocked,
            book.phrase(words.WHIFFED): is_attack & ~hits & ~is_blocked,
        }

    def _add_states(self) -> None:
        own, numbers = self._own, self._known.numbers
        rows = own.starts[self._actions] - 1
        is_busy = self._foe.rows_of(
            lambda move: move.kind == "forced" and move.stance != "blocking"
        )
        in_neutral = ~(own.airborne | own.stunned | self._foe.stunned | is_busy)[rows]
        states = {name: own.features[rows, at] > 0 for name, at in own.spec.situations.items()}
        states |= {name: holds[rows] & in_neutral for name, holds in self._states.items()}
        bands = self._bands(own.spec.distance, rows)
        for band, name in enumerate([*map(words.at_range, self._known.bands)] or ["in neutral"]):
            states[name] = in_neutral & (bands == band)
        for name, holds in states.items():
            if name in numbers:
                self._add(Key(numbers[name]), np.flatnonzero(holds), rows[holds] + 1, {})

    def _conditions(self, moments: Ints, rows: Ints) -> dict[int, Flags]:
        """The score, and how this situation has gone earlier in the game."""
        book = self._known.book
        limits = np.concatenate([part[1] for part in self._moments])[moments]
        punished = self._exchanges(rows, limits)[-1]
        is_new = np.diff(moments, prepend=-1) != 0
        each = punished[is_new]
        earlier = np.append(False, each[:-1])[np.cumsum(is_new) - 1]
        ever = (np.cumsum(each) - each > 0)[np.cumsum(is_new) - 1]
        return {book.phrase(name): holds[rows] for name, holds in self._states.items()} | {
            book.phrase(words.JUST_PUNISHED): earlier,
            book.phrase(words.ONCE_PUNISHED): ever,
        }

    def _add(self, key: Key, moments: Ints, cue_rows: Ints, conditions: dict[int, Flags]) -> None:
        which, at = np.nonzero([np.ones(len(moments), bool), *conditions.values()])
        keys = self._known.pack(key) + 1 + np.array([-1, *conditions])
        self._choices.append((keys[which], moments[at], cue_rows[at]))

    def _add_moments(self, rows: Ints, ends: Ints, options: Ints) -> Ints:
        """An option's fate is settled a moment after the fighter is safe again."""
        own, first = self._own, sum(len(part[0]) for part in self._moments)
        safe = np.minimum(first_from(self._taken.control, ends), ends + own.frames(_LAG_SECONDS))
        self._moments.append((rows, safe + own.frames(_PUNISH_SECONDS), options))
        return np.arange(first, first + len(rows))

    def _exchanges(self, rows: Ints, limits: Ints) -> tuple[Ints, Ints, Flags, Flags]:
        """The next hit given and the next taken, and whether each comes first and in time."""
        given, got = first_from(self._dealt.hits, rows), first_from(self._taken.hits, rows + 1)
        return given, got, (given <= limits) & (given <= got), (got <= limits) & (got <= given)

    def _judged(self) -> Moments:
        own, runs, taken = self._own, self._actions, self._taken
        rows, limits, options = map(np.concatenate, zip(*self._moments, strict=True))
        starts, ends = own.starts[runs], own.ends[runs]
        settings, leads_on = np.full(len(rows), -1, np.int16), np.zeros(len(rows), bool)
        bands, before = self._bands(own.spec.distance, starts - 1), np.maximum(rows - 1, 0)
        settings[: len(runs)] = 2 * bands + own.airborne[starts - 1]
        spots = 2 * self._bands(own.spec.damage, before) + own.airborne[before]
        nexts = np.append(starts[1:], NEVER)[: len(runs)]
        is_soon = nexts - ends <= own.frames(_FOLLOW_SECONDS)
        leads_on[: len(runs)] = is_soon & (first_from(self._breaks, starts + 1) > nexts)
        given, got, lands, is_punished = self._exchanges(rows, limits)
        damages, lives, endings = zip(
            self._dealt.what_follows(rows, given, lands),
            taken.what_follows(rows, got, is_punished),
            strict=True,
        )
        soon = np.minimum(rows + OUTCOME_SECONDS * own.rate, own.length)
        totals = [np.append(0, np.cumsum(fighter.harm)) for fighter in (self._foe, own)]
        damages += tuple(total[soon] - total[rows] for total in totals)
        causes = np.append(taken.causes, -1)[np.searchsorted(taken.hits, rows + 1)]
        return Moments(
            rows.astype(np.int32),
            np.minimum(limits, own.length - 1).astype(np.int32),
            options.astype(np.int32),
            settings,
            spots.astype(np.int16),
            leads_on,
            np.where(is_punished, causes, -1).astype(np.int16),
            lands,
            np.column_stack(damages).clip(0, 1e9).astype(np.float32),
            np.column_stack(lives) & (own.lives is not None),
            np.column_stack(endings).astype(np.int32),
        )
