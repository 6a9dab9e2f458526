"""Run ▸ Judge the model. The panel is on show whenever the workbench has a way of judging."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from mlgui.document.judging import Judging
from mlgui.export.figure import Figure
from mlgui.panels.commands import Command, Commands
from mlgui.panels.dock import Dock
from mlgui.panels.layouts import Layouts, SidePanel
from mlgui.session.workbench import Workbench

if TYPE_CHECKING:
    from mlgui.studies.judge.panel import JudgePanel

WIDTH = 400


class Judge(QObject):
    def __init__(
        self,
        bench: Workbench,
        layouts: Layouts,
        commands: Commands,
        offer_export: Callable[..., None],
    ) -> None:
        super().__init__(layouts)
        self._bench, self._layouts, self._commands = bench, layouts, commands
        self._offer_export = offer_export
        self.panel: JudgePanel | None = None
        self._layout: SidePanel | None = None
        self._last = Judging()
        command = Command(
            "judge",
            "Run",
            "Judge the model",
            self._toggle,
            "Ctrl+J",
            help="Precision and recall, ROC, calibration, a learning curve and cross-validation.",
            checked=lambda: bench.judging is not None,
            apart=True,
        )
        commands.add([command], order=39)
        # Queued, so that a lesson which turns from one judged page to another moves no dock.
        bench.judging_changed.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        """Whether the panel has nothing left to fit."""
        return self.panel is None or (self.panel.comparison.idle and self.panel.learning.idle)

    def _toggle(self) -> None:
        self._bench.set_judging(None if self._bench.judging else self._last)

    def _follow(self) -> None:
        judging = self._bench.judging
        if judging is not None:
            self._last = Judging(judging.view, judging.positive)
            self._layout = self._layout or self._build()
        if self._layout is None or self.panel is None:
            return
        if self._layouts.holds(self._layout) != (judging is not None):
            self._layouts.hold(self._layout) if judging else self._layouts.release(self._layout)
            self._commands.refresh()
        self.panel.stale() if judging else self.panel.refresh()

    def _build(self) -> SidePanel:
        from mlgui.studies.judge.panel import JudgePanel

        panel = self.panel = JudgePanel(self._bench)
        dock = Dock(panel, discreet=False)
        dock.closed.connect(lambda: self._bench.set_judging(None))
        self._offer_export(panel, "judge", lambda: Figure.of(panel.area.widget() or panel))
        for page in (panel.classifier, panel.comparison, panel.learning):
            self._offer_export(page.viewer, "curve")
        return SidePanel(Qt.DockWidgetArea.RightDockWidgetArea, dock, WIDTH)
