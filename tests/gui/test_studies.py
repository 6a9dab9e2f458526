import multiprocessing

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms.core.marks import Contour
from mlgui.course.labs.catalogue import LABS
from mlgui.document.scene import Scene
from mlgui.engine.worker import Worker
from tests.support.user import LEFT, Key, scene_of

PATIENCE = 60_000


def open_sweep(user):
    user.command("sweep")
    dialog = user.window.studies.sweep
    user.qtbot.waitUntil(dialog.isActiveWindow)
    return dialog


def finish(user, dialog):
    user.qtbot.waitUntil(
        lambda: bool(dialog.board.tiles) and not dialog.sweep.running, timeout=PATIENCE
    )
    user.wait()
    return dialog.board.tiles


def click(user, tile):
    QTest.mouseClick(tile, LEFT)
    user.wait()


def drawn(user, strip):
    def ready():
        return strip.overlay is not None and strip.overlay.done == strip.resamples

    user.qtbot.waitUntil(lambda: ready() and strip.overlay.box == user.canvas.box, timeout=PATIENCE)
    return user.canvas.overlay


def test_a_cell_is_adopted_as_one_undo_by_mouse_or_keyboard(launch):
    user = launch(Scene.of_preset("moons", "logistic"))
    user.key(Key.Key_Right)
    before = user.bench.scene
    dialog = open_sweep(user)
    assert dialog.choices.names == ["degree", "penalty"]
    user.type(dialog.choices.fields[0], "1, 3")
    user.type(dialog.choices.fields[1], "0.01, 100")
    tiles = finish(user, dialog)
    scores = [tile.result.validation for tile in tiles]
    assert [bool(tile.verdict) for tile in tiles] == [score == max(scores) for score in scores]
    assert np.argmax([tile.standing for tile in tiles]) == np.argmax(scores)
    picture = tiles[1].grab().toImage()
    assert picture != tiles[0].grab().toImage()

    click(user, tiles[1])
    parameters = user.bench.setup.parameters
    assert (parameters["degree"], parameters["penalty"]) == (3, 0.01)
    assert user.frame.status == "converged"
    assert user.frame.metrics["accuracy"] == pytest.approx(tiles[1].result.train)
    [edge] = [mark for mark in tiles[1].result.marks if getattr(mark, "legend", "") == "boundary"]
    assert isinstance(edge, Contour)
    corner = np.array([[edge.box.left, edge.box.bottom]])
    assert edge.values[0, 0] == pytest.approx(user.frame.model.decision(corner)[0])
    assert dialog.board.tiles == tiles and [t.in_use for t in tiles] == [False, True, False, False]
    click(user, tiles[1])
    assert len(user.bench.history.past) == 1
    user.undo()
    assert user.bench.scene is before and user.step == 1

    user.key(Key.Key_Down)
    user.key(Key.Key_Left)
    user.key(Key.Key_Return)
    parameters = user.bench.setup.parameters
    assert (parameters["degree"], parameters["penalty"]) == (1, 100)
    assert tiles[2].account in dialog.account.text()

    dialog.choices.folds.setFocus()
    user.key(Key.Key_Tab)
    assert tiles[2].hasFocus()
    user.window.labs.resume(next(iter(LABS)))
    assert dialog.isHidden()


def test_failures_and_bad_input_are_said_in_place_and_no_picture_outlives_its_points(launch):
    xy = [(0, 0), (0, 1), (1, 0), (5, 5), (5, 6), (6, 5)]
    user = launch(scene_of(xy, algorithm="kmeans"))
    dialog = open_sweep(user)
    user.type(dialog.choices.fields[0], "7, 5, 2")
    too_many, too_many_for_a_fold, good = finish(user, dialog)
    assert "6" in too_many.result.error and "fold 1" in too_many_for_a_fold.result.error
    assert good.verdict == "best" and good.result.train == pytest.approx(8 / 3)
    assert "2 failed" in dialog.state_line.text()
    click(user, too_many)
    assert not user.bench.history.past and too_many.result.error in dialog.account.text()

    user.click((3, 3), wait=False)
    assert not dialog.board.tiles
    assert finish(user, dialog)[2].result.train > 8

    for field, text, said in (
        (dialog.choices.folds, "8", "at most 7 folds"),
        (dialog.choices.fields[0], "2, many", "whole number"),
    ):
        user.type(field, text)
        assert said in dialog.complaint.text() and not dialog.board.tiles
    user.type(dialog.choices.folds, "2")
    user.type(dialog.choices.fields[0], "2")
    user.pick(dialog.choices.choosers[1], "Seeding")
    assert len(finish(user, dialog)) == 2 and dialog.complaint.isHidden()

    user.bench.set_algorithm("gaussian-ml")
    assert finish(user, dialog)[0].result.score.name == "log_likelihood"
    user.bench.clear()
    user.qtbot.waitUntil(lambda: "no points" in dialog.complaint.text())


@pytest.mark.thorough
def test_real_processes_fill_in_cancel_survive_a_death_and_end_with_the_window(launch):
    others = set(multiprocessing.active_children())
    user = launch(Scene.of_preset("moons", "mlp", tol=0, hidden=(2,)))
    user.bench.runner = Worker
    dialog = open_sweep(user)
    sweep = dialog.sweep
    user.pick(dialog.choices.choosers[1], "Nothing")
    user.pick(dialog.choices.choosers[0], "Epochs")
    user.type(dialog.choices.fields[0], "1, 900000000, 2, 800000000")
    user.qtbot.waitUntil(lambda: 0 in sweep.results, timeout=PATIENCE)
    assert sweep.running and dialog.bar.value() == 1 and dialog.board.tiles[0].result.marks

    process = sweep.link.runner.process
    user.press(dialog.switch)
    assert not process.is_alive() and "1 of 4 done, cancelled" in dialog.state_line.text()
    user.press(dialog.switch)
    sweep.link.runner.process.kill()
    user.qtbot.waitUntil(lambda: 2 in sweep.results, timeout=PATIENCE)
    assert "ended" in sweep.results[1].error and sweep.results[2].marks and sweep.running

    user.bench.set_parameter("epochs", 2)
    user.command("bias and variance")
    assert drawn(user, user.window.studies.bias_variance)
    assert len(set(multiprocessing.active_children()) - others) == 2
    user.window.close()
    assert set(multiprocessing.active_children()) <= others


def test_the_resampled_curves_follow_the_view_and_the_scene(launch):
    user = launch(Scene.of_preset("sine", "linear-regression"))
    user.command("bias and variance")
    strip = user.window.studies.bias_variance
    assert len(drawn(user, strip)) == 21 and "their mean" in user.window.centre.pane.legend.entries
    assert "(variance)" in strip.words.text() and not user.bench.history.past

    user.type(strip.field, "5")
    first = drawn(user, strip)
    assert len(first) == 6
    user.type(strip.field, "1")
    assert "It stays 5" in user.banner and strip.field.text() == "5"
    user.press(strip.again)
    assert not np.allclose(drawn(user, strip)[0].xy, first[0].xy)

    middle = QPointF(user.pixel((0, 0)))
    buttons, keys, phase = Qt.MouseButton, Qt.KeyboardModifier, Qt.ScrollPhase
    away = QPoint(0, -1200)
    wheel = QWheelEvent(
        middle,
        middle,
        QPoint(),
        away,
        buttons.NoButton,
        keys.NoModifier,
        phase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    user.drag((10, 0), (-10, 0), button=buttons.MiddleButton)
    xs = drawn(user, strip)[-1].xy[:, 0]
    assert xs[0] < user.canvas.box.left and xs[-1] > user.canvas.box.right > 30

    old = drawn(user, strip)[-1].xy
    user.click((20, 5), wait=False)
    assert user.canvas.overlay == ()
    assert not np.allclose(drawn(user, strip)[-1].xy, old)

    user.command("compare")
    user.press(user.window.centre.panes[1].name)
    assert drawn(user, strip) and user.window.centre.panes[0].canvas.overlay == ()
    user.command("compare")
    assert drawn(user, strip)
    user.command("clear")
    assert drawn(user, strip) == () and "no points" in strip.words.text()
    user.undo()
    assert drawn(user, strip)

    user.press(strip.shut)
    assert user.canvas.overlay == () and strip.link.runner is None
    assert not user.window.commands["bias and variance"].isChecked()
    assert "their mean" not in user.window.centre.pane.legend.entries


def test_a_long_account_scrolls_rather_than_being_cut(launch):
    user = launch(scene_of())
    dialog = open_sweep(user)
    dialog.account.setText("A long account of a cell. " * 40)
    user.qtbot.waitUntil(lambda: dialog.account_page.verticalScrollBar().maximum() > 0)
    assert dialog.account.height() >= dialog.account.heightForWidth(dialog.account.width())
