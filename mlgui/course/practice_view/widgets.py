"""What the pages of the Practice panel are made of."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from mlgui.course.answers import FORMS, LONGEST, read_number
from mlgui.panels.widgets import ARROW_KEYS, Text, column, describe, keep_keys, row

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

    def freeze(self) -> None:
        for box in self.boxes:
            box.setReadOnly(True)


class Options(QWidget):
    """A choice among sentences, which wrap."""

    prompt = "Choose one."

    def __init__(self, options: Sequence[str]) -> None:
        super().__init__()
        self.boxes = [QRadioButton() for _ in options]
        layout = column()
        for box, option in zip(self.boxes, options, strict=True):
            box.setAccessibleName(option)
            keep_keys(box, Qt.Key.Key_Space, *ARROW_KEYS)
            layout.addLayout(line := row(box, _Caption(option, box)))
            line.setStretch(1, 1)
        self.setLayout(layout)

    def read(self) -> Floats:
        chosen = [float(k) for k, box in enumerate(self.boxes) if box.isChecked()]
        if not chosen:
            raise InputError("Choose one of the answers.")
        return np.array(chosen)

    def freeze(self) -> None:
        for box in self.boxes:
            box.setEnabled(box.isChecked())


class _Caption(Text):
    def __init__(self, text: str, box: QRadioButton) -> None:
        super().__init__(text)
        self._box = box

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._box.click()
        self._box.setFocus()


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


class Scroller(QObject):
    """Keeps something in sight while the page is still being laid out, until the user scrolls."""

    def __init__(self, area: QScrollArea) -> None:
        super().__init__(area)
        self._area = area
        self._wanted: QWidget | None = None
        self._margin: int | None = None
        area.verticalScrollBar().rangeChanged.connect(self._scroll)
        area.verticalScrollBar().actionTriggered.connect(self._let_go)

    def keep_in_sight(self, widget: QWidget, margin: int | None = None) -> None:
        """With no margin, it goes to the top."""
        self._wanted, self._margin = widget, margin
        QTimer.singleShot(0, self, self._scroll)

    def to_top(self) -> None:
        self._let_go()
        self._area.verticalScrollBar().setValue(0)

    def _let_go(self) -> None:
        self._wanted = None

    def _scroll(self) -> None:
        if self._wanted is None or not self._wanted.isVisible():
            return
        if self._margin is None:
            self._area.verticalScrollBar().setValue(self._wanted.y())
        else:
            self._area.ensureWidgetVisible(self._wanted, 0, self._margin)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()
