"""The perceptron.

While some point has t y ≤ 0, take one such point and move

    w ← w + η t x        b ← b + η t

X is N × p, t holds the N labels as ±1, w holds p weights, and b is a number.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray


def outputs(X: ndarray, w: ndarray, b: float) -> ndarray:
    """y = wᵀx + b for every point. The boundary is where y = 0."""
    return X @ w + b


def mistakes(y: ndarray, t: ndarray) -> ndarray:
    """The rows that are on the wrong side of the boundary, or exactly on it."""
    return np.flatnonzero(t * y <= 0)


def mistakes_with_ties(y: ndarray, t: ndarray, tie: float) -> ndarray:
    """The same for books in which y = 0 gives the class `tie`, which is +1 or −1."""
    return np.flatnonzero(np.where(y == 0, tie, np.sign(y)) != t)


def next_in_order(wrong: ndarray, start: int) -> int:
    """The first mistake from row `start` on, going round to the top if there is none."""
    later = wrong[wrong >= start]
    return int(later[0] if len(later) else wrong[0])


def update(w: ndarray, b: float, x: ndarray, t: float, rate: float) -> tuple[ndarray, float]:
    """Learns from one mistake x. This raises its t y by η (‖x‖² + 1)."""
    w = w + rate * t * x
    b = b + rate * t
    return w, b


def batch_update(
    w: ndarray, b: float, X: ndarray, t: ndarray, rate: float
) -> tuple[ndarray, float]:
    """Learns from all the mistakes X at once, which is gradient descent on the criterion."""
    w = w + rate * t @ X
    b = b + rate * t.sum()
    return w, b


def criterion(y: ndarray, t: ndarray) -> float:
    """E = −Σ t y over the mistakes. An update goes down the gradient of one of its terms."""
    return float(np.sum(np.maximum(-t * y, 0)))


def train(X: ndarray, t: ndarray, rate: float = 1.0) -> Iterator[tuple[ndarray, float]]:
    """The whole algorithm: w and b after each update. It ends only if a line parts the classes."""
    w, b, n = np.zeros(X.shape[1]), 0.0, -1
    while len(wrong := mistakes(outputs(X, w, b), t)):
        n = next_in_order(wrong, n + 1)
        w, b = update(w, b, X[n], t[n], rate)
        yield w, b
