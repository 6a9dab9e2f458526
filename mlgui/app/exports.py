"""File ▸ Export, and the same offer on each plot."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from algorithms.core.errors import InputError
from algorithms.core.scaling import Scaling
from mlgui.app.commands import Command
from mlgui.app.export_job import ExportJob
from mlgui.export.figure import SHARP, Figure
from mlgui.export.work import Outcome, Work
from mlgui.files.atomic import write_whole

if TYPE_CHECKING:
    from mlgui.app.window import Window

PICTURES = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
FOLDER = "export/folder"


class Exports(QObject):
    """Whatever belongs to one run is taken from the side that the panels show."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.bench = window, window.bench
        self.dialog: QFileDialog | None = None
        self.job = ExportJob(self.bench.runner)
        self.job.ended.connect(self._on_outcome)
        self._target, self._note = Path(), ""
        self._folder = "" if window.settings is None else str(window.settings.value(FOLDER, ""))
        window.status.addPermanentWidget(self.job)
        window.closing.connect(self.job.link.close)
        window.commands.add(self._commands())
        window.commands.menu("File/Export").aboutToShow.connect(window.commands.refresh)
        self.offer(window.progress, "progress", self._progress)
        self.offer(window.inside, "inside", self._inside)

    def offer(self, widget: QWidget, name: str, figure: Callable[[], Figure] | None = None) -> None:
        """Gives a plot a context menu for saving and copying it."""
        drawn = figure or (lambda: Figure.of(widget))

        def pop_up(at: QPoint) -> None:
            menu = QMenu(widget)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Save picture…", lambda: self.save_picture(name, drawn))
            menu.addAction("Copy picture", lambda: self.copy_picture(drawn))
            menu.popup(widget.mapToGlobal(at))

        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(pop_up)

    def save_picture(self, name: str, figure: Callable[[], Figure]) -> None:
        def save(path: Path) -> None:
            from mlgui.export.pictures import STILLS, png

            draw = (STILLS | {".png": partial(png, scale=SHARP)}).get(path.suffix.lower())
            if draw is None:
                self._warn(f"Cannot write {path.name} as a picture. End it in .png, .svg or .pdf.")
            else:
                self._write(path, draw(figure()))

        self._ask(name, PICTURES, save)

    def copy_picture(self, figure: Callable[[], Figure]) -> None:
        QApplication.clipboard().setImage(figure().image(SHARP))
        self.bench.said.emit("Copied the picture.", False)

    def _commands(self) -> Iterator[Command]:
        bench, row = self.bench, partial(Command, menu="File/Export")

        def free() -> bool:
            return not self.job.running and len(bench.points) > 0

        def explained() -> bool:
            return bool(bench.frame and bench.frame.explanation and bench.frame.explanation.working)

        pictures = (
            ("canvas", "Canvas", self._canvas, None),
            ("progress", "Progress plot", self._progress, self.window.progress.chooser.isVisible),
            ("inside", "Inside view", self._inside, self.window.inside.viewer.stack.isVisible),
        )
        for name, text, figure, shown in pictures:
            save, keys = partial(self.save_picture, name, figure), "Ctrl+E" * (name == "canvas")
            yield row(f"export {name}", text=f"{text}…", act=save, keys=keys, enabled=shown)
        for name, text, act, enabled in (
            ("animation", "Run as an animated GIF…", self._animation, free),
            ("script", "Run as a Python script…", self._script, free),
            ("metrics", "Metrics of every step as CSV…", self._metrics, free),
            ("points", "Points and predictions as CSV…", self._points, free),
            ("libsvm", "Points as LIBSVM…", self._libsvm, free),
            ("working", "Working as LaTeX…", self._save_latex, explained),
        ):
            apart = name in ("animation", "points")
            yield row(f"export {name}", text=text, act=act, enabled=enabled, apart=apart)
        self.window.commands.menu("File/Export").addSeparator()
        row = partial(Command, menu="File/Export/Copy")
        for name, text, figure, shown in pictures:
            copy, keys = partial(self.copy_picture, figure), "Ctrl+Shift+C" * (name == "canvas")
            yield row(f"copy {name}", text=text, act=copy, keys=keys, enabled=shown)
        yield row("copy working", text="Working as LaTeX", act=self._copy_latex, enabled=explained)

    # What each entry makes.

    def _canvas(self) -> Figure:
        return Figure.of_canvases(self.window.centre)

    def _progress(self) -> Figure:
        panel = self.window.progress
        return Figure.of_parts(panel, panel.plot, panel.legend).titled(panel.chooser.currentText())

    def _inside(self) -> Figure:
        panel = self.window.inside
        return Figure.of(panel.viewer).titled(panel.chooser.currentText())

    def _animation(self) -> None:
        from mlgui.export.film import Film

        self._in_background("run", {".gif": "GIF animation"}, Film.of(self.window).make)

    def _script(self) -> None:
        from mlgui.export.script import script

        work = partial(script, self.bench.lane.experiment)
        self._in_background("run", {".py": "Python script"}, work)

    def _metrics(self) -> None:
        from mlgui.export.tables import metrics_csv

        work = partial(metrics_csv, self.bench.lane.experiment)
        self._in_background("metrics", {".csv": "CSV table"}, work)

    def _points(self) -> None:
        from mlgui.export.tables import points_csv

        frame = self.bench.frame if self.bench.lane.current else None
        model, scaling = (frame.model, frame.scaling) if frame else (None, Scaling.identity(2))
        work = partial(points_csv, self.bench.setup, model, scaling)
        note = "There is no model yet, so it has no predictions." * (model is None)
        self._in_background("points", {".csv": "CSV table"}, work, note)

    def _libsvm(self) -> None:
        from mlgui.export.tables import libsvm_labels, points_libsvm

        setup = self.bench.setup
        renamed = [f"{k} for {name[:24]}" for name, k in libsvm_labels(setup).items() if k != name]
        note = f"Its labels are {', '.join(renamed)}." if renamed else ""
        work = partial(points_libsvm, setup)
        self._in_background("points", {".libsvm": "LIBSVM text"}, work, note)

    def _latex(self) -> str:
        from mlgui.export.latex import working_latex

        frame = self.bench.frame
        if frame is None or frame.explanation is None:
            return ""
        return working_latex(frame.explanation, frame.step, frame.units)

    def _copy_latex(self) -> None:
        QApplication.clipboard().setText(self._latex())
        self.bench.said.emit("Copied the working. It needs the amsmath package.", False)

    def _save_latex(self) -> None:
        from mlgui.export.latex import as_document

        document = as_document(self._latex())
        self._ask("working", {".tex": "LaTeX document"}, lambda path: self._write(path, document))

    # Asking where, and writing there.

    def _ask(self, name: str, kinds: Mapping[str, str], act: Callable[[Path], None]) -> None:
        self.bench.player.pause()
        endings = {f"{kind} (*{ending})": ending for ending, kind in kinds.items()}
        if self.dialog is not None:
            self.dialog.deleteLater()
        dialog = self.dialog = QFileDialog(self.window, "Export", self._folder)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(endings))
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.selectFile(
            f"{self.bench.setup.algorithm.replace('-', '_')}_{name}{next(iter(kinds))}"
        )
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(endings[kind]))
        dialog.fileSelected.connect(lambda path: act(Path(path)))
        dialog.open()

    def _in_background(
        self, name: str, kinds: Mapping[str, str], work: Callable[[], Work], note: str = ""
    ) -> None:
        def start(path: Path) -> None:
            self._target, self._note = path, note
            self.job.start(work)

        self._ask(name, kinds, start)

    def _on_outcome(self, outcome: Outcome) -> None:
        if outcome.problem:
            self._warn(f"{self._target.name} was not written. {outcome.problem}")
        else:
            self._write(self._target, outcome.content, self._note)

    def _write(self, path: Path, content: bytes | str, note: str = "") -> None:
        try:
            write_whole(path, content)
        except InputError as error:
            self._warn(str(error))
            return
        self._folder = str(path.parent)
        if self.window.settings is not None:
            self.window.settings.setValue(FOLDER, self._folder)
        self.bench.said.emit(f"Exported {path.name}. {note}".strip(), False)

    def _warn(self, text: str) -> None:
        self.bench.said.emit(text, True)
