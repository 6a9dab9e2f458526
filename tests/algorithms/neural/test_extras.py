"""Extra inputs, the L1 penalty and dropout."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from algorithms import InputError, create
from algorithms.core import answers
from algorithms.core.explanation import Part, Working
from algorithms.core.value_tables import model_tables
from tests.algorithms.test_contract import present
from tests.support.by_hand import check_working
from tests.support.equations import evaluated
from tests.support.runs import context, last, preset_data, same

X, LABELS = preset_data("classify", "circles", 12)
ALL = {"squares": True, "products": True, "sines": True}


def test_extra_inputs_train_as_columns_made_by_hand_from_the_standardised_ones():
    wide = np.random.default_rng(0).normal(size=(20, 3)) * 50 + 100
    t, (a, b, c) = np.arange(20) % 2, ((wide - wide.mean(axis=0)) / wide.std(axis=0)).T
    by_hand = np.column_stack(
        [a, b, c, a * a, b * b, c * c, a * b, a * c, b * c, *np.sin([a, b, c])]
    )
    ours = last(create("mlp", epochs=3, standardize=True, **ALL).steps(wide, t))
    theirs = last(create("mlp", epochs=3, standardize=False).steps(by_hand, t))
    assert ours.model.decision(wide) == pytest.approx(theirs.model.decision(by_hand))


def test_weights_do_not_carry_on_to_other_inputs_and_too_many_products_are_refused():
    step = last(create("mlp", epochs=1, squares=True).steps(X, LABELS))
    with pytest.raises(InputError, match="other extra inputs"):
        create("mlp", sines=True).steps(X, LABELS, init=step)
    again = next(create("mlp", squares=True).steps(X, LABELS, init=step.model.fields()))
    assert same(again.model, step.model)
    with pytest.raises(InputError, match="4,950 products"):
        create("mlp", products=True).steps(np.eye(2, 100), [0, 1])


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_l1_with_no_hidden_layer_finds_the_lasso_and_its_exact_zeros(optimizer):
    random = np.random.default_rng(1)
    inputs = random.normal(size=(30, 5))
    t = inputs @ [1, -0.7, 0, 0.05, 0] + 0.5 + 0.1 * random.normal(size=30)
    settings = {"hidden": "none", "batch": 30, "rate": 0.1, "tol": 1e-7, "epochs": 3000}
    step = last(create("mlp-regression", l1=4, optimizer=optimizer, **settings).steps(inputs, t))
    lasso = Lasso(alpha=4 / 30, tol=1e-12).fit(inputs, t)
    w = step.model.weights[0][:, 0]
    assert step.status == "converged" and (w == 0).tolist() == [False, False, True, True, True]
    assert [*w, *step.model.biases[0]] == pytest.approx([*lasso.coef_, lasso.intercept_], abs=1e-6)
    J = np.sum((lasso.predict(inputs) - t) ** 2) / 2 + 4 * np.abs(lasso.coef_).sum()
    assert step.metrics["loss"] == pytest.approx(J / 30)


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
def test_dropouts_step_follows_the_slope_of_the_thinned_networks(activation):
    own = {"hidden": (3, 4), "activation": activation, "batch": 12, "order": "cyclic"}
    learner = create("mlp", dropout=0.4, optimizer="sgd", rate=1, epochs=1, **own)
    start, end = learner.steps(X, LABELS)
    m = learner.kept_units(0, 0, 12) / 0.6
    h = np.tanh if activation == "tanh" else lambda a: 1 / (1 + np.exp(-a))

    def loss(w):
        (U, V, W), (a, b, c), _ = learner.objective(start.data).network(w)
        y = (m[:, 3:] * h((m[:, :3] * h(X @ U + a)) @ V + b)) @ W + c
        return np.mean((y[:, 0] - start.data.t) ** 2) / 2

    w = start.state.w
    slopes = [(loss(w + step) - loss(w - step)) / 2e-6 for step in 1e-6 * np.eye(len(w))]
    assert w - end.state.w == pytest.approx(slopes, abs=1e-8)
    assert learner.kept_units(0, 0, 5000).mean() == pytest.approx(0.6, abs=0.01)
    assert not same(learner.kept_units(0, 0, 12), learner.kept_units(1, 0, 12))
    plain = next(create("mlp", **own).steps(X, LABELS, init=end.model))
    assert same(plain.metrics, end.metrics)  # it predicts, and is scored, with every unit


def test_the_weights_do_not_depend_on_how_finely_the_run_is_cut():
    own = {"hidden": (3, 2), "batch": 5, "epochs": 2, "l1": 0.5, "dropout": 0.3, **ALL}
    epoch, batch, layer = (
        last(create("mlp", detail=detail, **own).steps(X, LABELS)).state.w
        for detail in ("epoch", "batch", "layer")
    )
    assert same(epoch, batch) and same(epoch, layer)


def test_an_optimiser_that_cannot_use_them_says_so():
    own = {"hidden": 2, "optimizer": "newton", "epochs": 2}
    step = last(create("mlp", l1=1, dropout=0.5, **own).steps(X, LABELS))
    assert same(step.state.w, last(create("mlp", **own).steps(X, LABELS)).state.w)
    assert sum("was not used" in note for note in step.notes) == 2


@pytest.mark.parametrize(
    "own",
    [
        {"optimizer": "sgd", "batch": 1, "detail": "layer", "max_steps": 14},
        {"optimizer": "momentum", "batch": 3, "detail": "batch", "activation": "sigmoid"},
        {"optimizer": "adam", "batch": 5, "activation": "relu"},
        {"optimizer": "sgd", "batch": 12, "hidden": 6, "epochs": 1},
    ],
)
def test_the_working_and_the_equation_stay_true(own):
    settings = {"hidden": (2, 2), "l1": 4, "rate": 0.1, "dropout": 0.4, "epochs": 2} | ALL | own
    steps, names = list(create("mlp", **settings).steps(X, LABELS)), set()
    for index in {1, *{step.phase: step.index for step in steps}.values()}:
        present(steps, index)
        presenter, ctx = context(steps, index)
        solution = presenter.solution
        blocks = [*solution.full_working(ctx), *solution.problem(ctx)]
        for part in (Part("unit", (1, 1)), Part("weight", (0, 4, 1))):
            blocks += solution.working_of(ctx, part)[1]
        for line in (block for block in blocks if isinstance(block, Working)):
            check_working(line)
            assert not line.withheld, line.name
            names.add(line.name)
    assert {r"\tau", "x_{7}"} <= names
    text = answers.written_equation(ctx, solution, answers.A_DOCUMENT).text()
    assert evaluated(text, X)[:, -1] == pytest.approx(steps[-1].model.decision(X), abs=2e-3)
    assert "from x₁x₂" in str(next(model_tables(ctx)))
