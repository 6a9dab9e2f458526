"""Puts a lab in the workbench's place, and the workbench back as it was."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QDockWidget

from mlgui.app.commands import Command
from mlgui.course.lab_listings import LISTINGS
from mlgui.panels.widgets import Line

if TYPE_CHECKING:
    from mlgui.app.window import Window
    from mlgui.course.lab_view.view import LabView
    from mlgui.course.labs import Lab

STAYS = "Course"  # the one dock that is of use beside a lab
KEYS = "Drag the squares, or Tab to one and use the arrow keys · Esc goes back"
MOVING = "The arrow keys move {}, further with Shift · Tab goes to the next square"
ALWAYS = ("quit", "undo", "redo", "shortcuts", "about")
VIEW_OF_THE_CANVAS = ("fit", "zoom ", "dock ", "reset layout")


def _works_in_a_lab(row: Command) -> bool:
    menu = row.menu.partition("/")[0]
    looks = menu == "View" and not row.id.startswith(VIEW_OF_THE_CANVAS)
    return looks or menu == "Learn" or row.id in ALWAYS


class Labs(QObject):
    changed = Signal()  # a lab was opened, altered or closed

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.lab: Lab | None = None
        self._left: dict[str, Lab] = {}  # each as the user last had it
        self._layout = QByteArray()
        self._hidden: list[QDockWidget] = []
        rows = [
            Command(
                f"lab {id}",
                "Learn/Labs",
                listing.title,
                partial(self.resume, id),
                help=listing.summary,
                checked=partial(self._showing, id),
            )
            for id, listing in LISTINGS.items()
        ]
        back = Command(
            "leave lab",
            "Learn/Labs",
            "Back to the workbench",
            self.close,
            enabled=lambda: self.lab is not None,
            apart=True,
        )
        window.commands.add([*rows, back])
        window.bench.replaced.connect(self.close)  # a file was dropped, and should be seen
        window.bench.said.connect(self._say)

    @cached_property
    def view(self) -> "LabView":
        from mlgui.course.lab_view.view import LabView

        view = LabView(self.window.typesetter, self.window)
        view.edited.connect(self._keep)
        view.chosen.connect(self.resume)
        view.left.connect(self.close)
        for plot in view.plots:
            plot.chose.connect(lambda what: self._say(what and MOVING.format(what)))
        for viewer in (view.main, view.second):
            self.window.exports.offer(viewer, "lab")
        return view

    @cached_property
    def _keys(self) -> Line:
        line = Line()
        self.window.status.addWidget(line, 3)
        return line

    def open(self, id: str, values: Mapping[str, object] | None = None) -> None:
        """From its defaults and these values, to which Reset returns. Raises InputError."""
        from mlgui.course.labs import find_lab

        lab = find_lab(id).with_values(values or {})
        self._show(lab, start=lab, resumed=False)

    def resume(self, id: str) -> None:
        """Opens a lab as it was left."""
        from mlgui.course.labs import LABS

        if not self._showing(id):
            self._show(self._left.get(id, LABS[id]), start=LABS[id], resumed=True)

    def set(self, values: Mapping[str, object]) -> None:
        """Changes the open lab as its form would. Raises InputError."""
        if self.lab is not None:
            self.view.edit(self.lab.with_values(values))

    def close(self) -> None:
        if self.lab is not None:
            self.lab = None
            self._leave()
            self.changed.emit()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Brings the workbench back for a moment, for whatever rearranges the whole window."""
        if self.lab is not None:
            self._leave()
        try:
            yield
        finally:
            if self.lab is not None:
                self._enter()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close and watched is self.window:
            self.close()  # before the window remembers its layout
        elif event.type() == QEvent.Type.ShowToParent and isinstance(watched, QDockWidget):
            self._hide(watched)  # whoever asked for it gets it when the lab closes
        return False

    def _say(self, text: str) -> None:
        """The canvas, where messages usually go, is hidden."""
        if self.lab is not None:
            self._keys.say(text or KEYS)

    def _showing(self, id: str) -> bool:
        return self.lab is not None and self.lab.id == id

    def _show(self, lab: "Lab", start: "Lab", resumed: bool) -> None:
        entering, self.lab = self.lab is None, lab
        self.view.open(lab, start, resumed)
        if entering:
            self._enter()
        else:
            self.view.setFocus()
        self._say("")
        self.window.course.progress.visit_lab(lab.id)
        self._keep(lab)

    def _keep(self, lab: "Lab") -> None:
        self.lab = self._left[lab.id] = lab
        self.window.commands.refresh()
        self.changed.emit()

    def _docks(self, staying: bool) -> list[QDockWidget]:
        docks = self.window.findChildren(
            QDockWidget, options=Qt.FindChildOption.FindDirectChildrenOnly
        )
        return [dock for dock in docks if (dock.objectName() == STAYS) == staying]

    def _hide(self, dock: QDockWidget) -> None:
        if not dock.isHidden():
            self._hidden.append(dock)
            dock.hide()

    def _undoing(self) -> dict[str, Command]:
        """Undo and Redo, for the lab's values."""
        view, rows = self.view, self.window.commands.rows
        undo = ("undo", view.undo, lambda: bool(view.history.past))
        redo = ("redo", view.redo, lambda: bool(view.history.future))
        return {
            id: replace(rows[id], act=act, enabled=enabled, detail=lambda: "")
            for id, act, enabled in (undo, redo)
        }

    def _enter(self) -> None:
        window = self.window
        window.bench.player.pause()
        self._layout = window.saveState()
        for dock in self._docks(staying=False):
            self._hide(dock)
            dock.installEventFilter(self)
        window.installEventFilter(self)
        window.commands.allowed, window.commands.instead = _works_in_a_lab, self._undoing()
        window.commands.refresh()
        self.view.escape.setEnabled(not window.appearance.presenting)  # which Esc ends first
        self._swap(in_lab=True)
        self.view.setFocus()

    def _leave(self) -> None:
        window = self.window
        for watched in (window, *self._docks(staying=False)):
            watched.removeEventFilter(self)
        self._swap(in_lab=False)
        staying = {dock: not dock.isHidden() for dock in self._docks(staying=True)}
        window.restoreState(self._layout)
        for dock, shown in (dict.fromkeys(self._hidden, True) | staying).items():
            dock.setVisible(shown)
        self._hidden = []
        window.commands.allowed, window.commands.instead = None, {}
        window.commands.refresh()
        window.centre.canvas.setFocus()

    def _swap(self, in_lab: bool) -> None:
        window = self.window
        old, new = (window.centre, self.view) if in_lab else (self.view, window.centre)
        window.takeCentralWidget()
        old.setParent(window)
        old.hide()  # or, if it had only just been put in place, Qt would still show it
        window.setCentralWidget(new)
        new.show()
        window.classes.setEnabled(not in_lab)
        window.status.standing.setVisible(not in_lab)
        window.status.pointer.setVisible(not in_lab)
        self._keys.setVisible(in_lab)
