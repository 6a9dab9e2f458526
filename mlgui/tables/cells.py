"""Decides what each column of cells holds, and reads its values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from algorithms.core.errors import InputError
from mlgui.tables import dates
from mlgui.tables.layout import Ambiguous, quoted
from mlgui.tables.numbers import (
    NO_NUMBER,
    NO_VALUE,
    OTHER_MARK,
    Cell,
    is_number,
    number,
    numbers,
    proven_mark,
    reads_both_ways,
    split_unit,
    with_minus,
)
from mlgui.tables.table import Kind, Role, Table, TableColumn

T = TypeVar("T")

_CODE = re.compile(r"[A-Z][A-Z./ -]*+\d[\w./ -]*")  # such as a ticket's PC 349
_PAIR = re.compile(r"\([\d.]+, ?[\d.]+\)")


@dataclass(frozen=True)
class Heading:
    """What a file says about a column."""

    name: str = ""
    unit: str = ""
    role: Role = ""
    nominal: bool = False  # its values are names, even if they look like numbers
    values: frozenset[str] = frozenset()  # those that the file lists, so that none is missing


def spread(items: Sequence[T], about: int = 100) -> Sequence[T]:
    """A sample from the whole length, and the very end, where a table under long notes is."""
    if len(items) <= about + 5:
        return items
    return [items[k * (len(items) - 5) // about] for k in range(about)] + list(items[-5:])


def is_value(cell: Cell) -> bool:
    return is_number(cell) or is_number(split_unit(with_minus(cell))[0]) or dates.is_date(cell)


def typed(table: Table, headings: Sequence[Heading], cells: Sequence[Sequence[Cell]]) -> Table:
    """`table` with a column for each sequence of `cells` that is not empty."""
    columns = []
    for position, (heading, own) in enumerate(zip(headings, cells, strict=True), 1):
        missing = NO_VALUE - heading.values
        if table.layout.na is not None:
            own, missing = _blanked(own, table.layout.na), frozenset({""})
        if any(cell not in missing for cell in own):
            read = _column(position, heading, own, table.layout.decimal)
            columns.append(replace(read, missing=missing))
    if not columns:
        raise InputError("The table has no values in it. Add some rows of numbers.")
    columns = _named_apart(columns)
    # A column's own cells settle its notation. Failing that, the other columns do, if they agree.
    marks = {c: proven_mark(_bare(c)) for c in columns if c.kind == "number"}
    orders = {c: dates.proven_order(_bare(c)) for c in columns if c.kind == "date"}
    given = table.layout
    layout = replace(
        given,
        decimal=given.decimal or _agreed(set(marks.values())),
        dates=given.dates or _agreed(set(orders.values())),
    )
    for k, column in enumerate(columns):
        if column in marks:
            columns[k] = _with_numbers(
                column, given.decimal or marks[column] or layout.decimal, table
            )
        elif column in orders:
            columns[k] = _with_dates(column, given.dates or orders[column] or layout.dates, table)
        if headings[column.position - 1].nominal:
            columns[k] = replace(columns[k], kind="text", declared=True)
    return replace(table, columns=tuple(columns), layout=layout)


def _blanked(cells: Sequence[Cell], words: tuple[str, ...]) -> list[Cell]:
    """Without the cells that are one of these words, or equal one of these numbers."""
    values = {number(word) for word in words if is_number(word)}
    blank = {cell for cell in set(cells) if cell in words or (values and number(cell) in values)}
    return ["" if cell in blank else cell for cell in cells]


def _column(
    position: int, heading: Heading, cells: Sequence[Cell], decimal: str | None
) -> TableColumn:
    doubt = None if decimal == "," or heading.nominal else _pairs_or_negatives(cells)
    cells, note = (cells, "") if heading.nominal else _signed(cells)
    sample = spread([cell for cell in cells if cell not in NO_NUMBER])
    kind: Kind = "text"
    unit, role = heading.unit, heading.role
    units = Counter(unit for _, unit in map(split_unit, sample) if unit)
    if _are_codes(sample):
        role = role or "aside"
    elif sample and 2 * sum(map(is_number, sample)) >= len(sample):
        kind = "number"
    elif sample and 2 * sum(map(dates.is_date, sample)) >= len(sample):
        kind = "date"
    elif len(units) == 1 and 2 * units.total() > len(sample):
        kind, unit = "number", next(iter(units))
    name = unicodedata.normalize("NFC", " ".join(heading.name.split()))
    return TableColumn(
        name=name or f"column {position}",
        named=bool(name),
        position=position,
        kind=kind,
        values=np.broadcast_to(np.nan, len(cells)),
        cells=cells,
        unit=unit,
        role=role,
        note=note,
        doubt=doubt,
    )


def _are_codes(sample: Sequence[Cell]) -> bool:
    """Whether whole numbers are mixed with codes, and so are names themselves."""
    values = [number(cell) for cell in sample if is_number(cell)]
    codes = sum(bool(_CODE.fullmatch(str(cell))) for cell in sample)
    whole = all(value >= 0 and value % 1 == 0 for value in values)
    varied = 2 * len(set(sample)) > len(sample)  # or they would be classes
    return bool(values) and whole and varied and 10 * codes >= len(sample)


def _pairs_or_negatives(cells: Sequence[Cell]) -> Ambiguous | None:
    filled = (str(cell) for cell in cells if cell not in NO_NUMBER)
    first = next(filled, "")
    if not (_PAIR.fullmatch(first) and all(map(_PAIR.fullmatch, filled))):
        return None
    return Ambiguous(
        f"{quoted(first)} may be a pair of numbers, or one negative number with a decimal comma. "
        "If it is a pair, give each number a column of its own. If not, say that the decimal mark "
        "is a comma (--decimal comma).",
        "decimal",
    )


def _signed(cells: Sequence[Cell]) -> tuple[Sequence[Cell], str]:
    """Brackets mean minus among numbers that have no minus sign. (1), (2) alone are names."""
    marked = [cell for cell in cells if isinstance(cell, str) and cell[-1:] in (")", "-")]
    signed: dict[Cell, Cell] = {c: new for c in marked if (new := with_minus(c)) != c}
    if not signed:
        return cells, ""
    rest = [cell for cell in cells if cell not in signed and cell not in NO_NUMBER]
    values = [cell for cell in rest if is_value(cell)]
    if 2 * len(values) < len(rest) or any(str(cell)[0] in "-−" for cell in values):
        return cells, ""
    if not values and all(str(cell).strip("()-").isdecimal() for cell in signed):
        return cells, ""
    note = f"Numbers written like {quoted(next(iter(signed)))} were read as negative."
    return [signed.get(cell, cell) for cell in cells], note


def _named_apart(columns: list[TableColumn]) -> list[TableColumn]:
    uses = Counter(column.name for column in columns)
    return [
        column
        if uses[column.name] == 1
        else replace(column, name=f"{column.name} [{column.position}]")
        for column in columns
    ]


def _bare(column: TableColumn) -> Sequence[Cell]:
    """The cells without the column's unit. A cell in another unit keeps it, and is not read."""
    cells = column.cells or ()
    if not column.unit:
        return cells
    parts = zip(cells, map(split_unit, cells), strict=True)
    return [bare if unit == column.unit else cell for cell, (bare, unit) in parts]


def _agreed(proofs: set[str | None]) -> str | None:
    proofs.discard(None)
    return proofs.pop() if len(proofs) == 1 else None


def _with_numbers(column: TableColumn, mark: str | None, table: Table) -> TableColumn:
    cells = _bare(column)
    values = numbers(cells, mark or ".")
    note, mixed = "", False
    if mark and table.layout.decimal is None:
        unread = np.flatnonzero(np.isnan(values))
        values[unread] = numbers([cells[row] for row in unread.tolist()], OTHER_MARK[mark])
        if mixed := not np.isnan(values[unread]).all():
            note = f"Column {quoted(column.name)} mixes decimal points and commas. Both were read."
    doubtful = (row for row, cell in enumerate(cells) if reads_both_ways(cell))
    if (mark and not mixed) or (row := next(doubtful, None)) is None:
        return replace(column, values=values, note=f"{column.note} {note}".strip())
    cell, doubt = cells[row], column.doubt
    if mixed or table.layout.separator == ";" or any("," in str(other) for other in cells):
        low, high = sorted(number(cell, mark) for mark in ".,")
        doubt = Ambiguous(
            f"{_where(column, row, table)} may mean {low:g} or {high:g}. Say which is the decimal "
            "mark (--decimal point or --decimal comma).",
            "decimal",
        )
    elif table.layout.separator == "\t":
        note = "Points were read as decimal marks. If they mark thousands, use --decimal comma."
    return replace(column, values=values, note=f"{column.note} {note}".strip(), doubt=doubt)


def _with_dates(column: TableColumn, order: str | None, table: Table) -> TableColumn:
    cells = _bare(column)
    known = {cell: dates.days(cell, order or "day-first") for cell in set(cells)}
    column = replace(column, values=np.array([known[cell] for cell in cells]))
    doubtful = (row for row, cell in enumerate(cells) if dates.depends_on_order(cell))
    if order or (row := next(doubtful, None)) is None:
        return column
    doubt = Ambiguous(
        f"{_where(column, row, table)} may have the day or the month first. Say which "
        "(--dates day-first or --dates month-first).",
        "dates",
    )
    return replace(column, doubt=doubt)


def _where(column: TableColumn, row: int, table: Table) -> str:
    place = f"{table.place_name} {table.places[row]}"
    return f"{quoted(column.text(row))} ({place}, column {quoted(column.name)})"
