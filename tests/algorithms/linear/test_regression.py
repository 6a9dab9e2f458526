import re
from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Ridge, SGDRegressor
from sklearn.preprocessing import PolynomialFeatures

from algorithms import InputError, LinearRegression, TrainingWarning
from algorithms.core.marks import Handle
from algorithms.core.presenter import Drag
from tests.support.runs import context, last, preset_data, same

LINE = preset_data("regress", "line")


def rational_fit(x, t, degree, penalty=0):
    """The normal equations, solved without any rounding."""
    x, t, M = [Fraction(v) for v in x], [Fraction(v) for v in t], degree + 1
    moments = [sum(v**k for v in x) for k in range(2 * M)]
    rows = [
        [moments[i + j] + (Fraction(penalty) if i == j > 0 else 0) for j in range(M)]
        + [sum(v**i * target for v, target in zip(x, t, strict=True))]
        for i in range(M)
    ]
    for i in range(M):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for k in set(range(M)) - {i}:
            rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], rows[i], strict=True)]
    exact = [row[-1] for row in rows]
    fitted = [sum(c * v**k for k, c in enumerate(exact)) for v in x]
    return np.array(exact, dtype=float), np.array(fitted, dtype=float)


def wiggle(offset):
    rng = np.random.default_rng(1)
    x = np.round(rng.uniform(0, 10, 30) * 64) / 64
    return x + offset, np.round((np.sin(x) + rng.normal(0, 0.1, 30)) * 1024) / 1024


@pytest.mark.parametrize("offset", [0, 100, 2000, 1.7e9])
def test_degree_ten_keeps_nine_digits_of_the_rational_solution(offset):
    x, t = wiggle(offset)
    coefficients, fitted = rational_fit(x, t, 10)
    model = LinearRegression(degree=10).fit(x, t)
    assert model.coefficients == pytest.approx(coefficients, rel=1e-9, abs=0)
    assert model.predict(x) == pytest.approx(fitted, abs=1e-11)


@pytest.mark.parametrize("offset", [0, 100, 2000, 1.7e9])
@pytest.mark.parametrize("penalty", [1e-6, 2])
def test_ridge_penalises_the_users_own_coefficients_however_far_from_zero(offset, penalty):
    x, t = wiggle(offset)
    coefficients, fitted = rational_fit(x, t, 10, penalty)
    model = LinearRegression(degree=10, penalty=penalty).fit(x, t)
    assert model.predict(x) == pytest.approx(fitted, abs=1e-9)
    w = coefficients[1:]
    assert model.coefficients[1:] == pytest.approx(w, rel=0, abs=1e-9 * np.abs(w).max())
    assert model.coefficients[0] == pytest.approx(coefficients[0], rel=1e-9)


@pytest.mark.parametrize(("name", "degree"), [("Norris.dat", 1), ("Pontius.dat", 2)])
def test_nists_certified_coefficients(public_data, name, degree):
    path = public_data / name
    certified = [float(value) for value in re.findall(r"^ +B\d +(\S+)", path.read_text(), re.M)]
    t, x = np.loadtxt(path, skiprows=60).T
    model = LinearRegression(degree=degree).fit(x, t)
    assert model.coefficients == pytest.approx(certified, rel=1e-11, abs=0)


def test_bishops_cubic(public_data):
    x, t = np.loadtxt(public_data / "curvefitting_transposed.txt")
    model = LinearRegression(degree=3).fit(x, t)
    assert model.coefficients == pytest.approx([0.31, 7.99, -25.43, 17.37], abs=0.005)


@pytest.mark.parametrize(("degree", "penalty"), [(1, 0), (1, 3), (3, 0), (3, 0.2)])
def test_several_columns_agree_with_scikit_learn(degree, penalty):
    rng = np.random.default_rng(0)
    X, t = rng.normal([0, 1, -2], [1, 2, 0.5], (60, 3)), rng.normal(size=60)
    powers = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    reference = Ridge(penalty, solver="svd").fit(powers, t)
    model = LinearRegression(degree=degree, penalty=penalty).fit(X, t)
    assert model.coefficients == pytest.approx([reference.intercept_, *reference.coef_], rel=1e-8)


def test_the_exact_solver_goes_through_the_stages_on_paper():
    steps = list(LinearRegression().steps([10, 20, 30, 40], [25, 45, 65, 85]))
    assert [step.phase for step in steps] == ["start", "means", "sums", "solve"]
    assert steps[-1].model.coefficients == pytest.approx([5, 2])
    presenter, m = context(steps, 3)
    slope, constant, _ = (line.latex() for line in presenter.explain(m).working)
    assert slope.endswith(r"\frac{1000}{500} = 2")
    assert constant.endswith(r"55 - 2 \cdot 25 = 5")


def test_a_large_offset():
    T = 1_700_000_000
    x, t = T + np.arange(5), [10, 12, 14, 16, 18]
    model = LinearRegression().fit(x, t)
    assert model.coefficients[1] == pytest.approx(2, rel=1e-14)
    assert model.predict([T + 2]) == pytest.approx([14], rel=1e-14)
    for rate in (0.1, 1e-19):  # too high, and too low to cross the valley: neither may claim it
        step = last(LinearRegression(solver="gd", rate=rate, max_steps=300).steps(x, t))
        assert step.status != "converged"
        assert "standardising" in step.message


def test_one_gradient_step_uses_the_mean_and_spares_the_constant():
    learner = LinearRegression(solver="gd", rate=0.5, penalty=4, max_steps=1)
    first, second = learner.steps([1, 3], [2, 3], init={"coefficients": [1, 2]})
    # y − t = (1, 4), so E = ½·17 + 2·4, ∂E/∂b = 5 and ∂E/∂w = 13 + 4·2.
    assert first.metrics["loss"] == 16.5 / 2
    assert list(second.model.coefficients) == [1 - 0.5 * 5 / 2, 2 - 0.5 * 21 / 2]


@pytest.mark.parametrize("penalty", [0, 5])
def test_descent_arrives_at_the_exact_answer(penalty):
    model = LinearRegression(solver="gd", penalty=penalty, tol=0).fit(*LINE)
    assert model.coefficients == pytest.approx(rational_fit(*np.c_[LINE].T, 1, penalty)[0], 1e-10)


def test_cyclic_sgd_takes_scikit_learns_steps():
    X, t = LINE
    learner = LinearRegression(solver="sgd", order="cyclic", rate=0.02, penalty=3, max_steps=60)
    reference = SGDRegressor(
        alpha=3 / 30, learning_rate="constant", eta0=0.02, shuffle=False, max_iter=2, tol=None
    ).fit(X, t)
    found = last(learner.steps(X, t)).model.coefficients
    assert found == pytest.approx([*reference.intercept_, *reference.coef_])


def test_sgd_uses_each_point_once_an_epoch_or_the_one_chosen_and_says_that_it_hovers():
    steps = list(LinearRegression(solver="sgd").steps(*LINE, choices={31: 7}))
    assert sorted(step.touched[0] for step in steps[1:31]) == list(range(30))
    assert steps[31].touched == (7,)
    assert steps[-1].status == "limit"
    assert "hovers" in steps[-1].message


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_a_rate_too_high_diverges_and_the_rate_suggested_works(solver):
    data = [-1, 1], [-2, 2]
    with pytest.warns(TrainingWarning, match="rate 30 is too high"):
        model = LinearRegression(solver=solver, rate=30).fit(*data)
    assert np.isfinite(model.coefficients).all()
    step = last(LinearRegression(solver=solver, rate=30).steps(*data))
    assert step.status == "diverged"
    bound = float(re.search(r"below ([\d.]+),", step.message)[1])
    model = LinearRegression(solver=solver, rate=0.9 * bound).fit(*data)
    assert model.coefficients == pytest.approx([0, 2], abs=1e-5)


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_going_on_from_a_step_continues_the_same_run_to_its_end(solver):
    learner = LinearRegression(solver=solver)
    steps = list(learner.steps(*LINE))
    resumed = list(learner.steps(*LINE, init=steps[-70]))
    assert same([step.model for step in resumed], [step.model for step in steps[-70:]])


def test_a_higher_degree_carries_on_and_a_lower_one_is_refused():
    x, t = wiggle(1.7e9)
    step = last(LinearRegression(degree=5).steps(x, t))
    start = next(LinearRegression(degree=7).steps(x, t, init=step))
    assert start.model.predict(x) == pytest.approx(step.model.predict(x), abs=1e-12)
    with pytest.raises(InputError, match="degree 5 cannot carry on"):
        LinearRegression(degree=2).steps(x, t, init=step)


@pytest.mark.parametrize(
    ("X", "t", "degree", "fitted", "note"),
    [
        ([0, 1, 3], [1, 5, 2], 6, [1, 5, 2], "3 of the 7 coefficients.*only 3 points"),
        ([[0.1, 1], [0.1, 2], [0.1, 3]], [3, 5, 7], 1, [3, 5, 7], "2 of the 3.*constant"),
        ([[1, 3], [2, 6], [4, 12]], [3, 5, 9], 1, [3, 5, 9], "2 of the 3"),
        ([0.1, 0.1, 0.7, 0.7], [1, 3, 4, 6], 2, [2, 2, 5, 5], "2 of the 3"),
        ([4], [9], 1, [9], "only 1 point"),
    ],
)
def test_undecided_coefficients_give_a_best_fit_and_a_note(X, t, degree, fitted, note):
    step = last(LinearRegression(degree=degree).steps(X, t))
    assert step.model.predict(X) == pytest.approx(fitted)
    assert re.search(note, step.notes[0])
    assert not last(LinearRegression(degree=degree, penalty=0.1).steps(X, t)).notes


@pytest.mark.parametrize("size", [1e90, 1e-90])
def test_powers_beyond_a_double_are_refused(size):
    with pytest.raises(InputError, match="Standardise"):
        LinearRegression(degree=9).steps(size * np.arange(12), np.arange(12))


@pytest.mark.parametrize("degree", [0, 1, 4])
def test_a_dragged_fit_passes_through_every_handle(degree):
    presenter, m = context(list(LinearRegression(degree=degree).steps(*LINE)), -1)
    handles = {mark.key: mark.xy for mark in presenter.marks(m) if isinstance(mark, Handle)}
    handles["through 0"] = handles["through 0"] + [0.1, 2]
    init = presenter.drag(Drag(m.algorithm, m.model, handles, "through 0", m.view))
    x, y = np.array(list(handles.values())).T
    assert next(m.algorithm.steps(*LINE, init=init)).model.predict(x) == pytest.approx(y)
