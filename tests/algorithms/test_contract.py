"""What every registered algorithm promises. The cases come from the declared parameters."""

import copy
import pickle
import re
from functools import cache

import numpy as np
import pytest

import algorithms
from algorithms import InputError
from algorithms.core.marks import Handle
from algorithms.core.parameters import Choice, Flag
from algorithms.core.presenter import Drag, Presenter
from algorithms.registry import ALGORITHMS, presenter_for
from mlgui.document.presets import PRESETS
from mlgui.engine.typeset import typeset
from tests.support.by_hand import check_working
from tests.support.legends import look_alikes
from tests.support.runs import context, last, leaves, numbers_in, preset_data, same
from tests.support.tiers import thorough

FINAL = {"converged", "limit", "stopped_early", "diverged", "infeasible"}
STEPS = 40
TALLEST = 72  # pixels: a vector of three, or a fraction with a root in it


def variants(algorithm):
    """The defaults, then every other option of every choice and flag, one at a time."""
    yield {}
    for name, parameter in algorithm.parameters().items():
        needed = {other: values[0] for other, values in parameter.when.items()}
        options = [True, False] if isinstance(parameter, Flag) else []
        for option in parameter.options if isinstance(parameter, Choice) else options:
            if option != getattr(algorithm(), name):
                yield needed | {name: option}


def case(id, preset, parameters):
    name = "-".join([id, preset, *(f"{key}={value}" for key, value in parameters.items())])
    return thorough((id, preset, tuple(parameters.items())), unless=not parameters, id=name)


CASES = [
    case(id, algorithm.preset, parameters)
    for id, algorithm in ALGORITHMS.items()
    for parameters in variants(algorithm)
] + [
    case(id, "blobs", {})
    for id, a in ALGORITHMS.items()
    if a.task == "classify" and a.preset != "blobs"
]

every_case = pytest.mark.parametrize("case", CASES)
every_algorithm = pytest.mark.parametrize("id", ALGORITHMS)


def setting(case):
    id, preset, parameters = case
    algorithm = algorithms.create(id, max_steps=STEPS, **dict(parameters))
    X, y = preset_data(algorithm.task, preset, 36)
    if y is None:
        return algorithm, X[:30], None, X[30:]
    return algorithm, X[:30], y[:30], (X[30:], y[30:])


@cache
def run(case):
    algorithm, X, y, validation = setting(case)
    return list(algorithm.steps(X, y, validation=validation))


@cache
def whole_run(id):
    algorithm = algorithms.create(id)
    return list(algorithm.steps(*preset_data(algorithm.task, algorithm.preset)))


def samples(steps):
    """The first two and the last of each phase."""
    by_phase = {}
    for step in steps:
        by_phase.setdefault(step.phase, []).append(step.index)
    return sorted({index for found in by_phase.values() for index in [*found[:2], found[-1]]})


def assert_fit_to_show(value):
    assert np.isfinite(numbers_in(value)).all()
    for leaf in leaves(value):
        assert not (isinstance(leaf, str) and re.search(r"\b(nan|undefined)\b|np\.", leaf)), leaf


def present(steps, index, extreme=False):
    """Everything the window would show for a step."""
    presenter, m = context(steps, index, selected=0)
    explanation = presenter.explain(m)
    columns = list(presenter.columns(m))
    assert all(len(column.ids) == len(column.values) for column in columns)
    views = [make() for make in presenter.insides(m).values()]
    words = [explanation.title, explanation.text, presenter.summary(m), presenter.describe(m, 0)]
    if m.data.task != "regress":
        words.append(presenter.readout(m.model, m.data.X[:1]))
    marks = list(presenter.marks(m))
    assert_fit_to_show([marks, columns, views, words, m.metrics])
    for picture in (marks, *(getattr(view, "marks", ()) for view in views)):
        assert not look_alikes(picture)
    assert_fit_to_show([line.latex() for line in explanation.working])
    for line in explanation.working:
        check_working(line, extreme)
    return explanation


@every_algorithm
def test_is_public_and_describes_itself(id):
    algorithm = ALGORITHMS[id]
    assert algorithm.__name__ in algorithms.__all__
    assert getattr(algorithms, algorithm.__name__) is algorithm
    assert algorithm.task in PRESETS[algorithm.preset].tasks
    for name, parameter in algorithm.parameters().items():
        default = getattr(algorithm(), name)
        assert parameter.help.endswith(".")
        assert parameter.clean(name, parameter.text(default)) == default
        with pytest.raises(InputError, match=name):
            algorithm(**{name: "nonsense"})


@every_algorithm
def test_defaults_end_and_learn_on_the_suggested_preset(id):
    steps = whole_run(id)
    assert len(steps) > 1
    assert steps[-1].status in {"converged", "limit", "stopped_early"}
    if ALGORITHMS[id].task == "classify":
        assert steps[-1].metrics["accuracy"] > 0.8
    elif ALGORITHMS[id].task == "regress":
        assert steps[-1].metrics["rmse"] < 0.5 * np.std(steps[-1].data.t)


@every_case
def test_a_run_counts_from_zero_and_ends_once_with_a_reason(case):
    steps = run(case)
    assert [step.index for step in steps] == list(range(len(steps)))
    assert len(steps) <= STEPS + 1
    assert {step.status for step in steps[:-1]} <= {"running"}
    assert steps[-1].status in FINAL
    assert steps[-1].message.endswith(".")
    assert all(0 <= row < 30 and type(row) is int for step in steps for row in step.touched)


@every_case
def test_same_seed_same_steps_and_earlier_steps_never_change(case):
    algorithm, X, y, validation = setting(case)
    snapshots = [
        copy.deepcopy((step.state, step.model, step.metrics))
        for step in algorithm.steps(X, y, validation=validation)
    ]
    assert same(snapshots, [(step.state, step.model, step.metrics) for step in run(case)])


@every_case
def test_replay_from_any_state_matches(case):
    steps = run(case)
    algorithm, data = pickle.loads(pickle.dumps((steps[0].algorithm, steps[0].data)))
    for index in reversed(range(len(steps) - 1)):
        state = pickle.loads(pickle.dumps(steps[index].state))
        assert same(algorithm.next(data, state), steps[index + 1].state)


@every_case
def test_states_and_models_are_immutable_plain_values(case):
    for step in (run(case)[index] for index in samples(run(case))):
        for leaf in leaves([step.state, step.model]):
            assert isinstance(leaf, np.ndarray | float | int | str | None), type(leaf)
            assert not (isinstance(leaf, np.ndarray) and leaf.flags.writeable)
        assert_fit_to_show([step.model, step.metrics])


@every_case
def test_metrics_agree_with_the_models_own_predictions(case):
    algorithm, X, y, validation = setting(case)
    for step in (run(case)[index] for index in samples(run(case))):
        assert any(name.startswith("validation_") for name in step.metrics)
        if algorithm.task == "classify":
            for prefix, (points, labels) in (("", (X, y)), ("validation_", validation)):
                wrong = np.sum(step.model.predict(points) != labels)
                assert step.metrics[prefix + "errors"] == wrong
                assert step.metrics[prefix + "accuracy"] == pytest.approx(1 - wrong / len(points))
        elif algorithm.task == "regress":
            rmse = np.sqrt(np.mean((step.model.predict(X) - y) ** 2))
            assert step.metrics["rmse"] == pytest.approx(rmse)
        if hasattr(step.model, "probabilities"):
            assert step.model.probabilities(X).sum(axis=1) == pytest.approx(1)


def check_explanations(steps):
    for index in samples(steps):
        explanation = present(steps, index)
        presenter, m = context(steps, index)
        assert explanation.title
        assert explanation.text.endswith(".")
        assert 0 <= explanation.line < len(presenter.pseudocode(m.algorithm))
        assert explanation.working
        assert all(line.formula for line in explanation.working if line.numbers)
        for line in explanation.working:
            assert_typesets(re.sub(r"\d+(\.\d+)?", "1", line.latex()))
        if index:
            worked = [line for line in explanation.working if line.numbers]
            assert worked, f"phase {m.after.phase} shows no numbers"
            assert any(is_in_step(line.value, m) for line in worked), (
                f"no result shown in phase {m.after.phase} is part of the next state"
            )


def is_in_step(value, m):
    held = numbers_in([m.after, m.model, m.metrics])
    return all(np.isclose(held, v, rtol=1e-9, atol=1e-300).any() for v in np.ravel(value))


@cache
def assert_typesets(latex):
    from latex2mathml.converter import convert

    assert "\\" not in convert(latex), f"unknown command in {latex}"
    picture = typeset(latex)
    assert picture.width > 10
    assert picture.height <= TALLEST, f"{picture.height:.0f} pixels high: {latex}"


@every_case
def test_every_phase_is_explained_with_numbers_that_give_the_next_state(case):
    check_explanations(run(case))


@every_algorithm
def test_a_whole_run_is_explained_to_its_end(id):
    steps = whole_run(id)
    check_explanations(steps)
    curves = presenter_for(steps[0].algorithm).curves(steps[0].algorithm)
    assert curves[0].metric in steps[-1].metrics


@every_case
def test_goes_on_from_a_step_after_the_points_change(case):
    algorithm, X, y, validation = setting(case)
    for index in samples(run(case))[-3:]:
        changed = (X[3:] * 1.05, None if y is None else y[3:])
        steps = list(algorithm.steps(*changed, init=run(case)[index], validation=validation))
        assert steps[-1].status in FINAL
        for shown in {0, min(1, len(steps) - 1)}:
            present(steps, shown)


@every_algorithm
def test_starts_from_a_model_or_from_typed_values(id):
    algorithm, final = algorithms.create(id), whole_run(id)[-1]
    X, y = preset_data(algorithm.task, algorithm.preset)
    assert next(algorithm.steps(X, y, init=final.model)).index == 0
    if algorithm.starts_from and "machines" not in final.model.fields():
        typed = {name: final.model.fields()[name] for name in algorithm.starts_from}
        for init in (final.model, typed):
            start = next(algorithm.steps(X, y, init=init)).model.fields()
            kept = numbers_in({name: start[name] for name in typed})
            assert kept == pytest.approx(numbers_in(typed), rel=1e-6, abs=1e-9)
        for wrong in ([[1, 2, 3]] * 7, "text", float("nan")):
            with pytest.raises(InputError):
                algorithm.steps(X, y, init=typed | {algorithm.starts_from[0]: wrong})


DRAGGABLE = [id for id, a in ALGORITHMS.items() if type(presenter_for(a())).drag != Presenter.drag]


@pytest.mark.parametrize("id", DRAGGABLE)
def test_every_handle_moves_the_model(id):
    steps = whole_run(id)
    presenter, m = context(steps, -1)
    X, y = preset_data(m.data.task, ALGORITHMS[id].preset)
    handles = {mark.key: mark.xy for mark in presenter.marks(m) if isinstance(mark, Handle)}
    assert handles
    for key, xy in handles.items():
        init = presenter.drag(
            Drag(m.algorithm, m.model, handles | {key: xy + np.array([0.3, 0.2])}, key, m.view)
        )
        dragged = list(algorithms.create(id, max_steps=1).steps(X, y, init=init))
        assert not same(dragged[0].model, m.model)
        present(dragged, 0)


GRID = np.array([[0, 0], [1, 0], [0, 1], [1, 1.5], [3, 3], [4, 3], [3, 4.5], [4, 4]], dtype=float)
DEGENERATE = {
    "one point": GRID[:1],
    "two points": GRID[[0, -1]],
    "all in one place": np.ones((8, 2)),
    "all at the origin": np.zeros((8, 2)),
    "on a line": GRID[:, [0, 0]],
    "constant column": GRID * [0, 1],
    "duplicates with other labels": GRID[[0, 1, 2, 3, 0, 1, 2, 3]],
    "huge": GRID * 1e90,
    "large": GRID * 1e6,
    "tiny": GRID * 1e-90,
    "far from the origin": GRID + 1.7e9,
    "unequal scales": GRID * [1e-6, 1e6],
}


@every_algorithm
@pytest.mark.parametrize("name", DEGENERATE)
@pytest.mark.thorough
def test_degenerate_data_gives_a_result_or_a_clear_refusal(id, name):
    algorithm, xy = algorithms.create(id, max_steps=60), DEGENERATE[name]
    labels = np.arange(len(xy)) >= len(xy) / 2
    X, y = {
        "classify": (xy, labels.astype(int)),
        "regress": (xy[:, :1], xy[:, 1]),
        "cluster": (xy, None),
    }[algorithm.task]
    try:
        steps = algorithm.steps(X, y)
    except InputError as error:
        assert str(error).count(".") >= 2, "name the cause and the remedy"
        return
    steps = list(steps)
    assert steps[-1].status in FINAL
    for index in samples(steps):
        assert_fit_to_show([steps[index].model, steps[index].model.decision(X)])
        present(steps, index, extreme=True)


@every_algorithm
@pytest.mark.parametrize("columns", [1, 5])
def test_takes_any_number_of_columns(id, columns):
    algorithm = algorithms.create(id, max_steps=30)
    X = np.random.default_rng(0).normal(size=(24, columns))
    y = {"classify": np.arange(24) % 2, "regress": X.sum(axis=1), "cluster": None}[algorithm.task]
    model = last(algorithm.steps(X, y)).model
    assert model.predict(X).shape == (24,)
    assert model.predict(np.empty((0, columns))).shape == (0,)
    with pytest.raises(InputError, match="columns"):
        model.predict(np.zeros((2, columns + 1)))


@every_algorithm
@pytest.mark.parametrize("X", [[], [[1, np.nan], [2, 3]], [[1, 2], [3]], [["a", "b"], ["c", "d"]]])
def test_unusable_points_are_refused(id, X):
    with pytest.raises(InputError):
        algorithms.create(id).fit(X, [0, 1][: len(X)])
