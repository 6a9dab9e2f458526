"""The top of the Sweep dialog: which parameters, their values, and how many folds."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from algorithms.core.errors import InputError
from mlgui.document.experiment import form_parameters
from mlgui.engine.studies.fitting import AnyAlgorithm
from mlgui.engine.studies.grid import Grid, read_values, suggested_values, usual_names
from mlgui.engine.studies.validation import FOLDS, USUAL_FOLDS
from mlgui.panels.widgets import Chooser, Text, describe

MOST_VALUES = 12
NOTHING = ""


class GridForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.algorithm: AnyAlgorithm | None = None
        self.names = [NOTHING, NOTHING]  # across, and down
        self.choosers: list[Chooser] = []
        self.fields: list[QLineEdit] = []
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for k, way in enumerate(("Across", "Down")):
            self.choosers.append(Chooser(f"Parameter {way.lower()}", partial(self._put, k)))
            self.choosers[k].setMinimumContentsLength(15)
            self.fields.append(self._field(f"Values {way.lower()}", "Separate them with commas."))
            layout.addWidget(Text(way, wrap=False), k, 0)
            layout.addWidget(self.choosers[k], k, 1)
            layout.addWidget(self.fields[k], k, 2)
        self.folds = self._field(FOLDS.label, FOLDS.help)
        self.folds.setText(str(USUAL_FOLDS))
        self.folds.setFixedWidth(48)
        layout.addWidget(Text(FOLDS.label, wrap=False), 0, 3)
        layout.addWidget(self.folds, 0, 4)
        layout.setColumnStretch(2, 1)

    def follow(self, algorithm: AnyAlgorithm) -> None:
        """Suggests afresh for another algorithm, and otherwise keeps what was typed."""
        known, self.algorithm = self.algorithm, algorithm
        if known is None or known.id != algorithm.id:
            self.names = [*usual_names(algorithm), NOTHING][:2]
            self._suggest(0)
            self._suggest(1)

    def grid(self) -> Grid:
        """The parameter that goes down comes first, so that the cells are in reading order."""
        assert self.algorithm is not None
        grid: dict[str, tuple[Any, ...]] = {}
        for name, field in zip(self.names[::-1], self.fields[::-1], strict=True):
            if name:
                parameter = self.algorithm.parameters()[name]
                grid[name] = read_values(name, parameter, field.text())
                if len(grid[name]) > MOST_VALUES:
                    raise InputError(
                        f"There is room for {MOST_VALUES} values of {parameter.label}. "
                        "Give fewer, or use the command 'mlgui sweep'."
                    )
        return grid

    def fold_count(self) -> int:
        return int(FOLDS.clean("folds", self.folds.text()))

    def _field(self, name: str, help: str) -> QLineEdit:
        field = QLineEdit()
        describe(field, name, help)
        field.editingFinished.connect(lambda: self._typed(field))
        return field

    def _typed(self, field: QLineEdit) -> None:
        if field.isModified():
            field.setModified(False)
            self.edited.emit()

    def _put(self, k: int, name: str) -> None:
        if name == self.names[k]:
            return
        if name == self.names[1 - k]:  # the two change places, values and all
            texts = [field.text() for field in self.fields]
            self.names.reverse()
            for field, text in zip(self.fields, texts[::-1], strict=True):
                field.setText(text)
            self._offer()
        else:
            self.names[k] = name
            self._suggest(k)
        self.edited.emit()

    def _suggest(self, k: int) -> None:
        assert self.algorithm is not None
        text, name = "", self.names[k]
        if name:
            parameter = self.algorithm.parameters()[name]
            values = suggested_values(parameter, self.algorithm.values()[name])
            text = ", ".join(map(parameter.text, values))
        self.fields[k].setText(text)
        self.fields[k].setCursorPosition(0)
        self._offer()

    def _offer(self) -> None:
        assert self.algorithm is not None
        titles = {
            n: f"{p.label} {p.symbol}".strip()
            for n, p in form_parameters(self.algorithm.id).items()
        }
        across, down = self.names
        self.choosers[0].offer(titles, across)
        others = {name: title for name, title in titles.items() if down or name != across}
        self.choosers[1].offer({NOTHING: "Nothing"} | others, down)
        self.fields[1].setEnabled(bool(down))
