"""A question's figure and table, painted alike in the panel and on a worksheet."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Box, Role, Segments
from algorithms.core.wording import show
from mlgui.canvas.painters import over_points, paint_marks
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.course.practice.question import Diagram, Question
from mlgui.theme import font, look

FIGURE_HEIGHT, ROW_HEIGHT, CELL_WIDTH = 175, 19, 42
Align = Qt.AlignmentFlag


def figure_height(figure: Diagram | None) -> int:
    if figure is None:
        return 0
    return round(look.scale * (FIGURE_HEIGHT if figure.square else 0.75 * FIGURE_HEIGHT))


def paint_figure(painter: QPainter, place: QRectF, figure: Diagram, solved: bool) -> None:
    gap = 20 * look.scale if figure.axes else 0
    rect = place.adjusted(gap, 1, -1, -0.8 * gap)
    plot = PlotPainter(_squared(figure.box, rect) if figure.square else figure.box, rect, painter)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if figure.axes:
        _paint_grid(plot, *figure.axes)
    painter.setClipRect(rect)
    marks = [*(figure.solution if solved else ()), *figure.marks]
    paint_marks(plot, sorted(marks, key=over_points))
    painter.restore()


def paint_table(painter: QPainter, place: QRectF, cells: list[list[str]]) -> None:
    if not cells:
        return
    width, height = min(CELL_WIDTH * look.scale, place.width() / len(cells[0])), table_height([[]])
    painter.setFont(font())
    for r, texts in enumerate(cells):
        for c, text in enumerate(texts):
            painter.setPen(look.theme.colour(Role.MODEL if r and c else Role.GUIDE))
            cell = QRectF(place.left() + c * width, place.top() + r * height, width, height)
            painter.drawText(cell, Align.AlignCenter | Qt.TextFlag.TextDontClip, text)
    painter.setPen(look.theme.colour(Role.FAINT))
    start = place.topLeft() + QPointF(0, height)
    painter.drawLine(start, start + QPointF(width * len(cells[0]), 0))


def table_height(cells: list[list[str]]) -> int:
    return round(ROW_HEIGHT * look.scale) * len(cells)


def _squared(box: Box, rect: QRectF) -> Box:
    """Widened until a unit is as long on both axes."""
    ends, size = np.reshape(box, (2, 2)), np.array([rect.width(), rect.height()])
    half = size * np.max(np.ptp(ends, axis=1) / size) / 2
    (x, y), (dx, dy) = ends.mean(axis=1), half
    return Box(x - dx, x + dx, y - dy, y + dy)


def _paint_grid(plot: PlotPainter, x_name: str, y_name: str) -> None:
    box, rect, painter = plot.box, plot.rect, plot.painter
    painter.setFont(font(10))
    for axis, name in enumerate((x_name, y_name)):
        low, high = box[2 * axis : 2 * axis + 2]
        stride = np.ceil(18 * look.scale / abs(plot.scale[axis]))
        for value in np.arange(np.ceil(low), high) if name else ():
            ends = np.array([[box.left, box.bottom], [box.right, box.top]])
            ends[:, axis] = value
            strength = 0.14 if value else 0.5
            paint_marks(
                plot, [Segments(ends[:1], ends[1:], role=Role.GUIDE, width=1, opacity=strength)]
            )
            if value % stride == 0:
                at = plot.pixels(ends[0]) + look.scale * np.array((-10, 0) if axis else (0, 8))
                painter.setPen(look.theme.colour(Role.GUIDE))
                painter.drawText(
                    QRectF(at[0] - 15, at[1] - 15, 30, 30), Align.AlignCenter, show(value)
                )
    painter.setPen(look.theme.colour(Role.GUIDE))
    inside = rect.adjusted(3, 0, -2, -1)
    painter.drawText(inside, Align.AlignRight | Align.AlignBottom, x_name)
    painter.drawText(inside, Align.AlignLeft | Align.AlignTop, y_name)


class Illustration(QWidget):
    """The figure, over the table."""

    def __init__(self, question: Question) -> None:
        super().__init__()
        self._figure, self._cells = question.figure, question.cells
        self._solved = False
        rows = (f"{name}: {', '.join(values)}" for name, *values in question.cells)
        self.setAccessibleName("; ".join(rows) or "Figure")
        look.changed.connect(self._fit)
        self._fit()

    def show_solution(self) -> None:
        self._solved = True
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        top = QRectF(0, 0, self.width(), figure_height(self._figure))
        with QPainter(self) as painter:
            if self._figure:
                paint_figure(painter, top, self._figure, self._solved)
            paint_table(painter, top.translated(0, top.height() + 4), self._cells)

    def _fit(self) -> None:
        self.setFixedHeight(figure_height(self._figure) + 4 + table_height(self._cells))
        self.update()
