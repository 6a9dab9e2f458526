"""A worked solution as one of Qt's text documents, for the window and for a PDF."""

import math
from collections.abc import Iterator, Mapping
from html import escape

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)

from algorithms.core.explanation import Working
from algorithms.core.plain_text import plain
from algorithms.core.solution import Block
from algorithms.core.tables import Table
from mlgui.engine.solution import Document
from mlgui.engine.typeset import typeset
from mlgui.export.pictures import pdf_writer
from mlgui.export.work import ExportTask
from mlgui.panels.passages import table_style, titled_table
from mlgui.panels.working import arrange, formulas, pieces
from mlgui.qt import application
from mlgui.session.typesetter import Formula
from mlgui.theme import LIGHT, Theme, font, look

WIDTH = 660  # pixels, at 96 to the inch
MARGIN = 45  # points
SHARP = 3  # pixels of a formula's picture for each of the page's


class Heading(str):
    __slots__ = ()


def contents(document: Document) -> Iterator[Block | bytes]:
    for section in document.sections:
        yield Heading(section.title)
        yield from section.blocks
    yield document.picture


class SolutionPages(QTextDocument):
    def __init__(self, title: str, theme: Theme, scale: float = 1.0, sharp: float = SHARP) -> None:
        super().__init__()
        self._sharp = sharp
        self.theme, self.scale, self._pictures = theme, scale, 0
        self.setUndoRedoEnabled(False)
        own = font()
        own.setPixelSize(round(13 * scale))
        self.setDefaultFont(own)
        self.setDefaultStyleSheet(table_style(theme))
        QTextCursor(self).insertHtml(
            f'<b style="font-size: {round(20 * scale)}px">{escape(title)}</b>'
        )

    def add(self, block: Block | bytes, typeset: Mapping[str, Formula]) -> None:
        """`typeset` must hold the formulas of a line of working."""
        cursor, spacing = QTextCursor(self), QTextBlockFormat()
        cursor.movePosition(cursor.MoveOperation.End)
        spacing.setTopMargin(self.scale * (20 if isinstance(block, Heading) else 7))
        cursor.insertBlock(spacing)
        if isinstance(block, bytes):
            self._insert(cursor, QImage.fromData(block), 2, "The points and the model")
        elif isinstance(block, Working):
            line = self._line(block, typeset)
            self._insert(cursor, line, self._sharp * self.scale, plain(block.latex()))
        elif isinstance(block, Table):
            small = round(self.scale * (12 if sum(map(len, (block.rows or [()])[-1])) < 70 else 9))
            cursor.insertHtml(titled_table(block, small))
        else:
            heading = f"font-size: {round(15 * self.scale)}px; font-weight: 600"
            style = heading if isinstance(block, Heading) else ""
            cursor.insertHtml(f'<span style="{style}">{escape(block)}</span>')

    def _line(self, line: Working, typeset: Mapping[str, Formula]) -> QImage:
        parts = [
            (piece, [typeset[part] for part in piece.parts if part]) for piece in pieces(line, True)
        ]
        placed, height = arrange([parts], WIDTH - 10, 0.92 / look.scale)
        size = self._sharp * self.scale
        right = max(item.x + item.scale * item.formula.width for item in placed)
        pixels = QSize(math.ceil(size * (right + 4)), math.ceil(size * (height + 4)))
        image, ink = QImage(pixels, QImage.Format.Format_RGB32), QColor(self.theme.text)
        image.fill(QColor(self.theme.paper))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(size, size)
            for item in placed:
                item.formula.paint(painter, item.x, item.baseline + 2, item.scale, ink)
        return image

    def _insert(self, cursor: QTextCursor, image: QImage, sharpness: float, words: str) -> None:
        self._pictures += 1
        place = QTextImageFormat()
        place.setName(f"picture{self._pictures}")
        place.setWidth(self.scale * image.width() / sharpness)
        place.setHeight(self.scale * image.height() / sharpness)
        place.setProperty(place.Property.ImageAltText, words)
        image.setDevicePixelRatio(sharpness / self.scale)
        self.addResource(self.ResourceType.ImageResource, QUrl(place.name()), image)
        cursor.insertImage(place)


def as_pdf(document: Document) -> ExportTask:
    application(offscreen=True)
    look.prepare()
    pages, blocks = SolutionPages(document.title, LIGHT), list(contents(document))
    for done, block in enumerate(blocks):
        yield "Typesetting", done / len(blocks)
        needed = formulas([block], True) if isinstance(block, Working) else []
        pages.add(block, {latex: Formula(latex, typeset(latex)) for latex in needed})
    file = QBuffer()
    writer = pdf_writer(file, QPageSize(QPageSize.PageSizeId.A4), document.title)
    writer.setPageMargins(QMarginsF(MARGIN, MARGIN, MARGIN, MARGIN), QPageLayout.Unit.Point)
    pages.setTextWidth(writer.width())
    width = max(writer.width(), pages.idealWidth())  # a wide table shrinks the pages to fit
    height = math.floor(writer.height() * width / writer.width())
    pages.setPageSize(QSizeF(width, height))
    with QPainter(writer) as painter:
        painter.scale(writer.width() / width, writer.width() / width)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(pages.pageCount()):
            if page:
                writer.newPage()
                painter.translate(0, -height)
            pages.drawContents(painter, QRectF(0, page * height, width, height))
    return bytes(file.data().data())
