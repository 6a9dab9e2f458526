"""Keeps the picture moving through a step that takes long."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from algorithms.core.context import StepContext
from algorithms.core.marks import Mark
from algorithms.core.progress import SoFar, listening
from algorithms.core.viewport import Viewport
from mlgui.engine.canvas_marks import canvas_marks
from mlgui.engine.contexts import Context
from mlgui.engine.messages import COARSE, FINE, FrameRequest, Preparing, WithinStep
from mlgui.engine.trace import Trace

# Seconds after a frame: at most while playing fast, and while a single step is awaited.
AT_SPEED, AT_REST = 0.012, 0.15


class PreparationReporter:
    def __init__(self, post: Callable[[Preparing], None]) -> None:
        self._post, self._due = post, perf_counter() + AT_REST

    def __call__(self, words: str, so_far: SoFar | None) -> None:
        if (now := perf_counter()) >= self._due:
            self._due = now + AT_REST
            self._post(Preparing(words))


@dataclass
class StepReporter:
    side: int
    serial: int
    trace: Trace
    request: FrameRequest  # the last one
    post: Callable[[WithinStep], None]
    quiet_since: float = 0.0

    def __call__(self, words: str, so_far: SoFar | None) -> None:
        began, moving = perf_counter(), self.request.resolution < FINE
        wait = min(AT_SPEED, self.request.patience) if moving else AT_REST
        if self.request.step <= self.trace.head or began < self.quiet_since + wait:
            return
        with listening(None):
            marks = so_far and self._marks(so_far)
        self.post(WithinStep(self.side, self.serial, self.trace.head + 1, words, marks))
        # Training keeps at least two thirds of the time.
        self.quiet_since = began + max(0, 3 * (perf_counter() - began) - wait)

    def _marks(self, so_far: SoFar) -> tuple[Mark, ...] | None:
        prepared, request = self.trace.prepared, self.request
        if prepared is None:
            return None
        view = prepared.viewport(Viewport(request.box, COARSE, plane=request.plane))
        learner, data, scaling = prepared.algorithm, prepared.data, prepared.training.scaling
        ctx: Context = StepContext(learner, data, None, so_far(), view, scaling=scaling)
        return canvas_marks(ctx, prepared, request.slice_name, request.above, request.judging)[0]
