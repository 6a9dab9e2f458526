"""Exercises as courses print them, from an empty canvas to the answer on screen."""

import pytest

from tests.support.filing import back_to_window
from tests.support.student import Student


@pytest.fixture
def student(launch, quick_type):
    return Student(launch)


def assert_has(text, *parts):
    """Whatever the spacing."""
    assert not [part for part in parts if part.replace(" ", "") not in text.replace(" ", "")], text


def textbook_kernel(student):
    student.choose("svc")
    student.set(C="inf", kernel="poly", degree="2")
    student.user.press(student.window.algorithm.convention)


def test_a_hard_margin(student):
    student.paste("B (3,1) (5,3); A (0,2) (1,−1)")
    student.choose("svc")
    student.set(C="inf", kernel="linear")
    assert_has(student.finish(), "5/16", "1/8", "3/16", "3/4", "−3/2", "3x₁ + x₂ = 6", "4√10/5")
    assert_has(student.predict("2, 2"), "class B", "= 1/2")
    assert_has(student.solution(), "Gram")
    student.user.press(student.window.centre.model_line.fractions)
    assert_has(student.line, "0.75x₁")


def test_a_polynomial_kernel_on_a_line(student):
    student.paste("B −2, 3; A 0, 1")
    textbook_kernel(student)
    assert_has(student.finish(), "not unique", "y(x) = (1/3)x² − (1/3)x − 1")


def test_xor_with_a_polynomial_kernel(student):
    student.paste("B (1,−1) (−1,1); A (1,1) (−1,−1)")
    textbook_kernel(student)
    assert_has(student.finish(), "y(x) = −x₁x₂")
    assert student.model().count("1/8") == 4


def test_one_round_of_em(student):
    student.choose("gmm")
    student.paste("0, 1, 2, 6, 7, 9")
    student.set(k="2")
    student.give("1/2 1/2 0 5 1 4")
    student.step(2)
    assert_has(student.model(), "0.3888", "0.7754", "6.3239", "0.5639", "5.8965")
    assert_has(student.solution(), "−15.9613", "0.9785", "0.8996", "0.4547", "−13.7974")


def test_k_means_from_named_points(student):
    student.choose("kmeans")
    student.paste("A=(1,1), B=(2,1), C=(4,3), D=(5,4), E=(1,4), F=(6,1)")
    student.set(k="2")
    student.open_values().pick.click()
    back_to_window(student.user)
    student.user.click((1, 1))
    assert student.user.banner == "Click the point for centre 2 of 2."
    student.user.click((5, 4))
    assert_has(student.finish(), "{A, B, E}", "(4/3; 2)", "(5; 8/3)", "40/3")
    distances = zip("ABCDEF", (0, 1, 13, 25, 9, 25), (25, 18, 2, 0, 16, 10), strict=True)
    assert_has(student.solution(), *(f"| {first} | {second} |" for _, first, second in distances))


def test_a_perceptron_with_three_inputs(student):
    student.paste("A (1,1,−1) (2,2,−2); B (1,2,1) (2,1,2)")
    student.set(order="cyclic")
    assert_has(student.finish(), "y(x) = x₂ + 2x₃", "w = (0; 1; 2)", "b = 0")
    assert_has(student.solution(), "Step 1: Learn from point 1", "Step 2: Learn from point 3")


def test_a_perceptron_with_either_rule_for_ties(student):
    student.paste("B (1,0) (0,1); A (−1,0) (−1,−1)")
    student.set(order="cyclic")
    assert_has(student.finish(), "y(x) = 2x₁ + x₂ + 1")
    student.user.command("restart")
    student.set(tie="positive")
    assert_has(student.finish(), "B where y(x) ≥ 0", "y(x) = x₁ + x₂\n")
    assert_has(student.solution(), "Step 1: Learn from point 3", "Step 2: Learn from point 2")


def test_a_bayes_boundary_without_any_points(student):
    student.choose("gaussian-bayes")
    student.give("1/2 1/2  0 0 3 0  1 0 0 1  4 0 0 4")
    assert_has(student.finish(), "circle", "(x₁ + 1)² + x₂² = 4 + 4/3 · ln(16)")
    before = student.model()
    student.step()
    assert student.model() == before and len(student.bench.points) == 0
    assert_has(student.predict("0, 0"), "class A")
    assert_has(student.solution(), "(x₁ + 1)² + x₂²")


def test_least_squares_with_two_inputs(student):
    student.choose("linear-regression")
    student.paste("(1,2)→3, (2,1)→6, (3,3)→6, (4,2)→9, (5,1)→13")
    assert_has(student.finish(), "98/45", "11/9", "46/15")
    assert_has(student.solution(), "X̃ᵀX̃", "X̃ᵀt")


def test_one_step_of_backpropagation(student):
    student.choose("mlp-regression")
    student.paste("(1,2) → (1,0)")
    student.set(hidden="2", activation="sigmoid", optimizer="sgd", rate="1")
    student.set(output="sigmoid", bias=False)
    dialog = student.open_values()
    assert list(dialog.tables[1].block.down) == ["from hidden 1", "from hidden 2"]
    student.give("0.1 -0.2 0.3 0.4  0.5 -0.5 0.2 0.3", dialog)
    student.user.pick(student.window.inside.chooser, "Network")
    labels = student.window.inside.viewer.graph.weight_labels()
    assert [text for _, text in labels] == [
        "0.1",
        "−0.2",
        "0.3",
        "0.4",
        "0.5",
        "−0.5",
        "0.2",
        "0.3",
    ]
    student.step()
    assert_has(student.model(), "0.5612", "−0.5773", "0.2591", "0.2253", "0.123", "0.3925")
    student.user.command("model")
    assert_has(student.click_network(1, 0), "0.6682", "−0.02297")
    assert_has(student.click_network(1, 1, to=0), "0.2591")
    assert_has(student.solution(), "0.6457", "0.6138", "0.465", "0.1827", "−0.09156", "0.11567")
