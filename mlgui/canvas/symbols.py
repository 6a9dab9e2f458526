"""The shapes of points, and a quick way to stamp thousands of them."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QIcon,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from algorithms.core.arrays import Floats, Ints
from mlgui.theme import look

FEW = 8  # stamps, up to which one call for each is quicker than filling in a table
MOST_SHAPES = 3000  # in a vector file; more would be slow to write and slower to view
Cell = tuple[int, int, int, int]  # x, y, width and height on the atlas

_PLUS = [(0.6, 0.2), (0.2, 0.2), (0.2, 0.6), (-0.2, 0.6), (-0.2, 0.2), (-0.6, 0.2)]


def _star(points: int, outer: float, inner: float | None = None, turn: float = 0) -> Floats:
    radii = np.tile([outer] if inner is None else [outer, inner], points)
    angles = np.radians(turn) + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)])


_CROSS_BARS = np.array(_PLUS + [(-x, -y) for x, y in _PLUS])
_HOURGLASS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.1, 0), (0.5, 0.5), (-0.5, 0.5), (-0.1, 0)])
# Outlines about one unit across, with y downwards. The disc, which comes first, is drawn as one.
OUTLINES = {
    "triangle": _star(3, 0.68),
    "square": _star(4, 0.63, turn=45),
    "diamond": _star(4, 0.66),
    "triangle down": _star(3, 0.68, turn=180),
    "thick plus": _CROSS_BARS,
    "star": _star(5, 0.72, 0.34),
    "thick cross": _CROSS_BARS @ np.array([[1, 1], [-1, 1]]) / 2**0.5,
    "triangle left": _star(3, 0.68, turn=270),
    "triangle right": _star(3, 0.68, turn=90),
    "hourglass": _HOURGLASS,
    "bow tie": _HOURGLASS[:, ::-1],
    "spark": _star(4, 0.75, 0.27),
    "flat bar": _star(4, 0.63, turn=45) * [1.45, 0.6],
    "tall bar": _star(4, 0.63, turn=45) * [0.6, 1.45],
    "pentagon": _star(5, 0.58),
}
CLASS_SHAPES = ("disc", *OUTLINES)


def class_shape(label: int) -> str:
    return CLASS_SHAPES[label % len(CLASS_SHAPES)]


class Symbol(NamedTuple):
    shape: str
    size: float  # pixels across
    fill: int  # RGBA, as QColor.rgba() gives it; 0 for none
    edge: int
    width: float  # of the edge


@cache
def _path(shape: str, size: float) -> QPainterPath:
    path = QPainterPath()
    if shape in OUTLINES:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in OUTLINES[shape] * size]))
        path.closeSubpath()
    elif shape in ("plus", "cross"):
        for x, y in _star(4, size / 2, turn=45 * (shape == "cross"))[:2]:
            path.moveTo(-x, -y)
            path.lineTo(x, y)
    else:
        path.addEllipse(QPointF(), size / 2, size / 2)
    return path


def _draw(painter: QPainter, xy: Floats, symbol: Symbol) -> None:
    pen = QPen(QColor.fromRgba(symbol.edge), symbol.width)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(QColor.fromRgba(symbol.fill) if symbol.fill else Qt.BrushStyle.NoBrush)
    path = _path(symbol.shape, round(symbol.size * 2) / 2)
    for x, y in xy.tolist():
        painter.drawPath(path.translated(x, y))


def _side(symbol: Symbol, ratio: float) -> int:
    reach = 0.75 if symbol.shape in OUTLINES else 0.5
    return 2 * int(np.ceil((reach * symbol.size + symbol.width / 2) * ratio))


def _draw_in(pixmap: QPixmap, x: int, y: int, symbol: Symbol, ratio: float) -> None:
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(x + _side(symbol, ratio) / 2, y + _side(symbol, ratio) / 2)
        painter.scale(ratio, ratio)
        _draw(painter, np.zeros((1, 2)), symbol)


class Atlas:
    """Symbols drawn once, in rows on one picture, so that any mixture is stamped in one call."""

    def __init__(self, ratio: float, side: int) -> None:
        self._ratio = ratio
        self.picture = QPixmap(side, side)
        self.picture.fill(Qt.GlobalColor.transparent)
        self._cells: dict[Symbol, Cell] = {}
        self._x = self._top = self._bottom = 0

    @property
    def overflowed(self) -> bool:
        return self._bottom > self.picture.height()

    def cell(self, symbol: Symbol) -> Cell:
        if symbol not in self._cells:
            side = _side(symbol, self._ratio)
            if self._x + side > self.picture.width():
                self._x, self._top = 0, self._bottom
            _draw_in(self.picture, self._x, self._top, symbol, self._ratio)
            self._cells[symbol] = self._x, self._top, side, side
            self._x, self._bottom = self._x + side, max(self._bottom, self._top + side)
        return self._cells[symbol]


_atlases: dict[float, Atlas] = {}
_fragments = PrimitiveArray(QPainter.PixmapFragment, 10)


def _cells(symbols: Sequence[Symbol], ratio: float) -> tuple[QPixmap, list[Cell]]:
    side = round(1024 * ratio)
    while True:
        if ratio not in _atlases:
            _atlases.clear()
            _atlases[ratio] = Atlas(ratio, side)
        atlas = _atlases[ratio]
        cells = [atlas.cell(symbol) for symbol in symbols]
        if not atlas.overflowed:
            return atlas.picture, cells
        _atlases.clear()
        side += side // 2


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def pixel_ratio(painter: QPainter) -> float:
    """Device pixels for each of ours: more than 1 on a fine screen or in a large export."""
    return abs(painter.deviceTransform().m11()) or 1.0


def stamp(painter: QPainter, xy: Floats, symbol: Symbol) -> None:
    if len(xy) > FEW or not is_raster(painter):
        stamp_each(painter, xy, [symbol], np.zeros(len(xy), np.intp))
        return
    ratio = pixel_ratio(painter)
    picture, (cell,) = _cells([symbol], ratio)
    source, side = QRectF(*cell), cell[2]
    for x, y in xy.tolist():
        left, top = round(x * ratio) - side / 2, round(y * ratio) - side / 2
        painter.drawPixmap(
            QRectF(left / ratio, top / ratio, side / ratio, side / ratio), picture, source
        )


def stamp_each(painter: QPainter, xy: Floats, symbols: Sequence[Symbol], which: Ints) -> None:
    """Draws symbols[which[n]] at xy[n]: from cached pictures, except into a vector file."""
    if not is_raster(painter) and len(xy) > MOST_SHAPES:
        _stamp_flat(painter, xy, symbols, which)
    elif not is_raster(painter):
        for k, symbol in enumerate(symbols):
            _draw(painter, xy[which == k], symbol)
    elif len(xy):
        ratio = pixel_ratio(painter)
        picture, cells = _cells(symbols, ratio)
        _fragments.resize(len(xy))
        table = _fragments.ndarray()
        table[:, :2] = np.round(xy * ratio) / ratio
        table[:, 2:6] = np.array(cells, dtype=float).take(which, axis=0)
        table[:, 6:] = 1 / ratio, 1 / ratio, 0, 1  # the two scales, the rotation and the opacity
        arguments: list[Any] = [*_fragments.drawargs(), picture]
        painter.drawPixmapFragments(*arguments)


def _stamp_flat(painter: QPainter, xy: Floats, symbols: Sequence[Symbol], which: Ints) -> None:
    page = painter.worldTransform().inverted()[0].mapRect(painter.window())
    picture = QPixmap(page.size() * 3)
    picture.setDevicePixelRatio(3)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as raster:
        stamp_each(raster, xy - (page.x(), page.y()), symbols, which)
    painter.drawPixmap(page, picture)


def class_icon(label: int) -> QIcon:
    symbol = Symbol(class_shape(label), 14, look.theme.colour(label).rgba(), 0, 5 * (label == 0))
    pixmap = QPixmap(_side(symbol, 3), _side(symbol, 3))
    pixmap.fill(Qt.GlobalColor.transparent)
    _draw_in(pixmap, 0, 0, symbol, 3)
    return QIcon(pixmap)
