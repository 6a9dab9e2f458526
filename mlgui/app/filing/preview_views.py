"""The preview's two views: the first rows of the table, and the points that they give."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from algorithms.core.marks import Dots
from mlgui.canvas.navigation import fitting
from mlgui.canvas.plot import MarkPlot
from mlgui.files.preview import Preview
from mlgui.panels.widgets import describe
from mlgui.theme import look

MOST_SKETCHED = 1500
Align = Qt.AlignmentFlag


class Cells(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        describe(self, "The first rows", "The first rows, numbered as in the file.")
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setStyleSheet("QTableCornerButton::section, QTableView::corner { border: none; }")
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.verticalHeader().setDefaultAlignment(Align.AlignRight | Align.AlignVCenter)

    def show_preview(self, preview: Preview) -> None:
        choices, shown = preview.choices, [column for column in preview.columns if column.cells]
        roles = {} if choices.components else {choices.x: "x axis", choices.y: "y axis"}
        roles[choices.label] = "label"
        self.clear()
        self.setRowCount(len(preview.places))
        self.setColumnCount(len(shown))
        self.setVerticalHeaderLabels([f"{place} " for place in preview.places])
        for k, column in enumerate(shown):
            role = roles.get(column.position)
            side = (Align.AlignRight if column.numeric else Align.AlignHCenter) | Align.AlignVCenter
            heading = QTableWidgetItem(f"{role or ''}\n{column.title[:30]}")
            heading.setTextAlignment(side)
            self.setHorizontalHeaderItem(k, heading)
            for n, text in enumerate(column.cells):
                item = QTableWidgetItem(text)
                item.setTextAlignment(side)
                if role:
                    item.setBackground(QColor(look.theme.accent_wash))
                elif not (choices.components and column.numeric):
                    item.setForeground(QColor(look.theme.quiet))
                self.setItem(n, k, item)
        self.resizeColumnsToContents()
        for k in range(len(shown)):
            self.setColumnWidth(k, min(self.columnWidth(k) + 24, 220))


class Sketch(MarkPlot):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The points as they will be drawn")
        self.setMinimumSize(240, 180)
        self.hide()

    def show_preview(self, preview: Preview) -> None:
        points = preview.points
        self.setVisible(points is not None)
        if points is None:
            return
        some = np.random.default_rng(0).permutation(len(points))[:MOST_SKETCHED]
        xy, labels = points.xy[some], points.labels[some]
        self.set_marks(
            tuple(Dots(xy[labels == k], "class", 6.0, ink=k) for k in np.unique(labels).tolist())
        )
        self.set_labels(*points.axes)
        self.set_box(fitting(points.xy))
