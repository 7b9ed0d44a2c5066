"""Which column is which, from the names that people give them and from what they hold."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from sparring.formats.logs import controls
from sparring.formats.logs.controls import Columns
from sparring.formats.logs.facing import guess_faces_right
from sparring.formats.logs.grid import Grid, ports_of
from sparring.formats.logs.pairings import Group, Pairing, by_rows, pairings
from sparring.formats.logs.shapes import FITS, Shape, values_in
from sparring.formats.logs.sheet import Sheet, find_column, settling
from sparring.formats.logs.spellings import FIELDS, MATCH, SHARED, identifier, spelt_as, words_of
from sparring.game.layout import WAYS, Layout
from sparring.profiles.profile import MAX_BUTTONS
from sparring.support.errors import FileError
from sparring.support.text import some_of

_MOST_EXTRAS = 12
_OTHER_THINGS = {
    "speed", "vel", "velocity", "vx", "vy", "dx", "dy", "meter", "energy", "stamina", "stun",
    "hitstun", "combo", "timer", "score", "wins", "shield", "guard",
}  # fmt: skip
"""Words for what may behave like a state, a place or health, but is none of them."""
_POSTURES = 4
"""A state with no more values than this may say only whether a fighter stands, ducks or jumps."""


class Guess(NamedTuple):
    layout: Layout
    by_shape: tuple[str, ...]
    """The fields whose columns' names said nothing."""
    unused: tuple[str, ...]


def guess_layout(
    sheet: Sheet, known: Layout, fields: Sequence[str] = (), *, by_shape: bool = False
) -> Guess:
    """Whatever `known` says stands. With `by_shape`, names that mean nothing are no obstacle.

    That would take almost any table for a fight, so it is for a draft, which shows its guesses.
    A column that has the name of one of a profile's `fields` is that field.
    """
    shared = _shared(sheet, known, by_shape)
    stated = {
        field: tuple(name and find_column(name, sheet.names, sheet.file) for name in names)
        for field, names in known.columns
    }
    for pairing in _candidates(sheet, known, shared, stated.values(), by_shape):
        facts = shared | {"port": pairing.port, "ports": known.ports or pairing.ports}
        count = len(next(iter(stated.values()), None) or pairing.groups[0].names)
        grid = Grid(sheet, known.model_copy(update=facts), count)
        own = {
            name: group.names
            for group in pairing.groups
            if (name := "_".join(group.words)) in fields and name not in FIELDS and all(group.names)
        }
        guess = _guess(grid, known.model_copy(update=facts), pairing, own | stated, by_shape)
        if dict(guess.layout.columns).keys() & {"state", "x"}:
            ports = known.ports or guess.layout.ports
            return guess._replace(layout=guess.layout.model_copy(update={"ports": ports}))
    raise _unrecognised(sheet, by_shape)


def _shared(sheet: Sheet, known: Layout, by_shape: bool) -> dict[str, Any]:
    spelt = {"".join(words_of(name)): name for name in reversed(sheet.names)}
    suits = {
        "frame": lambda name: not sheet.is_text(name),
        "port": lambda name: True,
        "round": lambda name: sheet.texts(name).n_unique() > 1,
        "countdown": lambda name: sheet.holds_numbers(name) and _counts_down(sheet, name),
        "only_if": lambda name: not sheet.is_text(name),
        "unless": lambda name: not sheet.is_text(name),
    }
    found: dict[str, Any] = {}
    for key, spellings in SHARED.items():
        name = next(filter(suits[key], spelt_as(spellings, spelt)), None)
        is_list = key in ("only_if", "unless")
        found[key] = getattr(known, key) or (tuple(filter(None, [name])) if is_list else name)
    if by_shape and not found["frame"]:
        found["frame"] = next((name for name in sheet.names if _counts_frames(sheet, name)), None)
    return found


def _counts_down(sheet: Sheet, name: str) -> bool:
    steps = np.diff(sheet.numbers(name))
    return bool((steps < 0).sum() > (steps > 0).sum())


def _counts_frames(sheet: Sheet, name: str) -> bool:
    steps = np.diff(sheet.numbers(name)) if sheet.holds_numbers(name) else np.zeros(0)
    return len(steps) > 20 and (steps == 1).mean() > 0.2 and np.isin(steps, (0, 1)).mean() > 0.99


def _candidates(
    sheet: Sheet,
    known: Layout,
    shared: dict[str, Any],
    stated: Iterable[tuple[str, ...]],
    by_shape: bool,
) -> list[Pairing]:
    taken = [shared["frame"], shared["round"], shared["countdown"]]
    taken += [*shared["only_if"], *shared["unless"]]
    if known.port:
        return [by_rows(sheet.names, find_column(known.port, sheet.names, sheet.file), taken)]
    found = [pairing for pairing in pairings(sheet, shared["port"], taken) if pairing.groups]
    if stated := set(stated):
        fitting = [p for p in found if stated & {group.names for group in p.groups}]
        return fitting[:1] or [Pairing([])]
    clear = [pairing for pairing in found if pairing.is_clear]
    return clear or sorted(found, key=lambda p: (not p.is_marked, -len(p.groups))) * by_shape


def _guess(grid: Grid, known: Layout, pairing: Pairing, stated: Columns, by_shape: bool) -> Guess:
    """Each step takes its groups from the list, so that no column is used twice."""
    sheet, said = grid.sheet, {*stated.values(), *dict(known.inputs).values()}
    said |= {*dict(known.axes).values(), known.name or ()}
    groups = [group for group in pairing.groups if group.names not in said]
    axes, ranges = controls.take_axes(grid, groups)
    buttons = controls.take_buttons(grid, groups)
    abouts = {group.names: group.about for group in pairing.groups}
    ports = _take_ports(grid, groups)
    columns = _take_named(grid, groups, stated)
    shaped = _take_shaped(grid, groups, columns) if by_shape else {}
    columns = {field: (columns | shaped)[field] for field in FIELDS if field in columns | shaped}
    columns |= stated
    if not buttons:
        buttons = controls.take_pad(grid, groups, {} if "stick_x" in axes else columns)
    if not (buttons or axes or known.inputs or pairing.port):
        axes, ranges, buttons = _unmarked_controls(grid, pairing, columns)
    if controls.shows_flight(grid, buttons.get("jump"), columns.get("y")):
        flag = buttons.pop("jump")
        columns |= {"jumping": flag} if all(flag) else {}
    if "stick_y" in axes and "y" in columns:
        low, high = ranges.get("stick_y", (-1.0, 1.0))
        if controls.points_down(grid, axes["stick_y"], columns["y"], (low + high) / 2):
            ranges |= {name: (high, low) for name in ("stick_y", "c_stick_y") if name in axes}
    extras = [group for group in groups if _is_extra(grid, group)][:_MOST_EXTRAS]
    for group in extras:
        name = identifier("_".join(group.words))
        columns.setdefault(f"log_{name}"[:40] if name in FIELDS else name, group.names)
    faces_right = known.faces_right
    if "facing" in columns and faces_right is None:
        about = abouts.get(columns["facing"], "")
        faces_right = guess_faces_right(grid, columns["facing"], about, columns.get("x"))
    ways = [name for name in WAYS if name in buttons]
    ordered = ways + [name for name in buttons if name not in WAYS][:MAX_BUTTONS]
    ports = ports or known.ports
    names = columns.pop("name", None)
    layout = known.model_copy(update={
        "name": known.name or names,
        "columns": tuple(columns.items()),
        "inputs": known.inputs or tuple((name, buttons[name]) for name in ordered),
        "axes": known.axes or tuple(axes.items()),
        "ranges": known.ranges or tuple((name, *ends) for name, ends in ranges.items()),
        "faces_right": faces_right,
        "ports": () if ports == tuple(range(1, len(ports) + 1)) else ports,
    })  # fmt: skip
    return Guess(layout, tuple(shaped), tuple(_unused(sheet, layout)))


def _unused(sheet: Sheet, layout: Layout) -> Iterator[str]:
    """The columns that change, and are no clock, and that nothing reads."""
    sides = (names for _, names in (*layout.columns, *layout.inputs, *layout.axes))
    named = {layout.frame, layout.port, layout.round, layout.countdown, *(layout.name or ())}
    named |= {*spelt_as(MATCH, {"".join(words_of(name)): name for name in sheet.names})}
    named |= {*layout.only_if, *layout.unless, *chain.from_iterable(sides)}
    read = named | {re.split("[&=]", name)[0] for name in named if name}
    for name in sheet.names:
        is_clock = {*words_of(name)} & {"time", "timestamp"}
        if name not in read and not is_clock and sheet.texts(name).n_unique() > 1:
            yield name


def _take_ports(grid: Grid, groups: list[Group]) -> tuple[int, ...]:
    """Where each fighter's own object says which port they are on."""
    for group in groups:
        if group.about == "port" and len(group.names) > 1 and all(group.names):
            groups.remove(group)
            return ports_of([grid.usual(group.names, at) or "" for at in range(len(group.names))])
    return ()


def _take_named(grid: Grid, groups: list[Group], stated: Columns) -> Columns:
    found: Columns = {}
    for field, spellings in FIELDS.items():
        spelt = {group.about: group for group in reversed(groups) if all(group.names)}
        named = [g for g in spelt_as(spellings, spelt) if _suits(grid, field, g, spelt, found)]
        if named and field not in stated:
            best = _richest_state(grid, named) if field == "state" else named[0]
            groups.remove(best)
            is_damage = field == "health" and _shape(grid, best).builds_up
            found.setdefault("percent" if is_damage else field, best.names)
    return found | stated


def _shape(grid: Grid, group: Group) -> Shape:
    return Shape.of(grid.tracks(group.names, grid.sheet.codes))


def _suits(grid: Grid, field: str, group: Group, spelt: dict[str, Group], found: Columns) -> bool:
    """Some words have two meanings, and the values tell which."""
    sheet, about = grid.sheet, group.about
    if field == "facing" and about in ("dir", "direction", "face", "orientation", "heading"):
        return sheet.texts(group.names[0]).n_unique() <= 4  # or it is the stick, or an angle
    if field == "percent" and about.startswith(("damage", "dmg")):
        shape = _shape(grid, group)  # or it is one blow's
        return "health" not in found and shape.builds_up and not sheet.is_text(group.names[0])
    if about == "life" and not sheet.is_text(group.names[0]):
        others = spelt_as(f"{FIELDS['health']} {FIELDS['percent']}", spelt)
        is_lives = _shape(grid, group).counts_lives and (len(others) > 1 or field == "stocks")
        return is_lives == (field == "stocks")
    return True


def _richest_state(grid: Grid, named: Sequence[Group]) -> Group:
    """The first, unless it is only a posture. A name is better than its number."""
    if len(named) == 1:
        return named[0]
    counts = {group: _shape(grid, group).distinct for group in named}
    best = named[0]
    if counts[best] <= _POSTURES:
        richer = (group for group in named if counts[group] > _POSTURES)
        best = next(richer, max(named, key=counts.__getitem__))
    twins = (g for g in named if counts[g] == counts[best] and grid.sheet.is_text(g.names[0]))
    return next(twins, best)


def _take_shaped(grid: Grid, groups: list[Group], found: Columns) -> Columns:
    sheet, shaped = grid.sheet, dict[str, tuple[str, ...]]()
    wanted = [f for f in FITS if f not in found and not (f == "health" and "percent" in found)]
    if found.keys() >= {"state", "x"}:  # its names mean something, so the others are other things
        return {}
    shapes = {
        group: _shape(grid, group)
        for group in groups
        if all(name and (sheet.is_text(name) or sheet.holds_numbers(name)) for name in group.names)
        and not {*group.words} & (_OTHER_THINGS | controls.PAD_WORDS)
    }
    for field in wanted:
        fits = {
            group: FITS[field](shape) * (1 + 9 * is_text)
            for group, shape in shapes.items()
            if group in groups
            and (not (is_text := sheet.is_text(group.names[0])) or field == "state")
        }
        if any(fits.values()):
            groups.remove(best := max(fits, key=fits.__getitem__))
            shaped[field] = best.names
    return shaped


def _unmarked_controls(
    grid: Grid, pairing: Pairing, columns: Columns
) -> tuple[Columns, dict[str, tuple[float, float]], Columns]:
    """A log of one player's pad often calls it plain `left` and `A`. They are whom it moves."""
    paired, count = {name for group in pairing.groups for name in group.names}, len(grid.rows)
    options = []
    for side in range(count):
        groups = [
            Group(tuple(words_of(name)), tuple(name * (at == side) for at in range(count)))
            for name in grid.sheet.names
            if name not in paired
        ]
        axes, ranges = controls.take_axes(grid, groups)
        buttons = controls.take_buttons(grid, groups) or controls.take_pad(grid, groups, columns)
        buttons = buttons or controls.take_choices(grid, groups)
        pull = 0.0
        if "right" in buttons and "x" in columns:
            places, held = (np.array(grid.tracks(n)) for n in (columns["x"], buttons["right"]))
            pull = controls.pull(places, held, 1)
        options.append((pull, (axes, ranges, buttons)))
    return max(options, key=lambda option: option[0])[1]


def _is_extra(grid: Grid, group: Group) -> bool:
    """Whether it may tell a ghost something. A clock only tells it when the log was made."""
    if not all(group.names) or len(values_in(grid.sheet, group.names)) < 2:
        return False
    return not _shape(grid, group).only_rises


def _unrecognised(sheet: Sheet, by_shape: bool) -> FileError:
    names = [json.dumps(name[:60], ensure_ascii=False) for name in sheet.names]
    lines = (f'{f} = ["P1\'S COLUMN", "P2\'S COLUMN"]' for f in ("state", "x", "health"))
    detail = (
        "no columns were recognised as two fighters' states or positions, among "
        f"{some_of(names, 12)}. "
        + "`sparring profile` can guess from what they hold. " * (not by_shape)
        + f"To name them, {settling('[log.columns]', *lines)}"
        + "If a row is of one fighter, name one column for each, and write "
        'port = "COLUMN" under [log]'
    )
    return FileError(sheet.file, "not a recording", detail)
