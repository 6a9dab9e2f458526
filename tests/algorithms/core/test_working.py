import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.arithmetic import det, exp, inverse, norm, num, smaller
from algorithms.core.explanation import Working, work
from algorithms.core.wording import show
from tests.support.by_hand import by_hand, check_working


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.5, "0.5"),
        (1.125, "1.125"),
        (0.1 + 0.2, "0.3"),
        (-1 / 3, "−0.333"),
        (0.99996123, "1.00"),
        (8901.7687, "8902"),
        (1_700_000_002, "1700000002"),
        (1.23456789e-7, "1.23×10⁻⁷"),
        (-0.0, "0"),
        (float("inf"), "∞"),
    ],
)
def test_numbers_read_naturally(value, text):
    assert show(value) == text


def test_brackets_appear_only_where_they_are_needed():
    assert (num(-2) - num(-3) * 4).latex(3) == r"-2 - \left(-3 \cdot 4\right)"
    assert ((num(1) + 2) * -3).latex(3) == r"\left(1 + 2\right) \cdot \left(-3\right)"
    assert (num(-2) ** 2).latex(3) == r"{\left(-2\right)}^{2}"


def test_cancellation_gets_the_figures_it_needs():
    a, b = 1000.123456, 1000.120001
    line = work("d", "a - b", num(a) - b, a - b)
    assert float(line.numbers[0]) - float(line.numbers[1][2:]) == pytest.approx(0.00346, abs=1e-5)


def test_the_checker_catches_a_wrong_line():
    with pytest.raises(AssertionError):
        check_working(Working("y", "a + b", ("1", "+ 2"), "3.01", np.array(3.01)))
    with pytest.raises(AssertionError):
        check_working(work("y", "a + b", num(1) + 2, 4))


def test_numbers_that_cannot_give_the_result_are_never_shown():
    nearly_singular = np.array([[1, 1], [1, 1 + 4e-16]])
    w = np.linalg.solve(nearly_singular, [1, 2])
    for line in (
        work("y", "a + b", num(1) + 2, 4),
        work("w", "f", inverse(nearly_singular) @ [1, 2], w),
    ):
        assert line.withheld
        assert line.result
        assert not line.numbers


def test_a_slash_divides_what_is_too_tall_to_stack():
    assert (num([1, 2]) / 4).latex(3) == r"\begin{pmatrix} 1 \\ 2 \end{pmatrix} / 4"
    halved = (num(1) + 2).over(num(3) * 4)
    assert halved.latex(3) == r"\left(1 + 2\right) / \left(3 \cdot 4\right)"
    assert by_hand(halved.latex(3)) == halved.value() == 0.25


sizes = st.floats(1e-7, 1e7) | st.floats(-1e7, -1e-7)


@given(sizes, sizes, sizes, sizes)
def test_displayed_numbers_give_the_displayed_result(a, b, c, d):
    check_working(work("y", "f", (num(a) - b) * c - num(d) / a, (a - b) * c - d / a))
    check_working(work("y", "f", -(num(a) ** 2) + smaller(b, c), -(a**2) + min(b, c)))
    check_working(work("y", "f", exp(-num(abs(a)) / 1e7) * b, np.exp(-abs(a) / 1e7) * b))


def test_vectors_and_matrices():
    A, x = np.array([[2.0, 1], [1, 3]]), np.array([1.0, -2])
    expression = num(x) @ (inverse(A) @ x) + det(A) * norm(x)
    assert by_hand(expression.latex(3)) == pytest.approx(3 + 5 * 5**0.5)


def test_a_quotient_of_large_numbers_is_not_mistaken_for_cancellation():
    a, b = 1.2349e14, 1.0051e14
    assert work("q", "a / b", num(a) / b, a / b).result == "1.23"
    a, b = 9.2349e14, 1.0051e14
    assert work("q", "a / b", num(a) / b, a / b).result == "9.19"
