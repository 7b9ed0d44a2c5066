"""What one fighter did to the other: hits, the punishes that they belong to, and deaths.

A punish is what slippi-js calls a conversion. It opens as the victim is stunned or held, and ends
with their death, or three quarters of a second after they are back in control.
"""

from typing import NamedTuple

import numpy as np

from sparring.analysis.phrases import NO_HIT, PROJECTILE, SELF_DESTRUCT, Phrasebook
from sparring.analysis.timeline import Timeline
from sparring.support.compiled import Flags, Floats, Ints

NEVER = 2**30
_ESCAPE_SECONDS, _SHOT_SECONDS, _CREDIT_SECONDS = 0.75, 5, 8
_OFF_SCREEN = 1.01
"""Melee adds 1% each second to a fighter who is out of view."""
_GUARDED = 2
"""In a recording's `impact` column. `impact_by` is the attacker's state."""


def first_from(rows: Ints, earliest: Ints | int) -> Ints:
    """The first of some rising rows that is no earlier, or NEVER."""
    return np.asarray(np.append(rows, NEVER)[np.searchsorted(rows, earliest)])


def rises(flags: Flags) -> Ints:
    return np.flatnonzero(flags[1:] & ~flags[:-1]) + 1


class Death(NamedTuple):
    row: int
    """The last on which they were alive."""
    cause: int
    """A word."""
    hit: int | None
    """The row of the hit that did it."""


class Punishes:
    def __init__(self, book: Phrasebook, attacker: Timeline, victim: Timeline) -> None:
        self._book, self._attacker, self._victim = book, attacker, victim
        self.stunned = victim.stunned if victim.stunned.any() else victim.harm > 0
        self.control = np.flatnonzero(self._control())
        self.losses = self._losses()
        """The rows on which a life is gone."""
        self.hits = self._hits()
        self.causes = self._causes(self.hits)
        self.starts, self.ends = self._spans()
        self._totals = np.append(0, np.cumsum(victim.harm * self.stunned))
        self.is_fatal = np.isin(self.ends, self.losses)
        self.deaths = [self._death(row) for row in self.losses.tolist()]

    def damage(self, starts: Ints, ends: Ints) -> Floats:
        """Taken in stun on these rows, both included."""
        last = len(self._totals) - 1
        return np.asarray(self._totals[np.minimum(ends + 1, last)] - self._totals[starts])

    def what_follows(self, rows: Ints, hits: Ints, counted: Flags) -> tuple[Floats, Flags, Ints]:
        """The damage from each counted hit to the end of its punish; whether the victim dies in
        that punish, or before they are next in control; and the row on which that is settled."""
        punish = np.searchsorted(self.starts, hits, "right")
        ends, is_fatal = np.append(0, self.ends)[punish], np.append(False, self.is_fatal)[punish]
        counted = counted & (hits <= ends)
        damage = self.damage(np.where(counted, hits, 0), np.where(counted, ends, 0)) * counted
        losses = first_from(self.losses, rows)
        falls = losses < first_from(self.control, rows)
        return damage, counted & is_fatal | falls, np.where(falls, losses, ends * counted)

    def blocks(self) -> Ints:
        """The rows on which the victim guards an attack."""
        victim = self._victim
        if "impact" in victim.columns:
            return np.flatnonzero(victim.columns["impact"] == _GUARDED)
        return rises(
            victim.rows_of(lambda move: (move.kind, move.stance) == ("forced", "blocking"))
        )

    def _control(self) -> Flags:
        victim = self._victim
        if (feature := victim.spec.in_control) is not None:
            return np.asarray(victim.features[:, feature] > 0)
        return victim.rows_of(lambda move: move.kind != "forced") & ~self.stunned

    def _losses(self) -> Ints:
        victim = self._victim
        if victim.lives is not None:
            return np.flatnonzero(victim.change(victim.lives) < 0)
        is_out = (victim.health <= 0) & (victim.harm > 0) & (victim.health + victim.harm > 0)
        return np.flatnonzero(is_out & (not victim.vitality.rises))

    def _hits(self) -> Ints:
        """Not chip damage, a laser with no flinch, or the damage of being off screen."""
        victim, flinches = self._victim, np.ones(self._victim.length, bool)
        if {"state", "state_frame"} <= victim.columns.keys() and victim.stunned.any():
            flinches = (victim.change(victim.column("state")) != 0) | (victim.harm > _OFF_SCREEN)
            if "in_hitlag" in victim.columns:
                flinches |= victim.column("in_hitlag") > 0
            else:
                flinches |= victim.column("state_frame") <= 1
        is_hit = self.stunned & (victim.harm > 0) & flinches
        attacking = self._attacker.rows_of(lambda move: move.stance == "attacking")
        grabs = rises(self.stunned)
        is_hit[grabs[attacking[grabs] | attacking[grabs - 1]]] = True
        return np.flatnonzero(is_hit)

    def _causes(self, rows: Ints) -> Ints:
        attacker, victim = self._attacker, self._victim
        is_attack = attacker.runs_of(lambda move: move.stance == "attacking")
        # A trade puts the attacker in stun, and a throw may have a passive part.
        run = attacker.run_at(rows)
        is_after = (rows - attacker.starts[run] < 2) | attacker.runs_of(
            lambda move: (move.kind, move.stance) == ("passive", "normal") and not move.short
        )[run] & (victim.harm[rows] > 0) & self.stunned[rows - 1] & (not attacker.spec.ranged)
        run = np.where(~is_attack[run] & is_after, np.maximum(run - 1, 0), run)
        shots = np.flatnonzero(self.ranged())
        shot = np.append(-1, shots)[np.searchsorted(attacker.starts[shots], rows, "right")]
        has_shot = (shot >= 0) & (rows - attacker.ends[shot] < attacker.frames(_SHOT_SECONDS))
        run = np.where(has_shot & ~(is_attack[run] & self._touches(rows)), shot, run)
        return np.where(is_attack[run], attacker.words[run], self._book.word(PROJECTILE))

    def ranged(self) -> Flags:
        """For each of the attacker's runs, whether its move hits from afar."""
        attacker = self._attacker
        found = attacker.runs_of(lambda move: move.role == "projectile")
        characters = attacker.characters[attacker.starts]
        for character in np.unique(characters).tolist():
            moves = list(attacker.spec.ranged.get(character, ()))
            found |= (characters == character) & np.isin(attacker.moves, moves)
        return found

    def _touches(self, rows: Ints) -> Flags:
        """Whether the attacker's own body landed each hit, as far as the recording can tell."""
        attacker, victim = self._attacker, self._victim
        if "impact_by" in victim.columns and "state" in attacker.columns:
            by, states = victim.columns["impact_by"][rows], attacker.columns["state"]
            is_struck = victim.columns.get("impact", victim.columns["impact_by"])[rows] > 0
            return np.asarray(~is_struck | (by == states[rows]) | (by == states[rows - 1]))
        if not victim.column("in_hitlag").any():
            return np.ones(len(rows), bool)
        # A projectile freezes only its victim, and a grab or a throw may freeze nobody.
        is_frozen = attacker.column("in_hitlag")[rows] > 0
        return np.asarray(is_frozen | (victim.column("in_hitlag")[rows] == 0))

    def _spans(self) -> tuple[Ints, Ints]:
        starts, frees = rises(self.stunned), rises(~self.stunned)
        escapes = first_from(self.control, first_from(frees, starts))
        ends = np.minimum(
            escapes + self._victim.frames(_ESCAPE_SECONDS), first_from(self.losses, starts)
        )
        # A round's loser stays stunned after the blow, which opens nothing new.
        is_first = starts > np.append(-1, ends[:-1])[: len(starts)]
        is_last = np.append(is_first[1:], True)[: len(starts)]
        return starts[is_first], np.minimum(ends[is_last], self._victim.length)

    def _death(self, loss: int) -> Death:
        victim = self._victim
        run = int(victim.run_at(np.array([loss]))[0])
        move = victim.spec.detailed.moves[victim.moves[run]]
        # A fighter who is knocked off the top is out of play well before the life is counted.
        is_gone = (move.kind, move.stance) == ("forced", "invulnerable")
        alive = max((int(victim.starts[run]) if is_gone else loss) - 1, 0)
        knows_control = victim.spec.in_control is not None
        opened = self.starts[self.ends == loss]
        earliest = opened[0] if len(opened) else NEVER
        if not knows_control:
            earliest = loss - victim.frames(_CREDIT_SECONDS)
        hits = np.flatnonzero((self.hits >= earliest) & (self.hits <= loss))
        if not len(hits):
            return Death(alive, self._book.word(SELF_DESTRUCT if knows_control else NO_HIT), None)
        return Death(alive, int(self.causes[hits[-1]]), int(self.hits[hits[-1]]))
