"""Reading a run's whole solution in the window."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from mlgui.app.exports import Exports
from mlgui.export.work import Exporter, ExportProgress, Outcome
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import CentreView, Layouts
from mlgui.session.link import ServiceLink
from mlgui.session.typesetter import Typesetter

if TYPE_CHECKING:
    from mlgui.app.solution_reader import SolutionReader


class SolutionView(QObject):
    """Has the run solved in another process, and puts the reader in the canvas's place."""

    def __init__(
        self, exports: Exports, layouts: Layouts, commands: Commands, typesetter: Typesetter
    ) -> None:
        super().__init__(layouts)
        self._exports, self._layouts, self._bench = exports, layouts, exports.bench
        self._typesetter = typesetter
        self._link = ServiceLink(Exporter, self._bench.runner, self)
        self._link.replied.connect(self._on_reply)
        self._link.lost.connect(lambda: self.reader.status.say("It stopped. Try again.", "warning"))
        command = Command(
            "solution",
            "Run",
            "Show the full solution",
            self.open,
            "Ctrl+Shift+F",
            help="The whole run, worked out from the problem to the answer.",
        )
        commands.add([command], order=30)

    @cached_property
    def reader(self) -> "SolutionReader":
        from mlgui.app.solution_reader import SolutionReader

        reader = SolutionReader(self._typesetter)
        reader.setParent(self._layouts.window)
        reader.hide()
        reader.back.clicked.connect(self._close)
        reader.save.clicked.connect(self._exports.exporting.solution)
        reader.fractions.clicked.connect(self._switch)
        self._bench.edited.connect(self._close)
        self._bench.said.connect(self._on_said)
        return reader

    @cached_property
    def _layout(self) -> CentreView:
        return CentreView(self.reader, self._close)

    def open(self) -> None:
        if why := self._why_hidden():
            self._bench.said.emit(why, True)
            return
        self._bench.player.pause()
        self._layouts.show_canvas()
        self._layouts.hold(self._layout)
        frame = self._bench.frame
        self.reader.fractions.setVisible(bool(frame and frame.has_fractions))
        self._solve()

    def _close(self) -> None:
        if self._layouts.holds(self._layout):
            self._link.reset()
            self.reader.show_document(None)
            self._layouts.release(self._layout)

    def _why_hidden(self) -> str:
        bench = self._bench
        if bench.client.request.hide_next_step:
            return "The solution is hidden while you predict the next step. Close Practice first."
        if bench.player.future_hidden and (bench.frame is None or bench.frame.status == "running"):
            return "The solution would show what is to come. Finish the run, or press Q, first."
        return ""

    def _switch(self) -> None:
        self._bench.set_fractions(not self._bench.fractions)
        self._solve()

    def _solve(self) -> None:
        if self.reader.document is None:
            self._link.reset()  # it may still be at work on the last request
        self.reader.show_document(None)
        self.reader.fractions.setText("Decimals" if self._bench.fractions else "Fractions")
        self.reader.status.say("Working it out…", "quiet")
        self._link.send(self._exports.exporting.solution_job().document)

    def _on_reply(self, reply: ExportProgress | Outcome) -> None:
        if isinstance(reply, ExportProgress):
            self.reader.status.say(reply.text, "quiet")
        elif reply.problem:
            self.reader.status.say(reply.problem, "warning")
        else:
            self.reader.show_document(reply.content)

    def _on_said(self, text: str, warning: bool) -> None:
        """The canvas, where such messages go, is out of sight."""
        if self._layouts.holds(self._layout):
            self.reader.status.say(text, "warning" if warning else "quiet")
