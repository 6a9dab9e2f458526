"""Steps through a lab's whole-number value: a power, a race, a number of throws."""

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Role
from mlgui.course.labs.lab import Lab
from mlgui.panels.widgets import Button, Text, row
from mlgui.theme import icon, look

WHOLE_MS, SLOWEST_MS = 10_000, 500


class Clock(QWidget):
    moved = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._now = self._first = self._last = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(lambda: self._go(self._now + 1))
        self.rewind = Button("To the start", lambda: self.seek(self._first), "skip-backward")
        self.back = Button("Step back", lambda: self.step(-1), "step-backward")
        self.play = Button("Play", self.toggle, help="Play or pause (Space)")
        self.forward = Button("Step forward", lambda: self.step(1), "step-forward")
        self.to_end = Button("To the end", lambda: self.seek(self._last), "skip-forward")
        self.place = Text(style="quiet", wrap=False)
        buttons = self.rewind, self.back, self.play, self.forward, self.to_end
        for button in buttons:
            button.setProperty("look", "small")
            button.setIconSize(QSize(28, 28) if button is self.play else QSize(19, 19))
        self.setLayout(row(*buttons, self.place, None, spacing=4))
        look.changed.connect(self._show_button)
        self._show_button()

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def follow(self, lab: Lab) -> None:
        counter = lab.counter()
        self.setVisible(counter is not None)
        if counter is None:
            self._now = self._first = self._last = 0
            self.pause()
            return
        self._now, self._first, self._last = lab.values()[lab.clock], counter.least, counter.most
        self.place.say(f"{counter.label}: {self._now} of {self._last}")

    def toggle(self) -> None:
        if self.playing or self._first == self._last:
            self.pause()
            return
        if self._now == self._last:
            self.moved.emit(self._first)
        self._timer.start(min(WHOLE_MS // (self._last - self._first), SLOWEST_MS))
        self._show_button()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._show_button()

    def step(self, by: int) -> None:
        self.seek(self._now + by)

    def seek(self, count: int) -> None:
        self.pause()
        self._go(count)

    def _go(self, count: int) -> None:
        if count >= self._last:
            self.pause()
        if self._first <= count <= self._last and count != self._now:
            self.moved.emit(count)

    def _show_button(self) -> None:
        self.play.setIcon(icon("pause-circle" if self.playing else "play-circle", Role.ACCENT))
        self.play.setAccessibleName("Pause" if self.playing else "Play")
