"""Hand edits to a draft, which drafting again keeps.

A draft ends with a checksum of each thing that was drafted. Whatever has none is the user's.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, MutableMapping
from typing import Any, TypeAlias

import tomlkit
from tomlkit.items import InlineTable

from sparring.game.layout import number_of
from sparring.profiles.schema.game import MoveTable

_HEADING = "# Drafted by `sparring profile`. It works as it is; docs/profiles.md explains each key."
_FOOTING = (
    "# By these checksums, drafting again tells your edits from its own lines, and keeps them."
)
_MARKS = re.compile(r"^#= (.*)\n?", re.MULTILINE)
_Path: TypeAlias = tuple[str, ...]
_Table: TypeAlias = MutableMapping[str, Any]


class Edits:
    def __init__(self, text: str = "") -> None:
        """`text` is a valid profile, or nothing."""
        self._marks = set(" ".join(_MARKS.findall(text)).split())
        lines = _MARKS.sub("", text).split("\n")
        own = (x for x in lines if x not in (_HEADING, _FOOTING) and _mark(x) not in self._marks)
        body = "\n".join(own).strip("\n") + "\n"
        self._document = tomlkit.parse(body)
        # Among dotted keys such as `log.frame`, tomlkit would put a new table above top-level keys.
        for name in {key.key for key, _ in self._document.body if key and key.is_dotted()}:
            self._document[name] = _with_headers(self._document.pop(name), (name,))
        self.are_none = not text or _mark(body) in self._marks
        self._kept = {
            path for path, item in _leaves(self._document) if not self._is_ours(path, item)
        }

    @property
    def steer_reading(self) -> bool:
        """Whether any of them may change how the logs are read."""
        return any(len(path) == 1 or path[0] in ("log", "emulator") for path in self._kept)

    def give_up(self, *path: str) -> None:
        """For a line that an option now sets."""
        self._kept.discard(path)

    def own_moves(self, states: Iterable[int]) -> dict[int, str]:
        """The move of each of these states that the user has settled."""
        found, states = dict[int, str](), list(states)
        for name, table in self._document.get("moves", {}).items():
            if ("moves", name) in self._kept:
                move = MoveTable.model_validate(table.unwrap())
                spans = [*move.states, *((number_of(each),) * 2 for each in move.named)]
                found |= {s: name for s in states if any(low <= s <= high for low, high in spans)}
        return found

    def applied_to(self, fresh: tomlkit.TOMLDocument, notes: Iterable[str]) -> str:
        notes = [f"# - {note}" for note in notes]
        marks = [*map(_mark, notes)]
        for path, item in _leaves(fresh):
            marks.append(_mark(_subject(path, item)))
            is_drafted = path not in self._kept and path[0] != "emulator"  # no log gives that
            marks += [_mark(_line(path, item))] * is_drafted
        body = fresh.as_string()
        if self.are_none:
            marks += [_mark(body)] * ("emulator" not in fresh)
        else:
            had = {_subject(path, item) for path, item in _leaves(self._document)}
            self._update(self._document, fresh, (), had)
            body = self._document.as_string().rstrip("\n") + "\n"
        return "\n".join([_HEADING, *notes, body, _FOOTING, f"#= {' '.join(marks)}\n"])

    def _is_ours(self, path: _Path, item: Any) -> bool:
        return _mark(_line(path, item)) in self._marks

    def _update(self, old: _Table, new: _Table, at: _Path, had: set[str]) -> None:
        """`had` is what the file's lines were about. Any other that was drafted was deleted."""
        for key in [key for key in old if key not in new]:
            if _is_table((*at, key), old[key]) and old[key]:
                self._update(old[key], {}, (*at, key), had)
                if not old[key]:
                    del old[key]
            elif (*at, key) not in self._kept and not _is_table((*at, key), old[key]):
                del old[key]
        for key, item in new.items():
            path = (*at, key)
            if _is_table(path, item) and _is_table(path, old.get(key)):
                self._update(old[key], item, path, had)
            elif path not in self._kept:
                subjects = [_subject(*leaf) for leaf in _leaves({key: item}, at)]
                if not all(_mark(each) in self._marks and each not in had for each in subjects):
                    old[key] = item


def _is_table(path: _Path, item: Any) -> bool:
    """A move is one thing, however it is written."""
    is_move = path[0] == "moves" and len(path) > 1
    return isinstance(item, MutableMapping) and not (is_move or isinstance(item, InlineTable))


def _with_headers(table: _Table, at: _Path) -> _Table:
    copy = tomlkit.table()
    for key, item in table.items():
        copy[key] = _with_headers(item, (*at, key)) if _is_table((*at, key), item) else item
    return copy


def _leaves(table: _Table, at: _Path = ()) -> Iterator[tuple[_Path, Any]]:
    for key, item in table.items():
        path = (*at, key)
        yield from _leaves(item, path) if _is_table(path, item) else [(path, item)]


def _subject(path: _Path, item: Any) -> str:
    """What a line is about. A move's name may change from draft to draft, but not its states."""
    is_move = path[0] == "moves" and isinstance(item, MutableMapping)
    return ascii(("moves", str(item.get("states") or item.get("named"))) if is_move else path)


def _line(path: _Path, item: Any) -> str:
    item = tomlkit.item(item)
    return ascii((path, item.unwrap(), item.trivia.comment))


def _mark(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
