from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.naming import unnamed
from tests.support.user import Key


def test_a_derivation_is_read_and_done_at_every_level(launch, qtbot, quick_type):
    user = launch()
    window, own, width = user.window, user.bench.scene, user.window.algorithm.width()
    user.command("course")
    panel, view = window.course.panel, window.course.panel.derivation

    def write(text):
        view.field.box.selectAll()
        QTest.keyClicks(QApplication.focusWidget(), text)
        user.key(Key.Key_Return)
        return view.verdict.text()

    user.press(panel.contents.derivations["perceptron"][0])
    assert window.docks["This step"].isHidden() and len(view.lines) == 4
    qtbot.waitUntil(lambda: view.lines[2].value.text() == "(0, −1, −2)")  # (1, 1, −1) − (1, 2, 1)
    user.key(Key.Key_Right)
    qtbot.waitUntil(lambda: "w̃ = (0, −1, −2)" in view.symbols.text())

    user.key(Key.Key_Return)
    assert view.exercise.level == "gaps" and r"\square" in view.field.preview.accessibleName()
    assert "tₙ has been left out" in write("w^T x_n") and unnamed(view) == []
    assert "missing" in write("t_n (w") and view.exercise.misses == 1
    view.field.box.clear()
    QTest.keyClicks(view.field.box, "t_n x_n")
    user.press(view.field.keys["xᵀ"])
    user.press(view.field.keys["w̃"])
    assert r"\tilde{x}_{n}^{\top} \, \tilde{w}" in view.field.preview.accessibleName()
    user.press(view.main)
    for _ in range(3):
        user.press(view.give_up)
    assert "0 of 4 lines" in view.verdict.text() and "✓" not in view.levels.currentText()

    user.press(view.main)
    assert list(view.choices) != [0, 1, 2, 3]
    user.press(view.choices[2].button)
    assert "comes later" in view.verdict.text()
    for k in range(4):
        user.press(view.choices[k].button)

    user.press(view.main)
    assert "only repeats" in write("E")
    for text in ("-t_n x_n'w", "-x_n t_n", "w + eta t_n x_n", "eta x_n'x_n + t_n w'x_n"):
        assert write(text).startswith("✓")
    assert "4 of 4 lines" in view.verdict.text()

    user.press(view.main)
    number, answer = view.exercise.number, view.exercise.line.answer
    user.press(view.choices[3].button)
    assert "sound" in view.verdict.text()
    user.press(view.choices[number].button)
    assert view.exercise.diagnosis in write(answer.replace("η", "eta"))
    user.press(view.main)
    assert (
        user.bench.scene is own and panel.contents.derivations["perceptron"][1].text() == "4 of 5"
    )

    user.press(panel.contents.derivations["projection"][0])
    assert window.labs.view.account.isHidden()
    user.command("course")
    assert window.docks["This step"].isVisible() and not window.labs.view.account.isHidden()
    assert abs(window.algorithm.width() - width) < 5
