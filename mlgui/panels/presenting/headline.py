"""The algorithm's name and its scores, large, over the canvas."""

from PySide6.QtWidgets import QWidget

from algorithms.registry import find
from mlgui.panels.scoreboard import ScoreLine
from mlgui.panels.widgets import Text, row
from mlgui.session.throttle import Throttle
from mlgui.session.workbench import Workbench
from mlgui.theme import font


class Headline(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench, self._title = bench, ""
        self.name, self.score = Text(wrap=False), ScoreLine(26)
        self.name.setMinimumWidth(40)
        layout = row(self.name, self.score, spacing=24)
        layout.setContentsMargins(8, 0, 4, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        pace = Throttle(self._refresh, bench.player, 200, self)
        bench.framed.connect(pace.ask)
        bench.changed.connect(pace.ask)
        self.hide()

    def show_title(self, title: str | None) -> None:
        """It goes before the algorithm's name. With None there is no headline."""
        self._title = title or ""
        self.name.setFont(font(18, bold=True))
        self.setVisible(title is not None)
        self._refresh()

    def _refresh(self) -> None:
        if self.isHidden():
            return
        bench = self._bench
        names = {find(run.setup.algorithm).title for run in bench.scene.experiments}
        # Two sides have their own scores, and their own names if those differ.
        words = dict.fromkeys((self._title, *(names if len(names) == 1 else ())))
        self.name.say(" · ".join(filter(None, words)))
        self.score.setVisible(len(bench.clients) == 1)
        self.score.show_frame(bench.frame, bench.setup)
