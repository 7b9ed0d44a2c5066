"""Builds a `ReportSpec` from a profile's [report] table."""

import re
from collections.abc import Iterable, Mapping, Sequence

from pydantic import ValidationError

from sparring.profiles.compiler import build_profile, indexes
from sparring.profiles.errors import ProfileError
from sparring.profiles.profile import Profile
from sparring.profiles.report_spec import MOST_ATTACKS, ReportSpec, Step, Technique
from sparring.profiles.schema.common import FeatureTable
from sparring.profiles.schema.game import CharacterTable, MoveTable, PolicyTable, ProfileFile
from sparring.profiles.schema.report import TechniqueTable
from sparring.support.errors import first_problem
from sparring.support.text import excerpt

_STEP = re.compile(
    r"(?P<moves>[^?<+]+?)(?P<repeats>\+)?(?P<optional>\?)?(?: ?<= ?(?P<longest>[0-9]{1,5}))?"
    r"(?: if (?P<start>\w+))?(?: ending (?P<end>\w+))?"
)
_LONGEST_GAP, _MOST_STEPS = 600, 8
_CAUSE = "cause"
_Ranges = list[tuple[int, int]]


def build_report_spec(source: ProfileFile, profile: Profile | None = None) -> ReportSpec:
    """`profile` is the source's own, if that has been built."""
    report, profile = source.report, profile or build_profile(source)
    situations = report.situations or _standard_situations(source)
    names = _Names(_extended(source, situations))
    subjects = dict.fromkeys((*names.moves, *source.stages, *source.characters), 0)
    indexes("report.words", report.words, subjects)
    indexes("report.stages", report.stages, dict.fromkeys(source.stages, 0))
    indexes("report.aliases", report.aliases.values(), dict.fromkeys(source.stages, 0))
    words, ranged = {}, {}
    for name, table in report.characters.items():
        key, number = f"report.characters.{name}", source.characters[name].id
        indexes(f"{key}.words", table.words, names.moves)
        words[number] = table.words
        ranged[number] = frozenset(indexes(f"{key}.ranged", table.ranged, names.moves))
    return ReportSpec(
        profile,
        report.words,
        {text: names.features[f"situation {text}"] for text in situations},
        tuple(_technique(title, table, names) for title, table in report.techniques.items()),
        names.labelled("report.distance", report.distance),
        names.labelled("report.damage", report.damage),
        report.clock,
        {name: table | report.stages.get(name, {}) for name, table in source.stages.items()},
        {str(aspect): distance for aspect, distance in report.stranger.items()},
        extended=names.profile,
        sequences=tuple(
            (names.moves[name], names.steps(f"report.moves.{name}", sequence))
            for name, table in report.moves.items()
            for sequence in table.sequence
        ),
        character_words=words,
        ranged=ranged,
        in_control=names.feature("report.in_control", report.in_control),
        cues={name: text or "" for name, text in report.cues.items()},
        aliases=report.aliases,
        drift=report.drift,
        safe=names.feature("report.safe", report.safe),
        attacks={
            attack: names.moves[name]
            for name, table in report.moves.items()
            for first, last in table.attacks
            for attack in range(max(first, 0), min(last + 1, MOST_ATTACKS))
        },
        repeated=frozenset(names.moves[name] for name, t in report.moves.items() if t.repeats),
    )


def _standard_situations(source: ProfileFile) -> dict[str, str]:
    has_walls = source.standard and source.standard.walls and "x" in source.fields
    return {"in the corner": "cornered * (room_behind < 0)"} if has_walls else {}


def _extended(source: ProfileFile, situations: Mapping[str, str]) -> Profile:
    report = source.report
    conditions = {f"situation {words}": FeatureTable(value=v) for words, v in situations.items()}
    wider = {
        "fields": source.fields | report.fields,
        "features": source.features | report.features | conditions,
        "moves": _moves(source),
        "characters": _characters(source),
        "controller": None,
        "policy": PolicyTable(),
    }
    try:
        return build_profile(source.model_copy(update=wider))
    except ProfileError as error:
        key = error.key.replace("features.situation ", "situations.")
        raise ProfileError(f"report.{key}", error.problem) from error
    except ValidationError as error:
        raise ProfileError("report", ": ".join(first_problem(error))) from error


def _moves(source: ProfileFile) -> dict[str, MoveTable]:
    """The game's, less the states that the report's own moves take."""
    taken = [span for table in source.report.moves.values() for span in table.states]
    moves = {
        name: table.model_copy(update={"states": _without(table.states, taken)})
        for name, table in source.moves.items()
    }
    for name, table in source.report.moves.items():
        move = moves.get(name, MoveTable(short=0))
        changes = table.model_dump(include={"kind", "stance"}, exclude_none=True)
        moves[name] = move.model_copy(update=changes | {"states": move.states + table.states})
    return moves


def _characters(source: ProfileFile) -> dict[str, CharacterTable]:
    characters = dict(source.characters)
    indexes("report.characters", source.report.characters, dict.fromkeys(characters, 0))
    for name, table in source.report.characters.items():
        taken = [span for spans in table.moves.values() for span in spans]
        moves = {move: _without(spans, taken) for move, spans in characters[name].moves.items()}
        moves |= {move: moves.get(move, []) + spans for move, spans in table.moves.items()}
        characters[name] = characters[name].model_copy(update={"moves": moves})
    return characters


def _without(spans: _Ranges, taken: Iterable[tuple[int, int]]) -> _Ranges:
    for low, high in taken:
        parts = [((a, min(b, low - 1)), (max(a, high + 1), b)) for a, b in spans]
        spans = [(a, b) for pair in parts for a, b in pair if a <= b]
    return spans


class _Names:
    """Turns the names of a profile's moves and features into indexes."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.moves = {move.name: index for index, move in enumerate(profile.moves)}
        self.features = {feature.name: index for index, feature in enumerate(profile.features)}
        attacks = [m.name for m in profile.moves if (m.kind, m.stance) == ("chosen", "attacking")]
        self._groups: dict[str, Sequence[str]] = {
            "attacking": attacks,
            **{name: [name] for name in self.moves},
            "chosen": profile.choices,
            **dict.fromkeys(("*", ".."), tuple(self.moves)),
        }

    def feature(self, key: str, name: str | None) -> int | None:
        return None if name is None else indexes(key, [name], self.features)[0]

    def labelled(self, key: str, name: str | None) -> int | None:
        index = self.feature(key, name)
        if index is not None and not self.profile.features[index].labels:
            raise ProfileError(key, f"{name!r} needs labels")
        return index

    def steps(self, key: str, sequence: str) -> tuple[Step, ...]:
        steps = tuple(self._step(key, text) for text in sequence.split(","))
        if len(steps) > _MOST_STEPS or sum(step.is_gap for step in steps) > 2:
            raise ProfileError(key, f"a sequence has at most {_MOST_STEPS} steps and two gaps")
        return steps

    def _step(self, key: str, text: str) -> Step:
        parts = _STEP.fullmatch(" ".join(text.split()))
        if not parts:
            raise ProfileError(
                key, f"{excerpt(text)} is not a step such as 'jump|dash? <=5 if feature'"
            )
        names = [name.strip() for name in parts["moves"].split("|")]
        moves = [move for name in names for move in self._groups.get(name, [name])]
        longest, is_gap = int(parts["longest"] or 2**30), names == [".."]
        return Step(
            frozenset(indexes(key, moves, self.moves)),
            min(longest, _LONGEST_GAP) if is_gap else longest,
            bool(parts["optional"]),
            is_gap,
            self.feature(key, parts["start"]),
            self.feature(key, parts["end"]),
            bool(parts["repeats"]),
        )


def _technique(title: str, table: TechniqueTable, names: _Names) -> Technique:
    key = f"report.techniques.{title}"
    indexes(key, (*table.mistakes, *table.forced, *table.advice), dict.fromkeys(table.options, 0))
    splits = (names.labelled(f"{key}.by", name) for name in table.by if name != _CAUSE)
    return Technique(
        title,
        table.key,
        names.feature(key, table.when),
        tuple(
            (name, names.steps(key, sequence))
            for name, sequences in table.options.items()
            for sequence in ([sequences] if isinstance(sequences, str) else sequences)
        ),
        words=table.words or title[:1].lower() + title[1:],
        during=names.feature(key, table.during),
        mistakes=frozenset(table.mistakes),
        forced=frozenset(table.forced),
        splits=tuple(index for index in splits if index is not None),
        by_cause=_CAUSE in table.by or table.judged_by_cause,
        is_judged_by_cause=table.judged_by_cause,
        advice=table.advice,
        where=names.feature(key, table.where),
        success=table.success,
        covers=frozenset(indexes(f"{key}.covers", table.covers, names.moves)),
    )
