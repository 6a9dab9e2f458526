"""Menu commands as rows of a table, and the menus made from them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mlgui.panels.latin_shortcuts import LatinShortcuts
from mlgui.panels.widgets import literal, tip
from mlgui.theme import icon, look

MENUS = ("&File", "&Edit", "&Data", "&Run", "&View", "&Present", "&Learn", "&Help")
CALM_MS = 120  # between two looks at the commands during a drag
# macOS keeps these in the application's menu. Left to guess, Qt would also move any "Options".
ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


class Command(NamedTuple):
    """An entry of a menu, with its keys and what it does."""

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
    anywhere: bool = False  # whether it works while the canvas is away, as in a lab
    featured: bool = False  # whether it has a button at the right of the toolbar


class Commands(QObject):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.rows: dict[str, Command] = {}
        self.actions: dict[str, QAction] = {}
        self._groups: dict[str, QActionGroup] = {}
        self.canvas_on_show = True
        self._orders: dict[QAction, int] = {}
        self.instead: dict[str, Command] = {}  # rows that for now take the place of those named
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        for menu in self._menus.values():
            menu.aboutToShow.connect(self.refresh)
        self._later = QTimer(self, singleShot=True, interval=CALM_MS)
        self._later.timeout.connect(self.refresh)
        look.changed.connect(self._restyle)
        LatinShortcuts(window)

    def __getitem__(self, id: str) -> QAction:
        return self.actions[id]

    def menu(self, path: str, order: int = 0, apart: bool = False) -> QMenu:
        """A submenu is made, at that place in its parent, when it is first asked for."""
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            submenu = self._menus[path] = QMenu(title, self.menu(parent, order))
            submenu.menuAction().setMenuRole(QAction.MenuRole.NoRole)
            submenu.aboutToShow.connect(self.refresh)
            self._insert(parent, submenu.menuAction(), order, apart)
        return self._menus[path]

    def featured(self) -> list[QAction]:
        actions = [self.actions[id] for id, row in self.rows.items() if row.featured]
        return sorted(actions, key=self._orders.__getitem__)

    def add(self, rows: Iterable[Command], order: int) -> None:
        """In each menu the rows stay together, below those added with a lower `order`."""
        for row in rows:
            action = self.actions[row.id] = QAction(row.text, self)
            self.rows[row.id] = row
            named = row.text.rstrip("…")
            if row.keys:
                action.setShortcuts([QKeySequence(key) for key in row.keys.split()])
                named += f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            action.setToolTip(tip(f"{named}. {row.help}" if row.help else named))
            action.setCheckable(row.checked is not None)
            action.setIconVisibleInMenu(False)
            action.setMenuRole(ROLES.get(row.id, QAction.MenuRole.NoRole))
            action.triggered.connect(lambda _=False, row=row: self._run(row))
            if row.icon:
                action.setIcon(icon(row.icon))
            if row.group:
                if row.group not in self._groups:
                    self._groups[row.group] = QActionGroup(self)
                action.setActionGroup(self._groups[row.group])
            self._show_state(row)
            self._insert(row.menu, action, order, row.apart)
            if row.keys:  # so that they work while the menu bar is hidden
                self._window.addAction(action)

    def refresh(self) -> None:
        for row in self.rows.values():
            self._show_state(row)

    def refresh_now_and_then(self) -> None:
        """For a drag, which edits the scene at every move of the mouse."""
        if not self._later.isActive():
            self._later.start()
            self.refresh()

    def _insert(self, path: str, action: QAction, order: int, apart: bool) -> None:
        menu, new = self.menu(path, order), [action]
        if apart:
            new.insert(0, QAction(self))
            new[0].setSeparator(True)
        later = next((other for other in menu.actions() if self._orders[other] > order), None)
        self._orders |= dict.fromkeys(new, order)
        menu.insertActions(later, new) if later else menu.addActions(new)

    def _show_state(self, row: Command) -> None:
        action, row = self.actions[row.id], self.instead.get(row.id, row)
        if row.checked is not None:
            action.setChecked(row.checked())
        if row.detail is not None:
            action.setText(": ".join(filter(None, (row.text, literal(row.detail())))))
        if row.shown is not None:
            action.setVisible(row.shown())
        allowed = self.canvas_on_show or row.anywhere
        action.setEnabled(allowed and (row.enabled is None or row.enabled()))

    def _run(self, row: Command) -> None:
        self.instead.get(row.id, row).act()
        self.refresh()

    def _restyle(self) -> None:
        for id, row in self.rows.items():
            if row.icon:
                self.actions[id].setIcon(icon(row.icon))
