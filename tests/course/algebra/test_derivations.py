import re

import numpy as np
import pytest
from latex2mathml.converter import convert
from sklearn.svm import SVC

from algorithms.core.errors import InputError
from mlgui.course.algebra.latex import latex
from mlgui.course.derivations.exercise import Exercise
from mlgui.course.derivations.live import live_stages, numbers_of, value_of
from mlgui.course.derivations.marking import flaw, holds, judge
from mlgui.course.derivations.reading import course_derivations, find_derivation, read_derivation
from mlgui.course.lessons.lesson import BenchScene
from mlgui.course.practice.catalogue import question
from tests.support.rehearsal import rehearse

DERIVATIONS = {id: find_derivation(id) for id in course_derivations()}
EACH = pytest.mark.parametrize("derivation", DERIVATIONS.values(), ids=list(DERIVATIONS))
# Forms of a student's own: the derivation, the line, and then the forms.
OWN = """
projection 2; u'x/(u'u); dot(x,u)/|u|^2; c = (x·u)/(u·u)
matrix-power 3; S D D^n inv(S); S(DⁿD)S⁻¹
quadratic-gradient 1; x'Ah + h'Ax + h'Ah; 2x^TAh + h^TAh
quadratic-gradient 3; (A + A^T)x; 2A'x; Ax + Ax
gaussian-image 3; A(AC)^T; AC'A'
gaussian-image 4; (y-Am)' A^-T C^-1 A^-1 (y-Am); (A^-1 y - m)^T inv(C) (A^-1 y - m)
likelihood 1; -N/2 ln(2pi) - N ln sigma - 1/(2σ²) sum (x_n-m)^2
likelihood 3; (sum_i x_i)/N; sum(x)/N; \\frac{1}{N}\\sum_{n=1}^{N} x_n
likelihood 5; sum(x_n^2)/N - m^2; σ² = Σ(xₙ−m)²/N
normal-equations 2; (w'X'Xw - 2t'Xw + t't)/2; ½‖Xw‖² − tᵀXw + ½‖t‖²
normal-equations 3; X^T(Xw - t); Xtilde'*(Xtilde*wtilde - t); -X̃ᵀ(t − X̃w̃)
ridge 3; inv(lambda D + X'X) X't
nearest-mean 2; d1^2 - d2^2 + 2ln(P2/P1); d_1^2 - 2 ln P_1 + 2 ln P_2 - d_2^2
linear-discriminant 4; ln(P2/P1) + (m1'C^-1 m1 - m2'C^-1 m2)/2
fisher 2; 2(S_B w - J S_W w)/(w'S_W w)
fisher 5; 3 inv(SW)(m2 - m1); w ∝ -S_w^-1 (m1-m2)
perceptron 3; w + eta x_n t_n; w + η t_n^3 x_n; w + η x_n/t_n
sigmoid-slope 3; σ(1-σ); sigma - sigma^2; σ(s)(1-σ(s)); σ(s)σ(-s)
logistic-gradient 2; t_n(σ(t_n y_n) - 1); σ(y_n) - (1 + t_n)/2
hidden-delta 3; sum_k delta'_k w'_jk h'(s_j); h'(s_j) sum_k w_jk δ_k
output-delta 2; -(t - y)h'(s)
normal-equations 1; (Xw-t).(Xw-t)/2; (Xw-t).T (Xw-t)/2; (Xw-t)^t(Xw-t)/2
normal-equations 2; ||Xw||_2^2/2 - t'Xw + t't/2.
normal-equations 3; X'Xw - X't = 0; ∇E = X'(Xw - t) = 0; X'Xw - X't.
fisher 4; J(w) S_W w; J(S_W w)
fisher 5; w \\propto S_W^{-1}(m_2 - m_1)
hard-margin-dual 1; w'w/2 - sum a_n(t_n y(x_n) - 1)
hard-margin-dual 2; -sum_(n=1)^(N) a_n t_n = 0
hard-margin-dual 6; sum a - 1/2 sum_{n,m=1}^N a_n a_m Q_nm; sum a - 1/2 sum_i,j a_i a_j Q_ij
soft-margin-dual 2; C - a - mu = 0
hinge 2; sum [1 - t_n y_n]+ + ||w||^2/(2C)
quadratic-features 3; (1, √2 x1, √2 x2, x1^2, x2^2, √2 x1 x2)^T
m-step 2; 1/N_k sum_n q_nk x_n
m-step 6; N_k/N
hard-margin-dual 6; sum a - 1/2 a^T Q a; Σaₙ − ½ΣΣaₙaₘtₙtₘk(xₙ,xₘ)
hard-margin-dual 6; sum_i a_i - .5 sum_ij a_i a_j Q_ij
hinge 1; [1 - t_n y_n]_+; max(1 - tn yn, 0)
quadratic-features 3; (x1^2, x2^2, sqrt(2) x1 x2, √2 x1, √2 x2, 1)
smo-step 4; (E_j - E_i)/||phi(x_i) - phi(x_j)||^2; (Ej-Ei)/(k(x_i,x_i) + kjj - 2k(x_j,x_i))
svr-dual 5; -1/2 (a - ahat)^T K (a - ahat) - eps sum(a + ahat) + (a - ahat)^T t
normal-equations 5; X^+ t; X^+t; pinv(X) t; X†t; w = X⁺t; (XtX)^-1 Xtt; inv(XtX)Xt t; (X'X)^+ X't
normal-equations 5; np.linalg.inv(X.T @ X) @ X.T @ t; (\\mathbf{X}^\\top X)^{-1} X^\\top t
normal-equations 1; (Xw-t)t(Xw-t)/2; <Xw-t, Xw-t>/2
normal-equations 2; (wtXtXw - 2wtXtt + ttt)/2
normal-equations 3; XtXw - Xtt; Xt(Xw - t)
ridge 3; (XtX + λD)^-1 Xtt
projection 2; utx/(utu)
perceptron 1; -t_n wtx_n; -twtx
perceptron 3; w + ηtx; w + ηxt
hard-margin-dual 2; -sum at; -a^tt; -att
hinge 1; (1 - t_n y_n)^+
m-step 2; sum q_nk x_n / sum q_nk; Σ_i q_ik x_i / Σ_j q_jk
"""


@EACH
def test_every_line_is_true_at_random_values_and_in_its_scene(derivation):
    scene = rehearse(derivation.lesson.pages[0])
    bench = isinstance(scene.page.scene, BenchScene)
    stages = live_stages(
        derivation,
        numbers_of(scene.facts, *((scene.setup, scene.frame) if bench else (None, None))),
    )
    for k, line in enumerate(derivation.lines):
        assert flaw(derivation, k) == "", k + 1
        assert value_of(stages[k], line.right) is not None and holds(line, stages[k]), k + 1
        assert "\\" not in convert(line.shown().latex())


@EACH
@pytest.mark.thorough
def test_rewritten_lines_are_right_and_slips_and_copies_are_not(derivation):
    for k, line in enumerate(derivation.lines):
        text = line.answer
        pretty = text.replace("^T", "ᵀ").replace("||", "‖").replace("sum_", "Σ_").replace("-", "−")
        for form in (pretty, f"-(0 - 3 ({text})^T)^T / 3"):
            assert judge(derivation, k, form).outcome == "right", (k + 1, form)
        assert judge(derivation, k, line.gap, in_gap=True).outcome == "right"
        assert judge(derivation, k, f"-1.01 ({text})").outcome == "wrong"
        for why, slip in line.slips.items():
            assert judge(derivation, k, latex(slip)) == ("wrong", why)
        for copy in (
            latex(line.left),
            *(f"1 ({up.answer}) + 0" for up in derivation.lines[:k][-1:]),
        ):
            assert judge(derivation, k, copy).outcome != "right", (k + 1, copy)


@pytest.mark.parametrize("row", OWN.strip().splitlines(), ids=lambda row: row.partition(";")[0])
def test_a_students_own_forms_are_right(row):
    place, *forms = row.split("; ")
    id, number = place.split()
    for form in forms:
        assert judge(DERIVATIONS[id], int(number) - 1, form) == ("right", ""), form


@pytest.mark.parametrize(
    ("id", "number", "text", "outcome", "words"),
    [
        ("normal-equations", 2, "(t - Xw)'(t - Xw)/2", "again", "only repeats"),
        ("normal-equations", 2, "(t - Xw)'(t - Xw)/2 + t't - t't", "again", "still there"),
        ("normal-equations", 2, "E + t't - t't", "again", "do without E"),
        ("matrix-power", 3, "S D^n S^-1 S D S^-1 S S^-1", "again", "no simpler"),
        ("quadratic-features", 1, "(x'^T x + 1)(x'^T x + 1)", "again", "form described"),
        ("likelihood", 1, "-N/2 ln(2πσ^2) - sum (x_n-m)^2/2σ^2", "again", "Put brackets"),
        ("hard-margin-dual", 2, "sum a t = 0", "again", "at the solution"),
        ("normal-equations", 4, "X'Xw - X't = 0", "again", "at the solution"),
        ("hard-margin-dual", 6, "sum a - ||sum a t φ(x)||^2/2", "again", "without φ"),
        ("svr-dual", 4, "a + μ = 0", "wrong", "C from the objective"),
        ("m-step", 5, "sum_k N_k / λ", "again", "without Nₖ"),
        ("hidden-delta", 3, "cos(s_j) sum_k w_jk δ_k", "again", "form described"),
        ("normal-equations", 4, "Xt", "again", "whether t is a transpose"),
        ("normal-equations", 3, "XtXw - Xt", "again", "whether t is a transpose"),
        ("normal-equations", 3, "XtXw + Xtt", "wrong", "Yours gives"),
        ("normal-equations", 4, "X t", "wrong", "cannot multiply"),
        ("normal-equations", 5, "2 X^+ t", "wrong", "Yours gives"),
        ("normal-equations", 5, "X\\t", "again", "pinv"),
        ("normal-equations", 5, "X+ t", "again", "is raised"),
        ("normal-equations", 5, "(X'X)-1 X't", "again", "is raised"),
        ("normal-equations", 4, "t(X) %*% t", "again", "for a transpose"),
        ("normal-equations", 4, "X.t t", "again", "for a transpose"),
        ("likelihood", 5, "sum (x_n - m)2 / N", "again", "is raised"),
        ("likelihood", 3, "sum (0,5 x_n) 2/N", "again", "a point in a decimal"),
        ("matrix-power", 3, "S D^n+1 S^-1", "again", "each exponent"),
        ("logistic-gradient", 1, "-t_n e^-t_n y_n/(1 + e^-t_n y_n)", "again", "each exponent"),
        ("sigmoid-slope", 2, "e-s/(1 + e-s)", "again", "is raised"),
        ("projection", 2, "x*u/(u*u)", "again", "scalar product"),
        ("projection", 2, "x'u/u^2", "again", "squared length"),
        ("sigmoid-posterior", 4, "(d_2^2 - d_1^2)/2 + ln P_1/P_2", "again", "Put brackets"),
        ("hinge", 3, "1/2C", "again", "Put brackets"),
        ("normal-equations", 3, "w'X'X - t'X", "wrong", "a row of 2, .* column of 2. Transpose it"),
        ("normal-equations", 5, "X^-1 t", "wrong", "not a 3 × 2 matrix.*with N = 3"),
        ("ridge", 3, "(X'X + λ)^-1 X't", "wrong", "number cannot be added to a 2 × 2"),
        ("quadratic-gradient", 3, "2 A x + h", "wrong", r"Try A.=.\(-?.*Yours gives"),
        ("margin-width", 3, "sqrt(-y^2)", "wrong", "not always defined"),
        ("margin-width", 3, "|y| / |w|", "wrong", "Yours gives"),
    ],
)
def test_a_line_that_is_not_accepted_is_told_why(id, number, text, outcome, words):
    verdict = judge(DERIVATIONS[id], number - 1, text)
    assert verdict.outcome == outcome and re.search(words, verdict.words), verdict


def test_a_doubt_costs_no_try_and_a_t_is_shown_as_it_was_read():
    exercise = Exercise(derivation := DERIVATIONS["normal-equations"], "gaps")
    exercise.number = 4
    for text, words in (("X^+ t", "whole side"), ("Xt", "whether t"), ("(X'X)-1", "raised")):
        assert words in exercise.type_in(text).words and not exercise.misses
    assert exercise.type_in("inv(XtX)").outcome == "right" and exercise.first_time == 1
    assert latex(derivation.read(3, "Xtt")) == latex(derivation.read(3, "X^T t"))


def test_a_counter_example_can_be_checked_on_paper():
    words = judge(DERIVATIONS["quadratic-gradient"], 2, "2 A x + x").words.replace("−", "-")
    A, x, mine, true = np.split(np.array(re.findall(r"-?\d+", words), dtype=int), [4, 6, 8])
    assert (2 * A.reshape(2, 2) @ x).tolist() == true.tolist() == (mine - x).tolist()


def test_the_numbers_beside_the_dual_are_those_of_the_scene():
    derivation = DERIVATIONS["soft-margin-dual"]
    scene = rehearse(derivation.lesson.pages[0])
    scene.set("C", 0.2)
    stages = live_stages(derivation, numbers_of(scene.facts, scene.setup, scene.frame))
    fit = SVC(kernel="linear", C=0.2).fit(scene.setup.X, scene.points.labels)
    dual = np.abs(fit.dual_coef_).sum() - (fit.coef_**2).sum() / 2
    assert value_of(stages[4], derivation.lines[4].right) == pytest.approx(dual, abs=1e-3)
    assert live_stages(derivation, {}) == []


@pytest.mark.parametrize(("id", "number"), [("projection", 1), ("margin-width", 2)])
def test_an_unknown_is_listed_with_its_true_value_in_the_scene(id, number):
    derivation = DERIVATIONS[id]
    scene = rehearse(derivation.lesson.pages[0])
    bench = (scene.setup, scene.frame) if isinstance(scene.page.scene, BenchScene) else (None, None)
    first, line = (
        live_stages(derivation, numbers_of(scene.facts, *bench))[0],
        derivation.lines[number],
    )
    assert value_of(first, line.left) == pytest.approx(value_of(first, line.right))


def test_every_slip_comes_up_to_be_found_and_every_line_in_some_question():
    for derivation in DERIVATIONS.values():
        slips = [(k, why) for k, line in enumerate(derivation.lines) for why in line.slips]
        hunts = [Exercise(derivation, "slip", seed) for seed in range(len(slips))]
        assert [(hunt.number, hunt.diagnosis) for hunt in hunts] == slips
    asked = {p.prompt for seed in range(1, 13) for p in question("derive-m-step", seed).parts}
    assert asked == {line.why for line in DERIVATIONS["m-step"].lines}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('right = "<<2 A x>>"', 'right = "3 A x"', "line 3: It is not true"),
        ("p p symmetric", "p p", "line 2: It is not true"),
        ("p p symmetric", "p symmetric", "symbol A: Cannot read"),
        ('"A x"', '"A x + A x"', "line 3: One of its slips is right"),
        ("<<2 A>>", "2 B", "line 4, '2 B': There is no symbol B"),
        ("shorter", "shortre", "Did you mean 'shorter'"),
        ("format = 1", "format = 2", "update mlgui"),
    ],
)
def test_a_teachers_file_is_checked_as_it_is_read(tmp_path, old, new, message):
    path = tmp_path / "mine.toml"
    path.write_text(
        DERIVATIONS["quadratic-gradient"].lesson.path.read_text("utf-8").replace(old, new), "utf-8"
    )
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        read_derivation(path)
