import csv
from dataclasses import replace
from io import BytesIO, StringIO

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

import algorithms
from algorithms.registry import ALGORITHMS, find
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.scene import Scene
from mlgui.engine.trace import Trace
from mlgui.export.tables import libsvm_labels, metrics_csv, points_csv, points_libsvm
from mlgui.export.work import finish
from mlgui.tables.reading import read_table
from mlgui.tables.selection import Selection, plan_for


def exported(setup, step=5):
    trace = Trace(Experiment(setup))
    trace.extend(step)
    segment, _, found = trace.at(step)
    return finish(
        points_csv(setup, segment.prepared.training.step(found.state).model)
    ), found.metrics


def rows_of(text):
    return list(csv.DictReader(StringIO(text.removeprefix("\ufeff"))))


def read_back(text, task):
    return plan_for(read_table(text.encode()), Selection(), task).dataset()


@pytest.mark.parametrize("id", list(ALGORITHMS))
def test_points_read_back_and_predictions_agree_with_the_scores(id):
    setup = Scene.of_preset(find(id).preset, id).experiments[0].setup
    setup = replace(setup, held_out=0.3, standardise=True)
    text, metrics = exported(setup)
    data, points = read_back(text, setup.task), setup.points
    assert data.X.shape[1] == (1 if setup.task == "regress" else 2)
    np.testing.assert_array_equal(data.points().values, points.values)
    held = [row for row in rows_of(text) if row["model: set"] == "held out"]
    if setup.task == "classify":
        assert data.labels == tuple(points.classes[k] for k in points.labels)
        wrong = sum(row["class"] != row["model: prediction"] for row in held)
        assert wrong == metrics["validation_errors"]
    elif setup.task == "regress":
        misses = [float(row["t"]) - float(row["model: prediction"]) for row in held]
        spread = points.values[~points.held_out(0.3), 1].std()
        assert np.sqrt(np.mean(np.square(misses))) == pytest.approx(
            metrics["validation_rmse"] * spread
        )
    elif id == "pca":
        rows = [row for row in rows_of(text) if row not in held]
        assert "model: cluster" not in rows[0]
        variance = np.var([float(row["model: z1"]) for row in rows])
        assert variance == pytest.approx(2 * metrics["explained"])  # two standardised columns
    elif id != "one-class":
        first = 0 if id == "dbscan" else 1  # noise
        assert min(int(row["model: cluster"]) for row in rows_of(text)) == first
        assert "model: y(x)" not in rows_of(text)[0]


def test_no_cell_is_a_formula_and_the_names_come_back():
    names = ("=1+1", "-", "+cmd", "@A1", "'=x", 'a;=b,"c"', "-1", "é")
    xy = np.random.default_rng(0).normal(size=(32, 2))
    points = Points.of(xy, np.arange(32) % 8, names, names=("=SUM(A:A)", "-depth (m)"))
    text, _ = exported(Setup.of(points, "gaussian-bayes"))
    for row in csv.reader(StringIO(text.removeprefix("\ufeff"))):
        for cell in row:
            if cell.startswith(tuple("=+-@")):
                float(cell)
    back = read_back(text, "classify").points()
    assert back.names == points.names
    assert [back.classes[k] for k in back.labels] == [names[k] for k in points.labels]


def test_metrics_hold_every_step_of_a_long_run():
    slow = {"solver": "gd", "rate": 1e-4, "max_steps": 700}
    scene = Scene.of_preset("moons", "logistic", **slow)
    points = scene.experiments[0].setup.points
    steps = list(algorithms.create("logistic", **slow).steps(points.values, points.labels))
    rows = rows_of(finish(metrics_csv(scene.experiments[0])))
    assert len(rows) == 701
    assert [(int(row["step"]), row["phase"], int(row["errors"])) for row in rows] == [
        (step.index, step.phase, step.metrics["errors"]) for step in steps
    ]


def test_metrics_follow_interventions_in_the_users_units():
    scene = Scene.of_preset("sine", "linear-regression", solver="gd", max_steps=5)
    scene = scene.restarted(lambda s: replace(s, standardise=True))
    scene, _ = scene.intervened(2, lambda s: s, "=Reset")
    rows = rows_of(finish(metrics_csv(scene.experiments[0])))
    assert [row["intervention"] for row in rows] == [""] * 3 + ["'=Reset"] + [""] * 5
    t = scene.experiments[0].setup.points.values[:, 1]
    assert float(rows[0]["rmse"]) == pytest.approx(t.std())  # the start predicts the mean


@pytest.mark.parametrize(
    ("classes", "labels"),
    [(("yes", "no"), [1, -1]), (("7", "−2.5"), [7, -2.5]), (("c", "a", "1"), [3, 2, 1])],
)
def test_libsvm_is_read_by_scikit_learn(classes, labels):
    xy = np.array([[0, 1e-9], [0.1, 0], [-3, 1 / 3]])[: len(classes)]
    setup = Setup.of(Points.of(xy, range(len(classes)), classes), "svc")
    text = finish(points_libsvm(setup))
    X, y = load_svmlight_file(BytesIO(text.encode()))
    assert (X.toarray().tolist(), y.tolist()) == (xy.tolist(), labels)
    assert [float(libsvm_labels(setup)[name]) for name in classes] == labels
    assert read_back(text, "classify").X.tolist() == xy.tolist()


def test_libsvm_of_a_regression_has_the_target_first():
    setup = Setup.of(Points.of([[1, 2.5], [0, -1]]), "svr")
    assert finish(points_libsvm(setup)) == "2.5 1:1.0\n-1.0 1:0.0\n"
