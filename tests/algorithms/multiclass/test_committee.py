import numpy as np
import pytest
from sklearn.svm import SVC as Reference

import algorithms
from tests.support.runs import last, preset_data


def test_each_machines_support_is_in_rows_of_the_whole_data():
    X, y = preset_data("classify", "blobs", 45)
    model = algorithms.SVC(kernel="linear", multiclass="ovo", tol=1e-8).fit(X, y)
    rows = np.unique(np.concatenate([machine.support for machine in model.machines]))
    assert rows.tolist() == sorted(Reference(kernel="linear", tol=1e-8).fit(X, y).support_)
    for machine in model.machines:
        t = np.where(y[machine.support] == machine.classes[1], 1, -1)
        assert (machine.a * t) @ X[machine.support] == pytest.approx(machine.w)


def test_a_committee_goes_on_from_its_own_model_or_step():
    X, y = preset_data("classify", "blobs", 30)
    algorithm = algorithms.SVC(multiclass="ovo")
    final = last(algorithm.steps(X, y))
    for init in (final.model, final):
        start = next(algorithm.steps(X, y, init=init)).model
        for new, old in zip(start.machines, final.model.machines, strict=True):
            assert new.support.tolist() == old.support.tolist()
            assert new.a == pytest.approx(old.a)
