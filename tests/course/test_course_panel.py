"""The Course panel, through a real window."""

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from mlgui.course.lessons.reading import course_lessons
from mlgui.panels.widgets import Chooser
from tests.support.naming import unnamed
from tests.support.user import Key, Modifier, scene_of

pytestmark = pytest.mark.usefixtures("quick_type")


def opened(user, lesson=None, page=None):
    if lesson is None:
        user.window.resize(1280, 720)  # with settings it shrinks to the small offscreen screen
        user.wait()
        user.command("course")
    else:
        user.window.course.start(course_lessons()[lesson], page)
        user.wait()
    panel = user.window.course.panel
    return panel, panel.page, panel.runner


def test_a_lesson_is_marked_remembered_and_gives_the_drawing_back(launch, tmp_path):
    def settings():
        return QSettings(str(tmp_path / "mlgui.ini"), QSettings.Format.IniFormat)

    user = launch(scene_of([[0, 0], [3, 3]], [0, 1]), settings=settings())
    user.click((1, 2))
    own, docks = user.bench.scene, user.window.docks
    panel, page, runner = opened(user)
    assert not docks["Algorithm"].isVisible()
    user.press(panel.contents.lessons["margin"][0])
    assert "○" in page.goals.text() and "(now 2)" in page.goals.text()

    def not_yet():
        assert not runner.met

    user.drag((4, 1), (3, 1), (2, 1), between=not_yet)  # it counts only once it is let go
    user.qtbot.waitUntil(lambda: runner.met)
    assert page.done.isVisible() and "✓" in page.goals.text()

    user.press(page.again)
    user.drag((5, 3), (5, 2), (5, 1))
    user.drag((4, 1), (3, 1), (2, 1))
    user.qtbot.waitUntil(lambda: not runner.dragging)
    assert "1 point at most" in page.remark.text() and not runner.met

    user.press(page.leave)
    assert user.bench.scene is own and user.window.tool_state.tool == "point"
    assert not user.bench.keep_fitted and not user.window.tool_state.snap
    assert panel.contents.lessons["margin"][1].text() == "1 of 3"
    user.undo()
    assert len(user.points) == 2

    user.press(panel.contents.resume)
    user.window.close()  # in mid-lesson
    user = launch(settings=settings())
    assert user.window.docks["Algorithm"].isVisible() and not user.window.course.is_open
    panel, page, runner = opened(user)
    user.press(panel.contents.resume)
    assert (runner.lesson.id, runner.number) == ("margin", 1)


def test_answers_controls_hints_and_demonstrations(launch):
    user = launch()
    _, page, runner = opened(user, "least-squares", 1)
    progress = user.window.course.progress
    for typed, remark in [("1 + x", "not a number"), ("1,27", "origin"), ("7", "7 is not it")]:
        user.type(page.answer, typed)
        assert remark in page.remark.text() and not runner.met
    user.type(page.answer, "4/5")
    assert runner.met and page.remark.isHidden()
    user.key(Key.Key_Right)
    assert user.step == 1

    user.press(page.next)
    assert page.hint.isHidden() and page.show_me.isHidden()
    user.press(page.ask_hint)
    assert "rightmost" in page.hint.accessibleName()
    runner.clock.setInterval(0)
    user.press(page.show_me)
    user.qtbot.waitUntil(lambda: runner.met)
    assert progress.pages_done("least-squares") == {"The bottom of the bowl"}

    user.press(page.next)
    user.type(page.form.entries["penalty"].field, "10")
    assert runner.met and len(progress.pages_done("least-squares")) == 2
    user.command("cluster")
    assert page.form.isHidden()
    user.window.course.dock.close()
    assert not user.bench.stashed and user.window.docks["Data"].isVisible()


def test_a_lesson_by_keyboard_alone(launch):
    user = launch()
    control = Modifier.ControlModifier
    user.key(Key.Key_L, control)
    panel = user.window.course.panel
    page, runner = panel.page, panel.runner
    assert unnamed(panel) == []
    user.key(Key.Key_Space)
    assert runner.lesson.id == "projection"
    user.key(Key.Key_PageDown, control)
    user.key(Key.Key_F6, Modifier.ShiftModifier)
    user.key(Key.Key_Tab)
    assert page.answer.hasFocus() and unnamed(panel) == []
    user.key(Key.Key_Tab)
    user.key(Key.Key_Space)
    assert page.hint.isVisible() and page.answer.hasFocus()
    QTest.keyClicks(page.answer, "2sqrt(4)")
    user.key(Key.Key_Return)
    assert runner.met and page.goals.accessibleName().startswith("Met:") and page.show_me.isHidden()
    user.key(Key.Key_PageUp, control)
    user.key(Key.Key_Left, Modifier.ShiftModifier, times=5)  # x, from (1, 3) to (−1.5, 3)
    assert runner.number == 0 and runner.met
    user.key(Key.Key_Escape)
    assert panel.contents.resume.hasFocus()


def test_a_presented_lesson_swaps_its_page_with_the_step(launch):
    user = launch()
    panel, _, runner = opened(user, "perceptron", 1)
    step = user.window.docks["This step"]
    user.key(Key.Key_F5)
    for shown in (True, False, True):
        user.key(Key.Key_L, Modifier.ControlModifier)
        assert (panel.isVisible(), step.isVisible()) == (shown, not shown)
    user.key(Key.Key_F5)
    assert panel.isVisible() and step.isVisible() and runner.number == 1


def test_lab_pages_and_labs(launch):
    user = launch()
    own, labs, docks = user.bench.scene, user.window.labs, user.window.docks
    panel, page, runner = opened(user, "likelihood", 0)
    assert labs.lab.id == "likelihood" and labs.view.controls.isHidden()
    user.type(page.form.entries["m"].field, "1")
    assert not runner.met
    user.type(page.form.entries["variance"].field, "1.5")
    assert runner.met
    user.press(page.next)
    user.press(page.next)
    assert labs.lab is None and user.bench.setup.algorithm == "gaussian-ml"
    assert docks["This step"].isVisible() and not docks["Algorithm"].isVisible()
    user.press(page.back)
    user.key(Key.Key_Escape)
    assert runner.lesson is None and user.bench.scene is own and panel.contents.isVisible()

    user.press(panel.contents.labs["bayes"][0])
    assert labs.view.controls.isVisible() and not panel.isVisible()
    user.key(Key.Key_Escape)
    assert panel.contents.labs["bayes"][1].text() == "visited"

    user.press(panel.contents.questions["em"][0])
    assert user.window.practice.panel.exam.queue.topic == "em"
    user.window.course.progress.mark("em", True)
    assert panel.contents.questions["em"][1].text() == "1 of 1 right"
    user.press(panel.contents.lessons["kmeans"][0])
    assert not user.window.practice.is_open
    user.command("course")
    assert all(dock.isVisible() for dock in docks.values())


def test_a_teachers_file_is_opened_or_refused(launch, tmp_path):
    user = launch()
    own, course, path = user.bench.scene, user.window.course, tmp_path / "mine.toml"

    def open_file(text):
        path.write_text(text, "utf-8")
        user.command("open lesson")
        course.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        course.dialog.accept()
        user.wait()

    sound = 'format = 1\ntitle = "<b>Mine"\n[[page]]\ntitle = "One"\ntext = \'$\\frac{$\'\n'
    open_file(sound)
    assert "mine.toml, page 1, scene: algorithm is missing" in course.panel.complaint.text()
    assert user.bench.scene is own
    open_file(sound + 'scene.algorithm = "kmeans"')
    assert course.panel.complaint.isHidden() and course.panel.page.name.text() == "<b>Mine"
    assert user.bench.setup.algorithm == "kmeans"
    assert user.window.course.progress.pages_done(str(path.resolve())) == {"One"}
    open_file(sound + 'scene = { algorithm = "kmeans", inside = "Sizes" }')
    assert "mine.toml, page 1, scene: There is no Inside view" in course.panel.page.remark.text()


def test_a_list_follows_a_new_order_of_the_same_options(qapp):
    chooser = Chooser("View", print)
    chooser.offer({"a": "A", "b": "B"}, "a")
    chooser.offer({"b": "B", "a": "A"}, "a")
    assert chooser.currentText() == "A"
