"""Holds a reopened run to the steps that were saved with it.

Replay is exact only on one build and machine: a difference in the last digit can change which
point is picked next. So at each saved step the saved state takes the place of the replayed one.
"""

import math
from typing import Any

import numpy as np

from algorithms.core.algorithm import Step
from algorithms.core.arrays import Frozen
from algorithms.core.drawing import box_around
from algorithms.core.presenter import StepContext, Viewport
from algorithms.core.state import State
from algorithms.registry import presenter_for
from mlgui.document.experiment import Anchor
from mlgui.engine.stage import Stage

ROUNDING = 1e-8  # a relative difference too small to show on screen
WORDING = ("message", "notes")  # may be reworded without changing the run

DRIFTED = (
    "Step {0:,} is exactly as it was saved, but the steps before it replay differently here, as "
    "they can on another computer or version."
)
UNUSABLE = (
    "The state saved at step {0:,} does not fit this run, so the run was replayed from its points "
    "and settings and may differ from the one that was saved."
)


class Anchoring:
    def __init__(self, anchors: tuple[Anchor, ...]) -> None:
        self.adopted: dict[int, Anchor] = {}  # those that stand in for a different replay
        self._anchors = {anchor.step: anchor for anchor in anchors}
        self._caveats: dict[int, str] = {}
        self._leaps: dict[int, int] = {}  # to a saved step, from where the replay had ended

    @property
    def caveats(self) -> list[str]:
        return list(self._caveats.values())

    def caveat_at(self, step: int) -> str:
        """Said at the saved steps, and on either side of a break in the run."""
        if step + 1 in self._caveats:
            return self._caveats[step + 1]
        earlier = [text for at, text in self._caveats.items() if at <= step]
        return earlier[-1] if earlier and step in self._anchors else ""

    def follow(self, anchors: tuple[Anchor, ...], head: int) -> None:
        self._anchors = {anchor.step: anchor for anchor in anchors}
        for found in (self.adopted, self._caveats, self._leaps):
            for step in [step for step in found if step > head]:
                del found[step]

    def next(self, head: int, last: int) -> Anchor | None:
        untried = (a for a in self._anchors.values() if a.step not in self._caveats)
        return next((anchor for anchor in untried if head < anchor.step <= last), None)

    def latest(self, after: int, last: int) -> Anchor | None:
        steps = [step for step in self.adopted if after < step <= last]
        return self.adopted[max(steps)] if steps else None

    def real(self, step: int) -> int:
        """A step that was leapt over shows the last one that the replay had."""
        return next((end for to, end in self._leaps.items() if end < step < to), step)

    def still_needed(self, head: int) -> list[Anchor]:
        return [a for a in self._anchors.values() if a.step in self.adopted or a.step > head]

    def settle(self, step: int, stage: Stage, replayed: State) -> State:
        """The state to go on from."""
        anchor = self._anchors.get(step)
        if anchor is None or (gap := difference(anchor.after, replayed)) == 0:
            return replayed
        return anchor.after if self._adopt(anchor, stage, replayed, gap) else replayed

    def leap(self, head: int, anchor: Anchor, stage: Stage, ended: State) -> bool:
        if self._adopt(anchor, stage, ended, math.inf):
            self._leaps[anchor.step] = head
        return anchor.step in self._leaps

    def _adopt(self, anchor: Anchor, stage: Stage, replayed: State, gap: float) -> bool:
        if type(anchor.after) is not type(replayed) or not usable(anchor, stage):
            self._caveats[anchor.step] = UNUSABLE.format(anchor.step)
            return False
        self.adopted[anchor.step] = anchor
        if gap > ROUNDING:
            self._caveats[anchor.step] = DRIFTED.format(anchor.step)
        return True


def difference(a: Any, b: Any) -> float:
    """The largest relative difference between two states; infinite if they differ in kind."""
    if isinstance(a, Frozen) and type(a) is type(b):
        names = [name for name in a.__dataclass_fields__ if name not in WORDING]
        return max(difference(getattr(a, name), getattr(b, name)) for name in names)
    if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
        return max(map(difference, a, b), default=0.0)
    x, y = np.asarray(a if _is_numeric(a) else 0), np.asarray(b if _is_numeric(b) else 0)
    if not (_is_numeric(a) and _is_numeric(b) and x.shape == y.shape):
        return 0.0 if isinstance(a, str | None) and type(a) is type(b) and a == b else math.inf
    if np.array_equal(x, y, equal_nan=True):
        return 0.0
    unlike = x != y
    if x.dtype.kind != "f" or not np.isfinite([x[unlike], y[unlike]]).all():
        return math.inf
    size = np.abs(x[np.isfinite(x)]).max(initial=1e-3)  # what is nearly zero is all rounding
    return float(np.abs(x[unlike] - y[unlike]).max() / size)


def _is_numeric(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.number | np.bool_ | int | float)


def usable(anchor: Anchor, stage: Stage) -> bool:
    """Only the algorithm knows what shapes its state should have, so it is asked to use it."""
    if (anchor.before is None) != (anchor.after.index == 0):
        return False
    try:
        for state in filter(None, (anchor.before, anchor.after)):
            metrics = Step(stage.algorithm, stage.data, state).metrics
            if np.isnan(list(metrics.values())).any():
                return False
            if not all(0 <= row < stage.data.N for row in state.touched):
                return False
            if state.status == "running":
                stage.algorithm.next(stage.data, state)
        view = Viewport(box_around(stage.scaling.apply(stage.setup.points.xy)), 8)
        ctx: StepContext[Any, Any, Any] = StepContext(
            stage.algorithm, stage.data, anchor.before, anchor.after, view
        )
        presenter = presenter_for(stage.algorithm)
        presenter.explain(ctx)
        list(presenter.marks(ctx))
    except Exception:
        return False
    return True
