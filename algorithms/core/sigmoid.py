"""The logistic function, which turns log odds into a probability."""

import numpy as np

from algorithms.core.arrays import Floats


def sigmoid(a: Floats) -> Floats:
    with np.errstate(over="ignore"):  # 1/∞ is the right answer
        return 1.0 / (1.0 + np.exp(-a))
