"""Fits to resamples of the points, and how much they differ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.drawing import leads
from algorithms.core.scaling import Scaling
from algorithms.core.viewport import Viewport
from algorithms.core.wording import show
from mlgui.engine.studies.fitting import AnyAlgorithm, Fit, Sample, fit
from mlgui.engine.studies.validation import percent
from mlgui.engine.units import in_learner_units

OUTLINED = 0.9  # the share of its points inside the outline that stands for a lone cluster


def resample(sample: Sample, seed: int, number: int) -> Ints:
    """N rows drawn with replacement, class by class so that no class goes missing."""
    random = np.random.default_rng([seed, number])
    return np.sort(np.concatenate([random.choice(rows, len(rows)) for rows in sample.strata()]))


@dataclass(frozen=True, eq=False)
class Refit:
    fitted: Fit
    unseen: Bools  # N: the points that its resample missed
    predicted: NDArray[Any]  # N
    level: float | None = None  # the score along a lone cluster's outline
    order: Ints | None = None  # its clusters, in the order of the first refit's

    def curve(self, view: Viewport) -> Floats:
        """In the user's units, as `view` is."""
        return self.fitted.model.decision(view.curve_inputs)

    def edges(self, view: Viewport, level: float = 0.0) -> Floats:
        """len(ys) × len(xs) × regions: positive inside a region, and zero on its boundary.

        In regression the one region is where y is above `level`.
        """
        scaling = self.fitted.scaling.target_as_last()
        if view.plane is not None and len(view.plane.origin) > len(scaling.means):
            scaling = Scaling.identity(len(view.plane.origin))  # a regression left unscaled
        y = self.fitted.scaling.undo_target(in_learner_units(view, scaling).grid(self.fitted.model))
        y = y - level
        if y.ndim == 2:
            return y[..., None]
        if self.level is not None:
            return y - self.level
        lead = leads(y if self.order is None else y[..., self.order])
        return lead[..., 1:] if lead.shape[-1] == 2 else lead


def refit(algorithm: AnyAlgorithm, sample: Sample, rows: Ints, first: Refit | None) -> Refit:
    """Clusters are numbered by chance, so they are renumbered to agree with the `first` refit."""
    fitted = fit(algorithm, sample.rows(rows))
    unseen = np.bincount(rows, minlength=len(sample)) == 0
    predicted = fitted.model.predict(sample.X)
    y = fitted.model.decision(sample.X) if sample.task == "cluster" else None
    if y is None:
        return Refit(fitted, unseen, predicted)
    if y.ndim == 1:  # an outline, which a point is inside or not
        return Refit(fitted, unseen, y >= 0)
    K = y.shape[1]
    if K == 1:
        level = float(np.quantile(y[rows], 1 - OUTLINED))
        return Refit(fitted, unseen, y[:, 0] >= level, level)
    if first is None:
        return Refit(fitted, unseen, predicted)
    from scipy.optimize import linear_sum_assignment

    shared = np.bincount(first.predicted * K + predicted, minlength=K * K).reshape(K, K)
    order = linear_sum_assignment(shared, maximize=True)[1].astype(np.intp)
    return Refit(fitted, unseen, np.argsort(order)[predicted], order=order)


@dataclass(frozen=True)
class BiasVariance:
    """Means over the points, each judged by the two or more refits that never saw it."""

    points: int
    variance: float  # about the mean; or the share of votes against the majority
    bias: float | None = None  # the squared error of the mean, or the majority's share of errors
    error: float | None = None  # the same, of a single refit


def bias_variance(sample: Sample, refits: list[Refit]) -> BiasVariance | None:
    unseen = np.array([r.unseen for r in refits]).reshape(-1, len(sample))  # refits × N
    judged = unseen.sum(axis=0) >= 2
    if not judged.any():
        return None
    unseen, t = unseen[:, judged], sample.y[judged]
    y = np.array([r.predicted[judged] for r in refits])

    def mean(values: NDArray[Any]) -> Floats:
        means: Floats = np.where(unseen, values, 0).sum(axis=0) / unseen.sum(axis=0)
        return means

    if sample.task == "regress":
        centre = mean(y)
        parts = mean((y - centre) ** 2), (centre - t) ** 2, mean((y - t) ** 2)
        numbers = [float(part.mean()) for part in parts]
        return BiasVariance(len(t), *numbers) if np.isfinite(numbers).all() else None
    names = np.unique(y)
    votes = np.array([mean(y == name) for name in names])
    variance = float(np.mean(1 - votes.max(axis=0)))
    if sample.task == "cluster":
        return BiasVariance(len(t), variance)
    # A tied vote is as wrong as a pick among the tied classes would be.
    winning = votes == votes.max(axis=0)
    right = (winning & (names[:, None] == t)).sum(axis=0) / winning.sum(axis=0)
    return BiasVariance(len(t), variance, float(np.mean(1 - right)), float(mean(y != t).mean()))


def in_words(sample: Sample, refits: list[Refit]) -> str:
    spread = bias_variance(sample, refits)
    if spread is None:
        return "The spread cannot be measured: that needs a point left out by two resamples."
    opening = "On points that a fit never saw,"
    if spread.bias is None or spread.error is None:
        lone = f" Each outline holds {OUTLINED:.0%} of its points." * (refits[0].level is not None)
        strays = percent(spread.variance)
        return f"{opening} it differs from the mean vote on {strays} (variance).{lone}"
    if sample.task == "regress":
        return (
            f"{opening} its mean squared error is {show(spread.error)}: {show(spread.bias)} "
            f"because the mean curve misses them (bias² and noise), and {show(spread.variance)} "
            "because the curves scatter about it (variance)."
        )
    return (
        f"{opening} it gets {percent(spread.error)} wrong. The mean vote gets "
        f"{percent(spread.bias)} wrong (bias and noise), and a fit differs from that vote on "
        f"{percent(spread.variance)} (variance)."
    )
