"""The status bar: how the run stands, and the model's value under the pointer."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStatusBar

from algorithms.core.arrays import Floats
from mlgui.canvas.canvas import Canvas
from mlgui.engine.scores import ending, readout, scores
from mlgui.panels.widgets import ElidedLabel
from mlgui.session.throttle import Throttle
from mlgui.session.workbench import Workbench


class StatusBar(QStatusBar):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.state_line = ElidedLabel()
        self.pointer = ElidedLabel(Qt.AlignmentFlag.AlignRight)
        self.setContentsMargins(6, 0, 6, 0)
        self.setSizeGripEnabled(False)
        self.addWidget(self.state_line, 3)
        self.addPermanentWidget(self.pointer, 2)
        self.other = ElidedLabel()  # takes the place of both while the canvas is away
        self.other.hide()
        self.addWidget(self.other, 3)
        self._hover: tuple[int, Floats] | None = None
        pace = Throttle(self.refresh, bench.player, 200, self)
        bench.runs.framed.connect(pace.ask)  # of either side, since a wait may be for the other
        bench.framed.connect(pace.ask)
        bench.player.changed.connect(self.refresh)
        bench.runs.slow.connect(self._say_slow)

    def refresh(self) -> None:
        frame, player = self.bench.frame, self.bench.player
        if frame is None or frame.problem:
            self.state_line.say("Getting ready…" if frame is None else "Nothing to train yet")
        else:
            doing = "Playing" if player.playing else "Going to the end" if player.finishing else ""
            state = ending(frame) or doing or "Paused"
            if frame.within is not None:
                state = frame.within.sentence
            keys = "Space pauses" if doing else "Space plays, ← and → step"
            summary = frame.summary + " (standardised)" * bool(frame.units and "=" in frame.summary)
            parts = [state, *scores(frame, self.bench.setup), summary, keys]
            self.state_line.say(" · ".join(filter(None, parts)))
        if not player.draft_quality:
            self._show_pointer()

    def follow_canvas(self, on_show: bool) -> None:
        for line in (self.state_line, self.pointer, self.other):
            line.setVisible(on_show != (line is self.other))

    def point_at(self, canvas: Canvas, xy: Floats | None) -> None:
        self._hover = None if xy is None else (canvas.client.number, xy)
        self._show_pointer()

    def _say_slow(self, news: str) -> None:
        if self.bench.frame is None or self.bench.frame.within is None:  # or it is said already
            self.state_line.say(news)

    def _show_pointer(self) -> None:
        if self._hover is None or self._hover[0] >= len(self.bench.clients):
            self.pointer.say("")
            return
        side, xy = self._hover
        frame = self.bench.clients[side].frame
        place = f"{xy[0]:.12g}" if self.bench.view.is_line else f"({xy[0]:.12g}, {xy[1]:.12g})"
        place = place.replace("-", "−") + ", in the slice" * self.bench.view.is_slice
        value = readout(frame, self.bench.setup_of(side), xy) if frame else ""
        self.pointer.say(f"{place}: {value}" if value else place)
