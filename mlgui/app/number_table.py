"""A small table of a model's numbers, to type over."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from algorithms.core.arrays import Floats, as_numbers
from algorithms.core.errors import InputError
from algorithms.core.parameters import read_number
from algorithms.core.value_tables import ValueTable
from algorithms.core.wording import shortened
from mlgui.theme import look

ROW, COLUMN = 25, 100  # pixels
Ending = QAbstractItemDelegate.EndEditHint


class NumberTable(QTableWidget):
    """A cell that is not retyped keeps all its digits."""

    ran_off = Signal(int)  # Tab from the last cell is +1, and Shift+Tab from the first is −1

    def __init__(self, block: ValueTable) -> None:
        self.block = block
        super().__init__(*block.values.shape)
        self.setAccessibleName(block.title)
        self.setTabKeyNavigation(False)
        for (i, j), value in np.ndenumerate(block.values):
            item = QTableWidgetItem(_text(value))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            self.setItem(i, j, item)
        self.setHorizontalHeaderLabels([shortened(name, 28) for name in block.across])
        self.setVerticalHeaderLabels([shortened(name, 28) for name in block.down])
        across, down = self.horizontalHeader(), self.verticalHeader()
        row_height, least = round(ROW * look.scale), round(COLUMN * look.scale)
        widest = max(map(across.sectionSizeHint, range(min(self.columnCount(), 30))))
        across.setMinimumSectionSize(max(least, widest))
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        across.setFixedHeight(row_height)
        across.setVisible(any(block.across))
        down.setDefaultSectionSize(row_height)
        down.setVisible(any(block.down))
        names = any(block.down) * round(130 * look.scale)
        self.wanted_width = across.minimumSectionSize() * self.columnCount() + names
        rows = min(self.rowCount(), 9) + any(block.across)
        self.setFixedHeight(row_height * rows + (12 if self.columnCount() > 5 else 2))

    @property
    def last(self) -> tuple[int, int]:
        return self.rowCount() - 1, self.columnCount() - 1

    def closeEditor(self, editor: QWidget, hint: Ending) -> None:
        """Qt would wrap round, and the next numbers would overwrite those just typed."""
        at = self.currentRow(), self.currentColumn()
        onward = hint == Ending.EditNextItem and at == self.last
        if onward or (hint == Ending.EditPreviousItem and at == (0, 0)):
            super().closeEditor(editor, Ending.NoHint)
            self.clearSelection()  # only the cell being typed in is marked
            self.ran_off.emit(1 if onward else -1)
        else:
            super().closeEditor(editor, hint)

    def typed(self) -> Floats:
        values = self.block.values.copy()
        for (i, j), value in np.ndenumerate(self.block.values):
            item = self.item(i, j)
            if item is not None and item.text() != _text(value):
                try:
                    values[i, j] = as_numbers(read_number(item.text()), "It")
                except ValueError:
                    self.setCurrentCell(i, j)
                    raise InputError(
                        f"“{item.text()[:30]}” under {self.block.title} is not a usable number. "
                        "Type one such as 2, −0.5 or 1/3."
                    ) from None
        return values


def _text(value: float) -> str:
    return f"{value:.6g}".replace("-", "−")
