"""The base of a feature whose panel opens on the right, and is made when first wanted."""

from functools import cached_property

from PySide6.QtCore import QObject, Qt

from mlgui.panels.dock import Dock, Panel
from mlgui.panels.layouts import Layouts, SidePanel


class SideView(QObject):
    width: int
    spares: tuple[str, ...] = ()  # the docks on that side that stay

    def __init__(self, layouts: Layouts) -> None:
        super().__init__(layouts)
        self._layouts = layouts

    @cached_property
    def panel(self) -> Panel:
        raise NotImplementedError

    @cached_property
    def dock(self) -> Dock:
        dock = Dock(self.panel, discreet=False)
        dock.closed.connect(self.close)
        return dock

    @cached_property
    def _layout(self) -> SidePanel:
        return SidePanel(Qt.DockWidgetArea.RightDockWidgetArea, self.dock, self.width, self.spares)

    @property
    def is_made(self) -> bool:
        return "panel" in vars(self)

    @property
    def is_open(self) -> bool:
        return self.is_made and self._layouts.holds(self._layout)

    def show(self) -> None:
        self._layouts.hold(self._layout)

    def close(self) -> None:
        if self.is_open:
            self._layouts.release(self._layout)
