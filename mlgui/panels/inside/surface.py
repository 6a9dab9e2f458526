"""A 3-D surface that can be turned. It is painted back to front, so it needs no OpenGL."""

from dataclasses import replace
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Floats
from algorithms.core.marks import Role
from algorithms.core.views import Surface
from algorithms.core.wording import show
from mlgui.canvas.painters import rgb
from mlgui.canvas.sheet import polygon
from mlgui.canvas.symbols import Symbol, class_shape, stamp
from mlgui.panels.widgets import ARROW_KEYS, describe, keep_keys
from mlgui.theme import font, look

HEIGHT = 0.65  # of the box, against its width
MOST_POINTS = 600
TURNS = {
    Qt.Key.Key_Left: (-15, 0),
    Qt.Key.Key_Right: (15, 0),
    Qt.Key.Key_Up: (0, -15),
    Qt.Key.Key_Down: (0, 15),
}


def _thinned(surface: Surface) -> Surface:
    kept = np.ix_(*(np.r_[0 : size - 1 : 2, size - 1] for size in surface.mesh.shape[:2]))
    return replace(surface, mesh=surface.mesh[kept], shares=surface.shares[kept])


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
        dots = np.empty((0, 3)) if surface.points is None else surface.points[:MOST_POINTS]
        everything = np.vstack([surface.mesh.reshape(-1, 3), dots, *surface.paths])
        low, high = everything.min(axis=0), everything.max(axis=0)
        span = np.where(high > low, high - low, 1.0)

        def seen(xyz: Floats) -> Floats:
            return self._project(2 * (xyz - low) / span - 1)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_floor(painter)
            if self.rough or self._grip is not None:
                surface = _thinned(surface)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self._paint_solid(painter, surface, seen(surface.mesh), seen(dots))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(look.theme.colour(Role.MODEL), 1.6))
            for path in surface.paths:
                painter.drawPolyline(polygon(seen(path)[:, :2]))
            self._paint_labels(painter, surface, low[2], high[2])

    def _project(self, cube: Floats) -> Floats:
        """From the cube −1..1 to (x, y) in pixels and the distance from the eye."""
        x, y, z = np.moveaxis(cube * [1, 1, HEIGHT], -1, 0)
        across = x * np.cos(self.azimuth) - y * np.sin(self.azimuth)
        away = x * np.sin(self.azimuth) + y * np.cos(self.azimuth)
        up = z * np.cos(self.elevation) + away * np.sin(self.elevation)
        depth = away * np.cos(self.elevation) - z * np.sin(self.elevation)
        reach = HEIGHT * np.cos(self.elevation) + 1.42 * np.sin(self.elevation)
        size = min((self.width() - 60) / 2.84, (self.height() - 16) / (2 * reach))
        return np.stack(
            [self.width() / 2 + size * across, self.height() / 2 - size * up, depth], -1
        )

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

    def _paint_solid(self, painter: QPainter, surface: Surface, mesh: Floats, dots: Floats) -> None:
        def corners(grid: Floats) -> Floats:
            quads = [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]
            return np.stack(quads, axis=2).reshape(-1, 4, grid.shape[-1])

        quads, shares = corners(mesh), 0.7 * corners(surface.shares).mean(axis=1)
        paper = QColor(look.theme.paper)
        background = np.array([paper.red(), paper.green(), paper.blue()])
        colours = shares @ rgb(surface.inks) + (1 - shares.sum(axis=1, keepdims=True)) * background
        fills, outlines = np.clip(colours, 0, 255).astype(int).tolist(), quads[..., :2].tolist()
        # Points lying on the surface are brought a little forward, so that it does not hide them.
        depths = np.r_[quads[..., 2].mean(axis=1), dots[:, 2] - 0.12]
        wire = QPen(look.theme.colour(Role.MODEL, 0.13), 0)
        for k in np.argsort(-depths).tolist():
            if k < len(quads):
                painter.setPen(wire)
                red, green, blue = fills[k]
                painter.setBrush(QColor(red, green, blue, 215))
                painter.drawConvexPolygon(QPolygonF([QPointF(x, y) for x, y in outlines[k]]))
            else:
                ink = surface.point_inks[k - len(quads)] if surface.point_inks else Role.MODEL
                shape = class_shape(ink) if isinstance(ink, int) else "disc"
                symbol = Symbol(
                    shape, 7 * look.scale, look.theme.colour(ink).rgba(), paper.rgba(), 0.8
                )
                stamp(painter, dots[None, k - len(quads), :2], symbol)

    def _paint_labels(self, painter: QPainter, surface: Surface, low: float, high: float) -> None:
        painter.setFont(font(11))
        painter.setPen(look.theme.colour(Role.GUIDE))

        def write(at: Floats, text: str, dx: float = 0, dy: float = 0) -> None:
            width = painter.fontMetrics().horizontalAdvance(text) + 2
            x = np.clip(at[0] + dx * (width / 2 + 3) - width / 2, 0, max(0, self.width() - width))
            y = np.clip(at[1] + dy - 8, 0, self.height() - 16)
            painter.drawText(QRectF(x, y, width, 16), Qt.AlignmentFlag.AlignCenter, text)

        for axis, label in enumerate(surface.axis_labels[:2]):
            sides = self._project(np.array([[0, -1.2, -1], [0, 1.2, -1]])[:, [axis, 1 - axis, 2]])
            write(sides[sides[:, 1].argmax()], label)
        foot, top = self._upright()
        places = 2 - int(np.floor(np.log10(high - low))) if high > low else 3
        write(foot, show(round(float(low), places)), dx=-1)
        write(top, show(round(float(high), places)), dx=-1)
        write(top, surface.axis_labels[2], dy=-14)
