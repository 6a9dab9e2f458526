"""Pointing at the screen, drawing on it, and blanking it."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from algorithms.core.marks import Role
from mlgui.theme import look

POINTER, STROKE = 34, 3  # pixels across


def _dot(across: float) -> QCursor:
    """A bright dot in a halo."""
    side = round(across * look.scale)
    picture, middle = QPixmap(side, side), QPointF(side / 2, side / 2)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for opacity, radius in ((0.35, side / 2), (1, side / 4.5)):
            painter.setBrush(look.theme.colour(Role.ACTIVE, opacity))
            painter.drawEllipse(middle, radius, radius)
    return QCursor(picture)


class Pen(QWidget):
    """A clear sheet over the window. It takes the mouse only while the pen is in hand."""

    def __init__(self, window: QWidget, buttons: Collection[QAbstractButton]) -> None:
        """The `buttons` beneath it can still be clicked."""
        super().__init__(window)
        self._window, self._buttons = window, buttons
        self.tool = ""  # or "pointer", or "pen"
        self.blank = False
        self.strokes: list[list[QPointF]] = []
        self._drawing = False
        window.installEventFilter(self)
        self.hide()

    def take(self, tool: str) -> None:
        if self.tool:
            QApplication.restoreOverrideCursor()
        self.tool = tool
        if tool:
            QApplication.setOverrideCursor(_dot(POINTER if tool == "pointer" else POINTER / 2.5))
        self._refresh()

    def set_blank(self, blank: bool) -> None:
        if blank != self.blank:
            self.blank = blank
            self._refresh()

    def wipe(self) -> None:
        self.strokes, self.blank, self._drawing = [], False, False
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:  # the strokes would no longer be on what they marked
            self.wipe()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = event.globalPosition().toPoint()
        under = [
            b for b in self._buttons if b.isVisible() and b.rect().contains(b.mapFromGlobal(place))
        ]
        if self.blank:
            self.set_blank(False)
        elif under:
            under[0].click()
        elif event.button() == Qt.MouseButton.RightButton:
            del self.strokes[-1:]
        else:
            self._drawing = True
            self.strokes.append([event.position(), event.position() + QPointF(0.1, 0)])
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drawing and self.strokes:
            stroke, reach = self.strokes[-1], round(2 * STROKE * look.scale)
            stroke.append(event.position())
            piece = QRectF(stroke[-2], stroke[-1]).normalized().toAlignedRect()
            self.update(piece.adjusted(-reach, -reach, reach, reach))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drawing = False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.blank:
                painter.fillRect(self.rect(), QColor("black"))
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            # The edge keeps a stroke clear over shading of any colour.
            for colour, width in ((look.theme.paper, STROKE + 2), (look.theme.active, STROKE)):
                pen = QPen(QColor(colour), width * look.scale)
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                for stroke in self.strokes:
                    painter.drawPolyline(stroke)

    def _refresh(self) -> None:
        takes_mouse = self.tool == "pen" or self.blank
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not takes_mouse)
        self.setGeometry(self._window.rect())
        self.setVisible(takes_mouse or bool(self.strokes))
        self.raise_()
        self.update()
