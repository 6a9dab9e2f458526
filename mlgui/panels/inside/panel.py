"""The Inside panel: the algorithm's own view of this step."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from algorithms.core.marks import Bars, Mark
from algorithms.core.viewport import ASPECT_SLACK
from algorithms.core.views import Gallery, Graph, Matrices, Matrix, Plot, Surface, TreeDiagram, View
from algorithms.core.wording import unbroken
from mlgui.canvas.legend import Legend, entries_of
from mlgui.canvas.plot import MarkPlot
from mlgui.panels.dock import Panel
from mlgui.panels.inside.gallery import GalleryView
from mlgui.panels.inside.graph import GraphView
from mlgui.panels.inside.layer_bar import LayerBar
from mlgui.panels.inside.matrices import MatricesView
from mlgui.panels.inside.matrix import MatrixView
from mlgui.panels.inside.slider import PlotSlider
from mlgui.panels.inside.surface import SurfaceView
from mlgui.panels.inside.tree import TreeView
from mlgui.panels.inside.unit_map import unit_marks
from mlgui.panels.small_plot import SmallPlot
from mlgui.panels.widgets import Chooser, Text, column, scrolling
from mlgui.session.workbench import Workbench


class Viewer(QWidget):
    """Shows any kind of view, with its legend and caption."""

    def __init__(self, plot: MarkPlot | None = None) -> None:
        super().__init__()
        self.plot, self.matrix = plot or MarkPlot(), MatrixView()
        self.graph, self.surface = GraphView(), SurfaceView()
        self.gallery = GalleryView()
        self._pictures = scrolling(column(self.gallery, None, margin=4))
        self.stack = QStackedWidget()
        self.stack.setMinimumHeight(90)
        for widget in (self.plot, self.matrix, self.graph, self.surface, self._pictures):
            self.stack.addWidget(widget)
        self.matrices = MatricesView()
        self.stack.addWidget(self.matrices)
        self.tree = TreeView()
        self.stack.addWidget(self.tree)
        self.slider = PlotSlider(self.plot)
        self.legend = Legend()
        self.caption = Text(style="small")
        self.caption.setContentsMargins(5, 2, 5, 2)
        layout = column(self.stack, self.legend, self.caption, spacing=1)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_view(self, view: View | None, afresh: bool = False) -> None:
        self.stack.setVisible(view is not None)
        self.caption.say(unbroken(view.caption) if view else "")
        self.setAccessibleName(self.caption.text())
        entries = entries_of(view.marks) if isinstance(view, Plot) else {}
        self.legend.show_entries(entries, afresh)
        self.legend.setVisible(bool(entries))
        self.slider.offer(view.slider if isinstance(view, Plot) else None)
        if isinstance(view, Plot):
            self.plot.axes["bottom"].write_as(view.x_names, view.log_x)
            self.stack.setCurrentWidget(self.plot)
            self.plot.set_labels(view.x_label, view.y_label)
            self.plot.axes["bottom"].whole = view.whole_x or any(map(_counts, view.marks))
            self.plot.set_box(view.box, view.square)
            self.plot.set_marks(view.marks)
        elif isinstance(view, Matrix):
            self.stack.setCurrentWidget(self.matrix)
            self.matrix.show_matrix(view)
        elif isinstance(view, Matrices):
            self.stack.setCurrentWidget(self.matrices)
            self.matrices.show_matrices(view)
        elif isinstance(view, Graph):
            self.stack.setCurrentWidget(self.graph)
            self.graph.show_graph(view)
        elif isinstance(view, TreeDiagram):
            self.stack.setCurrentWidget(self.tree)
            self.tree.show_tree(view)
        elif isinstance(view, Surface):
            self.stack.setCurrentWidget(self.surface)
            self.surface.show_surface(view)
        elif isinstance(view, Gallery):
            self.stack.setCurrentWidget(self._pictures)
            self.gallery.show_gallery(view)


def _counts(mark: Mark) -> bool:
    return isinstance(mark, Bars) and len(mark.x) > 0 and not (mark.x % 1).any()


class InsidePanel(Panel):
    title = "Inside"
    throttle_interval = 190
    worth_enlarging = True
    unit_shown = Signal(object)  # the marks of a network's unit, for the canvas; or none

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.chooser = self.heading_extra = Chooser("Inside view", self.choose, "What to look at.")
        self.viewer = Viewer(SmallPlot(bench.player))
        self.empty = Text(style="quiet")
        self.empty.setContentsMargins(5, 5, 5, 5)
        self.layer_bar = LayerBar(bench)
        self.setLayout(column(self.empty, self.layer_bar, self.viewer, spacing=2, margin=4))
        self._unit_marks: tuple[Mark, ...] = ()
        self.viewer.graph.placed.connect(self.layer_bar.align)
        self.viewer.graph.pointed.connect(self._show_unit)
        self._wanted: dict[str, str] = {}  # by algorithm
        self._shown = ""
        bench.framed.connect(self._on_frame)
        bench.changed.connect(self._ask)
        self.viewer.gallery.picked.connect(lambda id: bench.select([id]))
        self.viewer.graph.part_clicked.connect(bench.show_part)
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
        self.viewer.surface.rough = self.bench.player.draft_quality
        self.viewer.show_view(frame.view if frame else None, afresh=title != self._shown)
        self._shown = title
        self.layer_bar.follow(frame.view if frame else None)
        self._show_unit()
        self._ask_for_aspect()

    def _show_unit(self) -> None:
        frame, shown = self.bench.frame, self.viewer.graph
        marks: tuple[Mark, ...] = ()
        if frame is not None and shown.graph is not None and shown.unit and shown.isVisible():
            marks = unit_marks(shown.graph, *shown.unit, frame.request.box)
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
