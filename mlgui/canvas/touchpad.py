"""What the wheel, two fingers and a pinch each do to the view."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QWheelEvent

from algorithms.core.arrays import Floats
from mlgui import keyboard
from mlgui.canvas.run_plot import RunPlot

NOTCH = 120  # Qt's measure of one click of a wheel
ZOOM_PER_NOTCH, PIXELS_PER_NOTCH = 0.85, 60
Gesture = Qt.NativeGestureType


def scroll(plot: RunPlot, event: QWheelEvent) -> None:
    """A wheel zooms and two fingers pan. Windows sends a pinch as the wheel with Ctrl held."""
    across, down = notches = _pair(event.angleDelta()) / NOTCH
    zooming = event.modifiers() & Qt.KeyboardModifier.ControlModifier
    if _by_fingers(event) and not zooming:
        pixels = _pair(event.pixelDelta())
        plot.pan(pixels if pixels.any() else notches * PIXELS_PER_NOTCH)
    elif abs(across) > abs(down):
        plot.pan(np.array([across * PIXELS_PER_NOTCH, 0]))
    else:
        plot.zoom(ZOOM_PER_NOTCH**down, _pair(event.position()))


def gesture(plot: RunPlot, event: QNativeGestureEvent) -> None:
    if event.gestureType() == Gesture.ZoomNativeGesture and event.value() > -1:
        plot.zoom(1 / (1 + event.value()), _pair(event.position()))
    elif event.gestureType() == Gesture.PanNativeGesture:
        plot.pan(_pair(event.delta()))
    elif event.gestureType() == Gesture.SmartZoomNativeGesture:  # a double tap with two fingers
        plot.fit()


def _by_fingers(event: QWheelEvent) -> bool:
    """Only fingers begin and end a scroll. X11 does not report that, but it names the device."""
    named = event.deviceType() == QInputDevice.DeviceType.TouchPad and keyboard.SYSTEM != "darwin"
    return named or event.phase() != Qt.ScrollPhase.NoScrollPhase


def _pair(point: QPoint | QPointF) -> Floats:
    return np.array([point.x(), point.y()], dtype=float)
