"""Where the window and its docks go: the usual layout, and the one in the settings."""

import zlib
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow

Area = Qt.DockWidgetArea
TITLE_BAR = 40  # pixels, at most, that a window manager adds
PATIENCE_MS = 5000
KEYS, CHECKSUM = ("window/geometry", "window/docks"), "window/checksum"


def arrange(window: QMainWindow, docks: Mapping[str, QDockWidget]) -> None:
    for corner, side in (
        (Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea),
        (Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea),
    ):
        window.setCorner(corner, side)
    width, height = window.width(), window.height()
    data = max(272, 0.32 * height)  # enough to show Standardise
    across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
    for area, names, breadth, lengths in (
        (Area.LeftDockWidgetArea, ("Algorithm", "Data"), 232, (height - 100 - data, data)),
        (
            Area.RightDockWidgetArea,
            ("This step", "Inside"),
            0.245 * width,
            (0.5 * height, 0.4 * height),
        ),
        (
            Area.BottomDockWidgetArea,
            ("Progress", "Points"),
            0.225 * height,
            (0.22 * width, 0.34 * width),
        ),
    ):
        group = [docks[name] for name in names]
        for dock in group:
            dock.setFloating(False)
            window.addDockWidget(area, dock)
            dock.show()
        along, other = (across, down) if area == Area.BottomDockWidgetArea else (down, across)
        window.resizeDocks(group, [round(breadth)] * 2, other)
        window.resizeDocks(group, [round(length) for length in lengths], along)


def stack(
    window: QMainWindow,
    side: Qt.DockWidgetArea,
    docks: Sequence[QDockWidget],
    room: QSize,
    first: int | None = None,
) -> None:
    """In a column. They share its height, but for the `first`'s if that is given."""
    if not docks:
        return
    for dock in docks:
        dock.setFloating(False)
        window.addDockWidget(side, dock)
        dock.show()
    heights = [room.height() // len(docks)] * len(docks)
    if first and len(docks) > 1:
        first = min(first, round(0.55 * room.height()))
        heights = [first] + [(room.height() - first) // (len(docks) - 1)] * (len(docks) - 1)
    window.resizeDocks(list(docks), [room.width()] * len(docks), Qt.Orientation.Horizontal)
    window.resizeDocks(list(docks), heights, Qt.Orientation.Vertical)


class _ResizeWatcher(QObject):
    def __init__(self, window: QMainWindow, size: QSize, act: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._size, self._act = window, size, act
        window.installEventFilter(self)
        QTimer.singleShot(PATIENCE_MS, self, self.deleteLater)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and event.size() == self._size:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self._window, self._act)
        return False


def when_resized(window: QMainWindow, size: QSize, act: Callable[[], None]) -> None:
    """If the window manager has yet to give it this size, and does so soon."""
    if window.size() != size:
        _ResizeWatcher(window, size, act)


def restore(
    window: QMainWindow, docks: Mapping[str, QDockWidget], settings: QSettings | None
) -> None:
    window.resize(1440, 900)
    geometry, layout = _recall(settings) or (None, None)
    if settings is not None and (geometry is None or not window.restoreGeometry(geometry)):
        room = window.screen().availableSize()
        window.resize(window.size().boundedTo(room))
        if room.height() < window.height() + TITLE_BAR:
            window.setWindowState(Qt.WindowState.WindowMaximized)
    arrange(window, docks)
    if layout is not None:
        window.restoreState(layout)


def remember(window: QMainWindow, settings: QSettings) -> None:
    geometry, docks = window.saveGeometry(), window.saveState()
    for key, value in zip(KEYS, (geometry, docks), strict=True):
        settings.setValue(key, value)
    settings.setValue(CHECKSUM, _checksum(geometry, docks))
    settings.sync()


def _recall(settings: QSettings | None) -> tuple[QByteArray, QByteArray] | None:
    if settings is None:
        return None
    geometry, docks = map(settings.value, KEYS)
    if isinstance(geometry, QByteArray) and isinstance(docks, QByteArray):
        return (geometry, docks) if settings.value(CHECKSUM) == _checksum(geometry, docks) else None
    return None


def _checksum(geometry: QByteArray, docks: QByteArray) -> str:
    """Qt would believe any bytes."""
    return f"{zlib.crc32((geometry + docks).data()):08x}"
