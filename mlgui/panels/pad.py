"""A pad on which the user draws a picture, and watches the model on screen read it."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QShowEvent,
)
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.marks import Role
from algorithms.core.wording import shortened
from algorithms.programs.model import ProgramModel
from mlgui.canvas.plot_painter import polygon
from mlgui.canvas.tools import ToolState
from mlgui.document.gaps import usual_values
from mlgui.document.handwriting import as_pixels
from mlgui.engine.pad_reading import reading
from mlgui.panels.inside.gallery import picture
from mlgui.panels.widgets import Button, Chooser, Text, column, describe, row
from mlgui.session.throttle import Throttle
from mlgui.session.workbench import Workbench
from mlgui.theme import look

SIDE, SMALL, LEAST_MOVE = 200, 96, 5  # pixels


class Pad(QWidget):
    drawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.strokes: list[Floats] = []
        self.setFixedSize(SIDE, SIDE)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        describe(self, "Drawing pad", "Draw with the left button. The right one clears.")

    def clear(self) -> None:
        self.strokes = []
        self._changed()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.clear()
        else:
            self.strokes.append(np.array([event.position().toTuple()]))
            self._changed()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = np.clip(event.position().toTuple(), 0, SIDE)
        if self.strokes and np.hypot(*(place - self.strokes[-1][-1])) >= LEAST_MOVE:
            self.strokes[-1] = np.vstack([self.strokes[-1], place])
            self._changed()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(look.theme.paper))
            painter.setPen(look.theme.border)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = QPen(look.theme.colour(Role.MODEL), 14, c=Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            for stroke in self.strokes:
                painter.drawPolyline(polygon(np.vstack([stroke, stroke[-1] + 0.1])))

    def _changed(self) -> None:
        self.update()
        self.drawn.emit()


class PadDialog(QDialog):
    """It stays open beside the canvas, so the reading changes as the model trains."""

    def __init__(self, bench: Workbench, tool_state: ToolState, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Draw one")
        self.bench, self._tool_state = bench, tool_state
        self.pad, self.seen = Pad(), QLabel()
        self.seen.setFixedSize(SMALL, SMALL)
        self.verdict, self.scores = Text(style="title"), Text(style="quiet")
        self.add = Button("Add as a point", self._add, style="link")
        self.label = Chooser("Class", lambda k: tool_state.set(label=k), "Of the point to add.")
        self.values: Floats | None = None  # the drawing, as a row of the table
        side = column(Text("The model sees", "small"), self.seen, self.verdict, self.scores, None)
        side.addStrut(round(170 * look.scale))
        buttons = row(Button("Clear", self.pad.clear, style="link"), None, self.label, self.add)
        self.setLayout(column(row(self.pad, side, spacing=12), buttons, margin=12))
        self._reading = Throttle(self._read, bench.player, 150, self)
        self.pad.drawn.connect(self._on_drawing)
        bench.changed.connect(self._on_drawing)
        bench.framed.connect(self._reading.ask)
        for signal in (bench.changed, tool_state.changed):
            signal.connect(self._offer_classes)
        self._offer_classes()
        self._read()
        self.pad.setFocus()  # on Clear, Space would wipe the drawing rather than play

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._read()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._ask_worker(())

    def _offer_classes(self) -> None:
        names = {k: f"Class {shortened(n, 20)}" for k, n in enumerate(self.bench.points.classes)}
        self.label.offer(names, self._tool_state.label)
        self.label.setVisible(self.bench.setup.task == "classify")

    def _on_drawing(self) -> None:
        points, self.values = self.bench.points, None
        if points.image is None:
            self.close()
        elif self.pad.strokes:
            pixels = as_pixels(self.pad.strokes, points)
            self.values = np.append(pixels, usual_values(points.values[:, len(pixels) :], ()))
            blank, full = points.pixel_range
            seen = picture((pixels - blank) / (full - blank or 1.0), points.image)
            self.seen.setPixmap(QPixmap.fromImage(seen.scaled(self.seen.size())))
        self._read()

    def _read(self) -> None:
        frame = self.bench.frame if self.bench.client.current else None
        self.add.setEnabled(self.values is not None)
        if self.values is None:
            self._ask_worker(())
            self.seen.clear()
            self.verdict.say("")
            self.scores.say("Draw on the pad.")
        elif frame is not None and frame.model is not None and self.isVisible():
            setup = self.bench.setup
            x = self.values[None, list(setup.columns[: setup.p])]
            slow = isinstance(frame.model, ProgramModel) and frame.model.runs_code
            self._ask_worker(tuple(x[0].tolist()) if slow else ())
            verdict, scores = frame.reading if slow else reading(frame, x)
            self.verdict.say(verdict)
            untrained = "It has not finished training.\n" * (frame.status == "running")
            self.scores.say(untrained + scores)

    def _ask_worker(self, drawn: tuple[float, ...]) -> None:
        """The window's own process never waits on the user's code."""
        for client in self.bench.clients:
            wanted = drawn if client is self.bench.client else ()
            if client.request.drawn != wanted:
                client.want(drawn=wanted)

    def _add(self) -> None:
        if (values := self.values) is not None:
            label = self._tool_state.label
            self.bench.edit_points(lambda points: points.added(values, label), "Add point")
            self.pad.clear()
