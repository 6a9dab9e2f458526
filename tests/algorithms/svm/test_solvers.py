"""The pair rules, the working sets, the cache, and steering a run."""

import pickle
import tracemalloc
from itertools import islice, pairwise

import numpy as np
import pytest
from sklearn.svm import SVC

import algorithms
from algorithms import InputError
from algorithms.core.data import prepare
from algorithms.core.step import Step, as_init
from algorithms.learners.smo import working_sets
from algorithms.numerics import kernel_cache
from tests.algorithms.svm.oracle import (
    MACHINES,
    WAYS,
    assert_kkt,
    kernel,
    multipliers,
    random_problem,
    train,
    upper_bound,
)
from tests.support.runs import last, preset_data, same

every_machine = pytest.mark.parametrize("id", MACHINES)


class Textbook:
    """A machine's dual, as min ½aᵀQa + pᵀa with dense matrices."""

    def __init__(self, id, X, y, parameters):
        N, K = len(X), kernel(X, parameters)
        self.signs, self.p = np.ones(N) if y is None else y, np.full(N, -1.0 * (id == "svc"))
        if id.endswith("svr"):
            self.signs, K = np.repeat([1, -1], N), np.tile(K, (2, 2))
            self.p = parameters.get("epsilon", 0) + np.r_[-y, y]
        self.K, self.Q = K, K * np.outer(self.signs, self.signs)
        self.bound = upper_bound(id, N, parameters)
        self.groups = self.signs * id.startswith("nu")

    def slopes(self, a):
        """How steeply the dual grows for each pair (i, j); −∞ for a pair that cannot move."""
        E = self.signs * (self.Q @ a + self.p)
        rises = np.where(self.signs > 0, a < self.bound, a > 0)
        falls = np.where(self.signs > 0, a > 0, a < self.bound)
        allowed = rises[:, None] & falls & (self.groups[:, None] == self.groups)
        return np.where(allowed, E - E[:, None], -np.inf)


@every_machine
@pytest.mark.parametrize("seed", [0, 4])
def test_every_solver_and_rule_climbs_to_the_same_optimum(id, seed):
    X, y, parameters = random_problem(id, seed)
    best = train(id, X, y, tol=1e-7, **parameters)
    for way in WAYS[1:]:
        steps = list(algorithms.create(id, tol=1e-7, **parameters, **way).steps(X, y))
        duals = [step.metrics["dual"] for step in steps[:60]]
        assert np.diff(duals).min() > -1e-12
        assert steps[-1].status == "converged"
        assert_kkt(id, X, y, parameters, steps[-1].model)
        assert steps[-1].model.decision(X) == pytest.approx(best.model.decision(X), abs=1e-5)


@every_machine
@pytest.mark.parametrize("solver", ["decomposition", "chunking"])
@pytest.mark.parametrize("seed", [0, 1, 8])
def test_each_step_solves_its_whole_working_set(id, solver, seed):
    X, y, parameters = random_problem(id, seed)
    dual = Textbook(id, X, y, parameters)
    steps = algorithms.create(id, solver=solver, working_set=6, **parameters).steps(X, y)
    for before, after in pairwise(step.state for step in steps):
        members = list(after.working)
        held = np.setdiff1d(np.arange(len(after.a)), members)
        worst = dual.slopes(before.a).max()
        assert dual.slopes(before.a)[np.ix_(members, members)].max() == pytest.approx(worst)
        assert dual.slopes(after.a)[np.ix_(members, members)].max() < 1e-5 * max(worst, 1)
        assert np.array_equal(before.a[held], after.a[held])
        if solver == "decomposition":
            assert len(members) == 6
        else:
            assert not before.a[held].any()
            assert np.sum(before.a[members] == 0) <= 6 + 2
    assert after.status == "converged"


def test_a_chunk_too_large_to_hold_leaves_bound_multipliers_out(monkeypatch):
    monkeypatch.setattr(working_sets, "LARGEST_CHUNK", 20)
    X, y = preset_data("classify", "overlapping")
    steps = list(algorithms.SVC(solver="chunking", tol=1e-7).steps(X, y))
    assert max(len(step.touched) for step in steps) <= 20 < len(steps[-1].model.support)
    assert steps[-1].metrics["dual"] == pytest.approx(train("svc", X, y, tol=1e-7).metrics["dual"])


@every_machine
@pytest.mark.parametrize("selection", ["most-violating", "second-order"])
def test_the_greedy_rules_choose_as_defined(id, selection):
    X, y, parameters = random_problem(id, 0)
    dual = Textbook(id, X, y, parameters)
    curvatures = np.maximum(2 - 2 * dual.K, 1e-12)
    steps = algorithms.create(id, selection=selection, **parameters).steps(X, y)
    for before, after in pairwise(step.state for step in islice(steps, 15)):
        slopes, (i, j) = dual.slopes(before.a), after.working
        if selection == "most-violating":
            assert slopes[i, j] == pytest.approx(slopes.max())
        else:
            assert slopes[i].max() == pytest.approx(slopes[dual.groups == dual.groups[i]].max())
            gains = np.maximum(slopes[i], 0) ** 2 / curvatures[i]
            assert gains[j] == pytest.approx(gains.max())
        assert np.flatnonzero(before.a != after.a).tolist() == sorted([i, j])
        assert dual.slopes(after.a)[i, j] < 1e-12


def test_platt_sweeps_in_order_and_prefers_the_free_partner_whose_error_differs_most():
    X, y, parameters = random_problem("svc", 0)
    dual = Textbook("svc", X, y, parameters)
    states = [step.state for step in algorithms.SVC(selection="platt", **parameters).steps(X, y)]
    kinds = set()
    for before, after in pairwise(states):
        first, free = after.cursor - 1, (before.a > 0) & (before.a < dual.bound)
        (second,) = set(after.working) - {first}
        slopes = dual.slopes(before.a)
        slopes = np.maximum(slopes[first], slopes[:, first])
        assert after.sweep_all or free[first]
        if slopes[free].max(initial=0) > 1e-3:
            assert slopes[second] == pytest.approx(slopes[free].max())
        kinds.add(after.sweep_all)
    assert kinds == {True, False}
    assert np.all(np.diff([state.cursor for state in states[:8]]) > 0)


def test_the_cache_is_bounded_and_changes_no_result(monkeypatch):
    X, y = preset_data("classify", "moons", 3000)
    roomy = train("svc", X, y)
    monkeypatch.setattr(kernel_cache, "CACHE_BYTES", 10 * 8 * len(X))
    tracemalloc.start()
    cramped = train("svc", X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert same(cramped.state, roomy.state)
    assert peak < 60 * 8 * len(X) < len(roomy.model.support) * 8 * len(X) / 2


def test_a_run_that_is_merely_long_keeps_to_pairs_and_reaches_the_optimum():
    X, y = preset_data("classify", "overlapping", 1000)
    steps = list(algorithms.SVC(C=30, tol=1e-6).steps(X, y))
    assert {step.phase for step in steps[1:]} == {"pair"}
    assert len(steps) > 10_000
    expected = SVC(C=30, gamma=0.5, tol=1e-9).fit(X, y).decision_function(X)
    assert steps[-1].model.decision(X) == pytest.approx(expected, abs=1e-3)

    # With every cache empty, each step comes out the same to the last bit.
    for index in (1, 200, 5023, len(steps) - 2):
        cold = pickle.loads(pickle.dumps(steps[index]))
        assert same(cold.algorithm.next(cold.data, cold.state), steps[index + 1].state)


SQUARE = [[0, 0], [0, 2], [4, 0], [4, 2]], [-1, -1, 1, 1]


def test_a_chosen_pair_takes_the_step_that_one_gets_on_paper():
    _, step, *_ = algorithms.SVC(kernel="linear").steps(*SQUARE, choices={1: (0, 3)})
    assert step.touched == (0, 3)
    assert multipliers(step.model, 4) == pytest.approx([0.1, 0, 0, 0.1])  # 2 / ‖(4, 2)‖²


@pytest.mark.parametrize(
    ("id", "own", "choices", "reason"),
    [
        ("svc", {}, {1: (0, 1)}, "Points 1 and 2 have equal errors"),
        ("svc", {"C": 0.01}, {1: (0, 3), 2: (0, 2)}, "point 1 would have to rise above"),
        ("svc", {}, {1: (0, 3), 2: (2, 1), 3: (2, 1)}, "equal errors"),
        ("nu-svc", {}, {1: (0, 3)}, "different classes"),
        ("svc", {"solver": "chunking"}, {1: (0, 3)}, "no point to choose"),
    ],
)
def test_a_pair_that_cannot_move_is_refused_with_the_reason(id, own, choices, reason):
    X = [[0, 0], [0, 2], [4, 1], [5, 3]]
    with pytest.raises(InputError, match=reason):
        list(algorithms.create(id, kernel="linear", **own).steps(X, SQUARE[1], choices=choices))


@every_machine
@pytest.mark.parametrize("way", WAYS, ids=str)
def test_an_unchanged_run_goes_on_exactly(id, way):
    X, y, parameters = random_problem(id, 0)
    algorithm = algorithms.create(id, working_set=2, **parameters, **way)
    steps = list(islice(algorithm.steps(X, y), 12))
    again = algorithm.steps(X, y, init=steps[1])
    for step, resumed in zip(steps[1:], again, strict=False):
        assert same([step.state.a, step.state.errors], [resumed.state.a, resumed.state.errors])


@every_machine
@pytest.mark.parametrize("change", ["erase", "move", "relabel", "box", "kernel"])
def test_a_changed_run_is_repaired_and_reaches_the_new_optimum(id, change):
    X, y, parameters = random_problem(id, 0)
    old, ids = train(id, X, y, **parameters), np.arange(len(X))
    if change == "erase":
        ids = np.delete(ids, old.model.support[:2])
        X, y = X[ids], None if y is None else y[ids]
    elif change == "move":
        X = X + 0.5 * (ids == old.model.support[0])[:, None]
    elif change == "relabel" and y is not None:
        y = np.where(ids == old.model.support[0], -y, y)
    elif change == "box":
        parameters |= {name: parameters[name] * 0.7 for name in ("C", "nu") if name in parameters}
    else:
        parameters["gamma"] *= 2

    algorithm = algorithms.create(id, tol=1e-8, **parameters)
    data = prepare(algorithm.task, X, y, ids=ids)
    start = algorithm.first(data, as_init(old))
    dual = Textbook(id, X, y, parameters)
    assert 0 <= start.a.min() <= start.a.max() <= dual.bound
    assert np.ptp(start.errors - dual.signs * (dual.Q @ start.a + dual.p)) < 1e-12
    cold = Step(algorithm, data, algorithm.first(data))
    assert dual.signs @ start.a == pytest.approx(dual.signs @ cold.state.a)
    assert Step(algorithm, data, start).metrics["dual"] > cold.metrics["dual"]
    assert_kkt(id, X, y, parameters, algorithm.model(data, last(algorithm.run(data, start, {}))))


def test_typed_multipliers_are_kept_repaired_or_refused():
    algorithm = algorithms.SVC(kernel="linear")
    start = next(algorithm.steps(*SQUARE, init={"a": [0.5, 0, 0.25, 0.25]}))
    assert (start.model.w.tolist(), start.notes) == ([2, 0.5], ())
    start = next(algorithm.steps(*SQUARE, init={"support": [0, 2], "a": [7, 0.5]}))
    assert start.model.a.tolist() == [0.5, 0.5]
    assert "infeasible" in start.notes[0]
    for init in ({"a": [1, 2]}, {"support": [9], "a": [1]}, {"support": [1, 1], "a": [1, 1]}, {}):
        with pytest.raises(InputError, match="starting"):
            algorithm.steps(*SQUARE, init=init)
