"""An unsaved deck's autosave, which outlasts a crash."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from mlgui.decks import SUFFIX
from mlgui.files import write_whole


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only its owner's end frees it
    return lock


class Drafts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own = folder / f"{os.urandom(6).hex()}{SUFFIX}"
        self._lock = _lock_for(self._own)

    def write(self, content: bytes) -> None:
        with suppress(OSError):  # writing then says why not
            self._folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        write_whole(self._own, content)

    def drop(self) -> None:
        with suppress(OSError):
            self._own.unlink()
        self._lock.unlock()

    def orphans(self) -> list[Path]:
        """Those of windows that are gone."""
        found = []
        for path in sorted(self._folder.glob(f"*{SUFFIX}")):
            if path != self._own and (lock := _lock_for(path)).tryLock(0):
                lock.unlock()
                found.append(path)
        return found
