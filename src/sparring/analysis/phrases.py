"""A number for everything that a report can say, so that a game's notes are small arrays."""

from collections.abc import Iterable

import numpy as np

from sparring.profiles.report_spec import LAST_MOVE, ReportSpec
from sparring.support.compiled import Ints

UNKNOWN, NO_HIT, SELF_DESTRUCT = "an unknown attack", "no recent hit", "self-destruct"


class Phrasebook:
    """A word is a move in players' words. A phrase is a template with a word put in it.

    A word's number is also that of the phrase that is only the word.
    """

    def __init__(self, spec: ReportSpec, templates: Iterable[str]) -> None:
        names = [move.name for move in spec.detailed.moves]
        usual = [spec.name_of(name) for name in names]
        by_character = {
            character: [words.get(name, word) for name, word in zip(names, usual, strict=True)]
            for character, words in spec.character_words.items()
        }
        special = [word for words in by_character.values() for word in words]
        self.words = list(dict.fromkeys((UNKNOWN, NO_HIT, SELF_DESTRUCT, *usual, *special)))
        self._word_numbers = {word: number for number, word in enumerate(self.words)}
        self._templates = list(dict.fromkeys((LAST_MOVE, *templates)))
        self._template_numbers = {text: number for number, text in enumerate(self._templates)}
        self._usual = np.array([self.word(word) for word in usual])
        self._by_character = {
            character: np.array([self.word(word) for word in words])
            for character, words in by_character.items()
        }
        self._common = np.arange(len(self.words))
        for words in self._by_character.values():
            is_own = ~np.isin(words, self._usual)
            self._common[words[is_own]] = self._usual[is_own]
        self.size = len(self._templates) * len(self.words)

    def word(self, text: str) -> int:
        return self._word_numbers[text]

    def words_of(self, moves: Iterable[int]) -> list[str]:
        """All that these moves are called, on any character."""
        tables = np.array([self._usual, *self._by_character.values()])
        return [self.words[word] for word in np.unique(tables[:, list(moves)]).tolist()]

    def words_for(self, moves: Ints, characters: Ints) -> Ints:
        words: Ints = self._usual[moves]
        for character in self._by_character.keys() & set(np.unique(characters).tolist()):
            words = np.where(characters == character, self._by_character[character][moves], words)
        return words

    def in_common(self, phrases: Ints) -> Ints:
        """With the word that every character shares for a move: "up-B" for "Fire Fox"."""
        words = phrases % len(self.words)
        return np.asarray(phrases - words + self._common[words])

    def phrase(self, template: str, word: int = 0) -> int:
        if LAST_MOVE not in template and template in self._word_numbers:
            return self.word(template)
        return self._template_numbers[template] * len(self.words) + word * (LAST_MOVE in template)

    def text(self, phrase: int) -> str:
        template, word = divmod(phrase, len(self.words))
        return self._templates[template].replace(LAST_MOVE, self.words[word])
