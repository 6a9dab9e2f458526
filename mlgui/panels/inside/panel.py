"""The Inside panel: the algorithm's own view of this step."""

import math

from PySide6.QtCore import Signal

from algorithms.core.marks import Mark
from algorithms.core.viewport import ASPECT_SLACK
from mlgui.panels.dock import Panel
from mlgui.panels.inside.graph import GraphView
from mlgui.panels.inside.layer_bar import LayerBar
from mlgui.panels.inside.unit_map import unit_marks
from mlgui.panels.inside.viewer import Viewer
from mlgui.panels.small_plot import SmallPlot
from mlgui.panels.widgets import Chooser, Text, column
from mlgui.session.workbench import Workbench


class InsidePanel(Panel):
    title = "Inside"
    throttle_interval = 190
    worth_enlarging = True
    unit_shown = Signal(object)  # the marks of a network's unit, for the canvas; or none
    edge_edited = Signal(int, int, int)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.chooser = self.heading_extra = Chooser("Inside view", self.choose, "What to look at.")
        self.viewer = Viewer(SmallPlot(bench.player))
        self.empty = Text(style="quiet")
        self.empty.setContentsMargins(5, 5, 5, 5)
        self.layer_bar = LayerBar(bench)
        self.setLayout(column(self.empty, self.layer_bar, self.viewer, spacing=2, margin=4))
        self._unit_marks: tuple[Mark, ...] = ()
        self.viewer.graph_made.connect(self._follow_graph)
        self._wanted: dict[str, str] = {}  # by algorithm
        self._shown = ""
        bench.framed.connect(self._on_frame)
        bench.changed.connect(self._ask)
        self.viewer.picked.connect(lambda id: bench.select([id]))
        self.viewer.slider.steer(bench)
        self.viewer.plot.view.sigResized.connect(self._ask_for_aspect)

    @property
    def chosen(self) -> str:
        return self._wanted.get(self.bench.setup.algorithm, "")

    def choose(self, title: str) -> None:
        self._wanted[self.bench.setup.algorithm] = title
        self._ask()

    def refresh(self) -> None:
        self._ask()
        frame = self.bench.frame
        titles, title = (frame.insides, frame.inside) if frame else ((), "")
        self.chooser.offer({title: title for title in titles}, title)
        self.chooser.setVisible(bool(titles))
        self.empty.say("Nothing to look inside at this step." if frame and not titles else "")
        rough = self.bench.player.draft_quality
        self.viewer.show_view(frame.view if frame else None, title != self._shown, rough)
        self._shown = title
        self.layer_bar.follow(frame.view if frame else None)
        self._show_unit()
        self._ask_for_aspect()

    def _follow_graph(self, graph: GraphView) -> None:
        graph.placed.connect(self.layer_bar.align)
        graph.pointed.connect(self._show_unit)
        graph.part_clicked.connect(self.bench.show_part)
        graph.edge_edited.connect(self.edge_edited)

    def _show_unit(self) -> None:
        frame, shown = self.bench.frame, self.viewer.stack.currentWidget()
        network = shown if isinstance(shown, GraphView) and shown.isVisible() else None
        marks: tuple[Mark, ...] = ()
        if frame and network and network.graph and network.unit:
            marks = unit_marks(network.graph, *network.unit, frame.request.box)
        if marks or self._unit_marks:
            self._unit_marks = marks
            self.unit_shown.emit(marks)

    def _on_frame(self) -> None:
        # Not left to hideEvent, which reaches a floating panel after the workbench is destroyed.
        self.stale() if self.isVisible() else self._ask()

    def _ask(self) -> None:
        for client in self.bench.clients:
            wanted = self.chosen if client is self.bench.client and self.isVisible() else None
            if client.request.inside != wanted:
                client.want(inside=wanted)

    def _ask_for_aspect(self) -> None:
        """A plot with equal scales shows more than its box, and its contours should reach."""
        plot, client = self.viewer.plot, self.bench.client
        if plot.isVisible() and plot.square and plot.view.width() > 0 < plot.view.height():
            aspect = plot.view.width() / plot.view.height()
            if abs(math.log(aspect / client.request.inside_aspect)) > math.log(ASPECT_SLACK):
                client.want(inside_aspect=aspect)
