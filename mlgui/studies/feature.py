"""The commands for Judge, Sweep, and Bias and variance, which are loaded when first used."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtWidgets import QBoxLayout

from mlgui.export.figure import Figure
from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import Layouts, SidePanel
from mlgui.studies.judge.feature import Judge
from mlgui.theme import look

if TYPE_CHECKING:
    from mlgui.studies.bias_variance import BiasVarianceStrip
    from mlgui.studies.sweep.dialog import SweepDialog

LOW = 800  # pixels
ROOM_BELOW = SidePanel(Qt.DockWidgetArea.BottomDockWidgetArea, when="windowed")


class Studies(QObject):
    def __init__(
        self,
        centre: Centre,
        layouts: Layouts,
        commands: Commands,
        offer_export: Callable[..., None],
    ) -> None:
        super().__init__(centre)
        self._centre, self._layouts, self._commands = centre, layouts, commands
        self._offer_export = offer_export
        self.judge = Judge(centre.bench, layouts, commands, offer_export)
        self.sweep: SweepDialog | None = None
        self.bias_variance: BiasVarianceStrip | None = None
        sweep = Command(
            "sweep",
            "Run",
            "Sweep…",
            self._open_sweep,
            help="Try many values of one or two parameters, and cross-validate each.",
        )
        resample = Command(
            "bias and variance",
            "Run",
            "Bias and variance",
            self._switch_bias_variance,
            help="Refit on resamples of the points, and draw all the fits together.",
            checked=self._strip_is_shown,
        )
        commands.add([sweep, resample], order=40)
        centre.bench.closing.connect(self._close_sweep)
        centre.bench.runs.clients_changed.connect(self._make_room)
        layouts.changed.connect(self._on_layout)
        # Queued, so that the window has its size back when presenting ends.
        layouts.changed.connect(self._make_room, Qt.ConnectionType.QueuedConnection)

    def _open_sweep(self) -> None:
        window, commands = self._centre.window(), self._commands
        if self.sweep is None:
            from mlgui.studies.sweep.dialog import SweepDialog

            self.sweep = SweepDialog(self._centre.bench, window)
            self.sweep.addActions([commands["undo"], commands["redo"]])
            board = self.sweep.board
            self._offer_export(board, "sweep", lambda: Figure.of(board.widget() or board))
            size = (QSize(680, 680) * look.scale).boundedTo(window.size() - QSize(20, 60))
            self.sweep.resize(size)
            # At the right, so that the form and much of the canvas stay in sight.
            self.sweep.move(window.mapToGlobal(QPoint(window.width() - size.width() - 8, 28)))
        self.sweep.show()
        self.sweep.raise_()
        self.sweep.activateWindow()

    def _switch_bias_variance(self) -> None:
        if self.bias_variance is None:
            from mlgui.studies.bias_variance import BiasVarianceStrip

            centre = self._centre
            self.bias_variance = BiasVarianceStrip(centre)
            self.bias_variance.switched.connect(self._commands.refresh)
            self.bias_variance.switched.connect(self._make_room)
            layout = centre.layout()
            assert isinstance(layout, QBoxLayout)
            layout.insertWidget(layout.indexOf(centre.transport), self.bias_variance)
        strip = self.bias_variance
        strip.turn_on() if strip.isHidden() else strip.turn_off()

    def _strip_is_shown(self) -> bool:
        return self.bias_variance is not None and not self.bias_variance.isHidden()

    def _make_room(self) -> None:
        """In a low window, two canvases over the strip need the room of the panels beneath."""
        if not self._strip_is_shown() or len(self._centre.bench.clients) == 1:
            self._layouts.release(ROOM_BELOW)
        elif self._centre.window().height() < LOW:
            self._layouts.hold(ROOM_BELOW)

    def _on_layout(self) -> None:
        if not self._layouts.canvas_on_show:  # which is what the sweep is about
            self._close_sweep()

    def _close_sweep(self) -> None:
        if self.sweep is not None:
            self.sweep.close()
