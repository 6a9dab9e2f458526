"""Setting the model by hand: typing its numbers, or picking its centres among the points."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from algorithms.core.errors import InputError
from algorithms.registry import find
from mlgui.canvas.tools import Picking, ToolState
from mlgui.panels.commands import Command, Commands
from mlgui.session.workbench import Workbench

if TYPE_CHECKING:
    from mlgui.app.values_dialog import ValuesDialog
    from mlgui.engine.starting_values import StartingValues


class ValuesEditor(QObject):
    def __init__(
        self, bench: Workbench, tool_state: ToolState, commands: Commands, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._parent, self._bench, self._tool_state = parent, bench, tool_state
        self.dialog: ValuesDialog | None = None
        self._waiting = False
        command = Command(
            "set values",
            "Run",
            "Set the model's values…",
            self.open,
            "V",
            help="Type exact starting values.",
            enabled=lambda: bool(find(bench.setup.algorithm).starts_from),
            apart=True,
        )
        commands.add([command], order=30)
        bench.refused.connect(self._reopen)
        bench.framed.connect(lambda: self.open() if self._waiting else None)

    def open(self) -> "ValuesDialog | None":
        from mlgui.app.values_dialog import ValuesDialog
        from mlgui.engine.starting_values import StartingValues

        bench, frame = self._bench, self._bench.frame
        bench.player.pause()
        # A frame made on the move has no state; pausing asks for one that has.
        self._waiting = (
            frame is None or not bench.client.current or bool(frame.model and not frame.state)
        )
        if frame is None or self._waiting:
            return None
        try:
            values = StartingValues.of(bench.setup, frame)
            dialog = ValuesDialog(bench, values, self._parent)
        except InputError as error:
            bench.said.emit(str(error), True)
            return None
        if self.dialog is not None:
            self.dialog.deleteLater()
        self.dialog = dialog
        dialog.picking.connect(lambda: self._pick_centres(values))
        dialog.open()
        return dialog

    def edit_weight(self, gap: int, before: int, after: int) -> None:
        if dialog := self.open():
            table = next(t for t in dialog.tables if t.block.path == ("weights", gap))
            dialog.edit(table, before, after)

    def edit_shown_weight(self) -> None:
        if self._bench.part is not None:
            self.edit_weight(*self._bench.part.where)

    def _pick_centres(self, values: "StartingValues") -> None:
        from mlgui.app.values_dialog import set_values

        def start(ids: tuple[int, ...]) -> None:
            try:
                set_values(self._bench, values, values.with_centres(ids))
            except InputError as error:
                self._bench.said.emit(str(error), True)

        name, count = values.centres.removesuffix("s"), len(values.fields[values.centres])
        picking = Picking(name, count, start, self._tool_state.tool)
        self._tool_state.set(tool="choose", picking=picking)
        self._bench.said.emit(picking.prompt(0), False)

    def _reopen(self, init: object, why: str) -> None:
        """Only the worker can tell that values are impossible; they come back to be mended."""
        if self.dialog is not None and init is not None and init is self.dialog.sent:
            self.dialog.complaint.say(why)
            self.dialog.open()
