"""Polynomials of several inputs that keep their digits far from the origin."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb
from typing import Self

import numpy as np

from algorithms.core.arrays import Floats, Frozen
from algorithms.core.data import Data
from algorithms.core.errors import InputError

Term = tuple[int, ...]  # the columns multiplied together: () is 1, and (0, 0, 1) is x₁²x₂
MOST_TERMS = 1000
HUGE = 1e140  # sums of squares of anything smaller still fit in a double


@lru_cache(maxsize=32)
def terms(p: int, degree: int) -> tuple[Term, ...]:
    """The constant, then the inputs, then their products by rising degree."""
    return tuple(
        term for d in range(degree + 1) for term in combinations_with_replacement(range(p), d)
    )


def monomials(X: Floats, degree: int) -> Floats:
    """Every term at every point: N × M. Absurdly distant points are held short of overflow."""
    reach = HUGE ** (1 / max(degree, 1))
    place = {term: k for k, term in enumerate(terms(X.shape[1], degree))}
    columns = np.empty((len(place), len(X)))
    columns[0] = 1
    if degree:
        np.clip(X.T, -reach, reach, out=columns[1 : 1 + X.shape[1]])
    for term, k in place.items():
        if len(term) > 1:
            np.multiply(columns[place[term[:-1]]], columns[place[term[-1:]]], out=columns[k])
    return columns.T


def features(data: Data, degree: int) -> Floats:
    """The terms at the training points, in the user's units."""

    def make() -> Floats:
        M = comb(data.p + degree, degree)
        if degree > 1 and M > MOST_TERMS:
            raise InputError(
                f"Degree {degree} in {data.p} inputs has {M:,} terms, and the most is "
                f"{MOST_TERMS:,}. Lower the degree, or use fewer columns."
            )
        if degree and np.abs(data.X).max() > HUGE ** (1 / degree):
            raise beyond_range(degree)
        return monomials(data.X, degree)

    return data.cached(("monomials", degree), make)


def beyond_range(degree: int) -> InputError:
    return InputError(
        f"At degree {degree}, inputs of this size give numbers too large or too small to hold. "
        "Standardise the inputs, or lower the degree."
    )


def substitution(shift: Floats, stretch: Floats, degree: int) -> Floats:
    """The M × M matrix that turns coefficients in u = shift + stretch · x into those in x."""
    place = {term: k for k, term in enumerate(terms(len(shift), degree))}
    expanded: dict[Term, dict[Term, float]] = {(): {(): 1.0}}
    matrix = np.zeros((len(place), len(place)))
    for term, k in place.items():
        if term:
            j, product = term[-1], defaultdict[Term, float](float)
            for part, value in expanded[term[:-1]].items():
                product[part] += value * float(shift[j])
                product[tuple(sorted((*part, j)))] += value * float(stretch[j])
            expanded[term] = product
        matrix[[place[part] for part in expanded[term]], k] = list(expanded[term].values())
    return matrix


@dataclass(frozen=True, eq=False)
class Polynomial(Frozen):
    """One polynomial written twice: in x for people, and in z = (x − origin) / scale for sums.

    Far from zero the terms in x cancel almost entirely, so its values come from those in z.
    """

    degree: int
    coefficients: Floats  # M, or M × K for K outputs; the constant first
    centred: Floats  # the same shape
    origin: Floats  # p
    scale: Floats  # p

    @classmethod
    def plain(cls, coefficients: Floats, p: int, degree: int) -> Self:
        return cls(degree, coefficients, coefficients, np.zeros(p), np.ones(p))

    def __call__(self, X: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            y = monomials((X - self.origin) / self.scale, self.degree) @ self.centred
        return np.fmax(np.fmin(y, HUGE), -HUGE)

    def times(self, factor: float) -> Self:
        return replace(self, coefficients=factor * self.coefficients, centred=factor * self.centred)

    def about(self, origin: Floats, scale: Floats) -> Self:
        """The same polynomial, centred somewhere else."""
        if np.array_equal(origin, self.origin) and np.array_equal(scale, self.scale):
            return self
        change = substitution((origin - self.origin) / self.scale, scale / self.scale, self.degree)
        return replace(self, centred=change @ self.centred, origin=origin, scale=scale)

    def raised_to(self, degree: int) -> Self:
        """The same polynomial, with zeros for the terms of a higher degree."""
        extra = len(terms(len(self.origin), degree)) - len(self.coefficients)
        zeros = np.zeros((extra, *self.coefficients.shape[1:]))
        return replace(
            self,
            degree=degree,
            coefficients=np.concatenate([self.coefficients, zeros]),
            centred=np.concatenate([self.centred, zeros]),
        )
