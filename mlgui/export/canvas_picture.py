"""One canvas, or two side by side over one legend, laid out away from any window."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtWidgets import QApplication, QWidget

from algorithms.core.marks import Box, Mark, Tint
from mlgui.canvas.legend import Legend, entries_of, merged, point_entries
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.points_plot import PointsPlot
from mlgui.engine.messages import Frame
from mlgui.engine.scores import side_name, side_scores
from mlgui.export import layers
from mlgui.export.figure import Caption, Figure
from mlgui.panels.centre import LEGEND_ROWS
from mlgui.theme import look

GAP, HEADING = 8, 22  # pixels: between two sides, and for each line of a side's heading
LOWEST = 60  # of a plot, in pixels


class LayeredPlot(PointsPlot):
    hidden: frozenset[str] = frozenset()

    def show_frame(self, frame: Frame, overlay: Sequence[Mark] = ()) -> None:
        self.set_marks(layers.without((*frame.marks, *overlay), self.hidden))
        self.name_axes(frame)

    def entries(self) -> dict[str, Mark]:
        points = {} if layers.POINTS in self.hidden else point_entries(self.shown)
        return points | entries_of(self.marks)

    def draw_points(self, plot: PlotPainter, tint: Tint | None) -> None:
        if layers.POINTS not in self.hidden:
            super().draw_points(plot, tint)


P = TypeVar("P", bound=LayeredPlot)


def unseen_page(size: QSize) -> QWidget:
    page = QWidget()
    page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    page.setFixedSize(size)
    return page


def settle_layouts() -> None:
    """Without a turn of the event loop, in which a window might paint."""
    for _ in range(2):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


class CanvasPicture(Generic[P]):
    def __init__(self, plots: list[P], size: QSize, hidden: frozenset[str] | None = None) -> None:
        """`size` is of all the sides together. Unless told, only two sides show their scores."""
        self.plots, self.size = plots, size
        self.hidden = frozenset([layers.SCORES] * (len(plots) == 1)) if hidden is None else hidden
        self.frames: list[Frame] = []
        self.view: tuple[Box, bool] | None = None  # and whether its scales are equal
        self._page, self.legend = unseen_page(size), Legend(sizes_itself=False)
        self.legend.setParent(self._page)
        for plot in plots:
            plot.hidden = self.hidden
            plot.setParent(self._page)
            for axis in plot.axes.values():
                axis.setVisible(layers.AXES not in self.hidden)
        self._line = round(HEADING * look.scale)
        self._top = self._line * ((len(plots) > 1) + (layers.SCORES not in self.hidden))
        self._place(self._rows)
        self._page.show()

    def close(self) -> None:
        self._page.close()
        self._page.deleteLater()

    def fill(self, frame_for: Callable[[P], Frame]) -> None:
        """`frame_for` puts a frame on a plot, for the box that the plot has by then."""
        rows = -1
        # A legend that needs another row takes it from the plot, whose view then changes.
        while rows < (rows := self._rows):
            self._place(rows)
            for plot in self.plots:
                plot.name_axes(self.frames[0] if self.frames else None)
            settle_layouts()
            self.view = self.view or self.plots[0].fitting_view()
            for plot in self.plots:
                plot.set_box(*self.view)
            self.frames = list(map(frame_for, self.plots))
            self.legend.show_entries(merged([plot.entries() for plot in self.plots]))

    def figure(self) -> Figure:
        headings = []
        for k, (plot, frame) in enumerate(zip(self.plots, self.frames, strict=True)):
            place = QRect(plot.x(), 0, plot.width(), self._line)
            if len(self.plots) > 1:
                headings.append(Caption(place, side_name(plot.setup, self.plots[1 - k].setup)))
            if layers.SCORES not in self.hidden:
                place = place.translated(0, self._top - self._line)
                headings.append(Caption(place, side_scores(frame, plot.setup), False))
        parts: list[QWidget] = [*self.plots, *[self.legend] * (self._rows > 0)]
        return Figure(self.size, tuple((part.pos(), part) for part in parts), tuple(headings))

    @property
    def _rows(self) -> int:
        return 0 if layers.LEGEND in self.hidden else max(LEGEND_ROWS, self.legend.rows_needed)

    def _place(self, rows: int) -> None:
        self.legend.set_rows(rows)
        sides, foot = len(self.plots), self.size.height() - self.legend.height()
        self.legend.setGeometry(0, foot, self.size.width(), self.legend.height())
        width = (self.size.width() - GAP * (sides - 1)) // sides
        for k, plot in enumerate(self.plots):
            plot.setGeometry(k * (width + GAP), self._top, width, max(foot - self._top, LOWEST))
