"""The scores, enlarged panels, the simple layout and presenter mode."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from algorithms.core.marks import Path
from mlgui.document.scene import Scene
from mlgui.engine.scores import share_right
from mlgui.theme import look
from tests.support.filing import settings_in
from tests.support.user import Key

pytestmark = pytest.mark.usefixtures("quick_type")


def docks(window):
    return {name: dock.geometry() for name, dock in window.docks.items() if dock.isVisible()}


def test_scores_stand_by_the_canvas_and_a_panel_can_take_its_place(launch):
    user = launch(Scene.of_preset("overlapping", "logistic").holding_out(0.25))
    window, centre, inside = user.window, user.window.centre, user.window.docks["Inside"]
    user.key(Key.Key_End)
    held, wrong = (
        user.bench.setup.held,
        user.frame.model.predict(user.points.values)
        != np.take(user.points.classes, user.points.labels),
    )
    assert [(score.points, score.value, score.after) for score in centre.scores.scores] == [
        (name, str(wrong[rows].sum()), f" of {rows.sum()} wrong")
        for name, rows in (("", ~held), ("held out", held))
    ]

    usual, canvas = docks(window), user.canvas.size()
    user.press(inside.swap)
    assert window.inside.width() > 2 * user.canvas.width() and inside.isAncestorOf(user.canvas)
    user.key(Key.Key_Home)
    user.click((0.2, 0.1))
    assert len(user.points) == len(held) + 1
    user.press(inside.put_back)
    user.press(inside.enlarge)
    assert window.inside.width() > 0.85 * window.width() and not docks(window)
    user.key(Key.Key_Right)
    assert user.step == 1 and centre.scores.isVisible()
    user.command("code")  # which needs the canvas and Inside in their places
    user.command("code")
    assert (docks(window), user.canvas.size()) == (usual, canvas)
    user.command("swap Points")
    user.command("dock Points")
    assert centre.isAncestorOf(user.canvas) and user.canvas.isVisible()
    user.command("dock Points")
    assert window.docks["Points"].isAncestorOf(window.points) and window.points.isVisible()


def test_the_simple_layout_is_remembered(launch, tmp_path):
    first = launch("perceptron", settings=settings_in(tmp_path))
    first.command("simple layout")
    first.window.close()
    user = launch("perceptron", settings=settings_in(tmp_path))
    window, simple = user.window, user.window.simple
    assert not docks(window) and window.centre.scores.isVisible()
    user.pick(simple.chooser, "Logistic regression")
    user.key(Key.Key_Right)
    assert simple.sentence.text().split() == user.frame.explanation.text.split()
    user.press(simple.leave)
    assert len(docks(window)) == len(window.docks) and not simple.sentence.isVisible()


def test_a_networks_usual_controls_need_no_scrolling_on_a_small_screen(launch):
    user = launch("mlp")
    user.window.resize(1366, 748)
    user.window.layouts.reset()
    user.wait()
    shown = [entry for entry in user.window.algorithm.form.entries.values() if entry.isVisible()]
    assert len(shown) > 4
    assert all(entry.visibleRegion().boundingRect() == entry.rect() for entry in shown)


def test_presenting_can_hide_the_future_point_and_blank(launch):
    user = launch("perceptron")
    window, presenter, transport = user.window, user.window.presenter, user.window.centre.transport
    user.key(Key.Key_F5)
    assert presenter.headline.name.text() == "Perceptron"
    assert presenter.headline.score.text() == "40 of 40 wrong or on the line"
    assert list(presenter.controls.entries) == ["rate"]
    user.key(Key.Key_X, times=2)
    assert list(docks(window)) == ["Progress"]
    user.command("view Model")
    user.key(Key.Key_PageDown, times=2)
    assert window.model.dock.isVisible()
    assert f"{user.frame.model.w[0]:.4g}" in window.model.panel.numbers.toPlainText()
    user.command("view Model")
    assert not window.model.dock.isVisible()

    def furthest():
        curves = [mark.xy for mark in window.progress.plot.marks if isinstance(mark, Path)]
        return np.vstack(curves)[:, 0].max()

    assert furthest() == 5
    user.press(presenter.buttons["hide future"])
    assert furthest() == 2 and window.progress.plot.box.right < 3
    assert transport.counter.text() == "step 2 of ?" and not transport.timeline.isVisible()

    user.key(Key.Key_B)
    assert window.grab().toImage().pixelColor(300, 300).name() == "#000000"
    user.key(Key.Key_B)
    user.press(presenter.buttons["pen"])
    user.drag_pixels(presenter.pen, [QPoint(200, 200), QPoint(300, 200)])
    assert window.grab().toImage().pixelColor(250, 200).name() == look.theme.active
    assert len(user.points) == 40 and QApplication.overrideCursor() is not None
    user.key(Key.Key_Escape)
    assert presenter.on and QApplication.overrideCursor() is None

    user.bench.toggle_comparing()
    user.wait()
    for canvas in (pane.canvas for pane in window.centre.panes):
        filled = np.ptp(user.points.values, axis=0) / np.diff(np.reshape(canvas.box, (2, 2))).T
        assert canvas.width() > 0.45 * window.width() and filled.max() > 0.75


def test_the_share_that_is_right_is_rounded_as_on_paper():
    shares = [share_right(*case) for case in ((2, 60), (1, 16), (4, 60), (0, 7), (1, 5000))]
    assert shares == [f"{share}% right" for share in (96.7, 93.8, 93.3, 100, 99.9)]


def test_a_small_screen_has_short_menus_and_gets_its_panels_back(launch):
    user = launch("perceptron")
    window = user.window
    window.resize(1366, 748)
    window.layouts.reset()
    user.wait()
    assert sum(not action.isSeparator() for action in window.commands.menu("View").actions()) <= 12
    choose = window.toolbar.widgetForAction(window.commands["choose"])
    assert choose.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonTextBesideIcon
    before = window.docks["Algorithm"].width()
    user.command("code")
    user.command("code")
    assert window.docks["Algorithm"].width() == before
    user.command("course")
    for id in ("course", "model"):  # with no time between them for the docks to move back
        window.commands[id].trigger()
    user.command("model")
    assert window.docks["Algorithm"].width() == before


@pytest.mark.parametrize("presenting", [False, True])
def test_escape_closes_the_solution_and_only_that(launch, presenting):
    user = launch("perceptron")
    window = user.window
    if presenting:
        user.key(Key.Key_F5)
    window.commands["solution"].trigger()
    user.qtbot.waitUntil(window.solution.reader.page.hasFocus)
    user.key(Key.Key_Escape)
    assert window.layouts.canvas_on_show and window.presenter.on == presenting


def test_a_presenter_has_no_status_bar_so_a_wait_is_told_on_the_canvas(launch):
    user = launch("perceptron")
    user.bench.runs.slow.emit("Getting ready: round 2")
    assert user.window.status.state_line.text() == "Getting ready: round 2" != user.banner
    user.key(Key.Key_F5)
    user.bench.runs.slow.emit("Getting ready: round 3")
    assert user.banner == "Getting ready: round 3"


def test_the_values_of_a_small_model_need_no_scrolling_in_large_type(launch):
    user = launch("perceptron")
    user.key(Key.Key_F5)
    page = user.window.by_hand.open().page
    QApplication.processEvents()
    assert look.scale > 1 and page.verticalScrollBar().maximum() == 0
