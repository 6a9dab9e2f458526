"""A 3-D surface that can be turned. It is painted back to front, so it needs no OpenGL."""

import math
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Floats
from algorithms.core.marks import Role
from algorithms.core.views import Surface
from algorithms.core.wording import show
from mlgui.canvas.plot_painter import polygon
from mlgui.panels.inside.solid import paint_solid, thinned
from mlgui.panels.widgets import ARROW_KEYS, describe, keep_keys
from mlgui.theme import font, look

HEIGHT = 0.65  # of the box, against its width
NUMBERS = 46  # pixels kept for the numbers on the upright axis
TURNS = {
    Qt.Key.Key_Left: (-15, 0),
    Qt.Key.Key_Right: (15, 0),
    Qt.Key.Key_Up: (0, -15),
    Qt.Key.Key_Down: (0, 15),
}


class SurfaceView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.surface: Surface | None = None
        self.azimuth, self.elevation = -0.6, 0.5
        self.rough = False  # at speed: a quarter of the patches, with hard edges
        self._grip: QPointF | None = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, "3-D view", "Drag, or use the arrow keys, to turn it.")
        keep_keys(self, *ARROW_KEYS)

    def show_surface(self, surface: Surface) -> None:
        self.surface = surface
        self.update()

    def turn(self, dx: float, dy: float) -> None:
        self.azimuth += dx / 90
        self.elevation = float(np.clip(self.elevation + dy / 90, 0, np.pi / 2))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            moved, self._grip = event.position() - self._grip, event.position()
            self.turn(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if turn := TURNS.get(Qt.Key(event.key())):
            self.turn(*turn)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        surface = self.surface
        if surface is None:
            return
        dots = np.empty((0, 3)) if surface.points is None else surface.points
        parts = (surface.mesh, dots, *surface.paths, *(own for own, _ in surface.patches))
        everything = np.vstack([part.reshape(-1, 3) for part in parts])
        low, high = everything.min(axis=0), everything.max(axis=0)
        span = np.where(high > low, high - low, 1.0)

        def seen(xyz: Floats) -> Floats:
            return self._project(2 * (xyz - low) / span - 1)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_floor(painter)
            rough = self.rough or self._grip is not None
            solid = thinned(surface) if rough else surface
            paint_solid(painter, self.size(), solid, seen, rough)
            if surface.sticks is not None:
                painter.setPen(look.theme.colour(Role.ACTIVE, 0.7))
                ends = seen(surface.sticks)[..., :2].reshape(-1, 4)
                painter.drawLines([QLineF(*line) for line in ends.tolist()])
            painter.setPen(QPen(look.theme.colour(Role.MODEL), 1.6))
            for path in surface.paths:
                painter.drawPolyline(polygon(seen(path)[:, :2]))
            self._paint_labels(painter, surface, low[2], high[2])

    def _project(self, cube: Floats) -> Floats:
        """From the cube −1..1 to x, y and the distance from the eye, in pixels."""
        cos, sin = math.cos(self.azimuth), math.sin(self.azimuth)
        level, tilt = math.cos(self.elevation), math.sin(self.elevation)
        height = 1 if self.surface and self.surface.cube else HEIGHT
        across = cos, -sin, 0
        down = -sin * tilt, -cos * tilt, -height * level
        away = sin * level, cos * level, -height * tilt
        left, reach = NUMBERS * look.scale, height * level + 1.42 * tilt
        size = min((self.width() - left - 6) / 2.84, (self.height() - 16) / (2 * reach))
        middle = (self.width() + left - 6) / 2, self.height() / 2, 0
        pixels: Floats = cube @ (size * np.array([across, down, away]).T) + middle
        return pixels

    def _paint_floor(self, painter: QPainter) -> None:
        floor = self._project(np.array([[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1.0]]))
        painter.setPen(look.theme.colour(Role.GUIDE, 0.6))
        painter.drawPolygon(polygon(floor[:, :2]))
        painter.drawLine(QLineF(*self._upright()[:, :2].ravel()))

    def _upright(self) -> Floats:
        """The foot and the top of the box's leftmost edge."""
        edges = self._project(np.array(list(product((-1.0, 1), repeat=3)))).reshape(4, 2, 3)
        leftmost: Floats = edges[edges[:, 0, 0].argmin()]
        return leftmost

    def _paint_labels(self, painter: QPainter, surface: Surface, low: float, high: float) -> None:
        painter.setFont(font(11))
        painter.setPen(look.theme.colour(Role.GUIDE))
        line = 16 * look.scale

        def write(at: Floats, text: str, dx: float = 0, dy: float = 0) -> None:
            width = painter.fontMetrics().horizontalAdvance(text) + 2
            x = np.clip(at[0] + dx * (width / 2 + 3) - width / 2, 0, max(0, self.width() - width))
            y = np.clip(at[1] + (dy - 0.5) * line, 0, self.height() - line)
            painter.drawText(QRectF(x, y, width, line), Qt.AlignmentFlag.AlignCenter, text)

        for axis, label in enumerate(surface.axis_labels[:2]):
            sides = self._project(np.array([[0, -1.25, -1], [0, 1.25, -1]])[:, [axis, 1 - axis, 2]])
            write(sides[sides[:, 1].argmax()], label)
        foot, top = self._upright()
        places = 2 - int(np.floor(np.log10(high - low))) if high > low else 3
        write(foot, show(round(float(low), places)), dx=-1)
        write(top, show(round(float(high), places)), dx=-1)
        write(top, surface.axis_labels[2], dx=-0.6, dy=-1)
