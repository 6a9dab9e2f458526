"""What happens on an error that nobody foresaw: it is logged and shown, and the work stays."""

import platform
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QPlainTextEdit

from mlgui import __version__
from mlgui.panels.widgets import Text, column
from mlgui.session.lane import Lane

if TYPE_CHECKING:
    from mlgui.app.window import Window

LARGEST_LOG = 1_000_000  # bytes, after which it starts again


class Faults(QObject):
    _happened = Signal(str)

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        self.dialog: QDialog | None = None
        self.log = window.settings and Path(window.settings.fileName()).with_name("errors.log")
        # Queued, because the error may have come in the middle of painting.
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)
        window.bench.runs.framed.connect(self._on_frame)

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

    def _on_frame(self, lane: Lane) -> None:
        if lane.frame is not None and lane.frame.details:
            self.report(lane.frame.details)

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
        where = f" They are also in {self.log}." if self._logged(report) else ""
        self._window.bench.end_gesture()
        if self.dialog is not None and self.dialog.isVisible():
            return
        self._window.bench.player.pause()
        self.dialog = dialog = QDialog(self._window)
        dialog.setWindowTitle("Something went wrong")
        details = QPlainTextEdit(report, readOnly=True)
        details.setAccessibleName("Details")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        copy = buttons.addButton("Copy the details", QDialogButtonBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(report))
        buttons.rejected.connect(dialog.reject)
        message = Text(
            "That did not work, through a fault in mlgui. Your points and settings are as they "
            f"were, and you can carry on. If you report it, please include these details.{where}"
        )
        dialog.setLayout(column(message, details, buttons, spacing=9, margin=12))
        dialog.resize(560, 320)
        dialog.show()
