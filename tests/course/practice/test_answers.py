import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.errors import InputError
from algorithms.core.wording import show
from mlgui.course.answers import (
    along,
    near_enough,
    places_for,
    precision,
    read_number,
    written,
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.75", 0.75), ("0,75", 0.75), (" 3 / 4 ", 0.75), (",5", 0.5), ("2.", 2), ("+2", 2),
        ("−7/2", -3.5), ("7/-2", -3.5), ("1,5/0,5", 3), ("(-1)/(4)", -0.25), ("1,234", 1.234),
        ("1E-3", 0.001), ("2.5×10⁻⁵", 2.5e-5), ("3*10^2", 300), ("1/√2", 0.5**0.5),
        ("2 sqrt(5)/5", 2 / 5**0.5), ("-√4", -2), ("1/2√2", 2**-1.5), ("1/2×10³", 5e-4),
        ("ln(9)/4", math.log(3) / 2), ("2+2", 4), ("2²", 4),
        ("1/(1 + e^-2)", 1 / (1 + math.exp(-2))),
    ],
)  # fmt: skip
def test_numbers_are_read_as_people_write_them(text, value):
    assert read_number(text) == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    ["", "-", "1/0", "1/", "1 1/2", "1, 2", "1,2,3", "nan", "inf", "1e999",
     "1_0", "9**9**9", "ln 0", "print(1)", "√-1", "1" * 500],
)  # fmt: skip
def test_anything_else_is_refused_with_the_forms_that_would_do(text):
    with pytest.raises(InputError, match="Type one number"):
        read_number(text)


@given(st.text("0123456789.,/-+e√() ×^⁻²", max_size=12))
def test_no_text_gives_anything_but_a_finite_number_or_a_refusal(text):
    try:
        value = read_number(text)
    except InputError:
        return
    assert math.isfinite(value)


@given(st.floats(1e-30, 1e30), st.sampled_from((-1, 1)))
def test_an_answer_typed_as_it_is_shown_is_right(size, sign):
    for shown in (show(sign * size), written(sign * size)):
        assert near_enough(read_number(shown), sign * size)


@pytest.mark.parametrize(
    ("typed", "true", "right"),
    [
        (0.33, 1 / 3, True), (0.3, 1 / 3, False), (0.14, 1 / 7, True), (-0.33, 1 / 3, False),
        (1.999, 2, True), (121, 120, False), (2.03, 2, False), (0, 0.004, False),
        (0.04, 0.0432, True), (0.05, 0.0432, False), (0.004, 0.0043, True), (2e-7, 2.4e-7, False),
        (0.0004, 0, True), (0.01, 0, False), ([1, 2], [1, 2.1], False),
    ],
)  # fmt: skip
def test_the_tolerance(typed, true, right):
    assert near_enough(typed, true) is right


def test_a_direction_may_have_any_length():
    vectors = [8, 7], [-0.8, -0.7], [1e300, 0.875e300], [1, 1], [0, 0]
    assert [along(v, [16, 14]) for v in vectors] == [1, -1, 1, 0, 0]


@given(st.lists(st.floats(-500, 500).filter(lambda v: abs(v) > 1e-9), min_size=1, max_size=4))
def test_rounding_as_the_question_asks_is_always_right(values):
    places = places_for(*values)
    figures = "significant" in precision(places)
    for value in values:
        rounded = float(f"{value:.3g}") if figures else round(value, places)
        assert rounded and near_enough(rounded, value)
