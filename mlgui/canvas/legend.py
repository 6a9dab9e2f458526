"""The line under the canvas that says what each mark is."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from algorithms.core import marks
from algorithms.core.data import sort_classes
from algorithms.core.marks import Box, Mark, Role
from mlgui.canvas.painters import paint_marks
from mlgui.canvas.sheet import Sheet
from mlgui.document.experiment import Setup
from mlgui.theme import font, look

UNIT = Box(0, 1, 0, 1)
MIDDLE, SQUARE = np.array([[0.5, 0.5]]), np.array([[0.1, 0.2], [0.9, 0.2], [0.9, 0.8], [0.1, 0.8]])
MOST_ROWS = 3


def sample(mark: Mark) -> Mark:
    """A small likeness of a mark, in the unit square."""
    if isinstance(mark, marks.Dots):
        return replace(
            mark, xy=MIDDLE, size=min(float(np.max(mark.size, initial=6)), 12), labels=()
        )
    if isinstance(mark, marks.Stroke):
        ends = np.array([[0, 0.5]]), np.array([[1, 0.5]])
        arrows = isinstance(mark, marks.Segments) and mark.arrows
        width = min(mark.width, 2)
        return marks.Segments(*ends, arrows, ink=mark.ink, width=width, dash=mark.dash)
    if isinstance(mark, marks.Hatch):
        return replace(mark, box=UNIT, values=np.ones((2, 2)))
    if isinstance(mark, marks.Field):
        return marks.Area(SQUARE, ink=mark.inks[-1], opacity=0.3)
    return marks.Area(SQUARE, ink=mark.ink, opacity=max(mark.opacity, 0.25))


def entries_of(drawn: Iterable[Mark]) -> dict[str, Mark]:
    return {mark.legend: sample(mark) for mark in drawn if mark.legend}


def point_entries(setup: Setup) -> dict[str, Mark]:
    entries: dict[str, Mark] = {}
    if setup.task == "classify":
        points = setup.points
        present = sort_classes(
            points.classes[k] for k in np.flatnonzero(np.bincount(points.labels))
        )
        for place, name in enumerate(present):
            short = name if len(name) <= 24 else name[:23] + "…"
            text = f"{short} (t = {'−+'[place]}1)" if len(present) == 2 else f"{short} "
            entries[text] = marks.Dots(MIDDLE, "class", 10, ink=points.classes.index(name))
    if setup.held_out:
        entries["hollow: held out"] = marks.Dots(MIDDLE, "ring", 8, ink=Role.GUIDE, width=1.6)
    return entries


class Legend(QWidget):
    """It grows when it needs another row but does not shrink, so the canvas above keeps still."""

    def __init__(self, least_rows: int = 1) -> None:
        super().__init__()
        self.least_rows = least_rows
        self.entries: dict[str, Mark] = {}
        self._rows = self._used = 1
        self._fit()

    def show_entries(self, entries: dict[str, Mark], afresh: bool = False) -> None:
        if afresh or list(entries) != list(self.entries):
            self.entries, self._rows = entries, 1 if afresh else self._rows
            self.setAccessibleName("Legend: " + ", ".join(entries))
            self._fit()
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._rows = 1
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, round((self._rows - self._used) * self._line / 2))
            for (text, mark), (x, row) in zip(self.entries.items(), self._places(), strict=True):
                swatch = QRectF(x, row * self._line + 2, 16 * look.scale, self._line - 4)
                paint_marks(Sheet(UNIT, swatch, painter), [mark])
                painter.setFont(font(12))
                painter.setPen(look.theme.colour(Role.GUIDE))
                painter.drawText(QPointF(swatch.right() + 4, (row + 0.73) * self._line), text)

    @property
    def _line(self) -> float:
        return 19 * look.scale

    def _places(self) -> list[tuple[float, int]]:
        metrics, places = QFontMetricsF(font(12)), []
        x, row = 8.0, 0
        for text in self.entries:
            width = 20 * look.scale + metrics.horizontalAdvance(text)
            if x > 8 and x + width > self.width():
                x, row = 8.0, row + 1
            places.append((x, row))
            x += width + 12
        return places

    def _fit(self) -> None:
        needed = max((row + 1 for _, row in self._places()), default=1)
        self._used = min(needed, MOST_ROWS)
        self._rows = min(max(self._rows, needed, self.least_rows), MOST_ROWS)
        self.setFixedHeight(round(self._rows * self._line))
