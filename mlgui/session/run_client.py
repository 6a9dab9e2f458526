"""One run as the window sees it: what it wants to show, and the latest frame that came back."""

from dataclasses import replace
from itertools import count
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from algorithms.core.arrays import Floats
from algorithms.core.metrics import in_user_units
from mlgui.document.experiment import Experiment
from mlgui.engine.messages import Frame, FrameRequest, RunMessage, RunProgress, WithinStep
from mlgui.engine.metric_log import Series
from mlgui.session.link import ServiceLink

MOST_EARLIER_CURVES = 3
PANEL_INTERVAL = 0.18  # seconds
_serials = count(1)


class LastSent(NamedTuple):
    """What the worker was last told of a run."""

    serial: int
    experiment: Experiment


class RunClient(QObject):
    """Asks for one frame at a time, so a burst of changes costs only the newest."""

    framed = Signal()
    progressed = Signal()
    _nudged = Signal()

    def __init__(
        self, number: int, link: ServiceLink, experiment: Experiment, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.number, self._link = number, link
        self.experiment = experiment
        self.serial = self._oldest_shown = next(_serials)
        self.request = FrameRequest()
        self.frame: Frame | None = None
        self.progress = RunProgress(number, self.serial)
        self.series: Series = {}
        self.earlier_curves: list[Series] = []  # the curves of abandoned branches
        self._furthest = 0  # the last step of this experiment that has been on screen
        self.floor = 0  # a worker catching up to this step has nothing to show on the way
        self.throttle_panels = False  # as the player is
        self.waiting_since: float | None = None
        self._full_at = 0.0
        self._retired = False
        self._asked: RunMessage | None = None
        self._last_sent: LastSent | None = None
        # Queued, so it asks once a gesture's changes are all made, yet before the next paint.
        self._nudged.connect(self._ask, Qt.ConnectionType.QueuedConnection)

    @property
    def current(self) -> bool:
        """Whether the frame is of the present experiment."""
        return self.frame is not None and self.frame.progress.serial == self.serial

    @property
    def arrived(self) -> bool:
        """Whether the frame is of the step asked for, or of the last there is."""
        frame = self.frame
        if frame is None or not self.current:
            return False
        last = frame.progress.complete and frame.step >= frame.progress.head
        return frame.step == self.request.step or (last and self.request.step > frame.step)

    @property
    def settled(self) -> bool:
        if self.frame is None or not self.arrived:
            return False
        return self.frame.request == self.request and self.frame.within is None

    @property
    def superseded(self) -> bool:
        """Whether the worker is still busy with an experiment that has since changed."""
        return self._asked is not None and self._asked.serial != self.serial

    def follow(self, experiment: Experiment, smoothly: bool = False) -> None:
        """During a drag, frames of the last few experiments are still better than none."""
        if experiment is self.experiment:
            return
        new, old = experiment.setup, self.experiment.setup
        related = (new.algorithm, new.points.layout) == (old.algorithm, old.points.layout)
        if experiment.setup.standardise != self.experiment.setup.standardise:
            self.earlier_curves = []  # their losses are in other units
        self.experiment, self.serial, self._furthest = experiment, next(_serials), 0
        if not smoothly:
            self._oldest_shown = self.serial
        if not related:
            self.frame, self.series, self.earlier_curves = None, {}, []
            self.framed.emit()
        self.progress = RunProgress(self.number, self.serial, self.progress.head if related else 0)
        self._nudged.emit()

    def want(self, **changes: Any) -> None:
        self.request = replace(self.request, **changes)
        self._nudged.emit()

    def curve(self, metric: str) -> Floats:
        """Steps and values, in the units shown. Each run has its own standardisation."""
        steps, values = self.series.get(metric, np.empty((0, 2))).T
        if self.frame is not None:
            values = in_user_units({metric: values}, self.frame.model_scaling)[metric]
        # A side that finished early stays level until the next edit, rather than slope up to it.
        edits = np.setdiff1d([change.at for change in self.experiment.interventions], steps)
        places = np.searchsorted(steps, edits)
        within = (places > 0) & (places < len(steps))
        levels = np.column_stack([edits[within], values[places[within] - 1]])
        return np.insert(np.column_stack([steps, values]), places[within], levels, axis=0)

    def keep_earlier_curves(self, step: int, successor: Experiment) -> None:
        """Keeps the curves of a branch that is about to be abandoned, if any of it was watched."""
        watched = self._furthest > step or not self.experiment.just_changed(step)
        if watched and self.series and successor.shared_steps(self.experiment) < self.progress.head:
            curves = {name: self.curve(name) for name in self.series}
            self.earlier_curves = [*self.earlier_curves, curves][-MOST_EARLIER_CURVES:]

    def start_again(self) -> None:
        """For a new worker, which knows nothing of this run."""
        self._asked = self._last_sent = self.waiting_since = None
        self._nudged.emit()

    def retire(self) -> None:
        """Its number may be reused at once, so it must never speak to the worker again."""
        self._retired = True
        self.deleteLater()

    def fail(self, problem: str) -> None:
        step = min(self.request.step, self.floor)
        self.receive(
            Frame(RunProgress(self.number, self.serial, step, True), self.request, step, problem)
        )
        self._last_sent = None

    def receive(self, reply: Frame | RunProgress) -> None:
        progress = reply.progress if isinstance(reply, Frame) else reply
        if isinstance(reply, Frame):
            self._asked = self.waiting_since = None
            if reply.problem:
                self._last_sent = None  # the worker may have dropped the run
        if progress.serial >= self._oldest_shown:
            self.progress = progress
            if progress.series is not None:
                self.series = progress.series
            if isinstance(reply, Frame) and self._worth_showing(reply):
                self.frame = reply.completed_from(self.frame)
                self._furthest = max(self._furthest, reply.step)
                self.framed.emit()
            self.progressed.emit()
        if isinstance(reply, Frame):
            self._ask()

    def show_within(self, news: WithinStep) -> None:
        frame = self.frame
        if frame and self.current and news.serial == self.serial and news.step <= self.request.step:
            self.frame = replace(frame, within=news, marks=news.marks or frame.marks)
            self.framed.emit()

    def _worth_showing(self, frame: Frame) -> bool:
        if self.arrived and frame.request.step != self.request.step:
            return False  # it was on its way when the run was paused
        return frame.progress.complete or frame.step >= min(self.floor, frame.request.step)

    def _wants_it_all(self) -> bool:
        """At speed the panels are redrawn less often than the canvas, and need less news."""
        moving = self.throttle_panels and self.frame is not None and not self.frame.problem
        if moving and monotonic() - self._full_at < PANEL_INTERVAL:
            return False
        self._full_at = monotonic()
        return True

    def _ask(self) -> None:
        if self._retired or self._asked is not None or self.settled:
            return
        heard, self._last_sent = self._last_sent, LastSent(self.serial, self.experiment)
        self._asked = RunMessage(
            self.number,
            self.serial,
            self.request,
            None if heard and heard.serial == self.serial else self.experiment,
            self.experiment.shared_steps(heard.experiment if heard else None),
            in_full=self._wants_it_all(),
        )
        self.waiting_since = monotonic()
        self._link.send(self._asked)
