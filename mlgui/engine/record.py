"""The metrics and tracks of a run, for its curves and trails."""

from bisect import bisect_left, bisect_right

import numpy as np

from algorithms.core.arrays import Floats

Series = dict[str, Floats]  # metric -> n × 2: step, value


def sampled(offset: int) -> bool:
    """Every one of the first 512 steps, then 256 for each doubling.

    The rule looks only at the step, so a trail is the same however far the run has gone since.
    """
    return offset % (1 << max(0, offset.bit_length() - 9)) == 0


class Record:
    def __init__(self) -> None:
        self._metrics: dict[str, list[tuple[int, float]]] = {}
        self._track_steps: list[int] = []
        self._tracks: list[Floats] = []

    def add_metrics(self, step: int, metrics: dict[str, float]) -> None:
        for name, value in metrics.items():
            self._metrics.setdefault(name, []).append((step, value))

    def add_track(self, step: int, track: Floats | None) -> None:
        if track is not None:
            self._track_steps.append(step)
            self._tracks.append(track)

    def series(self) -> Series:
        return {
            name: np.array(pairs, dtype=float) for name, pairs in self._metrics.items() if pairs
        }

    def tracks(self, first: int, stop: int) -> list[Floats]:
        steps = self._track_steps
        return self._tracks[bisect_left(steps, first) : bisect_left(steps, stop)]

    def drop_after(self, step: int) -> None:
        for pairs in self._metrics.values():
            del pairs[bisect_right(pairs, step, key=lambda pair: pair[0]) :]
        kept = bisect_right(self._track_steps, step)
        del self._track_steps[kept:], self._tracks[kept:]
