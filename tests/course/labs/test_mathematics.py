"""The labs' numbers, against numpy, scipy, scikit-learn and finite differences."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, stats
from scipy.spatial.distance import mahalanobis
from sklearn.metrics.pairwise import polynomial_kernel

from algorithms.core.marks import Area, Bars
from mlgui.course.labs.catalogue import LABS
from mlgui.course.labs.eigen import eigen
from mlgui.course.labs.feature_space import LABELS


def lab(id, **values):
    return LABS[id].with_values(values)


def results(lab):
    return {line.name: line.value for line in lab.account().working}


def test_projection_is_the_least_squares_multiple_of_u():
    for x, u in np.random.default_rng(0).uniform(-5, 5, (20, 2, 2)):
        shown = lab("projection", x=x, u=u)
        (factor,), (squared_miss,), *_ = np.linalg.lstsq(u[:, None], x)
        r = shown.readings()
        assert results(shown)["p"] == approx(factor * u)
        assert (r["along"], r["across"]) == approx((factor * np.hypot(*u), squared_miss**0.5))
        assert r["angle"] == approx(abs(np.angle(complex(*x) / complex(*u), deg=True)))


def test_right_angles_and_zero_vectors():
    r = lab("projection", x=[0.1, 0.3], u=[3, -1]).readings()
    assert (r["scalar_product"], r["angle"]) == (0, 90)
    nowhere = lab("projection", u=[0, 0])
    assert np.isnan(nowhere.readings()["angle"])
    assert "no direction" in nowhere.account().text
    assert results(lab("projection", x=[0, 0]))["p"].tolist() == [0, 0]


def test_every_small_matrix_is_decomposed():
    cases = set()
    for entries in product(range(-2, 3), repeat=4):
        whole = np.reshape(entries, (2, 2))
        A = 0.3 * whole  # which no double holds exactly
        e = eigen(A)
        cases.add(e.case)
        gap = np.trace(whole) ** 2 - 4 * round(np.linalg.det(whole))
        repeated = "defective" if whole[0, 1] or whole[1, 0] else "scalar"
        assert e.case == ("distinct" if gap > 0 else "complex" if gap < 0 else repeated)
        expected = np.sort_complex(np.linalg.eigvals(A))[::-1]
        assert np.abs(e.values - expected).max() < 1e-7
        assert np.abs(e.D - e.D_to_the(1)).max() < 1e-12
        for n in (0, 1, 5):
            power = e.S @ e.D_to_the(n) @ np.linalg.inv(e.S)
            assert np.abs(power - np.linalg.matrix_power(A, n)).max() < 1e-9
    assert len(cases) == 4


def test_the_special_matrices():
    assert lab("linear-map", kind="rotation", angle=90).matrix.tolist() == [[0, -1], [1, 0]]
    P, R = (lab("linear-map", kind=kind, u=[3, 4]) for kind in ("projection", "reflection"))
    assert P.matrix == approx(np.array([[9, 12], [12, 16]]) / 25)
    assert R.matrix @ [3, 4] == approx([3, 4]) and R.matrix @ [4, -3] == approx([-4, 3])
    assert (P.readings()["determinant"], R.readings()["determinant"]) == (0, approx(-1))
    assert "scales by 25" in P.with_values({"normalise": False}).account().text
    for kind, vectors in (("complex", 0), ("defective", 1), ("singular", 2)):
        assert lab("linear-map", kind=kind).readings()["eigenvectors"] == vectors
    assert lab("linear-map", kind="singular").readings()["determinant"] == 0


def test_composition_applies_a_first():
    shown = lab("linear-map", topic="composition", A="2 0 0 1", B="0 -1 1 0", x=[1, 0])
    assert results(shown)["B(Ax)"].tolist() == [0, 2]
    assert results(shown)["BA"].tolist() == [[0, -1], [2, 0]]
    assert shown.readings()["commutator"] == approx(2**0.5)
    assert shown.with_values({"kind": "rotation"}).readings()["commutator"] == 0


def test_powers_give_fibonacci_numbers():
    shown = lab("linear-map", topic="powers", A="1 1 1 0", n=10)
    assert results(shown)["A^{10}"].tolist() == [[89, 55], [55, 34]]
    assert shown.readings()["eigenvalue_1"] == approx((1 + 5**0.5) / 2)


@pytest.mark.parametrize("surface", LABS["gradient"].parameters()["surface"].options)
def test_gradient_and_hessian_by_finite_differences(surface):
    land = lab("gradient", surface=surface, A="1 3 -1 2").land
    for x in np.random.default_rng(0).uniform(-3, 3, (10, 2)):
        steps = 1e-5 * np.eye(2)
        slopes = [(land.f(*(x + h)) - land.f(*(x - h))) / 2e-5 for h in steps]
        bends = [(land.gradient(x + h) - land.gradient(x - h)) / 2e-5 for h in steps]
        assert land.gradient(x) == approx(slopes, abs=1e-6)
        assert land.hessian(x) == approx(np.array(bends), abs=1e-6)


def test_the_race_on_a_quadratic():
    A, x = np.array([[2, 0.5], [0.5, 1]]), np.array([1.0, -2])
    shown = lab("gradient", A=A, x=x, rate=0.1, momentum=0.5, steps=6)
    shrink, eye = np.eye(2) - 0.2 * A, np.eye(2)
    heavy_ball = np.block([[shrink + 0.5 * eye, -0.5 * eye], [eye, 0 * eye]])
    assert shown.path("descent")[-1] == approx(np.linalg.matrix_power(shrink, 6) @ x)
    assert shown.path("momentum")[-1] == approx(
        (np.linalg.matrix_power(heavy_ball, 6) @ np.r_[x, x])[:2]
    )
    assert shown.readings()["newton_steps"] == 1


def test_quickprop_jumps_to_a_parabolas_bottom_unless_that_is_too_far():
    assert lab("gradient", A="1 0 0 1", rate=0.25).readings()["quickprop_steps"] == 2
    path = lab("gradient", A="1 0 0 1", x=[1, 0], rate=0.05).path("quickprop")
    assert path[:3, 0] == approx([1, 0.9, 0.9 - 0.175])


def test_the_ways_a_race_goes_wrong():
    assert lab("gradient", rate=0.3).readings()["descent_diverged"] == 1
    assert lab("gradient", rate=0.24).readings()["descent_diverged"] == 0
    assert lab("gradient", A="1 1 1 1").account().figures["Newton"] == "stuck: H is singular"
    assert "saddle" in lab("gradient", surface="wells", x=[0.5, 1]).account().figures["Newton"]
    funnel = lab("gradient", surface="funnel", steps=100)
    assert funnel.readings()["newton_f"] > funnel.readings()["f"]
    assert funnel.account().figures["Newton"] == "diverged"  # though it is flat out there
    assert funnel.readings()["newton_steps"] == np.inf
    assert funnel.with_values({"damping": 1}).readings()["newton_f"] < 1e-6


@pytest.mark.parametrize(
    ("m1", "s1", "m2", "s2", "prior", "crossings"),
    [
        (-1, 1, 2, 1, 0.6, 1),
        (2, 0.5, -1, 1.5, 0.3, 2),
        (0, 1, 0, 2, 0.5, 2),
        (0, 1, 0, 1, 0.5, 0),
        (0, 1, 0.2, 2, 0.05, 0),
    ],
)
def test_bayes_by_integration(m1, s1, m2, s2, prior, crossings):
    shown = lab("bayes", mean_1=m1, sigma_1=s1, mean_2=m2, sigma_2=s2, prior_1=prior, x=0.7)
    r, xs = shown.readings(), np.linspace(-20, 20, 40_001)

    def joint(x):
        return np.array(
            [prior * stats.norm.pdf(x, m1, s1), (1 - prior) * stats.norm.pdf(x, m2, s2)]
        )

    assert r["posterior_1"] == approx(joint(0.7)[0] / joint(0.7).sum())
    assert r["least_error"] == approx(integrate.trapezoid(joint(xs).min(axis=0), xs), abs=1e-6)
    says_2 = (xs > shown.threshold) == (m2 >= m1)
    assert r["error"] == approx(integrate.trapezoid(np.where(says_2, *joint(xs)), xs), abs=5e-4)
    assert len(shown.boundaries()) == crossings
    for x in shown.boundaries():
        assert joint(x)[0] == approx(joint(x)[1])
    outlines = [mark.xy.T for mark in shown.picture().marks if isinstance(mark, Area)]
    shaded = sum(abs(integrate.trapezoid(y, x)) for x, y in outlines)
    assert shaded == approx(r["error"], abs=1e-3)


def test_the_posterior_where_both_likelihoods_underflow():
    shown = lab("bayes", mean_1=-6, mean_2=-6, sigma_1=0.2, sigma_2=0.2, x=6)
    assert shown.readings()["posterior_1"] == approx(0.6)


def test_the_gaussian():
    m, C, x, A = [1, -2], np.array([[3, -1.2], [-1.2, 1]]), [2, 0.5], np.array([[1, 2], [0, -1]])
    shown = lab("gaussian", m=m, C=C, x=x, A=A, samples=2000, topic="image")
    r = shown.readings()
    assert r["mahalanobis"] == approx(mahalanobis(x, m, np.linalg.inv(C)))
    assert r["density"] == approx(stats.multivariate_normal(m, C).pdf(x))
    assert [r["short_axis"], r["long_axis"]] == approx(np.linalg.eigvalsh(C) ** 0.5)
    images = shown.drawn() @ A.T
    assert np.cov(shown.drawn().T) == approx(C, abs=0.2)
    assert results(shown)["Am"] == approx(images.mean(axis=0), abs=0.1)
    assert results(shown)[r"A C A^\top"] == approx(np.cov(images.T), abs=0.2)


def test_a_singular_covariance_has_samples_but_no_distance():
    shown = lab("gaussian", m=[0, 0], C="1 2 2 4")
    assert shown.drawn() @ [2, -1] == approx(0, abs=1e-12)
    assert np.isnan(shown.readings()["mahalanobis"])


def test_sums_become_normal():
    totals, chances = lab("gaussian", die=[1] * 6, throws=2).sums.exact()
    assert 36 * chances == approx(6 - np.abs(totals - 7))
    coin = lab("gaussian", topic="sums", die=[3, 1, 0, 0, 0, 0], throws=12)
    heads, k = stats.binom(12, 0.25), np.arange(-1, 13)
    bell = stats.norm(heads.mean(), heads.std())
    assert coin.readings()["skewness"] == approx(heads.stats("s"))
    assert coin.readings()["gap"] == approx(np.abs(heads.cdf(k) - bell.cdf(k + 0.5)).max())
    (bars,) = (mark for mark in coin.picture().marks if isinstance(mark, Bars))
    assert bars.heights == approx(heads.pmf(bars.x - 12), abs=0.02)
    gaps = [lab("gaussian", throws=n).readings()["gap"] for n in (1, 4, 40)]
    assert gaps[0] > gaps[1] > gaps[2] < 0.01


def test_the_likelihood_and_its_maximum():
    shown = lab("likelihood", points=[-2, 0.3, 1, 4], m=0.5, variance=2)
    r = shown.readings()

    def loss(p):
        return -stats.norm.logpdf(shown.points, p[0], abs(p[1]) ** 0.5).sum()

    best = optimize.minimize(loss, [0, 1], tol=1e-9)
    assert r["log_likelihood"] == approx(-loss([0.5, 2]))
    assert [r["best_m"], r["best_variance"]] == approx(best.x, abs=1e-4)
    assert r["shortfall"] == approx(loss([0.5, 2]) - best.fun)
    assert "This is the maximum" in lab("likelihood", m=1, variance=1.5).account().text
    assert "no maximum" in lab("likelihood", points=[0.1] * 3).account().text


def test_the_kernel_is_the_scalar_product_of_the_features():
    for x, other in np.random.default_rng(0).uniform(-3, 3, (10, 2, 2)):
        shown = lab("feature-space", x=x, x_prime=other, six_features=True)
        three, six = (polynomial_kernel([x], [other], 2, 1, c).item() for c in (0, 1))
        assert [shown.readings()[name] for name in ("kernel", "feature_product")] == approx(
            [three] * 2
        )
        assert results(shown)[r"\varphi_6(x)^\top \varphi_6(x')"] == approx(six)
        r = shown.with_values({"map": "bowl"}).readings()
        assert r["kernel"] == approx(r["feature_product"])


def test_a_plane_separates_what_no_line_can():
    shown = LABS["feature-space"]
    rows = -(2 * LABELS - 1)[:, None] * np.c_[shown.points, np.ones(len(LABELS))]
    line = optimize.linprog(np.zeros(3), rows, -np.ones(len(rows)), bounds=(None, None))
    assert line.status == 2  # infeasible
    assert shown.readings()["errors"] == 0
    assert shown.views()["Feature space"].mesh @ shown.w + shown.b == approx(0, abs=1e-12)
    assert lab("feature-space", centre=[1, 0]).readings()["errors"] > 0
    moved = lab("feature-space", centre=[1, 0], map="bowl", w=[-2, 0, 1], b=-1.2)
    assert moved.readings()["errors"] == 0
