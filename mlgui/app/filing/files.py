"""The File menu, and which file the work on the bench belongs to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QDropEvent

from algorithms.core.errors import InputError
from mlgui.app.commands import Command
from mlgui.app.filing.recent import Recent
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.saved import Saved
from mlgui.document.scene import Scene
from mlgui.files.scene import SUFFIX, is_scene

if TYPE_CHECKING:
    from mlgui.app.filing.incoming import Incoming
    from mlgui.app.filing.recovery import Recovery, Work
    from mlgui.app.filing.scribe import Scribe
    from mlgui.app.window import Window

Act = Callable[[], object]


@dataclass(eq=False)
class Document:
    safe: Scene | None  # as it was opened or last saved
    path: Path | None = None  # where Save writes
    source: Path | None = None  # the data file that it was made from

    @property
    def name(self) -> str:
        known = self.path or self.source
        return known.name if known else "Untitled"


class Files(QObject):
    """Reading, writing and autosaving are each loaded when first needed."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.bench = window, window.bench
        self.document = Document(self.bench.scene)
        # Undo may go back past an Open, and must then bring back the earlier file's name too.
        self._homes = WeakKeyDictionary({self.bench.scene: self.document})
        self._leaving = self._orphaned = False
        self._after_saving: Act | None = None
        self._scribe: Scribe | None = None
        self.recovery: Recovery | None = None
        kept = window.settings
        self._slots = None if kept is None else Path(kept.fileName()).with_name("recovery")
        self._add_commands()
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
        """A preset that nobody has touched is nobody's work, until it is given a file."""
        scene = self.bench.loan.own.scene
        if scene is self.document.safe:
            return False
        steered = any(e.interventions or e.init for e in scene.experiments)
        drawn = scene.recipe is None and len(scene.experiments[0].setup.points) > 0
        return steered or drawn or self.document.path is not None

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
        document = Document(saved.scene, path) if as_scene else Document(saved.scene, source=path)
        self.show(saved, document, "Open")
        self.recent.add(path)

    def show(self, saved: Saved, document: Document, label: str) -> None:
        from mlgui.app.filing.outlook import show_outlook

        self.bench.loan.end()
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

    # Saving.

    def save(self, then: Act | None = None) -> None:
        if self.document.path is None:
            self.save_as(then)
        else:
            self.save_to(self.document.path, then)

    def save_as(self, then: Act | None = None) -> None:
        from mlgui.app.filing.dialogs import choose_to_save

        suggested = self.document.path or self.folder() / (Path(self.document.name).stem + SUFFIX)
        choose_to_save(self.window, suggested, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Act | None = None) -> None:
        path, document, saved = path.absolute(), self.document, self._own()

        def written(problem: str) -> None:
            if problem:
                self.warn(f"Not saved. {problem}")
                return
            document.safe, document.path = saved.scene, path
            self.recent.add(path)
            self._refresh()
            self.tell(f"Saved {'your own work as ' * self.bench.loan.active}{path.name}.")
            if then is not None:
                self.unless_unsaved(then)  # there may have been another edit meanwhile

        self.scribe.save(path, saved, written)

    def unless_unsaved(self, then: Act) -> None:
        """Goes on only once the work is saved, or the user has let it go."""
        if self.modified and self.scribe.busy:
            self._after_saving = then
        elif self.modified:
            from mlgui.app.filing.dialogs import ask_to_save

            name = self.document.name
            what = f"the changes to “{name}”" if self.document.path else "this work as a scene"
            ask_to_save(self.window, f"Save {what} first?", lambda: self.save(then), then)
        else:
            then()

    def may_close(self) -> bool:
        """If not, the question is asked, and its answer may close the window."""
        if self._leaving or not self.modified or self.window.settings is None:
            return True
        self.unless_unsaved(lambda: QTimer.singleShot(0, self, self.leave))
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
            recovery.failed.connect(self.warn)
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
        return (self._own(), self.document.path) if self.modified else None

    def folder(self) -> Path:
        """Where a file dialog starts."""
        known = self.document.path or self.document.source or next(iter(self.recent.paths), None)
        return known.parent if known else Path.home()

    def _on_edit(self) -> None:
        self.document = self._homes.setdefault(self.bench.loan.own.scene, self.document)
        self._refresh()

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
                ),
                Command("save", "File", "Save", self.save, "Ctrl+S", apart=True),
                Command("save as", "File", "Save as…", self.save_as, "Ctrl+Shift+S"),
                Command("paste", "Edit", "Paste data…", self.paste, "Ctrl+V", apart=True),
            ]
        )
