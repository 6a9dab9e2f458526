"""A network: weights as edges, and each unit as a little map of its own output."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Floats
from algorithms.core.marks import Role
from algorithms.core.views import Graph
from algorithms.core.wording import show
from mlgui.canvas.painters import shaded_image
from mlgui.canvas.sheet import polygon
from mlgui.panels.widgets import tip
from mlgui.theme import font, look

MOST_EDGES = 400  # in each gap; the strongest are drawn
Edge = tuple[int, int, int]


class GraphView(QWidget):
    edge_clicked = Signal(int, int, int)

    def __init__(self) -> None:
        super().__init__()
        self.graph: Graph | None = None
        self._hovered: Edge | None = None
        self.setMouseTracking(True)

    def show_graph(self, graph: Graph) -> None:
        self.graph = graph
        self.update()

    def layout_units(self) -> tuple[list[Floats], float]:
        """The centre of every unit, layer by layer, and the side of a unit's square."""
        assert self.graph is not None
        sizes = [len(self.graph.weights[0]), *(w.shape[1] for w in self.graph.weights)]
        height, measure = self.height() - 10, self.fontMetrics().horizontalAdvance
        side = min(44 * look.scale, 0.88 * height / max(sizes), 0.5 * self.width() / len(sizes))
        left, right = (min(max(map(measure, self.graph.names[k]), default=0), 60) for k in (0, -1))
        xs = np.linspace(left + 8 + side / 2, self.width() - right - 8 - side / 2, len(sizes))
        centres = []
        for x, size in zip(xs, sizes, strict=True):
            pitch = min(height / size, 1.9 * side)
            ys = self.height() / 2 + pitch * (np.arange(size) - (size - 1) / 2)
            centres.append(np.column_stack([np.full(size, x), ys]))
        return centres, side

    def edge_at(self, at: QPointF) -> Edge | None:
        if self.graph is None:
            return None
        centres, side = self.layout_units()
        for gap, (before, after) in enumerate(pairwise(centres)):
            share = (at.x() - before[0, 0] - side / 2) / (after[0, 0] - before[0, 0] - side)
            if 0 <= share <= 1:
                misses = np.abs((1 - share) * before[:, 1, None] + share * after[:, 1] - at.y())
                i, j = np.unravel_index(misses.argmin(), misses.shape)
                return (gap, int(i), int(j)) if misses[i, j] < 6 else None
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        edge = self.edge_at(event.position())
        if edge != self._hovered and self.graph is not None:
            self._hovered = edge
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if edge else Qt.CursorShape.ArrowCursor
            )
            weight = edge and show(self.graph.weights[edge[0]][edge[1:]], 4)
            self.setToolTip(tip(f"Weight {weight}. Click to change it." if edge else ""))
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if edge := self.edge_at(event.position()):
            self.edge_clicked.emit(*edge)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.graph is None:
            return
        centres, side = self.layout_units()
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for gap in range(len(self.graph.weights)):
                self._paint_edges(painter, self.graph, gap, centres, side)
            for layer, places in enumerate(centres):
                for unit, (x, y) in enumerate(places.tolist()):
                    square = QRectF(x - side / 2, y - side / 2, side, side)
                    self._paint_unit(painter, self.graph, layer, unit, square)

    def _paint_edges(
        self, painter: QPainter, graph: Graph, gap: int, centres: list[Floats], side: float
    ) -> None:
        weights, before, after = graph.weights[gap], centres[gap], centres[gap + 1]
        left, right = before[0, 0] + side / 2, after[0, 0] - side / 2
        if gap == graph.lit:
            band = QRectF(left, 0, right - left, self.height())
            painter.fillRect(band, QColor(look.theme.active_wash))
            painter.setPen(look.theme.colour(Role.ACTIVE))
            painter.drawText(band, Qt.AlignmentFlag.AlignHCenter, "←" if graph.backward else "→")
        strengths = np.tanh(np.abs(weights) / 2)
        for flat in np.argsort(strengths, axis=None)[-MOST_EDGES:].tolist():
            i, j = divmod(flat, weights.shape[1])
            colour = look.theme.colour(
                graph.inks[int(weights[i, j] > 0)], 0.15 + 0.8 * strengths[i, j]
            )
            if (gap, i, j) == self._hovered:
                colour = look.theme.colour(Role.ACTIVE)
            pen = QPen(colour, 0.5 + 2.5 * strengths[i, j])
            if weights[i, j] < 0 and weights.size <= 40:
                pen.setStyle(Qt.PenStyle.DashLine)
            painter.setPen(pen)
            painter.drawLine(QLineF(left, before[i, 1], right, after[j, 1]))

    def _paint_unit(
        self, painter: QPainter, graph: Graph, layer: int, unit: int, square: QRectF
    ) -> None:
        painter.fillRect(square, QColor(look.theme.paper))
        if unit < len(graph.maps[layer]) and square.width() > 5:
            values = graph.maps[layer][unit]
            if values.ndim == 2:
                strengths = np.stack([np.maximum(-values, 0), np.maximum(values, 0)], axis=-1)
                painter.drawImage(square, shaded_image(strengths, graph.inks, 0.85))
            else:
                xs = np.linspace(square.left(), square.right(), len(values))
                painter.setPen(QPen(look.theme.colour(Role.MODEL), 1.2))
                ys = square.center().y() - 0.42 * square.height() * values
                painter.drawPolyline(polygon(np.column_stack([xs, ys])))
        painter.setPen(look.theme.colour(Role.GUIDE))
        painter.drawRect(square)
        if unit < len(graph.names[layer]) and square.height() >= 10:
            painter.setFont(font(11))
            painter.setPen(look.theme.colour(Role.MODEL))
            room = 62.0
            name = painter.fontMetrics().elidedText(
                graph.names[layer][unit], Qt.TextElideMode.ElideRight, 62
            )
            x = square.left() - 3 - room if layer == 0 else square.right() + 3
            align = Qt.AlignmentFlag.AlignRight if layer == 0 else Qt.AlignmentFlag.AlignLeft
            place = QRectF(x, square.center().y() - 8, room, 16)
            align |= Qt.AlignmentFlag.AlignVCenter
            if 0 < layer < len(graph.weights):  # here the text lies across the edges
                backing = QColor(look.theme.active_wash if layer == graph.lit else look.theme.paper)
                backing.setAlphaF(0.85)
                painter.fillRect(painter.boundingRect(place, align, name), backing)
            painter.drawText(place, align, name)
