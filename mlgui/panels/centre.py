"""The middle of the window: one canvas, or two with linked views, over the transport."""

from functools import cached_property

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QWidget

from algorithms.core.marks import Box
from mlgui.canvas.canvas import Canvas
from mlgui.canvas.legend import Legend, merged
from mlgui.canvas.tools import ToolState
from mlgui.document.experiment import Setup
from mlgui.panels.axes_bar import AxesBar, has_choices
from mlgui.panels.model_line import ModelLine
from mlgui.panels.pane import Pane
from mlgui.panels.scoreboard import ScoreColumn
from mlgui.panels.transport import Transport
from mlgui.panels.widgets import Text, column, row
from mlgui.session.throttle import Throttle
from mlgui.session.workbench import Workbench

LEGEND_ROWS = 2  # at least, so that the entries of most steps come and go without moving the plot


class Centre(QFrame):
    hovered = Signal(object, object)  # the canvas, and a place on it or None

    def __init__(self, bench: Workbench, tool_state: ToolState) -> None:
        super().__init__()
        self.setObjectName("card")
        self.bench, self.tool_state = bench, tool_state
        self.panes: list[Pane] = []
        self.animated = True
        self.transport = Transport(bench)
        self.notice = Text(style="alert")  # unlike a banner, it stays for as long as it is true
        self._row = row(spacing=8)
        self.legend = Legend(sizes_itself=False)  # of both sides, in a comparison
        self.legend.need_changed.connect(self._match_legends)
        self.canvases = QFrame()
        self.canvases.setObjectName("card")
        self._plots = column(self._row, self.legend, spacing=2)
        self._plots.setStretch(0, 1)
        self.canvases.setLayout(self._plots)
        self.scores = ScoreColumn()
        self._presented, self._simple, self._with_run = False, False, True
        self._large = column(self.canvases, spacing=0)  # or a panel that has taken their place
        self._middle = middle = row(self._large, self.scores, spacing=2)
        middle.setStretch(0, 1)
        self.model_line = ModelLine(bench)
        self._column = column(
            middle, self.model_line, self.notice, self.transport, spacing=2, margin=6
        )
        self._column.setStretch(0, 1)
        self.setLayout(self._column)
        pace = Throttle(self._show_scores, bench.player, 200, self)
        bench.framed.connect(pace.ask)
        bench.changed.connect(pace.ask)
        self.fitted = True  # until the user moves the view or a point, it follows the window's size
        self._showing_all = True
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self._keep_views)
        self._after_drag = QTimer(self, singleShot=True, interval=200)
        self._after_drag.timeout.connect(self._match_legends)
        self._known = bench.setup
        bench.runs.clients_changed.connect(self._match_clients)
        bench.replaced.connect(self.fit)
        bench.turned.connect(self.fit)
        bench.said.connect(self.say)
        bench.edited.connect(self._on_edit)
        bench.changed.connect(self._offer_axes)
        bench.framed.connect(self._offer_axes)
        self._offer_axes()
        self._match_clients()

    @cached_property
    def axes_bar(self) -> AxesBar:
        bar = AxesBar(self.bench, self.tool_state)
        self._plots.insertWidget(0, bar)
        bar.refresh()
        return bar

    @property
    def pane(self) -> Pane:
        return self.panes[self.bench.focus]

    @property
    def canvas(self) -> Canvas:
        return self.pane.canvas

    @property
    def shows_all(self) -> bool:
        """Whether every point is in view."""
        return self._showing_all

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.canvas.setFocus()  # as a focus proxy, it would be a second stop for Tab

    def add_on_top(self, widget: QWidget) -> None:
        self._column.insertWidget(0, widget)

    def add_above(self, widget: QWidget) -> None:
        """Next to the canvas."""
        self._column.insertWidget(self._column.indexOf(self._middle), widget)

    def add_below(self, widget: QWidget) -> None:
        """Between the canvas and the transport."""
        self._column.insertWidget(self._column.indexOf(self.transport), widget)

    def show_large(self, body: QWidget, heading: QWidget | None = None) -> None:
        """Whatever was there has already been given another parent."""
        if heading is not None:
            self._large.addWidget(heading)
            heading.show()
        self._large.addWidget(body, 1)
        body.show()

    def set_simple(self, simple: bool) -> None:
        self._simple = simple
        self.transport.set_simple(simple)
        self.model_line.setVisible(self._with_run and not simple)

    def set_presented(self, presented: bool, with_run: bool) -> None:
        """When presented, the scores are in a headline."""
        self.fitted |= self._showing_all and presented != self._presented
        self._presented = presented
        self._with_run = with_run
        self.transport.for_run.setVisible(with_run)
        self.model_line.setVisible(with_run and not self._simple)
        self._show_scores()
        self._match_legends()

    def say(self, text: str, warning: bool = False) -> None:
        self.pane.say(text, warning)

    def warn(self, problem: str) -> None:
        self.pane.say(problem, warning=True, seconds=20)

    def tell(self, *sentences: str) -> None:
        """For as long as they take to read."""
        if text := " ".join(filter(None, sentences)):
            self.pane.say(text, seconds=max(6, len(text) / 15))

    def fit(self) -> None:
        self.canvas.fit()
        self.fitted, self._known = True, self.bench.setup

    def show_box(self, box: Box, square: bool) -> None:
        self.fitted = False
        for pane in self.panes:
            pane.canvas.set_box(box, square)
        self._showing_all = False

    def set_animated(self, on: bool) -> None:
        self.animated = on
        for pane in self.panes:
            pane.canvas.transition.allowed = on

    def _offer_axes(self) -> None:
        """Once the bar has been made, it shows and hides itself."""
        if "axes_bar" not in vars(self) and has_choices(self.bench):
            self.axes_bar.show()

    def _match_clients(self) -> None:
        while len(self.panes) > len(self.bench.clients):
            pane = self.panes.pop()
            self._row.removeWidget(pane)
            pane.hide()
            pane.deleteLater()
        for client in self.bench.clients[len(self.panes) :]:
            self._add(Pane(self.bench, client, self.tool_state))
        self.legend.setVisible(len(self.panes) > 1)
        self.fitted |= self._showing_all  # so that the points fill a canvas of another shape
        self._show_scores()
        self._merge_legends()
        self._refit.start()

    def _show_scores(self) -> None:
        self.scores.setVisible(len(self.panes) == 1 and not self._presented)
        if not self.scores.isHidden():
            self.scores.show_frame(self.bench.frame, self.bench.setup)

    def _merge_legends(self) -> None:
        if len(self.panes) > 1:
            self.legend.show_entries(merged([pane.legend.entries for pane in self.panes]))
        self._match_legends()

    def _match_legends(self) -> None:
        """Nothing shifts under a drag."""
        if any(pane.canvas.in_use for pane in self.panes):
            self._after_drag.start()
            return
        legend = self.legend if len(self.panes) > 1 else self.panes[0].legend
        legend.set_rows(max(1 if self._presented else LEGEND_ROWS, legend.rows_needed))

    def _add(self, pane: Pane) -> None:
        canvas = pane.canvas
        canvas.transition.allowed = self.animated
        canvas.navigated.connect(lambda: self._link(canvas))
        canvas.hovered.connect(lambda xy: self.hovered.emit(canvas, xy))
        canvas.view.sigResized.connect(self._on_resize)
        pane.legend.need_changed.connect(self._merge_legends)
        self.panes.append(pane)
        self._row.addWidget(pane, 1)

    def _on_resize(self) -> None:
        self._refit.start()

    def _keep_views(self) -> None:
        """A canvas that shrinks, as for a comparison, must not lose sight of points."""
        first = self.panes[0].canvas
        cropped = self._showing_all and not first.in_use and _hidden(first, self.bench.setup)
        self.fit() if self.fitted or cropped else self._link(first)

    def _link(self, leader: Canvas) -> None:
        self.fitted, self._showing_all = False, not _hidden(leader, self.bench.setup)
        for pane in self.panes:
            if pane.canvas is not leader:
                pane.canvas.set_box(leader.box, leader.square)

    def _on_edit(self) -> None:
        """A point typed or brought back outside the view is brought into it."""
        for pane in self.panes:
            pane.clear_message()
        setup, known, self._known = self.bench.setup, self._known, self.bench.setup
        if setup.points is known.points:
            return
        if (setup.columns, setup.points.layout) != (known.columns, known.points.layout):
            self.fit()
            return
        self.fitted = False
        hidden = _hidden(self.canvas, setup)
        self._showing_all = not hidden
        if not self.canvas.in_use and hidden > _hidden(self.canvas, known):
            self.fit()


def _hidden(canvas: Canvas, setup: Setup) -> int:
    mapping, xy = canvas.mapping, canvas.bench.view.on(setup).xy[setup.complete]
    return int((~mapping.visible(mapping.pixels(xy), 0)).sum())
