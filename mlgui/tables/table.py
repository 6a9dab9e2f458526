"""A file's contents as named columns, each known to hold numbers, dates or text."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from mlgui.tables.layout import Ambiguous, TableLayout, listed, quoted
from mlgui.tables.marking import unguarded
from mlgui.tables.numbers import NO_VALUE, Cell

Kind = Literal["number", "date", "text"]
Role = Literal["", "answer", "aside"]  # the file may mark its label or target, and what to ignore


@dataclass(frozen=True, eq=False, kw_only=True)
class TableColumn:
    name: str
    position: int  # in the file, from 1
    kind: Kind
    values: Floats  # NaN where a cell holds no number; dates are days since 1970
    cells: Sequence[Cell] | None = None  # as written, where that says more than `values`
    unit: str = ""
    named: bool = True  # False where the name had to be made up
    role: Role = ""
    missing: frozenset[str] = NO_VALUE  # the words that mean no value
    declared: bool = False  # whether the file says that its values are categories
    category: tuple[str, str] | None = None  # the column and the value that this one's 1 stands for
    other_value: str = ""  # what its 0 stands for, if the category has only two values
    doubt: Ambiguous | None = None  # raised only if the values are used
    note: str = ""  # reported only if the values are used

    @property
    def title(self) -> str:
        said = not self.unit or f"({self.unit})" in self.name
        return self.name if said else f"{self.name} ({self.unit})"

    def text(self, row: int) -> str:
        """One cell, for a preview or a message."""
        return _as_text(self.values[row] if self.cells is None else self.cells[row])

    @cached_property
    def labels(self) -> list[str | None]:
        """Each cell as a class name, or None. Equal numbers are one class however written."""
        cells = self.values.tolist() if self.cells is None else self.cells
        values = dict(zip(cells, self.values.tolist(), strict=True))
        by_value: dict[float, str] = {}
        names: dict[Cell, str | None] = {}
        for cell, value in values.items():
            name = unicodedata.normalize("NFC", unguarded(_as_text(cell)))
            if self.kind == "number" and not self.unit and math.isfinite(value):
                plain = name.lstrip("+-").isdecimal()
                name = by_value.setdefault(value, name if plain else _as_text(value))
            names[cell] = None if name in self.missing else name
        return [names[cell] for cell in cells]

    @cached_property
    def classes(self) -> frozenset[str]:
        return frozenset(label for label in self.labels if label is not None)

    @cached_property
    def truth(self) -> "TableColumn | None":
        """As 1 and 0, if it holds only True and False."""
        if self.kind != "text" or not {c.casefold() for c in self.classes} <= {"true", "false"}:
            return None
        ones = [math.nan if x is None else float(x.casefold() == "true") for x in self.labels]
        return replace(self, kind="number", values=np.array(ones), cells=None)

    def indicator(self, value: str) -> "TableColumn":
        """1 where this column has the value, and 0 where it has another."""
        ones = [math.nan if label is None else float(label == value) for label in self.labels]
        others = self.classes - {value}
        return TableColumn(
            name=f"{self.name}={value}",
            position=self.position,
            kind="number",
            values=np.array(ones),
            category=(self.name, value),
            other_value=min(others) if len(others) == 1 else "",
        )

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.values[np.isfinite(self.values)])

    @property
    def whole(self) -> bool:
        return self.kind == "number" and bool((self.distinct % 1 == 0).all())


def _as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(float(cell) + 0.0).removesuffix(".0")


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    format: str  # what to call it, such as "ARFF"
    columns: tuple[TableColumn, ...] = ()
    places: Sequence[int] = ()  # where each row is in the file, from 1
    place_name: str = "line"
    # How it was read, with None for what does not apply.
    layout: TableLayout = field(default_factory=TableLayout)
    sheets: tuple[str, ...] = ()  # those that could be chosen instead
    sparse: bool = False  # a column that is not there holds zeros
    misshapen: tuple[int, ...] = ()  # the places of rows dropped for the number of their cells
    notes: tuple[str, ...] = ()
    row_names: Sequence[str] = ()  # as an exercise gives them: A = (1, 1)

    def __len__(self) -> int:
        return len(self.places)

    def named(self, name: str) -> TableColumn | None:
        """The column of this name, allowing for capitals and spacing if none has it exactly."""
        exact = [c for c in self.columns if name in (c.name, c.title)]
        near = (c for c in self.columns if folded(name) in (folded(c.name), folded(c.title)))
        return exact[0] if exact else next(near, None)

    def column(self, key: str) -> TableColumn:
        """A column by name, or else by position."""
        placed = (column for column in self.columns if str(column.position) == key.strip())
        if found := self.named(key) or next(placed, None):
            return found
        choices = listed([f"{c.name} ({c.position})" for c in self.columns], 20)
        raise InputError(
            f"There is no column {quoted(key)} with anything in it. "
            f"Choose by name or position from: {choices}."
        )


def folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
