"""The Gaussian Bayes classifier and Fisher's discriminant, each a formula with no loop."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.exercises.exercise import Case, Exercise, Fields, Steps
from algorithms.textbook import bayes, fisher, gaussian

UNBIASED = "The covariance divides by N − 1, as np.cov does. Here the divisor is the class's own N."
SCATTER = "The covariance is a sum where a mean is wanted. Divide by the number in the class."
UNEQUAL: list[list[float]] = [
    [0, 1, 0],
    [1, 0, 0],
    [2, 2.5, 0],
    [1, 2, 0],
    [-1, 0.5, 0],
    [4, 1, 1],
    [5, 3, 1],
    [3.5, 2, 1],
]
CASES = (
    Case("classes of unequal size", UNEQUAL),
    Case("one column", [[5, 1], [1, 0], [2, 0], [7, 1], [2.5, 0], [9, 1], [6, 1]]),
    Case("far from the origin", [[x + 100, y - 50, 1 - k] for x, y, k in UNEQUAL]),
    Case(
        "three columns",
        [
            [1, 0, 2, 0],
            [4, 1, 0, 1],
            [0, 1, 1, 0],
            [5, 3, 1, 1],
            [2, 2, 0, 0],
            [3, 2, 3, 1],
            [1, 3, 3, 0],
            [6, 0, 2, 1],
            [0, 0, 0, 0],
        ],
    ),
)


def _moments(data: Data, slip: str) -> tuple[Floats, Floats, Floats]:
    groups = [data.X[data.labels == k] for k in range(len(data.classes))]
    sizes = np.array([float(len(group)) for group in groups])
    means, C = map(np.array, zip(*map(gaussian.estimate, groups), strict=True))
    N = sizes[:, None, None]
    wrong = {
        "unbiased": C * N / (N - 1),
        "scatter": C * N,
        "all points": C * N / data.N,
        "uncentred": C + means[:, :, None] * means[:, None, :],
        "diagonal": gaussian.constrain(C, sizes, "diagonal"),
        "shared": gaussian.constrain(C, sizes, "shared"),
    }
    return sizes, means, wrong.get(slip, C)


def _bayes(data: Data, slip: str) -> Steps:
    sizes, means, covariances = _moments(data, slip)
    priors = bayes.priors_from_counts(sizes**0 if slip == "equal" else sizes)
    yield {
        "priors": sizes if slip == "counts" else priors,
        "means": means * sizes[:, None] if slip == "sums" else means,
        "covariances": covariances,
    }


_COVARIANCE_SLIPS = {
    "unbiased": UNBIASED,
    "scatter": SCATTER,
    "uncentred": "The class's mean is not taken off its points before they are multiplied.",
    "diagonal": "Only the variances are there. The columns' covariances belong off the diagonal.",
}

GAUSSIAN_BAYES = Exercise(
    task="classify",
    steps=_bayes,
    only_last=True,
    cases=(*CASES, Case("three classes", [[0, 5, 2], [2, 6, 2], [1, 4, 2], [0.5, 7, 2], *UNEQUAL])),
    slips=_COVARIANCE_SLIPS
    | {
        "all points": "The covariance divides by all the points. Divide by those of its class.",
        "shared": "The classes share one covariance here. Each should have its own.",
        "equal": "The priors are equal. Each should be its class's share of the points.",
        "counts": "The priors are counts. Divide by N, so that they add up to 1.",
        "sums": "The means are sums. Divide each by the number of points in its class.",
    },
)


def _fisher(data: Data, slip: str) -> Steps:
    _, (m_1, m_2), C = _moments(data, slip)
    S_W = fisher.within_scatter(*C)
    w = fisher.direction(S_W, m_1, m_2)
    w = {"no inverse": S_W @ (m_2 - m_1), "no scatter": m_2 - m_1, "reversed": -w}.get(slip, w)
    middle = data.X.mean(axis=0) if slip == "overall mean" else (m_1 + m_2) / 2
    yield {"w": w, "b": -w @ middle * {"no b": 0, "b's sign": -1, "no half": 2}.get(slip, 1)}


def _unit_length(fields: Fields) -> Fields:
    """Any positive multiple of w and b together is the same classifier."""
    length = np.linalg.norm(fields["w"]) or 1.0
    return {name: value / length for name, value in fields.items()}


FISHER = Exercise(
    task="classify",
    steps=_fisher,
    only_last=True,
    canonical=_unit_length,
    cases=CASES,
    slips=_COVARIANCE_SLIPS
    | {
        "no inverse": "The difference of the means is multiplied by S_W, not by its inverse.",
        "no scatter": "w is just m₂ − m₁. Multiply it by the inverse of S_W.",
        "reversed": "w points the wrong way. It runs from the mean of t = −1 to that of t = +1.",
        "overall mean": "The boundary goes through the mean of all the points. It should go "
        "halfway between the two classes' means.",
        "no b": "The bias is left at 0. It should put the boundary halfway between the means.",
        "b's sign": "The bias has the wrong sign. y = w·x + b should be 0 halfway between the "
        "means.",
        "no half": "The bias is twice too large. Halfway between the means is (m₁ + m₂)/2.",
    },
)
