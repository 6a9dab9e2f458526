"""The keys of the points table: which are its own, and where typing goes next."""

import re

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from mlgui.panels.points_model import NUMBER, Index, PointsModel
from mlgui.panels.widgets import ARROW_KEYS, TextField

EXPONENT = re.compile(r"(?<=\d)(×10\S+|e[−+]?\d+)$")
PADDING = 8  # pixels of a cell that Qt keeps free of text, and a little more
Move = QAbstractItemView.CursorAction
Ending = QAbstractItemDelegate.EndEditHint
BY_TAB = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
ORDERS = {Qt.Key.Key_Up: Qt.SortOrder.AscendingOrder, Qt.Key.Key_Down: Qt.SortOrder.DescendingOrder}


class CellEditor(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = TextField(parent)
        field.setStyleSheet("padding: 0")
        field.setMinimumWidth(field.fontMetrics().horizontalAdvance("0" * 9))
        return field

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """A number that does not fit shows its whole exponent or none: a part would be false."""
        super().initStyleOption(option, index)
        if (found := EXPONENT.search(option.text)) and option.rect.isValid():
            room, measure = option.rect.width() - PADDING, option.fontMetrics.horizontalAdvance
            texts = option.text, f"…{found[0]}", f"…{found[0].removeprefix('×10')}"
            option.text = next((text for text in texts if measure(text) <= room), "…")


class PointsTable(QTableView):
    _browsing = False  # reached by the Tab key, so that the arrows are needed here
    _adding = False  # new points are being typed, one after another

    def __init__(self, points: PointsModel) -> None:
        super().__init__()
        self.points = points
        self.setModel(points)
        self.setItemDelegate(CellEditor(self))
        self.setAccessibleName("Points")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)  # Tab goes from cell to cell only while typing
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        # With the table's own selection, the header would ask every row whether it is selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(points, self))
        self.horizontalHeader().setMinimumSectionSize(24)
        self.horizontalHeader().setSortIndicator(NUMBER, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.horizontalHeader().setSortIndicatorShown(False)

    @property
    def editing(self) -> bool:
        return self.state() == self.State.EditingState

    def type_point(self) -> None:
        self._browsing = False
        self.setFocus()
        self.setCurrentIndex(
            self.points.index(self.points.rowCount() - 1, self.points.next_to_type())
        )
        self.edit(self.currentIndex())

    def follow(self) -> None:
        """When the rows change places, the cursor stays with its point."""
        model, now = self.points, self.currentIndex()
        on_point = 0 <= now.row() < len(model.order)
        id = model.points.ids[model.order[now.row()]] if on_point else -1
        model.follow(self.editing)
        rows = np.flatnonzero(model.points.ids[model.order] == id)
        if len(rows) and rows[0] != now.row():
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(
                model.index(int(rows[0]), min(now.column(), model.columnCount() - 1)),
                QItemSelectionModel.SelectionFlag.NoUpdate,
            )
            self.setAutoScroll(True)

    def commitData(self, editor: QWidget) -> None:
        self._adding |= self.currentIndex().row() == self.points.rowCount() - 1
        super().commitData(editor)

    def closeEditor(self, editor: QWidget, hint: Ending) -> None:
        """While points are being added, Enter goes on to the next, and Escape stops."""
        super().closeEditor(editor, hint)
        if hint == Ending.SubmitModelCache and self._adding:
            last = self.points.rowCount() - 1
            self.setCurrentIndex(self.points.index(last, self.points.next_to_type()))
        elif hint == Ending.RevertModelCache:
            self._stop_typing()
        self._adding &= hint in (Ending.EditNextItem, Ending.EditPreviousItem)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._browsing = False
            self._stop_typing()
        elif event.key() in ORDERS and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.sortByColumn(
                max(self.currentIndex().column(), NUMBER), ORDERS[Qt.Key(event.key())]
            )
        else:
            super().keyPressEvent(event)

    def _stop_typing(self) -> None:
        if self.points.drafting:
            self.points.drop_draft()
        if not self._browsing:
            self.clearFocus()  # so that letters pick tools again

    def event(self, event: QEvent) -> bool:
        """Typing starts to edit a cell here, instead of picking a tool or a class."""
        if event.type() == QEvent.Type.FocusIn and isinstance(event, QFocusEvent):
            if event.reason() in (*BY_TAB, Qt.FocusReason.MouseFocusReason):
                self._browsing = event.reason() in BY_TAB
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            typing = event.text().strip().isprintable() and event.text().strip()
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            moving = event.key() in ARROW_KEYS and self._browsing
            if plain and (typing or moving or event.key() == Qt.Key.Key_F2):
                event.accept()
                return True
        return super().event(event)

    def moveCursor(self, action: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab runs along the cells that can be typed in, then on to the next point."""
        now, typed = self.currentIndex(), self.points.typed_columns
        if action == Move.MoveNext and now.column() in typed[:-1]:
            return self.points.index(now.row(), typed[typed.index(now.column()) + 1])
        if action == Move.MoveNext and now.column() > NUMBER:
            return self.points.index(min(now.row() + 1, self.points.rowCount() - 1), typed[0])
        return super().moveCursor(action, modifiers)
