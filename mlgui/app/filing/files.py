"""The File menu, and which file the work on the bench belongs to."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QDropEvent

from algorithms.core.errors import InputError
from mlgui.app.commands import Command
from mlgui.app.filing.document import CHANGED_ELSEWHERE, Document, Origin, is_work
from mlgui.app.filing.recent import Recent
from mlgui.app.filing.replaced import TITLE, Replaced
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.saved import Saved
from mlgui.document.scene import Scene
from mlgui.scenes import SUFFIX, is_scene

if TYPE_CHECKING:
    from mlgui.app.filing.incoming import Incoming
    from mlgui.app.filing.recovery import Recovery, Work
    from mlgui.app.filing.scribe import Scribe
    from mlgui.app.window import Window

Act = Callable[[], object]


class Files(QObject):
    """Reading, writing and autosaving are each loaded when first needed."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.bench = window, window.bench
        self.document = Document(self.bench.scene)
        # Undo may go back past an Open, and must then bring back the earlier file's name too.
        self._homes = WeakKeyDictionary({self.bench.scene: self.document})
        self._scene = self.bench.scene  # the user's own, as of the last edit
        self._replacing: Saved | None = None  # the work that the edit under way replaces
        self._leaving = self._orphaned = self._unkept = False
        self._after_saving: Act | None = None
        self._scribe: Scribe | None = None
        self.recovery: Recovery | None = None
        kept = window.settings
        self._slots = None if kept is None else Path(kept.fileName()).with_name("recovery")
        self._add_commands()
        self.bench.replacing.connect(self._on_replacing)
        self.bench.edited.connect(self._on_edit)
        window.closing.connect(self._close)
        window.setAcceptDrops(True)
        window.installEventFilter(self)
        self._refresh()

    @cached_property
    def incoming(self) -> "Incoming":
        from mlgui.app.filing.incoming import Incoming

        return Incoming(self)

    @property
    def scribe(self) -> "Scribe":
        if self._scribe is None:
            from mlgui.app.filing.scribe import Scribe

            self._scribe = Scribe(self.bench, self)
            self._scribe.idle.connect(self._on_idle)
        return self._scribe

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return isinstance(event, QDropEvent) and self.incoming.takes(event)

    @property
    def modified(self) -> bool:
        scene = self.bench.loan.own.scene
        return scene is not self.document.safe and (is_work(scene) or bool(self.document.origin))

    def warn(self, problem: str) -> None:
        self.window.centre.pane.say(problem, warning=True, seconds=20)

    def tell(self, *sentences: str) -> None:
        if text := " ".join(filter(None, sentences)):
            self.window.centre.pane.say(text, seconds=max(6, len(text) / 15))

    # Opening.

    def new(self) -> None:
        setup = self.bench.loan.own.scene.experiments[0].setup
        scene = Scene((Experiment(Setup.of(Points(), setup.algorithm)),))
        self.unless_unsaved(lambda: self.show(Saved(scene), Document(scene), "New"))

    def choose_file(self) -> None:
        from mlgui.app.filing.dialogs import choose_to_open

        self.incoming.expect(choose_to_open(self.window, self.folder(), self.open))

    def paste(self) -> None:
        self.incoming.paste()

    def open(self, path: Path) -> None:
        """A scene, or data of any kind."""
        path = path.absolute()
        if is_scene(path):
            self.unless_unsaved(lambda: self.incoming.read_scene(path))
        else:
            self.incoming.preview(path)

    def opened(self, saved: Saved, path: Path, as_scene: bool) -> None:
        path = path.absolute()
        document = Document(saved.scene, source=path)
        if as_scene:
            document = Document(saved.scene, Origin(path, saved.digest))
        self.show(saved, document, "Open")
        self.recent.add(path)

    def pasted(self, saved: Saved) -> None:
        """No question has been asked, so what it replaces is kept."""
        own = self._own()
        lost = self.modified and is_work(own.scene)
        self.show(saved, Document(None), "Paste")
        if lost:
            self._keep(own, *saved.notes)

    def show(self, saved: Saved, document: Document, label: str) -> None:
        from mlgui.app.filing.outlook import show_outlook

        self.bench.loan.end()
        self._scene = saved.scene
        self._homes[saved.scene] = self.document = document
        self.bench.keep_fitted = False
        if saved.scene is self.bench.scene:  # the window was made with it
            self.bench.player.jump(saved.step)
        else:
            self.bench.open(saved.scene, label, saved.step)
        show_outlook(self.window, saved.outlook)
        self._refresh()
        self.tell(*saved.notes)

    def find_unsaved(self, restore: bool) -> None:
        """At launch: brings back what a crash left, or says that it can be."""
        if self._slots is None or not any(self._slots.glob(f"*{SUFFIX}")):
            return
        self._orphaned = bool(self._autosave(self._slots).orphans())
        self.window.commands.refresh()
        if self._orphaned and restore:
            self._recover()
        elif self._orphaned:
            waiting = "Unsaved work from last time is waiting under File ▸ Recover unsaved work."
            self.tell(self.window.centre.pane.banner.text(), waiting)

    def _recover(self) -> None:
        assert self.recovery is not None
        try:
            work = self.recovery.claim()
        except InputError as error:
            self.warn(str(error))
            work = None
        self._orphaned = bool(self.recovery.orphans())
        self.window.commands.refresh()
        if work is not None:
            self.show(work[0], Document(None, work[1]), "Recover")
            more = "There is more under File ▸ Recover unsaved work." * self._orphaned
            self.tell("Your unsaved work from last time has been recovered.", *work[0].notes, more)

    def _recover_replaced(self, path: Path) -> None:
        self.unless_unsaved(lambda: self.incoming.read_scene(path, untitled=True))

    # Saving.

    def save(self, then: Act | None = None) -> None:
        if self.document.path is None:
            self.save_as(then)
        else:
            self.save_to(self.document.path, then, overwrite=False)

    def save_as(self, then: Act | None = None) -> None:
        from mlgui.app.filing.dialogs import choose_to_save

        suggested = self.document.path or self.folder() / (Path(self.document.name).stem + SUFFIX)
        choose_to_save(self.window, suggested, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Act | None = None, overwrite: bool = True) -> None:
        path, document, saved = path.absolute(), self.document, self._own()

        def written(problem: str) -> None:
            if problem:
                self.warn(f"Not saved. {problem}")
                if problem == CHANGED_ELSEWHERE and document is self.document:
                    from mlgui.app.filing.dialogs import ask_about_conflict

                    answers = partial(self.save_as, then), partial(self.save_to, path, then)
                    ask_about_conflict(self.window, path.name, *answers)
                return
            document.safe = saved.scene
            if saved.scene is self._scene:
                document.edited_presenting = document.edited_otherwise = False
            self.recent.add(path)
            self._refresh()
            self.tell(f"Saved {'your own work as ' * self.bench.loan.active}{path.name}.")
            if then is not None:
                self.unless_unsaved(then)  # there may have been another edit meanwhile

        self.scribe.save(partial(document.write, path, overwrite), saved, written)

    def unless_unsaved(self, then: Act) -> None:
        """Goes on only once the work is saved or kept, or the user has let it go."""
        document = self.document
        meddled = document.edited_presenting and document.origin is not None
        if not self.modified:
            then()
        elif self.scribe.busy:
            self._after_saving = then
        elif meddled and not document.edited_otherwise and self.window.appearance.presenting:
            self._keep(self._own())  # a class should not have to wait on a question
            then()
        else:
            from mlgui.app.filing.dialogs import ask_to_save

            what = f"the changes to “{document.name}”" if document.path else "this work as a scene"
            question = (
                f"Save {what} first?" + " They include what you did while presenting." * meddled
            )
            ask_to_save(self.window, question, lambda: self.save(then), then, usual=not meddled)

    def may_close(self) -> bool:
        """If not, the questions are asked, and their answers may close the window."""
        from mlgui.app.filing.dialogs import ask_to_quit

        losses = "An export is still being made, and would be lost. " * self.window.exports.running
        losses += "Some replaced work could not be kept; only Undo brings it back." * self._unkept
        asks = self.modified and self.window.settings is not None
        if self._leaving or not (losses or asks):
            return True
        leave = partial(QTimer.singleShot, 0, self, self.leave)
        finish = partial(self.unless_unsaved, leave) if asks else leave
        ask_to_quit(self.window, losses.strip(), finish) if losses else finish()
        return False

    def leave(self) -> None:
        """Closes the window with no question."""
        self._leaving = True
        self.window.close()

    def keep_unsaved(self) -> None:
        """The app is ending with no question asked: the last edits go to the autosave."""
        if self.recovery is not None:
            self.recovery.leave_behind()
        if self._scribe is not None:
            self._scribe.close()

    def _close(self) -> None:
        if self.recovery is not None:
            self.recovery.close()
        if self._scribe is not None:
            self._scribe.close()

    def _autosave(self, folder: Path) -> "Recovery":
        if self.recovery is None:
            from mlgui.app.filing.recovery import LATER, Recovery

            self.recovery = recovery = Recovery(folder, self._unsaved, self.scribe, self)
            recovery.trouble.connect(self.window.centre.notice.say)
            self.bench.player.moved.connect(lambda: recovery.touch(LATER))
        return self.recovery

    def _on_idle(self) -> None:
        then, self._after_saving = self._after_saving, None
        if then is not None:
            self.unless_unsaved(then)

    def _own(self) -> Saved:
        from mlgui.app.filing.outlook import outlook_of

        return Saved(self.bench.loan.own.scene, self.bench.loan.own.step, outlook_of(self.window))

    def _unsaved(self) -> "Work | None":
        # What was done while presenting comes back untitled, so Save cannot put it in the file.
        origin = None if self.document.edited_presenting else self.document.origin
        return (self._own(), origin) if self.modified else None

    def folder(self) -> Path:
        """Where a file dialog starts."""
        known = self.document.path or self.document.source or next(iter(self.recent.paths), None)
        return known.parent if known else Path.home()

    def _on_replacing(self) -> None:
        if not self.bench.loan.active and is_work(self._scene):
            self._replacing = self._own()

    def _on_edit(self) -> None:
        before, scene, old = self._scene, self.bench.loan.own.scene, self.document
        replaced, self._replacing, self._scene = self._replacing, None, scene
        if scene not in self._homes:
            # A preset never inherits a file, or Save would write it over that file's points.
            fresh = scene.recipe is not None and scene.recipe != before.recipe
            self._homes[scene] = document = Document(None) if fresh else old
            presenting = self.window.appearance.presenting
            document.edited_presenting |= presenting
            document.edited_otherwise |= not presenting
        self.document = self._homes[scene]
        still_in_its_file = before is old.safe and self.document is not old
        if replaced is not None and scene is not before and not still_in_its_file:
            self._keep(replaced)
        self._refresh()

    def _keep(self, saved: Saved, *notes: str) -> None:
        def kept(problem: str) -> None:
            if problem:
                self._unkept = True
                self.warn(f"What this replaced could not be kept, but Undo has it. {problem}")

        if self._slots is not None:
            self.tell(*notes, f"What this replaced is kept under File ▸ {TITLE}.")
            self.scribe.do(partial(self.replaced.keep, saved), kept)

    def _refresh(self) -> None:
        document, modified = self.document, self.modified
        name = document.name.replace("[*]", "[*][*]")  # Qt puts the modified mark at a lone [*]
        shown = modified or document.path or document.source
        self.window.setWindowModified(False)
        self.window.setWindowTitle(f"{name}[*] – mlgui" if shown else "mlgui")
        self.window.setWindowModified(modified)
        if self._slots is not None and (modified or self.recovery is not None):
            self._autosave(self._slots).touch()

    def _add_commands(self) -> None:
        commands = self.window.commands
        commands.add(
            [
                Command("new", "File", "New", self.new, "Ctrl+N"),
                Command("open", "File", "Open…", self.choose_file, "Ctrl+O"),
            ]
        )
        self.recent = Recent(commands.menu("File/Open recent"), self.window.settings, self.open)
        commands.add(
            [
                Command(
                    "recover",
                    "File",
                    "Recover unsaved work",
                    lambda: self.unless_unsaved(self._recover),
                    enabled=lambda: self._orphaned,
                )
            ]
        )
        folder = self._slots and self._slots / "replaced"
        self.replaced = Replaced(folder, commands.menu(f"File/{TITLE}"), self._recover_replaced)
        commands.add(
            [
                Command("save", "File", "Save", self.save, "Ctrl+S", apart=True),
                Command("save as", "File", "Save as…", self.save_as, "Ctrl+Shift+S"),
                Command("paste", "Edit", "Paste data…", self.paste, "Ctrl+V", apart=True),
            ]
        )
