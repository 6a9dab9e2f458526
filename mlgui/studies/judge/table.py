"""A small table of words and figures, which shows all its rows and can be copied."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QBrush, QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableWidget, QTableWidgetItem

from mlgui.panels.widgets import describe, keep_keys, tip
from mlgui.studies.scores import score_colour
from mlgui.theme import font

Align, Key = Qt.AlignmentFlag, Qt.Key


class Row(NamedTuple):
    cells: Sequence[str]
    help: str = ""
    ticked: bool | None = None  # None for no box
    bold: bool = False
    standing: tuple[int, float] | None = None  # a cell to colour, and how good it is from 0 to 1


class FigureTable(QTableWidget):
    toggled = Signal(int)  # a row's box
    chosen = Signal(int)  # a row, by a double click or Enter

    def __init__(self, name: str) -> None:
        super().__init__()
        describe(self, name)
        self.setToolTip("")
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setMinimumSectionSize(8)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setDefaultAlignment(Align.AlignRight | Align.AlignVCenter)
        keep_keys(self, Key.Key_Space, Key.Key_Left, Key.Key_Right)
        self._texts: list[Sequence[str]] = []
        self.itemChanged.connect(self.setCurrentItem)
        self.itemChanged.connect(lambda item: self.toggled.emit(item.row()))
        self.cellDoubleClicked.connect(lambda row, _: self.chosen.emit(row))

    def show_rows(self, headings: Sequence[str], rows: Sequence[Row]) -> None:
        self._texts = [headings, *(row.cells for row in rows)]
        self.blockSignals(True)
        self.setRowCount(len(rows))
        self.setColumnCount(len(headings))
        self.setHorizontalHeaderLabels(headings)
        if first := self.horizontalHeaderItem(0):
            first.setTextAlignment(Align.AlignLeft | Align.AlignVCenter)
        for i, row in enumerate(rows):
            for j in range(len(headings)):
                self._fill(i, j, row)
        self.blockSignals(False)
        metrics, header = QFontMetrics(font(12, bold=True)), self.horizontalHeader()
        header.setFont(font(12))
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for j, texts in list(enumerate(zip(*self._texts, strict=True)))[1:]:
            header.resizeSection(j, max(map(metrics.horizontalAdvance, texts)) + 12)
        line = metrics.height() + 4
        header.setFixedHeight(line)
        self.verticalHeader().setDefaultSectionSize(line)
        self.setFixedHeight(line * (len(rows) + 1) + 2)

    def text(self) -> str:
        """With tabs between the cells, as a spreadsheet takes it."""
        return "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in self._texts)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(self.text())
        elif event.key() in (Key.Key_Return, Key.Key_Enter) and self.currentRow() >= 0:
            self.chosen.emit(self.currentRow())
        else:
            super().keyPressEvent(event)

    def _fill(self, i: int, j: int, row: Row) -> None:
        if (item := self.item(i, j)) is None:
            self.setItem(i, j, item := QTableWidgetItem())
        item.setText(row.cells[j])
        item.setToolTip(tip(row.help))
        item.setFont(font(12, row.bold))
        item.setTextAlignment((Align.AlignRight if j else Align.AlignLeft) | Align.AlignVCenter)
        if j == 0 and row.ticked is not None:
            item.setCheckState(Qt.CheckState.Checked if row.ticked else Qt.CheckState.Unchecked)
        if row.standing is not None and row.standing[0] == j:
            item.setBackground(score_colour(row.standing[1]))
        else:
            item.setBackground(QBrush())
