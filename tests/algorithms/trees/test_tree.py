"""Decision trees, against scikit-learn, the plain textbook loop and Quinlan's weather table."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from algorithms import InputError, create
from algorithms.numerics.splits import category_columns
from algorithms.textbook import tree as textbook
from tests.algorithms.test_contract import check_explanations
from tests.support.runs import context, last, preset_data


def cloud(seed, N=200, p=4, K=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(2 * N, p)).astype(np.float32).astype(float)  # as scikit-learn holds them
    t = np.sin(2 * X[:N, 0]) + X[:N, 1] + 0.4 * rng.normal(size=N)
    return X[:N], t, np.digitize(t, np.quantile(t, np.arange(1, K) / K)), X[N:]


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
@pytest.mark.parametrize(("depth", "leaf", "pruning"), [(2, 1, 0), (3, 20, 0), (100, 9, 0.02)])
def test_classes_agree_with_scikit_learn(criterion, depth, leaf, pruning):
    X, _, y, new = cloud(0)
    model = create("tree", criterion=criterion, max_depth=depth, min_leaf=leaf, pruning=pruning)
    oracle = DecisionTreeClassifier(
        criterion=criterion,
        max_depth=depth,
        min_samples_leaf=leaf,
        ccp_alpha=pruning,
        random_state=0,
    )
    assert model.fit(X, y).probabilities(new) == pytest.approx(oracle.fit(X, y).predict_proba(new))


@pytest.mark.parametrize(("leaf", "pruning"), [(6, 0), (3, 0.01), (1, 0.05)])
def test_regression_agrees_with_scikit_learn(leaf, pruning):
    X, t, _, new = cloud(1)
    steps = list(create("tree-regression", min_leaf=leaf, pruning=pruning).steps(X, t))
    oracle = DecisionTreeRegressor(min_samples_leaf=leaf, ccp_alpha=pruning, random_state=0).fit(
        X, t
    )
    assert steps[-1].model.predict(new) == pytest.approx(oracle.predict(new))
    assert steps[-1].metrics["leaves"] == oracle.get_n_leaves()
    end, path = steps[-1], oracle.cost_complexity_pruning_path(X, t)
    assert end.algorithm.prices(end.data, end.state) == pytest.approx(path.ccp_alphas[1:])
    check_explanations(steps)


def leaves_of(node):
    return [*leaves_of(node[2]), *leaves_of(node[3])] if isinstance(node, tuple) else [node]


def called(node, x):
    return called(node[2 + (x[node[0]] > node[1])], x) if isinstance(node, tuple) else node


@pytest.mark.parametrize("criterion", ["entropy", "gini", "squared"])
@pytest.mark.parametrize("seed", range(3))
def test_ties_duplicates_and_constant_columns_fall_as_in_the_textbook_loop(criterion, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(4, size=(40, 4)) * [0, 1, 1, 1.0], rng.integers(3, size=40)
    id = "tree-regression" if criterion == "squared" else "tree"
    end = last(create(id, criterion=criterion).steps(X, y))
    impurity = {"squared": textbook.squared_error}.get(criterion) or getattr(textbook, criterion)
    plain, new = textbook.train(X, y, impurity), rng.uniform(-1, 4, size=(200, 4))
    assert end.metrics["leaves"] == len(leaves_of(plain))
    ends = [called(plain, x) for x in new]
    wanted = [t.mean() if criterion == "squared" else np.bincount(t).argmax() for t in ends]
    assert end.model.predict(new) == pytest.approx(wanted)
    assert "coincide" in end.message


def test_id3_on_the_weather_table_has_quinlans_gains_and_tree():
    X, y = preset_data("classify", "weather")
    steps = list(create("tree").steps(X, y))
    assert steps[0].metrics["impurity"] == pytest.approx(0.940, abs=5e-4)
    gains = [step.state.gain for step in steps[1:5]]
    assert gains == pytest.approx([0.247, 0.029, 0.152, 0.048], abs=5e-4)
    model = steps[-1].model
    assert model.features.tolist() == [0, -1, 7, 6, -1, -1, -1, -1]
    assert model.branches[0] == 3 and model.sizes[:4].tolist() == [14, 4, 5, 5]
    assert model.predict([[0, 0, 1, 1, 0, 0, 0, 0]]).tolist() == ["no"]
    assert model.probabilities(np.zeros((1, 8)))[0] == pytest.approx([5 / 14, 9 / 14])
    assert create("tree", multiway=False).fit(X, y).branches.max() == 2
    assert create("tree", standardize=True).fit(X, y).sizes.tolist() == model.sizes.tolist()
    check_explanations(steps)


def test_a_value_that_a_node_never_saw_gets_the_nodes_majority():
    X = np.column_stack([[0, 0, 0, 1, 1, 1], np.eye(3)[[0, 0, 1, 0, 2, 2]]])
    model = create("tree").fit(X, list("bbaccc"))
    assert model.predict([[0, 0, 0, 1]]).tolist() == ["b"]


def test_only_columns_with_one_yes_in_every_row_are_a_category():
    one_of_three = np.eye(3)[[0, 1, 2, 1]]
    assert category_columns(np.column_stack([[1, 1, 0, 0], one_of_three, np.zeros(4)])) == {1: 3}
    assert category_columns(np.vstack([one_of_three, [0, 0, 0]])) == {}
    assert category_columns(one_of_three * [[1], [2], [1], [3]]) == {}


def test_xor_is_split_though_the_first_split_gains_nothing():
    steps = list(create("tree").steps([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]))
    presenter, ctx = context(steps, 3)
    assert "No split gains anything" in presenter.explain(ctx).text
    assert steps[-1].metrics["errors"] == 0


def test_a_query_on_a_threshold_goes_to_the_low_side_as_on_paper():
    assert create("tree").fit([[0.1], [0.7]], ["low", "high"]).predict([[0.4]]) == ["low"]


@pytest.mark.parametrize("detail", ["threshold", "split"])
def test_the_detail_changes_the_steps_but_not_the_tree(detail):
    X, _, y, _ = cloud(2, N=15, p=2)
    usual, other = (list(create("tree", detail=d).steps(X, y)) for d in ("column", detail))
    assert other[-1].model.thresholds.tolist() == usual[-1].model.thresholds.tolist()
    first = next(step.index for step in other if step.phase == "split")
    assert first == (2 * 14 + 1 if detail == "threshold" else 1)


def test_a_split_set_by_hand_is_kept_and_the_rest_follows_the_points():
    X, _, y, _ = cloud(3, N=40, p=2)
    learner = create("tree")
    end = last(learner.steps(X, y, init={"splits": [[0, 1, -0.5]]}))
    assert (end.model.features[0], end.model.thresholds[0]) == (1, -0.5)
    again = next(learner.steps(X[5:], y[5:], init=end))
    assert again.status == "converged" and again.model.thresholds[0] == -0.5
    assert again.metrics["errors"] == 0
    greedy = next(learner.steps(X[5:], y[5:], init=last(learner.steps(X, y))))
    assert greedy.model.thresholds.tolist() == learner.fit(X[5:], y[5:]).thresholds.tolist()


def test_choosing_a_point_splits_just_above_it_in_the_column_being_swept():
    X, y = [[1, 8], [2, 5], [4, 6], [7, 1]], [0, 0, 1, 1]
    steps = list(create("tree").steps(X, y, choices={3: 1}))
    assert (steps[3].model.features[0], steps[3].model.thresholds[0]) == (1, 5.5)
    with pytest.raises(InputError, match="not in the node"):
        list(create("tree").steps(X, y, choices={3: 1, 4: 0}))


@pytest.mark.parametrize("splits", [[[0, 5, 1]], [[9, 0, 1]], [[0, 0.5, 1]], [1, 2], "text"])
def test_impossible_splits_are_refused(splits):
    with pytest.raises(InputError):
        create("tree").fit([[1, 8], [2, 5], [4, 6]], [0, 0, 1], init={"splits": splits})
