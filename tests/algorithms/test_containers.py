"""Data frames, masked arrays and sparse matrices."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from algorithms import InputError, create
from algorithms.registry import ALGORITHMS
from tests.support.runs import last, preset_data

PEOPLE = pd.DataFrame({"height": [1.0, 2, 5, 6], "weight": [5.0, 6, 1, 2]})
LABELS = ["a", "a", "b", "b"]
SWAPPED = PEOPLE[["weight", "height"]]


@pytest.mark.parametrize("id", ALGORITHMS)
def test_columns_are_matched_by_name(id):
    algorithm = create(id, max_steps=10)
    X, labels = preset_data("classify", "blobs", 30)
    y = {"classify": labels, "regress": X[:, 0], "cluster": None}[algorithm.task]
    frame = pd.DataFrame(X, columns=["u", "v"])
    model = last(algorithm.steps(frame, y)).model
    shuffled = frame.assign(note="text")[["v", "note", "u"]]
    for method in ("decision", "predict", "probabilities", "deviation"):
        if hasattr(model, method):
            assert np.array_equal(getattr(model, method)(shuffled), getattr(model, method)(X))


def test_validation_points_and_a_run_that_carries_on_are_matched_too():
    perceptron = create("perceptron")
    end = last(perceptron.steps(PEOPLE, LABELS, validation=(SWAPPED, LABELS)))
    assert end.metrics["validation_errors"] == 0
    assert next(perceptron.steps(SWAPPED, LABELS, init=end.model)).metrics["errors"] == 0


def test_a_missing_name_is_refused_and_mere_numbers_go_by_position():
    model = create("perceptron").fit(PEOPLE, LABELS)
    with pytest.raises(InputError, match="no column height"):
        model.predict(PEOPLE.rename(columns={"height": "Height"}))
    assert model.predict(pd.DataFrame(PEOPLE.to_numpy())).tolist() == LABELS


@pytest.mark.parametrize(
    "y",
    [
        ["a", pd.NA, "b", "b"],
        ["a", pd.NaT, "b", "b"],
        pd.Series(["a", None, "b", "b"], dtype="string"),
        pd.Series([0, None, 1, 1], dtype="Int64"),
        np.ma.array([0, 0, 1, 1], mask=[0, 1, 0, 0]),
        np.ma.array(LABELS, mask=[0, 1, 0, 0]),
    ],
)
def test_a_missing_label_is_refused(y):
    with pytest.raises(InputError, match=r"y\[1\]"):
        create("perceptron").fit(PEOPLE, y)


def test_a_masked_number_is_refused_and_an_empty_mask_is_not():
    X = np.ma.masked_equal(PEOPLE.to_numpy(), 6)
    for given in (X, list(X)):
        with pytest.raises(InputError, match=r"X\[1, 1\] is masked"):
            create("perceptron").fit(given, LABELS)
    with pytest.raises(InputError, match=r"y\[3\] is masked"):
        create("linear-regression").fit(PEOPLE, X[:, 0])
    assert create("perceptron").fit(np.ma.array(X.data), LABELS).predict(X.data).tolist() == LABELS


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array])
def test_a_sparse_matrix_is_accepted_unless_it_is_vast(kind):
    X = kind(PEOPLE.to_numpy())
    assert create("perceptron").fit(X, LABELS).predict(X).tolist() == LABELS
    with pytest.raises(InputError, match="sparse"):
        create("kmeans").fit(kind((100_000, 100_000)))
