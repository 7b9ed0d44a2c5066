"""Ghosts and bases as files. All that a file holds is checked before compiled code sees it."""

import json
from collections.abc import Iterator, Mapping
from typing import Annotated

import numpy as np
from pydantic import Field

from sparring.game.container import (
    MAGIC,
    MAX_HEADER,
    MAX_UNPACKED,
    Container,
    damaged,
    read_container,
    write_container,
)
from sparring.game.program import Frozen
from sparring.ghost.base import Base, Predictor
from sparring.ghost.files import flat_file as flat
from sparring.ghost.files import flat_layout
from sparring.ghost.files.flat_layout import PREFIXES
from sparring.ghost.files.losses import lost_from
from sparring.ghost.files.policy_arrays import (
    checked_array,
    policy_arrays,
    policy_from,
    sample_arrays,
    sample_from,
)
from sparring.ghost.ghost import Fingerprint, Ghost, LearnedGame
from sparring.ghost.moves.classic import Cases
from sparring.ghost.moves.habits import MAX_DECISIONS, Habits
from sparring.ghost.moves.tally import Tally
from sparring.ghost.network.bands import Bands
from sparring.ghost.network.layers import MAX_LAYERS, Layer, Network
from sparring.ghost.pad_style import KEY_COUNT
from sparring.ghost.v1.takes import Takes
from sparring.profiles.profile import Profile, Question
from sparring.support.compiled import Ints
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath, read_bytes, read_head
from sparring.support.outputs import Loss

VERSIONS = {"ghost": 2, "base": 2}
_Text = Annotated[str, Field(max_length=2000)]


class _BaseFacts(Frozen):
    games: tuple[Fingerprint, ...]
    decisions: int = Field(ge=0, le=MAX_DECISIONS)
    layers: int = Field(ge=0, le=MAX_LAYERS)
    plays: bool = False
    """Whether it has the first release's intents and takes."""
    has_policy: bool = False
    minutes: dict[_Text, int] = Field(default={}, max_length=1024)


class _BaseHeader(Frozen):
    profile: Profile
    base: _BaseFacts


class _GhostHeader(Frozen):
    profile: Profile
    base: _BaseFacts | None
    player: tuple[_Text, ...]
    character: _Text | None
    games: tuple[LearnedGame, ...]


def save(
    model: Ghost | Base, path: AnyPath, *, anonymous: bool = False, force: bool = False
) -> None:
    """Write a ghost or a base. Until the new file is whole, the old one stays as it was.

    `anonymous` leaves out the names and codes of a ghost's owner. A file that has games or a
    policy which `model` lacks is replaced only with `force`.
    """
    if not isinstance(model, Ghost | Base):
        raise SparringError(f"save takes a ghost or a base and then a path, not {model!r}")
    header: Frozen
    if isinstance(model, Base):
        kind, arrays = "base", dict(_base_arrays(model))
        header = _BaseHeader(profile=model.profile, base=_base_facts(model))
    else:
        kind, arrays = "ghost", dict(_ghost_arrays(model))
        header = _GhostHeader(
            profile=model.profile,
            base=None if model.base is None else _base_facts(model.base),
            player=() if anonymous else model.player,
            character=model.character,
            games=model.games,
        )
    container = Container(kind, VERSIONS[kind], header.model_dump_json().encode(), arrays)
    write_container(path, container, loss_to(model), force)


def loss_to(model: Ghost | Base) -> Loss:
    return lambda path: lost_from(load_either(path), model)


def is_saved_model(path: AnyPath) -> bool:
    return read_head(path).startswith(
        tuple(MAGIC + kind.encode() for kind in (*VERSIONS, flat_layout.KIND))
    )


def flat_bytes(ghost: Ghost) -> bytes:
    facts = _base_facts(ghost.base) if ghost.base else None
    header = _GhostHeader(
        profile=ghost.profile, base=facts, player=(), character=ghost.character, games=()
    )
    return flat.pack_flat(ghost, header.model_dump_json().encode())


def _is_flat(path: AnyPath) -> bool:
    return read_head(path).startswith(MAGIC + flat_layout.KIND.encode())


def _load_flat(path: AnyPath) -> Ghost:
    sections = flat_layout.unpack_sections(read_bytes(path, MAX_UNPACKED), path)
    try:
        fixed = _GhostHeader.model_validate_json(sections["header"][:MAX_HEADER].tobytes())
        learned, arrays = flat.as_stored(sections, fixed.profile)
    except ValueError as error:
        raise damaged(path, error) from error
    header = json.dumps(fixed.model_dump(mode="json") | learned).encode()
    return _ghost_from(path, Container("ghost", VERSIONS["ghost"], header, arrays))


def load_ghost(path: AnyPath) -> Ghost:
    if _is_flat(path):
        return _load_flat(path)
    return _ghost_from(path, read_container(path, {"ghost": VERSIONS["ghost"]}))


def load_base(path: AnyPath) -> Base:
    return _base_from(path, read_container(path, {"base": VERSIONS["base"]}))


def load_either(path: AnyPath) -> Ghost | Base:
    if _is_flat(path):
        return _load_flat(path)
    container = read_container(path, VERSIONS)
    return (_base_from if container.kind == "base" else _ghost_from)(path, container)


def _base_facts(base: Base) -> _BaseFacts:
    layers = len(base.predictors["moves"].network.layers)
    plays = base.takes is not None
    return _BaseFacts(
        games=base.games,
        decisions=base.decisions,
        layers=layers,
        plays=plays,
        has_policy=bool(base.policy),
        minutes=dict(base.minutes),
    )


def _named(prefix: str, parts: Bands | Layer | Tally | Takes) -> Iterator[tuple[str, Ints]]:
    return ((f"{prefix}.{name}", array) for name, array in parts._asdict().items())


def _base_arrays(base: Base) -> Iterator[tuple[str, Ints]]:
    for topic, predictor in base.predictors.items():
        yield from _named(f"{PREFIXES[topic]}bands", predictor.bands)
        for depth, layer in enumerate(predictor.network.layers):
            yield from _named(f"{PREFIXES[topic]}layer{depth}", layer)
    if base.takes:
        yield from _named("base_takes", base.takes)
    if base.policy:
        yield from policy_arrays("base_policy", base.policy)


def _ghost_arrays(ghost: Ghost) -> Iterator[tuple[str, Ints]]:
    yield from _named("cases", ghost.cases.tally)
    if ghost.base:
        yield from _base_arrays(ghost.base)
    for topic, habits in ghost.habits.items():
        yield from _named(f"{PREFIXES[topic]}observed", habits.observed)
        yield from _named(f"{PREFIXES[topic]}expected", habits.expected)
    if ghost.takes:
        yield from _named("takes", ghost.takes)
    if ghost.policy and ghost.sample:
        yield from policy_arrays("policy", ghost.policy)
        yield from sample_arrays(ghost.sample)
    yield from _named("pad_style", ghost.pad_style)


def _base_from(path: AnyPath, container: Container) -> Base:
    try:
        header = _BaseHeader.model_validate_json(container.header)
        return _base(header.profile, header.base, container.arrays)
    except ValueError as error:
        raise damaged(path, error) from error


def _ghost_from(path: AnyPath, container: Container) -> Ghost:
    arrays = container.arrays
    try:
        header = _GhostHeader.model_validate_json(container.header)
        cases = _tally(arrays, "cases")
        cases.check(2**32 * len(header.profile.choices), 1, 1, MAX_DECISIONS)
        base = _base(header.profile, header.base, arrays) if header.base else None
        habits = {}
        for topic, predictor in base.predictors.items() if base else ():
            counts = (_tally(arrays, PREFIXES[topic] + name) for name in ("observed", "expected"))
            habits[topic] = Habits(predictor, *counts)
            habits[topic].check()
        takes = _takes(header.profile, arrays, "takes") if base and base.takes else None
        policy = sample = None
        if base and base.policy:
            policy = policy_from(arrays, "policy", header.profile)
            if not policy.is_tuned_from(base.policy):
                raise ValueError("its policy is not of its base's shape")
            sample = sample_from(arrays, policy, header.profile)
        pad_style = _tally(arrays, "pad_style") if "pad_style.keys" in arrays else Tally.empty()
        pad_style.check(KEY_COUNT, 1, 1, MAX_DECISIONS << 16)
    except ValueError as error:
        raise damaged(path, error) from error
    return Ghost(
        header.player, header.character, header.games, Cases(header.profile, cases),
        base, habits, takes, policy, sample, pad_style,
    )  # fmt: skip


def _base(profile: Profile, facts: _BaseFacts, arrays: Mapping[str, Ints]) -> Base:
    if facts.plays and not profile.play:
        raise ValueError("its base plays, but its profile does not say how")
    predictors = {
        topic: _predictor(question, facts.layers, arrays, PREFIXES[topic])
        for topic, question in profile.questions.items()
        if topic == "moves" or facts.plays
    }
    takes = _takes(profile, arrays, "base_takes") if facts.plays else None
    policy = policy_from(arrays, "base_policy", profile) if facts.has_policy else None
    return Base(profile, facts.games, facts.decisions, predictors, takes, policy, facts.minutes)


def _predictor(
    question: Question, layers: int, arrays: Mapping[str, Ints], prefix: str
) -> Predictor:
    bands = Bands(
        *(checked_array(arrays, f"{prefix}bands.{name}", np.int32) for name in Bands._fields)
    )
    network = Network(
        tuple(
            Layer(
                checked_array(arrays, f"{prefix}layer{depth}.weights", np.int8),
                checked_array(arrays, f"{prefix}layer{depth}.bias", np.int32),
                checked_array(arrays, f"{prefix}layer{depth}.scale", np.int32),
            )
            for depth in range(layers)
        )
    )
    network.check(len(question.choices))
    bands.check(len(question.features), len(network.layers[0].weights))
    if tuple(bands.features) != question.plan.base:
        raise ValueError("its base does not read the features that its profile names")
    return Predictor(question, bands, network)


def _takes(profile: Profile, arrays: Mapping[str, Ints], prefix: str) -> Takes:
    takes = Takes(*(checked_array(arrays, f"{prefix}.{name}", np.int64) for name in Takes._fields))
    takes.check(profile)
    return takes


def _tally(arrays: Mapping[str, Ints], prefix: str) -> Tally:
    return Tally(*(checked_array(arrays, f"{prefix}.{name}", np.int64) for name in Tally._fields))
