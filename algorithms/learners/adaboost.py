"""AdaBoost: find the best stump for the weights, give it its α, and reweight the points."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, Ints
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import Classifier, classification_scores
from algorithms.core.parameters import Choice, Whole, declare
from algorithms.core.rounding import snap_to_zero
from algorithms.core.state import State
from algorithms.core.wording import count
from algorithms.learners.multiclass import MULTICLASS, Committee
from algorithms.numerics.splits import midpoints, sorted_columns, stump_errors
from algorithms.textbook import adaboost
from algorithms.textbook.adaboost import Stump

TIED = 1e-12  # weighted errors closer than this are equal


def stumps_of(holder: Any) -> list[Stump]:
    """Of a model or a state."""
    parts = holder.features.tolist(), holder.thresholds.tolist(), holder.signs.tolist()
    return [(j, cut, (below, above)) for j, cut, (below, above) in zip(*parts, strict=True)]


@dataclass(frozen=True, eq=False, kw_only=True)
class BoostedModel(Classifier):
    alphas: Floats  # T
    features: Ints  # T: each stump's column
    thresholds: Floats  # T
    signs: Floats  # T × 2: its answers at or below the threshold, and above it

    def output(self, X: Floats) -> Floats:
        return snap_to_zero(adaboost.vote(X, stumps_of(self), self.alphas), self.alphas.sum())


@dataclass(frozen=True, eq=False, kw_only=True)
class BoostState(State):
    weights: Floats  # N
    features: Ints
    thresholds: Floats
    signs: Floats
    errors: Floats  # T: each stump's ε
    alphas: Floats
    by_hand: tuple[int, ...] = ()  # the rounds, from 0, whose stumps the user set
    due: str = "stump"


@dataclass(frozen=True, kw_only=True)
class AdaBoost(Algorithm[BoostState, BoostedModel]):
    id = "adaboost"
    title = "AdaBoost"
    summary = "Adds up one-question trees, each made to attend to the last one's mistakes."
    task = "classify"
    preset = "circles"
    summed = ("loss",)

    rounds: int = declare(
        30,
        Whole(
            "Rounds",
            symbol="T",
            least=1,
            most=2000,
            slider=(1, 200),
            log=True,
            help="How many stumps vote.",
        ),
    )
    criterion: str = declare(
        "error",
        Choice(
            "Best stump by",
            options={"error": "Weighted error", "gini": "Gini index"},
            rare=True,
            help="Textbooks take the stump with the least weighted error. scikit-learn takes the "
            "one with the least weighted Gini index.",
        ),
    )
    multiclass: str = declare("ovo", MULTICLASS)

    def for_data(self, data: Data) -> Algorithm[Any, Any]:
        return Committee.if_needed(self, data, self.multiclass)

    def start(self, data: Data, init: Init | None = None) -> BoostState:
        if not np.ptp(data.X, axis=0).any():
            raise InputError(
                "Every point is in the same place, so no stump can part them. Add other points."
            )
        none = np.empty(0)
        state = BoostState(
            weights=np.full(data.N, 1 / data.N),
            features=np.empty(0, np.intp),
            thresholds=none,
            signs=np.empty((0, 2)),
            errors=none,
            alphas=none,
        )
        given, old = [] if init is None else _given(init, data), init and init.state
        # After an edit the same rounds are done again, keeping only the stumps set by hand.
        kept = old.by_hand if isinstance(old, BoostState) else range(len(given))
        for m, stump in enumerate(given[: self.rounds]):
            state = self._reweighted(data, state) if m else state
            state = self._with_stump(data, state, stump if m in kept else None)
            if state.status != "running":
                return state
        done = isinstance(old, BoostState) and old.due == "stump"
        return self._reweighted(data, state) if done and given else state

    def advance(self, data: Data, state: BoostState, choice: Rows | None = None) -> BoostState:
        if state.due == "reweight":
            return self._reweighted(data, state.then("reweight"))
        stump = None if choice is None else self._above(data, state.weights, choice[0])
        return self._with_stump(data, state.then("stump", choice or ()), stump)

    def choosable(self, data: Data, state: BoostState) -> int:
        return int(state.due == "stump")

    def model(self, data: Data, state: BoostState) -> BoostedModel:
        return BoostedModel(
            p=data.p,
            classes=data.classes,
            alphas=state.alphas,
            features=state.features,
            thresholds=state.thresholds,
            signs=state.signs,
        )

    def measure(self, data: Data, state: BoostState, model: BoostedModel) -> dict[str, float]:
        y = model.output(data.X)
        return classification_scores(y, data) | {"loss": float(np.exp(-data.t * y).mean())}

    def best_stump(self, data: Data, w: Floats) -> Stump:
        badness, below = stump_errors(data, w, self.criterion)
        j, at = divmod(int(np.argmax(badness <= badness.min() + TIED)), data.N - 1)
        lean = float(w @ data.t)
        signs = (-1.0, 1.0)
        if self.criterion == "gini":
            signs = _sign(below[j, at]), _sign(lean - below[j, at])
        elif (1 - abs(lean)) / 2 < badness[j, at] - TIED:  # one answer everywhere does better
            signs = _sign(lean), _sign(lean)
        return j, _threshold(data, j, at), signs

    def _above(self, data: Data, w: Floats, n: int) -> Stump:
        """The stump just above a point, in whichever column does best there."""
        badness, values = stump_errors(data, w, "error")[0], sorted_columns(data).values
        at = np.count_nonzero(values <= data.X[n, :, None], axis=1) - 1
        beneath = np.count_nonzero(values < data.X[n, :, None], axis=1) - 1
        at = np.where(at < data.N - 1, at, beneath.clip(0))  # the highest has only one below it
        j = int(badness[np.arange(data.p), at].argmin())
        return j, _threshold(data, j, at[j]), (-1.0, 1.0)

    def _with_stump(self, data: Data, state: BoostState, given: Stump | None) -> BoostState:
        j, cut, signs = given or self.best_stump(data, state.weights)
        h = adaboost.answers(data.X, (j, cut, signs))
        if adaboost.weighted_error(state.weights, data.t, h) > 0.5 + TIED:
            signs, h = (-signs[0], -signs[1]), -h
        error = adaboost.weighted_error(state.weights, data.t, h)
        useless = error >= 0.5 - TIED
        # A perfect stump's α would be infinite. Any that outvotes the rest gives the same classes.
        alpha = 0.0 if useless else adaboost.alpha(error) if error else 1 + state.alphas.sum()
        state = state.replace(
            features=np.append(state.features, j),
            thresholds=np.append(state.thresholds, cut),
            signs=np.vstack([state.signs, signs]),
            errors=np.append(state.errors, error),
            alphas=np.append(state.alphas, alpha),
            by_hand=state.by_hand + (len(state.alphas),) * (given is not None),
            due="reweight",
        )
        if not error:
            return state.ended(
                "converged",
                "This stump makes no mistake, so there is nothing to boost. Its α would be "
                "infinite, and it is given just enough to decide alone.",
            )
        if useless and given is None:
            return state.ended(
                "stopped_early",
                "No stump does better than chance on these weights, so boosting can go no "
                "further. A deeper tree can see what no single column shows.",
            )
        return state

    def _reweighted(self, data: Data, state: BoostState) -> BoostState:
        last = int(state.features[-1]), float(state.thresholds[-1]), tuple(state.signs[-1])
        h = adaboost.answers(data.X, last)
        weights = adaboost.reweighted(state.weights, state.alphas[-1], data.t, h)
        state = state.replace(weights=weights, due="stump")
        if len(state.alphas) < self.rounds:
            return state
        return state.ended("converged", f"The vote has its {count(self.rounds, 'stump')}.")


def _sign(value: float) -> float:
    return 1.0 if value > TIED else -1.0


def _threshold(data: Data, j: int, at: int) -> float:
    return float(midpoints(*sorted_columns(data).values[j, at : at + 2]))


def _given(init: Init, data: Data) -> list[Stump]:
    T = np.size(np.array(init.fields.get("features", ()), dtype=object))
    features, cuts = init.array("features", (T,)), init.array("thresholds", (T,))
    signs = init.array("signs", (T, 2), np.tile([-1, 1], (T, 1))) if T else np.empty((0, 2))
    if not (np.isin(features, range(data.p)).all() and (np.abs(signs) == 1).all()):
        raise InputError(
            f"A starting stump needs a column from 0 to {data.p - 1} in features, and −1 or 1 "
            "twice in signs. Correct those, or start afresh."
        )
    parts = zip(features.tolist(), cuts.tolist(), signs.tolist(), strict=True)
    return [(int(j), cut, (below, above)) for j, cut, (below, above) in parts]
