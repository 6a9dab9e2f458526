"""Fisher's discriminant: project onto the line that best parts two classes, and cut it once."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Classifier
from algorithms.core.parameters import declare
from algorithms.core.rounding import snap_to_zero
from algorithms.core.state import State
from algorithms.core.wording import show
from algorithms.learners import covariance as cov
from algorithms.learners.class_moments import (
    DEPENDENT_COLUMNS,
    class_moments,
    has_dependent_columns,
    why_flat,
)
from algorithms.learners.multiclass import MULTICLASS, Committee
from algorithms.numerics.gaussian import (
    constrain,
    floored,
    floors,
)
from algorithms.textbook import fisher

STAGES = ("means", "scatter", "direction", "project", "threshold")
NO_GAP = 1e-12  # means closer than this many standard deviations are taken to coincide


@dataclass(frozen=True, eq=False, kw_only=True)
class FisherModel(Classifier):
    w: Floats  # p
    b: float
    # y = wᵀx + b is worked out as wᵀ(x − centre) − cut, which is exact far from the origin.
    centre: Floats = field(repr=False, metadata=INTERNAL)
    cut: float = field(repr=False, metadata=INTERNAL)

    def output(self, X: Floats) -> Floats:
        return (X - self.centre) @ self.w - self.cut

    def term_sizes(self, X: Floats) -> Floats:
        return np.asarray((np.abs(X) + np.abs(self.centre)) @ np.abs(self.w) + abs(self.cut))


@dataclass(frozen=True, eq=False, kw_only=True)
class FisherState(State):
    w: Floats
    cut: float = 0.0  # the threshold on z = wᵀx, measured from halfway between the projected means
    means: Floats | None = None  # 2 × p
    scatter: Floats | None = None  # p × p: S_W
    variance: float | None = None  # of z within the classes, pooled
    done: int = 0  # how many of the stages
    given: bool = False  # whether w is the user's own


def centre_of(data: Data) -> Floats:
    """Halfway between the two means."""
    first, second = class_moments(data).means
    centre: Floats = first + (second - first) / 2
    return centre


def difference(data: Data) -> Floats:
    """m₂ − m₁."""
    gap: Floats = np.diff(class_moments(data).means, axis=0)[0]
    return gap


@dataclass(frozen=True, kw_only=True)
class Fisher(Algorithm[FisherState, FisherModel]):
    id = "fisher"
    title = "Fisher's discriminant"
    summary = "Finds the line on which two classes lie farthest apart for their spread."
    task = "classify"
    preset = "parallel"
    starts_from = ("w",)

    multiclass: str = declare("ovo", MULTICLASS)
    unbiased: bool = declare(False, cov.UNBIASED)
    floor: float = declare(0.0, cov.FLOOR)

    def for_data(self, data: Data) -> Algorithm[Any, Any]:
        return Committee.if_needed(self, data, self.multiclass)

    def start(self, data: Data, init: Init | None = None) -> FisherState:
        cov.check_size(data, 2)
        state = FisherState(w=np.zeros(data.p))
        if init is None:
            return state
        old = init.state
        if not isinstance(old, FisherState):
            return self._given(data, init)
        if old.given:
            state = self._given(data, Init({"w": old.w}))
        for _ in range(old.done):  # the stages already passed are redone on the present points
            state = self._next_stage(data, state)
        return state

    def advance(self, data: Data, state: FisherState, choice: Rows | None = None) -> FisherState:
        return self._next_stage(data, state.then(STAGES[state.done]))

    def model(self, data: Data, state: FisherState) -> FisherModel:
        centre = centre_of(data)
        # Halfway between two means that cancel is 0 on paper, and so is this.
        size = np.abs(state.w) @ np.abs(class_moments(data).means).sum(axis=0)
        b = -float(snap_to_zero(state.w @ centre + state.cut, size)) + 0.0
        return FisherModel(
            p=data.p, classes=data.classes, w=state.w, b=b, centre=centre, cut=state.cut
        )

    def measure(self, data: Data, state: FisherState, model: FisherModel) -> dict[str, float]:
        return model.scores(data) | {"criterion": float(self.criterion(data, state.w[None])[0])}

    def scatter(self, data: Data) -> tuple[Floats, bool]:
        """S_W = C₁ + C₂, and whether it had to be raised to the floor."""
        within = fisher.within_scatter(*class_moments(data, self.unbiased).covariances)
        raised, flat = floored(within[None], floors(data, self.floor))
        return raised[0], bool(flat[0])

    def criterion(self, data: Data, directions: Floats) -> Floats:
        """J(w) = wᵀS_B w / wᵀS_W w for each row; 0 where there is no direction."""
        scatter, means = self.scatter(data)[0], class_moments(data).means
        # Only its direction matters, and at unit size no square overflows.
        J = [
            fisher.criterion(w / abs(w).max(), scatter, *means) if w.any() else 0
            for w in directions
        ]
        return np.array(J, dtype=float)

    def best_direction(self, data: Data) -> Floats:
        """Zero if the means coincide."""
        w: Floats = fisher.direction(self.scatter(data)[0], *class_moments(data).means)
        return w * float(w @ difference(data) > NO_GAP**2) + 0.0

    def pooled_variance(self, data: Data, w: Floats) -> float:
        own = class_moments(data, self.unbiased)
        pooled = constrain(own.covariances, own.divisors, "shared")[:1]
        return fisher.projected_variance(w, floored(pooled, floors(data, self.floor) / 2)[0][0])

    def bayes_cut(self, data: Data, w: Floats) -> float:
        sizes, variance = class_moments(data).sizes, self.pooled_variance(data, w)
        if variance == 0:  # with no direction, the larger class wins everywhere
            return fisher.threshold(1, 1, *sizes)
        gap = max(float(w @ difference(data)), NO_GAP * variance**0.5)
        return fisher.threshold(gap, variance, *sizes)

    def _next_stage(self, data: Data, state: FisherState) -> FisherState:
        stage, state = STAGES[state.done], state.replace(done=state.done + 1)
        if stage == "means":
            return state.replace(means=class_moments(data).means)
        if stage == "scatter":
            scatter, flat = self.scatter(data)
            return state.replace(scatter=scatter, notes=(self._flat_note(data),) if flat else ())
        if stage == "direction":
            w = self.best_direction(data)
            note = (
                "The two classes have the same mean, so no direction parts them and the larger "
                "class is always chosen. Try a Gaussian Bayes classifier with full covariances."
            )
            notes = state.notes if w.any() else (*state.notes, note)
            return state.replace(w=w, cut=0.0, given=False, notes=notes)
        if stage == "project":
            return state.replace(variance=self.pooled_variance(data, state.w))
        return state.replace(cut=self.bayes_cut(data, state.w)).ended(
            "converged", "The direction and its threshold are found."
        )

    def _flat_note(self, data: Data) -> str:
        if has_dependent_columns(data):
            return DEPENDENT_COLUMNS
        return (
            f"{why_flat(data, 0)}. {why_flat(data, 1)}. So the covariance floor "
            f"({show(floors(data, self.floor).min())}) stands in for the missing variance. "
            "Add more points, or change the floor."
        )

    def _given(self, data: Data, init: Init) -> FisherState:
        """The user's direction, with the Bayes threshold unless b is given too."""
        w = init.array("w", (data.p,))
        if "b" in init.fields:
            cut = -float(init.array("b", ()) + w @ centre_of(data))
            return FisherState(w=w, cut=cut, given=True)
        if not 1e-140 < np.abs(w).max() * (np.ptp(data.X, axis=0).max() or 1.0) < 1e140:
            raise InputError(
                "The starting w is zero, or out of all scale with the points, so it gives no "
                "direction. Give a w such as [1, 0]."
            )
        notes: tuple[str, ...] = ()
        if w @ difference(data) < 0:
            w, notes = -w + 0.0, (f"w was turned round to point at class {data.classes[1]}.",)
        return FisherState(w=w, cut=self.bayes_cut(data, w), given=True, notes=notes)
