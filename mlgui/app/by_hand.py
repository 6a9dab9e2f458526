"""Typing the model's numbers: all of them, or one weight clicked in the network."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from algorithms.core.arrays import Floats, as_numbers
from algorithms.core.errors import InputError
from algorithms.core.parameters import read_number
from algorithms.registry import find
from mlgui.document.starting_values import Block, blocks, rebuilt, settable
from mlgui.panels.commands import Command, Commands
from mlgui.panels.widgets import Text, column, scrolling
from mlgui.session.workbench import Workbench

MOST_NUMBERS = 20_000
ROW, COLUMN = 25, 100  # pixels
Ending = QAbstractItemDelegate.EndEditHint


class NumberTable(QTableWidget):
    """One block. A cell that is not retyped keeps all its digits."""

    ran_off = Signal(int)  # Tab from the last cell is +1, and Shift+Tab from the first is −1

    def __init__(self, block: Block) -> None:
        self.block = block
        long_list = block.values.ndim == 1 and block.values.size > 8
        self._values = block.values[:, None] if long_list else np.atleast_2d(block.values)
        super().__init__(*self._values.shape)
        self.setAccessibleName(block.title)
        self.setTabKeyNavigation(False)
        for (i, j), value in np.ndenumerate(self._values):
            item = QTableWidgetItem(_text(value))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            self.setItem(i, j, item)
        self.horizontalHeader().setMinimumSectionSize(COLUMN)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setVisible(self.columnCount() > 1)
        self.verticalHeader().setDefaultSectionSize(ROW)
        self.verticalHeader().setVisible(self.rowCount() > 1)
        rows = min(self.rowCount(), 9) + (self.columnCount() > 1)
        self.setFixedHeight(ROW * rows + (12 if self.columnCount() > 5 else 2))

    @property
    def last(self) -> tuple[int, int]:
        return self.rowCount() - 1, self.columnCount() - 1

    def closeEditor(self, editor: QWidget, hint: Ending) -> None:
        """Qt would wrap round, and the next numbers would overwrite those just typed."""
        at = self.currentRow(), self.currentColumn()
        onward = hint == Ending.EditNextItem and at == self.last
        if onward or (hint == Ending.EditPreviousItem and at == (0, 0)):
            super().closeEditor(editor, Ending.NoHint)
            self.ran_off.emit(1 if onward else -1)
        else:
            super().closeEditor(editor, hint)

    def typed(self) -> Floats:
        values = self._values.copy()
        for (i, j), value in np.ndenumerate(self._values):
            item = self.item(i, j)
            if item is not None and item.text() != _text(value):
                try:
                    values[i, j] = as_numbers(read_number(item.text()), "It")
                except ValueError:
                    self.setCurrentCell(i, j)
                    raise InputError(
                        f"“{item.text()[:30]}” in {self.block.title} is not a usable number. "
                        "Type one such as 2, −0.5 or 1/3."
                    ) from None
        return values


def _text(value: float) -> str:
    return f"{value:.6g}".replace("-", "−")


class ValuesDialog(QDialog):
    def __init__(self, bench: Workbench, fields: dict[str, Any], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set the model's values")
        self._bench, self._fields = bench, fields
        self.tables = [NumberTable(block) for block in blocks(fields)]
        for k, table in enumerate(self.tables):
            table.ran_off.connect(lambda way, k=k: self._go_on(k, way))
        self.sent: dict[str, Any] | None = None
        self.complaint = Text(style="warning")
        step = bench.player.step
        start = (
            f"Training goes on from these at step {step}."
            if step
            else "Training starts from these."
        )
        units = " They are in standardised units." * bench.setup.standardise
        intro = Text(f"Type exact values, as decimals or fractions. {start}{units}")
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        parts = [w for table in self.tables for w in (Text(table.block.title, "heading"), table)]
        self.page = page = scrolling(column(*parts, None, spacing=4))
        self.setLayout(column(intro, page, self.complaint, self.buttons, spacing=9, margin=12))
        wide = max(table.columnCount() for table in self.tables)
        tall = sum(table.height() + 28 for table in self.tables)
        self.resize(min(max(380, COLUMN * wide + 70), 880), min(tall + 130, 620))

    def edit(self, table: NumberTable, row: int, column: int) -> None:
        self.page.ensureWidgetVisible(table)
        table.setFocus()
        table.setCurrentCell(row, column)
        table.edit(table.currentIndex())

    def accept(self) -> None:
        self.buttons.setFocus()  # which commits the cell being typed in
        try:
            init = rebuilt(self._fields, iter([table.typed() for table in self.tables]))
        except InputError as error:
            self.complaint.say(str(error))
            return
        super().accept()
        self.sent = init
        self._bench.set_model(init)

    def _go_on(self, k: int, way: int) -> None:
        if 0 <= k + way < len(self.tables):
            table = self.tables[k + way]
            self.edit(table, *((0, 0) if way > 0 else table.last))
        elif way > 0:
            self.buttons.button(QDialogButtonBox.StandardButton.Ok).setFocus()


class ValuesEditor(QObject):
    def __init__(self, bench: Workbench, commands: Commands, parent: QWidget) -> None:
        super().__init__(parent)
        self._parent, self._bench = parent, bench
        self.dialog: ValuesDialog | None = None
        text, help = "Set the model's values…", "Type exact starting values."
        commands.add(
            [
                Command(
                    "set values",
                    "Run",
                    text,
                    self.open,
                    "V",
                    help=help,
                    enabled=self._possible,
                    apart=True,
                )
            ],
            order=30,
        )
        bench.refused.connect(self._reopen)

    def open(self) -> ValuesDialog | None:
        bench, frame = self._bench, self._bench.frame
        bench.player.pause()
        if frame is None or frame.model is None:
            bench.said.emit("There is no model to set yet. Add some points first.", True)
            return None
        fields = settable(frame.model, find(bench.setup.algorithm).starts_from)
        size = sum(block.values.size for block in blocks(fields))
        if not 0 < size <= MOST_NUMBERS:
            many = f"This model has {size:,} numbers, too many to type. Use a smaller one."
            bench.said.emit(
                many if size else "This model has no values to set yet. Step on first.", True
            )
            return None
        if self.dialog is not None:
            self.dialog.deleteLater()
        self.dialog = ValuesDialog(bench, fields, self._parent)
        self.dialog.open()
        return self.dialog

    def _reopen(self, init: object, why: str) -> None:
        """Only the worker can tell that values are impossible; they come back to be mended."""
        if self.dialog is not None and init is not None and init is self.dialog.sent:
            self.dialog.complaint.say(why)
            self.dialog.open()

    def _possible(self) -> bool:
        return bool(find(self._bench.setup.algorithm).starts_from)

    def edit_weight(self, gap: int, before: int, after: int) -> None:
        if dialog := self.open():
            table = next(t for t in dialog.tables if t.block.title == f"weights {gap + 1}")
            dialog.edit(table, before, after)
