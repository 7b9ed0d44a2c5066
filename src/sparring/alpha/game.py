"""Alpha Fighter as a `Game`."""

import zlib
from functools import cache

import numpy as np

from sparring.alpha import rules
from sparring.alpha.roster import CHARACTERS, character_id
from sparring.alpha.state import BUTTONS, FIGHTER, MATCH, MATCH_SEEN, SEEN, Phase
from sparring.alpha.tables import load_tables
from sparring.game.agent import STICK
from sparring.game.frame import Frame
from sparring.support.compiled import bound

NAME = "alpha_fighter"
_COLUMNS = (*SEEN, *MATCH_SEEN)
_PHASE, _ROUND, _TICK = map(list(MATCH.names or ()).index, ("phase", "round_number", "tick"))
_FIRST = MATCH.itemsize // 8
_SECOND = _FIRST + FIGHTER.itemsize // 8
_PAD = STICK | BUTTONS
_WINS = SEEN.index("wins")


class AlphaFighter:
    """In training the clock stands still, and health comes back."""

    name = NAME

    def __init__(self, first: str = "kite", second: str = "anvil", training: bool = False) -> None:
        self._ids = character_id(first), character_id(second)
        self.characters = CHARACTERS[self._ids[0]], CHARACTERS[self._ids[1]]
        self._training = training
        self._words = np.zeros(_SECOND + FIGHTER.itemsize // 8, "<i8")
        self.match = self._words[:_FIRST].view(MATCH)
        self.fighters = self._words[_FIRST:].view(FIGHTER)
        self._tables = load_tables()
        self._tick = bound(rules.tick, self.match, self.fighters, *self._tables, numbers=2)
        self.start()

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is made afresh, as the compiled rules are bound to this one's arrays."""
        return type(self), (*self.characters, self._training), self.save()

    def __setstate__(self, saved: bytes) -> None:
        self.restore(saved)

    @property
    def rules(self) -> str:
        return _rules_id()

    @property
    def winner(self) -> int | None:
        if self._words.item(_PHASE) != Phase.MATCH_OVER:
            return None
        lead = self._words.item(_FIRST + _WINS) - self._words.item(_SECOND + _WINS)
        return 1 if lead > 0 else 2 if lead < 0 else 0

    @property
    def rounds_played(self) -> int:
        """A round counts once its last pose has been held for a moment."""
        return int(self._words.item(_ROUND) - (self._words.item(_PHASE) != Phase.MATCH_OVER))

    def start(self) -> None:
        self._words[:] = 0
        self.match["training"] = self._training
        self.fighters["character"] = self._ids
        rules.start_round(self.match, self.fighters, self._tables.traits)

    def step(self, first: int, second: int) -> None:
        self._tick(first & _PAD, second & _PAD)

    def observe(self) -> Frame:
        words = self._words.tolist()
        shared = words[: len(MATCH_SEEN)]
        first = dict(zip(_COLUMNS, words[_FIRST : _FIRST + len(SEEN)] + shared, strict=True))
        second = dict(zip(_COLUMNS, words[_SECOND : _SECOND + len(SEEN)] + shared, strict=True))
        return Frame(words[_TICK], {1: first, 2: second})

    def save(self) -> bytes:
        return self._words.tobytes()

    def restore(self, saved: bytes) -> None:
        """Go back to what `save` gave in this process. It is not checked, so never load it."""
        self._words[:] = np.frombuffer(saved, "<i8")

    def checksum(self) -> int:
        return zlib.crc32(self.save())


@cache
def _rules_id() -> str:
    tables = b"".join(table.tobytes() for table in load_tables())
    return f"{rules.VERSION}.{zlib.crc32(tables):08x}"
