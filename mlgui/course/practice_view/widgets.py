"""What both pages of the Practice panel are made of."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from mlgui.course.practice.answers import FORMS, LONGEST, read_number
from mlgui.panels.widgets import describe, keep_keys

ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


class NumberBoxes(QWidget):
    """A box for each entry of a number, a vector (in a row) or a matrix."""

    def __init__(self, name: str, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.boxes: list[QLineEdit] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        size, across = int(np.prod(shape)), shape[-1] if shape else 1
        for k in range(size):
            box = QLineEdit()
            box.setMaxLength(LONGEST)
            box.setMinimumWidth(36)
            describe(box, f"{name}, entry {k + 1} of {size}" if size > 1 else name, FORMS)
            grid.addWidget(box, *divmod(k, across))
            self.boxes.append(box)

    def read(self) -> Floats:
        """Raises InputError, with the focus on the box at fault."""
        values = []
        for box in self.boxes:
            try:
                values.append(read_number(box.text()))
            except InputError:
                box.setFocus()
                box.selectAll()
                raise
        return np.array(values)


class PracticePage(QWidget):
    """Has one main button, which Enter presses."""

    def __init__(self, act: Callable[[], object]) -> None:
        super().__init__()
        self.main = QPushButton()
        self.main.clicked.connect(lambda: act())
        keep_keys(self.main, Qt.Key.Key_Space)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            event.ignore()
        elif self.main.isVisible() and not event.isAutoRepeat():
            self.main.click()


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()
