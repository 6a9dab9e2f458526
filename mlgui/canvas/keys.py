"""The canvas by keyboard: a cursor that moves, clicks and drags as the mouse would."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent

from algorithms.core.arrays import Floats
from mlgui.canvas import navigation
from mlgui.canvas.canvas import Canvas
from mlgui.canvas.gestures import Press
from mlgui.keyboard import latin_key, native_keys

Key, Modifier = Qt.Key, Qt.KeyboardModifier
ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
STRIDE, FINE_STRIDE = 12, 2  # pixels
BY_KEY = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
HINT = "Shift+arrows move the cursor, N finds a point, Enter clicks and Ctrl+arrows drag."
NO_HANDLES = "Handles show with the Move tool (M), once the model has some in view."
KEYS = (
    ("Shift+arrows", "Move the cursor"),
    ("N or Shift+N", "Put the cursor on the next point to the right, or to the left"),
    ("H or Shift+H", "The same for the model's handles, with the Move tool"),
    ("Enter", "Click at the cursor"),
    ("Shift+Enter", "Right-click, for the next class"),
    ("Ctrl+Enter", "Add to the selection, with the Move tool"),
    ("Ctrl+arrows", "Drag from the cursor until Ctrl is let go; finely with Shift"),
    ("Esc", "Put the cursor away"),
)


class Keys(QObject):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._dragged: Floats | None = None  # where a drag has got to
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.ShortcutOverride:
            event.setAccepted(self.handle(event))
        elif isinstance(event, QFocusEvent) and event.gotFocus():
            self.focus_in(event)
        elif isinstance(event, QFocusEvent) and event.lostFocus():
            self.focus_out()
        else:
            return False
        return True

    def focus_in(self, event: QFocusEvent) -> None:
        if event.reason() in BY_KEY:
            self._go(self._snapped(self._at))
            self._canvas.bench.said.emit(native_keys(HINT), False)

    def focus_out(self) -> None:
        self._let_go()
        if self._canvas.keyed:
            self._canvas.point_to(None, keyed=False)

    def handle(self, event: QKeyEvent) -> bool:
        """Whether the key was one of the cursor's."""
        canvas, key = self._canvas, latin_key(event)
        shift = bool(event.modifiers() & Modifier.ShiftModifier)
        control = bool(event.modifiers() & Modifier.ControlModifier)
        if key == Key.Key_Control or not control:
            self._let_go()
        if event.type() == QEvent.Type.KeyRelease or (canvas.in_use and self._dragged is None):
            return False
        if key in ARROWS and control:
            self._drag(self._stride(Key(key), fine=shift))
        elif key in ARROWS and shift:
            self._go(self._snapped(self._at + self._stride(Key(key), fine=False)))
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._click(other=shift, adding=control)
        elif key == Key.Key_N and not control:
            self._hop(canvas.shown.xy, back=shift)
        elif key == Key.Key_H and not control:
            if not self._hop(np.reshape([h.xy for h in canvas.handles()], (-1, 2)), back=shift):
                canvas.bench.said.emit(NO_HANDLES, False)
        elif key == Key.Key_Escape and canvas.keyed:
            self.focus_out()
        else:
            return False
        return True

    @property
    def _at(self) -> Floats:
        pointer, middle = self._canvas.pointer, self._canvas.mapping.rect.center()
        return np.array([middle.x(), middle.y()]) if pointer is None else pointer

    def _stride(self, arrow: Qt.Key, fine: bool) -> Floats:
        scale = self._canvas.mapping.scale
        grid = navigation.grid_spacing(scale) * np.abs(scale)
        length = grid if self._canvas.tool_state.snap else FINE_STRIDE if fine else STRIDE
        return np.array(ARROWS[arrow] * np.broadcast_to(length, 2), dtype=float)

    def _snapped(self, pixel: Floats) -> Floats:
        canvas = self._canvas
        return canvas.mapping.pixels(canvas.place(pixel)) if canvas.tool_state.snap else pixel

    def _go(self, pixel: Floats) -> None:
        if self._canvas.mapping.visible(pixel[None], 0)[0]:
            self._canvas.point_to(pixel, keyed=True)

    def _hop(self, xy: Floats, back: bool) -> bool:
        """To the nearest of these places, and from there along them. False if none is in view."""
        pixels = self._canvas.mapping.pixels(xy)
        stops = np.unique(pixels[self._canvas.mapping.visible(pixels, 0)], axis=0)
        if len(stops):
            distances = np.hypot(*(stops - self._at).T)
            on_one = self._canvas.keyed and distances.min() < 1
            self._go(stops[(distances.argmin() + on_one * (-1 if back else 1)) % len(stops)])
        return len(stops) > 0

    def _click(self, other: bool, adding: bool) -> None:
        """The first Enter only shows the cursor, so that nothing lands out of the blue."""
        self._let_go()
        if self._canvas.keyed:
            self._canvas.press(Press(self._at, other, adding))
            self._canvas.release(self._at)
        else:
            self._go(self._snapped(self._at))

    def _drag(self, by: Floats) -> None:
        if self._dragged is None:
            self._dragged = self._at
            self._canvas.press(Press(self._at, slip=0))
        if self._canvas.mapping.visible((self._dragged + by)[None], 0)[0]:
            self._dragged = self._dragged + by
        self._canvas.drag(self._dragged)
        self._go(self._dragged)

    def _let_go(self) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged is not None:
            self._canvas.release(dragged)
