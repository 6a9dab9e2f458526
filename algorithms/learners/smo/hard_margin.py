"""Whether a hard margin exists. That is decided by proof, never by running out of steps."""

from itertools import combinations_with_replacement
from math import comb

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.scaling import Scaling
from algorithms.numerics.kernels import Kernel
from algorithms.numerics.separability import separable

MOST_FEATURES = 500  # beyond this the linear programme would take longer than the training


def why_infeasible(kernel: Kernel, data: Data) -> str:
    """Why no hard margin exists, or nothing if no reason was found."""
    line = "line" if data.p == 2 else "threshold" if data.p == 1 else "line or plane"
    shape = {"linear": line, "poly": f"boundary of degree {kernel.degree}", "rbf": "boundary"}
    verdict = f"No {shape[kernel.name]} separates these classes"

    _, first, place = np.unique(data.X + 0.0, axis=0, return_index=True, return_inverse=True)
    twins = first[place.ravel()]
    if len(clashes := np.flatnonzero(data.t != data.t[twins])):
        one, other = data.numbers[twins[clashes[0]]], data.numbers[clashes[0]]
        return (
            f"{verdict}: points {one} and {other} are in the same place with different labels, so "
            "there is no hard margin. Use a finite C, or remove one of them."
        )
    if kernel.name == "rbf":  # its matrix on distinct points has full rank, so any labels fit
        return ""
    features = data.X if kernel.name == "linear" else _monomials(kernel, data.X)
    if features is None or separable(features, data.t):
        return ""
    return (
        f"{verdict}, so there is no hard margin and the dual would grow for ever. "
        "Use a finite C, or a more flexible kernel."
    )


def _monomials(kernel: Kernel, X: Floats) -> Floats | None:
    """Features that span the same functions as the polynomial kernel, if they are few enough."""
    if kernel.coef0 > 0:  # every polynomial up to the degree, wherever the origin is
        X = np.column_stack([Scaling.of(X).apply(X), np.ones(len(X))])
    if comb(X.shape[1] + kernel.degree - 1, kernel.degree) > MOST_FEATURES:
        return None
    X = X / np.maximum(np.abs(X).max(axis=0), 1e-300)
    choices = combinations_with_replacement(range(X.shape[1]), kernel.degree)
    return np.column_stack([X[:, columns].prod(axis=1) for columns in choices])
