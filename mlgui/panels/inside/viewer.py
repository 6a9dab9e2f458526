"""Shows any kind of view, with its legend and caption."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from algorithms.core.marks import Bars, Mark
from algorithms.core.views import Gallery, Graph, Matrices, Matrix, Plot, Surface, TreeDiagram, View
from algorithms.core.wording import unbroken
from mlgui.canvas.legend import Legend, entries_of
from mlgui.canvas.plot import MarkPlot
from mlgui.panels.inside.graph import GraphView
from mlgui.panels.inside.slider import PlotSlider
from mlgui.panels.widgets import Text, column, scrolling

if TYPE_CHECKING:
    from mlgui.panels.inside.gallery import GalleryView
    from mlgui.panels.inside.matrices import MatricesView
    from mlgui.panels.inside.matrix import MatrixView
    from mlgui.panels.inside.surface import SurfaceView
    from mlgui.panels.inside.tree import TreeView

W = TypeVar("W", bound=QWidget)


class Viewer(QWidget):
    """The widget for a kind of view is made when one is first shown."""

    graph_made = Signal(object)
    picked = Signal(int)  # the id of a point whose picture was clicked

    def __init__(self, plot: MarkPlot | None = None) -> None:
        super().__init__()
        self.stack = QStackedWidget()
        self.stack.setMinimumHeight(90)
        self.plot = self._stacked(plot or MarkPlot())
        self.slider = PlotSlider(self.plot)
        self.legend = Legend()
        self.caption = Text(style="small")
        self.caption.setContentsMargins(5, 2, 5, 2)
        layout = column(self.stack, self.legend, self.caption, spacing=1)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    @cached_property
    def matrix(self) -> "MatrixView":
        from mlgui.panels.inside.matrix import MatrixView

        return self._stacked(MatrixView())

    @cached_property
    def matrices(self) -> "MatricesView":
        from mlgui.panels.inside.matrices import MatricesView

        return self._stacked(MatricesView())

    @cached_property
    def graph(self) -> GraphView:
        graph = self._stacked(GraphView())
        self.graph_made.emit(graph)
        return graph

    @cached_property
    def tree(self) -> "TreeView":
        from mlgui.panels.inside.tree import TreeView

        return self._stacked(TreeView())

    @cached_property
    def surface(self) -> "SurfaceView":
        from mlgui.panels.inside.surface import SurfaceView

        return self._stacked(SurfaceView())

    @cached_property
    def gallery(self) -> "GalleryView":
        from mlgui.panels.inside.gallery import GalleryView

        gallery = GalleryView()
        gallery.picked.connect(self.picked)
        return gallery

    @cached_property
    def _pictures(self) -> QWidget:
        return self._stacked(scrolling(column(self.gallery, None, margin=4)))

    def _stacked(self, widget: W) -> W:
        self.stack.addWidget(widget)
        return widget

    def show_view(self, view: View | None, afresh: bool = False, rough: bool = False) -> None:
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
            self.surface.rough = rough
            self.surface.show_surface(view)
        elif isinstance(view, Gallery):
            self.stack.setCurrentWidget(self._pictures)
            self.gallery.show_gallery(view)


def _counts(mark: Mark) -> bool:
    return isinstance(mark, Bars) and len(mark.x) > 0 and not (mark.x % 1).any()
