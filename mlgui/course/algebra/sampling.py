"""Seeded random values of the right shapes, under a problem's assumptions."""

from collections.abc import Mapping

import numpy as np

from algorithms.core.arrays import Floats
from mlgui.course.algebra.evaluation import Values
from mlgui.course.algebra.tree import Symbol, Symbols

SQUARE = ("symmetric", "definite", "diagonal", "invertible", "identity")
QUALITIES = ("positive", "sign", "whole", "probability", "gaussian", *SQUARE)


def sample(symbols: Symbols, sizes: Mapping[str, int], seed: int, simple: bool) -> Values:
    """`simple` values are small whole numbers where they can be, for a counter-example.

    Otherwise every other seed makes each size one larger, lest a formula hold at one size only.
    """
    chance = np.random.default_rng([seed, simple])
    sizes = {name: size + (seed % 2 and not simple) for name, size in sizes.items()}
    given = {name: np.array(float(size)) for name, size in sizes.items()}
    for key, symbol in symbols.items():
        if symbol.definition is None and key not in sizes:
            shape = tuple(sizes[size] if size in sizes else int(size) for size in symbol.shape)
            given[key] = np.asarray(_drawn(symbol, shape, chance, simple), dtype=float)
    return Values(symbols, given)


def _drawn(
    symbol: Symbol, shape: tuple[int, ...], chance: np.random.Generator, simple: bool
) -> Floats:
    size = chance.integers(1, 4, shape) if simple else chance.uniform(0.4, 1.9, shape)
    real: Floats = np.asarray(size * chance.choice((-1.0, 1.0), shape))
    match symbol.quality:
        case ("index", place):
            return np.array(float(place))
        case ("positive",):
            return np.abs(real)
        case ("sign",) if len(shape) == 1:  # both classes are present
            return chance.permutation((-1.0) ** np.arange(shape[0]))
        case ("sign",):
            return np.sign(real)
        case ("whole",):
            return chance.integers(2, 4 if simple else 6, shape).astype(float)
        case ("probability",):
            return np.asarray(size / (np.sum(size, axis=-1, keepdims=True) if shape else 4))
        case ("symmetric",):
            return np.asarray(np.triu(real) + np.triu(real, 1).mT)
        case ("definite",):
            root = np.tril(np.sign(real) if simple else real / 2)
            return np.asarray(root @ root.mT + np.eye(shape[-1]) * (1 if simple else 0.5))
        case ("diagonal",):
            return real * np.eye(shape[-1])
        case ("identity",):
            return np.eye(shape[-1])
        case ("invertible",) if np.abs(np.linalg.det(real)).min() < 0.5:
            return _drawn(symbol, shape, chance, simple)
    return real
