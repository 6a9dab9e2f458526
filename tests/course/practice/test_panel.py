import re
from dataclasses import replace

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QScrollArea

from algorithms.core.marks import Path
from mlgui.course.practice import catalogue
from mlgui.course.practice.next_step import Compute, Place
from mlgui.theme import DARK, LIGHT, look
from tests.support.naming import unnamed
from tests.support.user import Key, scene_of

XY, LABELS = [[1, 2], [2, 0], [0, 3], [3, 3], [4, 1]], [0, 0, 0, 1, 1]


def answer(user, *texts):
    """Types from wherever the focus is, with Tab between the boxes."""
    for k, text in enumerate(texts):
        if k:
            user.key(Key.Key_Tab)
        QApplication.focusWidget().selectAll()
        QTest.keyClicks(QApplication.focusWidget(), text)
    user.key(Key.Key_Return)


def refocus(user):
    """Without a window manager, the window stays inactive after a list has popped up."""
    user.window.activateWindow()
    user.qtbot.waitUntil(lambda: QApplication.focusWidget() is not None)


def furthest_plotted(user):
    paths = [mark for mark in user.window.progress.plot.marks if isinstance(mark, Path)]
    return max(path.xy[:, 0].max() for path in paths)


def test_a_perceptron_step_is_hidden_asked_for_marked_and_revealed(launch):
    user = launch(scene_of(XY, LABELS, order="cyclic"))
    window, scene = user.window, user.bench.scene
    assert furthest_plotted(user) > 2
    user.command("practise")
    page = window.practice.panel.step
    assert page.heading.text() == "Step 1" and window.docks["Inside"].isHidden()
    assert furthest_plotted(user) == 0

    user.click([2, 2])
    assert "no point there" in user.banner
    user.click([1, 2])
    assert page.verdict.text().startswith("✓") and page.givens.isVisible()
    assert r"x_n = \begin{pmatrix} 1 \\ 2 \end{pmatrix}" in page.givens.shown[0][0].numbers
    assert not page.posed.shown[0][0].numbers
    user.press(page.hint)
    assert page.posed.shown[0][0].numbers
    answer(user, "two")
    assert "not a number" in page.complaint.text() and page.tally.text().startswith("1 of 1")
    answer(user, "0")
    assert user.step == 0
    answer(user, "-1,0", "-4/2", "-1")
    assert user.step == 1 and page.tally.text().startswith("3 of 3")
    assert [line.latex() for line in page.done.shown[0]] == [
        line.latex() for line in user.frame.explanation.working
    ]

    user.key(Key.Key_Return)
    assert "mistake" not in window.centre.pane.legend.entries
    assert [column.title for column in user.frame.columns] == ["t"]
    user.click([2, 0])
    assert re.match(r"✗.*Point 2 is already on its own side.*takes point 4", page.verdict.text())
    answer(user, "11")
    assert (
        page.verdict.text() == "✗ It is not 11. Try once more."
        and "two decimal" in page.precision.text()
    )
    assert page.posed.shown[0][0].formula
    user.press(page.from_memory)
    assert not page.posed.shown[0][0].formula and page.givens.isVisible()
    answer(user, "10")
    assert page.verdict.text() == "✗ Not quite. It is −10, not 10."
    user.press(page.give_up)
    assert user.step == 2 and page.tally.text().startswith("3 of 5")

    user.key(Key.Key_Left)
    assert page.heading.text() == "Step 2"
    user.key(Key.Key_End)
    assert "has ended" in page.sentence.text()
    user.press(page.main)
    assert user.step == 0 and page.heading.text() == "Step 1"

    user.command("practise")
    assert (
        user.bench.scene is scene and window.tool_state.tool == "point" and not user.canvas.overlay
    )
    assert furthest_plotted(user) > 2 and window.docks["Inside"].isVisible()
    assert len(user.frame.columns) == 3


def test_a_centre_is_placed_and_a_pair_is_picked_by_clicking(launch):
    scene = scene_of([[0, 0], [4, 0], [2, 6], [12, 2], [13, 2]], algorithm="kmeans", k=2)
    start = replace(scene.experiments[0], init={"centres": [[0, 0], [12, 2]]})
    user = launch(replace(scene, experiments=(start,)))
    user.key(Key.Key_Right)
    user.command("predict")
    page, predictor = user.window.practice.panel.step, user.window.practice.panel.predictor
    assert isinstance(predictor.prediction.ask, Place) and "where m₁ will be" in page.prompt.text()
    user.click([2.1, 2.1])
    assert predictor.prediction.results == [True] and len(user.points) == 5
    user.press(page.give_up)
    user.key(Key.Key_Left)
    user.click([0, 0])
    assert predictor.prediction.results == [False] and user.canvas.overlay[0].centre.tolist() == [
        2,
        2,
    ]
    assert "2" not in page.verdict.text(), "the coordinates are asked for next"

    user.bench.open(scene_of(XY, LABELS, "svc", kernel="linear"), "Open")
    user.wait()
    user.click([0, 3])
    assert not predictor.prediction.results
    user.click([4, 1])
    assert predictor.prediction.results == [True] and isinstance(predictor.prediction.ask, Compute)
    user.bench.clear()
    user.wait()
    assert "no run to predict" in page.sentence.text() and page.entry is None


def test_questions_are_marked_and_recorded_once_and_the_weakest_comes_next(launch):
    user = launch(scene_of(XY, LABELS))
    user.window.resize(1280, 720)
    progress = user.window.course.progress
    user.window.practice.open("perceptron")
    page = user.window.practice.panel.exam
    seed = next(
        s
        for s in range(1, 50)
        if all(
            p.diagnosis(*p.slips.values()) for p in catalogue.question("perceptron", s).parts[1:]
        )
    )
    user.type(page.number, str(seed))
    mistake, w, b = page.view.attempt.question.parts
    user.press(page.main)
    assert "Choose an answer" in page.verdict.text() and not page.queue.marked

    def fill(values):
        user.pick(page.view.form.entries[0], mistake.answer_text)
        refocus(user)
        page.view.form.fields[1].setFocus()
        answer(user, *(f"{value:g}".replace(".", ",") for value in values))

    fill([*next(iter(w.slips.values())), b.value])
    form = page.view.form
    assert [tick.text() for tick in form.ticks] == ["✓ 1/1", "✗ 0/2", "✓ 1/1"]
    assert "leaves out t" in form.remarks[1].text() and "Answer" not in form.remarks[1].text()
    assert not page.view.solution and form.fields[1].hasFocus() and form.fields[3].isReadOnly()
    answer(user, "9", "9")
    assert "Answer" in form.remarks[1].text() and page.view.solution[-1].isVisible()
    assert form.ticks[1].accessibleName() == "new w: wrong, 0/2" and unnamed(page) == []
    area = page.findChild(QScrollArea)
    user.key(Key.Key_Backtab, times=4)  # past the three boxes
    assert area.hasFocus()
    user.key(Key.Key_PageUp, times=2)
    assert area.verticalScrollBar().value() == 0 < area.verticalScrollBar().maximum()
    user.key(Key.Key_Return)
    assert (page.queue.topic, page.queue.seed, page.queue.marked) == (
        "perceptron",
        seed + 1,
        False,
    )
    assert page.queue.kind == "why-perceptron"
    user.pick(page.kinds, "A perceptron update")
    refocus(user)
    user.type(page.number, str(seed))
    fill([*w.value, b.value])
    assert page.verdict.text().startswith("✓") and progress.record("perceptron").recent == (False,)

    assert page.topics.itemText(1) == "The perceptron · 0 of 1"
    user.pick(page.topics, "Every topic, weakest first")
    refocus(user)
    assert page.queue.topic == "perceptron"
    user.press(page.skip)
    assert page.queue.topic == "projection"
    answer(
        user,
        *(f"{v:g}" for v in np.hstack([part.value for part in page.view.attempt.question.parts])),
    )
    assert progress.record("projection").recent == (True,)
    user.key(Key.Key_Return)
    assert page.queue.topic == "perceptron"


def test_a_worksheet_is_the_same_in_the_dark_and_a_bad_path_is_explained(
    launch, qtbot, tmp_path, quick_type
):
    user = launch(scene_of(XY, LABELS))
    user.window.practice.open("perceptron")
    page = user.window.practice.panel.exam

    def export(path):
        user.press(page.export)
        choices = page.printer.choices
        assert choices.topics.chosen == ["perceptron"]
        user.tick(choices.topics.boxes, 0)
        choices.count.setValue(6)
        user.press(choices.go)
        page.printer.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        page.printer.dialog.accept()
        qtbot.waitUntil(lambda: not page.printer.busy, timeout=60_000)
        return re.findall(rb"stream\n(.*?)endstream", path.read_bytes(), re.DOTALL)

    (tmp_path / "light-answers.pdf").write_text("mine")
    light = export(tmp_path / "light.pdf")
    assert "saved as" in user.banner
    assert (tmp_path / "light-answers.pdf").read_text() == "mine"
    files = [(tmp_path / f"{name}.pdf").read_bytes() for name in ("light", "light-answers-2")]
    sheet, answers = (len(re.findall(rb"/Type /Page\b", file)) for file in files)
    assert sheet > answers > 0, "the questions have room to write"
    try:
        look.apply(DARK)
        dark = export(tmp_path / "dark.pdf")
        assert look.theme is DARK
    finally:
        look.apply(LIGHT)
    drawn = [[stream for stream in file if b"xmpmeta" not in stream] for file in (light, dark)]
    assert drawn[0] and drawn[0] == drawn[1]

    page.printer.export([("perceptron", page.queue.seed + 1)], tmp_path / "gone" / "sheet.pdf")
    qtbot.waitUntil(lambda: not page.printer.busy, timeout=60_000)
    assert "Choose a folder that exists" in user.banner


def test_practice_stays_on_show_while_presenting_and_takes_over_from_a_lab(launch):
    user = launch(scene_of(XY, LABELS))
    window = user.window
    window.labs.open("projection")
    window.practice.open()
    assert window.centre.isVisible()
    for _ in range(2):
        window.appearance.toggle_presenting()
        user.wait()
        assert window.practice.panel.step.prompt.isVisible() and user.frame.request.hide_next_step
        assert window.docks["This step"].isHidden()
    window.practice.dock.close()
    user.wait()
    assert window.docks["This step"].isVisible() and window.docks["Inside"].isVisible()
    assert not window.commands["practise"].isChecked() and not user.frame.request.hide_next_step
