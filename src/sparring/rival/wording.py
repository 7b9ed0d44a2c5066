"""A tactic in a player's words, read off its steps."""

from sparring.rival.tactics import Step, Tactic
from sparring.support.text import in_words

_STEPS = {
    "Attack": "attacks",
    "Block": "guards",
    "CloseIn": "steps in",
    "MoveOutOfRange": "backs away",
    "Wait": "waits",
    "Crouch": "crouches",
    "Hop": "hops",
    "AwaitJump": "waits for you to fall",
    "AwaitShot": "",
    "AwaitRise": "",
    "Cancel": "",
}
"""Empty for a step that a player would hardly notice."""
_RANGES = "gets close", "walks into kicking range", "walks into jumping range"
_ROLES = {
    "throw": "throws",
    "projectile": "fires",
    "jump_in": "jumps in",
    "back_dash": "dashes back",
    "anti_air": "uses its anti-air",
}


def what_it_does(tactic: Tactic) -> str:
    """To follow "it". A tactic with a user's own step can only be named."""
    phrases = [_phrase(step) for step in tactic.steps]
    told = [phrase for phrase in phrases if phrase]
    if None in phrases or not told:
        return f"tries “{in_words(tactic.name).lower()}”"
    return " and ".join(filter(None, (", ".join(told[:-1]), told[-1])))


def _phrase(step: Step) -> str | None:
    if step.kind.name == "MoveWithinRange":
        return _RANGES[int(step.arguments[0])]
    if step.kind.name == "Do":
        move = str(step.arguments[0])
        return _ROLES.get(move, f"uses its {in_words(move)}")
    return _STEPS.get(step.kind.name)
