"""What the rival has noticed of a player, in sentences that are read off its models."""

from fractions import Fraction
from typing import NamedTuple

from sparring.profiles.profile import Move
from sparring.rival.commitment import WAKING
from sparring.rival.knowledge import Knowledge
from sparring.rival.matrix import TRY, WHOLE_SET, MatrixOfSets
from sparring.rival.models import Models
from sparring.rival.senses import BANDS, Senses
from sparring.rival.state import SAFE_LEAD
from sparring.rival.strategy import Situation
from sparring.rival.tactics import CUES, Cue
from sparring.rival.wording import what_it_does
from sparring.support.text import in_words

_FEWEST_ATTACKS, _FEWEST_TRIES = 4, 3
_OCCASIONS = {
    WAKING: "on waking up",
    "punching": "up close",
    "kicking": "at kicking range",
    "stepping": "from just out of reach",
    "jumping": "at jumping range",
    "far": "from afar",
}


class Finding(NamedTuple):
    habit: str
    answer: str
    """Empty if it has not yet found a tactic that pays."""


def findings(known: Knowledge, senses: Senses, models: Models) -> list[Finding]:
    """One for each occasion with a clear favourite attack, the surest first."""
    ranked = []
    for occasion, tree in known.attacks_by_occasion.items():
        counts = tree.children.get((), {})
        if not counts or occasion not in _OCCASIONS:
            continue
        name, total = max(counts, key=counts.__getitem__), sum(counts.values())
        if name in senses.attacks and counts[name] >= _FEWEST_ATTACKS and 2 * counts[name] >= total:
            habit = (
                f"When you attack {_OCCASIONS[occasion]}, it is with your {in_words(name)} "
                f"{_how_often(counts[name], total)}."
            )
            answer = _answer(known, models, occasion, _cues(occasion, senses.attacks[name]))
            sureness = counts[name] / (total + 4) + 0.3 * (occasion == WAKING) + 0.2 * bool(answer)
            ranked.append((sureness, Finding(habit, answer)))
    return [finding for _, finding in sorted(ranked, reverse=True)]


def _how_often(count: int, total: int) -> str:
    share = Fraction(count, total).limit_denominator(5)
    if share == 1:
        return "every time" if count == total else "nearly every time"
    words = (
        "half the time"
        if share.numerator == 1
        else "{} times in {}".format(*share.as_integer_ratio())
    )
    return words if share == Fraction(count, total) else f"about {words}"


def _cues(occasion: str, attack: Move) -> tuple[Cue, ...]:
    """Those on which the rival would answer that attack."""
    if occasion == WAKING:
        return ("down",)
    if attack.role == "projectile":
        return "shot", "attack", "guarded"
    if attack.attack and attack.attack.height == "jump":
        return ("jump",)
    return "opening", "attack", "guarded"


def _answer(known: Knowledge, models: Models, occasion: str, cues: tuple[Cue, ...]) -> str:
    """The tactic that it now draws most often there, if that has paid."""
    bands = range(len(BANDS)) if cues[0] in ("down", "jump") else [BANDS.index(occasion)]
    found = []
    for now in (Situation(cue, band) for cue in cues for band in bands):
        matrix = known.matrices.get(now.kind, MatrixOfSets())
        tallies = matrix.tallies.get(now.indices[-1], {})
        if WHOLE_SET in tallies and models.tactics[now.cue]:
            points = matrix.points(now.indices, models.tactics[now.cue], known.form <= SAFE_LEAD)
            name = max(points, key=points.__getitem__)
            tally = tallies.get(name)
            is_favourite = 2 * points[name] > sum(points.values())
            if is_favourite and tally and tally.weight >= _FEWEST_TRIES * TRY and tally.payoff > 0:
                found.append((tally.payoff, now.cue, name))
    if not found:
        return ""
    _, cue, name = max(found)
    return f"When {CUES[cue]}, it now mostly {what_it_does(models.repertoire[name])}."
