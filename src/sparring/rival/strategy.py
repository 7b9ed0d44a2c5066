"""The strategic layer: what calls for a tactic now, and from which set. It learns nothing."""

from typing import NamedTuple

from sparring.rival.matrix import Index
from sparring.rival.senses import BANDS, Senses
from sparring.rival.state import State
from sparring.rival.tactics import THREATS, Cue, Kind

_SHORTEST_OPENING, _LONG_OPENING = 5, 16
"""In sixtieths of a second, as is _JUST_NOW."""
_JUST_NOW = 4
_COARSE_CUES: dict[Cue, str] = {
    "shot": "shot", "jump": "jump", "stunned": "stunned", "down": "down", "opening": "opening",
    "foreseen": "foreseen",
}  # fmt: skip


class Situation(NamedTuple):
    cue: Cue
    band: int

    @property
    def kind(self) -> Kind:
        return "counter" if self.cue in THREATS else "regular"

    @property
    def indices(self) -> tuple[Index, Index]:
        """A coarse set, which learns quickly, and a fine one, which learns exactly."""
        reach = "far" if self.band == len(BANDS) - 1 else "near"
        return (reach, _COARSE_CUES.get(self.cue, "any")), (f"{BANDS[self.band]} range", self.cue)


def trigger(state: State, senses: Senses, is_exposed: bool) -> tuple[Cue, int] | None:
    """A threat or an opening, which cuts the tactic in hand short, and when it began."""
    view, held = state.perception, state.commitment
    is_near = view.band < len(BANDS) - 1
    if view.shot_arrives_in is not None:
        return "shot", 0
    if opening_left(state) >= senses.frames(_SHORTEST_OPENING) and is_near:
        return "opening", held.since
    if is_near and view.seen.move.kind != "forced":
        if view.is_airborne and not (held.is_attack and held.is_grounded):
            return "jump", 0
        is_felt = state.contacts.felt_at >= held.since
        if view.seen.is_attacking and not (is_felt or held.is_recognised):
            return "attack", held.since
    return ("foreseen", 0) if is_exposed else None


def situation(state: State, senses: Senses, is_exposed: bool) -> Situation:
    found, calm = trigger(state, senses, is_exposed), _calm_cue(state, senses)
    # Just after a guard it may well be the rival's turn, whatever the player would do next.
    if not found or (found[0], calm) == ("foreseen", "guarded"):
        return Situation(calm, state.perception.band)
    return Situation(found[0], state.perception.band)


def opening_left(state: State) -> int:
    """Frames until the player recovers from an attack, as far as the rival knows."""
    held = state.commitment
    return held.ends_at - state.frame if held.is_attack and held.ends_at is not None else 0


def is_long_opening(state: State, senses: Senses) -> bool:
    is_dizzy = state.perception.seen.move.stance == "dizzy"
    return is_dizzy or opening_left(state) >= senses.frames(_LONG_OPENING)


def is_down(state: State) -> bool:
    """Whether the player is falling from a blow, lying, or getting up."""
    seen, ends_at = state.perception.seen, state.commitment.ends_at
    if seen.move.stance == "invulnerable":
        return ends_at is None or state.frame < ends_at
    return seen.move.stance == "damaged" and seen.y > 0


def _calm_cue(state: State, senses: Senses) -> Cue:
    view, posture = state.perception, state.posture
    if is_down(state):
        return "down"
    if view.seen.move.stance == "dizzy":
        return "stunned"
    if posture.previous and state.frame - posture.since <= senses.frames(_JUST_NOW):
        if posture.previous.is_blocking:
            return "guarded"
        if posture.previous.move.kind == "forced":
            return "hurt"
    if view.seen.move.stance == "damaged":
        return "stunned"
    if view.seen.move.stance == "blocking":
        return "guard"
    return "approach" if view.is_approaching else "neutral"
