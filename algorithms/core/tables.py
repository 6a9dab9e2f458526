"""Tables of numbers for a worked solution, already written out as text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from algorithms.core import exact
from algorithms.core.explanation import figures
from algorithms.core.wording import show, subscript

T = TypeVar("T")
MOST_ROWS, MOST_COLUMNS = 30, 20  # a solution is for reading; the CSV exports have no such limit


@dataclass(frozen=True)
class Table:
    """Numbers as they are printed."""

    title: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]  # the first cell of each is its name
    note: str = ""  # says so if some were left out

    @property
    def caption(self) -> str:
        return ". ".join(filter(None, [self.title, self.note]))


@dataclass
class _Notation:
    """How the numbers of one piece of writing are set down."""

    seen: list[Fraction]
    fractions: bool | None = None  # until it is settled, each group of numbers chooses its own


_notation: ContextVar[_Notation | None] = ContextVar("notation", default=None)


def in_one_notation(write: Callable[[], T]) -> T:
    """What `write` gives, with its exact numbers all as fractions or all as decimals."""
    token = _notation.set(own := _Notation([]))
    try:
        draft = write()
        own.fractions = exact.suit_fractions(own.seen)
        return write() if own.seen else draft
    finally:
        _notation.reset(token)


def _use_fractions(values: exact.Exact) -> bool:
    if any(value.denominator >= exact.LONGEST for value in values.flat):
        return False
    if (shared := _notation.get()) is not None:
        if shared.fractions is not None:
            return shared.fractions
        shared.seen += (value for value in values.flat if value.denominator > 1)
    return exact.suit_fractions(values.flat)


def cells(values: Any) -> list[str]:
    """Numbers that belong together: all as fractions, or all as decimals. Words stay words."""
    exact.remember(values)
    if np.asarray(values).dtype.kind == "U":
        return [str(word) for word in values]
    numbers = np.array(values, dtype=float).ravel()
    if (known := exact.recalled(numbers)) is not None:
        if _use_fractions(known):
            return [str(value).replace("-", "−") for value in known]
        numbers = known.astype(float)  # without what rounding left of a zero
    return [show(value, figures(value)) for value in numbers.tolist()]


def written(values: Any) -> str:
    """A number, a vector in brackets, or a list of them."""
    width = np.shape(values)[-1] if np.ndim(values) else 1
    rows = np.reshape(cells(np.ravel(values)), (-1, max(width, 1))).tolist()
    return "; ".join(row[0] if width == 1 else f"({', '.join(row)})" for row in rows)


def table(title: str, corner: str, names: Sequence[str], columns: Mapping[str, Any]) -> Table:
    """A row for each name. A column of vectors is written as one vector in each cell."""
    kept = dict(list(columns.items())[:MOST_COLUMNS])
    shown = [values[:MOST_ROWS] for values in kept.values()]
    texts = in_one_notation(
        lambda: [list(map(written, own)) if np.ndim(own) > 1 else cells(own) for own in shown]
    )
    cut = [f"the first {MOST_ROWS} of {len(names):,} rows"] * (len(names) > MOST_ROWS)
    cut += [f"the first {MOST_COLUMNS} of {len(columns):,} columns"] * (len(columns) > MOST_COLUMNS)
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
