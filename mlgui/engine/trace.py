"""A run as a timeline that can be extended, cut, and read at any step."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.progress import Listener, listening
from algorithms.core.state import State
from algorithms.core.step import Step, as_init
from mlgui.document.experiment import END, KEEP, Experiment, Intervention, SavedStep, Setup
from mlgui.engine.checkpoints import Checkpoints
from mlgui.engine.metric_log import ALLOWANCE, MetricLog, sampled
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.replay_guard import ReplayGuard

AnyStep = Step[Any, Any]


@dataclass(frozen=True, eq=False)
class Segment:
    """The stretch of a run from its start, or from one intervention, to the next."""

    start: int
    origin: int  # where the model that it continues began
    first: AnyStep | None = None
    prepared: PreparedRun | None = None
    chosen_from: State | None = None  # if its first step is the user's choice, the state before
    problem: str = ""  # why there is no first step
    note: str = ""
    refusal: str = ""  # why the user's choice or starting values could not be used


class Trace:
    def __init__(self, experiment: Experiment, checkpoints: Checkpoints | None = None) -> None:
        self.experiment = experiment
        self.record = MetricLog()
        self.guard = ReplayGuard(experiment.saved_steps)
        self._checkpoints = checkpoints or Checkpoints()
        self._segments: list[Segment] = []
        self._ends: list[int] = []  # the last step of every segment but the newest
        self._cached: PreparedRun | None = None
        self.head = 0  # the last step worked out so far
        self._state: State | None = None
        self._enter(_fresh(0, experiment.setup, experiment.init))

    @property
    def complete(self) -> bool:
        return self._upcoming() is None and not self._running() and self._awaited() is None

    @property
    def prepared(self) -> PreparedRun | None:
        """What is being trained at the head."""
        return self._segments[-1].prepared

    def follow(self, experiment: Experiment, shared: int) -> None:
        """Switch to an experiment that is the same as this one up to step `shared`."""
        self.experiment = experiment
        if shared < self.head:
            k, self.head = self._locate(shared)
            step = self._replay(k, self.head)
            self._state = _state_of(step)
            del self._segments[k + 1 :], self._ends[k:]
            self._checkpoints.drop_after(self.head)
            self.record.drop_after(self.head)
        self.guard.follow(experiment.saved_steps, self.head)
        self.record.spare = ALLOWANCE

    def extend(
        self,
        step: int = END,
        seconds: float = float("inf"),
        measuring: bool = True,
        listener: Listener | None = None,
    ) -> None:
        """Trains until `step`, the end of the run, or the time is up.

        Without `measuring`, the metrics are left for `record.catch_up`. The `listener` hears
        from inside a step, while the trace is whole, so it may read the trace or raise.
        """
        deadline = perf_counter() + seconds
        if measuring:
            self.record.catch_up()
        while self.head < step and not self.complete:
            self._one_more(listener)
            # Once checkpoints are being thinned, a backlog would keep states beyond their budget.
            if measuring or self._checkpoints.stride > 1:
                self.record.catch_up()
            if perf_counter() > deadline:
                return

    def fill_in(self) -> None:
        """Measures one of the steps that there was no time for."""
        at = self.record.take_skipped()
        if (step := self._replay(*self._locate(at))) is not None:
            self.record.measure(at, step)

    def at(self, step: int) -> tuple[Segment, State | None, AnyStep | None]:
        """The segment, the state before, and the step. A finished segment waits for the next."""
        k, step = self._locate(step)
        segment = self._segments[k]
        if step == segment.start:
            return segment, segment.chosen_from, segment.first
        if saved_step := self.guard.adopted.get(step):
            return segment, saved_step.before, self._replay(k, step)
        before = self._replay(k, step - 1)
        return segment, _state_of(before), self._replay(k, step)

    def saved_steps(self, step: int) -> tuple[SavedStep, ...]:
        """What a scene stores of the run so far: this step, and each that the user acted on."""
        found = {saved_step.step: saved_step for saved_step in self.guard.still_needed(self.head)}
        for wanted in [*self._ends, step] if step <= self.head or self.complete else self._ends:
            _, before, after = self.at(wanted)
            if after is not None:
                real = self._locate(wanted)[1]
                found[real] = SavedStep(real, before, after.state)
        return tuple(found[step] for step in sorted(found))

    def _running(self) -> bool:
        return self._state is not None and self._state.status == "running"

    def _upcoming(self) -> Intervention | None:
        waiting = self.experiment.interventions[len(self._segments) - 1 :]
        return waiting[0] if waiting else None

    def _awaited(self) -> SavedStep | None:
        """The next saved step of the newest segment."""
        change = self._upcoming()
        last = END if change is None else change.at
        return None if self._state is None else self.guard.next(self.head, last)

    def _locate(self, step: int) -> tuple[int, int]:
        k = max(k for k, segment in enumerate(self._segments) if segment.start <= step)
        return k, self.guard.real(min(step, [*self._ends, self.head][k]))

    def _replay(self, k: int, step: int) -> AnyStep | None:
        segment = self._segments[k]
        if segment.prepared is None or segment.first is None:
            return None
        self._use(segment.prepared)
        at, state = self._checkpoints.nearest(step, segment.start) or (
            segment.start,
            segment.first.state,
        )
        if saved_step := self.guard.latest(at, step):
            at, state = saved_step.step, saved_step.after
        while at < step:
            at, state = at + 1, segment.prepared.algorithm.next(segment.prepared.data, state)
            self._checkpoints.touch(at, state)
        self._checkpoints.touch(step, state)
        return Step(segment.prepared.algorithm, segment.prepared.data, state)

    def _use(self, prepared: PreparedRun) -> None:
        """Only one stage at a time keeps its caches, which may be large."""
        if self._cached is not None and self._cached is not prepared:
            self._cached.data.forget()
        self._cached = prepared

    def _one_more(self, listener: Listener | None) -> None:
        if not self._running() and (saved_step := self._awaited()):
            self._skip_to(saved_step)
            return
        change = self._upcoming()
        if change is not None and (self.head >= change.at or not self._running()):
            self._ends.append(self.head)
            self._enter(self._after(change))
            return
        prepared, began = self._segments[-1].prepared, perf_counter()
        assert prepared is not None
        self._use(prepared)
        with listening(listener):
            state = prepared.algorithm.next(prepared.data, self._state)
        self.head += 1
        self._state = self.guard.settle(self.head, prepared, state)
        self.record.spare += perf_counter() - began
        self._note(prepared, self._state)

    def _skip_to(self, saved_step: SavedStep) -> None:
        """The replay has ended sooner than the run that was saved."""
        prepared = self._segments[-1].prepared
        assert prepared is not None and self._state is not None
        if self.guard.skip_to(self.head, saved_step, prepared, self._state):
            self.head, self._state = saved_step.step, saved_step.after
            self._note(prepared, self._state)

    def _enter(self, segment: Segment) -> None:
        if segment.prepared is not None and segment.first is not None:
            state = self.guard.settle(segment.start, segment.prepared, segment.first.state)
            segment = replace(
                segment, first=Step(segment.prepared.algorithm, segment.prepared.data, state)
            )
        self._segments.append(segment)
        self.head, self._state = segment.start, _state_of(segment.first)
        if segment.prepared is not None and self._state is not None:
            self._use(segment.prepared)
            self._note(segment.prepared, self._state)

    def _note(self, prepared: PreparedRun, state: State) -> None:
        self._checkpoints.offer(self.head, state)
        self._checkpoints.touch(self.head, state)
        offset = self.head - self._segments[-1].start
        essential = offset == 0 or state.status != "running"
        if essential or sampled(offset):
            step = Step(prepared.algorithm, prepared.data, state)
            self.record.add(self.head, step, essential)

    def _after(self, change: Intervention) -> Segment:
        """The segment that an intervention begins, from the last model there was."""
        start = change.at + 1
        usable = [k for k, segment in enumerate(self._segments) if segment.first is not None]
        if not usable:
            return _fresh(start, change.setup, change.init)
        segment, step = self._segments[usable[-1]], self._replay(usable[-1], self._ends[usable[-1]])
        assert segment.prepared is not None and step is not None
        if (kept := segment.prepared.kept) is not None:
            return _fresh(start, change.setup, {**(change.init or kept), KEEP: True})
        if change.choice is not None:
            return _chosen(Segment(start, segment.origin, step, segment.prepared), change.choice)
        try:
            prepared = PreparedRun.of(change.setup, segment.prepared.training.scaling)
            init = as_init(step if change.init is None else change.init)
            return Segment(start, segment.origin, _first(prepared, init), prepared)
        except InputError as error:
            return _instead(start, change.setup, error, by_hand=change.init is not None)


def _state_of(step: AnyStep | None) -> State | None:
    return None if step is None else step.state


def _first(prepared: PreparedRun, init: Init | None) -> AnyStep:
    return Step(prepared.algorithm, prepared.data, prepared.algorithm.first(prepared.data, init))


def _fresh(start: int, setup: Setup, init: Any = None) -> Segment:
    try:
        values = {name: value for name, value in (init or {}).items() if name != KEEP}
        given = as_init(None if init is None else values)
        if init is not None and init.get(KEEP) is True:
            prepared = PreparedRun.given(setup, values)
        else:
            prepared = PreparedRun.of(setup, given.scaling if given else None)
        return Segment(start, start, _first(prepared, given), prepared)
    except InputError as error:
        if init is None:
            return Segment(start, start, problem=str(error))
        return _instead(start, setup, error, by_hand=True)


def _instead(start: int, setup: Setup, error: InputError, by_hand: bool) -> Segment:
    """A fresh start, where the model that was given cannot be used."""
    segment = _fresh(start, setup)
    if segment.problem:
        return replace(segment, refusal=str(error) if by_hand and not len(setup.points) else "")
    cause = str(error).split(". ")[0].rstrip(".")
    what = "The values set by hand do not fit" if by_hand else "The model could not carry on"
    note = f"{what}, so training starts afresh. {cause}."
    return replace(segment, note=note, refusal=str(error) if by_hand else "")


def _chosen(segment: Segment, ids: tuple[int, ...]) -> Segment:
    """`segment` holds the step to choose from. After a refusal the run goes on as it was."""
    assert segment.prepared is not None and segment.first is not None
    algorithm, data, before = segment.prepared.algorithm, segment.prepared.data, segment.first.state
    if before.status != "running":
        return Segment(
            segment.start, segment.origin, problem="The run has ended. Step back to choose a point."
        )
    try:
        state, refusal = algorithm.next(data, before, segment.prepared.rows(ids)), ""
    except InputError as error:
        state, refusal = algorithm.next(data, before), str(error)
    return replace(segment, first=Step(algorithm, data, state), chosen_from=before, refusal=refusal)
