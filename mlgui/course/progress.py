"""How far the student has come: lesson pages done, labs visited and practice marks."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from algorithms.core.errors import InputError
from mlgui.files.atomic import write_whole

VERSION = 1
RECENT = 20  # how many of a topic's latest marks are kept in order

Stored = dict[str, Any]


@dataclass(frozen=True)
class Record:
    right: int = 0
    wrong: int = 0
    recent: tuple[bool, ...] = ()  # the latest last


class CourseProgress:
    """Each change is made to the file as it is now, so two copies of the app both count.

    Without a path nothing is stored. `listeners` are called after each change, and `warn` with
    whatever the user should know about the file.
    """

    def __init__(
        self, path: Path | None = None, warn: Callable[[str], object] = lambda _: None
    ) -> None:
        self.path, self.warn = path, warn
        self.listeners: list[Callable[[], object]] = []
        self._stored: Stored | None = None  # read when first needed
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

    def record(self, topic: str) -> Record:
        marks = self._current["practice"].get(topic)
        return Record(marks["right"], marks["wrong"], tuple(marks["recent"])) if marks else Record()

    def mark(self, topic: str, right: bool) -> None:
        def count_it(stored: Stored) -> None:
            marks = stored["practice"].setdefault(topic, {"right": 0, "wrong": 0, "recent": []})
            marks["right" if right else "wrong"] += 1
            marks["recent"] = [*marks["recent"], bool(right)][-RECENT:]

        self._change(count_it)

    @property
    def _current(self) -> Stored:
        if self._stored is None:
            self._stored = self._read() or _empty()
        return self._stored

    def _change(self, change: Callable[[Stored], object]) -> None:
        change(self._current)
        self._unsaved.append(change)
        if (latest := self._read()) is not None:
            for unsaved in self._unsaved:
                unsaved(latest)
            self._stored = latest
            self._write(latest)
        for listener in self.listeners:
            listener()

    def _read(self) -> Stored | None:
        """What to build on, or None if the file must be left alone."""
        if self.path is None:
            return None
        try:
            stored = json.loads(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return self._afresh()
        except OSError as error:
            self._cannot_save(error)
            return None
        except (ValueError, RecursionError):
            stored = None
        version = stored.get("version") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > VERSION:
            self._say(
                f"{self.path} was written by a newer mlgui and is left as it is. "
                "Update mlgui to see that progress and add to it."
            )
            return None
        return stored if version == VERSION and _sound(stored) else self._set_aside(self.path)

    def _afresh(self) -> Stored:
        """With no file to build on, what is in memory is all there is to save."""
        self._unsaved.clear()
        return self._stored or _empty()

    def _set_aside(self, path: Path) -> Stored | None:
        names = (path.with_name(f"{path.name}.damaged-{n}") for n in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            path.rename(aside)
        except OSError as error:
            self._cannot_save(error)
            return None
        self._say(f"The record of your progress was damaged, so it is set aside as {aside}.")
        return self._afresh()

    def _write(self, stored: Stored) -> None:
        assert self.path is not None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self.path, json.dumps(stored, indent=1))
            self._unsaved.clear()
        except OSError as error:
            self._cannot_save(error)
        except InputError as error:
            self._cannot_save(error.__context__ or error)

    def _cannot_save(self, error: BaseException) -> None:
        cause = getattr(error, "strerror", None) or error
        self._say(
            f"Your progress cannot be kept in {self.path}: {cause}. "
            "Until you can write there, it lasts only while mlgui is open."
        )

    def _say(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.warn(message)


def _empty() -> Stored:
    return {"version": VERSION, "pages": {}, "labs": [], "practice": {}}


def _include(names: list[str], name: str) -> None:
    if name not in names:
        names.append(name)


def _sound(stored: Stored) -> bool:
    def list_of(kind: type, value: object) -> bool:
        return isinstance(value, list) and all(isinstance(item, kind) for item in value)

    try:
        return (
            list_of(str, stored["labs"])
            and all(list_of(str, pages) for pages in stored["pages"].values())
            and all(
                list_of(bool, marks["recent"])
                and all(type(marks[key]) is int and marks[key] >= 0 for key in ("right", "wrong"))
                for marks in stored["practice"].values()
            )
        )
    except (KeyError, TypeError, AttributeError):
        return False
