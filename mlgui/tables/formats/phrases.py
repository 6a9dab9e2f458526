"""Labels with spaces in them, such as red oak, in a table whose cells are also between spaces."""

from collections import Counter
from functools import lru_cache

from mlgui.tables.cells import is_value, spread
from mlgui.tables.numbers import NO_NUMBER

Rows = dict[int, list[str]]  # by line
Shape = tuple[bool, int]  # whether the words come first, and how many other cells there are

MOST_WORDS = 4  # more than this is prose


def with_phrases(rows: Rows) -> Rows | None:
    """The rows with their words joined, if that is what makes them a table."""
    sample = [row for row in spread(list(rows.values())) if any(map(is_value, row))]
    shapes = Counter(map(_shape, sample))
    shape = max(shapes, key=shapes.__getitem__, default=None)
    if shape is None or 2 * shapes[shape] <= len(sample):
        return None
    lengths = Counter(len(row) for row in sample if _shape(row) == shape)
    width, names = shape[1] + 1, _names_above(rows, shape)
    if set(lengths) == {width} or (names > width and names == lengths.most_common(1)[0][0]):
        return None  # each word has a column of its own
    # One odd row is more likely a slip, and is skipped as such.
    if names != width and sum(times > 1 for times in lengths.values()) < 2:
        return None
    return {
        line: _joined(row, shape) if len(row) > width and _shape(row) == shape else row
        for line, row in rows.items()
    }


def _shape(row: list[str]) -> Shape | None:
    """None unless the row is values with a few words at one end."""
    words = [j for j, cell in enumerate(row) if _is_word(cell)]
    others = len(row) - len(words)
    if not (others and 0 < len(words) <= MOST_WORDS):
        return None
    first, last = words[-1] == len(words) - 1, words[0] == others
    return (first, others) if first or last else None


@lru_cache(maxsize=1024)  # labels repeat, and ruling out every kind of date is slow
def _is_word(cell: str) -> bool:
    return cell not in NO_NUMBER and not is_value(cell)


def _names_above(rows: Rows, shape: Shape) -> int:
    above: list[str] = []
    for row in rows.values():
        if _shape(row) == shape:
            break
        above = row
    return 0 if any(map(is_value, above)) else len(above)


def _joined(row: list[str], shape: Shape) -> list[str]:
    first, others = shape
    if first:
        return [" ".join(row[:-others]), *row[-others:]]
    return [*row[:others], " ".join(row[others:])]
