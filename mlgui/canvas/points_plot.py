"""A plot of the user's points with a model's marks. The canvas and every export draw with it."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Dots, Handle, Mark, Role, Tint
from algorithms.core.wording import shortened
from mlgui.canvas import navigation
from mlgui.canvas.painters import is_crowd, over_points, paint_marks
from mlgui.canvas.plot import MarkPlot
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.point_layer import PointLayer, point_size
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import Setup
from mlgui.engine.messages import Frame
from mlgui.theme import look

REACH = 9  # pixels within which the pointer is on a point or a handle
MOST_NAMED = 30  # points, beyond which their names would hide them


class PointsPlot(MarkPlot):
    def __init__(self) -> None:
        super().__init__()
        self.overlay: tuple[Mark, ...] = ()  # drawn above the model, by whatever is not the run
        self.stand_in: tuple[
            Mark, ...
        ] = ()  # drawn in place of the model, such as one of its units
        self._layer = PointLayer()

    @property
    def shown(self) -> CanvasView:
        raise NotImplementedError

    @property
    def setup(self) -> Setup:
        return self.shown.setup

    @property
    def selection(self) -> frozenset[int]:
        raise NotImplementedError

    def fitting_view(self) -> tuple[Box, bool]:
        """A box round the points, and whether both axes should share one scale."""
        shown = self.shown
        box = navigation.fitting(shown.xy)
        unlike = shown.shows_target or shown.is_line
        return box, not unlike and navigation.suits_one_scale(box)

    def set_box(self, box: Box, square: bool | None = None) -> None:
        line = self.shown.is_line
        super().set_box(navigation.on_a_line(box) if line else box, False if line else square)

    def name_axes(self, frame: Frame | None) -> None:
        """Above a number line the upright axis measures the frame's curves."""
        shown, above = self.shown, frame.above if frame else None
        axis, unit = self.axes["left"], above.unit if above and shown.is_line else 1.0
        least = 0.0 if shown.is_line and not (above and above.signed) else -np.inf
        if (axis.unit, axis.least) != (unit, least):
            axis.unit, axis.least, axis.picture = unit, least, None
            axis.update()
            self._size_axes()
        self.set_labels(shown.names[0], above.title if above and shown.is_line else shown.names[1])

    def point_at(self, pixel: Floats) -> int | None:
        distances = np.nan_to_num(
            np.hypot(*(self.mapping.pixels(self.shown.xy) - pixel).T), nan=np.inf
        )
        near = len(distances) and distances.min() <= REACH * look.scale
        return int(self.setup.points.ids[distances.argmin()]) if near else None

    def draw(self, plot: PlotPainter) -> None:
        model = self.stand_in or self.marks
        marks = [mark for mark in (*model, *self.overlay) if not isinstance(mark, Handle)]
        count = len(self.setup.points)
        paint_marks(plot, (mark for mark in marks if not over_points(mark, count)))
        self.draw_grid(plot)
        self.draw_points(plot, next((m for m in marks if isinstance(m, Tint)), None))
        above = (mark for mark in marks if over_points(mark, count))
        paint_marks(plot, sorted(above, key=lambda mark: not is_crowd(mark)))
        paint_marks(plot, self._names())
        if self.selection:
            points = self.setup.points
            rows, size = points.rows(list(self.selection)), point_size(count) / look.scale + 8
            unnamed = len(rows) == 1 and not self._names()
            labels = (str(rows[0] + 1),) if unnamed else ()
            rings = Dots(self.shown.xy[rows], "ring", size, labels, role=Role.ACCENT, width=2.5)
            paint_marks(plot, [rings])

    def draw_points(self, plot: PlotPainter, tint: Tint | None) -> None:
        self._layer.paint(plot, self.shown, tint)

    def _names(self) -> list[Dots]:
        points = self.setup.points
        if not points.point_names or len(points) > MOST_NAMED:
            return []
        names = tuple(shortened(points.point_names.get(id, ""), 12) for id in points.ids.tolist())
        sizes = np.full(len(points), 8.0)
        for mark in self.marks:  # a name must clear a centre that sits on its point
            if isinstance(mark, Dots) and mark.shape == "diamond":
                here, there = map(self.mapping.pixels, (self.shown.xy, mark.xy.reshape(-1, 2)))
                gaps = np.linalg.norm(here[:, None] - there, axis=2)
                sizes[(gaps < np.max(mark.size, initial=0) * look.scale / 2).any(axis=1)] = 22
        return [Dots(self.shown.xy, "ring", sizes, names, role=Role.GUIDE, width=0.01)]

    def draw_grid(self, plot: PlotPainter) -> None:
        """Goes just beneath the points."""
