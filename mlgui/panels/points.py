"""The Points panel: the table, with its selection linked to the canvas both ways."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from algorithms.registry import find
from mlgui.canvas.tools import ToolState
from mlgui.panels.dock import Panel
from mlgui.panels.points_model import PointsModel
from mlgui.panels.points_table import PointsTable
from mlgui.panels.widgets import Button, column, row
from mlgui.session.workbench import Workbench
from mlgui.theme import font, look

MOST_MEASURED = 16  # columns; the rest go by their headings
MOST_RANGES = 500  # Qt is too slow at a selection in more pieces, so the table then shows none


class PointsPanel(Panel):
    title = "Points"
    throttle_interval = 470

    def __init__(self, bench: Workbench, tool_state: ToolState) -> None:
        super().__init__(bench)
        self.model = PointsModel(bench, tool_state)
        self.table = PointsTable(self.model)
        self.add = Button(
            "Type a point",
            self.type_point,
            style="link",
            help="Enter exact coordinates; Tab moves on.",
        )
        self.widen = Button(
            "Add a column", bench.add_column, "table-column-plus-after", "small", "Add an input."
        )
        self.target = Button(
            "Add a target", bench.add_target, "bullseye", "small", "Add a target, and so an output."
        )
        self.heading_extra = QWidget()
        self.heading_extra.setLayout(row(None, self.add, self.widen, self.target))
        self.target.hide()
        self.setLayout(column(self.table, margin=4))
        self._mirroring = False
        self._sized: tuple[object, ...] = ()
        self._widths: list[int] = []  # the least that each column needs
        self.table.selectionModel().selectionChanged.connect(self._to_canvas)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._from_canvas)
        bench.framed.connect(self._on_frame)
        bench.changed.connect(self._on_change)
        bench.selected.connect(self._reveal)
        self.table.verticalScrollBar().valueChanged.connect(self._size_columns)
        look.changed.connect(self.stale)  # a new style sheet takes the table's font away

    def type_point(self) -> None:
        self.activateWindow()  # it may be floating
        self.table.type_point()

    def refresh(self) -> None:
        for client in self.bench.clients:
            if client.request.columns != (
                wanted := client is self.bench.client and self.isVisible()
            ):
                client.want(columns=wanted)
        self.target.setVisible(find(self.bench.setup.algorithm).several_targets)
        self._mirroring = True
        self.table.follow()
        self._mirroring = False
        self._size_columns()
        if not self.table.editing:
            self._from_canvas()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._spread_columns()

    def _on_frame(self) -> None:
        # Not left to hideEvent, which reaches a floating panel after the workbench is destroyed.
        if self.bench.client.request.columns and not self.isVisible():
            self.bench.client.want(columns=False)
        self.stale()

    def _on_change(self) -> None:
        self.refresh() if self.table.editing else self.stale()

    def _size_columns(self) -> None:
        """Wide enough for the rows in sight, and never narrower until the headings change."""
        model, header = self.model, self.table.horizontalHeader()
        columns = range(model.columnCount())
        titles = [model.headerData(c, Qt.Orientation.Horizontal) for c in columns]
        afresh = (titles, look.scale, look.theme) != self._sized
        if afresh:
            self._sized, self._widths = (titles, look.scale, look.theme), [0] * len(titles)
            self.table.setFont(font(12))
            header.setFont(font(12))
            self.table.verticalHeader().setMinimumSectionSize(10)
            self.table.verticalHeader().setDefaultSectionSize(round(22 * look.scale))
            if not self.bench.selection and not self.table.editing:
                self.table.scrollToTop()  # where each step's points will be
        measure = self.table.fontMetrics().horizontalAdvance
        top = max(0, self.table.rowAt(0))
        rows = range(top, min(top + max(8, self.table.height() // 22), model.rowCount()))
        for c, title in enumerate(titles if afresh else titles[:MOST_MEASURED]):
            texts = [
                title,
                "0000",
                *(model.data(model.index(r, c)) for r in (rows if c < MOST_MEASURED else ())),
            ]
            self._widths[c] = max(self._widths[c], min(max(map(measure, texts)) + 12, 130))
        self._spread_columns()

    def _spread_columns(self) -> None:
        room = self.table.width() - self.table.verticalScrollBar().sizeHint().width() - 2
        spare = max(0, room - sum(self._widths)) // max(1, len(self._widths))
        for c, width in enumerate(self._widths):
            self.table.horizontalHeader().resizeSection(c, width + min(spare, 60))

    def _to_canvas(self) -> None:
        if self._mirroring:
            return
        spans = self.table.selectionModel().selection()
        rows = [
            self.model.order[s.top() : s.bottom() + 1] for s in map(spans.at, range(spans.count()))
        ]
        self._mirroring = True
        self.bench.select(self.model.points.ids[np.concatenate(rows)] if rows else ())
        self._mirroring = False

    def _selected_rows(self) -> list[int]:
        ids = self.model.points.ids[self.model.order]
        rows: list[int] = np.flatnonzero(np.isin(ids, list(self.bench.selection))).tolist()
        return rows

    def _from_canvas(self) -> None:
        rows, selection = self._selected_rows(), QItemSelection()
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if rows else []
        for run in runs if len(runs) <= MOST_RANGES else []:
            last = self.model.index(int(run[-1]), self.model.columnCount() - 1)
            selection.select(self.model.index(int(run[0]), 0), last)
        self._mirroring = True
        self.table.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self._mirroring = False

    def _reveal(self) -> None:
        if not self._mirroring and not self.table.editing:
            self._from_canvas()
            if rows := self._selected_rows():
                self.table.scrollTo(self.model.index(rows[0], 0))
