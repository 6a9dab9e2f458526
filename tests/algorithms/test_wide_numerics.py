"""The quicker methods for wide tables, against the textbook's."""

import numpy as np
import pytest

import algorithms
from algorithms import create
from algorithms.core.data import prepare
from algorithms.core.plane import Plane
from algorithms.learners.backprop.objective import FullPass
from algorithms.numerics import network
from algorithms.numerics.centres import WidePoints
from algorithms.numerics.kernels import Expansion, Kernel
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


@pytest.mark.parametrize("gamma", [0.01, 1, 400])
def test_a_slice_whose_axes_are_not_at_right_angles_is_the_sum_of_its_bumps(gamma):
    rng = np.random.default_rng(0)
    basis, origin, weights = rng.normal(size=(2, 9)), rng.normal(size=9) + 50, rng.normal(size=12)
    plane = Plane(np.linalg.pinv(basis).T, basis, origin, 9)
    xs, ys = np.linspace(3, 5, 9), np.linspace(-1, 1, 5)
    places = plane.grid(xs, ys)
    vectors = places[::4] + rng.normal(size=(12, 9)) * 0.03
    y = Expansion(Kernel("rbf", gamma), vectors, weights, 0.5, np.zeros(9))
    wanted = np.exp(-gamma * ((places[:, None] - vectors) ** 2).sum(axis=2)) @ weights + 0.5
    assert y.slice(plane, xs, ys).ravel() == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("size", [1e-12, 1e-3, 0.2, 3, 1e3, 1e200])
def test_the_quick_tanh_is_as_exact_as_its_sums(size):
    s = np.random.default_rng(0).normal(0, size, (64, 32))
    exact = np.tanh(s.astype(np.longdouble))
    assert np.abs(network.tanh(s) - exact).max() < 1e-15 * min(size * 5, 1)
    assert np.abs(network.tanh(s)).max() <= 1


@pytest.mark.parametrize("loss", ["squared", "cross-entropy"])
@pytest.mark.parametrize("classes", [2, 5])
def test_the_short_way_to_see_a_runaway_loss_agrees_with_the_loss(loss, classes):
    chance = np.random.default_rng(1)
    data = prepare("classify", chance.normal(size=(30, 2)), np.arange(30) % classes)
    L = algorithms.create("mlp", loss=loss, activation="relu", penalty=0.5).objective(data)
    for size in (0, 0.1, 1, 30):
        w = chance.normal(0, size, L.layout.W)
        own, value = FullPass(L, w), L.value(w)
        assert own.exceeds(0.999 * value) and not own.exceeds(1.001 * value)
