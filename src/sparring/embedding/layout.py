"""The C runtime's tables and constants, generated from the Python that defines them."""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from sparring.game.program import Op
from sparring.ghost.files import flat_layout
from sparring.ghost.policy import (
    adaptation,
    cases,
    drawing,
    facts,
    frames,
    heads,
    inference,
    model,
    runtime,
    sample,
)
from sparring.profiles.profile import POLICY_CONTROLS

_ENUMS: dict[str, tuple[type[IntEnum], str]] = {
    "OP": (Op, "OP_COUNT"),
    "OPERATION": (model.Operation, "OPERATION_COUNT"),
    "COLUMN": (model.Column, "COLUMN_COUNT"),
    "SETTING": (model.Setting, "SETTING_COUNT"),
    "KNOB": (adaptation.Knob, "KNOB_COUNT"),
    "CUE": (adaptation.Cue, "CUE_COUNT"),
    "KIND": (adaptation.Kind, "KIND_COUNT"),
    "FACT": (facts.Fact, "FACT_COUNT"),
    "HEAD": (heads.HeadColumn, "HEAD_COLUMNS"),
    "MASK": (heads.MaskColumn, "MASK_COLUMNS"),
    "CUT": (heads.CutColumn, "CUT_COLUMNS"),
}
"""By prefix, with the name of their count."""
_SAME_NAMES = {
    model: "MAX_OPERATIONS MAX_HEADS MAX_ROWS MAX_CLIPS MAX_BIAS SCALE_BITS TOP_UNIT LANES",
    inference: "LARGEST_SUM",
    drawing: "MASKED",
    runtime: "MOST_GUIDANCE",
    cases: "MOST_SEARCHED NO_CASE KEY_BITS FRAME_BITS SOON",
    sample: "CLIP",
    adaptation: "OPTIONS RANGES STANCES HORIZON BLOW PRIOR_USES LONGEST_RECORD SLOWEST FULL_LEVEL "
    "MOST_SLIPS LEAN_DIVISOR PENDING USES GAINS",
    flat_layout: "VERSION_1_SECTIONS DIRECTORY_AT ENTRY_SIZE NAME_SIZE MAX_ENTRIES",
}


def layout_source() -> str:
    sections = flat_layout.SECTIONS
    constants = {
        name: getattr(module, name)
        for module, names in _SAME_NAMES.items()
        for name in names.split()
    }
    constants |= {
        "FORMAT": flat_layout.VERSION,
        "SLOT_COUNT": model.SLOTS,
        "ADAPTATION_WORDS": adaptation.WORDS,
        "FIRST_FRAME_SEEN": frames.FIRST_FRAME,
    }
    lines = [
        "/* ---- The layout, which Sparring generates from its Python ---- */",
        *_enum([*(name.upper().replace(".", "_") for name in sections), "SECTION_COUNT"]),
        *_enum(f"{name} = {value}" for name, value in constants.items()),
        *_enum([*(f"CONTROL_{name.upper()}" for name in POLICY_CONTROLS), "CONTROL_COUNT"]),
        *_enum(f"CLIP_{name}" for name in (*sample.CLIP_COLUMNS, "COLUMNS")),
    ]
    for prefix, (members, count) in _ENUMS.items():
        lines += _enum([*(f"{prefix}_{member.name} = {member.value}" for member in members), count])
    lines += [
        "static const char SECTION_NAMES[SECTION_COUNT][NAME_SIZE] = {",
        *(f'    "{name}",' for name in sections),
        "};",
        "static const unsigned char ELEMENT_SIZES[SECTION_COUNT] = {",
        *(f"    {size}, /* {name} */" for name, size in sections.items()),
        "};",
    ]
    return "\n".join(lines) + "\n"


def _enum(members: Iterable[str]) -> Iterator[str]:
    yield from ("enum {", ",\n".join(f"    {member}" for member in members), "};")
