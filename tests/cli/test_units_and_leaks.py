"""The commands standardise as the library does, and score on points that had no say in the fit."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

PEOPLE = (
    "age,salary,class\n25,30000,no\n30,42000,no\n35,38000,no\n45,90000,yes\n50,82000,yes\n"
    "55,99000,yes\n"
)


@pytest.fixture
def people(mlgui):
    Path("a.csv").write_text(PEOPLE)
    Path("new.csv").write_text("age,salary\n28,35000\n52,95000\n")
    return lambda *words: mlgui("run", "svc", "a.csv", "--test", "new.csv", "--json", *words)


def test_a_run_says_that_it_standardised_and_what_it_used(people, mlgui):
    found = people("--save", "a.mlgui").json
    assert found["test"]["predictions"] == ["no", "yes"]
    assert (found["params"]["standardize"], found["params"]["gamma"]) == (True, 0.5)
    assert found["scaling"]["means"] == [40, 63500]
    assert any("far from unit size" in note and "--no-stand" in note for note in found["notes"])
    assert mlgui("run", "a.mlgui", "--json").json["model"] == found["model"]
    assert people("--standardize").json["model"] == found["model"]


@pytest.mark.parametrize("words", ["--no-standardize", "--set standardize=no", "--set gamma=0.5"])
def test_it_can_be_refused(people, words):
    found = people(*words.split()).json
    assert "scaling" not in found
    assert found["message"].startswith("The model can only memorise")


def test_contrary_flags_are_refused(people):
    assert "only one of" in people("--standardize", "--no-standardize").refusal


def test_a_reported_model_starts_a_run_in_the_same_units(people, mlgui):
    first = people().json
    again = people("--init", json.dumps(first["model"]), "--save", "a.mlgui").json
    assert (again["steps"], again["scaling"]) == (0, first["scaling"])
    assert mlgui("run", "a.mlgui", "--json").json["model"] == again["model"]


def test_a_sweep_standardises_and_says_so(mlgui):
    found = mlgui(
        "sweep", "svc", "--preset", "penguins", "--columns", "1,2,3,4", "--grid", "C=1", "--json"
    ).json
    assert found["best"]["validation"] > 0.96
    assert any(note.startswith("Standardised, because") for note in found["notes"])


def test_a_sweep_fits_the_components_within_each_fold(mlgui):
    X, y = np.random.default_rng(0).normal(size=(60, 500)).round(4), np.arange(60) % 2
    X[:, :20] += 0.5 * y[:, None]
    np.savetxt("wide.csv", np.column_stack([X, y]), delimiter=",")
    words = "sweep logistic wide.csv --components --grid penalty=0.5 --set tol=1e-9 --json"
    found = mlgui(*words.split()).json
    oracle = make_pipeline(PCA(2, svd_solver="full"), LogisticRegression(tol=1e-10))
    folds = PredefinedSplit(found["folds"])
    within = np.mean(cross_val_predict(oracle, X, y, cv=folds) == y)
    leaked = np.mean(cross_val_predict(oracle[1], oracle[0].fit_transform(X), y, cv=folds) == y)
    assert found["best"]["validation"] == pytest.approx(within) != leaked


def test_early_stopping_never_sees_the_test_file(mlgui):
    def run(test):
        Path("test.csv").write_text(f"x1,x2,class\n{test}")
        words = "run mlp --preset moons --set early_stopping=on --set epochs=40 --test test.csv"
        return mlgui(*words.split(), "--json").json

    one, other = run("-2,1,A\n2,-1,B\n"), run("-2,1,B\n2,-1,A\n")
    assert one["model"] == other["model"]
    assert one["test"]["metrics"]["errors"] + other["test"]["metrics"]["errors"] == 2
    assert "validation_loss" in one["metrics"]
