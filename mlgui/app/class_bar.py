"""The classes in the toolbar: which one is drawn, and adding, renaming and removing them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from algorithms.core.wording import shortened
from mlgui.canvas.symbols import class_icon
from mlgui.canvas.tools import ToolState
from mlgui.panels.widgets import Button, literal, row
from mlgui.session.workbench import Workbench
from mlgui.theme import look

MOST_CHIPS = 4  # with more classes, one button opens a list of them


class ClassBar(QWidget):
    rearranged = Signal()  # it may need more room or less, or none

    def __init__(self, bench: Workbench, tool_state: ToolState) -> None:
        super().__init__()
        self.bench, self.tool_state = bench, tool_state
        self.chips = [Button("", partial(self.pick, k)) for k in range(MOST_CHIPS)]
        self.list = Button("", help="The class to draw.")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.list.setMenu(self.menu)
        self.list.setPopupMode(self.list.ToolButtonPopupMode.InstantPopup)
        self.plus = Button("Add a class", self.add, "plus")
        for k, chip in enumerate(self.chips):
            chip.setCheckable(True)
            chip.setToolTip(f"Draw this class ({k + 1}). Right-click, or F2, renames it.")
            chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chip.customContextMenuRequested.connect(lambda _, k=k: self.rename(k))
        for button in (*self.chips, self.list):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._row = row(*self.chips, self.list, self.plus, spacing=2)
        self.setLayout(self._row)
        self._shown: tuple[object, ...] = ()
        for signal in (bench.changed, tool_state.changed, look.changed):
            signal.connect(self.refresh)
        self.refresh()

    @property
    def needed(self) -> bool:
        return self.bench.setup.task == "classify"

    def pick(self, label: int) -> None:
        self._shown = ()
        if label < len(self.bench.points.classes):
            drawing = self.tool_state.tool in ("point", "spray", "relabel")
            self.tool_state.set(label=label, tool=self.tool_state.tool if drawing else "point")

    def add(self) -> None:
        self.bench.edit_points(lambda points: points.with_new_class(), "Add class")
        self.pick(len(self.bench.points.classes) - 1)

    def rename(self, chosen: int | None = None) -> None:
        label, dialog = self.tool_state.label if chosen is None else chosen, QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename class")
        dialog.setLabelText("Name:")
        dialog.setTextValue(self.bench.points.classes[label])
        dialog.textValueSelected.connect(lambda name: self.bench.rename_class(label, name))
        dialog.open()

    def remove(self) -> None:
        self.bench.edit_points(
            lambda points: points.without_class(self.tool_state.label), "Remove class"
        )

    def refresh(self) -> None:
        names = self.bench.points.classes
        self.tool_state.label = min(self.tool_state.label, len(names) - 1)
        if self._shown == (shown := (names, self.tool_state.label, look.theme, self.needed)):
            return
        self._shown = shown
        few = len(names) <= MOST_CHIPS and sum(map(len, names)) <= 24
        for k, chip in enumerate(self.chips):
            chip.setVisible(few and k < len(names))
            if k < len(names):
                self._dress(chip, k, names[k])
                chip.setChecked(k == self.tool_state.label)
        self.list.setVisible(not few)
        self._dress(self.list, self.tool_state.label, names[self.tool_state.label], " ▾")
        self._row.activate()  # now, or the toolbar would fit itself to the old size
        self.rearranged.emit()

    def _fill_menu(self) -> None:
        self.menu.clear()
        for k, name in enumerate(self.bench.points.classes):
            self.menu.addAction(class_icon(k), literal(shortened(name, 60)), partial(self.pick, k))

    def _dress(self, button: Button, label: int, name: str, suffix: str = "") -> None:
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 110)
        button.setText(literal(short) + suffix)
        button.setIcon(class_icon(label))
        button.setAccessibleName(f"Class {name}")
