from collections import deque
from types import SimpleNamespace

import numpy as np

from algorithms import create
from mlgui.engine.pad_reading import reading

ROW = [[0, 1], [1, 1], [2, 1], [3, 1]]


def read(learner, x):
    model = deque(learner.steps(ROW), maxlen=1).pop().model
    return reading(SimpleNamespace(model=model, model_scaling=None), np.array([x], dtype=float))


def test_components_give_coordinates_and_no_cluster():
    assert read(create("pca"), [4, 9]) == ("Its coordinates", "z₁ = 2.5")


def test_noise_is_in_no_cluster():
    learner = create("dbscan", radius=1, min_points=2)
    assert [read(learner, x)[0] for x in ([1, 1.5], [9, 9])] == ["Cluster 1", "In no cluster"]
