"""A matrix as a heat map, with its numbers written in where they fit."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.marks import ColourRole, Role
from algorithms.core.views import Matrix
from algorithms.core.wording import show
from mlgui.canvas.keys import ARROWS
from mlgui.canvas.painters import shaded_image
from mlgui.canvas.symbols import is_raster
from mlgui.panels.widgets import ARROW_KEYS, keep_keys, tip
from mlgui.theme import font, look

Align = Qt.AlignmentFlag
ROLES: tuple[ColourRole, ColourRole] = Role.ACCENT, 3  # for positive and for negative values
MOST_FRAMES = 4
SIGNED = 5  # pixels across the smallest cell with room for a minus sign
KEY = 46  # pixels beside a matrix whose numbers do not fit, for the key to its shades


class MatrixView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.matrix = Matrix(np.zeros((1, 1)))
        self._cursor = 0, 0  # the cell that the arrow keys have reached
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Matrix")
        keep_keys(self, *ARROW_KEYS)

    def show_matrix(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._move_cursor(0, 0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grid, (rows, columns) = self.cells()[0], self.matrix.values.shape
        text = ""
        if self.matrix.values.size and grid.contains(event.position()):
            i = min(int((event.position().y() - grid.top()) / grid.height() * rows), rows - 1)
            j = min(int((event.position().x() - grid.left()) / grid.width() * columns), columns - 1)
            text = self._reading(i, j)
        self.setToolTip(tip(text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows go from cell to cell, and say what the pointer would."""
        way = ARROWS.get(Qt.Key(event.key()))
        if way is None or not self.matrix.values.size:
            event.ignore()
            return
        stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        self._move_cursor(stride * way[1], stride * way[0])
        corner = self._cursor_place(self.cells()[0]).bottomRight().toPoint()
        QToolTip.showText(self.mapToGlobal(corner), tip(self.accessibleDescription()), self)

    def _move_cursor(self, down: int, across: int) -> None:
        (i, j), (rows, columns) = self._cursor, self.matrix.values.shape
        self._cursor = max(min(i + down, rows - 1), 0), max(min(j + across, columns - 1), 0)
        self.setAccessibleDescription(self._reading(*self._cursor) if rows and columns else "")
        self.update()

    def _cursor_place(self, grid: QRectF) -> QRectF:
        (i, j), (rows, columns) = self._cursor, self.matrix.values.shape
        width, height = grid.width() / columns, grid.height() / rows
        return QRectF(grid.left() + j * width, grid.top() + i * height, width, height)

    def _reading(self, i: int, j: int) -> str:
        if i >= self._filled():
            return ""
        row = self.matrix.row_names[i] if self.matrix.row_names else i + 1
        column = self.matrix.column_names[j] if self.matrix.column_names else j + 1
        return f"row {row}, column {column}: {show(self.matrix.values[i, j], 5)}"

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.matrix.values.size:
            return
        with QPainter(self) as painter:
            painter.setFont(font(11))
            grid, texts = self.cells()
            self._paint_cells(painter, grid, texts)
            self._paint_lit_rows(painter, grid)
            if self.hasFocus():
                painter.setPen(QPen(look.theme.colour(Role.MODEL), 2))
                painter.drawRect(self._cursor_place(grid).adjusted(-1, -1, 1, 1))
            self._paint_names(painter, grid)

    def _filled(self) -> int:
        filled = self.matrix.filled_rows
        return len(self.matrix.values) if filled is None else filled

    def cells(self) -> tuple[QRectF, list[list[str]]]:
        """Where the cells go, and their numbers if those fit."""
        values, grid, metrics = self.matrix.values, self._grid(0), QFontMetricsF(font(11))
        if values.size <= 400 and grid.height() / len(values) >= metrics.height() - 3:
            room = grid.width() / values.shape[1] - 2
            for write in _notations(values):
                texts = [list(map(write, row)) for row in values[: self._filled()].tolist()]
                if all(metrics.horizontalAdvance(text) < room for row in texts for text in row):
                    return grid, texts
        return self._grid(KEY * look.scale), []

    def _grid(self, key: float) -> QRectF:
        matrix, metrics = self.matrix, QFontMetricsF(font(11))
        line, (rows, columns) = metrics.height() + 3, matrix.values.shape
        top = 4 + line * (bool(matrix.column_title) + bool(matrix.column_names))
        names = _widest(matrix.row_names, look.scale) + 6 * bool(matrix.row_names)
        left = 4 + line * bool(matrix.row_title) + min(names, self.width() / 3)
        width = min(self.width() - left - 6 - key, 90 * look.scale * columns)
        height = min(self.height() - top - 4, 46 * look.scale * rows)
        if rows == columns > 8 and key:
            width = height = min(width, height)
        spare_x, spare_y = self.width() - 6 - key - left - width, self.height() - 4 - top - height
        return QRectF(left + spare_x / 2, top + spare_y / 2, max(width, 1), max(height, 1))

    def _paint_cells(self, painter: QPainter, grid: QRectF, texts: list[list[str]]) -> None:
        values, filled = self.matrix.values.copy(), self._filled()
        values[filled:] = 0
        rows, columns = values.shape
        width, height = grid.width() / columns, grid.height() / rows
        largest = np.abs(self.matrix.values).max() or 1.0
        negative = values < -0.05 * largest
        grey = not texts and min(width, height) < SIGNED and bool(negative.any())
        # A few large entries, as in a Hessian, would leave all the rest white.
        sparse = np.quantile(np.abs(values[: max(filled, 1)]), 0.9) < 0.1 * largest
        power = 0.5 if sparse or grey else 1
        image = _shaded(values / largest, power, 0.4 if texts else 0.95, grey)
        if not is_raster(painter):  # whatever shows the file would blur one pixel for each cell
            image = image.scaled(image.size() * (1 + 1000 // max(rows, columns)))
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.drawImage(grid, image)
        painter.setPen(look.theme.colour(Role.FAINT))
        painter.drawRect(grid)
        painter.setPen(look.theme.colour(Role.MODEL))
        for i, row in enumerate(texts):
            for j, text in enumerate(row):
                cell = QRectF(grid.left() + j * width, grid.top() + i * height, width, height)
                painter.drawText(cell, Align.AlignCenter | Qt.TextFlag.TextDontClip, text)
        if texts or not values.any():
            return
        if min(width, height) >= SIGNED:  # so that the hue is not all there is to go by
            places = (np.argwhere(negative)[:, ::-1] + 0.5) * (width, height)
            half = min(0.25 * width, 3)
            painter.setPen(look.theme.colour(Role.MODEL, 0.6))
            corner = grid.left(), grid.top()
            painter.drawLines([QLineF(x - half, y, x + half, y) for x, y in places + corner])
        span = np.linspace(max(values.max(), 0), min(values.min(), 0), 64)
        shades = _shaded(span[:, None] / largest, power, 0.95, grey)
        _paint_key(painter, grid, shades, span[0], span[-1])

    def _paint_lit_rows(self, painter: QPainter, grid: QRectF) -> None:
        """Neighbours share a frame. Many frames would hide the cells, so they shrink to tabs."""
        lit, height = np.unique(self.matrix.lit_rows), grid.height() / len(self.matrix.values)
        painter.setPen(QPen(look.theme.colour(Role.ACTIVE), 2 if height > 6 else 1))
        runs = np.split(lit, np.flatnonzero(np.diff(lit) > 1) + 1) if len(lit) else []
        for run in runs:
            frame = QRectF(grid.left(), grid.top() + run[0] * height, 4, len(run) * height)
            if len(runs) > MOST_FRAMES:
                painter.fillRect(frame.translated(-4, 0), painter.pen().color())
            else:
                frame.setRight(grid.right())
                painter.drawRect(frame)

    def _paint_names(self, painter: QPainter, grid: QRectF) -> None:
        matrix, metrics = self.matrix, QFontMetricsF(font(11))
        line, (rows, columns) = metrics.height() + 3, matrix.values.shape
        width, height = grid.width() / columns, grid.height() / rows
        room = min(_widest(matrix.row_names, look.scale) + 1, self.width() / 3 - 5)
        for i in _named_rows(matrix, int(np.ceil((line - 4) / height))):
            painter.setPen(look.theme.colour(Role.ACTIVE if i in matrix.lit_rows else Role.GUIDE))
            place = QRectF(
                grid.left() - 5 - room, grid.top() + (i + 0.5) * height - line / 2, room, line
            )
            name = metrics.elidedText(matrix.row_names[i], Qt.TextElideMode.ElideMiddle, room)
            painter.drawText(place, Align.AlignRight | Align.AlignVCenter, name)
        painter.setPen(look.theme.colour(Role.GUIDE))
        stride = column_stride(matrix.column_names, width)
        for j in range(0, len(matrix.column_names), stride):
            place = QRectF(
                grid.left() + (j + 0.5 - stride / 2) * width,
                grid.top() - line,
                stride * width,
                line,
            )
            name = metrics.elidedText(
                matrix.column_names[j], Qt.TextElideMode.ElideMiddle, place.width()
            )
            painter.drawText(place, Align.AlignCenter, name)

        above = grid.top() - line * (1 + bool(matrix.column_names))
        centred = Align.AlignCenter | Qt.TextFlag.TextDontClip
        painter.drawText(
            QRectF(grid.left(), above, grid.width(), line), centred, matrix.column_title
        )
        painter.translate(grid.left() - room - 6 - line, grid.bottom())
        painter.rotate(-90)
        painter.drawText(QRectF(0, 0, grid.height(), line), centred, matrix.row_title)


def column_stride(names: tuple[str, ...], width: float) -> int:
    """One column in so many is named. A few names are cut short rather than left out."""
    needed = min(_widest(names, look.scale) + 6, 28 if len(names) <= 5 else 44)
    return int(np.ceil(needed / width))


@lru_cache(maxsize=8)
def _widest(names: tuple[str, ...], scale: float) -> float:
    return max(map(QFontMetricsF(font(11)).horizontalAdvance, names), default=0)


def _notations(values: Floats) -> Iterator[Callable[[float], str]]:
    """Three figures, and then fixed decimals, so that one tiny entry does not crowd out all."""
    yield show
    for places in (3, 2):
        if np.abs(values).max() >= 10.0 ** (2 - places):
            yield partial(_fixed, places)


def _fixed(places: int, value: float) -> str:
    return f"{round(value, places) + 0.0:.{places}f}".replace("-", "−")


def _named_rows(matrix: Matrix, stride: int) -> list[int]:
    """The lit rows, and as many others as there is room to name."""
    named: list[int] = []
    rows = range(len(matrix.row_names))
    for i in (*matrix.lit_rows, *rows[::stride]) if rows else ():
        if all(abs(i - other) >= stride for other in named):
            named.append(i)
    return named


def _shaded(levels: Floats, power: float, opacity: float, grey: bool) -> QImage:
    """Levels run from −1 to 1, and their first row goes at the top.

    With `grey`, zero is grey and what is below it paler, so that lightness alone gives the sign.
    """
    strengths = np.stack([levels, -levels], axis=-1).clip(0) ** power
    if grey:
        above, below = np.moveaxis(strengths, -1, 0)
        strengths[..., 1] = 0.45 * (1 - above - 1.6 * below).clip(0)
        return shaded_image(strengths[::-1], (Role.ACCENT, Role.GUIDE), opacity)
    return shaded_image(strengths[::-1], ROLES, opacity)


def _paint_key(painter: QPainter, grid: QRectF, shades: QImage, high: float, low: float) -> None:
    line, height = painter.fontMetrics().height() + 2, min(0.5 * grid.height(), 90 * look.scale)
    bar = QRectF(0, 0, 9 * look.scale, height)
    bar.moveCenter(grid.center())
    bar.moveLeft(grid.right() + (KEY * look.scale - bar.width()) / 2 + 2)
    painter.drawImage(bar, shades)
    painter.setPen(look.theme.colour(Role.FAINT))
    painter.drawRect(bar)
    painter.setPen(look.theme.colour(Role.GUIDE))
    for value, top in ((high, bar.top() - line), (low, bar.bottom())):
        place = QRectF(bar.left(), top, bar.width(), line)
        painter.drawText(place, Align.AlignCenter | Qt.TextFlag.TextDontClip, show(value, 2))
