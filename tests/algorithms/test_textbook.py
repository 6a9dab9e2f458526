"""The textbook's files are short and plain, and are the code that runs."""

import ast
import pickle
import sys
from inspect import getmodule, isfunction
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

import algorithms
from algorithms import textbook
from algorithms.core.step import Step
from algorithms.textbook import backprop, em, kmeans, perceptron, smo
from tests.algorithms.svm.oracle import multipliers
from tests.algorithms.test_contract import CASES, run, samples
from tests.support.runs import context, numbers_in, preset_data

FILES = sorted(Path(textbook.__file__).parent.glob("[a-z]*.py"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_file_is_short_and_needs_only_numpy_and_other_textbook_files(path):
    source = path.read_text("utf-8")
    assert len(source.splitlines()) <= 150
    nodes = list(ast.walk(ast.parse(source)))
    imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported += [node.names[0].name for node in nodes if isinstance(node, ast.Import)]
    for module in imported:
        standard = module.partition(".")[0] in sys.stdlib_module_names
        assert standard or module.startswith(("numpy", "scipy", "algorithms.textbook"))
    assert all(ast.get_docstring(node) for node in nodes if isinstance(node, ast.FunctionDef))


def functions_run_by(work):
    ran = set()
    sys.setprofile(lambda frame, event, _: ran.add(frame.f_code))
    try:
        work()
    finally:
        sys.setprofile(None)
    return ran


@pytest.mark.parametrize("case", CASES)
def test_the_code_shown_for_a_step_is_code_that_the_step_ran(case):
    steps = run(case)
    for index in samples(steps):
        presenter, m = context(steps, index)
        code = presenter.code(m)
        assert getmodule(code[0]).__name__.startswith("algorithms.textbook.")
        if index:
            cold = pickle.loads(pickle.dumps(steps[index - 1]))  # so that no cache hides a call

            def step(cold=cold):
                return Step(cold.algorithm, cold.data, cold.algorithm.next(cold.data, cold.state))

            ran = functions_run_by(lambda step=step: step().metrics)
            assert all(map(isfunction, code))
            assert [each.__name__ for each in code if each.__code__ not in ran] == []


def test_the_perceptrons_loop_takes_the_learners_steps():
    X, labels = preset_data("classify", "separable")
    steps = list(algorithms.Perceptron(order="cyclic", rate=0.5).steps(X, labels))[1:]
    plain = list(perceptron.train(X, steps[0].data.t, 0.5))
    assert numbers_in(plain) == pytest.approx(numbers_in([(s.model.w, s.model.b) for s in steps]))


def test_the_kmeans_loop_takes_the_learners_steps_and_ends_where_scikit_learn_does():
    X, _ = preset_data("cluster", "moons")
    steps = algorithms.KMeans(k=4).steps(X, init={"centres": X[:4]})
    plain = list(kmeans.train(X, X[:4]))
    moves = [step.model.centres for step in steps if step.phase == "update"]
    assert len(moves) > 2 and np.array(plain) == pytest.approx(np.array(moves))
    assert plain[-1] == pytest.approx(KMeans(4, init=X[:4], tol=0).fit(X).cluster_centers_)


def test_the_em_loop_takes_the_learners_steps():
    X, _ = preset_data("cluster", "stretched")
    first, *steps = algorithms.GaussianMixture().steps(X)
    plain = list(em.train(X, **first.model.fields()))
    rounds = [step.model.fields() for step in steps if step.phase == "M"]
    assert len(rounds) > 2 and numbers_in(plain) == pytest.approx(numbers_in(rounds))


def test_the_backpropagation_loop_takes_the_learners_steps():
    X, t = preset_data("regress", "sine")
    learner = algorithms.MLPRegression(optimizer="sgd", batch=len(X), rate=0.1, epochs=20)
    first, *steps = learner.steps(X, t)
    plain = list(backprop.train(X, t[:, None], first.model.weights, first.model.biases, 0.1, 20))
    epochs = [(step.model.weights, step.model.biases) for step in steps]
    assert numbers_in(plain) == pytest.approx(numbers_in(epochs))


@pytest.mark.parametrize("C", [0.1, 1, 20])
def test_the_smo_loop_takes_the_learners_steps_and_ends_where_scikit_learn_does(C):
    X, labels = preset_data("classify", "moons")
    first, *steps = islice(algorithms.SVC(C=C, selection="most-violating").steps(X, labels), 13)
    t, cache = first.data.t, first.algorithm.problem(first.data).kernel_cache
    # The cache's rows round in their own way, and a last digit decides between equal errors.
    K = np.array([cache.row(n).copy() for n in range(len(X))])
    assert pytest.approx(rbf_kernel(X, gamma=0.5), abs=1e-13) == K
    plain = list(smo.train(K, t, C, tol=1e-8))
    for step, (a, b) in zip(steps, plain, strict=False):
        assert [*multipliers(step.model, len(X)), step.model.b] == pytest.approx([*a, b])
    a, b = plain[-1]
    expected = SVC(C=C, gamma=0.5, tol=1e-9).fit(X, t).decision_function(X)
    assert K @ (a * t) + b == pytest.approx(expected, abs=1e-4)
