"""One painter for each kind of mark."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen

from algorithms.core import marks
from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Ink, Mark, Role, Stroke
from mlgui.canvas.sheet import FAR, Sheet, polygon
from mlgui.canvas.symbols import Symbol, class_shape, stamp, stamp_each
from mlgui.theme import look

SHADE = 0.3  # the opacity of a field at full strength
DASHES = {"dashed": [5.0, 4.0], "dotted": [1.0, 3.0]}
TURN = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])


def paint_marks(sheet: Sheet, drawn: Iterable[Mark]) -> None:
    for mark in drawn:
        if painter := PAINTERS.get(type(mark)):
            painter(sheet, mark)


def over_points(mark: Mark) -> bool:
    arrows = isinstance(mark, marks.Segments) and mark.arrows
    return arrows or isinstance(mark, marks.Dots | marks.Label | marks.Handle)


def colour_of(mark: Mark) -> QColor:
    return look.theme.colour(mark.ink, mark.opacity)


def rgb(inks: Iterable[Ink]) -> Floats:
    """K × 3, from 0 to 255."""
    colours = map(look.theme.colour, inks)
    return np.array([(c.red(), c.green(), c.blue()) for c in colours], dtype=float).reshape(-1, 3)


def pen_of(mark: Stroke) -> QPen:
    pen = QPen(colour_of(mark), mark.width * look.scale)
    pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if mark.dash != "solid":
        pen.setDashPattern([length / min(mark.width, 1.5) for length in DASHES[mark.dash]])
    return pen


def shaded_image(strengths: Floats, inks: Iterable[Ink], opacity: float) -> QImage:
    """rows × columns × K strengths, the first row at the bottom, as a translucent picture."""
    colours = rgb(inks)[:, ::-1]  # Qt keeps a pixel as blue, green, red, alpha
    weights = (np.column_stack([colours, np.full(len(colours), 255)]) * opacity).astype(np.float32)
    rows, columns, K = strengths.shape
    mixed = np.clip(strengths[::-1].reshape(-1, K).astype(np.float32, copy=False) @ weights, 0, 255)
    pixels = (mixed + 0.5).astype(np.uint8)
    kind = QImage.Format.Format_ARGB32_Premultiplied
    return QImage(pixels.data, columns, rows, 4 * columns, kind).copy()


def _corners(sheet: Sheet, box: Box) -> Floats:
    return sheet.pixels(np.array([[box.left, box.top], [box.right, box.bottom]]))


def _field(sheet: Sheet, mark: marks.Field) -> None:
    image = shaded_image(mark.strengths, mark.inks, SHADE * mark.opacity)
    corners = _corners(sheet, mark.box)
    if np.abs(corners).max() < FAR:
        sheet.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        sheet.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        samples = QRectF(0.5, 0.5, image.width() - 1, image.height() - 1)
        sheet.painter.drawImage(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image, samples)
        sheet.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        sheet.painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _contours(sheet: Sheet, box: Box, values: Floats) -> SerialContourGenerator:
    """Made directly: the checks in `contour_generator` take longer than the contours."""
    (left, top), (right, bottom) = _corners(sheet, box).tolist()
    across, up = _unit_grid(*values.shape)
    return SerialContourGenerator(
        left + (right - left) * across,
        bottom + (top - bottom) * up,
        np.ascontiguousarray(values, dtype=float),
        ~np.isfinite(values),
        corner_mask=True,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )


@lru_cache(maxsize=16)
def _unit_grid(rows: int, columns: int) -> tuple[Floats, ...]:
    return tuple(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))


def _contour(sheet: Sheet, mark: marks.Contour) -> None:
    contours = _contours(sheet, mark.box, mark.values)
    sheet.painter.setPen(pen_of(mark))
    for level in mark.levels:
        for line in contours.lines(level):
            sheet.painter.drawPolyline(polygon(np.asarray(line)))


def _hatch(sheet: Sheet, mark: marks.Hatch) -> None:
    region = QPainterPath()
    filled: Any = _contours(sheet, mark.box, mark.values).filled(0, np.inf)
    for points, offsets in zip(*filled, strict=True):
        for ring in np.split(points, offsets[1:-1]):
            region.addPolygon(polygon(ring))
    colour = look.theme.colour(mark.ink, 0.6 * mark.opacity)
    sheet.painter.fillPath(region, QBrush(colour, Qt.BrushStyle.BDiagPattern))


def _path(sheet: Sheet, mark: marks.Path) -> None:
    pixels, pen = sheet.pixels(mark.xy), pen_of(mark)
    sheet.painter.setPen(pen)
    # Qt is very slow at a thick line that keeps crossing itself, and quick at its pieces.
    length = np.abs(np.diff(np.clip(pixels, -2000, 4000), axis=0)).sum()
    if pen.widthF() > 1 and mark.dash == "solid" and length > 4 * sheet.rect.width():
        _lines(sheet, pixels[:-1], pixels[1:])
    else:
        sheet.painter.drawPolyline(polygon(pixels))


def _area(sheet: Sheet, mark: marks.Area) -> None:
    sheet.painter.setPen(Qt.PenStyle.NoPen)
    sheet.painter.setBrush(colour_of(mark))
    sheet.painter.drawPolygon(polygon(sheet.pixels(mark.xy)))


def _lines(sheet: Sheet, start: Floats, end: Floats) -> None:
    if len(start) > 300 and sheet.painter.pen().widthF() > 1:
        thin = sheet.painter.pen()
        thin.setWidthF(1)
        sheet.painter.setPen(thin)
    # A far end is drawn in along its own line, so that the slope stays true.
    for near, far in ((start, end := end.copy()), (end, start := start.copy())):
        reach = np.abs(far - near).max(axis=1, initial=0)
        long = (reach > FAR) & sheet.visible(near, FAR / 2)
        far[long] = near[long] + (far - near)[long] * (FAR / reach[long, None])
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(start))
    lines.ndarray()[:] = np.clip(np.hstack([start, end]), -2 * FAR, 2 * FAR)
    if len(start):
        sheet.painter.drawLines(*lines.drawargs())


def _segments(sheet: Sheet, mark: marks.Segments) -> None:
    start, end = sheet.pixels(mark.start), sheet.pixels(mark.end)
    shaft_end = end
    if mark.arrows:
        length = np.hypot(*(end - start).T)[:, None]
        size = np.minimum((5 + 2.5 * mark.width) * look.scale, 0.8 * length)
        back = (start - end) / np.maximum(length, 1e-9) * size
        side = 0.42 * back[:, ::-1] * [1, -1]
        shaft_end = end + 0.8 * back
        sheet.painter.setPen(Qt.PenStyle.NoPen)
        sheet.painter.setBrush(colour_of(mark))
        for head in np.stack([end, end + back + side, end + back - side], axis=1):
            sheet.painter.drawPolygon(polygon(head))
    sheet.painter.setPen(pen_of(mark))
    _lines(sheet, start, shaft_end)
    for at, text in zip(end, mark.labels, strict=False):
        sheet.write(at, text, colour_of(mark))


def _ellipse(sheet: Sheet, mark: marks.Ellipse) -> None:
    sheet.painter.setPen(pen_of(mark))
    for radius in mark.radii:
        outline = mark.centre + radius * CIRCLE @ mark.axes.T
        sheet.painter.drawPolyline(polygon(sheet.pixels(outline)))


def _dots(sheet: Sheet, mark: marks.Dots) -> None:
    pixels, colour = sheet.pixels(mark.xy.reshape(-1, 2)), colour_of(mark)
    sizes = np.full(len(pixels), np.minimum(np.rint(np.maximum(mark.size * look.scale, 1)), 120))
    paper = QColor(look.theme.paper)
    paper.setAlphaF(colour.alphaF())
    shape: str = mark.shape
    if shape == "class":
        shape = class_shape(mark.ink) if isinstance(mark.ink, int) else "disc"
    shown = sheet.visible(pixels)

    def symbol(size: float) -> Symbol:
        if shape in ("ring", "cross", "plus"):
            return Symbol(shape, size, 0, colour.rgba(), mark.width * look.scale)
        if size >= 13 * look.scale and isinstance(mark.ink, int):
            # A centre has to stand out from the points of its own colour.
            return Symbol(shape, size, colour.rgba(), look.theme.colour(Role.MODEL).rgba(), 1.8)
        return Symbol(shape, size, colour.rgba(), paper.rgba(), 0.8)

    if np.ndim(mark.size):
        distinct, which = np.unique(sizes[shown], return_inverse=True)
    else:
        distinct, which = sizes[:1], np.zeros(np.count_nonzero(shown), np.intp)
    stamp_each(sheet.painter, pixels[shown], list(map(symbol, distinct.tolist())), which)
    for at, size, text in zip(pixels, sizes, mark.labels, strict=False):
        sheet.write(at, text, _text_colour(mark), 0.4 * size + 1)


def _bars(sheet: Sheet, mark: marks.Bars) -> None:
    left = sheet.pixels(np.column_stack([mark.x - mark.breadth / 2, mark.heights]))
    floor = sheet.pixels(np.zeros(2))[1]
    breadth = max(1.0, float(mark.breadth * sheet.scale[0]))
    colour = colour_of(mark)
    for x, top in np.clip(left, -FAR, FAR).tolist():
        sheet.painter.fillRect(QRectF(x, top, breadth, floor - top).normalized(), colour)


def _label(sheet: Sheet, mark: marks.Label) -> None:
    sheet.write(sheet.pixels(mark.xy), mark.text, _text_colour(mark), 4)


def _handle(sheet: Sheet, mark: marks.Handle) -> None:
    paper, edge = QColor(look.theme.paper), look.theme.colour(Role.ACCENT)
    pixels = sheet.pixels(mark.xy[None])
    symbol = Symbol("square", 11 * look.scale, paper.rgba(), edge.rgba(), 2)
    stamp(sheet.painter, pixels[sheet.visible(pixels)], symbol)


def _text_colour(mark: Mark) -> QColor:
    """Some class colours are too pale to read."""
    pale = isinstance(mark.ink, int) or mark.ink is Role.FAINT
    return look.theme.colour(Role.MODEL if pale else mark.ink)


PAINTERS: dict[type[Mark], Callable[[Sheet, Any], None]] = {
    marks.Field: _field,
    marks.Contour: _contour,
    marks.Hatch: _hatch,
    marks.Path: _path,
    marks.Area: _area,
    marks.Segments: _segments,
    marks.Ellipse: _ellipse,
    marks.Dots: _dots,
    marks.Bars: _bars,
    marks.Label: _label,
    marks.Handle: _handle,
}
