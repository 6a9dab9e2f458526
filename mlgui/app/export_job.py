"""An export under way: its process, and its progress in the status bar."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from mlgui.engine.worker import Runner
from mlgui.export.work import Exporter, ExportProgress, ExportTask, Outcome
from mlgui.panels.widgets import Button, Text, describe, row
from mlgui.session.link import ServiceLink

LOST = "The export was ended by the system, perhaps for lack of memory. Try a shorter run."


class ExportJob(QWidget):
    ended = Signal(object)  # the outcome
    changed = Signal()  # it has begun or ended

    def __init__(self, runner: type[Runner]) -> None:
        super().__init__()
        self.link = ServiceLink(Exporter, runner, self)
        self.link.replied.connect(self._on_reply)
        self.link.lost.connect(lambda: self._on_reply(Outcome(problem=LOST)))
        self.text = Text(wrap=False)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(120, 10)
        describe(self.bar, "Export progress")
        self.cancel_button = Button("Cancel", self.cancel, style="link", help="Stop this export.")
        self.setLayout(row(self.text, self.bar, self.cancel_button, spacing=8))
        self.setMaximumHeight(self.fontMetrics().height())  # or the canvas would shift
        self.hide()

    @property
    def running(self) -> bool:
        return self.link.runner is not None

    def start(self, work: Callable[[], ExportTask]) -> None:
        self._on_reply(ExportProgress("Getting ready to export", None))
        self.show()
        self.link.send(work)
        self.changed.emit()

    def cancel(self) -> None:
        self._on_reply(Outcome(problem="The export was cancelled."))

    def _on_reply(self, reply: ExportProgress | Outcome) -> None:
        if isinstance(reply, ExportProgress):
            self.text.say(reply.text + "…")
            self.bar.setVisible(reply.share is not None)  # Qt's busy bar looks like a full one
            self.bar.setValue(round(100 * (reply.share or 0)))
        else:
            self.link.reset()
            self.hide()
            self.changed.emit()
            self.ended.emit(reply)
