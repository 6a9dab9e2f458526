"""A figure as PNG, SVG or PDF."""

import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSizeF
from PySide6.QtGui import QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from mlgui.export.figure import Figure

DPI = 96
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def png(figure: Figure, scale: float = 1) -> bytes:
    drawn, file = figure.image(scale), QBuffer()
    dots = round(DPI * scale / 0.0254)
    drawn.setDotsPerMeterX(dots)
    drawn.setDotsPerMeterY(dots)
    QImageWriter(file, b"png").write(drawn)
    return bytes(file.data().data())


def svg(figure: Figure) -> bytes:
    file, page = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    page.setOutputDevice(file)
    page.setResolution(DPI)
    page.setSize(figure.size)
    page.setViewBox(QRect(QPoint(), figure.size))
    page.setTitle("mlgui")
    page.setDescription("Drawn by mlgui")
    with QPainter(page) as painter:
        figure.paint(painter)
    text = NOT_XML.sub("\ufffd", bytes(file.data().data()).decode(errors="replace"))
    # Qt gives the size in rounded millimetres, which leaves a clear edge when it is rasterised.
    size = f'<svg width="{figure.size.width()}" height="{figure.size.height()}"'
    text = re.sub(r'<svg width="[^"]*" height="[^"]*"', size, text, count=1)
    # Few readers have our font, and left to themselves they fall back on one with serifs.
    fallback = r'\1, Helvetica, Arial, sans-serif"'
    return re.sub(r'(font-family="[^"]*)"', fallback, text).encode()


def pdf_writer(file: QBuffer, size: QPageSize, title: str = "", dpi: int = DPI) -> QPdfWriter:
    """Its pages have no margins."""
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(file)
    writer.setTitle(title)
    writer.setCreator("mlgui")
    writer.setResolution(dpi)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    return writer


def pdf(figure: Figure) -> bytes:
    file, exactly = QBuffer(), QPageSize.SizeMatchPolicy.ExactMatch
    size = QPageSize(QSizeF(figure.size) * 72 / DPI, QPageSize.Unit.Point, "", exactly)
    page = pdf_writer(file, size)
    with QPainter(page) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        figure.paint(painter)
    return bytes(file.data().data())


STILLS: dict[str, Callable[[Figure], bytes]] = {".png": png, ".svg": svg, ".pdf": pdf}
