"""Whatever is opened, dropped or pasted. Anything long is read in a process of its own."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog

from algorithms.core.errors import InputError
from algorithms.registry import first_for
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.panels.centre import Centre
from mlgui.session.link import ServiceLink

if TYPE_CHECKING:
    from mlgui.app.filing.preview import PreviewDialog
    from mlgui.tables.preview import Choices, Preview

SMALL_SCENE = 1_000_000  # bytes; read sooner than a process could start
ENDED = "Reading was ended by the system, perhaps for lack of memory. Try a smaller file."


class Importer(QObject):
    file_given = Signal(object)  # a path, dropped or pasted
    scene_read = Signal(object, object, bool)  # it, its path if titled, and whether to ask
    table_read = Signal(object, object)  # as a scene, and its path (None if pasted)

    def __init__(self, centre: Centre, parent: QObject) -> None:
        super().__init__(parent)
        self.centre, self.bench = centre, centre.bench
        self.dialog: PreviewDialog | None = None
        self._link: ServiceLink | None = None
        # The file being read, the work that it replaces, and whether it is to open untitled.
        self._scene: tuple[Path, Scene, bool] | None = None
        self.bench.closing.connect(self._close)

    @property
    def link(self) -> ServiceLink:
        if self._link is None:
            from mlgui.engine.reader import Reader

            self._link = ServiceLink(Reader, self.bench.runner, self)
            self._link.replied.connect(self._on_reply)
            self._link.lost.connect(lambda: self._on_reply(InputError(ENDED)))
        return self._link

    def expect(self, chooser: QDialog) -> None:
        """Starts the reader while the user is still choosing a file."""
        self.link.start()
        chooser.rejected.connect(self._rest)

    def paste(self) -> None:
        source = _source_in(QGuiApplication.clipboard().mimeData())
        if source is None:
            self.centre.warn(
                "There is no table to paste. Copy some cells from a spreadsheet first."
            )
        else:
            self._take(source)

    def preview(self, source: Path | str, choices: "Choices | None" = None) -> None:
        from mlgui.app.filing.preview import PreviewDialog

        self._abandon()
        task = self.bench.own.scene.experiments[0].setup.task
        self.dialog = dialog = PreviewDialog(
            source, task, self.link.send, self.centre.window(), choices
        )
        dialog.finished.connect(self._rest)
        dialog.taken.connect(lambda preview: self._use(preview, source))
        name = source.name if isinstance(source, Path) else "The pasted text"
        dialog.refused.connect(lambda problem: self.centre.warn(f"{name}: {problem}"))
        dialog.open()

    def read_scene(self, path: Path, untitled: bool = False) -> None:
        from mlgui.engine.reader import ReadScene, scene_or_refusal

        self._abandon()
        self._scene = path, self.bench.own.scene, untitled
        with suppress(OSError):
            if path.stat().st_size > SMALL_SCENE:
                self.centre.tell(f"Opening {path.name}…")
                self.link.send(ReadScene(path))
                return
        self._on_reply(scene_or_refusal(path))

    def _close(self) -> None:
        self._abandon()
        if self._link is not None:
            self._link.close()

    def takes(self, event: QDropEvent) -> bool:
        """Whether a drag over the window, or a drop on it, is of a file or a table."""
        source = None
        if event.type() != QEvent.Type.DragMove:  # too frequent to fetch a whole table for
            source = None if event.source() is not None else _source_in(event.mimeData())
            if source is None:
                return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would empty the user's cells
        event.accept()
        if event.type() == QEvent.Type.Drop and source is not None:
            QTimer.singleShot(0, self, partial(self._take, source))  # the other program is waiting
        return True

    def _take(self, source: Path | str) -> None:
        self.file_given.emit(source) if isinstance(source, Path) else self.preview(source)

    def _abandon(self) -> None:
        if self.dialog is not None:
            self.dialog.reject()
        elif self._scene is not None:
            self._rest()

    def _rest(self) -> None:
        """Ending the reader frees its memory, and stops it if it is still at work."""
        self.dialog = self._scene = None
        if self._link is not None:
            self._link.reset()

    def _on_reply(self, reply: "Preview | SavedScene | InputError") -> None:
        if self.dialog is not None and not isinstance(reply, SavedScene):
            self.dialog.receive(reply)
        elif self._scene is not None:
            path, replaced, untitled = self._scene
            self._rest()
            if isinstance(reply, SavedScene):
                edited_since = replaced is not self.bench.own.scene
                self.scene_read.emit(reply, None if untitled else path, edited_since)
            else:
                self.centre.warn(str(reply))

    def _use(self, preview: "Preview", source: Path | str) -> None:
        """The algorithm stays if it suits the data."""
        assert preview.points is not None and preview.choices.task is not None
        own, side = self.bench.own, 0 if self.bench.stashed else self.bench.focus
        setup = own.scene.experiments[side].setup_at(own.step)
        if setup.task != preview.choices.task:
            setup = Setup.of(preview.points, first_for(preview.choices.task))
        ticked = preview.choices.standardise
        setup = replace(setup, standardise=ticked, automatic=not ticked)
        setup = setup.with_data(preview.points).reconsidered()
        saved = SavedScene(Scene((Experiment(setup),)), notes=(preview.summary + ".",))
        self.table_read.emit(saved, source if isinstance(source, Path) else None)


def _source_in(mime: QMimeData | None) -> Path | str | None:
    """The first file, or else the text. A link to the web is neither."""
    if mime is None:
        return None
    files = [url.toLocalFile() for url in mime.urls() if url.isLocalFile()]
    if files:
        return Path(files[0])
    return None if mime.hasUrls() or not mime.text().strip() else mime.text()
