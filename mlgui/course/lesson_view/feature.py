"""Attaches the course to the window. No lesson is read until it is first opened."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog

from algorithms.core.errors import InputError
from mlgui.course.lab_view.feature import Labs
from mlgui.course.progress import CourseProgress
from mlgui.panels.commands import Command, Commands
from mlgui.panels.dock import Dock
from mlgui.panels.layouts import Layouts, SidePanel
from mlgui.panels.view_state import SceneView
from mlgui.session.typesetter import Typesetter

if TYPE_CHECKING:
    from mlgui.course.derivations.derivation import Derivation
    from mlgui.course.lesson_view.panel import CoursePanel
    from mlgui.course.lessons.lesson import Lesson

WIDTH, DERIVATION_WIDTH = 350, 600


class Course(QObject):
    """The panel takes the place of the docks on the left: a page brings its own controls."""

    lesson_started = Signal()
    exercise_chosen = Signal(str)
    questions_chosen = Signal(str)  # their topic

    def __init__(
        self,
        view: SceneView,
        layouts: Layouts,
        commands: Commands,
        labs: Labs,
        typesetter: Typesetter,
        progress: CourseProgress,
    ) -> None:
        super().__init__(layouts)
        self._view, self._layouts, self._commands = view, layouts, commands
        self._labs, self._typesetter, self.progress = labs, typesetter, progress
        self.is_open = False
        self.dialog: QFileDialog | None = None
        self._away = False  # making way for a lab
        self._presented: SidePanel | None = None  # held only until presenting ends
        about = "Lessons and labs, topic by topic."
        rows = [
            Command(
                "course",
                "Learn",
                "Course",
                self._toggle,
                "Ctrl+L",
                "school-outline",
                about,
                checked=lambda: self.is_open,
                apart=True,
                featured=True,
            ),
            Command("open lesson", "Learn", "Open a lesson file…", self._ask_for_file),
            Command(
                "next page",
                "Learn",
                "Next page",
                lambda: self.panel.page.turn(1),
                "Ctrl+PgDown",
                enabled=lambda: self._in_lesson() and not self.panel.derivation.active,
            ),
            Command(
                "previous page",
                "Learn",
                "Previous page",
                lambda: self.panel.page.turn(-1),
                "Ctrl+PgUp",
                enabled=lambda: self._in_lesson() and self.panel.runner.number > 0,
            ),
        ]
        commands.add((row._replace(anywhere=True) for row in rows), order=30)
        labs.changed.connect(self._on_labs)
        layouts.changed.connect(self._on_layout)

    @cached_property
    def panel(self) -> "CoursePanel":
        from mlgui.course.lesson_view.panel import CoursePanel
        from mlgui.course.lesson_view.runner import LessonRunner

        runner = LessonRunner(self._view, self._labs, self.progress)
        runner.turned.connect(self._commands.refresh)
        runner.started.connect(self.lesson_started)
        panel = CoursePanel(runner, self._typesetter)
        panel.contents.exercise_chosen.connect(lambda _: self.close())  # the editor needs the room
        panel.contents.exercise_chosen.connect(self.exercise_chosen)
        panel.contents.lab_chosen.connect(self.visit_lab)
        panel.contents.derivation_chosen.connect(self.derive_named)
        runner.turned.connect(self._fit)
        panel.contents.questions_chosen.connect(self.questions_chosen)
        return panel

    @cached_property
    def dock(self) -> Dock:
        dock = Dock(self.panel, discreet=False)
        dock.closed.connect(self.close)
        return dock

    @cached_property
    def _layout(self) -> SidePanel:
        left = Qt.DockWidgetArea.LeftDockWidgetArea
        return SidePanel(left, self.dock, WIDTH, beside_any_centre=True, when="windowed")

    @cached_property
    def _wide_layout(self) -> SidePanel:
        """A derivation has long lines, and This step would give them away."""
        return replace(self._layout, width=DERIVATION_WIDTH, hides=("This step", "Inside"))

    def open(self) -> bool:
        """False if the lessons cannot be read."""
        if self.is_open:
            return True
        try:
            layout = self._layout
        except InputError as error:
            self._view.centre.bench.said.emit(str(error), True)
            return False
        self.is_open, self._away = True, False
        self._layouts.hold(layout)
        self._present(self._layouts.presenting)
        self._commands.refresh()
        return True

    def close(self) -> None:
        if not self.is_open:
            return
        self.is_open = False
        self.panel.runner.leave()
        self._present(False)
        self._layouts.release(self._layout, self._wide_layout)
        self._layouts.focus_centre()
        self._commands.refresh()

    def start(self, lesson: "Lesson", page: int | None = None) -> None:
        if self.open():
            self.panel.runner.start(lesson, page)

    def start_named(self, lesson: str) -> None:
        from mlgui.course.lessons.reading import find_lesson

        self.start(find_lesson(lesson))

    def derive(self, derivation: "Derivation") -> None:
        if self.open():
            self._hold(self._wide_layout)
            self.panel.derivation.start(derivation)

    def derive_named(self, derivation: str) -> None:
        from mlgui.course.derivations.reading import find_derivation

        self.derive(find_derivation(derivation))

    def open_file(self, path: str) -> None:
        from mlgui.course.derivations.reading import is_derivation, read_derivation
        from mlgui.course.lessons.reading import read_lesson

        try:
            if is_derivation(Path(path)):
                self.derive(read_derivation(Path(path)))
            else:
                self.start(read_lesson(Path(path)))
        except InputError as error:
            if self.open():
                self.panel.complaint.say(str(error))

    def visit_lab(self, id: str) -> None:
        """A lab with all its controls needs the whole window, so the panel waits for it."""
        self.close()
        self._labs.resume(id)
        self._away = True

    def _fit(self) -> None:
        if self.is_open and not self.panel.derivation.active:
            self._hold(self._layout)

    def _hold(self, layout: SidePanel) -> None:
        if not self._layouts.holds(layout):
            focus = self.panel.focusWidget()
            other = self._wide_layout if layout is self._layout else self._layout
            self._layouts.exchange(other, layout)
            if focus is not None and focus.isVisible() and not self._in_lesson():
                focus.setFocus()

    def _toggle(self) -> None:
        if not self.is_open:
            if self.open():
                self.panel.contents.lead()
        elif self._layouts.presenting and (self._in_lesson() or self._presented is None):
            self._present(self._presented is None)
        else:
            self.close()

    def _present(self, shown: bool) -> None:
        """In large type there is room beside the scene for a page or for the step, not both."""
        old, self._presented = self._presented, None
        if old is not None:
            self._layouts.release(old)
        if shown:
            hides = ("This step",) * self._in_lesson()
            self._presented = replace(self._layout, hides=hides, when="presenting")
            self._layouts.hold(self._presented)

    def _on_layout(self) -> None:
        if not self._layouts.presenting:
            self._present(False)

    def _in_lesson(self) -> bool:
        return self.is_open and self.panel.runner.lesson is not None

    def _on_labs(self) -> None:
        if self._away and self._labs.lab is None:
            self.open()

    def _ask_for_file(self) -> None:
        if self.dialog is None:
            self.dialog = QFileDialog(
                self._view.centre.window(), "Open a lesson file", "", "Lessons (*.toml)"
            )
            self.dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
            self.dialog.fileSelected.connect(self.open_file)
        self.dialog.open()
