"""What is kept of a match: its recording, and the names of its characters' moves."""

from pathlib import Path

import numpy as np

from sparring.bridges.ikemen.bout import GAME, Bout
from sparring.formats.match_file import save_match
from sparring.profiles.learned_words import learn_words
from sparring.profiles.loader import load_profile
from sparring.situations.observer import Observer
from sparring.support.data_folder import game_folder
from sparring.support.files import make_folder
from sparring.support.outputs import unused_name


def matches_folder() -> Path:
    return game_folder(GAME) / "matches"


def keep_match(bout: Bout, winning_side: int) -> Path:
    recording = bout.recording(winning_side)
    make_folder(matches_folder())
    with unused_name(matches_folder() / recording.file) as file:
        save_match(recording, file)
    return file


def keep_words(bout: Bout) -> None:
    profile, words = load_profile(GAME), dict[str, dict[str, str]]()
    observer = Observer(profile)
    for member in bout.begin.cast:
        met, names = bout.followers[member.slot].met, bout.commands[member.slot]
        states = np.array(list(met), np.int32)
        for move, number in zip(observer.moves_of(states, 0 * states), met.values(), strict=True):
            word = names.get(number) or f"state {number}"
            words.setdefault(member.character, {}).setdefault(profile.moves[move].name, word)
    learn_words(GAME, words)
