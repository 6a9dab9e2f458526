"""A scene's runs drawn straight from their frames, with no window."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QApplication, QWidget

from algorithms.core.errors import InputError
from algorithms.core.marks import Box
from mlgui.canvas.legend import Legend, entries_of, point_entries
from mlgui.canvas.points_plot import PointsPlot
from mlgui.document.axes import Axis, CanvasAxes, CanvasView
from mlgui.document.experiment import END, Experiment
from mlgui.document.scene import Scene
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import FINE, Frame, FrameRequest, RunProgress
from mlgui.engine.scores import side_name, side_scores
from mlgui.engine.trace import Trace
from mlgui.export.figure import Caption, Figure
from mlgui.panels.centre import LEGEND_ROWS
from mlgui.panels.widgets import column
from mlgui.qt import application
from mlgui.theme import look

GAP, HEADING = 8, 22  # pixels: between two sides, and for each line of a side's heading


class FramePlot(PointsPlot):
    """One run, at the step last asked for."""

    def __init__(self, experiment: Experiment, axes: CanvasAxes) -> None:
        super().__init__()
        self.trace, self.step, self.canvas_axes = Trace(experiment), 0, axes
        self.selected: frozenset[int] = frozenset()
        self.resolution = FINE
        self.legend, self.page = Legend(sizes_itself=False), QWidget()
        self.page.setLayout(column(self, self.legend, spacing=0))
        self.page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)

    @property
    def shown(self) -> CanvasView:
        setup = self.trace.experiment.setup_at(self.step)
        return CanvasView.selecting(self.canvas_axes, setup, self.selected)

    @property
    def selection(self) -> frozenset[int]:
        return self.selected & set(self.setup.points.ids.tolist())

    def make_frame(self) -> Frame:
        shown = self.shown
        request = FrameRequest(
            self.step, self.box, shown.plane, shown.slice_name, shown.above, self.resolution
        )
        if len(self.selection) == 1:
            request = replace(request, selected=min(self.selection))
        with np.errstate(all="ignore"):
            frame = make_frame(self.trace, request, RunProgress(0, 0))
        self.set_marks(frame.marks)
        self.name_axes(frame)
        self.legend.show_entries(point_entries(shown) | entries_of(frame.marks))
        return frame


class RunPicture:
    def __init__(self, scene: Scene, size: QSize, axes: tuple[Axis, ...] = ()) -> None:
        """`size` is of all the sides together."""
        application(offscreen=True)
        look.prepare()
        fitted = CanvasAxes.of(scene.experiments[0].setup_at(END), axes or scene.usual_axes)
        self.plots = [FramePlot(experiment, fitted) for experiment in scene.experiments]
        self.frames: list[Frame] = []
        self.step, self.size = 0, size
        self.view: tuple[Box, bool] | None = None  # and whether its scales are equal
        sides = len(self.plots)
        self._top = round(2 * HEADING * look.scale) * (sides > 1)
        for plot in self.plots:
            width = (size.width() - GAP * (sides - 1)) // sides
            plot.page.setFixedSize(width, size.height() - self._top)
            plot.legend.set_rows(LEGEND_ROWS)
            plot.page.show()

    def close(self) -> None:
        for plot in self.plots:
            plot.page.close()
            plot.page.deleteLater()

    def select(self, ids: frozenset[int]) -> None:
        for plot in self.plots:
            plot.selected = ids

    def train(self, step: int) -> Iterator[int]:
        """Up to a step, or to the last there is. Yields the step reached, now and then."""
        for trace in (plot.trace for plot in self.plots):
            while trace.head < step and not trace.complete:
                with np.errstate(all="ignore"):
                    trace.extend(step, seconds=0.1)
                yield trace.head
        self.step = min(step, max(plot.trace.head for plot in self.plots))
        for plot in self.plots:
            plot.step = self.step

    def show(self, step: int) -> None:
        for _ in self.train(step):
            pass
        rows = 0
        # A legend that needs another row takes it from the plot, whose view then changes.
        while rows < (rows := max(LEGEND_ROWS, *(plot.legend.rows_needed for plot in self.plots))):
            for plot in self.plots:
                plot.legend.set_rows(rows)
                plot.name_axes(self.frames[0] if self.frames else None)
            QApplication.processEvents()
            if self.view is None:
                self.view = self.plots[0].fitting_view()
            for plot in self.plots:
                plot.set_box(*self.view)
            self.frames = [plot.make_frame() for plot in self.plots]

    def require_models(self) -> None:
        for frame in self.frames:
            if frame.problem:
                raise InputError(frame.problem)
            if frame.status == "failed" and not frame.step:
                raise InputError(frame.message)

    def figure(self) -> Figure:
        parts, headings = [], []
        for k, (plot, frame) in enumerate(zip(self.plots, self.frames, strict=True)):
            at, line = QPoint(k * (plot.page.width() + GAP), self._top), self._top // 2
            parts += [(at + widget.pos(), widget) for widget in (plot, plot.legend)]
            if line:
                place = QRect(at.x(), 0, plot.page.width(), line)
                name = side_name(plot.setup, self.plots[1 - k].setup)
                scores = Caption(place.translated(0, line), side_scores(frame, plot.setup), False)
                headings += [Caption(place, name), scores]
        return Figure(self.size, tuple(parts), tuple(headings))
