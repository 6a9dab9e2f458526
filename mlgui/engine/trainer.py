"""The service in the worker: it owns the traces, answers with frames, and trains ahead."""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from time import perf_counter

import numpy as np

from algorithms.core.errors import InputError
from algorithms.core.progress import Listener, SoFar, listening
from mlgui.document.experiment import SavedStep
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import (
    FINE,
    CloseRun,
    Frame,
    FrameRequest,
    RunMessage,
    RunProgress,
    StatesReply,
    StatesRequest,
)
from mlgui.engine.trace import Trace
from mlgui.engine.within_step import PreparationReporter, StepReporter
from mlgui.engine.worker import Service

LOOK_AHEAD = 3.0  # seconds of training past the step on screen, after which the worker rests
FILLING_IN = 10.0  # seconds, at most, for the gaps that a costly metric has left in the curves
SLICE = 0.002  # seconds of training between looks at the post
CURVE_INTERVAL = 0.1


class Unwanted(Exception):
    """Ends a step that was begun in advance, for a run that has since changed."""


@dataclass
class ActiveRun:
    trace: Trace
    serial: int
    reporter: StepReporter
    look_ahead: float = LOOK_AHEAD
    filling_in: float = FILLING_IN
    unshown: float = 0.0  # seconds of training since the last frame
    moving: bool = False  # whether the last frame was a draft
    sent_count: int = -1
    sent_at: float = 0.0

    @property
    def training(self) -> bool:
        return self.look_ahead > 0 and not self.trace.complete

    @property
    def resting(self) -> bool:
        record = self.trace.record
        # Measuring a gap can take longer than a frame, so it waits until the picture is still.
        filling_in = record.skipped and self.filling_in > 0 and not self.moving
        return not (record.behind or self.training or filling_in)

    def work(self, listener: Listener) -> None:
        began = perf_counter()
        if self.trace.record.behind:
            self.trace.record.catch_up(SLICE)
        elif self.training:
            self.trace.extend(seconds=SLICE, listener=listener)
            took = perf_counter() - began
            self.look_ahead, self.unshown = self.look_ahead - took, self.unshown + took
        else:
            self.trace.fill_in()
            self.filling_in -= perf_counter() - began

    def reach(self, request: FrameRequest, measuring: bool) -> None:
        """Trains towards the step asked for. Training done in advance counts as waiting."""
        self.moving = request.resolution < FINE
        if request.step >= self.trace.head:
            self.look_ahead = LOOK_AHEAD
        self.reporter.request, self.reporter.quiet_since = request, perf_counter()
        if self.unshown <= request.patience:
            seconds = request.patience - self.unshown
            self.trace.extend(request.step, seconds, measuring, self.reporter)
        self.unshown = 0


class Trainer(Service):
    def __init__(self) -> None:
        self._runs: dict[int, ActiveRun] = {}

    def answer(
        self, message: RunMessage | CloseRun | StatesRequest
    ) -> Iterator[Frame | StatesReply]:
        if isinstance(message, StatesRequest):
            sides = range(len(message.experiments))
            yield StatesReply(
                message.ticket, tuple(self._saved_steps(message, side) for side in sides)
            )
            return
        if isinstance(message, CloseRun):
            self._runs.pop(message.side, None)
            return
        yield self._answered(message)

    def busy(self) -> bool:
        return any(not run.resting for run in self._runs.values())

    def work(self) -> Iterator[RunProgress]:
        for side, run in list(self._runs.items()):
            if run.resting:
                continue
            try:
                with np.errstate(all="ignore"):
                    run.work(partial(self._attend, side, run))
            except Unwanted:
                return
            except Exception:  # reported if the user goes on to that step
                run.look_ahead = run.filling_in = 0
            progress = self._progress(side, run)
            if progress.series is not None or run.resting:
                yield progress

    def _attend(self, side: int, run: ActiveRun, words: str, so_far: SoFar | None) -> None:
        """In the middle of a long step that was begun in advance, the post still comes first."""
        message = self.peek()
        if isinstance(message, CloseRun) or (
            isinstance(message, RunMessage) and message.experiment
        ):
            raise Unwanted
        if isinstance(message, RunMessage):
            if message.side == side and message.request.step > run.trace.head:
                run.reporter.request = message.request  # it is answered once this step is done
            else:
                self.take()
                self.post(self._answered(message))
        run.reporter(words, so_far)

    def _answered(self, message: RunMessage) -> Frame:
        try:
            with np.errstate(all="ignore"), listening(PreparationReporter(self.post)):
                return self._frame(message)
        except Exception as error:
            self._runs.pop(message.side, None)
            return _failure(message, error)

    def _frame(self, message: RunMessage) -> Frame:
        run, request = self._runs.get(message.side), message.request
        if message.experiment is not None:
            if run is None or message.shared < 0:
                trace = Trace(message.experiment)
            else:
                trace = run.trace
                trace.follow(message.experiment, message.shared)
            reporter = StepReporter(message.side, message.serial, trace, request, self.post)
            run = self._runs[message.side] = ActiveRun(trace, message.serial, reporter)
        assert run is not None, "the first request carries the experiment"
        # While the hand is moving the picture comes first, and the curves in the gaps.
        run.reach(request, measuring=message.experiment is None or request.resolution >= FINE)
        return make_frame(run.trace, request, self._progress(message.side, run), message.in_full)

    def _saved_steps(self, keep: StatesRequest, side: int) -> tuple[SavedStep, ...]:
        experiment, run = keep.experiments[side], self._runs.get(side)
        last = max([keep.step, *(change.at + 1 for change in experiment.interventions)])
        try:
            with np.errstate(all="ignore"):
                trace = run.trace if run and run.serial == keep.serials[side] else Trace(experiment)
                trace.extend(last, keep.patience)
                return trace.saved_steps(keep.step)
        except Exception:  # a fault in training must never stand in the way of saving
            return experiment.saved_steps

    def _progress(self, side: int, run: ActiveRun) -> RunProgress:
        trace, series = run.trace, None
        due = run.resting or perf_counter() - run.sent_at > CURVE_INTERVAL
        if trace.record.count != run.sent_count and due and not trace.record.behind:
            series = trace.record.series()
            run.sent_count, run.sent_at = trace.record.count, perf_counter()
        return RunProgress(side, run.serial, trace.head, trace.complete, series)


def _failure(message: RunMessage, error: Exception) -> Frame:
    step = 0 if message.request.step > 2**40 else message.request.step
    progress = RunProgress(message.side, message.serial, step, complete=True)
    if isinstance(error, InputError):
        return Frame(progress, message.request, step, problem=str(error))
    problem = (
        f"This step could not be worked out ({type(error).__name__}), which is a fault in mlgui. "
        "Your points are safe: change a parameter or undo to go on."
    )
    return Frame(progress, message.request, step, problem=problem, details=traceback.format_exc())
