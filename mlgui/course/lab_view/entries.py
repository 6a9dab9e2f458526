"""Form entries for vectors and matrices."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from algorithms.core.errors import InputError
from algorithms.core.parameters import Parameter
from mlgui.course.labs.vectors import Covariance, Numbers, Square
from mlgui.panels.form import Entry, entry_for
from mlgui.panels.widgets import Text, TextField, column, describe


class CellsEntry(Entry):
    """A field for each number."""

    def __init__(self, name: str, parameter: Numbers) -> None:
        super().__init__(name, parameter)
        grid, square = QGridLayout(), isinstance(parameter, Square)
        grid.setSpacing(4)
        self.fields = [TextField() for _ in range(parameter.count)]
        for k, field in enumerate(self.fields):
            row, place = divmod(k, 2 if square else 3)
            which = f"row {row + 1}, column {place + 1}" if square else f"number {k + 1}"
            describe(field, f"{self.title}, {which}", parameter.help)
            field.setAlignment(Qt.AlignmentFlag.AlignRight)
            field.editingFinished.connect(lambda k=k: self._cell_typed(k))
            grid.addWidget(field, row, place)
        layout = column(Text(self.title), spacing=3)
        layout.addLayout(grid)
        layout.addWidget(self.complaint)
        self.setLayout(layout)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        for field, number in zip(self.fields, np.ravel(value), strict=True):
            if not field.isModified():
                field.setText(f"{number:.6g}")

    def _cell_typed(self, k: int) -> None:
        field = self.fields[k]
        if not field.isModified():
            return
        field.setModified(False)
        cells = np.ravel(self.value).tolist()
        cells[k] = field.text()
        if isinstance(self.parameter, Covariance) and k in (1, 2):
            cells[3 - k] = cells[k]
        try:
            value = self.parameter.clean(self.name, cells)
        except InputError:
            allowed = self.parameter.allowed()
            self.complaint.say(f"{field.text()[:20]!r} will not do: {self.name} must be {allowed}.")
            self.show_value(self.value)
            return
        self.complaint.say("")
        self.show_value(value)
        self.edited.emit(value)


class ListEntry(Entry):
    """One field for however many numbers."""

    def __init__(self, name: str, parameter: Numbers) -> None:
        super().__init__(name, parameter)
        self.field = self.text_field()
        self.setLayout(column(Text(self.title), self.field, self.complaint, spacing=3))

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        if not self.field.isModified():
            self.field.setText(self.parameter.text(value))


def lab_entry(name: str, parameter: Parameter) -> Entry:
    if isinstance(parameter, Numbers):
        return (ListEntry if parameter.fewest else CellsEntry)(name, parameter)
    return entry_for(name, parameter)
