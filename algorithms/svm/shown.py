"""The solver's numbers as they are on paper, where rounding has left a trace in place of 0."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.dust import dusted
from algorithms.core.presenter import Moment
from algorithms.svm.solver import SupportVectorMachine
from algorithms.svm.state import DualState

Now = Moment[SupportVectorMachine[Any], DualState, Any]


def beyond_noise(m: Now, state: DualState, values: ArrayLike, scale: float = 1.0) -> Floats:
    """0 for those of `values`, in the units of E times `scale`, that only rounding has left."""
    noise = 4 * scale * m.algorithm.problem(m.data).noise(state.a)
    return np.where(np.abs(values) <= noise, 0.0, values)


def outputs(m: Now) -> Floats:
    y = m.algorithm.outputs(m.data, m.after, m.model)
    return beyond_noise(m, m.after, y, 1 / (getattr(m.model, "rho", None) or 1.0))


def residuals(m: Now) -> Floats:
    return beyond_noise(m, m.after, m.residuals(outputs(m)))


def epsilon(m: Now) -> float:
    own = m.model.epsilon
    return float(beyond_noise(m, m.after, own) if m.algorithm.id == "nu-svr" else own)


def kernel(m: Now, values: ArrayLike, sizes: ArrayLike) -> Floats:
    """`sizes` are √(k_nn k_mm). Only a scalar product cancels; a Gaussian is truly tiny."""
    k = m.algorithm.k
    if k.name == "rbf":
        return np.asarray(values)
    roots = np.abs(values) ** (1 / k.degree), np.asarray(sizes) ** (1 / k.degree)
    return np.where(dusted(*roots) == 0, 0.0, values)


def errors(m: Now, state: DualState) -> Floats:
    """E as the notation defines it. The solver leaves out b, which cancels in E_j − E_i."""
    problem = m.algorithm.problem(m.data)
    level = np.mean(problem.standing(state.a, state.errors).levels)
    return beyond_noise(m, state, state.errors - (0.0 if m.algorithm.id == "nu-svc" else level))


def objective(m: Now, value: float) -> float:
    """The dual, the primal or their gap: each is a sum of multipliers times errors."""
    return float(beyond_noise(m, m.after, value, float(m.after.a.sum())))
