"""The canvas: a run on screen that answers the mouse."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent

from algorithms.core.arrays import Floats
from mlgui.canvas import gestures, tools, touchpad
from mlgui.canvas.plot import event_pixel
from mlgui.canvas.run_plot import RunPlot
from mlgui.session.run_client import RunClient
from mlgui.session.workbench import Workbench


class Canvas(RunPlot):
    hovered = Signal(object)  # a place in the user's units, or None

    def __init__(self, bench: Workbench, client: RunClient, tool_state: tools.ToolState) -> None:
        super().__init__(bench, client, tool_state)
        self._gesture: gestures.Gesture | None = None
        self._button = Qt.MouseButton.NoButton

    @property
    def in_use(self) -> bool:
        """Whether a button is held down on it."""
        return self._gesture is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None or not self.mapping.rect.contains(event.position()):
            return
        self.setFocus()
        self._button = button = event.button()
        right, middle = button == Qt.MouseButton.RightButton, button == Qt.MouseButton.MiddleButton
        self.press(gestures.Press(event_pixel(event), right, bool(event.modifiers()), middle))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point_to(event_pixel(event), keyed=False)
        if self._button != Qt.MouseButton.NoButton:
            self.drag(event_pixel(event))
        else:
            handle = self.handle_at(event_pixel(event))
            self.setToolTip(handle.hint if handle else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._button = Qt.MouseButton.NoButton
            self.release(event_pixel(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is None:
            touchpad.scroll(self, event)
            self.point_to(event_pixel(event), keyed=False)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QNativeGestureEvent):
            return bool(super().viewportEvent(event))
        if self._gesture is None:
            touchpad.gesture(self, event)
        event.accept()
        return True

    def leaveEvent(self, event: QEvent) -> None:
        self.point_to(None, keyed=False)

    def press(self, press: gestures.Press) -> None:
        self.bench.set_focus(self.client.number)
        if press.panning:
            self._gesture = gestures.Pan(self, press)
        else:
            self.bench.begin_gesture()
            self._gesture = gestures.begin(self, press)

    def drag(self, pixel: Floats) -> None:
        if self._gesture is not None:
            self._gesture.drag(pixel)

    def release(self, pixel: Floats) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            self.bench.end_gesture()
            gesture.release(pixel)

    def point_to(self, pixel: Floats | None, keyed: bool) -> None:
        inside = pixel is not None and self.mapping.visible(pixel[None], 0)[0]
        visible = keyed or self.keyed or self.tool_state.tool in tools.BRUSH
        self.pointer, self.keyed = pixel if inside else None, keyed
        self.hovered.emit(None if self.pointer is None else self.place(self.pointer))
        if visible:
            self.redraw()
