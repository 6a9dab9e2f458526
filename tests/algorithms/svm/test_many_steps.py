"""A run that nobody watches takes the same steps, to the last bit."""

from collections import Counter

import numpy as np
import pytest

import algorithms
from tests.support.runs import preset_data, same

GRID = np.random.default_rng(3).integers(0, 5, (90, 3)).astype(float)  # ties and duplicates
LARGE = np.random.default_rng(4).integers(0, 12, (600, 3)) / 4  # enough for shrinking
TABLES = {
    "large": preset_data("classify", "overlapping", 600),
    "large sine": preset_data("regress", "sine", 300),
    "large grid": (LARGE[:, :2], LARGE.sum(axis=1) > 4),
    "moons": preset_data("classify", "moons", 90),
    "overlapping": preset_data("classify", "overlapping", 150),
    "blobs": preset_data("classify", "blobs", 150),
    "sine": preset_data("regress", "sine", 60),
    "grid": (GRID[:, :2], GRID.sum(axis=1) > 6),
}
CASES = [
    ("svc", "moons", {"C": 100}),
    ("svc", "moons", {"C": 100, "max_steps": 50}),
    ("svc", "moons", {"C": 10, "tol": 0}),
    ("svc", "moons", {"C": "inf", "gamma": 5}),
    ("svc", "moons", {"kernel": "poly", "degree": 3}),
    ("svc", "overlapping", {"kernel": "linear", "C": 1e5}),
    ("svc", "grid", {"C": 3}),
    ("svc", "grid", {"kernel": "linear"}),
    ("svc", "blobs", {"C": 30}),
    ("svc", "blobs", {"C": 30, "multiclass": "ovr", "max_steps": 70}),
    ("svc", "large", {"C": 30}),
    ("svc", "large", {"C": 30, "max_steps": 900}),
    ("svc", "large", {"kernel": "poly", "degree": 2}),
    ("svc", "large grid", {"C": 30}),
    ("svr", "large sine", {"C": 30}),
    ("svr", "sine", {"C": 10}),
    ("svr", "sine", {"kernel": "linear"}),
]


@pytest.mark.parametrize(("id", "table", "parameters"), CASES, ids=str)
def test_the_states_of_an_unwatched_run_are_among_those_of_a_watched_one(id, table, parameters):
    algorithm = algorithms.create(id, **parameters)
    every = list(algorithm.begin(*TABLES[table])[1])
    some = list(algorithm.begin(*TABLES[table], every_step=False)[1])
    assert same(some, [every[state.index] for state in some])
    assert some[-1].index == len(every) - 1
    assert len(some) < len(every) / 2
    if parameters.get("C") == 1e5:
        assert Counter(state.phase for state in some)["leap"]
    if table.startswith("large"):
        assert any(state.shrunk for state in some)
