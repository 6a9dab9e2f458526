"""Opening, saving and exporting the deck, and seeing that an unsaved one is not lost."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QSettings, QTimer
from PySide6.QtWidgets import QFileDialog

from algorithms.core.errors import InputError
from mlgui.app.exports import Exports
from mlgui.app.filing.deck_drafts import Drafts
from mlgui.app.filing.dialogs import ask_about_conflict, ask_to_save, chooser
from mlgui.app.filing.document import CHANGED_ELSEWHERE, Origin, digest_of
from mlgui.app.filing.files import Files
from mlgui.decks import SUFFIX
from mlgui.decks.deck import Deck
from mlgui.decks.feature import Decks
from mlgui.document.saved import SavedScene
from mlgui.files import write_whole
from mlgui.locate import resource
from mlgui.panels.commands import Command, Commands
from mlgui.scenes import digest

Act = Callable[[], object]
DECKS, PICTURES = f"Decks (*{SUFFIX})", "Pictures (*.png *.jpg *.jpeg *.gif *.bmp)"
EXAMPLE = f"example{SUFFIX}"
ORDER, AUTOSAVE_MS = 30, 2000


class DeckFiles(QObject):
    def __init__(
        self,
        decks: Decks,
        files: Files,
        exports: Exports,
        commands: Commands,
        settings: QSettings | None,
    ) -> None:
        super().__init__(decks)
        self._decks, self._document, self._files = decks, decks.document, files
        self._centre, self._exports = files.centre, exports
        self.origin: Origin | None = None
        self.dialog: QFileDialog | None = None
        self._closing = False
        self._with_states: WeakKeyDictionary[SavedScene, SavedScene] = WeakKeyDictionary()
        folder = None if settings is None else Path(settings.fileName()).with_name("recovery")
        self._drafts = None if folder is None else Drafts(folder / "decks")
        self._orphans = self._drafts.orphans() if self._drafts else []
        self._autosave = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._autosave.timeout.connect(self.keep_unsaved)
        commands.add(self._rows(), ORDER)
        files.deck_given.connect(self.open)
        decks.captured.connect(self._fetch_states)
        decks.picture_wanted.connect(self._choose_picture)
        self._document.changed.connect(self._autosave.start)
        if self._drafts is not None:
            files.bench.closing.connect(self._close)
        if self._orphans:
            self._centre.tell("An unsaved deck is waiting under Present ▸ Recover an unsaved deck.")

    def open(self, path: Path) -> None:
        self._unless_unsaved(partial(self._read, path, own=True))

    def show(self, deck: Deck, path: Path, content: bytes) -> None:
        self._use(deck, path.name, Origin(path.absolute(), digest(content)))
        self._files.recent.add(path.absolute())

    def _read(self, path: Path, own: bool, recovered: bool = False) -> None:
        from mlgui.decks.file import read_deck

        try:
            deck, content = read_deck(path)
            if recovered and self._drafts is not None:
                self._files.writer.do(partial(self._take_over, self._drafts, path, content))
        except InputError as error:
            self._centre.warn(str(error))
            return
        if own:
            self.show(deck, path, content)
        else:
            self._use(deck, "Recovered" if recovered else path.name, None, safe=not recovered)

    def _use(self, deck: Deck, name: str, origin: Origin | None, safe: bool = True) -> None:
        self.origin = origin
        self._decks.stage.leave()
        self._document.open(deck, name, safe)
        self._decks.set_mode("reading" if deck and safe else "editing")

    def _recover(self) -> None:
        self._read(self._orphans.pop(), own=False, recovered=True)

    @staticmethod
    def _take_over(drafts: Drafts, orphan: Path, content: bytes) -> None:
        drafts.write(content)
        orphan.unlink(missing_ok=True)

    # Saving.

    def save(self, then: Act | None = None) -> None:
        if self.origin is None:
            self.save_as(then)
        else:
            self._save_to(self.origin.path, then, overwrite=False)

    def save_as(self, then: Act | None = None) -> None:
        dialog = self._choose("Save the deck", DECKS, lambda path: self._save_to(path, then))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(Path(self._document.name).stem + SUFFIX)
        dialog.open()

    def _save_to(self, path: Path, then: Act | None, overwrite: bool = True) -> None:
        deck, path = self._document.deck, path.absolute()

        def write() -> None:
            if not overwrite and self.origin and digest_of(path) not in ("", self.origin.digest):
                raise InputError(CHANGED_ELSEWHERE)
            write_whole(path, content := self._content(deck))
            self.origin = Origin(path, digest(content))

        def written(problem: str) -> None:
            if problem:
                self._centre.warn(f"Not saved. {problem}")
                if problem == CHANGED_ELSEWHERE:
                    answers = partial(self.save_as, then), partial(self._save_to, path, then)
                    ask_about_conflict(self._files.window, path.name, *answers)
                return
            self._document.saved(deck, path.name)
            self._files.recent.add(path)
            unkept = "What you changed in this page's scene is not in it until you keep it."
            self._centre.tell(f"Saved {path.name}.", unkept * self._decks.stage.changed)
            if then is not None:
                self._unless_unsaved(then)

        self._files.writer.do(write, written)

    def _content(self, deck: Deck) -> bytes:
        from mlgui.decks.file import deck_bytes

        known = self._with_states
        return deck_bytes(tuple(replace(p, saved=known.get(p.saved, p.saved)) for p in deck))

    def _fetch_states(self, saved: SavedScene) -> None:
        """As in a scene file, they make the page open the same on any machine."""
        keep = partial(self._with_states.__setitem__, saved)
        self._files.writer.save(keep, saved, lambda problem: None)

    def keep_unsaved(self) -> None:
        if (drafts := self._drafts) is None:
            return

        def written(problem: str) -> None:
            if problem:
                self._centre.warn(f"The deck could not be autosaved, so save it soon. {problem}")

        deck, modified = self._document.deck, self._document.modified
        job = (lambda: drafts.write(self._content(deck))) if modified else drafts.drop
        self._files.writer.do(job, written)

    def _unless_unsaved(self, then: Act) -> None:
        if self._files.writer.busy:  # a save that is under way may yet settle it, or move `origin`
            QTimer.singleShot(50, self, partial(self._unless_unsaved, then))
        elif self._document.modified and self._document.deck:
            question = f"Save the deck “{self._document.name}” first?"
            ask_to_save(self._files.window, question, partial(self.save, then), then, usual=True)
        else:
            then()

    def may_close(self) -> bool:
        """If not, the question is asked, and its answer may close the window."""
        unsaved = self._document.modified and self._document.deck
        if self._closing or self._files.leaving or self._drafts is None or not unsaved:
            return True
        self._unless_unsaved(partial(QTimer.singleShot, 0, self, self._close_window))
        return False

    def _close_window(self) -> None:
        self._closing = True
        self._files.window.close()
        self._closing = False

    def _close(self) -> None:
        assert self._drafts is not None
        self._autosave.stop()
        self._drafts.drop()

    # Asking for files.

    def _choose(self, title: str, kind: str, then: Callable[[Path], object]) -> QFileDialog:
        folder = self.origin.path.parent if self.origin else self._files.folder()
        self.dialog = chooser(self._files.window, title, folder, then)
        self.dialog.setNameFilter(kind)
        return self.dialog

    def _choose_existing(self, title: str, kind: str, then: Callable[[Path], object]) -> None:
        dialog = self._choose(title, kind, then)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def _choose_picture(self) -> None:
        from mlgui.decks.picture import picture_from

        def use(path: Path) -> None:
            try:
                self._document.edit(picture=picture_from(path))
            except InputError as error:
                self._centre.warn(f"{path.name}: {error}")

        self._choose_existing("Choose a picture", PICTURES, use)

    def _export(self) -> None:
        from mlgui.decks.web import deck_page

        name = Path(self._document.name).stem
        runnable = self._decks.stage.runnable
        deck = tuple(replace(page, saved=runnable(page.saved)) for page in self._document.deck)
        work = partial(deck_page, deck, name)
        self._exports.exporting.in_background("deck", {".html": "Web page"}, work, stem=name)

    def _rows(self) -> Iterator[Command]:
        row, unless_unsaved = partial(Command, menu="Present"), self._unless_unsaved

        def has_pages() -> bool:
            return bool(self._document.deck)

        new = partial(unless_unsaved, partial(self._use, (), "Untitled", None))
        choose = partial(self._choose_existing, "Open a deck", DECKS, self.open)
        example = partial(unless_unsaved, partial(self._read, resource(EXAMPLE), own=False))
        yield row("new deck", text="New deck", act=new, apart=True)
        yield row("open deck", text="Open a deck…", act=choose)
        yield row("example deck", text="Open the example deck", act=example)
        yield row(
            "recover deck",
            text="Recover an unsaved deck",
            act=partial(unless_unsaved, self._recover),
            shown=lambda: bool(self._orphans),
        )
        yield row("save deck", text="Save the deck", act=self.save, enabled=has_pages)
        yield row("save deck as", text="Save the deck as…", act=self.save_as, enabled=has_pages)
        yield row(
            "export deck",
            text="Export the deck as a web page…",
            act=self._export,
            enabled=lambda: has_pages() and not self._exports.job.running,
        )
