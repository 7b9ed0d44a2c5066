"""How a profile says that its game's logs are read, even if it has no moves yet."""

from sparring.formats.reader import Reading
from sparring.profiles.loader import load_part, load_profile
from sparring.profiles.log_layout import motion_of, partial_layout
from sparring.profiles.schema.game import ProfileFile
from sparring.support.files import AnyPath


def load_reading(game: AnyPath | None) -> Reading:
    if game is None:
        return Reading()
    return load_part(game, _of_unfinished) or Reading.of(load_profile(game))


def is_unfinished(game: AnyPath) -> bool:
    """Whether it says only how to record or read the play from which moves are drafted."""
    return load_part(game, _of_unfinished) is not None


def _of_unfinished(source: ProfileFile) -> Reading | None:
    if source.moves or source.standard or not (source.log or source.emulator):
        return None
    return Reading(partial_layout(source.log), motion_of(source), is_partial=True)
