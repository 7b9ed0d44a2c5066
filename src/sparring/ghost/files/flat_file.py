"""A ghost as the C runtime reads and writes it: plain arrays, in the sections of flat_layout."""

import zlib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sparring.game.heads import heads_of
from sparring.ghost.files.flat_layout import TUNED, pack_sections
from sparring.ghost.files.policy_arrays import policy_arrays
from sparring.ghost.files.upgrade import PAD_FIELDS
from sparring.ghost.ghost import Ghost
from sparring.ghost.moves.classic import classic_layout
from sparring.ghost.moves.habits import Habits, prior_of
from sparring.ghost.network.fixed_point import LOGARITHMS, POWERS
from sparring.ghost.policy.adaptation import cues_of, kinds_of
from sparring.ghost.policy.facts import facts_of
from sparring.ghost.policy.heads import head_tables
from sparring.ghost.policy.model import Column
from sparring.ghost.policy.sample import CLIP_COLUMNS
from sparring.profiles.profile import PolicySpec, Profile
from sparring.situations.features import feature_tables
from sparring.situations.scanner import move_tables
from sparring.support.compiled import Ints


def game_id(profile: Profile) -> int:
    """Equal for profiles whose frames, buttons and moves a game would number alike."""
    if profile.numbering:
        return profile.numbering.game
    buttons = profile.play.buttons if profile.play else ()
    facts = (
        profile.name,
        profile.resolution,
        profile.fields + PAD_FIELDS * bool(profile.play),  # as in the headers that games have
        profile.states,
        profile.choices,
        profile.stages,
        buttons,
    )
    return zlib.crc32(ascii(facts).encode()) >> 1


def pack_flat(ghost: Ghost, header: bytes) -> bytes:
    """`header` is JSON that only Python reads."""
    return pack_sections(dict(_sections(ghost)) | {"header": np.frombuffer(header, np.int8)})


def _sections(ghost: Ghost) -> Iterator[tuple[str, ArrayLike]]:
    profile, play = ghost.profile, ghost.profile.play
    moves = move_tables(profile)
    yield from _program_sections("", profile)
    yield from _policy_sections(ghost)
    fields = [name for name, _ in profile.fields]
    # The zeros here and in the moves were read by a retired play model.
    yield "settings", (
        game_id(profile), len(fields), len(profile.choices), 0, bool(ghost.base), bool(play), 0, 0,
        play.active if play else 0, 1 + fields.index("facing") if "facing" in fields else 0, 0,
        profile.first_frame,
    )  # fmt: skip
    lengths = [len(move.recipe) for move in profile.moves]
    yield "moves", np.column_stack([
        moves.short, moves.choice, np.zeros((len(lengths), 3), int),
        [move.name in profile.available for move in profile.moves],
        np.cumsum(lengths) - lengths, lengths,
    ])  # fmt: skip
    if profile.numbering:
        own = {name: choice for choice, name in enumerate(profile.choices)}
        yield "game_moves", [own.get(name, -1) for name in profile.numbering.choices]
    games = [(int(g.fingerprint, 16), g.port, g.frames, g.decisions) for g in ghost.games]
    yield from {
        "powers": POWERS, "logarithms": LOGARITHMS,
        "states": moves.states, "becomes": moves.becomes,
        "recipes": [bits for move in profile.moves for bits in move.recipe],
        "pad_style.keys": ghost.pad_style.keys, "pad_style.counts": ghost.pad_style.counts,
        "classic": classic_layout(profile),
        "names": np.frombuffer("\0".join(ghost.player).encode(errors="replace"), np.int8),
        "games": np.array(games, np.uint64).view(np.int64),
        "cases.keys": ghost.cases.tally.keys, "cases.counts": ghost.cases.tally.counts,
    }.items()  # fmt: skip
    if ghost.habits:
        yield from _habit_sections(ghost.habits)


def _habit_sections(habits: Habits) -> Iterator[tuple[str, ArrayLike]]:
    layers, factors, profile = habits.base.network.layers, habits.factors, habits.base.profile
    for group, parts in (
        ("bands", habits.base.bands),
        ("observed", habits.observed),
        ("expected", habits.expected),
        ("factors", factors),
    ):
        yield from ((f"{group}.{name}", values) for name, values in parts._asdict().items())
    yield "widths", [len(layers[0].weights), *(len(layer.bias) for layer in layers)]
    for name, arrays in zip(
        ("weights", "biases", "scales"), zip(*layers, strict=True), strict=True
    ):
        yield name, np.concatenate([array.ravel() for array in arrays])
    yield "habit_features", np.column_stack([factors.features, factors.label_counts])
    yield "strides", factors.strides
    yield "priors", [prior_of(profile, context) for context in profile.habits]


def _program_sections(prefix: str, source: Profile | PolicySpec) -> Iterator[tuple[str, ArrayLike]]:
    tables = feature_tables(source)
    yield f"{prefix}steps", np.array(source.program.steps, np.int64)
    yield from (
        (prefix + name, getattr(tables, name)) for name in ("entries", "table_starts", "slots")
    )


def _policy_sections(ghost: Ghost) -> Iterator[tuple[str, ArrayLike]]:
    profile, base = ghost.profile, ghost.base and ghost.base.policy
    if not (ghost.policy and ghost.sample and base and profile.policy and profile.controller):
        return
    yield from _program_sections("policy.", profile.policy)
    yield from policy_arrays("policy", ghost.policy)
    yield from ((f"base_policy.{name}", getattr(base, name)) for name in TUNED)
    yield "policy.facts", facts_of(profile)
    yield "policy.cues", cues_of(profile)
    yield "policy.kinds", kinds_of(profile)
    heads = head_tables(profile)
    for group, parts in (("heads", heads), ("sample", ghost.sample), ("index", ghost.case_index)):
        yield from ((f"{group}.{name}", values) for name, values in parts._asdict().items())


def _policy_as_stored(sections: Mapping[str, Ints], profile: Profile) -> dict[str, Ints]:
    if not (profile.policy and profile.controller and len(sections["policy.operations"])):
        return {}
    inputs, heads = len(sections["policy.bands.features"]), heads_of(profile.controller)
    shapes = {
        "policy.operations": (-1, len(Column)),
        "base_policy.operations": (-1, len(Column)),
        "policy.positions": (sum(head.size for head in heads), len(profile.controller.axes)),
        "sample.clips": (-1, len(CLIP_COLUMNS)),
        "sample.rows": (-1, inputs),
        "sample.labels": (-1, len(heads)),
    }
    arrays = {**sections, **{name: sections[name].reshape(shape) for name, shape in shapes.items()}}
    shared = (
        n for n in sections if n.startswith("policy.") and not len(sections.get(f"base_{n}", ()))
    )
    return arrays | {f"base_{name}": arrays[name] for name in shared}


def as_stored(
    sections: Mapping[str, Ints], profile: Profile
) -> tuple[dict[str, Any], dict[str, Ints]]:
    """What the runtime keeps outside the header, and the arrays as a .ghost file has them."""
    arrays = {**sections, **_policy_as_stored(sections, profile)}
    for name in ("cases.counts", "pad_style.counts", "observed.counts"):
        arrays[name] = sections[name].reshape(-1, 1)
    arrays["expected.counts"] = sections["expected.counts"].reshape(-1, len(profile.choices))
    weights = units = 0
    for depth, (inputs, width) in enumerate(pairwise(sections["widths"][:10].tolist())):
        matrix = sections["weights"][weights : weights + inputs * width]
        arrays[f"layer{depth}.weights"] = matrix.reshape(inputs, width)
        for part, section in (("bias", "biases"), ("scale", "scales")):
            arrays[f"layer{depth}.{part}"] = sections[section][units : units + width]
        weights, units = weights + inputs * width, units + width
    games = [
        {"fingerprint": f"{number:016x}", "port": port, "frames": frames, "decisions": decisions}
        for number, port, frames, decisions in sorted(
            sections["games"].view("<u8").reshape(-1, 4).tolist()
        )
    ]
    names = sections["names"].tobytes().decode(errors="replace").split("\0")
    return {"player": [name for name in names if name], "games": games}, arrays
