"""Which of a recording's columns say how a fighter is doing."""

from collections.abc import Sequence

from sparring.drafting.geometry import tracks_of
from sparring.formats.logs.shapes import Shape
from sparring.formats.logs.spellings import FIELDS, spelt_as
from sparring.game.recording import Recording
from sparring.profiles.profile import Vitality, vitality_among


def guess_vitality(recordings: Sequence[Recording]) -> Vitality:
    """A table's columns have the usual names by now, but a battle log's keep their own."""
    names = recordings[0].fighters[0].columns
    usual, spelt = vitality_among(names), {name.replace("_", ""): name for name in names}

    def first(field: str, test: str, *taken: str | None) -> str | None:
        named = (name for name in spelt_as(FIELDS[field], spelt) if name not in taken)
        return next((n for n in named if getattr(Shape.of(tracks_of(recordings, n)), test)), None)

    if usual.field in names:
        field, rises = usual.field, usual.rises
    elif damage := first("percent", "builds_up"):
        field, rises = damage, True
    else:
        health = first("health", "wears_down")
        field, rises = (health, False) if health else (usual.field, usual.rises)
    lives = usual.lives or first("stocks", "counts_lives", field)
    return Vitality(field=field, rises=rises, lives=lives)


def vitality_keys(vitality: Vitality, names: Sequence[str]) -> dict[str, str]:
    """What a profile must say, where the names are not the usual ones."""
    usual, keys = vitality_among(names), {}
    if (vitality.field, vitality.rises) != (usual.field, usual.rises):
        keys["damage" if vitality.rises else "health"] = vitality.field
    if vitality.lives and vitality.lives != usual.lives:
        keys["lives"] = vitality.lives
    return keys
