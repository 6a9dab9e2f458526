"""Puts a lab in the workbench's place, and the workbench back as it was."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mlgui.course.labs import ABOUT
from mlgui.course.progress import CourseProgress
from mlgui.panels.commands import Command, Commands
from mlgui.panels.layouts import CentreView, Layouts
from mlgui.panels.status import StatusBar
from mlgui.session.typesetter import Typesetter

if TYPE_CHECKING:
    from mlgui.course.lab_view.view import LabView
    from mlgui.course.labs.lab import Lab

KEYS = "Drag the squares, or Tab to one and use the arrow keys · Esc goes back"
MOVING = "The arrow keys move {}, further with Shift · Tab goes to the next square"


class Labs(QObject):
    changed = Signal()  # a lab was opened, altered or closed

    def __init__(
        self,
        layouts: Layouts,
        commands: Commands,
        status: StatusBar,
        typesetter: Typesetter,
        progress: CourseProgress,
        offer_export: Callable[[QWidget, str], None],
    ) -> None:
        super().__init__(layouts)
        self._layouts, self._commands, self._status = layouts, commands, status
        self._typesetter, self._progress, self._offer_export = typesetter, progress, offer_export
        self.lab: Lab | None = None
        self._left: dict[str, Lab] = {}  # each as the user last had it
        row = partial(Command, menu="Learn/Labs", anywhere=True)
        rows = [
            row(
                f"lab {id}",
                text=lab.title,
                act=partial(self.resume, id),
                help=lab.summary,
                checked=partial(self._showing, id),
            )
            for id, lab in ABOUT.items()
        ]
        back = row(
            "leave lab",
            text="Back to the workbench",
            act=self.close,
            enabled=lambda: self.lab is not None,
            apart=True,
        )
        commands.add([*rows, back], order=10)
        status.bench.replaced.connect(self.close)  # a file was dropped, and should be seen
        status.bench.said.connect(self._say)

    @cached_property
    def view(self) -> "LabView":
        from mlgui.course.lab_view.view import LabView

        view = LabView(self._typesetter, self._status.window())
        view.edited.connect(self._keep)
        view.chosen.connect(self.resume)
        view.left.connect(self.close)
        for plot in view.plots:
            plot.chose.connect(lambda what: self._say(what and MOVING.format(what)))
        for viewer in (view.main, view.second):
            self._offer_export(viewer, "lab")
        self._layouts.changed.connect(self._on_layout)
        return view

    @cached_property
    def _layout(self) -> CentreView:
        return CentreView(self.view, self.close)

    def open(self, id: str, values: Mapping[str, object] | None = None) -> None:
        """From its defaults and these values, to which Reset returns. Raises InputError."""
        lab = _default(id).with_values(values or {})
        self._show(lab, start=lab, resumed=False)

    def resume(self, id: str) -> None:
        """Opens a lab as it was left."""
        if not self._showing(id):
            self._show(self._left.get(id, _default(id)), start=_default(id), resumed=True)

    def set(self, values: Mapping[str, object]) -> None:
        """Changes the open lab as its form would. Raises InputError."""
        if self.lab is not None:
            self.view.edit(self.lab.with_values(values))

    def close(self) -> None:
        if self.lab is not None:
            self.lab, self._commands.instead = None, {}
            self._layouts.release(self._layout)
            self.changed.emit()

    def _on_layout(self) -> None:
        self.view.escape.setEnabled(not self._layouts.presenting)  # which Esc ends first

    def _say(self, text: str) -> None:
        """The canvas, where messages usually go, is hidden."""
        if self.lab is not None:
            self._status.other.say(text or KEYS)

    def _showing(self, id: str) -> bool:
        return self.lab is not None and self.lab.id == id

    def _show(self, lab: "Lab", start: "Lab", resumed: bool) -> None:
        self.lab = lab
        self.view.open(lab, start, resumed)
        self._status.bench.player.pause()
        self._commands.instead = self._undoing()
        self._layouts.hold(self._layout)
        self.view.setFocus()
        self._say("")
        self._progress.visit_lab(lab.id)
        self._keep(lab)

    def _keep(self, lab: "Lab") -> None:
        self.lab = self._left[lab.id] = lab
        self._commands.refresh()
        self.changed.emit()

    def _undoing(self) -> dict[str, Command]:
        """Undo and Redo, for the lab's values."""
        view, rows = self.view, self._commands.rows
        undo = ("undo", view.undo, lambda: bool(view.history.past))
        redo = ("redo", view.redo, lambda: bool(view.history.future))
        return {
            id: rows[id]._replace(act=act, enabled=enabled, detail=lambda: "")
            for id, act, enabled in (undo, redo)
        }


def _default(id: str) -> "Lab":
    from mlgui.course.labs.catalogue import find_lab

    return find_lab(id)
