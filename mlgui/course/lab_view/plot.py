"""A plot whose handles can be dragged, or reached with Tab and moved with the arrow keys."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Dots, Handle, Mark, Role
from mlgui.canvas.keys import ARROWS
from mlgui.canvas.painters import paint_marks
from mlgui.canvas.plot import MarkPlot, event_pixel
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.panels.widgets import tip
from mlgui.theme import look

REACH, STRIDE = 13, 2  # pixels
SHIFTED = 5  # strides


class HandlePlot(MarkPlot):
    held = Signal(bool)
    dragged = Signal(str, object)  # a handle's key, and where to
    nudged = Signal(str, object)  # a handle's key, and one stride in the plot's units
    chose = Signal(str)  # what the arrow keys now move

    def __init__(self) -> None:
        super().__init__()
        self.chosen = ""  # the key of the handle that the arrow keys move
        self._grip: Floats | None = None  # from the pointer to the held handle, in pixels
        self._wanted: tuple[Box, bool | None] | None = None
        self.setMinimumSize(200, 110)
        self.viewport().setMouseTracking(True)

    @property
    def handles(self) -> dict[str, Handle]:
        return {mark.key: mark for mark in self.marks if isinstance(mark, Handle)}

    def set_marks(self, marks: tuple[Mark, ...]) -> None:
        super().set_marks(marks)
        # Tab stops even at one with nothing to drag, so that its picture can be saved.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if self.handles else Qt.FocusPolicy.TabFocus)

    def set_box(self, box: Box, square: bool | None = None) -> None:
        """The axes keep still under the hand."""
        self._wanted = box, square
        if self._grip is None:
            super().set_box(box, square)

    def draw(self, plot: PlotPainter) -> None:
        super().draw(plot)
        if self.hasFocus() and (handle := self.handles.get(self.chosen)):
            paint_marks(plot, [Dots(handle.xy[None], "ring", 24, role=Role.ACCENT)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        handle = self._handle_at(event_pixel(event))
        if handle is not None and event.button() == Qt.MouseButton.LeftButton:
            self.setFocus()
            self._choose(handle.key)
            self._grip = self.mapping.pixels(handle.xy) - event_pixel(event)
            self.held.emit(True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            box, xy = self.box, self.mapping.units(event_pixel(event) + self._grip)
            self.dragged.emit(self.chosen, xy.clip([box.left, box.bottom], [box.right, box.top]))
            return
        handle = self._handle_at(event_pixel(event))
        self.setToolTip(tip(f"Drag {handle.hint}") if handle else "")
        cursor = Qt.CursorShape.OpenHandCursor if handle else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(cursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.let_go()

    def let_go(self) -> None:
        if self._grip is not None:
            self._grip = None
            if self._wanted:
                self.set_box(*self._wanted)
            self.held.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = ARROWS.get(Qt.Key(event.key()))
        if way is None or not self.handles:
            event.ignore()
            return
        if self.chosen not in self.handles:
            self._choose(next(iter(self.handles)))
        for _ in range(SHIFTED if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1):
            self.nudged.emit(self.chosen, STRIDE * np.array(way) / self.mapping.scale)

    def focusInEvent(self, event: QFocusEvent) -> None:
        keys, reason = list(self.handles), event.reason()
        if keys and reason in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._choose(keys[0 if reason == Qt.FocusReason.TabFocusReason else -1])
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.chose.emit("")
        self.redraw()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab visits each handle before it leaves the plot."""
        keys = list(self.handles)[:: 1 if forward else -1]
        rest = keys[keys.index(self.chosen) + 1 :] if self.chosen in keys else keys
        if rest and self._grip is None:
            self._choose(rest[0])
            return True
        return bool(self.window().focusNextPrevChild(forward))

    def _choose(self, key: str) -> None:
        self.chosen = key
        self.setAccessibleDescription(f"The arrow keys move {self.handles[key].hint}.")
        self.chose.emit(self.handles[key].hint)
        self.redraw()

    def _handle_at(self, pixel: Floats) -> Handle | None:
        def distance(handle: Handle) -> float:
            return float(np.hypot(*(self.mapping.pixels(handle.xy) - pixel)))

        # Of two in one place, the one drawn on top.
        nearest = min(reversed(self.handles.values()), key=distance, default=None)
        return nearest if nearest and distance(nearest) <= REACH * look.scale else None
