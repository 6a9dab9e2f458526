import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import accuracy_score, root_mean_squared_error
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, OneClassSVM


@pytest.fixture
def sweep(mlgui):
    return lambda words: mlgui("sweep", *words.split())


@pytest.fixture
def points(mlgui):
    def read(preset):
        data = mlgui("data", "--preset", preset, "--json").json
        return np.array(data["X"]), np.array(data["y"])

    return read


def test_accuracies_and_the_best_agree_with_a_grid_search(sweep, points):
    found = sweep(
        "svc --preset iris --standardize --grid C=0.1,10 --grid gamma=0.1,30 --set tol=1e-6 --json"
    ).json
    X, y = points("iris")
    search = GridSearchCV(
        make_pipeline(StandardScaler(), SVC(tol=1e-6, break_ties=True)),
        {"svc__C": [0.1, 10], "svc__gamma": [0.1, 30]},
        cv=PredefinedSplit(found["folds"]),
    ).fit(X, y)
    assert (found["score"], found["better"]) == ("accuracy", "higher")
    assert [r["params"] for r in found["results"]] == [
        {"C": C, "gamma": gamma} for C in (0.1, 10) for gamma in (0.1, 30)
    ]
    scores = [r["validation"] for r in found["results"]]
    assert scores == pytest.approx(search.cv_results_["mean_test_score"])
    # Two cells tie. The first is the best here, whereas rounding decides in scikit-learn.
    first, _ = np.flatnonzero(np.isclose(search.cv_results_["mean_test_score"], search.best_score_))
    assert found["best"] == found["results"][first]
    assert "2 cells share the best score, and the first is given." in found["notes"]
    theirs = found["results"][search.best_index_]
    assert theirs["train"] == pytest.approx(accuracy_score(y, search.predict(X)))


def test_standardising_is_fitted_inside_each_fold_and_rmse_is_in_the_users_units(sweep, tmp_path):
    random = np.random.default_rng(0)
    X = random.lognormal(size=(23, 2)) * [1, 500]
    t = 1000 * np.sin(X[:, 0]) + X[:, 1] + random.normal(size=23)
    np.savetxt(tmp_path / "points.csv", np.c_[X, t], delimiter=",", header="a,b,t", comments="")
    found = sweep("svr points.csv --standardize --grid C=1,5 --set tol=1e-8 --folds 3 --json").json
    folds = PredefinedSplit(found["folds"])
    for result in found["results"]:
        svr = SVR(C=result["params"]["C"], gamma=0.5, epsilon=0.2, tol=1e-8)
        honest, leaky = (
            TransformedTargetRegressor(model, transformer=StandardScaler())
            for model in (make_pipeline(StandardScaler(), svr), svr)
        )
        inside = root_mean_squared_error(t, cross_val_predict(honest, X, t, cv=folds))
        scaled = StandardScaler().fit_transform(X)
        outside = root_mean_squared_error(t, cross_val_predict(leaky, scaled, t, cv=folds))
        assert result["validation"] == pytest.approx(inside, rel=1e-5)
        assert result["validation"] != pytest.approx(outside, rel=1e-3)
        whole = root_mean_squared_error(t, honest.fit(X, t).predict(X))
        assert result["train"] == pytest.approx(whole, rel=1e-5)
    assert found["best"]["validation"] == min(r["validation"] for r in found["results"])


def test_clustering_scores_agree_with_scikit_learn(sweep, mlgui):
    X = np.array(mlgui("data", "--preset", "faithful", "--no-label", "--json").json["X"])
    found = sweep("gmm --preset faithful --grid k=1,2 --folds 3 --json").json
    fold = np.array(found["folds"])
    mixture = GaussianMixture(2, reg_covar=0, tol=1e-10, random_state=0)
    held = sum(mixture.fit(X[fold != k]).score_samples(X[fold == k]).sum() for k in range(3))
    assert (found["score"], found["best"]["params"]) == ("log_likelihood", {"k": 2})
    assert (found["best"]["train"], found["best"]["validation"]) == pytest.approx(
        (-1130.26396, held)
    )

    found = sweep("kmeans --preset faithful --grid k=2 --json").json
    assert (found["score"], found["best"]["train"]) == ("sse", pytest.approx(8901.7687))

    found = sweep(
        "one-class --preset faithful --standardize --grid nu=0.2 --set tol=1e-7 --json"
    ).json
    outline = make_pipeline(StandardScaler(), OneClassSVM(nu=0.2, gamma=0.5, tol=1e-7))
    y = cross_val_predict(
        outline, X, cv=PredefinedSplit(found["folds"]), method="decision_function"
    )
    assert found["score"] == "slack_fraction"
    # Repeated rows put some unseen points right on the outline, which counts as inside.
    assert found["best"]["validation"] == pytest.approx(np.mean(y < -1e-6))


def test_a_failed_cell_gives_its_reason_and_the_rest_go_on(sweep):
    found = sweep("nu-svc --preset unbalanced --grid nu=0.9,0.1 --json").json
    failed, good = found["results"]
    assert (failed["train"], failed["validation"]) == (None, None)
    assert "at most" in failed["error"] and found["best"] == good and "error" not in good

    found = sweep("svc --preset xor --set kernel=linear --grid C=inf --grid gamma=1 --json").json
    assert found["best"] is None and found["results"][0]["params"]["C"] == "inf"
    assert any("no effect unless kernel is rbf or poly" in note for note in found["notes"])

    text = sweep("linear-regression --preset line --set solver=gd --grid rate=300,0.1").out
    assert "RMSE (lower is better), 5 folds" in text
    assert "failed: " in text.splitlines()[2] and text.splitlines()[3].endswith("best")


def test_networks_take_layer_sizes_and_stop_early_on_their_own_points(sweep):
    found = sweep(
        "mlp --preset moons --grid hidden=none,3x2 --set epochs=3 --set early_stopping=on --json"
    ).json
    assert [r["params"]["hidden"] for r in found["results"]] == [[], [3, 2]]
    assert all(r["validation"] is not None for r in found["results"])
    assert any("Early stopping" in note for note in found["notes"])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("", "--grid"),
        ("--grid C", "NAME=V1,V2"),
        ("--grid C=", "some values"),
        ("--grid gama=1", "Did you mean 'gamma'"),
        ("--grid C=1,-2", "must be a number"),
        ("--grid coef0=1,000", "not 1,000"),
        ("--grid C=1 --grid C=2", "twice"),
        ("--grid C=1 --set C=2", "twice"),
        ("--grid C=1 --folds 1", "from 2"),
        ("--grid C=1 --folds 71", "at most 70 folds"),
    ],
)
def test_bad_input_is_refused(sweep, words, said):
    assert said in sweep(f"svc --preset moons {words}").refusal
