"""Runs the window: until it is closed, or until its picture is final."""

import signal
import socket
import sys
from time import monotonic, sleep

from PySide6.QtCore import QEventLoop, QSettings, QSocketNotifier
from PySide6.QtWidgets import QApplication

from mlgui.app.window import Window
from mlgui.session.link import ServiceLink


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
    window.deck_files.keep_unsaved()
    window.files.keep_unsaved()
    # A window still on show would lose the focus while Python takes it apart, and crash.
    for widget in app.topLevelWidgets():
        widget.hide()
    for link in window.findChildren(ServiceLink):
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
