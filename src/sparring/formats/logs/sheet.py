"""A log's cells as numbers and names. Every complaint has its line and column."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from sparring.game.layout import number_of
from sparring.game.program import LARGEST
from sparring.support.compiled import Floats, Ints
from sparring.support.errors import FileError
from sparring.support.text import excerpt, fold, suggestion

LINE = "\0line"
MAX_CELLS = 200_000_000
MAX_COLUMNS = 1000
FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0} | dict.fromkeys(
    ("", "nan", "null", "none", "na", "n/a"), np.nan
)
_GROUPED = r"^[-+]?[1-9][0-9]{{0,2}}([{0}][0-9]{{3}})+{1}$"
"""A number whose thousands are parted by a mark, and then whatever may follow."""
_NUMBER_LIKE = re.compile(r"[-\u2212+.,0-9e]+|0x[0-9a-f]+|\([0-9.]+\)")
_PART = re.compile(r"(.+)&(\w{1,40})")
_CHOICE = re.compile(r"([^=]+)=([^=]+)")


@dataclass(eq=False)
class Sheet:
    file: str
    cells: pl.DataFrame
    """With a column LINE, of each row's line in the file."""
    warnings: list[str] = field(default_factory=list)
    decimal: str | None = None
    place: str = "line"
    """What LINE counts."""
    may_group_by_points: bool = False
    """Beside semicolons or decimal commas, 1.520 may be over a thousand."""
    _numbers: dict[str, Floats] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [name for name in self.cells.columns if name != LINE]

    def with_cells(self, cells: pl.DataFrame) -> "Sheet":
        return replace(self, cells=cells, _numbers={})

    def error(self, row: int, name: str, problem: str) -> FileError:
        return FileError(
            self.file, "bad log", problem, f"{self.place} {self.cells[LINE][row]}, column {name}"
        )

    def texts(self, name: str, rows: Ints | None = None) -> pl.Series:
        cells = self.cells[find_column(name, self.names, self.file)]
        return (cells if rows is None else cells.gather(rows)).cast(pl.String).str.strip_chars()

    def is_text(self, name: str) -> bool:
        """By most of its first cells, so that one slip is still reported as one."""
        cells = self.cells[find_column(name, self.names, self.file)].head(500)
        if cells.dtype == pl.Boolean or cells.dtype.is_numeric():
            return False
        sample = [fold(str(cell)) for cell in cells.drop_nulls()]
        words = sum(not (text in _WORDS or _NUMBER_LIKE.fullmatch(text)) for text in sample)
        return 2 * words > len(sample)

    def numbers(self, name: str) -> Floats:
        """An empty cell is NaN."""
        if name not in self._numbers:
            if (part := _PART.fullmatch(name)) and name not in self.names:
                self._numbers[name] = self._part(part[1].strip(), part[2])
            elif (choice := _CHOICE.fullmatch(name)) and name not in self.names:
                self._numbers[name] = self._is_one_of(choice[1].strip(), choice[2].split("|"))
            else:
                self._numbers[name] = self._parse(find_column(name, self.names, self.file))
        return self._numbers[name]

    def codes(self, name: str) -> Floats:
        """Names count as their numbers."""
        if not self.is_text(name):
            return self.numbers(name)
        texts = self.texts(name)
        numbers = {text: float(number_of(text)) for text in texts.unique().drop_nulls() if text}
        return texts.replace_strict(numbers, default=None, return_dtype=pl.Float64).to_numpy()

    def holds_numbers(self, name: str) -> bool:
        """For a column that can be done without, such as one of timestamps that are too large."""
        try:
            return not self.is_text(name) and bool(np.isfinite(self.numbers(name)).any())
        except FileError:
            return False

    def _part(self, name: str, part: str) -> Floats:
        if part.isascii() and part.isdigit() and int(part) <= LARGEST + 1:
            bits = np.nan_to_num(self.numbers(name)).astype(np.int64) & int(part)
            return np.asarray(bits != 0, float)
        has_word = self.texts(name).str.contains(rf"(?i)\b{part}\b")
        return has_word.fill_null(False).cast(pl.Float64).to_numpy()

    def _is_one_of(self, name: str, values: Sequence[str]) -> Floats:
        texts = self.texts(name).str.to_lowercase().str.replace(r"^(-?[0-9]+)[.,]0+$", "$1")
        is_wanted = texts.is_in([value.strip().lower() for value in values])
        return is_wanted.fill_null(False).cast(pl.Float64).to_numpy()

    def _parse(self, name: str) -> Floats:
        cells = self.cells[name]
        if cells.dtype == pl.Boolean or cells.dtype.is_numeric():
            values = cells.cast(pl.Float64).to_numpy()
        elif cells.dtype != pl.String:
            raise self.error(0, name, "it does not hold numbers")
        else:
            if self._marks_thousands(name, "."):
                cells = cells.str.replace_all(".", "", literal=True)
            if self._marks_thousands(name, ","):
                cells = cells.str.replace_all(",", "", literal=True)
            parsed = cells.cast(pl.Float64, strict=False)
            spellings = cells.filter(parsed.is_null()).drop_nulls().unique(maintain_order=True)
            values = parsed.fill_null(
                cells.replace_strict(
                    spellings, self._meanings(name, cells, spellings), default=None
                )
                if len(spellings)
                else parsed
            ).to_numpy()
        if len(values) and np.fmax.reduce(np.abs(values)) > LARGEST:
            raise self.error(
                int(np.argmax(np.abs(values) > LARGEST)), name, "the number is out of range"
            )
        return values

    def _meanings(self, name: str, cells: pl.Series, spellings: pl.Series) -> pl.Series:
        plain = spellings.str.strip_chars().str.to_lowercase().str.replace("\u2212", "-")
        meanings = (
            plain.str.replace_all(",", "" if self.decimal == "." else ".")
            .str.replace_all(r"([0-9])[ \u00a0\u202f']([0-9]{3})", "$1$2")
            .cast(pl.Float64, strict=False)
        )
        hexadecimal = (
            plain.str.extract("^0x([0-9a-f]{1,8})$").str.to_integer(base=16).cast(pl.Float64)
        )
        meanings = meanings.fill_null(plain.replace_strict(_WORDS, default=None)).fill_null(
            hexadecimal
        )
        if meanings.null_count():
            odd = spellings.filter(meanings.is_null())[0]
            raise self.error((cells == odd).arg_max() or 0, name, f"{excerpt(odd)} is not a number")
        return meanings

    def _marks_thousands(self, name: str, mark: str) -> bool:
        """Whether every `mark` in a column parts thousands. It refuses to guess at `1,520`."""
        if mark == "." and not (self.may_group_by_points or self.decimal == ","):
            return False
        cells, other = self.texts(name), "," if mark == "." else "."
        marked = cells.filter(cells.str.contains(mark, literal=True))
        if (
            not len(marked)
            or not marked.str.contains(_GROUPED.format(mark, f"([{other}].*)?")).all()
        ):
            return False
        decimal = self.decimal or self._decimal_in_use
        # A lone "2,750" among points may be a slip of the hand, but "2,750.5" is not.
        is_slip = (mark, decimal) == (",", ".") and not marked.str.contains(r"\.").any()
        if self.decimal or (decimal and not is_slip):
            return decimal == other
        problem = (
            f"the {'comma' if mark == ',' else 'point'} in {excerpt(marked[0])} may mark "
            f"thousands or decimals. If thousands, {settling(f'decimal = {json.dumps(other)}')}"
            f"For decimals, write {json.dumps(mark)} there"
        )
        raise self.error((cells == marked[0]).arg_max() or 0, name, problem)

    @cached_property
    def _decimal_in_use(self) -> str | None:
        """As any number in the sheet shows, such as 0,5 or 1.25."""
        texts = [self.texts(name) for name in self.names if self.cells[name].dtype == pl.String]
        for mark in ",.":
            fraction, grouped = rf"^[-+]?[0-9.,]*[0-9][{mark}][0-9]+$", _GROUPED.format(mark, "")
            if any((c.str.contains(fraction) & ~c.str.contains(grouped)).any() for c in texts):
                return mark
        # Whoever writes the fraction of 1.000 would also write 970.000.
        for cells in texts if self.may_group_by_points else ():
            if cells.str.contains(r"^-?[0-9]{3}$").any() and cells.str.contains(r"\...0$").any():
                return ","
        return None


def numbered(cells: pl.DataFrame, first_line: int) -> pl.DataFrame:
    return cells.with_row_index(LINE, first_line)


def check_size(file: str, rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS or columns > MAX_COLUMNS:
        raise FileError(
            file, "too large", f"the limit is {MAX_CELLS:,} cells in {MAX_COLUMNS:,} columns"
        )


def settling(*lines: str) -> str:
    """The end of a message, with the very lines of a profile that settle a doubt."""
    table = () if lines[0].startswith("[") else ("[log]",)
    shown = "".join(f"\n    {line}" for line in ('name = "my_game"', *table, *lines))
    return f"put these lines in a file, and pass it as --game:{shown}\n"


def find_column(wanted: str, names: Sequence[str], file: str) -> str:
    """An exact match wins, and then one that differs only in case."""
    alike = [wanted] if wanted in names else [name for name in names if fold(name) == fold(wanted)]
    if len(alike) > 1:
        raise FileError(
            file, "bad log", f"{wanted!r} could be {' or '.join(map(repr, alike))}", "the header"
        )
    if not alike:
        raise FileError(
            file,
            "a log with other columns",
            f"it has no {wanted!r}{suggestion(wanted, names)}",
            "the header",
        )
    return alike[0]
