"""The main window: puts the canvas, the panels and the commands together."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSettings
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from algorithms.core.marks import Mark
from mlgui.app import menus
from mlgui.app.appearance import Appearance
from mlgui.app.by_hand import ValuesEditor
from mlgui.app.class_bar import ClassBar
from mlgui.app.deck_files import DeckFiles
from mlgui.app.exports import Exports
from mlgui.app.faults import ErrorReporter
from mlgui.app.filing.desktop import Desktop
from mlgui.app.filing.files import Files
from mlgui.app.focus import Focus
from mlgui.app.help import Help
from mlgui.app.my_code import MyCode
from mlgui.app.solution_view import SolutionView
from mlgui.app.toolbar import Toolbar
from mlgui.canvas.tools import ToolState
from mlgui.course.lab_view.feature import Labs
from mlgui.course.lesson_view.feature import Course
from mlgui.course.practice_view.feature import Practice
from mlgui.course.progress import CourseProgress
from mlgui.course.reference_view.feature import Reference
from mlgui.decks.feature import Decks
from mlgui.document.scene import Scene
from mlgui.engine.worker import Runner, Worker
from mlgui.panels.algorithm import AlgorithmPanel
from mlgui.panels.centre import Centre
from mlgui.panels.code_view import CodeView
from mlgui.panels.commands import Command, Commands
from mlgui.panels.data import DataPanel
from mlgui.panels.dock import Dock
from mlgui.panels.inside.panel import InsidePanel
from mlgui.panels.layouts import Layouts
from mlgui.panels.model_view import ModelView
from mlgui.panels.placing import TITLE_BAR
from mlgui.panels.points import PointsPanel
from mlgui.panels.presenting.mode import PresenterMode
from mlgui.panels.progress import ProgressPanel
from mlgui.panels.simple import SimpleLayout
from mlgui.panels.status import StatusBar
from mlgui.panels.step import StepPanel
from mlgui.panels.view_state import SceneView
from mlgui.session.link import ServiceLink
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench
from mlgui.studies.feature import Studies
from mlgui.theme import look

if TYPE_CHECKING:
    from mlgui.panels.pad import PadDialog

HINT = "Press Space or Play to watch it learn, or click the canvas to add your own points."


class Window(QMainWindow):
    def __init__(
        self, scene: Scene, runner: type[Runner] = Worker, settings: QSettings | None = None
    ) -> None:
        """Without `settings`, nothing is remembered."""
        look.prepare()
        super().__init__()
        self._settings = settings
        self.bench = bench = Workbench(scene, runner, self)
        self.typesetter = Typesetter(runner, self)
        self.tool_state = ToolState(self)

        self.centre = Centre(bench, self.tool_state)
        self.classes = ClassBar(bench, self.tool_state)
        self.status = StatusBar(bench)
        self.algorithm, self.data = AlgorithmPanel(bench), DataPanel(bench)
        self.step, self.inside = StepPanel(bench, self.typesetter), InsidePanel(bench)
        self.progress, self.points = ProgressPanel(bench), PointsPanel(bench, self.tool_state)
        panels = self.algorithm, self.data, self.step, self.inside, self.progress, self.points
        self.docks = {panel.title: Dock(panel) for panel in panels}

        self.pad: PadDialog | None = None
        self.view = view = SceneView(self.centre, self.inside)
        self.layouts = layouts = Layouts(self, self.centre, self.docks)
        self.commands = commands = Commands(self)
        for rows in (
            menus.edit_commands(bench, self.tool_state),
            menus.data_commands(self.classes, self._type_point),
            menus.run_commands(bench),
            menus.view_commands(self.centre, self.docks, layouts),
        ):
            commands.add(rows, order=10)
        quit = Command("quit", "File", "Quit", self.close, "Ctrl+Q", apart=True, anywhere=True)
        commands.add([quit], order=90)

        self.focus = Focus(self, self.centre, commands)
        self.files = Files(self, view, layouts, commands, settings)
        self.desktop = Desktop(self.centre, commands, self.files.open)
        self.by_hand = ValuesEditor(bench, self.tool_state, commands, self)
        self.code = CodeView(bench, layouts, commands)
        self.my_code = MyCode(self.files, layouts, commands)
        self.code.editor_wanted.connect(self.my_code.toggle)
        self.exports = Exports(
            self.centre, self.progress, self.inside, commands, settings, self.files.folder
        )
        self.model = ModelView(bench, self.tool_state, self.typesetter, layouts, commands)
        self.solution = SolutionView(self.exports, layouts, commands, self.typesetter)
        self.studies = Studies(self.centre, layouts, commands, self.exports.offer)
        self.simple = SimpleLayout(self.centre, layouts, commands, settings)
        self.presenter = PresenterMode(self.centre, self._dock_of, layouts, commands)
        self._add_course()
        self.decks = Decks(view, self.presenter, layouts, commands, self.typesetter)
        self.deck_files = DeckFiles(self.decks, self.files, self.exports, commands, settings)
        self.decks.stage.code_waits.connect(lambda source: self.my_code.show_source(source))
        self.decks.entering.connect(self.course.close)
        self.decks.entering.connect(self.practice.close)
        self.course.lesson_started.connect(lambda: self.decks.set_mode("away"))
        self.appearance = Appearance(self.centre, self.presenter, commands, settings)
        self.help, self.faults = Help(bench, commands, self), ErrorReporter(bench, settings, self)
        self.toolbar = Toolbar(commands, self.classes)

        self.setContentsMargins(6, 0, 6, 0)
        self.setStatusBar(self.status)
        self.addToolBar(self.toolbar)
        self.status.addPermanentWidget(self.exports.job)
        self.centre.hovered.connect(self.status.point_at)
        self.step.code.clicked.connect(commands["code"].trigger)
        self.algorithm.set_values.clicked.connect(lambda: self.by_hand.open())
        self.data.pad_wanted.connect(self._open_pad)
        self.inside.unit_shown.connect(self._show_unit)
        self.inside.edge_edited.connect(self.by_hand.edit_weight)
        self.step.change.clicked.connect(self.by_hand.edit_shown_weight)
        self.centre.model_line.model.clicked.connect(commands["model"].trigger)
        self.centre.model_line.solution.clicked.connect(commands["solution"].trigger)
        layouts.changed.connect(self._on_layout)
        for signal in (bench.changed, bench.selected, self.tool_state.changed):
            signal.connect(self._on_change)
        layouts.restore(settings)
        self.simple.restore()
        look.finish()
        self._on_change()
        self.centre.canvas.setFocus()

    @property
    def settled(self) -> bool:
        """Whether the picture is final: nothing is being trained, typeset or moved."""
        animated = any(pane.canvas.transition.running for pane in self.centre.panes)
        return (
            self.bench.player.settled
            and self.typesetter.idle
            and self.studies.judge.idle
            and not animated
        )

    def show_hint(self) -> None:
        self.centre.pane.say(HINT, seconds=0)
        self.bench.player.moved.connect(self._drop_hint)

    def closeEvent(self, event: QCloseEvent) -> None:
        exporting = self.exports.job.running
        if not (self.deck_files.may_close() and self.files.may_close(exporting)):
            event.ignore()
            return
        if self.appearance.presenting:
            self.appearance.toggle_presenting()
        self.layouts.remember(self._settings)
        self.bench.close()
        for link in self.findChildren(ServiceLink):
            link.close()

    def _add_course(self) -> None:
        bench, settings, shared = self.bench, self._settings, (self.layouts, self.commands)
        path = None if settings is None else Path(settings.fileName()).with_name("progress.json")
        progress = CourseProgress(path, lambda warning: bench.said.emit(warning, True))
        bench.closing.connect(lambda: progress.sync())
        self.labs = Labs(*shared, self.status, self.typesetter, progress, self.exports.offer)
        self.practice = Practice(self.centre, *shared, self.typesetter, progress)
        self.course = Course(self.view, *shared, self.labs, self.typesetter, progress)
        self.course.questions_chosen.connect(self.practice.open)
        self.reference = Reference(bench, self.commands, self.typesetter, self)
        self.step.working.clicked.connect(self.reference.explain)
        self.practice.lesson_chosen.connect(self.course.start_named)
        self.course.exercise_chosen.connect(self.my_code.start_exercise)
        self.course.lesson_started.connect(self.my_code.forget_case)
        self.my_code.exercise_passed.connect(progress.pass_exercise)
        self.course.lesson_started.connect(self.practice.close)  # pages refer to what it covers
        self.course.lesson_started.connect(lambda: self.simple.set_on(False))

    def _dock_of(self, title: str) -> Dock:
        return self.docks.get(title) or self.model.dock

    def _type_point(self) -> None:
        self.layouts.reveal(self.points.title)
        self.points.type_point()

    def _open_pad(self) -> None:
        from mlgui.panels.pad import PadDialog

        if self.pad is None:
            self.pad = PadDialog(self.bench, self.tool_state, self)
            self.pad.addActions(self.commands.menu("Run").actions())
            # Low and to the right, so that the canvas and Play stay in sight.
            size, right = self.pad.sizeHint(), self.centre.geometry().right()
            corner = QPoint(right - size.width(), self.height() - size.height() - TITLE_BAR)
            self.pad.move(self.mapToGlobal(corner))
        self.pad.show()
        self.pad.raise_()

    def _show_unit(self, marks: tuple[Mark, ...]) -> None:
        for pane in self.centre.panes:
            pane.show_stand_in(marks if pane is self.centre.pane else ())

    def _on_layout(self) -> None:
        self.commands.canvas_on_show = on_show = self.layouts.canvas_on_show
        self.classes.setEnabled(on_show)
        self.status.follow_canvas(on_show)
        self.commands.refresh()

    def _drop_hint(self) -> None:
        self.bench.player.moved.disconnect(self._drop_hint)
        self.centre.pane.clear_message()

    def _on_change(self) -> None:
        if self.bench.player.held:
            self.commands.refresh_now_and_then()
        else:
            self.commands.refresh()
