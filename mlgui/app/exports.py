"""File ▸ Export, and the same offer on each plot."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from mlgui.app.exporting import ExportActions
from mlgui.export.figure import Figure
from mlgui.export.subjects import CanvasSubject, PanelSubject
from mlgui.panels.commands import Command, Commands
from mlgui.panels.inside.panel import InsidePanel
from mlgui.panels.progress import ProgressPanel

Drawn = Callable[[], Figure]
ORDER = 30


def _as_it_stands(figure: Drawn) -> Callable[[], AbstractContextManager[Figure]]:
    return lambda: nullcontext(figure())


class Exports(QObject):
    def __init__(
        self,
        exporting: ExportActions,
        progress: ProgressPanel,
        inside: InsidePanel,
        commands: Commands,
    ) -> None:
        super().__init__(exporting)
        self.exporting, self._progress, self._inside = exporting, progress, inside
        commands.add(self._saving(), ORDER)
        commands.menu("File/Export/Copy", ORDER, apart=True)
        commands.add(self._copying(), ORDER)
        exporting.job.changed.connect(commands.refresh)
        self.offer(progress, "progress", self.progress)
        self.offer(inside, "inside", self.inside)

    def canvas(self) -> Figure:
        return Figure.of_canvases(self.exporting.centre)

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
        panels = {"progress": PanelSubject(self._progress), "inside": PanelSubject(self._inside)}
        self.exporting.design(name, panels.get(name) or CanvasSubject(self.exporting.centre))

    def _explained(self) -> bool:
        frame = self.exporting.bench.frame
        return bool(frame and frame.explanation and frame.explanation.working)

    def _saving(self) -> Iterator[Command]:
        exporting, job = self.exporting, self.exporting.job
        row = partial(Command, menu="File/Export")

        def free() -> bool:
            return len(exporting.bench.points) > 0 and not job.running

        for name, text, _, shown in self._pictures():
            save, keys = partial(self._design, name), "Ctrl+E" * (name == "canvas")
            yield row(f"export {name}", text=f"{text}…", act=save, keys=keys, enabled=shown)
        for name, text, act, enabled in (
            ("animation", "Run as an animated GIF…", exporting.animation, free),
            ("web page", "Run as a web page…", exporting.web_page, free),
            ("script", "Run as a Python script…", exporting.script, free),
            ("metrics", "Metrics of every step as CSV…", exporting.metrics, free),
            ("points", "Points and predictions as CSV…", exporting.points, free),
            ("libsvm", "Points as LIBSVM…", exporting.libsvm, free),
            ("solution", "Full solution…", exporting.solution, lambda: not job.running),
            ("working", "Working as LaTeX…", exporting.save_latex, self._explained),
            ("cancel", "Cancel the export", job.cancel, lambda: job.running),
        ):
            apart = name in ("animation", "points", "cancel")
            yield row(f"export {name}", text=text, act=act, enabled=enabled, apart=apart)

    def _copying(self) -> Iterator[Command]:
        row, exporting = partial(Command, menu="File/Export/Copy"), self.exporting
        for name, text, figure, shown in self._pictures():
            copy, keys = (
                partial(exporting.copy_picture, _as_it_stands(figure)),
                "Ctrl+Shift+C" * (name == "canvas"),
            )
            yield row(f"copy {name}", text=text, act=copy, keys=keys, enabled=shown)
        text = "Working as LaTeX"
        yield row("copy working", text=text, act=exporting.copy_latex, enabled=self._explained)
