"""K classes from machines that each tell two apart.

One against the rest has K machines, and the largest output wins. One against one has a machine
for each of the K(K − 1)/2 pairs of classes, and they vote.

y holds the machines' outputs, with a machine for each place along its last axis.
"""

from itertools import combinations

import numpy as np
from numpy import ndarray

REST = -1


def class_pairs(scheme: str, K: int) -> list[tuple[int, int]]:
    """The (negative, positive) classes of each machine."""
    return [(REST, k) for k in range(K)] if scheme == "ovr" else list(combinations(range(K), 2))


def sides(scheme: str, K: int) -> ndarray:
    """machines × K: +1 for a machine's positive class, −1 for its negative one, else 0."""
    negative, positive = np.array(class_pairs(scheme, K)).T
    return 1.0 * (positive[:, None] == np.arange(K)) - (negative[:, None] == np.arange(K))


def votes(y: ndarray, sides: ndarray) -> ndarray:
    """For each class. A machine votes for its positive class if y > 0, else for its negative."""
    yes = np.where(y > 0, 1.0, 0.0)
    return yes @ np.maximum(sides, 0) + (1 - yes) @ np.maximum(-sides, 0)


def tie_break(y: ndarray, sides: ndarray) -> ndarray:
    """Under a third of a vote either way, for the class of which the machines are surer."""
    sureness = y @ sides
    return sureness / (3 * (np.abs(sureness) + 1))
