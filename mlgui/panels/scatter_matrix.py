"""Every pair of columns as a small plot. Picking one puts it on the canvas."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QDialog, QGridLayout, QSizePolicy, QWidget

from algorithms.core.wording import shortened
from mlgui.canvas import navigation
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.point_layer import paint_points
from mlgui.document.axes import CanvasView
from mlgui.panels.widgets import Chooser, Text, column, describe, row
from mlgui.session.workbench import Workbench
from mlgui.theme import look

SIDE = 7  # columns each way, on one page
MOST_POINTS = 300


class PairPlot(QAbstractButton):
    def __init__(self, shown: CanvasView, current: bool) -> None:
        super().__init__()
        self.shown, self._current = shown, current
        describe(self, "{1} against {0}".format(*shown.names))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(44, 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, rect = look.theme, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        lit = self._current or self.hasFocus() or self.underMouse()
        with QPainter(self) as painter, np.errstate(all="ignore"):
            painter.fillRect(rect, QColor(theme.paper))
            plot = PlotPainter(navigation.fitting(self.shown.xy), rect, painter)
            paint_points(plot, self.shown, size=3 if rect.height() < 110 else 5)
            painter.setPen(QPen(QColor(theme.accent if lit else theme.faint), 1 + lit))
            painter.drawRect(rect)


class ScatterMatrixDialog(QDialog):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Scatter matrix")
        self.bench, setup = bench, bench.setup
        erased = np.random.default_rng(0).permutation(setup.points.ids)[MOST_POINTS:]
        self._setup = replace(setup, points=setup.points.erased(erased))
        self._columns = setup.columns[: setup.p], setup.columns  # across, and up
        # It opens on the page that has the canvas's own pair.
        self._first = [
            own.index(key) // SIDE * SIDE if isinstance(key, int) and key in own else 0
            for own, key in zip(self._columns, bench.view.axes.keys, strict=True)
        ]
        self.plots: dict[tuple[int, int], PairPlot] = {}
        self.pages = []
        for way, name in enumerate(("Columns across", "Columns up")):
            chooser = Chooser(name, partial(self._turn, way))
            names = [shortened(setup.column_names[k], 20) for k in self._columns[way]]
            last = {k: names[k : k + SIDE][-1] for k in range(0, len(names), SIDE)}
            chooser.offer({k: f"{name}: {names[k]} to {last[k]}" for k in last}, self._first[way])
            chooser.setVisible(len(setup.columns) > SIDE)
            self.pages.append(chooser)
        sample = f" They show {MOST_POINTS} of the points." * bool(len(erased))
        self._page = QWidget()
        self._layout = column(
            Text(f"Click a plot to put its two columns on the canvas.{sample}", "quiet"),
            row(*self.pages),
            self._page,
            margin=10,
        )
        self.setLayout(self._layout)
        self.resize((QSize(820, 700) * look.scale).boundedTo(parent.size() - QSize(40, 60)))
        self._lay_out()

    def _turn(self, way: int, first: int) -> None:
        self._first[way] = first
        self._lay_out()

    def _lay_out(self) -> None:
        across, up = (own[k : k + SIDE] for own, k in zip(self._columns, self._first, strict=True))
        page, grid = QWidget(), QGridLayout()
        page.setLayout(grid)
        grid.setSpacing(2)
        self.plots = {}

        def name(k: int, side: Qt.AlignmentFlag) -> Text:
            text = Text(shortened(self._setup.column_names[k], 24), "small")
            text.setAlignment(side)
            return text

        for i, y in enumerate(up):
            grid.addWidget(name(y, Qt.AlignmentFlag.AlignCenter), i, 0)
            grid.setRowStretch(i, 1)
            for j, x in enumerate(across, 1):
                if x != y:
                    shown = CanvasView.of(self._setup, (x, y))
                    plot = self.plots[x, y] = PairPlot(shown, self.bench.view.axes.keys == (x, y))
                    plot.clicked.connect(partial(self._pick, x, y))
                    grid.addWidget(plot, i, j)
        for j, x in enumerate(across, 1):
            grid.addWidget(name(x, Qt.AlignmentFlag.AlignHCenter), len(up), j)
            grid.setColumnStretch(j, 1)
        self._layout.replaceWidget(self._page, page)
        self._layout.setStretchFactor(page, 1)
        self._page.deleteLater()
        self._page = page

    def _pick(self, x: int, y: int, _checked: bool = False) -> None:
        self.accept()
        self.bench.set_axes((x, y))
