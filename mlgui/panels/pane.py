"""A canvas with its legend, its messages, and a heading while two are being compared."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Mark
from algorithms.core.state import BAD_ENDINGS
from mlgui.canvas.canvas import Canvas
from mlgui.canvas.keys import Keys
from mlgui.canvas.legend import Legend, entries_of, point_entries
from mlgui.canvas.tools import ToolState
from mlgui.engine.scores import side_name
from mlgui.panels.banner import Banner
from mlgui.panels.scoreboard import ScoreLine
from mlgui.panels.widgets import Button, column, row
from mlgui.session.run_client import RunClient
from mlgui.session.throttle import Throttle
from mlgui.session.workbench import Workbench


class Pane(QWidget):
    def __init__(self, bench: Workbench, client: RunClient, tool_state: ToolState) -> None:
        super().__init__()
        self.bench, self.client = bench, client
        self.canvas = Canvas(bench, client, tool_state)
        self.keys = Keys(self.canvas)
        self.legend = Legend(sizes_itself=False)
        self.name = Button("", self._take_focus, style="side", help="Show this side in the panels.")
        self.name.setCheckable(True)
        self.name.setMinimumWidth(60)
        self.score = ScoreLine(20)
        self.heading = QWidget()
        self.heading.setLayout(column(row(self.name, None), row(self.score, margin=2), spacing=0))
        self.setLayout(column(self.heading, self.canvas, self.legend, spacing=0))

        self.banner = Banner(self.canvas, self)
        self._passing = ("", False)
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.clear_message)
        self._algorithm = ""
        self._entries: dict[str, Mark] = {}  # the legend's, but for the points
        self._words = Throttle(self._show_words, bench.player, 200, self)
        client.framed.connect(self._on_frame)
        bench.player.changed.connect(self._on_frame)
        bench.changed.connect(self._on_change)
        self._on_change()

    def say(self, text: str, warning: bool = False, seconds: float = 8) -> None:
        """A message that passes; with 0 seconds it stays until `clear_message`."""
        self._passing = text, warning
        self._expiry.start(round(1000 * seconds)) if seconds else self._expiry.stop()
        self._show_banner()

    def clear_message(self) -> None:
        self.say("", seconds=0)

    def show_overlay(self, marks: tuple[Mark, ...]) -> None:
        self.canvas.overlay = marks
        self.canvas.redraw()
        self._on_frame()

    def show_stand_in(self, marks: tuple[Mark, ...]) -> None:
        self.canvas.stand_in = marks
        self.canvas.redraw()
        self._on_frame()

    def _take_focus(self) -> None:
        self.bench.set_focus(self.client.number)
        self.name.setChecked(True)

    def _on_change(self) -> None:
        setups = [self.bench.setup_of(k) for k in range(len(self.bench.scene.experiments))]
        self.heading.setVisible(len(setups) > 1)
        self.legend.setVisible(len(setups) == 1)  # two sides share one
        if self.client.number < len(setups) > 1:
            name = side_name(setups[self.client.number], setups[1 - self.client.number])
            self.name.setText(name)
            self.name.setAccessibleName(name)
            self.name.setChecked(self.bench.focus == self.client.number)
        self._on_frame()
        self.banner.place()

    def _on_frame(self) -> None:
        self._words.ask()
        self._show_banner()

    def _show_words(self) -> None:
        frame, setup = self.client.frame, self.canvas.setup
        marks = (*(self.canvas.stand_in or (frame.marks if frame else ())), *self.canvas.overlay)
        afresh, self._algorithm = setup.algorithm != self._algorithm, setup.algorithm
        # At speed none is dropped, or those of every other step would flicker.
        kept = self._entries if self.bench.player.draft_quality and not afresh else {}
        now = entries_of(marks)
        renamed = {text.split(" (")[0] for text in now}  # as when the arrows' scale changes
        self._entries = {
            text: mark
            for text, mark in kept.items()
            if text in now or text.split(" (")[0] not in renamed
        } | now
        self.legend.show_entries(point_entries(self.canvas.shown) | self._entries, afresh)
        if not self.heading.isHidden():
            self.score.show_frame(frame, setup)

    def _show_banner(self) -> None:
        """A run that merely ends says so in This step and the status bar; a failure, here too."""
        frame, (text, warning) = self.client.frame, self._passing
        if frame is not None and not (text and warning):
            if frame.problem:
                text, warning = frame.problem, len(self.canvas.setup.points) > 0
            elif frame.status in BAD_ENDINGS:
                text, warning = frame.message, True
            elif frame.restart_note:
                text = frame.restart_note
        self.banner.tell(text, warning)
