"""How far the student has come: lesson pages done, labs visited and practice marks."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from datetime import date, timedelta
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QLockFile

from algorithms.core.errors import InputError
from mlgui.files import write_whole

if TYPE_CHECKING:
    from mlgui.course.progress_schema import KeptPaper

VERSION = 1
RECENT = 20  # how many of a topic's latest marks are kept in order
GAPS = (1, 3, 7, 14, 30)  # days from one review of a topic to the next
PATIENCE_MS = 200  # for another copy's lock; after that, the change is saved with the next
STALE_MS = 10_000  # a lock as old as this was left behind

Stored = dict[str, Any]


class Record(NamedTuple):
    right: int = 0
    wrong: int = 0
    recent: tuple[bool, ...] = ()  # the latest last


class CourseProgress:
    """Each change is made to the file as it is now, under a lock, so two open copies both count.

    Without a path nothing is stored. `listeners` are called after each change, and `warn` with
    whatever the user should know about the file.
    """

    def __init__(
        self, path: Path | None = None, warn: Callable[[str], object] = lambda _: None
    ) -> None:
        self.path, self.warn = path, warn
        self.listeners: list[Callable[[], object]] = []
        # As the file was when last seen.
        self._saved: Stored = {"version": VERSION, "pages": {}, "labs": [], "practice": {}}
        self._unsaved: list[Callable[[Stored], object]] = []
        self._warned: set[str] = set()

    def pages_done(self, lesson: str) -> frozenset[str]:
        return frozenset(self._current["pages"].get(lesson, ()))

    def finish_page(self, lesson: str, page: str) -> None:
        if page not in self.pages_done(lesson):
            self._change(lambda stored: _include(stored["pages"].setdefault(lesson, []), page))

    def visited(self, lab: str) -> bool:
        return lab in self._current["labs"]

    def visit_lab(self, lab: str) -> None:
        if not self.visited(lab):
            self._change(lambda stored: _include(stored["labs"], lab))

    def passed(self, exercise: str) -> bool:
        return exercise in self._current.get("exercises", ())

    def pass_exercise(self, exercise: str) -> None:
        if not self.passed(exercise):
            self._change(lambda stored: _include(stored.setdefault("exercises", []), exercise))

    def record(self, topic: str) -> Record:
        marks = self._current["practice"].get(topic)
        return Record(marks["right"], marks["wrong"], tuple(marks["recent"])) if marks else Record()

    def mark(self, topic: str, right: bool) -> None:
        def count_it(stored: Stored) -> None:
            marks = stored["practice"].setdefault(topic, {"right": 0, "wrong": 0, "recent": []})
            marks["right" if right else "wrong"] += 1
            marks["recent"] = [*marks["recent"], bool(right)][-RECENT:]

        self._change(count_it)

    def reviews(self) -> dict[str, date]:
        """When each weak topic is next due, the soonest first."""
        days = {t: date.fromisoformat(r["due"]) for t, r in self._current.get("review", {}).items()}
        return dict(sorted(days.items(), key=lambda pair: pair[1]))

    def due(self, today: date | None = None) -> list[str]:
        return [topic for topic, day in self.reviews().items() if day <= (today or date.today())]

    def schedule(self, topic: str, right: bool, today: date | None = None) -> None:
        """A miss brings a topic back tomorrow. Each success when it is due lengthens the gap."""
        today = today or date.today()

        def plan(stored: Stored) -> None:
            reviews = stored.setdefault("review", {})
            passed = reviews.pop(topic, {"passed": len(GAPS)})["passed"] + 1 if right else 0
            if passed < len(GAPS):
                reviews[topic] = {"due": str(today + timedelta(GAPS[passed])), "passed": passed}

        if not right or topic in self.due(today):
            self._change(plan)

    @property
    def paper(self) -> "KeptPaper | None":
        kept: KeptPaper | None = self._current.get("paper")
        return kept

    def keep_paper(self, paper: "KeptPaper | None") -> None:
        """No mark changes, so the listeners are not called."""
        self._unsaved.append(lambda stored: stored.update(paper=paper))
        self.sync()

    def sync(self) -> None:
        """Takes in what another copy has added, and saves whatever is still unsaved."""
        if self.path is not None:
            with self._locked(self.path) as ours:
                if self._read(self.path, ours) and ours and self._unsaved:
                    self._write(self.path)
        self._current = self._with_unsaved()

    @cached_property
    def _current(self) -> Stored:
        """What is saved and what is not, together. The file is read when first needed."""
        self.sync()
        return self._with_unsaved()

    def _change(self, change: Callable[[Stored], object]) -> None:
        self._unsaved.append(change)
        self.sync()
        for listener in self.listeners:
            listener()

    def _with_unsaved(self) -> Stored:
        stored = deepcopy(self._saved)
        for change in self._unsaved:
            change(stored)
        return stored

    @contextmanager
    def _locked(self, path: Path) -> Iterator[bool]:
        """Whether the file may be changed. It can always be read, being replaced whole."""
        lock = QLockFile(f"{path}.lock")
        lock.setStaleLockTime(STALE_MS)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self._cannot_save(error.strerror)
            ours = False
        else:
            ours = lock.tryLock(PATIENCE_MS)
        if lock.error() not in (lock.LockError.NoError, lock.LockError.LockFailedError):
            self._cannot_save("Its folder cannot be written to")
        try:
            yield ours
        finally:
            lock.unlock()

    def _read(self, path: Path, ours: bool) -> bool:
        """False if the file must be left alone."""
        from mlgui.course.progress_schema import is_sound

        try:
            stored = json.loads(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return True
        except OSError as error:
            self._cannot_save(error.strerror)
            return False
        except (ValueError, RecursionError):
            stored = None
        version = stored.get("version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > VERSION:
            self._say(
                f"{path} was written by a newer mlgui and is left as it is. "
                "Update mlgui to see that progress and add to it."
            )
            return False
        if version != VERSION or not is_sound(stored):
            return ours and self._set_aside(path)
        self._saved = stored
        return True

    def _set_aside(self, path: Path) -> bool:
        names = (path.with_name(f"{path.name}.damaged-{n}") for n in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            path.rename(aside)
        except OSError as error:
            self._cannot_save(error.strerror)
            return False
        self._say(f"The record of your progress was damaged, so it is set aside as {aside}.")
        self._unsaved.append(lambda _: None)  # so that what is remembered of it is saved
        return True

    def _write(self, path: Path) -> None:
        stored = self._with_unsaved()
        try:
            write_whole(path, json.dumps(stored, indent=1))
        except InputError as error:
            self._cannot_save(getattr(error.__context__, "strerror", None))
        else:
            self._saved, self._unsaved = stored, []

    def _cannot_save(self, cause: str | None) -> None:
        self._say(
            f"Your progress cannot be kept in {self.path}: {cause or 'It cannot be written'}. "
            "Until you can write there, it lasts only while mlgui is open."
        )

    def _say(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.warn(message)


def _include(names: list[str], name: str) -> None:
    if name not in names:
        names.append(name)
