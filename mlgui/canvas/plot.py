"""Axes round a picture made of marks. The canvas and every small plot are one of these."""

import re
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsGridLayout, QSizePolicy, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Mark
from mlgui.canvas.painters import paint_marks
from mlgui.canvas.plot_painter import PlotPainter, ViewTransform
from mlgui.canvas.symbols import is_raster
from mlgui.theme import font, look


class TickAxis(pg.AxisItem):
    """Labels with as many figures as it takes to tell the ticks apart, and no hidden factor."""

    whole = False  # for steps and counts
    logarithmic = False  # the plot holds the values' logarithms
    names: tuple[str, ...] | None = None  # in place of numbers, at 1, 2, ...
    least = -np.inf  # no ticks are made below it
    unit = 1.0  # the value that a length of 1 on the plot stands for

    def write_as(self, names: tuple[str, ...] | None, logarithmic: bool) -> None:
        if (names, logarithmic) != (self.names, self.logarithmic):
            self.names, self.logarithmic, self.picture = names, logarithmic, None
            self.update()

    def paint(self, painter: QPainter, *details: Any) -> None:
        if not is_raster(painter):  # an SVG would keep the picture's clipping, and lose the ticks
            painter.setClipRect(self.boundingRect())
        super().paint(painter, *details)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        if high <= low or size <= 0:
            return []
        room = (60 if self.orientation == "bottom" else 36) * look.scale
        if self.orientation == "bottom" and max(abs(low), abs(high)) > 1e4 * (high - low):
            room *= 2
        rough = (high - low) * min(room / size, 0.45)
        power = 10.0 ** np.floor(np.log10(rough))
        spacings = [power * k for k in (0.5, 1, 2, 5, 10)]
        # One tick alone gives no scale.
        spacings = [s for s in spacings if np.floor(high / s) > np.ceil(low / s)] or spacings
        spacing = next((s for s in spacings if s >= rough * 0.85), spacings[-1])
        decades = self.logarithmic and high - low > 2
        return [(max(spacing, 1) if self.whole or decades else spacing, 0)]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self.names is not None:
            return [(1, list(range(1, len(self.names) + 1)))]
        low, high = sorted((low, high))
        foot = max(low, self.least)
        return [
            (
                step,
                (np.arange(np.ceil(foot / step), np.floor(high / step) + 1)[:99] * step).tolist(),
            )
            for step, _ in self.tickSpacing(low, high, size)
        ]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.names is not None:
            return [self.names[int(value) - 1] for value in values]
        if self.logarithmic:
            digits = 4 if spacing >= 1 else 1 - int(np.floor(np.log10(spacing)))
            return [_tidied(f"{10.0 ** min(value, 308):.{digits}g}") for value in values]
        values, spacing = [value * self.unit + 0.0 for value in values], spacing * self.unit
        places = max(0, -int(np.floor(np.log10(spacing) + 1e-9)))
        largest = max(map(abs, values), default=0)
        if spacing >= 1e6 or largest < 1e-3:
            texts = [f"{value:.12g}" if abs(value) < 1 else f"{value:.6g}" for value in values]
        else:
            texts = [f"{value:.{places}f}" for value in values]
        return [_tidied(text) for text in texts]


def _tidied(number: str) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", number).replace("-", "−")


class _Picture(pg.GraphicsWidget):
    """Fills the view box, and paints in its pixels so that no scale troubles Qt."""

    def __init__(self, plot: "MarkPlot") -> None:
        super().__init__(plot.view)
        self._plot = plot

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.draw(painter, draft_quality=False)

    def draw(self, painter: QPainter, draft_quality: bool) -> None:
        rect = QRectF(QPointF(), self.size())
        if not rect.isEmpty():
            # The view box clips to a fractional outline, which makes every stroke much slower.
            painter.setClipRect(rect.toRect())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            with np.errstate(all="ignore"):
                self._plot.draw(PlotPainter(self._plot.box, rect, painter, draft_quality))


class MarkPlot(pg.GraphicsView):
    """A PlotWidget would also build menus and two more axes, and take four times as long."""

    box_changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.view = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.view.disableAutoRange()
        self.axes = {
            side: TickAxis(side, linkView=self.view, maxTickLength=4) for side in ("left", "bottom")
        }
        self._grid = QGraphicsGridLayout()
        self._grid.setContentsMargins(2, 6, 10, 3)
        self._grid.setSpacing(0)
        self._grid.addItem(self.axes["left"], 0, 0)
        self._grid.addItem(self.view, 0, 1)
        self._grid.addItem(self.axes["bottom"], 1, 1)
        self.centralWidget.setLayout(self._grid)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.marks: tuple[Mark, ...] = ()
        self.labels = ("", "")
        self._box_asked = Box(0, 1, 0, 1)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # In a PDF, a cached background would be one more bitmap, and shading would be a JPEG.
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._picture = _Picture(self)
        self.view.sigResized.connect(self._resized)
        self.view.sigRangeChanged.connect(self._ranged)
        look.changed.connect(self._restyle)
        self._restyle()

    @property
    def box(self) -> Box:
        (left, right), (bottom, top) = self.view.viewRange()
        return Box(float(left), float(right), float(bottom), float(top))

    @property
    def mapping(self) -> ViewTransform:
        """Between the plot's coordinates and the pixels of mouse events."""
        return ViewTransform(
            self.box, self.view.mapRectToScene(QRectF(QPointF(), self.view.size()))
        )

    def pixel_of(self, xy: Floats) -> QPointF:
        return QPointF(*self.mapping.pixels(np.asarray(xy, dtype=float)))

    def set_box(self, box: Box, square: bool | None = None) -> None:
        """With `square`, both axes share one scale, and more than `box` may show."""
        if square is not None and square != self.square:
            self.view.setAspectLocked(square)
        self._box_asked = box
        self._size_axes()
        self.view.setRange(xRange=box[:2], yRange=box[2:], padding=0)

    @property
    def draft_quality(self) -> bool:
        """Whether another picture is sure to follow this one."""
        return False

    @property
    def square(self) -> bool:
        return bool(self.view.state["aspectLocked"])

    def set_marks(self, marks: tuple[Mark, ...]) -> None:
        self.marks = marks
        self.redraw()

    def set_labels(self, x: str, y: str) -> None:
        if (x, y) != self.labels:
            self.labels = x, y
            self._lay_out_axes()

    def redraw(self) -> None:
        self.viewport().update(self._inside())

    def draw(self, plot: PlotPainter) -> None:
        paint_marks(plot, self.marks)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Most frames change only the picture, and need not go through the scene and its axes."""
        if not self._inside().contains(event.rect()):
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self.backgroundBrush())
            painter.translate(self._picture.scenePos())
            self._picture.draw(painter, self.draft_quality)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _inside(self) -> QRect:
        return QRectF(self._picture.scenePos(), self._picture.size()).toRect()

    def _resized(self) -> None:
        self._picture.resize(self.view.size())
        self._name_axes()

    def _name_axes(self) -> None:
        """A name longer than its axis loses its middle."""
        metrics, lengths = QFontMetrics(font(12)), (self.view.width(), self.view.height())
        for side, text, length in zip(("bottom", "left"), self.labels, lengths, strict=True):
            room = round(max(length, 110 * look.scale))
            name = escape(metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room))
            axis = self.axes[side]
            if (name, look.theme.quiet) != (axis.labelText, axis.labelStyle.get("color")):
                axis.setLabel(name, color=look.theme.quiet)
                axis.resizeEvent()

    def _ranged(self) -> None:
        self.redraw()
        self.box_changed.emit()

    def _size_axes(self) -> None:
        """Left to itself an axis sizes by what it last painted, and the picture would shift."""
        axis, (low, high) = self.axes["left"], self._box_asked[2:]
        ticks = axis.tickValues(low, high, 500)
        texts = [text for step, values in ticks for text in axis.tickStrings(values, 1, step)]
        width = round(
            (7.5 * max([4, *map(len, texts)]) + 9 + 12 * bool(self.labels[1])) * look.scale
        )
        height = round((34 if self.labels[0] else 20) * look.scale)
        if (width, height) != (axis.fixedWidth, self.axes["bottom"].fixedHeight):
            axis.setWidth(width)
            self.axes["bottom"].setHeight(height)
            self._grid.activate()

    def _restyle(self) -> None:
        theme = look.theme
        self.setBackground(QColor(theme.paper))
        for axis in self.axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setPen(QColor(theme.border))
            axis.setTextPen(QColor(theme.quiet))
            axis.setStyle(
                tickFont=font(11), tickTextOffset=3, tickAlpha=255, hideOverlappingLabels=8
            )
            axis.label.setFont(font(12))
        self._lay_out_axes()

    def _lay_out_axes(self) -> None:
        self._name_axes()
        self._size_axes()
        for axis in self.axes.values():
            axis.resizeEvent()  # which is what centres its label
        self.redraw()


def event_pixel(event: QSinglePointEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])
