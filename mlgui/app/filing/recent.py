"""The files opened lately, as a submenu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from mlgui.panels.widgets import literal

MOST_RECENT = 10
KEY = "files/recent"


class Recent:
    def __init__(
        self, menu: QMenu, settings: QSettings | None, open_file: Callable[[Path], object]
    ) -> None:
        self._menu, self._settings, self._open = menu, settings, open_file
        self._paths: list[Path] = []
        menu.aboutToShow.connect(self._fill)
        menu.addAction("")  # some desktops never open an empty menu

    @property
    def paths(self) -> list[Path]:
        """Read afresh, since another copy of the app may have added to them."""
        if self._settings is not None:
            self._settings.sync()
            stored = self._settings.value(KEY)
            names = stored if isinstance(stored, list) else [stored]
            self._paths = [Path(n) for n in names if isinstance(n, str) and "\0" not in n]
            self._paths = [path for path in self._paths if path.is_absolute()]
        return self._paths[:MOST_RECENT]

    def add(self, path: Path) -> None:
        self._keep([path, *(other for other in self.paths if other != path)])

    def _keep(self, paths: list[Path]) -> None:
        self._paths = paths[:MOST_RECENT]
        if self._settings is not None:
            self._settings.setValue(KEY, list(map(str, self._paths)))
            self._settings.sync()

    def _fill(self) -> None:
        self._menu.clear()
        for path in (paths := self.paths):
            alike = sum(other.name == path.name for other in paths) > 1
            text = f"{path.name} ({path.parent})" if alike else path.name
            self._menu.addAction(literal(text), partial(self._open, path))
        self._menu.addSeparator()
        clear = self._menu.addAction("Clear the list" if paths else "No files yet")
        clear.triggered.connect(lambda: self._keep([]))
        clear.setEnabled(bool(paths))
