"""A plot on which the threshold is dragged, or stepped with the arrow keys."""

import math

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from algorithms.core.arrays import Floats
from mlgui.canvas.keys import ARROWS
from mlgui.canvas.plot import event_pixel
from mlgui.canvas.points_plot import REACH
from mlgui.panels.small_plot import SmallPlot
from mlgui.panels.widgets import describe
from mlgui.session.player import Player
from mlgui.studies.judge.plots import Picture, Track
from mlgui.theme import look


class ThresholdPlot(SmallPlot):
    dragged = Signal(float)
    stepped = Signal(int)  # by so many scores; positive calls more points positive

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._picture_shown: Picture | None = None
        self._track: Track | None = None
        self._pressed = False
        describe(self, "Threshold plot", "Drag, or use the arrow keys, to move the threshold.")
        self.setToolTip("")

    def follow(self, picture: Picture) -> None:
        self._picture_shown = picture
        movable = picture.along_x or bool(picture.tracks)
        cursors, policies = Qt.CursorShape, Qt.FocusPolicy
        self.viewport().setCursor(cursors.PointingHandCursor if movable else cursors.ArrowCursor)
        self.setFocusPolicy(policies.TabFocus if movable else policies.NoFocus)

    def event(self, event: QEvent) -> bool:
        """The arrows are its own. A graphics view would leave that to its scene, which declines."""
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.key() in ARROWS:
            event.accept()
            return True
        return bool(super().event(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._picture_shown is not None:
            # A drag stays on the curve that it began on, which in any doubt is the training one.
            tracks = self._picture_shown.tracks
            misses = [
                self._distances(t, event).min() + k * REACH * look.scale
                for k, t in enumerate(tracks)
            ]
            self._track = tracks[int(np.argmin(misses))] if tracks else None
            self._pressed = True
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._pressed or self._picture_shown is None:
            return
        if self._picture_shown.along_x:
            x = float(np.clip(self.mapping.units(event_pixel(event))[0], *self.box[:2]))
            self.dragged.emit(round(x, math.floor(math.log10(self.mapping.scale[0]))))
        elif (track := self._track) is not None:
            nearest = int(self._distances(track, event).argmin())
            self.dragged.emit(track.ranking.threshold_for(track.first + nearest))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = ARROWS.get(Qt.Key(event.key()))
        if way is None or self._picture_shown is None:
            event.ignore()
            return
        stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        onward = way[0] - way[1]  # right or up
        self.stepped.emit(stride * (-onward if self._picture_shown.along_x else onward))

    def _distances(self, track: Track, event: QMouseEvent) -> Floats:
        distances: Floats = np.hypot(*(self.mapping.pixels(track.xy) - event_pixel(event)).T)
        return distances
