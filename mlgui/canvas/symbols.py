"""The shapes of points, and a quick way to stamp thousands of them."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QIcon,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from algorithms.core.arrays import Floats, Ints
from mlgui.theme import look

ARGB = QImage.Format.Format_ARGB32_Premultiplied
MOST_SHAPES = 3000  # in a vector file; more would be slow to write and slower to view
MOST_IN_A_DRAFT = 400  # that are blended with one another
OPACITIES = (16, 79), (80, 175), (176, 255)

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


@lru_cache(maxsize=4000)
def _sprite(symbol: Symbol, ratio: float) -> QPixmap:
    """The symbol drawn once, in device pixels, so that stamping it is only a copy."""
    reach = 0.75 if symbol.shape in OUTLINES else 0.5
    half = math.ceil((reach * symbol.size + symbol.width / 2) * ratio)
    sprite = QPixmap(2 * half, 2 * half)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        painter.scale(ratio, ratio)
        _draw(painter, np.zeros((1, 2)), symbol)
    return sprite


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def pixel_ratio(painter: QPainter) -> float:
    """Device pixels for each of ours: more than 1 on a fine screen or in a large export."""
    return abs(painter.deviceTransform().m11()) or 1.0


def stamp(painter: QPainter, xy: Floats, symbol: Symbol, draft: bool = False) -> None:
    if len(xy) > MOST_IN_A_DRAFT or not is_raster(painter):
        stamp_each(painter, xy, [symbol], np.zeros(len(xy), np.intp), draft)
    else:
        _stamp_sprites(painter, xy, [symbol], [0] * len(xy))


def stamp_each(
    painter: QPainter, xy: Floats, symbols: Sequence[Symbol], which: Ints, draft: bool = False
) -> None:
    """Draws symbols[which[n]] at xy[n]: from sprites, except into a vector file."""
    if not is_raster(painter) and len(xy) > MOST_SHAPES:
        _stamp_flat(painter, xy, symbols, which)
    elif not is_raster(painter):
        for k, symbol in enumerate(symbols):
            _draw(painter, xy[which == k], symbol)
    elif len(xy) > (MOST_IN_A_DRAFT if draft else MOST_SHAPES):
        _stamp_crowd(painter, xy, symbols, which)
    else:
        _stamp_sprites(painter, xy, symbols, which.tolist())


def _stamp_sprites(
    painter: QPainter, xy: Floats, symbols: Sequence[Symbol], which: list[int]
) -> None:
    ratio = pixel_ratio(painter)
    sprites = [_sprite(symbol, ratio) for symbol in symbols]
    halves = [sprite.width() // 2 for sprite in sprites]
    painter.save()
    painter.scale(1 / ratio, 1 / ratio)
    draw = painter.drawPixmap
    for (x, y), k in zip(np.rint(xy * ratio).astype(np.intp).tolist(), which, strict=True):
        draw(x - halves[k], y - halves[k], sprites[k])
    painter.restore()


@lru_cache(maxsize=4000)
def _sprite_pixels(symbol: Symbol, ratio: float, side: int) -> NDArray[np.uint32]:
    """Row after row, in the middle of a square of this side."""
    image = _sprite(symbol, ratio).toImage().convertToFormat(ARGB)
    own = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return np.pad(own, (side - len(own)) // 2).ravel()


def _stamp_crowd(painter: QPainter, xy: Floats, symbols: Sequence[Symbol], which: Ints) -> None:
    """Copies pixels, the faintest first, in place of a call for each symbol. None is blended."""
    ratio = pixel_ratio(painter)
    side = max(_sprite(symbol, ratio).width() for symbol in symbols)
    pixels = np.array([_sprite_pixels(symbol, ratio, side) for symbol in symbols])
    x, y = np.rint(xy * ratio).astype(np.intp).T - side // 2
    width, height = int(np.ptp(x)) + side, int(np.ptp(y)) + side
    page, corners = np.zeros(height * width, np.uint32), (y - y.min()) * width + x - x.min()

    opacities = pixels >> 24
    strongest = np.argsort(~opacities, axis=1, kind="stable")
    for least, most in OPACITIES:
        # Every symbol gets as many cells, by repeating its last, so that points keep their order.
        first, stop = (
            (opacities >= floor).sum(axis=1, keepdims=True) for floor in (most + 1, least)
        )
        ranks = np.minimum(first + np.arange((stop - first).max()), np.maximum(stop - 1, 0))
        cells = np.take_along_axis(strongest, ranks, axis=1)
        places = (cells // side * width + cells % side).take(which, axis=0)
        places += corners[:, None]
        page[places] = np.take_along_axis(pixels, cells, axis=1).take(which, axis=0)
    place = QRectF(x.min() / ratio, y.min() / ratio, width / ratio, height / ratio)
    painter.drawImage(place, QImage(page.data, width, height, ARGB))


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
    return QIcon(_sprite(symbol, 3))
