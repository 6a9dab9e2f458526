"""Text with one row on each line: CSV, TSV, columns between spaces, Markdown tables."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from algorithms.core.errors import InputError
from mlgui.files.cells import is_value, spread
from mlgui.files.formats.phrases import with_phrases
from mlgui.files.grid import Grid, tabulate
from mlgui.files.headings import extent
from mlgui.files.layout import MOST_COLUMNS, SEPARATORS, Layout, listed
from mlgui.files.numbers import NO_VALUE, is_number
from mlgui.files.table import Table

_COMMENT = re.compile(r"\s*+(#|%|//|```|[|+: ]*+(---|===)[-=|+: ]*+$)")
_SPREADSHEET_ERRORS = tuple(word for word in NO_VALUE if word.startswith("#"))
_BETWEEN_SPACES = re.compile(r""""([^"]*)"|'([^']*)'(?!\S)|([^ \t]+)""")
_ANY_SEPARATOR = re.compile(r"[\t;|, ]+")


def read(lines: list[str], layout: Layout) -> Table:
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.I):  # a hint meant for Excel
        lines, layout = ["", *lines[1:]], replace(layout, separator=layout.separator or declared[1])
    filled = [n for n, line in enumerate(lines, 1) if line and not line.isspace()]
    places = [n for n in filled if not _is_comment(lines[n - 1])]
    if len(places) < 2 < len(filled) and not any(re.search(r"\d", lines[n - 1]) for n in places):
        places = filled  # every row begins with #, so it marks no comment
    kept = [lines[n - 1] for n in places]
    separator = layout.separator or _separator(spread(kept), layout.decimal)
    records = _records(kept, separator)
    rows = {places[k]: row for k, row in records if any(row)}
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
        for n in sorted(set(filled) - set(places))
        if len(cells := split(lines[n - 1], separator)) in lengths and any(map(is_value, cells[1:]))
    ]
    if hidden:
        notes += (f"Left out comments that look like rows, at line {listed(hidden)}.",)
    grid = Grid(list(rows.values()), list(rows), separator != " ", above)
    name = next((name for name, mark in SEPARATORS.items() if mark == separator), repr(separator))
    layout = replace(layout, separator=separator)
    return tabulate(
        grid,
        Table(format=f"{name}-separated text", columns=(), places=(), layout=layout, notes=notes),
    )


def split(line: str, separator: str) -> list[str]:
    """One line's cells. A quote that is never closed ends with the line."""
    if separator == " ":
        if '"' in line or "'" in line:
            return ["".join(parts) for parts in _BETWEEN_SPACES.findall(line)]
        return [cell for cell in line.partition(" # ")[0].replace("\t", " ").split(" ") if cell]
    cells = line.split(separator)
    if '"' in line:
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            raise InputError(
                "A cell is too long to be a number or a name. Check that the file is a table."
            ) from None
    return [cell.strip() for cell in cells]


def _is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line)) and not line.startswith(_SPREADSHEET_ERRORS)


def _records(lines: list[str], separator: str) -> list[tuple[int, list[str]]]:
    """Each row with the index of its first line. A quoted cell may hold line breaks."""
    if separator != " ":
        source = (line + "\n" for line in lines)
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        records, first = [], 0
        try:
            for row in reader:
                records.append((first, list(map(str.strip, row))))
                first = reader.line_num
            return records
        except csv.Error:
            pass  # a stray quote, which must not swallow the lines after it
    return [(k, split(line, separator)) for k, line in enumerate(lines)]


def _separator(lines: Sequence[str], decimal: str | None) -> str:
    """Of the separators that cut most lines into like rows, the one that leaves least mess."""
    lines = [line[: 30 * MOST_COLUMNS] for line in spread(lines, 10 + 200_000 // _longest(lines))]
    candidates = list(SEPARATORS.values())
    if decimal == "," and not any('"' in line for line in lines):
        candidates.remove(",")
    trials = {mark: _trial(lines, mark) for mark in candidates}
    most = max(good for good, _ in trials.values())
    if not most:
        return " "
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
