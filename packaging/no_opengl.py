"""Stands in for Qt's OpenGL modules: 10 MB that pyqtgraph imports and mlgui never draws with."""

from PySide6 import QtWidgets


class QOpenGLWidget(QtWidgets.QWidget):
    """pyqtgraph derives classes from this as it loads."""

    def __init__(self) -> None:
        raise RuntimeError("The frozen app has no OpenGL. See packaging/mlgui.spec.")
