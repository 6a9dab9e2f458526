"""Random forests.

Grow each tree on its own bootstrap sample, and let each split choose among only a few columns,
drawn at random. The trees then err in different ways, and their vote errs less than any of them.

A tree's sample misses about 1/e of the points. They are out of its bag, so they can test it.
"""

import numpy as np
from numpy import ndarray
from numpy.random import Generator


def bootstrap(N: int, random: Generator) -> ndarray:
    """N rows, drawn with replacement."""
    return random.integers(N, size=N)


def bootstrap_without(n: int, N: int, random: Generator) -> ndarray:
    """N rows, drawn with replacement from all but row n."""
    return random.choice(np.delete(np.arange(N), n), size=N)


def out_of_bag(rows: ndarray) -> ndarray:
    """Which of the N points were never drawn."""
    return np.bincount(rows, minlength=len(rows)) == 0


def random_columns(nodes: int, p: int, m: int, random: Generator) -> ndarray:
    """For each node, the m of the p columns that it may split on: nodes × m."""
    return np.argsort(random.random((nodes, p)), axis=1)[:, :m]


def ballots(called: ndarray, K: int) -> ndarray:
    """One tree's votes, from the class it calls each point: N × K. A forest adds them up."""
    return (called[:, None] == np.arange(K)).astype(int)


def out_of_bag_errors(votes: ndarray, labels: ndarray) -> tuple[int, int]:
    """How many points are wrong, of how many, by the votes of the trees that never saw them."""
    judged = votes.any(axis=1)
    return int(np.sum(judged & (votes.argmax(axis=1) != labels))), int(judged.sum())
