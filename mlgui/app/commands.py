"""Menu commands as rows of a table, and the menus made from them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mlgui.panels.widgets import tip
from mlgui.theme import icon, look

MENUS = ("&File", "&Edit", "&Data", "&Run", "&View", "&Learn", "&Help")


@dataclass(frozen=True)
class Command:
    id: str
    menu: str  # "Edit", or "Edit/Tool" for a submenu
    text: str
    act: Callable[[], object]
    keys: str = ""  # separated by spaces
    icon: str = ""
    help: str = ""
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None
    apart: bool = False  # after a separator


class Commands(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.rows: dict[str, Command] = {}
        self.actions: dict[str, QAction] = {}
        self.allowed: Callable[[Command], bool] | None = None  # if set, the others are disabled
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        for menu in self._menus.values():
            menu.menuAction().setVisible(False)
            menu.aboutToShow.connect(self.refresh)
        look.changed.connect(self._restyle)

    def __getitem__(self, id: str) -> QAction:
        return self.actions[id]

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = self.menu(parent).addMenu(title)
        self._menus[path].menuAction().setVisible(True)
        return self._menus[path]

    def add(self, rows: Iterable[Command]) -> None:
        for row in rows:
            action = self.actions[row.id] = QAction(row.text, self)
            self.rows[row.id] = row
            action.setShortcuts([QKeySequence(key) for key in row.keys.split()])
            shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(tip((row.help or row.text) + (f" ({shortcut})" if shortcut else "")))
            action.setCheckable(row.checked is not None)
            action.setIconVisibleInMenu(False)
            action.triggered.connect(lambda _=False, row=row: self._run(row))
            if row.icon:
                action.setIcon(icon(row.icon))
            if row.apart:
                self.menu(row.menu).addSeparator()
            self.menu(row.menu).addAction(action)
            self._window.addAction(action)  # so that its keys work while the menu bar is hidden
        self.refresh()

    def refresh(self) -> None:
        for id, row in self.rows.items():
            if row.checked is not None:
                self.actions[id].setChecked(row.checked())
            allowed = self.allowed is None or self.allowed(row)
            self.actions[id].setEnabled(allowed and (row.enabled is None or row.enabled()))

    def _run(self, row: Command) -> None:
        row.act()
        self.refresh()

    def _restyle(self) -> None:
        for id, row in self.rows.items():
            if row.icon:
                self.actions[id].setIcon(icon(row.icon))
