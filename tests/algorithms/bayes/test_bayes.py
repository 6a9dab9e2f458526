import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid

from algorithms import GaussianBayes, InputError
from tests.support.by_hand import check_working
from tests.support.runs import context, last, preset_data, same

KINDS = ["isotropic", "shared", "diagonal", "full"]
X, y = preset_data("classify", "unbalanced")
FLAT = [[0, 1], [1, 1], [2, 1], [3, 1], [0, 3], [1, 5], [2, 4], [3, 6]]


@pytest.mark.parametrize("preset", ["unbalanced", "stretched"])
def test_each_kind_agrees_with_an_oracle(preset):
    X, y = preset_data("classify", preset, 100)
    for kind, oracle in (
        ("shared", LinearDiscriminantAnalysis(solver="lsqr")),
        ("diagonal", GaussianNB(var_smoothing=0)),
    ):
        ours = GaussianBayes(covariance=kind).fit(X, y).probabilities(X)
        assert ours == pytest.approx(oracle.fit(X, y).predict_proba(X))

    groups = [X[y == name] for name in sorted(set(y))]
    joint = np.column_stack(
        [len(g) * multivariate_normal(g.mean(0), np.cov(g.T, bias=True)).pdf(X) for g in groups]
    )
    full = GaussianBayes().fit(X, y).probabilities(X)
    assert full == pytest.approx(joint / joint.sum(axis=1, keepdims=True))

    nearest = GaussianBayes(covariance="isotropic", priors="equal").fit(X, y)
    assert (nearest.predict(X) == NearestCentroid().fit(X, y).predict(X)).all()
    residuals = np.vstack([g - g.mean(0) for g in groups])
    assert nearest.covariances[0] == pytest.approx(np.mean(residuals**2) * np.eye(2))


@pytest.mark.parametrize(("kind", "errors"), [("shared", 108), ("full", 102)])
def test_ripley(public_data, kind, errors):
    train, test = (np.loadtxt(public_data / name, skiprows=1) for name in ("synth.tr", "synth.te"))
    model = GaussianBayes(covariance=kind).fit(train[:, :2], train[:, 2])
    assert len(test) == 1000
    assert np.sum(model.predict(test[:, :2]) != test[:, 2]) == errors


def test_priors_add_their_log_odds():
    even = GaussianBayes(priors="equal").fit(X, y).decision(X)
    final = last(GaussianBayes(priors="1, 3").steps(X, y))
    assert final.model.decision(X) == pytest.approx(even + np.log(3))
    assert "(0.25, 0.75)" in final.notes[0]
    with pytest.raises(InputError, match="2 classes but 3 priors"):
        GaussianBayes(priors=[1, 1, 1]).fit(X, y)


def test_a_flat_class_is_named_with_the_floor():
    steps = list(GaussianBayes().steps(FLAT, list("AAAABBBB")))
    assert [step.phase for step in steps] == ["start", "count", "means", "covariances", "rule"]
    assert steps[-1].metrics["errors"] == 0
    (note,) = steps[-1].notes
    assert "Class A" in note
    assert "covariance floor" in note


@pytest.mark.parametrize("kind", KINDS)
def test_classes_of_one_point_are_parted_halfway(kind):
    steps = list(GaussianBayes(covariance=kind).steps([[1, 1], [5, 3]], ["A", "B"]))
    places = np.array([[4, 0], [0, 8], [3, 2], [0, 0], [7, 1]])
    outputs = steps[-1].model.decision(places)
    assert outputs / outputs[-1] == pytest.approx((places @ [2, 1] - 8) / 7, abs=1e-9)
    assert outputs[-1] > 0
    assert "only one point" in steps[-1].notes[0]
    for index in range(5):
        presenter, m = context(steps, index)
        for line in presenter.explain(m).working:
            check_working(line)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (1e-60, 0), (1e60, 0)])
def test_neither_origin_nor_units_matter(kind, scale, offset):
    learner, moved = GaussianBayes(covariance=kind), X * scale + offset
    expected = learner.fit(X, y).decision(X)
    assert learner.fit(moved, y).decision(moved) == pytest.approx(expected, abs=1e-4)


def test_very_unequal_or_constant_columns_change_nothing():
    expected = GaussianBayes().fit(X, y).decision(X)
    for moved in (X * [1e-6, 1e6], np.column_stack([X, np.full(len(X), 0.1)])):
        assert GaussianBayes().fit(moved, y).decision(moved) == pytest.approx(expected)


def test_an_edit_redoes_the_stages_already_passed():
    fresh = list(GaussianBayes(priors="equal").steps(X[5:], y[5:]))
    for step in GaussianBayes().steps(X, y):
        rest = GaussianBayes(priors="equal").steps(X[5:], y[5:], init=step)
        assert same([s.model for s in rest], [s.model for s in fresh[step.index :]])


def test_typed_gaussians_classify_at_step_zero_and_give_way_to_the_estimates():
    init = {"means": [[0, 0], [2, 0]], "covariances": [np.eye(2)] * 2, "priors": [0.5, 0.5]}
    steps = list(GaussianBayes().steps(X, y, init=init))
    assert steps[0].model.decision(X) == pytest.approx(2 * X[:, 0] - 2)
    assert same(steps[-1].model, GaussianBayes().fit(X, y))
    partial = next(GaussianBayes().steps(X, y, init={"means": init["means"]})).model
    assert (partial.covariances == steps[-1].model.covariances).all()


def test_the_views_show_the_posterior():
    presenter, m = context(list(GaussianBayes(covariance="shared").steps(X, y)), -1)
    oracle = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    views = presenter.insides(m)
    mesh = views["Posterior in 3-D"]().mesh.reshape(-1, 3)
    assert mesh[:, 2] == pytest.approx(oracle.predict_proba(mesh[:, :2])[:, 1])
    s, posterior = views["Between the means"]().marks[2].xy.T
    along = oracle.means_[0] + np.outer(s, oracle.means_[1] - oracle.means_[0])
    assert posterior == pytest.approx(oracle.predict_proba(along)[:, 1])


def test_the_rule_is_worked_in_the_two_class_form():
    """Variances 1 and 4 on both axes, priors 1/3 and 2/3, at the point (1, −1)."""
    square = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    points = np.vstack([square, 2 * square + [4, 0], 2 * square + [4, 0]])
    labels = ["A"] * 4 + ["B"] * 8
    presenter, m = context(list(GaussianBayes().steps(points, labels)), -1, selected=2)
    posterior, ratio, distance = presenter.explain(m).working
    d1, d2 = 2, 10 / 4
    assert ratio.value == pytest.approx(2 * np.sqrt(1 / 16))
    assert distance.value == pytest.approx(d1)
    assert posterior.value == pytest.approx(1 / (1 + 0.5 * np.exp(-(d2 - d1) / 2)))
    assert any(getattr(mark, "labels", ()) == ("n = 3",) for mark in presenter.marks(m))

    steps = list(GaussianBayes(covariance="shared").steps(points, labels))
    presenter, m = context(steps, -1, selected=2)
    # C = 3I, so the left side is 2/3 + 2 ln 2.
    assert "d₁² − 2 ln(P₁/P₂) = 2.05 is below d₂² = 3.33" in presenter.explain(m).text


def test_the_posterior_is_flat_while_only_the_priors_are_known():
    presenter, m = context(list(GaussianBayes().steps(X, y)), 1)
    surface = presenter.insides(m)["Posterior in 3-D"]()
    assert len({*surface.mesh[..., 2].ravel(), *surface.points[:, 2]}) == 1
