"""The Help menu."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mlgui.panels.commands import Command, Commands
from mlgui.session.workbench import Workbench

if TYPE_CHECKING:
    from mlgui.app.help_dialog import HelpDialog


class Help(QObject):
    def __init__(self, bench: Workbench, commands: Commands, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        row = partial(Command, menu="Help")
        rows = [
            row(
                "help",
                text="This algorithm",
                act=lambda: self.dialog.show_algorithm(bench.setup),
                keys="F1",
            ),
            row(
                "shortcuts",
                text="Tools and shortcuts",
                act=lambda: self.dialog.show_shortcuts(commands),
                keys="Ctrl+/",
                anywhere=True,
            ),
            row(
                "about",
                text="About mlgui",
                act=lambda: self.dialog.show_about(),
                apart=True,
                anywhere=True,
            ),
        ]
        commands.add(rows, order=10)

    @cached_property
    def dialog(self) -> "HelpDialog":
        from mlgui.app.help_dialog import HelpDialog

        return HelpDialog(self._window)
