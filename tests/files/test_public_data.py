from collections import Counter

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

from tests.support.tables import read


@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [
        ("faithful.txt", (272, 2), None),
        ("faithful.csv", (272, 2), None),
        ("heart_scale", (270, 13), {"+1": 120, "-1": 150}),
        ("synth.tr", (250, 2), {"0": 125, "1": 125}),
        ("synth.te", (1000, 2), {"0": 500, "1": 500}),
        ("classification.txt", (200, 2), {"0": 103, "1": 97}),
        ("ex2data2.txt", (118, 2), {"0": 60, "1": 58}),
        ("penguins.csv", (342, 5), {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}),
        ("mcycle.csv", (133, 2), None),
        ("flame.arff", (240, 2), {"1": 87, "2": 153}),
        (
            "winequality-red.csv",
            (1599, 11),
            {"3": 10, "4": 53, "5": 681, "6": 638, "7": 199, "8": 18},
        ),
        ("orange_header_0_sheet.xlsx", (3, 4), None),
    ],
)
def test_shapes_and_classes(public_data, name, shape, classes):
    found = read(public_data / name)
    assert found.X.shape == shape
    assert (found.labels and Counter(found.labels)) == classes


@pytest.mark.parametrize(
    "names", [("iris.data", "iris.arff", "iris.tab"), ("faithful.txt", "faithful.csv")]
)
def test_the_same_data_in_several_formats(public_data, names):
    first, *others = (read(public_data / name) for name in names)
    for other in others:
        assert (other.X.tolist(), other.labels) == (first.X.tolist(), first.labels)


def test_heart_scale_as_scikit_learn_reads_it(public_data):
    X, _ = load_svmlight_file(str(public_data / "heart_scale"))
    assert (X.toarray() == read(public_data / "heart_scale").X).all()


@pytest.mark.parametrize(
    ("name", "published", "tolerance"),
    [
        ("curvefitting_transposed.txt", [0.31, 7.99, -25.43, 17.37], {"atol": 0.005}),
        ("Norris.dat", [-0.262323073774029, 1.00211681802045], {"rtol": 1e-9}),
        (
            "Pontius.dat",
            [6.73565789473684e-4, 7.32059160401003e-7, -3.16081871345029e-15],
            {"rtol": 1e-9},
        ),
    ],
)
def test_published_fits(public_data, name, published, tolerance):
    found = read(public_data / name, "regress")
    fit = np.polynomial.Polynomial.fit(found.X[:, 0], found.targets, len(published) - 1)
    np.testing.assert_allclose(fit.convert().coef, published, **tolerance)
