"""A presenter turns one step into words and marks. It never changes a result."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Generic

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.context import A
from algorithms.core.context import StepContext as StepContext
from algorithms.core.explanation import Explanation
from algorithms.core.learner import M, S
from algorithms.core.marks import Mark, Path, Role
from algorithms.core.metrics import meaning
from algorithms.core.model import Classifier, Regressor
from algorithms.core.rounding import snap_to_zero
from algorithms.core.solution import Solution
from algorithms.core.step import Step
from algorithms.core.viewport import Viewport
from algorithms.core.views import Column, Curve, Pictures, View
from algorithms.core.wording import figures_apart, show

InsideViews = dict[str, Callable[[], View]]  # title -> how to make it; only the one on show is made
LineViews = dict[str, Callable[[], Iterable[Mark]]]  # likewise
Code = tuple[Callable[..., Any] | ModuleType, ...]


@dataclass(frozen=True)
class Quiz:
    """What a student who is predicting the next step is asked to pick, and may see."""

    pick: str = ""  # how to ask for the step's points; without it they are simply given
    columns: tuple[str, ...] = ()  # the titles of the Points columns that stay on show
    spoilers: tuple[str, ...] = ()  # the legends of the marks that would give the step away


@dataclass(frozen=True, eq=False)
class Drag(Generic[A, M]):
    """A handle that is being dragged."""

    algorithm: A
    model: M  # as it was when the drag began
    handles: Mapping[str, Floats]  # where each one is now
    key: str
    view: Viewport

    @property
    def to(self) -> Floats:
        return self.handles[self.key]

    @property
    def number(self) -> int:
        """The one that ends its key, as in "mean of 2"."""
        return int(self.key.split()[-1])


class Presenter(ABC, Generic[A, S, M]):
    # Without this, `marks` is asked for only where the canvas's axes are the points' two columns.
    any_columns = False
    solution: Solution[Any, Any, Any] = Solution()
    model_insides: tuple[str, ...] = ()  # the titles of the Inside views that need no points
    step_legends: tuple[str, ...] = ()  # of marks that go when the run ends, as ACTIVE ones do

    @abstractmethod
    def pseudocode(self, algorithm: A) -> tuple[str, ...]:
        """A few short lines. An explanation names the active one."""

    @abstractmethod
    def curves(self, algorithm: A) -> tuple[Curve, ...]:
        """What the Progress panel can plot, the algorithm's own objective first.

        With none, it plots every metric.
        """

    def plotted(self, ctx: StepContext[A, S, M]) -> tuple[Curve, ...]:
        metrics = dict.fromkeys(map(meaning, ctx.metrics))
        return self.curves(ctx.algorithm) or tuple(Curve(each.name, each.label) for each in metrics)

    @abstractmethod
    def explain(self, ctx: StepContext[A, S, M]) -> Explanation: ...

    @abstractmethod
    def marks(self, ctx: StepContext[A, S, M]) -> Iterable[Mark]:
        """What goes on the canvas, lowest first. The user's points are drawn for it."""

    def code(self, ctx: StepContext[A, S, M]) -> Code:
        """The functions that this step ran, for the Code view; at a start, their whole file."""
        return (type(ctx.algorithm).start if ctx.before is None else type(ctx.algorithm).advance,)

    def above_line(self, ctx: StepContext[A, S, M]) -> LineViews:
        """What can be drawn above a number line, the most telling first."""
        X, model, offered = ctx.view.curve_inputs, ctx.model, LineViews()
        if isinstance(model, Classifier):
            offered["y(x)"] = lambda: curves_above(ctx.view, model.output(X), "y(x)")
        if probabilities := getattr(model, "probabilities", None):
            offered["Posterior"] = lambda: curves_above(ctx.view, probabilities(X), "posterior")
        return offered

    def pictures(self, ctx: StepContext[A, S, M]) -> Iterable[Pictures]:
        """Where the columns are pixels: the parts of the model that have a number for each."""
        return ()

    def point_marks(self, ctx: StepContext[A, S, M]) -> Iterable[Mark]:
        """Those of `marks` that stay on show when this is one of several finished machines."""
        return ()

    def insides(self, ctx: StepContext[A, S, M]) -> InsideViews:
        """The Inside views, the most telling first. A classifier's confusion matrix follows."""
        return {}

    def columns(self, ctx: StepContext[A, S, M]) -> Iterable[Column]:
        """What the Points table says about each training point."""
        y, ids = ctx.outputs, ctx.data.ids
        if y.ndim == 1:
            size = ctx.target_size or np.abs(y).max(initial=0)
            yield Column("y(x)", "The model's output at this point", ids, snap_to_zero(y, size))
        if isinstance(ctx.model, Regressor):
            yield Column("t − y", "The residual", ids, ctx.residuals(y))
        elif isinstance(ctx.model, Classifier):
            called, about = ctx.model.winners(y), "The class the model gives this point"
            yield Column("called", about, ids, called, ctx.data.class_names)

    def summary(self, ctx: StepContext[A, S, M]) -> str:
        """A few words for the status bar, which already gives the errors or the RMSE."""
        return ""

    def ending(self, ctx: StepContext[A, S, M]) -> str:
        """How the run ended, in a few words, where the status's own name would mislead."""
        return ""

    def score(self, ctx: StepContext[A, S, M]) -> str:
        """The training score, a number first, where the errors or the RMSE alone would mislead."""
        return ""

    def describe(self, ctx: StepContext[A, S, M], row: int) -> str:
        """A sentence about the selected point."""
        return ""

    def track(self, step: Step[S, M]) -> Floats | None:
        """A short vector to remember at each step, for trails and paths in weight space."""
        return None

    def drag(self, drag: Drag[A, M]) -> dict[str, Any]:
        """The `init` for a dragged handle."""
        raise NotImplementedError(f"{type(self).__name__} offers no handles")

    def readout(self, model: M, x: Floats) -> str:
        """The model's value under the pointer, for all but regression. `x` is 1 × p."""
        y = model.output(x)
        k = int(model.winners(y)[0])
        parts = [
            f"class {model.classes[k]}" if isinstance(model, Classifier) else f"cluster {k + 1}"
        ]
        if y.ndim == 1:
            parts.append(f"y(x) = {show(y[0])}")
        if hasattr(model, "probabilities"):
            parts.append(f"probability {show(model.probabilities(x)[0, k])}")
        return ", ".join(parts)

    def judge(self, chosen: StepContext[A, S, M], own: StepContext[A, S, M]) -> str:
        """How the user's choice of points did, beside the algorithm's own from the same state."""
        curve = next(c for c in self.plotted(chosen) if c.metric in chosen.metrics)
        values = [step.metrics[curve.metric] for step in (own.previous, chosen.step, own.step)]
        before, yours, its = (show(value, figures_apart(values, 5)) for value in values)
        if set(own.after.touched) == set(chosen.after.touched):
            return f"The algorithm would have chosen the same: {curve.label} {before} → {yours}."
        rows = " and ".join(str(own.number(row)) for row in own.after.touched)
        return (
            f"Your choice takes the {curve.label} from {before} to {yours}. "
            f"The algorithm's own choice ({rows}) would have given {its}."
        )

    def quiz(self, ctx: StepContext[A, S, M]) -> Quiz:
        return Quiz()

    def objection(self, chosen: StepContext[A, S, M], own: StepContext[A, S, M]) -> str:
        """Why a possible choice of points is not one that `Quiz.pick` asks for, if it is not."""
        return ""


def curves_above(view: Viewport, heights: Floats, legend: str) -> Iterator[Mark]:
    """At `view.curve_xs`: one curve, or one for each class or cluster, in its colour."""
    for k, column in enumerate(heights.reshape(len(heights), -1).T):
        xy = np.column_stack([view.curve_xs, column])
        role = k if heights.ndim == 2 else Role.MODEL
        yield Path(xy, role=role, width=2, legend="" if k else legend, key=f"{legend} {k}")
