"""The tiles of a sweep, laid out under their parameters' values."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from algorithms.core.parameters import Choice, Parameter, Real
from algorithms.core.wording import show
from algorithms.registry import find
from mlgui.panels.widgets import Text
from mlgui.session.sweep import SweepPlan
from mlgui.studies.sweep.tile import Tile, thinned

Key = Qt.Key


def caption(parameter: Parameter, value: Any) -> str:
    if isinstance(parameter, Choice) and value in parameter.options:
        return parameter.options[value]
    text = parameter.text(value)
    if isinstance(parameter, Real) and ("e" in text or text == "inf"):
        text = show(value, 6)
    return f"{parameter.symbol or parameter.label} = {text}"


class TileGrid(QScrollArea):
    """Tab reaches it once, the arrow keys move about it, and Enter or Space picks a tile."""

    picked = Signal(int)
    noticed = Signal(object)  # the tile under the pointer or in focus; None when it leaves

    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._columns = 1
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Results")

    def lay_out(self, plan: SweepPlan | None) -> None:
        page, layout = QWidget(), QGridLayout()
        page.setObjectName("page")
        page.setLayout(layout)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        self.tiles = []
        if plan is not None:
            self._fill(layout, plan)
        if (old := self.takeWidget()) is not None:
            old.deleteLater()
        self.setWidget(page)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, Tile) and watched in self.tiles:
            if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
                return self._on_key(self.tiles.index(watched), Key(event.key()))
            if event.type() == QEvent.Type.FocusIn:
                self._tab_to(watched)
                self.ensureWidgetVisible(watched, 0, 0)
            if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn):
                self.noticed.emit(watched)
            elif event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
                self.noticed.emit(None)
        return super().eventFilter(watched, event)

    def _fill(self, layout: QGridLayout, plan: SweepPlan) -> None:
        parameters = find(plan.setup.algorithm).parameters()
        headings = [[caption(parameters[n], v) for v in values] for n, values in plan.grid.items()]
        shown = thinned(plan.shown)
        for k, cell in enumerate(plan.cells):
            name = ", ".join(caption(parameters[n], value) for n, value in reversed(cell.items()))
            tile = Tile(name, plan.shown, shown)
            tile.clicked.connect(lambda _=False, k=k: self.picked.emit(k))
            tile.installEventFilter(self)
            self.tiles.append(tile)
        if len(headings) == 2:
            self._columns = len(headings[1])
            for row, text in enumerate(headings[0], 1):
                layout.addWidget(_heading(text, Qt.AlignmentFlag.AlignRight), row, 0)
            for place, text in enumerate(headings[1], 1):
                layout.addWidget(_heading(text), 0, place)
        else:
            self._columns = 2 if len(self.tiles) <= 4 else 3 if len(self.tiles) <= 9 else 4
        for k, tile in enumerate(self.tiles):
            row, place = divmod(k, self._columns)
            if len(headings) == 1:
                row *= 2
                layout.addWidget(_heading(headings[0][k]), row, place + 1)
            layout.addWidget(tile, row + 1, place + 1)
            layout.setRowStretch(row + 1, 100)
            layout.setColumnStretch(place + 1, 1)
        layout.setRowStretch(layout.rowCount(), 1)
        self._tab_to(self.tiles[0])

    def _tab_to(self, chosen: Tile) -> None:
        for tile in self.tiles:
            policy = Qt.FocusPolicy.StrongFocus if tile is chosen else Qt.FocusPolicy.ClickFocus
            tile.setFocusPolicy(policy)

    def _on_key(self, at: int, key: Qt.Key) -> bool:
        across = self._columns
        moves = {Key.Key_Left: -1, Key.Key_Right: 1, Key.Key_Up: -across, Key.Key_Down: across}
        if key in moves:
            if 0 <= at + moves[key] < len(self.tiles):
                self.tiles[at + moves[key]].setFocus()
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.picked.emit(at)
        else:
            return False
        return True


def _heading(text: str, side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter) -> Text:
    heading = Text(text, "quiet", wrap=len(text) > 12)
    heading.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    return heading
