"""Opens the Code panel beneath This step, in the place of Inside."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from algorithms.programs.program import Program
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import Layouts
from mlgui.panels.side_view import SideView
from mlgui.session.workbench import Workbench

if TYPE_CHECKING:
    from mlgui.panels.code import CodePanel


class CodeView(SideView):
    width, spares = 600, ("This step",)
    editor_wanted = Signal()

    def __init__(self, bench: Workbench, layouts: Layouts, commands: Commands) -> None:
        super().__init__(layouts)
        self._bench = bench
        command = Command(
            "code",
            "View",
            "Code",
            self._toggle,
            "Ctrl+U",
            help="Show the functions that this step ran.",
            checked=lambda: self.is_open,
            apart=True,
        )
        commands.add([command], order=20)

    @cached_property
    def panel(self) -> "CodePanel":
        from mlgui.panels.code import CodePanel

        panel = CodePanel(self._bench)
        panel.write.clicked.connect(self._edit)
        return panel

    def _toggle(self) -> None:
        if self.is_open:
            self.close()
        elif isinstance(self._bench.setup.algorithm, Program):
            self._edit()
        else:
            self.show()

    def _edit(self) -> None:
        self.close()
        self.editor_wanted.emit()
