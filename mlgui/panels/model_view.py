"""Opens the Model panel beneath This step, in the place of Inside."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from mlgui.canvas.tools import ToolState
from mlgui.panels.commands import Command, Commands
from mlgui.panels.dock import Dock
from mlgui.panels.layouts import Layouts, SidePanel
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench

if TYPE_CHECKING:
    from mlgui.panels.model import ModelPanel

WIDTH = 420


class ModelView(QObject):
    def __init__(
        self,
        bench: Workbench,
        tool_state: ToolState,
        typesetter: Typesetter,
        layouts: Layouts,
        commands: Commands,
    ) -> None:
        super().__init__(layouts)
        self._for_panel, self._layouts = (bench, tool_state, typesetter), layouts
        command = Command(
            "model",
            "View",
            "Model",
            self._toggle,
            "Ctrl+Shift+M",
            help="Show the model's equation and numbers, and predict at any place.",
            checked=lambda: layouts.holds_panel("Model"),
        )
        commands.add([command], order=20)

    @cached_property
    def panel(self) -> "ModelPanel":
        from mlgui.panels.model import ModelPanel

        return ModelPanel(*self._for_panel)

    @cached_property
    def dock(self) -> Dock:
        dock = Dock(self.panel, discreet=False)
        dock.closed.connect(lambda: self._layouts.release(self._layout))
        return dock

    @cached_property
    def _layout(self) -> SidePanel:
        right = Qt.DockWidgetArea.RightDockWidgetArea
        return SidePanel(right, self.dock, WIDTH, spares=("This step",))

    def _toggle(self) -> None:
        layouts, layout = self._layouts, self._layout
        layouts.release(layout) if layouts.holds(layout) else layouts.hold(layout)
