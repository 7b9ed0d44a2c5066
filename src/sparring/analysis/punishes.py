"""What one fighter did to the other: hits, the punishes that they belong to, and deaths.

A punish is what slippi-js calls a conversion. It opens as the victim is stunned or held, and ends
with their death, or three quarters of a second after they are back in control.
"""

from typing import NamedTuple

import numpy as np

from sparring.analysis.phrases import NO_HIT, SELF_DESTRUCT, UNKNOWN, Phrasebook
from sparring.analysis.timeline import (
    Timeline,
    is_attack,
    is_chosen_attack,
    is_out_of_play,
    is_unforced,
)
from sparring.game.recording import PARTNER
from sparring.profiles.profile import Move
from sparring.support.compiled import Flags, Floats, Ints

NEVER = 2**30
_ESCAPE_SECONDS, _SHOT_SECONDS, _STRAY_SECONDS, _CREDIT_SECONDS = 0.75, 5, 2, 8
_OFF_SCREEN = 1.01
"""Melee adds 1% each second to a fighter who is out of view."""
_GUARDED = 2
"""In a recording's `impact` column. `impact_by` is the attacker's state."""


def first_from(rows: Ints, earliest: Ints | int) -> Ints:
    """The first of some rising rows that is no earlier, or NEVER."""
    return np.asarray(np.append(rows, NEVER)[np.searchsorted(rows, earliest)])


def rises(flags: Flags) -> Ints:
    return np.flatnonzero(flags[1:] & ~flags[:-1]) + 1


def _is_grip(move: Move) -> bool:
    """Holding the opponent, between a grab and a throw."""
    return (move.kind, move.stance) == ("passive", "attacking")


def _is_block(move: Move) -> bool:
    return (move.kind, move.stance) == ("forced", "blocking")


def _is_shot(move: Move) -> bool:
    return move.role == "projectile"


class Deaths(NamedTuple):
    rows: Ints
    """The last on which they were alive."""
    openers: Ints
    """The row of the first hit of the punish that did it, or -1."""
    hits: Ints
    """The row of its last hit, or -1."""
    causes: Ints
    """Words."""
    percents: Floats
    """Cut down to whole numbers, as the game shows them. NaN in a game that counts health."""


class Punishes:
    """A hit on the victim's partner counts as one on the victim, but kills nobody."""

    def __init__(self, book: Phrasebook, attacker: Timeline, victim: Timeline) -> None:
        self._book, self._attacker, self._victim = book, attacker, victim
        own_stun = victim.stunned if victim.stunned.any() else victim.harm > 0
        self.stunned = own_stun | victim.partner_stunned
        self.ranged = self._find_ranged()
        """For each of the attacker's runs, whether its move hits from afar."""
        self.blocks = self._find_blocks()
        """The rows on which the victim guards an attack."""
        self.control = np.flatnonzero(self._control(own_stun))
        self.losses = self._losses()
        """The rows on which a life is gone."""
        harm, hits = victim.harm * own_stun, self._hits(own_stun, victim.harm, "")
        self._own_hits = hits
        if victim.partner_stunned.any():
            theirs = victim.harm_to_partner() * victim.partner_stunned
            harm = harm + theirs
            hits = np.union1d(hits, self._hits(victim.partner_stunned, theirs, PARTNER))
        self.hits, self.causes = self._throws_as_one(hits, self._causes(hits, harm[hits] > 0))
        """The row of each hit or grab, and the word for its move."""
        self.starts, self.ends = self._spans()
        self._totals = np.append(0, np.cumsum(harm))
        self.deaths = self._deaths()
        self.is_fatal = np.isin(self.ends, self.losses[self.deaths.hits >= 0])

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

    def _find_blocks(self) -> Ints:
        victim = self._victim
        if "impact" in victim.columns:
            return np.flatnonzero(victim.columns["impact"] == _GUARDED)
        return rises(victim.rows_of(_is_block))

    def _control(self, stunned: Flags) -> Flags:
        victim = self._victim
        if (feature := victim.spec.in_control) is not None:
            return np.asarray(victim.features[:, feature] > 0)
        return victim.rows_of(is_unforced) & ~stunned

    def _losses(self) -> Ints:
        victim = self._victim
        if victim.lives is not None:
            return np.flatnonzero(victim.change(victim.lives) < 0)
        log, health = victim.spec.profile.log, victim.health
        is_down = np.less if log and log.fights_on_at_zero(victim.vitality.field) else np.less_equal
        is_out = is_down(health, 0) & ~is_down(health + victim.harm, 0)
        return np.flatnonzero(is_out & (not victim.vitality.rises))

    def _hits(self, stunned: Flags, harm: Floats, body: str) -> Ints:
        """Not chip damage, a laser with no flinch, or the damage of being off screen."""
        attacker, victim = self._attacker, self._victim
        attacking = attacker.rows_of(is_attack)
        rows, caught = np.flatnonzero(stunned & (harm > 0)), rises(stunned)
        if victim.vitality.rises:
            states = victim.columns[body + "state"]
            is_thrown = attacking[rows] & (states[rows] != states[rows - 1])
            is_frozen = victim.column(body + "in_hitlag")[rows] > 0
            rows = rows[(harm[rows] > _OFF_SCREEN) | is_frozen | is_thrown | ~stunned[rows - 1]]
        grips = rises(attacker.rows_of(_is_grip))
        grabs = caught[attacking[caught] | attacking[caught - 1]], grips[stunned[grips]]
        return np.unique(np.concatenate([rows, *grabs]))

    def _causes(self, rows: Ints, hurts: Flags) -> Ints:
        """What the recording says was landed, or else the likeliest of the attacker's moves."""
        attacker, words = self._attacker, self._guessed_causes(rows)
        if "last_attack" in attacker.columns:
            numbers = attacker.columns["last_attack"][rows]
            if PARTNER + "last_attack" in attacker.columns:
                theirs = attacker.columns[PARTNER + "last_attack"]
                is_theirs = (attacker.column(PARTNER + "in_hitlag")[rows] > 0) | (
                    theirs[rows] != theirs[rows - 1]
                )
                numbers = np.where(is_theirs, theirs[rows], numbers)
            moves = np.array([attacker.spec.attacks.get(n, -1) for n in numbers.tolist()], int)
            stated = self._book.words_for(moves, attacker.characters[rows])
            words = np.where(hurts & (moves >= 0), stated, words)
        return words

    def _guessed_causes(self, rows: Ints) -> Ints:
        """The attack under way if it touched, or else the latest shot, or the latest attack."""
        attacker = self._attacker
        attacks = attacker.runs_of(is_attack)

        def latest(wanted: Flags, seconds: float) -> Ints:
            runs = np.flatnonzero(wanted)
            run = np.append(-1, runs)[np.searchsorted(attacker.starts[runs], rows, "right")]
            return np.where(rows - attacker.ends[run] < attacker.frames(seconds), run, -1)

        attack, shot = latest(attacks, _STRAY_SECONDS), latest(self.ranged, _SHOT_SECONDS)
        # A trade puts the attacker in stun, and a throw may have a passive part.
        has_held = self.stunned[attacker.ends[attack] - 1] & (not attacker.spec.ranged)
        is_direct = (attack >= 0) & ((rows - attacker.ends[attack] < 2) | has_held)
        run = np.where((shot >= 0) & ~(is_direct & self._touches(rows)), shot, attack)
        return np.where(run >= 0, attacker.words[run], self._book.word(UNKNOWN))

    def _throws_as_one(self, rows: Ints, causes: Ints) -> tuple[Ints, Ints]:
        """A throw may strike several times, as Fox's shots do. The first stands for all."""
        attacker = self._attacker
        is_throw = attacker.runs_of(is_chosen_attack) & np.roll(attacker.runs_of(_is_grip), 1)
        is_first = np.diff(causes, prepend=-1) != 0
        kept = is_first | ~is_throw[attacker.run_at(rows[is_first])][np.cumsum(is_first) - 1]
        return rows[kept], causes[kept]

    def _find_ranged(self) -> Flags:
        attacker = self._attacker
        found = attacker.runs_of(_is_shot)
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

    def _deaths(self) -> Deaths:
        victim, losses, spec = self._victim, self.losses, self._victim.spec
        # A fighter who is knocked off the top is out of play well before the life is counted.
        runs = victim.run_at(losses)
        is_gone = victim.runs_of(is_out_of_play)[runs]
        alive = np.maximum(np.where(is_gone, victim.starts[runs], losses) - 1, 0)
        own = np.isin(self.hits, self._own_hits)
        latest = np.searchsorted(self.hits[own], losses, "right")
        hits, causes = (np.append(-1, each[own])[latest] for each in (self.hits, self.causes))
        punish = np.searchsorted(self.starts, hits, "right")
        if spec.in_control is None:
            is_kill = hits >= np.maximum(losses - victim.frames(_CREDIT_SECONDS), 0)
        else:
            is_kill = np.append(-1, self.ends)[punish] == losses
        if spec.safe is not None:
            is_kill &= first_from(np.flatnonzero(victim.features[:, spec.safe] > 0), hits) > alive
        openers = first_from(self.hits, np.append(0, self.starts)[punish])
        unforced = self._book.word(NO_HIT if spec.in_control is None else SELF_DESTRUCT)
        return Deaths(
            alive,
            np.where(is_kill, openers, -1),
            np.where(is_kill, hits, -1),
            np.where(is_kill, causes, unforced),
            np.floor(-victim.health[alive]) if victim.vitality.rises else alive * np.nan,
        )
