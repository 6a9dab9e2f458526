import numpy as np
import pytest
from scipy.linalg import eigh
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from algorithms import Fisher, InputError, create
from algorithms.core.marks import Handle
from algorithms.core.presenter import Drag
from tests.support.runs import context, last, preset_data, same

X, y = preset_data("classify", "unbalanced")


def criterion(X, y, w):
    first, second = (X[y == name] @ w for name in sorted(set(y)))
    return (first.mean() - second.mean()) ** 2 / (first.var() + second.var())


def test_the_direction_solves_the_eigenproblem():
    rng = np.random.default_rng(0)
    labels = np.arange(60) % 3 == 0
    points = rng.normal(size=(60, 4)) @ rng.normal(size=(4, 4)) + labels[:, None]
    first, second = points[~labels], points[labels]
    gap = second.mean(0) - first.mean(0)
    within = np.cov(first.T, bias=True) + np.cov(second.T, bias=True)
    final = last(Fisher().steps(points, labels))
    assert within @ final.model.w == pytest.approx(gap)
    assert final.metrics["criterion"] == pytest.approx(eigh(np.outer(gap, gap), within)[0][-1])


@pytest.mark.parametrize("init", [None, {"w": [1, -0.3]}])
def test_the_threshold_is_the_bayes_rule_on_the_line(init):
    steps = list(Fisher().steps(X, y, init=init))
    model = steps[-1 if init is None else 0].model
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit((X @ model.w)[:, None], y)
    assert model.b == pytest.approx(oracle.intercept_[0] / oracle.coef_[0, 0])
    assert model.decision(X) == pytest.approx(X @ model.w + model.b)


def test_classes_of_one_point_are_parted_halfway():
    final = last(Fisher().steps([[1, 1], [5, 3]], ["A", "B"]))
    w, b = final.model.w, final.model.b
    assert w[1] > 0
    assert np.append(w, b) / w[1] == pytest.approx([2, 1, -8])
    assert "only one point" in final.notes[0]


def test_equal_means_leave_the_larger_class():
    points = [[-1, -1], [1, 1], [-1, 1], [1, -1], [0, 0]]
    final = last(Fisher().steps(points, list("AABBB")))
    assert final.model.predict(points).tolist() == ["B"] * 5
    assert "same mean" in final.notes[0]


@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (1e-60, 0), ([1e-6, 1e6], 0)])
def test_neither_origin_nor_units_matter(scale, offset):
    moved = X * scale + offset
    expected = Fisher().fit(X, y).decision(X)
    assert Fisher().fit(moved, y).decision(moved) == pytest.approx(expected, abs=1e-5)


def test_the_criterion_follows_a_drag_all_the_way_round():
    steps = list(Fisher().steps(X, y))
    presenter, m = context(steps, -1)
    handles = {mark.key: mark.xy for mark in presenter.marks(m) if isinstance(mark, Handle)}
    for angle in np.arange(0, 6.2, 0.7):
        arm = np.array([np.cos(angle), np.sin(angle)])
        init = presenter.drag(
            Drag(Fisher(), m.model, handles | {"head": m.model.centre + arm}, "head", m.view)
        )
        start = next(Fisher().steps(X, y, init=init))
        assert start.metrics["criterion"] == pytest.approx(criterion(X, y, arm))
        assert start.metrics["criterion"] < m.metrics["criterion"]
        assert start.model.decision(X)[y == "B"].mean() > start.model.decision(X)[y == "A"].mean()


def test_the_views_count_every_point_and_plot_the_true_criterion():
    presenter, m = context(list(Fisher().steps(X, y)), -1)
    views = presenter.insides(m)
    bars = views["Projected histograms"]().marks[:2]
    assert [mark.heights.sum() for mark in bars] == [np.sum(y == "A"), np.sum(y == "B")]
    for degrees, J in views["J by angle"]().marks[0].xy[::20]:
        angle = np.radians(degrees)
        assert pytest.approx(criterion(X, y, [np.cos(angle), np.sin(angle)])) == J


def test_a_zero_direction_is_refused():
    with pytest.raises(InputError, match="no direction"):
        Fisher().steps(X, y, init={"w": [0, 0]})


def test_an_edit_redoes_the_stages_already_passed():
    fresh = list(Fisher().steps(X[5:], y[5:]))
    for step in Fisher().steps(X, y):
        rest = Fisher().steps(X[5:], y[5:], init=step)
        assert same([s.model for s in rest], [s.model for s in fresh[step.index :]])


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_three_classes(scheme):
    final = last(Fisher(multiclass=scheme).steps(*preset_data("classify", "blobs")))
    assert len(final.model.machines) == 3
    assert final.metrics["accuracy"] > 0.95


@pytest.mark.parametrize("id", ["fisher", "gaussian-bayes"])
def test_a_column_that_follows_from_others_is_blamed_once_and_not_too_few_points(id):
    chance, labels = np.random.default_rng(0), np.arange(400) % 4
    X = chance.normal(size=(400, 3)) + labels[:, None]
    (note,) = last(create(id).steps(np.c_[X, X[:, 0] - 2 * X[:, 1]], labels)).notes
    assert "follow from the others" in note and "more points" not in note
    assert not last(create(id).steps(X, labels)).notes
