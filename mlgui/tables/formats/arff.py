"""Weka's ARFF: @attribute lines, then @data and rows, dense or sparse."""

import re
from dataclasses import replace
from datetime import datetime

from algorithms.core.errors import InputError
from mlgui.tables.cells import Heading, typed
from mlgui.tables.layout import TableLayout, check_size, quoted
from mlgui.tables.table import Table

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.I)
_PIECE = re.compile(rf"""{_QUOTED}|[,%]|[^,%'"]+|['"].*""")
_DIRECTIVES = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z"},
    **{"EEEE": "%A", "E": "%a", "z": "%Z"},
}


def recognise(text: str) -> bool:
    return re.search(r"^[ \t]*@attribute\s", text[:1_000_000], re.I | re.M) is not None


def read(lines: list[str], layout: TableLayout) -> Table:
    stripped = ((place, line.strip()) for place, line in enumerate(lines, 1))
    content = ((place, line) for place, line in stripped if line and line[0] not in "%`")
    headings: list[Heading] = []
    omitted: list[str] = []  # what a sparse row means by leaving each attribute out
    date_formats: dict[int, str] = {}
    for place, line in content:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            heading, zero, date_format = _attribute(line, place)
            if date_format:
                date_formats[len(headings)] = date_format
            headings.append(heading)
            omitted.append(zero)
    body = list(content)
    if not body or not headings:
        raise InputError(
            "This ARFF file has no rows after a @data line. Add them, or save it again."
        )
    check_size(len(body), len(headings))
    if headings[-1].nominal and not any(h.name.lower() == "class" for h in headings[:-1]):
        headings[-1] = replace(headings[-1], role="answer")

    rows, places, misshapen = [], [], []
    for place, line in body:
        row = _sparse(line, omitted, place) if line[0] == "{" else _dense(line, len(headings))
        if len(row) == len(headings):
            for j, date_format in date_formats.items():
                row[j] = _iso_date(row[j], date_format, place)
            rows.append(row)
            places.append(place)
        else:
            misshapen.append(place)
    if not rows:
        raise InputError(
            f"No row has one value for each of the {len(headings)} attributes. "
            f"Compare line {misshapen[0]} with the @attribute lines."
        )
    layout = TableLayout(decimal=".", na=layout.na)
    table = Table(format="ARFF", places=places, misshapen=tuple(misshapen), layout=layout)
    return replace(typed(table, headings, list(zip(*rows, strict=True))), layout=TableLayout())


def _attribute(line: str, place: int) -> tuple[Heading, str, str]:
    """Its heading, what a sparse row means by leaving it out, and its format if it is a date."""
    found = _ATTRIBUTE.match(line)
    if not found or found[2].lower().startswith("relational"):
        raise InputError(
            f"Line {place}, {quoted(line)}, is not a plain attribute. Give it a name and a type: "
            "numeric, string, date or a list of values in braces."
        )
    name, kind = _unquoted(found[1]), found[2]
    if kind.startswith("{"):
        values = list(map(_unquoted, _cells(kind[1:].rpartition("}")[0])))
        return Heading(name, nominal=True, values=frozenset(values) - {"", "?"}), values[0], ""
    date_format = _unquoted(kind[4:].strip()) if kind.lower().startswith("date") else ""
    return Heading(name, nominal=kind.lower().startswith("string")), "0", date_format


def _iso_date(cell: str, date_format: str, place: int) -> str:
    """`date_format` is in the letters of Java's SimpleDateFormat."""

    def directive(found: re.Match[str]) -> str:
        letters = found[0]
        if letters[0] == "'":
            return letters[1:-1] or "'"
        return _DIRECTIVES.get(letters[:4]) or _DIRECTIVES.get(letters[0], "%?")

    if cell in ("", "?"):
        return cell
    try:
        pattern = re.sub(r"'[^']*'|([A-Za-z%])\1*", directive, date_format)
        return datetime.strptime(cell, pattern).isoformat()
    except (ValueError, re.error):
        raise InputError(
            f"Line {place} has {quoted(cell)}, which is not in its attribute's date format, "
            f"{quoted(date_format)}. Mend the date, or write the dates as yyyy-MM-dd."
        ) from None


def _cells(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return [cell.strip() for cell in line.partition("%")[0].split(",")]
    cells: list[list[str]] = [[]]
    for piece in _PIECE.findall(line):
        if piece == "%":
            break
        if piece == ",":
            cells.append([])
        else:
            cells[-1].append(piece)
    return ["".join(pieces).strip() for pieces in cells]


def _dense(line: str, width: int) -> list[str]:
    cells = _cells(line)
    if len(cells) == 1 < width:
        cells = re.findall(rf"{_QUOTED}|\S+", cells[0])
    if len(cells) == width + 1 and cells[-1][:1] in ("{", ""):  # a weight, or a last comma
        cells.pop()
    return [_unquoted(cell) for cell in cells]


def _sparse(line: str, omitted: list[str], place: int) -> list[str]:
    row = omitted.copy()
    for pair in filter(None, _cells(line[1:].partition("}")[0])):
        found = re.fullmatch(r"(\d{1,9})\s+(.+)", pair)
        if not found or int(found[1]) >= len(row):
            raise InputError(
                f"Line {place} has {quoted(pair)} where a sparse row needs an attribute's number, "
                "from 0, and its value. Mend or remove that line."
            )
        row[int(found[1])] = _unquoted(found[2])
    return row


def _unquoted(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(['\"\\%])", r"\1", cell[1:-1]).strip()
    return cell
