"""A dock that takes the place of those on one side of the window for a while."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow

from mlgui.panels.dock import Dock, Panel
from mlgui.theme import look

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class StandIn(Dock):
    discreet = False  # closing it is the way back

    def __init__(
        self, panel: Panel, window: QMainWindow, side: Qt.DockWidgetArea, width: int
    ) -> None:
        super().__init__(panel)
        self._window, self._side, self._width = window, side, width
        self._displaced: dict[Dock, tuple[int, int]] = {}  # with their widths and heights
        window.addDockWidget(side, self)

    def stand_in(self, others: Iterable[Dock]) -> None:
        """Once the user has moved it elsewhere, it displaces nothing."""
        if self._on_side(self):
            shown = (dock for dock in others if self._on_side(dock) and not dock.isHidden())
            self._displaced |= {dock: (dock.width(), dock.height()) for dock in shown}
            for dock in self._displaced:
                dock.hide()
        self.show()
        self._window.resizeDocks([self], [round(self._width * look.scale)], ACROSS)

    def stand_down(self) -> None:
        self.hide()
        sizes, self._displaced = self._displaced, {}
        for dock in sizes:
            dock.show()
        for k, way in enumerate((ACROSS, DOWN) if sizes else ()):
            self._window.resizeDocks(list(sizes), [size[k] for size in sizes.values()], way)

    def _on_side(self, dock: Dock) -> bool:
        return self._window.dockWidgetArea(dock) == self._side and not dock.isFloating()
