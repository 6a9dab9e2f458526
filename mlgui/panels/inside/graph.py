"""A network: weights as edges, and each unit as a little map of its own output."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Floats
from algorithms.core.explanation import Part
from algorithms.core.marks import Role
from algorithms.core.views import Graph
from algorithms.core.wording import show
from mlgui.canvas.keys import ARROWS
from mlgui.canvas.painters import shaded_image
from mlgui.canvas.plot_painter import polygon
from mlgui.panels.widgets import ARROW_KEYS, keep_keys, tip
from mlgui.theme import font, look

MOST_EDGES = 400  # in each gap; the strongest are drawn
MOST_THICK = 20  # in each gap; more would hide one another, and are slow to draw
MOST_WRITTEN = 24  # weights, on their edges
SHARES = np.array([0.26, 0.74, 0.36, 0.64, 0.16, 0.84, 0.5])  # of the way along, where one may go
GRADES = 12  # of an edge's strength
WIDEST_NAME, LINE, STRIPES = 62, 14, 4  # pixels
Edge = tuple[int, int, int]
Unit = tuple[int, int]  # its layer, and its place there


def _sizes(graph: Graph) -> list[int]:
    return [len(graph.weights[0]), *(w.shape[1] for w in graph.weights)]


class GraphView(QWidget):
    part_clicked = Signal(object)  # a unit or a weight
    edge_edited = Signal(int, int, int)
    placed = Signal(list)  # the middle of each layer, across
    pointed = Signal()  # at another unit, or at none

    def __init__(self) -> None:
        super().__init__()
        self.graph: Graph | None = None
        self._hovered: Edge | None = None
        self.unit: Unit | None = None  # under the pointer, or reached by the arrow keys
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Network")
        keep_keys(self, *ARROW_KEYS)

    def show_graph(self, graph: Graph) -> None:
        if self.graph is None or _sizes(graph) != _sizes(self.graph):
            self._hovered = self.unit = None
        self.graph = graph
        self._tell_places()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._tell_places()

    def _tell_places(self) -> None:
        if self.graph is not None:
            self.placed.emit([float(units[0, 0]) for units in self.layout_units()[0]])

    def layout_units(self) -> tuple[list[Floats], float]:
        """The centre of every unit, layer by layer, and the side of a unit's square."""
        assert self.graph is not None
        sizes = _sizes(self.graph)
        height, measure = self.height() - 10, QFontMetricsF(font(11)).horizontalAdvance
        side = min(64 * look.scale, 0.88 * height / max(sizes), 0.42 * self.width() / len(sizes))
        left, right = (
            min(max(map(measure, self.graph.names[k]), default=0), WIDEST_NAME * look.scale)
            for k in (0, -1)
        )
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

    def unit_at(self, at: QPointF) -> Unit | None:
        if self.graph is None:
            return None
        centres, side = self.layout_units()
        for layer, places in enumerate(centres):
            misses = np.abs(places - [at.x(), at.y()]).max(axis=1)
            if misses.min() <= side / 2:
                return layer, int(misses.argmin())
        return None

    def weight_labels(self) -> list[tuple[QRectF, str]]:
        """Each on its own edge and clear of the others; none at all if they do not all fit."""
        assert self.graph is not None
        if sum(weights.size for weights in self.graph.weights) > MOST_WRITTEN:
            return []
        centres, side = self.layout_units()
        measure, labels = QFontMetricsF(font(10)), list[tuple[QRectF, str]]()
        for weights, (before, after) in zip(self.graph.weights, pairwise(centres), strict=True):
            # Edges are furthest apart at the layer with more units.
            shares = SHARES if len(before) >= len(after) else 1 - SHARES
            for (i, j), weight in np.ndenumerate(weights):
                start, end = before[i] + [side / 2, 0], after[j] - [side / 2, 0]
                text = show(weight, 4 if weights.size <= 6 else 2)
                place = QRectF(0, 0, measure.horizontalAdvance(text) + 3, measure.height() - 3)
                for x, y in start + shares[:, None] * (end - start):
                    place.moveCenter(QPointF(x, y))
                    between = start[0] <= place.left() and place.right() <= end[0]
                    if between and not any(place.intersects(other) for other, _ in labels):
                        break
                else:
                    return []
                labels.append((place, text))
        return labels

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.graph is None:
            return
        self._point_at(self.unit_at(event.position()))
        edge, unit = self.edge_at(event.position()), self.unit and self.unit[0] > 0
        shape = Qt.CursorShape.PointingHandCursor if edge or unit else Qt.CursorShape.ArrowCursor
        self.setCursor(shape)
        weight = edge and show(self.graph.weights[edge[0]][edge[1:]], 4)
        about = f"Weight {weight}. Click for its working, or double-click to change it."
        self.setToolTip(tip(about if edge else "Click for its working." if unit else ""))
        if edge != self._hovered:
            self._hovered = edge
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (unit := self.unit_at(event.position())) and unit[0]:  # an input has no working
            self.part_clicked.emit(Part("unit", unit))
        elif edge := self.edge_at(event.position()):
            self.part_clicked.emit(Part("weight", edge))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if edge := self.edge_at(event.position()):
            self.edge_edited.emit(*edge)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = ARROWS.get(Qt.Key(event.key()))
        if way is None or self.graph is None:
            event.ignore()
            return
        sizes, (layer, place) = _sizes(self.graph), self.unit or (0, 0)
        layer = min(max(layer + way[0], 0), len(sizes) - 1)
        self._point_at((layer, min(max(place + way[1], 0), sizes[layer] - 1)))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def _point_at(self, unit: Unit | None) -> None:
        if unit != self.unit:
            self.unit = unit
            self.pointed.emit()
            self.update()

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
            painter.setFont(font(11))
            for layer, places in enumerate(centres):
                corners, whole = np.rint(places - side / 2).tolist(), max(round(side), 1)
                squares = [QRectF(x, y, whole, whole) for x, y in corners]
                _paint_units(painter, self.graph, layer, squares)
                if self.unit is not None and self.unit[0] == layer:
                    painter.setPen(QPen(look.theme.colour(Role.ACTIVE), 2))
                    painter.drawRect(squares[self.unit[1]])
                if side >= 10:
                    _paint_names(painter, self.graph, layer, squares, self.height())
            painter.setFont(font(10))
            painter.setBrush(QColor(look.theme.paper))
            for place, text in self.weight_labels():
                # Without a frame, the end of a level edge reads as a minus sign.
                painter.setPen(QPen(QColor(look.theme.quiet), 0.6))
                painter.drawRoundedRect(place.adjusted(-1.5, 0, 1.5, 0), 3, 3)
                painter.setPen(look.theme.colour(Role.MODEL))
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)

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
        # Edges of one sign and about one strength are drawn together, the weakest first.
        flat = np.argsort(np.abs(weights), axis=None)[-MOST_EDGES:]
        flat = flat[weights.ravel()[flat] != 0]
        i, j = np.unravel_index(flat, weights.shape)
        grades = np.rint(GRADES * np.tanh(np.abs(weights[i, j]) / 2)).astype(np.intp)
        kinds = 2 * grades + (weights[i, j] > 0)
        lines = [
            QLineF(left, y0, right, y1)
            for y0, y1 in zip(before[i, 1].tolist(), after[j, 1].tolist(), strict=True)
        ]
        thick_from = grades[-MOST_THICK - 1] + 1 if len(grades) > MOST_THICK else 0
        for kind in np.unique(kinds).tolist():
            grade, positive = divmod(kind, 2)
            width = 0.5 + 2.5 * grade / GRADES
            pen = QPen(look.theme.colour(graph.roles[positive], 0.25 + 0.7 * grade / GRADES), 1)
            pen.setWidthF(width if grade >= thick_from else min(width, 1))
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            if not positive:
                pen.setDashPattern([length / max(pen.widthF(), 1) for length in (7, 4)])
            painter.setPen(pen)
            painter.drawLines([lines[k] for k in np.flatnonzero(kinds == kind).tolist()])
        if self._hovered is not None and self._hovered[0] == gap:
            painter.setPen(QPen(look.theme.colour(Role.ACTIVE), 2.5))
            _, source, unit = self._hovered
            painter.drawLine(QLineF(left, before[source, 1], right, after[unit, 1]))


def _paint_units(painter: QPainter, graph: Graph, layer: int, squares: list[QRectF]) -> None:
    maps, paper = graph.maps[layer], QColor(look.theme.paper)
    for square in squares:
        painter.fillRect(square, paper)
    if maps.ndim == 3 and squares[0].width() > 5:
        # One picture holds the layer's maps, from the top down.
        rows, columns = round(squares[0].height()), maps.shape[2]
        image = shaded_image(np.concatenate(_striped(maps, rows)[::-1]), graph.roles, 0.85)
        for unit, square in enumerate(squares[: len(maps)]):
            painter.drawImage(square, image.copy(0, unit * rows, columns, rows))
    elif squares[0].width() > 5:
        painter.setPen(QPen(look.theme.colour(Role.MODEL), 1))
        for values, square in zip(maps, squares, strict=False):
            xs = np.linspace(square.left(), square.right(), len(values))
            ys = square.center().y() - 0.42 * square.height() * values
            painter.drawPolyline(polygon(np.column_stack([xs, ys])))
    painter.setPen(look.theme.colour(Role.GUIDE))
    painter.drawRects(squares)
    for square in (squares[unit] for own, unit in graph.dropped if own == layer):
        painter.fillRect(square.adjusted(1, 1, -1, -1), paper)
        painter.drawLine(square.topLeft(), square.bottomRight())
        painter.drawLine(square.topRight(), square.bottomLeft())


def _striped(maps: Floats, rows: int) -> Floats:
    """Negative and positive strengths, a row for each pixel, with stripes through the negative."""
    places = np.linspace(0, maps.shape[1] - 1, rows)
    blend = (1 - np.abs(places[:, None] - np.arange(maps.shape[1]))).clip(0)
    values = blend @ maps
    strengths: Floats = np.stack([-values, values], axis=-1).clip(0)
    strengths[:, 1 :: round(STRIPES * look.scale), :, 0] *= 0.3
    return strengths


def _paint_names(
    painter: QPainter, graph: Graph, layer: int, squares: list[QRectF], height: int
) -> None:
    """Outside the first and last layers; a hidden unit's goes below it if there is room."""
    room, line = WIDEST_NAME * look.scale, LINE * look.scale
    hidden = 0 < layer < len(graph.weights)
    floors = [*(square.top() for square in squares[1:]), height]
    below = hidden and all(f - s.bottom() >= line for f, s in zip(floors, squares, strict=True))
    backing = QColor(look.theme.paper)
    backing.setAlphaF(0.85)
    painter.setPen(look.theme.colour(Role.MODEL))
    for name, square in zip(graph.names[layer], squares, strict=False):
        text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, round(room))
        place = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 2, line)
        place.moveCenter(square.center())
        if below:
            place.moveTop(square.bottom() + 1)
        elif layer == 0:
            place.moveRight(square.left() - 2)
        else:
            place.moveLeft(square.right() + 2)
        if hidden:  # the text lies across the edges
            painter.fillRect(place, backing)
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
