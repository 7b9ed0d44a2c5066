"""What the rival is thinking: first in words, and then all that the slides' overlay shows."""

from sparring.game.agent import Panel
from sparring.rival.models import ATTACK_POINTS, Models
from sparring.rival.ngrams import CERTAIN
from sparring.rival.senses import BANDS, Senses
from sparring.rival.state import Choice, State
from sparring.rival.tactics import CUES
from sparring.rival.wording import what_it_does
from sparring.support.text import in_words

SUMMARY = "In short"
"""The title of the panel of sentences."""


def explain(state: State, senses: Senses, models: Models) -> list[Panel]:
    tree, logs, view = state.knowledge.player_attacks, state.logs, state.perception
    tactic, step = state.execution.tactic, state.execution.step - bool(state.execution.requested)
    guard = "low" if models.guards_low(state) else "high"
    now = [
        ("Range", f"{view.distance / senses.profile.resolution:,.0f}, {BANDS[view.band]}"),
        ("Expects", f"{in_words(models.expected(state))}: guards {guard}"),
        ("Tactic", f"{tactic.name} ({tactic.kind[0].upper()})" if tactic else "-"),
        ("Step", str(tactic.steps[min(step, len(tactic.steps) - 1)]) if tactic else "-"),
    ]
    grams = [
        (in_words(name), *map(_percent, tree.shares(logs.history, name))) for name in senses.attacks
    ]
    threats = [(in_words(name), _percent(share)) for name, share in models.threats(state).items()]
    occasion = models.attack_indices(state, False)[1][1]
    return [
        Panel(SUMMARY, [(line,) for line in _summary(state, models)]),
        Panel("Rival", now),
        Panel("Threat predictions", threats),
        Panel(f"NPC attack model: {occasion}", _attack_points(state, senses, models)),
        Panel("Player attack model", [("", "unigram", "bigram", "trigram"), *grams]),
        Panel("Player actions", [(in_words(name),) for name in logs.player_actions], is_log=True),
        Panel("NPC actions", [(in_words(name),) for name in logs.own_actions], is_log=True),
        Panel("Tactics log", [(_entry(state, models, c),) for c in logs.tactics], is_log=True),
    ]


def _summary(state: State, models: Models) -> list[str]:
    expected, guard = models.expected(state), "low" if models.guards_low(state) else "high"
    if expected == "nothing":
        forecast = "It does not know your attacks yet."
    else:
        verb = "expects" if models.is_sure(state) else "guesses at"
        forecast = f"It {verb} your {in_words(expected)}, and would guard {guard}."
    choice = state.logs.tactics[0] if state.logs.tactics else None
    if not (choice and choice.indices):
        return ["It has fumbled." if choice else "It is waiting.", forecast]
    cue = next(words for cue, words in CUES.items() if cue == choice.cue)
    return [f"As {cue}, it {what_it_does(models.repertoire[choice.name])}.", forecast]


def _attack_points(state: State, senses: Senses, models: Models) -> list[tuple[str, str]]:
    points: dict[str, int] = {}
    for in_the_air in (False, True):
        members = {
            name: ATTACK_POINTS
            for name, move in senses.strikes.items()
            if move.attack and (move.attack.height == "jump") == in_the_air
        }
        if members:
            indices = models.attack_indices(state, in_the_air)
            points |= models.points(state, "attack", indices, members)
    return [(in_words(name), str(count)) for name, count in points.items()]


def _entry(state: State, models: Models, choice: Choice) -> str:
    if not choice.indices:
        return choice.name
    points = models.points(state, choice.model, choice.indices, models.tactics[choice.cue])
    return f"{choice.name} ({points[choice.name]})"


def _percent(parts: int) -> str:
    return f"{parts / CERTAIN:.0%}"
