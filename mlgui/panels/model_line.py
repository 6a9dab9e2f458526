"""The model's equation in one line beneath the canvas, with the ways to see more of it."""

from PySide6.QtWidgets import QWidget

from mlgui.panels.widgets import Button, ElidedLabel, row, tip
from mlgui.session.throttle import Throttle
from mlgui.session.workbench import Workbench


class ModelLine(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.equation = ElidedLabel()
        self.fractions = Button(
            "Decimals",
            lambda: bench.set_fractions(not bench.fractions),
            style="link",
            help="Switch between exact fractions and decimals.",
        )
        self.model = Button(
            "Model", style="link", help="All its numbers, and its prediction at any place."
        )
        self.solution = Button(
            "Solution",
            style="link",
            help="The whole run, worked out from the problem to the answer.",
        )
        layout = row(self.equation, self.fractions, self.model, self.solution, spacing=8)
        layout.setContentsMargins(8, 0, 4, 0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.fractions.hide()
        pace = Throttle(self._refresh, bench.player, 200, self)
        bench.framed.connect(pace.ask)

    def _refresh(self) -> None:
        frame = self._bench.frame
        if frame is None or frame.model is None:
            self.equation.say("")
            self.fractions.hide()
        elif frame.explanation is not None:
            self.equation.say(frame.text.line)
            if not self._bench.player.draft_quality:
                self.fractions.setVisible(frame.has_fractions)
        self.equation.setToolTip(tip(self.equation.text()))
        self.fractions.setText("Decimals" if self._bench.fractions else "Fractions")
        self.fractions.setAccessibleName(self.fractions.text())
