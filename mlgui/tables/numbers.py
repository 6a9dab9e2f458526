"""Numbers as people write them: decimal commas, thousands separators, units."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from algorithms.core.arrays import Floats

Cell = str | float  # spreadsheets and JSON have numbers of their own

DITTO = ('"', "〃")  # the value of the row above, perhaps; such a row is skipped and reported
# What stands for "no value" anywhere, and what does so only among numbers: "-" may be a class.
NO_VALUE = frozenset(
    ("", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "null", "NULL", "#N/A", "#NV", "#NUM!")
) | {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NULL!", *DITTO}
NO_NUMBER = NO_VALUE | {"-", "--", "–", "—", ".", "..", "na", "n.a.", "None", "none", "missing"}

OTHER_MARK = {".": ",", ",": "."}
_SWAP_MARKS = str.maketrans(",.，．", ".,．，")
_TYPESET = str.maketrans("−–－＋．，’\u00a0\u202f\u2009", "---+.,'   ")
_GROUPED = re.compile(
    r"[+-]?(?:[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"
)
_FORTRAN = re.compile(r"[+-]?\d*\.\d*[dD][+-]?\d+")
_WITH_UNIT = re.compile(
    r"([+−-]?)([$€£¥₹]?) ?([+−-]?[.,]?\d(?:[\d.,\s'’]*\d)?)"
    r"\s?([%‰$€£¥₹℃]|[°A-Za-zµμΩ][A-Za-z/²³]{0,7})?"
)
_ACCOUNTANTS = re.compile(r"\(([$€£¥₹]? ?[\d.,][^()]*)\)|([\d.,][\d.,\s'’]*)-")
LONGEST = 80  # no number or date is longer, and patterns need not be tried on prose


def number(cell: Cell, mark: str = ".") -> float:
    """The cell's value when `mark` is the decimal mark, or NaN."""
    if not isinstance(cell, str):
        return cell
    if mark == ",":
        cell = cell.translate(_SWAP_MARKS)
    if "_" in cell:  # Python would read 1_2 as twelve
        return math.nan
    try:
        return float(cell)
    except ValueError:
        if len(cell) > LONGEST:
            return math.nan
    text = cell.translate(_TYPESET)
    if _GROUPED.fullmatch(text):
        text = re.sub("[, ']", "", text)
    elif _FORTRAN.fullmatch(text):
        text = text.lower().replace("d", "e")
    try:
        return float(text)
    except ValueError:
        return math.nan


def numbers(cells: Sequence[Cell], mark: str) -> Floats:
    return np.array([number(cell, mark) for cell in cells], dtype=np.float64)


def is_number(cell: Cell) -> bool:
    return not (math.isnan(number(cell)) and math.isnan(number(cell, ",")))


def reads_both_ways(cell: Cell) -> bool:
    """As 1,234 does: a little over one, or over a thousand."""
    return _has_mark(cell) and abs(number(cell) - number(cell, ",")) > 0


def proven_mark(cells: Iterable[Cell]) -> str | None:
    """The decimal mark shown by the first cell that is a number with only one of the two."""
    for cell in filter(_has_mark, cells):
        with_point, with_comma = (not math.isnan(number(cell, mark)) for mark in ".,")
        if with_point != with_comma:
            return "." if with_point else ","
    return None


def _has_mark(cell: Cell) -> bool:
    return isinstance(cell, str) and ("." in cell or "," in cell)


def with_minus(cell: Cell) -> Cell:
    """An accountant's (5) or 5- as -5. Any other cell stays as it is."""
    if isinstance(cell, str) and cell.endswith((")", "-")) and len(cell) <= LONGEST:
        found = _ACCOUNTANTS.fullmatch(cell)
        if found and is_number(split_unit(signed := f"-{found[1] or found[2]}")[0]):
            return signed
    return cell


def split_unit(cell: Cell) -> tuple[Cell, str]:
    """Parts 12 cm or $12 into the number and its unit. Any other cell has no unit."""
    found = isinstance(cell, str) and len(cell) <= LONGEST and _WITH_UNIT.fullmatch(cell)
    if not found or bool(found[2]) == bool(found[4]):
        return cell, ""
    return found[1] + found[3], found[2] or found[4]
