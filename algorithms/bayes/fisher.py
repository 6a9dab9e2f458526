"""Fisher's discriminant: project onto the line that best parts two classes, and cut it once."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.bayes import covariance as cov
from algorithms.bayes.classes import class_moments, why_flat
from algorithms.core.algorithm import Algorithm, Rows
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.model import INTERNAL, Classifier
from algorithms.core.parameters import declare
from algorithms.core.state import State
from algorithms.core.wording import show
from algorithms.multiclass.committee import MULTICLASS, Committee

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
        b = -float(state.w @ centre + state.cut) + 0.0
        return FisherModel(
            p=data.p, classes=data.classes, w=state.w, b=b, centre=centre, cut=state.cut
        )

    def measure(self, data: Data, state: FisherState, model: FisherModel) -> dict[str, float]:
        return model.scores(data) | {"criterion": float(self.criterion(data, state.w[None])[0])}

    def scatter(self, data: Data) -> tuple[Floats, bool]:
        """S_W = C₁ + C₂, and whether it had to be raised to the floor."""
        within = class_moments(data).covariances.sum(axis=0)
        raised, flat = cov.floored(within[None], cov.floors(data, self.floor))
        return raised[0], bool(flat[0])

    def criterion(self, data: Data, directions: Floats) -> Floats:
        """J(w) = wᵀS_B w / wᵀS_W w for each row; 0 where there is no direction."""
        lengths = np.abs(directions).max(axis=1, keepdims=True)
        units = directions / np.where(lengths > 0, lengths, 1.0)
        within = ((units @ self.scatter(data)[0]) * units).sum(axis=1)
        J: Floats = (units @ difference(data)) ** 2 / np.where(within > 0, within, 1.0)
        return J

    def best_direction(self, data: Data) -> Floats:
        """S_W⁻¹(m₂ − m₁), which is zero if the means coincide."""
        gap = difference(data)
        w = np.linalg.solve(self.scatter(data)[0], gap)
        return w * float(w @ gap > NO_GAP**2) + 0.0

    def pooled_variance(self, data: Data, w: Floats) -> float:
        own = class_moments(data)
        pooled = cov.of_kind(own.covariances, own.sizes, "shared")[:1]
        return float(w @ cov.floored(pooled, cov.floors(data, self.floor) / 2)[0][0] @ w)

    def bayes_cut(self, data: Data, w: Floats) -> float:
        """Where two Gaussians on the line, with one variance, are equally probable."""
        sizes = class_moments(data).sizes
        log_odds, variance = float(np.log(sizes[0] / sizes[1])), self.pooled_variance(data, w)
        if variance == 0:  # with no direction, the larger class wins everywhere
            return log_odds
        return log_odds * variance / max(float(w @ difference(data)), NO_GAP * variance**0.5)

    def _next_stage(self, data: Data, state: FisherState) -> FisherState:
        stage, state = STAGES[state.done], state.but(done=state.done + 1)
        if stage == "means":
            return state.but(means=class_moments(data).means)
        if stage == "scatter":
            scatter, flat = self.scatter(data)
            return state.but(scatter=scatter, notes=(self._flat_note(data),) if flat else ())
        if stage == "direction":
            w = self.best_direction(data)
            note = (
                "The two classes have the same mean, so no direction parts them and the larger "
                "class is always chosen. Try a Gaussian Bayes classifier with full covariances."
            )
            notes = state.notes if w.any() else (*state.notes, note)
            return state.but(w=w, cut=0.0, given=False, notes=notes)
        if stage == "project":
            return state.but(variance=self.pooled_variance(data, state.w))
        return state.but(cut=self.bayes_cut(data, state.w)).ended(
            "converged", "The direction and its threshold are found."
        )

    def _flat_note(self, data: Data) -> str:
        return (
            f"{why_flat(data, 0)}. {why_flat(data, 1)}. So the covariance floor "
            f"({show(cov.floors(data, self.floor).min())}) stands in for the missing variance. "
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
