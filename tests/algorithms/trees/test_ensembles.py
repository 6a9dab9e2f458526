"""Forests and AdaBoost, against scikit-learn, the textbook loop and a published example."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from algorithms import InputError, create
from algorithms.learners.adaboost import stumps_of
from algorithms.textbook import adaboost
from tests.support.runs import last

X, Y = make_classification(600, 6, n_informative=4, flip_y=0.05, random_state=0)
X = X.astype(np.float32).astype(float)  # as scikit-learn holds them


def test_bagged_trees_are_scikit_learns_on_the_same_samples_and_so_is_the_out_of_bag_vote():
    # Leaves of some size, since scikit-learn breaks a tie between two columns at random.
    end = last(
        create("forest", trees=7, features=6, max_depth=2, min_leaf=20).steps(X[:300], Y[:300])
    )
    votes, unseen, gains = np.zeros((600, 2)), np.zeros((300, 2)), np.zeros(6)
    for m in range(7):
        rows = end.algorithm.sample(end.data, end.state, m)
        tree = DecisionTreeClassifier(
            criterion="entropy", max_depth=2, min_samples_leaf=20, random_state=0
        )
        tree.fit(X[rows], Y[rows])
        own = np.eye(2)[tree.predict(X)]
        votes += own
        unseen += own[:300] * ~np.isin(np.arange(300), rows)[:, None]
        gains += tree.tree_.compute_feature_importances(normalize=False)
    assert end.model.probabilities(X) == pytest.approx(votes / 7)
    judged = unseen.any(axis=1)
    assert end.metrics["oob_error"] == np.mean(unseen.argmax(axis=1)[judged] != Y[:300][judged])
    assert end.model.importances == pytest.approx(gains / gains.sum())


def test_a_random_forest_does_as_well_as_scikit_learns():
    end = last(create("forest").steps(X[:300], Y[:300], validation=(X[300:], Y[300:])))
    oracle = RandomForestClassifier(40, criterion="entropy", oob_score=True, random_state=0)
    oracle.fit(X[:300], Y[:300])
    assert end.metrics["validation_accuracy"] == pytest.approx(
        oracle.score(X[300:], Y[300:]), abs=0.03
    )
    assert end.metrics["oob_error"] == pytest.approx(1 - oracle.oob_score_, abs=0.04)
    assert len({tree.features[0] for tree in end.model.trees}) > 3


def test_a_chosen_point_stays_out_of_the_bag_and_no_other_run_of_the_same_points_changes():
    x, t = np.arange(7.0), np.array(list("aaabaaa"))  # only a tree that drew row 3 can call it b
    forest = create("forest", trees=3)
    steered = list(forest.steps(x, t, choices={1: 3, 3: 3, 5: 3}))
    end, data = steered[-1], steered[-1].data
    assert all(3 not in forest.sample(data, end.state, m) for m in range(3))
    assert [tree.sizes[0] for tree in end.model.trees] == [7, 7, 7]
    assert end.algorithm.votes(data, end.state)[:, 3].tolist() == [[3, 0], [3, 0]]

    own, fresh = last(end.algorithm.run(data, steered[0].state, {})), last(forest.steps(x, t))
    votes = end.algorithm.votes(data, own)
    assert votes[0, 3, 1] > 0
    assert votes.tolist() == fresh.algorithm.votes(fresh.data, fresh.state).tolist()

    edited = last(forest.steps(x[1:], t[1:], init=end, ids=np.arange(1, 7)))
    assert edited.model.probabilities([3.0]).tolist() == [[1, 0]]


def test_a_split_whose_drawn_columns_are_constant_uses_another():
    padded = np.column_stack([np.zeros((60, 8)), np.arange(60)])
    model = create("forest", trees=5, features=1).fit(padded, np.arange(60) >= 30)
    assert model.importances.tolist() == [0] * 8 + [1]


def test_a_forest_too_large_to_hold_names_its_limit():
    with pytest.raises(InputError, match="at most 1,000 trees"):
        create("forest", trees=2000).fit(np.arange(5000), np.arange(5000) % 2)


def test_boosting_by_gini_is_scikit_learns():
    model = create("adaboost", rounds=25, criterion="gini").fit(X[:300], Y[:300])
    oracle = AdaBoostClassifier(n_estimators=25, random_state=0).fit(X[:300], Y[:300])
    assert model.alphas == pytest.approx(oracle.estimator_weights_ / 2)
    assert model.predict(X).tolist() == oracle.predict(X).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_boosting_takes_the_textbook_loops_stumps_even_among_ties(seed):
    rng = np.random.default_rng(seed)
    points, t = rng.integers(5, size=(24, 3)) * [0, 1, 1.0], rng.choice([-1, 1], 24)
    model, plain = create("adaboost", rounds=8).fit(points, t), list(adaboost.train(points, t, 8))
    assert model.alphas == pytest.approx([alpha for _, alpha in plain])
    for ours, (theirs, _) in zip(stumps_of(model), plain, strict=True):
        assert np.array_equal(adaboost.answers(points, ours), adaboost.answers(points, theirs))


def test_ten_points_on_a_line_by_hand():
    t = [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
    steps = list(create("adaboost", rounds=3).steps(np.arange(10), t))
    assert steps[-1].model.thresholds.tolist() == [2.5, 8.5, 5.5]
    assert steps[-1].state.errors == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert steps[2].state.weights == pytest.approx([1 / 14] * 6 + [1 / 6] * 3 + [1 / 14])
    assert steps[-1].metrics["errors"] == 0


def test_a_class_between_two_parts_of_another_needs_a_constant_stump():
    assert create("adaboost").fit([1, 2, 3], list("aba")).predict([1, 2, 3]).tolist() == list("aba")


def test_a_perfect_stump_and_a_useless_one_each_end_the_run_and_say_why():
    perfect = last(create("adaboost").steps([1, 2, 3, 4], list("aabb")))
    assert (perfect.index, perfect.metrics["errors"]) == (1, 0)
    assert "no mistake" in perfect.message and np.isfinite(perfect.model.alphas).all()
    useless = last(create("adaboost").steps([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]))
    assert useless.index == 1 and "better than chance" in useless.message


def test_a_chosen_stump_survives_an_edit_and_the_others_are_found_again():
    learner = create("adaboost", rounds=3)
    end = last(learner.steps(X[:40, :1], Y[:40], choices={1: 7}))
    assert end.model.thresholds[0] == pytest.approx(
        (X[7, 0] + X[:40, 0][X[:40, 0] > X[7, 0]].min()) / 2
    )
    again = next(learner.steps(X[:80, :1], Y[:80], init=end)).model
    first = {"features": [0], "thresholds": end.model.thresholds[:1]}
    assert again.alphas == pytest.approx(learner.fit(X[:80, :1], Y[:80], init=first).alphas)
