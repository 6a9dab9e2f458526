"""A plot of the user's points with a model's marks. The canvas and every export draw with it."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Dots, Handle, Mark, Role, Tint
from mlgui.canvas import navigation
from mlgui.canvas.painters import is_crowd, over_points, paint_marks
from mlgui.canvas.plot import MarkPlot
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.point_layer import PointLayer, point_size
from mlgui.document.experiment import Setup
from mlgui.theme import look

REACH = 9  # pixels within which the pointer is on a point or a handle


class PointsPlot(MarkPlot):
    def __init__(self) -> None:
        super().__init__()
        self.overlay: tuple[Mark, ...] = ()  # drawn above the model, by whatever is not the run
        self._layer = PointLayer()

    @property
    def setup(self) -> Setup:
        raise NotImplementedError

    @property
    def selection(self) -> frozenset[int]:
        raise NotImplementedError

    def fitting_view(self) -> tuple[Box, bool]:
        """A box round the points, and whether both axes should share one scale."""
        box = navigation.fitting(self.setup.points.xy)
        return box, self.setup.task != "regress" and navigation.suits_one_scale(box)

    def point_at(self, pixel: Floats) -> int | None:
        points = self.setup.points
        distances = np.hypot(*(self.mapping.pixels(points.xy) - pixel).T)
        near = len(points) and distances.min() <= REACH * look.scale
        return int(points.ids[distances.argmin()]) if near else None

    def draw(self, plot: PlotPainter) -> None:
        marks = [mark for mark in (*self.marks, *self.overlay) if not isinstance(mark, Handle)]
        count = len(self.setup.points)
        paint_marks(plot, (mark for mark in marks if not over_points(mark, count)))
        self.draw_grid(plot)
        self._layer.paint(plot, self.setup, next((m for m in marks if isinstance(m, Tint)), None))
        above = (mark for mark in marks if over_points(mark, count))
        paint_marks(plot, sorted(above, key=lambda mark: not is_crowd(mark)))
        if self.selection:
            points = self.setup.points
            rows, size = points.rows(list(self.selection)), point_size(count) / look.scale + 8
            labels = (str(rows[0] + 1),) if len(rows) == 1 else ()
            rings = Dots(points.xy[rows], "ring", size, labels, role=Role.ACCENT, width=2.5)
            paint_marks(plot, [rings])

    def draw_grid(self, plot: PlotPainter) -> None:
        """Goes just beneath the points."""
