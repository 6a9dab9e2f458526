"""Columns of text as columns of 0 and 1."""

from algorithms.core.data import sort_classes
from mlgui.tables.layout import check_size
from mlgui.tables.table import TableColumn

FEW_VALUES, MOST_VALUES = 20, 200  # of a column that is taken unasked, and of one that is named


def is_category(column: TableColumn) -> bool:
    """Whether it is text with a few values that recur, rather than names or remarks."""
    if column.kind != "text" or column.role:
        return False
    values = len(column.classes)
    if column.declared:
        return values <= MOST_VALUES
    return 1 < values <= min(FEW_VALUES, len(column.labels) - 1)


def numeric_columns(columns: list[TableColumn]) -> list[TableColumn]:
    """A category gets a column for each value, or one in all where there are only two."""
    values = {c: sort_classes(c.classes) for c in columns if _needs_indicators(c)}
    check_size(
        len(columns[0].values) if columns else 0, len(columns) + sum(map(len, values.values()))
    )
    numeric: list[TableColumn] = []
    for column in columns:
        if own := values.get(column):
            numeric += map(column.indicator, own[1:] if len(own) == 2 else own)
        else:
            numeric.append(column.truth or column)
    return numeric


def _needs_indicators(column: TableColumn) -> bool:
    return column.kind == "text" and column.truth is None and len(column.classes) <= MOST_VALUES
