"""Ties. 0.3 − 0.1 and 0.5 − 0.3 are equal on paper, but not in floating point."""

import numpy as np
from numpy import ndarray

CLOSE = 1e-10  # numbers that differ by a smaller share than this count as equal


def rounded(values: ndarray) -> ndarray:
    """To about ten significant figures, so that what is equal on paper is equal here."""
    fraction, power = np.frexp(values)
    return np.ldexp(np.round(fraction * 2**33), power - 33)


def first_smallest(values: ndarray) -> int:
    """The position of the smallest value, or of the first of several equal ones."""
    least = values.min()
    return int(np.argmax(values <= least + CLOSE * abs(least)))
