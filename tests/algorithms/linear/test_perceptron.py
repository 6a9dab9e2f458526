from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Perceptron as Reference

from algorithms import InputError, Perceptron, TrainingWarning
from tests.support.runs import context, last, preset_data, same

X = [[1, 2], [2, 0], [-1, -1], [0, -2]]
y = ["B", "B", "A", "A"]
XOR = [[0, 0], [2, 2], [0, 2], [2, 0]], list("AABB")


def test_an_exam_question_worked_on_paper():
    steps = list(Perceptron(order="cyclic", rate=0.5).steps(X, y, init={"w": [-1, 1], "b": 0}))
    # Row 0 has y = 1 and is right. Row 1 has y = −2, so w̃ = (−1, 1, 0) + ½ (2, 0, 1).
    assert steps[1].touched == (1,)
    assert (*steps[1].model.w, steps[1].model.b) == (0, 1, 0.5)
    assert [step.status for step in steps] == ["running", "converged"]
    presenter, m = context(steps, 1)
    assert presenter.explain(m).working[0].latex().endswith(r"-1 \cdot 2 + 1 \cdot 0 + 0 = -2")


@pytest.mark.parametrize("preset", ["separable", "blobs"])
def test_cyclic_order_gives_scikit_learns_weights(preset):
    points, labels = preset_data("classify", preset, 12 if preset == "blobs" else 40)
    model = Perceptron(order="cyclic", rate=0.5).fit(points, labels)
    reference = Reference(eta0=0.5, shuffle=False, tol=None, max_iter=500).fit(points, labels)
    machines = getattr(model, "machines", [model])
    assert np.array([m.w for m in machines]) == pytest.approx(reference.coef_)
    assert [m.b for m in machines] == pytest.approx(reference.intercept_)
    assert list(model.predict(points)) == list(labels)


def test_inseparable_data_ends_and_says_why():
    with pytest.warns(TrainingWarning, match="No line separates.*Pocket"):
        Perceptron().fit(*XOR)


def test_a_step_limit_is_not_mistaken_for_inseparability():
    barely = [[0, 0], [0, 2], [0.001, 0], [0.001, 2], [5, 1]], list("AABBB")
    step = last(Perceptron(max_steps=500, patience=10).steps(*barely))
    assert (step.index, step.status) == (500, "limit")
    assert step.message.startswith("A line does separate")


def test_the_pocket_holds_the_best_weights_seen():
    data = preset_data("classify", "overlapping")
    steps = list(Perceptron(pocket=True).steps(*data))
    assert steps[-1].metrics["errors"] == min(step.metrics["mistakes"] for step in steps)
    assert steps[-1].metrics["errors"] < max(step.metrics["mistakes"] for step in steps[-20:])


def test_a_chosen_point_is_used_and_a_correct_one_is_refused():
    assert list(Perceptron().steps(X, y, choices={1: 3}))[1].touched == (3,)
    with pytest.raises(InputError, match="Point 1 is already on its own side"):
        list(Perceptron().steps(X, y, init={"w": [-1, 1]}, choices={1: (0,)}))


@pytest.mark.parametrize("order", ["random", "cyclic"])
def test_going_on_from_a_step_continues_the_same_run(order):
    data = preset_data("classify", "overlapping")
    steps = list(Perceptron(order=order, max_steps=20).steps(*data))
    resumed = list(Perceptron(order=order, max_steps=12).steps(*data, init=steps[8]))
    assert same([step.model for step in resumed], [step.model for step in steps[8:]])


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["+1", "+1", "-1", "-1"], ("-1", "+1")),
        (["10", "10", "2", "2"], ("2", "10")),
        ([10, 10, 2, 2], (2, 10)),
        (["oak", "oak", "elm", "elm"], ("elm", "oak")),
    ],
)
def test_classes_sort_by_value_where_they_read_as_numbers(labels, classes):
    model = Perceptron().fit(X, labels)
    assert model.classes == classes
    assert list(model.predict(X)) == labels
    assert model.decision(X)[0] > 0


def test_one_class_asks_for_a_second():
    with pytest.raises(InputError, match="second class"):
        Perceptron().fit([[0, 0], [1, 2], [3, 1]], list("AAA"))


def test_a_misspelt_parameter_is_named():
    with pytest.raises(InputError, match="Did you mean 'rate'"):
        Perceptron(rte=1)


@pytest.mark.parametrize("seed", range(20))
def test_ties_fall_as_they_do_in_exact_arithmetic(seed):
    tenths = np.random.default_rng(seed).integers(-7, 8, (6, 2))
    t = np.array([1, -1] * 3)
    points = np.array([[Fraction(int(v), 10) for v in row] + [1] for row in tenths])
    weights, cursor = points[0] * 0, 0
    for step in list(Perceptron(order="cyclic", rate=0.1, max_steps=25).steps(tenths / 10, t))[1:]:
        wrong = t * (points @ weights) <= 0
        n = next(n % 6 for n in range(cursor, cursor + 6) if wrong[n % 6])
        weights, cursor = weights + Fraction(1, 10) * int(t[n]) * points[n], n + 1
        outputs = points @ weights
        assert step.touched == (n,)
        assert step.metrics["mistakes"] == sum(t * outputs <= 0)
        assert step.metrics["errors"] == sum((outputs > 0) != (t > 0))
