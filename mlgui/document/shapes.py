"""The generated data sets. Each takes (chance, size, noise) and gives (rows, labels)."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from algorithms.core.arrays import Floats, Ints

Drawing = tuple[Floats, Ints]
Shape = Callable[[Generator, int, float], Drawing]


def _taking_turns(size: int, classes: int = 2) -> Ints:
    return np.arange(size) % classes


def _spread(rng: Generator, size: int, low: float, high: float) -> Floats:
    """Random, but without the gaps and clumps that would hide the shape in a small sample."""
    return low + (high - low) * (np.arange(size) + rng.random(size)) / size


def _jitter(rng: Generator, xy: Floats, deviation: float) -> Floats:
    return xy + deviation * rng.standard_normal(xy.shape)


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def separable(rng: Generator, size: int, noise: float) -> Drawing:
    """Noise narrows the gap but never closes it."""
    labels = _taking_turns(size)
    across = (2 * labels - 1) * (0.8 - 0.75 * noise + 2 * rng.random(size) ** 1.6)
    along = _spread(rng, size, -2.6, 2.6)
    return np.column_stack([across, along]) @ [[0.8, 0.6], [-0.6, 0.8]] + [1.0, 0.6], labels


def overlapping(rng: Generator, size: int, noise: float) -> Drawing:
    labels = _taking_turns(size)
    return _jitter(rng, np.array([[-1.1, -0.6], [1.1, 0.6]])[labels], 0.5 + 1.5 * noise), labels


def xor(rng: Generator, size: int, noise: float) -> Drawing:
    corner = _taking_turns(size, 4)
    centres = 1.6 * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    return _jitter(rng, centres[corner], 2 * noise), corner % 2


def moons(rng: Generator, size: int, noise: float) -> Drawing:
    labels = _taking_turns(size)
    upper = _polar(np.full(size, 2.4), _spread(rng, size, 0, np.pi)) - [1.2, 0.6]
    return _jitter(rng, upper * (1 - 2 * labels[:, None]), 2 * noise), labels


def circles(rng: Generator, size: int, noise: float) -> Drawing:
    labels = _taking_turns(size)
    rings = _polar(np.where(labels == 0, 2.7, 1.0), _spread(rng, size, 0, 2 * np.pi))
    return _jitter(rng, rings, 1.5 * noise), labels


def spirals(rng: Generator, size: int, noise: float) -> Drawing:
    labels = _taking_turns(size)
    along = np.sqrt(_spread(rng, size, 0.015, 1))
    return _jitter(rng, _polar(3.3 * along, np.pi * (3 * along + labels)), noise), labels


def blobs(rng: Generator, size: int, noise: float) -> Drawing:
    labels = _taking_turns(size, 3)
    centres = np.array([[-2.2, -1.0], [2.2, -1.2], [0.2, 1.9]])
    return _jitter(rng, centres[labels], 0.1 + 2.2 * noise), labels


def stretched(rng: Generator, size: int, noise: float) -> Drawing:
    labels = _taking_turns(size, 3)
    centres = np.array([[-2.0, 0.6], [0.0, -0.2], [2.4, -0.5]])
    angles = np.array([0.75, 0.8, 1.3])[labels]
    long, short = rng.standard_normal((2, size))
    xy = _polar(1.2 * long, angles) + _polar((0.05 + noise) * short, angles + np.pi / 2)
    return centres[labels] + xy, labels


def parallel(rng: Generator, size: int, noise: float) -> Drawing:
    """The line between the means is a poor direction here, and Fisher's is a good one."""
    labels = _taking_turns(size)
    long, short = rng.standard_normal((2, size))
    xy = np.column_stack([1.5 * long, (0.1 + noise) * short]) @ [[0.8, 0.6], [-0.6, 0.8]]
    return xy + np.array([[-1.2, 0.0], [1.2, 0.0]])[labels], labels


def unbalanced(rng: Generator, size: int, noise: float) -> Drawing:
    labels = (np.arange(size) % 8 == 1).astype(np.intp)
    return _jitter(rng, np.array([[-0.9, -0.4], [1.7, 1.0]])[labels], 0.4 + 1.6 * noise), labels


def outliers(rng: Generator, size: int, noise: float) -> Drawing:
    labels = _taking_turns(size)
    centres = np.array([[-1.6, -0.7], [1.6, 0.7]])[labels]
    strays = np.arange(size) % 20 == 3
    centres[strays] = [-4.2, -2.2]
    return _jitter(rng, centres, 0.2 + 1.6 * noise), labels


def houses(rng: Generator, size: int, noise: float) -> Drawing:
    """Larger houses tend to be further out, so distance alone seems to raise the price."""
    area = np.round(_spread(rng, size, 50, 200))
    distance = np.round(0.3 + 0.02 * (area - 50) + 3 * rng.random(size), 1)
    price = np.round(_jitter(rng, 80 + 2 * area - 25 * distance, 50 * noise))
    return np.column_stack([area, distance, price]), np.zeros(size, np.intp)


def distractors(rng: Generator, size: int, noise: float) -> Drawing:
    """Two columns tell the classes apart. The other 28 are the same noise for both."""
    labels = _taking_turns(size)
    useful = _jitter(rng, np.array([[-1.0, -1.0], [1.0, 1.0]])[labels], 0.4 + 1.5 * noise)
    return np.column_stack([useful, rng.standard_normal((size, 28))]), labels


def curve(function: Callable[[Floats], Floats]) -> Shape:
    def draw(rng: Generator, size: int, noise: float) -> Drawing:
        x = _spread(rng, size, -3, 3)
        return np.column_stack([x, _jitter(rng, function(x), noise)]), np.zeros(size, np.intp)

    return draw
