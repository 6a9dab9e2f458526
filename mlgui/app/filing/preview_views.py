"""The preview's views: the first rows of the table, and the points that they give."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QLabel,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from algorithms.core.marks import Dots
from algorithms.core.wording import count
from algorithms.registry import first_for
from mlgui.canvas.navigation import fitting
from mlgui.canvas.plot import MarkPlot
from mlgui.canvas.symbols import class_icon
from mlgui.document.axes import COMPONENTS, CanvasView
from mlgui.document.experiment import Setup
from mlgui.panels.widgets import Text, column, describe, row
from mlgui.tables.preview import Preview
from mlgui.theme import look

MOST_SKETCHED = 1500
Align = Qt.AlignmentFlag


class FirstRows(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        describe(self, "The first rows", "The first rows, numbered as in the file.")
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        for corner in self.findChildren(QAbstractButton):
            corner.setAccessibleName("Row numbers")
        self.setStyleSheet("QTableCornerButton::section, QTableView::corner { border: none; }")
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.verticalHeader().setDefaultAlignment(Align.AlignRight | Align.AlignVCenter)

    def show_preview(self, preview: Preview) -> None:
        choices, shown = preview.choices, [excerpt for excerpt in preview.columns if excerpt.cells]
        roles = dict.fromkeys(preview.inputs, "input")
        roles[choices.answer or 0] = "target" if choices.task == "regress" else "label"
        self.clear()
        self.setRowCount(len(preview.places))
        self.setColumnCount(len(shown))
        self.setVerticalHeaderLabels([f"{place} " for place in preview.places])
        for k, excerpt in enumerate(shown):
            role = roles.get(excerpt.position)
            side = (
                Align.AlignRight if excerpt.numeric else Align.AlignHCenter
            ) | Align.AlignVCenter
            heading = QTableWidgetItem(f"{role or ''}\n{excerpt.title[:30]}")
            heading.setTextAlignment(side)
            self.setHorizontalHeaderItem(k, heading)
            for n, text in enumerate(excerpt.cells):
                item = QTableWidgetItem(text)
                item.setTextAlignment(side)
                if role:
                    item.setBackground(QColor(look.theme.accent_wash))
                else:
                    item.setForeground(QColor(look.theme.quiet))
                self.setItem(n, k, item)
        self.resizeColumnsToContents()
        for k in range(len(shown)):
            self.setColumnWidth(k, min(self.columnWidth(k) + 24, 220))


class ClassKey(QWidget):
    """Each class's symbol, name and size."""

    def __init__(self) -> None:
        super().__init__()
        self.setLayout(column(spacing=2))
        self._rows: list[tuple[QLabel, Text]] = []

    def show_preview(self, preview: Preview) -> None:
        points, layout = preview.points, self.layout()
        assert isinstance(layout, QBoxLayout)
        labelled = (
            points is not None
            and bool(preview.choices.answer)
            and preview.choices.task != "regress"
        )
        sizes = np.zeros(0, int)
        if points is not None and labelled:
            sizes = np.bincount(points.labels[Setup(points, first_for("cluster"), {}).complete])
        for k in range(len(self._rows), len(sizes)):
            symbol, text = QLabel(), Text(wrap=False)
            symbol.setPixmap(class_icon(k).pixmap(13))
            layout.addLayout(row(symbol, text, None))
            self._rows.append((symbol, text))
        for k, (symbol, text) in enumerate(self._rows):
            size = sizes[k] if k < len(sizes) else 0
            text.say(f"{points.classes[k][:28]}: {count(size, 'point')}" if points and size else "")
            symbol.setVisible(bool(size))


class PreviewPlot(MarkPlot):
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
        setup = Setup(points, first_for(preview.choices.task or "cluster"), {})
        some = np.random.default_rng(0).permutation(np.flatnonzero(setup.complete))[:MOST_SKETCHED]
        setup = replace(setup, points=points.erased(np.setdiff1d(points.ids, points.ids[some])))
        shown = CanvasView.of(setup)
        xy, labels = shown.xy, setup.points.labels
        self.set_marks(
            tuple(Dots(xy[labels == k], "class", 6.0, role=k) for k in np.unique(labels).tolist())
        )
        names: tuple[str, ...] = shown.names
        if len(some) == MOST_SKETCHED:  # a sample's shares of the variance are not the table's
            keys = zip(shown.axes.keys, names, strict=True)
            names = tuple(COMPONENTS.get(str(key), name) for key, name in keys)
        self.set_labels(*names)
        self.set_box(fitting(xy))
