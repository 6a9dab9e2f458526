"""A canvas with its legend, its messages, and a heading while two are being compared."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Mark
from algorithms.registry import find
from mlgui.app.banner import Banner
from mlgui.app.status import ending
from mlgui.canvas.canvas import Canvas
from mlgui.canvas.legend import Legend, entries_of, point_entries
from mlgui.canvas.tools import Pen
from mlgui.document.experiment import Setup, form_parameters
from mlgui.engine.scores import scores
from mlgui.panels.widgets import Button, Line, column, row
from mlgui.session.lane import Lane
from mlgui.session.pace import Pace
from mlgui.session.workbench import Workbench


class Pane(QWidget):
    def __init__(self, bench: Workbench, lane: Lane, pen: Pen) -> None:
        super().__init__()
        self.bench, self.lane = bench, lane
        self.canvas = Canvas(bench, lane, pen)
        self.legend = Legend(sizes_itself=False)
        self.name = Button("", self._take_focus, style="side", help="Show this side in the panels.")
        self.name.setCheckable(True)
        self.name.setMinimumWidth(60)
        self.score = Line()
        self.heading = QWidget()
        self.heading.setLayout(column(row(self.name, None), row(self.score, margin=3), spacing=0))
        self.setLayout(column(self.heading, self.canvas, self.legend, spacing=0))

        self.banner = Banner(self.canvas, self)
        self._passing = ("", False)
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.hush)
        self._algorithm = ""
        self._entries: dict[str, Mark] = {}  # the legend's, but for the points
        self._words = Pace(self._show_words, bench.player, 130, self)
        lane.framed.connect(self._on_frame)
        bench.player.changed.connect(self._on_frame)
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
        self._on_frame()
        self.banner.place()

    def _on_frame(self) -> None:
        self._words.ask()
        self._show_banner()

    def _show_words(self) -> None:
        frame, setup = self.lane.frame, self.canvas.setup
        marks = (*(frame.marks if frame else ()), *self.canvas.overlay)
        afresh, self._algorithm = setup.algorithm != self._algorithm, setup.algorithm
        # At speed none is dropped, or those of every other step would flicker.
        kept = self._entries if self.bench.player.hurried and not afresh else {}
        now = entries_of(marks)
        renamed = {text.split(" (")[0] for text in now}  # as when the arrows' scale changes
        self._entries = {
            text: mark
            for text, mark in kept.items()
            if text in now or text.split(" (")[0] not in renamed
        } | now
        self.legend.show_entries(point_entries(setup) | self._entries, afresh)
        if not self.heading.isHidden():
            ended = [ending(frame).lower()] if frame and ending(frame) else []
            self.score.say(" · ".join([*scores(frame, setup), *ended]) if frame else "")

    def _show_banner(self) -> None:
        """A run that merely ends says so in This step and the status bar; a failure, here too."""
        frame, (text, warning) = self.lane.frame, self._passing
        if frame is not None and not (text and warning):
            if frame.problem:
                text, warning = frame.problem, len(self.canvas.setup.points) > 0
            elif frame.status in ("diverged", "infeasible"):
                text, warning = frame.message, True
            elif frame.restart_note:
                text = frame.restart_note
        self.banner.tell(text, warning)


def _name(setup: Setup, other: Setup) -> str:
    """The algorithm's title, or where both sides run the same one, what differs."""
    algorithm = find(setup.algorithm)
    differing = [
        f"{parameter.symbol or parameter.label}: "
        + getattr(parameter, "options", {}).get(value, parameter.text(value))
        for name, parameter in form_parameters(algorithm.id).items()
        if setup.algorithm == other.algorithm
        and (value := setup.parameters[name]) != other.parameters[name]
    ]
    name = ", ".join(differing[:2]) or algorithm.title
    return name + ", standardised" * (setup.standardise and not other.standardise)
