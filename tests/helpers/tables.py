"""Writes tables of a small scripted fight."""

import io
import zipfile
from xml.sax.saxutils import escape

import polars as pl

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'


def _cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    kind = "b" if isinstance(value, bool) else "n"
    return f'<c r="{place}" t="{kind}"><v>{+value}</v></c>'


def workbook(rows, extra=""):
    """The least that makes an .xlsx. `extra` is more of the sheet's XML."""
    cells = "".join(
        f'<row r="{n}">{"".join(_cell(f"{chr(65 + at)}{n}", v) for at, v in enumerate(row))}</row>'
        for n, row in enumerate(rows, 1)
    )
    link = f'<Relationship Id="a" Type="{_LINKS}/%s" Target="%s"/>'
    link = f"<Relationships {_PACKAGE}>{link}</Relationships>"
    data = f"<sheetData>{cells}{extra}</sheetData>"
    sheets = '<sheets><sheet name="Log" sheetId="1" r:id="a"/></sheets>'
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": link % ("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link % ("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}">{sheets}</workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet {_MAIN}>{data}</worksheet>",
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def fight(turns=12):
    """Player 1 walks, jumps and punches, and player 2 is hurt by each punch."""
    rows, x, health = [], 100, 100
    for turn in range(turns):
        way = 1 - 2 * (turn % 2)
        script = (
            ("STAND", 8 + turn * 5 % 13), ("WALK", 10 + turn * 7 % 17), ("STAND", 9),
            ("JUMP", 10), ("FALL", 10), ("STAND", 9), ("PUNCH", 12),
        )  # fmt: skip
        for state, frames in script:
            for age in range(frames):
                x += way * (state == "WALK")
                is_hit = state == "PUNCH" and age >= 4
                health -= is_hit and age == 4
                y = {"JUMP": 3 * age + 3, "FALL": 29 - 3 * age}.get(state, 0)
                rows.append({
                    "frame": len(rows), "p1_state": state, "p1_x": x, "p1_y": y, "p1_hp": 100,
                    "p2_state": "HURT" if is_hit else "STAND", "p2_x": 260, "p2_y": 0,
                    "p2_hp": health,
                })  # fmt: skip
    return pl.DataFrame(rows)
