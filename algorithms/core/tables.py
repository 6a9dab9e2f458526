"""Tables of numbers for a worked solution, already written out as text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core import exact
from algorithms.core.explanation import figures
from algorithms.core.wording import show, subscript

MOST_ROWS, MOST_COLUMNS = 30, 20  # a solution is for reading; the CSV exports have no such limit


@dataclass(frozen=True)
class Table:
    title: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]  # the first cell of each is its name
    note: str = ""  # says so if some were left out


def cells(values: Any) -> list[str]:
    """Numbers that belong together: all as fractions, or all as decimals. Words stay words."""
    exact.remember(values)
    if np.asarray(values).dtype.kind == "U":
        return [str(word) for word in values]
    numbers = np.array(values, dtype=float).ravel()
    if (fractions := exact.as_fractions(numbers)) is not None:
        return [str(value).replace("-", "−") for value in fractions]
    if (whole := exact.recalled(numbers)) is not None:  # without what rounding left of a zero
        numbers = whole.astype(float)
    return [show(value, figures(value)) for value in numbers.tolist()]


def written(values: Any) -> str:
    """A number, a vector in brackets, or a list of them."""
    width = np.shape(values)[-1] if np.ndim(values) else 1
    rows = np.reshape(cells(np.ravel(values)), (-1, max(width, 1))).tolist()
    return "; ".join(row[0] if width == 1 else f"({', '.join(row)})" for row in rows)


def table(title: str, corner: str, names: Sequence[str], columns: Mapping[str, Any]) -> Table:
    """A row for each name. A column of vectors is written as one vector in each cell."""
    kept = dict(list(columns.items())[:MOST_COLUMNS])
    texts = [
        list(map(written, values[:MOST_ROWS])) if np.ndim(values) > 1 else cells(values[:MOST_ROWS])
        for values in kept.values()
    ]
    cut = [
        f"the first {most} of {size:,} {kind}"
        for size, most, kind in (
            (len(names), MOST_ROWS, "rows"),
            (len(columns), MOST_COLUMNS, "columns"),
        )
        if size > most
    ]
    rows = tuple(zip(names[:MOST_ROWS], *texts, strict=True))
    return Table(title, (corner, *kept), rows, f"Only {' and '.join(cut)}." * bool(cut))


def matrix(title: str, values: Any, down: Sequence[str], across: Sequence[str]) -> Table:
    # A dict would merge columns of one name, so they go by their places until they are written.
    own = table(title, "", down, {str(k): column for k, column in enumerate(np.transpose(values))})
    return Table(title, ("", *across[:MOST_COLUMNS]), own.rows, own.note)


def numbered(letter: str, columns: Iterable[Any], after: str = "") -> dict[str, Any]:
    """Columns called d₁², d₂² and so on."""
    return {f"{letter}{subscript(k)}{after}": column for k, column in enumerate(columns, 1)}


def input_letters(p: int) -> list[str]:
    return ["x"] if p == 1 else [f"x{subscript(j + 1)}" for j in range(p)]
