"""States kept under a byte budget. Any other state is replayed from the nearest one before it."""

from collections import OrderedDict
from typing import Any

import numpy as np

from algorithms.core.arrays import Frozen
from algorithms.core.state import State

BUDGET = 96 * 2**20
RECENT = 16  # so that stepping either way needs no replay


def size_of(value: Any) -> int:
    """Roughly the bytes that a state keeps alive."""
    if isinstance(value, np.ndarray):
        return value.nbytes + 120
    if isinstance(value, Frozen):
        return 400 + sum(map(size_of, vars(value).values()))
    return 60 + sum(map(size_of, value)) if isinstance(value, tuple) else 30


class Checkpoints:
    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self.stride = 1
        self._kept: dict[int, tuple[State, int]] = {}
        self._bytes = 0
        self._recent: OrderedDict[int, State] = OrderedDict()

    def offer(self, step: int, state: State) -> None:
        if step % self.stride or step in self._kept:
            return
        self._kept[step] = state, size_of(state)
        self._bytes += self._kept[step][1]
        if self._bytes > self.budget:
            self.stride *= 2
            self._keep({s: kept for s, kept in self._kept.items() if s % self.stride == 0})

    def touch(self, step: int, state: State) -> None:
        self._recent[step] = state
        self._recent.move_to_end(step)
        if len(self._recent) > RECENT:
            self._recent.popitem(last=False)

    def nearest(self, step: int, earliest: int) -> tuple[int, State] | None:
        """The latest known state from `earliest` to `step`."""
        known = [(s, state) for s, state in self._recent.items() if earliest <= s <= step]
        regular = step - step % self.stride
        if regular >= earliest and regular in self._kept:
            known.append((regular, self._kept[regular][0]))
        return max(known, key=lambda pair: pair[0], default=None)

    def drop_after(self, step: int) -> None:
        self._keep({s: kept for s, kept in self._kept.items() if s <= step})
        self._recent = OrderedDict((s, state) for s, state in self._recent.items() if s <= step)

    def _keep(self, kept: dict[int, tuple[State, int]]) -> None:
        self._kept = kept
        self._bytes = sum(size for _, size in kept.values())
