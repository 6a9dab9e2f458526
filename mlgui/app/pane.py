"""A canvas with its legend, its messages, and a heading while two are being compared."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Mark
from algorithms.registry import find
from mlgui.app.status import ENDINGS
from mlgui.canvas.canvas import Canvas
from mlgui.canvas.legend import Legend, entries_of, point_entries
from mlgui.canvas.tools import Pen
from mlgui.document.experiment import Setup
from mlgui.engine.scores import scores
from mlgui.panels.widgets import Button, Line, Text, column, row
from mlgui.session.lane import Lane
from mlgui.session.workbench import Workbench


class Pane(QWidget):
    def __init__(self, bench: Workbench, lane: Lane, pen: Pen) -> None:
        super().__init__()
        self.bench, self.lane = bench, lane
        self.canvas = Canvas(bench, lane, pen)
        self.legend = Legend(least_rows=2)  # or a longer legend would shift the points mid-drag
        self.name = Button("", self._take_focus, help="Show this side in the panels.")
        self.name.setCheckable(True)
        self.name.setMinimumWidth(60)
        self.score = Line()
        self.score.setContentsMargins(6, 0, 0, 0)
        self.heading = QWidget()
        self.heading.setLayout(column(row(self.name, None), self.score, spacing=2, margin=2))
        self.setLayout(column(self.heading, self.canvas, self.legend, spacing=0))

        self.banner = Text(style="note")
        self.banner.setParent(self)
        self.banner.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._passing = ("", False)
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.hush)
        self._algorithm = ""
        self._point_entries = point_entries(self.canvas.setup)
        lane.framed.connect(self._on_frame)
        bench.changed.connect(self._on_change)
        self._on_change()

    def say(self, text: str, warning: bool = False, seconds: float = 8) -> None:
        """A message that passes; with 0 seconds it stays until `hush`."""
        self._passing = text, warning
        self._expiry.start(round(1000 * seconds)) if seconds else self._expiry.stop()
        self._show_banner()

    def hush(self) -> None:
        self.say("", seconds=0)

    def show_overlay(self, marks: tuple[Mark, ...]) -> None:
        self.canvas.overlay = marks
        self.canvas.redraw()
        self._on_frame()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_banner()

    def _take_focus(self) -> None:
        self.bench.set_focus(self.lane.number)
        self.name.setChecked(True)

    def _on_change(self) -> None:
        setups = [self.bench.setup_of(k) for k in range(len(self.bench.scene.experiments))]
        self.heading.setVisible(len(setups) > 1)
        if self.lane.number < len(setups) > 1:
            name = _name(setups[self.lane.number], setups[1 - self.lane.number])
            self.name.setText(name)
            self.name.setAccessibleName(name)
            self.name.setChecked(self.bench.focus == self.lane.number)
        self._point_entries = point_entries(self.canvas.setup)
        self._on_frame()

    def _on_frame(self) -> None:
        frame, setup = self.lane.frame, self.canvas.setup
        marks = (*(frame.marks if frame else ()), *self.canvas.overlay)
        self.legend.show_entries(
            self._point_entries | entries_of(marks), setup.algorithm != self._algorithm
        )
        self._algorithm = setup.algorithm
        if not self.heading.isHidden():
            ended = [ENDINGS[frame.status].lower()] if frame and frame.status in ENDINGS else []
            self.score.say("  " + " · ".join([*scores(frame, setup), *ended]) if frame else "")
        self._show_banner()

    def _show_banner(self) -> None:
        frame, (text, warning) = self.lane.frame, self._passing
        if frame is not None and not (text and warning):
            if frame.problem:
                text, warning = frame.problem, len(self.canvas.setup.points) > 0
            elif frame.status in ("diverged", "infeasible", "limit"):
                text, warning = frame.message, frame.status != "limit"
            elif frame.restart_note:
                text = frame.restart_note
        if text != self.banner.text():
            self.banner.say(text, "alert" if warning else "note")
            self._place_banner()

    def _place_banner(self) -> None:
        natural = self.banner.fontMetrics().horizontalAdvance(self.banner.text()) + 36
        width = min(natural, self.width() - 80, 620)
        left = 30 + (self.width() - 30 - width) // 2
        self.banner.setGeometry(
            left, self.canvas.y() + 10, width, self.banner.heightForWidth(width)
        )


def _name(setup: Setup, other: Setup) -> str:
    """The algorithm's title, or where both sides run the same one, what differs."""
    algorithm = find(setup.algorithm)
    differing = [
        f"{parameter.symbol or parameter.label}: "
        + getattr(parameter, "options", {}).get(value, parameter.text(value))
        for name, parameter in algorithm.parameters().items()
        if setup.algorithm == other.algorithm
        and (value := setup.parameters[name]) != other.parameters[name]
    ]
    return ", ".join(differing[:2]) or algorithm.title
