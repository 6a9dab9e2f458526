"""What happens on an error that nobody foresaw: it is logged and shown, and the work stays."""

import platform
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from mlgui import __version__
from mlgui.panels.widgets import Text, column
from mlgui.session.run_client import RunClient
from mlgui.session.workbench import Workbench
from mlgui.theme import look

LARGEST_LOG = 1_000_000  # bytes, after which it starts again


class ErrorReporter(QObject):
    _happened = Signal(str)

    def __init__(self, bench: Workbench, settings: QSettings | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._parent, self._bench = parent, bench
        self._seen: set[str] = set()
        self.dialog: ErrorDialog | None = None
        self.log = None if settings is None else Path(settings.fileName()).with_name("errors.log")
        # Queued, because the error may have come in the middle of painting, or in another thread.
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)
        bench.runs.framed.connect(self._on_frame)

    def excepthook(
        self, kind: type[BaseException], error: BaseException, where: TracebackType | None
    ) -> None:
        self.report("".join(traceback.format_exception(kind, error, where)))

    def report(self, details: str) -> None:
        """Once for each distinct fault, since one in a painter comes back every frame."""
        if details not in self._seen:
            self._seen.add(details)
            system = f"Python {platform.python_version()}, {platform.platform()}"
            self._happened.emit(
                f"{datetime.now():%Y-%m-%d %H:%M:%S} mlgui {__version__}, {system}\n{details}"
            )

    def _on_frame(self, client: RunClient) -> None:
        if client.frame is not None and client.frame.details:
            self.report(client.frame.details)

    def _logged(self, report: str) -> bool:
        if self.log:
            with suppress(OSError):
                self.log.parent.mkdir(parents=True, exist_ok=True)
                full = self.log.exists() and self.log.stat().st_size > LARGEST_LOG
                with self.log.open(
                    "w" if full else "a", encoding="utf-8", errors="replace"
                ) as file:
                    file.write(report + "\n")
                return True
        return False

    def _show(self, report: str) -> None:
        log = self.log if self._logged(report) else None
        self._bench.end_gesture()
        if self.dialog is not None and self.dialog.isVisible():
            self.dialog.details.appendPlainText(report)
            return
        self._bench.player.pause()
        self.dialog = ErrorDialog(report, log, self._parent)
        # Behind a modal dialog, it could be seen but not closed.
        self.dialog.setModal(QApplication.activeModalWidget() is not None)
        self.dialog.show()


class ErrorDialog(QDialog):
    def __init__(self, report: str, log: Path | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Something went wrong")
        self.details = QPlainTextEdit(report, readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy = buttons.addButton("&Copy the details", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(self._copy)
        buttons.rejected.connect(self.reject)
        close = buttons.button(QDialogButtonBox.StandardButton.Close)
        close.setText("Carry on")
        heading = Text("That did not work, through a fault in mlgui", "heading")
        message = Text(
            "Your points and settings are as they were. If you report the fault, please include "
            "these details."
        )
        where = Text(f"They are also in {log}" if log else "", "quiet")
        self.setLayout(column(heading, message, self.details, where, buttons, spacing=9, margin=14))
        self.resize(round(680 * look.scale), round(380 * look.scale))
        close.setDefault(True)
        close.setFocus()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self.copy.setText("&Copied")
