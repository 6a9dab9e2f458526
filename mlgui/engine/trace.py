"""A run as a timeline that can be extended, cut, and read at any step."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from algorithms.core.algorithm import Step, as_init
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.state import State
from mlgui.document.experiment import END, Anchor, Experiment, Intervention, Setup
from mlgui.engine.anchoring import Anchoring
from mlgui.engine.checkpoints import Checkpoints
from mlgui.engine.record import ALLOWANCE, Record, sampled
from mlgui.engine.stage import Stage

AnyStep = Step[Any, Any]


@dataclass(frozen=True, eq=False)
class Leg:
    """The stretch of a run from its start, or from one intervention, to the next."""

    start: int
    origin: int  # where the model that it continues began
    first: AnyStep | None = None
    stage: Stage | None = None
    chosen_from: State | None = None  # if its first step is the user's choice, the state before
    problem: str = ""  # why there is no first step
    note: str = ""
    refusal: str = ""  # why the user's choice or starting values could not be used


class Trace:
    def __init__(self, experiment: Experiment, checkpoints: Checkpoints | None = None) -> None:
        self.experiment = experiment
        self.record = Record()
        self.anchoring = Anchoring(experiment.anchors)
        self._checkpoints = checkpoints or Checkpoints()
        self._legs: list[Leg] = []
        self._ends: list[int] = []  # the last step of every leg but the newest
        self._cached: Stage | None = None
        self.head = 0  # the last step worked out so far
        self._state: State | None = None
        self._enter(_fresh(0, experiment.setup, experiment.init))

    @property
    def complete(self) -> bool:
        return self._upcoming() is None and not self._running() and self._awaited() is None

    def follow(self, experiment: Experiment, shared: int) -> None:
        """Switch to an experiment that is the same as this one up to step `shared`."""
        self.experiment = experiment
        if shared < self.head:
            k, self.head = self._locate(shared)
            step = self._replay(k, self.head)
            self._state = _state_of(step)
            del self._legs[k + 1 :], self._ends[k:]
            self._checkpoints.drop_after(self.head)
            self.record.drop_after(self.head)
        self.anchoring.follow(experiment.anchors, self.head)
        self.record.spare = ALLOWANCE

    def extend(
        self, step: int = END, seconds: float = float("inf"), measuring: bool = True
    ) -> None:
        """Trains until `step`, the end of the run, or the time is up.

        Without `measuring`, the metrics are left for `record.catch_up`.
        """
        deadline = perf_counter() + seconds
        if measuring:
            self.record.catch_up()
        while self.head < step and not self.complete:
            self._one_more()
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

    def at(self, step: int) -> tuple[Leg, State | None, AnyStep | None]:
        """The leg, the state before, and the step. A finished leg waits for the next one."""
        k, step = self._locate(step)
        leg = self._legs[k]
        if step == leg.start:
            return leg, leg.chosen_from, leg.first
        if anchor := self.anchoring.adopted.get(step):
            return leg, anchor.before, self._replay(k, step)
        before = self._replay(k, step - 1)
        return leg, _state_of(before), self._replay(k, step)

    def anchors(self, step: int) -> tuple[Anchor, ...]:
        """What a scene stores of the run so far: this step, and each that the user acted on."""
        found = {anchor.step: anchor for anchor in self.anchoring.still_needed(self.head)}
        for wanted in [*self._ends, step] if step <= self.head or self.complete else self._ends:
            _, before, after = self.at(wanted)
            if after is not None:
                real = self._locate(wanted)[1]
                found[real] = Anchor(real, before, after.state)
        return tuple(found[step] for step in sorted(found))

    def _running(self) -> bool:
        return self._state is not None and self._state.status == "running"

    def _upcoming(self) -> Intervention | None:
        waiting = self.experiment.interventions[len(self._legs) - 1 :]
        return waiting[0] if waiting else None

    def _awaited(self) -> Anchor | None:
        """The next saved step of the newest leg."""
        change = self._upcoming()
        last = END if change is None else change.at
        return None if self._state is None else self.anchoring.next(self.head, last)

    def _locate(self, step: int) -> tuple[int, int]:
        k = max(k for k, leg in enumerate(self._legs) if leg.start <= step)
        return k, self.anchoring.real(min(step, [*self._ends, self.head][k]))

    def _replay(self, k: int, step: int) -> AnyStep | None:
        leg = self._legs[k]
        if leg.stage is None or leg.first is None:
            return None
        self._use(leg.stage)
        at, state = self._checkpoints.nearest(step, leg.start) or (leg.start, leg.first.state)
        if anchor := self.anchoring.latest(at, step):
            at, state = anchor.step, anchor.after
        while at < step:
            at, state = at + 1, leg.stage.algorithm.next(leg.stage.data, state)
            self._checkpoints.touch(at, state)
        self._checkpoints.touch(step, state)
        return Step(leg.stage.algorithm, leg.stage.data, state)

    def _use(self, stage: Stage) -> None:
        """Only one stage at a time keeps its caches, which may be large."""
        if self._cached is not None and self._cached is not stage:
            self._cached.data.forget()
        self._cached = stage

    def _one_more(self) -> None:
        if not self._running() and (anchor := self._awaited()):
            self._leap_to(anchor)
            return
        change = self._upcoming()
        if change is not None and (self.head >= change.at or not self._running()):
            self._ends.append(self.head)
            self._enter(self._after(change))
            return
        stage, began = self._legs[-1].stage, perf_counter()
        assert stage is not None
        self._use(stage)
        state = stage.algorithm.next(stage.data, self._state)
        self.head += 1
        self._state = self.anchoring.settle(self.head, stage, state)
        self.record.spare += perf_counter() - began
        self._note(stage, self._state)

    def _leap_to(self, anchor: Anchor) -> None:
        """The replay has ended sooner than the run that was saved."""
        stage = self._legs[-1].stage
        assert stage is not None and self._state is not None
        if self.anchoring.leap(self.head, anchor, stage, self._state):
            self.head, self._state = anchor.step, anchor.after
            self._note(stage, self._state)

    def _enter(self, leg: Leg) -> None:
        if leg.stage is not None and leg.first is not None:
            state = self.anchoring.settle(leg.start, leg.stage, leg.first.state)
            leg = replace(leg, first=Step(leg.stage.algorithm, leg.stage.data, state))
        self._legs.append(leg)
        self.head, self._state = leg.start, _state_of(leg.first)
        if leg.stage is not None and self._state is not None:
            self._use(leg.stage)
            self._note(leg.stage, self._state)

    def _note(self, stage: Stage, state: State) -> None:
        self._checkpoints.offer(self.head, state)
        self._checkpoints.touch(self.head, state)
        offset = self.head - self._legs[-1].start
        essential = offset == 0 or state.status != "running"
        if essential or sampled(offset):
            step = Step(stage.algorithm, stage.data, state)
            self.record.add(self.head, step, essential)

    def _after(self, change: Intervention) -> Leg:
        """The leg that an intervention begins, from the last model there was."""
        start = change.at + 1
        usable = [k for k, leg in enumerate(self._legs) if leg.first is not None]
        if not usable:
            return _fresh(start, change.setup, change.init)
        leg, step = self._legs[usable[-1]], self._replay(usable[-1], self._ends[usable[-1]])
        assert leg.stage is not None and step is not None
        if change.choice is not None:
            return _chosen(Leg(start, leg.origin, step, leg.stage), change.choice)
        try:
            stage = Stage.of(change.setup, leg.stage.training.scaling)
            init = as_init(step if change.init is None else change.init)
            return Leg(start, leg.origin, _first(stage, init), stage)
        except InputError as error:
            return _instead(start, change.setup, error, by_hand=change.init is not None)


def _state_of(step: AnyStep | None) -> State | None:
    return None if step is None else step.state


def _first(stage: Stage, init: Init | None) -> AnyStep:
    return Step(stage.algorithm, stage.data, stage.algorithm.first(stage.data, init))


def _fresh(start: int, setup: Setup, init: Any = None) -> Leg:
    try:
        given = as_init(init)
        stage = Stage.of(setup, given.scaling if given else None)
        return Leg(start, start, _first(stage, given), stage)
    except InputError as error:
        if init is None:
            return Leg(start, start, problem=str(error))
        return _instead(start, setup, error, by_hand=True)


def _instead(start: int, setup: Setup, error: InputError, by_hand: bool) -> Leg:
    """A fresh start, where the model that was given cannot be used."""
    leg = _fresh(start, setup)
    if leg.problem:
        return leg
    cause = str(error).split(". ")[0].rstrip(".")
    what = "The values set by hand do not fit" if by_hand else "The model could not carry on"
    note = f"{what}, so training starts afresh. {cause}."
    return replace(leg, note=note, refusal=str(error) if by_hand else "")


def _chosen(leg: Leg, ids: tuple[int, ...]) -> Leg:
    """`leg` holds the step to choose from. If the choice is refused, the run goes on as it was."""
    assert leg.stage is not None and leg.first is not None
    algorithm, data, before = leg.stage.algorithm, leg.stage.data, leg.first.state
    if before.status != "running":
        return Leg(leg.start, leg.origin, problem="The run has ended. Step back to choose a point.")
    try:
        state, refusal = algorithm.next(data, before, leg.stage.rows(ids)), ""
    except InputError as error:
        state, refusal = algorithm.next(data, before), str(error)
    return replace(leg, first=Step(algorithm, data, state), chosen_from=before, refusal=refusal)
