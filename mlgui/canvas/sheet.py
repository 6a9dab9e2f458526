"""A painter together with the mapping from a plot's coordinates to its pixels."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from algorithms.core.arrays import Bools, Floats
from algorithms.core.marks import Box
from mlgui.theme import font, look

FAR = 1e6  # pixels; Qt's rasteriser misdraws coordinates much beyond this


@dataclass(frozen=True)
class Mapping:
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
        return (xy - self._corner[0]) * self.scale + self._corner[1]

    def units(self, pixels: Floats) -> Floats:
        return (pixels - self._corner[1]) / self.scale + self._corner[0]

    def visible(self, pixels: Floats, margin: float = 20) -> Bools:
        r, (x, y) = self.rect.adjusted(-margin, -margin, margin, margin), pixels.T
        inside: Bools = (x >= r.left()) & (x <= r.right()) & (y >= r.top()) & (y <= r.bottom())
        return inside


@dataclass(frozen=True)
class Sheet(Mapping):
    painter: QPainter
    _written: list[QRectF] = field(default_factory=list)

    def write(self, at: Floats, text: str, colour: QColor, clearance: float = 6) -> None:
        """A label beside a pixel position, in the first corner where it hides no other."""
        if not text or not self.visible(at[None], 0)[0]:
            return
        letters = _outline(text, look.scale)
        width, height = letters.boundingRect().right(), 9 * look.scale + 4
        corners = [
            QRectF(at[0] + dx, at[1] + dy, width, height)
            for dx in (clearance, -clearance - width)
            for dy in (-clearance - height, clearance)
        ]
        inside = [place for place in corners if self.rect.contains(place)] or corners
        free = (p for p in inside if not any(p.intersects(other) for other in self._written))
        place = next(free, inside[0])
        self._written.append(place)
        halo = letters.translated(round(place.left()), round(place.bottom() - 2))
        pen = QPen(QColor(look.theme.paper), 3)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self.painter.strokePath(halo, pen)
        self.painter.fillPath(halo, colour)


@lru_cache(maxsize=2000)
def _outline(text: str, scale: float) -> QPainterPath:
    """Kept because it is slow to make, and comes out slightly differently from time to time."""
    letters = QPainterPath()
    letters.addText(QPointF(), font(12, bold=True), text)
    return letters


def polygon(pixels: Floats) -> QPolygonF:
    made: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):
        ndarray_from_qpolygonf(made)[:] = np.clip(pixels, -FAR, FAR)
    return made
