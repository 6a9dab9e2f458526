"""Holds a reopened run to the steps that were saved with it.

Replay is exact only on one build and machine: a difference in the last digit can change which
point is picked next. So at each saved step the saved state takes the place of the replayed one.
"""

import math
from typing import Any

import numpy as np

from algorithms.core.arrays import Frozen
from algorithms.core.drawing import box_around
from algorithms.core.presenter import StepContext
from algorithms.core.state import State
from algorithms.core.step import Step
from algorithms.core.viewport import Viewport
from algorithms.registry import marks_for, presenter_for
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import SavedStep
from mlgui.engine.prepared import PreparedRun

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


class ReplayGuard:
    def __init__(self, saved_steps: tuple[SavedStep, ...]) -> None:
        self.adopted: dict[int, SavedStep] = {}  # those that stand in for a different replay
        self._saved_steps = {saved_step.step: saved_step for saved_step in saved_steps}
        self._caveats: dict[int, str] = {}
        self._skips: dict[int, int] = {}  # to a saved step, from where the replay had ended

    @property
    def caveats(self) -> list[str]:
        return list(self._caveats.values())

    def caveat_at(self, step: int) -> str:
        """Said at the saved steps, and on either side of a break in the run."""
        if step + 1 in self._caveats:
            return self._caveats[step + 1]
        earlier = [text for at, text in self._caveats.items() if at <= step]
        return earlier[-1] if earlier and step in self._saved_steps else ""

    def follow(self, saved_steps: tuple[SavedStep, ...], head: int) -> None:
        self._saved_steps = {saved_step.step: saved_step for saved_step in saved_steps}
        for found in (self.adopted, self._caveats, self._skips):
            for step in [step for step in found if step > head]:
                del found[step]

    def next(self, head: int, last: int) -> SavedStep | None:
        untried = (a for a in self._saved_steps.values() if a.step not in self._caveats)
        return next((saved_step for saved_step in untried if head < saved_step.step <= last), None)

    def latest(self, after: int, last: int) -> SavedStep | None:
        steps = [step for step in self.adopted if after < step <= last]
        return self.adopted[max(steps)] if steps else None

    def real(self, step: int) -> int:
        """A step that was skipped shows the last one that the replay had."""
        return next((end for to, end in self._skips.items() if end < step < to), step)

    def still_needed(self, head: int) -> list[SavedStep]:
        return [a for a in self._saved_steps.values() if a.step in self.adopted or a.step > head]

    def settle(self, step: int, prepared: PreparedRun, replayed: State) -> State:
        """The state to go on from."""
        saved_step = self._saved_steps.get(step)
        if saved_step is None or (gap := difference(saved_step.after, replayed)) == 0:
            return replayed
        return saved_step.after if self._adopt(saved_step, prepared, replayed, gap) else replayed

    def skip_to(
        self, head: int, saved_step: SavedStep, prepared: PreparedRun, ended: State
    ) -> bool:
        if self._adopt(saved_step, prepared, ended, math.inf):
            self._skips[saved_step.step] = head
        return saved_step.step in self._skips

    def _adopt(
        self, saved_step: SavedStep, prepared: PreparedRun, replayed: State, gap: float
    ) -> bool:
        if type(saved_step.after) is not type(replayed) or not usable(saved_step, prepared):
            self._caveats[saved_step.step] = UNUSABLE.format(saved_step.step)
            return False
        self.adopted[saved_step.step] = saved_step
        if gap > ROUNDING:
            self._caveats[saved_step.step] = DRIFTED.format(saved_step.step)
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


def usable(saved_step: SavedStep, prepared: PreparedRun) -> bool:
    """Only the algorithm knows what shapes its state should have, so it is asked to use it."""
    if (saved_step.before is None) != (saved_step.after.index == 0):
        return False
    try:
        for state in filter(None, (saved_step.before, saved_step.after)):
            metrics = Step(prepared.algorithm, prepared.data, state).metrics
            if np.isnan(list(metrics.values())).any():
                return False
            if not all(0 <= row < prepared.data.N for row in state.touched):
                return False
            if state.status == "running":
                prepared.algorithm.next(prepared.data, state)
        shown = CanvasView.of(prepared.setup)
        box = box_around(shown.xy[prepared.setup.complete])
        view = prepared.viewport(Viewport(box, 8, plane=shown.plane))
        ctx: StepContext[Any, Any, Any] = StepContext(
            prepared.algorithm, prepared.data, saved_step.before, saved_step.after, view
        )
        presenter = presenter_for(prepared.algorithm)
        presenter.explain(ctx)
        list(marks_for(ctx))
    except Exception:
        return False
    return True
