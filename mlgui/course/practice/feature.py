"""Attaches practice to the window. Nothing is imported or built until it is first opened."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from mlgui.app.commands import Command

if TYPE_CHECKING:
    from mlgui.app.window import Window
    from mlgui.course.practice.panel import PracticePanel
    from mlgui.panels.stand_in import StandIn

WIDTH = 370


class Practice(QObject):
    """The panel takes the place of This step and Inside, and shows the working itself."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.is_open = False
        row = partial(Command, menu="Learn")
        window.commands.add(
            [
                row(
                    "practise",
                    text="Practise",
                    act=lambda: self.close() if self._on_screen() else self.open(),
                    keys="Ctrl+K",
                    icon="help-circle-outline",
                    help="Predict the next step, or answer exam-style questions.",
                    checked=self._on_screen,
                    apart=True,
                ),
                row("predict", text="Predict the next step", act=lambda: self._shown().predict()),
                row("questions", text="Exam questions", act=lambda: self._shown().examine()),
                row("worksheet", text="Export a worksheet…", act=self._export),
            ]
        )
        window.toolbar.add(window.commands["practise"])

    @property
    def topics(self) -> tuple[str, ...]:
        """The course topics that have exam-style questions."""
        from mlgui.course.practice.exam import KINDS

        return tuple(KINDS)

    @cached_property
    def panel(self) -> "PracticePanel":
        from mlgui.course.practice.panel import PracticePanel

        return PracticePanel(self.window)

    @cached_property
    def dock(self) -> "StandIn":
        from mlgui.panels.stand_in import StandIn

        dock = StandIn(self.panel, self.window, Qt.DockWidgetArea.RightDockWidgetArea, WIDTH)
        dock.closed.connect(self.close)
        return dock

    def open(self, topic: str | None = None) -> None:
        """A topic opens its questions or, if it has none, the prediction of the run on screen."""
        panel = self._shown()
        if topic is None:
            panel.resume()
        else:
            panel.examine(topic) if topic in self.topics else panel.predict()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self.panel.predictor.end()
            self.dock.stand_down()
            self.window.centre.canvas.setFocus()
            self.window.commands.refresh()

    def _on_screen(self) -> bool:
        return self.is_open and self.window.labs.lab is None

    def _shown(self) -> "PracticePanel":
        self.window.labs.close()
        if not self.is_open:
            self.is_open = True
            self.dock.stand_in(self.window.docks.values())
            self.window.commands.refresh()
        return self.panel

    def _export(self) -> None:
        self._shown().examine()
        self.panel.exam.export_worksheet()
