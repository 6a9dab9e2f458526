"""The points as a table: editable coordinates and class, then the algorithm's own columns."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from algorithms.core.arrays import Floats, Ints
from algorithms.core.parameters import read_number
from algorithms.core.views import Column
from algorithms.core.wording import shortened, show
from mlgui.canvas.tools import ToolState
from mlgui.document.experiment import Setup
from mlgui.document.gaps import usual_values
from mlgui.document.points import Points
from mlgui.panels.widgets import tip
from mlgui.session.workbench import Workbench
from mlgui.theme import font, look

Index = QModelIndex | QPersistentModelIndex
# As plain numbers, since Qt asks about seven roles for every cell it paints.
Role = Qt.ItemDataRole
DISPLAY, EDIT, TOOLTIP = map(int, (Role.DisplayRole, Role.EditRole, Role.ToolTipRole))
ALIGNMENT, FONT = int(Role.TextAlignmentRole), int(Role.FontRole)
BACKGROUND, FOREGROUND = int(Role.BackgroundRole), int(Role.ForegroundRole)
NUMBER = 0
FEW = 8  # columns of numbers; more would push the class and the results out of sight
MOST_PINNED = 12
TOP = QModelIndex()


class PointsModel(QAbstractTableModel):
    """The points that this step chose come first. The last row is for typing a new point."""

    def __init__(self, bench: Workbench, tool_state: ToolState) -> None:
        super().__init__(bench)
        self.bench, self.tool_state = bench, tool_state
        self.setup: Setup = bench.setup
        self.order: Ints = np.arange(len(self.setup.points))  # the point in each table row
        self._columns: tuple[Column, ...] = ()
        self._touched: tuple[int, ...] = ()
        self._sorting = (NUMBER, False)
        self._draft: dict[int, Any] = {}
        self._shape = self._wanted_shape()
        self._headings = self._wanted_headings()

    @property
    def points(self) -> Points:
        return self.setup.points

    @property
    def numbers(self) -> tuple[int, ...]:
        """Which of the points' columns are shown."""
        return (*self.setup.columns, *self.setup.extra_targets)

    @property
    def value_columns(self) -> range:
        """Where the numbers of the columns in use are."""
        width = len(self.numbers)
        first = 1 if width <= FEW else 1 + (self.setup.task == "classify") + len(self._columns)
        return range(first, first + width)

    @property
    def class_column(self) -> int | None:
        width = len(self.numbers)
        return None if self.setup.task != "classify" else 1 + width * (width <= FEW)

    @property
    def result_columns(self) -> range:
        """Where the algorithm's own are."""
        width = len(self.numbers)
        first = 1 + (self.setup.task == "classify") + width * (width <= FEW)
        return range(first, first + len(self._columns))

    @property
    def typed_columns(self) -> list[int]:
        """In the order in which they are typed."""
        return [*self.value_columns, *filter(None, [self.class_column])]

    def next_to_type(self) -> int:
        return next(column for column in self.value_columns if column not in self._draft)

    @property
    def drafting(self) -> bool:
        """Whether a new point has been typed in part."""
        return bool(self._draft)

    def drop_draft(self) -> None:
        self._draft = {}
        self.follow(editing=False)

    def follow(self, editing: bool) -> None:
        """While a cell is being edited, rows keep their places and its text is left alone."""
        frame, old = self.bench.frame, self.setup
        self.setup = self.bench.setup
        if not (editing and len(old.columns) > FEW):  # or the cell being typed in would shift
            self._columns = frame.columns if frame else ()
        if self.numbers != (*old.columns, *old.extra_targets):
            self._draft = {}
        self._touched = frame.touched if frame else ()
        if editing and np.array_equal(self.points.ids[: len(old.points)], old.points.ids):
            self.order = np.r_[self.order, np.arange(len(old.points), len(self.points))]
        else:
            self.order = self._sorted(pin=not editing and self.points is old.points)
        self._reshape()
        rows, columns = self._shape
        changed = self.result_columns if editing else range(columns)
        if (headings := self._wanted_headings()) != self._headings:
            self._headings = headings
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)
        if changed:
            self.dataChanged.emit(self.index(0, changed[0]), self.index(rows - 1, changed[-1]))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = max(column, NUMBER), order == Qt.SortOrder.DescendingOrder
        self.follow(editing=False)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self._shape[0]

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self._shape[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TOOLTIP) or orientation != Qt.Orientation.Horizontal:
            return None
        return self._headings[section][role == TOOLTIP] if section < len(self._headings) else None

    def _wanted_headings(self) -> list[tuple[str, str]]:
        scaled = ", in standardised units" * self.setup.standardise
        placed = {NUMBER: ("n", "The point's number; ∘ marks a held-out point")}
        for k, own in zip(self.value_columns, self.numbers, strict=True):
            name = self.setup.column_names[own]
            placed[k] = name, f"{name}: double-click a cell to type it"
        for k, result in zip(self.result_columns, self._columns, strict=True):
            placed[k] = result.title, result.help + scaled
        if self.class_column:
            placed[self.class_column] = "class", "Type a class's name, or a new one"
        headings = [placed[k] for k in range(len(placed))]
        column, descending = self._sorting
        if column < len(headings) and self._sorting != (NUMBER, False):
            title, help = headings[column]
            headings[column] = f"{title} {'↓' if descending else '↑'}", help
        return [(shortened(title, 18), tip(help)) for title, help in headings]

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        typed = index.column() in self.value_columns or index.column() == self.class_column
        return flags | Qt.ItemFlag.ItemIsEditable if typed else flags

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role in (DISPLAY, EDIT):
            return self._text(index.row(), index.column(), exact=role == EDIT)
        if role == TOOLTIP and index.column() != NUMBER:
            return tip(self._text(index.row(), index.column(), exact=False))
        if role == ALIGNMENT:
            return Qt.AlignmentFlag.AlignCenter
        is_point = index.row() < len(self.order)
        if is_point and (role == BACKGROUND or (role == FONT and index.column() == NUMBER)):
            if self.points.ids[self.order[index.row()]] not in self._touched[:200]:
                return None
            return font(12, bold=True) if role == FONT else QColor(look.theme.active_wash)
        if role == FOREGROUND and (
            not is_point or not self.setup.training[self.order[index.row()]]
        ):
            return QColor(look.theme.quiet)
        return None

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        text, row, column = str(value).strip(), index.row(), index.column()
        if not text or text == self._text(row, column, exact=True):
            return False
        try:
            typed = text if column == self.class_column else read_number(text)
        except ValueError:
            problem = f"“{text[:30]}” is not a number. Type one such as 2, −0.5 or 1/3."
            self.bench.said.emit(problem, True)
            return False
        if row < len(self.order):
            self._put(int(self.order[row]), {column: typed})
        else:
            self._draft[column] = typed
            if self._draft.keys() >= set(self.value_columns):
                cells, self._draft = self._draft, {}
                self._put(None, cells)
        return True

    def _put(self, n: int | None, cells: dict[int, Any]) -> None:
        """Into row `n`, or else as a new point."""
        old, columns = self.points, dict(zip(self.value_columns, self.numbers, strict=True))
        values = usual_values(old.values, ()) if n is None else old.values[n].copy()
        for column in cells.keys() & columns.keys():
            values[columns[column]] = cells[column]
        label = min(self.tool_state.label, len(old.classes) - 1) if n is None else old.labels[n]
        name = cells.get(self.class_column or -1, old.classes[label])
        same = [known for known in old.classes if known.casefold() == name.casefold()]
        name = name if name in old.classes or len(same) != 1 else same[0]

        def edit(points: Points) -> Points:
            points = points if name in points.classes else points.with_new_class(name)
            if n is None:
                return points.added(values, points.classes.index(name))
            ids = old.ids[[n]]
            return points.moved(ids, values).relabelled(ids, points.classes.index(name))

        self.bench.edit_points(edit, "Add point" if n is None else "Type a point")

    def _text(self, row: int, column: int, exact: bool) -> str:
        if row >= len(self.order):
            typed = self._draft.get(column, "new" if column == NUMBER else "")
            return typed if isinstance(typed, str) else f"{typed:.15g}"
        n, setup = int(self.order[row]), self.setup
        if column == NUMBER:
            name = shortened(self.points.point_names.get(int(self.points.ids[n]), ""), 12)
            return f"{n + 1}{f': {name}' * bool(name)}{' ∘' * bool(setup.held[n])}"
        if column == self.class_column:
            return self.points.classes[int(self.points.labels[n])]
        if column in self.value_columns:
            k = self.value_columns.index(column)
            if np.isnan(cell := float(self.points.values[n, self.numbers[k]])):
                return "" if exact else f"({show(setup.table[n, k])})" if setup.complete[n] else "?"
            return repr(cell).removesuffix(".0") if exact else f"{cell:.11g}".replace("-", "−")
        if column not in self.result_columns:
            return ""
        if not setup.complete[n] and column == self.result_columns[0]:
            return "skipped"
        extra, id = self._columns[self.result_columns.index(column)], self.points.ids[n]
        place = int(np.searchsorted(extra.ids, id))
        if place == len(extra.ids) or extra.ids[place] != id:
            return ""
        return extra.words[int(extra.values[place])] if extra.words else show(extra.values[place])

    def _sorted(self, pin: bool) -> Ints:
        column, descending = self._sorting
        keys: Floats = np.arange(len(self.points), dtype=float)
        if column in self.value_columns:
            keys = self.points.values[:, self.numbers[self.value_columns.index(column)]]
        elif column == self.class_column:
            keys = self.points.labels.astype(float)
        elif column in self.result_columns:
            extra, keys = (
                self._columns[self.result_columns.index(column)],
                np.full(len(keys), np.nan),
            )
            keys[self.points.rows(extra.ids)] = extra.values[np.isin(extra.ids, self.points.ids)]
        order = np.argsort(-keys if descending else keys, kind="stable")
        if pin and 0 < len(self._touched) <= MOST_PINNED:
            first = np.concatenate([self.points.rows([id]) for id in self._touched])
            order = np.r_[first, order[~np.isin(order, first)]]
        return order

    def _wanted_shape(self) -> tuple[int, int]:
        return len(self.points) + 1, 1 + len(self.typed_columns) + len(self._columns)

    def _reshape(self) -> None:
        """Grows or shrinks at the far end, since a reset would close the cell being edited."""
        changes = (
            (self.beginInsertRows, self.endInsertRows, self.beginRemoveRows, self.endRemoveRows),
            (
                self.beginInsertColumns,
                self.endInsertColumns,
                self.beginRemoveColumns,
                self.endRemoveColumns,
            ),
        )
        for axis, (grow, grown, shrink, shrunk) in enumerate(changes):
            had, wanted = self._shape[axis], self._wanted_shape()[axis]
            if had != wanted:
                (grow if wanted > had else shrink)(TOP, min(had, wanted), max(had, wanted) - 1)
                self._shape = (wanted, self._shape[1]) if axis == 0 else (self._shape[0], wanted)
                (grown if wanted > had else shrunk)()
