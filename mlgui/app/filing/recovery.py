"""Autosave: unsaved work is kept on the disk, where the next launch finds it after a crash.

Each window has a slot of three files: the scene, the name and digest of the file that it came
from, and a lock. A slot whose lock can be taken belongs to a window that has died.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from algorithms.core.errors import InputError
from mlgui.app.filing.document import Origin
from mlgui.app.filing.writer import SceneWriter
from mlgui.document.saved import SavedScene
from mlgui.files import write_whole
from mlgui.scenes import SUFFIX

UnsavedWork = tuple[SavedScene, Origin | None]  # and the file that Save would write
SOON, LATER = 1.0, 5.0  # seconds after an edit, and after a mere change of step


class Recovery(QObject):
    trouble = Signal(str)  # why autosave is not working, or nothing once it works again

    def __init__(
        self,
        folder: Path,
        unsaved: Callable[[], UnsavedWork | None],
        writer: SceneWriter,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._folder, self._unsaved, self._writer = folder, unsaved, writer
        self._slot = folder / (os.urandom(8).hex() + SUFFIX)
        self._lock = _lock_of(self._slot)
        self._claimed: list[tuple[Path, QLockFile]] = []  # removed once this slot holds their work
        self._written: UnsavedWork | None = None
        self._writing = self._closed = False
        self._rest = 0.0  # a large scene is written less often, to leave the window its time
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)

    def touch(self, seconds: float = SOON) -> None:
        """Further changes do not put the write off, so a long stroke is kept as it goes."""
        wait = round(1000 * max(seconds, self._rest))
        if not self._closed and not 0 <= self._timer.remainingTime() <= wait:
            self._timer.start(wait)

    def write(self) -> None:
        work = self._unsaved()
        if self._writing:
            self.touch()
        elif work != self._written or self._claimed:
            claimed, self._claimed = self._claimed, []
            self._written, self._writing = work, True
            then = partial(self._on_written, work, claimed, monotonic())
            self._writer.do(partial(self._store, work, claimed), then)

    def orphans(self) -> list[Path]:
        """The slots that dead windows left, the newest first."""
        found = {}
        with suppress(OSError):
            for slot in self._folder.glob(f"*{SUFFIX}"):
                if slot != self._slot and (lock := _taken(slot)):
                    with suppress(OSError):
                        found[slot] = slot.stat().st_mtime
                    lock.unlock()
        return sorted(found, key=found.__getitem__, reverse=True)

    def claim(self) -> UnsavedWork | None:
        """Takes over the newest orphan. Raises InputError, once, for one that cannot be read."""
        for slot in self.orphans():
            if (lock := _taken(slot)) is None:
                continue
            from mlgui.scenes.reading import read_scene

            try:
                saved = read_scene(slot)
            except InputError as error:
                aside = slot.with_suffix(".unread")
                with suppress(OSError):
                    slot.rename(aside)
                lock.unlock()
                cause = str(error).split(". ")[0].replace(slot.name, "it")
                raise InputError(
                    f"Some unsaved work could not be recovered, as {cause}. It is kept in {aside}."
                ) from None
            self._claimed.append((slot, lock))
            return saved, _origin_of(slot)
        return None

    def leave_behind(self) -> None:
        """Writes the work as it is now, for the next launch to find."""
        if not self._closed:
            self._closed = True
            self._timer.stop()
            self._writer.do(partial(self._store, self._unsaved(), self._claimed))
            self._let_go()

    def close(self) -> None:
        """The user has saved or discarded the work, so there is nothing to recover."""
        self._closed = True
        self._timer.stop()
        if self._written or self._claimed or self._lock.isLocked():
            self._writer.do(partial(self._store, None, self._claimed))
        self._let_go()

    def _let_go(self) -> None:
        self._writer.close()
        for lock in (self._lock, *(lock for _, lock in self._claimed)):
            lock.unlock()

    def _store(self, work: UnsavedWork | None, claimed: list[tuple[Path, QLockFile]]) -> None:
        if work is None:
            _remove(self._slot)
        else:
            from mlgui.scenes.writing import write_scene

            locked = False
            with suppress(OSError):  # with no folder, asking for the lock makes Qt warn on Windows
                self._folder.mkdir(parents=True, exist_ok=True)
                locked = self._lock.isLocked() or self._lock.tryLock(0)
            if not locked:
                raise InputError(f"Cannot write in {self._folder}.")
            # Never the old scene with the new name, or Save would replace the wrong file.
            if _origin_of(self._slot) != work[1]:
                self._slot.with_suffix(".origin").unlink(missing_ok=True)
            write_scene(self._slot, work[0])
            if _origin_of(self._slot) != work[1] and work[1] is not None:
                write_whole(self._slot.with_suffix(".origin"), _encoded(work[1]))
        for slot, lock in claimed:
            _remove(slot)
            lock.unlock()

    def _on_written(
        self,
        work: UnsavedWork | None,
        claimed: list[tuple[Path, QLockFile]],
        began: float,
        problem: str,
    ) -> None:
        self._writing, self._rest = False, min(3 * (monotonic() - began), 10.0)
        if problem:
            self._written, self._claimed = None, claimed + self._claimed
            cause = problem.split(". ")[0].rstrip(".")
            self.trouble.emit(f"Autosave is not working, so save your work yourself. {cause}.")
            self.touch(LATER)
        elif work is not None:  # having nothing to write proves nothing
            self.trouble.emit("")


def _lock_of(slot: Path) -> QLockFile:
    lock = QLockFile(str(slot.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # held for as long as its process lives, however long that is
    return lock


def _taken(slot: Path) -> QLockFile | None:
    """A dead window's process number may still be in use, but the system's own lock is gone."""
    lock = _lock_of(slot)
    return lock if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)) else None


def _encoded(origin: Origin) -> bytes:
    return os.fsencode(origin.path) + b"\0" + origin.digest.encode()


def _origin_of(slot: Path) -> Origin | None:
    with suppress(OSError):
        path, _, digest = os.fsdecode(slot.with_suffix(".origin").read_bytes()).partition("\0")
        return Origin(Path(path), digest)
    return None


def _remove(slot: Path) -> None:
    for path in (slot, slot.with_suffix(".origin"), *slot.parent.glob(f".{slot.stem}*.part")):
        with suppress(OSError):
            path.unlink()
