"""Rows of small pictures: points, centres and weights, where the columns are pixels."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.marks import Role
from algorithms.core.views import Gallery, Pictures
from mlgui.canvas.painters import shaded_image
from mlgui.theme import font, look

SIDE, GAP, LINE = 32, 4, 14  # pixels


def picture(values: Floats, shape: tuple[int, int], signed: bool = False) -> QImage:
    """Of one row of values, or of several, one beneath another."""
    levels = np.reshape(values, (-1, shape[1]))[::-1]
    if signed:
        return shaded_image(np.stack([levels, -levels], axis=-1).clip(0), (Role.ACCENT, 3), 1)
    return shaded_image(levels[..., None], (Role.MODEL,), 1)


class GalleryView(QWidget):
    picked = Signal(int)  # a point's id

    def __init__(self) -> None:
        super().__init__()
        self.gallery = Gallery((), (1, 1))
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_gallery(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self.setAccessibleName("Pictures: " + "; ".join(row.title for row in gallery.rows))
        self.updateGeometry()
        self.update()

    def places(self, width: int) -> Iterator[tuple[Pictures, int, QRect]]:
        """Where each picture goes. Each row has its title above it."""
        side, line = round(SIDE * look.scale), round(LINE * look.scale)
        size = QSize(*self.gallery.shape[::-1]).scaled(
            side, side, Qt.AspectRatioMode.KeepAspectRatio
        )
        across, top = max(1, width // (side + GAP)), 0
        for row in self.gallery.rows:
            pitch = side + GAP + line * bool(row.labels)
            for n in range(len(row.values)):
                x, y = n % across * (side + GAP), top + line + 2 + n // across * pitch
                yield row, n, QRect(x, y, size.width(), size.height())
            top += line + 2 + -(-len(row.values) // across) * pitch

    def heightForWidth(self, width: int) -> int:
        bottom = max((place.bottom() for _, _, place in self.places(width)), default=0)
        return bottom + round(LINE * look.scale) + GAP

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for row, n, place in self.places(self.width()):
            if row.ids and place.contains(event.position().toPoint()):
                self.picked.emit(row.ids[n])

    def paintEvent(self, event: QPaintEvent) -> None:
        line, (height, width) = round(LINE * look.scale), self.gallery.shape
        faint, quiet = look.theme.colour(Role.FAINT), look.theme.colour(Role.GUIDE)
        strip, reach = QImage(), event.rect().adjusted(0, -line, 0, 2 * line)
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        with QPainter(self) as painter:
            for row, n, place in self.places(self.width()):
                if place.top() > reach.bottom():
                    break
                if n == 0:
                    strip = picture(row.values, self.gallery.shape, row.signed)
                    painter.setPen(quiet)
                    painter.setFont(font(11, bold=True))
                    painter.drawText(0, place.top() - 5, row.title)
                    painter.setFont(font(10))
                painter.drawImage(place, strip, QRect(0, n * height, width, height))
                painter.setPen(faint)
                painter.drawRect(place)
                if row.labels:
                    below = QRect(place.left(), place.bottom() + 1, place.width(), line)
                    text = painter.fontMetrics().elidedText(
                        row.labels[n], Qt.TextElideMode.ElideMiddle, place.width() + GAP
                    )
                    painter.setPen(quiet)
                    painter.drawText(below, centred, text)
