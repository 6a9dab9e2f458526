"""The defaults work in any units, and a run that has learnt nothing says so."""

import pickle
import tracemalloc
import warnings
from functools import cache

import numpy as np
import pytest
from sklearn import datasets
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from algorithms import InputError, TrainingWarning, create
from algorithms.core.scaling import badly_scaled
from algorithms.registry import ALGORITHMS
from mlgui.document.presets import PRESETS
from tests.support.runs import last, preset_data, same

PEOPLE = [[25, 30000], [30, 42000], [35, 38000], [45, 90000], [50, 82000], [55, 99000]]
BOUGHT = ["no"] * 3 + ["yes"] * 3
NEW_PEOPLE = [[28, 35000], [52, 95000]]


@cache
def real(name):
    if name != "penguins":
        return getattr(datasets, f"load_{name}")(return_X_y=True)
    rows = np.loadtxt(PRESETS[name].path, dtype=str, delimiter=",")
    measured = [k for k, title in enumerate(rows[0]) if "(" in title]
    return rows[1:, measured].astype(float), rows[1:, list(rows[0]).index("species")]


def held_out_score(algorithm, X, y):
    """Accuracy, or R², on every fourth row."""
    test = np.arange(len(X)) % 4 == 3
    predicted = last(algorithm.steps(X[~test], y[~test])).model.predict(X[test])
    if algorithm.task == "classify":
        return np.mean(predicted == y[test])
    return 1 - np.mean((predicted - y[test]) ** 2) / np.mean((y[~test].mean() - y[test]) ** 2)


RESTING_ON_UNITS = [
    pytest.param(algorithm, id="-".join([id, *changes.values()]))
    for id, kind in ALGORITHMS.items()
    for changes in ({}, {"solver": "gd"}, {"kernel": "poly"})
    if all(v in getattr(kind.parameters().get(n), "options", ()) for n, v in changes.items())
    and (algorithm := create(id, **changes)).parameters_with_units()
    and kind.task != "cluster"
]


def test_only_learners_with_no_default_in_units_are_left_out_of_the_contract():
    left_out = set(ALGORITHMS) - {case.values[0].id for case in RESTING_ON_UNITS}
    supervised = {id for id in left_out if ALGORITHMS[id].task != "cluster"}
    by_order = {"tree", "tree-regression", "forest", "adaboost"}
    by_distance = {"knn", "knn-regression"}
    assert supervised == {"perceptron", "gaussian-bayes", "fisher"} | by_order | by_distance


@pytest.mark.parametrize("algorithm", RESTING_ON_UNITS)
@pytest.mark.thorough
def test_defaults_do_about_as_well_in_any_units(algorithm):
    X, y = real("penguins")
    if algorithm.task == "regress":
        X, y = X[:, :3], X[:, 3]  # body mass, in grams
    X, y = X[::2], y[::2]
    scores = [held_out_score(algorithm, X * factor, y) for factor in (1, 1000, 0.001)]
    assert min(scores) > (0.9 if algorithm.task == "classify" else 0.6)
    assert np.ptp(scores) < 0.05


@pytest.mark.parametrize("id", ["svr", "nu-svr", "mlp-regression", "rvm-regression", "rbf-network"])
def test_defaults_do_about_as_well_whatever_the_targets_units(id):
    X, y = preset_data("regress", "sine")
    scores = [held_out_score(create(id), X, y * factor) for factor in (1, 1000, 0.001)]
    assert min(scores) > 0.8


@pytest.mark.parametrize("id", ["svc", "nu-svc", "rvm"])
def test_ages_and_salaries(id):
    assert create(id).fit(PEOPLE, BOUGHT).predict(NEW_PEOPLE).tolist() == ["no", "yes"]


@pytest.mark.parametrize(
    ("id", "data", "least"), [("svc", "digits", 0.96), ("mlp", "wine", 0.95), ("mlp", "iris", 0.9)]
)
def test_well_known_data(id, data, least):
    assert held_out_score(create(id), *real(data)) >= least


@pytest.mark.parametrize("id", ["svc", "logistic", "mlp"])
def test_bills_in_metres_are_as_good_as_in_millimetres(id):
    X, y = preset_data("classify", "penguins")
    millimetres, metres = (held_out_score(create(id), X * factor, y) for factor in (1, 0.001))
    assert metres > 0.92
    assert metres == pytest.approx(millimetres, abs=0.03)


def test_about_one_minus_nu_of_new_penguins_are_inside_the_outline():
    X, _ = real("penguins")
    X = np.random.default_rng(0).permutation(X)
    inside = create("one-class").fit(X[:250]).predict(X[250:]) > 0
    assert inside.mean() == pytest.approx(0.7, abs=0.12)


def test_red_wines_quality_is_predicted_better_than_by_a_constant(public_data):
    table = np.loadtxt(public_data / "winequality-red.csv", delimiter=";", skiprows=1)[:600]
    assert held_out_score(create("rvm-regression"), table[:, :-1], table[:, -1]) > 0.15


def test_standardising_and_gamma_agree_with_scikit_learn():
    X, y = real("breast_cancer")
    model = create("svc", tol=1e-8).fit(X[::2], y[::2])
    oracle = make_pipeline(StandardScaler(), SVC(gamma="auto", tol=1e-8)).fit(X[::2], y[::2])
    assert model.scaling.means == pytest.approx(oracle[0].mean_)
    assert model.scaling.deviations == pytest.approx(oracle[0].scale_)
    assert model.decision(X[1::2]) == pytest.approx(oracle.decision_function(X[1::2]), abs=1e-4)


@pytest.mark.parametrize(("p", "gamma", "sigma"), [(1, 0.5, 1), (2, 0.5, 1), (4, 0.25, 2)])
def test_widths_follow_the_number_of_columns(p, gamma, sigma):
    X = np.random.default_rng(0).normal(size=(20, p))
    assert next(create("svr").steps(X, X[:, 0])).algorithm.gamma == gamma
    assert create("rbf-network").fit(X, X[:, 0]).sigma == sigma


@pytest.mark.parametrize(
    ("id", "parameters"),
    [
        ("svc", {"kernel": "linear"}),
        ("svr", {"kernel": "linear"}),
        ("svc", {"gamma": 0.5}),
        ("svr", {"epsilon": 0.2}),
        ("mlp", {"rate": 0.02}),
        ("rbf-network", {"sigma": 1}),
        ("mlp", {"standardize": False}),
        *((id, {}) for id in ("perceptron", "kmeans", "linear-regression", "logistic")),
    ],
)
def test_own_values_and_learners_without_units_are_left_alone(id, parameters):
    algorithm = pickle.loads(pickle.dumps(create(id, **parameters)))
    X, y = preset_data(algorithm.task, "penguins")
    step = next(algorithm.steps(X, y))
    assert step.model.scaling is None
    assert np.array_equal(step.data.X, X)


def test_starting_values_are_in_the_users_units():
    init = {"a": [1, 0, 0, 1, 0, 0]}
    assert next(create("svc").steps(PEOPLE, BOUGHT, init=init)).model.scaling is None


# A preset with named columns, such as the houses, has their real units.
@pytest.mark.parametrize("preset", [id for id, p in PRESETS.items() if p.shape and not p.names])
def test_no_synthetic_preset_is_standardised(preset):
    for size in (PRESETS[preset].size, 20, 2000):
        for task in PRESETS[preset].tasks:
            X, y = preset_data(task, preset, size)
            assert not badly_scaled(X)
            assert task != "regress" or not badly_scaled(y[:, None])


@pytest.mark.parametrize("id", ALGORITHMS)
def test_every_algorithm_standardises_when_asked_and_answers_in_the_users_units(id):
    task = ALGORITHMS[id].task
    X, y = preset_data(task, "faithful" if task == "regress" else "penguins")
    X, y = X[::6], None if y is None else y[::6]
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    centre, size = (y.mean(), y.std()) if task == "regress" else (0, 1)
    t = (y - centre) / size if task == "regress" else y
    ours = last(create(id, standardize=True, max_steps=8).steps(X, y))
    by_hand = last(create(id, standardize=False, max_steps=8).steps(Z, t))
    assert ours.model.decision(X) == pytest.approx(
        by_hand.model.decision(Z) * size + centre, rel=1e-5, abs=1e-6
    )
    if hasattr(ours.model, "probabilities"):
        assert ours.model.probabilities(X) == pytest.approx(by_hand.model.probabilities(Z), 1e-5)
    if hasattr(ours.model, "deviation"):
        assert ours.model.deviation(X) == pytest.approx(by_hand.model.deviation(Z) * size)
    if task == "regress":
        rmse = np.sqrt(np.mean((ours.model.predict(X) - y) ** 2))
        assert ours.metrics["rmse"] == pytest.approx(rmse)
    own_machines = getattr(by_hand.model, "machines", ())
    for machine, own in zip(getattr(ours.model, "machines", ()), own_machines, strict=True):
        assert machine.decision(X) == pytest.approx(own.decision(Z), rel=1e-5, abs=1e-6)


def test_the_scaling_is_fitted_without_the_validation_points_and_step_zero_says_why():
    first = next(create("svc").steps(PEOPLE, BOUGHT, validation=([[90, 1e7]], ["yes"])))
    assert first.model.scaling.means.tolist() == [40, 63500]
    assert "far from unit size" in first.notes[0]


@pytest.mark.parametrize("kept", [lambda s: s, lambda s: s.model, lambda s: s.model.fields()])
def test_a_run_that_carries_on_keeps_its_scaling(kept):
    X, y = preset_data("classify", "penguins")
    before = last(create("mlp", epochs=2).steps(X, y))
    after = next(create("mlp").steps(X[::3] + 1, y[::3], init=kept(before)))
    assert same(after.model.decision(X), before.model.decision(X))
    with pytest.raises(InputError, match="standardised units"):
        create("mlp", standardize=False).steps(X, y, init=kept(before))
    with pytest.raises(InputError, match="other columns"):
        create("mlp").steps(X[:, :1], y, init=kept(before))


def test_a_model_in_other_units_or_a_damaged_scaling_is_refused():
    raw = create("logistic").fit([[0, 0], [1, 1]], ["no", "yes"])
    with pytest.raises(InputError, match="own units"):
        create("logistic", standardize=True).fit(PEOPLE, BOUGHT, init=raw)
    for scaling in (3, {"means": [0, 0]}, {"means": [0, 0], "deviations": [1, 0]}):
        with pytest.raises(InputError, match="scaling"):
            create("logistic").fit(PEOPLE, BOUGHT, init={"w": [0, 0], "scaling": scaling})


@pytest.mark.parametrize("id", ["svc", "nu-svc", "rvm", "one-class", "svr"])
def test_a_run_that_only_memorises_says_so(id):
    y = np.arange(6.0) if id == "svr" else BOUGHT
    with pytest.warns(TrainingWarning, match="^The model can only memorise.*standardising"):
        create(id, gamma=0.5).fit(PEOPLE, y)


def test_several_machines_that_only_memorise_say_so():
    X, y = real("wine")
    assert last(create("svc", gamma=0.5).steps(X, y)).message.startswith("The model can only memo")


@pytest.mark.parametrize("id", ["svc", "logistic"])
def test_a_run_that_predicts_one_class_says_so(id):
    X, y = preset_data("classify", "penguins")
    with pytest.warns(TrainingWarning, match="^The model predicts one class, Adelie,"):
        create(id, standardize=False).fit(X / 1000, y)


def test_textbook_exercises_and_presets_are_not_called_useless():
    with warnings.catch_warnings(action="error"):
        create("svc", gamma=1, C=10).fit([[-1, -1], [1, 1], [-1, 1], [1, -1]], [0, 0, 1, 1])
        create("svc").fit([[0, 0], [3, 3]], [0, 1])
        create("svc", gamma=5).fit(*preset_data("classify", "spirals"))


def test_each_machine_gives_its_own_verdict():
    X, y = real("penguins")
    message = last(create("perceptron", max_steps=2000).steps(X, y)).message
    adelie, chinstrap, gentoo = message.split(" against the rest: ")[1:]
    assert all("No line separates" in own and "Pocket" in own for own in (adelie, chinstrap))
    assert "A line does separate the classes" in gentoo
    assert "standardising" in gentoo
    assert "It was not reached" in last(create("perceptron", max_steps=9).steps(X, y)).message


@pytest.mark.parametrize("id", ["gmm", "gaussian-ml", "gaussian-bayes", "fisher"])
def test_covariances_too_large_to_hold_are_refused_before_they_are_made(id):
    X = np.random.default_rng(0).normal(size=(40, 10_000))
    diagonal = {"covariance": "diagonal"} if id == "gmm" else {}
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"10,000 columns.*at most"):
            create(id, **diagonal).fit(X, np.arange(40) % 2)
        assert tracemalloc.get_traced_memory()[1] < 10 * X.nbytes
    finally:
        tracemalloc.stop()


def test_logistic_regression_hears_one_tiny_column_that_tells_the_classes_apart():
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    X = np.column_stack([rng.normal(size=(200, 3)), (y + rng.normal(0, 0.2, 200)) / 1000])
    assert np.mean(create("logistic").fit(X, y).predict(X) == y) > 0.95
    X[:, 3] = rng.normal(size=200) / 1000
    assert create("logistic").fit(X, y).scaling is None


@pytest.mark.parametrize("size", [0.05, 0.1, 0.19])
def test_logistic_regression_finds_the_smaller_class_in_moderately_small_columns(size):
    X, y = preset_data("classify", "unbalanced", 41)
    X = X / X.std(axis=0) * size
    assert np.array_equal(create("logistic").fit(X, y).predict(X), y)


@pytest.mark.parametrize("id", ["svr", "lasso", "gp-regression"])
def test_a_few_small_values_are_standardised_and_a_few_close_ones_are_not(id):
    X, y = np.array([[0.05], [0.1], [0.2], [0.3]]), np.array([1.0, 2, 4, 6])
    assert np.corrcoef(predicted := create(id).fit(X, y).predict(X), y)[0, 1] > 0.98
    assert np.ptp(predicted) > 3
    assert create(id).fit(X + 1, y).scaling is None
