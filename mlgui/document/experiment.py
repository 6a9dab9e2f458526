"""An experiment: points, an algorithm, and whatever the user did while it ran."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from algorithms.core.arrays import Bools
from algorithms.core.data import Task
from algorithms.core.parameters import Real
from algorithms.core.state import State
from algorithms.registry import create, find
from mlgui.document.points import Points

END = 2**62  # a step beyond the end of any run

HELD_OUT = Real(
    "Held out (%)",
    least=0,
    most=90,
    slider=(0, 50),
    help="About this share of the points is kept from training, drawn hollow and scored apart.",
)


@dataclass(frozen=True, eq=False)
class Setup:
    """What is being trained on what, at one stage of a run."""

    points: Points
    algorithm: str
    parameters: Mapping[str, Any]  # all of them, so that a later change of default changes nothing
    held_out: float = 0.0  # a fraction
    standardise: bool = False

    @classmethod
    def of(cls, points: Points, algorithm: str, /, **parameters: Any) -> Self:
        return cls(points, algorithm, create(algorithm, **parameters).values())

    @cached_property
    def task(self) -> Task:
        return find(self.algorithm).task

    @cached_property
    def held(self) -> Bools:
        """Which points are held out."""
        return self.points.held_out(self.held_out)

    @property
    def axis_names(self) -> tuple[str, str]:
        usual = ("x", "t") if self.task == "regress" else ("x₁", "x₂")
        return self.points.axes[0] or usual[0], self.points.axes[1] or usual[1]


@dataclass(frozen=True, eq=False)
class Intervention:
    """Something the user did at step `at`. Step `at` + 1 shows its effect."""

    at: int
    setup: Setup
    label: str
    init: Mapping[str, Any] | None = None  # model fields set by hand
    choice: tuple[int, ...] | None = None  # ids of the points chosen for the next step


@dataclass(frozen=True, eq=False)
class Anchor:
    """One step exactly as it was saved. Another machine's rounding may replay it differently."""

    step: int
    before: State | None  # None where the step is a start
    after: State


@dataclass(frozen=True, eq=False)
class Experiment:
    setup: Setup
    init: Mapping[str, Any] | None = None
    interventions: tuple[Intervention, ...] = ()
    saved: "tuple[Experiment, tuple[Anchor, ...]] | None" = None  # anchors, and the run they are of

    @property
    def anchors(self) -> tuple[Anchor, ...]:
        """The saved steps that no edit since has made untrue, in order."""
        run, anchors = self.saved or (None, ())
        shared = self.shared_steps(run)
        return tuple(anchor for anchor in anchors if anchor.step <= shared)

    def anchored(self, anchors: tuple[Anchor, ...]) -> Self:
        bare = replace(self, saved=None)
        return replace(self, saved=(bare, anchors)) if anchors else bare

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
