"""Drafting a profile from logs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from sparring.corpus.corpus import Corpus, Paths, as_list
from sparring.formats.reader import Reading, table_content
from sparring.formats.sources import Source, find_sources
from sparring.game.layout import Layout, Motion, number_of
from sparring.game.recording import Recording
from sparring.profiles.loader import built_in_names, load_part, parse_profile, profile_text
from sparring.profiles.log_layout import partial_layout
from sparring.profiles.profile import Vitality, vitality_among
from sparring.profiles.schema.game import ProfileFile
from sparring.support.errors import FileError, SparringError
from sparring.support.files import AnyPath, read_head, same_file
from sparring.support.listener import Listener, Silence
from sparring.support.outputs import check_output, nothing, writing_text
from sparring.support.text import printable, some_of

if TYPE_CHECKING:
    from sparring.drafting.edits import Edits

_MOST_FRAMES = 1_000_000
_USUAL_FRAME_RATE = 60
_AS_IT_IS = Motion(states=(), ground=0)


@dataclass(frozen=True)
class Drafted:
    guesses: tuple[str, ...]
    doubts: tuple[str, ...]


@dataclass
class _Tables:
    """What the first tables show, when they are taken together."""

    layout: Layout | None = None
    spellings: dict[int, str] = field(default_factory=dict)
    frame_rate: tuple[int, str] | None = None
    doubts: list[str] = field(default_factory=list)


def draft(
    paths: Paths,
    output: AnyPath,
    *,
    game: AnyPath | None = None,
    columns: Sequence[str] = (),
    pattern: str | None = None,
    frame_rate: int | None = None,
    force: bool = False,
    listener: Listener | None = None,
) -> Drafted:
    """Write a profile for the game of these logs.

    `columns` names those of a table with no header. `pattern`'s named groups are a text log's.
    `game` is an earlier or unfinished profile. Its name, its frame rate and whatever its [log] and
    [emulator] tables say are kept. If `output` is a draft already, so are the edits made to it,
    unless with `force`.
    """
    # Polars, which these import, is slow to load.
    import tomlkit

    from sparring.drafting.draft import Setting, doubts, draft_profile, guesses
    from sparring.drafting.geometry import limits_of, measure_world, motion_of
    from sparring.drafting.toml_writer import profile_document
    from sparring.drafting.vitality import guess_vitality

    paths, listener = as_list(paths), listener or Listener()
    loss = nothing if game is not None and same_file(game, output) else _no_draft
    check_output(output, loss, force=force, inputs=paths)
    edits = _edits(None if force or not read_head(output) else output, game)
    game = game or (Path(output) if edits.steer_reading else None)
    if frame_rate is not None and not 1 <= frame_rate <= 1000:
        raise SparringError(f"the frame rate is from 1 to 1000, not {frame_rate}")
    earlier, known = (
        (None, partial_layout(None))
        if game is None
        else load_part(game, lambda source: (source, partial_layout(source.log)))
    )
    header = tuple(name.strip() for name in columns) or known.header
    known = known.model_copy(update={"header": header, "pattern": pattern or known.pattern})
    tables = _survey_tables(paths, known)
    layout = tables.layout
    # A knock-out may show only on a frame that says that the round is over.
    whole = layout and layout.model_copy(update={"unless": ()})
    recordings = _sample(paths, Reading(whole or known, _AS_IT_IS, None, not layout), Silence())
    vitality = _stated_vitality(earlier, recordings) or guess_vitality(recordings)
    if layout and not layout.limits:
        layout = layout.model_copy(update={"limits": limits_of(recordings, vitality)})
    if layout:
        recordings = _sample(paths, Reading(layout, _AS_IT_IS, vitality), Silence())
    world = measure_world(recordings, vitality)
    motion = motion_of(recordings, world)
    recordings = _sample(paths, Reading(layout, motion, vitality), listener)
    rate, rate_from = _frame_rate(frame_rate, earlier, tables)
    name, wiring = _name(earlier, recordings[0], output), earlier.emulator if earlier else None
    setting = Setting(name, rate, layout, motion, world, vitality, tables.spellings, wiring)
    drafted = draft_profile(setting, recordings)
    result = Drafted(
        tuple(map(printable, guesses(drafted, recordings, rate_from))),
        tuple(map(printable, (*tables.doubts, *doubts(drafted)))),
    )
    states = (state for verdict in drafted.verdicts for state in verdict.group.states)
    document = profile_document(drafted, edits.own_moves(states))
    if game is not None and wiring:
        document["emulator"] = tomlkit.parse(profile_text(game))["emulator"]
    if frame_rate is not None:
        edits.give_up("frame_rate")
    text = edits.applied_to(document, (*result.guesses, *result.doubts))
    try:
        parse_profile(text.encode(), f"the draft of {output}")
    except FileError as error:
        if edits.are_none:
            raise
        problem = f"{error}. Mend that line, or draft without your edits, with --force"
        raise FileError(output, "not replaced", problem) from error
    with writing_text(output, nothing) as file:
        file.write(text)
    return result


def _no_draft(path: AnyPath) -> str | None:
    is_draft = "# Drafted by `sparring profile`" in (text := profile_text(Path(path)))
    return None if is_draft or "\n#= " in text else "it is not a draft of Sparring's"


def _edits(output: AnyPath | None, game: AnyPath | None) -> "Edits":
    """Those of the file that is to be replaced, or else of a draft that is named as the game."""
    from sparring.drafting.edits import Edits

    if output is None and (game is None or "\n#= " not in profile_text(game)):
        return Edits()
    source = Path(output) if output else game or ""
    load_part(source, lambda _: None)
    return Edits(profile_text(source))


def _name(earlier: ProfileFile | None, recording: Recording, output: AnyPath) -> str:
    if earlier or recording.game:
        return earlier.name if earlier else str(recording.game)
    name = printable(Path(output).stem)[:90] or "game"
    return name + "_draft" * (name in built_in_names())


def _frame_rate(given: int | None, earlier: ProfileFile | None, tables: _Tables) -> tuple[int, str]:
    """And the words for how it is known, or none if it is not."""
    if given or (earlier and "frame_rate" in earlier.model_fields_set):
        return given or (earlier.frame_rate if earlier else 0), ", as given"
    if tables.frame_rate:
        return tables.frame_rate[0], f", going by {tables.frame_rate[1]!r}"
    return _USUAL_FRAME_RATE, ""


def _stated_vitality(
    earlier: ProfileFile | None, recordings: Sequence[Recording]
) -> Vitality | None:
    if earlier is None or not (earlier.health or earlier.damage or earlier.lives):
        return None
    usual, field = (
        vitality_among(recordings[0].fighters[0].columns),
        earlier.health or earlier.damage,
    )
    rises = bool(earlier.damage) if field else usual.rises
    return Vitality(field=field or usual.field, rises=rises, lives=earlier.lives or usual.lives)


def _survey_tables(paths: Sequence[AnyPath], known: Layout) -> _Tables:
    import polars as pl

    from sparring.formats.logs.frame_rate import frame_rate_of
    from sparring.formats.logs.layout_guess import guess_layout
    from sparring.formats.logs.parsers import open_sheet
    from sparring.formats.logs.sheet import Sheet

    sheets: list[Sheet] = []
    problems = []
    for source in find_sources(paths):
        try:
            if isinstance(source, Source) and (content := table_content(source)):
                sheet = open_sheet(content, source.name, known)
                if not sheets:
                    guess_layout(sheet, known, by_shape=True)
                sheets += [sheet] * (not sheets or {*sheet.names} == {*sheets[0].names})
        except FileError as error:
            problems.append(error)  # reported when the files are read
        if sum(len(sheet.cells) for sheet in sheets) > _MOST_FRAMES:
            break
    if not sheets:
        if len(problems) == len(paths) == 1 and problems[0].file == str(paths[0]):
            raise problems[0]
        return _Tables()
    whole = sheets[0].with_cells(pl.concat((s.cells for s in sheets), how="diagonal_relaxed"))
    layout, by_shape, unused = guess_layout(whole, known, by_shape=True)
    named = (name for name in dict(layout.columns).get("state", ()) if whole.is_text(name))
    spellings = {
        number_of(text): text
        for name in named
        for text in whole.texts(name).drop_nulls().unique().sort()
        if 0 < len(text) <= 100 and text.isprintable()
    }
    doubts = list(_column_doubts(layout, by_shape, unused))
    return _Tables(layout, spellings, frame_rate_of(whole, layout), doubts)


def _column_doubts(layout: Layout, by_shape: Sequence[str], unused: Sequence[str]) -> Iterator[str]:
    from sparring.drafting.toml_writer import toml_line

    columns = dict(layout.columns)
    for name in by_shape:
        line = toml_line(name, columns[name])
        yield f"{name} is a guess from how its values behave; check `{line}` under [log.columns]"
    if unused:
        yield f"made no use of these columns: {some_of(unused, 8)}"
    if by_shape or unused:
        yield "to change a guess, edit [log] here, and draft again"


def _sample(paths: Sequence[AnyPath], reading: Reading, listener: Listener) -> list[Recording]:
    from sparring.drafting.geometry import bouts

    found: list[Recording] = []
    with Corpus(paths, None, listener, reading) as corpus:
        for _, recording in corpus.read():
            if len(recording.fighters) < 2:
                corpus.skip("with only one fighter")
                continue
            found += bouts([recording])
            if sum(map(len, found)) > _MOST_FRAMES:
                break
        if not found:
            raise corpus.nothing_left("no recording has two fighters")
    return found
