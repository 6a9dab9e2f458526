"""Things that must be legible on screen, in whichever family they arise."""

import re
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest

import algorithms
from algorithms.core.marks import Contour, Path, Role
from algorithms.core.views import Matrix
from algorithms.core.wording import show, unbroken
from algorithms.registry import ALGORITHMS
from tests.support.by_hand import check_working
from tests.support.legends import look_alikes
from tests.support.runs import context, leaves, preset_data


def run(id, preset, size=None, init=None, **parameters):
    algorithm = algorithms.create(id, **parameters)
    X, y = preset_data(algorithm.task, preset, size)
    held_out = X[-10:] if y is None else (X[-10:], y[-10:])
    return list(
        algorithm.steps(X[:-10], None if y is None else y[:-10], init=init, validation=held_out)
    )


def test_one_against_one_draws_its_edges_on_the_machines_boundaries():
    presenter, m = context(run("fisher", "blobs"), -1, resolution=40)
    edges = [mark for mark in presenter.marks(m) if isinstance(mark, Contour)]
    edges = [mark.values for mark in edges if mark.legend == "boundary"]
    misses = []
    for values in edges:
        for row, column in np.argwhere(values[:, :-1] * values[:, 1:] < 0):
            left, right = values[row, column : column + 2]
            x = np.interp(left / (left - right), [0, 1], m.view.xs[column : column + 2])
            point = [[x, m.view.ys[row]]]
            misses.append(min(abs(machine.decision(point)[0]) for machine in m.model.machines))
    assert len(misses) > 40
    assert np.quantile(misses, 0.8) < 1e-9


@pytest.mark.parametrize("aspect", [0.5, 1, 2.6])
@pytest.mark.parametrize(
    ("id", "preset", "title"),
    [
        ("perceptron", "separable", "Weight space"),
        ("logistic", "overlapping", "Weight space"),
        ("linear-regression", "line", "Weight space"),
        ("svc", "moons", "The pair in its box"),
    ],
)
def test_contours_reach_the_edges_of_a_panel_of_any_shape(id, preset, title, aspect):
    presenter, m = context(run(id, preset, 30), 1)
    plot = presenter.insides(replace(m, view=replace(m.view, inside_aspect=aspect)))[title]()
    asked, ground = (np.reshape(box, (2, 2)) for box in (plot.box, plot.marks[0].box))
    shown = np.diff(asked).ravel() * [max(aspect, 1), max(1 / aspect, 1)]
    assert ground.mean(axis=1) == pytest.approx(asked.mean(axis=1))
    assert np.diff(ground).ravel() / shown == pytest.approx([1.05, 1.05], abs=0.0501)


def test_no_line_of_text_breaks_inside_its_mathematics():
    text = unbroken("Point 3 at (−2.2, −1.4) has t = +1, so 0 ≤ a ≤ 5 holds, in 2, 3 or 4 steps.")
    assert text.replace("\N{NO-BREAK SPACE}", "~") == (
        "Point~3 at (−2.2,~−1.4) has t~=~+1, so 0~≤~a~≤~5 holds, in 2, 3 or 4 steps."
    )


def test_more_epochs_are_not_advised_for_a_network_that_is_overfitting():
    def ending(epochs, held_out=False):
        X, t = preset_data("regress", "sine", 18)
        network = algorithms.MLPRegression(optimizer="adam", epochs=epochs, tol=0)
        return list(network.steps(X[:8], t[:8], validation=(X[8:], t[8:]) if held_out else None))[
            -1
        ]

    overfitted, early = ending(400, held_out=True), ending(1, held_out=True)
    assert overfitted.metrics["validation_loss"] > 5 * overfitted.metrics["loss"]
    assert "overfitting" in overfitted.message
    assert "more epochs" not in overfitted.message.lower()
    assert "add more epochs" in early.message
    assert "hold some points out" in ending(1).message


def test_a_thin_component_is_one_ridge_and_not_a_row_of_peaks():
    presenter, m = context(run("gmm", "stretched"), -1)
    mesh = presenter.insides(m)["Density"]().mesh
    for mean, covariance in zip(m.model.means, m.model.covariances, strict=True):
        variances, axes = np.linalg.eigh(covariance)
        near = mesh[np.abs(mesh[:, 0, 1] - mean[1]) < np.sqrt(covariance[1, 1])]
        off_the_crest = np.abs((near[..., :2] - mean) @ axes[:, 0]).min(axis=1)
        assert len(near) >= 5
        assert off_the_crest.max() < 0.4 * np.sqrt(variances[0])


@pytest.mark.parametrize(
    ("id", "parameters"),
    [
        ("linear-regression", {}),
        ("linear-regression", {"degree": 2}),
        ("linear-regression", {"solver": "gd", "max_steps": 3}),
        ("logistic", {}),
        ("logistic", {"solver": "gd", "max_steps": 3}),
        ("gaussian-ml", {}),
    ],
)
def test_what_is_zero_on_paper_is_zero_on_screen(id, parameters):
    algorithm, x = algorithms.create(id, **parameters), 0.7 * np.arange(-2.0, 3)
    X = 0.7 * np.array([[-3, -1], [-2, -2], [-2, 0], [3, -1], [2, -2], [2, 0]])
    data = {"regress": (x[:, None], 1.3 * x), "classify": (X, [0, 0, 0, 1, 1, 1]), "cluster": (X,)}
    steps = list(algorithm.steps(*data[algorithm.task]))
    for index in range(len(steps)):
        presenter, m = context(steps, index)
        explanation = presenter.explain(m)
        cells = [show(value) for column in presenter.columns(m) for value in column.values]
        assert "×10⁻¹" not in " ".join([explanation.text, presenter.summary(m), *cells])
        for line in explanation.working:
            check_working(line)
            assert not re.search(r"10\^\{-\d\d", line.latex())


def test_of_three_classes_the_surface_is_the_selected_points_posterior():
    steps = run("gaussian-bayes", "blobs")
    row = int(np.flatnonzero(steps[0].data.labels == 2)[0])
    presenter, m = context(steps, -1, selected=row)
    mesh = presenter.insides(m)["Posterior in 3-D"]().mesh.reshape(-1, 3)
    assert mesh[:, 2] == pytest.approx(m.model.probabilities(mesh[:, :2])[:, 2])


def test_the_design_matrix_shows_the_selected_row_among_few_enough_to_read():
    presenter, m = context(run("linear-regression", "sine", degree=2), -1, selected=25)
    matrix, x = presenter.insides(m)["Design matrix"](), m.data.X[25, 0]
    assert len(matrix.values) == 12
    assert matrix.values[matrix.lit_rows[0]] == pytest.approx([x, x * x, 1])


@pytest.mark.parametrize(
    ("preset", "init", "phase"),
    [("blobs", None, "newton"), ("overlapping", {"w": [-300, 200], "b": 50}, "shrink")],
)
def test_logistic_regression_works_out_a_weight_when_it_cannot_show_them_all(preset, init, phase):
    presenter, m = context(run("logistic", preset, init=init), 1)
    assert m.after.phase == phase
    (update,) = (w for w in presenter.explain(m).working if w.numbers and w.relation != "=")
    check_working(update)
    assert update.value in m.after.weights.coefficients


def test_a_far_too_high_rate_is_answered_with_one_that_works():
    message = run("logistic", "overlapping", solver="gd", rate=1e6)[-1].message
    assert "such as 0.1." in message
    assert run("logistic", "overlapping", solver="gd", rate=0.1)[-1].status == "converged"


def test_the_rbf_network_has_a_held_out_loss_for_its_first_curve():
    metrics = run("rbf-network", "sine")[-1].metrics
    assert metrics["validation_loss"] == pytest.approx(metrics["validation_rmse"] ** 2 / 2)


@pytest.mark.parametrize("id", ["svc", "rvm"])
def test_a_finished_committee_still_shows_its_vectors_and_explains_any_point(id):
    steps = run(id, "blobs", 40)
    row = int(np.flatnonzero(steps[0].data.labels == 0)[0])
    presenter, m = context(steps, -1, selected=row)
    assert "vector" in presenter.describe(m, row)
    marks = list(presenter.marks(m))
    assert [mark.legend for mark in marks].count(f"kernel of point {row + 1}") == 1
    rings = sum(len(mark.xy) for mark in marks if "vector" in mark.legend)
    assert rings == sum(len(machine.support) for machine in m.model.machines)
    assert [column.title for column in presenter.columns(m)].count("called") == 1


def test_standardised_points_average_zero_on_screen():
    X, t = preset_data("regress", "faithful")
    steps = list(
        algorithms.LinearRegression().steps((X - X.mean()) / X.std(), (t - t.mean()) / t.std())
    )
    for index in (1, 3):
        presenter, m = context(steps, index)
        explanation = presenter.explain(m)
        assert "×10" not in explanation.text
        for line in explanation.working:
            check_working(line)
            assert r"\times" not in line.latex()


SQUARE, ROW = 0.7 * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]), 0.7 * np.arange(-2.0, 3)
ROUNDING = re.compile(r"10⁻(¹[⁴-⁹]|[²³][⁰¹²³⁴-⁹])|10\^\{-(1[4-9]|[23]\d)")
SYMMETRIC = {
    "classify": [(SQUARE, [0, 0, 1, 1]), (SQUARE, [0, 1, 1, 0])],
    "regress": [(ROW[:, None], 1.3 * ROW), (ROW[:, None], ROW**2)],
    "cluster": [(SQUARE,)],
}


@pytest.mark.parametrize(
    ("id", "parameters"),
    [
        *((id, {}) for id in ("svc", "nu-svr", "rvm", "rvm-regression")),
        *((id, {"kernel": "linear"}) for id in ("svc", "nu-svc", "nu-svr", "one-class")),
        ("svc", {"kernel": "poly", "degree": 2, "coef0": 0}),
        ("rvm-regression", {"kernel": "linear"}),
        ("svr", {"selection": "platt"}),
        ("nu-svr", {"solver": "decomposition"}),
        ("rbf-network", {"centres": 3}),
        ("rbf-network", {"centres": 5}),
    ],
)
def test_symmetric_points_leave_no_rounding_on_screen(id, parameters):
    algorithm = algorithms.create(id, max_steps=30, **parameters)
    for data in SYMMETRIC[algorithm.task]:
        steps = list(algorithm.steps(*data))
        for index in {0, min(1, len(steps) - 1), len(steps) // 2, len(steps) - 1}:
            presenter, m = context(steps, index, selected=1, resolution=8)
            explanation, views = presenter.explain(m), [v() for v in presenter.insides(m).values()]
            tables = [*presenter.columns(m), *(view for view in views if isinstance(view, Matrix))]
            texts = [explanation.text, presenter.summary(m), presenter.describe(m, 1)]
            texts += [line.latex() for line in explanation.working]
            texts += [leaf for leaf in leaves(views) if isinstance(leaf, str)]
            texts += [show(value) for table in tables for value in np.ravel(table.values)]
            for text in texts:
                assert not ROUNDING.search(text)


@pytest.mark.parametrize("solver", ["smo", "decomposition", "chunking"])
@pytest.mark.parametrize("id", ["svc", "nu-svc", "svr", "nu-svr", "one-class"])
def test_no_step_of_a_solver_shows_rounding_on_symmetric_points(id, solver):
    """Which sums miss 0 depends on the processor, so several sizes are tried."""
    for kernel, size in [("linear", 3 / 7), ("linear", 1), ("poly", 1), ("rbf", 3 / 7), ("rbf", 1)]:
        algorithm = algorithms.create(id, max_steps=8, solver=solver, kernel=kernel)
        for X, *answers in SYMMETRIC[algorithm.task]:
            steps = list(algorithm.steps(size * X, *answers))
            for index in range(len(steps)):
                presenter, m = context(steps, index)
                explanation = presenter.explain(m)
                for text in (explanation.text, *(line.latex() for line in explanation.working)):
                    assert not ROUNDING.search(text), (kernel, size, index)


GRID = np.array([[x, y] for x in (-3, -1, 1, 3) for y in (-1, 0, 1)])
ON_A_GRID = {
    "classify": [GRID[:, 0] > 0, abs(GRID[:, 0]) > 1],
    "regress": [0.3 * GRID[:, 0], 0.7 * GRID[:, 0] ** 2],
    "cluster": [None],
}


# On exact targets the RVM's noise really does fall towards 0.
@pytest.mark.parametrize("id", [id for id in ALGORITHMS if id != "rvm-regression"])
def test_no_learner_shows_rounding_on_a_symmetric_grid(id):
    algorithm = algorithms.create(id, **{"k": 2} if "k" in ALGORITHMS[id].parameters() else {})
    for size, answers in product((0.3, 0.7), ON_A_GRID[algorithm.task]):
        steps = list(islice(algorithm.steps(size * GRID, answers), 8))
        for index in range(len(steps)):
            presenter, m = context(steps, index)
            explanation = presenter.explain(m)
            lines = (line.latex() for line in explanation.working)
            for text in (explanation.text, presenter.summary(m), *lines):
                assert not ROUNDING.search(text), (size, index)


@pytest.mark.parametrize("id", ["logistic", "gaussian-bayes"])
def test_a_tie_between_two_of_three_classes_goes_to_the_first(id):
    left = np.array([[0.1, 0.3], [0.3, 0.1], [0.1, 0.1]])
    X = np.vstack([left, [0.8, 0] + left * [-1, 1], [[0.3, 3], [0.5, 3], [0.4, 3.3]]])
    model = algorithms.create(id).fit(X, np.repeat(list("ABC"), 3))
    assert set(model.predict([[0.4, y / 10] for y in range(-9, 9)])) == {"A"}


@pytest.mark.filterwarnings("ignore::algorithms.TrainingWarning")
@pytest.mark.parametrize(
    ("id", "settings"),
    [("svc", {"kernel": "linear"}), ("nu-svc", {"kernel": "linear"}), ("nu-svc", {})],
)
def test_errors_are_counted_as_predict_calls_a_training_point_on_the_boundary(id, settings):
    for seed in range(60):
        chance = np.random.default_rng(seed)
        right = chance.integers(-3, 4, (3, 2)) * 1.0
        right[:, 0] = np.abs(right[:, 0]) + 1
        X = np.vstack([right, right * [-1, 1], [[0, chance.integers(-2, 3)]]])
        X, labels = X + np.array([seed % 3 / 10, 0]), np.array([1, 1, 1, 0, 0, 0, seed % 2])
        for step in algorithms.create(id, max_steps=5, **settings).steps(X, labels):
            assert step.metrics["errors"] == (step.model.predict(X) != labels).sum(), seed


def test_a_network_whose_sum_cancels_on_paper_gives_0():
    init = {"weights": [[[0.1], [0.2]]], "biases": [[-0.3]]}
    model = next(algorithms.MLP(hidden=()).steps(SQUARE, [0, 0, 1, 1], init=init)).model
    assert model.decision([[1, 1]]).tolist() == [0]


def test_a_gaussian_kernel_still_decides_far_from_every_point():
    model = algorithms.SVC().fit([[-1], [1]], ["A", "B"])
    assert model.b == 0 and model.predict([[-12], [12]]).tolist() == ["A", "B"]


def test_em_keeps_symmetric_points_upright():
    steps = algorithms.GaussianMixture(k=2, max_steps=6).steps(SQUARE)
    assert not any(step.model.covariances[:, 0, 1].any() for step in steps)


def test_a_margin_of_zero_ends_the_run_as_soon_as_only_rounding_is_left():
    *_, last = algorithms.OneClassSVM(kernel="linear").steps(0.3 * np.sign(SQUARE))
    assert (last.index, last.status) == (2, "infeasible")


def test_two_lines_that_differ_only_in_colour_are_found():
    one = Path(np.eye(2), legend="one")
    other = replace(one, role=Role.ACCENT, width=2, legend="other")
    assert look_alikes([one, other]) == [("one", "other")]
    assert not look_alikes([one, replace(other, dash="dotted")])


@pytest.mark.parametrize("id", ["perceptron", "svc", "rvm"])
def test_finished_machines_are_told_from_the_one_at_work_without_colour(id):
    steps = run(id, "blobs", 40)
    index = next(step.index for step in steps if step.state.current == 1) + 3
    presenter, m = context(steps, index, selected=0)
    marks = list(presenter.marks(m))
    assert "one machine" in [mark.legend for mark in marks]
    assert not look_alikes(marks)
