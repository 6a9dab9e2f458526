"""Exercises as courses print them, from an empty canvas to the answer on screen."""

from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QRect, QStringListModel
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QStyleOptionViewItem
from scipy.stats import norm

from tests.support.filing import back_to_window, showing, type_path
from tests.support.student import Student
from tests.support.user import Key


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
    assert_has(student.click_network(1, 0), "Hidden 1, at", "0.6682", "−0.02297")
    assert_has(student.click_network(1, 1, to=0), "0.2591")
    assert_has(student.solution(), "0.6457", "0.6138", "0.465", "0.1827", "−0.09156", "0.11567")


def test_a_soft_margin_with_a_point_on_the_wrong_side(student):
    student.paste("B 2, 4, 0; A 1, −1")
    student.choose("svc")
    student.set(kernel="linear")
    assert_has(student.finish(), "y(x) = (2/3)x − 1/3")


def test_k_means_on_a_line_from_typed_centres(student):
    student.choose("kmeans")
    student.paste("{2, 4, 10, 12, 3, 20, 30, 11, 25}")
    student.set(k="2")
    student.give("2 4")
    assert_has(student.finish(), "= 7\n", "= 25\n", "= 150\n")
    student.user.key(Key.Key_M)
    student.user.click((7, 0))
    assert_has(student.window.step.part.text(), "Centre 1 has", "= 7")


def test_three_centres_before_any_step(student):
    student.choose("kmeans")
    student.paste("A1(2,10), A2(2,5), A3(8,4), B1(5,8), B2(7,5), B3(6,4), C1(1,2), C2(4,9)")
    student.give("2 10 5 8 1 2")
    assert_has(student.finish(), "{A1, B1, C2}", "(11/3; 9)", "(7; 13/3)", "(3/2; 7/2)")


def test_only_the_value_being_typed_is_marked(student):
    student.choose("gaussian-bayes")
    dialog = student.open_values()
    for _ in range(2):
        QTest.keyClick(QApplication.focusWidget(), "1")
        QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
    assert [len(table.selectedItems()) for table in dialog.tables] == [0, 1, 0, 0]
    dialog.reject()


def test_an_m_step_from_responsibilities(student):
    student.choose("gmm")
    student.paste("x = 1, 10, 20")
    student.set(k="2")
    dialog = student.open_values()
    student.user.pick(dialog.starts, "Start from the responsibilities")
    student.give("1 0 0.4 0.6 0 1", dialog)
    student.step(student.user.frame.phase != "M")
    assert_has(student.model(), "7/15", "25/7", "65/4")


def test_a_batch_perceptron_from_given_weights(student):
    student.paste("+: (2, 1), (1, 3)\n−: (−1, 1), (0, −2)")
    student.set(order="batch", rate="1/2")
    student.give("-1 0 0")
    student.step()
    assert_has(student.line, "y(x) = x₁ + (5/2)x₂")


def test_fishers_direction(student):
    student.paste("ω1: (4,1) (2,4) (2,3) (3,6) (4,4)\nω2: (9,10) (6,8) (9,5) (8,7) (10,8)")
    student.choose("fisher")
    student.finish()
    assert_has(student.solution(), "(2.64, −0.44; −0.44, 5.28)")
    w = student.user.frame.model.w
    assert w / np.hypot(*w) == pytest.approx([0.9196, 0.3930], abs=1e-4)


def test_bayes_with_unbiased_variances(student):
    student.paste("A 1, 2, 3; B 6, 8, 10, 12")
    student.choose("gaussian-bayes")
    student.set(unbiased=True)
    student.finish()
    assert_has(student.model(), "20/3", "3/7", "4/7")
    odds = 4 * norm.pdf(4, 9, np.sqrt(20 / 3)) / (3 * norm.pdf(4, 2, 1))
    assert_has(student.predict("4"), f"class A, with probability {1 / (1 + odds):.4f}")


def test_a_parabola_and_a_line_with_a_penalty(student):
    student.choose("linear-regression")
    student.paste("(−1, 2), (0, 1), (1, 2), (2, 5)")
    student.set(degree="2")
    assert_has(student.finish(), "y(x) = x² + 1")
    student.user.command("restart")
    student.set(degree="1", penalty="1")
    assert_has(student.finish(), "y(x) = (5/6)x + 25/12")


def test_a_given_logistic_model_scores_points_that_are_added(student):
    student.choose("logistic")
    student.give("0.05 1 -6")
    assert_has(student.predict("40, 3.5"), "class A, with probability 0.6225")
    line = student.line
    student.user.click((1, 1))
    assert student.line == line and student.user.frame.metrics["errors"] == 0


def test_backpropagation_with_fixed_biases(student):
    student.choose("mlp-regression")
    student.paste("(0.05, 0.10) → (0.01, 0.99)")
    student.set(hidden="2", activation="sigmoid", optimizer="sgd", rate="0.5")
    student.set(output="sigmoid", bias="fixed")
    student.give("0.15 0.25 0.20 0.30  0.40 0.50 0.45 0.55  0.35 0.35  0.60 0.60")
    student.step()
    assert_has(student.model(), "0.1498", "0.3589", "0.4087", "0.5113", "0.5614")


def test_a_forward_pass_through_a_given_network(student):
    student.choose("mlp")
    student.set(hidden="2", activation="relu")
    student.give("1 1 1 1  1 -2  0 -1  -1/2")
    assert_has(student.predict("1, 0"), "class B")
    assert_has(student.predict("1, 1"), "class A")


def test_a_weight_is_framed_so_that_its_edge_is_no_minus_sign(student):
    student.choose("mlp-regression")
    student.paste("(1,2) → 1")
    student.set(hidden="1")
    student.give("1 1 1 0 0")
    student.user.pick(student.window.inside.chooser, "Network")
    graph = student.window.inside.viewer.graph
    top = graph.weight_labels()[-1][0]  # of the level edge, whose line stays below this
    picture, x, y = graph.grab().toImage(), int(top.center().x()), round(top.top())
    assert min(picture.pixelColor(x - 2, y - k).lightness() for k in (0, 1)) < 230


def test_a_clipped_cell_shows_all_of_its_exponent_or_none(student):
    table, shown = student.window.points.table, set()
    cells = QStringListModel(["1.25×10⁻¹³⁸", "1.25e−138"])
    for width, row in product(range(20, 130, 2), range(2)):
        option = QStyleOptionViewItem()
        option.initFrom(table)
        option.rect = QRect(0, 0, width, 22)
        table.itemDelegate().initStyleOption(option, cells.index(row))
        assert option.fontMetrics.horizontalAdvance(option.text) < width
        shown.add(option.text)
    assert shown == {"…", "…⁻¹³⁸", "…×10⁻¹³⁸", "…e−138", *cells.stringList()}


def test_a_place_that_cannot_be_read_is_named(student):
    student.paste("B (1,0); A (−1,0)")
    for typed, cause in (("1", "2 inputs"), ("1,5; 2,5", "decimal mark"), ("a, 2", "Type numbers")):
        assert not student.predict(typed) and cause in student.window.model.panel.complaint.text()


def test_a_solution_is_saved_from_the_window_and_a_given_model_with_its_scene(student, tmp_path):
    student.paste("P=(1,0) B, Q=(−1,0) A")
    dialog = student.open_values()
    dialog.keep.click()
    student.give("-2 1 1/3", dialog)
    student.user.command("export solution")
    exporting = student.window.exports.exporting
    type_path(student.user, exporting.dialog, tmp_path / "answer.html")
    student.user.qtbot.waitUntil((tmp_path / "answer.html").exists, timeout=60_000)
    assert "<td>Q</td>" in (tmp_path / "answer.html").read_text(encoding="utf-8")
    student.user.command("save as")
    type_path(student.user, showing(student.user, QFileDialog), tmp_path / "given.mlgui")
    student.user.command("new")
    student.window.files.open(tmp_path / "given.mlgui")
    student.user.wait()
    assert_has(student.finish(), "nothing is trained", "y(x) = −2x₁ + x₂ + 1/3")
    assert list(student.bench.points.point_names.values()) == ["P", "Q"]


def test_values_are_typed_at_once_and_the_solution_keeps_what_is_hidden(student):
    student.choose("kmeans")
    student.paste("P=(1,1), Q=(2,1), R=(4,3)")
    dialog = student.open_values()
    QTest.keyClick(QApplication.focusWidget(), "7")
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
    assert dialog.tables[0].typed()[0, 0] == 7
    dialog.reject()
    back_to_window(student.user)
    student.user.command("hide future")
    student.user.press(student.window.centre.model_line.solution)
    assert "what is to come" in student.user.banner
    assert not student.window.solution.reader.isVisible()
    student.user.command("hide future")
    assert "centre 1" in student.model()
    student.bench.client.want(hide_next_step=True)
    assert "Hidden while you predict" in student.predict("1, 2")
    assert "centre 1" not in student.model()
    student.user.press(student.window.centre.model_line.solution)
    assert "hidden while you predict" in student.user.banner
