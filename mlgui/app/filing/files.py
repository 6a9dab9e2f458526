"""The File menu, and which file the work on the bench belongs to."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSettings, QTimer, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.errors import InputError
from algorithms.core.wording import count
from mlgui.app.filing.dialogs import (
    ask_about_conflict,
    ask_to_quit,
    ask_to_save,
    choose_to_open,
    choose_to_save,
)
from mlgui.app.filing.document import CHANGED_ELSEWHERE, Document, Origin, is_work
from mlgui.app.filing.importer import Importer
from mlgui.app.filing.recent import Recent
from mlgui.app.filing.recovery import LATER, Recovery, UnsavedWork
from mlgui.app.filing.replaced import TITLE, Replaced
from mlgui.app.filing.writer import SceneWriter
from mlgui.code.files import is_code
from mlgui.decks import is_deck
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import Layouts
from mlgui.panels.view_state import SceneView
from mlgui.scenes import SUFFIX, is_scene

Act = Callable[[], object]
ORDER = 20


class Files(QObject):
    code_given = Signal(object)  # the path of a Python file to open
    deck_given = Signal(object)
    scene_opened = Signal(object)  # or recovered

    def __init__(
        self,
        window: QWidget,
        view: SceneView,
        layouts: Layouts,
        commands: Commands,
        settings: QSettings | None,
    ) -> None:
        super().__init__(window)
        self.window, self.centre, self.bench = window, view.centre, view.centre.bench
        self._view, self._layouts, self._commands = view, layouts, commands
        self.document = Document(self.bench.scene)
        # Undo may go back past an Open, and must then bring back the earlier file's name too.
        self._homes = WeakKeyDictionary({self.bench.scene: self.document})
        self._scene = self.bench.scene  # the user's own, as of the last edit
        self._replacing: SavedScene | None = None  # the work that the edit under way replaces
        self.leaving = self._orphaned = self._unkept = False
        self._after_saving: Act | None = None
        self.writer = SceneWriter(self.bench, self)
        self.writer.idle.connect(self._on_idle)
        self.importer = Importer(self.centre, self)
        self.importer.file_given.connect(self.open)
        self.importer.scene_read.connect(self._on_scene)
        self.importer.table_read.connect(self._on_table)
        self.recovery: Recovery | None = None
        self._slots = None if settings is None else Path(settings.fileName()).with_name("recovery")
        self._add_commands(settings)
        self.bench.replacing.connect(self._on_replacing)
        self.bench.edited.connect(self._on_edit)
        self.bench.rerunning.connect(self._on_rerun)
        self.bench.drafted.connect(self._refresh)
        self.bench.closing.connect(self._close)
        window.setAcceptDrops(True)
        window.installEventFilter(self)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return isinstance(event, QDropEvent) and self.importer.takes(event)

    @property
    def modified(self) -> bool:
        return self._drawn_on or self.bench.draft not in (None, self.document.safe_draft)

    @property
    def _drawn_on(self) -> bool:
        scene = self.bench.own.scene
        return scene is not self.document.safe and (is_work(scene) or bool(self.document.origin))

    # Opening.

    def new(self, inputs: int | None = None) -> None:
        """Unless told, with the two columns that the canvas shows whole."""
        setup = self.bench.own.scene.experiments[0].setup
        width = 2 if inputs is None else inputs + (setup.task == "regress")
        scene = Scene((Experiment(Setup.of(Points.of(np.empty((0, width))), setup.algorithm)),))
        self.unless_unsaved(lambda: self.show(SavedScene(scene), Document(scene), "New"), True)

    def choose_file(self) -> None:
        self.importer.expect(choose_to_open(self.window, self.folder(), self.open))

    def open(self, path: Path) -> None:
        """A scene, code, or data of any kind."""
        path = path.absolute()
        if is_code(path):
            self.code_given.emit(path)
        elif is_deck(path.name):
            self.deck_given.emit(path)
        elif is_scene(path):
            self.unless_unsaved(lambda: self.importer.read_scene(path))
        else:
            self.importer.preview(path)

    def opened(self, saved: SavedScene, path: Path, as_scene: bool) -> None:
        path = path.absolute()
        document = Document(saved.scene, source=path)
        if as_scene:
            document = Document(saved.scene, Origin(path, saved.digest), safe_draft=saved.draft)
        self.show(saved, document, "Open")
        self.recent.add(path)

    def _on_scene(self, saved: SavedScene, path: Path | None, edited_since: bool) -> None:
        show = partial(self.show, saved, Document(None), "Recover")
        if path is not None:
            show = partial(self.opened, saved, path, as_scene=True)
        self.unless_unsaved(show) if edited_since else show()

    def _on_table(self, saved: SavedScene, path: Path | None) -> None:
        if path is not None:
            self.unless_unsaved(lambda: self.opened(saved, path, as_scene=False), True)
            return
        own = self._own()  # a paste asks no question, so what it replaces is kept
        lost = self._drawn_on and is_work(own.scene)
        self.show(saved, Document(None), "Paste")
        if lost:
            self._keep(own, *saved.notes)

    def show(self, saved: SavedScene, document: Document, label: str) -> None:
        self.bench.unstash()
        self._scene = saved.scene
        self._homes[saved.scene] = self.document = document
        self.bench.keep_fitted = False
        if saved.scene is self.bench.scene:  # the window was made with it
            self.bench.player.jump(saved.step)
        else:
            self.bench.open(saved.scene, label, saved.step)
        if document.origin or label == "Recover":
            self.scene_opened.emit(saved)
        self._view.restore(saved.view_state)
        self._refresh()
        self.centre.tell(*saved.notes)

    def find_unsaved(self, restore: bool) -> None:
        """At launch: brings back what a crash left, or says that it can be."""
        if self._slots is None or not any(self._slots.glob(f"*{SUFFIX}")):
            return
        self._orphaned = bool(self._autosave(self._slots).orphans())
        self._commands.refresh()
        if self._orphaned and restore:
            self._recover()
        elif self._orphaned:
            waiting = "Unsaved work from last time is waiting under File ▸ Recover unsaved work."
            self.centre.tell(self.centre.pane.banner.text(), waiting)

    def _recover(self) -> None:
        assert self.recovery is not None
        try:
            work = self.recovery.claim()
        except InputError as error:
            self.centre.warn(str(error))
            work = None
        self._orphaned = bool(self.recovery.orphans())
        self._commands.refresh()
        if work is not None:
            self.show(work[0], Document(None, work[1]), "Recover")
            more = "There is more under File ▸ Recover unsaved work." * self._orphaned
            self.centre.tell(
                "Your unsaved work from last time has been recovered.", *work[0].notes, more
            )

    def _recover_replaced(self, path: Path) -> None:
        self.unless_unsaved(lambda: self.importer.read_scene(path, untitled=True))

    # Saving.

    def save(self, then: Act | None = None) -> None:
        if self.document.path is None:
            self.save_as(then)
        else:
            self.save_to(self.document.path, then, overwrite=False)

    def save_as(self, then: Act | None = None) -> None:
        suggested = self.document.path or self.folder() / (Path(self.document.name).stem + SUFFIX)
        choose_to_save(self.window, suggested, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Act | None = None, overwrite: bool = True) -> None:
        path, document, saved = path.absolute(), self.document, self._own()

        def written(problem: str) -> None:
            if problem:
                self.centre.warn(f"Not saved. {problem}")
                if problem == CHANGED_ELSEWHERE and document is self.document:
                    answers = partial(self.save_as, then), partial(self.save_to, path, then)
                    ask_about_conflict(self.window, path.name, *answers)
                return
            document.safe, document.safe_draft = saved.scene, saved.draft
            if saved.scene is self._scene:
                document.edited_presenting = document.edited_otherwise = False
            self.recent.add(path)
            self._refresh()
            self.centre.tell(f"Saved {'your own work as ' * self.bench.stashed}{path.name}.")
            if then is not None:
                self.unless_unsaved(then)  # there may have been another edit meanwhile

        self.writer.save(partial(document.write, path, overwrite), saved, written)

    def unless_unsaved(self, then: Act, keeps_code: bool = False) -> None:
        """Goes on only once the work is saved or kept, or the user has let it go."""
        document = self.document
        meddled = document.edited_presenting and document.origin is not None
        if not (self._drawn_on if keeps_code else self.modified):
            then()
        elif self.writer.busy:
            self._after_saving = then
        elif meddled and not document.edited_otherwise and self._layouts.presenting:
            self._keep(self._own())  # a class should not have to wait on a question
            then()
        else:
            what = f"the changes to “{document.name}”" if document.path else "this work as a scene"
            what += ", with your code," * (self.bench.draft is not None)
            question = (
                f"Save {what} first?" + " They include what you did while presenting." * meddled
            )
            ask_to_save(self.window, question, lambda: self.save(then), then, usual=not meddled)

    def may_close(self, exporting: bool) -> bool:
        """If not, the questions are asked, and their answers may close the window."""
        losses = "An export is still being made, and would be lost. " * exporting
        losses += "Some replaced work could not be kept; only Undo brings it back." * self._unkept
        asks = self.modified and self._slots is not None
        if self.leaving or not (losses or asks):
            return True
        leave = partial(QTimer.singleShot, 0, self, self.leave)
        finish = partial(self.unless_unsaved, leave) if asks else leave
        ask_to_quit(self.window, losses.strip(), finish) if losses else finish()
        return False

    def leave(self) -> None:
        """Closes the window with no question."""
        self.leaving = True
        self.window.close()

    def keep_unsaved(self) -> None:
        """The app is ending with no question asked: the last edits go to the autosave."""
        if self.recovery is not None:
            self.recovery.leave_behind()
        self.writer.close()

    def _close(self) -> None:
        if self.recovery is not None:
            self.recovery.close()
        self.writer.close()

    def _autosave(self, folder: Path) -> Recovery:
        if self.recovery is None:
            self.recovery = recovery = Recovery(folder, self._unsaved, self.writer, self)
            recovery.trouble.connect(self.centre.notice.say)
            self.bench.player.moved.connect(lambda: recovery.touch(LATER))
        return self.recovery

    def _on_idle(self) -> None:
        then, self._after_saving = self._after_saving, None
        if then is not None:
            self.unless_unsaved(then)

    def _own(self) -> SavedScene:
        own = self.bench.own
        return SavedScene(own.scene, own.step, self._view.state(), draft=self.bench.draft)

    def _unsaved(self) -> UnsavedWork | None:
        # What was done while presenting comes back untitled, so Save cannot put it in the file.
        origin = None if self.document.edited_presenting else self.document.origin
        return (self._own(), origin) if self.modified else None

    def folder(self) -> Path:
        """Where a file dialog starts."""
        known = self.document.path or self.document.source or next(iter(self.recent.paths), None)
        return known.parent if known else Path.home()

    def _on_replacing(self) -> None:
        if not self.bench.stashed and is_work(self._scene):
            self._replacing = self._own()

    def _on_rerun(self, scene: Scene) -> None:
        self._homes[scene] = self.document
        if self.bench.scene is self.document.safe:
            self.document.safe = scene

    def _on_edit(self) -> None:
        before, scene, old = self._scene, self.bench.own.scene, self.document
        replaced, self._replacing, self._scene = self._replacing, None, scene
        if scene not in self._homes:
            # A preset never inherits a file, or Save would write it over that file's points.
            fresh = scene.recipe is not None and scene.recipe != before.recipe
            self._homes[scene] = document = Document(None) if fresh else old
            presenting = self._layouts.presenting
            document.edited_presenting |= presenting
            document.edited_otherwise |= not presenting
        self.document = self._homes[scene]
        still_in_its_file = before is old.safe and self.document is not old
        if replaced is not None and scene is not before and not still_in_its_file:
            self._keep(replaced)
        self._refresh()

    def _keep(self, saved: SavedScene, *notes: str) -> None:
        def kept(problem: str) -> None:
            if problem:
                self._unkept = True
                self.centre.warn(
                    f"What this replaced could not be kept, but Undo has it. {problem}"
                )

        if self._slots is not None:
            self.centre.tell(*notes, f"What this replaced is kept under File ▸ {TITLE}.")
            self.writer.do(partial(self.replaced.keep, saved), kept)

    def _refresh(self) -> None:
        document, modified = self.document, self.modified
        name = document.name.replace("[*]", "[*][*]")  # Qt puts the modified mark at a lone [*]
        shown = modified or document.path or document.source
        self.window.setWindowModified(False)
        self.window.setWindowTitle(f"{name}[*] – mlgui" if shown else "mlgui")
        self.window.setWindowModified(modified)
        if self._slots is not None and (modified or self.recovery is not None):
            self._autosave(self._slots).touch()

    def _add_commands(self, settings: QSettings | None) -> None:
        commands = self._commands
        commands.add(
            [
                Command("new", "File", "New", self.new, "Ctrl+N"),
                *(
                    Command(f"new {p}", "File/New with", count(p, "input"), partial(self.new, p))
                    for p in (1, 2, 3)
                ),
                Command("open", "File", "Open…", self.choose_file, "Ctrl+O"),
            ],
            ORDER,
        )
        self.recent = Recent(commands.menu("File/Open recent", ORDER), settings, self.open)
        commands.add(
            [
                Command(
                    "recover",
                    "File",
                    "Recover unsaved work",
                    lambda: self.unless_unsaved(self._recover),
                    enabled=lambda: self._orphaned,
                )
            ],
            ORDER,
        )
        folder = self._slots and self._slots / "replaced"
        self.replaced = Replaced(
            folder, commands.menu(f"File/{TITLE}", ORDER), self._recover_replaced
        )
        commands.add(
            [
                Command("save", "File", "Save", self.save, "Ctrl+S", apart=True),
                Command("save as", "File", "Save as…", self.save_as, "Ctrl+Shift+S"),
                Command("paste", "Edit", "Paste data…", self.importer.paste, "Ctrl+V", apart=True),
            ],
            ORDER,
        )
