"""Undo and redo. Scenes are immutable, so an entry is simply an earlier one."""

from itertools import pairwise
from typing import NamedTuple

from mlgui.document.experiment import END
from mlgui.document.scene import Scene

MOST_ENTRIES = 500
MOST_NUMBERS_KEPT = 40_000_000  # 320 MB


class Snapshot(NamedTuple):
    scene: Scene
    step: int
    label: str = ""  # of the edit that led away from it
    replaces: bool = False  # whether that edit brought quite other points


class History:
    def __init__(self) -> None:
        self.past: list[Snapshot] = []
        self.future: list[Snapshot] = []

    def record(self, before: Snapshot) -> None:
        self.past.append(before)
        self.future.clear()
        points = [entry.scene.experiments[0].setup_at(END).points for entry in self.past]
        # An edit that left the points alone shares them with the next.
        shared = [own.values is later.values for own, later in pairwise(points)] + [False]
        sizes = [own.numbers_held * (not same) for own, same in zip(points, shared, strict=True)]
        while len(sizes) > MOST_ENTRIES or sum(sizes) > MOST_NUMBERS_KEPT:
            del self.past[0], sizes[0]

    def undo(self, now: Snapshot) -> Snapshot:
        return _move(self.past, self.future, now)

    def redo(self, now: Snapshot) -> Snapshot:
        return _move(self.future, self.past, now)


def _move(source: list[Snapshot], destination: list[Snapshot], now: Snapshot) -> Snapshot:
    if not source:
        return now
    entry = source.pop()
    destination.append(entry._replace(scene=now.scene, step=now.step))
    return entry
