"""A page's title, text and picture, as large as there is room for."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from mlgui.course.lesson_view.prose_view import ProseView
from mlgui.course.lessons.prose import parse_prose
from mlgui.decks.deck import Page
from mlgui.decks.picture import decoded
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Text, column, scrolling
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench
from mlgui.theme import font, look

ZOOMS = (1.2, 1.1, 1.0, 0.92, 0.85)  # the first at which the text fits
ZOOMS_ALONE = (1.8, 1.6, 1.4, *ZOOMS)
MARGIN, GAP, PICTURE = 10, 8, 150  # pixels; the last is the least height of a picture


class PictureView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._content, self.image = b"", QImage()
        self.setAccessibleName("The page's picture")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def show_picture(self, content: bytes) -> None:
        self.setVisible(bool(content))
        if content and content != self._content:
            self._content, picture = content, decoded(content)
            pixels, kind = picture.tobytes(), QImage.Format.Format_RGB888
            self.image = QImage(pixels, *picture.size, 3 * picture.width, kind).copy()
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        if size.isEmpty():
            return
        sharp = self.image.scaled(
            size * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation
        )
        with QPainter(self) as painter:
            painter.drawImage(QRect(QPoint((self.width() - size.width()) // 2, 0), size), sharp)


class PagePanel(Panel):
    title = "Page"

    def __init__(self, bench: Workbench, typesetter: Typesetter) -> None:
        super().__init__(bench)
        self.heading, self.text, self.picture = Text(), ProseView(typesetter), PictureView()
        self._alone = False
        self._body = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._body.addWidget(self.text)
        self._body.addWidget(self.picture, 1)
        self._page = column(self.heading, self._body, None, spacing=GAP)
        self.area = scrolling(self._page)
        self.setLayout(column(self.area))
        typesetter.ready.connect(self.stale)

    def show_page(self, page: Page) -> None:
        self._alone = page.text_alone
        self.heading.say(page.title)
        self.text.show_prose(parse_prose(page.text, strict=False))
        self.picture.show_picture(page.picture)
        ways = QBoxLayout.Direction
        self._body.setDirection(ways.LeftToRight if self._alone else ways.TopToBottom)
        self._body.setStretch(0, int(self._alone))
        self._body.setSpacing(GAP * (4 if self._alone else 1))
        self._page.setStretch(1, 1000 * bool(page.picture))
        self.area.verticalScrollBar().setValue(0)
        self.refresh()

    def height_at(self, width: int) -> int:
        """What it would like beside other panels."""
        return self._needed(QSize(width, 0), ZOOMS[2]) + 12

    def refresh(self) -> None:
        for zoom in ZOOMS_ALONE if self._alone else ZOOMS:
            if self._needed(self.size(), zoom) <= self.height():
                break

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _needed(self, room: QSize, zoom: float) -> int:
        """Sets the page at this size, and measures it."""
        margin = round(0.05 * room.width()) if self._alone else MARGIN
        self._page.setContentsMargins(margin, margin // 2, margin, margin // 2)
        self.heading.setFont(font(17 * zoom, bold=True))
        self.text.set_zoom(zoom)
        pictured, width = not self.picture.isHidden(), room.width() - 2 * margin
        self.picture.setMinimumHeight(round(PICTURE * look.scale * zoom / ZOOMS[0]))
        height = margin + self.heading.heightForWidth(width) + 2 * GAP
        if self._alone and pictured:
            return height + self.text.heightForWidth(width // 2 - 2 * GAP)
        return height + self.text.heightForWidth(width) + pictured * self.picture.minimumHeight()
