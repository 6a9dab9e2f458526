"""Makes the window's shortcuts work on layouts that lack their keys, as Russian and AZERTY do."""

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QWidget

from mlgui.keyboard import latin_key


class LatinShortcuts(QObject):
    """Qt offers each key to the control in focus before it looks for a shortcut. One that is
    passed up to the window is not being typed, and may be taken."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._claimed: tuple[int, QAction] | None = None  # a key, and what its press is to do
        window.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() != QEvent.Type.ShortcutOverride:
            claimed, self._claimed = self._claimed, None
            if event.type() == QEvent.Type.KeyPress and claimed and claimed[0] == event.key():
                claimed[1].trigger()
                return True
        elif self._has_shortcuts(watched) and (action := self._action_for(event)):
            self._claimed = event.key(), action
            event.accept()
            return True
        return False

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        """The press goes to the control in focus, and a list would take it for a search."""
        if old is not None and not old.isWindow():
            old.removeEventFilter(self)
        if new is not None and self._has_shortcuts(new.window()):
            new.installEventFilter(self)
            new.window().installEventFilter(self)

    def _has_shortcuts(self, top: QObject) -> bool:
        afloat = isinstance(top, QDockWidget) and top.isFloating() and top.parent() is self._window
        return afloat or top is self._window

    def _action_for(self, event: QKeyEvent) -> QAction | None:
        if (key := latin_key(event)) == event.key():
            return None
        keys = QKeySequence(QKeyCombination(event.modifiers(), Qt.Key(key)))
        usable = (a for a in self._window.actions() if a.isEnabled() and a.isVisible())
        return next((action for action in usable if keys in action.shortcuts()), None)
