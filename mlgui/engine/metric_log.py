"""The metrics and tracks of a run, for its curves and trails."""

from array import array
from bisect import bisect_left, bisect_right
from collections import deque
from time import perf_counter
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.step import Step
from algorithms.registry import presenter_for

Series = dict[str, Floats]  # metric -> n × 2: step, value
ALLOWANCE = 0.25  # seconds for metrics, beyond as long again as training has taken


def sampled(offset: int) -> bool:
    """Every one of the first 512 steps, then 256 for each doubling.

    The rule looks only at the step, so a trail is the same however far the run has gone since.
    """
    return offset % (1 << max(0, offset.bit_length() - 9)) == 0


class MetricLog:
    """Metrics and tracks can cost more than the step itself, so they may wait in a backlog."""

    def __init__(self) -> None:
        self.spare = ALLOWANCE
        self._backlog: deque[tuple[int, Step[Any, Any], bool]] = deque()
        self._untracked: deque[tuple[int, Step[Any, Any]]] = deque()
        self.skipped: list[int] = []  # steps that there was no time to measure
        self.count = 0  # of the steps measured, ever
        self.known: dict[int, dict[str, float]] = {}  # by step
        self._metrics: dict[str, tuple[array[float], array[float]]] = {}  # steps, values
        self._track_steps: list[int] = []
        self._tracks: list[Floats] = []

    @property
    def behind(self) -> bool:
        return bool(self._backlog)

    def add(self, at: int, step: Step[Any, Any], essential: bool) -> None:
        """A step that is not `essential` is skipped once the spare time has run out."""
        self._backlog.append((at, step, essential))
        self._untracked.append((at, step))

    def catch_up(self, seconds: float = float("inf")) -> None:
        deadline = perf_counter() + seconds
        while self._backlog and (began := perf_counter()) < deadline:
            at, step, essential = self._backlog.popleft()
            if essential or self.spare > 0:
                self.measure(at, step)
                self.spare -= perf_counter() - began
            else:
                self.skipped.append(at)
            self._track_before(at + 1)

    def measure(self, at: int, step: Step[Any, Any]) -> None:
        self.count += 1
        self.known[at] = step.metrics
        for name, value in self.known[at].items():
            steps, values = self._metrics.setdefault(name, (array("d"), array("d")))
            place = bisect_left(steps, at)
            steps.insert(place, at)
            values.insert(place, value)

    def take_skipped(self) -> int:
        """The roundest in binary, so that a gap is halved, then quartered, and so on."""
        at = max(self.skipped, key=lambda at: at & -at)
        self.skipped.remove(at)
        return at

    def series(self) -> Series:
        return {name: np.column_stack(pair) for name, pair in self._metrics.items() if pair[0]}

    def tracks(self, first: int, stop: int) -> list[Floats]:
        self._track_before(stop)
        steps = self._track_steps
        return self._tracks[bisect_left(steps, first) : bisect_left(steps, stop)]

    def drop_after(self, step: int) -> None:
        for waiting in (self._backlog, self._untracked):
            while waiting and waiting[-1][0] > step:
                waiting.pop()
        self.skipped = [at for at in self.skipped if at <= step]
        self.known = {at: metrics for at, metrics in self.known.items() if at <= step}
        for steps, values in self._metrics.values():
            kept = bisect_right(steps, step)
            del steps[kept:], values[kept:]
        kept = bisect_right(self._track_steps, step)
        del self._track_steps[kept:], self._tracks[kept:]

    def _track_before(self, stop: int) -> None:
        while self._untracked and self._untracked[0][0] < stop:
            at, step = self._untracked.popleft()
            if (track := presenter_for(step.algorithm).track(step)) is not None:
                self._track_steps.append(at)
                self._tracks.append(track)
