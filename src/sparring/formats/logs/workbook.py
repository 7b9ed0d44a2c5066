"""An Excel workbook as separated values, so that both are read by the same rules."""

import io
import re
import zipfile
import zlib

from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE, too_large
from sparring.support.text import some_of

MAX_UNPACKED = 256 * MEGABYTE
MAX_CELLS = 20_000_000
_FAILURES = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_CELL = re.compile(rb"""\br\s*=\s*["']([A-Za-z]{0,9})([0-9]{1,18})""")


def is_workbook(head: bytes) -> bool:
    return head.startswith(b"PK\3\4") and (b"xl/" in head or b"[Content_Types].xml" in head)


def workbook_text(content: bytes, file: str) -> tuple[bytes, list[str]]:
    """The fullest sheet and those with the same first row, and a warning if there are others."""
    import fastexcel

    try:
        _check_size(content, file)
        book = fastexcel.read_excel(content)
        loaded = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except (fastexcel.FastExcelError, *_FAILURES) as error:
        raise FileError(file, "damaged workbook", str(error).split("\n")[0][:200]) from error
    sheets = {name: cells for name, cells in loaded.items() if cells.height}
    if not sheets:
        raise FileError(file, "empty")
    header = max(sheets.values(), key=lambda cells: cells.height * cells.width).row(0)
    kept = [cells for cells in sheets.values() if cells.row(0) == header]
    others = [name for name, cells in sheets.items() if cells.row(0) != header]
    text = "".join(cells.write_csv(include_header=False) for cells in kept)
    return text.encode(), [f"its other sheets are not read: {some_of(others)}"] * bool(others)


def _check_size(content: bytes, file: str) -> None:
    """The library sets aside memory for every cell up to the furthest, even the empty ones."""
    cells = 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise too_large(file, MAX_UNPACKED)
        for member in archive.infolist():
            rows, columns = 0, set[bytes]()
            for place in _CELL.finditer(archive.read(member)):
                rows = max(rows, int(place[2]))
                columns.add(place[1])
            cells += rows * max(map(_column_number, columns), default=0)
    if cells > MAX_CELLS:
        raise FileError(file, "too large", f"the limit for a workbook is {MAX_CELLS:,} cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
