"""Drives the File menu's dialogs."""

from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from tests.support.user import LEFT, Key, Modifier

Answer = QMessageBox.StandardButton


def settings_in(folder):
    return QSettings(str(folder / "mlgui.ini"), QSettings.Format.IniFormat)


def showing(user, kind):
    return next((found for found in user.window.findChildren(kind) if found.isVisible()), None)


def back_to_window(user):
    user.qtbot.waitUntil(lambda: not user.window.files.writer.busy, timeout=60_000)
    user.window.activateWindow()
    user.wait()


def answer(user, button):
    QTest.mouseClick(showing(user, QMessageBox).button(button), LEFT)
    back_to_window(user)


def type_path(user, dialog, path):
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Key.Key_Return)
    back_to_window(user)


def drop(widget, mime):
    """Gives the action that the other program is told was taken."""
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(30, 30), actions, mime, LEFT, Modifier.ShiftModifier)
        QApplication.sendEvent(widget, event)
        if not event.isAccepted():
            return None
    return event.dropAction()
