"""Tables in which to type the model's numbers."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from algorithms.core.errors import InputError
from algorithms.registry import find
from mlgui.app.number_table import NumberTable
from mlgui.document.experiment import KEEP
from mlgui.engine.starting_values import StartingValues, with_typed
from mlgui.panels.form import check_box
from mlgui.panels.widgets import Button, Chooser, Text, column, row, scrolling
from mlgui.session.workbench import Workbench
from mlgui.theme import look


class ValuesDialog(QDialog):
    picking = Signal()  # the centres are to be clicked instead

    def __init__(self, bench: Workbench, values: StartingValues, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set the model's values")
        self._bench, self._values = bench, values
        self.sent: dict[str, Any] | None = None
        self.tables: list[NumberTable] = []
        self._made: dict[tuple[object, ...], tuple[Text, NumberTable]] = {}
        self._start = ""  # the field that stands in for the others
        self.intro, self.complaint = Text(), Text(style="warning")
        self.starts = Chooser("Start from", self._start_from)
        others = {name: f"Start from the {name}" for name in values.other_starts}
        self.starts.offer({"": "Start from the parameters", **others}, "")
        self.keep = check_box(
            "This is the whole model: do not train it",
            "For an exercise that gives the model and asks what it predicts.",
        )
        self.keep.setChecked(values.prepared.kept is not None)
        self.keep.setEnabled(values.trainable)
        self.keep.clicked.connect(self._show_tables)
        self.pick = Button(
            f"Click points to be the {values.centres}…", self._pick, style="link", help="In order."
        )
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._column = column(None, spacing=4)
        self.page = scrolling(self._column)
        below = row(self.pick, None), self.keep, self.complaint, self.buttons
        self.setLayout(column(self.intro, self.starts, self.page, *below, spacing=9, margin=12))
        self.starts.setVisible(bool(others))
        self.pick.setVisible(bool(values.centres))
        self._show_tables()
        if not self.tables:
            raise InputError("This model has no values to set yet. Step on first.")
        self.tables[0].setCurrentCell(0, 0)
        self.tables[0].setFocus()  # so that the first number can be typed at once
        wide = max(table.wanted_width for table in self.tables)
        tall = sum(table.height() + round(28 * look.scale) for table in self.tables)
        around = round((180 + 36 * (bool(others) + bool(values.centres))) * look.scale)
        wanted = QSize(max(round(400 * look.scale), wide + 50), tall + around)
        room = self.screen().availableSize() - QSize(40, 60)
        self.resize(wanted.boundedTo(QSize(880, 660) * look.scale).boundedTo(room))

    def edit(self, table: NumberTable, row: int, column: int) -> None:
        self.page.ensureWidgetVisible(table)
        table.setFocus()
        table.setCurrentCell(row, column)
        table.edit(table.currentIndex())

    def accept(self) -> None:
        self.buttons.setFocus()  # which commits the cell being typed in
        try:
            init = with_typed(self._fields, [(own.block, own.typed()) for own in self.tables])
        except InputError as error:
            self.complaint.say(str(error))
            return
        super().accept()
        self.sent = init | ({KEEP: True} if self._keeping else {})
        set_values(self._bench, self._values, self.sent)

    @property
    def _keeping(self) -> bool:
        return self.keep.isChecked() and not self.keep.isHidden()

    @property
    def _fields(self) -> Mapping[str, Any]:
        values = self._values
        if self._start:
            return {self._start: values.other_starts[self._start]}
        return {**values.fields, **(values.untrained if self._keeping else {})}

    def _start_from(self, field: str) -> None:
        self._start = field
        self._show_tables()

    def _show_tables(self) -> None:
        """One that comes back has what was typed in it."""
        values, step = self._values, self._bench.player.step
        of_points = "support" in find(self._bench.setup.algorithm).starts_from
        self.keep.setHidden(bool(self._start) or values.standardised or of_points)
        blocks = {block.path: block for block in values.tables(self._fields)}
        for path, block in blocks.items():
            if path not in self._made:
                table = NumberTable(block)
                table.ran_off.connect(lambda way, table=table: self._go_on(table, way))
                self._made[path] = Text(block.title, "heading"), table
                for widget in self._made[path]:
                    self._column.insertWidget(self._column.count() - 1, widget)
        for own, widgets in self._made.items():
            for widget in widgets:
                widget.setVisible(own in blocks)
        self.tables = [self._made[path][1] for path in blocks]
        for pair in pairwise([self.starts, *self.tables, self.pick]):
            self.setTabOrder(*pair)
        if self._keeping:
            use = "The model stays at these."
        elif step and values.prepared.kept is None:
            use = f"Training goes on from these at step {step}."
        else:
            use = "Training starts from these."
        if values.standardised:
            use += " They are in standardised units."
        elif self._bench.setup.standardise:
            use += " They are in your own units, so Standardise will be turned off."
        self.intro.say(f"Type exact values, as decimals or fractions. {use}")

    def _go_on(self, table: NumberTable, way: int) -> None:
        if 0 <= (k := self.tables.index(table) + way) < len(self.tables):
            self.edit(self.tables[k], *((0, 0) if way > 0 else self.tables[k].last))
        elif way > 0:
            self.buttons.button(QDialogButtonBox.StandardButton.Ok).setFocus()

    def _pick(self) -> None:
        self.reject()
        self.picking.emit()


def set_values(bench: Workbench, values: StartingValues, init: Mapping[str, Any]) -> None:
    kept = values.prepared.kept is not None
    if kept or KEEP in init or values.standardised != bench.setup.standardise:
        bench.start_from(init, values.standardised)
    else:
        bench.set_model(init)
