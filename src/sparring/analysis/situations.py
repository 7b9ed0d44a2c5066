"""The situations in which a report counts options: a profile's own, and the standard cues."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from sparring.analysis.phrases import SELF_DESTRUCT, Phrasebook
from sparring.profiles.report_spec import LAST_MOVE, CueName, ReportSpec, Success

WAITS, IS_HIT, BLOCKS, KILLED = "waits", "is hit", "blocks", "killed"
LOW_HEALTH, HIGH_DAMAGE = "on low health", "at 100% or more"
AHEAD, BEHIND = "when ahead", "when behind"
_SCORES = LOW_HEALTH, HIGH_DAMAGE, AHEAD, BEHIND
HIT, BLOCKED, WHIFFED = "when it hits", "when it is blocked", "when it misses"
ONCE_PUNISHED, JUST_PUNISHED = "once punished there", "if punished there last time"
FROM_MOVE, AGAINST_MOVE, AFTER_MOVE = (f"{word} {LAST_MOVE}" for word in ("by", "against", "after"))
LOSING_A_LIFE, KILLED_EARLY = "Losing a stock", f"killed early by {LAST_MOVE}"
EARLY = 60
"""A life that is taken below this percent is lost early."""
_CUES: dict[CueName, tuple[str, str]] = {
    "opener": ("Openers", "at the start"),
    "waking": ("Waking up", "on waking up"),
    "respawn": ("After respawning", "after respawning"),
    "hit": ("After being hit", "after being hit"),
    "block": ("After a block", "after a block"),
    "landed": ("After landing a hit on the ground", "after landing a hit on the ground"),
    "blocked": ("When blocked on the ground", "when their attack is blocked on the ground"),
    "knockdown": ("With the opponent down", "after a knockdown"),
    "attacked": ("Against an attack", "when attacked"),
    "jumped_at": ("Against a jump", "when jumped at"),
    "shot_at": ("Against a projectile", "facing a projectile"),
}
Kind = Literal["technique", "event", "state", "range", "move"]
"""A technique lists its own options. After an event, or a move of either fighter, the option is
the next action. In a state or at a range, every action is one."""


class Situation(NamedTuple):
    title: str
    words: str
    """For the start of a sentence. It may have a place for a move."""
    kind: Kind
    is_key: bool = False
    mistakes: frozenset[str] = frozenset()
    forced: frozenset[str] = frozenset((WAITS, IS_HIT, BLOCKS))
    success: Success = "safety"
    is_judged_by_cause: bool = False
    advice: Mapping[str, str] = {}

    @property
    def is_execution(self) -> bool:
        """Such as the height of a jump, which gives an opponent nothing to cover."""
        return self.kind == "technique" and not self.is_key

    @property
    def is_defence(self) -> bool:
        return self.success in ("safety", "survival")


class Key(NamedTuple):
    """One situation exactly: its index, the move in its words, and a condition's phrase or -1."""

    situation: int
    word: int = 0
    condition: int = -1


class Situations:
    """All of one profile's, with the phrases for them and their options."""

    def __init__(self, spec: ReportSpec) -> None:
        self.all = [
            Situation(
                t.title, t.words, "technique", t.is_key, t.mistakes, t.forced, t.success,
                t.is_judged_by_cause, t.advice,
            )
            for t in spec.techniques
        ]  # fmt: skip
        self.numbers: dict[str, int] = {}
        """Of all but the techniques, by a cue's name or else by words. One that a technique
        covers is left out, so that nothing is counted in two ways."""
        kills = (KILLED_EARLY.replace(LAST_MOVE, word) for word in Phrasebook(spec, ()).words)
        mistakes = frozenset([SELF_DESTRUCT, *kills])
        self._add(
            LOSING_A_LIFE, Situation(LOSING_A_LIFE, "losing a stock", "technique", False, mistakes)
        )
        for words in spec.situations:
            self._add(
                words, Situation(capitalised(words), words, "state", words == "in the corner")
            )
        for name, (title, words) in _CUES.items():
            if name in spec.cues:
                title, words = capitalised(spec.cues[name]), spec.cues[name]
            if words:
                self._add(
                    name, Situation(title, words, "event", name not in ("attacked", "respawn"))
                )
        for words in _SCORES:
            self._add(words, Situation(capitalised(words), words, "state"))
        features = spec.detailed.features
        self.bands = () if spec.distance is None else features[spec.distance].labels
        for words in [*map(at_range, self.bands)] or ["in neutral"]:
            self._add(words, Situation(capitalised(words), words, "range"))
        for words in (AFTER_MOVE, AGAINST_MOVE):
            self._add(words, Situation("", words, "move"))
        split_by = (spec.damage, *(index for t in spec.techniques for index in t.splits))
        labels = [text for at in split_by if at is not None for text in features[at].labels]
        options = [name for technique in spec.techniques for name, _ in technique.options]
        self.book = Phrasebook(spec, (
            WAITS, IS_HIT, BLOCKS, KILLED, LOW_HEALTH, HIGH_DAMAGE, AHEAD, BEHIND, HIT, BLOCKED,
            WHIFFED, ONCE_PUNISHED, JUST_PUNISHED, FROM_MOVE, KILLED_EARLY, *labels, *options,
        ))  # fmt: skip
        self._moods = set(map(self.book.phrase, (*_SCORES, ONCE_PUNISHED, JUST_PUNISHED)))
        self.guards, self.attacks = (
            self.book.words_of(at for at, m in enumerate(spec.detailed.moves) if m.stance == stance)
            for stance in ("blocking", "attacking")
        )

    def _add(self, name: str, situation: Situation) -> None:
        taken = {text.casefold() for known in self.all for text in known[:2] if text}
        if not taken & {situation.title.casefold(), situation.words.casefold()}:
            self.numbers[name] = len(self.all)
            self.all.append(situation)

    def is_teachable(self, key: Key) -> bool:
        """Whether a coach could name it as a spot to practise: a mood or a mere cue is none."""
        situation = self.all[key.situation]
        if situation.is_judged_by_cause:
            return key.condition >= 0 and self.book.text(key.condition).startswith("by ")
        is_spot = situation.words != AGAINST_MOVE and situation.words not in _SCORES
        return is_spot and key.condition not in self._moods

    def pack(self, key: Key) -> int:
        subject = key.situation * len(self.book.words) + key.word
        return subject * (self.book.size + 1) + key.condition + 1

    def unpack(self, packed: int) -> Key:
        subject, condition = divmod(packed, self.book.size + 1)
        return Key(*divmod(subject, len(self.book.words)), condition - 1)

    def words(self, key: Key) -> str:
        words = self.all[key.situation].words.replace(LAST_MOVE, self.book.words[key.word])
        if key.condition < 0:
            return words
        condition = self.book.text(key.condition)
        return f"{words}{' ' if condition.startswith('by ') else ', '}{condition}"


def at_range(band: str) -> str:
    return f"in neutral at {band} range"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
