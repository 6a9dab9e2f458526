"""Dragging in an Inside plot, as along a dendrogram, to set a parameter or a part of the model."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent

from algorithms.core.views import Slider
from mlgui.canvas.plot import MarkPlot
from mlgui.canvas.plot_painter import ViewTransform
from mlgui.session.workbench import Workbench


class PlotSlider(QObject):
    held = Signal(bool)
    moved = Signal(object, int)  # the slider, and which of its values

    def __init__(self, plot: MarkPlot) -> None:
        super().__init__(plot)
        self._plot = plot
        self._offered: Slider | None = None
        # As they were at the press, since the plot changes under the pointer.
        self._grip: tuple[Slider, ViewTransform] | None = None
        self._last = -1
        plot.viewport().installEventFilter(self)

    def offer(self, slider: Slider | None) -> None:
        self._offered = slider if slider is not None and slider.values else None
        if self._offered is None:
            self._plot.viewport().unsetCursor()
        else:
            shapes = Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor
            self._plot.viewport().setCursor(shapes[self._offered.upright])

    def steer(self, bench: Workbench) -> None:
        def use(slider: Slider, which: int) -> None:
            if slider.of_model:
                bench.set_model({slider.name: slider.values[which]}, "Drag the model")
            else:
                bench.set_parameter(slider.name, slider.values[which])

        self.held.connect(bench.hold)
        self.moved.connect(use)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        left, kind = event.button() == Qt.MouseButton.LeftButton, event.type()
        pressed = kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if left and pressed and self._offered is not None and self._grip is None:
            self._grip, self._last = (self._offered, self._plot.mapping), -1
            self.held.emit(True)
        if self._grip is None:
            return False
        slider, mapping = self._grip
        pixels = mapping.pixels(np.column_stack([slider.places] * 2))[:, int(slider.upright)]
        at = event.position().y() if slider.upright else event.position().x()
        if (nearest := int(np.abs(pixels - at).argmin())) != self._last:
            self._last = nearest
            self.moved.emit(slider, nearest)
        if left and kind == QEvent.Type.MouseButtonRelease:
            self._grip = None
            self.held.emit(False)
        return True
