"""What a user may say about how a file is laid out, and the limits on what is read."""

from dataclasses import dataclass

from algorithms.core.errors import InputError

MOST_UNPACKED_BYTES = 400_000_000
MOST_COLUMNS = 10_000  # also the largest LIBSVM index
MOST_CELLS = 50_000_000  # rows × columns, which a small sparse file can make enormous

# In order of preference where several would do. A space stands for any run of spaces and tabs.
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True, kw_only=True)
class TableLayout:
    """None means "work it out". A table's own layout says what was worked out."""

    encoding: str | None = None
    separator: str | None = None  # one character
    decimal: str | None = None  # "." or ","
    dates: str | None = None  # one of DATE_ORDERS
    header: bool | None = None
    sheet: str | None = None  # a name, or a position from 1
    transposed: bool | None = None  # each row holds a variable
    na: tuple[str, ...] | None = None  # the words for a missing value, besides an empty cell


class Ambiguous(InputError):
    """The file can be read in two ways. Setting the field `option` of Layout settles it."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class Several(InputError):
    """The file holds more than one table, and `sheet` must name one."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = tuple(sheets)


def check_size(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and up to {MOST_COLUMNS:,} can be read. "
            "Save only the columns that you need."
        )
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"The table spans {rows:,} rows and {columns:,} columns, and up to {MOST_CELLS:,} "
            "cells can be read. Save only the rows and columns that you need."
        )


def quoted(text: object) -> str:
    """A piece of the file, short enough for a message."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:40] + "…")


def listed(names: list[str], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name[:40] for name in names[:most]) + rest


def sheet_named(key: str, names: list[str]) -> str:
    by_key = {str(k): name for k, name in enumerate(names, 1)}
    by_key |= {name.casefold(): name for name in names}
    if key.casefold() not in by_key:
        raise InputError(f"There is no sheet {quoted(key)}. Choose from: {listed(names, 20)}.")
    return by_key[key.casefold()]
