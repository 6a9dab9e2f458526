"""File ▸ Export, and the same offer on each plot. What they do is loaded when first used."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from mlgui.app.commands import Command

if TYPE_CHECKING:
    from mlgui.app.exporting import Exporting
    from mlgui.app.window import Window
    from mlgui.export.figure import Figure

Drawn = Callable[[], "Figure"]


class Exports(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._exporting: Exporting | None = None
        window.commands.add(self._commands())
        window.commands.menu("File/Export").aboutToShow.connect(window.commands.refresh)
        self.offer(window.progress, "progress", lambda: self.exporting.progress())
        self.offer(window.inside, "inside", lambda: self.exporting.inside())

    @property
    def exporting(self) -> "Exporting":
        if self._exporting is None:
            from mlgui.app.exporting import Exporting

            self._exporting = Exporting(self._window)
        return self._exporting

    @property
    def running(self) -> bool:
        return self._exporting is not None and self._exporting.job.running

    def offer(self, widget: QWidget, name: str, figure: Drawn | None = None) -> None:
        """Gives a plot a context menu for saving and copying it."""

        def pop_up(at: QPoint) -> None:
            from mlgui.export.figure import Figure

            drawn = figure or partial(Figure.of, widget)
            menu = QMenu(widget)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Save picture…", lambda: self._save(name, drawn))
            menu.addAction("Copy picture", lambda: self._copy(drawn))
            menu.popup(widget.mapToGlobal(at))

        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        widget.customContextMenuRequested.connect(pop_up)
        # Many keyboards have no Menu key, and only Windows takes this for it.
        key = QShortcut(QKeySequence("Shift+F10"), widget)
        key.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        key.activated.connect(lambda: pop_up(widget.rect().center()))

    def _save(self, name: str, figure: Drawn) -> None:
        self.exporting.save_picture(name, figure)

    def _copy(self, figure: Drawn) -> None:
        self.exporting.copy_picture(figure)

    def _commands(self) -> Iterator[Command]:
        window, bench = self._window, self._window.bench
        row = partial(Command, menu="File/Export")

        def running() -> bool:
            return self.running

        def free() -> bool:
            return len(bench.points) > 0 and not self.running

        def explained() -> bool:
            return bool(bench.frame and bench.frame.explanation and bench.frame.explanation.working)

        def plotted() -> bool:
            return window.progress.chooser.isVisible()

        def viewed() -> bool:
            return window.inside.viewer.stack.isVisible()

        pictures = (
            ("canvas", "Canvas", lambda: self.exporting.canvas(), None),
            ("progress", "Progress plot", lambda: self.exporting.progress(), plotted),
            ("inside", "Inside view", lambda: self.exporting.inside(), viewed),
        )
        for name, text, figure, shown in pictures:
            save, keys = partial(self._save, name, figure), "Ctrl+E" * (name == "canvas")
            yield row(f"export {name}", text=f"{text}…", act=save, keys=keys, enabled=shown)
        for name, text, act, enabled in (
            ("animation", "Run as an animated GIF…", lambda: self.exporting.animation(), free),
            ("script", "Run as a Python script…", lambda: self.exporting.script(), free),
            ("metrics", "Metrics of every step as CSV…", lambda: self.exporting.metrics(), free),
            ("points", "Points and predictions as CSV…", lambda: self.exporting.points(), free),
            ("libsvm", "Points as LIBSVM…", lambda: self.exporting.libsvm(), free),
            ("working", "Working as LaTeX…", lambda: self.exporting.save_latex(), explained),
            ("cancel", "Cancel the export", lambda: self.exporting.job.cancel(), running),
        ):
            apart = name in ("animation", "points", "cancel")
            yield row(f"export {name}", text=text, act=act, enabled=enabled, apart=apart)
        window.commands.menu("File/Export").addSeparator()
        row = partial(Command, menu="File/Export/Copy")
        for name, text, figure, shown in pictures:
            copy, keys = partial(self._copy, figure), "Ctrl+Shift+C" * (name == "canvas")
            yield row(f"copy {name}", text=text, act=copy, keys=keys, enabled=shown)
        yield row(
            "copy working",
            text="Working as LaTeX",
            act=lambda: self.exporting.copy_latex(),
            enabled=explained,
        )
