"""Excel's xlsx and OpenDocument's ods, through calamine."""

import datetime
import io
import re
import zipfile
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from algorithms.core.errors import InputError
from mlgui.tables.cells import is_value, spread
from mlgui.tables.formats.archives import refusing_damage
from mlgui.tables.grid import Grid, tabulate
from mlgui.tables.headings import extent
from mlgui.tables.layout import (
    MOST_UNPACKED_BYTES,
    TableLayout,
    check_size,
    listed,
    quoted,
    sheet_named,
)
from mlgui.tables.numbers import Cell
from mlgui.tables.table import Table

# A cell that is not written <c .../>, and so may hold something.
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")
_FORMULA = re.compile(
    rb"""<c r=["']([A-Z]+)(\d+)["']([^<>]*+)>"""
    rb"""\s*+<f\b(?:[^<>]*+(?<=/)>|[^<]*+</f>)\s*+(?:<v>([^<]*+))?"""
)
DAMAGED = (
    "The workbook is damaged or protected. Open it in a spreadsheet program and save it again as "
    "xlsx or CSV."
)
UNSTORED = (
    "{} holds a formula whose value was never stored, as when a script writes a workbook. Open "
    "the workbook in a spreadsheet program and save it, which stores the values."
)


def read(content: bytes, layout: TableLayout) -> Table:
    with refusing_damage(DAMAGED):
        kind = _checked_kind(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if layout.sheet is None:
            wanted = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        else:
            wanted = [sheet_named(layout.sheet, names)]
        name, grid = _first_with_a_table(book, wanted)
        if kind == "xlsx":
            _check_formulas(content, name, grid)
    notes = []
    if len(names) > 1 and layout.sheet is None:
        others = listed([other for other in names if other != name])
        notes.append(f"Read the sheet {quoted(name)}. Use --sheet for another: {others}.")
    table = Table(
        format=f"{kind} workbook",
        place_name="row",
        layout=replace(layout, sheet=name, separator=None, encoding=None),
        sheets=tuple(names),
        notes=tuple(notes),
    )
    return tabulate(grid, table)


def _checked_kind(content: bytes) -> str:
    """Calamine lays out each sheet in full, so one far-off cell could exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if "xl/workbook.xml" not in names and "content.xml" not in names:
            raise InputError(
                "This is a zip archive, but not an xlsx or ods workbook. Unpack it and open the "
                "table inside, or save the workbook as xlsx."
            )
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(
                f"The workbook unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB. "
                "Save the sheet that you need as CSV."
            )
        if "xl/workbook.xml" not in names:
            _check_ods(archive.read("content.xml"))
            return "ods"
        for part in archive.infolist():
            _check_xlsx(archive.read(part))
        return "xlsx"


def _check_xlsx(xml: bytes) -> None:
    cells = _FILLED_CELL.findall(xml) if b"sheetData" in xml else []
    if cells:
        last = max({letters.upper() for letters, _ in cells}, key=lambda name: (len(name), name))
        columns = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(last[:9])))
        check_size(max(int(row) for _, row in cells), columns)


def _check_formulas(content: bytes, sheet: str, grid: Grid) -> None:
    """A script that writes formulas stores no values for them, or zeros, until Excel opens it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        entry = next(s.attrib for s in book.iterfind(".//{*}sheet") if s.get("name") == sheet)
        id = next(value for key, value in entry.items() if key.endswith("}id"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") == id)
        formulas = _FORMULA.findall(archive.read("xl/" + target.lstrip("/").removeprefix("xl/")))
    never_opened = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    zeros = never_opened and all(value == b"0" for *_, value in formulas)
    rows = dict(zip(grid.places, grid.rows, strict=True))
    for column, row, attributes, value in formulas:
        unstored = zeros or (not value and b'"str"' not in attributes)
        if unstored and any(map(is_value, rows.get(int(row), ()))):  # not a row of totals
            raise InputError(UNSTORED.format(f"Cell {column.decode()}{row.decode()}"))


def _check_ods(xml: bytes) -> None:
    row = column = height = width = earlier = 0

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height, width, earlier
        if tag == "table:table":
            row, height, width, earlier = 0, 0, 0, earlier + height * width
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "table:formula" in attributes and "office:value-type" not in attributes:
                raise InputError(UNSTORED.format(f"A cell in row {row}"))
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                height, width = row, max(width, column)
                check_size(height + earlier // width, width)  # every sheet is loaded at once

    parser = expat.ParserCreate()
    parser.StartElementHandler = opened
    parser.Parse(xml, True)


def _first_with_a_table(book: CalamineWorkbook, names: list[str]) -> tuple[str, Grid]:
    """A sheet of notes may hold a date or two, but hardly several rows of several numbers."""
    best: tuple[int, str, Grid] | None = None
    for name in names:
        raw = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows = ([cell if type(cell) is float else _cell(cell) for cell in row] for row in raw)
        filled = {n: row for n, row in enumerate(rows, 1) if extent(row) and not _is_comment(row)}
        grid = Grid(list(filled.values()), list(filled))
        values = [sum(map(is_value, filter(None, map(str, row)))) for row in spread(grid.rows)]
        if sum(found > 1 for found in values) > 1:
            return name, grid
        if sum(values) > (best[0] if best else 0):
            best = sum(values), name, grid
    if best is None:
        raise InputError(
            f"No numbers were found in {listed([quoted(name) for name in names]) or 'any sheet'}. "
            "Choose a sheet that holds a table (--sheet), or another file. If its cells are "
            "formulas, open and save it in a spreadsheet program, which stores their values."
        )
    return best[1:]


def _is_comment(row: list[Cell]) -> bool:
    return extent(row) == 1 and str(row[0]).startswith("# ")


def _cell(value: Any) -> Cell:
    if isinstance(value, datetime.date):
        return value.isoformat()
    return float(value) if type(value) is int else str(value).strip()
