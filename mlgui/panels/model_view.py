"""Opens the Model panel beneath This step, in the place of Inside."""

from functools import cached_property
from typing import TYPE_CHECKING

from mlgui.canvas.tools import ToolState
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import Layouts
from mlgui.panels.side_view import SideView
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench

if TYPE_CHECKING:
    from mlgui.panels.model import ModelPanel


class ModelView(SideView):
    width, spares = 420, ("This step",)

    def __init__(
        self,
        bench: Workbench,
        tool_state: ToolState,
        typesetter: Typesetter,
        layouts: Layouts,
        commands: Commands,
    ) -> None:
        super().__init__(layouts)
        self._for_panel = bench, tool_state, typesetter
        command = Command(
            "model",
            "View",
            "Model",
            lambda: self.close() if self.is_open else self.show(),
            "Ctrl+Shift+M",
            help="Show the model's equation and numbers, and predict at any place.",
            checked=lambda: self.is_open,
        )
        commands.add([command], order=20)

    @cached_property
    def panel(self) -> "ModelPanel":
        from mlgui.panels.model import ModelPanel

        return ModelPanel(*self._for_panel)
