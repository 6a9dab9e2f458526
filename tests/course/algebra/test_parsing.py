"""Typed formulas, against the same sums done directly in numpy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from latex2mathml.converter import convert

from algorithms.core.errors import InputError
from mlgui.course.algebra.latex import latex
from mlgui.course.algebra.parsing import parse
from mlgui.course.algebra.sampling import sample
from mlgui.course.algebra.tree import Symbol

SYMBOLS = {
    symbol.key: symbol
    for symbol in (
        Symbol("A", shape=("p", "p"), quality=("definite",)),
        Symbol("B", shape=("p", "p"), quality=("invertible",)),
        Symbol("w", shape=("p",)),
        Symbol("m_1", shape=("p",)),
        Symbol("x", ("n",), shape=("N", "p")),
        Symbol("t", ("n",), shape=("N",), quality=("sign",)),
        Symbol("a\N{COMBINING CIRCUMFLEX ACCENT}", ("n",), shape=("N",)),
        Symbol("λ", quality=("positive",)),
        Symbol("C", quality=("positive",)),
    )
}
VALUES = sample(SYMBOLS, {"p": 2, "N": 3}, 1, simple=False)
A, B, w, m, X, t, a, penalty, C = (VALUES.given[key] for key in SYMBOLS)


def value(text):
    return VALUES.of(parse(text, SYMBOLS)).squeeze()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("w^T B w; wᵀBw; w'Bw; wTBw; w^{\\top} B w; w·(B*w); dot(w, Bw); tr(B w w^T)", w @ B @ w),
        ("B^-1 w; B⁻¹w; inv(B) w; B^{-1}w; B**(-1) w; (B^-T)^T w", np.linalg.solve(B, w)),
        ("||w||^2; ‖w‖²; |w|^2; norm(w)^2; \\|w\\|^2; w_1^2 + w2^2 + w₃²; sum_i w_i^2", w @ w),
        ("||w - m_1||; ‖w−m₁‖; ||m1 - w||; |w-m_{1}|", np.linalg.norm(w - m)),
        ("|t_1||C|; |-C|; [C]_+; max(0, C); e^(ln C); exp(log(C)); sqrt(C^2); √C √C", C),
        ("1/2 lambda; λ/2; ½λ; .5*\\lambda; \\frac{\\lambda}{2}; 5e-1 λ; -(-λ)/2", penalty / 2),
        ("-C^2; 0 - C C; C * -C; -(C)^2", -(C**2)),
        ("1/2C; C/2", C / 2),
        (
            "sum_n â_n t_n x_n; Σâₙtₙxₙ; sum(ahat_n t_n x_n); sum a t x; sum_i a_i*t_i*x_i; "
            "\\sum_{n}^{N} \\hat{a}_n t_n x_n; Σ an tn xn; sum_n x_n t_n a_n",
            (a * t) @ X,
        ),
        (
            "sum_n sum_m t_n t_m x_n^T x_m; sum_nm t_n t_m x_n·x_m; sum sum t_i t_j x_i'x_j",
            t @ X @ X.T @ t,
        ),
        ("sum_n a_n + 1; 1 + sum(a)", a.sum() + 1),
        ("sum_n (a_n + 1); sum(a + t^2)", a.sum() + len(a)),
        ("sum_n a_n x_n / sum_n a_n; x^T a / sum a", a @ X / a.sum()),
        ("w^tBw; w^{t}Bw; wᵗBw; transpose(w) B w; w.T @ B @ w; <w, Bw>; ⟨w, Bw⟩", w @ B @ w),
        ("w.T.dot(B).dot(w); \\mathbf{w}^\\mathsf{T} B \\vec w; w^\\prime B %*% w", w @ B @ w),
        ("B^+ w; B^{+}w; B⁺w; B†w; B^\\dagger w; np.linalg.pinv(B) w", np.linalg.solve(B, w)),
        ("w^+; pinv(w); w^T (w w^T)^+; inverse(w'w) w", w / (w @ w)),
        ("(-C)^+ + C^+; ln(e^+C); C^+1; pinv(1/C)", C),
        ("ln det A; ln|A|; ln(det(A))", np.linalg.slogdet(A)[1]),
        ("(1, C, λ); [1, C, lambda]", np.array([1, C, penalty])),
    ],
)
def test_a_formula_means_the_same_however_it_is_typed(texts, expected):
    for text in texts.split("; "):
        assert value(text) == pytest.approx(expected), text
        assert "\\" not in convert(latex(parse(text, SYMBOLS))), text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("w w", "a column of 3 cannot multiply a column of 3"),
        ("A + λ", "a number cannot be added to a 3 × 3 matrix"),
        ("w / A", "Multiply by its inverse"),
        ("w^2", "only a square matrix"),
        ("A^1000", "up to 64"),
        ("w_7", "there is no w₇"),
        ("t_n", "put sum_n first"),
        ("(w", "A closing \\) is missing"),
        ("w)", "does not match"),
        ("w +", "missing at the end"),
        ("z", "no symbol z here. Use A, B, w, m₁, xₙ"),
        ("A\\w", "type A\\^-1 b or pinv"),
        ("C2", "Put a sign"),
        ("2^3^2", "Put brackets"),
        ("__import__('os').system('ls')", "subscript"),
        ("grad(C, C)", "no symbol g"),
        ("(" * 30 + "1" + ")" * 30, "nested 20 deep"),
        ("1+" * 300 + "1", "too long"),
        ("".join(f"sum_{k} t_{k} " for k in "bcdfghijkl"), "too much to work out"),
    ],
)
def test_what_cannot_be_worked_out_says_why(text, message):
    with pytest.raises(InputError, match=message):
        value(text)


def grown(inner):
    """Each is a text, how tightly it binds, and its value. Only needed brackets are written."""

    def held(item, binding):
        return item[0] if item[1] >= binding else f"({item[0]})"

    return st.one_of(
        st.builds(lambda u, v: (f"{u[0]} + {held(v, 1)}", 0, u[2] + v[2]), inner, inner),
        st.builds(lambda u, v: (f"{u[0]} - {held(v, 1)}", 0, u[2] - v[2]), inner, inner),
        st.builds(lambda u, v: (f"{held(u, 1)} {held(v, 2)}", 1, u[2] @ v[2]), inner, inner),
        st.builds(lambda u: (f"{held(u, 1)} / C", 1, u[2] / C), inner),
        st.builds(lambda u: (f"-{held(u, 1)}", 0, -u[2]), inner),
        st.builds(lambda u: (f"{held(u, 2)}^T", 2, u[2].T), inner),
        st.builds(lambda u: (f"{held(u, 3)}^2", 2, u[2] @ u[2]), inner),
        st.builds(lambda u: (f"‖{u[0]}‖ A", 1, np.linalg.norm(u[2]) * A), inner),
    )


LEAVES = [("A", 3, A), ("B", 3, B), ("B^-1", 2, np.linalg.inv(B)), ("w w^T", 1, np.outer(w, w))]


@given(st.recursive(st.sampled_from(LEAVES), grown, max_leaves=6))
def test_random_formulas_have_the_right_value_and_so_do_their_previews(formula):
    text, _, expected = formula
    for typed in (text, latex(parse(text, SYMBOLS))):
        assert value(typed) == pytest.approx(expected, abs=1e-9), typed


def test_random_text_gives_a_value_or_a_refusal():
    bits = [
        *"AwxtC12()[]{}|‖^_+-*/·,;' T.eΣλ²ₙ□\\=\0é😀",
        "sum_n",
        "x_n",
        "ln",
        "max(",
        "frac",
        "^-1",
    ]
    chance, read = np.random.default_rng(0), 0
    for _ in range(1500):
        text = "".join(bits[k] for k in chance.integers(len(bits), size=chance.integers(1, 7)))
        try:
            convert(latex(parse(text, SYMBOLS)))
            read += value(text).ndim <= 2
        except InputError:
            pass
    assert read > 50


def test_random_values_keep_their_assumptions():
    for seed in range(20):
        given = sample(SYMBOLS, {"p": 2, "N": 3}, seed, simple=seed > 9).given
        assert np.array_equal(given["A"], given["A"].T) and np.linalg.eigvalsh(given["A"]).min() > 0
        assert (
            set(given["t_"]) == {-1, 1} and given["C"] > 0 and abs(np.linalg.det(given["B"])) > 0.4
        )
