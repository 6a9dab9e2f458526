"""What every algorithm's worked solution promises."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import algorithms
from algorithms.core import answers
from algorithms.core.explanation import Part, Working
from algorithms.core.solution import exact_step
from algorithms.core.tables import Table
from algorithms.registry import ALGORITHMS
from tests.algorithms.test_contract import assert_fit_to_show, samples, variants
from tests.support.by_hand import by_hand, check_working
from tests.support.equations import evaluated
from tests.support.runs import context
from tests.support.tiers import thorough

X = np.array([[0, 1], [1, 3], [2, 0], [3, 2], [4, 5], [5, 3], [6, 6], [7, 4], [2, 5]], dtype=float)
ANSWERS = {"classify": list("AAAABBBBB"), "regress": [1, 0, 2, 4, 3, 7, 5, 6, 2], "cluster": None}
SMALL = {"hidden": "2", "k": 2, "centres": 2, "epochs": 3}
# Options that change only which points are taken, or when a run stops.
ALIKE = {"selection", "seeding", "early_stopping"}
CASES = [
    (id, tuple(own.items()), classes)
    for id, algorithm in ALGORITHMS.items()
    for own, classes in [
        *((own, 2) for own in variants(algorithm) if not ALIKE & own.keys()),
        *[({}, 3)] * (algorithm.task == "classify"),
    ]
]


@cache
def run(id, own, classes):
    kind = ALGORITHMS[id]
    small = {name: value for name, value in SMALL.items() if name in kind.parameters()}
    y = list("AAABBBCCA") if classes == 3 else ANSWERS[kind.task]
    learner = algorithms.create(id, **{"standardize": False, "max_steps": 60, **small, **dict(own)})
    steps, contexts, known = list(learner.steps(X, y)), [], {}
    for step in steps:
        presenter, ctx = context(steps, step.index, resolution=4)
        ctx = replace(ctx, scaling=step.training.scaling)
        before, known = known, exact_step(presenter.solution, ctx, known)
        contexts.append((replace(ctx, exact=known), before))
    return presenter.solution, steps, contexts


def name_of(case):
    return "-".join([case[0], *(f"{k}={v}" for k, v in case[1]), str(case[2])])


every_case = pytest.mark.parametrize(
    "case", [thorough(case, unless=not case[1], id=name_of(case)) for case in CASES]
)


@every_case
def test_the_equation_gives_the_predictions(case):
    solution, steps, contexts = run(*case)
    places = np.vstack([X, X[:4] + 0.37])
    for index in {0, len(steps) // 2, len(steps) - 1}:
        ctx, model = contexts[index][0], steps[index].model
        equation = solution.equation(ctx, answers.A_DOCUMENT)
        assert equation.general
        if not equation.lines:  # a model with no closed form must work out a place by itself
            own = solution.working_of(ctx, Part("place", (1.0, 2.0)))
            assert own.text and solution.equation(contexts[-1][0], answers.A_DOCUMENT).lines == ()
            continue
        with answers.on_paper(ctx.exact):
            text = answers.written_equation(ctx, solution, answers.A_DOCUMENT).text()
        names = [line.split(" = ")[0] for line in text.split("; ")]
        assert len(set(names)) == len(names)
        y = evaluated(text, places)[:, -equation.outputs :]
        if hasattr(model, "machines"):
            true = np.column_stack([machine.decision(places) for machine in model.machines])
        elif hasattr(model, "transform"):
            true = model.transform(places)
        elif ctx.data.task == "cluster" and equation.rule == "largest":
            true = model.probabilities(places)
        elif ctx.data.task == "cluster" and equation.rule == "value":
            true = np.exp(model.decision(places))
        else:
            true = model.decision(places) * (-1 if equation.rule == "smallest" else 1)
        assert y == pytest.approx(true.reshape(y.shape), abs=5e-3 * np.abs(true).max() + 1e-9), text


def check_exactly(line):
    """A line in fractions is right to the last digit."""
    if line.numbers and line.result and ("frac" in line.result or "/" in line.result):
        assert by_hand(" ".join(line.numbers)) == pytest.approx(by_hand(line.result), abs=1e-12)


@every_case
def test_every_line_of_a_solution_adds_up(case):
    solution, steps, contexts = run(*case)
    parts = [Part("point", (0,)), Part("place", (1.5, 2.0)), Part("centre", (0,))]
    parts += [Part("unit", (1, 0)), Part("weight", (0, 1, 0))]
    for index in samples(steps)[-5:]:
        ctx, before = contexts[index]
        presenter, _ = context(steps, index, resolution=4)
        with answers.on_paper(before, ctx.exact):
            blocks = [*solution.full_working(ctx), *presenter.explain(ctx).working]
            blocks.append(str(solution.iteration(ctx)))
            if index == len(steps) - 1:
                passages = [answers.working_of(ctx, solution, part) for part in parts]
                assert all(passage.text for passage in passages[:2])
                passages += answers.result(ctx, solution)
                blocks += [*solution.problem(ctx), *solution.tables(ctx)]
                blocks += [block for text, lines in passages for block in (text, *lines)]
        assert_fit_to_show([b.latex() if isinstance(b, Working) else b for b in blocks])
        for block in blocks:
            if isinstance(block, Table):
                assert {len(row) for row in block.rows} <= {len(block.headings)}
            elif isinstance(block, Working) and block.value is not None and block.name != "0":
                check_working(block)
                check_exactly(block)


@pytest.mark.parametrize(
    "id", ["perceptron", "kmeans", "linear-regression", "gaussian-bayes", "fisher", "gaussian-ml"]
)
def test_what_is_exact_on_paper_stays_exact_to_the_end(id):
    contexts = run(id, (), 2)[2]
    assert set(ALGORITHMS[id].starts_from) <= contexts[-1][0].exact.keys()


@pytest.mark.parametrize("id", ["svc", "nu-svc", "svr", "nu-svr", "one-class"])
@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_a_small_machine_ends_on_its_exact_optimum(id, kernel):
    machine = algorithms.create(id, kernel=kernel, degree=2, standardize=False)
    steps = list(machine.steps(X, ANSWERS[machine.task]))
    presenter, ctx = context(steps, steps[-1].index, resolution=4)
    exact, problem = exact_step(presenter.solution, ctx, {}), ctx.algorithm.problem(ctx.data)
    a, E = exact["all a"], exact["E"]
    assert all(isinstance(value, Fraction) for value in a)
    assert ctx.after.a == pytest.approx(a.astype(float), abs=1e-11)
    inside = (a > 0) & (ctx.after.a < problem.bound)
    assert all(len(set(E[member & inside])) <= 1 for member in problem.members)
