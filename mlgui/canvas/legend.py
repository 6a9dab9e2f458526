"""The line under the canvas that says what each mark is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from algorithms.core import marks
from algorithms.core.data import sort_classes
from algorithms.core.drawing import TARGET_ROLES
from algorithms.core.marks import Box, ColourRole, Mark, Role
from algorithms.core.wording import shortened, show
from mlgui.canvas.painters import paint_marks
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.document.axes import CanvasView
from mlgui.theme import font, look

UNIT = Box(0, 1, 0, 1)
OVAL = np.diag([0.42, 0.28])
MIDDLE, SQUARE = np.array([[0.5, 0.5]]), np.array([[0.1, 0.2], [0.9, 0.2], [0.9, 0.8], [0.1, 0.8]])
MOST_ROWS = 4


def sample(mark: Mark) -> Mark:
    """A small likeness of a mark, in the unit square."""
    if isinstance(mark, marks.Dots):
        return replace(
            mark, xy=MIDDLE, size=min(float(np.max(mark.size, initial=6)), 12), labels=()
        )
    if isinstance(mark, marks.Ellipse):  # one entry stands for those of every class
        role = Role.GUIDE if isinstance(mark.role, int) else mark.role
        return replace(mark, centre=MIDDLE[0], axes=OVAL, radii=(1.0,), role=role, width=1.2)
    if isinstance(mark, marks.Stroke):
        ends = np.array([[0, 0.5]]), np.array([[1, 0.5]])
        arrows = isinstance(mark, marks.Segments) and mark.arrows
        width = min(mark.width, 3)
        return marks.Segments(*ends, arrows, role=mark.role, width=width, dash=mark.dash)
    if isinstance(mark, marks.Hatch):
        return replace(mark, box=UNIT, values=np.ones((2, 2)))
    if isinstance(mark, marks.Field):
        return marks.Field(
            Box(0.1, 0.9, 0.2, 0.8), np.ones((2, 2, 1)), mark.roles[-1:], role=mark.roles[-1]
        )
    return marks.Area(SQUARE, role=mark.role, opacity=max(mark.opacity, 0.25))


def entries_of(drawn: Iterable[Mark]) -> dict[str, Mark]:
    return {mark.legend: sample(mark) for mark in drawn if mark.legend}


def merged(sides: Sequence[dict[str, Mark]]) -> dict[str, Mark]:
    """One legend for two canvases. A name that they draw differently is listed for each."""
    entries = {}
    for side, own in zip(("left", "right"), sides, strict=False):
        for text, mark in own.items():
            alike = all(_look_of(other.get(text, mark)) == _look_of(mark) for other in sides)
            entries[text if alike else f"{text}, {side}"] = mark
    return entries


def _look_of(mark: Mark) -> tuple[object, ...]:
    return type(mark), mark.role, getattr(mark, "dash", ""), getattr(mark, "shape", "")


def point_entries(shown: CanvasView) -> dict[str, Mark]:
    setup, entries = shown.setup, dict[str, Mark]()
    if setup.task == "regress" and setup.p and not shown.shows_target and setup.training.any():
        t, name = setup.table[setup.training, -1], shortened(setup.names[-1], 20)
        for value, role in zip((t.min(), t.max()), TARGET_ROLES, strict=True):
            entries[f"{name} = {show(value)}"] = marks.Dots(MIDDLE, size=10, role=role)
    if setup.task == "classify":
        points = setup.points
        present = sort_classes(
            points.classes[k] for k in np.flatnonzero(np.bincount(points.labels))
        )
        for place, name in enumerate(present):
            short = shortened(name, 24)
            text = f"{short} (t = {'−+'[place]}1)" if len(present) == 2 else f"{short} "
            while text in entries:  # two long names may shorten to the same
                text += "\N{ZERO WIDTH SPACE}"
            entries[text] = marks.Dots(MIDDLE, "class", 10, role=points.classes.index(name))
    if setup.held_out:
        entries["hollow: held out"] = marks.Dots(MIDDLE, "ring", 8, role=Role.GUIDE, width=1.6)
    return entries


class Legend(QWidget):
    """It grows when it needs another row but does not shrink, so the plot above keeps still."""

    need_changed = Signal()

    def __init__(self, sizes_itself: bool = True) -> None:
        """If it does not size itself, its owner answers `need_changed` with `set_rows`."""
        super().__init__()
        self.entries: dict[str, Mark] = {}
        self.rows_needed = 1
        self._sizes_itself = sizes_itself
        self.set_rows(1)
        look.changed.connect(self._measure_afresh)

    def show_entries(self, entries: dict[str, Mark], afresh: bool = False) -> None:
        if afresh or _outline(entries) != _outline(self.entries):
            self.entries = entries
            self.setAccessibleName("Legend: " + ", ".join(entries))
            self._measure(1 if afresh else self.rows_needed)
            self.update()

    def set_rows(self, rows: int) -> None:
        self._rows = rows
        self.setFixedHeight(round(rows * self._line))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._measure_afresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        texts = self.shown()
        places = self._places(texts)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if (_rows_of(places), self._rows) == (1, 2):
                painter.translate(0, round(self._line / 2))
            for text, (x, row) in zip(texts, places, strict=True):
                swatch = QRectF(x, row * self._line + 2, 16 * look.scale, self._line - 4)
                if text in self.entries:
                    paint_marks(PlotPainter(UNIT, swatch, painter), [self.entries[text]])
                painter.setFont(font(12))
                painter.setPen(look.theme.colour(Role.GUIDE))
                painter.drawText(QPointF(swatch.right() + 4, (row + 0.73) * self._line), text)

    def shown(self) -> list[str]:
        """The entries that there is room for, and a count of any others."""
        texts = list(self.entries)
        for kept in range(len(texts) - 1, -1, -1):
            if _rows_of(self._places(texts)) <= self._rows:
                break
            texts[kept:] = [f"and {len(self.entries) - kept} more"]
        return texts

    @property
    def _line(self) -> float:
        return 19 * look.scale

    def _places(self, texts: Iterable[str]) -> list[tuple[float, int]]:
        metrics, places = QFontMetricsF(font(12)), []
        x, row = 8.0, 0
        for text in texts:
            width = 20 * look.scale + metrics.horizontalAdvance(text)
            if x > 8 and x + width > self.width():
                x, row = 8.0, row + 1
            places.append((x, row))
            x += width + 12
        return places

    def _measure_afresh(self) -> None:
        self._measure(1)

    def _measure(self, least: int) -> None:
        self.rows_needed = min(max(least, _rows_of(self._places(self.entries))), MOST_ROWS)
        if self._sizes_itself:
            self.set_rows(self.rows_needed)
        self.need_changed.emit()


def _outline(entries: dict[str, Mark]) -> list[tuple[str, ColourRole]]:
    return [(text, mark.role) for text, mark in entries.items()]


def _rows_of(places: list[tuple[float, int]]) -> int:
    return places[-1][1] + 1 if places else 1
