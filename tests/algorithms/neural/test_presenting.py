"""What the networks show, over the combinations that the contract suite takes one at a time."""

import re
from itertools import islice

import numpy as np
import pytest

from algorithms import MLP, MLPRegression
from algorithms.core.marks import Contour, Dots
from mlgui.engine.typeset import typeset
from tests.support.by_hand import check_working
from tests.support.runs import context, numbers_in, preset_data

MOONS = preset_data("classify", "moons", 20)


def check_every_step(steps):
    for step in steps:
        presenter, m = context(steps, step.index, resolution=8)
        explanation = presenter.explain(m)
        assert not re.search(r"undefined|∞", explanation.text)
        assert explanation.line < len(presenter.pseudocode(m.algorithm))
        for line in explanation.working:
            check_working(line)
            yield re.sub(r"\d+(\.\d+)?", "1", line.formula)


def view(steps, index, title, **options):
    presenter, m = context(steps, index, **options)
    return presenter.insides(m)[title](), m


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu"])
@pytest.mark.parametrize("loss", ["squared", "cross-entropy"])
@pytest.mark.parametrize("preset", ["moons", "blobs"])
@pytest.mark.parametrize("scale", [1, 1e3])
def test_every_layer_step_can_be_checked_on_paper(scale, preset, loss, activation):
    X, y = preset_data("classify", preset, 7)
    algorithm = MLP(
        hidden=(10, 2), activation=activation, loss=loss, detail="layer", batch=3, penalty=0.5
    )
    formulas = set(check_every_step(list(islice(algorithm.steps(X * scale, y), 23))))
    assert len(formulas) > 8


@pytest.mark.parametrize("hidden", [(), (3,)])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam", "newton", "quickprop"])
def test_every_update_can_be_checked_on_paper_to_the_very_end(optimizer, hidden):
    algorithm = MLPRegression(hidden=hidden, optimizer=optimizer, rate=0.1, tol=0, epochs=50)
    steps = list(algorithm.steps([-1, 0, 1, 2], [1, -1, 0, 2]))
    for formula in set(check_every_step(steps)) - {""}:
        assert 5 < typeset(formula).height < 100  # brackets round a sum can stretch without end


@pytest.mark.parametrize("detail", ["epoch", "batch", "layer"])
def test_divergence_is_explained(detail):
    steps = list(MLP(rate=1000, batch=4, detail=detail).steps(*MOONS))
    assert list(check_every_step(steps))
    presenter, m = context(steps, -1)
    assert presenter.explain(m).title == "Diverged"


def test_the_return_to_the_best_epoch_is_explained():
    flipped = MOONS[0], MOONS[1][::-1]
    steps = list(MLP(early_stopping=True, patience=3).steps(*MOONS, validation=flipped))
    presenter, m = context(steps, -1)
    explanation = presenter.explain(m)
    assert presenter.pseudocode(m.algorithm)[explanation.line].startswith("return")
    check_working(explanation.working[0])
    assert explanation.working[0].value == pytest.approx(m.metrics["validation_loss"])


def test_each_units_map_is_its_output_with_the_first_row_at_the_bottom():
    steps = list(MLP(hidden=(3, 2), epochs=1).steps(*MOONS))
    graph, m = view(steps, -1, "Network")
    assert [len(layer) for layer in graph.maps] == [2, 3, 2, 1]
    bottom_right = np.array([m.view.box.right, m.view.box.bottom])
    z = np.tanh(bottom_right @ m.model.weights[0] + m.model.biases[0])
    assert graph.maps[1][:, 0, -1] == pytest.approx(z)
    assert np.abs(numbers_in(graph.maps)).max() <= 1


def test_the_lit_gap_goes_forward_and_comes_back():
    steps = list(MLP(hidden=(3, 2), detail="layer", max_steps=7).steps(*MOONS))
    graphs = [view(steps, index, "Network")[0] for index in range(1, 7)]
    assert [graph.lit for graph in graphs] == [0, 1, 2, None, 2, 1]
    assert [graph.backward for graph in graphs] == [False] * 3 + [True] * 3


def test_a_wide_network_is_drawn_in_part_and_says_so():
    steps = list(MLP(hidden=(40, 40), max_steps=0).steps(*MOONS))
    graph, m = view(steps, 0, "Network")
    assert np.array_equal(graph.weights[1], m.model.weights[1][:16, :16])
    assert "first 16 units" in graph.caption


def test_a_last_layer_of_two_units_makes_the_boundary_straight():
    X, y = MOONS
    steps = list(MLP(hidden=(4, 2), epochs=20).steps(X, y))
    plot, m = view(steps, -1, "Hidden layer's plane")
    W, b = m.model.weights, m.model.biases
    z = np.tanh(np.tanh(X @ W[0] + b[0]) @ W[1] + b[1])
    dots = [mark for mark in plot.marks if isinstance(mark, Dots)]
    assert dots[1].xy == pytest.approx(z[y == "B"])
    (boundary,) = (mark for mark in plot.marks if isinstance(mark, Contour))
    corner = np.array([boundary.box.right, boundary.box.bottom])
    assert boundary.values[0, -1] == pytest.approx((corner @ W[2] + b[2]).item())
    assert np.abs(np.diff(boundary.values, 2)).max() < 1e-12


def test_the_hessian_of_a_linear_network_is_the_inputs_second_moment():
    steps = list(MLPRegression(hidden=(), optimizer="newton").steps([0, 1, 2], [1, 0, 2]))
    matrix, _ = view(steps, 1, "Hessian")
    assert matrix.values == pytest.approx(np.array([[5 / 3, 1], [1, 1]]))
    assert "W² = 4 " in matrix.caption


def test_the_hessian_is_estimated_only_while_playing():
    steps = list(MLP(max_steps=0).steps(*preset_data("classify", "moons", 300)))
    assert "estimated" in view(steps, 0, "Hessian", resolution=96)[0].caption
    assert "estimated" not in view(steps, 0, "Hessian", resolution=256)[0].caption


@pytest.mark.parametrize("detail", ["epoch", "batch", "layer"])
def test_a_choice_is_judged_one_update_against_one(detail):
    def moments(detail, choices):
        steps = list(MLP(detail=detail, max_steps=1).steps(*MOONS, choices=choices))
        return context(steps, 1)

    (presenter, chosen), (_, own) = moments(detail, {1: 4}), moments(detail, None)
    verdict = presenter.judge(chosen, own)
    assert "point 5 " in verdict
    for choices in ({1: 4}, None):
        assert f"{moments('batch', choices)[1].metrics['loss']:#.5g}" in verdict
