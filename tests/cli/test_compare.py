import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


@pytest.fixture
def compare(mlgui):
    return lambda words: mlgui("compare", *words.split())


def test_an_unbalanced_table_with_gaps_agrees_with_pipelines(compare, tmp_path):
    random = np.random.default_rng(3)
    y = np.where(np.arange(150) % 10 == 0, "fraud", "ok")
    X = np.round(random.normal(size=(150, 2)) + 1.5 * (y == "fraud")[:, None], 3) * [1000, 1]
    X[::9, 1] = np.nan
    rows = "".join(f"{a},{b},{label}\n" for (a, b), label in zip(X, y, strict=True))
    (tmp_path / "a.csv").write_text("amount,distance,status\n" + rows.replace("nan", ""))
    found = compare(
        "a.csv --missing fill --standardize --algorithms svc,logistic,nu-svc --json"
    ).json
    assert set(found) == {"score", "better", "results", "best", "folds", "notes"}
    assert [result["algorithm"] for result in found["results"]] == ["svc", "logistic", "nu-svc"]
    svc, logistic, failed = found["results"]
    for result, model in ((svc, SVC(gamma=0.5)), (logistic, LogisticRegression(C=1, tol=1e-9))):
        pipeline = make_pipeline(SimpleImputer(), StandardScaler(), model)
        called = cross_val_predict(pipeline, X, y, cv=PredefinedSplit(found["folds"]))
        assert result["validation"] == pytest.approx(accuracy_score(y, called))
        assert result["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(y, called))
        assert result["train"] == pytest.approx(pipeline.fit(X, y).score(X, y))
    assert failed["validation"] is None and "infeasible" in failed["error"]
    assert "Always predicting the commonest class has accuracy 90.0%." in found["notes"]


def test_a_regression_has_the_sweeps_folds_and_a_baseline_fitted_without_each(compare, mlgui):
    found = compare(
        "--preset sine --algorithms linear-regression,rbf-network --folds 4 --json"
    ).json
    swept = mlgui(
        *[
            "sweep",
            "linear-regression",
            "--preset",
            "sine",
            "--grid",
            "degree=1",
            "--folds",
            "4",
            "--json",
        ]
    ).json
    assert found["results"][0]["validation"] == swept["best"]["validation"]
    assert (found["better"], found["best"]["algorithm"]) == ("lower", "rbf-network")
    data = mlgui("data", "--preset", "sine", "--json").json
    means = cross_val_predict(
        DummyRegressor(), data["X"], data["y"], cv=PredefinedSplit(found["folds"])
    )
    assert f"has RMSE {root_mean_squared_error(data['y'], means):#.3g}." in " ".join(found["notes"])


def test_a_students_own_file_is_compared_too(compare, tmp_path):
    (tmp_path / "mine.py").write_text(
        "task = 'classify'\ndef train(X, t):\n    yield {'w': t @ X, 'b': 0.0}\n"
    )
    mine, _ = compare("--preset xor --algorithms mine.py,fisher --folds 2 --json").json["results"]
    assert mine["algorithm"] == "mine.py" and 0.2 < mine["validation"] < 0.8


def test_ties_are_marked_and_unlike_scores_are_not_ranked(compare):
    assert compare("--preset separable --algorithms fisher,logistic").out.count("tied best") == 2
    found = compare("--preset blobs --algorithms kmeans,gaussian-ml --json").json
    assert found["best"] is found["score"] is None and found["results"][1]["validation"] < 0


@pytest.mark.parametrize(
    "words, said",
    [
        ("svc,svr", "one task"),
        ("svc,logistc", "logistic"),
        (",", "empty"),
        ("svc --folds 999", "at most"),
    ],
)
def test_refusals(compare, words, said):
    assert said in compare(f"--preset moons --algorithms {words}").refusal
