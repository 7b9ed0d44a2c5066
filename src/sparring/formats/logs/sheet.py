"""A log's cells as numbers and names. Every complaint has its line and column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from sparring.core.compiled import Floats
from sparring.core.errors import FileError
from sparring.core.program import LARGEST
from sparring.core.text import excerpt, fold, suggestion

LINE = "\0line"
_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0} | dict.fromkeys(
    ("", "nan", "null", "none", "na", "n/a"), np.nan
)
_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2},[0-9]{3}$"
_BIT = re.compile(r"(.+)&([0-9]{1,10})")


@dataclass(eq=False)
class Sheet:
    file: str
    cells: pl.DataFrame
    """With a column LINE, of each row's line in the file."""
    warnings: list[str] = field(default_factory=list)
    decimal: str | None = None
    _numbers: dict[str, Floats] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [name for name in self.cells.columns if name != LINE]

    def error(self, row: int, name: str, problem: str) -> FileError:
        return FileError(
            self.file, "bad log", problem, f"line {self.cells[LINE][row]}, column {name}"
        )

    def texts(self, name: str) -> pl.Series:
        return (
            self.cells[find_column(name, self.names, self.file)].cast(pl.String).str.strip_chars()
        )

    def is_text(self, name: str) -> bool:
        """By most of its first cells, so that one slip is still reported as one."""
        cells = self.cells[find_column(name, self.names, self.file)].head(500)
        if cells.dtype == pl.Boolean or cells.dtype.is_numeric():
            return False
        sample = [fold(str(cell)) for cell in cells.drop_nulls()]
        words = sum(
            not (text in _WORDS or re.fullmatch(r"[-+.,0-9e]+|0x[0-9a-f]+", text))
            for text in sample
        )
        return 2 * words > len(sample)

    def numbers(self, name: str) -> Floats:
        """An empty cell is NaN."""
        if name not in self._numbers:
            if (bit := _BIT.fullmatch(name)) and name not in self.names:
                whole = np.nan_to_num(self.numbers(bit[1].strip())).astype(np.int64)
                self._numbers[name] = (whole & int(bit[2]) != 0).astype(float)
            else:
                self._numbers[name] = self._parse(find_column(name, self.names, self.file))
        return self._numbers[name]

    def _parse(self, name: str) -> Floats:
        cells = self.cells[name]
        if cells.dtype == pl.Boolean or cells.dtype.is_numeric():
            values = cells.cast(pl.Float64).to_numpy()
        elif cells.dtype != pl.String:
            raise self.error(0, name, "it does not hold numbers")
        elif (parsed := cells.cast(pl.Float64, strict=False)).null_count() == cells.null_count():
            values = parsed.to_numpy()
        else:
            spellings = cells.filter(parsed.is_null()).drop_nulls().unique(maintain_order=True)
            values = parsed.fill_null(
                cells.replace_strict(spellings, self._meanings(name, spellings), default=None)
            ).to_numpy()
        if len(values) and np.fmax.reduce(np.abs(values)) > LARGEST:
            raise self.error(
                int(np.argmax(np.abs(values) > LARGEST)), name, "the number is out of range"
            )
        return values

    def _meanings(self, name: str, spellings: pl.Series) -> pl.Series:
        plain = spellings.str.strip_chars().str.to_lowercase().str.replace("\u2212", "-")
        commas = plain.filter(plain.str.contains(",", literal=True))
        if (
            len(commas)
            and not self.decimal
            and commas.str.contains(_THOUSANDS).all()
            and not self._has_decimal_commas()
        ):
            row = (self.texts(name) == commas[0]).arg_max() or 0
            problem = (
                f"the comma in {excerpt(commas[0])} may mark thousands or decimals; set "
                'decimal = "," or "." under [log]'
            )
            raise self.error(row, name, problem)
        meanings = plain.str.replace_all(",", "" if self.decimal == "." else ".").cast(
            pl.Float64, strict=False
        )
        hexadecimal = (
            plain.str.extract("^0x([0-9a-f]{1,8})$").str.to_integer(base=16).cast(pl.Float64)
        )
        meanings = meanings.fill_null(plain.replace_strict(_WORDS, default=None)).fill_null(
            hexadecimal
        )
        if meanings.null_count():
            odd = spellings.filter(meanings.is_null())[0]
            raise self.error(
                (self.cells[name] == odd).arg_max() or 0, name, f"{excerpt(odd)} is not a number"
            )
        return meanings

    def _has_decimal_commas(self) -> bool:
        texts = (column for column in self.cells if column.dtype == pl.String)
        return any(
            (c.str.contains(r"^[-+]?[0-9]+,[0-9]+$") & ~c.str.contains(_THOUSANDS)).any()
            for c in texts
        )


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
