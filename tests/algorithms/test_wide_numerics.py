"""The quicker methods for wide tables, against the textbook's."""

import numpy as np
import pytest

from algorithms import create
from algorithms.numerics.centres import WidePoints
from algorithms.numerics.kernels import Kernel
from algorithms.textbook import kernels, kmeans


@pytest.mark.parametrize("scale, shift", [(1, 0), (1, 1e12), (1e90, 0), (1e-160, 0)])
def test_nearest_centres_are_the_textbooks_even_in_ties(scale, shift):
    X = np.random.default_rng(0).integers(0, 3, (400, 6)) * scale + shift + 0.0
    X[0] += 1e9 * scale * (scale <= 1)
    for centres in (X[1:9], X[:8]):
        assert (WidePoints(X).assign(centres) == kmeans.assign(X, centres)).all()


def test_kmeans_on_a_wide_table_takes_the_textbooks_steps():
    X = np.random.default_rng(1).integers(0, 17, (700, 16)).astype(float)
    assert WidePoints.suits(X)
    steps = create("kmeans", k=5).steps(X, init={"centres": X[:5]})
    ours = [step.model.centres for step in steps if step.phase == "update"]
    assert np.array(ours) == pytest.approx(np.array(list(kmeans.train(X, X[:5]))), rel=1e-13)


def test_the_gaussian_by_a_product_keeps_its_digits_near_and_far():
    X = np.random.default_rng(2).normal(size=(60, 12)) + 1e6
    X[[3, 40]] += 150
    for Z in (X[10:30], X[30:]):
        quick = Kernel("rbf", 0.1).quick_matrix(X, Z)
        assert quick == pytest.approx(kernels.gaussian(X, Z, 0.1), rel=1e-12, abs=1e-300)
