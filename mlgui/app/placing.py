"""The window's geometry and its docks in the settings, with a checksum: Qt believes any bytes."""

import zlib

from PySide6.QtCore import QByteArray, QSettings

KEYS, CHECKSUM = ("window/geometry", "window/docks"), "window/checksum"


def remember(settings: QSettings, geometry: QByteArray, docks: QByteArray) -> None:
    for key, value in zip(KEYS, (geometry, docks), strict=True):
        settings.setValue(key, value)
    settings.setValue(CHECKSUM, _checksum(geometry, docks))
    settings.sync()


def recall(settings: QSettings | None) -> tuple[QByteArray, QByteArray] | None:
    if settings is None:
        return None
    geometry, docks = map(settings.value, KEYS)
    if isinstance(geometry, QByteArray) and isinstance(docks, QByteArray):
        return (geometry, docks) if settings.value(CHECKSUM) == _checksum(geometry, docks) else None
    return None


def _checksum(geometry: QByteArray, docks: QByteArray) -> str:
    return f"{zlib.crc32((geometry + docks).data()):08x}"
