"""Help that needs no network: on the current algorithm, on the keys, and about the app."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from mlgui.app.commands import Command

if TYPE_CHECKING:
    from mlgui.app.help_pages import HelpDialog
    from mlgui.app.window import Window


class Help(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._dialog: HelpDialog | None = None
        row = partial(Command, menu="Help")
        window.commands.add(
            [
                row("help", text="This algorithm", act=self._algorithm, keys="F1"),
                row("shortcuts", text="Tools and shortcuts", act=self._shortcuts, keys="Ctrl+/"),
                row("about", text="About mlgui", act=lambda: self.dialog.show_about(), apart=True),
            ]
        )

    @property
    def dialog(self) -> "HelpDialog":
        if self._dialog is None:
            from mlgui.app.help_pages import HelpDialog

            self._dialog = HelpDialog(self._window)
        return self._dialog

    def _algorithm(self) -> None:
        self.dialog.show_algorithm(self._window.bench.setup)

    def _shortcuts(self) -> None:
        self.dialog.show_shortcuts(self._window.commands)
