"""Opens the Code panel beneath This step, in the place of Inside."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from algorithms.programs.program import Program
from mlgui.panels.commands import Command, Commands
from mlgui.panels.dock import Dock
from mlgui.panels.layouts import Layouts, SidePanel
from mlgui.session.workbench import Workbench

if TYPE_CHECKING:
    from mlgui.panels.code import CodePanel

WIDTH = 600


class CodeView(QObject):
    editor_wanted = Signal()

    def __init__(self, bench: Workbench, layouts: Layouts, commands: Commands) -> None:
        super().__init__(layouts)
        self._bench, self._layouts = bench, layouts
        command = Command(
            "code",
            "View",
            "Code",
            self._toggle,
            "Ctrl+U",
            help="Show the functions that this step ran.",
            checked=lambda: self._is_open,
            apart=True,
        )
        commands.add([command], order=20)

    @cached_property
    def panel(self) -> "CodePanel":
        from mlgui.panels.code import CodePanel

        panel = CodePanel(self._bench)
        panel.write.clicked.connect(self._edit)
        return panel

    @cached_property
    def dock(self) -> Dock:
        dock = Dock(self.panel, discreet=False)
        dock.closed.connect(lambda: self._layouts.release(self._layout))
        return dock

    @cached_property
    def _layout(self) -> SidePanel:
        right = Qt.DockWidgetArea.RightDockWidgetArea
        return SidePanel(right, self.dock, WIDTH, spares=("This step",))

    @property
    def _is_open(self) -> bool:
        return self._layouts.holds_panel("Code")

    def _toggle(self) -> None:
        if self._is_open:
            self._layouts.release(self._layout)
        elif isinstance(self._bench.setup.algorithm, Program):
            self._edit()
        else:
            self._layouts.hold(self._layout)

    def _edit(self) -> None:
        self._layouts.release(self._layout)
        self.editor_wanted.emit()
