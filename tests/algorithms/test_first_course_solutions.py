"""Small exercises, whose solutions must show the numbers that paper gives."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import create
from algorithms.core import answers
from algorithms.core.plain_text import plain
from algorithms.core.solution import exact_step
from algorithms.core.tables import Table
from tests.support.runs import context

LINE = [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
EXERCISES = {
    "knn-regression": ({"k": 3}, [0, 1, 2, 5], [1, 3, 3, 8], ["= 7/3", "14/3"]),
    "tree": (
        {"criterion": "gini"},
        [1, 2, 3, 4, 5, 6, 7],
        list("aababbb"),
        ["= 24/49", "= 27/98", "a if x ≤ 2.5; b if"],
    ),
    "tree-regression": ({"max_depth": 1}, [1, 2, 3, 5], [1, 3, 3, 9], ["8/9", "= 25/3"]),
    "forest": ({"trees": 3}, [1, 2, 3, 5, 6, 7, 9], list("aaabbbb"), ["/7"]),
    "adaboost": (
        {"rounds": 3},
        range(10),
        LINE,
        ["1/14", "= 3/14", "= 2/11", "everywhere", "sgn(x − 8.5)"],
    ),
    "lasso": (
        {"penalty": 1},
        [[1, 0], [0, 1], [-1, -1], [0, 0]],
        [4, 3, -6, -1],
        ["y(x) = (10/3) x₁ + (7/3) x₂"],
    ),
    "gp-regression": ({"kernel": "linear", "noise": 1}, [1, 2], [1, 3], ["y(x) = (7/6) x"]),
    "pca": ({}, [[0, 0], [1, 1], [3, 1]], None, ["14/9", "4/9", "2/9"]),
    "dbscan": (
        {"radius": 1, "min_points": 3},
        [0, 1, 2, 5, 7, 8, 9],
        None,
        ["The clusters are {1, 2, 3}, {5, 6, 7}", "The noise is {4}", "1/7"],
    ),
    "hierarchical": ({"k": 2}, [0, 1, 3, 8], None, ["5/2", "20/3", "{1, 2, 3}, {4}"]),
}


@pytest.mark.parametrize("id", EXERCISES)
def test_the_solution_has_the_numbers_that_paper_gives(id):
    parameters, X, y, wanted = EXERCISES[id]
    steps, known, blocks = list(create(id, **parameters).steps(np.array(X), y)), {}, []
    for step in steps:
        presenter, ctx = context(steps, step.index, resolution=4)
        before, known = known, exact_step(presenter.solution, ctx, known)
        ctx = replace(ctx, exact=known)
        with answers.on_paper(before, known):
            blocks += [*presenter.solution.full_working(ctx), *presenter.explain(ctx).working]
            if step is steps[-1]:
                blocks += presenter.solution.tables(ctx)
                for text, lines in answers.result(ctx, presenter.solution):
                    blocks += [text, *lines]
    text = "\n".join(str(b) if isinstance(b, Table | str) else plain(b.latex()) for b in blocks)
    assert [part for part in wanted if part not in text] == [], text


def test_a_point_on_the_principal_line_loses_exactly_nothing():
    steps = list(create("pca").steps([[0, 0], [2, 1], [1, 2], [5, 5]]))
    presenter, ctx = context(steps, steps[-1].index, resolution=4)
    lost = next(column for column in presenter.columns(ctx) if column.title == "lost")
    assert lost.values == pytest.approx([0, 0.5, 0.5, 0], rel=1e-8, abs=0)
