"""Attaches the reference to the window. Nothing is read until it is first opened."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mlgui.panels.commands import Command, Commands
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench

if TYPE_CHECKING:
    from mlgui.course.reference_view.dialog import ReferenceDialog


class Reference(QObject):
    def __init__(
        self, bench: Workbench, commands: Commands, typesetter: Typesetter, window: QWidget
    ) -> None:
        super().__init__(window)
        self._bench, self._typesetter, self._window = bench, typesetter, window
        about = "Formulas, symbols, a glossary and other notations."
        rows = [
            Command(
                "reference",
                "Learn",
                "Reference",
                self.open,
                "Ctrl+R",
                help=about,
                apart=True,
                anywhere=True,
            ),
            Command("symbols", "Learn", "Symbols in this step", self.explain),
        ]
        commands.add(rows, order=40)

    @cached_property
    def dialog(self) -> "ReferenceDialog":
        from mlgui.course.reference_view.dialog import ReferenceDialog

        return ReferenceDialog(self._typesetter, self._window)

    def open(self) -> None:
        self.dialog.search()
        self._raise()

    def explain(self, formulas: Sequence[str] = ()) -> None:
        """The symbols of these formulas or, if they have none, of the whole step."""
        from mlgui.course.reference import meanings

        frame, algorithm = self._bench.frame, self._bench.setup.algorithm
        working = frame.explanation.working if frame and frame.explanation else ()
        step = [latex for line in working for latex in (line.name, line.formula)]
        if found := meanings(formulas, algorithm) or meanings(step, algorithm):
            self.dialog.explain(found)
            self._raise()
        else:
            self.open()

    def _raise(self) -> None:
        self.dialog.show()
        self.dialog.raise_()
        self.dialog.activateWindow()
        self.dialog.box.setFocus()
        self.dialog.box.selectAll()
