import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import xlogy
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge

from algorithms import InputError, RBFNetwork
from algorithms.core.marks import Path
from tests.support.runs import context, last, preset_data, same

X, t = preset_data("regress", "sine")
PHI = {
    "gaussian": lambda a: np.exp(-(a**2)),
    "inverse-multiquadric": lambda a: 1 / np.hypot(1, a),
    "multiquadric": lambda a: np.hypot(1, a),
    "thin-plate": lambda a: xlogy(a**2, a),
}


@pytest.mark.parametrize("basis", PHI)
@pytest.mark.parametrize("penalty", [0, 0.3])
def test_centres_and_weights_agree_with_scikit_learn(basis, penalty):
    steps = list(RBFNetwork(basis=basis, sigma=0.7, penalty=penalty).steps(X, t))
    seeds, model = steps[5].model.centres, steps[-1].model
    assert model.centres == pytest.approx(KMeans(6, init=seeds, tol=0).fit(X).cluster_centers_)
    design = PHI[basis](cdist(X, model.centres) / 0.7)
    expected = Ridge(penalty, solver="svd").fit(design, t)
    assert [*model.w, model.b] == pytest.approx([*expected.coef_, expected.intercept_])
    assert model.predict(X) == pytest.approx(expected.predict(design))


def test_the_design_matrix_fills_after_the_centres_settle_and_before_the_weights():
    steps = list(RBFNetwork().steps(X, t))
    assert [step.phase for step in steps[-12:]] == ["assign", *["design"] * 10, "solve"]
    assert [n for step in steps[-11:] for n in step.touched] == list(range(40))
    presenter, m = context(steps, -9)
    assert presenter.insides(m)["Design matrix"]().filled_rows == 12


def test_the_bumps_drawn_add_up_to_the_curve():
    presenter, m = context(list(RBFNetwork().steps(X, t)), -1)
    *bumps, curve = (mark.xy[:, 1] for mark in presenter.marks(m) if isinstance(mark, Path))
    assert m.model.b + sum(bump - m.model.b for bump in bumps) == pytest.approx(curve)


def test_a_centre_on_every_point_interpolates_with_a_note():
    step = last(RBFNetwork(centres=4).steps([0, 1, 3, 4], [2, -1, 5, 0]))
    assert step.model.predict([0, 1, 3, 4]) == pytest.approx([2, -1, 5, 0], abs=1e-12)
    assert "5 unknowns and 4 points" in step.notes[0]


def test_too_few_distinct_inputs_are_counted():
    with pytest.raises(InputError, match="only 2 distinct inputs"):
        RBFNetwork(centres=3).steps([0, 0, 0, 4, 4, 4], range(6))


def test_bumps_far_too_narrow_are_pointed_out():
    assert "Raise σ" in last(RBFNetwork(standardize=False).steps(1000 * X, t)).notes[-1]


def test_the_origin_matters_only_through_the_rounding_of_the_centres():
    near = np.round(X * 64) / 64
    far = RBFNetwork().fit(near + 1.7e9, t).predict(near + 1.7e9)
    assert far == pytest.approx(RBFNetwork().fit(near, t).predict(near), abs=1e-6)


def test_centres_placed_by_hand_stay_there_through_later_edits():
    step = last(RBFNetwork(centres=2).steps(X, t, init={"centres": [-1, 2]}))
    edited = last(RBFNetwork(centres=2, sigma=2).steps(X[5:], t[5:], init=step))
    assert edited.model.centres.tolist() == [[-1], [2]]
    assert edited.status == "converged"


def test_more_centres_carry_on_and_fewer_are_refused():
    step = last(RBFNetwork().steps(X, t))
    steps = list(RBFNetwork(centres=8).steps(X, t, init=step, choices={1: 3}))
    assert same(steps[0].model.predict(X), step.model.predict(X))
    assert steps[1].model.centres[-1] == X[3]
    assert len(steps[-1].model.w) == 8
    with pytest.raises(InputError, match="6 centres"):
        RBFNetwork(centres=4).steps(X, t, init=step)


def test_going_on_from_any_step_continues_the_same_run():
    steps = list(RBFNetwork().steps(X, t))
    for index in range(len(steps) - 1):
        resumed = list(RBFNetwork().steps(X, t, init=steps[index]))
        assert same(
            [(s.model, s.touched) for s in resumed[1:]],
            [(s.model, s.touched) for s in steps[index + 1 :]],
        )
