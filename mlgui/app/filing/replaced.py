"""Work that a preset, a paste or Clear has replaced, kept on the disk with no question asked."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from algorithms.core.wording import count
from mlgui.document.experiment import END
from mlgui.document.saved import SavedScene
from mlgui.scenes import SUFFIX

TITLE = "Recover replaced work"
MOST_KEPT = 30


class Replaced:
    def __init__(self, folder: Path | None, menu: QMenu, recover: Callable[[Path], object]) -> None:
        self._folder, self._menu, self._recover = folder, menu, recover
        menu.aboutToShow.connect(self._fill)

    @property
    def paths(self) -> list[Path]:
        """The newest first."""
        return sorted(self._folder.glob(f"*{SUFFIX}"), reverse=True) if self._folder else []

    def keep(self, saved: SavedScene) -> None:
        """Raises InputError if it cannot."""
        from mlgui.scenes.writing import write_scene

        assert self._folder is not None
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        size = count(len(saved.scene.experiments[0].setup_at(END).points), "point")
        name = f"{datetime.now():%Y-%m-%d %H.%M.%S_%f}{os.urandom(2).hex()}_{size}{SUFFIX}"
        write_scene(self._folder / name, saved)
        for old in self.paths[MOST_KEPT:]:
            with suppress(OSError):
                old.unlink()

    def _fill(self) -> None:
        self._menu.clear()
        for path in self.paths:
            parts = path.stem.split("_")
            title = f"{parts[-1]}, replaced {parts[0].replace('.', ':')}"
            self._menu.addAction(title, partial(self._recover, path))
        if self._menu.isEmpty():
            self._menu.addAction("Nothing has been replaced").setEnabled(False)
