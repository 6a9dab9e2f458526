"""Attaches My code to the window, and keeps its text in step with its file."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, QTimer, Signal
from PySide6.QtWidgets import QFileDialog

from algorithms.core.errors import InputError
from algorithms.programs.program import Program
from algorithms.programs.source import Source
from mlgui.app.filing.dialogs import ask_about_conflict, ask_to_save, chooser
from mlgui.app.filing.files import Files
from mlgui.code.files import read_source
from mlgui.document.saved import Draft, SavedScene
from mlgui.files import write_whole
from mlgui.locate import resource
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import Layouts
from mlgui.panels.side_view import SideView

if TYPE_CHECKING:
    from mlgui.code.panel import MyCodePanel

Act = Callable[[], object]
SETTLE_MS = 150  # an editor may take several writes to save a file


class MyCode(SideView):
    width = 560
    exercise_passed = Signal(str)

    def __init__(self, files: Files, layouts: Layouts, commands: Commands) -> None:
        super().__init__(layouts)
        self._files, self._commands = files, commands
        self.bench, self._centre = files.bench, files.centre
        self.path: Path | None = None
        self.dialog: QFileDialog | None = None
        self._kept: str | None = None  # the text that can be had again: the file's, or a starter
        self._on_disk = ""  # as last seen
        self._watcher = QFileSystemWatcher(self)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._on_disk_change)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged):
            signal.connect(lambda _: self._settle.start())
        self._focus = 0
        self.bench.changed.connect(self._on_focus)
        files.code_given.connect(self.open)
        files.scene_opened.connect(self._on_scene)
        about = "Write your own algorithm, and watch it train."
        rows = [
            Command(
                "my code",
                "View",
                "My code",
                self.toggle,
                "Ctrl+Shift+U",
                help=about,
                checked=lambda: self.is_open,
            ),
            Command("new code", "File/New with", "My own algorithm", self.new, apart=True),
        ]
        commands.add(rows, order=21)

    @cached_property
    def panel(self) -> "MyCodePanel":
        from mlgui.code.panel import MyCodePanel

        panel = MyCodePanel(self.bench)
        panel.open_button.clicked.connect(self._choose_file)
        panel.save_button.clicked.connect(lambda: self.save())
        panel.editor.save_asked.connect(self.save)
        panel.editor.textChanged.connect(self._on_text)
        panel.reload.clicked.connect(self._reload)
        panel.exercise_passed.connect(self.exercise_passed)
        return panel

    def toggle(self) -> None:
        if self.is_open:
            self.close()
        else:
            self._reveal() if self.is_made else self.new()

    def forget_case(self) -> None:
        if self.is_made:
            self.panel.forget_case()

    def new(self) -> None:
        example = resource("exercises", "example.txt").read_text("utf-8")
        self._unless_unsaved(lambda: self._load(Source("mine.py", example)))

    def start_exercise(self, id: str) -> None:
        """One that is already in the editor is carried on with."""
        from mlgui.document.exercises import exercises

        if self.is_made and self.panel.exercise.id == id:
            self._reveal()
            return
        exercise = exercises()[id]
        source = Source(f"my_{id.replace('-', '_')}.py", exercise.file(exercise.starter, False))
        self._unless_unsaved(lambda: self._load(source))

    def show_source(self, source: Source) -> None:
        """To be read. It waits for Run."""
        self._unless_unsaved(lambda: self._load(source))

    def open(self, path: Path, run: bool = True) -> None:
        def read() -> None:
            try:
                self._load(read_source(path), path)
            except InputError as error:
                self._centre.warn(str(error))
                return
            self._files.recent.add(path)
            if run:
                self.panel.run()

        self._unless_unsaved(read)

    def save(self, then: Act | None = None) -> None:
        """And run, as when any other editor saves it."""
        if self.path is None:
            self._save_as(then)
        elif self._read() not in (None, self._kept, self.panel.editor.text):
            answers = partial(self._save_as, then), partial(self._write, self.path, then)
            ask_about_conflict(self._centre.window(), self.path.name, *answers)
        else:
            self._write(self.path, then)

    def _reveal(self) -> None:
        self._layouts.show_canvas()
        self.show()
        self._commands.refresh()

    def _load(self, source: Source, path: Path | None = None, unsaved: bool = False) -> None:
        self._reveal()
        self.panel.load(source)
        self._watch(path, source.text)
        self._kept = None if unsaved else self.panel.editor.text
        self._on_text()

    def _watch(self, path: Path | None, text: str) -> None:
        """The folder too, since many editors save by putting a new file in the old one's place."""
        self.path, self._on_disk = path, text
        if watched := [*self._watcher.files(), *self._watcher.directories()]:
            self._watcher.removePaths(watched)
        if path is not None:
            self._watcher.addPaths([str(path), str(path.parent)])
        self.panel.reload.hide()

    def _unless_unsaved(self, then: Act) -> None:
        if self.bench.draft is None:
            then()
        else:
            question = f"Save the code in “{self.panel.name}” first?"
            ask_to_save(self._centre.window(), question, lambda: self.save(then), then, usual=True)

    def _on_text(self) -> None:
        name, text = self.panel.source[:2]
        unsaved = text != self._kept
        self.panel.file_name.say(name + " (not saved)" * unsaved)
        self.bench.set_draft(Draft(name, text) if unsaved else None)

    def _on_scene(self, saved: SavedScene) -> None:
        """Its code is only shown. It has no file, so nothing on the disk can make it run."""
        if saved.draft is not None:
            self._load(Source(*saved.draft), unsaved=True)
        elif saved.scene.programs:
            self._load(saved.scene.programs[0].source)

    def _on_focus(self) -> None:
        """A scene may hold two files, and each has to be read before it can be run."""
        moved, self._focus = self._focus != self.bench.focus, self.bench.focus
        id = self.bench.setup.algorithm
        another = moved and self.is_made and str(id) != self.panel.name
        if another and isinstance(id, Program) and not id.allowed:
            self._unless_unsaved(partial(self._load, id.source))

    # The file.

    def _read(self) -> str | None:
        with suppress(InputError):
            return read_source(self.path).text if self.path else None
        return None

    def _on_disk_change(self) -> None:
        if (text := self._read()) is None:
            return
        if str(self.path) not in self._watcher.files():
            self._watcher.addPath(str(self.path))
        if text != self._on_disk:
            self._on_disk = text
            edited_here = self.bench.draft is not None and text != self.panel.editor.text
            self.panel.reload.show() if edited_here else self._reload()

    def _reload(self) -> None:
        if (text := self._read()) is not None:
            self.panel.editor.replace_text(text)
            self._kept = self.panel.editor.text
            self._watch(self.path, text)
            self._on_text()
            in_lesson = self.bench.stashed and not self.panel.in_case
            if (self.is_open or self.bench.scene.programs) and not in_lesson:
                self.panel.run()

    def _ask(self, title: str, then: Callable[[Path], object]) -> QFileDialog:
        folder = self.path.parent if self.path else self._files.folder()
        self.dialog = chooser(self._centre.window(), title, folder, then)
        self.dialog.setNameFilter("Python (*.py)")
        return self.dialog

    def _choose_file(self) -> None:
        dialog = self._ask("Open your code", self.open)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def _save_as(self, then: Act | None) -> None:
        dialog = self._ask("Save your code", lambda path: self._write(path, then))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(".py")
        dialog.selectFile(self.panel.name)
        dialog.open()

    def _write(self, path: Path, then: Act | None) -> None:
        text, path = self.panel.editor.text, path.absolute()
        try:
            write_whole(path, text)
        except InputError as error:
            self._centre.warn(f"Not saved. {error}")
            return
        waiting = any(not program.allowed for program in self.bench.scene.programs)
        self.panel.name, self.panel.folder, self._kept = path.name, str(path.parent), text
        self._watch(path, text)
        self._on_text()
        self._files.recent.add(path)
        if then is not None:
            then()
        elif not waiting:  # code that came in a scene waits for Run itself
            self.panel.run()
