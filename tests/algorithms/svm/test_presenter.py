"""What is drawn and said agrees with the model."""

import re

import numpy as np
import pytest

import algorithms
from algorithms.core.marks import Hatch, Label, Segments
from tests.algorithms.svm.oracle import MACHINES
from tests.support.by_hand import check_working
from tests.support.runs import context, preset_data

# The optimum has w = (1, 0) and b = −1; the last point is on the wrong side.
X = [[0, 0], [0, 2], [2, 0], [2, 2], [5, 1], [-3, 1], [0.5, 1]]
Y = [-1, -1, 1, 1, 1, -1, 1]


def at_end(algorithm, X, y=None, selected=None):
    return context(list(algorithm.steps(X, y)), -1, selected)


def columns(presenter, m):
    return {column.title: column.values for column in presenter.columns(m)}


def test_each_point_is_told_why_it_is_or_is_not_a_support_vector():
    presenter, m = at_end(algorithms.SVC(kernel="linear", tol=1e-9), X, Y)
    assert [*m.model.w, m.model.b] == pytest.approx([1, 0, -1], abs=1e-8)
    assert "on the margin" in presenter.describe(m, 0)
    assert "so it is a support vector" in presenter.describe(m, 0)
    assert "beyond the margin" in presenter.describe(m, 4)
    assert "not a support vector" in presenter.describe(m, 4)
    assert "wrong side" in presenter.describe(m, 6)
    table = columns(presenter, m)
    assert table["ξ"] == pytest.approx([0, 0, 0, 0, 0, 0, 1.5])
    assert table["t·y(x)"] == pytest.approx([1, 1, 1, 1, 4, 4, -0.5])


def test_the_margins_width_is_drawn_from_margin_to_margin():
    presenter, m = at_end(algorithms.SVC(kernel="linear", tol=1e-9), X, Y)
    marks = list(presenter.marks(m))
    (arrows,) = (mark for mark in marks if mark.key == "width")
    assert m.model.decision(arrows.end) == pytest.approx([1, -1])
    (label,) = (mark for mark in marks if isinstance(mark, Label))
    assert float(label.text.split("=")[1]) == 2


@pytest.mark.parametrize("id", MACHINES)
def test_the_kkt_column_is_broken_at_the_start_and_holds_at_the_end(id):
    algorithm = algorithms.create(id)
    steps = list(algorithm.steps(*preset_data(algorithm.task, algorithm.preset)))
    assert columns(*context(steps, 0))["KKT"].any()
    assert not columns(*context(steps, -1))["KKT"].any()


@pytest.mark.parametrize("id", ["svr", "nu-svr"])
def test_slack_sticks_run_from_each_outside_point_to_the_tube(id):
    x, t = preset_data("regress", "sine")
    presenter, m = at_end(algorithms.create(id, tol=1e-8), x, t)
    (sticks,) = (mark for mark in presenter.marks(m) if mark.legend == "slack ξ")
    outside = np.abs(t - m.model.predict(x)) > m.model.epsilon + 1e-6
    assert sticks.start[:, 1].tolist() == t[outside].tolist() != []
    distances = np.abs(sticks.end[:, 1] - m.model.predict(sticks.end[:, :1]))
    assert distances == pytest.approx(m.model.epsilon)


def test_the_box_shows_the_step_that_was_taken():
    steps = list(algorithms.SVC().steps(*preset_data("classify", "moons")))
    for index in range(1, 30):
        presenter, m = context(steps, index)
        plot = presenter.insides(m)["The pair in its box"]()
        (step,) = (mark for mark in plot.marks if isinstance(mark, Segments))
        pair = list(m.after.working)
        assert step.start[0] == pytest.approx(m.before.a[pair])
        assert step.end[0] == pytest.approx(m.after.a[pair])


def test_a_selected_point_shows_its_kernel():
    presenter, m = at_end(algorithms.SVC(gamma=0.7), X, Y, selected=3)
    (bump,) = (mark for mark in presenter.marks(m) if mark.legend == "kernel of point 4")
    squares = (m.view.xs - 2) ** 2 + (m.view.ys[:, None] - 2) ** 2
    assert bump.values == pytest.approx(np.exp(-0.7 * squares))


def test_a_pair_that_the_user_chose_is_not_credited_to_the_rule():
    steps = list(algorithms.SVC(kernel="linear").steps(X, Y, choices={1: (4, 5)}))
    for index, chosen in ((1, True), (2, False)):
        presenter, m = context(steps, index)
        assert presenter.explain(m).text.startswith("You chose points 5 and 6") == chosen


def test_ambiguous_regions_are_hatched():
    algorithm = algorithms.SVC(kernel="linear", multiclass="ovr")
    presenter, m = at_end(algorithm, *preset_data("classify", "blobs", 30))
    (hatch,) = (mark for mark in presenter.marks(m) if isinstance(mark, Hatch))
    claims = (m.model.grid(m.view.xs, m.view.ys) > 0).sum(axis=-1)
    assert np.array_equal(hatch.values > 0, claims != 1)


def test_working_stays_true_down_to_the_last_digits():
    X = [[1, 0], [-1, 1], [-1, -2], [2, 2], [0, 3]]  # w falls to zero, and the steps with it
    steps = list(algorithms.OneClassSVM(kernel="linear", nu=0.01).steps(X))
    assert steps[-1].metrics["violation"] < 1e-12
    for index in range(len(steps)):
        presenter, m = context(steps, index)
        for line in presenter.explain(m).working:
            check_working(line)


@pytest.mark.parametrize("id", ["svr", "nu-svr"])
def test_the_formula_for_an_averaged_b_gives_b(id):
    x, t = preset_data("regress", "sine", 60)
    presenter, m = at_end(algorithms.create(id, C=30), x, t)
    result, model = presenter.solution.result(m), m.model
    assert "−ε on the upper edge and +ε on the lower" in result.text
    assert r"t_s \mp \varepsilon - \sum" in result.working[-1].formula
    upper, lower = m.algorithm.problem(m.data).free(m.after.a).reshape(2, -1)
    left = t - (model.predict(x) - model.b)
    each = np.r_[left[upper] - model.epsilon, left[lower] + model.epsilon]
    assert upper.any() and lower.any() and each.mean() == pytest.approx(model.b)


def test_a_late_step_has_figures_enough_to_show_what_it_changed():
    steps = list(algorithms.SVC(C=100).steps(*preset_data("classify", "overlapping", 60)))
    presenter, m = context(steps, -2)
    for line, v in zip(presenter.explain(m).working[-2:], m.after.working, strict=True):
        assert abs(float(line.result) - m.after.a[v]) < abs(m.before.a[v] - m.after.a[v])
    dual = re.search(r"objective (\S+) → (\S+)\.$", presenter.judge(m, m))
    assert float(dual[1]) < float(dual[2])
