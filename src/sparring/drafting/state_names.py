"""What a state is, by the name that its game gives it."""

import re
from typing import NamedTuple

from sparring.drafting.verdict import Verdict
from sparring.formats.logs.spellings import words_of
from sparring.profiles.profile import Kind, Stance


class _Meaning(NamedTuple):
    pattern: str
    name: str
    kind: Kind
    stance: Stance


_STRONG = (
    _Meaning(
        r"(block|guard|shield) ?(stun|recov\w*|hit|damage|set ?off)|blocked",
        "blocking", "forced", "blocking",
    ),
    _Meaning(
        r"(block|guard|shield) ?(break|crush)\w*|dizzy|dazed|stunned|helpless",
        "dizzy", "forced", "dizzy",
    ),
    _Meaning("land(ing)?", "landing", "passive", "normal"),
    _Meaning(
        "dead|death|die|dying|ko|defeat(ed)?|lose|(re)?spawn(ing)?|rebirth|intro|entry|victory|win",
        "pose", "forced", "invulnerable",
    ),
    _Meaning(
        "hurt|hit ?stun|stun|damaged?|flinch|stagger|knock(ed)? ?back|launched|tumble|thrown"
        "|grabbed|captured?|(get|got|take|taking|being) ?hit|reel(ing)?",
        "hurt", "forced", "damaged",
    ),
    _Meaning("knock(ed)? ?down|downed|(get|wake) ?up(?! attack)", "down", "forced", "invulnerable"),
    _Meaning("(roll|dodge|evade|escape)(?! attack)", "dodge", "chosen", "invulnerable"),
    _Meaning("fireball|projectile|had[ou]+ken|shoot|shot", "projectile", "chosen", "attacking"),
    _Meaning(
        "attack(ing)?|atk|punch(ing)?|kick(ing)?|jab|slash|strike|smash|tilt|sweep|uppercut|grab"
        "|[lmh][pk]|[nfbud]air",
        "attack", "chosen", "attacking",
    ),
)  # fmt: skip
"""Words that settle it whatever stands beside them. The first that fits counts."""
_POSTURES = (
    _Meaning("(block|guard|shield|parry)(ing)?", "guard", "chosen", "blocking"),
    _Meaning("fall(ing)?|airborne|air", "fall", "passive", "normal"),
    _Meaning("jump(ing)?|hop", "jump", "chosen", "normal"),
    _Meaning("(back|forward)?dash(ing)?", "dash", "chosen", "normal"),
    _Meaning("(walk|run|runn|mov)(e|ing)?", "walk", "chosen", "normal"),
    _Meaning("(crouch|duck|squat)(ing)?", "crouch", "chosen", "normal"),
    _Meaning("idle|stand(ing)?|wait|neutral", "stand", "passive", "normal"),
)
"""Words that settle it only alone, as `STAND_A` and `DashPalm` are attacks."""
_WAYS = {
    "forward": "forward", "forwards": "forward", "fwd": "forward", "for": "forward", "f": "forward",
    "back": "back", "backward": "back", "backwards": "back", "bwd": "back", "backdash": "back",
}  # fmt: skip
_FILLERS = {
    *_WAYS, "up", "left", "right", "state", "action", "player", "anim", "loop", "start", "high",
    "low", "slow", "fast",
} - {"backdash"}  # fmt: skip


def trust_name(verdict: Verdict) -> None:
    """Settle it by its name, and doubt that only where the log plainly says otherwise."""
    words = [word for word in words_of(verdict.spelling or "") if not word.isdigit()]
    meaning = next((m for m in _STRONG if re.search(rf"\b({m.pattern})\b", " ".join(words))), None)
    postures = [
        next((m for m in _POSTURES if re.fullmatch(m.pattern, word)), None)
        for word in words
        if word not in _FILLERS
    ]
    if meaning is None and postures and all(postures):
        meaning = next(m for m in _POSTURES if m in postures)
    if meaning is None:
        return
    name, runs = meaning.name, verdict.runs
    if name in ("walk", "jump", "dash"):
        said = next((_WAYS[word] for word in words if word in _WAYS), None)
        name = "_".join(filter(None, (name, said or way_of(verdict) or "up" * (name == "jump"))))
    why = "by its name"
    if verdict.is_common and meaning.stance != "attacking" and verdict.share(runs.hurts) > 0.5:
        why += ", though the opponent is hurt during it"
    elif verdict.is_common and meaning.kind != "forced" and verdict.share(runs.begins_hurt) > 0.8:
        why += ", though it begins with a blow"
    verdict.settle(name, meaning.kind, meaning.stance, why, "though" not in why)


def stance_of_button(button: str) -> Stance:
    """It attacks, unless its name says that it guards, dodges or moves."""
    meanings = (m for m in (*_POSTURES, *_STRONG) if m.kind == "chosen")
    return next((m.stance for m in meanings if re.fullmatch(m.pattern, button)), "attacking")


def way_of(verdict: Verdict) -> str:
    """Forward or back, if it nearly always moves one way."""
    ahead, behind = verdict.share(verdict.runs.speed > 0), verdict.share(verdict.runs.speed < 0)
    if max(ahead, behind) < 0.6 or 4 * min(ahead, behind) > max(ahead, behind):
        return ""
    return "forward" if ahead > behind else "back"
