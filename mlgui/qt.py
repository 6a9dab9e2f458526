"""Starts Qt, for the window or for drawing without a display."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from algorithms.core.errors import InputError
from mlgui import __version__


class Application(QApplication):
    file_opened = Signal(object)  # a path. macOS sends a double-clicked file so, not as an argument

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def application(offscreen: bool = False) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    if offscreen:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        if sys.platform == "win32":  # where the offscreen platform finds no fonts by itself
            os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
        qInstallMessageHandler(_unless_about_offscreen)
    elif not has_display():
        raise InputError(
            "There is no display to open the window on. Run this on a desktop, or use "
            "'mlgui render' to draw a picture without one."
        )
    # Qt shares each stroke among threads, which costs several times the stroke itself.
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
    sys.setswitchinterval(0.001)  # so that a request to the worker does not wait out a paint
    # macOS reports each argument as an opened file too, and Qt drops those that it was told of.
    app = Application(["mlgui", *sys.argv] if sys.platform == "darwin" else ["mlgui"])
    app.setApplicationName("mlgui")
    app.setApplicationVersion(__version__)
    return app


def has_display() -> bool:
    names = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    return sys.platform != "linux" or any(map(os.getenv, names))


def _unless_about_offscreen(_kind: object, _context: object, message: str) -> None:
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)
