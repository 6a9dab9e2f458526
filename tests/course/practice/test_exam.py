"""Each kind is answered again from what the student is shown, with none of the product's sums."""

import math
import tomllib
from fractions import Fraction
from functools import cache
from statistics import NormalDist, mean, pvariance

import numpy as np
import pytest
from latex2mathml.converter import convert
from sklearn.linear_model import Ridge
from sklearn.svm import SVC

from algorithms.core.marks import Dots, Segments
from mlgui.course.answers import read_number, written
from mlgui.course.practice import catalogue, exam
from mlgui.course.practice.attempt import Attempt
from mlgui.course.progress import CourseProgress
from mlgui.course.topics import TOPICS
from mlgui.engine.typeset import typeset
from mlgui.locate import resource
from mlgui.panels.working import formulas
from tests.support.by_hand import by_hand, check_working
from tests.support.first_course_oracles import ORACLES as FIRST_COURSE
from tests.support.oracles import ORACLES as MORE_ORACLES
from tests.support.tiers import thorough

SEEDS = range(1, 41)
some_seeds = pytest.mark.parametrize("seeds", [SEEDS[:8], thorough(SEEDS[8:])], ids=str)
question = cache(catalogue.question)
CALCULATIONS = [id for id, kind in catalogue.KINDS.items() if kind.repeats]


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
    **MORE_ORACLES,
    **FIRST_COURSE,
}


@pytest.mark.parametrize("topic", CALCULATIONS)
@some_seeds
def test_the_answers_agree_with_an_independent_calculation(topic, seeds):
    for seed in seeds:
        q = question(topic, seed)
        shown = as_shown(q) | {"relu": "max(0, s)" in q.text}
        assert all(not (shown[name] % 1).any() for name in ("X", "x", "t") if name in shown)
        for part, expected in zip(q.parts, ORACLES[topic](shown), strict=True):
            true, expected = part.value, np.array(expected, dtype=float)
            assert part.accepts(expected), (seed, part.label)
            if part.kind != "value":
                true = true / np.linalg.norm(true)
                expected /= np.linalg.norm(expected) * np.sign(expected @ true)
            assert true == pytest.approx(expected, abs=1e-5), (seed, part.label)


@pytest.mark.parametrize("topic", CALCULATIONS)
@some_seeds
def test_the_worked_answers_can_be_followed_on_paper_and_the_marking_is_fair(topic, seeds):
    for seed in seeds:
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
        for k, part in enumerate(q.parts):
            # Followed through from right answers, the method must give the right answer.
            earlier = [each.value for each in q.parts[:k]]
            assert not part.follows or part.follows_from(part.value, earlier), (seed, part.label)


@pytest.mark.thorough
@pytest.mark.parametrize("topic", CALCULATIONS)
def test_questions_vary_with_the_seed_alone(topic):
    assert len({str(as_shown(question(topic, seed))) for seed in SEEDS}) >= 36
    assert str(as_shown(catalogue.question(topic, 7))) == str(as_shown(question(topic, 7)))
    assert catalogue.KINDS[topic].topic in TOPICS


@pytest.mark.parametrize("topic", CALCULATIONS)
@some_seeds
def test_the_figure_holds_what_the_question_gives_and_the_words_hold_no_latex(topic, seeds):
    for seed in (*seeds, 4392):  # whose posterior is asked for well beyond the last point
        q = question(topic, seed)
        box = q.figure and q.figure.box
        for mark in q.figure.marks if box else ():
            if isinstance(mark, Dots | Segments) and mark.labels:
                x = (mark.xy if isinstance(mark, Dots) else mark.end)[:, 0]
                assert ((box.left < x) & (x < box.right)).all(), (seed, mark.labels)
        words = [q.text, *(line for line in q.solution if isinstance(line, str))]
        words += [text for part in q.parts for text in (part.label, *part.slips)]
        assert not set("".join(words)) & set("_^\\"), seed


def test_every_kind_of_working_typesets():
    for topic in CALCULATIONS:
        for latex in formulas(question(topic, 1).working, numbers=True):
            # An unknown command is not an error to the typesetter, which draws its name.
            assert "\\" not in convert(latex), latex
        assert typeset(question(topic, 1).working[-1].latex()).width > 0


def test_the_weakest_topic_comes_first_and_old_mistakes_are_forgiven():
    progress = CourseProgress()
    for topic, marks in {"em": [0, 0], "fisher": [0, 0, 1], "kkt": [0] * 10 + [1] * 10}.items():
        for right in marks:
            progress.mark(topic, bool(right))
    order = exam.weakest_first(progress)
    assert (order[:3], order[-1]) == (["em", "fisher", "projection"], "kkt")


def test_there_are_at_least_thirty_calculations_and_every_topic_has_one():
    assert len(CALCULATIONS) >= 30
    assert {catalogue.KINDS[id].topic for id in CALCULATIONS} == set(TOPICS)
    assert len(catalogue.KINDS) == sum(len(module.KINDS) for module in catalogue.MODULES)


def test_a_why_question_has_one_right_option_and_a_reply_to_each_of_the_others():
    entries = {
        e["ask"]: e
        for each in tomllib.loads(resource("why.toml").read_text("utf-8")).values()
        for e in each
    }
    asked, places = set(), set()
    for id in catalogue.KINDS.keys() - CALCULATIONS:
        for seed in range(1, 13):
            (part,), entry = question(id, seed).parts, entries[question(id, seed).text]
            replies = {option: part.diagnosis([k]) for k, option in enumerate(part.options)}
            assert replies == {entry["right"]: "", **entry["wrong"]}
            asked.add(entry["ask"])
            places.add(int(part.value))
    assert asked == set(entries) and places == {0, 1, 2}
    longest = [len(e["right"]) > max(map(len, e["wrong"])) for e in entries.values()]
    assert mean(longest) < 0.5, "choosing the longest option should not pay"


def test_a_slip_carried_through_costs_only_its_own_marks():
    q = question("linear-regression", 7)
    s, w = as_shown(q), 2.0
    b = s["t"].mean() - w * s["x"].mean()
    attempt = Attempt(q)
    attempt.submit([np.array([v]) for v in (w, b, w * s["x₀"] + b)])
    assert [v.outcome for v in attempt.verdicts] == ["wrong", "follows", "follows"]
    assert attempt.score == "2 of 3 marks" and not attempt.finished
    attempt.submit([part.value for part in q.parts])
    assert attempt.earned == [0.5, 1, 1] and attempt.finished and attempt.right

    guessed = Attempt(q)
    guessed.submit([np.array([w]), np.array([b + 1]), None], last=True)
    assert guessed.earned == [0, 0, 0] and guessed.finished


@pytest.mark.parametrize("topic", CALCULATIONS)
def test_no_earlier_answer_can_upset_the_marking_of_a_later_one(topic):
    q = question(topic, 1)
    for value in (0.0, -3.0, 1e300):
        answers = [
            np.full(1 if p.options else p.value.size, 0 if p.options else value) for p in q.parts
        ]
        Attempt(q).submit(answers)
    blank = Attempt(q)
    blank.submit([None] * len(q.parts))
    assert not any(blank.earned)
