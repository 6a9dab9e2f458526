"""One painter for each kind of mark."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath

from algorithms.core import marks
from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, ColourRole, Mark, Role
from mlgui.canvas.plot_painter import FAR, PlotPainter, polygon
from mlgui.canvas.strokes import CROWD, draw_arrowheads, draw_curve, draw_lines, without_repeats
from mlgui.canvas.symbols import Symbol, class_shape, pixel_ratio, stamp, stamp_each
from mlgui.theme import Theme, font, look

SHADE = 0.3  # the opacity of a field at full strength
ORANGES = range(15, 46)  # hues, in degrees
LARGEST_DOT = 120  # pixels
TURN = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])


def paint_marks(plot: PlotPainter, drawn: Iterable[Mark]) -> None:
    for mark in drawn:
        if painter := PAINTERS.get(type(mark)):
            painter(plot, mark)
            plot.painted.append(mark)


def over_points(mark: Mark, count: int = 0) -> bool:
    """Curves pass behind a few points, but in front of a `count` that would bury them."""
    if isinstance(mark, marks.Contour | marks.Ellipse | marks.Path):
        return count > CROWD
    arrows = isinstance(mark, marks.Segments) and mark.arrows
    return arrows or isinstance(mark, marks.Dots | marks.Label | marks.Handle)


def is_crowd(mark: Mark) -> bool:
    return isinstance(mark, marks.Dots) and len(mark.xy) > CROWD


def colour_of(mark: Mark) -> QColor:
    return look.theme.colour(mark.role, mark.opacity)


def rgb(roles: Iterable[ColourRole]) -> Floats:
    """K × 3, from 0 to 255."""
    return _rgb(tuple(roles), look.theme)


@lru_cache(maxsize=64)
def _rgb(roles: tuple[ColourRole, ...], theme: Theme) -> Floats:
    table = np.array([(c.red(), c.green(), c.blue()) for c in map(theme.colour, roles)], float)
    table.flags.writeable = False
    return table.reshape(-1, 3)


def shaded_image(strengths: Floats, roles: Iterable[ColourRole], opacity: float) -> QImage:
    """rows × columns × K strengths, the first row at the bottom, as a translucent picture."""
    return _mixed_image(strengths, rgb(roles), opacity)


def without_brown(strengths: Floats, colours: Floats, opacity: float = 1) -> tuple[Floats, Floats]:
    """On a dark ground, orange fades by way of red and plum: one more strength, and its colour."""
    if not look.theme.faint_orange:
        return strengths, colours
    orange = np.array(
        [QColor(r, g, b).hue() in ORANGES for r, g, b in colours.astype(int).tolist()]
    )
    faint = QColor(look.theme.faint_orange)
    moved = strengths * (1 - opacity * strengths) * orange
    return (
        np.concatenate([strengths - moved, moved.sum(axis=-1, keepdims=True)], axis=-1),
        np.vstack([colours, (faint.red(), faint.green(), faint.blue())]),
    )


def _mixed_image(strengths: Floats, colours: Floats, opacity: float) -> QImage:
    strengths, colours = without_brown(strengths, colours, opacity)
    colours = colours[:, ::-1]  # Qt keeps a pixel as blue, green, red, alpha
    weights = (np.column_stack([colours, np.full(len(colours), 255)]) * opacity).astype(np.float32)
    rows, columns, K = strengths.shape
    mixed = strengths[::-1].reshape(-1, K).astype(np.float32, copy=False) @ weights
    mixed += 0.5
    pixels = mixed.clip(0, 255, out=mixed).astype(np.uint8)
    kind = QImage.Format.Format_ARGB32_Premultiplied
    return QImage(pixels.data, columns, rows, 4 * columns, kind).copy()


def _corners(plot: PlotPainter, box: Box) -> Floats:
    return plot.pixels(np.array([[box.left, box.top], [box.right, box.bottom]]))


def region_rgb(roles: tuple[ColourRole, ...]) -> Floats | None:
    """K × 3, if the roles are classes and the theme has solid colours for their regions."""
    regions, classes = look.theme.regions, [role for role in roles if isinstance(role, int)]
    if not regions or len(classes) < len(roles):
        return None
    colours = [QColor(regions[role % len(regions)]) for role in classes]
    return np.array([(c.red(), c.green(), c.blue()) for c in colours], float).reshape(-1, 3)


def _field_image(mark: marks.Field) -> QImage:
    if (table := region_rgb(mark.roles)) is None:
        return shaded_image(mark.strengths, mark.roles, SHADE * mark.opacity)
    # It rises quickly through the dim shades, in which hues are lost.
    return _mixed_image(mark.strengths * (2 - mark.strengths), table, 1 - (1 - mark.opacity) ** 4)


def _field(plot: PlotPainter, mark: marks.Field) -> None:
    corners = _corners(plot, mark.box)
    if not np.abs(corners).max() < FAR:
        return
    image, place = _field_image(mark), QRectF(QPointF(*corners[0]), QPointF(*corners[1]))
    plot.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if plot.draft_quality and not plot.painted:
        # On bare paper it can be smoothed at half the size, and then only copied.
        size = (plot.rect.size() * pixel_ratio(plot.painter) / 2).toSize().expandedTo(QSize(1, 1))
        small = QImage(size, QImage.Format.Format_RGB32)
        small.fill(QColor(look.theme.paper))
        with QPainter(small) as painter:
            painter.setWindow(plot.rect.toRect())
            _stretch(painter, image, place)
        plot.painter.drawImage(plot.rect, small)
    else:
        _stretch(plot.painter, image, place)
    plot.painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _stretch(painter: QPainter, image: QImage, place: QRectF) -> None:
    """The image's pixels are samples, whose middles lie on the edges of the place."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place, image, QRectF(0.5, 0.5, image.width() - 1, image.height() - 1))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def _contours(plot: PlotPainter, box: Box, values: Floats) -> SerialContourGenerator:
    """Made directly: the checks in `contour_generator` take longer than the contours."""
    (left, top), (right, bottom) = _corners(plot, box).tolist()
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


def _contour(plot: PlotPainter, mark: marks.Contour) -> None:
    contours = _contours(plot, mark.box, mark.values)
    for level in mark.levels:
        for line in contours.lines(level):
            draw_curve(plot, np.asarray(line), mark)


def _hatch(plot: PlotPainter, mark: marks.Hatch) -> None:
    region = QPainterPath()
    filled: Any = _contours(plot, mark.box, mark.values).filled(0, np.inf)
    for points, offsets in zip(*filled, strict=True):
        for ring in np.split(points, offsets[1:-1]):
            region.addPolygon(polygon(ring))
    colour = look.theme.colour(mark.role, 0.6 * mark.opacity)
    plot.painter.fillPath(region, QBrush(colour, Qt.BrushStyle.BDiagPattern))


def _path(plot: PlotPainter, mark: marks.Path) -> None:
    draw_curve(plot, without_repeats(plot.pixels(mark.xy)), mark)


def _area(plot: PlotPainter, mark: marks.Area) -> None:
    plot.painter.setPen(Qt.PenStyle.NoPen)
    plot.painter.setBrush(colour_of(mark))
    plot.painter.drawPolygon(polygon(plot.pixels(mark.xy)))


def _segments(plot: PlotPainter, mark: marks.Segments) -> None:
    start, end = plot.pixels(mark.start), plot.pixels(mark.end)
    draw_lines(plot, start, draw_arrowheads(plot, start, end, mark) if mark.arrows else end, mark)
    for text, tail, at in zip(mark.labels, start, end, strict=False):
        away = (at - tail).tolist() if mark.arrows else (1, -1)  # clear of the arrowhead
        plot.write(at, text, _text_colour(mark), away=away)


def _ellipse(plot: PlotPainter, mark: marks.Ellipse) -> None:
    centre, axes = plot.pixels(mark.centre), mark.axes.T * plot.scale
    reach = float(np.abs(axes).max())
    for radius in mark.radii:
        # A draft has as few sides as keep it within about a pixel.
        every = 2 + (radius * reach < 100) + (radius * reach < 50) if plot.draft_quality else 1
        draw_curve(plot, centre + CIRCLE[::every] @ (radius * axes), mark)


def _dots(plot: PlotPainter, mark: marks.Dots) -> None:
    pixels = plot.pixels(mark.xy.reshape(-1, 2))
    shown = plot.visible(pixels)
    if mark.shape == "ring" and mark.role is Role.MODEL and is_crowd(mark):
        mark = replace(mark, role=Role.GUIDE, opacity=0.5)  # or they merge, and hide the boundary
    if isinstance(mark.size, np.ndarray):
        sizes = np.rint(mark.size * look.scale).clip(1, LARGEST_DOT)
        distinct, which = np.unique(sizes[shown], return_inverse=True)
        stamp_each(
            plot.painter,
            pixels[shown],
            _symbols(mark, distinct.tolist()),
            which,
            plot.draft_quality,
        )
        labelled = sizes[: len(mark.labels)].tolist()
    else:
        size = min(max(round(mark.size * look.scale), 1), LARGEST_DOT)
        stamp(plot.painter, pixels[shown], _symbols(mark, [size])[0], plot.draft_quality)
        labelled = [size] * len(mark.labels)
    for size, at in zip(labelled, pixels, strict=False):
        plot.keep_clear(at, 0.7 * size)
    for text, size, at in zip(mark.labels, labelled, pixels, strict=False):
        plot.write(at, text, _text_colour(mark), 0.4 * size + 1)


def _symbols(mark: marks.Dots, sizes: list[float]) -> list[Symbol]:
    style = mark.shape, mark.role, mark.opacity, mark.width, look.theme, look.scale
    return [_symbol(size, *style) for size in sizes]


@lru_cache(maxsize=1000)
def _symbol(
    size: float,
    shape: str,
    role: ColourRole,
    opacity: float,
    width: float,
    theme: Theme,
    scale: float,
) -> Symbol:
    colour = theme.colour(role, opacity)
    if shape in ("ring", "cross", "plus"):
        return Symbol(shape, size, 0, colour.rgba(), width * scale)
    if shape == "class":
        shape = class_shape(role) if isinstance(role, int) else "disc"
    if isinstance(role, int) and size >= 13 * scale:
        # A centre has to stand out from the points of its own colour.
        return Symbol(shape, size, colour.rgba(), theme.colour(Role.MODEL).rgba(), 1.8)
    paper = QColor(theme.paper)
    paper.setAlphaF(colour.alphaF())
    return Symbol(shape, size, colour.rgba(), paper.rgba(), 0.8)


def _bars(plot: PlotPainter, mark: marks.Bars) -> None:
    left = plot.pixels(np.column_stack([mark.x - mark.breadth / 2, mark.heights]))
    floor = plot.pixels(np.zeros(2))[1]
    breadth = max(1.0, float(mark.breadth * plot.scale[0]))
    colour = colour_of(mark)
    for x, top in np.clip(left, -FAR, FAR).tolist():
        plot.painter.fillRect(QRectF(x, top, breadth, floor - top).normalized(), colour)
    for text, (x, top) in zip(mark.labels, left.tolist(), strict=False):
        place = QRectF(x, top - 2, breadth, 0)
        above = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        plot.painter.setFont(font(12, bold=True))
        plot.painter.setPen(_text_colour(mark))
        plot.painter.drawText(place, above | Qt.TextFlag.TextDontClip, text)


def _label(plot: PlotPainter, mark: marks.Label) -> None:
    plot.write(plot.pixels(mark.xy), mark.text, _text_colour(mark), 4)


def _handle(plot: PlotPainter, mark: marks.Handle) -> None:
    paper, edge = QColor(look.theme.paper), look.theme.colour(Role.ACCENT)
    pixels = plot.pixels(mark.xy[None])
    symbol = Symbol("square", 11 * look.scale, paper.rgba(), edge.rgba(), 2)
    stamp(plot.painter, pixels[plot.visible(pixels)], symbol)


def _text_colour(mark: Mark) -> QColor:
    """Some class colours are too pale to read."""
    pale = isinstance(mark.role, int) or mark.role is Role.FAINT
    return look.theme.colour(Role.MODEL if pale else mark.role)


PAINTERS: dict[type[Mark], Callable[[PlotPainter, Any], None]] = {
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
