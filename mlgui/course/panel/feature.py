"""Attaches the course to the window. Nothing is read or built until it is first opened."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog

from algorithms.core.errors import InputError
from mlgui.app.commands import Command
from mlgui.panels.dock import Dock
from mlgui.theme import look

if TYPE_CHECKING:
    from mlgui.app.window import Window
    from mlgui.course.lessons.lesson import Lesson
    from mlgui.course.panel.panel import CoursePanel

LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
WIDTH = 350


class Course(QObject):
    """The panel takes the place of the docks on the left: a page brings its own controls."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.is_open = False
        self.dialog: QFileDialog | None = None
        self._displaced: dict[Dock, int] = {}  # with their heights
        self._displaced_width = 0
        self._away = False  # while a lab chosen in the panel is open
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
                ),
                Command("open lesson", "Learn", "Open a lesson file…", self._ask_for_file),
            ]
        )
        window.toolbar.add(window.commands["course"])
        window.labs.changed.connect(self._on_labs)

    @cached_property
    def panel(self) -> "CoursePanel":
        from mlgui.course.panel.panel import CoursePanel
        from mlgui.course.panel.tutor import Tutor

        return CoursePanel(Tutor(self.window))

    @cached_property
    def dock(self) -> Dock:
        dock = Dock(self.panel)
        self.window.addDockWidget(LEFT, dock)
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
            self._make_room()
            dock.show()
            self._widen()
        self.window.commands.refresh()

    def close(self) -> None:
        if not self.is_open:
            return
        self.is_open = False
        self.panel.tutor.leave()
        with self.window.labs.aside():
            self._give_room_back()
        self.window.commands.refresh()

    def _give_room_back(self) -> None:
        self.dock.hide()
        docks, heights = list(self._displaced), list(self._displaced.values())
        self._displaced = {}
        for dock in docks:
            dock.show()
        if docks:
            widths = [self._displaced_width] * len(docks)
            self.window.resizeDocks(docks, widths, Qt.Orientation.Horizontal)
            self.window.resizeDocks(docks, heights, Qt.Orientation.Vertical)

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
        elif self.dock.isHidden():  # as presenter mode leaves it
            self.dock.show()
            self._widen()
        else:
            self.close()

    def _on_labs(self) -> None:
        if self.window.labs.lab is None:
            if self._away:
                self.open()
            elif self.is_open and self._make_room():
                self._widen()

    def _make_room(self) -> bool:
        if not self._on_the_left(self.dock):
            return False
        docks = [d for d in self.window.docks.values() if self._on_the_left(d) and not d.isHidden()]
        for dock in docks:
            self._displaced[dock], self._displaced_width = dock.height(), dock.width()
        for dock in docks:
            dock.hide()
        return bool(docks)

    def _widen(self) -> None:
        self.window.resizeDocks([self.dock], [round(WIDTH * look.scale)], Qt.Orientation.Horizontal)

    def _on_the_left(self, dock: Dock) -> bool:
        return self.window.dockWidgetArea(dock) == LEFT and not dock.isFloating()

    def _ask_for_file(self) -> None:
        if self.dialog is None:
            self.dialog = QFileDialog(self.window, "Open a lesson file", "", "Lessons (*.toml)")
            self.dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
            self.dialog.fileSelected.connect(self.open_file)
        self.dialog.open()
