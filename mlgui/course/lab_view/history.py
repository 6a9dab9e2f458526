"""Undo and redo for one lab. Labs are immutable, so an entry is simply an earlier one."""

from mlgui.course.labs.lab import Lab

MOST_ENTRIES = 500


class LabHistory:
    def __init__(self) -> None:
        self.past: list[Lab] = []
        self.future: list[Lab] = []
        self._gesture: object = None

    def record(self, before: Lab, gesture: object = None) -> None:
        """Edits in a row that name the same gesture, such as one drag, are undone together."""
        if gesture is None or gesture != self._gesture:
            self.past = [*self.past, before][-MOST_ENTRIES:]
        self.future, self._gesture = [], gesture

    def undo(self, now: Lab) -> Lab:
        return self._move(self.past, self.future, now)

    def redo(self, now: Lab) -> Lab:
        return self._move(self.future, self.past, now)

    def _move(self, source: list[Lab], destination: list[Lab], now: Lab) -> Lab:
        self._gesture = None
        if not source:
            return now
        destination.append(now)
        return source.pop()
