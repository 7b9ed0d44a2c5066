"""Attacks by the names that the move list gives them, which are all that a player has seen."""

import re

from sparring.alpha.roster import CHARACTERS, load_character
from sparring.support.text import in_words

_ATTACK = re.compile(r"\b((?<!followed )by |against )?(high|medium|low|jump) (weak|strong)\b")


def with_titles(text: str, character: str) -> str:
    """Kite's "high weak" becomes "jab". One that they are hit by, or face, may be anyone's."""

    def title(found: re.Match[str]) -> str:
        owners = CHARACTERS if found[1] else [character]
        titles = (title_of(f"{found[2]} {found[3]}", owner).lower() for owner in owners)
        return (found[1] or "") + " or ".join(titles)

    return _ATTACK.sub(title, text).replace("anti air", "anti-air")


def title_of(move: str, character: str) -> str:
    """What is no attack stays as it is, in words."""
    attack = load_character(character).attacks.get(move.replace(" ", "_"))
    return attack.title if attack else in_words(move)
