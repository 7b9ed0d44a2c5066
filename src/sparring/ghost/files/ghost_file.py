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
from sparring.ghost.files.losses import lost_from
from sparring.ghost.files.policy_arrays import (
    checked_array,
    policy_arrays,
    policy_from,
    sample_arrays,
    sample_from,
)
from sparring.ghost.files.upgrade import retired_arrays, upgraded
from sparring.ghost.findings import Findings
from sparring.ghost.ghost import Fingerprint, Ghost, LearnedGame
from sparring.ghost.moves.classic import Cases
from sparring.ghost.moves.habits import MAX_DECISIONS, Habits
from sparring.ghost.moves.tally import Tally
from sparring.ghost.network.bands import Bands
from sparring.ghost.network.layers import MAX_LAYERS, Layer, Network
from sparring.ghost.pad_style import KEY_COUNT
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints
from sparring.support.errors import SparringError
from sparring.support.files import AnyPath, read_bytes, read_head
from sparring.support.outputs import Loss

VERSIONS = {"ghost": 3, "base": 3}
_Text = Annotated[str, Field(max_length=2000)]


class _BaseFacts(Frozen):
    games: tuple[Fingerprint, ...]
    decisions: int = Field(ge=0, le=MAX_DECISIONS)
    layers: int = Field(ge=0, le=MAX_LAYERS)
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
    findings: Findings | None = None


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
            findings=model.findings,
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
        header = sections["header"][:MAX_HEADER].tobytes()
        stored = upgraded(Container(flat_layout.KIND, flat_layout.VERSION, header, sections))
        fixed = _GhostHeader.model_validate_json(stored.header)
        learned, arrays = flat.as_stored(stored.arrays, fixed.profile)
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
    return _BaseFacts(
        games=base.games,
        decisions=base.decisions,
        layers=len(base.predictor.network.layers),
        has_policy=bool(base.policy),
        minutes=dict(base.minutes),
    )


def _named(prefix: str, parts: Bands | Layer | Tally) -> Iterator[tuple[str, Ints]]:
    return ((f"{prefix}.{name}", array) for name, array in parts._asdict().items())


def _base_arrays(base: Base) -> Iterator[tuple[str, Ints]]:
    yield from _named("bands", base.predictor.bands)
    for depth, layer in enumerate(base.predictor.network.layers):
        yield from _named(f"layer{depth}", layer)
    yield from base.retired.items()
    if base.policy:
        yield from policy_arrays("base_policy", base.policy)


def _ghost_arrays(ghost: Ghost) -> Iterator[tuple[str, Ints]]:
    yield from _named("cases", ghost.cases.tally)
    if ghost.base:
        yield from _base_arrays(ghost.base)
    if ghost.habits:
        yield from _named("observed", ghost.habits.observed)
        yield from _named("expected", ghost.habits.expected)
    yield from ghost.retired.items()
    if ghost.policy and ghost.sample:
        yield from policy_arrays("policy", ghost.policy)
        yield from sample_arrays(ghost.sample)
    yield from _named("pad_style", ghost.pad_style)


def _base_from(path: AnyPath, container: Container) -> Base:
    try:
        container = upgraded(container)
        header = _BaseHeader.model_validate_json(container.header)
        return _base(header.profile, header.base, container.arrays)
    except ValueError as error:
        raise damaged(path, error) from error


def _ghost_from(path: AnyPath, container: Container) -> Ghost:
    try:
        container = upgraded(container)
        header, arrays = _GhostHeader.model_validate_json(container.header), container.arrays
        cases = _tally(arrays, "cases")
        cases.check(2**32 * len(header.profile.choices), 1, 1, MAX_DECISIONS)
        base = _base(header.profile, header.base, arrays) if header.base else None
        habits = policy = sample = None
        if base:
            habits = Habits(base.predictor, _tally(arrays, "observed"), _tally(arrays, "expected"))
            habits.check()
        if base and base.policy:
            policy = policy_from(arrays, "policy", header.profile)
            if not policy.is_tuned_from(base.policy):
                raise ValueError("its policy is not of its base's shape")
            sample = sample_from(arrays, policy, header.profile)
        pad_style = _tally(arrays, "pad_style")
        pad_style.check(KEY_COUNT, 1, 1, MAX_DECISIONS << 16)
    except ValueError as error:
        raise damaged(path, error) from error
    return Ghost(
        header.player, header.character, header.games, Cases(header.profile, cases),
        base, habits, policy, sample, pad_style, retired_arrays(arrays, of_owner=True),
        header.findings,
    )  # fmt: skip


def _base(profile: Profile, facts: _BaseFacts, arrays: Mapping[str, Ints]) -> Base:
    predictor = _predictor(profile, facts.layers, arrays)
    policy = policy_from(arrays, "base_policy", profile) if facts.has_policy else None
    retired = retired_arrays(arrays, of_owner=False)
    return Base(profile, facts.games, facts.decisions, predictor, policy, facts.minutes, retired)


def _predictor(profile: Profile, layers: int, arrays: Mapping[str, Ints]) -> Predictor:
    bands = Bands(*(checked_array(arrays, f"bands.{name}", np.int32) for name in Bands._fields))
    network = Network(
        tuple(
            Layer(
                checked_array(arrays, f"layer{depth}.weights", np.int8),
                checked_array(arrays, f"layer{depth}.bias", np.int32),
                checked_array(arrays, f"layer{depth}.scale", np.int32),
            )
            for depth in range(layers)
        )
    )
    network.check(len(profile.choices))
    bands.check(len(profile.features), len(network.layers[0].weights))
    if tuple(bands.features) != profile.base:
        raise ValueError("its base does not read the features that its profile names")
    return Predictor(profile, bands, network)


def _tally(arrays: Mapping[str, Ints], prefix: str) -> Tally:
    return Tally(*(checked_array(arrays, f"{prefix}.{name}", np.int64) for name in Tally._fields))
