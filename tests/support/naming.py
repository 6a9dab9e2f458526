"""Finds controls that a screen reader could not announce."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QWidget


def unnamed(root):
    return [
        widget
        for widget in root.findChildren(QWidget)
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if not (widget.accessibleName() or widget.focusProxy())
        if not (isinstance(widget, QAbstractButton) and widget.text())
    ]
