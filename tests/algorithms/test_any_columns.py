"""Every algorithm, presented at 1, 2, 3 and 64 columns."""

import re
from functools import cache

import numpy as np
import pytest

import algorithms
from algorithms.core.marks import Contour, Ellipse, Handle
from algorithms.core.presenter import Drag, Presenter
from algorithms.core.solids import ellipsoid, level_surface
from algorithms.registry import ALGORITHMS, presenter_for
from mlgui.engine.typeset import typeset
from tests.algorithms.test_contract import assert_fit_to_show, present, samples
from tests.support.runs import context, numbers_in
from tests.support.tiers import thorough

COLUMNS = pytest.mark.parametrize("p", [thorough(1), thorough(2), thorough(3), 64])
SMALL = {"mlp": {"epochs": 2, "detail": "layer"}, "mlp-regression": {"epochs": 2}}
OTHER_WAYS = [
    ("linear-regression", {"solver": "sgd", "rate": 0.001}),
    ("linear-regression", {"solver": "gd", "rate": 0.001}),
    ("logistic", {"solver": "sgd"}),
    ("svc", {"kernel": "linear"}),
    ("svc", {"kernel": "poly"}),
    ("gmm", {"hard": True}),
    *(
        (id, {"covariance": kind})
        for id in ("gmm", "gaussian-bayes")
        for kind in ("isotropic", "shared", "diagonal")
    ),
]
CASES = [(id, SMALL.get(id, {})) for id in ALGORITHMS] + OTHER_WAYS


@cache
def run(id, p, classes=2, **parameters):
    rng = np.random.default_rng(p)
    labels = np.arange(90) % classes
    X = np.round(rng.standard_normal((90, p)) + 1.5 * labels[:, None] / np.sqrt(p), 2)
    X[:, 3::20] = 0  # as some pixels are
    t = np.round(np.sin(X[:, 0]) + 0.5 * X[:, -1] + 0.1 * rng.standard_normal(90), 2)
    y = {"classify": labels, "regress": t, "cluster": None}[ALGORITHMS[id].task]
    algorithm = algorithms.create(id, max_steps=30, standardize=False, **parameters)
    return list(algorithm.steps(X, y))


@cache
def typesets(latex):
    return typeset(latex).height <= 100


def check(steps):
    for index in samples(steps):
        explanation = present(steps, index)
        assert explanation.text.endswith(".") and len(explanation.text) < 420
        for line in explanation.working:
            assert typesets(re.sub(r"\d+(\.\d+)?", "1", line.latex())), line.latex()
        assert not index or any(line.numbers for line in explanation.working)
        presenter, ctx = context(steps, index)
        assert all(row.values.shape[1] == ctx.data.p for row in presenter.pictures(ctx))
        if ctx.view.is_line:
            curves = [list(make()) for make in presenter.above_line(ctx).values()]
            assert curves and all(curves)
            assert_fit_to_show(curves)


@COLUMNS
@pytest.mark.parametrize(("id", "parameters"), CASES, ids=str)
def test_is_explained_and_drawn(id, parameters, p):
    check(run(id, p, **parameters))


@pytest.mark.parametrize("p", [thorough(1), 3, thorough(64)])
@pytest.mark.parametrize("id", [id for id, a in ALGORITHMS.items() if a.task == "classify"])
def test_with_three_classes(id, p):
    check(run(id, p, 3, **SMALL.get(id, {})))


@pytest.mark.parametrize("id", [id for id, a in ALGORITHMS.items() if a.task == "regress"])
def test_a_curve_through_many_inputs_is_the_model_along_that_line(id):
    steps = run(id, 3, **SMALL.get(id, {}))
    presenter, ctx = context(steps, -1, axes=(1, 3))
    x, y = next(mark for mark in presenter.marks(ctx) if mark.key == "curve").xy.T
    X = np.tile(ctx.data.X.mean(axis=0), (len(x), 1))
    X[:, 1] = x
    assert y == pytest.approx(ctx.model.predict(X))


@pytest.mark.parametrize("axes", [(0, 5), ("pc1", "pc2"), ("fisher1", "pc1")])
@pytest.mark.parametrize("id", ["svc", "rvm", "perceptron", "logistic", "mlp"])
def test_the_boundary_is_the_whole_model_on_the_slice(id, axes):
    presenter, ctx = context(run(id, 64, **SMALL.get(id, {})), -1, axes=axes)
    view = ctx.view
    corners = np.array([[x, y] for y in view.ys[[0, -1]] for x in view.xs[[0, -1]]])
    assert view.project(view.lift(corners)) == pytest.approx(corners)
    wanted = ctx.model.decision(view.lift(corners))
    assert view.grid(ctx.model)[np.ix_([0, -1], [0, -1])].ravel() == pytest.approx(wanted)
    for mark in presenter.marks(ctx):
        if isinstance(mark, Contour) and mark.legend == "boundary":
            assert mark.values[np.ix_([0, -1], [0, -1])].ravel() == pytest.approx(wanted)


def test_an_ellipse_is_that_of_the_projected_points():
    presenter, ctx = context(run("gaussian-ml", 3), -1, axes=("pc1", 2))
    drawn = next(m for m in presenter.marks(ctx) if isinstance(m, Ellipse) and m.key == "ellipse")
    seen = ctx.view.project(ctx.data.X[: ctx.after.seen])
    assert drawn.centre == pytest.approx(seen.mean(axis=0))
    assert drawn.axes @ drawn.axes.T == pytest.approx(np.cov(seen.T, bias=True))


DRAGGABLE = [id for id, a in ALGORITHMS.items() if type(presenter_for(a())).drag != Presenter.drag]


@pytest.mark.parametrize("p", [1, 3, 64])
@pytest.mark.parametrize("id", DRAGGABLE)
def test_a_handle_goes_where_it_is_dragged(id, p):
    steps = run(id, p)
    presenter, ctx = context(steps, -1)
    handles = {m.key: m.xy for m in presenter.marks(ctx) if isinstance(m, Handle)}
    y = {"classify": ctx.data.labels, "regress": ctx.data.t, "cluster": None}[ctx.data.task]
    for key, xy in handles.items():
        to = xy + np.array([0.3, 0.2 * (p > 1)])
        init = presenter.drag(Drag(ctx.algorithm, ctx.model, handles | {key: to}, key, ctx.view))
        model = next(ctx.algorithm.steps(ctx.data.X, y, init=init)).model
        assert not np.array_equal(numbers_in(model), numbers_in(ctx.model))
        if key.startswith(("line", "threshold")):
            assert model.decision(ctx.view.lift(to[None])) == pytest.approx(0, abs=1e-9)
        elif key.startswith("mean of") and "means" in init:
            assert ctx.view.project(model.means[int(key[-1])]) == pytest.approx(to)
        elif key.startswith("axis") and "means" in init:
            k = int(key[-1])
            arm, C = to - ctx.view.project(model.means[k]), model.covariances[k]
            seen = ctx.view.matrix @ C @ ctx.view.matrix.T
            assert arm @ np.linalg.pinv(seen) @ arm == pytest.approx(4, rel=1e-3)


def test_solids():
    grid = np.stack(np.meshgrid(*[np.linspace(-2, 2, 9)] * 3, indexing="ij"), axis=-1)
    w = np.array([1.0, -2.0, 0.5])
    plane = level_surface(grid, grid @ w + 0.3)
    assert len(plane) > 64 and plane @ w + 0.3 == pytest.approx(0, abs=1e-12)
    assert len(level_surface(grid, grid[..., 0] + 9)) == 0
    C = np.array([[2, 0.5, 0], [0.5, 1, 0.2], [0, 0.2, 3]])
    arms = ellipsoid(w, C).reshape(-1, 3) - w
    assert np.sum(arms @ np.linalg.inv(C) * arms, axis=1) == pytest.approx(1)
