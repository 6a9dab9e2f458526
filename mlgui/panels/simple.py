"""The simple layout for beginners: the canvas, the algorithm, the score and the sentence."""

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QWidget

from algorithms.core.wording import unbroken
from mlgui.panels.algorithm import offer_algorithms
from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import Arrangement, Layouts
from mlgui.panels.widgets import Button, Chooser, Text, row
from mlgui.session.throttle import Throttle
from mlgui.theme import font

SETTING = "view/simple"
SIMPLE = Arrangement(when="windowed")
LINES = 3  # kept for the sentence, so that the canvas holds still


class SimpleLayout(QObject):
    def __init__(
        self, centre: Centre, layouts: Layouts, commands: Commands, settings: QSettings | None
    ) -> None:
        super().__init__(centre)
        self._centre, self._layouts, self._settings = centre, layouts, settings
        self._bench = bench = centre.bench
        self.chooser = Chooser("Algorithm", bench.set_algorithm)
        self.chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.leave = Button("Show all the panels", lambda: self.set_on(False), style="link")
        self.bar = QWidget()
        self.bar.setLayout(row(self.chooser, None, self.leave, margin=4))
        self.sentence = Text(" ")
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setContentsMargins(8, 2, 8, 2)
        centre.add_above(self.bar)
        centre.add_below(self.sentence)
        command = Command(
            "simple layout",
            "View",
            "Simple layout",
            lambda: self.set_on(not layouts.holds(SIMPLE)),
            help="Only the canvas, the algorithm, the score and a sentence on each step.",
            checked=lambda: layouts.holds(SIMPLE),
        )
        commands.add([command], order=5)
        pace = Throttle(self._refresh, bench.player, 250, self)
        bench.framed.connect(pace.ask)
        bench.changed.connect(pace.ask)
        layouts.changed.connect(self._on_layout)
        layouts.resetting.connect(lambda: self.set_on(False))
        self._on_layout()

    def restore(self) -> None:
        if self._settings is not None and str(self._settings.value(SETTING)) == "true":
            self._layouts.hold(SIMPLE)

    def set_on(self, on: bool) -> None:
        self._layouts.hold(SIMPLE) if on else self._layouts.release(SIMPLE)
        if self._settings is not None:
            self._settings.setValue(SETTING, "true" if on else "false")

    def _on_layout(self) -> None:
        on = self._layouts.applies(SIMPLE)
        self.bar.setVisible(on)
        self.sentence.setVisible(on)
        self._centre.set_simple(on)
        if on:
            self.chooser.setFont(font(15, bold=True))
            self.sentence.setFont(font(15))
            self.sentence.setMinimumHeight(LINES * self.sentence.fontMetrics().lineSpacing() + 4)
        self._refresh()

    def _refresh(self) -> None:
        if self.bar.isHidden():
            return
        frame = self._bench.frame
        offer_algorithms(self.chooser, self._bench.setup)
        said = frame.explanation if frame else None
        text = (frame.message or said.text) if frame and said else ""
        self.sentence.say(unbroken(text) or " ")
