"""The steps of a scouting report, which `scout` and the app share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from zlib import crc32

from sparring.analysis.dossier import Dossier, typical_for
from sparring.analysis.ledger import BLOCK_TYPES, Block, GameSummary, Ledger
from sparring.analysis.notes import NOTE_TYPES, GameNotes, Scout
from sparring.analysis.values import Sample, ValueModel
from sparring.corpus.corpus import Corpus, Entry
from sparring.profiles.loader import load_report_spec
from sparring.profiles.profile import Profile
from sparring.report.clips import Order, Rows, clip_name, draw_clips, examples_in
from sparring.report.deaths import events
from sparring.report.examples import Facts, example
from sparring.report.page import report_page
from sparring.report.results import character_name
from sparring.support.files import AnyPath

Ports = Mapping[Entry, int]
"""The player's in each game, the oldest first."""
_LATEST, _FEWEST_LATEST = 100, 20
"""The games whose single moments are kept at hand, and how many of them must be contests."""
_GAMES_A_BLOCK, _GAMES_TO_VALUE = 100, 32


@dataclass(frozen=True, eq=False)
class Scouted(Dossier):
    entries: Sequence[Entry] = ()
    """One for each of the ledger's games."""

    @property
    def ports(self) -> dict[Entry, int]:
        return {e: game.port for e, game in zip(self.entries, self.ledger.games, strict=True)}


class Scouting:
    """For the games of one profile. Threads may share it."""

    def __init__(
        self,
        profile: Profile,
        game: AnyPath | None = None,
        use_shipped: bool = True,
        fit_values: bool = True,
    ) -> None:
        """A plan needs values for its spots, but habits do not."""
        shipped = typical_for(game, profile)
        self.scout = Scout(load_report_spec(game, profile), shipped.values if shipped else None)
        self._fits_values = fit_values and not (shipped and shipped.values)
        self.shipped = shipped if use_shipped else None

    def dossier(self, corpus: Corpus, ports: Ports, player: str, character: str | None) -> Scouted:
        """It reads only the games that the index lacks, and adds the rest up block by block."""
        scout, entries = self._scout_for(corpus, ports), list(ports)
        latest = _notes(corpus, scout, {entry: ports[entry] for entry in entries[-_LATEST:]})
        fold = partial(Block.of, scout.book)
        blocks = corpus.add_up(
            "Scouting", list(_blocks(ports)), scout.study, fold, NOTE_TYPES + BLOCK_TYPES, latest
        )
        if not any(game.decisions for block in blocks for game in block.games) and not any(
            len(game.own.moments.rows) for game in latest.values()
        ):
            raise corpus.nothing_left(f"{player} makes no decision to report on")
        ledger = Ledger(blocks)
        read = {game.fingerprint for game in ledger.games}
        entries = [entry for entry in entries if entry.fingerprint in read]
        counted = (entries[number] for number in ledger.numbers[-_FEWEST_LATEST:].tolist())
        latest |= _notes(corpus, scout, {e: ports[e] for e in counted if e not in latest})
        games = [latest[entry] for entry in entries if entry in latest]
        return Scouted(scout, player, character, games, self.shipped, blocks, entries)

    def _scout_for(self, corpus: Corpus, ports: Ports) -> Scout:
        """A game that ships with no values has them fitted to the player's first games.

        Those are 1, 2, 4 and so on, so that a new game seldom changes the notes on the others.
        """
        if not self._fits_values:
            return self.scout
        count = min(1 << (len(ports).bit_length() - 1), _GAMES_TO_VALUE)
        first, fit = dict(list(ports.items())[:count]), partial(_fitted, self.scout)
        found = corpus.add_up("Valuing", [first], self.scout.samples, fit, (Sample, ValueModel))
        return Scout(self.scout.spec, *found)

    def summary(self, corpus: Corpus, entry: Entry, port: int) -> GameSummary:
        return GameSummary.of(self._notes_on(corpus, entry, port))

    def clips(self, corpus: Corpus, dossier: Scouted, facts: Facts | list[Facts]) -> Facts:
        """Every example in these facts, by name, for the page's player."""
        wanted = defaultdict[int, dict[str, Rows]](dict)
        for each in examples_in(facts):
            wanted[each["game"] - 1][clip_name(each)] = tuple(each["rows"])
        orders = {dossier.entries[n]: _order(dossier.notes[n], wanted[n]) for n in sorted(wanted)}
        drawn, found = self._drawn(corpus, orders), Facts()
        for number in wanted:
            names = self._names(dossier.ledger.games[number], dossier.player, dossier.character)
            found |= {k: v | names for k, v in drawn.get(dossier.entries[number], {}).items()}
        return found

    def whole_game(self, corpus: Corpus, entry: Entry, port: int) -> Facts | None:
        """One clip, with its openings and deaths. A game with no positions has none."""
        game = self._notes_on(corpus, entry, port)
        clip = self._clip(corpus, entry, game, (0, 0, game.length - 1))
        return clip and clip | {"mark": None, "events": events(self.scout, game)}

    def moment(self, corpus: Corpus, entry: Entry, port: int, row: int) -> tuple[Facts, Facts]:
        """An example and its clip, which is empty in a game with no positions."""
        game, rate = self._notes_on(corpus, entry, port), self.scout.spec.profile.frame_rate
        shown = example(game, 0, rate, row, (row - rate // 2, row + rate))
        return shown, self._clip(corpus, entry, game, tuple(shown["rows"])) or {}

    def page(self, corpus: Corpus, dossier: Scouted, facts: Facts) -> str:
        return report_page(facts, self.clips(corpus, dossier, facts))

    def _notes_on(self, corpus: Corpus, entry: Entry, port: int) -> GameNotes:
        if not (found := _notes(corpus, self.scout, {entry: port})):
            raise corpus.failures[-1]
        return found[entry]

    def _clip(self, corpus: Corpus, entry: Entry, game: GameNotes, rows: Rows) -> Facts | None:
        clip = self._drawn(corpus, {entry: _order(game, {"": rows})}).get(entry, {}).get("")
        return clip and clip | self._names(
            GameSummary.of(game), game.own.person, game.own.character
        )

    def _drawn(self, corpus: Corpus, orders: Mapping[Entry, Order]) -> dict[Entry, Facts]:
        draw = partial(draw_clips, self.scout)
        return dict(corpus.spread_by_entry("Drawing", orders, draw, remember=()))

    def _names(self, game: GameSummary, player: str | None, character: str | None) -> Facts:
        sides = (player or "Player", character), (game.opponent or "Opponent", game.matchup)
        return {"names": [f"{n} ({character_name(self.scout, c)})" if c else n for n, c in sides]}


def _notes(corpus: Corpus, scout: Scout, ports: Ports) -> dict[Entry, GameNotes]:
    return dict(corpus.spread_by_entry("Scouting", ports, scout.study, NOTE_TYPES)) if ports else {}


def _fitted(scout: Scout, games: Sequence[list[Sample]]) -> ValueModel:
    return ValueModel.fit(scout.spec, [sample for samples in games for sample in samples])


def _order(game: GameNotes, clips: Mapping[str, Rows]) -> Order:
    return Order((game.own.port, game.opponent.port), (game.own.shown, game.opponent.shown), clips)


def _blocks(ports: Ports) -> Iterator[Ports]:
    """A game's own fingerprint says whether a block ends with it, so a change touches one block."""
    block = {}
    for entry, port in ports.items():
        block[entry] = port
        if crc32(entry.fingerprint.encode()) % _GAMES_A_BLOCK == 0:
            yield block
            block = {}
    if block:
        yield block
