"""Starts Qt, for the window or for drawing without a display."""

import os
import signal
import socket
import sys
from time import monotonic, sleep

from PySide6.QtCore import QEventLoop, QSettings, QSocketNotifier, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from algorithms.core.errors import InputError
from mlgui import __version__
from mlgui.app.window import Window
from mlgui.session.link import Link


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
    app = QApplication(["mlgui"])
    app.setApplicationName("mlgui")
    app.setApplicationVersion(__version__)
    return app


def has_display() -> bool:
    names = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    return sys.platform != "linux" or any(map(os.getenv, names))


def _unless_about_offscreen(_kind: object, _context: object, message: str) -> None:
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def user_settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "mlgui", "mlgui")


def run_until_closed(app: QApplication, window: Window) -> int:
    """Ctrl+C ends it too, without a question: what is unsaved comes back from the autosave."""
    sys.excepthook = window.faults.excepthook
    # Python sees a signal only when it runs, so the signal writes to a socket that wakes Qt.
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        alarm = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        alarm.activated.connect(lambda: reader.recv(16))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: app.exit(128 + number))
        code = app.exec()
        alarm.setEnabled(False)
        signal.set_wakeup_fd(-1)
    sys.excepthook = sys.__excepthook__
    window.files.keep_unsaved()
    for link in window.findChildren(Link):
        link.close()
    return code


def settle(window: Window, seconds: float = float("inf")) -> bool:
    """Runs the event loop until the picture is final. False if the time ran out first."""
    deadline, calm = monotonic() + seconds, 0
    while calm < 4:  # layouts and queued replies each take a turn of the loop
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
        calm = calm + 1 if window.settled else 0
        if not calm:
            sleep(0.001)  # leaves the core to the worker
        if monotonic() > deadline:
            return False
    return True
