"""Tables of any width through the commands, and scenes that hold them."""

import numpy as np
import pytest
from PIL import Image, ImageChops
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

import algorithms
from mlgui.document.points import MOST_COLUMNS
from mlgui.scenes import edits
from mlgui.scenes.reading import read_scene

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 5)).round(2)
T = (X @ [1, -2, 0, 3, 0.5] + RNG.normal(size=40)).round(2)
GAPS = np.where(RNG.random(X.shape) < 0.15, np.nan, X)


def write(path, X, y):
    rows = [",".join(map(str, [*x, t])).replace("nan", "") for x, t in zip(X, y, strict=True)]
    path.write_text("\n".join([",".join([*"abcde"[: X.shape[1]], "out"]), *rows]))


@pytest.mark.parametrize("p", [1, 3, 5])
@pytest.mark.parametrize("id", ["svc", "gmm", "rbf-network"])
def test_a_saved_run_is_the_commands_and_the_librarys(mlgui, tmp_path, monkeypatch, id, p):
    monkeypatch.setattr(edits, "MOST_WRITTEN_OUT", 150)  # so that the widest is packed
    y = T if id == "rbf-network" else np.where(X[:, 0] + T / 10 > 0, "up", "down")
    write(tmp_path / "a.csv", 100 * X[:, :p], y)
    report = mlgui("run", id, "a.csv", "--save", "a.mlgui", "--json").json
    assert read_scene(tmp_path / "a.mlgui").scene.experiments[0].setup.p == p
    again = mlgui("run", "a.mlgui", "--json").json
    assert (again["model"], again["params"]) == (report["model"], report["params"])
    model = algorithms.create(id).fit(100 * X[:, :p], None if id == "gmm" else y)
    assert model.predict(100 * X[:, :p]).tolist() == report["predictions"]


def test_gaps_are_filled_within_each_fold(mlgui, tmp_path):
    write(tmp_path / "a.csv", GAPS, T)
    words = ["linear-regression", "a.csv", "--missing", "fill", "--json"]
    sweep = mlgui("sweep", *words, "--grid", "degree=1").json
    theirs = make_pipeline(SimpleImputer(), LinearRegression())
    y = cross_val_predict(theirs, GAPS, T, cv=PredefinedSplit(sweep["folds"]))
    assert sweep["best"]["validation"] == pytest.approx(np.sqrt(np.mean((y - T) ** 2)))
    report = mlgui("run", *words, "--save", "a.mlgui").json
    assert report["predictions"] == pytest.approx(theirs.fit(GAPS, T).predict(GAPS))
    assert mlgui("run", "a.mlgui", "--json").json["model"] == report["model"]


def test_axes_choose_only_the_picture(mlgui, tmp_path, qapp):
    write(tmp_path / "a.csv", X, T > 0)
    draw = ["render", "perceptron", "a.csv", "--step", "3", "--size", "600x450"]
    for name, axes in (("own", ()), ("ab", ("--axes=a,b",)), ("pc", ("--axes=pc1,pc2",))):
        assert mlgui(*draw, *axes, "-o", f"{name}.png").code == 0
    own, ab, pc = (Image.open(tmp_path / f"{n}.png").convert("RGB") for n in ("own", "ab", "pc"))
    assert not ImageChops.difference(own, ab).getbbox() and ImageChops.difference(own, pc).getbbox()
    assert "pc1, pc2, fisher1, a, b" in mlgui(*draw, "--axes=a,z", "-o", "z.png").refusal


@pytest.mark.thorough
def test_a_table_too_wide_for_the_window_is_refused(mlgui, tmp_path):
    np.save(tmp_path / "a.npy", RNG.random((3, MOST_COLUMNS + 1)))
    assert "the window holds 2,000" in mlgui("render", "kmeans", "a.npy", "-o", "a.png").refusal
