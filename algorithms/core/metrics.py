"""What each metric means: its units, and for some, how to score unseen points by it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import prepare
from algorithms.core.scaling import Scaling

VALIDATION = "validation_"  # begins the name of a metric of the held-out points


@dataclass(frozen=True)
class Metric:
    """What a number that is recorded at each step means."""

    name: str
    label: str
    # "learner" is for objectives: they are in standardised units if the learner's data are.
    units: Literal["points", "share", "target", "step", "learner"] = "learner"
    comparable: bool = False  # whether it is the same thing for every algorithm, in any units


@dataclass(frozen=True, kw_only=True)
class Score(Metric):
    """A metric by which fits can be ranked on unseen points, in the user's units."""

    better: Literal["higher", "lower"]
    total: Callable[[Any, Floats, Any], float]  # from a model, X and y; adds up over folds
    per_point: bool = True  # whether the total is divided by the number of points
    root: bool = False  # and then has its square root taken
    caution: str = ""

    def pooled(self, total: float, points: int) -> float:
        value = total / points if self.per_point else total
        return math.sqrt(value) if self.root else value


def _right(model: Any, X: Floats, y: Any) -> float:
    return float(np.count_nonzero(model.predict(X) == y))


def _squared_error(model: Any, X: Floats, y: Floats) -> float:
    return float(np.sum((model.predict(X) - y) ** 2)) * len(y) / np.size(y)


def _outside(model: Any, X: Floats, y: None) -> float:
    return float(np.count_nonzero(model.predict(X) < 0))


def _log_likelihood(model: Any, X: Floats, y: None) -> float:
    own: float = model.scores(prepare("cluster", model.inputs(X)))["log_likelihood"]
    # Stretching an axis back to the user's units thins the density by the same factor.
    return own - (len(X) * float(np.log(model.scaling.deviations).sum()) if model.scaling else 0)


def _sse(model: Any, X: Floats, y: None) -> float:
    centres = model.scaling.undo(model.centres) if model.scaling else model.centres
    return float(np.sum((X - centres[model.predict(X)]) ** 2))


def _reconstruction_error(model: Any, X: Floats, y: None) -> float:
    return float(np.sum((X - model.inverse_transform(model.transform(X))) ** 2))


ERRORS = Metric("errors", "errors", "points", comparable=True)
BEST_STEP = Metric("best_step", "best", "step")
ACCURACY = Score("accuracy", "accuracy", "share", True, better="higher", total=_right)
RMSE = Score("rmse", "RMSE", "target", True, better="lower", total=_squared_error, root=True)
SCORES = (
    ACCURACY,
    RMSE,
    Score(
        "log_likelihood", "log-likelihood", better="higher", total=_log_likelihood, per_point=False
    ),
    Score(
        "sse",
        "SSE",
        better="lower",
        total=_sse,
        per_point=False,
        caution="More centres lower the SSE even on unseen points, so look for where its fall "
        "slows.",
    ),
    Score(
        "slack_fraction",
        "share outside",
        "share",
        better="lower",
        total=_outside,
        caution="A wider outline leaves fewer points outside, so look for two scores that agree.",
    ),
    Score(
        "noise_fraction",
        "share of noise",
        "share",
        better="lower",
        total=_outside,
        caution="A wider radius always leaves less noise, so look at the clusters too.",
    ),
    Score(
        "reconstruction_error",
        "reconstruction error",
        better="lower",
        total=_reconstruction_error,
        caution="More components always lower the error, so look for where its fall slows.",
    ),
)
LEFT_OUT_RMSE = Metric("loo_rmse", "leave-one-out RMSE", "target")
DECLARED = {metric.name: metric for metric in (ERRORS, BEST_STEP, LEFT_OUT_RMSE, *SCORES)}


def meaning(name: str) -> Metric:
    """Of a metric or its held-out twin. One that is not declared is a learner's own."""
    name = name.removeprefix(VALIDATION)
    return DECLARED.get(name) or Metric(name, name.replace("_", " "))


def in_user_units(
    metrics: Mapping[str, Any], scaling: Scaling | None, first_step: int = 0
) -> dict[str, Any]:
    """A learner knows only its own units, and counts steps from its latest start."""
    size = (scaling and scaling.target_deviation) or 1
    if size == 1 and not first_step:
        return dict(metrics)

    def converted(name: str, value: Any) -> Any:
        units = meaning(name).units
        return value * size if units == "target" else value + first_step * (units == "step")

    return {name: converted(name, value) for name, value in metrics.items()}
