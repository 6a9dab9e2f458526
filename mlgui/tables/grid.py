"""Finds the table among a file's rows: below its title and notes, and above its totals."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from algorithms.core.errors import InputError
from algorithms.core.wording import count
from mlgui.tables import orange_headers
from mlgui.tables.cells import Heading, is_value, spread, typed
from mlgui.tables.headings import (
    Pattern,
    Row,
    extent,
    find_header,
    header_of_years,
    heading_of,
    numbered_header,
)
from mlgui.tables.layout import Ambiguous, check_size, quoted
from mlgui.tables.numbers import number
from mlgui.tables.table import Table

_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average|итого|合計|合计):?", re.I
)
MOST_DETAILS = 30  # lines such as "Rows, 150" between a title and the header


@dataclass(frozen=True)
class Grid:
    """The rows that are neither blank nor comments, with their cells stripped."""

    rows: Sequence[Row]
    places: Sequence[int]
    aligned: bool = True  # False where an empty cell leaves no trace, as between spaces
    first_quoted: bool = False  # whether each row's first cell was in quotes, and not every cell
    # Other ways to cut up the line above this place, which may be a header in disguise.
    above: Callable[[int], Iterable[Row]] = lambda place: ()

    def gap_before(self, row: int) -> bool:
        return self.places[row] - self.places[row - 1] > 1


def tabulate(grid: Grid, table: Table) -> Table:
    """Fills in `table`, which so far says only where the grid came from."""
    given = table.layout
    if given.transposed:
        grid, table = _transposed(grid), replace(table, place_name="column")
    declared = given.header is not False and orange_headers.declarations(grid.rows, given.separator)
    if declared and all(heading.nominal for heading in declared[0]):
        return _of_categories(grid, replace(table, format="Orange table"), *declared)
    if not declared and (width := _width_in_words(grid)):
        headed = _words_have_header(grid, width) if given.header is None else given.header
        names = [heading_of(cell) if headed else Heading() for cell in grid.rows[0][:width]]
        return _of_categories(grid, table, names, int(headed))
    pattern = _pattern(grid)
    if declared:
        headings, start = declared
        top, table = 0, replace(table, format="Orange table")
    else:
        start = _first_data_row(grid, pattern)
        headings, top, start = _header(grid, start, pattern, table)
    if given.transposed is None and not headings and _looks_transposed(grid, start, pattern):
        note = (
            "The table is much wider than it is long, so each row was read as a variable. "
            "If each row is a point, use --variables columns."
        )
        turned = replace(table, layout=replace(given, transposed=True), notes=(*table.notes, note))
        return tabulate(grid, turned)

    end, notes = _end(grid, top, start, pattern, table.place_name)
    if top:
        notes.insert(0, f"Left out what is above {table.place_name} {grid.places[top]}, as notes.")
    width = max(pattern.length, len(headings))
    header = grid.rows[top] if headings and top < start else None
    rows, places, misshapen = [], [], []
    for row, place in zip(grid.rows[start:end], grid.places[start:end], strict=True):
        if row == header and not pattern.fits(row):
            continue  # repeated on every page, or where files were joined
        if len(row) == width or (
            grid.aligned and (len(row) < width or extent(row) <= pattern.width)
        ):
            rows.append(row)
            places.append(place)
        else:
            misshapen.append(place)
    if not rows:
        raise InputError("There are no rows below the header. Add some, or use --header no.")
    if len(misshapen) > len(rows):
        raise InputError(
            f"This does not look like a table: {table.place_name} {places[0]} has {width} cells, "
            f"but {table.place_name} {misshapen[0]} and most others do not. Name the separator "
            "(--separator), or put quotes round text that contains it."
        )
    check_size(len(rows), width)
    cells = list(zip_longest(*rows, fillvalue=""))[:width]
    table = replace(
        table,
        places=places,
        misshapen=tuple(misshapen),
        layout=replace(given, header=bool(headings), transposed=bool(given.transposed)),
        notes=(*table.notes, *notes),
    )
    return typed(table, [*headings, *[Heading()] * width][: len(cells)], cells)


def _width_in_words(grid: Grid) -> int:
    """The width of a table with no numbers, or 0. Unlike in prose, its words repeat in columns."""
    rows = spread(grid.rows)
    if len(rows) < 3 or any(cell != "" and is_value(cell) for row in rows for cell in row):
        return 0
    width = extent(rows[0])
    alike = [row[:width] for row in rows if extent(row) == width]
    repeating = sum(len(set(column)) < len(column) for column in zip(*alike, strict=True))
    return width if width > 1 and 2 * len(alike) > len(rows) and 2 * repeating >= width else 0


def _words_have_header(grid: Grid, width: int) -> bool:
    first, *below = grid.rows
    again = sum(any(row[j : j + 1] == first[j : j + 1] for row in below) for j in range(width))
    if 0 < 2 * again <= width:
        raise Ambiguous(
            f"Line {grid.places[0]} may be a header, but some of its words come again below it. "
            "Say whether it is one (--header yes or no).",
            "header",
        )
    return not again


def _of_categories(grid: Grid, table: Table, headings: list[Heading], start: int) -> Table:
    """With no numbers to show where the table is, every row below the headings belongs to it."""
    rows = dict(zip(grid.places[start:], grid.rows[start:], strict=True))
    misshapen = tuple(place for place, row in rows.items() if extent(row) > len(headings))
    rows = {place: row for place, row in rows.items() if extent(row) <= len(headings)}
    check_size(len(rows), len(headings))
    cells = [
        [row[j] if j < len(row) else "" for row in rows.values()] for j in range(len(headings))
    ]
    layout = replace(table.layout, header=start > 0, transposed=False)
    table = replace(table, places=list(rows), misshapen=misshapen, layout=layout)
    return typed(table, headings, cells)


def _pattern(grid: Grid) -> Pattern:
    """The shape that most of the numbers are in."""
    shapes: Counter[tuple[tuple[int, ...], int]] = Counter()
    widths: dict[tuple[tuple[int, ...], int], int] = {}
    for row in spread(grid.rows):
        check_size(1, extent(row))
        values = tuple(j for j, cell in enumerate(row) if cell != "" and is_value(cell))
        shape = (values, len(row))
        # Prose cut at its spaces has numbers too, but few for its length.
        shapes[shape] += (
            len(values) if grid.aligned or 4 * len(values) >= len(row) else bool(values)
        )
        widths[shape] = max(widths.get(shape, 0), extent(row))
    prose = not grid.aligned and all(4 * len(values) < length for values, length in +shapes)
    if not shapes.total() or (prose and len(grid.rows) > 1 == max(shapes.values())):
        raise InputError(
            "No rows of numbers were found. Give a table with one point on each line, or name "
            "the separator (--separator) if it is an unusual one."
        )
    shape = shapes.most_common(1)[0][0]
    return Pattern(*shape, widths[shape], grid.aligned)


def _first_data_row(grid: Grid, pattern: Pattern) -> int:
    rows = grid.rows
    first = next(n for n, row in enumerate(rows) if pattern.fits(row))
    # Details of an export can have a row's shape by chance. The real header then follows them.
    for n in range(first + 1, min(first + MOST_DETAILS, len(rows) - 1)):
        if pattern.heads(rows[n]) and rows[n] not in rows[:first] and pattern.fits(rows[n + 1]):
            apart = any(grid.gap_before(k) for k in range(first + 1, n + 1))
            headed = first > 0 and pattern.heads(rows[first - 1])
            few = n - first < len(rows) - n
            if (len(pattern.values) == 1 and (few or not headed)) or (apart and not headed and few):
                first = n + 1
            break
    # The first rows may lack a value or two.
    while first and pattern.nearly_fits(rows[first - 1]):
        first -= 1
    if first > 1 and pattern.tally(rows[first - 1])[0] and pattern.heads(rows[first - 2]):
        first -= 1  # with a header above it, this is a row with a word for a number
    return first


def _header(
    grid: Grid, start: int, pattern: Pattern, table: Table
) -> tuple[list[Heading], int, int]:
    """The headings, the row where the table begins with them, and its first row of data."""
    wanted = table.layout.header
    if wanted is False:
        return [], start, start
    headings, used = find_header(
        grid.rows, start, pattern, table.layout, grid.places, grid.first_quoted
    )
    if headings:
        return headings, start - used, start
    for row in grid.above(grid.places[start]):
        if pattern.heads(row) and extent(row) == pattern.width:
            commented = not start or grid.gap_before(start)
            return list(map(heading_of, row)), start - (not commented), start
    first_rows = grid.rows[start : start + 20]
    if wanted or numbered_header(first_rows) or header_of_years(first_rows, pattern):
        return list(map(heading_of, grid.rows[start])), start, start + 1
    return [], start, start


def _end(grid: Grid, top: int, start: int, pattern: Pattern, place: str) -> tuple[int, list[str]]:
    """Where the data stop, and what follows them."""
    rows, end, notes = grid.rows, len(grid.rows), []
    for n in range(start + 1, end - 1):
        if grid.gap_before(n) and pattern.heads(rows[n]) and rows[n] != rows[top]:
            notes.append(f"Left out a second table, which starts at {place} {grid.places[n]}.")
            end = n
            break
    last = end
    while (
        end > start + 1 and not pattern.fits(rows[end - 1]) and _is_remark(rows[end - 1], pattern)
    ):
        end -= 1
    if end < last:
        notes.append(f"Left out {count(last - end, place)} of notes below the table.")
    for _ in range(4):
        word = next((cell for cell in rows[end - 1] if _SUMMARY.fullmatch(str(cell))), None)
        if word is None or end <= start + 2 or any(word in row for row in rows[start : end - 1]):
            break
        end -= 1
        notes.append(f"Left out {place} {grid.places[end]}, a summary marked {quoted(word)}.")
    return end, notes


def _is_remark(row: Row, pattern: Pattern) -> bool:
    values, words = pattern.tally(row)
    if not pattern.aligned and len(row) != pattern.length:
        return not is_value(row[0])
    return not values and (words > 0 or len(row) == 1)


def _looks_transposed(grid: Grid, start: int, pattern: Pattern) -> bool:
    rows = len(grid.rows) - start
    unbroken = pattern.values[-1] == pattern.width - 1 and pattern.width - len(pattern.values) <= 1
    # As an exercise prints it: x: 1 2 3, and y: 2 4 6 beneath.
    named = all(re.fullmatch(r"\w+ ?[:=]", str(row[0])) for row in grid.rows[start:])
    least = max(rows + 1, 3) if named else 2 * rows + 2
    if not (unbroken and rows <= 4 and len(pattern.values) >= least):
        return False
    labelled = all(number(row[extent(row) - 1]) in (-1, 0, 1) for row in grid.rows[start:])
    return rows == 1 or not labelled  # nothing can be learnt from one point


def _transposed(grid: Grid) -> Grid:
    longest = max(map(extent, grid.rows), default=0)
    variables = [row for row in grid.rows if 2 * extent(row) > longest]  # not the title
    check_size(longest, len(variables))
    turned = enumerate(zip_longest(*variables, fillvalue=""), 1)
    filled = {place: row for place, row in turned if extent(row)}
    return Grid(list(filled.values()), list(filled))
