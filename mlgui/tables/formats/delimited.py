"""Text with one row on each line: CSV, TSV, columns between spaces, Markdown tables."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from algorithms.core.errors import InputError
from mlgui.tables import orange_headers
from mlgui.tables.cells import is_value, spread
from mlgui.tables.formats.phrases import with_phrases
from mlgui.tables.grid import Grid, tabulate
from mlgui.tables.headings import extent
from mlgui.tables.layout import MOST_COLUMNS, SEPARATORS, TableLayout, listed
from mlgui.tables.numbers import NO_VALUE, is_number
from mlgui.tables.table import Table

_COMMENT = re.compile(r"\s*+(#|%|//|```|[|+: ]*+(---|===)[-=|+: ]*+$)")
MOST_CELL_LINES = 200

_HASHED = re.compile(r"#\w")
_COLOUR = re.compile(r"#[0-9a-f]{6}|#[0-9a-f]{3}", re.I)
_SPREADSHEET_ERRORS = tuple(word for word in NO_VALUE if word.startswith("#"))
_BETWEEN_SPACES = re.compile(r""""([^"]*)"|'([^']*)'(?!\S)|([^ \t]+)""")
_ANY_SEPARATOR = re.compile(r"[\t;|, ]+")


def read(lines: list[str], layout: TableLayout) -> Table:
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.I):  # a hint meant for Excel
        lines, layout = ["", *lines[1:]], replace(layout, separator=layout.separator or declared[1])
    filled = [n for n, line in enumerate(lines, 1) if line and not line.isspace()]
    comments = {n for n in filled if _is_comment(lines[n - 1])}
    plain = [lines[n - 1] for n in filled if n not in comments]
    hashed = [lines[n - 1] for n in filled if n in comments and _HASHED.match(lines[n - 1])]
    if len(plain) < 2 < len(filled) and not any(re.search(r"\d", line) for line in plain):
        plain, comments = [lines[n - 1] for n in filled], set()  # every row begins with #
    separator = layout.separator or _separator(plain if plain[1:] else [*plain, *hashed], layout)
    comments -= _rows_among(comments, lines, plain, separator)
    rows, comments = _records(lines, comments, separator)
    notes: tuple[str, ...] = ()
    if separator == " " and (joined := with_phrases(rows)):
        rows, notes = joined, ("Neighbouring words were read as one cell.",)

    def above(place: int) -> Iterator[list[str]]:
        line = next((line for line in reversed(lines[: place - 1]) if line.strip()), "")
        line = re.sub(r"^\s*([#%]+|//|\w+:(?=\s))", "", line)
        if line.strip():
            yield split(line, separator)
            yield re.split(r"\s\s+|\t", line.strip())

    lengths = set(map(len, rows.values()))
    hidden = [
        str(n)
        for n in sorted(comments)
        if len(cells := split(lines[n - 1], separator)) in lengths and any(map(is_value, cells[1:]))
    ]
    if hidden:
        notes += (f"Left out comments that look like rows, at line {listed(hidden)}.",)
    some = [(lines[place - 1].lstrip(), rows[place]) for place in spread(list(rows)[1:])]
    some = [(line, row) for line, row in some if any(map(is_value, row))]
    first_quoted = all(line[0] == '"' and line.count('"') < 2 * len(row) for line, row in some)
    grid = Grid(list(rows.values()), list(rows), separator != " ", first_quoted, above)
    name = next((name for name, mark in SEPARATORS.items() if mark == separator), repr(separator))
    layout = replace(layout, separator=separator)
    return tabulate(grid, Table(format=f"{name}-separated text", layout=layout, notes=notes))


def split(line: str, separator: str) -> list[str]:
    """One line's cells. A quote that is never closed is a slip, or a ditto mark."""
    if separator == " ":
        if '"' in line or "'" in line:
            return ["".join(parts) for parts in _BETWEEN_SPACES.findall(line)]
        return [cell for cell in line.partition(" # ")[0].replace("\t", " ").split(" ") if cell]
    if '"' not in line:
        cells = [cell.strip() for cell in line.split(separator)]
        return list(map(_without_single_quotes, cells)) if "'" in line else cells
    if (quoted := _quoted_cells([line], separator, strict=line.count('"') % 2 == 1)) is not None:
        return quoted
    return _unquoted_cells(line, separator)


def _without_single_quotes(cell: str) -> str:
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] == cell[-1] == "'" else cell


def _unquoted_cells(line: str, separator: str) -> list[str]:
    return [
        cell if cell == '"' else cell.strip('"') for cell in map(str.strip, line.split(separator))
    ]


def _quoted_cells(lines: list[str], separator: str, strict: bool = True) -> list[str] | None:
    """The cells of one record, or None if its quotes do not close properly."""
    ended = (line + "\n" for line in lines)
    try:
        [cells] = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)
    except (csv.Error, ValueError):
        if max(map(len, lines)) > csv.field_size_limit() and not strict:
            raise InputError(
                "A cell is too long to be a number or a name. Check that the file is a table."
            ) from None
        return None
    return [cell.strip() for cell in cells]


def _is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line)) and not line.startswith(_SPREADSHEET_ERRORS)


def _rows_among(comments: set[int], lines: list[str], plain: list[str], separator: str) -> set[int]:
    """The lines that begin with # only because their first cell does, as a colour's code does."""
    others = [row for line in spread(plain) if any(map(is_value, row := split(line, separator)))]
    if others and all(is_value(row[0]) for row in others):
        return set()
    widths = {len(row) for row in others} or {len(split(line, separator)) for line in plain[-1:]}
    firsts = {row[0] for row in others}  # a row that was commented out repeats one of these
    found = {}
    for n in comments:
        row = split(lines[n - 1], separator)
        shaped = _HASHED.match(lines[n - 1]) and len(row) in widths and any(map(is_value, row))
        if shaped and row[0][1:] not in firsts:
            found[n] = row[0]
    return {n for n, first in found.items() if len(found) > 1 or _COLOUR.fullmatch(first)}


def _records(
    lines: list[str], comments: set[int], separator: str
) -> tuple[dict[int, list[str]], set[int]]:
    """The rows by their first line, and the comments that were not inside a quoted cell."""
    widths = Counter(line.count(separator) + 1 for line in spread(lines) if line.strip())
    usual = max(widths, key=lambda width: (width > 1, widths[width]), default=0)

    def is_row(line: str) -> bool:
        cells = _unquoted_cells(line, separator)
        return len(cells) == usual and any(map(is_value, cells))

    rows, left_out, place = {}, set(), 0
    while place < len(lines):
        line, place = lines[place], place + 1
        if place in comments:
            left_out.add(place)
            continue
        first, row = place, split(line, separator)
        if separator != " " and '"' in line:
            if _has_ditto(line, separator) and is_row(line):
                row = _unquoted_cells(line, separator)
            if line.count('"') % 2 and _quoted_cells([line], separator) is None:
                # A cell of several lines, unless the quote would swallow rows of the table.
                ahead = lines[place : place + MOST_CELL_LINES]
                end = next((k + 1 for k, more in enumerate(ahead) if more.count('"') % 2), 0)
                whole = _quoted_cells([line, *ahead[:end]], separator) if end else None
                # If the cell is its row's first, the line that closes it looks like a row.
                first_cell = end == 1 and not is_row(line) and len(whole or ()) == usual
                swallows = not first_cell and all(map(is_row, filter(str.strip, ahead[:end])))
                if whole is not None and not swallows:
                    row, place = whole, place + end
        if any(row):
            rows[first] = row
    return rows, left_out


def _has_ditto(line: str, separator: str) -> bool:
    return any(cell.strip() == '"' for cell in line.split(separator))


def _separator(lines: Sequence[str], layout: TableLayout) -> str:
    """Of the separators that cut most lines into like rows, the one that leaves least mess."""
    first = [line.split("\t") for line in lines[:3]]
    if orange_headers.declarations(first, "\t") and len(first[0]) > 1:
        return "\t"
    lines = spread(lines)
    lines = [line[: 30 * MOST_COLUMNS] for line in spread(lines, 10 + 200_000 // _longest(lines))]
    candidates = list(SEPARATORS.values())
    if layout.decimal == "," and not any('"' in line for line in lines):
        candidates.remove(",")
    trials = {mark: _trial(lines, mark) for mark in candidates}
    most = max(good for good, _ in trials.values())
    if not most:  # nothing but words, so the rows' lengths are all there is to go by
        even = (m for m in candidates if 2 * sum(m in line for line in lines) > len(lines))
        return next(even, " ")
    return min((m for m in candidates if 2 * trials[m][0] > most), key=lambda m: trials[m][1])


def _longest(lines: Sequence[str]) -> int:
    return max(map(len, lines), default=1)


def _trial(lines: Sequence[str], separator: str) -> tuple[int, int]:
    """How many rows have numbers and the usual length, and how much speaks against this cut."""
    rows = [row for line in lines if extent(row := split(line, separator)) > 1]
    if separator == " ":  # which also cuts up prose, with the odd number in it
        rows = [row for row in rows if 4 * sum(map(is_value, row)) >= len(row)]
    else:
        rows = [row for row in rows if any(map(is_value, row))]
    if not rows:
        return 0, 0
    good = max(Counter(map(len, rows)).values())
    return good, len(rows) - good + sum(any(map(_is_uncut, row[:50])) for row in rows)


def _is_uncut(cell: str) -> bool:
    """As "5;2" is, when 1,5;2,25 has been cut at its commas."""
    pieces = _ANY_SEPARATOR.split(cell)
    return len(pieces) > 1 and all(is_number(p) for p in pieces if p) and not is_value(cell)
