"""Whole runs: against scikit-learn, cut in different ways, steered, stopped and gone wrong."""

from itertools import islice, pairwise

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

from algorithms import MLP, InputError, MLPRegression, TrainingWarning
from algorithms.textbook import descent
from tests.support.runs import last, numbers_in, preset_data, same

OPTIMISERS = ["sgd", "momentum", "adam", "newton", "quickprop"]
MOONS = preset_data("classify", "moons", 22)
LINE = [[-1], [1]], [-2, 2]


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu"])
@pytest.mark.parametrize(("preset", "hidden"), [("moons", (8, 8)), ("blobs", (5,)), ("moons", ())])
@pytest.mark.parametrize(("middle", "width"), [(0, 4), (1, 1e-6), (1e9, 1e3), (0, 1e60)])
def test_a_grid_for_a_picture_is_the_output_at_any_zoom(activation, preset, hidden, middle, width):
    network = MLP(hidden=hidden, activation=activation, epochs=2)
    model = last(network.steps(*preset_data("classify", preset, 21))).model
    xs, ys = middle + width * np.linspace(-1, 1, 7), middle + width * np.linspace(-0.5, 1, 5)
    exact = np.array([model.decision([[x, y] for x in xs]) for y in ys])
    seen = np.ptp(exact, axis=(0, 1)).min()
    assert model.grid(xs, ys) == pytest.approx(exact, rel=1e-12, abs=1e-5 * seen)


def noisy_sine(seed, N):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, (N, 1))
    return x, np.sin(x[:, 0]) + 0.6 * rng.normal(size=N)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize(
    ("preset", "activation"), [("moons", "tanh"), ("blobs", "relu"), ("sine", "sigmoid")]
)
def test_follows_scikit_learn_weight_for_weight(preset, activation, optimizer, monkeypatch):
    # Its Adam adds ε before correcting the bias and ours after, so both do without.
    monkeypatch.setattr(descent, "EPSILON", 1e-30)
    regress = preset == "sine"
    X, y = preset_data("regress" if regress else "classify", preset, 30)
    ours = (MLPRegression if regress else MLP)(
        hidden=(5, 4),
        activation=activation,
        loss="squared" if regress else "cross-entropy",
        optimizer=optimizer,
        batch=10,
        order="cyclic",
        penalty=0.6,
        epochs=8,
    )
    theirs = (MLPRegressor if regress else MLPClassifier)(
        hidden_layer_sizes=(5, 4),
        activation=activation.replace("sigmoid", "logistic"),
        solver="adam" if optimizer == "adam" else "sgd",
        momentum=0.9 if optimizer == "momentum" else 0,
        nesterovs_momentum=False,
        learning_rate_init=ours.rate,
        batch_size=10,
        shuffle=False,
        epsilon=1e-30,
        alpha=0.6 * 10 / 30,  # its penalty is for each batch
        max_iter=1,
        warm_start=True,
        random_state=0,
    ).fit(X, y)
    start = {"weights": theirs.coefs_, "biases": theirs.intercepts_}
    model = last(ours.steps(X, y, init=start)).model
    theirs.set_params(max_iter=8).fit(X, y)
    assert numbers_in([model.weights, model.biases]) == pytest.approx(
        numbers_in([theirs.coefs_, theirs.intercepts_]), abs=1e-9
    )
    if not regress:
        assert model.probabilities(X) == pytest.approx(theirs.predict_proba(X), abs=1e-9)


@pytest.mark.parametrize("optimizer", ["newton", "quickprop"])
def test_with_no_hidden_layer_it_finds_ridge_and_logistic_regression(optimizer):
    X, y = MOONS
    shared = {"hidden": (), "optimizer": optimizer, "penalty": 2, "tol": 1e-8}
    model = MLP(loss="cross-entropy", **shared).fit(X, y)
    logistic = LogisticRegression(C=0.5, tol=1e-12).fit(X, y)
    assert model.decision(X) == pytest.approx(logistic.decision_function(X), abs=1e-5)
    t = X @ [1, -2] + np.cos(X[:, 0])
    ridge = Ridge(alpha=2).fit(X, t)
    assert MLPRegression(**shared).fit(X, t).predict(X) == pytest.approx(ridge.predict(X), abs=1e-5)


def test_quickprop_grows_at_its_limit_and_then_jumps_to_the_bottom_of_a_parabola():
    # L = (w − 2)²/2. The steps are η·2 = 0.5, 1.75 × 0.5, and then the 0.625 that is left.
    algorithm = MLPRegression(hidden=(), optimizer="quickprop", rate=0.25)
    steps = list(algorithm.steps(*LINE, init={"weights": [[[0]]]}))
    assert [step.model.weights[0].item() for step in steps] == pytest.approx([0, 0.5, 1.375, 2])
    assert steps[-1].status == "converged"


@pytest.mark.parametrize("optimizer", ["newton", "quickprop"])
def test_curvature_never_raises_the_loss_and_beats_plain_descent(optimizer):
    def losses(optimizer):
        algorithm = MLP(hidden=(4,), optimizer=optimizer, batch=22, epochs=40)
        return [step.metrics["loss"] for step in algorithm.steps(*MOONS)]

    curve = losses(optimizer)
    assert all(after <= before for before, after in pairwise(curve))
    assert curve[-1] < losses("sgd")[-1] / 2


def test_newton_names_its_size_limit():
    with pytest.raises(InputError, match=r"1,185 weights.*limited to 500"):
        MLP(hidden=(32, 32), optimizer="newton").steps(*MOONS)


@pytest.mark.parametrize(
    "parameters",
    [
        *({"optimizer": optimizer} for optimizer in OPTIMISERS),
        {"rate": 40},
        {"early_stopping": True, "patience": 1, "rate": 0.2},
    ],
)
def test_detail_changes_the_cut_but_not_the_result(parameters):
    ends = [
        last(
            MLP(hidden=(3, 2), batch=5, epochs=6, detail=detail, **parameters).steps(
                *MOONS, validation=(MOONS[0] + 1, MOONS[1])
            )
        )
        for detail in ("epoch", "batch", "layer")
    ]
    for end in ends[1:]:
        assert same(end.model, ends[0].model)
        assert (end.status, end.message) == (ends[0].status, ends[0].message)


def test_an_epoch_uses_every_point_once_and_is_shuffled_anew():
    steps = list(MLP(batch=5, epochs=2, detail="batch").steps(*MOONS))
    assert [len(step.touched) for step in steps[1:6]] == [5, 5, 5, 5, 2]
    first, second = ([n for s in part for n in s.touched] for part in (steps[1:6], steps[6:]))
    assert sorted(first) == sorted(second) == list(range(22))
    assert first != second


def test_one_pass_by_hand():
    # x = (1, 2) and t = 1. z = (2, 0), y = 3, δ = 2, and the hidden errors are (2, 0).
    start = {"weights": [[[1, 1], [0.5, -1]], [[1], [-1]]], "biases": [[0, 0], [1]]}
    algorithm = MLPRegression(
        hidden=(2,), activation="relu", optimizer="sgd", rate=0.1, detail="layer"
    )
    steps = list(islice(algorithm.steps([[1, 2]], [1], init=start), 1, 6))
    assert [s.phase for s in steps] == ["forward", "forward", "error", "backward", "update"]
    assert [s.state.signal.tolist() for s in steps[:4]] == [[2, 0], [3], [2], [2, 0]]
    assert numbers_in(steps[4].model.weights) == pytest.approx([0.8, 1, 0.1, -1, 0.6, -1])
    assert numbers_in(steps[4].model.biases) == pytest.approx([-0.2, 0, 0.8])


@pytest.mark.parametrize("detail", ["epoch", "batch", "layer"])
def test_a_chosen_point_makes_the_next_update_alone(detail):
    X, y = noisy_sine(0, 12)
    algorithm = MLPRegression(optimizer="sgd", batch=4, detail=detail)
    steps = list(islice(algorithm.steps(X, y, choices={1: 7}), 9))
    update = next(step for step in steps if step.phase in ("batch", "update"))
    alone = MLPRegression(optimizer="sgd", epochs=1).steps(X[7:8], y[7:8], init=steps[0].model)
    assert update.touched == (7,)
    assert same(update.model, last(alone).model)


def test_choosing_the_algorithms_own_points_changes_nothing():
    algorithm = MLP(batch=1, epochs=2, detail="batch")
    own = list(algorithm.steps(*MOONS))
    chosen = list(algorithm.steps(*MOONS, choices={s.index: s.touched for s in own[1:]}))
    assert same([s.state for s in chosen], [s.state for s in own])


@pytest.mark.parametrize(
    ("parameters", "step"), [({"optimizer": "newton"}, 1), ({"detail": "layer"}, 2)]
)
def test_there_is_no_choice_for_newton_or_half_way_through_a_pass(parameters, step):
    with pytest.raises(InputError, match="no point to choose"):
        MLP(**parameters).fit(*MOONS, choices={step: 0})


@pytest.mark.parametrize("detail", ["epoch", "batch", "layer"])
@pytest.mark.parametrize("optimizer", OPTIMISERS)
def test_an_unchanged_run_carries_on_exactly(optimizer, detail):
    algorithm = MLP(
        hidden=(3,), optimizer=optimizer, batch=8, epochs=4, detail=detail, early_stopping=True
    )
    held_out = (MOONS[0] + 1, MOONS[1])
    steps = list(algorithm.steps(*MOONS, validation=held_out))
    for step in [*steps[1:-1:7], steps[-2]]:
        end = last(algorithm.steps(*MOONS, init=step, validation=held_out))
        assert same(end.model, steps[-1].model)
        assert step.index + end.index == steps[-1].index
        offset = steps[-1].metrics["best_step"] - step.index
        assert end.metrics["best_step"] == (offset if offset > 0 else offset - 1)


def test_momentum_and_the_place_in_the_epoch_outlast_a_new_rate_and_a_lost_point():
    X, y = MOONS
    before, step = islice(MLP(batch=5, detail="batch").steps(X, y), 1, 3)
    steps = list(MLP(batch=5, detail="batch", rate=1e-12, epochs=1).steps(X[1:], y[1:], init=step))
    assert [len(s.touched) for s in steps[1:]] == [5, 5, 1]
    velocity = step.model.weights[0] - before.model.weights[0]
    assert steps[1].model.weights[0] - step.model.weights[0] == pytest.approx(0.9 * velocity)


def test_a_finished_run_gets_a_fresh_budget_under_any_optimiser():
    end = last(MLP(epochs=3).steps(*MOONS))
    for optimizer in [*OPTIMISERS, *OPTIMISERS[::-1]]:
        end = last(MLP(epochs=3, optimizer=optimizer, tol=0).steps(*MOONS, init=end))
        assert (end.index, end.status) == (3, "limit")


@pytest.mark.parametrize(
    ("hidden", "words"), [((8,), "2 layers of them"), ((8, 4), "layer 2 must be 8 × 4")]
)
def test_other_layer_sizes_cannot_carry_on(hidden, words):
    with pytest.raises(InputError, match=words):
        MLP(hidden=hidden).steps(*MOONS, init=next(MLP().steps(*MOONS)))


@pytest.mark.parametrize("detail", ["epoch", "batch"])
@pytest.mark.parametrize(("patience", "epochs"), [(15, 300), (300, 120)])
def test_early_stopping_returns_to_the_lowest_held_out_loss(patience, epochs, detail):
    held_out = noisy_sine(2, 60)
    algorithm = MLPRegression(
        optimizer="adam",
        batch=6,
        detail=detail,
        early_stopping=True,
        patience=patience,
        epochs=epochs,
    )
    *steps, end = algorithm.steps(*noisy_sine(1, 12), validation=held_out)
    by_epoch = steps[:: 1 if detail == "epoch" else 2]
    curve = [np.mean((s.model.predict(held_out[0]) - held_out[1]) ** 2) / 2 for s in by_epoch]
    best = int(np.argmin(curve))
    assert best > 0
    assert len(curve) - 1 == min(best + patience, epochs)
    assert (end.phase, end.status) == ("return", "stopped_early")
    assert end.metrics["best_step"] == by_epoch[best].index
    assert end.metrics["validation_loss"] == pytest.approx(curve[best])
    assert same(end.model, by_epoch[best].model)
    assert f"after epoch {best} " in end.message


@pytest.mark.parametrize("validation", [None, ([[0, 0]], ["a new class"])])
def test_early_stopping_asks_for_held_out_points(validation):
    with pytest.raises(InputError, match="Hold some points out"):
        MLP(early_stopping=True).steps(*MOONS, validation=validation)


def test_the_held_out_loss_has_no_penalty_and_skips_classes_never_seen():
    X, y = MOONS
    validation = np.vstack([X, [0, 0]]), [*y, "new"]
    step = next(MLP(penalty=3).steps(X, y, validation=validation))
    assert step.metrics["validation_loss"] == pytest.approx(next(MLP().steps(X, y)).metrics["loss"])


def test_weight_decay_shrinks_the_weights_and_spares_the_biases():
    X, y = noisy_sine(0, 20)
    model = MLPRegression(optimizer="newton", hidden=(3,), penalty=1e4).fit(X, y + 5)
    assert np.abs(numbers_in(model.weights)).max() < 1e-2
    assert model.predict(X) == pytest.approx(y.mean() + 5, abs=1e-2)


@pytest.mark.parametrize("hidden", [(), (8, 8)])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum"])
@pytest.mark.parametrize("rate", [30, 1e6])
def test_a_rate_too_high_diverges_and_keeps_finite_weights(rate, optimizer, hidden):
    algorithm = MLPRegression(hidden=hidden, optimizer=optimizer, rate=rate)
    end = last(algorithm.steps(*LINE))
    assert end.status == "diverged"
    assert np.isfinite(numbers_in([end.state, end.model, end.metrics])).all()
    with pytest.warns(TrainingWarning, match="lower rate"):
        algorithm.fit(*LINE)
    with pytest.raises(InputError, match="Start afresh"):
        MLPRegression(hidden=hidden).steps(*LINE, init=end)


def test_a_tiny_rate_is_not_mistaken_for_convergence():
    assert last(MLP(rate=1e-12, epochs=30).steps(*MOONS)).status == "limit"


def test_points_far_from_the_origin_are_told_to_standardise():
    end = last(MLPRegression(standardize=False).steps(1.7e9 + np.arange(5), [10, 12, 14, 16, 18]))
    assert "standardising" in end.message
    assert "saturated" in end.notes[0]


def test_separable_classes_have_no_finite_cross_entropy_optimum():
    X, y = [[-2, 0], [-1, 1], [1, 0], [2, 1]], list("AABB")
    shared = {"hidden": (), "loss": "cross-entropy", "optimizer": "newton"}
    assert "grow for ever" in last(MLP(**shared).steps(X, y)).notes[0]
    end = last(MLP(penalty=1, tol=1e-9, **shared).steps(X, y))
    assert not end.notes
    assert numbers_in([end.model.weights, end.model.biases]) == pytest.approx(
        [1.007757, -0.130332, 0.065166], abs=1e-6
    )


def test_weights_that_would_overflow_are_refused():
    start = {"weights": [np.full((2, 2), 1e99), np.full((2, 1), 1e99)]}
    with pytest.raises(InputError, match="overflow"):
        MLP(hidden=(2,), activation="relu").steps(*MOONS, init=start)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_on_ripleys_data_newton_ends_where_scikit_learn_can_do_no_better(public_data):
    train, test = (np.loadtxt(public_data / name, skiprows=1) for name in ("synth.tr", "synth.te"))
    X, y = train[:, :2], train[:, 2]
    algorithm = MLP(hidden=(6,), loss="cross-entropy", optimizer="newton", penalty=0.01, tol=1e-8)
    end = last(algorithm.steps(X, y))
    theirs = MLPClassifier(
        (6,), activation="tanh", solver="lbfgs", alpha=0.01, warm_start=True, max_iter=1
    ).fit(X, y)
    theirs.coefs_ = [W.copy() for W in end.model.weights]
    theirs.intercepts_ = [b.copy() for b in end.model.biases]
    theirs.set_params(max_iter=200, tol=1e-10).fit(X, y)
    assert end.status == "converged"
    assert end.metrics["loss"] == pytest.approx(theirs.loss_, rel=1e-8)
    assert np.sum(end.model.predict(test[:, :2]) != test[:, 2]) < 114  # logistic regression's
