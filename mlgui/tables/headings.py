"""Tells rows of names from rows of data, and reads the names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from mlgui.tables import orange_headers
from mlgui.tables.cells import Heading, is_value, spread
from mlgui.tables.layout import Ambiguous, TableLayout
from mlgui.tables.marking import FROM_MODEL, unguarded
from mlgui.tables.numbers import NO_NUMBER, Cell, number

Row = Sequence[Cell]

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°[CF]?|[kcmµμn]?(m|g|s|l|L|V|A|N|J|W|Hz|Pa|mol)([²³]|/\w+)?"
    r"|K|h|min|sec|days?|years?|in|ft|lbs?|mph|deg|rad|units?|EUR|USD|GBP"
)


@dataclass(frozen=True)
class Pattern:
    """The shape of a typical row of data."""

    values: tuple[int, ...]  # where its numbers and dates are
    length: int  # how many cells it has
    width: int  # the same, without empty ones at the end
    aligned: bool

    def tally(self, row: Row) -> tuple[int, int]:
        """How many values, and how many words, the row has where values belong."""
        cells = [row[j] for j in self.values if j < len(row) and row[j] not in NO_NUMBER]
        values = sum(map(is_value, cells))
        return values, len(cells) - values

    def fits(self, row: Row) -> bool:
        if len(row) <= self.values[-1] or not (self.aligned or len(row) == self.length):
            return False
        return all(is_value(row[j]) for j in self.values)

    def nearly_fits(self, row: Row) -> bool:
        values, words = self.tally(row)
        if not self.aligned and len(row) != self.length:
            return all(map(is_value, row[:1])) and values > words
        return (
            values > words
            or (not words and sum(cell != "" for cell in row) > 1)
            or (not words and extent(row) > self.values[-1] and len(row) == self.length)
        )

    def heads(self, row: Row) -> bool:
        """Whether the row could be the header. An index column may have no name."""
        if not self.aligned and len(row) != self.length:
            return False
        values, words = self.tally(row)
        unnamed_index = self.values[0] == 0 and row[0] == ""
        named = words + values + unnamed_index
        title = self.width > 1 and extent(row) == 1
        return words >= max(values, 1) and 2 * named > len(self.values) and not title


def extent(row: Row) -> int:
    """The row's length without the empty cells at its end."""
    end = len(row)
    while end and row[end - 1] == "":
        end -= 1
    return end


def heading_of(cell: Cell) -> Heading:
    if not isinstance(cell, str):
        return Heading(f"{cell:.15g}")
    if cell.startswith(FROM_MODEL):
        return Heading(cell, role="aside")
    return orange_headers.heading(unguarded(cell))


def find_header(
    rows: Sequence[Row],
    start: int,
    pattern: Pattern,
    layout: TableLayout,
    places: Sequence[int],
    first_quoted: bool,
) -> tuple[list[Heading], int]:
    """The headings just above the row `start`, and how many rows they take up."""
    if start == 0:
        return [], 0
    last = rows[start - 1]
    if start > 1 and pattern.heads(rows[start - 2]) and _are_units(last, rows[start - 2], pattern):
        units = [str(cell).strip("()[]-") for cell in last] + [""] * len(rows[start - 2])
        names = map(heading_of, rows[start - 2])
        return [Heading(h.name, unit) for h, unit in zip(names, units, strict=False)], 2
    all_words = not any(map(is_value, last))
    one_short = len(last) == pattern.width - 1 and (len(last) > 1 or not pattern.aligned)
    if one_short and all_words and _has_row_names(rows[start:], first_quoted):
        return [Heading(), *map(heading_of, last)], 1
    numbered = one_short and all_words and len(last) > 1 and _are_row_numbers(rows[start:])
    if numbered and layout.separator != "," and layout.header is None:
        raise Ambiguous(
            f"Line {places[start - 1]} has one name fewer than the rows below it have cells, so "
            "their first cell may be a row number or a value. Add the name that is missing. Or "
            "say that the names begin at the first column (--header yes), or are to be left out "
            "(--header no).",
            "header",
        )
    short = all_words and 1 < len(last) < pattern.width and places[start] - places[start - 1] == 1
    if short and layout.separator == "," and layout.header is None:
        raise Ambiguous(
            f"Line {places[start - 1]} has {len(last)} names, but the rows below it have "
            f"{pattern.width} cells. If the numbers contain commas, save the file with semicolons "
            "between the cells. If not, say whether that line is a header (--header yes or no).",
            "header",
        )
    if pattern.heads(last) or (short and (pattern.aligned or numbered) and layout.header):
        return list(map(heading_of, last)), 1
    return [], 0


def numbered_header(rows: Sequence[Row]) -> bool:
    """Whether the first row is 0, 1, 2 and so on, as pandas writes when columns have no names."""
    first = rows[0]
    indexed = first[0] == ""
    counting = [number(cell) for cell in first[indexed:]] == list(range(len(first) - indexed))
    bare = not any(isinstance(cell, str) and "." in cell for cell in first)
    below = [number(cell) for row in rows[1:] for cell in row]
    if indexed:
        return counting and [number(row[0]) for row in rows[1:3]] == [0, 1]
    return counting and bare and len(first) > 2 and any(value % 1 > 0 for value in below)


def header_of_years(rows: Sequence[Row], pattern: Pattern) -> bool:
    """Whether the first row names consecutive years, and the rows below are nothing like it."""
    first, *below = ([number(row[j]) for j in pattern.values if j < len(row)] for row in rows)
    years = len(first) > 1 and first[0] in range(1800, 2100) and below != []
    consecutive = all(later == year + 1 for year, later in pairwise(first))
    return years and consecutive and not any(1700 < x < 2200 for row in below for x in row)


def _are_units(row: Row, names: Row, pattern: Pattern) -> bool:
    over_values = [str(row[j]) for j in pattern.values if j < len(row) and row[j] != ""]
    known = sum(bool(_UNIT.fullmatch(cell)) for cell in over_values)
    given = [name for name in names if name != ""]
    complete = len(set(given)) == len(given) >= sum(cell != "" for cell in row)
    return complete and known > 0 and (2 * known >= len(over_values) or not pattern.heads(row))


def _has_row_names(rows: Sequence[Row], first_quoted: bool) -> bool:
    """R writes a name or a number before each row, in quotes, and nothing above them."""
    firsts = [row[0] for row in spread(rows)]
    if len(set(firsts)) < len(firsts):
        return False
    counted = [number(row[0]) for row in rows[:3]] in ([0, 1, 2], [1, 2, 3])
    return first_quoted or counted or not any(map(is_value, firsts))


def _are_row_numbers(rows: Sequence[Row]) -> bool:
    """Whether the first cells could be what is left of row numbers after sorting or sampling."""
    firsts = [str(row[0]).removesuffix(".0") for row in spread(rows)]
    return len(set(firsts)) == len(firsts) and all(map(str.isdecimal, firsts))
