"""The commands for Sweep and for Bias and variance, which are loaded when first used."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QDockWidget

from mlgui.app.commands import Command
from mlgui.theme import look

if TYPE_CHECKING:
    from mlgui.app.spread import SpreadStrip
    from mlgui.app.window import Window
    from mlgui.panels.sweep.dialog import SweepDialog

LOW = 800  # pixels


class Studies(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.sweep: SweepDialog | None = None
        self.spread: SpreadStrip | None = None
        self._lenders: list[QDockWidget] | None = None  # the panels that gave up their room
        window.commands.add(
            [
                Command(
                    "sweep",
                    "Run",
                    "Sweep…",
                    self._open_sweep,
                    help="Try many values of one or two parameters, and cross-validate each.",
                    apart=True,
                ),
                Command(
                    "bias and variance",
                    "Run",
                    "Bias and variance",
                    self._switch_spread,
                    help="Refit on resamples of the points, and draw all the fits together.",
                    checked=lambda: self.spread is not None and not self.spread.isHidden(),
                ),
            ]
        )
        window.closing.connect(self._close)
        window.bench.runs.lanes_changed.connect(self._make_room)
        look.changed.connect(self._make_room, Qt.ConnectionType.QueuedConnection)  # presenting ends
        window.labs.changed.connect(self._close_sweep)  # a lab hides the canvas that it is about

    def _open_sweep(self) -> None:
        window = self._window
        if self.sweep is None:
            from mlgui.export.figure import Figure
            from mlgui.panels.sweep.dialog import SweepDialog

            self.sweep = SweepDialog(window.bench, window)
            self.sweep.addActions([window.commands["undo"], window.commands["redo"]])
            board = self.sweep.board
            window.exports.offer(board, "sweep", lambda: Figure.of(board.widget() or board))
            size = (QSize(680, 680) * look.scale).boundedTo(window.size() - QSize(20, 60))
            self.sweep.resize(size)
            # At the right, so that the form and much of the canvas stay in sight.
            self.sweep.move(window.mapToGlobal(QPoint(window.width() - size.width() - 8, 28)))
        self.sweep.show()
        self.sweep.raise_()
        self.sweep.activateWindow()

    def _switch_spread(self) -> None:
        if self.spread is None:
            from mlgui.app.spread import SpreadStrip

            centre = self._window.centre
            self.spread = SpreadStrip(centre)
            self.spread.switched.connect(self._window.commands.refresh)
            self.spread.switched.connect(self._make_room)
            layout = centre.layout()
            assert isinstance(layout, QBoxLayout)
            layout.insertWidget(layout.indexOf(centre.transport), self.spread)
        self.spread.turn_on() if self.spread.isHidden() else self.spread.turn_off()

    def _make_room(self) -> None:
        """In a low window, two canvases over the strip need the room of the panels beneath."""
        window = self._window
        if self.spread is None or window.appearance.presenting:
            return
        if self.spread.isHidden() or len(window.bench.lanes) == 1:
            self.give_room_back()
        elif self._lenders is None and window.height() < LOW:
            self._lenders = [
                dock
                for dock in window.docks.values()
                if window.dockWidgetArea(dock) == Qt.DockWidgetArea.BottomDockWidgetArea
                and dock.isVisible()
                and not dock.isFloating()
            ]
            for dock in self._lenders:
                dock.hide()

    def give_room_back(self) -> None:
        lenders, self._lenders = self._lenders or [], None
        for dock in lenders:
            dock.show()

    def _close_sweep(self) -> None:
        if self.sweep is not None:
            self.sweep.close()

    def _close(self) -> None:
        self._close_sweep()
        if self.spread is not None:
            self.spread.link.close()
