import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from algorithms import InputError
from algorithms.core.data import sort_classes
from mlgui.document.presets import PRESETS, Recipe
from mlgui.tables.dataset import Dataset
from mlgui.tables.matching import read_like
from mlgui.tables.reading import read_table
from mlgui.tables.selection import Selection, plan_for
from tests.support.tables import read

BODY = "0.5,7.5,0\n1.5,2.5,1\n2.5,4.5,1\n3.5,1.5,0\n"
FIRST = "0,0.5,7.5\n1,1.5,2.5\n1,2.5,4.5\n0,3.5,1.5\n"


@pytest.mark.parametrize(
    ("text", "task", "features", "answer"),
    [
        ("a,b,c\n" + BODY, None, "ab", "c"),
        ("a,b,c\n" + BODY, "cluster", "ab", "c"),
        ("a,b,c\n" + BODY, "regress", "ab", "c"),
        ("a,b,c\n" + FIRST, None, "abc", ""),
        ("a,b,c\n" + FIRST, "classify", "bc", "a"),
        ("Class,b,c\n" + FIRST, None, "bc", "Class"),
        ("a,b\n0,0\n1,0\n10,0\n14,0", "cluster", "ab", ""),
        ("a,b\n0,0\n1,0\n10,1\n14,1", "classify", "a", "b"),
        ("a,b\n1,2\n2,4\n3,6\n4,8", "regress", "a", "b"),
        ("y,x\n1,2\n3,4", "regress", "x", "y"),
        ("x,y,z\n1,2,3\n3,4,5", "regress", "xy", "z"),
        ("a,b,c\n1,2,u\n3,4,v", "regress", "a", "b"),
        ("a,b,c,d\nAnn,1,2,u\nBo,3,4,v", "classify", "bc", "d"),
    ],
)
def test_default_columns(text, task, features, answer):
    found = read(text, task)
    assert ("".join(found.columns), found.answer) == (features, answer)
    assert any((repr(answer) if answer else "No column") in note for note in found.notes)


def test_an_index_without_a_header():
    numbered = "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split(), 1))
    assert read(numbered).X.tolist() == read(BODY).X.tolist()
    assert read("1,2\n2,4\n3,6\n4,8\n").X[:, 0].tolist() == [1, 2, 3, 4]


def test_columns_by_name_or_position():
    found = read("a,b,c\n" + FIRST, "classify", columns=("3", "B"), label="1")
    assert (found.columns, found.X[0].tolist(), found.labels[0]) == (("c", "b"), [7.5, 0.5], "0")


@pytest.mark.parametrize(
    ("selection", "said"),
    [
        ({"columns": ("z",)}, r"a \(1\), b \(2\), c \(3\)"),
        ({"columns": ("a", "1")}, "twice"),
        ({"columns": ("a",), "label": "a"}, "both a feature"),
        ({"no_label": True}, "--no-label"),
    ],
)
def test_impossible_choices(selection, said):
    with pytest.raises(InputError, match=said):
        read("a,b,c\n1,2,u\n3,4,v", "classify", **selection)


def test_measurements_are_not_taken_for_classes():
    with pytest.raises(InputError, match="--label"):
        read("0.5,1.5\n2.5,3.5\n4.5,5.5", "classify")


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        ("+1 -1 1.0", ("-1", "+1")),
        ("10 2 10", ("2", "10")),
        ("0.000000 1.000000e+00 0", ("0", "1")),
        ("+ - None", ("+", "-", "None")),
        ("é e\u0301 z", ("z", "é")),
    ],
)
def test_class_names(written, classes):
    found = read("".join(f"{n}.5,7,{x}\n" for n, x in enumerate(written.split())), label="3")
    assert sort_classes(found.labels) == found.points().classes == classes


def test_a_missing_label_costs_clustering_no_point():
    assert len(read("1,2,a\n3,4,\n5,6,b", "cluster")) == 3


@pytest.mark.parametrize("standardise", [False, True])
def test_components_agree_with_scikit_learn(standardise):
    path = PRESETS["iris"].path
    X = scale(read(path).X) if standardise else read(path).X
    found, oracle = read(path, components=True, standardise=standardise), PCA(2).fit(X)
    np.testing.assert_allclose(found.X, oracle.transform(X), atol=1e-10)
    assert found.columns[0] == f"PC1 ({oracle.explained_variance_ratio_[0]:.0%} of variance)"


def test_a_canvas_too_full_is_offered_a_seeded_sample():
    N = 100_001
    big = Dataset(columns=("x",), X=np.arange(N)[:, None], targets=2.0 * np.arange(N))
    with pytest.raises(InputError, match="--sample 100000"):
        big.points()
    xy = big.sample().points().values
    assert len(np.unique(xy[:, 0])) == 100_000
    assert (xy[:, 1] == 2 * xy[:, 0]).all()
    assert big.sample(9).X.tolist() == big.sample(9).X.tolist() != big.sample(9, seed=1).X.tolist()


def like(training, test, task="classify", **selection):
    return read_like(plan_for(read_table(training), Selection(**selection), task), test)


TRAINING = "x,y,kind\n1,2,+1\n3,4,-1\n"


@pytest.mark.parametrize(
    "test", ["x,y,kind\n5,6,+1", "KIND;extra;Y;X\n1,0;9;6;5", "5 6 1", '[{"y":6,"x":5,"kind":1}]']
)
def test_a_test_file_takes_the_training_columns_and_classes(test):
    found = like(TRAINING, test)
    assert (found.X.tolist(), found.labels) == ([[5, 6]], ("+1",))


@pytest.mark.parametrize("test", ["y,x\n6,5", "5,6", "x,y,kind\n5,6,?"])
def test_a_test_file_may_have_no_labels(test):
    found = like(TRAINING, test)
    assert (found.X.tolist(), found.y) == ([[5, 6]], None)


def test_a_test_file_that_differs_is_reported():
    assert "no class '7'" in like(TRAINING, "5,6,7").notes[-1]
    for test, said in [("x,z,kind\n5,6,1", "'y' is missing"), ("5,6,7,1", "4 columns")]:
        with pytest.raises(InputError, match=said):
            like(TRAINING, test)


def test_a_test_file_shares_zeros_dates_marks_and_components():
    assert like("1 1:1 3:2\n-1 2:1", "1 1:5").X.tolist() == [[5, 0, 0]]
    assert like("1 1:1\n-1 2:1", "1 1:5 7:1").X.tolist() == [[5, 0]]
    found = like("d;t\n30/01/2024;0,5\n31/01/2024;1", "d;t\n01/02/2024;1,250", "regress")
    assert (found.X.tolist(), found.targets.tolist()) == ([[2]], [1.25])
    path = PRESETS["iris"].path
    found = like(path, "5.1,3.5,1.4,0.2,setosa", components=True)
    np.testing.assert_allclose(found.X, read(path, components=True).X[:1])


@pytest.mark.parametrize(
    ("id", "sizes", "means"),
    [
        ("iris", [50, 50, 50], [3.758, 1.199]),
        ("penguins", [151, 68, 123], [43.922, 17.151]),
        ("faithful", [272], [3.488, 70.897]),
    ],
)
def test_real_presets(id, sizes, means):
    preset = PRESETS[id]
    points = Recipe(id, 10, 0.5, 3).points()
    assert np.bincount(points.labels).tolist() == sizes
    assert points.values[:, points.used].mean(axis=0) == pytest.approx(means, abs=5e-4)
    assert (len(points), tuple(points.names[k] for k in points.used)) == (
        preset.size,
        preset.columns,
    )
    assert preset.credit
