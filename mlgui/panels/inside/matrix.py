"""A matrix as a heat map, with its numbers written in where they fit."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Role
from algorithms.core.views import Matrix
from algorithms.core.wording import show
from mlgui.canvas.painters import shaded_image
from mlgui.canvas.symbols import is_raster
from mlgui.panels.widgets import tip
from mlgui.theme import font, look

Align = Qt.AlignmentFlag
NEGATIVE_INK = 3


class MatrixView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.matrix = Matrix(np.zeros((1, 1)))
        self.setMouseTracking(True)

    def show_matrix(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grid, (rows, columns) = self._grid(), self.matrix.values.shape
        text = ""
        if self.matrix.values.size and grid.contains(event.position()):
            i = min(int((event.position().y() - grid.top()) / grid.height() * rows), rows - 1)
            j = min(int((event.position().x() - grid.left()) / grid.width() * columns), columns - 1)
            row = self.matrix.row_names[i] if self.matrix.row_names else i + 1
            column = self.matrix.column_names[j] if self.matrix.column_names else j + 1
            if i < self._filled():
                text = f"row {row}, column {column}: {show(self.matrix.values[i, j], 5)}"
        self.setToolTip(tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.matrix.values.size:
            return
        with QPainter(self) as painter:
            painter.setFont(font(11))
            grid = self._grid()
            self._paint_cells(painter, grid)
            self._paint_names(painter, grid)

    def _filled(self) -> int:
        filled = self.matrix.filled_rows
        return len(self.matrix.values) if filled is None else filled

    def _grid(self) -> QRectF:
        matrix, metrics = self.matrix, QFontMetricsF(font(11))
        line, (rows, columns) = metrics.height() + 3, matrix.values.shape
        top = 4 + line * (bool(matrix.column_title) + bool(matrix.column_names))
        names = max(map(metrics.horizontalAdvance, matrix.row_names), default=-6) + 6
        left = 4 + line * bool(matrix.row_title) + min(names, self.width() / 3)
        width = min(self.width() - left - 6, 90 * look.scale * columns)
        height = min(self.height() - top - 4, 46 * look.scale * rows)
        if rows == columns > 8:
            width = height = min(width, height)
        spare_x, spare_y = self.width() - 6 - left - width, self.height() - 4 - top - height
        return QRectF(left + spare_x / 2, top + spare_y / 2, max(width, 1), max(height, 1))

    def _paint_cells(self, painter: QPainter, grid: QRectF) -> None:
        values, filled = self.matrix.values, self._filled()
        rows, columns = values.shape
        width, height = grid.width() / columns, grid.height() / rows
        written = rows * columns <= 400 and height >= painter.fontMetrics().height() - 2
        texts = [[show(value) for value in row] for row in values[:filled]] if written else []
        measure = painter.fontMetrics().horizontalAdvance
        written = written and all(measure(text) < width - 2 for row in texts for text in row)

        level = values / (np.abs(values).max() or 1.0)
        level[filled:] = 0
        if np.quantile(np.abs(level[: max(filled, 1)]), 0.9) < 0.1:
            # A few large entries, as in a Hessian, would leave all the rest white.
            level = np.sign(level) * np.sqrt(np.abs(level))
        strengths = np.stack([np.maximum(level, 0), np.maximum(-level, 0)], axis=-1)[::-1]
        image = shaded_image(strengths, (Role.ACCENT, NEGATIVE_INK), 0.4 if written else 0.95)
        if not is_raster(painter):  # whatever shows the file would blur one pixel for each cell
            image = image.scaled(image.size() * (1 + 1000 // max(rows, columns)))
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.drawImage(grid, image)
        painter.setPen(look.theme.colour(Role.FAINT))
        painter.drawRect(grid)
        painter.setPen(look.theme.colour(Role.MODEL))
        for i, row in enumerate(texts if written else []):
            for j, text in enumerate(row):
                cell = QRectF(grid.left() + j * width, grid.top() + i * height, width, height)
                painter.drawText(cell, Align.AlignCenter, text)
        painter.setPen(QPen(look.theme.colour(Role.ACTIVE), 2 if height > 6 else 1))
        for i in self.matrix.lit_rows:
            painter.drawRect(QRectF(grid.left(), grid.top() + i * height, grid.width(), height))

    def _paint_names(self, painter: QPainter, grid: QRectF) -> None:
        matrix, metrics = self.matrix, QFontMetricsF(font(11))
        line, (rows, columns) = metrics.height() + 3, matrix.values.shape
        width, height = grid.width() / columns, grid.height() / rows
        painter.setPen(look.theme.colour(Role.GUIDE))

        room = min(
            max(map(metrics.horizontalAdvance, matrix.row_names), default=0) + 1,
            self.width() / 3 - 5,
        )
        for i in range(0, len(matrix.row_names), int(np.ceil((line - 3) / height))):
            place = QRectF(
                grid.left() - 5 - room, grid.top() + (i + 0.5) * height - line / 2, room, line
            )
            name = metrics.elidedText(matrix.row_names[i], Qt.TextElideMode.ElideMiddle, room)
            painter.drawText(place, Align.AlignRight | Align.AlignVCenter, name)
        widest = min(max(map(metrics.horizontalAdvance, matrix.column_names), default=0) + 6, 44)
        stride = int(np.ceil(widest / width))
        for j in range(0, len(matrix.column_names), stride):
            place = QRectF(
                grid.left() + (j + 0.5 - stride / 2) * width,
                grid.top() - line,
                stride * width,
                line,
            )
            name = metrics.elidedText(
                matrix.column_names[j], Qt.TextElideMode.ElideRight, place.width()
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
