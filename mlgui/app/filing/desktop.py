"""Files that the desktop opens with mlgui, and the command that asks it to."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt

from algorithms.core.errors import InputError
from mlgui.file_type import associate, is_associated
from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command, Commands
from mlgui.qt import Application


class Desktop(QObject):
    def __init__(self, centre: Centre, commands: Commands, open: Callable[[Path], None]) -> None:
        super().__init__(centre)
        self._centre, self._open = centre, open
        if isinstance(app := Application.instance(), Application):
            app.file_opened.connect(self._on_file)
        if sys.platform != "darwin":
            self._associated = is_associated()
            row = Command(
                "associate",
                "File",
                "Open scenes by double-click",
                self._toggle,
                checked=lambda: self._associated,
                apart=True,
            )
            commands.add([row], order=85)

    def _on_file(self, path: Path) -> None:
        window = self._centre.window()
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        self._open(path)

    def _toggle(self) -> None:
        try:
            self._centre.tell(associate(not self._associated))
        except InputError as error:
            self._centre.warn(str(error))
        self._associated = is_associated()
