"""What a picture shows: widgets as they stand on screen, under plain headings."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from algorithms.core.marks import Role
from mlgui.canvas.symbols import is_raster
from mlgui.panels.centre import Centre
from mlgui.theme import font, look

SHARP = 2  # pixels of a bitmap for each of the window's
CONTROLS = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QScrollArea)


def title_room() -> QSize:
    return QSize(0, round(26 * look.scale))


class Caption(NamedTuple):
    place: QRect
    text: str
    bold: bool = True


@dataclass(frozen=True)
class Figure:
    """Widgets and headings, each at its place in a picture."""

    size: QSize
    parts: tuple[tuple[QPoint, QWidget], ...]
    headings: tuple[Caption, ...] = ()

    @classmethod
    def of(cls, widget: QWidget) -> Self:
        return cls(widget.size(), ((QPoint(), widget),))

    @classmethod
    def of_parts(cls, parent: QWidget, *children: QWidget) -> Self:
        """Without the parent's own frame."""
        return cls(parent.size(), tuple((w.pos(), w) for w in children if not w.isHidden()))

    @classmethod
    def of_canvases(cls, centre: Centre) -> Self:
        """Each canvas with its legend, and no passing message or button."""
        origin = centre.panes[0].pos()

        def place(widget: QWidget) -> QPoint:
            return widget.mapTo(centre.canvases, QPoint()) - origin

        legend = centre.legend if len(centre.panes) > 1 else centre.pane.legend
        drawn: list[QWidget] = [*(pane.canvas for pane in centre.panes), legend]
        parts = [(place(w), w) for w in drawn]
        headings = [
            Caption(
                QRect(pane.x() - origin.x(), place(w).y(), pane.width(), w.height()),
                w.text().strip(),
                bold=w is pane.name,
            )
            for pane in centre.panes
            for w in (pane.name, pane.score)
            if not pane.heading.isHidden()
        ]
        size = centre.canvases.size() - QSize(0, origin.y())
        return cls(size, tuple(parts), tuple(headings))

    def titled(self, title: str) -> Self:
        down = QPoint(0, title_room().height())
        lowered = [
            heading._replace(place=heading.place.translated(down)) for heading in self.headings
        ]
        return type(self)(
            self.size + QSize(0, down.y()),
            tuple((at + down, widget) for at, widget in self.parts),
            (Caption(QRect(0, 0, self.size.width(), down.y()), title), *lowered),
        )

    def image(self, scale: float = 1) -> QImage:
        drawn = QImage(self.size * scale, QImage.Format.Format_RGB32)
        drawn.setDevicePixelRatio(scale)
        with QPainter(drawn) as painter:
            self.paint(painter)
        return drawn

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(QRect(QPoint(), self.size), QColor(look.theme.paper))
        for at, widget in self.parts:
            _paint_widget(painter, at, widget)
        for heading in self.headings:
            place = heading.place.adjusted(8, 0, -4, 0)
            painter.setFont(font(13 if heading.bold else 12, heading.bold))
            painter.setPen(look.theme.colour(Role.MODEL if heading.bold else Role.GUIDE))
            text = painter.fontMetrics().elidedText(
                heading.text, Qt.TextElideMode.ElideRight, place.width()
            )
            painter.drawText(
                place, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text
            )


def _paint_widget(painter: QPainter, at: QPoint, widget: QWidget) -> None:
    """Qt misplaces a nested widget's clipping in SVG, so whatever clips is painted another way."""
    if isinstance(widget, QGraphicsView):
        _paint_plot(painter, at, widget)
    elif is_raster(painter):
        _paint_plainly(painter, at, widget)
    else:
        shown = [child for child in widget.findChildren(QWidget) if child.isVisible()]
        plots = [child for child in shown if isinstance(child, QGraphicsView)]
        if any(isinstance(child, CONTROLS) for child in shown):
            _paint_photograph(painter, at, widget)
            for plot in filter(_uncovered, plots):
                _paint_plot(painter, at + plot.mapTo(widget, QPoint()), plot)
        elif plots:
            for child in (child for child in shown if child.parent() is widget):
                _paint_widget(painter, at + child.pos(), child)
        else:
            _paint_plainly(painter, at, widget)


def _paint_plainly(painter: QPainter, at: QPoint, widget: QWidget) -> None:
    flags = QWidget.RenderFlag.DrawChildren
    if widget.isWindow():
        flags |= QWidget.RenderFlag.DrawWindowBackground
    widget.render(painter, at, QRegion(), flags)


def _paint_plot(painter: QPainter, at: QPoint, plot: QGraphicsView) -> None:
    painter.save()
    painter.setRenderHints(plot.renderHints())
    source = plot.viewport().rect()
    QGraphicsView.render(plot, painter, QRectF(source.translated(at)), source)
    painter.restore()
    painter.setClipping(False)


def _paint_photograph(painter: QPainter, at: QPoint, widget: QWidget) -> None:
    painter.drawImage(QRect(at, widget.size()), Figure.of(widget).image(SHARP))


def _uncovered(plot: QWidget) -> bool:
    siblings = parent.children() if (parent := plot.parent()) else []
    return plot.visibleRegion().boundingRect() == plot.rect() and not any(
        isinstance(other, QWidget)
        and other.isVisible()
        and other.geometry().intersects(plot.geometry())
        for other in siblings
        if other is not plot
    )
