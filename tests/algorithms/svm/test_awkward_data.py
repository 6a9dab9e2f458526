"""Inputs on which solvers hang, crash or claim what is not so."""

import numpy as np
import pytest

import algorithms
from algorithms import InputError, TrainingWarning
from algorithms.core.marks import Contour
from mlgui.document.presets import Recipe
from tests.algorithms.svm.oracle import MACHINES, WAYS, multipliers, random_problem, train
from tests.support.runs import context, preset_data

INF = float("inf")
every_way = pytest.mark.parametrize("way", WAYS, ids=str)
some_ways = pytest.mark.parametrize("way", [WAYS[0], *WAYS[-2:]], ids=str)


def classes(A, B):
    return np.array(A + B, dtype=float), np.array([-1] * len(A) + [1] * len(B))


SALARIES = classes(
    [(150, 52000), (160, 48000), (170, 61000)], [(165, 58000), (180, 50000), (175, 64000)]
)
XOR = classes([(0, 0), (2, 2)], [(0, 2), (2, 0)])
SHARED_PLACE = classes([(-2, 0), (0, 0)], [(0, 0), (2, 0)])
EIGHT_AND_TWO = classes(
    [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2)], [(5, 5), (6, 5)]
)


@some_ways
def test_a_badly_scaled_kernel_ends_early_and_suggests_standardising(way):
    X, y = SALARIES
    cubic = {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1, "C": 1} | way
    end = train("svc", X, y, **cubic)
    assert end.status == "limit"
    assert end.index < 11_000
    assert "standardising" in end.message

    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    model = algorithms.SVC(tol=1e-9, **cubic).fit(Z, y)
    assert model.b == pytest.approx(1.16643, abs=1e-5)
    assert len(model.support) == 5
    assert np.flatnonzero(model.predict(Z) != y).tolist() == [2]


def test_an_impossible_hard_margin_is_proved_so_before_any_step():
    end = train("svc", *XOR, kernel="linear", C=INF)
    assert (end.status, end.index) == ("infeasible", 0)
    assert "No line separates" in end.message
    with pytest.warns(TrainingWarning, match="finite C"):
        algorithms.SVC(kernel="linear", C=INF).fit(*XOR)
    for kernel in ("poly", "rbf"):
        assert train("svc", *XOR, kernel=kernel, C=INF).status == "converged"
        end = train("svc", *SHARED_PLACE, kernel=kernel, C=INF)
        assert end.status == "infeasible"
        assert "points 2 and 3 are in the same place" in end.message


@pytest.mark.parametrize(
    ("degree", "coef0", "status"),
    [(3, 1, "infeasible"), (4, 1, "converged"), (4, 0, "infeasible")],
)
def test_a_polynomial_hard_margin_needs_a_high_enough_degree(degree, coef0, status):
    X, y = [[-2], [-1], [0], [1], [2]], [0, 1, 0, 1, 0]
    assert train("svc", X, y, kernel="poly", degree=degree, coef0=coef0, C=INF).status == status


@every_way
def test_with_w_zero_no_line_is_drawn(way):
    steps = list(algorithms.SVC(kernel="linear", tol=1e-9, **way).steps(*XOR))
    assert steps[-1].model.a == pytest.approx([1, 1, 1, 1])
    assert steps[-1].model.w == pytest.approx([0, 0], abs=1e-8)
    assert "w = 0" in steps[-1].notes[0]
    presenter, m = context(steps, -1)
    assert not any(isinstance(mark, Contour) for mark in presenter.marks(m))


@every_way
@pytest.mark.parametrize(("gap", "others"), [(4, []), (0.001, [(5, 1)])])
def test_a_hard_margin_is_found_however_thin(way, gap, others):
    X, y = classes([(0, 0), (0, 2)], [(gap, 0), (gap, 2), *others])
    model = algorithms.SVC(kernel="linear", C=INF, tol=1e-9, **way).fit(X, y)
    assert model.w == pytest.approx([2 / gap, 0], abs=1e-5)
    assert model.b == pytest.approx(-1)


@pytest.mark.parametrize(("size", "seed"), [(2000, 0), (1000, 1)])
def test_a_run_that_is_only_long_is_left_to_its_pairs(size, seed):
    points = Recipe("overlapping", size, 0.3, seed).points()
    machine = algorithms.SVC(C=100, gamma=0.5)
    states = list(machine.begin(points.values, points.labels, every_step=False)[1])
    assert states[-1].status == "converged" and states[-1].index > 10_000
    assert not any(state.phase == "leap" for state in states)


def test_a_zigzag_that_would_take_millions_of_pairs_ends_with_a_leap():
    X, y = classes([(0, 0), (0, 2)], [(0.001, 0.7), (5, 1)])
    steps = list(algorithms.SVC(kernel="linear", C=INF).steps(X, y))
    assert (steps[-1].status, steps[-1].phase) == ("converged", "leap")
    assert steps[-1].model.w == pytest.approx([2000, 0], abs=1e-3)
    presenter, m = context(steps, -1)
    assert "zigzagged" in presenter.explain(m).text


@every_way
def test_an_infeasible_nu_is_refused_and_its_limit_trains(way):
    with pytest.raises(InputError, match=r"at most 2·2/10 = 0\.4\."):
        algorithms.NuSVC(kernel="linear", nu=0.5, **way).fit(*EIGHT_AND_TWO)
    w = algorithms.NuSVC(kernel="linear", nu=0.4, tol=1e-9, **way).fit(*EIGHT_AND_TWO).w
    assert w / w[0] == pytest.approx([1, 7 / 8])


def test_the_limit_of_nu_is_rounded_down_so_that_it_can_be_typed():
    with pytest.raises(InputError, match=r"≈ 0\.6666\."):
        algorithms.NuSVC(nu=0.7).fit([[0], [1], [2]], [0, 0, 1])


@every_way
def test_one_place_with_two_labels(way):
    model = algorithms.SVC(kernel="linear", tol=1e-9, **way).fit(*SHARED_PLACE)
    assert [*model.w, model.b] == pytest.approx([0.5, 0, 0], abs=1e-8)
    assert multipliers(model, 4) == pytest.approx([0.125, 1, 1, 0.125])
    end = train("nu-svc", *SHARED_PLACE, kernel="linear", nu=0.5, **way)
    assert end.status == "infeasible"
    assert "margin is zero" in end.message
    assert not end.model.decision(SHARED_PLACE[0]).any()


@pytest.mark.parametrize("id", ["nu-svc", "one-class", "nu-svr"])
@pytest.mark.parametrize("nu", [1e-9, 1])
def test_nu_at_either_end_of_its_range(id, nu):
    end = train(id, *preset_data(algorithms.create(id).task, "separable", 20), nu=nu)
    assert end.status == "converged"
    assert end.metrics["slack_fraction"] <= nu
    assert end.metrics["support_fraction"] >= nu or "ε = 0" in end.notes[0]


def test_a_linear_one_class_machine_round_the_origin_says_so():
    end = train("one-class", [[1, 0], [-1, 1], [-1, -2], [2, 2]], kernel="linear", nu=0.1)
    assert end.status == "infeasible"
    assert "origin" in end.message


@pytest.mark.parametrize(
    ("id", "kernel"),
    [(id, "rbf") for id in (*MACHINES, "rvm", "rvm-regression")]
    + [(id, "linear") for id in MACHINES if id != "one-class"],  # which needs the origin
)
def test_a_large_offset_changes_nothing(id, kernel):
    X, y, parameters = random_problem({"rvm": "svc", "rvm-regression": "svr"}.get(id, id), 0)
    X = np.round(X * 1024) / 1024  # so that adding the offset is exact
    own = {} if id.startswith("rvm") else parameters | {"tol": 1e-8}
    algorithm = algorithms.create(id, **own | {"kernel": kernel})
    near, far = algorithm.fit(X, y), algorithm.fit(X + 1.7e9, y)
    assert far.decision(X + 1.7e9) == pytest.approx(near.decision(X), abs=1e-6)


@pytest.mark.parametrize("id", ["svr", "nu-svr", "rvm-regression"])
def test_timestamps_and_large_targets(id):
    T = 1_700_000_000
    x, t = np.arange(5.0)[:, None], np.array([10.0, 12, 14, 16, 18])
    own = {"epsilon": 0} if id == "svr" else {}
    if id != "rvm-regression":
        model = algorithms.create(id, kernel="linear", tol=1e-9, **own).fit(x + T, t)
        assert (model.w[0], model.predict([[T + 2]])[0]) == pytest.approx((2, 14))
        assert model.b == pytest.approx(10 - 2 * T)
    model = algorithms.create(id, kernel="linear", **own).fit(x, t + T)
    assert model.predict(x) - T == pytest.approx(t, abs=0.01)


@pytest.mark.parametrize("id", MACHINES)
@pytest.mark.parametrize("scale", [2.0**-17, 2.0**17])
def test_tolerances_follow_the_scale_of_the_problem(id, scale):
    X, y, parameters = random_problem(id, 1)
    expected = train(id, X, y, **parameters).model.decision(X)
    if id.endswith("svr"):
        parameters |= {n: parameters[n] * scale for n in ("C", "epsilon") if n in parameters}
        found = train(id, X, y * scale, **parameters).model.decision(X) / scale
    else:
        parameters |= {"C": parameters["C"] / scale**2} if id == "svc" else {}
        found = train(id, X * scale, y, **parameters).model.decision(X * scale)
        found /= scale**2 if id == "one-class" else 1
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_kernel_values_beyond_a_double_are_refused(scale):
    with pytest.raises(InputError, match="Standardise"):
        algorithms.SVC(kernel="linear").fit(XOR[0] * scale, XOR[1])


def test_drifted_errors_cannot_fake_convergence():
    algorithm = algorithms.SVC()
    *_, before, end = algorithm.steps(*preset_data("classify", "moons"))
    wrong = before.state.a * 0.999
    wrong[before.state.a == 1] = 1
    assert end.status == "converged"
    assert end.algorithm.next(end.data, before.state.replace(a=wrong)).status == "running"
