"""The public `fit` against scikit-learn, at equal tolerance or equal iterations."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from time import process_time
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_classification
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import algorithms
from algorithms.core.wording import count
from benchmarks.report import Row, middle_turn
from mlgui.document.presets import Recipe

# The preset, its noise, C and γ.
USUAL = (
    ("moons", 0.2, 1, 0.5),
    ("overlapping", 0.3, 1, 0.5),
    ("moons", 0.2, 10, 0.5),
    ("moons", 0.2, 100, 0.5),
)
HARD = (("overlapping", 0.3, 100, 0.5), ("moons", 0.3, 10, 5))  # many steps for each support vector


def race(
    name: str,
    ours: Callable[[], object],
    theirs: Callable[[], object],
    target: float,
    turns: int = 7,
) -> Row:
    """Processor time. The two take turns, so that a busy moment slows both."""
    times = np.empty((turns, 2))
    with warnings.catch_warnings(action="ignore"):  # both warn of stopping at the set iterations
        for turn, side in np.ndindex(turns, 2):
            began = process_time()
            (ours, theirs)[side]()
            times[turn, side] = 1000 * (process_time() - began)
    return Row(name, *middle_turn(times), target)


def against_scikit_learn() -> Iterator[Row]:
    groups = (2000, USUAL, 2.0, 9), (2000, HARD, 4.0, 5), (20_000, USUAL, 1.0, 1)
    for size, cases, target, turns in groups:
        for preset, noise, C, gamma in cases:
            points = Recipe(preset, size, noise).points()
            machines = [
                kind(C=C, kernel="rbf", gamma=gamma, tol=1e-3) for kind in (algorithms.SVC, SVC)
            ]
            phases = Counter(step.phase for step in machines[0].steps(points.values, points.labels))
            steps = f"{count(phases['pair'], 'pair')}, {count(phases['leap'], 'leap')}"
            name = f"SMO, {preset}, C = {C}, γ = {gamma}, {size:,} points ({steps})"
            ours, theirs = (
                partial(machine.fit, points.values, points.labels) for machine in machines
            )
            yield race(name, ours, theirs, target, turns)

    X = Recipe("overlapping", 20_000, 0.3).points().values
    em = algorithms.create("gmm", k=3, seeding="random", tol=0, max_steps=2 * 50)
    reference = GaussianMixture(
        3, init_params="random_from_data", tol=0, max_iter=50, random_state=0
    )
    assert sum(step.phase == "M" for step in em.steps(X)) == 50
    yield race("EM, 20,000 points, 50 rounds", partial(em.fit, X), partial(reference.fit, X), 0.3)

    points = Recipe("moons", 2000, 0.2).points()
    network = algorithms.create(
        "mlp",
        hidden=(8, 8),
        activation="tanh",
        loss="cross-entropy",
        optimizer="momentum",
        batch=32,
        epochs=40,
        tol=0,
    )
    theirs = MLPClassifier(
        (8, 8),
        "tanh",
        solver="sgd",
        batch_size=32,
        max_iter=40,
        n_iter_no_change=40,
        nesterovs_momentum=False,
        alpha=0,
    ).fit
    data = points.values, points.labels
    name = "Backpropagation, 2,000 points, 8×8, 40 epochs"
    yield race(name, partial(network.fit, *data), partial(theirs, *data), 0.35)
    yield from _digits()
    yield from _trees_and_neighbours()


def _digits() -> Iterator[Row]:
    X, y = load_digits(return_X_y=True)
    X, centres = X / 16, X[:10] / 16
    gamma = 1 / (X.shape[1] * X.var())  # scikit-learn's default
    ours, theirs = (partial(kind(gamma=gamma).fit, X, y) for kind in (algorithms.SVC, SVC))
    yield race("RBF SVM, digits, 10 classes", ours, theirs, 3, 3)

    kmeans = partial(algorithms.KMeans(k=10).fit, X, init={"centres": centres})
    theirs = partial(KMeans(10, init=centres, n_init=1, tol=0).fit, X)
    yield race("k-means, digits, same start", kmeans, theirs, 3)

    same = {"hidden": (32,), "loss": "cross-entropy", "batch": 32, "epochs": 30, "tol": 0}
    network = MLPClassifier(
        (32,), "tanh", solver="sgd", batch_size=32, max_iter=30, nesterovs_momentum=False, alpha=0
    )
    mlp = partial(algorithms.create("mlp", standardize=False, **same).fit, X, y)
    yield race("Network, digits, 32 hidden units", mlp, partial(network.fit, X, y), 0.5, 5)


def _trees_and_neighbours() -> Iterator[Row]:
    """A fit and then predictions, since neighbours do their work only when asked."""
    X, y = make_classification(10_000, 10, n_informative=6, flip_y=0.05, random_state=0)
    t = np.sin(X[:, 0]) + X[:, 1] + y

    def use(learner: Any, targets: Any) -> None:
        learner.fit(X[:5000], targets[:5000]).predict(X[5000:])

    for ours, theirs in (
        (algorithms.DecisionTree(), DecisionTreeClassifier(criterion="entropy")),
        (algorithms.RegressionTree(), DecisionTreeRegressor()),
        (algorithms.RandomForest(), RandomForestClassifier(40, criterion="entropy")),
        (algorithms.AdaBoost(), AdaBoostClassifier(n_estimators=30)),
        (algorithms.KNN(k=5), KNeighborsClassifier()),
    ):
        targets = t if ours.task == "regress" else y
        name = f"{ours.title}, 5,000 × 10"
        yield race(name, partial(use, ours, targets), partial(use, theirs, targets), 3, 3)
