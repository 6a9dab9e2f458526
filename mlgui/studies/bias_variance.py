"""Bias and variance: fits to resamples drawn over the canvas, with a strip of words beneath."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.core.errors import InputError
from algorithms.core.marks import Mark
from algorithms.core.parameters import Whole
from algorithms.core.viewport import Viewport
from mlgui.document.experiment import Setup
from mlgui.engine.studies.resampler import Overlay, Resampler, ResampleRequest
from mlgui.panels.centre import Centre
from mlgui.panels.pane import Pane
from mlgui.panels.widgets import Button, ElidedLabel, Text, column, describe, row
from mlgui.session.batch import ENDED
from mlgui.session.link import ServiceLink
from mlgui.session.sweep import same_but_for
from mlgui.theme import font, look

RESAMPLES = Whole(
    "Resamples",
    least=2,
    most=100,
    help="Each draws as many points as there are, with replacement, and is fitted afresh.",
)
CALM_MS = 250  # after the last edit, before the fits are redone


class BiasVarianceStrip(QWidget):
    """It follows the pane in focus, and has a process only while it is on show."""

    switched = Signal()

    def __init__(self, centre: Centre) -> None:
        super().__init__()
        self.centre, self.bench = centre, centre.bench
        self.resamples, self.seed = 20, 0
        self.overlay: Overlay | None = None
        self.link = ServiceLink(Resampler, self.bench.runner, self)
        self._pane: Pane | None = None
        self._setup: Setup | None = None
        self._serial = 0
        self._fitting = False

        self.field = QLineEdit(str(self.resamples))
        describe(self.field, RESAMPLES.label, RESAMPLES.help)
        self.again = Button("Draw again", self._draw_again, style="link", help="Other resamples.")
        self.shut = Button("Close Bias and variance", self.turn_off, "close", "small")
        self.state_line, self.words = ElidedLabel(Qt.AlignmentFlag.AlignRight), Text(" ")
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        title = Text("Bias and variance", "heading", wrap=False)
        label = Text("Resamples", wrap=False)
        heading = row(title, self.state_line, label, self.field, self.again, self.shut, spacing=10)
        heading.setStretch(1, 1)
        self.setLayout(column(heading, self.words, spacing=2, margin=8))
        self.hide()

        self._soon = QTimer(self, singleShot=True, interval=CALM_MS)
        self._soon.timeout.connect(self._begin)
        self.field.editingFinished.connect(self._typed)
        self.link.replied.connect(self._receive)
        self.link.lost.connect(self._on_loss)
        self.bench.changed.connect(self._on_change)
        self.bench.selected.connect(self._on_view)  # a slice goes through the selected point
        look.changed.connect(self._size_afresh)
        self._size_afresh()

    def turn_on(self) -> None:
        self.show()
        self._on_change()
        self._begin()
        self.switched.emit()

    def turn_off(self) -> None:
        self._forget()
        self._follow(None)
        self.link.reset()
        self._setup = None
        self.hide()
        self._size_afresh()
        self.centre.canvas.setFocus()
        self.switched.emit()

    def _size_afresh(self) -> None:
        self.field.setFixedWidth(round(44 * look.scale))
        self.words.setMinimumHeight(2 * QFontMetrics(font()).lineSpacing() + 2)

    def _on_change(self) -> None:
        if self.isHidden():
            return
        setup, pane = self.bench.setup, self.centre.pane
        same = self._setup is not None and same_but_for((), self._setup, setup)
        if not same or pane is not self._pane:
            self._setup = setup
            self._forget()
            self._follow(pane)
            self._soon.start()

    def _follow(self, pane: Pane | None) -> None:
        if pane is not self._pane:
            if self._pane is not None and self._pane in self.centre.panes:
                self._pane.canvas.box_changed.disconnect(self._on_view)
            self._pane = pane
            if pane is not None:
                pane.canvas.box_changed.connect(self._on_view)

    def _forget(self) -> None:
        """What is drawn goes at once, and so does a process still at work on it."""
        self._soon.stop()
        self._serial += 1
        if self._fitting:
            self.link.reset()
        self.overlay, self._fitting = None, False
        self._draw(())
        self._say("")
        self.state_line.say("Fitting…")

    def _begin(self) -> None:
        self._forget()
        if self.bench.player.held:
            self._soon.start()
            return
        self._fitting = True
        self.link.send(self._viewport())
        self.link.send(ResampleRequest(self._serial, self.bench.setup, self.resamples, self.seed))

    def _viewport(self) -> Viewport:
        return Viewport(self.centre.canvas.box, plane=self.bench.view.plane)

    def _on_view(self) -> None:
        if self._fitting or self.overlay is not None:
            self.link.send(self._viewport())

    def _receive(self, overlay: Overlay) -> None:
        if overlay.serial != self._serial:
            return
        self.overlay, self._fitting = overlay, overlay.done < self.resamples
        self._draw(overlay.marks)
        self.state_line.say(f"Fitting… {overlay.done} of {self.resamples}" * self._fitting)
        self._say(f"{overlay.words} {overlay.trouble}".strip(), warning=not overlay.words)

    def _on_loss(self) -> None:
        self._forget()
        self.state_line.say("")
        self._say(ENDED, warning=True)

    def _draw(self, marks: tuple[Mark, ...]) -> None:
        if self._pane is not None and self._pane in self.centre.panes:
            self._pane.show_overlay(marks)

    def _say(self, text: str, warning: bool = False) -> None:
        """The strip grows when it must but does not shrink, so the canvas above keeps still."""
        self.words.say(text or " ", "warning" if warning else "")
        if self.isVisible() and self.words.width() > 200:
            needed = self.words.heightForWidth(self.words.width())
            self.words.setMinimumHeight(max(self.words.minimumHeight(), needed))

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        try:
            self.resamples = RESAMPLES.clean("resamples", self.field.text())
        except InputError as error:
            self.bench.said.emit(f"{error} It stays {self.resamples}.", True)
        else:
            self._begin()
        self.field.setText(str(self.resamples))
        self.centre.canvas.setFocus()  # hands Space and the arrows back to the transport

    def _draw_again(self) -> None:
        self.seed += 1
        self._begin()
