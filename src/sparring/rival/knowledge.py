"""What the rival has learned of one player, and the .rival file that keeps it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from sparring.game.container import (
    Container,
    damaged,
    read_container,
    write_container,
)
from sparring.game.program import Frozen
from sparring.profiles.profile import Name
from sparring.rival.difficulty import CLUMSIEST, FIRST_HANDICAP, KEENEST, within_limits
from sparring.rival.matrix import MatrixOfSets, Tally
from sparring.rival.ngrams import NgramTree
from sparring.rival.tactics import MAX_FILE
from sparring.support.errors import FileError
from sparring.support.files import AnyPath, locked
from sparring.support.text import counted

KIND, VERSION = "rival", 2
Model = Literal["regular", "counter", "attack"]
Key = TypeVar("Key")
Value = TypeVar("Value")
_NOTHING: Mapping[str, Any] = {}
_Points = dict[Name, Annotated[int, Field(ge=1, le=10**8)]]
_Tree = tuple[tuple[tuple[Name, ...], _Points], ...]
_Count = Annotated[int, Field(ge=0, le=2**53)]
_Tallies = dict[
    Annotated[str, Field(max_length=100)],
    tuple[_Count, Annotated[int, Field(ge=-(2**53), le=2**53)]],
]


@dataclass(frozen=True)
class Knowledge:
    """It is immutable, so a snapshot needs no copy of it."""

    game: str
    tactics: str | None = None
    """The text of a tactics file, where the repertoire that ships is not used."""
    player_attacks: NgramTree = field(default_factory=NgramTree)
    matrices: Mapping[Model, MatrixOfSets] = field(default_factory=dict)
    handicap: int = FIRST_HANDICAP
    """What it takes to make matches even."""
    rounds: int = 0
    attacks_by_occasion: Mapping[str, NgramTree] = field(default_factory=dict)
    """The player's attacks at each range, and on waking up."""
    durations: Mapping[str, int] = field(default_factory=dict)
    """For how many frames each attack or knockdown keeps the player busy."""
    typical_blow: int = 0
    form: int = 0
    """Its leads in the rounds that it won, in hundredths of a blow, less much for each loss."""


class _Header(Frozen):
    game: Name
    tactics: str | None = Field(max_length=MAX_FILE)
    player_attacks: _Tree
    matrices: dict[Model, tuple[tuple[tuple[Name, Name], _Points], ...]]
    handicap: int = Field(ge=KEENEST, le=CLUMSIEST)
    rounds: _Count
    # The rest came with version 2.
    tallies: dict[Model, tuple[tuple[tuple[Name, Name], _Tallies], ...]] = {}  # noqa: RUF012
    attacks_by_occasion: dict[Name, _Tree] = {}  # noqa: RUF012
    durations: dict[Name, _Count] = {}  # noqa: RUF012
    typical_blow: _Count = 0
    form: int = Field(default=0, ge=-(2**53), le=2**53)


def _training(path: AnyPath) -> str | None:
    old = load_knowledge(path)
    is_new = not (old.rounds or old.player_attacks.children)
    return None if is_new else f"it has learned from {counted(old.rounds, 'round')}"


def save_knowledge(knowledge: Knowledge, path: AnyPath, *, force: bool = False) -> None:
    matrices = knowledge.matrices.items()
    header = _Header(
        game=knowledge.game,
        tactics=knowledge.tactics,
        player_attacks=_rows(knowledge.player_attacks.children),
        matrices={model: _rows(matrix.sets) for model, matrix in matrices},
        handicap=knowledge.handicap,
        rounds=knowledge.rounds,
        tallies={model: _rows(matrix.tallies) for model, matrix in matrices},
        attacks_by_occasion={
            occasion: _rows(tree.children)
            for occasion, tree in knowledge.attacks_by_occasion.items()
        },
        durations=dict(knowledge.durations),
        typical_blow=knowledge.typical_blow,
        form=knowledge.form,
    )
    container = Container(KIND, VERSION, header.model_dump_json().encode(), {})
    write_container(path, container, _training, force)


def _rows(table: Mapping[Key, Mapping[str, Value]]) -> tuple[tuple[Key, dict[str, Value]], ...]:
    return tuple((key, dict(members)) for key, members in table.items())


def load_knowledge(path: AnyPath) -> Knowledge:
    try:
        header = _Header.model_validate_json(read_container(path, {KIND: VERSION}).header)
    except ValueError as error:
        raise damaged(path, error) from error
    matrices = {
        model: MatrixOfSets(
            dict(header.matrices.get(model, ())),
            {
                index: {name: Tally(*tally) for name, tally in members.items()}
                for index, members in header.tallies.get(model, ())
            },
        )
        for model in {**header.matrices, **header.tallies}
    }
    return Knowledge(
        header.game,
        header.tactics,
        NgramTree(dict(header.player_attacks)),
        matrices,
        header.handicap,
        header.rounds,
        {occasion: NgramTree(dict(rows)) for occasion, rows in header.attacks_by_occasion.items()},
        header.durations,
        header.typical_blow,
        header.form,
    )


def add_to_file(ours: Knowledge, base: Knowledge, path: AnyPath) -> Knowledge:
    """Save what was learned since `base`, beside whatever another process has saved meanwhile."""
    with locked(path):
        theirs = load_knowledge(path) if os.path.exists(path) else base  # noqa: PTH110
        if (theirs.game, theirs.tactics) != (ours.game, ours.tactics):
            raise FileError(path, "not written", "another rival has taken its place")
        both = merged(base, ours, theirs)
        save_knowledge(both, path, force=True)
    return both


def merged(base: Knowledge, ours: Knowledge, theirs: Knowledge) -> Knowledge:
    """A three-way merge of two rivals that each learned on from `base`."""
    return replace(
        ours,
        player_attacks=_merged_tree(
            base.player_attacks, ours.player_attacks, theirs.player_attacks
        ),
        attacks_by_occasion=_by_key(_merged_tree, NgramTree())(
            base.attacks_by_occasion, ours.attacks_by_occasion, theirs.attacks_by_occasion
        ),
        matrices=_by_key(_merged_matrix, MatrixOfSets())(
            base.matrices, ours.matrices, theirs.matrices
        ),
        durations=_by_key(lambda _, a, b: min(a, b), 0)(
            base.durations, ours.durations, theirs.durations
        ),
        handicap=within_limits(ours.handicap + theirs.handicap - base.handicap),
        rounds=max(ours.rounds + theirs.rounds - base.rounds, 0),
    )


def _by_key(
    combine: Callable[[Value, Value, Value], Value], absent: Value
) -> Callable[[Mapping[Key, Value], Mapping[Key, Value], Mapping[Key, Value]], Mapping[Key, Value]]:
    """A merge of mappings. It takes the side that changed a key, and combines if both did."""

    def merge(
        base: Mapping[Key, Value], ours: Mapping[Key, Value], theirs: Mapping[Key, Value]
    ) -> Mapping[Key, Value]:
        found = {}
        for key in {**ours, **theirs}:
            old, a, b = (side.get(key, absent) for side in (base, ours, theirs))
            found[key] = b if a == old else a if b == old else combine(old, a, b)
        return {key: value for key, value in found.items() if value != absent}

    return merge


def _pooled_count(base: int, ours: int, theirs: int) -> int:
    """What the two share counts once. Either may have forgotten some of the base."""
    return ours + theirs - min(base, ours, theirs)


def _pooled_tally(base: Tally, ours: Tally, theirs: Tally) -> Tally:
    both = Tally(ours.weight + theirs.weight, ours.payoff + theirs.payoff)
    return both.scaled(_pooled_count(base.weight, ours.weight, theirs.weight), both.weight or 1)


def _merged_tree(base: NgramTree, ours: NgramTree, theirs: NgramTree) -> NgramTree:
    merge = _by_key(_by_key(_pooled_count, 0), _NOTHING)
    return NgramTree(merge(base.children, ours.children, theirs.children))


def _merged_matrix(base: MatrixOfSets, ours: MatrixOfSets, theirs: MatrixOfSets) -> MatrixOfSets:
    merge = _by_key(_by_key(_pooled_tally, Tally()), _NOTHING)
    return MatrixOfSets(theirs.sets, merge(base.tallies, ours.tallies, theirs.tallies))
