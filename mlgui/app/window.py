"""The main window: puts the canvas, the panels and the commands together."""

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from mlgui.app import menus, placing
from mlgui.app.appearance import Appearance
from mlgui.app.by_hand import ByHand
from mlgui.app.centre import Centre
from mlgui.app.class_bar import ClassBar
from mlgui.app.commands import Command, Commands
from mlgui.app.exports import Exports
from mlgui.app.faults import Faults
from mlgui.app.filing.files import Files
from mlgui.app.focus import Focus
from mlgui.app.help import Help
from mlgui.app.status import Status
from mlgui.app.studies import Studies
from mlgui.app.toolbar import Toolbar
from mlgui.canvas.tools import Pen
from mlgui.course.lab_view.host import Labs
from mlgui.course.panel.feature import Course
from mlgui.course.practice.feature import Practice
from mlgui.document.scene import Scene
from mlgui.engine.worker import Runner, Worker
from mlgui.panels.algorithm import AlgorithmPanel
from mlgui.panels.data import DataPanel
from mlgui.panels.dock import Dock
from mlgui.panels.inside.panel import InsidePanel
from mlgui.panels.points import PointsPanel
from mlgui.panels.progress import ProgressPanel
from mlgui.panels.step import StepPanel
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench
from mlgui.theme import look

HINT = "Press Space or Play to watch it learn, or click the canvas to add your own points."


class Window(QMainWindow):
    closing = Signal()

    def __init__(
        self, scene: Scene, runner: type[Runner] = Worker, settings: QSettings | None = None
    ) -> None:
        """Without `settings`, nothing is remembered."""
        look.prepare()
        super().__init__()
        self.settings = settings
        self.bench = bench = Workbench(scene, runner, self)
        self.typesetter = Typesetter(runner, self)
        self.pen = Pen(self)

        self.centre = Centre(bench, self.pen)
        self.classes = ClassBar(bench, self.pen)
        self.status = Status(bench)
        self.algorithm, self.data = AlgorithmPanel(bench), DataPanel(bench)
        self.step, self.inside = StepPanel(bench, self.typesetter), InsidePanel(bench)
        self.progress, self.points = ProgressPanel(bench), PointsPanel(bench, self.pen)
        panels = self.algorithm, self.data, self.step, self.inside, self.progress, self.points
        self.docks = {panel.title: Dock(panel) for panel in panels}

        self.commands = Commands(self)
        for table in (
            menus.edit_commands,
            menus.data_commands,
            menus.run_commands,
            menus.view_commands,
        ):
            self.commands.add(table(self))
        self.focus = Focus(self)
        self.files = Files(self)
        self.by_hand = ByHand(self)
        self.exports = Exports(self)
        self.toolbar = Toolbar(self.commands, self.classes)
        self.labs = Labs(self)
        self.studies = Studies(self)
        self.practice = Practice(self)
        self.course = Course(self)
        self.commands.add([Command("quit", "File", "Quit", self.close, "Ctrl+Q", apart=True)])
        self.appearance, self.help, self.faults = Appearance(self), Help(self), Faults(self)

        self.setContentsMargins(6, 0, 6, 0)
        self.setCentralWidget(self.centre)
        self.setStatusBar(self.status)
        self.addToolBar(self.toolbar)
        self.centre.hovered.connect(self.status.point_at)
        for signal in (bench.changed, bench.selected, self.pen.changed):
            signal.connect(self._on_change)
        placing.restore(self, self.docks, settings)
        look.finish()
        self._on_change()
        self.centre.canvas.setFocus()

    @property
    def settled(self) -> bool:
        """Whether the picture is final: nothing is being trained, typeset or moved."""
        gliding = any(pane.canvas.glide.running for pane in self.centre.panes)
        return self.bench.player.settled and self.typesetter.idle and not gliding

    def show_hint(self) -> None:
        self.centre.pane.say(HINT, seconds=0)
        self.bench.player.moved.connect(self._drop_hint)

    def type_point(self) -> None:
        self.docks["Points"].show()
        self.docks["Points"].raise_()
        self.points.type_point()

    def arrange_docks(self) -> None:
        placing.arrange(self, self.docks)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_close():
            event.ignore()
            return
        if self.appearance.presenting:
            self.appearance.toggle_presenting()
        self.course.close()  # so that the layout remembered is the usual one
        self.practice.close()
        self.studies.give_room_back()
        if self.settings is not None:
            placing.remember(self, self.settings)
        self.closing.emit()
        self.bench.close()
        self.typesetter.link.close()

    def _drop_hint(self) -> None:
        self.bench.player.moved.disconnect(self._drop_hint)
        self.centre.pane.hush()

    def _on_change(self) -> None:
        if self.bench.player.held:
            self.commands.refresh_now_and_then()
        else:
            self.commands.refresh()
