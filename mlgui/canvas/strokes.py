"""Lines, curves and arrowheads, in pixels, drawn in the ways that Qt is quick at."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPen

from algorithms.core.arrays import Floats
from algorithms.core.marks import ColourRole, Stroke
from mlgui.canvas.plot_painter import FAR, PlotPainter, polygon
from mlgui.theme import Theme, look

CROWD = 300  # more lines than this are drawn thin, which is clearer and many times quicker
FEW = 20  # places on a curve, below which no shortcut pays
REACH = 8000  # pixels, beyond any screen; Qt draws a line of too many dashes solid
STRAY = 0.5  # pixels from its heading; a draft's piece is then within about a third of that
DASHES = {"dashed": [5.0, 4.0], "dotted": [1.0, 3.0], "dash-dot": [7.0, 3.0, 1.0, 3.0]}


def draw_lines(plot: PlotPainter, start: Floats, end: Floats, mark: Stroke) -> None:
    if not len(start):
        return
    ends = np.column_stack([start, end]).astype(float)
    if not np.abs(ends).max() < REACH:
        _draw_in(ends)
    plot.painter.setPen(_pen(mark, thin=len(start) > CROWD))
    plot.painter.drawLines([QLineF(*line) for line in ends.tolist()])


def draw_curve(plot: PlotPainter, pixels: Floats, mark: Stroke) -> None:
    """Qt is far quicker at the pieces of a thick line than at the whole, but the joints show."""
    thick = mark.width * look.scale > 1 and mark.dash == "solid"
    short = 0 < len(pixels) <= CROWD
    if thick and short and plot.draft_quality and np.abs(pixels).max() < REACH:
        plot.painter.setPen(_pen(mark))
        plot.painter.drawLines(_pieces(pixels.tolist()))
    elif len(pixels) == 2 or (thick and len(pixels) > FEW and _is_tangled(plot, pixels)):
        draw_lines(plot, pixels[:-1], pixels[1:], mark)
    else:
        plot.painter.setPen(_pen(mark))
        plot.painter.drawPolyline(polygon(pixels))


def _pieces(places: list[list[float]]) -> list[QLineF]:
    """The curve as straight pieces, each going on for as long as the curve keeps its heading."""
    (x0, y0), (x1, y1) = places[0], places[0]
    pieces, dx, dy, reached = [], 0.0, 0.0, 0.0
    for x, y in places[1:]:
        along, aside = (x - x0) * dx + (y - y0) * dy, (x - x0) * dy - (y - y0) * dx
        if along < reached or not -STRAY < aside < STRAY:
            pieces.append(QLineF(x0, y0, x1, y1))
            x0, y0, along = x1, y1, 0.0
        if not along and (along := math.hypot(x - x0, y - y0)):
            dx, dy = (x - x0) / along, (y - y0) / along
        x1, y1, reached = x, y, along
    return [*pieces, QLineF(x0, y0, x1, y1)]


def draw_arrowheads(plot: PlotPainter, start: Floats, end: Floats, mark: Stroke) -> Floats:
    """Gives the places where the shafts should end."""
    plot.painter.setPen(Qt.PenStyle.NoPen)
    plot.painter.setBrush(look.theme.colour(mark.role, mark.opacity))
    necks = []
    for (x0, y0), (x1, y1) in zip(start.tolist(), end.tolist(), strict=True):
        tip, length = QPointF(x1, y1), math.hypot(x1 - x0, y1 - y0)
        size = min((5 + 2.5 * mark.width) * look.scale, 0.8 * length)
        back = QPointF(x0 - x1, y0 - y1) * (size / max(length, 1e-9))
        side = QPointF(back.y(), -back.x()) * 0.42
        if abs(x1) + abs(y1) < FAR:
            plot.painter.drawConvexPolygon([tip, tip + back + side, tip + back - side])
        necks.append((tip + back * 0.8).toTuple())
    return np.array(necks).reshape(-1, 2)


def without_repeats(pixels: Floats) -> Floats:
    """A run that has settled adds hundreds of places to its trail, all within half a pixel."""
    if len(pixels) <= FEW:
        return pixels
    cells = np.rint(2 * pixels)
    moved = cells[1:-1] != cells[:-2]
    kept: Floats = pixels[np.concatenate([[True], moved[:, 0] | moved[:, 1], [True]])]
    return kept


def _pen(mark: Stroke, thin: bool = False) -> QPen:
    width = min(mark.width * look.scale, 1 if thin else math.inf)
    return _made_pen(look.theme, mark.role, mark.opacity, width, mark.dash, min(mark.width, 1.5))


@lru_cache(maxsize=200)
def _made_pen(
    theme: Theme, role: ColourRole, opacity: float, width: float, dash: str, dash_unit: float
) -> QPen:
    pen = QPen(theme.colour(role, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dash != "solid":
        pen.setDashPattern([length / dash_unit for length in DASHES[dash]])
    return pen


def _is_tangled(plot: PlotPainter, pixels: Floats) -> bool:
    """A thick line that keeps crossing itself takes a third of a second to draw whole."""
    near = pixels.clip(-2000, 4000)
    return bool(np.abs(near[1:] - near[:-1]).sum() > 4 * plot.rect.width())


def _draw_in(ends: Floats) -> None:
    """Moves each far end in along its own line, so that the slope stays true."""
    for anchor, end in ((ends[:, :2], ends[:, 2:]), (ends[:, 2:], ends[:, :2])):
        along = end - anchor
        with np.errstate(all="ignore"):
            to_edge = np.where(along == 0, np.inf, (np.sign(along) * REACH - anchor) / along)
        share = to_edge.min(axis=1, keepdims=True).clip(0)
        np.copyto(end, anchor + np.minimum(share, 1) * along, where=share < 1)
    ends.clip(-FAR, FAR, out=ends)
