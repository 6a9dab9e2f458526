"""Menu commands as rows of a table, and the menus made from them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mlgui.panels.widgets import literal, tip
from mlgui.theme import icon, look

MENUS = ("&File", "&Edit", "&Data", "&Run", "&View", "&Learn", "&Help")
CALM_MS = 120  # between two looks at the commands during a drag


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
    shown: Callable[[], bool] | None = None
    group: str = ""  # of which only one is checked at a time
    apart: bool = False  # after a separator
    detail: Callable[[], str] | None = None  # what it would act on, said after its text


class Commands(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.rows: dict[str, Command] = {}
        self.actions: dict[str, QAction] = {}
        self._groups: dict[str, QActionGroup] = {}
        self.allowed: Callable[[Command], bool] | None = None  # if set, the others are disabled
        self.instead: dict[str, Command] = {}  # rows that for now take the place of those named
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        for menu in self._menus.values():
            menu.menuAction().setVisible(False)
            menu.aboutToShow.connect(self.refresh)
        self._later = QTimer(self, singleShot=True, interval=CALM_MS)
        self._later.timeout.connect(self.refresh)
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
            named = row.text.rstrip("…") + (f" ({shortcut})" if shortcut else "")
            action.setToolTip(tip(f"{named}. {row.help}" if row.help else named))
            action.setCheckable(row.checked is not None)
            action.setIconVisibleInMenu(False)
            action.triggered.connect(lambda _=False, row=row: self._run(row))
            if row.icon:
                action.setIcon(icon(row.icon))
            if row.group:
                if row.group not in self._groups:
                    self._groups[row.group] = QActionGroup(self)
                action.setActionGroup(self._groups[row.group])
            if row.apart:
                self.menu(row.menu).addSeparator()
            self.menu(row.menu).addAction(action)
            self._window.addAction(action)  # so that its keys work while the menu bar is hidden
            self._show_state(row)

    def refresh(self) -> None:
        for row in self.rows.values():
            self._show_state(row)

    def refresh_now_and_then(self) -> None:
        """For a drag, which edits the scene at every move of the mouse."""
        if not self._later.isActive():
            self._later.start()
            self.refresh()

    def _show_state(self, row: Command) -> None:
        action, row = self.actions[row.id], self.instead.get(row.id, row)
        if row.checked is not None:
            action.setChecked(row.checked())
        if row.detail is not None:
            action.setText(": ".join(filter(None, (row.text, literal(row.detail())))))
        if row.shown is not None:
            action.setVisible(row.shown())
        allowed = self.allowed is None or self.allowed(row)
        action.setEnabled(allowed and (row.enabled is None or row.enabled()))

    def _run(self, row: Command) -> None:
        self.instead.get(row.id, row).act()
        self.refresh()

    def _restyle(self) -> None:
        for id, row in self.rows.items():
            if row.icon:
                self.actions[id].setIcon(icon(row.icon))
