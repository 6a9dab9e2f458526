"""A student's own code in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from algorithms.programs import process
from algorithms.programs.program import Program
from mlgui.course.progress import CourseProgress
from mlgui.document.exercises import exercises
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.scene import Scene
from mlgui.engine.worker import Worker
from tests.support.filing import Answer, answer, drop, settings_in, showing, type_path
from tests.support.programs import TEN_LINES, after_two_steps
from tests.support.user import LEFT, Key, Modifier

pytestmark = pytest.mark.usefixtures("quick_type")
CTRL = Modifier.ControlModifier


def dropped(user, widget, path, text):
    path.write_text(text, "utf-8")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    assert drop(widget, mime)
    user.wait()
    return user.window.my_code.panel


def test_a_file_is_animated_steered_compared_and_reloaded(launch, tmp_path):
    user, path = launch(), tmp_path / "mine.py"
    panel = dropped(user, user.canvas.viewport(), tmp_path / "first.py", "def train(")
    assert "line 1: SyntaxError" in panel.verdict.text()
    dropped(
        user,
        panel.editor.viewport(),
        path,
        TEN_LINES.replace("        yield", "        print('<b>', n)\n        yield"),
    )
    assert (user.frame.status, user.frame.metrics["errors"]) == (
        "converged",
        0,
    ) and user.canvas.marks
    w = user.frame.model.w
    assert panel.editor.lit == (13, False)
    assert f"({len(user.points)}, 2)" in panel.step_page.toPlainText()
    assert "<b>" in panel.step_page.toPlainText()
    user.set("rate", "0.5")
    assert user.frame.model.w == pytest.approx(w / 2)

    user.command("compare")
    user.pick(user.window.algorithm.chooser, "Perceptron")
    (new := path.with_suffix(".tmp")).write_text(after_two_steps("w[5] = 1"))
    new.replace(path)  # as many editors save
    user.qtbot.waitUntil(lambda: "depth" in panel.editor.text)
    user.wait()
    assert [str(run.setup.algorithm) for run in user.bench.scene.experiments] == [
        "mine.py",
        "perceptron",
    ]
    assert panel.editor.lit == (7, True) and "IndexError" in panel.status.text()

    QTest.keyClicks(panel.editor, "#")
    path.write_text(TEN_LINES, "utf-8")
    user.qtbot.waitUntil(panel.reload.isVisible)
    assert "depth" in panel.editor.text


def test_typed_code_is_indented_and_recovered_and_then_waits_for_run(launch, tmp_path):
    user, sign = launch(settings=settings_in(tmp_path)), tmp_path / "ran"
    user.command("my code")
    editor = user.window.my_code.panel.editor
    editor.setFocus()
    user.key(Key.Key_A, CTRL)
    for line in (
        "def train(X, t):",
        f"with open({str(sign)!r}, 'w'):",
        "pass",
        "yield {'w': X[0]}",
    ):
        QTest.keyClicks(editor, line)
        user.key(Key.Key_Return)
    assert [len(line) - len(line.lstrip()) for line in editor.text.splitlines()] == [0, 4, 8, 4, 4]
    assert user.step == 0 and not sign.exists()
    user.key(Key.Key_Return, CTRL)
    assert user.step == 1
    QTest.keyClicks(editor, "# not run yet")
    spans = editor.document().firstBlock().layout().formats
    user.qtbot.waitUntil(
        lambda: len({span.format.foreground().color().name() for span in spans()}) > 2
    )
    user.window.files.keep_unsaved()
    sign.unlink()

    later = launch(settings=settings_in(tmp_path))
    later.window.files.find_unsaved(restore=True)
    later.wait()
    panel = later.window.my_code.panel
    assert (
        panel.isVisible() and panel.editor.text == editor.text and "sandbox" in panel.status.text()
    )
    later.key(Key.Key_End)
    later.click((0, 0))
    assert not sign.exists()
    later.press(panel.run_button)
    assert sign.exists()

    later.window.my_code.new()
    answer(later, Answer.Save)
    type_path(later, showing(later, QFileDialog), tmp_path / "kept.py")
    assert (tmp_path / "kept.py").read_text() == editor.text and not showing(later, QMessageBox)


def test_an_exercise_from_the_course_opens_the_failing_case_and_records_the_pass(launch, tmp_path):
    user = launch(settings=settings_in(tmp_path))
    user.click((0, 0))
    points = user.points
    user.command("course")
    user.press(user.window.course.panel.contents.exercises["perceptron"][0])
    panel, solution = user.window.my_code.panel, exercises()["perceptron"].solution
    user.press(panel.exercise.hint)
    assert (
        "Hint 1" in panel.exercise.page.toPlainText()
        and "Hint 2" not in panel.exercise.page.toPlainText()
    )
    panel.editor.replace_text(solution.replace("rate * t[n] * X[n]", "rate * X[n]"))
    user.press(panel.check_button)
    assert "step 2: w[0] is 1, but should be 3" in panel.verdict.text()
    assert [client.frame.model.w.tolist() for client in user.bench.clients] == [[1, 2], [3, 0]]
    assert user.bench.clients[0].progress.head < 100  # though this slip never stops
    assert (
        user.bench.own.scene.experiments[0].setup_at(9).points is points and panel.back.isVisible()
    )
    panel.editor.replace_text(solution)
    user.press(panel.check_button)
    assert panel.verdict.text().startswith("Passed") and user.points is points
    assert CourseProgress(tmp_path / "progress.json").passed("perceptron")
    user.command("course")
    assert user.window.course.panel.contents.exercises["perceptron"][1].text() == "passed"


def test_the_window_never_waits_on_code_and_stop_ends_it(launch, tmp_path, monkeypatch):
    monkeypatch.delattr(process, "Process")  # only the worker may start the code
    images = replace(Points.of(np.eye(16)[:4], [0, 1, 0, 1]), image=(4, 4))
    user = launch(Scene((Experiment(Setup.of(images, "perceptron")),)), runner=Worker)
    path, beat = tmp_path / "mine.py", tmp_path / "beat"
    text = "def train(X, t): yield {}\ndef decision(X, step): return 0 * X[:, 0] + 2.5"
    dropped(user, user.window, path, text)
    user.press(user.window.data.columns.draw)
    pad = user.window.pad
    user.drag_pixels(pad.pad, [QPoint(50, 30), QPoint(60, 170)])
    assert (pad.verdict.text(), pad.scores.text()) == ("It reads B", "y(x) = 2.5")
    user.press(pad.add)
    points = user.points
    stuck = f"while True: open({str(beat)!r}, 'a').write('.')"
    path.write_text(f"def train(X, t):\n    yield {{'w': X[0]}}\n    {stuck}")
    user.qtbot.waitUntil(beat.exists, timeout=30_000)
    QTest.mouseClick(user.window.my_code.panel.stop_button, LEFT)
    user.qtbot.waitUntil(lambda: not user.bench.setup.algorithm.allowed)
    user.wait()
    size = beat.stat().st_size
    user.qtbot.wait(100)
    assert beat.stat().st_size == size and user.points is points
    assert isinstance(user.bench.setup.algorithm, Program) and "press Run" in user.frame.problem
