"""One of a lab's key numbers, as text that can keep up with a drag."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlgui.theme import font, look

GAP, BRACKET = 10, 7  # pixels


class KeyNumber(QWidget):
    """Text with tabs between its columns is set out as a matrix."""

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self._size = QSize()
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        look.changed.connect(self._measure)
        self.hide()

    def text(self) -> str:
        return self._text

    def say(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text.replace("\t", ", ").replace("\n", "; "))
            self.setVisible(bool(text))
            self._measure()

    def sizeHint(self) -> QSize:
        return self._size

    def paintEvent(self, event: QPaintEvent) -> None:
        left, height = self.width() - self._size.width(), self._size.height() / len(self._rows)
        with QPainter(self) as painter:
            painter.setFont(font(bold=True))
            painter.setPen(QPen(QColor(look.theme.text), look.scale))
            for r, cells in enumerate(self._rows):
                x = left + self._edge
                for cell, width in zip(cells, self._widths, strict=True):
                    place = QRectF(x, r * height, width, height)
                    painter.drawText(place, Qt.AlignmentFlag.AlignRight, cell)
                    x += width + GAP * look.scale
            if self._edge:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                bow = QRectF(left + 1, -1, 1.5 * self._edge, self._size.height() + 2)
                painter.drawArc(bow, 16 * 120, 16 * 120)
                bow.moveRight(self.width() - 1)
                painter.drawArc(bow, 16 * -60, 16 * 120)

    def _measure(self) -> None:
        metrics = QFontMetrics(font(bold=True))
        self._rows = [line.split("\t") for line in self._text.split("\n")]
        columns = zip(*self._rows, strict=True)
        self._widths = [max(map(metrics.horizontalAdvance, cells)) + 1 for cells in columns]
        self._edge = BRACKET * look.scale * (len(self._widths) > 1)
        width = sum(self._widths) + GAP * look.scale * (len(self._widths) - 1) + 2 * self._edge
        size = QSize(round(width), metrics.height() * len(self._rows))
        if size != self._size:
            self._size = size
            self.updateGeometry()
        self.update()
