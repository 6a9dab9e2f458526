"""Slows a view's refreshing to what can be read while frames come fast."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from mlgui.session.player import Player


class Throttle(QObject):
    def __init__(
        self, refresh: Callable[[], None], player: Player, interval: int, parent: QObject
    ) -> None:
        """Views that differ in `interval`, in milliseconds, seldom share a frame."""
        super().__init__(parent)
        self._player = player
        self._later = QTimer(self, singleShot=True, interval=interval)
        self._later.timeout.connect(refresh)
        self._refresh = refresh

    def ask(self) -> None:
        """At once, unless frames are coming fast."""
        if not self._player.throttle_panels:
            self._later.stop()
            self._refresh()
        elif not self._later.isActive():
            self._later.start()
