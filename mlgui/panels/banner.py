"""A message over the canvas, wherever it hides no point."""

from collections.abc import Iterator

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QWidget

from mlgui.canvas.canvas import Canvas
from mlgui.panels.widgets import Text
from mlgui.theme import look

PADDING, CLEARANCE = 28, 6  # pixels: beside the words, and from the middle of a point


class Banner(Text):
    def __init__(self, canvas: Canvas, pane: QWidget) -> None:
        super().__init__(style="note")
        self._canvas, self._pane = canvas, pane
        self.setParent(pane)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        canvas.box_changed.connect(self.place)
        canvas.view.sigResized.connect(self.place)

    def tell(self, text: str, warning: bool) -> None:
        if text != self.text():
            self.say(text, "alert" if warning else "note")
            self.place()

    def place(self) -> None:
        if not self.text():
            return
        canvas, reach = self._canvas, CLEARANCE * look.scale
        pixels = canvas.mapping.pixels(canvas.shown.xy)
        x, y = (pixels[canvas.mapping.visible(pixels, 0)] + canvas.pos().toTuple()).T

        def hidden(place: QRect) -> int:
            across = (x > place.left() - reach) & (x < place.right() + reach)
            return int((across & (y > place.top() - reach) & (y < place.bottom() + reach)).sum())

        self.setGeometry(min(self._places(), key=hidden))

    def _places(self) -> Iterator[QRect]:
        """The best first: the middle of the plot's top, its corners, and last over the legend."""
        self.ensurePolished()
        plot = self._canvas.mapping.rect.toRect().translated(self._canvas.pos())
        plot.adjust(6, 0, -6, -6)
        natural = self.fontMetrics().horizontalAdvance(self.text()) + PADDING
        wide, narrow = (
            self._sized(min(natural, plot.width(), round(most * look.scale))) for most in (620, 230)
        )
        for edge, at in ((QRect.moveTop, plot.top()), (QRect.moveBottom, plot.bottom())):
            for size, left in (
                (wide, plot.center().x() - wide.width() // 2),
                (narrow, plot.left()),
                (narrow, plot.right() - narrow.width()),
            ):
                place = size.translated(left, 0)
                edge(place, at)
                if place.height() <= plot.height() / 2:
                    yield place
        beneath = self._sized(self._pane.width())
        beneath.setHeight(max(beneath.height(), self._pane.height() - self._canvas_foot))
        beneath.moveBottom(self._pane.rect().bottom())
        yield beneath

    @property
    def _canvas_foot(self) -> int:
        return int(self._canvas.y() + self._canvas.height())

    def _sized(self, width: int) -> QRect:
        return QRect(0, 0, width, self.heightForWidth(width))
