"""File ▸ Export, and the same offer on each plot."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSettings, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from mlgui.app.export_job import ExportJob
from mlgui.export.figure import Figure
from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command, Commands
from mlgui.panels.inside.panel import InsidePanel
from mlgui.panels.progress import ProgressPanel

if TYPE_CHECKING:
    from mlgui.app.exporting import ExportActions

Drawn = Callable[[], Figure]
ORDER = 30


def _as_it_stands(figure: Drawn) -> Callable[[], AbstractContextManager[Figure]]:
    return lambda: nullcontext(figure())


class Exports(QObject):
    def __init__(
        self,
        centre: Centre,
        progress: ProgressPanel,
        inside: InsidePanel,
        commands: Commands,
        settings: QSettings | None,
        usual_folder: Callable[[], Path],
    ) -> None:
        super().__init__(centre)
        self._centre, self._progress, self._inside = centre, progress, inside
        self._settings, self._usual_folder = settings, usual_folder
        self.bench, self.job = centre.bench, ExportJob(centre.bench.runner)
        commands.add(self._saving(), ORDER)
        commands.menu("File/Export/Copy", ORDER, apart=True)
        commands.add(self._copying(), ORDER)
        self.job.changed.connect(commands.refresh)
        self.offer(progress, "progress", self.progress)
        self.offer(inside, "inside", self.inside)

    @cached_property
    def exporting(self) -> "ExportActions":
        from mlgui.app.exporting import ExportActions

        return ExportActions(self._centre, self.job, self._settings, self._usual_folder)

    def canvas(self) -> Figure:
        return Figure.of_canvases(self._centre)

    def progress(self) -> Figure:
        panel = self._progress
        return Figure.of_parts(panel, panel.plot, panel.legend).titled(panel.chooser.currentText())

    def inside(self) -> Figure:
        return Figure.of(self._inside.viewer).titled(self._inside.chooser.currentText())

    def offer(self, widget: QWidget, name: str, figure: Drawn | None = None) -> None:
        """Gives a plot a context menu for saving and copying it."""

        def pop_up(at: QPoint) -> None:
            drawn = _as_it_stands(figure or partial(Figure.of, widget))
            menu = QMenu(widget)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Save picture…", lambda: self.exporting.save_picture(name, drawn))
            menu.addAction("Copy picture", lambda: self.exporting.copy_picture(drawn))
            menu.popup(widget.mapToGlobal(at))

        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(pop_up)
        # Many keyboards have no Menu key, and only Windows takes this for it.
        key = QShortcut(QKeySequence("Shift+F10"), widget)
        key.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        key.activated.connect(lambda: pop_up(widget.rect().center()))

    def _pictures(self) -> Iterator[tuple[str, str, Drawn, Callable[[], bool] | None]]:
        yield "canvas", "Canvas", self.canvas, None
        yield "progress", "Progress plot", self.progress, self._progress.chooser.isVisible
        yield "inside", "Inside view", self.inside, self._inside.viewer.stack.isVisible

    def _design(self, name: str) -> None:
        panels: dict[str, ProgressPanel | InsidePanel] = {
            "progress": self._progress,
            "inside": self._inside,
        }
        self.exporting.design(name, panels.get(name))

    def _copy(self, figure: Drawn) -> None:
        self.exporting.copy_picture(_as_it_stands(figure))

    def _explained(self) -> bool:
        frame = self.bench.frame
        return bool(frame and frame.explanation and frame.explanation.working)

    def _saving(self) -> Iterator[Command]:
        row, job = partial(Command, menu="File/Export"), self.job

        def idle() -> bool:
            return not job.running

        def free() -> bool:
            return len(self.bench.points) > 0 and idle()

        for name, text, _, shown in self._pictures():
            save, keys = partial(self._design, name), "Ctrl+E" * (name == "canvas")
            yield row(f"export {name}", text=f"{text}…", act=save, keys=keys, enabled=shown)
        for name, text, act, enabled in (
            ("animation", "Run as an animated GIF…", lambda: self.exporting.animation(), free),
            ("web page", "Run as a web page…", lambda: self.exporting.web_page(), free),
            ("script", "Run as a Python script…", lambda: self.exporting.script(), free),
            ("metrics", "Metrics of every step as CSV…", lambda: self.exporting.metrics(), free),
            ("points", "Points and predictions as CSV…", lambda: self.exporting.points(), free),
            ("libsvm", "Points as LIBSVM…", lambda: self.exporting.libsvm(), free),
            ("solution", "Full solution…", lambda: self.exporting.solution(), idle),
            ("working", "Working as LaTeX…", lambda: self.exporting.save_latex(), self._explained),
            ("cancel", "Cancel the export", job.cancel, lambda: job.running),
        ):
            apart = name in ("animation", "points", "cancel")
            yield row(f"export {name}", text=text, act=act, enabled=enabled, apart=apart)

    def _copying(self) -> Iterator[Command]:
        row = partial(Command, menu="File/Export/Copy")
        for name, text, figure, shown in self._pictures():
            copy, keys = partial(self._copy, figure), "Ctrl+Shift+C" * (name == "canvas")
            yield row(f"copy {name}", text=text, act=copy, keys=keys, enabled=shown)
        yield row(
            "copy working",
            text="Working as LaTeX",
            act=lambda: self.exporting.copy_latex(),
            enabled=self._explained,
        )
