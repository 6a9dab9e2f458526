"""The status bar: how the run stands, and the model's value under the pointer."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStatusBar

from algorithms.core.arrays import Floats
from mlgui.canvas.canvas import Canvas
from mlgui.engine.messages import Frame
from mlgui.engine.scores import readout, scores
from mlgui.panels.widgets import Line
from mlgui.session.pace import Pace
from mlgui.session.workbench import Workbench

ENDINGS = {
    "converged": "Converged",
    "limit": "Stopped at its limit",
    "stopped_early": "Stopped early",
    "diverged": "Diverged",
    "infeasible": "No solution",
}


def ending(frame: Frame) -> str:
    """How the run ended, if it has."""
    return frame.flaw or ENDINGS.get(frame.status, "")


class Status(QStatusBar):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.standing = Line()
        self.pointer = Line(Qt.AlignmentFlag.AlignRight)
        self.setContentsMargins(6, 0, 6, 0)
        self.setSizeGripEnabled(False)
        self.addWidget(self.standing, 3)
        self.addPermanentWidget(self.pointer, 2)
        self._hover: tuple[int, Floats] | None = None
        pace = Pace(self.refresh, bench.player, 120, self)
        bench.runs.framed.connect(pace.ask)  # of either side, since a wait may be for the other
        bench.framed.connect(pace.ask)
        bench.player.changed.connect(self.refresh)
        bench.runs.slow.connect(
            lambda: self.standing.say("Training… the picture is of an earlier step")
        )

    def refresh(self) -> None:
        frame, player = self.bench.frame, self.bench.player
        if frame is None or frame.problem:
            self.standing.say("Getting ready…" if frame is None else "Nothing to train yet")
        else:
            doing = "Playing" if player.playing else "Going to the end" if player.finishing else ""
            state = ending(frame) or doing or "Paused"
            keys = "Space pauses" if doing else "Space plays, ← and → step"
            summary = frame.summary + " (standardised)" * bool(frame.units and "=" in frame.summary)
            parts = [state, *scores(frame, self.bench.setup), summary, keys]
            self.standing.say(" · ".join(filter(None, parts)))
        if not player.hurried:
            self._show_pointer()

    def point_at(self, canvas: Canvas, xy: Floats | None) -> None:
        self._hover = None if xy is None else (canvas.lane.number, xy)
        self._show_pointer()

    def _show_pointer(self) -> None:
        if self._hover is None or self._hover[0] >= len(self.bench.lanes):
            self.pointer.say("")
            return
        lane, xy = self._hover
        frame = self.bench.lanes[lane].frame
        place = f"({xy[0]:.12g}, {xy[1]:.12g})".replace("-", "−")
        value = readout(frame, self.bench.setup_of(lane), xy) if frame else ""
        self.pointer.say(f"{place}: {value}" if value else place)
