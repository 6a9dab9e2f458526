"""A painter together with the mapping from a plot's coordinates to its pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QStaticText,
)

from algorithms.core.arrays import Bools, Floats
from algorithms.core.marks import Box, Mark
from mlgui.theme import font, look

FAR = 1e6  # pixels; Qt's rasteriser misdraws coordinates much beyond this


@dataclass(frozen=True)
class ViewTransform:
    """Between a plot's units and its pixels."""

    box: Box
    rect: QRectF

    @cached_property
    def scale(self) -> Floats:
        """Pixels for each unit along x and y; negative for y, which runs down the screen."""
        box = self.box
        spans = np.array([box.right - box.left, box.bottom - box.top])
        scale: Floats = np.array([self.rect.width(), self.rect.height()]) / spans
        return scale

    @cached_property
    def _corner(self) -> tuple[Floats, Floats]:
        """The top left, in the plot's coordinates and in pixels."""
        return np.array([self.box.left, self.box.top]), np.array(
            [self.rect.left(), self.rect.top()]
        )

    def pixels(self, xy: Floats) -> Floats:
        # Stored by columns, many points go several times quicker than in rows of two.
        pixels: Floats = np.subtract(xy, self._corner[0], order="F") * self.scale + self._corner[1]
        return pixels

    def units(self, pixels: Floats) -> Floats:
        return (pixels - self._corner[1]) / self.scale + self._corner[0]

    def visible(self, pixels: Floats, margin: float = 20) -> Bools:
        middle, half = self._middle
        near = np.abs(pixels - middle) <= half + margin
        inside: Bools = near[:, 0] & near[:, 1]
        return inside

    @cached_property
    def _middle(self) -> tuple[Floats, Floats]:
        """The middle pixel, and how far the edges are from it."""
        half = np.array([self.rect.width(), self.rect.height()]) / 2
        return self._corner[1] + half, half


@dataclass(frozen=True)
class PlotPainter(ViewTransform):
    """A painter at work on one plot."""

    painter: QPainter
    draft_quality: bool = False  # the picture is about to be replaced, so speed comes before polish
    painted: list[Mark] = field(default_factory=list)  # so far
    _written: list[QRectF] = field(default_factory=list)

    def keep_clear(self, at: Floats, size: float) -> None:
        """Labels avoid a square of this size round a pixel position."""
        x, y = at.tolist()
        self._written.append(QRectF(x - size / 2, y - size / 2, size, size))

    def write(
        self,
        at: Floats,
        text: str,
        colour: QColor,
        clearance: float = 6,
        away: Sequence[float] = (1, -1),
    ) -> None:
        """A label beside a pixel position, in the first corner where it hides no other.

        The corner in the direction `away` is tried first.
        """
        x, y = at.tolist()
        if not text or not self.rect.contains(x, y):
            return
        width, height = _metrics(look.scale).horizontalAdvance(text), 9 * look.scale + 4
        corners = [
            QRectF(x + dx, y + dy, width, height)
            for dx in (clearance, -clearance - width)[:: -1 if away[0] < 0 else 1]
            for dy in (-clearance - height, clearance)[:: -1 if away[1] > 0 else 1]
        ]
        inside = [place for place in corners if self.rect.contains(place)] or corners
        free = (p for p in inside if not any(p.intersects(other) for other in self._written))
        place = next(free, inside[0])
        self._written.append(place)
        write = _write_quickly if self.draft_quality else _write_finely
        write(self.painter, round(place.left()), round(place.bottom() - 2), text, colour)


def _write_finely(painter: QPainter, x: int, baseline: int, text: str, colour: QColor) -> None:
    letters = _outline(text, look.scale).translated(x, baseline)
    halo = QPen(QColor(look.theme.paper), 3)
    halo.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(letters, halo)
    painter.fillPath(letters, colour)


def _write_quickly(painter: QPainter, x: int, baseline: int, text: str, colour: QColor) -> None:
    """The halo is the text itself, shifted each way: Qt keeps the pictures of its letters."""
    letters, top = _laid_out(text), baseline - round(_metrics(look.scale).ascent())
    painter.setFont(_font(look.scale))
    painter.setPen(QColor(look.theme.paper))
    for dx, dy in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        painter.drawStaticText(x + dx, top + dy, letters)
    painter.setPen(colour)
    painter.drawStaticText(x, top, letters)


@lru_cache(maxsize=200)
def _laid_out(text: str) -> QStaticText:
    letters = QStaticText(text)
    letters.setTextFormat(Qt.TextFormat.PlainText)
    return letters


@cache
def _font(scale: float) -> QFont:
    return font(12, bold=True)


@cache
def _metrics(scale: float) -> QFontMetricsF:
    return QFontMetricsF(_font(scale))


@lru_cache(maxsize=2000)
def _outline(text: str, scale: float) -> QPainterPath:
    """Kept because it is slow to make, and comes out slightly differently from time to time."""
    letters = QPainterPath()
    letters.addText(QPointF(), _font(scale), text)
    return letters


def polygon(pixels: Floats) -> QPolygonF:
    made: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):
        ndarray_from_qpolygonf(made)[:] = pixels.clip(-FAR, FAR)
    return made
