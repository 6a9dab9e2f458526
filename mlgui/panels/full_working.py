"""Every number of the lines of working that are too long to write out."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QTableView, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.wording import show
from mlgui.panels.widgets import Chooser, column
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter
from mlgui.theme import look

Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()
SYMBOLS = {"eta": "η", "delta": "δ", "Delta": "Δ", "sum": "Σ", "varphi": "φ", "mu": "μ", "top": "ᵀ"}
SYMBOLS |= {"sigma": "σ", "alpha": "α", "lambda": "λ", "pi": "π", "det": "det ", "Phi": "Φ"}
LOWERED = str.maketrans("0123456789nijk", "₀₁₂₃₄₅₆₇₈₉ₙᵢⱼₖ")


def in_plain_text(latex: str) -> str:
    """Near enough for a column's heading."""
    text = re.sub(r"\\tilde\{(\w)\}", "\\1\N{COMBINING TILDE}", latex)
    text = re.sub(r"\\bar\{(\\?\w+)\}", r"mean \1", text)
    text = re.sub(r"\^?\\([A-Za-z]+)", lambda found: SYMBOLS.get(found[1], ""), text)
    text = re.sub(r"_(\{[\dnijk]+\}|[\dnijk])", lambda found: found[1].translate(LOWERED), text)
    return re.sub(r"[{}\\]", "", text).replace("^2", "²")


class NumbersModel(QAbstractTableModel):
    def __init__(self, values: Floats, across: Sequence[str], down: Sequence[str]) -> None:
        super().__init__()
        self.values, self.names = values, (across, down)

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.values)

    def columnCount(self, parent: Index = TOP) -> int:
        return int(self.values.shape[1])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole
        return show(self.values[index.row(), index.column()], 7) if shown else None

    def headerData(self, section: int, way: Qt.Orientation, role: int = 0) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole
        return self.names[way == Qt.Orientation.Vertical][section] if shown else None

    def as_text(self) -> str:
        rows = zip(self.names[1], self.values.tolist(), strict=True)
        lines = [["", *self.names[0]], *([name, *map(repr, row)] for name, row in rows)]
        return "\n".join("\t".join(line) for line in lines)


def tables_of(line: Working, inputs: tuple[str, ...]) -> dict[str, NumbersModel]:
    """The vectors of one length side by side, and each matrix by itself."""

    def names(size: int) -> Sequence[str]:
        if size in (len(inputs), len(inputs) + 1):
            return (*inputs, "constant")[:size]
        return [str(k + 1) for k in range(size)]

    arrays = {in_plain_text(name): np.asarray(value, float) for name, value in line.in_full.items()}
    own, tables = in_plain_text(line.name), {}
    for size in sorted({len(array) for array in arrays.values() if array.ndim == 1}):
        vectors = {name: array for name, array in arrays.items() if array.shape == (size,)}
        values = np.column_stack(list(vectors.values()))
        tables[f"{own}: {'; '.join(vectors)}"] = NumbersModel(values, list(vectors), names(size))
    for name, array in arrays.items():
        if array.ndim == 2:
            tables[f"{own}: {name}"] = NumbersModel(array, names(array.shape[1]), names(len(array)))
    return tables


class FullWorkingDialog(QDialog):
    def __init__(
        self, lines: Sequence[Working], inputs: tuple[str, ...], setter: Typesetter, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("The working in full")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._tables = [(line, *own) for line in lines for own in tables_of(line, inputs).items()]
        self.chooser = Chooser("Which numbers", self._show)
        self.chooser.offer({k: title for k, (_, title, _) in enumerate(self._tables)}, 0)
        self.line, self.table = WorkingView(setter), QTableView()
        self.table.setAccessibleName("The numbers")
        self.table.verticalHeader().setDefaultSectionSize(22)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        copy = buttons.addButton("&Copy the table", QDialogButtonBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(self._shown.as_text()))
        buttons.rejected.connect(self.reject)
        layout = column(self.chooser, self.line, self.table, buttons, margin=12, spacing=9)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.resize((QSize(640, 560) * look.scale).boundedTo(self.screen().availableSize()))
        self._show(0)

    def _show(self, k: int) -> None:
        line, _, self._shown = self._tables[k]
        self.line.show_working([line])
        self.table.setModel(self._shown)
        header = self.table.horizontalHeader()
        for k in range(header.count()):
            header.resizeSection(k, max(header.sectionSizeHint(k), header.defaultSectionSize()))
