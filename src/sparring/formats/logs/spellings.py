"""What people call each column of a log."""

import re
from collections.abc import Mapping
from typing import TypeVar

Found = TypeVar("Found")
FIELDS = {
    "state": (
        "state stateid statename moveid actionid action actionname actionstate actionstateid "
        "ani anim animation animationid animid animname animationname move movename stateno "
        "status sprite"
    ),
    "x": "x xcoord xpos posx positionx xposition coordx locx locationx pos1 position1 pos position",
    "y": "y ycoord ypos posy positiony yposition coordy locy locationy pos2 position2 height",
    "health": "health hp life vitalhealth vitality hitpoints lifebar healthpoints lifepoints",
    "percent": "percent percentage pct totaldamage damagetaken damagepercent damage damages dmg",
    "stocks": (
        "stocks stock lives stocksremaining stocksleft stockcount livesleft livesremaining "
        "remaininglives remainingstocks numlives numstocks lifecount life"
    ),
    "facing": (
        "facing facingright facesright faceright facingleft facesleft faceleft facingdirection "
        "facingdir facedir face direction dir front orientation heading lookingright lookingleft "
        "fliph flipx flip flipped mirrored"
    ),
    "character": "character characterid charactername characternames char charid fighter id",
    "state_frame": "stateframe actionframe animframe animationframe moveframe",
    "crouching": "crouching crouch crouched",
    "projectile_x": "projectilex bullet bulletx fireballx",
    "name": "name playername nickname user username",
}
"""Each fighter's, with the surest spelling first."""
MATCH = (
    "file match matchid matchno matchnumber game gameid gameno gamenumber replay replayid episode"
)
SHARED = {
    "frame": "frame frameid frameno framenum framenumber framecount frameindex frameidx tick step",
    "port": "port player playerid playerindex side fighter slot",
    "round": (
        "file round roundid roundno roundnumber episode match matchid game gameid replay replayid"
    ),
    "countdown": "timer time clock timeleft remainingtime",
    "only_if": "roundstarted started fighting active roundactive inround",
    "unless": "roundover over gameover done paused roundended",
}
"""The frame's own."""
_FILLERS = {"is", "has", "current", "cur"}
_TAKEN = ("move", "decision", "decisions", "stance", "move_id", "frame", "port", "pad")


def words_of(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=[0-9])|(?<=[0-9])(?=[a-zA-Z])", " ", name)
    return [word for word in re.findall(r"[^\W_]+", spaced.casefold()) if word not in _FILLERS]


def identifier(text: str) -> str:
    """A name that a profile can give to a field or a button."""
    plain = re.sub(r"[^a-z0-9_]", "", text)[:36]
    return plain if plain[:1].isalpha() and plain not in _TAKEN else f"log_{plain}"


def spelt_as(spellings: str, known: Mapping[str, Found]) -> list[Found]:
    return [known[spelling] for spelling in spellings.split() if spelling in known]


def field_of(about: str) -> str | None:
    return next((field for field, spelt in FIELDS.items() if about in spelt.split()), None)
