"""An experiment: points, an algorithm, and whatever the user did while it ran."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Bools, Floats
from algorithms.core.data import Task, prepare
from algorithms.core.errors import unknown
from algorithms.core.parameters import AUTO, Parameter, Real
from algorithms.core.state import State
from algorithms.core.wording import subscript
from algorithms.registry import create, find
from mlgui.document.gaps import filled, usual_values
from mlgui.document.points import Points

END = 2**62  # a step beyond the end of any run
KEEP = "keep"  # true among starting values that are the whole model, so that nothing is trained

HELD_OUT = Real(
    "Held out (%)",
    least=0,
    most=90,
    slider=(0, 50),
    help="About this share of the points is kept from training, drawn hollow and scored apart.",
)


def form_parameters(algorithm: str) -> dict[str, Parameter]:
    """An algorithm's parameters, but for standardising, which the window keeps with the data."""
    declared = find(algorithm).parameters()
    return {name: parameter for name, parameter in declared.items() if name != "standardize"}


def form_values(algorithm: Algorithm[Any, Any], inputs: int) -> dict[str, Any]:
    """Their values, with the numbers that "auto" stands for with so many inputs."""
    values = algorithm.resolved(max(inputs, 1)).values()
    return {name: values[name] for name in form_parameters(algorithm.id)}


@dataclass(frozen=True, eq=False)
class Setup:
    """What is being trained on what, at one stage of a run."""

    points: Points
    algorithm: str
    parameters: Mapping[str, Any]  # all of them, so that a later change of default changes nothing
    held_out: float = 0.0  # a fraction
    standardise: bool = False
    automatic: bool = False  # whether `standardise` follows the points and the algorithm

    @classmethod
    def of(cls, points: Points, algorithm: str, /, **parameters: Any) -> Self:
        learner = create(algorithm, **parameters)
        setup = cls(points, algorithm, {}).with_parameters(parameters)
        if learner.standardize != AUTO:
            return replace(setup, standardise=bool(learner.standardize))
        return setup.standardised_as(bool(setup._why_standardise(learner)))

    def learner(self) -> Algorithm[Any, Any]:
        return create(self.algorithm, **self.parameters, standardize=self.standardise)

    def with_parameters(self, given: Mapping[str, Any]) -> Self:
        """Those left out take their defaults."""
        return replace(self, parameters=form_values(create(self.algorithm, **given), self.p))

    @property
    def chosen_parameters(self) -> dict[str, Any]:
        """With "auto" again for each number that it stood for."""
        learner = create(self.algorithm)
        usual, defaults = form_values(learner, self.p), learner.values()
        return {
            name: AUTO if defaults[name] == AUTO and value == usual[name] else value
            for name, value in self.parameters.items()
        }

    def with_points(self, points: Points) -> Self:
        """A default that follows the number of inputs follows it here too."""
        setup = replace(self, points=points)
        return setup if setup.p == self.p else setup.with_parameters(self.chosen_parameters)

    def using(self, inputs: Collection[int]) -> Points:
        """The points with these columns as inputs. The target stays what it is."""
        target = self.columns[self.p :]
        points = self.points.using({*inputs, *target} if inputs else ())
        return replace(points, target=target[0]) if target and points is not self.points else points

    def inputs_named(self, names: Iterable[str]) -> list[int]:
        """By name, or by position in the table from 1."""
        known = {str(k + 1): k for k in range(len(self.column_names))}
        known |= {name: k for k, name in enumerate(self.column_names)}
        for name in set(names) - known.keys():
            raise unknown("column", name, self.column_names[:30])
        return [known[name] for name in names]

    def standardised_as(self, on: bool) -> Self:
        """It goes on being automatic only if this is what "auto" would have chosen."""
        setup = replace(self, standardise=on, automatic=True)
        return setup if setup.reconsidered() is setup else replace(setup, automatic=False)

    def reconsidered(self) -> Self:
        """Standardised or not, as a fresh run on these points needs.

        Values of the user's own never turn it on. Nor do they turn it off, since they were
        chosen in the units on screen.
        """
        if not self.automatic:
            return self
        on = bool(self.reason) and (self.standardise or not self._own_values())
        return self if on == self.standardise else replace(self, standardise=on)

    def with_data(self, points: Points) -> Self:
        """On quite other points. A tick by hand stays, and a refusal was of the old points only."""
        automatic = self.automatic or not self.standardise
        return replace(self.with_points(points.refitted(self.held_out)), automatic=automatic)

    @cached_property
    def reason(self) -> str:
        """Why the algorithm's defaults need these points standardised, if they do."""
        with_units = self.learner().parameters_with_units()
        others = {name: v for name, v in self.parameters.items() if name not in with_units}
        return self._why_standardise(create(self.algorithm, **others))

    def _own_values(self) -> bool:
        defaults = form_values(create(self.algorithm), self.p)
        with_units = self.learner().parameters_with_units()
        return any(self.parameters[name] != defaults[name] for name in with_units)

    def _why_standardise(self, learner: Algorithm[Any, Any]) -> str:
        X, labels = self.X[self.training], self.points.labels[self.training]
        if len(X) < 2 or not self.p or (self.task == "classify" and np.ptp(labels) == 0):
            return ""  # too few to tell, as while the first class is being drawn
        if self.task == "regress":
            return learner.why_standardize(
                prepare("regress", X, np.asarray(self.y)[self.training], several_targets=True)
            )
        return learner.why_standardize(prepare(self.task, X, labels))

    @cached_property
    def task(self) -> Task:
        return find(self.algorithm).task

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """Those of the table that are in use: the inputs and then, in regression, the target."""
        used, target = self.points.used, self.points.target
        if self.task != "regress" or target is None:
            return used
        return (*(k for k in used if k != target), target)

    @cached_property
    def extra_targets(self) -> tuple[int, ...]:
        """The columns of the targets after the first, if the algorithm takes several."""
        marked = (k for k, column in enumerate(self.points.columns) if column.extra_target)
        return tuple(marked) if find(self.algorithm).several_targets else ()

    @property
    def p(self) -> int:
        return len(self.columns) - (self.task == "regress")

    @cached_property
    def raw(self) -> Floats:
        """The columns in use, with their gaps."""
        values = self.points.values
        every = self.columns == tuple(range(values.shape[1]))
        return values if every else values[:, self.columns]

    @cached_property
    def complete(self) -> Bools:
        """Which points take part. A target is never made up."""
        needed = self.raw[:, self.p :] if self.points.fill else self.raw
        others = self.points.values[:, self.extra_targets]
        return np.asarray(~(np.isnan(needed).any(axis=1) | np.isnan(others).any(axis=1)))

    @cached_property
    def held(self) -> Bools:
        """Which points are held out."""
        return self.points.held_out(self.held_out) & self.complete

    @cached_property
    def training(self) -> Bools:
        return self.complete & ~self.held

    @cached_property
    def table(self) -> Floats:
        """The columns in use, with gaps filled from the training rows. A skipped row is all NaN."""
        if not np.isnan(self.raw).any():
            return self.raw
        table = filled(self.raw, usual_values(self.raw[self.training], self.categories))
        return np.where(self.complete[:, None], table, np.nan)

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(self.points.columns[k].category for k in self.columns)

    @property
    def X(self) -> Floats:
        return self.table[:, : self.p]

    @cached_property
    def y(self) -> NDArray[Any] | None:
        """Each point's target, or the name of its class."""
        if self.task == "classify":
            return np.array(self.points.classes, dtype=object)[self.points.labels]
        if self.extra_targets:
            return np.column_stack([self.table[:, -1], self.points.values[:, self.extra_targets]])
        return self.table[:, -1] if self.task == "regress" else None

    @cached_property
    def watches_held_out(self) -> bool:
        return self.learner().watches_validation

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        """Of every column of the table, in use or not."""
        columns = self.points.columns
        target = self.columns[-1] if self.task == "regress" else len(columns)
        targets = [target, *(k for k, column in enumerate(columns) if column.extra_target)]
        inputs = [k for k in range(len(columns)) if k not in targets]
        usual = {
            k: letter + subscript(place) * (len(group) > 1)
            for letter, group in (("x", inputs), ("t", targets))
            for place, k in enumerate(group, 1)
        }
        return tuple(column.name or usual[k] for k, column in enumerate(columns))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.column_names[k] for k in self.columns)

    def __getstate__(self) -> dict[str, Any]:
        """Without the copies of the table that it has cached."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


@dataclass(frozen=True, eq=False)
class Intervention:
    """Something the user did at step `at`. Step `at` + 1 shows its effect."""

    at: int
    setup: Setup
    label: str
    init: Mapping[str, Any] | None = None  # model fields set by hand
    choice: tuple[int, ...] | None = None  # ids of the points chosen for the next step


@dataclass(frozen=True, eq=False)
class SavedStep:
    """One step exactly as it was saved. Another machine's rounding may replay it differently."""

    step: int
    before: State | None  # None where the step is a start
    after: State


@dataclass(frozen=True, eq=False)
class Experiment:
    """A run: how it began, and what the user did along the way."""

    setup: Setup
    init: Mapping[str, Any] | None = None  # starting values; with KEEP, the model stays at them
    interventions: tuple[Intervention, ...] = ()
    saved: "tuple[Experiment, tuple[SavedStep, ...]] | None" = None  # a run, and steps of it

    @property
    def saved_steps(self) -> tuple[SavedStep, ...]:
        """The saved steps that no edit since has made untrue, in order."""
        run, saved_steps = self.saved or (None, ())
        shared = self.shared_steps(run)
        return tuple(saved_step for saved_step in saved_steps if saved_step.step <= shared)

    def with_saved_steps(self, saved_steps: tuple[SavedStep, ...]) -> Self:
        bare = replace(self, saved=None)
        return replace(self, saved=(bare, saved_steps)) if saved_steps else bare

    def reconsidered(self) -> Self:
        """Only a run that starts afresh may change its units."""
        setup = self.setup if self.init or self.interventions else self.setup.reconsidered()
        return self if setup is self.setup else type(self)(setup)

    def validated(self, step: int) -> bool:
        """Whether the held-out points have steered the run by this step, and so cannot test it."""
        setups = (self.setup, *(change.setup for change in self.until(step).interventions))
        return any(setup.watches_held_out for setup in setups)

    def setup_at(self, step: int) -> Setup:
        done = self.until(step).interventions
        return done[-1].setup if done else self.setup

    def until(self, step: int) -> Self:
        """Without whatever was done from this step on."""
        done = tuple(change for change in self.interventions if change.at < step)
        return self if done == self.interventions else replace(self, interventions=done)

    def just_changed(self, step: int) -> bool:
        """Whether `step` shows the start, or an edit, with no training since."""
        last = self.until(step).interventions[-1:]
        return step == 0 or any(c.at == step - 1 and c.choice is None for c in last)

    def amended(self, step: int, setup: Setup, init: Mapping[str, Any] | None) -> Self:
        """Folds one more edit into a step that has `just_changed`."""
        if step == 0:
            return type(self)(setup, init or self.init)
        *earlier, last = self.until(step).interventions
        last = replace(last, setup=setup, init=init or last.init)
        return replace(self, interventions=(*earlier, last))

    def extended(self, change: Intervention) -> Self:
        return replace(self, interventions=(*self.until(change.at).interventions, change))

    def shared_steps(self, other: "Experiment | None") -> int:
        """The last step up to which both runs are known to be the same; −1 for none."""
        if other is None or other.setup is not self.setup or other.init is not self.init:
            return -1
        differing = set(self.interventions) ^ set(other.interventions)
        return min((change.at for change in differing), default=END)
