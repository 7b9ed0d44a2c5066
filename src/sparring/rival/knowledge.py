"""What the rival has learned of one player, and the .rival file that keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from sparring.core.container import (
    Container,
    check_replaceable,
    damaged,
    read_container,
    write_container,
)
from sparring.core.files import AnyPath
from sparring.core.profile import Name
from sparring.core.program import Frozen
from sparring.rival.difficulty import CLUMSIEST, KEENEST
from sparring.rival.matrix import MatrixOfSets
from sparring.rival.ngrams import NgramTree
from sparring.rival.tactics import MAX_FILE

KIND, VERSION = "rival", 1
Model = Literal["regular", "counter", "attack"]
_Points = dict[Name, Annotated[int, Field(ge=1, le=10**8)]]


@dataclass(frozen=True)
class Knowledge:
    """Never changed, only replaced, so it is its own snapshot."""

    game: str
    tactics: str | None = None
    """The text of a tactics file, where the repertoire that ships is not used."""
    player_attacks: NgramTree = field(default_factory=NgramTree)
    matrices: Mapping[Model, MatrixOfSets] = field(default_factory=dict)
    handicap: int = CLUMSIEST // 3
    """What it takes to make matches even."""
    rounds: int = 0


class _Header(Frozen):
    game: Name
    tactics: str | None = Field(max_length=MAX_FILE)
    player_attacks: tuple[tuple[tuple[Name, ...], _Points], ...]
    matrices: dict[Model, tuple[tuple[tuple[Name, Name], _Points], ...]]
    handicap: int = Field(ge=KEENEST, le=CLUMSIEST)
    rounds: int = Field(ge=0, le=2**53)


def save_knowledge(knowledge: Knowledge, path: AnyPath) -> None:
    check_replaceable(path, KIND)
    header = _Header(
        game=knowledge.game,
        tactics=knowledge.tactics,
        player_attacks=tuple((p, dict(n)) for p, n in knowledge.player_attacks.children.items()),
        matrices={
            model: tuple((index, dict(points)) for index, points in matrix.sets.items())
            for model, matrix in knowledge.matrices.items()
        },
        handicap=knowledge.handicap,
        rounds=knowledge.rounds,
    )
    write_container(path, Container(KIND, VERSION, header.model_dump_json().encode(), {}))


def load_knowledge(path: AnyPath) -> Knowledge:
    try:
        header = _Header.model_validate_json(read_container(path, {KIND: VERSION}).header)
    except ValueError as error:
        raise damaged(path, error) from error
    matrices = {model: MatrixOfSets(dict(sets)) for model, sets in header.matrices.items()}
    tree = NgramTree(dict(header.player_attacks))
    return Knowledge(header.game, header.tactics, tree, matrices, header.handicap, header.rounds)
