"""Attaches the course to the window. Nothing is read or built until it is first opened."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog

from algorithms.core.errors import InputError
from mlgui.app.commands import Command

if TYPE_CHECKING:
    from mlgui.app.window import Window
    from mlgui.course.lessons.lesson import Lesson
    from mlgui.course.panel.panel import CoursePanel
    from mlgui.course.progress import CourseProgress
    from mlgui.panels.stand_in import StandIn

WIDTH = 350


class Course(QObject):
    """The panel takes the place of the docks on the left: a page brings its own controls."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.is_open = False
        self.dialog: QFileDialog | None = None
        self._away = False  # making way for a lab
        about = "Lessons and labs, topic by topic."
        window.commands.add(
            [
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
                ),
                Command("open lesson", "Learn", "Open a lesson file…", self._ask_for_file),
                Command(
                    "next page",
                    "Learn",
                    "Next page",
                    lambda: self.panel.page.turn(1),
                    "Ctrl+PgDown",
                    enabled=self._in_lesson,
                ),
                Command(
                    "previous page",
                    "Learn",
                    "Previous page",
                    lambda: self.panel.page.turn(-1),
                    "Ctrl+PgUp",
                    enabled=lambda: self._in_lesson() and self.panel.tutor.number > 0,
                ),
            ]
        )
        window.toolbar.add(window.commands["course"])
        window.labs.changed.connect(self._on_labs)

    @cached_property
    def progress(self) -> "CourseProgress":
        from mlgui.course.progress import CourseProgress

        settings, bench = self.window.settings, self.window.bench
        path = None if settings is None else Path(settings.fileName()).with_name("progress.json")
        progress = CourseProgress(path, lambda warning: bench.said.emit(warning, True))
        self.window.closing.connect(lambda: progress.sync())
        return progress

    @cached_property
    def panel(self) -> "CoursePanel":
        from mlgui.course.panel.panel import CoursePanel
        from mlgui.course.panel.tutor import Tutor

        tutor = Tutor(self.window)
        tutor.turned.connect(self.window.commands.refresh)
        return CoursePanel(tutor)

    @cached_property
    def dock(self) -> "StandIn":
        from mlgui.panels.stand_in import StandIn

        dock = StandIn(self.panel, self.window, Qt.DockWidgetArea.LeftDockWidgetArea, WIDTH)
        dock.closed.connect(self.close)
        return dock

    def open(self) -> None:
        if self.is_open:
            return
        try:
            dock = self.dock
        except InputError as error:
            self.window.bench.said.emit(str(error), True)
            return
        self.is_open = True
        self._away = False
        with self.window.labs.aside():
            dock.stand_in(self.window.docks.values())
        self.window.commands.refresh()

    def close(self) -> None:
        if not self.is_open:
            return
        self.is_open = False
        self.panel.tutor.leave()
        with self.window.labs.aside():
            self.dock.stand_down()
        self.panel.tutor.focus_scene()
        self.window.commands.refresh()

    def start(self, lesson: "Lesson", page: int | None = None) -> None:
        self.open()
        if self.is_open:
            self.panel.tutor.start(lesson, page)

    def open_file(self, path: str) -> None:
        from mlgui.course.lessons.reading import read_lesson

        try:
            self.start(read_lesson(Path(path)))
        except InputError as error:
            self.open()
            if self.is_open:
                self.panel.complaint.say(str(error))

    def visit_lab(self, id: str) -> None:
        """A lab with all its controls needs the whole window, so the panel waits for it."""
        self.close()
        self.window.labs.resume(id)
        self._away = True

    def _toggle(self) -> None:
        if not self.is_open:
            self.open()
            if self.is_open:
                self.panel.contents.lead()
        elif self.window.appearance.presenting and self._in_lesson():
            self._present_page(self.dock.isHidden())
        elif self.dock.isHidden():  # as presenter mode leaves it
            self.dock.stand_in(self.window.docks.values())
        else:
            self.close()

    def _present_page(self, shown: bool) -> None:
        """In large type there is room beside the scene for the page or for the step, not both."""
        with self.window.labs.aside():
            self.window.docks["This step"].setVisible(
                not shown and not self.window.practice.is_open
            )
            self.dock.stand_in(self.window.docks.values()) if shown else self.dock.hide()

    def _in_lesson(self) -> bool:
        return self.is_open and self.panel.tutor.lesson is not None

    def _on_labs(self) -> None:
        if self._away and self.window.labs.lab is None:
            self.open()

    def _ask_for_file(self) -> None:
        if self.dialog is None:
            self.dialog = QFileDialog(self.window, "Open a lesson file", "", "Lessons (*.toml)")
            self.dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
            self.dialog.fileSelected.connect(self.open_file)
        self.dialog.open()
