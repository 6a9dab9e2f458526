import pytest
from latex2mathml.converter import convert
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from mlgui.course import reference
from mlgui.course.lessons.lesson import BenchScene
from mlgui.course.lessons.reading import course_lessons
from mlgui.engine.typeset import typeset
from tests.support.naming import unnamed
from tests.support.rehearsal import rehearse
from tests.support.user import LEFT


@pytest.mark.parametrize(
    ("text", "section", "first"),
    [
        ("HINGE", "", "Hinge loss"),
        ("normal eq", "", "Least squares and the normal equations"),
        ("λ", "", "λ"),
        ("lambda", reference.NOTATIONS, "multiplier a"),
        ("epsilon", "", "ε"),
        ("a", "", "a"),
        ("support vector", reference.GLOSSARY, "Support vector"),
    ],
)
def test_searching(text, section, first):
    assert first in [entry.title for entry in reference.search(text, section)[:2]]


def test_a_symbol_means_what_it_means_in_the_running_algorithm():
    def words(algorithm):
        formula = r"\delta_j = \eta \, \text{max} \, \tilde{x}_{m}"
        return [f"{e.title}: {e.words}" for e in reference.meanings([formula], algorithm)]

    assert "SMO" in words("svc")[0] and "unit's error" in words("mlp")[0]
    assert [text[0] for text in words("perceptron")] == ["η", "x"]


def test_every_formula_can_be_typeset():
    for latex in (latex for entry in reference.entries() for latex in entry.formulas):
        assert "\\" not in convert(latex), latex
        assert "matrix" not in latex or typeset(latex).width > 0


def test_a_formula_in_this_step_leads_to_its_symbols(launch, qtbot):
    user = launch("svc")
    step, dialog = user.window.step, user.window.reference.dialog
    QTest.mouseClick(step.working, LEFT, pos=QPoint(60, 12))
    titles = [entry.title for entry in dialog.shown]
    assert dialog.isVisible() and "a" in titles and "Q" not in titles and unnamed(dialog) == []
    user.press(step.symbols)
    assert "Q" in [entry.title for entry in dialog.shown]
    QTest.keyClicks(dialog.box, "no such thing")
    qtbot.waitUntil(lambda: "Nothing is found" in dialog.note.text())
    assert not dialog.shown


@pytest.mark.parametrize("lesson", ["backpropagation", "em", "gaussian-process", "smo"])
def test_a_is_only_ever_a_multiplier(lesson):
    scenes = (page for page in course_lessons()[lesson].pages if isinstance(page.scene, BenchScene))
    run, formulas = rehearse(next(scenes)), []
    for step in range(6):
        run.seek(step)
        formulas += [f"{line.name} {line.formula}" for line in run.frame.explanation.working]
    assert ("a" in reference.symbols_in(formulas)) == (lesson == "smo")
