"""Each kind is answered again from what the student is shown, with none of the product's sums."""

import math
from fractions import Fraction
from functools import cache
from statistics import NormalDist, mean, pvariance

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.svm import SVC

from algorithms.core.marks import Dots, Segments
from mlgui.course.practice import exam
from mlgui.course.practice.answers import read_number, written
from mlgui.course.progress import CourseProgress
from mlgui.course.topics import TOPICS
from mlgui.engine.typeset import typeset
from mlgui.panels.working import formulas
from tests.support.by_hand import by_hand, check_working

SEEDS = range(1, 41)
question = cache(exam.question)


def exact(text):
    return float(Fraction(text.replace("−", "-")))


def as_shown(q):
    """Read back from the text, so that a given which had to be rounded would be caught."""
    shown = {name: np.array([exact(cell) for cell in cells]) for name, *cells in q.cells}
    for name, value in q.given.items():
        shown[name] = np.vectorize(lambda v: exact(written(v)))(np.array(value, dtype=float))[()]
    shown |= {line.name: by_hand(line.result) for line in q.matrices}
    if "x₂" in shown:
        shown["X"] = np.column_stack([shown["x₁"], shown["x₂"]])
    return shown


def eigenvalues(s):
    (a, b), (c, d) = s["A"]
    small, large = (k for k in range(-20, 21) if (a - k) * (d - k) == b * c)
    return large, small, (b, large - a)


def least_squares(s):
    fit = Ridge(alpha=s.get("λ", 0)).fit(s["x"][:, None], s["t"])
    return fit.coef_[0], fit.intercept_, fit.coef_[0] * s["x₀"] + fit.intercept_


def posterior(s):
    groups = [s["x"][s["t"] == t].tolist() for t in (-1, 1)]
    joint = [len(g) * NormalDist(mean(g), pvariance(g) ** 0.5).pdf(s["x₀"]) for g in groups]
    return [*map(mean, groups)], [*map(pvariance, groups)], joint[1] / sum(joint)


def fisher(s):
    first, second = (s["X"][s["t"] == t] for t in (-1, 1))
    # Regressing the labels on x gives Fisher's direction.
    w = np.linalg.lstsq(np.column_stack([s["X"], np.ones(len(s["t"]))]), s["t"])[0][:2]
    within = np.cov(first.T, bias=True) + np.cov(second.T, bias=True)
    return second.mean(axis=0) - first.mean(axis=0), within, w


def perceptron(s):
    n = np.flatnonzero(s["t"] * (s["X"] @ s["w"] + s["b"]) <= 0)[0]
    return n, s["w"] + s["η"] * s["t"][n] * s["X"][n], s["b"] + s["η"] * s["t"][n]


def backpropagation(s):
    h = (lambda a: max(a, 0)) if s["relu"] else (lambda a: 1 / (1 + math.exp(-a)))

    def y(p):
        return p[0] * h(p[2:4] @ s["x"] + p[4]) + p[1] * h(s["u₂"] @ s["x"] + s["b₂"]) + s["c"]

    p = np.r_[s["v"], s["u₁"], s["b₁"]]
    rises = [(s["t"] - y(p + e)) ** 2 / 2 - (s["t"] - y(p - e)) ** 2 / 2 for e in 1e-5 * np.eye(5)]
    new = p - s["η"] * np.array(rises) / 2e-5
    return y(p), new[:2], new[2:4], new[4]


def margin(s):
    fit = SVC(kernel="linear", C=1e6, tol=1e-10).fit(s["X"], s["t"])
    w, b = fit.coef_[0], fit.intercept_[0]
    assert (s["a"] * s["t"]) @ s["X"] == pytest.approx(w, abs=1e-5)
    assert s["a"] @ s["t"] == pytest.approx(0, abs=1e-12)
    return w, b, np.abs(s["X"] @ w + b).min() / np.linalg.norm(w)


def kkt(s):
    fit = SVC(kernel="linear", C=s["C"], tol=1e-10).fit(s["X"], s["t"])
    assert [*fit.coef_[0], *fit.intercept_] == pytest.approx([*s["w"], s["b"]], abs=1e-5)
    a, ty = np.zeros(6), np.round(s["t"] * (s["X"] @ s["w"] + s["b"]), 9)
    a[fit.support_] = np.abs(fit.dual_coef_[0])
    assert not a[ty > 1].any() and np.allclose(a[ty < 1], s["C"])
    states = [0 if v > 1 else 1 if v == 1 else 2 if v > 0 else 3 for v in ty]
    return *states, sum(1 - v for v in ty if v < 1)


def smo(s):
    """Platt's own form, with L and H."""
    X, t, a, C, i, j = s["X"], s["t"], s["a"], s["C"], int(s["i"]) - 1, int(s["j"]) - 1
    assert a @ t == 0 and a.min() >= 0 and a.max() <= C
    K = X @ X.T
    E = K @ (a * t) - t
    if t[i] == t[j]:
        L, H = max(0, a[i] + a[j] - C), min(C, a[i] + a[j])
    else:
        L, H = max(0, a[j] - a[i]), min(C, C + a[j] - a[i])
    a_j = np.clip(a[j] + t[j] * (E[i] - E[j]) / (K[i, i] + K[j, j] - 2 * K[i, j]), L, H)
    return E[j] - E[i], (a[i] + t[i] * t[j] * (a[j] - a_j), a_j)


def kmeans(s):
    leads = np.array([math.dist(x, s["m₂"]) - math.dist(x, s["m₁"]) for x in s["X"]])
    assert leads.all(), "a tie"
    groups = s["X"][leads > 0], s["X"][leads < 0]
    return *(g.mean(axis=0) for g in groups), sum(len(g) * g.var(axis=0).sum() for g in groups)


def em(s):
    bells = [NormalDist(m, v**0.5) for m, v in zip(s["m"], s["σ²"], strict=True)]
    joint = np.array([[bell.pdf(x) for bell in bells] for x in s["x"]]) * s["π"]
    q = joint[:, 0] / joint.sum(axis=1)
    return q, q.mean(), np.average(s["x"], weights=q)


ORACLES = {
    "eigenvectors": eigenvalues,
    "linear-regression": least_squares,
    "gaussian-bayes": posterior,
    "fisher": fisher,
    "perceptron": perceptron,
    "backpropagation": backpropagation,
    "margin": margin,
    "kkt": kkt,
    "solvers": smo,
    "kmeans": kmeans,
    "em": em,
}


@pytest.mark.parametrize("topic", exam.KINDS)
def test_the_answers_agree_with_an_independent_calculation(topic):
    for seed in SEEDS:
        q = question(topic, seed)
        shown = as_shown(q) | {"relu": "max(0, a)" in q.text}
        assert all(not (shown[name] % 1).any() for name in ("X", "x", "t") if name in shown)
        for part, expected in zip(q.parts, ORACLES[topic](shown), strict=True):
            true, expected = part.value, np.array(expected, dtype=float)
            assert part.accepts(expected), (seed, part.label)
            if part.kind != "value":
                true = true / np.linalg.norm(true)
                expected /= np.linalg.norm(expected) * np.sign(expected @ true)
            assert true == pytest.approx(expected, abs=1e-5), (seed, part.label)


@pytest.mark.parametrize("topic", exam.KINDS)
def test_the_worked_answers_can_be_followed_on_paper_and_the_marking_is_fair(topic):
    for seed in SEEDS:
        q = question(topic, seed)
        for line in q.working:
            check_working(line)
        for part in q.parts:
            assert part.accepts([read_number(written(v)) for v in part.value.ravel()])
            wrong = part.value.ravel().copy()
            wrong[np.abs(wrong).argmin()] += 1 if part.options else 0.1 * np.abs(wrong).max() + 0.02
            assert not part.accepts(wrong), (seed, part.label)
            for slip in part.slips.values():
                assert part.accepts(slip) != bool(part.diagnosis(slip))
    assert len({str(as_shown(question(topic, seed))) for seed in SEEDS}) >= 36
    assert str(as_shown(exam.question(topic, 7))) == str(as_shown(question(topic, 7)))
    assert topic in TOPICS


@pytest.mark.parametrize("topic", exam.KINDS)
def test_the_figure_holds_what_the_question_gives_and_the_words_hold_no_latex(topic):
    for seed in (*SEEDS, 4392):  # whose posterior is asked for well beyond the last point
        q = question(topic, seed)
        box = q.figure.box
        for mark in q.figure.marks:
            if isinstance(mark, Dots | Segments) and mark.labels:
                x = (mark.xy if isinstance(mark, Dots) else mark.end)[:, 0]
                assert ((box.left < x) & (x < box.right)).all(), (seed, mark.labels)
        words = [q.text, *(line for line in q.solution if isinstance(line, str))]
        words += [text for part in q.parts for text in (part.label, *part.slips)]
        assert not set("".join(words)) & set("_^\\"), seed


def test_every_kind_of_working_typesets():
    for topic in exam.KINDS:
        for latex in formulas(question(topic, 1).working, numbers=True):
            assert typeset(latex).width > 0


def test_the_weakest_topic_comes_first_and_old_mistakes_are_forgiven():
    progress = CourseProgress()
    for topic, marks in {"em": [0, 0], "fisher": [0, 0, 1], "kkt": [0] * 10 + [1] * 10}.items():
        for right in marks:
            progress.mark(topic, bool(right))
    order = exam.weakest_first(progress)
    assert (order[:3], order[-1]) == (["em", "fisher", "eigenvectors"], "kkt")
